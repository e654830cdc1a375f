//! The library's promises: about traces, over every file test that compiles, and about the forms that input may take.

use crate::support::filetests::{self, FileTest};
use crate::support::targets::{PATHS, TARGETS, targets_of};
use crate::support::{assert_none, files, root, words};
use lowerdeck::{Command, Line, Options, Trace};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::LazyLock;

pub const TWICE: &str = "; café\ndefine i32 @twice(i32 %x) {\n  %r = add i32 %x, %x\n  ret i32 %r\n}\n";

/// Every file test that compiles, on each of its targets and by each path: a label, its text and its flags.
fn compilations() -> Vec<(String, String, Vec<String>)> {
    let mut all = Vec::new();
    let compiles = |test: &&FileTest| !test.has("error") && (!test.has("passes") || test.name.starts_with("optimiser"));
    for test in filetests::all().iter().filter(compiles) {
        for (target, path) in targets_of(&test.text).iter().flat_map(|target| PATHS.map(|path| (target, path))) {
            let own = words(&test.text, "flags").into_iter().chain(path).map(str::to_owned);
            let label = format!("{} {} {path:?}", test.name, target.name);
            all.push((label, test.text.clone(), target.flags().into_iter().chain(own).collect()));
        }
    }
    all.extend(lessons());
    all
}

/// The lessons that compile to the end, each with its own options.
fn lessons() -> impl Iterator<Item = (String, String, Vec<String>)> {
    files(&root().join("../www/lessons"), &["json"]).into_iter().filter_map(|path| {
        let lesson: serde_json::Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let lines: Vec<&str> = lesson["source"].as_array()?.iter().filter_map(|line| line.as_str()).collect();
        let config = &lesson["config"];
        let mut flags = vec![format!("-march={}", config["target"].as_str()?)];
        flags.extend(config["language"].as_str().map(|language| format!("-x={language}")));
        flags.extend(config["features"].as_str().map(|features| format!("-mattr={features}")));
        flags.extend(config["optLevel"].as_u64().map(|level| format!("-O{level}")));
        Some((lesson["id"].to_string(), lines.join("\n"), flags))
    })
}

/// The trace of each function of each compilation, with its label and its source. All the checks share them.
static TRACES: LazyLock<Vec<(String, String, Trace)>> = LazyLock::new(|| {
    let mut traces = Vec::new();
    for (label, source, flags) in compilations() {
        let mut options = Options::default();
        options.apply_flags(flags).unwrap();
        let first = lowerdeck::trace(&source, &options);
        for function in first.functions.iter().skip(1) {
            options.function = Some(function.clone());
            traces.push((label.clone(), source.clone(), lowerdeck::trace(&source, &options)));
            assert_eq!(&traces[traces.len() - 1].2.function, function, "{label}");
        }
        traces.extend((!first.functions.is_empty()).then_some((label, source, first)));
    }
    traces
});

/// Gives `check` each function's trace; it returns the first thing that is wrong.
pub fn check_traces(check: impl Fn(&Trace, &str) -> Option<String>) {
    let failure = |(label, source, trace): &(String, String, Trace)| {
        assert_eq!(trace.errors, [], "{label}");
        check(trace, source).map(|why| format!("{label} @{}: {why}", trace.function))
    };
    assert_none(&TRACES.iter().filter_map(failure).collect::<Vec<_>>());
}

fn by_id(lines: &[Arc<Line>]) -> BTreeMap<u32, &str> {
    lines.iter().map(|line| (line.id, line.text.as_str())).collect()
}

#[test]
fn replaying_a_stages_steps_gives_its_lines() {
    check_traces(|trace, _| {
        trace.stages.array_windows().find_map(|[before, stage]| {
            let mut lines = by_id(&before.lines);
            for step in &stage.steps {
                if let Some(line) = step.removed.iter().find(|line| lines.remove(&line.id).is_none()) {
                    return Some(format!("{} removes `{}`, which is not there", step.rule, line.text));
                }
                lines.extend(by_id(&step.added));
            }
            (lines != by_id(&stage.lines)).then(|| format!("the steps of {} give other lines", stage.id))
        })
    });
}

#[test]
fn steps_name_listed_rules_and_explain_themselves() {
    let rules = lowerdeck::rules();
    check_traces(|trace, _| {
        let mut steps = trace.stages.iter().flat_map(|stage| &stage.steps);
        let bad = steps.find(|step| step.explanation.is_empty() || rules.iter().all(|rule| rule.id != step.rule));
        bad.map(|step| format!("{step:?}"))
    });
}

#[test]
fn every_encoded_line_has_source_lines_or_a_cause() {
    check_traces(|trace, source| {
        let lines = 1..=source.lines().count() as u32;
        let is_placed = |line: &&Arc<Line>| {
            (line.cause.is_some() || !line.source_lines.is_empty())
                && line.source_lines.iter().all(|number| lines.contains(number))
        };
        let encoded: Vec<_> = trace.stages.last().unwrap().lines.iter().filter(|line| line.bytes.is_some()).collect();
        assert!(!encoded.is_empty(), "@{} has no code", trace.function);
        encoded.into_iter().find(|line| !is_placed(line)).map(|line| format!("{line:?}"))
    });
}

#[test]
fn fields_cover_each_bit_of_an_instruction_once() {
    check_traces(|trace, _| {
        trace.stages.last().unwrap().lines.iter().find_map(|line| {
            let fields = line.fields.iter().flatten();
            let mut bits: Vec<u32> = fields.flat_map(|field| field.offset..field.offset + field.bits).collect();
            bits.sort_unstable();
            (!bits.into_iter().eq(0..8 * line.bytes.as_ref()?.len() as u32)).then(|| format!("{line:?}"))
        })
    });
}

