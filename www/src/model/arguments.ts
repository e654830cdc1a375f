/** Splits at spaces, except within double quotes. For a function, commas split too, and numbers are numbers. */
export function parseArguments(text: string, isForFunction: boolean): (string | number | bigint)[] {
  const words = text.matchAll(isForFunction ? /"([^"]*)"|[^\s,]+/g : /"([^"]*)"|\S+/g);
  return Array.from(words, ([word, quoted]) => quoted ?? (isForFunction ? valueOf(word) : word));
}

function valueOf(word: string): string | number | bigint {
  if (/^(-?\d+|0x[\da-f]+)$/i.test(word)) return BigInt(word);
  return Number.isNaN(Number(word)) ? word : Number(word);
}
