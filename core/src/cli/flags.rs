//! The flags, in one table that drives parsing, suggestions and `--help`.

use super::Command;
use crate::machine::Selector;
use crate::object::FileType;
use crate::prelude::*;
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
    "x86-asm-syntax" "att|intel", "The style of x86 assembly (default: att)",
        |c, v| set(&mut c.options.flags.is_intel_syntax, one_of(v, &[("att", false), ("intel", true)])?);
    "show-encoding" "", "Show each instruction's bytes in assembly",
        |c, v| set(&mut c.options.flags.shows_encoding, switch(v)?);
    "mtriple" "TRIPLE", "The target (default: the module's, or x86-64)",
        |c, v| set(&mut c.options.target, Some(v.to_owned()));
    "march" "ARCH", "Only its processor: x86_64, aarch64, armv7 or wasm32",
        |c, v| set(&mut c.options.target, Some(v.to_owned()));
    "mcpu" "CPU", "Use this processor's features", |c, v| set(&mut c.options.cpu, Some(v.to_owned()));
    "mattr" "+A,-B", "Add or remove features", |c, v| add(&mut c.options.features, v);
    "relocation-model" "pic|static", "How code finds symbols (default: pic)",
        |c, v| set(&mut c.options.flags.is_static, one_of(v, &[("pic", false), ("static", true)])?);
    "O" "0|1|2|3", "Optimisation level (default: -O2)",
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
    "disable-rule" "ID,...", "Switch optional rules off", |c, v| add(&mut c.options.disabled_rules, v);
    "passes" "PASS,...", "Run verify, mem2reg or instcombine, and print IR, for any triple",
        |c, v| add(c.options.passes.get_or_insert_default(), v);
    "S" "", "Print IR as text, which -passes always does", |_, v| switch(v).map(drop);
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
Compiles LLVM IR for x86_64, aarch64, armv7 and wasm32, and explains each step.

Usage: lowerdeck [flags] [input.ll | -]

  lowerdeck -filetype=obj hello.ll                    Write hello.o
  lowerdeck -march=aarch64 -explain hello.ll -o -     Print assembly, and the reasons for it
  lowerdeck -passes=mem2reg,instcombine -S hello.ll   Print simpler IR

Flags take one dash or two, and `=` or a space before a value.
";

/// Each heading of `--help`, after the flag that comes first under it.
const HEADINGS: [(&str, &str); 6] = [
    ("o", "Output"),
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
        let sign = if flag.value.is_empty() || flag.name == "O" { "" } else { "=" };
        put!(text, "  {:30} {}\n", format!("-{}{sign}{}", flag.name, flag.value), flag.help);
    }
    text
}

pub fn parse(command: &mut Command, mut arguments: impl Iterator<Item: AsRef<str>>) -> Result {
    let usage = |text: String| Diagnostic::new(Code::Usage, text);
    while let Some(argument) = arguments.next() {
        let argument = argument.as_ref();
        let Some(body) = argument.strip_prefix("--").or(argument.strip_prefix('-')).filter(|_| argument != "-") else {
            if let Some(first) = command.input.replace(argument.to_owned()) {
                return Err(usage(format!("there are two inputs, `{first}` and `{argument}`"))
                    .help("join them with `llvm-link -S`"));
            }
            continue;
        };
        let (name, value) = match body.split_once('=') {
            Some((name, value)) => (name, Some(value.to_owned())),
            None if body.len() == 2 && body.starts_with('O') => ("O", Some(body[1..].to_owned())),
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
    let nearest = FLAGS.iter().map(|flag| (edit_distance(name, flag.name), flag.name)).min();
    match nearest.filter(|(distance, _)| *distance <= name.len() / 3) {
        Some((_, flag)) => error.help(format_args!("did you mean `-{flag}`?")),
        None => error.help("`--help` lists the flags"),
    }
}

/// How many letters must be added, dropped or changed to turn one word into the other.
fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (done, x) in a.bytes().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], done + 1);
        for (column, y) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = core::mem::replace(&mut row[column + 1], best);
        }
    }
    row[b.len()]
}
