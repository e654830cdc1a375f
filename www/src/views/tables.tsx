// What a stage's drawings show, as plain tables that a screen reader can walk.

import type { Stage } from "lowerdeck";
import { useState } from "preact/hooks";

const FIRST_ROWS = 200;

type Cell = string | number;

function Table({ title, heads, rows }: { title: string; heads: string[]; rows: Cell[][] | undefined }) {
  const [count, setCount] = useState(FIRST_ROWS);
  if (!rows?.length) return null;
  return (
    <>
      <table>
        <caption>{title}</caption>
        <thead>
          <tr>
            {heads.map((head) => (
              <th scope="col">{head}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, count).map((cells) => (
            <tr>{cells.map((cell, index) => (index ? <td>{cell}</td> : <th scope="row">{cell}</th>))}</tr>
          ))}
        </tbody>
      </table>
      {rows.length > count && (
        <button type="button" class="button" onClick={() => setCount(count + FIRST_ROWS)}>
          Show more of the other {rows.length - count}
        </button>
      )}
    </>
  );
}

export function Tables({ stage: { blocks, dag, allocation, lines } }: { stage: Stage }) {
  const lineAt = (position: number) => lines[position >> 1]?.text ?? "the end";
  return (
    <div class="scroller tables" tabIndex={0}>
      <Table
        title="Live ranges"
        heads={["Value", "Place", "From", "Until"]}
        rows={allocation?.ranges.map(({ value, register, from, to }) => [
          value,
          register ?? "the stack",
          lineAt(from),
          lineAt(to - 1),
        ])}
      />
      <Table
        title="DAG nodes"
        heads={["Node", "Block", "Operation", "Inputs", "Results", "Order"]}
        rows={dag?.map(({ id, block, label, inputs, results, order }) => [
          `t${id}`,
          block,
          label,
          inputs.map(({ node, chain }) => `${chain ? "after " : ""}t${node}`).join(", "),
          results.join(", "),
          order ?? "",
        ])}
      />
      <Table
        title="Control flow"
        heads={["Block", "Loop depth", "Leads to"]}
        rows={blocks.map(({ name, loopDepth, edges }) => [
          name,
          loopDepth,
          edges.map(({ to, label, isBack }) => `${isBack ? "back to " : ""}${to}${label && ` (${label})`}`).join(", "),
        ])}
      />
    </div>
  );
}
