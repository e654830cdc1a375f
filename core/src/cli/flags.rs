//! The flags, in one table that drives parsing, suggestions and `--help`.

use super::Command;
use crate::ir::Attr;
use crate::machine::Selector;
use crate::object::FileType;
use crate::options::Language;
use crate::prelude::*;
use crate::support::spelling::nearest;
use core::ops::RangeInclusive;
use core::str::FromStr;

/// Sets what a flag stands for, or returns `None` if its value is not one that it takes.
type Setter = fn(&mut Command, &str) -> Option<()>;

struct Flag {
    name: &'static str,
    /// What `--help` calls the value; empty for a switch.
    value: &'static str,
    help: &'static str,
    set: Setter,
}

fn set<T>(place: &mut T, value: T) -> Option<()> {
    *place = value;
    Some(())
}

fn add(place: &mut Vec<String>, values: &str) -> Option<()> {
    place.extend(values.split(',').map(str::to_owned));
    Some(())
}

fn push<T>(place: &mut Vec<T>, value: T) -> Option<()> {
    place.push(value);
    Some(())
}

/// The year of a standard, and whether GNU's extensions are on.
fn standard(name: &str) -> Option<(u16, bool)> {
    const YEARS: &[(&str, u16)] = &[
        ("89", 1989),
        ("90", 1989),
        ("99", 1999),
        ("11", 2011),
        ("17", 2017),
        ("18", 2017),
        ("23", 2023),
        ("2x", 2023),
    ];
    let digits = name.strip_prefix("gnu").or(name.strip_prefix('c'))?;
    Some((one_of(digits, YEARS)?, name.starts_with("gnu")))
}

/// As in clang, the value of each of these may follow it without a break.
const JOINED: [&str; 5] = ["I", "D", "U", "isystem", "O"];

fn within<T: FromStr + PartialOrd>(value: &str, range: RangeInclusive<T>) -> Option<T> {
    value.parse().ok().filter(|number| range.contains(number))
}

fn one_of<T: Copy>(value: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|choice| choice.0 == value).map(|choice| choice.1)
}

fn switch(value: &str) -> Option<bool> {
    one_of(value, &[("", true), ("1", true), ("true", true), ("0", false), ("false", false)])
}

const FILE_TYPES: &[(&str, FileType)] =
    &[("asm", FileType::Assembly), ("obj", FileType::Object), ("wasm", FileType::Wasm), ("null", FileType::Null)];

/// In the order of their numbers in the module flag `Code Model`.
const CODE_MODELS: [&str; 5] = ["tiny", "small", "kernel", "medium", "large"];
const FRAME_POINTERS: [&str; 5] = ["all", "non-leaf", "non-leaf-no-reserve", "reserved", "none"];

macro_rules! flags {
    ($($name:literal $value:literal, $help:literal, $set:expr;)*) => {
        &[$(Flag { name: $name, value: $value, help: $help, set: $set }),*]
    };
}

