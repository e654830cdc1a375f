// Which of a module's functions Run can call.

import type { FunctionOutline, Module } from "lowerdeck";
import { isScalar } from "./arguments";

export type Entry = Pick<FunctionOutline, "name" | "params">;

/** A module exports none of these. */
const UNEXPORTED = ["internal", "private", "available_externally"];
/** clang's name, on wasm, for a `main` that takes arguments. */
const WASI_MAIN = "__main_argc_argv";

function isCallable({ name, blocks, linkage, variadic, returnType, params }: FunctionOutline): boolean {
  const takesScalars = params.every(({ type, passing }) => isScalar(type) && passing !== "byval" && passing !== "sret");
  const givesScalar = returnType === "void" || isScalar(returnType);
  const isExported = blocks.length > 0 && !UNEXPORTED.includes(linkage);
  return isExported && (name === "main" || (!variadic && takesScalars && givesScalar));
}

export function entriesOf({ functions }: Module): Entry[] {
  const callable = functions.filter(isCallable);
  const hasMain = callable.some(({ name }) => name === "main");
  return callable.map(({ name, params }) => ({ name: name === WASI_MAIN && !hasMain ? "main" : name, params }));
}

/** The first of the wanted names that can be called, or else any that can. */
export function chooseEntry(entries: Entry[], wanted: string[]): Entry | undefined {
  return wanted.flatMap((name) => entries.find((entry) => entry.name === name) ?? [])[0] ?? entries[0];
}
