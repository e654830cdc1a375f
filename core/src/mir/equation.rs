//! Builds generic instructions from a formula, so that an expansion can be written, read and shown as one.
//!
//! A formula is any number of `name = term;` and then a term for each result, separated by commas. Its inputs are
//! `a`, `b`, `c` and `d`. A term is:
//!
//! | Term | Meaning |
//! |---|---|
//! | `add(a, 1)` | Any generic opcode. A number takes the type of the operand beside it |
//! | `ult(a, b)`, `folt(a, b)`, `not(a)` | A comparison by its predicate; the complement |
//! | `zext.wide(a)` | A conversion to a type: `T` (that of `a`), `R` (the result's), `int` (integers of the operand's width), `wide` (of twice its width), or a scalar such as `f32` in the operand's shape |
//! | `W`, `SIGN`, `bytes(0x55)` | For `a`'s lanes: the width, the top bit alone, and a byte repeated |
//!
//! A formula works unchanged on scalars of any width and on vectors.

use super::*;
use crate::prelude::*;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

#[derive(Clone, Copy)]
enum Term {
    Value(Reg),
    Int(i64),
    Float(f64),
}

struct Evaluator<'a> {
    builder: &'a mut dyn Builder,
    rest: &'static str,
    names: SmallVec<[(&'static str, Term); 12]>,
    input: Ty,
    result: Ty,
}

/// Builds `formula` on `inputs`. `result` is the type that `R` stands for.
pub fn evaluate(builder: &mut dyn Builder, formula: &'static str, inputs: &[Reg], result: Ty) -> SmallVec<[Reg; 2]> {
    let names = ["a", "b", "c", "d"].into_iter().zip(inputs.iter().map(|&input| Term::Value(input))).collect();
    let input = builder.func.ty(inputs[0]);
    let mut evaluator = Evaluator { builder, rest: formula, names, input, result };
    evaluator.results().unwrap_or_else(|| {
        let rest = evaluator.rest;
        builder.fail(Diagnostic::internal(format_args!("the formula `{formula}` is malformed before `{rest}`")));
        smallvec![builder.func.value(result, Def::Undef); 2]
    })
}

/// [`evaluate`], for a formula with one result that does not mention `R`.
pub fn formula(builder: &mut dyn Builder, formula: &'static str, inputs: &[Reg]) -> Reg {
    let ty = builder.func.ty(inputs[0]);
    evaluate(builder, formula, inputs, ty)[0]
}

impl Evaluator<'_> {
    fn eat(&mut self, mark: char) -> bool {
        self.rest.trim_ascii_start().strip_prefix(mark).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'static str {
        let text = self.rest.trim_ascii_start();
        let length = text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)).count();
        self.rest = &text[length..];
        &text[..length]
    }

    fn results(&mut self) -> Option<SmallVec<[Reg; 2]>> {
        let mut results = SmallVec::new();
        loop {
            let (start, name) = (self.rest, self.word());
            if self.eat('=') {
                let term = self.term()?;
                self.names.push((name, term));
                self.eat(';').then_some(())?;
                continue;
            }
            self.rest = start;
            let term = self.term()?;
            results.push(self.typed(term, self.result));
            if !self.eat(',') {
                return self.rest.trim_ascii().is_empty().then_some(results);
            }
        }
    }

    fn term(&mut self) -> Option<Term> {
        let word = self.word();
        if !self.eat('(') {
            return self.atom(word);
        }
        let mut terms: SmallVec<[Term; 4]> = smallvec![self.term()?];
        while self.eat(',') {
            terms.push(self.term()?);
        }
        self.eat(')').then_some(())?;
        self.call(word, &terms)
    }

    fn atom(&mut self, word: &str) -> Option<Term> {
        let bits = self.input.lane_bits();
        if let Some(&(_, term)) = self.names.iter().rfind(|entry| entry.0 == word) {
            return Some(term);
        }
        match word {
            "W" => Some(Term::Int(bits.into())),
            "SIGN" => {
                let word = |index| if index == (bits as usize - 1) / 64 { u64::MAX << ((bits - 1) % 64) } else { 0 };
                Some(Term::Value(self.builder.func.wide(self.input.as_int(), word)))
            }
            _ if word.starts_with("0x") => {
                u64::from_str_radix(&word[2..], 16).ok().map(|number| Term::Int(number as i64))
            }
            _ => word.parse().map(Term::Int).ok().or_else(|| parse_double(word).map(f64::from_bits).map(Term::Float)),
        }
    }

    fn typed(&mut self, term: Term, ty: Ty) -> Reg {
        match term {
            Term::Value(reg) => reg,
            Term::Int(number) if !ty.is_float() => self.builder.func.int(ty, number),
            Term::Int(number) => self.builder.func.float(ty, number as f64),
            Term::Float(number) => self.builder.func.float(ty, number),
        }
    }

    fn call(&mut self, name: &str, terms: &[Term]) -> Option<Term> {
        let (name, to) = name.split_once('.').unwrap_or((name, ""));
        let op = G::from_word(name.as_bytes());
        match (name, terms) {
            ("bytes", &[Term::Int(byte)]) => {
                return Some(Term::Value(
                    self.builder.func.wide(self.input.as_int(), |_| byte as u64 * (u64::MAX / 255)),
                ));
            }
            (_, &[Term::Int(a), Term::Int(b)]) => return fold_numbers(op?, a, b, 64).map(Term::Int),
            _ => {}
        }
        let is_select = op == Some(G::Select);
        let sibling = terms[usize::from(is_select)..]
            .iter()
            .find_map(|term| if let Term::Value(reg) = term { Some(*reg) } else { None });
        let ty = sibling.map_or(self.result, |reg| self.builder.func.ty(reg));
        let args: SmallVec<[Reg; 4]> = terms.iter().map(|&term| self.typed(term, ty)).collect();
        let b = &mut *self.builder;
        Some(Term::Value(match (op, &*args) {
            (Some(G::Select), &[condition, x, y]) => b.select(condition, x, y),
            (Some(op), &[value]) if !to.is_empty() => {
                let to = match to {
                    "T" => self.input,
                    "R" => self.result,
                    "int" => ty.as_int(),
                    "wide" => ty.with_scalar(Ty::int(2 * ty.lane_bits())),
                    _ => Ty::parse(to).map(|to| if to.is_vector() { to } else { ty.with_scalar(to) })?,
                };
                if matches!(op, G::ZExt | G::SExt | G::AnyExt) {
                    b.resize(op, to, value)
                } else {
                    b.convert(op, to, value)
                }
            }
            (Some(op), _) => b.apply(op, &args),
            (None, &[value]) if name == "not" => b.binary(G::Xor, value, -1),
            (None, &[x, y]) => match name.strip_prefix('f') {
                Some(predicate) => b.fcmp(FloatPredicate::from_word(predicate.as_bytes())?, x, y),
                None => b.icmp(IntPredicate::from_word(name.as_bytes())?, x, y),
            },
            _ => return None,
        }))
    }
}

impl Function {
    /// The float of type `ty` that is nearest to `number`.
    pub fn float(&mut self, ty: Ty, number: f64) -> Reg {
        fn bits<F: Float>(number: f64) -> u128
        where
            Double: FloatConvert<F>,
        {
            Double::from_bits(number.to_bits().into()).convert(&mut false).value.to_bits()
        }
        let bits = match ty.float_kind() {
            Some(FloatKind::Half) => bits::<Half>(number),
            Some(FloatKind::BFloat) => bits::<BFloat>(number),
            Some(FloatKind::Single) => bits::<Single>(number),
            Some(FloatKind::X87) => bits::<X87DoubleExtended>(number),
            Some(FloatKind::Quad) => bits::<Quad>(number),
            _ => number.to_bits().into(),
        };
        self.wide(ty, |index| (bits >> (64 * index)) as u64)
    }
}
