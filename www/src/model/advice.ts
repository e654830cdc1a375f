// The compiler's notes advise flags and package functions. The page has controls instead, so it says which.

const WORDINGS: [RegExp, string][] = [
  [/^choose one with `-march`.*/, "choose one in the Target list"],
  [/^add `-mattr=(.*)`$/, "add `$1` to the target features in Options"],
  [/^raise `-usable-registers`$/, "raise the usable registers in Options"],
  [/^rename it, or use `-filetype=obj`$/, "rename it, or download an object file instead"],
  // The message has a button for that.
  [/^compile it for Linux, with `-mtriple=.*/, ""],
  [/^(.*), with `-mtriple=.*`$/, "$1"],
  [/^`entry` may be: /, "it exports only: "],
  [
    /^define them in the input, or .*/,
    "the page's library lacks them: define them, or run a function that does not use them",
  ],
];

function reworded(note: string): string {
  const [pattern, wording = ""] = WORDINGS.find(([pattern]) => pattern.test(note)) ?? [];
  return pattern ? note.replace(pattern, wording) : note;
}

export const forThePage = (notes: string[]) => notes.map(reworded).filter(Boolean);
