//! The fuzz targets' checks without the fuzzer, on seeded mutants of the file tests.

mod checks;
mod mutation;

use crate::support;
use std::panic;

fn passes(check: impl FnOnce() + panic::UnwindSafe) -> bool {
    panic::catch_unwind(check).is_ok()
}

#[test]
fn mutants_compile_or_are_explained() {
    let mut failures = Vec::new();
    for test in crate::support::filetests::all() {
        let code: String = test.text.split_inclusive('\n').filter(|line| !line.starts_with(';')).collect();
        for seed in (0..8).map(|round| support::seed() * 8 + round) {
            let mutant = format!("; {seed} {}\n{}", test.name, mutation::mutate(&code, seed));
            if !passes(|| checks::reader(mutant.as_bytes())) || !passes(|| checks::pipeline(mutant.as_bytes())) {
                failures.push(mutant);
            }
        }
    }
    support::assert_none(&failures);
}

#[test]
fn mutants_of_c_compile_or_are_explained() {
    let mut failures = Vec::new();
    for path in support::files(&support::root().join("c/programs"), &["c"]) {
        let code = std::fs::read_to_string(path).unwrap();
        let mutants = (0..60).map(|round| mutation::mutate(&code, support::seed() * 60 + round));
        failures.extend(mutants.filter(|mutant| !passes(|| checks::c(mutant.as_bytes()))));
    }
    support::assert_none(&failures);
}
