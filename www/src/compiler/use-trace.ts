import type { Trace, TraceOptions } from "lowerdeck";
import { useEffect, useState } from "preact/hooks";
import { Compiler } from "./client";

/** Compiles whenever the input changes. `shown` is the last trace with no errors, or else the latest. */
export function useTrace(source: string, options: TraceOptions): { latest?: Trace; shown?: Trace } {
  const [{ latest, good }, setTraces] = useState<{ latest?: Trace; good?: Trace }>({});
  const [compiler] = useState(
    () => new Compiler((latest) => setTraces(({ good }) => ({ latest, good: latest.errors.length ? good : latest }))),
  );
  useEffect(() => compiler.request({ source, options }), [compiler, source, options]);
  return { latest, shown: good ?? latest };
}
