// Errors and warnings. Bad input, a missing feature and our own bug each look different.

import type { Message } from "lowerdeck";
import { applyFix } from "../state/editing";
import { verdict } from "../state/results";
import { update } from "../state/store";
import { Prose } from "../ui/code";

/** Errors that are not the input's fault. */
const KINDS: Record<string, string> = {
  unsupported: "Unsupported",
  limit: "Over a limit",
  usage: "Check the options",
  internal: "Compiler bug",
};

export function MessageView({ message, isWarning }: { message: Message; isWarning?: boolean }) {
  const { id, text, location, notes, fix } = message;
  const kind = isWarning ? "Warning" : (KINDS[id] ?? "Error");
  return (
    <div class="message" data-kind={isWarning ? "warning" : id}>
      <p>
        {location ? (
          <button
            type="button"
            class="link"
            onClick={() => update({ selection: { kind: "source", line: location.line } })}
          >
            {kind} on line {location.line}
          </button>
        ) : (
          <strong>{kind}</strong>
        )}{" "}
        <Prose text={text} />
      </p>
      {notes.map((note) => (
        <p class="aside">
          <Prose text={note} />
        </p>
      ))}
      {fix && (
        <button type="button" class="button" onClick={() => applyFix(fix)}>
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
