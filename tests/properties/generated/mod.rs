//! Whole random programs without undefined behaviour. Every target, selector and level must give the result that
//! clang's code gives.

mod expressions;
mod functions;

use super::{Random, module};
use crate::support::calls::{self, Call};
use crate::support::targets::TARGETS;
use num_bigint::BigInt;

const PROGRAMS: usize = 8;
const CALLS: usize = 3;

#[test]
fn programs_agree_everywhere() {
    let Some(reference) = TARGETS[0].toolchain() else { return };
    let mut random = Random::seeded();
    let programs: Vec<String> =
        (0..PROGRAMS).map(|index| functions::program(&mut random, &format!("p{index}"))).collect();
    let calls: Vec<(usize, BigInt)> = (0..PROGRAMS * CALLS).map(|call| (call / CALLS, random.integer(64))).collect();

    let print = |(index, input): &(usize, BigInt)| {
        format!("  u64 p{index}(u64);\n  printf(\"%llu\\n\", p{index}({input}u));\n")
    };
    let main = format!(
        "#include <stdio.h>\ntypedef unsigned long long u64;\nint main(void) {{\n{}}}\n",
        calls.iter().map(print).collect::<String>()
    );
    let inputs = [reference.scratch.write("main.c", main), reference.scratch.write("programs.ll", programs.concat())];
    let run = reference.link_and_run(&inputs);
    assert_eq!((run.failure, run.stdout.lines().count()), (None, calls.len()));

    let mut modules: Vec<_> = programs.into_iter().map(|source| module(source, Vec::new())).collect();
    for ((index, input), result) in calls.iter().zip(run.stdout.lines()) {
        let text = format!("@p{index}(i64 {input})");
        let expected = result.parse().unwrap();
        modules[*index].calls.push(Call { text, ty: "i64".to_owned(), bits: 64, expected });
    }
    calls::check(&modules);
}