static FLAGS: &[Flag] = flags! {
    "o" "FILE", "Where to write; `-` is standard output", |c, v| set(&mut c.output, Some(v.to_owned()));
    "filetype" "asm|obj|wasm|null", "What to write (default: asm)", |c, v| {
        set(&mut c.options.emit, one_of(v, FILE_TYPES)?)
    };
    "c" "", "Write an object, as -filetype=obj does", |c, v| switch(v).map(|_| c.options.emit = FileType::Object);
    "emit-llvm" "", "With -S, write IR, optimised as -O says", |c, v| set(&mut c.options.flags.prints_ir, switch(v)?);
    "w" "", "Print no warnings", |c, v| set(&mut c.options.flags.hides_warnings, switch(v)?);
    "x86-asm-syntax" "att|intel", "The style of x86 assembly (default: att)",
        |c, v| set(&mut c.options.flags.is_intel_syntax, one_of(v, &[("att", false), ("intel", true)])?);
    "show-encoding" "", "Show each instruction's bytes in assembly",
        |c, v| set(&mut c.options.flags.shows_encoding, switch(v)?);
    "x" "c|ir", "The language of the inputs (default: C if the name ends in .c)",
        |c, v| set(&mut c.options.language, Some(one_of(v, &[("c", Language::C), ("ir", Language::Llvm)])?));
    "std" "DIALECT", "c89, c99, c11, c17 or c23, or the same with gnu (default: gnu17)",
        |c, v| set(&mut c.options.flags.c.standard, Some(standard(v)?));
    "I" "FOLDER", "Look for headers there", |c, v| push(&mut c.options.flags.c.folders, v.to_owned());
    "isystem" "FOLDER", "Take the C library's headers from there, not the built-in ones",
        |c, v| push(&mut c.options.flags.c.system_folders, v.to_owned());
    "D" "NAME[=VALUE]", "Define a macro", |c, v| {
        let (name, value) = v.split_once('=').unwrap_or((v, "1"));
        push(&mut c.options.flags.c.defines, (name.to_owned(), Some(value.to_owned())))
    };
    "U" "NAME", "Undefine a macro", |c, v| push(&mut c.options.flags.c.defines, (v.to_owned(), None));
    "E" "", "Only preprocess", |c, v| set(&mut c.preprocesses, switch(v)?);
    "fwrapv" "", "Let signed overflow wrap around", |c, v| set(&mut c.options.flags.c.wraps, switch(v)?);
    "fno-strict-aliasing" "", "Let a pointer to any type reach any object",
        |c, v| set(&mut c.options.flags.c.allows_any_alias, switch(v)?);
    "fPIC" "", "Make code for a shared library, not for a program",
        |c, v| set(&mut c.options.flags.c.is_for_library, switch(v)?);
    "fstack-protector" "", "Guard each frame that has an array of characters",
        |c, v| set(&mut c.options.flags.c.protection, switch(v)?.then_some(Attr::Ssp));
    "fstack-protector-strong" "", "Guard each that has any array, or a local whose address is taken",
        |c, v| set(&mut c.options.flags.c.protection, switch(v)?.then_some(Attr::SspStrong));
    "fstack-protector-all" "", "Guard every frame",
        |c, v| set(&mut c.options.flags.c.protection, switch(v)?.then_some(Attr::SspReq));
    "g" "", "Add debug info; IR brings its own", |c, v| set(&mut c.options.flags.c.has_debug_info, switch(v)?);
    "Wall" "", "Print every warning, as is done anyway", |_, v| switch(v).map(drop);
    "mtriple" "TRIPLE", "The target (default: the module's, or x86-64)",
        |c, v| set(&mut c.options.target, Some(v.to_owned()));
    "march" "ARCH", "Only its processor: x86_64, aarch64, armv7, riscv32, riscv64 or wasm32",
        |c, v| set(&mut c.options.target, Some(v.to_owned()));
    "mcpu" "CPU", "Use this processor's features", |c, v| set(&mut c.options.cpu, Some(v.to_owned()));
    "mattr" "+A,-B", "Add or remove features", |c, v| add(&mut c.options.features, v);
    "target-abi" "NAME", "On RISC-V: ilp32, ilp32f, ilp32d, lp64, lp64f or lp64d",
        |c, v| set(&mut c.options.flags.abi, Some(v.to_owned()));
    "relocation-model" "pic|static", "How code finds symbols (default: pic)",
        |c, v| set(&mut c.options.flags.is_static, one_of(v, &[("pic", false), ("static", true)])?);
    "code-model" "MODEL", "tiny, small, kernel, medium or large, where the target has it",
        |c, v| set(&mut c.options.flags.code_model, Some(CODE_MODELS.iter().position(|&model| model == v)?));
    "frame-pointer" "all|non-leaf|reserved|none", "Which functions keep one (default: as each says)",
        |c, v| set(&mut c.options.flags.frame_pointer, Some(FRAME_POINTERS.into_iter().find(|&kind| kind == v)?));
    "function-sections" "", "Give each function a section of its own",
        |c, v| set(&mut c.options.flags.has_function_sections, switch(v)?);
    "data-sections" "", "Give each variable a section of its own",
        |c, v| set(&mut c.options.flags.has_data_sections, switch(v)?);
    "O" "0|1|2|3", "-O1 only cleans up; -O2 (default) optimises raw IR, and -O3 any",
        |c, v| set(&mut c.options.opt_level, within(v, 0..=3)?);
    "global-isel" "", "=0 lowers through a selection DAG (default: the translator)",
        |c, v| set(&mut c.options.selector, if switch(v)? { Selector::Global } else { Selector::Dag });
    "regbankselect-fast" "", "Take each instruction's default bank (default at -O0)",
        |c, v| set(&mut c.options.flags.is_greedy, Some(!switch(v)?));
    "regbankselect-greedy" "", "Weigh banks by the copies that they need",
        |c, v| set(&mut c.options.flags.is_greedy, Some(switch(v)?));
    "min-jump-table-entries" "N", "The fewest clusters that make a jump table",
        |c, v| set(&mut c.options.flags.min_jump_table, Some(v.parse().ok()?));
    "inline-copy-limit" "0..1024", "The most bytes that memcpy, memmove and memset do inline",
        |c, v| set(&mut c.options.flags.inline_copy_limit, Some(within(v, 0..=1024)?));
    "usable-registers" "4..32", "Let the allocator choose from only so many of each class",
        |c, v| set(&mut c.options.flags.usable_registers, Some(within(v, 4..=32)?));
    "limit-float-precision" "BITS", "Approximate exp, log and pow on floats, to 1 to 18 bits",
        |c, v| set(&mut c.options.flags.float_precision, Some(v.parse().ok()?));
    "trap-on-null" "", "In a stand-alone wasm module, make a null pointer trap",
        |c, v| set(&mut c.options.flags.traps_on_null, switch(v)?);
    "entry" "NAME,...", "The only functions of a stand-alone wasm module that will be called",
        |c, v| add(&mut c.options.flags.entries, v);
    "source-map" "FILE", "Write a source map for a stand-alone wasm module, which names it",
        |c, v| set(&mut c.options.flags.source_map, Some(v.to_owned()));
    "disable-rule" "ID,...", "Switch optional rules off", |c, v| add(&mut c.options.disabled_rules, v);
    "passes" "PASS,...", "Run these passes, or default<O2>, and print IR, for any triple",
        |c, v| add(c.options.passes.get_or_insert_default(), v);
    "S" "", "Write text, which is the default", |_, v| switch(v).map(drop);
    "stop-after" "STAGE", "Write the functions as that stage leaves them",
        |c, v| set(&mut c.stop_after, Some(v.to_owned()));
    "print-after" "STAGE,...", "Print functions after these stages", |c, v| add(&mut c.print_after, v);
    "print-after-all" "", "Print functions after every stage", |c, v| set(&mut c.prints_all, switch(v)?);
    "explain" "", "Print each rule and decision in words", |c, v| set(&mut c.explains, switch(v)?);
    "explain-routine" "", "With -explain, also print the steps that decide nothing",
        |c, v| set(&mut c.explains_routine, switch(v)?);
    "explain-declined" "", "Also say why each intrinsic was left alone",
        |c, v| set(&mut c.options.flags.explains_declined, switch(v)?);
    "trace" "FILE", "Write the first function's trace as JSON", |c, v| set(&mut c.trace_file, Some(v.to_owned()));
    "dag-dot" "FILE", "Write the selection DAGs of each stage for Graphviz",
        |c, v| set(&mut c.dot_file, Some(v.to_owned()));
    "filter-print-funcs" "NAME,...", "Limit printing and tracing to these functions", |c, v| add(&mut c.functions, v);
    "verify-machineinstrs" "", "Check the machine IR after every stage",
        |c, v| set(&mut c.options.flags.verifies, switch(v)?);
    "time-passes" "", "Print the time that each stage took", |c, v| set(&mut c.times_passes, switch(v)?);
    "help" "", "Print this", |c, v| set(&mut c.shows_help, switch(v)?);
    "version" "", "Print the version", |c, v| set(&mut c.shows_version, switch(v)?);
};

