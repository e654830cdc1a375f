//! Every `.ll` file under this folder is a test, steered by comments that start a line:
//!
//! | Directive | Means |
//! |---|---|
//! | `targets: NAME...` | Where `run` lines run (default: everywhere). The other checks use the first |
//! | `flags: FLAG...` | More flags for every compilation. The level is `-O1` unless they give one |
//! | `passes: LIST`, `stop-after: STAGE` | What `expect` describes, if not the assembly |
//! | `fires: RULE...`, `does-not-fire: RULE...` | Rules that `-explain` must, or must not, name |
//! | `declines: RULE: CLAUSE` | With only that fold on, it leaves the next function alone, for want of this clause |
//! | `error: LINE:COLUMN: TEXT` | Compilation fails there, with a message that holds the text |
//! | `run: @f(1, 0xFF, 2.5) == 3` | A call on integers or floats, made at every level, under both selectors |
//! | `honours: NAME...` | Attributes, features or flags without which the output would differ |
//! | `has: TEXT`, `lacks: TEXT` | What some line of the output must, or no line may, hold |
//! | `expect: LINE` | Together, the whole output but for blank lines |
//!
//! `cargo test --test filetests NAME` runs the files whose paths hold `NAME`. With `UPDATE_EXPECT=1` it rewrites the
//! `expect` lines of those that have any, and nothing else.

mod honours;
mod near_misses;
mod run_lines;
#[path = "../support/mod.rs"]
mod support;

use crate::support::calls::{self, Module};
use crate::support::filetests::{FileTest, all};
use crate::support::targets::targets_of;
use crate::support::{directives, words};
use libtest_mimic::{Arguments, Trial};
use lowerdeck::{Command, Outcome};
use std::collections::BTreeSet;
use std::{env, fs};

const CHECKS: [&str; 9] = ["fires", "does-not-fire", "declines", "error", "run", "honours", "has", "lacks", "expect"];
const SETTINGS: [&str; 4] = ["targets", "flags", "passes", "stop-after"];

impl FileTest {
    fn compile(&self, extra: &[&str]) -> Outcome {
        self.compile_text(&self.text, extra)
    }

    /// Compiles any text with this test's settings.
    fn compile_text(&self, text: &str, extra: &[&str]) -> Outcome {
        let mut flags = targets_of(&self.text)[0].flags().to_vec();
        if self.has("honours") && self.text.contains("target triple") {
            flags.retain(|flag| !flag.starts_with("-mtriple"));
        }
        flags.extend(words(&self.text, "flags").iter().chain(extra).map(|&flag| flag.to_owned()));
        for name in ["passes", "stop-after"] {
            flags.extend(directives(&self.text, name).map(|value| format!("-{name}={value}")));
        }
        Command::parse(flags).unwrap_or_else(|error| panic!("{}: {error}", self.name)).run(text.as_bytes(), &|| 0)
    }

    fn fired(&self) -> BTreeSet<String> {
        let report = self.compile(&["-explain", "-explain-routine"]).report;
        report.lines().filter_map(|line| Some(line.strip_prefix('[')?.split_once(']')?.0.to_owned())).collect()
    }

