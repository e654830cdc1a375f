// The interference graph of a stage's live ranges, coloured by the registers that the allocator chose.

import type { Allocation, LiveRange } from "lowerdeck";
import { byValue } from "../model/ranges";
import { named, setOf, type Link, type Move, type Story } from "./story";

const HUES = 6;
const PLACE = 2;

const SUMMARY =
  "Two values interfere if they are alive together, and then need different registers. Textbooks colour this graph. " +
  "lowerdeck never builds it: it walks forwards and takes a free register for each value, so one may change colour.";

const overlap = (a: LiveRange, b: LiveRange) => a.class === b.class && a.from < b.to && b.from < a.to;
const placeOf = ({ register }: LiveRange) => register ?? "the stack";

export function interference(allocation: Allocation): Story {
  const values = byValue(allocation);
  const used = [...new Set(values.flatMap(({ ranges }) => ranges.flatMap(({ register }) => register ?? [])))];
  const neighbours = new Map(values.map(({ title }) => [title, [] as string[]]));
  const links: Link[] = [];
  const moves = values.map(({ title, ranges }, index): Move => {
    for (const earlier of values.slice(0, index)) {
      if (!earlier.ranges.some((theirs) => ranges.some((own) => overlap(own, theirs)))) continue;
      links.push({ from: earlier.title, to: title, since: index + 1 });
      neighbours.get(title)?.push(earlier.title);
      neighbours.get(earlier.title)?.push(title);
    }
    const [first] = ranges as [LiveRange];
    const start = { ...first, to: first.from + 1 };
    const alive = allocation.ranges.filter((range) => range.value !== title && range.register && overlap(range, start));
    const [place = "", ...later] = new Set(ranges.map(placeOf));
    const taken =
      alive.length > 0
        ? `${named(alive.map(placeOf))} hold${alive.length > 1 ? "" : "s"} its neighbours`
        : "no register is taken";
    const moving = later.length > 0 ? ` Later it is also in ${named(later)}.` : "";
    const hue = first.register ? 1 + (used.indexOf(first.register) % HUES) : 0;
    return {
      subject: title,
      sentence: `As \`${title}\` begins, ${taken}. It gets \`${place}\`.${moving}`.replaceAll(
        "`the stack`",
        "the stack",
      ),
      cells: [[title, PLACE, [place, ...later].join(", then ")]],
      marks: [[title, place, hue]],
    };
  });
  return {
    summary: SUMMARY,
    heads: ["Value", "Interferes with", "Register"],
    rows: Array.from(neighbours, ([value, others]) => [value, setOf(others), ""]),
    shape: "circle",
    nodes: values.map(({ title }, index) => ({ key: title, label: title, row: title, since: index + 1 })),
    links,
    moves,
  };
}
