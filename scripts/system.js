// Running programs, for the other scripts. These use only Node's own modules, since they run before `npm ci`.

import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));

/** A failure that needs no stack trace. */
export class TaskError extends Error {}

/** Progress goes to standard error, because `npm pack` prints its result on standard output.
 * @param {string} text */
export function announce(text) {
  console.error(`lowerdeck: ${text}`);
}

/** @type {(program: string, args: string[], options?: Options) => boolean} */
export const attempt = (program, args, options) =>
  spawnSync(program, args, { cwd: ROOT, stdio: ["inherit", 2, 2], ...options }).status === 0;

/** @type {(program: string, args: string[], options?: Options) => void} */
export const run = (program, args, options) => {
  if (!attempt(program, args, options)) throw new TaskError(`\`${[program, ...args].join(" ")}\` failed`);
};

/** Like `run`, but lets other programs run meanwhile.
 * @type {(program: string, args: string[], options?: import("node:child_process").SpawnOptions) => Promise<void>} */
export const start = async (program, args, options) => {
  const child = spawn(program, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  const [status] = await once(child, "exit").catch(() => []);
  if (status !== 0) throw new TaskError(`\`${[program, ...args].join(" ")}\` failed`);
};

/** What a program prints, or nothing if it is missing or fails.
 * @type {(program: string, args: string[], env?: NodeJS.ProcessEnv, cwd?: string) => string} */
export const outputOf = (program, args, env, cwd = ROOT) => {
  const { status, stdout } = spawnSync(program, args, { cwd, encoding: "utf8", env, maxBuffer: 1 << 26 });
  return status === 0 ? stdout.trim() : "";
};

/** @type {(program: string, env?: NodeJS.ProcessEnv) => string | undefined} */
export const which = (program, env = process.env) =>
  (env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, process.platform === "win32" ? `${program}.exe` : program))
    .find((path) => existsSync(path));

/** @type {(path: string) => string[]} */
const filesIn = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => filesIn(join(path, name)))
    : [path];

/** Does `work` unless `stamp` says that it was done on these same inputs.
 * @type {(stamp: string, inputs: string[], work: () => unknown) => Promise<void>} */
export const unlessFresh = async (stamp, inputs, work) => {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap((input) => filesIn(join(ROOT, input)))) {
    hash.update(`${file.slice(ROOT.length)}\0`).update(readFileSync(file));
  }
  const digest = hash.digest("hex");
  const path = join(ROOT, stamp);
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  rmSync(path, { force: true });
  await work();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, digest);
};
