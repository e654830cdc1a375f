// Uses the package as its users do: from a packed tarball, installed in an empty folder.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../../scripts/system.js";
import { ADD, examples, exec, folder, script } from "./installed.js";

const BROKEN = ADD.replace("add i32", "add i64");

const require = createRequire(join(folder, "user.js"));
const api = require("lowerdeck");
const bin = (args, input) => spawnSync(join(folder, "node_modules/.bin/lowerdeck"), args, { cwd: folder, input });

test("the package, its API and the compiler agree on the version", () => {
  assert.equal(api.version, require("lowerdeck/package.json").version);
  assert.equal(String(bin(["--version"]).stdout), `lowerdeck ${api.version}\n`);
});

test("the types are complete without Node's", () => {
  const user = `import { compile, trace, type Line } from "lowerdeck";
    export const line: Line | undefined = trace(compile("").bytes).stages[0]?.lines[0];
    // @ts-expect-error There is no such level.
    compile("", { optLevel: 4 });`;
  writeFileSync(join(folder, "user.mts"), user);
  assert.equal(
    exec(join(ROOT, "node_modules/.bin/tsc"), ["--strict", "--noEmit", "--module", "nodenext", "user.mts"]),
    "",
  );
});

test("the types are exact, and need no DOM in a Node project", () => {
  const codes = /Code \{([^}]*)\}/.exec(readFileSync(join(ROOT, "core/src/diagnostic/mod.rs"), "utf8"))[1];
  const user = `import { compile, instantiate, type MessageId } from "lowerdeck";
    import { load } from "lowerdeck/runtime";
    import { run } from "lowerdeck/wasm32";
    export const ids: MessageId[] = [${codes.match(/"[\w-]+"/g)}];
    export const texts: string[] = [compile("").text, compile("", { emit: "wasm", sourceMap: true }).sourceMap];
    // @ts-expect-error An object has no text.
    texts.push(compile("", { emit: "object" }).text);
    // @ts-expect-error There is no such id.
    ids.push("sytnax");
    const env = { twice: (x: number) => 2 * x };
    texts.push((await instantiate("", { env })).stdout, (await load(new Uint8Array(), { env })).stderr, (await run("")).stdout);`;
  writeFileSync(join(folder, "server.mts"), user);
  const types = [
    "--lib",
    "es2022",
    "--target",
    "es2022",
    "--types",
    "node",
    "--typeRoots",
    join(ROOT, "node_modules/@types"),
  ];
  const flags = ["--strict", "--noEmit", "--module", "nodenext", ...types];
  assert.equal(exec(join(ROOT, "node_modules/.bin/tsc"), [...flags, "server.mts"]), "");
});

test("the documentation's examples run as written", () => {
  assert.match(script(examples("README.md", "js")[0]), /^twice:[^]*w0/m);
  assert.equal(script(examples("docs/javascript.md", "js")[0]), "");
});

test("parse outlines a module, with columns in UTF-16 units", () => {
  const source = `@"😀" = external global i8 @c = private constant i8 1
declare void @g(ptr, ...)
define i8 @f(i1 %0) {
  br i1 %0, label %2, label %end
  call void (ptr, ...) @g(ptr @c)
  br label %end
end:
  ret i8 7
}`;
  const { globals, functions } = api.parse(source);
  assert.deepEqual(
    globals.map(({ name, kind, linkage, defined, location }) => [name, kind, linkage, defined, location.column]),
    [
      ["😀", "global", "external", false, 1],
      ["c", "constant", "private", true, 28],
    ],
  );
  const [g, f] = functions;
  assert.deepEqual([g.params, g.variadic, g.blocks], [[{ name: null, type: "ptr" }], true, []]);
  assert.deepEqual([f.returnType, f.params], ["i8", [{ name: "%0", type: "i1" }]]);
  assert.deepEqual(
    f.blocks.map(({ name, successors, location }) => `${location.line}: ${name} > ${successors}`),
    ["4: 1 > 2,end", "5: 2 > end", "7: end > "],
  );
  const [text, location] = ["call void (ptr, ...) @g(ptr @c)", { line: 5, column: 3 }];
  const call = { name: null, opcode: "call", type: "void", operands: ["@g", "@c"], text, location };
  assert.deepEqual(f.blocks[1].instructions[0], call);
  assert.throws(() => api.parse(BROKEN), api.LowerdeckError);
});

test("only a terminal gets colour", { skip: process.platform !== "linux" && "this needs Linux's `script`" }, () => {
  writeFileSync(join(folder, "broken.ll"), BROKEN);
  const onTerminal = (command) => exec("script", ["-qc", `TERM=xterm NO_COLOR= ${command}`, "/dev/null"]);
  const commands = ["node_modules/.bin/lowerdeck", JSON.stringify(join(ROOT, "target/debug/lowerdeck"))];
  for (const command of commands.flatMap((command) => [`${command} broken.ll`, `${command} -nope`])) {
    assert(onTerminal(command).includes("\x1B[1;31merror:"), command);
    assert.match(onTerminal(`NO_COLOR=1 ${command}`), / error: /);
    assert.match(onTerminal(`${command} 2>&1 | cat`), / error: /);
  }
});