    /// A misspelt directive would otherwise check nothing.
    fn check_directives(&self) -> Result<(), String> {
        let names = self.text.lines().filter_map(|line| Some(line.strip_prefix("; ")?.split_once(':')?.0));
        let mut names = names.filter(|name| name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'));
        match names.find(|name| !CHECKS.contains(name) && !SETTINGS.contains(name)) {
            Some(unknown) => Err(format!("there is no directive `{unknown}`")),
            None if !CHECKS.iter().any(|check| self.has(check)) => Err("it checks nothing".to_owned()),
            None => Ok(()),
        }
    }

    fn check_rules(&self) -> Result<(), String> {
        let fired = self.fired();
        let rules = lowerdeck::rules();
        for (directive, should_fire) in [("fires", true), ("does-not-fire", false)] {
            for id in words(&self.text, directive) {
                if !rules.iter().any(|rule| rule.id == id) {
                    return Err(format!("there is no rule `{id}`"));
                }
                if fired.contains(id) != should_fire {
                    return Err(format!("`{directive}: {id}` does not hold; these fired: {fired:?}"));
                }
            }
        }
        Ok(())
    }

    fn check_outcome(&self) -> Result<(), String> {
        let Outcome { status, report, files, .. } = self.compile(&[]);
        if let Some(error) = directives(&self.text, "error").next() {
            let (place, text) = error.split_once(": ").ok_or("write `error: LINE:COLUMN: TEXT`")?;
            let start = format!("<stdin>:{place}: error: ");
            let is_reported = report.lines().any(|line| line.starts_with(&start) && line.contains(text));
            let is_right = is_reported && status == 1 && files.is_empty();
            return if is_right { Ok(()) } else { Err(format!("wanted the error `{error}`, but got:\n{report}")) };
        }
        match status {
            0 => self.check_output(&files[0].1),
            _ => Err(report),
        }
    }

    fn check_output(&self, output: &[u8]) -> Result<(), String> {
        let text = String::from_utf8_lossy(output).replace('\t', " ");
        for (directive, is_wanted) in [("has", true), ("lacks", false)] {
            if let Some(piece) = directives(&self.text, directive).find(|piece| text.contains(piece) != is_wanted) {
                return Err(format!("`{directive}: {piece}` does not hold of:\n{text}"));
            }
        }
        for name in words(&self.text, "honours") {
            let struck = self.compile_text(&honours::without(&self.text, name), &[]);
            // A missing feature is the one error that shows a request to have mattered.
            let misses_feature = struck.report.contains("feature") || struck.report.contains("-mattr");
            let is_broken = struck.status != 0 && !misses_feature;
            if is_broken || struck.files.first().is_some_and(|file| file.1 == output) {
                return Err(format!("nothing shows that `{name}` is honoured\n{}", struck.report));
            }
        }
        if self.has("expect") { self.check_text(&text) } else { Ok(()) }
    }

    fn check_text(&self, output: &str) -> Result<(), String> {
        let actual: Vec<&str> = output.lines().map(str::trim_end).filter(|line| !line.is_empty()).collect();
        let expected: Vec<&str> = directives(&self.text, "expect").collect();
        let Some(at) = (0..actual.len().max(expected.len())).find(|&at| actual.get(at) != expected.get(at)) else {
            return Ok(());
        };
        if env::var_os("UPDATE_EXPECT").is_none() {
            let wanted = expected.get(at).unwrap_or(&"the end");
            let got = actual.get(at).unwrap_or(&"the end");
            return Err(format!("expected `{wanted}`, but got `{got}`; UPDATE_EXPECT=1 accepts the new output"));
        }
        let kept = self.text.lines().filter(|line| !line.starts_with("; expect:")).map(|line| format!("{line}\n"));
        let text: String = kept.chain(actual.iter().map(|line| format!("; expect: {line}\n"))).collect();
        // Other tests are reading the file meanwhile.
        let draft = self.path.with_extension("new");
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, &self.path)).map_err(|error| error.to_string())
    }

    fn check_run_lines(&self) -> Result<(), String> {
        let call = |line| run_lines::parse(line, &self.text).ok_or_else(|| format!("bad `run: {line}`"));
        let calls = directives(&self.text, "run").map(call).collect::<Result<Vec<_>, _>>()?;
        if !calls.is_empty() {
            calls::check(&[Module {
                name: self.name.clone(),
                source: self.text.clone(),
                flags: words(&self.text, "flags").into_iter().map(str::to_owned).collect(),
                targets: targets_of(&self.text),
                calls,
            }]);
        }
        Ok(())
    }

    fn check(&self) -> Result<(), String> {
        self.check_directives()?;
        self.check_outcome()?;
        self.check_rules()?;
        near_misses::check_all(&self.text)?;
        self.check_run_lines()
    }
}

fn main() {
    let over_all_files: [(&str, fn()); 3] = [
        ("every_rule_fires_in_some_file_test", every_rule_fires_in_some_file_test),
        ("every_fold_has_a_near_miss", near_misses::every_fold_has_one),
        ("printed_ir_reads_back_the_same_and_llvm_accepts_it", printed_ir_reads_back_the_same_and_llvm_accepts_it),
    ];
    let wholes = over_all_files.map(|(name, check)| {
        Trial::test(name, move || {
            check();
            Ok(())
        })
    });
    let files = all().into_iter().map(|test| Trial::test(test.name.clone(), move || Ok(test.check()?)));
    libtest_mimic::run(&Arguments::from_args(), files.chain(wholes).collect()).exit();
}

/// `properties/equations.rs` tries each of these on every small number.
fn is_equation(id: &str) -> bool {
    id.starts_with("algebra.")
}

fn every_rule_fires_in_some_file_test() {
    // The first stage has no earlier lines to rewrite, so no step names its rule.
    let fired: BTreeSet<String> = all().iter().flat_map(FileTest::fired).chain(["parse".to_owned()]).collect();
    // Those of C fire in `tests/c`.
    let is_idle = |id: &&str| !fired.contains(*id) && !id.starts_with("c.") && !is_equation(id);
    let idle: Vec<_> = lowerdeck::rules().iter().map(|rule| rule.id).filter(is_idle).collect();
    assert!(idle.is_empty(), "rules with no test: {idle:?}");
}

fn printed_ir_reads_back_the_same_and_llvm_accepts_it() {
    let print = |source: &[u8]| {
        let outcome = Command::parse(["-passes=verify", "-S"]).unwrap().run(source, &|| 0);
        String::from_utf8(outcome.files.first().unwrap_or_else(|| panic!("{}", outcome.report)).1.clone()).unwrap()
    };
    let assembler = support::tools::find("llvm-as");
    let scratch = support::tools::Scratch::create();
    for test in all().iter().filter(|test| !test.has("error")) {
        let printed = print(test.text.as_bytes());
        assert_eq!(print(printed.as_bytes()), printed, "{}", test.name);
        if let Some(assembler) = assembler.as_ref().filter(|_| test.has("passes")) {
            let file = scratch.write(test.path.file_name().unwrap(), printed);
            support::tools::must(std::process::Command::new(assembler).arg("-disable-output").arg(file));
        }
    }
}
