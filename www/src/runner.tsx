// Runs the module's `main` as WebAssembly, and shows what it prints.

import type { Message, RunOptions } from "lowerdeck";
import { useRef, useState } from "preact/hooks";
import { Entry } from "./messages";

const LIMITS = { timeoutMs: 30_000, maxOutputBytes: 1 << 18, maxMemoryBytes: 1 << 29 };

export function Runner({ source, optLevel }: { source: string; optLevel: RunOptions["optLevel"] }) {
  const [status, setStatus] = useState("Compiles @main to WebAssembly and runs it here.");
  const [output, setOutput] = useState("");
  const [errors, setErrors] = useState<Message[]>([]);
  const running = useRef<AbortController | undefined>(undefined);

  async function start() {
    const { signal } = (running.current = new AbortController());
    const append = (text: string) => setOutput((before) => before + text);
    setStatus("Running…");
    setOutput("");
    setErrors([]);
    try {
      const { run } = await import("lowerdeck");
      const { exitCode } = await run(source, { ...LIMITS, optLevel, signal, onStdout: append, onStderr: append });
      setStatus(`Exited with code ${exitCode}.`);
    } catch (error) {
      const { errors = [{ id: "internal", text: String(error), location: null, notes: [] }] } = error as {
        errors?: Message[];
      };
      setErrors(signal.aborted ? [] : errors);
      setStatus(signal.aborted ? "Stopped." : "Did not finish.");
    }
    running.current = undefined;
  }

  return (
    <div class="runner">
      <div class="runner-bar">
        <button type="button" onClick={() => (running.current ? running.current.abort() : void start())}>
          {running.current ? "Stop" : "Run"}
        </button>
        <span aria-live="polite">{status}</span>
      </div>
      {(output || errors.length > 0) && (
        <div class="runner-output" role="log" aria-label="Program output" tabIndex={0}>
          {output && <pre>{output}</pre>}
          {errors.map((message) => (
            <Entry kind="Error" message={message} />
          ))}
        </div>
      )}
    </div>
  );
}
