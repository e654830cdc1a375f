// How the cases of a switch were grouped, from the lowest value to the highest.

import type { Cluster } from "lowerdeck";
import { pointsAt } from "../state/selection";

const METHODS: Record<string, { title: string; hue: number }> = {
  table: { title: "Jump table", hue: 1 },
  bits: { title: "Bit tests", hue: 2 },
  compare: { title: "Compare", hue: 0 },
};

/** A table has an entry for each value between its cases too. */
function withHoles(cases: Cluster["cases"]): Cluster["cases"] {
  return cases.flatMap((run, index) => {
    const low = BigInt(cases[index - 1]?.high ?? run.low) + 1n;
    const high = BigInt(run.low) - 1n;
    return low <= high ? [{ low: String(low), high: String(high), to: "" }, run] : run;
  });
}

export function Clusters({ stage, clusters }: { stage: string; clusters: Cluster[] }) {
  return (
    <ul class="figure clusters" aria-label="Switch clusters">
      {clusters.map(({ method, cases }) => (
        <li data-hue={METHODS[method]?.hue}>
          <strong>{METHODS[method]?.title ?? method}</strong>
          <div>
            {(method === "table" ? withHoles(cases) : cases).map(({ low, high, to }) => (
              <span class="case" {...(to && pointsAt(() => ({ kind: "block", stage, name: to })))}>
                <code>{low === high ? low : `${low}…${high}`}</code>
                <small>{to || "default"}</small>
              </span>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
