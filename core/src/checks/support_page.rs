//! Keeps `docs/support.md` equal to the tables. `UPDATE_EXPECT=1 cargo test support_page` rewrites it.

use crate::codegen::lower::signatures::is_public;
use crate::ir::Intrinsic;
use crate::mir::{Features, Ty};
use crate::options::Options;
use crate::prelude::*;
use crate::target::{TARGETS, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::{env, fs};

const INTRODUCTION: &str = "# Support

Generated from the tables. Intrinsics are named without `llvm.` and without their type suffixes.
[Targets](targets.md) has each target's limits.
";

/// Quoted names as a paragraph.
fn paragraph(names: impl IntoIterator<Item = impl core::fmt::Display>) -> String {
    let mut lines = vec![String::new()];
    for name in names.into_iter().map(|name| format!("`{name}`")) {
        match lines.last_mut() {
            Some(line) if line.len() + name.len() < 120 => *line = format!("{line} {name}").trim_start().to_owned(),
            _ => lines.push(name),
        }
    }
    lines.join("\n") + "\n"
}

/// A module that calls an intrinsic, with these for its integer overloads and for its first and its other pointer
/// arguments.
fn sample(intrinsic: Intrinsic, int: &'static str, pointers: [&str; 2]) -> Option<String> {
    let (result, params) = intrinsic.signature().split_once(" <-")?;
    let results: Vec<&str> = result.trim_matches(['{', '}']).split(',').collect();
    let terms = || params.split_whitespace().filter(|&term| term != "...").map(|term| term.trim_start_matches('!'));
    let has_vector = intrinsic.signature().contains("vector");
    let overload = |term: &str| match term {
        "int" | "any" => Some(int),
        "fp" => Some("double"),
        "pointers" if has_vector => Some("<4 x ptr>"),
        "pointer" | "pointers" => Some("ptr"),
        "vector~0" if result == "fpvector" => Some("<4 x float>"),
        "vector" | "vector~0" | "intvector" => Some("<4 x i32>"),
        "fpvector" => Some("<4 x float>"),
        _ => None,
    };
    let overloads: Vec<&str> = results.iter().copied().chain(terms()).filter_map(overload).collect();
    let ty = |term: &'static str| match term.split_once('#') {
        Some(("", index)) => overloads[index.parse::<usize>().unwrap()],
        Some(("lane", _)) => overloads[0].trim_start_matches("<4 x ").trim_end_matches('>'),
        Some(_) => ["i1", "<4 x i1>"][usize::from(has_vector)],
        None => overload(term).unwrap_or(term),
    };
    let argument = |(place, ty): (usize, &str)| match ty {
        "ptr" => format!("ptr {}", pointers[place.min(1)]),
        "metadata" => "metadata !{}".to_owned(),
        _ => format!("{ty} zeroinitializer"),
    };
    let result = match results[..] {
        [only] => ty(only).to_owned(),
        _ => format!("{{{}}}", list(results.iter().copied().map(ty))),
    };
    let types = list(terms().map(ty));
    let arguments = list(terms().map(ty).enumerate().map(argument));
    let rest = if params.ends_with("...") { [", ...", "..."][usize::from(types.is_empty())] } else { "" };
    Some(format!(
        "@plain = global ptr null\n@own = thread_local global ptr null\ndeclare {result} @llvm.{intrinsic}({types}{rest})
        define void @f(...) gc \"shadow-stack\" {{\n%slot = alloca ptr
        call {result} ({types}{rest}) @llvm.{intrinsic}({arguments})\nret void\n}}"
    ))
}

