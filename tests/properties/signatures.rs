//! Random C signatures. Callers and callees are two files, of which we compile one and clang the other, each in turn.
//!
//! Clang's code does not always agree with itself, so a signature counts only if it works with clang on both sides.

use super::Random;
use crate::support::assert_none;
use crate::support::targets::{TARGETS, Toolchain};
use crate::support::tools::must;
use std::fmt::Write;
use std::path::PathBuf;

const FUNCTIONS: usize = 48;
const PATHS: [[&str; 2]; 2] = [["-O1", "-global-isel=1"], ["-O0", "-global-isel=0"]];

const HEADER: &str = "#include <stdarg.h>
long long number(int);
void same(long long, long long), fill(void *, int, int), compare(const void *, int, int), aligned(const void *, int);
";

/// The bytes that `fill` writes are never a NaN in any format, so that every way to move them is exact.
const CHECKER: &str = r#"#include <stdio.h>
static int is_wrong;
long long number(int n) { return (n + 1) * 0x9E3779B97F4A7C15ull; }
static unsigned char byte(int n, int at) { return 0x11 + (n * 7 + at) % 47; }
void same(long long a, long long b) { is_wrong |= a != b; }
void fill(unsigned char *p, int size, int n) { while (size--) p[size] = byte(n, size); }
void compare(const unsigned char *p, int size, int n) { while (size--) same(p[size], byte(n, size)); }
void aligned(const void *p, int align) { same((unsigned long)p % align, 0); }
static void attempt(void (*call)(void), int depth) {
  volatile char *shift = __builtin_alloca(16 * depth);
  *shift = is_wrong = 0;
  call();
  puts(is_wrong ? "wrong" : "right");
  fflush(stdout);
}
"#;

/// What a value is checked as.
#[derive(Clone)]
enum Leaf {
    Number { ty: String, bits: u32 },
    Bytes(u32),
}

#[derive(Clone)]
struct Type {
    text: String,
    /// Each with what follows the name of a variable to reach it.
    leaves: Vec<(String, Leaf)>,
    /// What `va_arg` must ask for.
    promoted: Option<&'static str>,
}

fn number(text: &str, bits: u32) -> Type {
    let leaves = vec![(String::new(), Leaf::Number { ty: text.to_owned(), bits })];
    let is_promoted = bits < 32 && !text.contains("_BitInt");
    Type { text: text.to_owned(), leaves, promoted: is_promoted.then_some("int") }
}

fn bytes(text: &str, size: u32) -> Type {
    let promoted = (text == "float").then_some("double");
    Type { text: text.to_owned(), leaves: vec![(String::new(), Leaf::Bytes(size))], promoted }
}

struct Generator<'r> {
    random: &'r mut Random,
    /// The types of vector lanes, and their sizes.
    lanes: Vec<(&'static str, u32)>,
    has_int128: bool,
    typedefs: String,
    names: u32,
}

impl Generator<'_> {
    fn define(&mut self, text: &str, attribute: &str) -> String {
        self.names += 1;
        writeln!(self.typedefs, "typedef {text} T{} {attribute};", self.names).unwrap();
        format!("T{}", self.names)
    }

    fn filler(&mut self) -> Type {
        match self.random.below(7) {
            0 => number("signed char", 8),
            1 => number("unsigned short", 16),
            2 | 3 => number("int", 32),
            4 => number("long long", 64),
            5 => bytes("float", 4),
            _ => bytes("double", 8),
        }
    }

    fn vector(&mut self) -> Type {
        let (lane, size) = self.random.pick(&self.lanes);
        let count = self.random.pick(&[1, 2, 2, 3, 3, 4, 4, 5, 8, 8, 16]).min(64 / size);
        bytes(&self.define(lane, &format!("__attribute__((ext_vector_type({count})))")), count * size)
    }

    fn scalar(&mut self) -> Type {
        match self.random.below(10) {
            0..4 => self.vector(),
            4 | 5 => {
                let bits = self.random.pick(&[3, 9, 31, 33, 64, 65, 99, 128]);
                number(&format!("{}_BitInt({bits})", self.random.pick(&["", "unsigned "])), bits)
            }
            6 if self.has_int128 => number("__int128", 128),
            7 => number("long double", 64),
            8 => {
                let (lane, size) = self.random.pick(&self.lanes[4..]);
                bytes(lane, size)
            }
            _ => self.filler(),
        }
    }

    fn record(&mut self) -> Type {
        let common = (self.random.below(2) == 0).then(|| self.scalar());
        let mut fields = String::new();
        let mut leaves = Vec::new();
        for place in 0..=self.random.below(4) {
            let member = common.clone().unwrap_or_else(|| self.scalar());
            write!(fields, " {} m{place};", member.text).unwrap();
            leaves.extend(member.leaves.into_iter().map(|(path, leaf)| (format!(".m{place}{path}"), leaf)));
        }
        let attribute = self.random.pick(&["", "", "", "", "packed", "aligned(16)", "aligned(32)", "aligned(64)"]);
        let text = self.define(&format!("struct __attribute__(({attribute})) {{{fields} }}"), "");
        Type { text, leaves, promoted: None }
    }

    fn function(&mut self, index: usize) -> Function {
        let subject = if self.random.below(2) == 0 { self.scalar() } else { self.record() };
        let mut arguments = vec![number("int", 32)];
        for _ in 0..self.random.pick(&[1, 3, 6, 12, 20]) {
            arguments.push(if self.random.below(3) == 0 { subject.clone() } else { self.filler() });
        }
        arguments.extend([subject.clone(), self.filler()]);
        let mut named = arguments.len();
        if self.random.below(3) == 0 {
            named = 1 + self.random.below(arguments.len() as u32 - 1) as usize;
            // `va_start` takes a parameter that is not promoted.
            arguments[named - 1] = number("int", 32);
        }
        Function { index, result: subject, arguments, named }
    }
}

