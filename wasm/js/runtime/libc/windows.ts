// What the headers of MinGW and Microsoft's UCRT turn standard C into, and the `_s` routines that their users are
// steered to. Numbers are still written as glibc writes them.

import { hasSign } from "./float.js";
import { Formatter } from "./format.js";
import { classify } from "./math.js";
import { size, type Delegate, type Functions, type Process } from "./process.js";
import { scan } from "./scan.js";
import { FILES } from "./stdio.js";
import { Input } from "./streams.js";
import { Arguments } from "./varargs.js";
import { readWide } from "./wide.js";

/** Bits in the options of the `__stdio_common_*` routines, from `corecrt_stdio_config.h`. */
const LEGACY_TERMINATION = 1;
const STANDARD_SNPRINTF = 2;
const SCAN_WITH_SIZES = 1;
/** `_TRUNCATE`, as a count. */
const TRUNCATE = -1;

/** The values of `FP_NAN` and its kin. */
const MINGW_CLASSES = { nan: 0x100, infinite: 0x500, zero: 0x4000, subnormal: 0x4400, normal: 0x400 };
const UCRT_CLASSES = { nan: 2, infinite: 1, zero: 0, subnormal: -2, normal: -1 };

/** An `_s` routine that would overflow calls a handler, which by default ends the program. */
const refuse = (process: Process) => process.abort("Invalid parameter: the buffer is too small\n");

function printing(process: Process, call: Delegate): Functions {
  const formatter = new Formatter(process);
  /** `_snprintf` fills the whole buffer, even if that leaves no room for the terminator. */
  const legacy = (buffer: number, room: number, template: number, list: number) => {
    const { text, result } = formatter.format(template, new Arguments(process, list));
    if (buffer === 0) return result;
    process.write(buffer, `${text}\0`.slice(0, size(room)));
    return result > size(room) ? -1 : result;
  };
  const secure = (buffer: number, room: number, template: number, list: number) => {
    const length = call("vsnprintf", buffer, room, template, list);
    return length < size(room) ? length : refuse(process);
  };
  const secureCounted = (buffer: number, room: number, count: number, template: number, list: number) => {
    if (count !== TRUNCATE && size(count) >= size(room)) return secure(buffer, room, template, list);
    const allowed = count === TRUNCATE ? size(room) : count + 1;
    const length = call("vsnprintf", buffer, allowed, template, list);
    return length < allowed ? length : -1;
  };
  const toFile = (_options: number, file: number, template: number, _locale: number, list: number) =>
    call("vfprintf", file, template, list);
  const toBuffer = (options: number, buffer: number, room: number, template: number, _locale: number, list: number) => {
    if (options & LEGACY_TERMINATION) return legacy(buffer, room, template, list);
    const length = call("vsnprintf", buffer, room, template, list);
    return options & STANDARD_SNPRINTF || buffer === 0 || length < size(room) ? length : -2;
  };
  const toSecureBuffer = (_options: number, buffer: number, room: number, template: number, _: number, list: number) =>
    secure(buffer, room, template, list);
  // A `va_list` here is the address of the arguments, so one function serves with and without the `v`.
  return {
    _snprintf: legacy,
    _vsnprintf: legacy,
    sprintf_s: secure,
    vsprintf_s: secure,
    _snprintf_s: secureCounted,
    _vsnprintf_s: secureCounted,
    _scprintf: (template: number, list: number) => legacy(0, 0, template, list),
    _vscprintf: (template: number, list: number) => legacy(0, 0, template, list),
    __stdio_common_vfprintf: toFile,
    __stdio_common_vfprintf_s: toFile,
    __stdio_common_vfprintf_p: toFile,
    __stdio_common_vsprintf: toBuffer,
    __stdio_common_vsprintf_s: toSecureBuffer,
    __stdio_common_vsprintf_p: toSecureBuffer,
    __stdio_common_vsnprintf_s: (
      _options: number,
      buffer: number,
      room: number,
      count: number,
      template: number,
      _locale: number,
      list: number,
    ) => secureCounted(buffer, room, count, template, list),
  };
}

function scanning(process: Process): Functions {
  const from = (input: Input, options: number, template: number, list: number) =>
    scan(process, input, template, new Arguments(process, list), (options & SCAN_WITH_SIZES) !== 0);
  const fromFile = (options: number, file: number, template: number, _locale: number, list: number) =>
    process.files.scan(file - 1, (input) => from(input, options, template, list));
  const fromText = (options: number, text: number, length: number, template: number, _locale: number, list: number) =>
    from(new Input(process.string(text, size(length))), options, template, list);
  return {
    __stdio_common_vfscanf: fromFile,
    __stdio_common_vsscanf: fromText,
    scanf_s: (template: number, list: number) => fromFile(SCAN_WITH_SIZES, FILES.stdin, template, 0, list),
    fscanf_s: (file: number, template: number, list: number) => fromFile(SCAN_WITH_SIZES, file, template, 0, list),
    sscanf_s: (text: number, template: number, list: number) => fromText(SCAN_WITH_SIZES, text, -1, template, 0, list),
  };
}

/** Microsoft's names for routines that others have too. */
const SYNONYMS = {
  _errno: "__errno_location",
  _stricmp: "strcasecmp",
  _strnicmp: "strncasecmp",
  _aligned_free: "free",
  strtok_s: "strtok_r",
  printf_s: "printf",
  vprintf_s: "vprintf",
  fprintf_s: "fprintf",
  vfprintf_s: "vfprintf",
};

export function windows(process: Process, call: Delegate): Functions {
  const failAssertion = (condition: string, file: string, line: number) =>
    process.abort(`Assertion failed: ${condition}, file ${file}, line ${line}\n`);
  const wideText = (address: number) => String.fromCharCode(...readWide(process, address));
  const synonyms = Object.entries(SYNONYMS).map(([name, plain]) => [name, (...args: number[]) => call(plain, ...args)]);
  return {
    ...(Object.fromEntries(synonyms) as Functions),
    ...printing(process, call),
    ...scanning(process),
    __acrt_iob_func: (descriptor: number) => descriptor + 1,
    _assert: (condition: number, file: number, line: number) =>
      failAssertion(process.string(condition), process.string(file), line),
    _wassert: (condition: number, file: number, line: number) =>
      failAssertion(wideText(condition), wideText(file), line),
    _aligned_malloc: (bytes: number, alignment: number) => call("aligned_alloc", alignment, bytes),
    strcpy_s: (to: number, room: number, from: number) =>
      call("strlcpy", to, from, room) < size(room) ? 0 : refuse(process),
    strcat_s: (to: number, room: number, from: number) =>
      call("strlcat", to, from, room) < size(room) ? 0 : refuse(process),
    __fpclassify: (x: number) => MINGW_CLASSES[classify(x, 8)],
    __fpclassifyf: (x: number) => MINGW_CLASSES[classify(x, 4)],
    _dclass: (x: number) => UCRT_CLASSES[classify(x, 8)],
    _fdclass: (x: number) => UCRT_CLASSES[classify(x, 4)],
    _dsign: hasSign,
    _fdsign: hasSign,
  };
}