const INTRODUCTION: &str = "\
Compiles C and LLVM IR for x86_64, aarch64, armv7, riscv32, riscv64 and wasm32, and explains each step.

Usage: lowerdeck [flags] [input.c | input.ll | -]...

  lowerdeck -c main.c list.c -o program.o             Link two inputs into one object
  lowerdeck -filetype=obj hello.ll                    Write hello.o
  lowerdeck -march=aarch64 -explain hello.ll -o -     Print assembly, and the reasons for it
  lowerdeck -passes=mem2reg,instcombine -S hello.ll   Print simpler IR

Flags take one dash or two, and `=` or a space before a value.
";

/// Each heading of `--help`, after the flag that comes first under it.
const HEADINGS: [(&str, &str); 7] = [
    ("o", "Output"),
    ("x", "C"),
    ("mtriple", "Target"),
    ("O", "Code generation"),
    ("passes", "IR to IR"),
    ("stop-after", "Looking inside"),
    ("help", "About"),
];

pub fn help() -> String {
    let mut text = INTRODUCTION.to_owned();
    for flag in FLAGS {
        if let Some(heading) = one_of(flag.name, &HEADINGS) {
            put!(text, "\n{heading}:\n");
        }
        let sign = if flag.value.is_empty() || JOINED.contains(&flag.name) { "" } else { "=" };
        put!(text, "  {:30} {}\n", format!("-{}{sign}{}", flag.name, flag.value), flag.help);
    }
    text
}