struct Function {
    index: usize,
    result: Type,
    arguments: Vec<Type>,
    named: usize,
}

fn expected(ty: &str, n: usize) -> String {
    if ty == "long double" {
        format!("({ty})(int)number({n})")
    } else {
        format!("({ty})(({ty})number({n}) * ({ty})number(~{n}))")
    }
}

/// The statements that give a variable its value, which `key` makes different from those of the others.
fn set(name: &str, ty: &Type, key: usize) -> String {
    let statement = |(n, (path, leaf)): (usize, &(String, Leaf))| match leaf {
        Leaf::Number { ty, .. } => format!("  {name}{path} = {};\n", expected(ty, n)),
        Leaf::Bytes(size) => format!("  fill(&{name}{path}, {size}, {n});\n"),
    };
    (5 * key..).zip(&ty.leaves).map(statement).collect()
}

/// The statements that check what [`set`] gave, and the variable's alignment.
fn check(name: &str, ty: &Type, key: usize) -> String {
    let mut text = String::new();
    for (n, (path, leaf)) in (5 * key..).zip(&ty.leaves) {
        match leaf {
            Leaf::Number { ty, bits } => {
                for shift in if *bits > 64 { &["", " >> 64"][..] } else { &[""] } {
                    writeln!(text, "  same({name}{path}{shift}, {}{shift});", expected(ty, n)).unwrap();
                }
            }
            Leaf::Bytes(size) => writeln!(text, "  compare(&{name}{path}, {size}, {n});").unwrap(),
        }
    }
    text + &format!("  aligned(&{name}, _Alignof({}));\n", ty.text)
}

impl Function {
    fn prototype(&self) -> String {
        let named = self.arguments[..self.named].iter().enumerate();
        let mut parameters: Vec<String> = named.map(|(place, ty)| format!("{} a{place}", ty.text)).collect();
        if self.named < self.arguments.len() {
            parameters.push("...".to_owned());
        }
        format!("{} f{}({})", self.result.text, self.index, parameters.join(", "))
    }

    fn caller(&self) -> String {
        let mut text = format!("{};\nvoid call{}(void) {{\n", self.prototype(), self.index);
        let names: Vec<String> = (0..self.arguments.len()).map(|place| format!("a{place}")).collect();
        for (place, (name, ty)) in names.iter().zip(&self.arguments).enumerate() {
            write!(text, "  {} {name};\n{}", ty.text, set(name, ty, place)).unwrap();
        }
        writeln!(text, "  {} r = f{}({});", self.result.text, self.index, names.join(", ")).unwrap();
        text + &check("r", &self.result, names.len()) + "}\n"
    }

