// The controls for one way to compile. The advanced ones stay folded away.

import type { Trace } from "lowerdeck";
import { useState } from "preact/hooks";
import { TARGETS, isListed, nameOf, processorOf, systemOf, systemsFor, targetFor } from "../model/targets";
import { withRule } from "../state/editing";
import { rules } from "../state/results";
import type { Config } from "../state/state";
import { Check, Popover, Select } from "../ui/controls";

const SELECTORS = [
  ["global", "GlobalISel"],
  ["dag", "DAG"],
] as const;
const LEVELS = ([0, 1, 2, 3] as const).map((level) => [level, `-O${level}`] as const);

/** Flags that take a number. */
const THRESHOLDS = [
  { flag: "min-jump-table-entries", label: "Fewest cases for a jump table", min: 2, max: 1000 },
  { flag: "inline-copy-limit", label: "Most bytes copied inline", min: 0, max: 1024 },
  { flag: "usable-registers", label: "Usable registers of each class", min: 4, max: 32 },
];
/** Flags that take a word. The empty one leaves the flag out. */
const MODES = [
  { flag: "regbankselect-greedy", label: "Bank selection", words: { "": "By level", false: "Fast", true: "Greedy" } },
  { flag: "x86-asm-syntax", label: "x86 syntax", words: { "": "AT&T", intel: "Intel" } },
];

interface Props {
  config: Config;
  onChange: (change: Partial<Config>) => void;
}

export function titleOf({ target, selector, optLevel }: Config, trace: Trace | undefined): string {
  return `${nameOf(targetFor(trace?.target ?? "", systemOf(target)))} -O${optLevel}${selector === "dag" ? ", DAG" : ""}`;
}

function TargetControls({ config: { target }, trace, onChange }: Props & { trace: Trace | undefined }) {
  const automatic = !target && trace?.target ? `Auto: ${nameOf(trace.target)}` : "Auto";
  const triple = isListed(target) ? [] : [[target, nameOf(target)] as const];
  const processor = processorOf(target) || (trace?.target ?? "");
  const systems = isListed(target) ? systemsFor(processor).map((name) => [name, name] as const) : [];
  return (
    <>
      <Select
        label="Target"
        value={isListed(target) ? processorOf(target) : target}
        choices={[["", automatic], ...TARGETS, ...triple]}
        onChange={(chosen) => onChange({ target: targetFor(chosen, systemOf(target)) })}
      />
      {systems.length > 0 && (
        <Select
          label="System"
          value={systemOf(target)}
          choices={[["", "Auto OS"], ...systems]}
          onChange={(system) => onChange({ target: targetFor(processor, system) })}
        />
      )}
    </>
  );
}

export function ConfigControls({ config, trace, onChange }: Props & { trace: Trace | undefined }) {
  const changed = config.disabledRules.length + Object.keys(config.flags).length + Number(config.features !== "");
  return (
    <>
      <TargetControls config={config} trace={trace} onChange={onChange} />
      <Select
        label="Selector"
        value={config.selector}
        choices={SELECTORS}
        onChange={(selector) => onChange({ selector })}
      />
      <Select label="Level" value={config.optLevel} choices={LEVELS} onChange={(optLevel) => onChange({ optLevel })} />
      <Popover label={changed > 0 ? `Options (${changed})` : "Options"} icon="options" isQuiet={changed === 0}>
        <Flags config={config} onChange={onChange} />
        <RuleSwitches config={config} onChange={onChange} />
        <button
          type="button"
          class="button reset"
          disabled={changed === 0}
          onClick={() => onChange({ features: "", disabledRules: [], flags: {} })}
        >
          Reset the options
        </button>
      </Popover>
    </>
  );
}

function Flags({ config: { features, flags }, onChange }: Props) {
  const set = (flag: string, value: string) =>
    onChange({ flags: Object.fromEntries(Object.entries({ ...flags, [flag]: value }).filter(([, value]) => value)) });
  return (
    <div class="form">
      <label class="field">
        Target features
        <input
          value={features}
          placeholder="+avx2"
          onChange={(event) => onChange({ features: event.currentTarget.value })}
        />
      </label>
      {THRESHOLDS.map(({ flag, label, ...range }) => (
        <label class="field">
          {label}
          <input
            type="number"
            {...range}
            placeholder="Default"
            value={flags[flag] ?? ""}
            onChange={({ currentTarget: input }) => input.reportValidity() && set(flag, input.value)}
          />
        </label>
      ))}
      {MODES.map(({ flag, label, words }) => (
        <Select
          label={label}
          value={flags[flag] ?? ""}
          choices={Object.entries(words)}
          onChange={(word) => set(flag, word)}
        />
      ))}
    </div>
  );
}

function RuleSwitches({ config, onChange }: Props) {
  const [isOpen, setOpen] = useState(false);
  const [filter, setFilter] = useState("");
  const listed = [...rules.value.values()].filter(({ id, optional }) => isOpen && optional && id.includes(filter));
  return (
    <details class="rule-switches" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Optional rules{config.disabledRules.length > 0 && `: ${config.disabledRules.length} off`}</summary>
      <input
        type="search"
        aria-label="Filter rules"
        placeholder="Filter"
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <div class="scroller">
        {listed.map(({ id, summary }) => (
          <Check isOn={!config.disabledRules.includes(id)} onChange={(isOn) => onChange(withRule(config, id, isOn))}>
            <code title={summary}>{id}</code>
          </Check>
        ))}
      </div>
    </details>
  );
}
