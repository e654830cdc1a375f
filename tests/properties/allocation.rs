//! Tangled control flow with many values live, which phis shuffle and calls interrupt, on few registers and on all.

use super::{Random, module};
use crate::support::calls::{self, Call, Module};
use std::fmt::Write;

const FUEL: u32 = 40;

struct Block {
    /// `variables[to] = operation(variables[a], variables[b])`
    updates: Vec<(usize, &'static str, usize, usize)>,
    /// The variable whose low bit picks the exit; each exit's block, and the variable that each of its phis gets.
    tested: usize,
    exits: [(usize, Vec<usize>); 2],
}

fn random_blocks(random: &mut Random, variables: u32, count: u32) -> Vec<Block> {
    let block = |_| {
        let variable = |random: &mut Random| random.below(variables) as usize;
        let mut updates = Vec::new();
        for _ in 0..random.below(5) {
            let operation = random.pick(&["add", "sub", "xor", "mul", "rotate", "divide", "call"]);
            updates.push((variable(random), operation, variable(random), variable(random)));
        }
        let exits = [(); 2].map(|()| {
            let mut sources: Vec<usize> = (0..variables as usize).collect();
            (0..random.below(3)).for_each(|_| sources.swap(variable(random), variable(random)));
            (random.below(count) as usize, sources)
        });
        Block { updates, tested: variable(random), exits }
    };
    (0..count).map(block).collect()
}

fn evaluate(blocks: &[Block], mut variables: Vec<u32>) -> u32 {
    let mut block = &blocks[0];
    for _ in 0..FUEL {
        for &(to, operation, a, b) in &block.updates {
            let a = variables[a];
            let b = variables[b];
            variables[to] = match operation {
                "add" => a.wrapping_add(b),
                "sub" => a.wrapping_sub(b),
                "xor" => a ^ b,
                "mul" => a.wrapping_mul(b | 1),
                "rotate" => a.rotate_left(b),
                "divide" => a / (b & 7 | 1),
                _ => a.wrapping_mul(31) ^ b,
            };
        }
        let (next, sources) = &block.exits[variables[block.tested] as usize & 1];
        block = &blocks[*next];
        variables = sources.iter().map(|&source| variables[source]).collect();
    }
    variables.iter().fold(0, |sum, value| sum.wrapping_mul(31) ^ value)
}

/// Variables are stack slots here; `mem2reg` turns them into the phis that the allocator sees.
fn source(blocks: &[Block], variables: usize) -> String {
    let mut text = "define internal i32 @mix(i32 %a, i32 %b) noinline {\n%m = mul i32 %a, 31\n%r = xor i32 %m, %b\nret i32 %r\n}\n".to_owned();
    text += "define i32 @f(i32 %seed) {\n%fuel = alloca i32\nstore i32 0, ptr %fuel\n";
    for n in 0..variables {
        writeln!(text, "%v{n} = alloca i32\n%first{n} = mul i32 %seed, {}\nstore i32 %first{n}, ptr %v{n}", 2 * n + 1)
            .unwrap();
    }
    text += "br label %b0\n";
    for (n, block) in blocks.iter().enumerate() {
        writeln!(
            text,
            "b{n}:\n%used{n} = load i32, ptr %fuel\n%more{n} = add i32 %used{n}, 1\nstore i32 %more{n}, ptr %fuel"
        )
        .unwrap();
        writeln!(
            text,
            "%over{n} = icmp eq i32 %used{n}, {FUEL}\nbr i1 %over{n}, label %done, label %work{n}\nwork{n}:"
        )
        .unwrap();
        for (step, (to, operation, a, b)) in block.updates.iter().enumerate() {
            let code = match *operation {
                "mul" => "%odd# = or i32 %b#, 1\n%r# = mul i32 %a#, %odd#".to_owned(),
                "rotate" => "%r# = call i32 @llvm.fshl.i32(i32 %a#, i32 %a#, i32 %b#)".to_owned(),
                "divide" => "%low# = and i32 %b#, 7\n%odd# = or i32 %low#, 1\n%r# = udiv i32 %a#, %odd#".to_owned(),
                "call" => "%r# = call i32 @mix(i32 %a#, i32 %b#)".to_owned(),
                plain => format!("%r# = {plain} i32 %a#, %b#"),
            };
            let code =
                format!("%a# = load i32, ptr %v{a}\n%b# = load i32, ptr %v{b}\n{code}\nstore i32 %r#, ptr %v{to}\n");
            text += &code.replace('#', &format!("{n}.{step}"));
        }
        writeln!(
            text,
            "%t{n} = load i32, ptr %v{}\n%c{n} = trunc i32 %t{n} to i1\nbr i1 %c{n}, label %e{n}.1, label %e{n}.0",
            block.tested
        )
        .unwrap();
        for (exit, (next, sources)) in block.exits.iter().enumerate() {
            writeln!(text, "e{n}.{exit}:").unwrap();
            let moved = || sources.iter().enumerate().filter(|(to, from)| to != *from);
            moved().for_each(|(to, from)| writeln!(text, "%m{n}.{exit}.{to} = load i32, ptr %v{from}").unwrap());
            moved().for_each(|(to, _)| writeln!(text, "store i32 %m{n}.{exit}.{to}, ptr %v{to}").unwrap());
            writeln!(text, "br label %b{next}").unwrap();
        }
    }
    text += "done:\n%sum0 = add i32 0, 0\n";
    for n in 0..variables {
        writeln!(text, "%last{n} = load i32, ptr %v{n}\n%sum{} = call i32 @mix(i32 %sum{n}, i32 %last{n})", n + 1)
            .unwrap();
    }
    text + &format!("ret i32 %sum{variables}\n}}\n")
}

fn call(argument: u32, expected: u32) -> Call {
    Call { text: format!("@f(i32 {argument})"), ty: "i32".to_owned(), bits: 32, expected: expected.into() }
}

#[test]
fn values_survive_tangled_control_flow() {
    let mut random = Random::seeded();
    let tangle = |case: usize| {
        let variables = 3 + random.below(30);
        let count = 1 + random.below(8);
        let blocks = random_blocks(&mut random, variables, count);
        let run =
            |seed: u32| call(seed, evaluate(&blocks, (0..variables).map(|n| seed.wrapping_mul(2 * n + 1)).collect()));
        let flags = [4, 7, 32].map(|limit| format!("-usable-registers={limit}"))[case % 3..][..1].to_vec();
        Module { flags, ..module(source(&blocks, variables as usize), [1, 0x1234_5678, 0x7654_3211].map(run).into()) }
    };
    calls::check(&(0..12).map(tangle).collect::<Vec<_>>());
}

#[test]
fn values_live_in_memory_when_the_live_sets_are_too_large() {
    const COUNT: u32 = 400;
    let mut text = "define i32 @f(i32 %sum0) {\n".to_owned();
    (0..COUNT).for_each(|n| writeln!(text, "%v{n} = mul i32 %sum0, {}", n + 3).unwrap());
    for n in 0..COUNT {
        writeln!(text, "%c{n} = icmp eq i32 %sum0, {n}\nbr i1 %c{n}, label %early, label %b{n}\nb{n}:").unwrap();
    }
    (0..COUNT).for_each(|n| writeln!(text, "%sum{} = xor i32 %sum{n}, %v{n}", n + 1).unwrap());
    writeln!(text, "ret i32 %sum{COUNT}\nearly:\nret i32 %v{}\n}}", COUNT - 1).unwrap();
    let trace = lowerdeck::trace(&text, &lowerdeck::Options::default());
    assert!(trace.stages.iter().flat_map(|stage| &stage.steps).any(|step| step.explanation.contains("too large")));
    let all = (0..COUNT).fold(1000, |sum, n| sum ^ (1000 * (n + 3)));
    calls::check(&[module(text, vec![call(1000, all), call(2, 2 * (COUNT + 2))])]);
}
