// Sets two compilations side by side, each in its own order. Where that allows, what a line became shares a row.

import type { Line, Stage } from "lowerdeck";
import { differences, type Notation } from "./differences";
import { matchUp, type Pair } from "./matching";
import { originOf } from "./provenance";

export interface Compilation {
  target: string;
  input: Stage;
  stage: Stage;
}

/** An instruction, or without one the label of a block. */
export interface Cell {
  text: string;
  line?: Line;
  /** Whether the other side lacks it. */
  differs: boolean;
}

export interface Row {
  /** The input instruction or the cause; one for each side, if they are not the same. */
  titles: string[];
  sides: [Cell[], Cell[]];
}

/** A label, or neighbouring lines that have one origin. */
interface Run {
  key: string;
  title: string;
  cells: Cell[];
}

const LOCAL_NAME = /%(?:"[^"]*"|[-\w.$]+)/g;

function cellsOf({ lines }: Stage): Cell[] {
  return lines.flatMap((line, index) => {
    const startsBlock = line.block !== "" && line.block !== lines[index - 1]?.block;
    const own = { text: line.text, line, differs: false };
    return startsBlock ? [{ text: `${line.block}:`, differs: false }, own] : [own];
  });
}

/** Two inputs have their own line numbers and value names, so there a line is known by the rest of its text. */
function runsOf(cells: Cell[], input: Stage, sharesInput: boolean): Run[] {
  const titles = new Map(input.lines.map((line) => [originOf(line), line.text]));
  const runs: Run[] = [];
  for (const cell of cells) {
    const last = runs.at(-1);
    const previous = last?.cells[0]?.line;
    if (!cell.line) {
      runs.push({ key: ":", title: "", cells: [cell] });
    } else if (previous && originOf(previous) === originOf(cell.line)) {
      last.cells.push(cell);
    } else {
      const origin = originOf(cell.line);
      const title = titles.get(origin) ?? String(origin);
      runs.push({ key: sharesInput ? String(origin) : title.replace(LOCAL_NAME, "%"), title, cells: [cell] });
    }
  }
  return runs;
}

function rowOf(a: Run | undefined, b: Run | undefined): Row {
  const titles = new Set([a, b].flatMap((run) => run?.title || []));
  return { titles: [...titles], sides: [a?.cells ?? [], b?.cells ?? []] };
}

/** What lies between two shared rows. Of two inputs, it is most likely one thing written in two ways. */
function rowsBetween(a: Run[], b: Run[], sharesInput: boolean): Row[] {
  if (sharesInput) return [...a.map((run) => rowOf(run, undefined)), ...b.map((run) => rowOf(undefined, run))];
  return Array.from({ length: Math.max(a.length, b.length) }, (_, index) => rowOf(a[index], b[index]));
}

/** Between two instruction sets every line differs, so marking them would say nothing. */
export const isSameLanguage = (first: Compilation, second: Compilation) =>
  first.target === second.target || !first.stage.lines.some(({ help }) => help);

function notationOf({ dag, lines }: Stage): Notation {
  if (dag) return "dag";
  return lines.some(({ block, defs }) => defs && block.startsWith("bb.")) ? "machine" : "other";
}

function markDifferences(a: Cell[], b: Cell[], notation: Notation): void {
  const textsOf = (cells: Cell[]) => cells.map(({ text }) => text);
  const [onlyInA, onlyInB] = differences(textsOf(a), textsOf(b), notation);
  a.forEach((cell, index) => (cell.differs = onlyInA.has(index)));
  b.forEach((cell, index) => (cell.differs = onlyInB.has(index)));
}

export function align(first: Compilation, second: Compilation, sharesInput: boolean): Row[] {
  const cellsA = cellsOf(first.stage);
  const cellsB = cellsOf(second.stage);
  if (isSameLanguage(first, second)) markDifferences(cellsA, cellsB, notationOf(first.stage));

  const a = runsOf(cellsA, first.input, sharesInput);
  const b = runsOf(cellsB, second.input, sharesInput);
  const keysOf = (runs: Run[]) => runs.map(({ key }) => key);
  const pairs: Pair[] = [...matchUp(keysOf(a), keysOf(b)), [a.length, b.length]];
  const rows = pairs.flatMap(([inA, inB], index) => {
    const [lastA, lastB] = pairs[index - 1] ?? [-1, -1];
    return [...rowsBetween(a.slice(lastA + 1, inA), b.slice(lastB + 1, inB), sharesInput), rowOf(a[inA], b[inB])];
  });
  // The last pair only stands for the end.
  return rows.slice(0, -1);
}