test("optimize gives the new text and the steps that made it", () => {
  const { text, steps } = api.optimize(ADD.replace("%a, %b", "%a, 0"));
  assert.match(text, /ret i32 %a/);
  assert.equal(steps[0].rule, "algebra.add-zero");
  assert.deepEqual(api.optimize(ADD.replace("%a, %b", "%a, 0"), { passes: ["mem2reg"] }).steps, []);
  assert.throws(() => api.optimize(BROKEN), api.LowerdeckError);
});

test("compile gives the command's bytes, from text or bytes", () => {
  const { bytes, text } = api.compile(Buffer.from(ADD), { emit: "object" });
  assert.equal(text, undefined);
  assert.deepEqual(bytes, new Uint8Array(bin(["-filetype=obj"], ADD).stdout));
  assert.match(api.compile(ADD).text, /^add:[^]*%eax/m);
  assert.doesNotMatch(api.compile(ADD, { flags: ["-x86-asm-syntax=intel"] }).text, /%eax/);
});

test("errors are located, and format as the command prints them", () => {
  assert.deepEqual(api.verify(ADD), { errors: [], warnings: [] });
  assert.equal(api.verify(BROKEN).errors[0].location.line, 2);
  assert.throws(() => api.compile(BROKEN), api.LowerdeckError);
  for (const source of [BROKEN, "define", `@"${"é😀".repeat(90)}" = global\ti32 nonsense ; ${"😀".repeat(200)}`]) {
    assert.equal(
      api.formatMessages(api.verify(source, { filename: "<stdin>" }).errors),
      String(bin([], source).stderr),
    );
  }
});

test("bad options are usage errors", () => {
  for (const options of [{ optLevel: 4 }, { emit: "exe" }, { selector: "x" }, { features: 1 }, { flags: ["-nope"] }]) {
    assert.throws(
      () => api.compile(ADD, options),
      ({ errors }) => errors[0].id === "usage" && errors[0].location === null,
    );
  }
  assert.throws(() => api.verify(42), TypeError);
});

test("a trace is plain data that names known rules and ends in bytes", () => {
  const trace = api.trace(ADD + ADD.replace("@add", "@second"), { function: "second" });
  assert.deepEqual(JSON.parse(JSON.stringify(trace)), trace);
  assert.deepEqual([trace.schema, trace.function, trace.functions], [1, "second", ["add", "second"]]);
  assert.deepEqual(trace.stages.at(-1).lines.at(-1).bytes, [0xc3]);
  const known = new Set(api.rules().map((rule) => rule.id));
  const steps = trace.stages.flatMap((stage) => stage.steps);
  assert(steps.length > 0 && steps.every((step) => known.has(step.rule)));
  assert.equal(api.trace(BROKEN).errors[0].location.line, 2);
});

test("a crash is an internal error, and the next call gets a new instance", (t) => {
  api.rules();
  const instances = t.mock.method(WebAssembly, "Instance");
  const trap = () => {
    throw new WebAssembly.RuntimeError("memory access out of bounds");
  };
  // The module calls this while it builds its reply.
  const decode = t.mock.method(TextDecoder.prototype, "decode", trap);
  const { errors } = api.verify(BROKEN);
  decode.mock.restore();
  assert.equal(errors[0].id, "internal");
  assert.match(api.compile(ADD).text, /^add:/m);
  assert.equal(instances.mock.callCount(), 1);
});

test("initialize may fail, be tried again and be called twice", () => {
  const text = `import { initialize, verify } from "lowerdeck";
    console.log(await initialize({ wasmURL: "missing.wasm" }).catch((error) => error.code));
    await Promise.all([initialize(), initialize()]);
    console.log(verify("").errors.length);`;
  assert.equal(script(text), "ENOENT\n0\n");
});

test("the command writes a file whole or not at all", () => {
  writeFileSync(join(folder, "a.ll"), ADD);
  assert.equal(bin(["a.ll"]).status, 0);
  const before = readdirSync(folder);
  assert.equal(bin(["-o", "a.s"], BROKEN).status, 1);
  assert.match(readFileSync(join(folder, "a.s"), "utf8"), /^add:/m);
  for (const [args, problem] of [
    [["a.ll", "-o", "no/a.s"], /cannot write `no\/a.s`/],
    [["b.ll"], /cannot read `b.ll`/],
  ]) {
    const { status, stderr } = bin(args);
    assert.equal(status, 1);
    assert.match(String(stderr), problem);
  }
  assert.deepEqual(readdirSync(folder), before);
});
