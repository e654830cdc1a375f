//! Holds each row to its verdict. The cases of harmless and refused rows are made here from their names. An honoured
//! row needs a file test with an `honours` directive, which fails unless striking the name out changes the output.

#[cfg(test)]
use super::assembler::tools;
use crate::diagnostic::Error;
use crate::ir::Attr;
use crate::machine::requests::{Kind, MACOS, Row, Rows, SHARED, Verdict, WINDOWS};
use crate::object::FileType;
use crate::options::Options;
use crate::prelude::*;
use crate::target::{TARGETS, Target};
use std::fs;
use std::process::{Command, Stdio};

/// A module in which `name` is asked for. With `Kind::Attribute` and an empty name, it asks for nothing.
fn module(target: &Target, kind: Kind, name: &str, value: &str) -> String {
    let mut triple = target.abi.info().usual_triple.to_owned();
    let [mut convention, mut attribute, mut metadata] = [const { String::new() }; 3];
    match kind {
        Kind::Attribute if name.is_empty() => {}
        Kind::Attribute if Attr::from_word(name.as_bytes()).is_some() => attribute = keyword_with_argument(name),
        Kind::Attribute => attribute = format!("\"{name}\"=\"{value}\""),
        Kind::Feature => attribute = format!("\"target-features\"=\"+{name},+{value}\""),
        Kind::Processor => attribute = format!("\"target-cpu\"=\"{name}\""),
        Kind::Convention => convention = name.to_owned(),
        Kind::TriplePart => triple = format!("{triple}-{name}"),
        Kind::Metadata => metadata = format!("!{name} = !{{!0}}\n!0 = !{{}}"),
        Kind::ModuleFlag => {
            metadata = format!("!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !\"{name}\", !\"{value}\"}}")
        }
    }
    format!(
        "target triple = \"{triple}\"
        declare {convention} i32 @callee(i32)
        define {convention} i32 @f(i32 %x) {attribute} {{
          %y = call {convention} i32 @callee(i32 %x) {attribute}
          %z = add i32 %y, %x
          ret i32 %z
        }}
        {metadata}"
    )
}

fn keyword_with_argument(name: &str) -> String {
    let is_valid =
        |text: &String| crate::verify(format!("declare void @f() {text}"), &Options::default()).errors.is_empty();
    ["(i32)", "(8)", "(0)", "(none)", "(nan)", "(i32 0, 1)", ""]
        .map(|argument| format!("{name}{argument}"))
        .into_iter()
        .find(is_valid)
        .unwrap()
}

fn compile(source: &str) -> core::result::Result<Vec<u8>, Error> {
    crate::compile(source, &Options { emit: FileType::Object, ..Options::default() }).map(|output| output.bytes)
}

/// Each name with its row, on each target where no row of the target's own comes before it.
fn each_name(verdict: Verdict, mut visit: impl FnMut(&'static Target, &Row, &str)) {
    for &target in TARGETS {
        let own = target.isa.info().requests;
        let shared = SHARED.iter().copied().flatten().map(|row| (row, true));
        for (row, is_shared) in own.iter().map(|row| (row, false)).chain(shared).filter(|row| row.0.verdict == verdict)
        {
            let is_overridden = |name: &&str| is_shared && own.iter().any(|other| other.is_for(row.kind, name));
            row.names().filter(|name| !is_overridden(name)).for_each(|name| visit(target, row, name));
        }
    }
}

#[test]
fn what_is_harmless_changes_nothing() {
    each_name(Verdict::Harmless, |target, row, name| {
        let plain = compile(&module(target, Kind::Attribute, "", "")).unwrap();
        let asked = compile(&module(target, row.kind, name, "1"));
        assert!(asked == Ok(plain), "`{name}` on {}: {:?}", target.name(), asked.err());
    });
}

#[test]
fn what_is_refused_is_named_with_its_place_and_a_way_forward() {
    let check = |target: &'static Target, row: &Row, name: &str| {
        let Err(Error { errors, .. }) = compile(&module(target, row.kind, name, "other")) else {
            panic!("`{name}` is not refused on {}", target.name());
        };
        assert!(errors[0].text.contains(name), "`{name}`: {}", errors[0].text);
        assert!(errors[0].location.is_some() && errors[0].notes[0].contains(&row.way_forward()), "`{name}`");
        for value in row.values.iter().flat_map(|values| values.split(' ')) {
            assert!(compile(&module(target, row.kind, name, value)).is_ok(), "`{name}` with `{value}` is refused");
        }
    };
    each_name(Verdict::Refused, check);
    each_name(Verdict::Honoured, |target, row, name| row.values.iter().for_each(|_| check(target, row, name)));
}

