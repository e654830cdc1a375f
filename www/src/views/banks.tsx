// Each value in the colour of its register bank, and the reasons for the choices that cost something.

import type { Stage } from "lowerdeck";
import { useMemo } from "preact/hooks";
import { counted, groupBy } from "../model/collections";
import { Listing } from "./listing";
import { Reason } from "./rewrites";

/** The rules that weigh one bank against another, or pay for the choice. */
const DECISIONS = /^bank\.(copy|greedy|load|store|phi|select|default)$/;

/** A pair of words that is joined or split crosses too. */
const CROSSINGS = /^bank\.(copy|arm\.(un)?merge)$/;

export function Banks({ stage }: { stage: Stage }) {
  const { banks, reasons } = useMemo(() => {
    const values = stage.lines.flatMap((line) => line.defs ?? []);
    const decisions = stage.steps.filter(({ rule }) => DECISIONS.test(rule));
    return {
      banks: new Map(values.flatMap(({ name, bank }) => (bank ? [[name, bank] as const] : []))),
      reasons: groupBy(decisions, (step) => step.added[0]?.id),
    };
  }, [stage]);
  const copies = stage.steps.filter(({ rule }) => CROSSINGS.test(rule)).length;
  return (
    <div class="stack">
      <Listing
        stage={stage}
        banks={banks}
        columns={({ id }) => reasons.get(id)?.map((step) => <Reason step={step} />)}
      />
      <p class="legend">
        {Array.from(groupBy(banks.values(), String), ([bank, { length }]) => (
          <span>
            <code data-bank={bank}>{bank}</code> {counted(length, "value")}
          </span>
        ))}
        <span>{banks.size === 0 ? "This target has no register banks." : `Copies between banks: ${copies}`}</span>
      </p>
    </div>
  );
}
