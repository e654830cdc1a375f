//! Each equation of the combiner, on every value of three bits. The functions are made from the rule's own `shape`, and
//! are run here, with poison, before and after the rule has had them.

use lowerdeck::Options;
use std::collections::HashMap;

const FAMILIES: &[(&str, &str)] = &[
    ("shift", "shl, lshr, ashr"),
    ("shift_exact", "lshr exact, ashr exact"),
    ("bitwise", "and, or, xor"),
    ("div", "udiv, sdiv"),
    ("rem", "urem, srem"),
    ("equality", "eq, ne"),
    ("unsigned", "eq, ne, ult, ule, ugt, uge"),
    ("inclusive", "eq, ule, uge, sle, sge"),
    ("strict", "ne, ult, ugt, slt, sgt"),
    ("compare", "eq, ne, ult, ule, ugt, uge, slt, sle, sgt, sge"),
];

fn is_predicate(word: &str) -> bool {
    FAMILIES.last().unwrap().1.split(", ").any(|predicate| predicate == word)
}

/// The values of a type that are tried. Pointers and `i64` get a few.
fn count_of(ty: &str) -> u64 {
    1 << width(ty).min(3)
}

fn width(ty: &str) -> u32 {
    ty.strip_prefix('i').map_or(64, |bits| bits.parse().unwrap())
}

/// Every way to choose one number below each limit.
fn choices(limits: &[u64]) -> Vec<Vec<u64>> {
    let extend = |all: Vec<Vec<u64>>, &limit: &u64| {
        all.iter().flat_map(|chosen| (0..limit).map(|next| [&chosen[..], &[next]].concat())).collect()
    };
    limits.iter().fold(vec![Vec::new()], extend)
}

/// The left side of an equation as instructions, with `$K` where a constant goes.
#[derive(Default)]
struct Instance {
    compared: &'static str,
    member: usize,
    lines: Vec<String>,
    types: Vec<(String, &'static str)>,
}

impl Instance {
    fn term<'t>(&mut self, words: &mut impl Iterator<Item = &'t str>, ty: &'static str) -> Option<String> {
        let word = words.next().unwrap();
        match word {
            "only" => return self.term(words, ty),
            "ONES" => return Some("-1".to_owned()),
            "0" | "1" => return Some(word.to_owned()),
            _ if word.len() == 1 => return self.leaf(word, ty),
            _ => {}
        }
        let family = FAMILIES.iter().find(|family| family.0 == word);
        let op = family.map_or(Some(word), |family| family.1.split(", ").nth(self.member))?.replace('_', " ");
        let (op, inputs): (String, &[&'static str]) = match (op.as_str(), ty) {
            ("zext" | "sext", "i3") => (op, &["i2"]),
            ("ptrtoint", "i64") => (op, &["ptr"]),
            ("zext" | "sext" | "ptrtoint", _) => return None,
            ("select", _) => (op, &["i1", ty, ty]),
            (word, "i1") if is_predicate(word) => (format!("icmp {op}"), &[self.compared; 2]),
            (word, _) if is_predicate(word) => return None,
            _ => (op, &[ty; 2]),
        };
        let values = inputs.iter().map(|ty| self.term(words, ty)).collect::<Option<Vec<_>>>()?;
        let operands = match &values[..] {
            [a] => format!("{} {a} to {ty}", inputs[0]),
            [a, b] => format!("{} {a}, {b}", inputs[0]),
            _ => format!("i1 {}, {ty} {}, {ty} {}", values[0], values[1], values[2]),
        };
        self.lines.push(format!("%t{} = {op} {operands}\n", self.lines.len()));
        Some(format!("%t{}", self.lines.len() - 1))
    }

