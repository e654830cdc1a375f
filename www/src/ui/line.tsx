// One line of a stage, wherever it is shown.

import type { Line } from "lowerdeck";
import type { ComponentChildren } from "preact";
import { matchesSearch } from "../state/searching";
import { linkedTo } from "../state/selection";
import { Code } from "./code";

interface Props {
  line: Line;
  stage?: string;
  change?: "added" | "removed";
  banks?: Map<string, string>;
  /** Further columns. */
  children?: ComponentChildren;
}

export function LineView({ line, stage, change, banks, children }: Props) {
  return (
    <div
      class="line"
      data-change={change}
      data-match={matchesSearch(line) ? "" : undefined}
      style={{ "--depth": line.depth }}
      title={line.help}
      {...linkedTo(line)}
    >
      <Code line={line} stage={stage} banks={banks} />
      {children}
    </div>
  );
}

/** Where a line came from: an input line, or a cause. */
export function Origin({ line: { sourceLines, cause } }: { line: Line }) {
  if (cause) return <span class="origin is-cause">{cause}</span>;
  const text = `line${sourceLines.length > 1 ? "s" : ""} ${sourceLines.join(", ")}`;
  return (
    <span class="origin" title={text}>
      {text}
    </span>
  );
}
