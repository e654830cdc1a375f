//! Every integer operation on scalars and vectors of random shapes, with variable and constant operands.

use super::operations::{Lane, OPERATIONS, Operation, Shape};
use super::{Random, module};
use crate::support::calls::{self, Call, Module, wrap};
use num_bigint::BigInt;

const CALLS_PER_FUNCTION: usize = 8;

#[derive(Clone, Copy)]
pub struct Type {
    pub bits: u32,
    /// `None` for a scalar.
    pub lanes: Option<u32>,
}

impl Type {
    pub fn text(self) -> String {
        self.lanes.map_or(format!("i{}", self.bits), |lanes| format!("<{lanes} x i{}>", self.bits))
    }

    pub fn constant<'a>(self, values: impl Iterator<Item = &'a BigInt>) -> String {
        let lanes: Vec<_> = values.map(|value| value.to_string()).collect();
        let typed: Vec<_> = lanes.iter().map(|value| format!("i{} {value}", self.bits)).collect();
        if self.lanes.is_some() { format!("<{}>", typed.join(", ")) } else { lanes.concat() }
    }
}

/// Instructions that leave the result in `%r`.
pub fn body(&(name, shape, _): &Operation, ty: Type, b: &str) -> String {
    let t = ty.text();
    let flag = Type { bits: 1, ..ty }.text();
    let suffix = format!("{}i{}", ty.lanes.map_or(String::new(), |lanes| format!("v{lanes}")), ty.bits);
    let operands = ["%a", b, "%c"].map(|operand| format!("{t} {operand}"));
    let extend = |cast| format!("%r = {} {flag} %f to {t}", if ty.bits == 1 { "bitcast" } else { cast });
    match shape {
        Shape::Binary | Shape::Shift => format!("%r = {name} {t} %a, {b}"),
        Shape::Compare => format!("%f = icmp {name} {t} %a, {b}\n  {}", extend("sext")),
        Shape::Intrinsic(count) => format!("%r = call {t} @llvm.{name}.{suffix}({})", operands[..count].join(", ")),
        Shape::Flagged => format!("%r = call {t} @llvm.{name}.{suffix}({t} %a, i1 false)"),
        Shape::Overflow => format!(
            "%p = call {{{t}, {flag}}} @llvm.{name}.with.overflow.{suffix}({})\n  \
             %f = extractvalue {{{t}, {flag}}} %p, 1\n  {}",
            operands[..2].join(", "),
            extend("zext")
        ),
    }
}

/// Operands for which the operation is defined, and its result.
pub fn lane(random: &mut Random, operation: &Operation, bits: u32, fixed: Option<&BigInt>) -> Option<(Lane, BigInt)> {
    (0..100).find_map(|_| {
        let a = random.integer(bits);
        let c = random.integer(bits);
        let b = match fixed {
            Some(b) => b.clone(),
            None if operation.1 == Shape::Shift => random.below(bits).into(),
            None if random.below(8) == 0 => a.clone(),
            None => random.integer(bits),
        };
        let lane = Lane { bits, a, b, c };
        operation.2(&lane).map(|result| (lane, wrap(&result, bits)))
    })
}

/// `None` if the operation is not defined on this type.
fn function(random: &mut Random, operation: &Operation, ty: Type) -> Option<Module> {
    let t = ty.text();
    let count = ty.lanes.unwrap_or(1);
    let fixed = lane(random, operation, ty.bits, None).map(|(lane, _)| lane.b).filter(|_| random.below(3) == 0);
    let b = fixed.as_ref().map_or("%b".to_owned(), |b| ty.constant((0..count).map(|_| b)));
    let source = format!("define {t} @f({t} %a, {t} %b, {t} %c) {{\n  {}\n  ret {t} %r\n}}", body(operation, ty, &b));
    let call = |_| {
        let lanes = (0..count).map(|_| lane(random, operation, ty.bits, fixed.as_ref())).collect::<Option<Vec<_>>>()?;
        let [a, b, c] =
            [0, 1, 2].map(|index| ty.constant(lanes.iter().map(|(lane, _)| [&lane.a, &lane.b, &lane.c][index])));
        let expected = lanes.iter().rev().fold(BigInt::ZERO, |high, (_, result)| (high << ty.bits) | result);
        Some(Call { text: format!("@f({t} {a}, {t} {b}, {t} {c})"), ty: t.clone(), bits: count * ty.bits, expected })
    };
    Some(module(source, (0..CALLS_PER_FUNCTION).map(call).collect::<Option<_>>()?))
}