    fn callee(&self) -> String {
        let mut text = format!("{} {{\n", self.prototype());
        for (place, ty) in self.arguments.iter().enumerate() {
            if place == self.named {
                writeln!(text, "  va_list list;\n  va_start(list, a{});", place - 1).unwrap();
            }
            if place >= self.named {
                writeln!(text, "  {} a{place} = va_arg(list, {});", ty.text, ty.promoted.unwrap_or(&ty.text)).unwrap();
            }
            text += &check(&format!("a{place}"), ty, place);
        }
        format!("{text}  {} r;\n{}  return r;\n}}\n", self.result.text, set("r", &self.result, self.arguments.len()))
    }
}

/// Those of `functions` that go wrong when these objects are linked.
fn wrong_calls<'f>(toolchain: &Toolchain, objects: &[PathBuf; 2], functions: &[&'f Function]) -> Vec<&'f Function> {
    let mut wrong = Vec::new();
    let mut left = functions.iter().copied();
    while left.len() > 0 {
        let mut main = format!("{CHECKER}int main(void) {{\n");
        for Function { index, .. } in left.clone() {
            writeln!(main, "  void call{index}(void);\n  attempt(call{index}, {});", 1 + index % 4).unwrap();
        }
        let run = toolchain.link_and_run(&[&objects[..], &[toolchain.scratch.write("main.c", main + "}\n")]].concat());
        wrong.extend(run.stdout.lines().zip(&mut left).filter(|(line, _)| *line != "right").map(|(_, call)| call));
        // If any are left, the first of them ended the program.
        wrong.extend(left.next());
    }
    wrong
}

fn failures(toolchain: &Toolchain, flags: &[&str], random: &mut Random) -> Vec<String> {
    let Toolchain { target, scratch, .. } = toolchain;
    let mut lanes = vec![("char", 1), ("short", 2), ("int", 4), ("long long", 8), ("float", 4), ("double", 8)];
    if target.name != "wasm32" {
        lanes.push(("_Float16", 2));
    }
    let mut generator = Generator {
        random,
        lanes,
        has_int128: !matches!(target.name, "armv7" | "riscv32"),
        typedefs: String::new(),
        names: 0,
    };
    let functions: Vec<Function> = (0..FUNCTIONS).map(|index| generator.function(index)).collect();
    let source = |name: &str, side: fn(&Function) -> String| {
        scratch.write(name, [HEADER, &generator.typedefs, &functions.iter().map(side).collect::<String>()].concat())
    };
    let sources = [source("caller.c", Function::caller), source("callee.c", Function::callee)];
    let clang = |source: &PathBuf, more: &[&str]| {
        must(toolchain.clang().args(["-O1", "-w", "-fwrapv"]).args(flags).args(more).arg(source))
    };
    let references = sources.each_ref().map(|source| {
        let object = source.with_extension("o");
        clang(source, &["-c", "-o", object.to_str().unwrap()]);
        object
    });
    let mut judged: Vec<&Function> = functions.iter().collect();
    let unsound = wrong_calls(toolchain, &references, &judged);
    judged.retain(|function| unsound.iter().all(|other| other.index != function.index));
    assert!(judged.len() > FUNCTIONS / 2, "{}: clang's code fails most calls by itself", target.name);

    let mut failures = Vec::new();
    for (side, source) in sources.iter().enumerate() {
        let module = clang(source, &["-S", "-emit-llvm", "-o", "-"]);
        for [level, selector] in PATHS {
            let place = format!("{} {flags:?} {level} {selector}", source.display());
            let mut objects = references.clone();
            let object = target.compile(&module, &[level, selector, "-filetype=obj"]);
            objects[side] = scratch.write("own.o", object.unwrap_or_else(|error| panic!("{place}: {error}")));
            let wrong = wrong_calls(toolchain, &objects, &judged);
            failures.extend(wrong.iter().map(|function| format!("{place}: {}", function.prototype())));
        }
    }
    failures
}

/// The flags that change how a target passes vectors, where this machine can run the result.
fn wider_vectors(target: &str) -> Option<&'static str> {
    match target {
        "wasm32" => Some("-msimd128"),
        #[cfg(target_arch = "x86_64")]
        "x86_64" if is_x86_feature_detected!("avx") => Some("-mavx"),
        _ => None,
    }
}

#[test]
fn our_code_and_clangs_call_each_other() {
    let mut random = Random::seeded();
    for target in TARGETS {
        for flags in [None].into_iter().chain(wider_vectors(target.name).map(Some)) {
            let Some(toolchain) = target.toolchain() else { continue };
            assert_none(&failures(&toolchain, flags.as_slice(), &mut random));
        }
    }
}
