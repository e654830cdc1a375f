// An analysis as a drawing beside a table, both as the moves so far have left them.

import { useRef } from "preact/hooks";
import { Empty } from "../ui/controls";
import { bringIntoView, useReveal } from "../ui/reveal";
import { MAX_LINES } from "./catalogue";
import { Drawing } from "./drawing";
import { analysis, isTooLarge, move, moved, story } from "./state";
import { after } from "./story";

/** A larger graph is only a tangle. */
const MAX_NODES = 80;

export function AnalysisView() {
  const scroller = useRef<HTMLDivElement>(null);
  const told = story.value;
  useReveal(() => bringIntoView(scroller.current, "tr[data-current]"), told);
  if (isTooLarge.value) return <Empty>Analyses are shown for functions of up to {MAX_LINES} instructions.</Empty>;
  if (!told) return <Empty>Following the calls…</Empty>;
  const title = analysis.value?.title ?? "";
  const count = moved.value || told.moves.length;
  const { rows, marks } = after(told, count);
  const { subject, cells = [] } = move.value ?? {};
  const isNew = (name: string | undefined, place: number) =>
    cells.some(([row, column]) => row === name && column === place);
  return (
    <div class="beside analysis">
      {told.nodes.length <= MAX_NODES && <Drawing story={told} {...{ title, count, marks, subject }} />}
      <div class="scroller tables" ref={scroller} tabIndex={0}>
        <table aria-label={title}>
          <thead>
            <tr>
              {told.heads.map((head) => (
                <th scope="col">{head}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([name, ...others]) => (
              <tr data-current={name === subject ? "" : undefined}>
                <th scope="row">{name}</th>
                {others.map((text, index) => (
                  <td>{isNew(name, index + 1) ? <mark>{text}</mark> : text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {told.nodes.length > MAX_NODES && <p class="aside">A graph of over {MAX_NODES} nodes is not drawn.</p>}
      </div>
    </div>
  );
}
