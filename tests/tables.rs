//! A faulty table of patterns fails the build, with its file, line and column.

#[path = "../core/build/patterns/mod.rs"]
mod patterns;

use crate::support::{self, tools::Scratch};
use patterns::SourceFile;
use std::process::Command;

fn compile(text: &str) -> Result<String, Vec<String>> {
    patterns::compile(&[SourceFile { name: "t.patterns".to_owned(), text: text.to_owned() }]).map(|table| table.rust)
}

#[track_caller]
fn assert_refused(text: &str, start: &str) {
    let errors = compile(text).expect_err(text);
    assert!(errors.len() == 1 && errors[0].starts_with(start), "{errors:?}");
}

#[test]
fn a_predicate_without_its_mark_is_an_unused_variable() {
    compile("v4i32 | icmp(a, b, ?eq) => d = pcmpeq ~a, b").unwrap();
    assert_refused("v4i32 | icmp(a, b, eqq) => d = pcmpeq ~a, b", "t.patterns:1:20: nothing uses `eqq`");
}

#[test]
fn a_shadowed_pattern_is_refused() {
    let general = "i32 i64 | add(a, b) => d = add ~a, b\n";
    let special = "i32 | add(a, 1) => d = inc ~a\n";
    compile(&[special, general].concat()).unwrap();
    assert_refused(
        &[general, special].concat(),
        "t.patterns:2:1: this pattern is shadowed by the one at t.patterns:1:1",
    );
}

/// Only the crate knows its words, so this checks the crate itself, with one misspelt word of each kind.
#[test]
fn a_misspelt_word_fails_the_build() {
    let scratch = Scratch::create();
    let root = support::root().join("..");
    for folder in ["core", "wasm/src", "tests/fuzz"] {
        for file in support::files(&root.join(folder), &["rs", "patterns", "toml"]) {
            scratch.write(file.strip_prefix(&root).unwrap(), std::fs::read(&file).unwrap());
        }
    }
    for file in ["Cargo.toml", "Cargo.lock", "wasm/Cargo.toml", "tests/main.rs", "tests/filetests/main.rs"] {
        scratch.write(file, std::fs::read(root.join(file)).unwrap());
    }
    let table = "core/src/target/x86_64/vector.patterns";
    let faulty = "v4i32 | icmp(a, b, ?eqq) => d = pcmpeq ~a, b\nv4i32 | addd(a, b:xmm) => d = paddd ~a, b\n";
    scratch.write(table, faulty);
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--lib", "--no-default-features", "--features=x86_64", "--manifest-path"])
        .arg(scratch.path("core/Cargo.toml"))
        .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/misspelt"))
        .env("CARGO_PROFILE_DEV_OPT_LEVEL", "0")
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success());
    for fault in [
        "1:21: `eqq` is not a predicate",
        "2:9: `addd` is not a generic opcode",
        "2:19: `xmm` is not a matcher",
        "2:31: `paddd` is not an instruction",
    ] {
        assert!(report.contains(&format!("{table}:{fault}")), "{fault}\n{report}");
    }
}
