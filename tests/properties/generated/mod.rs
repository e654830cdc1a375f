//! Whole random programs without undefined behaviour. Every target, selector, level and pass must keep the result that
//! clang's code gives.

mod expressions;
mod functions;
mod structured;

use super::{Random, module};
use crate::support::calls::{self, Call, Module};
use crate::support::targets::TARGETS;
use num_bigint::BigInt;

const CALLS: usize = 3;

const PASSES: &str = "mem2reg instcombine simplifycfg inline sroa sccp gvn constraint-elimination tailcallelim \
    loop-rotate licm loop-unroll dse adce indvars tail-calls";

/// Programs, each with calls and with the results that clang's code gives. None, after a visible skip, without clang.
fn with_results(random: &mut Random, count: usize, program: fn(&mut Random, &str) -> String) -> Vec<Module> {
    let Some(reference) = TARGETS[0].toolchain() else { return Vec::new() };
    let programs: Vec<String> = (0..count).map(|index| program(random, &format!("p{index}"))).collect();
    let calls: Vec<(usize, BigInt)> = (0..count * CALLS).map(|call| (call / CALLS, random.integer(64))).collect();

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
    modules
}

#[test]
fn programs_agree_everywhere() {
    calls::check(&with_results(&mut Random::seeded(), 8, functions::program));
}

#[test]
fn optimised_programs_agree_everywhere() {
    calls::check_by(&with_results(&mut Random::seeded(), 24, structured::program), &[["-O2", "-global-isel=1"]]);
}

/// Each pass gets what the one before it left, in an order that no schedule has.
#[test]
fn each_pass_keeps_the_results() {
    let mut random = Random::seeded();
    let mut programs = with_results(&mut random, 8, structured::program);
    programs.extend(with_results(&mut random, 2, functions::program));
    let mut stages = Vec::new();
    for Module { mut source, calls, .. } in programs {
        let mut passes: Vec<&str> = PASSES.split(' ').chain(PASSES.split(' ')).collect();
        while !passes.is_empty() {
            let pass = passes.swap_remove(random.below(passes.len() as u32) as usize);
            let name = format!("{source}after {pass}");
            let optimized = lowerdeck::optimize(&source, &TARGETS[0].options(&[&format!("-passes={pass}")]));
            let optimized = optimized.unwrap_or_else(|error| panic!("{name}: {error}"));
            source = optimized.text;
            if !optimized.steps.is_empty() {
                let targets = vec![&TARGETS[0]];
                stages.push(Module { name, targets, ..module(source.clone(), calls.clone()) });
            }
        }
    }
    calls::check_by(&stages, &[["-O0", "-global-isel=1"]]);
}
