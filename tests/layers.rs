//! A module of `core` imports only from the rows above its own, and no two parts of a layer import each other.

use crate::support::{self, assert_none};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

/// Each row may use those above it, but for what it must not know.
const LAYERS: &[(&[&str], &[&str])] = &[
    (&["prelude", "support", "diagnostic", "trace"], &[]),
    (&["ir"], &[]),
    (&["c"], &[]),
    (&["optimize"], &["c"]),
    (&["mir"], &["optimize", "c"]),
    (&["object"], &["ir", "optimize", "c", "mir"]),
    (&["machine"], &["optimize", "c"]),
    (&["codegen"], &["optimize", "c"]),
    (&["target"], &["optimize", "c"]),
    (&["simulate"], &["ir", "optimize", "c", "codegen", "target"]),
    (&["options", "outline"], &[]),
    (&["pipeline"], &[]),
    (&["cli", "lib", "bin", "checks"], &[]),
];

/// The paths that start at `crate::` in the code of a file, down to their second name.
fn imports(text: &str) -> Vec<Vec<&str>> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';

    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//") && !line.contains("crate::seeded()"));
    let mut paths = Vec::new();
    for rest in lines.flat_map(|line| line.split("crate::").skip(1)) {
        let (first, after) = rest.split_at(rest.find(|c| !is_name(c)).unwrap_or(rest.len()));
        let seconds = match after.strip_prefix("::{") {
            Some(group) => group.split('}').next().unwrap().split(',').collect(),
            None => vec![after.trim_start_matches("::")],
        };
        paths.extend(seconds.iter().map(|second| vec![first, second.trim().split(|c| !is_name(c)).next().unwrap()]));
    }
    paths
}

/// Each file's module path, with its text.
fn sources() -> Vec<(Vec<String>, String)> {
    let root = support::root().join("../core/src");
    let files = support::files(&root, &["rs"]).into_iter().filter(|path| !path.ends_with("encoding_tests.rs"));
    let source = |path: std::path::PathBuf| {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        (module.iter().map(|part| part.display().to_string()).collect(), fs::read_to_string(&path).unwrap())
    };
    files.map(source).collect()
}

fn upward_imports(module: &str, text: &str) -> Vec<String> {
    let row = |name: &str| LAYERS.iter().position(|layer| layer.0.contains(&name));
    let own = row(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
    // What is in no row is an item of `lib.rs`.
    let is_forbidden = |name: &str| row(name).or(row("lib")) > Some(own) || LAYERS[own].1.contains(&name);
    imports(text).iter().filter(|path| is_forbidden(path[0])).map(|path| path.join("::")).collect()
}

#[test]
fn no_module_imports_from_below() {
    assert_eq!(upward_imports("mir", "use crate::target::Target;\nuse crate::ir::Op;"), ["target::Target"]);
    let faults = |(module, text): &(Vec<String>, String)| {
        upward_imports(&module[0], text)
            .iter()
            .map(|path| format!("{} uses {path}", module.join("/")))
            .collect::<Vec<_>>()
    };
    assert_none(&sources().iter().flat_map(faults).collect::<Vec<_>>());
}

#[test]
fn stages_and_targets_form_no_cycle() {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (module, text) in sources().iter().filter(|source| matches!(&*source.0[0], "codegen" | "target")) {
        let others = imports(text).into_iter().filter(|path| path[0] == module[0] && path[1] != module[1]);
        uses.entry(module[..2].join("::")).or_default().extend(others.map(|path| path.join("::")));
    }
    assert!(uses["codegen::select"].contains("codegen::flags"));
    // Peel off what imports nothing that is left. A cycle never comes off.
    while let Some(leaf) = uses.iter().find(|(_, used)| used.iter().all(|other| !uses.contains_key(other))) {
        uses.remove(&leaf.0.clone());
    }
    assert!(uses.is_empty(), "{uses:#?}");
}
