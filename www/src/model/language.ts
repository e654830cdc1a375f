// The languages that the editor holds, and telling them apart.

export type Language = "c" | "llvm";

export const LANGUAGE_NAMES: Record<Language, string> = { c: "C", llvm: "LLVM IR" };

/** Enough of a text to tell by. */
const SAMPLE_LENGTH = 20_000;

const SIGNS: [Language, RegExp][] = [
  ["llvm", /^[ \t]*(?:(?:define|declare)\b[^@\n]*@|[@%!][^\s=]+ = |target (?:triple|datalayout) |source_filename )/m],
  [
    "c",
    /^[ \t]*(?:#[ \t]*(?:include|define)\b|(?:static|typedef|struct|unsigned|void|char|int|long|float|double)\b.*[({;])/m,
  ],
];

/** Nothing if the text could still be either, as when it is empty. */
export function recognise(text: string): Language | undefined {
  const sample = text.slice(0, SAMPLE_LENGTH);
  return SIGNS.find(([, sign]) => sign.test(sample))?.[0];
}

/** Whether a stage shows C, or its tree. */
export const isStageOfC = (id: string | undefined) => id?.startsWith("c-") ?? false;
