// What became of the selection in each stage that touched it.

import { useMemo } from "preact/hooks";
import { hex } from "../model/encoding";
import { historyOf } from "../model/history";
import { stage as current, stages } from "../state/results";
import { selected } from "../state/selection";
import { showStage } from "../state/stepping";
import { Code } from "../ui/code";
import { Empty } from "../ui/controls";
import { VirtualList } from "../ui/virtual-list";

export function History() {
  const rows = useMemo(
    () =>
      historyOf(stages.value, selected.value).flatMap(({ stage, lines, steps }) =>
        (lines.length > 0 ? lines : [undefined]).map((line, index) => ({ stage, line, isFirst: index === 0, steps })),
      ),
    [selected.value],
  );
  if (rows.length === 0)
    return <Empty>Click an instruction, on either side, to follow it from the source to bytes.</Empty>;
  const focus = rows.findIndex(({ stage }) => stage === current.value);
  return (
    <VirtualList class="history" items={rows} itemHeight={22} focus={focus}>
      {({ stage, line, isFirst, steps }) => (
        <div class="chapter" data-current={stage === current.value ? "" : undefined}>
          <span>
            {isFirst && (
              <button type="button" class="link" onClick={() => showStage(stage.id)}>
                {stage.title}
              </button>
            )}
          </span>
          {line ? (
            <span>
              <Code line={line} />
              <code class="aside">{line.bytes?.map((byte) => hex(byte)).join(" ")}</code>
            </span>
          ) : (
            <span class="aside">
              Removed by <code class="rule">{steps[0]?.rule}</code>
            </span>
          )}
        </div>
      )}
    </VirtualList>
  );
}
