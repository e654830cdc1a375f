import type { Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import type { Message, Verdict } from "lowerdeck";
import { forThePage } from "../model/advice";

/** The underlines for the messages that have a place. */
export function diagnosticsOf({ errors, warnings }: Verdict, doc: Text): Diagnostic[] {
  const place = (severity: Diagnostic["severity"], { text, location, notes }: Message) => {
    if (!location || location.line > doc.lines) return [];
    const line = doc.line(location.line);
    const from = Math.min(line.from + location.column - 1, line.to);
    return [
      {
        severity,
        message: [text, ...forThePage(notes)].join("\n"),
        from,
        to: Math.min(from + location.length, line.to),
      },
    ];
  };
  return [
    ...errors.flatMap((error) => place("error", error)),
    ...warnings.flatMap((warning) => place("warning", warning)),
  ];
}
