// The values of `errno`, with glibc's words for them.

import type { Family } from "./system.js";

const ERRORS = {
  EDOM: { linux: 33, macos: 33, wasi: 18, windows: 33, text: "Numerical argument out of domain" },
  EILSEQ: { linux: 84, macos: 92, wasi: 25, windows: 42, text: "Invalid or incomplete multibyte or wide character" },
  EINVAL: { linux: 22, macos: 22, wasi: 28, windows: 22, text: "Invalid argument" },
  ENOENT: { linux: 2, macos: 2, wasi: 44, windows: 2, text: "No such file or directory" },
  ENOMEM: { linux: 12, macos: 12, wasi: 48, windows: 12, text: "Cannot allocate memory" },
  EOVERFLOW: { linux: 75, macos: 84, wasi: 61, windows: 132, text: "Value too large for defined data type" },
  ERANGE: { linux: 34, macos: 34, wasi: 68, windows: 34, text: "Numerical result out of range" },
  EACCES: { linux: 13, macos: 13, wasi: 2, windows: 13, text: "Permission denied" },
  EAGAIN: { linux: 11, macos: 35, wasi: 6, windows: 11, text: "Resource temporarily unavailable" },
  EBADF: { linux: 9, macos: 9, wasi: 8, windows: 9, text: "Bad file descriptor" },
  EEXIST: { linux: 17, macos: 17, wasi: 20, windows: 17, text: "File exists" },
  EINTR: { linux: 4, macos: 4, wasi: 27, windows: 4, text: "Interrupted system call" },
  EIO: { linux: 5, macos: 5, wasi: 29, windows: 5, text: "Input/output error" },
  EMFILE: { linux: 24, macos: 24, wasi: 33, windows: 24, text: "Too many open files" },
  ENOSYS: { linux: 38, macos: 78, wasi: 52, windows: 40, text: "Function not implemented" },
  ESPIPE: { linux: 29, macos: 29, wasi: 70, windows: 29, text: "Illegal seek" },
  ENOSPC: { linux: 28, macos: 28, wasi: 51, windows: 28, text: "No space left on device" },
  EPERM: { linux: 1, macos: 1, wasi: 63, windows: 1, text: "Operation not permitted" },
};

export type ErrorName = keyof typeof ERRORS;

export const errorNumber = (family: Family, name: ErrorName): number => ERRORS[name][family];

export const nameOfError = (family: Family, number: number): ErrorName | undefined =>
  (Object.keys(ERRORS) as ErrorName[]).find((name) => ERRORS[name][family] === number);

export function errorText(family: Family, number: number): string {
  if (number === 0) return "Success";
  return Object.values(ERRORS).find((error) => error[family] === number)?.text ?? `Unknown error ${number}`;
}
