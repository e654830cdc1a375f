// The code beside a map of its stack frame.

import type { Area, Stage } from "lowerdeck";
import { counted } from "../model/collections";
import { stageBefore } from "../state/results";
import { lightOf, pointsAt } from "../state/selection";
import { Prose } from "../ui/code";
import { Listing } from "./listing";

const KINDS: Record<string, { title: string; hue?: number }> = {
  incoming: { title: "Incoming arguments", hue: 0 },
  "return-address": { title: "Return address", hue: 0 },
  saved: { title: "Saved registers", hue: 3 },
  canary: { title: "Canary", hue: 4 },
  local: { title: "Local", hue: 1 },
  temporary: { title: "Temporary", hue: 1 },
  spill: { title: "Spill slot", hue: 2 },
  outgoing: { title: "Outgoing arguments", hue: 0 },
  padding: { title: "Padding" },
};

export function Frame({ stage }: { stage: Stage }) {
  const areas = stage.frame ?? [];
  return (
    <div class="beside">
      <Listing stage={stage} />
      <figure class="frame scroller" aria-label="Stack frame" tabIndex={0}>
        <figcaption>
          {areas.length > 0 ? "Stack frame, high addresses first" : "This function needs no stack frame."}
        </figcaption>
        <ol>
          {areas.map((area) => (
            <AreaView stage={stage} area={area} />
          ))}
        </ol>
      </figure>
    </div>
  );
}

function AreaView({ stage, area }: { stage: Stage; area: Area }) {
  const { kind, name, offset, size, values = [], reason } = area;
  const before = stageBefore(stage);
  const users = before?.lines.filter(({ uses }) => uses?.includes(name)) ?? [];
  const link = before && users.length > 0 && pointsAt(() => ({ kind: "value", stage: before.id, name }));
  return (
    <li>
      <code class="aside">sp{offset > 0 && `+${offset}`}</code>
      <div
        class="area"
        data-hue={KINDS[kind]?.hue}
        style={{ minHeight: `${Math.min(20 + 4 * Math.sqrt(size), 72)}px` }}
        {...link}
        {...lightOf((family) => users.some(({ id }) => family.lines.has(id)))}
      >
        <strong>{KINDS[kind]?.title ?? kind}</strong>
        <span>{counted(size, "byte")}</span>
        {name && <code>{name}</code>}
        {values.length > 0 && <code>holds {values.join(", then ")}</code>}
        {reason && (
          <p>
            <Prose text={reason} />
          </p>
        )}
      </div>
    </li>
  );
}