    fn leaf(&mut self, word: &str, ty: &'static str) -> Option<String> {
        let name = if "KLM".contains(word) { format!("${word}") } else { format!("%{word}") };
        if !self.types.iter().any(|known| known.0 == name) {
            self.types.push((name.clone(), ty));
        }
        self.types.contains(&(name.clone(), ty)).then_some(name)
    }
}

/// Each function's text after its name.
fn instances(shape: &str) -> Vec<String> {
    let left = shape.split_once(" => ").unwrap().0;
    let mut functions = Vec::new();
    for choice in choices(&[4, 10]) {
        let (result, compared) = [("i3", "i3"), ("i1", "i3"), ("i1", "i1"), ("i1", "i64")][choice[0] as usize];
        let mut instance = Instance { compared, member: choice[1] as usize, ..Instance::default() };
        let mut words = left.split(['(', ')', ',', ' ', '\n']).filter(|word| !word.is_empty());
        let root = instance.term(&mut words, result).filter(|_| (compared == "i64") == left.contains("ptrtoint"));
        let Some(root) = root else { continue };
        let (constants, variables): (Vec<_>, Vec<_>) = instance.types.iter().partition(|own| own.0.starts_with('$'));
        let params: Vec<_> = variables.iter().map(|(name, ty)| format!("{ty} {name}")).collect();
        let text = format!("({}) {{\n{}ret {result} {root}\n}}\n", params.join(", "), instance.lines.concat());
        for numbers in choices(&constants.iter().map(|own| count_of(own.1)).collect::<Vec<_>>()) {
            let fill = |text: String, (own, number): (&&(String, _), u64)| text.replace(&own.0, &number.to_string());
            functions.push(constants.iter().zip(numbers).fold(text.clone(), fill));
        }
    }
    functions.sort();
    functions.dedup();
    functions
}

fn signed(number: i128, bits: u32) -> i128 {
    number << (128 - bits) >> (128 - bits)
}

fn arithmetic(op: &str, a: i128, b: i128, bits: u32) -> Option<i128> {
    let [x, y] = [a, b].map(|number| signed(number, bits));
    let shift = u32::try_from(b).ok().filter(|&shift| shift < bits);
    Some(match op {
        "add" => a + b,
        "sub" => a - b,
        "mul" => a * b,
        "and" => a & b,
        "or" => a | b,
        "xor" => a ^ b,
        "shl" => a << shift?,
        "lshr" => a >> shift?,
        "ashr" => x >> shift?,
        "udiv" => a.checked_div(b)?,
        "urem" => a.checked_rem(b)?,
        _ if y == 0 || signed(x / y, bits) != x / y => return None,
        "sdiv" => x / y,
        "srem" => x % y,
        _ => panic!("cannot run `{op}`"),
    })
}

/// `None` stands for poison and for undefined behaviour, which a rewrite may replace by anything.
fn operation(words: &[&str], inputs: &[Option<i128>], bits: u32) -> Option<i128> {
    if words[0] == "select" {
        return inputs[if inputs[0]? == 1 { 1 } else { 2 }];
    }
    let inputs: Vec<i128> = inputs.iter().copied().collect::<Option<_>>()?;
    let a = inputs[0];
    match words[0] {
        "zext" | "ptrtoint" => return Some(a),
        "sext" => return Some(signed(a, bits)),
        "call" => return Some((a << bits | inputs[1]) << (inputs[2] % i128::from(bits)) >> bits),
        _ => {}
    }
    let b = inputs[1];
    let [x, y] = [a, b].map(|number| signed(number, bits));
    if words[0] == "icmp" {
        let order = if words[1].starts_with('s') { x.cmp(&y) } else { a.cmp(&b) };
        let answers = [("eq", order.is_eq()), ("ne", order.is_ne()), ("lt", order.is_lt())];
        let mut answers =
            answers.into_iter().chain([("le", order.is_le()), ("gt", order.is_gt()), ("ge", order.is_ge())]);
        return answers.find(|answer| words[1].ends_with(answer.0)).map(|answer| answer.1.into());
    }
    let result = arithmetic(words[0], a, b, bits)?;
    let keeps = |flag: &&str| match (*flag, words[0]) {
        ("nuw", _) => result >> bits == 0,
        ("nsw", "shl") => signed(result, bits) == x << b,
        ("nsw", op) => Some(signed(result, bits)) == arithmetic(op, x, y, 128),
        ("exact", "lshr" | "ashr") => a.trailing_zeros() >= b as u32,
        ("exact", "udiv") => a % b == 0,
        ("exact", _) => x % y == 0,
        _ => true,
    };
    words.iter().all(keeps).then_some(result)
}

fn words_of(line: &str) -> Vec<&str> {
    line.split([' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect()
}

fn is_type(word: &&str) -> bool {
    *word == "ptr" || word.strip_prefix('i').is_some_and(|bits| bits.parse::<u32>().is_ok())
}

fn run<'t>(lines: &[Vec<&'t str>], mut values: HashMap<&'t str, Option<i128>>) -> Option<i128> {
    for words in lines {
        let mut bits = 0;
        let mut inputs = Vec::new();
        let start = if words[0] == "ret" { 0 } else { 2 };
        for word in words[start..].iter().take_while(|word| **word != "to") {
            let number = word.replace("true", "1").replace("false", "0").replace("null", "0").parse().ok();
            if is_type(word) {
                bits = width(word);
            } else if let Some(value) = values.get(word).copied().or(number.map(Some)) {
                inputs.push(value.map(|value| value & ((1 << bits) - 1)));
            }
        }
        if words[0] == "ret" {
            return inputs[0];
        }
        values.insert(words[0], operation(&words[2..], &inputs, bits));
    }
    panic!("no `ret`");
}

fn assert_refines(id: &str, before: &str, after: &str) {
    let header = words_of(before.split_once(')').unwrap().0);
    let limits: Vec<u64> = header.chunks(2).map(|param| count_of(param[0])).collect();
    let [old, new] = [before, after].map(|text| text.lines().skip(1).map(words_of).collect::<Vec<_>>());
    for arguments in choices(&limits) {
        let values: HashMap<_, _> =
            header.chunks(2).zip(&arguments).map(|(param, &value)| (param[1], Some(value.into()))).collect();
        let wanted = run(&old, values.clone());
        assert!(wanted.is_none() || run(&new, values) == wanted, "{id} on {arguments:?}:\n{before}{after}");
    }
}

#[test]
fn every_equation_fires_and_keeps_every_defined_result() {
    let folds: Vec<_> = lowerdeck::rules().into_iter().filter(|rule| rule.shape.is_some()).collect();
    for rule in folds.iter().filter(|rule| rule.id.starts_with("algebra.")) {
        let functions = instances(rule.shape.unwrap());
        let define = |(index, text): (usize, &String)| {
            let result = words_of(text.rsplit_once("ret ").unwrap().1)[0];
            format!("define {result} @f{index}{text}")
        };
        let mut options = Options::default();
        options.apply_flags(["-passes=instcombine"]).unwrap();
        options.disabled_rules = folds.iter().filter(|own| own.id != rule.id).map(|own| own.id.to_owned()).collect();
        let source: String = functions.iter().enumerate().map(define).collect();
        let optimized = lowerdeck::optimize(source, &options).unwrap();
        assert!(optimized.steps.iter().any(|step| step.rule == rule.id), "{} never fired", rule.id);
        let results: Vec<&str> = optimized.text.split("define ").skip(1).collect();
        assert_eq!(results.len(), functions.len());
        functions.iter().zip(results).for_each(|(before, after)| assert_refines(rule.id, before, after));
    }
}
