//! Builds generic instructions from a formula, so that an expansion can be written, read and shown as one.
//!
//! A formula is any number of `name = term;` and then a term for each result, separated by commas. Its inputs are
//! `a`, `b`, `c` and `d`. A term is:
//!
//! | Term | Meaning |
//! |---|---|
//! | `add(a, 1)` | Any generic opcode. A number takes the type of the operand beside it |
//! | `ult(a, b)`, `folt(a, b)`, `not(a)` | A comparison by its predicate; the complement |
//! | `zext.wide(a)` | A conversion: to `T`, the type of `a`; to `R`, the result's; or to one of these |
//! | `.int`, `.wide`, `.f32` | The operand's shape in integers of its width; of twice that; in this scalar |
//! | `W`, `SIGN`, `bytes(0x55)` | For `a`'s lanes: the width, the top bit alone, and a byte repeated |
//!
//! The [`formula!`] macro reads one while the crate compiles, so a misspelt word or an unused name fails the build.
//! A formula works unchanged on scalars of any width and on vectors.

mod notation;

pub use notation::{Step, compile, count};

use super::builder::fold_numbers;
use super::{Build, Builder};
use crate::mir::{Def, G, Reg, Ty};
use crate::prelude::*;
use core::fmt;
use notation::{Conversion, INPUTS, Operation};

#[derive(Clone, Copy)]
pub struct Formula {
    pub text: &'static str,
    pub steps: &'static [Step],
}

macro_rules! formula {
    ($text:literal) => {
        const {
            use $crate::machine::formulas::{Formula, Step, compile, count};
            const STEPS: [Step; count($text)] = compile($text);
            &Formula { text: $text, steps: &STEPS }
        }
    };
}
pub(crate) use formula;

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text.split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

/// A number gets its type only when it meets a value.
#[derive(Clone, Copy)]
enum Term {
    Value(Reg),
    Int(i64),
    Float(f64),
}

impl Term {
    fn value(self) -> Option<Reg> {
        if let Term::Value(reg) = self { Some(reg) } else { None }
    }
}

struct Evaluator<'a> {
    builder: &'a mut dyn Builder,
    input: Ty,
    result: Ty,
}

/// Builds a formula on `inputs`. `result` is the type that `R` stands for.
pub fn evaluate(builder: &mut dyn Builder, formula: &Formula, inputs: &[Reg], result: Ty) -> SmallVec<[Reg; 2]> {
    let input = builder.func.ty(inputs[0]);
    Evaluator { builder, input, result }.run(formula.steps, inputs).unwrap_or_else(|| {
        builder.fail(Diagnostic::internal(format_args!("the formula `{formula}` does not suit its inputs")));
        smallvec![builder.func.value(result, Def::Undef); 2]
    })
}

/// [`evaluate`], for a formula with one result that does not mention `R`.
pub fn compute(builder: &mut dyn Builder, formula: &Formula, inputs: &[Reg]) -> Reg {
    let ty = builder.func.ty(inputs[0]);
    evaluate(builder, formula, inputs, ty)[0]
}

impl Evaluator<'_> {
    fn run(&mut self, steps: &[Step], inputs: &[Reg]) -> Option<SmallVec<[Reg; 2]>> {
        // A term that has been given a name stays on the stack, below any later ones.
        let mut stack: SmallVec<[Term; 16]> = SmallVec::new();
        let mut results = SmallVec::new();
        let bits = self.input.lane_bits();
        for &step in steps {
            let term = match step {
                Step::Name(index) => match usize::from(index).checked_sub(INPUTS.len()) {
                    Some(named) => stack[named],
                    None => Term::Value(*inputs.get(usize::from(index))?),
                },
                Step::Int(number) => Term::Int(number),
                Step::Float(number) => Term::Float(number),
                Step::Width => Term::Int(bits.into()),
                Step::Sign => {
                    self.constant(|word| if word as u32 == (bits - 1) / 64 { !0 << ((bits - 1) % 64) } else { 0 })
                }
                Step::Call(operation, count) => {
                    let first = stack.len() - usize::from(count);
                    let term = self.call(operation, &stack[first..])?;
                    stack.truncate(first);
                    term
                }
                Step::Give => {
                    results.push(self.typed(stack.pop()?, self.result));
                    continue;
                }
            };
            stack.push(term);
        }
        Some(results)
    }

    /// An integer in the shape of the first input, from its 64-bit words.
    fn constant(&mut self, word: impl Fn(usize) -> u64) -> Term {
        Term::Value(self.builder.func.wide(self.input.as_int(), word))
    }

    fn typed(&mut self, term: Term, ty: Ty) -> Reg {
        match term {
            Term::Value(reg) => reg,
            Term::Int(number) if !ty.is_float() => self.builder.func.int(ty, number),
            Term::Int(number) => self.builder.func.float(ty, number as f64),
            Term::Float(number) => self.builder.func.float(ty, number),
        }
    }

    fn call(&mut self, operation: Operation, terms: &[Term]) -> Option<Term> {
        match (operation, terms) {
            (Operation::Bytes, &[Term::Int(byte)]) => return Some(self.constant(|_| byte as u64 * (u64::MAX / 255))),
            (Operation::Generic(op), &[Term::Int(a), Term::Int(b)]) => {
                return fold_numbers(op, a, b, 64).map(Term::Int);
            }
            _ => {}
        }
        // A select's condition says nothing of the type of its arms.
        let alike = if matches!(operation, Operation::Generic(G::Select)) { &terms[1..] } else { terms };
        let ty = alike.iter().find_map(|term| term.value()).map_or(self.result, |reg| self.builder.func.ty(reg));
        let args: SmallVec<[Reg; 4]> = terms.iter().map(|&term| self.typed(term, ty)).collect();
        let b = &mut *self.builder;
        Some(Term::Value(match (operation, &*args) {
            (Operation::Generic(G::Select), &[condition, x, y]) => b.select(condition, x, y),
            (Operation::Generic(op), _) => b.apply(op, &args),
            (Operation::Convert(op, to), &[value]) => self.convert(op, to, value),
            (Operation::Not, &[value]) => b.binary(G::Xor, value, -1),
            (Operation::CompareInts(predicate), &[x, y]) => b.icmp(predicate, x, y),
            (Operation::CompareFloats(predicate), &[x, y]) => b.fcmp(predicate, x, y),
            _ => return None,
        }))
    }

    fn convert(&mut self, op: G, to: Conversion, value: Reg) -> Reg {
        let from = self.builder.func.ty(value);
        let to = match to {
            Conversion::Input => self.input,
            Conversion::Result => self.result,
            Conversion::Int => from.as_int(),
            Conversion::Wide => from.with_scalar(Ty::int(2 * from.lane_bits())),
            Conversion::To(ty) if ty.is_vector() => ty,
            Conversion::To(scalar) => from.with_scalar(scalar),
        };
        match op {
            G::ZExt | G::SExt | G::AnyExt => self.builder.resize(op, to, value),
            _ => self.builder.convert(op, to, value),
        }
    }
}
