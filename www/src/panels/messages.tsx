// Errors and warnings. Bad input, a missing feature and our own bug each look different.

import type { Message } from "lowerdeck";
import { visit } from "../editor/visiting";
import { forThePage } from "../model/advice";
import { applyFix, type Side } from "../state/editing";
import { embedding, isReadOnly } from "../state/layout";
import { verdict } from "../state/results";
import { Prose } from "../ui/code";

/** Errors that are not the input's fault. */
const KINDS: Record<string, string> = {
  unsupported: "Unsupported",
  limit: "Over a limit",
  usage: "Check the options",
  call: "Check the call",
  internal: "Compiler bug",
};

const HAS_EDITOR = embedding?.panes.includes("source") ?? true;

interface Props {
  message: Message;
  isWarning?: boolean;
  /** The compilation that it is about. */
  side?: Side;
}

export function MessageView({ message, isWarning, side = "A" }: Props) {
  const { id, text, location, notes, fix } = message;
  const kind = isWarning ? "Warning" : (KINDS[id] ?? "Error");
  const heading = location ? `${kind} on line ${location.line}` : kind;
  return (
    <div class="message" data-kind={isWarning ? "warning" : id}>
      <p>
        {location && HAS_EDITOR ? (
          <button type="button" class="link" onClick={() => visit(location, side)}>
            {heading}
          </button>
        ) : (
          <strong>{heading}</strong>
        )}{" "}
        <Prose text={text} />
      </p>
      {notes.map((note) => (
        <p class="aside">
          <Prose text={forThePage(note)} />
        </p>
      ))}
      {fix && !(isReadOnly && fix.kind === "declaration") && (
        <button type="button" class="button" onClick={() => applyFix(fix, side)}>
          {fix.kind === "feature" ? `Turn on ${fix.text}` : "Add the declaration"}
        </button>
      )}
    </div>
  );
}

export function Messages() {
  const { errors, warnings } = verdict.value;
  return (
    <div class="messages" role="status" aria-label="Messages">
      {errors.map((message) => (
        <MessageView message={message} />
      ))}
      {warnings.map((message) => (
        <MessageView message={message} isWarning />
      ))}
    </div>
  );
}
