// The registers and the flags. Those that have always been zero, as far as has been seen, are folded away.

import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Check } from "../ui/controls";
import type { Picture } from "./session";
import { earlier } from "./state";
import { generalText, hex, vectorText } from "./values";

/** Says in words what the colour says. */
export function Changed({ isChanged }: { isChanged: boolean }) {
  return isChanged ? <span class="unseen">changed</span> : null;
}

export function Registers({ now }: { now: Picture }) {
  const showsAll = useSignal(false);
  const used = useRef(new Set<string>()).current;
  const { registers: values, flags, pc } = now.state;
  const before = earlier.value?.state ?? now.state;
  const wordBits = now.registers[0]?.bits ?? 64;
  const firstVector = now.registers.findIndex(({ bits }) => bits !== wordBits);
  now.registers.filter(({ name, holds }) => values[name] || holds).forEach(({ name }) => used.add(name));
  return (
    <section class="scroller machine-registers" aria-label="Registers" tabIndex={0}>
      <h2>Registers</h2>
      <ul class="machine-flags" aria-label="Flags">
        {Object.entries(flags).map(([name, isSet]) => (
          <li data-changed={before.flags[name] !== isSet ? "" : undefined}>
            <code>
              {name} {Number(isSet)}
            </code>
            <Changed isChanged={before.flags[name] !== isSet} />
          </li>
        ))}
      </ul>
      <div class="machine-row">
        <code>pc</code>
        <code>{hex(pc)}</code>
      </div>
      {now.registers.map(({ name, bits, holds }, index) => {
        const value = values[name] ?? 0n;
        const isChanged = before.registers[name] !== value;
        if (!showsAll.value && !used.has(name)) return null;
        return (
          <div class="machine-row" data-changed={isChanged ? "" : undefined}>
            <code>{name}</code>
            <code title={hex(value)}>
              {firstVector < 0 || index < firstVector ? generalText(value, bits) : vectorText(value)}
            </code>
            {holds && <code class="machine-label">{holds}</code>}
            <Changed isChanged={isChanged} />
          </div>
        );
      })}
      <Check isOn={showsAll.value} onChange={(isOn) => (showsAll.value = isOn)}>
        Unused ones too
      </Check>
    </section>
  );
}
