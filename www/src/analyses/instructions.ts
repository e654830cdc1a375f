// The parts of a line of IR that a trace has only as text. That text is LLVM's, and so does not change.

import type { Line } from "lowerdeck";

const NAME = String.raw`(?:"[^"]*"|[-\w.$]+)`;

export const opcodeOf = ({ text }: Line) => new RegExp(String.raw`^(?:%${NAME} = )?(?:\w*tail )?(\w+)`).exec(text)?.[1];

export const resultOf = ({ defs }: Line) => defs?.[0]?.name ?? "";

/** Of a `store`. */
export const addressOf = ({ text }: Line) => new RegExp(`, ptr (%${NAME})`).exec(text)?.[1];

/** Of a direct call. */
export const calleeOf = ({ text }: Line) => new RegExp(`@(${NAME})\\(`).exec(text)?.[1]?.replace(/^"|"$/g, "");

/** Of an operation with two, such as `add`. */
export function operandsOf({ text }: Line): string[] {
  return new RegExp(`(%?${NAME}), (%?${NAME})(?:, !.*)?$`).exec(text)?.slice(1) ?? [];
}

/** Of a `phi`: each value, with the block that it comes from. */
export function inputsOf({ text }: Line): { value: string; block: string }[] {
  const inputs = text.matchAll(new RegExp(String.raw`\[ (.*?), %(${NAME}) \]`, "g"));
  return Array.from(inputs, ([, value = "", block = ""]) => ({ value, block }));
}
