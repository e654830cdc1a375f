// The keys of the Step view. While it is open, they come before the page's own.

import { currentLine, move, toggleBreakpoint, toggleContinue } from "./state";

export const MACHINE_SHORTCUTS = [
  ["S", "Step through the machine code, or stop"],
  [", . [ ]", "When stepping: back and on by an instruction, and by a line"],
  ["N O C", "When stepping: over calls, out of the function, on to a breakpoint; with Shift, backwards"],
  ["B", "When stepping: a breakpoint on this line"],
] as const;

export const MACHINE_KEYS: Record<string, () => void> = {
  ",": () => move("instruction", true),
  ".": () => move("instruction"),
  "[": () => move("line", true),
  "]": () => move("line"),
  n: () => move("over"),
  N: () => move("over", true),
  o: () => move("out"),
  O: () => move("out", true),
  c: toggleContinue,
  C: () => move("onwards", true),
  b: () => toggleBreakpoint(currentLine.value),
};
