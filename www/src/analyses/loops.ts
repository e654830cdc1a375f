// The natural loops of a stage of IR, and the values that go up by a fixed amount on each turn.

import type { Line, Stage } from "lowerdeck";
import { groupBy } from "../model/collections";
import { flowOf } from "./flow";
import { inputsOf, opcodeOf, operandsOf, resultOf } from "./instructions";
import { named, setOf, type Move, type Story } from "./story";

const HUES = 6;
const [BLOCKS, BASIC, DERIVED] = [1, 2, 3];

const SUMMARY =
  "An edge back to a block that dominates it closes a loop. A basic induction variable changes by the same amount on " +
  "each turn, and a derived one is a linear function of such a one. lowerdeck's passes find these as they need them.";

/** What keeps a value linear in a counter, if its other operands never change. */
const LINEAR = ["add", "sub", "mul", "shl", "sext", "zext", "trunc", "getelementptr"];

/** The moves for the induction variables among a loop's lines. */
function inductions(header: string, lines: Line[]): Move[] {
  const own = new Map(lines.map((line) => [resultOf(line), line]));
  const blocks = new Set(lines.map(({ block }) => block));
  const changing = (line: Line) => (line.uses ?? []).filter((use) => own.has(use));
  const basic: string[] = [];
  const stepping = new Set<Line>();
  const moves: Move[] = [];
  for (const phi of lines.filter((line) => line.block === header && opcodeOf(line) === "phi")) {
    const name = resultOf(phi);
    const [inside, outside] = [true, false].map((isInside) => {
      const inputs = inputsOf(phi).filter(({ block }) => blocks.has(block) === isInside);
      return [...new Set(inputs.map(({ value }) => value))];
    }) as [string[], string[]];
    const next = inside.length === 1 ? own.get(inside[0] ?? "") : undefined;
    const [left, right] = next ? operandsOf(next) : [];
    const opcode = next && opcodeOf(next);
    const isStepped = opcode === "add" || opcode === "getelementptr" || (opcode === "sub" && left === name);
    if (!next || !isStepped || changing(next).join() !== name) {
      moves.push({
        subject: header,
        sentence: `\`${name}\` is carried round the loop too, but does not just move by a fixed amount.`,
      });
      continue;
    }
    basic.push(name);
    stepping.add(next);
    const change =
      opcode === "getelementptr"
        ? "moves it on by a fixed distance"
        : `${opcode === "sub" ? "subtracts" : "adds"} \`${left === name ? right : left}\``;
    const sentence = `\`${name}\` starts as ${named(outside)}, and each turn ${change}: a basic induction variable.`;
    moves.push({ subject: header, sentence, cells: [[header, BASIC, setOf(basic)]] });
  }
  const derived: string[] = [];
  const known = new Set(basic);
  for (const line of lines) {
    const [source = "", ...others] = changing(line);
    const opcode = opcodeOf(line) ?? "";
    const isCount = opcode === "shl" && operandsOf(line)[0] !== source;
    if (!LINEAR.includes(opcode) || isCount || others.length > 0 || !known.has(source)) continue;
    known.add(resultOf(line));
    if (stepping.has(line)) continue;
    derived.push(resultOf(line));
    const sentence = `\`${resultOf(line)}\` is made by \`${opcode}\` from \`${source}\`, and from nothing else that changes: a derived one.`;
    moves.push({ subject: header, sentence, cells: [[header, DERIVED, setOf(derived)]] });
  }
  return moves;
}

export function loops(stage: Stage): Story {
  const { order, predecessors, nodes, links } = flowOf(stage);
  const backEdges = groupBy(
    links.filter(({ kind }) => kind === "back"),
    ({ to }) => to,
  );
  const headers = order.filter((block) => backEdges.has(block));
  const moves = headers.flatMap((header, index): Move[] => {
    const latches = backEdges.get(header)?.map(({ from }) => from) ?? [];
    const members = new Set([header, ...latches]);
    for (const block of members) if (block !== header) predecessors(block).forEach((source) => members.add(source));
    const body = order.filter((block) => members.has(block));
    const sentence =
      `Control comes back from ${named(latches)} to \`${header}\`. The loop is all that leads there without passing ` +
      `that header again: ${named(body)}.`;
    const marks: Move["marks"] = body.map((block) => [block, block === header ? "header" : "", 1 + (index % HUES)]);
    const lines = body.flatMap((block) => stage.lines.filter((line) => line.block === block));
    return [{ subject: header, sentence, cells: [[header, BLOCKS, setOf(body)]], marks }, ...inductions(header, lines)];
  });
  return {
    summary: headers.length > 0 ? SUMMARY : "No edge goes back to a block that dominates it, so there is no loop here.",
    heads: ["Header", "Blocks", "Basic", "Derived"],
    rows: headers.map((header) => [header, "", "", ""]),
    shape: "layers",
    nodes,
    links,
    moves,
  };
}
