import type { Trace, TraceOptions } from "lowerdeck";
import logo from "./logo.svg";

export type Settings = Pick<TraceOptions, "optLevel" | "function">;

const LEVELS = [0, 1, 2, 3] as const;

interface Props {
  settings: Settings;
  trace: Trace | undefined;
  onChange: (settings: Settings) => void;
}

export function TopBar({ settings, trace, onChange }: Props) {
  const functions = trace?.functions ?? [];
  return (
    <header class="top-bar">
      <h1>
        <img src={logo} alt="" width={24} height={24} />
        lowerdeck
      </h1>
      <p class="tagline">From LLVM IR to x86-64 machine code, one explained step at a time</p>
      <div class="controls">
        <label>
          Function
          <select
            value={functions.find((name) => name === settings.function) ?? trace?.function}
            disabled={functions.length === 0}
            onChange={(event) => onChange({ ...settings, function: event.currentTarget.value })}
          >
            {functions.map((name) => (
              <option key={name} value={name}>
                @{name}
              </option>
            ))}
          </select>
        </label>
        <label>
          Level
          <select
            value={settings.optLevel}
            onChange={(event) => onChange({ ...settings, optLevel: LEVELS[event.currentTarget.selectedIndex] })}
          >
            {LEVELS.map((level) => (
              <option key={level} value={level}>
                -O{level}
              </option>
            ))}
          </select>
        </label>
      </div>
    </header>
  );
}
