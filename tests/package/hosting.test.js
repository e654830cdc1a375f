// The one host behind `run`, `instantiate`, `simulate` and `load`: imports, files, WASI, and what is missing.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ExitError, compile, floatLiteral, instantiate, run, simulate, stringLiteral, verify } from "lowerdeck";
import { load } from "lowerdeck/runtime";
import * as alone from "lowerdeck/wasm32";
import { assertSameLines, folder, native, needs, program, toIr, tool } from "./clang.js";

const C = { filename: "main.c" };
const text = (bytes) => new TextDecoder().decode(bytes);
const failureOf = (promise) => promise.then(assert.fail, (error) => error.errors[0]);

const ASKING = String.raw`#include <math.h>
  #include <stdio.h>
  int ask(const char *);
  int main(void) {
    char line[9];
    fputs(fgets(line, 9, fopen("in.txt", "r")), fopen("out/é.txt", "w"));
    printf("%g", fmod(ask("größe"), 4));
    return 3;
  }`;

test("each way of running has the caller's imports, the C library and files", async () => {
  const env = {
    ask(question) {
      return this.string(question).length + this.bytes(question, 1)[0];
    },
  };
  const files = { "./in.txt": "one\ntwo" };
  const options = { ...C, files };
  const instances = [await instantiate(ASKING, { env }, options)];
  instances.push(await load(compile(ASKING, { ...C, emit: "wasm" }).bytes, { env }, { files }));
  instances.forEach((instance) => assert.equal(instance.exports.main(), 3));
  const machine = await simulate(ASKING, { ...options, imports: { env }, target: "riscv32" });
  assert.equal(machine.run().exitCode, 3);
  for (const end of [...instances, machine, await run(ASKING, { ...options, imports: { env } })]) {
    assert.equal(end.stdout, "0");
    assert.deepEqual(Object.keys(end.files), ["./in.txt", "out/é.txt"]);
    assert.equal(text(end.files["out/é.txt"]), "one\n");
  }
  await assert.rejects(run(ASKING, { ...options, imports: { env }, timeoutMs: 1 }), TypeError);
  await assert.rejects(load(compile(ASKING, { ...C, emit: "wasm" }).bytes), /does not define: `ask`/);
  await assert.rejects(load(new Uint8Array(), {}, { stdn: "" }), /did you mean `stdin`/);
});

test("the caller's function replaces the library's, and what it throws reaches the caller", async () => {
  const source = "int rand(void); int main(void) { return rand(); }";
  assert.equal((await run(source, { ...C, imports: { env: { rand: () => 4 } } })).exitCode, 4);
  const rand = () => assert.fail("mine");
  await assert.rejects(run(source, { ...C, imports: { env: { rand } } }), { message: "mine" });
});

test("an instance outlives `exit`, and gives its output to a callback or keeps it", async () => {
  const source =
    '#include <stdio.h>\n#include <stdlib.h>\nvoid f(int code) { printf("%d", code); if (code) exit(code); }';
  const seen = [];
  const instance = await instantiate(source, {}, { ...C, onStdout: (text) => seen.push(text) });
  assert.throws(
    () => instance.exports.f(5),
    (error) => error instanceof ExitError && error.exitCode === 5,
  );
  instance.exports.f(0);
  assert.deepEqual([seen, instance.stdout], [["5", "0"], ""]);
});

test("files, calendars and signals are as in the system's library", needs("clang"), async () => {
  const expected = native(program("files")).stdout;
  assert.match(expected, /^2 12 apples 9\n[^]*signal 2/);
  for (const target of ["x86_64-linux-gnu", "armv7-linux-gnueabihf"]) {
    assertSameLines((await run(toIr(program("files"), `--target=${target}`, "-O1"))).stdout, expected, target);
  }
  const { stdout, files } = await run(program("files"), { ...C, files: {} });
  assertSameLines(stdout, expected, "built-in headers");
  assert.deepEqual(files, {});
  const machine = await simulate(program("files"), { ...C, target: "riscv64" });
  assert.deepEqual(machine.run(), { reason: "exit", exitCode: 0 });
  assertSameLines(machine.stdout, expected, "simulated");
});

