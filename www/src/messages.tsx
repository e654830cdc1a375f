import type { Message, Verdict } from "lowerdeck";
import { Prose } from "./code";

/** Errors that are not the input's fault. */
const KINDS: Record<string, string> = { unsupported: "Unsupported", limit: "Too large", internal: "Compiler bug" };

export function Entry({ kind, message: { id, text, location, notes } }: { kind: string; message: Message }) {
  return (
    <div class="message" data-kind={kind === "Warning" ? "warning" : id}>
      <p>
        <strong>{location ? `${kind} on line ${location.line}` : kind}</strong> <Prose text={text} />
      </p>
      {notes.map((note) => (
        <p class="note">
          <Prose text={note} />
        </p>
      ))}
    </div>
  );
}

export function Messages({ verdict }: { verdict: Verdict | undefined }) {
  return (
    <div class="messages" role="status" aria-label="Messages">
      {verdict?.errors.map((message) => (
        <Entry kind={KINDS[message.id] ?? "Error"} message={message} />
      ))}
      {verdict?.warnings.map((message) => (
        <Entry kind="Warning" message={message} />
      ))}
      {verdict?.errors.length === 0 && <p class="compiled">Compiled in this page. Nothing is sent anywhere.</p>}
    </div>
  );
}
