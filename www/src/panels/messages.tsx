// Errors and warnings. Bad input, a missing feature and our own bug each look different.

import type { Fix, Message } from "lowerdeck";
import { visit } from "../editor/visiting";
import { forThePage } from "../model/advice";
import { nameOf } from "../model/targets";
import { applyFix, type Side } from "../state/editing";
import { embedding, isReadOnly } from "../state/layout";
import { verdict } from "../state/results";
import { Prose } from "../ui/code";

/** Errors that are not the input's fault. */
const KINDS: Record<string, string> = {
  unsupported: "Unsupported",
  limit: "Over a limit",
  usage: "Check the settings",
  internal: "Compiler bug",
};

const HAS_EDITOR = embedding?.panes.includes("source") ?? true;

/** Nothing for a fix that the page cannot make. */
function titleOf({ kind, text }: Fix): string | undefined {
  if (kind === "feature") return `Turn on ${text}`;
  if (kind === "target") return `Compile it for ${nameOf(text)}`;
  if (kind === "include" && !isReadOnly) return `Add ${text}`;
  return kind === "declaration" && !isReadOnly ? "Add the declaration" : undefined;
}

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
      {forThePage(notes).map((note) => (
        <p class="aside">
          <Prose text={note} />
        </p>
      ))}
      {fix && titleOf(fix) && (
        <button type="button" class="button" onClick={() => applyFix(fix, side)}>
          {titleOf(fix)}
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