test("files count against the memory limit", async () => {
  const source = "#include <stdio.h>\nint main(void) { FILE *f = tmpfile(); fseek(f, 1 << 30, 0); fputc(1, f); }";
  assert.match((await failureOf(run(source, { ...C, maxMemoryBytes: 1 << 20 }))).text, /files are over/);
});

test("complex products and quotients are as in the system's library", needs("clang"), async () => {
  const expected = native(program("complex")).stdout;
  for (const target of ["x86_64-linux-gnu", "aarch64-linux-gnu", "wasm32-wasi"]) {
    assertSameLines((await run(toIr(program("complex"), `--target=${target}`))).stdout, expected, target);
  }
});

test("a program's WASI imports are served", needs("clang"), async () => {
  const source = String.raw`#include <wasi/api.h>
    #define IMPORT(name) __attribute__((import_module("wasi_snapshot_preview1"), import_name(#name))) int name
    IMPORT(args_sizes_get)(int *, int *); IMPORT(args_get)(char **, char *); IMPORT(proc_exit)(int);
    IMPORT(path_open)(int, int, char *, int, int, long long, long long, int, int *);
    IMPORT(fd_read)(int, __wasi_iovec_t *, int, int *); IMPORT(fd_write)(int, __wasi_iovec_t *, int, int *);
    IMPORT(fd_seek)(int, long long, int, long long *); IMPORT(fd_filestat_get)(int, __wasi_filestat_t *);
    IMPORT(fd_prestat_get)(int, __wasi_prestat_t *);
    void _start(void) {
      char *words[2], names[20]; uint8_t bytes[8]; int count, file; long long place;
      __wasi_filestat_t status; __wasi_prestat_t folder;
      args_sizes_get(&count, &file); args_get(words, names); fd_prestat_get(3, &folder);
      if (path_open(3, 0, "no", 2, 0, __WASI_RIGHTS_FD_READ, 0, 0, &file) != __WASI_ERRNO_NOENT) proc_exit(1);
      path_open(3, 0, words[1], 4, 0, __WASI_RIGHTS_FD_READ, 0, 0, &file);
      fd_seek(file, -5, __WASI_WHENCE_END, &place); fd_filestat_get(file, &status);
      fd_read(file, (__wasi_iovec_t[]){{bytes + 3, 2}, {bytes, 3}}, 2, &count);
      fd_write(1, &(__wasi_iovec_t){bytes, count}, 1, &count);
      proc_exit(10 * status.size + place + 100 * folder.u.dir.pr_name_len);
    }`;
  const result = await run(toIr(source, "--target=wasm32-wasi", "-O1"), { args: ["data"], files: { data: "abcdefg" } });
  assert.deepEqual([result.stdout, result.exitCode], ["efgcd", 172]);
});

test("a missing external stops only a program that can reach it, and has its source's name", async () => {
  const source = `declare i32 @_ZN5shape4areaEid(i32)
    declare void @_ZN4core9panicking5panic17h0123456789abcdefE() noreturn
    @elsewhere = external global i32
    define i32 @needs() {
      %a = load i32, ptr @elsewhere
      %r = call i32 @_ZN5shape4areaEid(i32 %a)
      ret i32 %r
    }
    define i32 @checked(i1 %fails) {
      br i1 %fails, label %bad, label %good
    bad:
      call void @_ZN4core9panicking5panic17h0123456789abcdefE()
      unreachable
    good:
      ret i32 7
    }`;
  assert.equal((await run(source, { entry: "checked", args: [false] })).result, 7);
  const late = await failureOf(run(source, { entry: "checked", args: [true] }));
  assert.deepEqual([late.id, late.location.line], ["missing-external", 12]);
  assert.match(late.text, /`core::panicking::panic`/);
  assert.match((await failureOf(run(source, { entry: "needs" }))).text, /`shape::area\(int, double\)`, `elsewhere`$/);
});

const DIVIDING =
  "int divide(int top, int bottom) {\n  return top / bottom;\n}\nint main(void) {\n  volatile int zero = 0;\n  return divide(1, zero);\n}\n";