/// Some words of `a`, and perhaps of `b`, are constants, which lets the legalizer take short cuts.
fn partly_constant(random: &mut Random, operation: &Operation, bits: u32) -> Option<Module> {
    let ty = Type { bits, lanes: None };
    let [a, b] = [true, operation.1 != Shape::Shift && random.below(2) == 0].map(|has_constant_words| {
        let low = (BigInt::from(1) << (32 * (1 + random.below(bits / 32 - 1)))) - 1;
        let constant: BigInt = if !has_constant_words {
            BigInt::ZERO
        } else if random.below(4) == 0 {
            low
        } else {
            !low
        };
        let value = [BigInt::ZERO, BigInt::from(-1), random.integer(bits)];
        (wrap(&!&constant, bits), wrap(&(&value[random.below(3) as usize] & constant), bits))
    });
    let t = ty.text();
    let mixed = |name, (kept, set): &(BigInt, BigInt)| {
        format!("%{name}.kept = and {t} %{name}.given, {kept}\n  %{name} = or {t} %{name}.kept, {set}")
    };
    let lines = [mixed("a", &a), mixed("b", &b), body(operation, ty, "%b")].join("\n  ");
    let source = format!("define {t} @f({t} %a.given, {t} %b.given, {t} %c) {{\n  {lines}\n  ret {t} %r\n}}");
    let call = |_| {
        let (given, _) = lane(random, operation, bits, None)?;
        let text = format!("@f({t} {}, {t} {}, {t} {})", given.a, given.b, given.c);
        let expected = operation.2(&Lane { a: given.a & &a.0 | &a.1, b: given.b & &b.0 | &b.1, ..given })?;
        Some(Call { text, ty: t.clone(), bits, expected })
    };
    Some(module(source, (0..CALLS_PER_FUNCTION).filter_map(call).collect())).filter(|module| !module.calls.is_empty())
}

fn check(types_per_operation: usize, choose: fn(&mut Random) -> Type) {
    let mut random = Random::seeded();
    let mut modules = Vec::new();
    for operation in OPERATIONS {
        let attempts = std::iter::repeat_with(|| {
            let ty = choose(&mut random);
            function(&mut random, operation, ty)
        });
        modules.extend(attempts.flatten().take(types_per_operation));
    }
    // Each target ignores the other's feature.
    for module in modules.iter_mut().step_by(2).filter(|module| module.source.starts_with("define <")) {
        module.flags.push("-mattr=+avx2,+simd128".to_owned());
    }
    calls::check(&modules);
}

#[test]
fn integers_of_register_widths() {
    check(6, |random| Type { bits: random.pick(&[1, 8, 16, 32, 64, 128]), lanes: None });
}

#[test]
fn integers_of_odd_and_wide_widths() {
    check(6, |random| {
        let limit = random.pick(&[8, 64, 128, 320]);
        Type { bits: 1 + random.below(limit), lanes: None }
    });
}

#[test]
fn wide_integers_with_constant_words() {
    let mut random = Random::seeded();
    let cases = OPERATIONS.iter().flat_map(|operation| [64, 64, 128, 128, 192].map(|bits| (operation, bits)));
    calls::check(
        &cases.filter_map(|(operation, bits)| partly_constant(&mut random, operation, bits)).collect::<Vec<_>>(),
    );
}

#[test]
fn vectors_that_fill_registers() {
    check(4, |random| {
        let bits = random.pick(&[8, 16, 32, 64]);
        Type { bits, lanes: Some(random.pick(&[64, 128, 128, 256]) / bits) }
    });
}

#[test]
fn vectors_of_odd_shapes() {
    check(3, |random| Type { bits: random.pick(&[1, 3, 8, 16, 24, 32, 64, 65]), lanes: Some(1 + random.below(7)) });
}