#[test]
fn tracing_never_changes_the_bytes() {
    for (label, source, flags) in compilations() {
        let [plain, traced] = ["-explain=0", "-explain"].map(|explain| {
            let flags = flags.iter().map(String::as_str).chain(["-filetype=obj", explain]);
            Command::parse(flags).unwrap().run(source.as_bytes(), &|| 0).files
        });
        assert!(!plain.is_empty() && plain == traced, "{label}");
    }
}

#[test]
fn untidy_input_compiles_as_if_clean() {
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{FEFF}{TWICE}").encode_utf16().flat_map(unit).collect();
    let forms: [(&str, Vec<u8>); 8] = [
        ("CRLF", TWICE.replace('\n', "\r\n").into()),
        ("a byte-order mark", format!("\u{FEFF}{TWICE}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("Latin-1", TWICE.chars().map(|letter| letter as u8).collect()),
        ("non-breaking spaces", TWICE.replace(' ', "\u{A0}").into()),
        ("a fence", format!("```llvm\n{TWICE}```\n").into()),
        ("references that were cut away", TWICE.replace(") {", ") #0 {").replace(", %x", ", %x, !dbg !7").into()),
    ];
    let clean = TARGETS[0].compile(TWICE, &[]).unwrap();
    for (name, source) in forms {
        assert_eq!(TARGETS[0].compile(source, &[]).as_ref(), Ok(&clean), "{name}");
    }
}

#[test]
fn what_is_not_ir_is_named() {
    let cases: [(&[u8], &str); 3] = [
        (b"BC\xC0\xDE\x35\x14\0\0", "bitcode"),
        ("@s = constant [1 x i8] c\u{201C}a\u{201D}".as_bytes(), "quote"),
        (b"1 define void @f() {\n2   ret void\n3 }\n", "line number"),
    ];
    for (source, cause) in cases {
        let error = TARGETS[0].compile(source, &[]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn columns_count_utf16_units() {
    let errors = lowerdeck::verify("@\"😀\" = global ptr @missing", &Options::default()).errors;
    let location = errors[0].location.as_ref().unwrap();
    assert_eq!((errors[0].id, location.line, location.column, location.length), ("undefined", 1, 20, 8));
}

#[test]
fn deep_nesting_is_refused_briefly() {
    let source = format!("@g = external global {}i8{}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    let error = TARGETS[0].compile(source, &[]).unwrap_err();
    assert_eq!(error.errors[0].id, "limit");
    assert!(error.to_string().contains("256") && error.to_string().len() < 16 << 10);
}

#[test]
fn input_cut_short_gets_a_verdict_and_never_an_internal_error() {
    for test in filetests::all().iter().filter(|test| test.has("passes") && !test.has("declines")) {
        for length in (0..test.text.find("; expect:").unwrap_or(test.text.len())).step_by(3) {
            let verdict = lowerdeck::verify(&test.text.as_bytes()[..length], &Options::default());
            assert!(verdict.errors.iter().all(|error| error.id != "internal"), "{} at {length}", test.name);
        }
    }
}

#[test]
fn only_optional_rules_can_be_disabled() {
    for rule in lowerdeck::rules() {
        let result = TARGETS[0].compile(TWICE, &["-disable-rule", rule.id]);
        assert_eq!(result.is_ok(), rule.optional, "{}", rule.id);
    }
}

#[test]
fn a_triple_whose_abi_is_missing_is_refused_with_a_fix_that_works() {
    for (triple, linux) in [
        ("armv7-linux-gnueabi", "armv7-linux-gnueabihf"),
        ("armv7-unknown-linux", "armv7-linux-gnueabihf"),
        ("armv7a-linux-androideabi21", "armv7-linux-gnueabihf"),
        ("arm64-apple-ios17.0.0", "aarch64-linux-gnu"),
        ("aarch64-pc-windows-msvc19.33.0", "aarch64-linux-gnu"),
        ("x86_64-unknown-linux-gnux32", "x86_64-linux-gnu"),
    ] {
        let source = format!("target triple = \"{triple}\"\n{TWICE}");
        let compile = |flags: &[&str]| {
            let mut options = Options::default();
            options.apply_flags(flags).unwrap();
            lowerdeck::compile(&source, &options)
        };
        let bare = format!("-march={}", triple.split('-').next().unwrap());
        for flags in [&[][..], &[bare.as_str()], &["-filetype=obj"]] {
            let error = compile(flags).unwrap_err().errors.remove(0);
            assert_eq!((error.id, error.location.unwrap().line), ("target-mismatch", 1), "{triple}");
            assert_eq!(error.fix.map(|fix| (fix.kind, fix.text)), Some(("target", linux.to_owned())));
        }
        let warnings = compile(&[&format!("-mtriple={linux}")]).unwrap().warnings;
        assert!(warnings[0].text.contains(triple), "{warnings:?}");
        assert!(compile(&["-march=wasm32", "-filetype=wasm"]).is_ok(), "{triple}");
    }
}

#[test]
fn a_triple_without_a_back_end_is_traced_as_far_as_the_combiner() {
    let trace = lowerdeck::trace(format!("target triple = \"nvptx64-nvidia-cuda\"\n{TWICE}"), &Options::default());
    assert_eq!(trace.stages.iter().map(|stage| stage.id).collect::<Vec<_>>(), ["parse", "mem2reg", "instcombine"]);
    assert!(matches!(&trace.errors[..], [error] if error.text.contains("no back end")), "{:?}", trace.errors);
}