test("a trap is traced back to where `!dbg` points", needs("clang"), async () => {
  const { origin, notes } = await failureOf(run(toIr(DIVIDING, "-g")));
  assert.deepEqual(origin, { file: "<stdin>", line: 2, column: 14 });
  assert.match(notes[0], /<stdin>:2:14/);
});

test("a source map changes no code, and names locals from C or from debug records", needs("wasm2wat"), () => {
  for (const [source, options] of [
    [DIVIDING, C],
    [toIr(DIVIDING, "-g", "--target=wasm32"), {}],
  ]) {
    const [plain, mapped] = [false, true].map((sourceMap) => compile(source, { ...options, emit: "wasm", sourceMap }));
    const listing = ({ bytes }, ...flags) => String(tool("wasm2wat", [...flags, "-"], bytes));
    assert.equal(listing(mapped, "--no-debug-names"), listing(plain, "--no-debug-names"));
    assert.match(listing(mapped), /\(param \$top\S* i32\) \(param \$bottom\S* i32\)/);
  }
  const map = JSON.parse(compile(DIVIDING, { ...C, emit: "wasm", sourceMap: true }).sourceMap);
  assert.deepEqual([map.sources, map.sourcesContent], [["main.c"], [DIVIDING]]);
  assert.throws(() => compile(DIVIDING, { ...C, sourceMap: true }), /stand-alone/);
});

test("the command writes the source map beside the module", () => {
  const command = new URL("../../wasm/dist/bin.js", import.meta.url).pathname;
  tool(process.execPath, [command, "-xc", "-filetype=wasm", "-source-map=a.map", "-o", "a.wasm"], DIVIDING);
  const module = new WebAssembly.Module(readFileSync(join(folder, "a.wasm")));
  assert.equal(text(WebAssembly.Module.customSections(module, "sourceMappingURL")[0]), "\x05a.map");
  assert.equal(JSON.parse(readFileSync(join(folder, "a.map"))).version, 3);
});

test("verify refuses what its target would", () => {
  const source = "define x86_fp80 @f(x86_fp80 %x) {\n  %r = fadd x86_fp80 %x, %x\n  ret x86_fp80 %r\n}";
  const ids = [undefined, "x86_64", "riscv64"].map((target) => verify(source, { target }).errors[0]?.id);
  assert.deepEqual(ids, [undefined, undefined, "unsupported"]);
});

test("literals come back as they went in", async () => {
  for (const value of [0.1, -0, 1e300, 5e-324, NaN, -Infinity, 3]) {
    for (const [type, expected] of [
      ["double", value],
      ["float", Math.fround(value)],
    ]) {
      const { exports } = await instantiate(`define ${type} @f() {\n  ret ${type} ${floatLiteral(value, type)}\n}`);
      assert.equal(exports.f(), expected);
    }
  }
  const words = 'a "b" \\41 \n\t😀;';
  const source = `@s = constant ${stringLiteral(words)}\ndeclare i32 @puts(ptr)\ndefine void @main() {\n call i32 @puts(ptr @s)\n ret void\n}`;
  assert.equal((await run(source)).stdout, `${words}\n`);
});

test("`lowerdeck/wasm32` makes the same module with a compiler of its own", async () => {
  const source = "define i32 @main() {\n  %r = mul i32 6, 7\n  ret i32 %r\n}";
  assert.deepEqual(alone.compile(source, { emit: "wasm" }).bytes, compile(source, { emit: "wasm" }).bytes);
  assert.equal((await alone.run(source)).exitCode, 42);
  assert.throws(() => alone.compile(source, { target: "aarch64" }), /no back end/);
  assert.match(compile(source, { target: "aarch64" }).text, /w0/);
});

test("a worker that is used again keeps nothing of the last program", async () => {
  const source =
    '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf("%d %d", rand(), !fopen("a", "wx")); }';
  const outputs = [
    await run(source, C),
    await run(source, C),
    ...(await Promise.all([run(source, C), run(source, C)])),
  ];
  assert.deepEqual(
    outputs.map(({ stdout }) => stdout),
    Array(4).fill("1804289383 0"),
  );
});
