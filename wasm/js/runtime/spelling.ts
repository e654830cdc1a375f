// Refuses an option that a function does not have, and suggests the one that was meant.

/** The fewest letters to add, drop or change. */
function editDistance(from: string, to: string): number {
  let above = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (const letter of from) {
    const row: number[] = [];
    for (const [index, distance] of above.entries()) {
      const changed = (above[index - 1] ?? Infinity) + (letter === to[index - 1] ? 0 : 1);
      row.push(Math.min(changed, distance + 1, (row.at(-1) ?? Infinity) + 1));
    }
    above = row;
  }
  return above.at(-1) ?? 0;
}

function adviceOn(name: string, known: string[]): string {
  const distance = (other: string) => editDistance(name.toLowerCase(), other.toLowerCase());
  const [nearest = ""] = known.toSorted((a, b) => distance(a) - distance(b));
  const isClose = distance(nearest) < nearest.length / 2;
  return isClose ? `did you mean \`${nearest}\`?` : `it takes ${known.map((other) => `\`${other}\``).join(", ")}`;
}

/** @throws {TypeError} If an option's name is not one of those known. */
export function checkNames(taker: string, options: object, known: string[]): void {
  if (typeof options !== "object" || Array.isArray(options)) {
    throw new TypeError(`the options of \`${taker}\` must be an object`);
  }
  const unknown = Object.keys({ ...options }).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new TypeError(`\`${taker}\` has no option \`${unknown}\`; ${adviceOn(unknown, known)}`);
}
