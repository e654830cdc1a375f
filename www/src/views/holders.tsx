// Which value each register holds at one line: what a spill was up against.

import type { Line, Stage } from "lowerdeck";
import { groupBy } from "../model/collections";
import { aliveAt } from "../model/ranges";
import { placesOf } from "../model/stages";
import { stageBefore } from "../state/results";
import { pointsAt } from "../state/selection";

export function Holders({ stage, line }: { stage: Stage; line: Line }) {
  if (!stage.allocation) return null;
  const alive = aliveAt(stage.allocation, placesOf(stage).get(line.id) ?? 0);
  const places = groupBy(alive, ({ register }) => (register ? "In registers here" : "Already on the stack"));
  return (
    <dl class="holders">
      {Array.from(places, ([title, ranges]) => (
        <div>
          <dt>{title}</dt>
          {ranges.map(({ value: name, register }) => (
            <dd {...pointsAt(() => ({ kind: "value", stage: stageBefore(stage)?.id ?? "", name }))}>
              <code>{register ? `${register}: ${name}` : name}</code>
            </dd>
          ))}
        </div>
      ))}
    </dl>
  );
}
