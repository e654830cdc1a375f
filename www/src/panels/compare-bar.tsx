// What the second side of a comparison compiles, and how.

import { changeCompare, setOwnInput } from "../state/comparing";
import { otherTrace, trace } from "../state/results";
import type { Compare } from "../state/state";
import { Check, Select } from "../ui/controls";
import { ConfigControls } from "./config-controls";

export function CompareBar({ compare }: { compare: Compare }) {
  const other = otherTrace.value;
  const functions = (other?.functions ?? []).map((name) => [name, `@${name}`] as const);
  return (
    <div class="compare-bar" role="group" aria-label="Configuration B">
      <strong>B</strong>
      <ConfigControls
        config={compare.config}
        trace={other}
        onChange={(change) => changeCompare({ config: { ...compare.config, ...change } })}
      />
      <Check isOn={compare.source !== null} onChange={setOwnInput}>
        Own input
      </Check>
      {compare.source !== null && (
        <Select
          label="B's function"
          value={compare.function ?? ""}
          choices={[["", `As in A: @${trace.value?.function}`], ...functions]}
          onChange={(name) => changeCompare({ function: name || undefined })}
        />
      )}
    </div>
  );
}
