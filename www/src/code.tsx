import type { ComponentChild } from "preact";
import { tokenAt } from "./syntax";

/** One line of code, coloured. */
export function Code({ text }: { text: string }) {
  const parts: ComponentChild[] = [];
  for (let position = 0; position < text.length;) {
    const token = tokenAt(text, position);
    parts.push(token.kind ? <span class={`token-${token.kind}`}>{token.text}</span> : token.text);
    position += token.text.length;
  }
  return <code>{parts}</code>;
}

/** A sentence from the compiler, which quotes code in backticks. */
export function Prose({ text }: { text: string }) {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
