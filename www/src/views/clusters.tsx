// How the cases of a switch were grouped, from the lowest value to the highest.

import type { Cluster } from "lowerdeck";
import { pointsAt } from "../state/selection";

const METHODS: Record<string, { title: string; hue: number }> = {
  table: { title: "Jump table", hue: 1 },
  bits: { title: "Bit tests", hue: 2 },
  compare: { title: "Compare", hue: 0 },
};

export function Clusters({ stage, clusters }: { stage: string; clusters: Cluster[] }) {
  return (
    <ul class="figure clusters" aria-label="Switch clusters">
      {clusters.map(({ method, cases }) => (
        <li data-hue={METHODS[method]?.hue}>
          <strong>{METHODS[method]?.title ?? method}</strong>
          <div>
            {cases.map(({ low, high, to }) => (
              <span class="case" {...pointsAt(() => ({ kind: "block", stage, name: to }))}>
                <code>{low === high ? low : `${low}…${high}`}</code>
                <small>{to}</small>
              </span>
            ))}
          </div>
        </li>
      ))}
    </ul>
  );
}
