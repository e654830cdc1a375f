//! The combiner's folds on random constants and inputs. Each file in `folds/` has paragraphs like this:
//!
//! ```text
//! RULE... / TYPE, TYPE... / WORD...
//! the instructions of a function of %a, %b and %c
//! ```
//!
//! The rules must fire. The function is made for each type, `$T`, with the words, `$OP`, taken in turn.
//! `$K` is a random constant of that type, `$S` one that is the same in all lanes, `$L` one with lanes up to just past
//! their width, and `$B` the type with `i1` lanes. `$K[TYPE]` and the like give another type, and `$N[LIMIT]` is a
//! number.

use super::Random;
use super::rewrites::{self, Function, Setting, Type};

fn expand(template: &str, own: &str, word: &str, random: &mut Random) -> String {
    let template = template.replace("$OP", word).replace("$T", own).replace("$B", &Type(own).with_lane("i1"));
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (argument, rest) =
            piece[1..].strip_prefix('[').and_then(|rest| rest.split_once(']')).unwrap_or((own, &piece[1..]));
        let ty = Type(argument);
        text += &match &piece[..1] {
            "K" => ty.constant(|| ty.number(random)),
            "L" => ty.constant(|| random.below(ty.lane_bits() * 9 / 8).to_string()),
            "N" => random.below(argument.parse().unwrap()).to_string(),
            "S" => {
                let lane = ty.number(random);
                ty.constant(|| lane.clone())
            }
            other => panic!("there is no `${other}`"),
        };
        text += rest;
    }
    text
}

fn check(cases: &str, setting: &Setting) {
    let mut random = Random::seeded();
    let mut functions = Vec::new();
    let mut rules = Vec::new();
    for case in cases.split("\n\n") {
        let (head, template) = case.trim().split_once('\n').unwrap();
        let mut columns = head.split(" / ");
        rules.extend(columns.next().unwrap().split(' '));
        let types = columns.next().unwrap().split(", ");
        let words = columns.next().unwrap_or("- -").split(' ');
        let types: Vec<&str> = types.collect();
        let words: Vec<&str> = words.collect();
        let turn = random.below(words.len() as u32) as usize;
        for index in 0..types.len().max(words.len()) * 2 {
            let ty = types[index / 2 % types.len()];
            let word = words[(index + turn) % words.len()];
            functions.push(Function { parameter: ty.to_owned(), body: expand(template, ty, word, &mut random) });
        }
    }
    rewrites::check(setting, &functions, &rules, &mut random);
}

#[test]
fn integer_folds_keep_results() {
    check(include_str!("folds/integer.txt"), &Setting::default());
}

#[test]
fn float_folds_keep_results() {
    check(include_str!("folds/float.txt"), &Setting::default());
}

#[test]
fn memory_folds_keep_results() {
    let globals = "@text = constant [24 x i8] c\"lowerdeck reads \\FF\\80\\00\\01this\", align 8\n";
    check(include_str!("folds/memory.txt"), &Setting { globals, ..Setting::default() });
}

#[test]
fn clean_ups_keep_results() {
    check(include_str!("folds/cleanup.txt"), &Setting::default());
}

#[test]
fn x86_folds_keep_results() {
    check(
        include_str!("folds/x86.txt"),
        &Setting { target: "x86_64", flags: &["-mcpu=x86-64-v3", "-mattr=+pclmul"], globals: "" },
    );
}

#[test]
fn neon_folds_keep_results() {
    check(include_str!("folds/aarch64.txt"), &Setting { target: "aarch64", ..Setting::default() });
    check(include_str!("folds/armv7.txt"), &Setting { target: "armv7", ..Setting::default() });
}

/// Each link of these chains can only be rewritten after the one before it.
#[test]
fn the_number_of_rewrites_is_in_proportion_to_the_function() {
    const LINKS: usize = 400;
    let link = |index: usize| {
        format!(
            "%s{index} = call i32 @llvm.bswap.i32(i32 %v{index})\n%t{index} = call i32 @llvm.bswap.i32(i32 %s{index})\n\
             %v{} = call i32 @llvm.uadd.sat.i32(i32 1, i32 %t{index})\n",
            index + 1
        )
    };
    let source =
        format!("define i32 @f(i32 %v0) {{\n{}ret i32 %v{LINKS}\n}}", (0..LINKS).map(link).collect::<String>());
    let optimized = lowerdeck::optimize(source, &lowerdeck::Options::default()).unwrap();
    assert!(optimized.text.contains(&format!("@llvm.uadd.sat.i32(i32 %v0, i32 {LINKS})")), "{}", optimized.text);
    assert!(optimized.steps.len() <= 4 * LINKS, "{} steps", optimized.steps.len());
}
