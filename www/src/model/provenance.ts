// Follows the links that the compiler recorded between lines.

import type { Line, Place, Stage } from "lowerdeck";
import type { Anchor } from "./anchor";
import { inputOf, placesOf } from "./stages";

/** What an anchor lights. */
export interface Family {
  /** The ids of the lines that it names. */
  seeds: Set<number>;
  /** Those, their ancestors and their descendants; for a value, also the lines that use it. */
  lines: Set<number>;
  sourceLines: Set<number>;
  /** The expressions and statements of C that it names, or came from. */
  places: Place[];
  value?: { stage: string; name: string };
}

export const NO_FAMILY: Family = { seeds: new Set(), lines: new Set(), sourceLines: new Set(), places: [] };

/** The last input line is the root of whatever was folded into it. */
export const originOf = (line: Line) => line.sourceLines.at(-1) ?? line.cause ?? "";

export class Provenance {
  /** By id: the line, the stage that made it, and the lines made from it. */
  readonly #lines: Line[] = [];
  readonly #births: Stage[] = [];
  readonly #children: number[][] = [];

  constructor(private readonly stages: Stage[]) {
    for (const stage of stages) {
      for (const line of [...stage.lines, ...stage.steps.flatMap(({ added }) => added)]) {
        if (this.#lines[line.id]) continue;
        this.#lines[line.id] = line;
        this.#births[line.id] = stage;
        for (const parent of line.parents) (this.#children[parent] ??= []).push(line.id);
      }
    }
  }

  line(id: number): Line | undefined {
    return this.#lines[id];
  }

  /** The id of the stage that made a line of this trace. */
  birthOf(line: Line): string | undefined {
    return this.#lines[line.id]?.text === line.text ? this.#births[line.id]?.id : undefined;
  }

  parentsOf(line: Line): Line[] {
    return line.parents.flatMap((id) => this.#lines[id] ?? []);
  }

  /** Which of several input blocks these lines came from, going by the last that has a source. */
  inputBlockOf(lines: Line[]): string | undefined {
    const input = inputOf(this.stages);
    const last = lines.findLast(({ cause }) => !cause);
    if (!last || input?.blocks.length === 1) return undefined;
    const isInput = (id: number) => this.#births[id] === input;
    const ancestors = [...reach([last.id], (id) => (isInput(id) ? [] : this.#lines[id]?.parents))].filter(isInput);
    return this.#lines[ancestors.reduce((latest, id) => Math.max(latest, id), -1)]?.block;
  }

  anchorOf(line: Line): Anchor {
    const stage = this.#births[line.id];
    const origin = originOf(line);
    const nth = stage?.lines.filter((other) => originOf(other) === origin).findIndex(({ id }) => id === line.id);
    // A line that its own stage rewrites is in no listing, so its parent stands for it.
    const [parent] = nth === -1 ? this.parentsOf(line) : [];
    return parent
      ? this.anchorOf(parent)
      : { kind: "line", stage: stage?.id ?? "", origin, nth: Math.max(nth ?? 0, 0) };
  }

  family(anchor: Anchor): Family {
    const seeds = this.#seeds(anchor).map((line) => line.id);
    const ancestors = reach(seeds, (id) => this.#lines[id]?.parents);
    const isOwn = (id: number) => anchor.kind !== "value" || !this.#movesAnother(id, anchor.name);
    const lines = new Set([...ancestors, ...reach(seeds, (id) => this.#children[id]?.filter(isOwn))]);
    const sourceLines = new Set(seeds.flatMap((id) => this.#lines[id]?.sourceLines ?? []));
    const named = anchor.kind === "source" ? seeds.slice(0, 1) : seeds;
    const places = named.flatMap((id) => this.#lines[id]?.locations ?? []);
    if (anchor.kind !== "value") return { seeds: new Set(seeds), lines, sourceLines, places };
    for (const user of this.#users(anchor.stage, anchor.name)) lines.add(user.id);
    return { seeds: new Set(seeds), lines, sourceLines, places, value: anchor };
  }

  /** One line can define several values, and the spills and copies of them all descend from it. */
  #movesAnother(id: number, value: string): boolean {
    const stage = this.#births[id];
    const ranges = stage?.allocation?.ranges.filter((range) => range.value === value) ?? [];
    const line = this.#lines[id];
    if (!stage || ranges.length === 0 || !line?.cause) return false;
    const place = placesOf(stage).get(id);
    const hasSiblings = this.parentsOf(line).some(({ defs = [] }) => defs.length > 1);
    return hasSiblings && !ranges.some(({ from }) => from >> 1 === place && from % 2 === 1);
  }

  #linesOf(id: string | undefined): Line[] {
    return this.stages.find((stage) => stage.id === id)?.lines ?? [];
  }

  #users(stage: string, name: string): Line[] {
    return this.#linesOf(stage).filter((line) => line.uses?.includes(name));
  }

  /** The nodes of the tree for the smallest piece of C at a column, the outermost first. */
  #nodesAt(line: number, column = 0): Line[] | undefined {
    const spans = this.#linesOf("c-tree").flatMap((node) => {
      const place = node.locations?.[0];
      return place?.line === line && place.length ? { node, from: place.column, to: place.column + place.length } : [];
    });
    const around = spans.filter(({ from, to }) => from <= column && column < to);
    const [smallest] = around.sort((a, b) => a.to - a.from - (b.to - b.from));
    return (
      smallest && spans.filter(({ from, to }) => smallest.from <= from && to <= smallest.to).map(({ node }) => node)
    );
  }

  #seeds(anchor: Anchor): Line[] {
    const lines = this.#linesOf(anchor.kind === "source" ? this.stages[0]?.id : anchor.stage);
    switch (anchor.kind) {
      case "source":
        return (
          this.#nodesAt(anchor.line, anchor.column) ?? lines.filter((line) => line.sourceLines.includes(anchor.line))
        );
      case "block":
        return lines.filter((line) => line.block === anchor.name);
      case "value": {
        const definitions = lines.filter((line) => line.defs?.some(({ name }) => name === anchor.name));
        // No line defines a stack slot.
        return definitions.length > 0 ? definitions : this.#users(anchor.stage, anchor.name);
      }
      case "line": {
        const line = lines.filter((line) => originOf(line) === anchor.origin)[anchor.nth];
        if (line) return [line];
        return typeof anchor.origin === "number" ? this.#seeds({ kind: "source", line: anchor.origin }) : [];
      }
    }
  }
}

function reach(start: number[], next: (id: number) => number[] | undefined): Set<number> {
  const found = new Set(start);
  // A set's iterator also visits what is added on the way.
  for (const id of found) next(id)?.forEach((other) => found.add(other));
  return found;
}
