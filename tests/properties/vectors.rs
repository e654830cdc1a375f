//! The everyday operations on each machine's own vector types stay in vector registers, and give the right results.

use super::Random;
use super::arithmetic::Type;
use super::vector_cases::{self, Case};
use crate::support::assert_none;
use crate::support::calls::{self, Call, Module, wrap};
use crate::support::targets::TARGETS;
use lowerdeck::Command;
use num_bigint::BigInt;

const CALLS_PER_FUNCTION: usize = 3;

/// Cases that are rightly scalarised: those with one of these among their tags.
type Lacks = &'static [&'static str];

fn call(random: &mut Random, index: usize, case: &Case) -> Call {
    let (inputs, results) = (case.sample)(random);
    let arguments = inputs.map(|lanes| format!("{} {}", case.input.text(), case.input.constant(lanes.iter())));
    let Type { bits, lanes } = case.output;
    // The comment shows the function in a failure's message.
    let body = case.body.replace('\n', ";").replace('@', "");
    Call {
        text: format!("@f{index}({}) ; {body}", arguments.join(", ")),
        ty: case.output.text(),
        bits: bits * lanes.unwrap_or(1),
        expected: results.iter().rev().fold(BigInt::ZERO, |high, lane| (high << bits) | wrap(lane, bits)),
    }
}

fn check(target: &str, flags: &[&str], register_bits: u32, lacks: Lacks) {
    let mut random = Random::seeded();
    let target = TARGETS.iter().find(|own| own.name == target).unwrap();
    let mut modules = Vec::new();
    let mut failures = Vec::new();
    let mut divisions = 0;
    for bits in [8, 16, 32, 64] {
        let cases = vector_cases::all(&mut random, Type { bits, lanes: Some(register_bits / bits) });
        let mut source = String::new();
        let mut calls = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let t = case.input.text();
            let result = case.output.text();
            let body = &case.body;
            source +=
                &format!("define {result} @f{index}({t} %a, {t} %b, {t} %c) {{\n  {body}\n  ret {result} %r\n}}\n");
            calls.extend((0..CALLS_PER_FUNCTION).map(|_| call(&mut random, index, case)));
        }
        let flags: Vec<String> = flags.iter().map(|&flag| flag.to_owned()).collect();
        let explained = [&target.flags()[..], &flags, &["-explain".to_owned()]].concat();
        let report = Command::parse(explained).unwrap().run(source.as_bytes(), &|| 0).report;
        for stage in report.split("; @f").skip(1) {
            let case = &cases[stage.split_once(':').unwrap().0.parse::<usize>().unwrap()];
            let Some(step) = stage.lines().find(|line| line.starts_with("[vec.scalarize]")) else { continue };
            if case.tags.contains(&"division") {
                divisions += 1;
            } else if !case.tags.iter().any(|tag| lacks.contains(tag)) {
                failures.push(format!("{}\n{step}", case.body));
            }
        }
        modules.push(Module { name: format!("lanes of {bits} bits"), source, flags, targets: vec![target], calls });
    }
    calls::check(&modules);
    assert_none(&failures);
    assert!(divisions > 0, "no machine divides integer vectors, so those steps should have been seen");
}

#[test]
fn sse2() {
    check("x86_64", &[], 128, &["round", "long-float"]);
}

#[test]
fn sse4_2() {
    check("x86_64", &["-mattr=+sse4.2"], 128, &["long-float"]);
}

#[test]
fn avx2_on_128_bits() {
    check("x86_64", &["-mattr=+avx2"], 128, &["long-float"]);
}

#[test]
fn avx2_on_256_bits() {
    check("x86_64", &["-mattr=+avx2"], 256, &["long-float"]);
}

#[test]
fn aarch64() {
    check("aarch64", &[], 128, &[]);
}

#[test]
fn armv7() {
    check("armv7", &["-mattr=+flush-subnormals"], 128, &["double", "round", "float-division"]);
}

#[test]
fn wasm32() {
    check("wasm32", &["-mattr=+simd128"], 128, &["long-float"]);
}
