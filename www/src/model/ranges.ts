// Arranges live ranges in columns, and counts the pressure on each class of registers.

import type { Allocation, LiveRange } from "lowerdeck";
import { groupBy } from "./collections";

export interface Column {
  title: string;
  ranges: LiveRange[];
}

export function byValue({ ranges }: Allocation): Column[] {
  const columns = Array.from(
    groupBy(ranges, (range) => range.value),
    ([title, ranges]) => ({ title, ranges }),
  );
  return columns.sort((a, b) => (a.ranges[0]?.from ?? 0) - (b.ranges[0]?.from ?? 0));
}

/** The registers that are used, and then as many columns as the spilled ranges need. */
export function byRegister({ registers, ranges }: Allocation): Column[] {
  const held = groupBy(ranges, (range) => range.register);
  const spills: Column[] = [];
  for (const range of (held.get(null) ?? []).sort((a, b) => a.from - b.from)) {
    const free = spills.find(({ ranges }) => (ranges.at(-1)?.to ?? 0) <= range.from);
    if (free) free.ranges.push(range);
    else spills.push({ title: "stack", ranges: [range] });
  }
  // An operand can demand a register that the allocator could not choose.
  const names = new Set([...registers.map(({ name }) => name), ...held.keys()]);
  const used = [...names].flatMap((title) =>
    title && held.has(title) ? [{ title, ranges: held.get(title) ?? [] }] : [],
  );
  return [...used, ...spills];
}

export interface Pressure {
  class: string;
  limit: number;
  /** For each line, the most values that are alive as it reads or writes. */
  counts: number[];
}

/** When each value is alive. One that is in a register and a slot at once is still one value. */
function lifetimesOf(ranges: LiveRange[]): LiveRange[] {
  const joined: LiveRange[] = [];
  for (const own of groupBy(ranges, ({ value }) => value).values()) {
    for (const range of own.sort((a, b) => a.from - b.from)) {
      const last = joined.at(-1);
      if (last?.value === range.value && range.from <= last.to) last.to = Math.max(last.to, range.to);
      else joined.push({ ...range });
    }
  }
  return joined;
}

/** The registers that hold a value only because an instruction or the calling convention demands them. */
export function demandedOf({ registers, ranges }: Allocation): string[] {
  const usable = new Set(registers.map(({ name }) => name));
  return [...new Set(ranges.flatMap(({ register }) => (register && !usable.has(register) ? [register] : [])))];
}

export function pressuresOf({ registers, ranges }: Allocation, lineCount: number): Pressure[] {
  return Array.from(
    groupBy(ranges, (range) => range.class),
    ([name, ranges]) => {
      const changes = new Array<number>(2 * lineCount + 1).fill(0);
      for (const { from, to } of lifetimesOf(ranges)) {
        changes[from] = (changes[from] ?? 0) + 1;
        changes[to] = (changes[to] ?? 0) - 1;
      }
      let alive = 0;
      const next = (position: number) => (alive += changes[position] ?? 0);
      const counts = Array.from({ length: lineCount }, (_, line) => Math.max(next(2 * line), next(2 * line + 1)));
      return { class: name, limit: registers.filter((register) => register.class === name).length, counts };
    },
  );
}

/** The ranges that are alive as a line reads its inputs. */
export function aliveAt({ ranges }: Allocation, line: number): LiveRange[] {
  return ranges.filter(({ from, to }) => from <= 2 * line && 2 * line < to);
}
