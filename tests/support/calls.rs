//! Calls compiled functions and checks their results. Any number of modules share one link step for each target.
//!
//! Results are printed by C and compared here, so that a wrong comparison in the compiler cannot hide a wrong result.

use super::targets::{PATHS, TARGETS, Target, Toolchain};
use num_bigint::{BigInt, BigUint};
use std::collections::HashSet;
use std::fmt::Write;

#[derive(Clone)]
pub struct Call {
    /// As after the `call` keyword and the result type: `@f(i32 1)`.
    pub text: String,
    pub ty: String,
    pub bits: u32,
    /// The result as it would be stored; the bits above `bits` do not count.
    pub expected: BigInt,
}

pub struct Module {
    pub name: String,
    pub source: String,
    pub flags: Vec<String>,
    pub targets: Vec<&'static Target>,
    pub calls: Vec<Call>,
}

/// The low `bits` bits of a number, as an unsigned one.
pub fn wrap(value: &BigInt, bits: u32) -> BigInt {
    value & ((BigInt::from(1) << bits) - 1)
}

fn global_name(after_sigil: &str) -> &str {
    after_sigil.split(|c: char| !c.is_ascii_alphanumeric() && !"._$-".contains(c)).next().unwrap()
}

impl Module {
    /// The module with a function `prefix` that makes the calls, and with `prefix` before each name that it defines.
    fn with_driver(&self, prefix: &str) -> String {
        let mut text = format!("{}\ndeclare void @report(ptr, i32)\n", self.source);
        let buffer = self.calls.iter().map(|call| call.bits.div_ceil(8)).max().unwrap_or(0);
        // Inlined, a call would be worked out from its arguments, and none of its code would run.
        writeln!(text, "define void @{prefix}() noinline optnone {{").unwrap();
        writeln!(text, "  %out = alloca [{buffer} x i8], align 16").unwrap();
        for (index, Call { text: call, ty, bits, .. }) in self.calls.iter().enumerate() {
            writeln!(text, "  %r{index} = call {ty} {call}\n  store {ty} %r{index}, ptr %out, align 1").unwrap();
            writeln!(text, "  call void @report(ptr %out, i32 {})", bits.div_ceil(8)).unwrap();
        }
        text += "  ret void\n}\n";
        let is_definition =
            |line: &&str| line.starts_with("define") || line.starts_with('@') && !line.contains("= extern");
        let defined: HashSet<&str> = self
            .source
            .lines()
            .filter(is_definition)
            .map(|line| global_name(line.split_once('@').unwrap().1))
            .collect();
        let renamed = text.split('@').enumerate().map(|(index, piece)| {
            let name = global_name(piece);
            let is_own = index > 0 && !name.is_empty() && defined.contains(name);
            if is_own { format!("{prefix}.{piece}") } else { piece.to_owned() }
        });
        renamed.collect::<Vec<_>>().join("@")
    }
}

/// Makes every call on each of its module's targets, by each path, and fails if any result is wrong.
pub fn check(modules: &[Module]) {
    check_by(modules, &PATHS);
}

pub fn check_by(modules: &[Module], paths: &[[&str; 2]]) {
    let is_wanted =
        |target: &&Target| modules.iter().flat_map(|module| &module.targets).any(|own| own.name == target.name);
    let toolchains = TARGETS.iter().filter(is_wanted).filter_map(Target::toolchain);
    super::assert_none(&toolchains.flat_map(|toolchain| failures(modules, paths, &toolchain)).collect::<Vec<_>>());
}

fn failures(modules: &[Module], paths: &[[&str; 2]], toolchain: &Toolchain) -> Vec<String> {
    let Toolchain { target, scratch, .. } = toolchain;
    let mut failures = Vec::new();
    let mut inputs = Vec::new();
    let mut calls = Vec::new();
    let mut main = format!("{}\nint main(void) {{\n", include_str!("report.c"));
    for module in modules.iter().filter(|module| module.targets.iter().any(|own| own.name == target.name)) {
        for &[level, selector] in paths {
            let entry = format!("test{}", inputs.len());
            let place = format!("{} {} {level} {selector}", module.name, target.name);
            let flags: Vec<&str> =
                module.flags.iter().map(String::as_str).chain([level, selector, "-filetype=obj"]).collect();
            match target.compile(module.with_driver(&entry), &flags) {
                Ok(object) => {
                    inputs.push(scratch.write(format!("{entry}.o"), object));
                    writeln!(main, "  void {entry}(void);\n  {entry}();").unwrap();
                    calls.extend(module.calls.iter().map(|call| (place.clone(), call)));
                }
                Err(error) => failures.push(format!("{place}: {error}")),
            }
        }
    }
    inputs.push(scratch.write("main.c", main + "}\n"));
    let run = toolchain.link_and_run(&inputs);
    let mut results = run.stdout.lines();
    for (place, Call { text, bits, expected, .. }) in calls {
        let Some(printed) = results.next().and_then(|line| BigUint::parse_bytes(line.as_bytes(), 16)) else {
            failures.insert(0, format!("{place}: {text} did not return"));
            break;
        };
        let actual = wrap(&printed.into(), *bits);
        let expected = wrap(expected, *bits);
        if actual != expected {
            failures.push(format!("{place}: {text} gave {actual:#x}, not {expected:#x}"));
        }
    }
    failures.extend(run.failure.map(|failure| format!("{}: the program ended with {failure}", target.name)));
    failures
}