pub fn parse(command: &mut Command, mut arguments: impl Iterator<Item: AsRef<str>>) -> Result {
    let usage = |text: String| Diagnostic::new(Code::Usage, text);
    while let Some(argument) = arguments.next() {
        let argument = argument.as_ref();
        let Some(body) = argument.strip_prefix("--").or(argument.strip_prefix('-')).filter(|_| argument != "-") else {
            command.inputs.push(argument.to_owned());
            continue;
        };
        let joined =
            JOINED.into_iter().find_map(|name| Some((name, body.strip_prefix(name).filter(|rest| !rest.is_empty())?)));
        let joined = joined.map(|(name, rest)| (name, rest.strip_prefix('=').unwrap_or(rest)));
        let (name, value) =
            match joined.or(one_of(body, &[("xc", ("x", "c")), ("xir", ("x", "ir"))])).or(body.split_once('=')) {
                Some((name, value)) => (name, Some(value.to_owned())),
                None => (if body == "h" { "help" } else { body }, None),
            };
        let flag = FLAGS.iter().find(|flag| flag.name == name).ok_or_else(|| unknown(name))?;
        let value = match (value, flag.value) {
            (Some(value), _) => value,
            (None, "") => String::new(),
            (None, wanted) => {
                arguments.next().ok_or_else(|| usage(format!("`-{name}` needs a value: {wanted}")))?.as_ref().to_owned()
            }
        };
        let wanted = if flag.value.is_empty() { "0|1" } else { flag.value };
        (flag.set)(command, &value).ok_or_else(|| usage(format!("`-{name}` takes {wanted}, not `{value}`")))?;
    }
    Ok(())
}

fn unknown(name: &str) -> Box<Diagnostic> {
    let error = Diagnostic::new(Code::Usage, format_args!("there is no flag `-{name}`"));
    match nearest(name, FLAGS.iter().map(|flag| flag.name)) {
        Some(flag) => error.help(format_args!("did you mean `-{flag}`?")),
        None => error.help("`--help` lists the flags"),
    }
}
