//! Each `.c` or `.ll` file here is a program that must print the `.out` file beside it, as an object and through
//! assembly, at every level, under both selectors. Comments that start a line steer it: `targets: NAME...` limits
//! where it runs, `cflags: FLAG...` go to clang, and `peer: FLAG...` links in a copy that clang alone compiled with
//! those flags.

use crate::support::targets::{PATHS, TARGETS, Target, Toolchain, targets_of};
use crate::support::tools::must;
use crate::support::{self, assert_none, words};
use std::fs;
use std::path::Path;

fn failures(path: &Path, toolchain: &Toolchain) -> Vec<String> {
    let Toolchain { target, scratch, .. } = toolchain;
    let text = fs::read_to_string(path).unwrap();
    let mut failures = Vec::new();
    if !targets_of(&text).iter().any(|own| own.name == target.name) {
        return failures;
    }
    let expected = fs::read_to_string(path.with_extension("out")).unwrap();
    let clang = |flags: &[&str], output: &Path| {
        must(toolchain.clang().args(words(&text, "cflags")).args(flags).arg(path).arg("-o").arg(output))
    };
    let peer_flags = words(&text, "peer");
    let peer = (!peer_flags.is_empty()).then(|| scratch.path("peer.o"));
    if let Some(peer) = &peer {
        clang(&[&["-O2", "-c"], &peer_flags[..]].concat(), peer);
    }
    for [level, selector] in PATHS {
        let is_ir = path.extension().is_some_and(|extension| extension == "ll");
        let module = if is_ir { text.clone() } else { clang(&[level, "-S", "-emit-llvm"], Path::new("-")) };
        // The text for wasm32 is a whole module, which the package's tests assemble and run.
        let outputs = [("-filetype=obj", "main.o"), ("-filetype=asm", "main.s")];
        for (file_type, file) in
            outputs.into_iter().take(if target.name == "wasm32" || selector.ends_with('0') { 1 } else { 2 })
        {
            let run = target.compile(&module, &[level, selector, file_type]).map(|code| {
                toolchain.link_and_run(&[scratch.write(file, code)].into_iter().chain(peer.clone()).collect::<Vec<_>>())
            });
            let why = match run {
                Ok(run) if run.failure.is_none() && run.stdout == expected => continue,
                Ok(run) => format!("ended with {} and printed:\n{}", run.failure.as_deref().unwrap_or("0"), run.stdout),
                Err(error) => error.to_string(),
            };
            failures.push(format!("{} {} {level} {selector} {file_type}: {why}", path.display(), target.name));
        }
    }
    failures
}

#[test]
fn programs_print_what_is_expected() {
    let programs = support::files(&support::root().join("programs"), &["c", "ll"]);
    assert!(!programs.is_empty());
    let mut found = Vec::new();
    for toolchain in TARGETS.iter().filter_map(Target::toolchain) {
        found.extend(programs.iter().flat_map(|program| failures(program, &toolchain)));
    }
    assert_none(&found);
}
