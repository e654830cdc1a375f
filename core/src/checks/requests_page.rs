//! Keeps `docs/requests.md` equal to the rows. `UPDATE_EXPECT=1 cargo test requests` rewrites it.

use crate::machine::requests::{Kind, Row, SHARED, Verdict};
use crate::prelude::*;
use crate::target::TARGETS;
use std::{env, fs};

const INTRODUCTION: &str = "# What IR can ask for

Generated from the tables. Each attribute, target feature, module flag, calling convention and part of a triple that
LLVM 22 gives a meaning is honoured, harmless, or refused with a located error. A name that is not here for a target
means nothing on it, and is ignored as `llc` ignores it. A calling convention that is not here is refused.

A row marked † holds only for code that is linked. A stand-alone wasm module, which is what `run` makes, has no other
code around it, so it takes those requests and every convention. In the name of a module flag, `_` may stand for a space.
";

fn quoted(names: &str) -> String {
    names.split_ascii_whitespace().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(" ")
}

fn table<'r>(mut page: &mut String, rows: impl Iterator<Item = &'r Row>) {
    page.push_str("\n| Kind | Names | Verdict | How, why, or what to do |\n|---|---|---|---|\n");
    for row in rows {
        let verdict = match (row.verdict, row.values.map(quoted)) {
            (Verdict::Harmless, _) => "Harmless".to_owned(),
            (Verdict::Honoured, None) => "Honoured".to_owned(),
            (Verdict::Honoured, Some(values)) => format!("Honoured as {values}"),
            (Verdict::Refused, None) => "Refused".to_owned(),
            (Verdict::Refused, Some(others)) if row.kind == Kind::Feature => format!("Refused without one of {others}"),
            (Verdict::Refused, Some(values)) => format!("Refused unless {values}"),
        };
        let mark = if row.needs_linker { " †" } else { "" };
        put!(page, "| {} | {} | {verdict}{mark} | {} |\n", row.kind, quoted(row.names), row.reason);
    }
}

#[test]
fn the_page_of_requests_is_current() {
    let mut page = format!("{INTRODUCTION}\n## Every target\n");
    table(&mut page, SHARED.iter().copied().flatten());
    for target in TARGETS {
        let info = target.isa.info();
        let features: Vec<&str> = info.features.features.iter().map(|row| row.0).collect();
        put!(page, "\n## {}\n\nThese features are honoured, whether added or removed:\n", target.name());
        put!(page, "{}\n", quoted(&features.join(" ")));
        table(&mut page, info.requests.iter());
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/requests.md");
    if env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == page, "UPDATE_EXPECT=1 rewrites docs/requests.md");
}
