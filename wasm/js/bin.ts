#!/usr/bin/env node
// The package's command: files, streams and a clock around the same command line as the native one.

import {
  createReadStream,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { call } from "./instance.js";
import { render, unwrap } from "./messages.js";
import { LowerdeckError } from "./node.js";

interface Outcome {
  files: [path: string, contents: Uint8Array][];
  report: string;
  status: number;
}

/** Reading stops just past the compiler's limit, which it then reports. */
const MAX_READ = (256 << 20) + 1;

const isColoured = process.stderr.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";

async function read(path: string): Promise<Uint8Array> {
  const size = path === "-" ? 0 : statSync(path).size;
  // Pipes and devices give no size.
  if (size > 0 && size < MAX_READ) return readFileSync(path);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of (path === "-" ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((length += chunk.length) >= MAX_READ) break;
  }
  return Buffer.concat(chunks);
}

function readHeader(path: string): Uint8Array | undefined {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
}

function print(contents: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    const finish = (error?: NodeJS.ErrnoException | null) =>
      error && error.code !== "EPIPE" ? reject(error) : resolve();
    process.stdout.once("error", finish).write(contents, finish);
  });
}

/** Writes beside the file and renames, so that a failure leaves an earlier one as it was. */
async function write(path: string, contents: Uint8Array): Promise<void> {
  if (path === "-") return print(contents);
  const exists = existsSync(path);
  // A device or a pipe must be written to, not replaced.
  if (exists && !statSync(path).isFile()) return writeFileSync(path, contents);
  const destination = exists ? realpathSync(path) : path;
  const temporary = join(dirname(destination), `.lowerdeck-${process.pid}.tmp`);
  try {
    writeFileSync(temporary, contents);
    renameSync(temporary, destination);
  } finally {
    rmSync(temporary, { force: true });
  }
}

const cannot = (verb: string, path: string) => (error: Error) => {
  const text = `cannot ${verb} \`${path}\`: ${error.message.replace(/^\w+: |, \w+( '.*)?$/g, "")}`;
  throw new LowerdeckError({ errors: [{ id: "usage", text, location: null, notes: [] }], warnings: [] });
};

async function main(words: string[]): Promise<number> {
  const inputs: [path: string, contents: Uint8Array][] = [];
  for (const path of unwrap(call<string[]>((exports) => exports.commandInputs(words)))) {
    inputs.push([path, await read(path).catch(cannot("read", path))]);
  }
  const first = inputs[0]?.[1] ?? new Uint8Array();
  const host = { linked: inputs.slice(1), readHeader };
  const { files, report, status } = unwrap(
    call<Outcome>((exports) => exports.runCommand(words, first, host, isColoured, performance)),
  );
  process.stderr.write(report);
  for (const [path, contents] of files) await write(path, contents).catch(cannot("write", path));
  return status;
}

main(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    if (!(error instanceof LowerdeckError)) throw error;
    process.stderr.write(render(error.errors, "error", isColoured));
    process.exitCode = 1;
  },
);
