//! What the tests share.

#![allow(dead_code, reason = "each of the two test programs needs only some of this")]

pub mod calls;
pub mod filetests;
pub mod targets;
pub mod tools;

use std::fs;
use std::path::{Path, PathBuf};

/// The `tests` folder.
pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("tests")
}

/// What random cases start from: `TEST_SEED`, or else 1.
pub fn seed() -> u64 {
    std::env::var("TEST_SEED").map_or(1, |seed| seed.parse().expect("TEST_SEED is a number"))
}

/// The files under a folder that have one of these extensions, sorted.
pub fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            found.extend(files(&path, extensions));
        } else if extensions.iter().any(|&wanted| path.extension().is_some_and(|extension| extension == wanted)) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// The values of the comments `; name: value` or `// name: value` that start a line.
pub fn directives<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| {
        let value = line.strip_prefix("; ").or(line.strip_prefix("// "))?.strip_prefix(name)?.strip_prefix(':')?;
        Some(value.strip_prefix(' ').unwrap_or(value))
    })
}

/// The words of every directive with this name.
pub fn words<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    directives(text, name).flat_map(str::split_whitespace).collect()
}

/// Fails with the first few of these, if there are any.
#[track_caller]
pub fn assert_none(failures: &[String]) {
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures[..failures.len().min(40)].join("\n"));
}
