// The reference tools that tests compare with and run on. None is needed to build or use lowerdeck.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { TaskError, announce, attempt, outputOf, which } from "./system.js";

export const LLVM_BIN = process.env.LLVM_BIN ?? "/usr/lib/llvm-22/bin";

/** The shell draws no browser around each page, which takes over a third off the tests' time. */
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

export const findChromium = () => process.env.CHROMIUM ?? CHROMIUMS.map((name) => which(name)).find(Boolean);

/** How Playwright is to start it. The shell has no handler for the signal by which V8 finds a bad wasm address. */
export const chromiumOptions = () => ({
  executablePath: findChromium(),
  args: ["--disable-quic", "--js-flags=--wasm-enforce-bounds-checks"],
});

export const findFirefox = () => process.env.FIREFOX ?? which("firefox") ?? which("firefox-esr");

/** @param {string} name */
const isInstalled = (name) => outputOf("dpkg-query", ["-W", "-f=${db:Status-Status}", name]) === "installed";

/** Debian packages that need not have come from Debian, and how to tell that they are here.
 * @type {Record<string, () => unknown>} */
const PROGRAMS = {
  "llvm-22": () => existsSync(join(LLVM_BIN, "llvm-mc")),
  "clang-22": () => existsSync(join(LLVM_BIN, "clang")),
  "lld-22": () => existsSync(join(LLVM_BIN, "ld.lld")),
  "qemu-user": () => which("qemu-aarch64"),
  wabt: () => which("wasm-validate"),
  "chromium-headless-shell": findChromium,
  "firefox-esr": findFirefox,
};

const LIBRARIES = [
  ...["arm64", "armhf", "riscv64"].flatMap((arch) =>
    ["libc6", "libgcc-12", "libstdc++-12"].map((lib) => `${lib}-dev-${arch}-cross`),
  ),
  "picolibc-riscv64-unknown-elf",
  "gcc-riscv64-unknown-elf",
  "wasi-libc",
  "mingw-w64-common",
  "libclang-rt-22-dev-wasm32",
];

const findMissing = () => [
  ...Object.entries(PROGRAMS).flatMap(([name, isHere]) => (isHere() ? [] : [name])),
  ...LIBRARIES.filter((name) => !isInstalled(name)),
];

/** Never asks for a password.
 * @param {string[]} args */
function apt(...args) {
  const command = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qy", ...args];
  return process.getuid?.() === 0 ? attempt("env", command) : attempt("sudo", ["-n", "env", ...command]);
}

/** Installs what is missing where it can, and returns what is missing still. */
export function installReferences() {
  let missing = findMissing();
  if (missing.length > 0 && which("apt-get") && apt("update")) {
    announce(`installing ${missing.join(", ")}`);
    // One package that this release of the system lacks must not keep out the others.
    const available = missing.filter((name) => outputOf("apt-cache", ["show", name]));
    apt("install", "--no-install-recommends", ...available);
    missing = findMissing();
  }
  if (missing.length > 0 && process.env.CI === "true") {
    throw new TaskError(`CI skips nothing, but these could not be installed: ${missing.join(", ")}`);
  }
  return missing;
}