fn generic_intrinsics(page: &mut String) {
    let mut everywhere = BTreeSet::new();
    let mut table = String::new();
    for &intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.is_checked()) {
        let pointers = [["%slot"; 2], ["%slot", "@plain"], ["@plain"; 2], ["@own"; 2]];
        let choices = ["i32", "i64"].into_iter().flat_map(|int| pointers.map(|at| (int, at)));
        let samples = choices.filter_map(|(int, pointer)| sample(intrinsic, int, pointer));
        let samples: Vec<_> =
            samples.filter(|text| crate::verify(text, &Options::default()).errors.is_empty()).collect();
        assert!(!samples.is_empty(), "no sample call of `{intrinsic}` is valid");
        let compiles = |target: &&'static Target| {
            let options = Options { target: Some(target.name().into()), opt_level: 0, ..Options::default() };
            samples.iter().any(|text| crate::compile(text, &options).is_ok())
        };
        let cells: Vec<&str> = TARGETS.iter().map(|target| if compiles(target) { "yes" } else { "no" }).collect();
        if cells.contains(&"no") {
            put!(table, "| `{intrinsic}` | {} |\n", cells.join(" | "));
        } else {
            everywhere.insert(intrinsic.word());
        }
    }
    put!(*page, "\n## Generic intrinsics\n\nA sample call of each of these compiles on every target:\n\n");
    put!(*page, "{}\nThe rest:\n\n| Intrinsic |", paragraph(everywhere));
    TARGETS.iter().for_each(|target| put!(*page, " {} |", target.name()));
    put!(*page, "\n|---|{}\n{table}", "---|".repeat(TARGETS.len()));
}

/// The flag for these features, without the ones that the baseline or another of them implies.
fn flag(target: &Target, needed: Features) -> String {
    let table = &target.isa.info().features;
    let implied = |name| table.apply(Features::NONE, name).0 & !table.find(name).unwrap().0;
    let given = table.names(needed).fold(table.baseline().0, |all, name| all | implied(name));
    table.names(Features(needed.0 & !given)).map(|name| format!("+{name}")).collect::<Vec<_>>().join(",")
}

/// The first feature with which a register holds this type.
fn register_feature(target: &Target, ty: Ty) -> Option<Features> {
    let table = &target.isa.info().features;
    let each = table.features.iter().filter_map(|row| table.find(row.0));
    [Features::NONE]
        .into_iter()
        .chain(each)
        .find(|own| target.isa.is_register_type(Features(own.0 | table.baseline().0), ty))
}

fn by_flag(
    page: &mut String,
    heading: &str,
    groups: BTreeMap<String, impl IntoIterator<Item = impl core::fmt::Display>>,
) {
    put!(*page, "\n### {heading}\n");
    for (flag, names) in groups {
        let needs = if flag.is_empty() { "Always".to_owned() } else { format!("With `-mattr={flag}`") };
        put!(*page, "\n{needs}:\n{}", paragraph(names));
    }
}

fn vector_types(target: &Target) -> BTreeMap<String, Vec<Ty>> {
    let lanes = [Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F32, Ty::F64];
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for ty in [128, 256].into_iter().flat_map(|bits| lanes.map(|lane| lane.vector(bits / lane.bits()))) {
        register_feature(target, ty).inspect(|&needed| groups.entry(flag(target, needed)).or_default().push(ty));
    }
    groups
}

fn target_intrinsics(target: &'static Target) -> BTreeMap<String, BTreeSet<&'static str>> {
    let info = target.isa.info();
    let mut needs: BTreeMap<&str, Features> =
        info.intrinsics.iter().flat_map(|row| row.0.split(' ')).map(|name| (name, Features::NONE)).collect();
    for intrinsic in info.patterns.intrinsics {
        for &name in intrinsic.names {
            // Where a row serves several widths, a name from a later extension needs that extension.
            let least = intrinsic
                .candidates()
                .map(|entry| entry.features)
                .min_by_key(|features| features.0)
                .unwrap_or_default();
            let family = info.features.apply(Features::NONE, name.split('.').nth(1).unwrap_or_default());
            needs.insert(name, if family.contains(least) { family } else { least });
        }
    }
    let mut groups = BTreeMap::<_, BTreeSet<_>>::new();
    for (name, needed) in needs.into_iter().filter(|entry| is_public(target.isa, entry.0)) {
        groups.entry(flag(target, needed)).or_default().insert(name);
    }
    groups
}

#[test]
fn the_support_page_is_current() {
    let mut page = INTRODUCTION.to_owned();
    generic_intrinsics(&mut page);
    for &target in TARGETS {
        put!(page, "\n## {}\n", target.name());
        by_flag(&mut page, "Vector types in registers", vector_types(target));
        by_flag(&mut page, "Intrinsics", target_intrinsics(target));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/support.md");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "UPDATE_EXPECT=1 rewrites docs/support.md");
}