fn names_system(row: &Row) -> bool {
    [MACOS, WINDOWS].iter().any(|system| system.names().eq(row.names()))
}

#[test]
fn no_name_of_another_system_gives_an_elf_object() {
    each_name(Verdict::Honoured, |target, row, name| {
        if names_system(row) {
            let object = compile(&format!("target triple = \"{}-unknown-{name}\"", target.name()));
            assert!(!object.is_ok_and(|bytes| bytes.starts_with(b"\x7FELF")), "`{name}` on {}", target.name());
        }
    });
}

#[test]
fn what_is_honoured_has_a_case() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/filetests/requests");
    let mut cases: Vec<(String, String)> = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let words = |directive| {
            let lines = text.lines().filter_map(move |line| line.strip_prefix(directive));
            lines.flat_map(str::split_whitespace)
        };
        let target = words("; targets: ").next().unwrap_or(TARGETS[0].name());
        cases.extend(words("; honours: ").map(|name| (target.to_owned(), name.to_owned())));
    }
    let mut missing = Vec::new();
    let mut require = |target: Option<&str>, name: &str| {
        if !cases.iter().any(|case| case.1 == name && target.is_none_or(|target| case.0 == target)) {
            missing.push(format!("`{name}` on {}", target.unwrap_or("any target")));
        }
    };
    let needs_case = |row: &&Row| row.verdict == Verdict::Honoured && !names_system(row);
    let honoured = |rows: &'static [Row]| rows.iter().filter(needs_case).flat_map(Row::names);
    SHARED.iter().copied().flat_map(honoured).for_each(|name| require(None, name));
    for target in TARGETS {
        let info = target.isa.info();
        // The variants of one instruction set share their rows, and so the cases of the first.
        let first = TARGETS.iter().find(|other| core::ptr::eq(other.isa.info().requests, info.requests)).unwrap();
        let is_free = |name: &&str| !info.features.fixed.split(',').any(|change| change.get(1..) == Some(name));
        let features = info.features.features.iter().map(|row| row.0).filter(is_free);
        honoured(info.requests).chain(features).for_each(|name| require(Some(first.name()), name));
    }
    assert!(missing.is_empty(), "no file test honours {}", missing.join(", "));
}

#[test]
fn every_keyword_attribute_has_a_row() {
    let is_known = |name| TARGETS.iter().any(|target| rows(target).knows(Kind::Attribute, name));
    let missing: Vec<_> = Attr::ALL.iter().map(|attribute| attribute.word()).filter(|name| !is_known(name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

fn rows(target: &Target) -> Rows {
    Rows { own: target.isa.info().requests, is_linked: true }
}

#[test]
fn every_feature_that_llc_lists_has_a_row() {
    let Some(llc) = tools::find("llc") else { return };
    for &target in TARGETS {
        let triple = format!("-mtriple={}", target.abi.info().usual_triple);
        let help = Command::new(&llc).args([&triple, "-mattr=help"]).stdin(Stdio::null()).output().unwrap().stderr;
        let help = String::from_utf8(help).unwrap();
        let lines = help.split("Available features").nth(1).unwrap().lines().filter(|line| line.starts_with("  "));
        let names: Vec<&str> = lines.filter_map(|line| line.split_whitespace().next()).collect();
        let is_known =
            |name: &str| target.isa.info().features.find(name).is_some() || rows(target).knows(Kind::Feature, name);
        let missing: Vec<_> = names.iter().filter(|name| !is_known(name)).collect();
        assert!(names.len() > 10 && missing.is_empty(), "{}: {missing:?}", target.name());
    }
}
