//! What the branches on the way to a place say of its values, and what follows from that.

use super::bounds::Bounds;
use crate::ir::{Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use crate::optimize::Editor;
use crate::prelude::*;
use core::cell::Cell;

/// How many facts about one value are tried, latest first, and how many steps one question may take.
const MAX_FACTS: usize = 6;
const FUEL: u32 = 200;

/// The value that it is filed under stands in this relation to `other`.
#[derive(Clone, Copy)]
pub struct Fact {
    pub predicate: IntPredicate,
    pub other: Value,
    /// The condition that it comes from, and its truth.
    pub source: (Value, bool),
}

#[derive(Default)]
pub struct Facts {
    about: HashMap<Value, SmallVec<[Fact; 2]>>,
    /// The subject of each fact, oldest first.
    log: Vec<Value>,
    fuel: Cell<u32>,
    /// The first fact that the latest answer rests on.
    pub cited: Cell<Option<Fact>>,
}

pub fn width(editor: &Editor, value: Value) -> Option<u32> {
    let ty = editor.type_of(value);
    editor.module.types.int_bits(ty).filter(|&bits| bits <= 64 && editor.module.types.is_int(ty))
}

pub fn no_wrap(is_signed: bool) -> Flags {
    if is_signed { Flags::NSW } else { Flags::NUW }
}

/// For a phi that a loop adds a constant to: its first value, the addition, and the constant.
pub fn induction(editor: &Editor, value: Value) -> Option<(Value, Inst, i64)> {
    need(editor.body[value.inst()?].op == Op::Phi)?;
    let &[a, _, b, _] = editor.body.operands(value.inst()?) else { return None };
    [[a, b], [b, a]].into_iter().find_map(|pair| {
        let [start, next] = pair.map(|input| editor.resolve(input));
        let [own, step] = editor.defined_by(next, Op::Add)?;
        need(own == value)?;
        Some((start, next.inst()?, editor.module.as_int(step)?))
    })
}

impl Facts {
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.log.drain(mark..).for_each(|subject| _ = self.about.get_mut(&subject).and_then(SmallVec::pop));
    }

    pub fn add(&mut self, subject: Value, fact: Fact) {
        if subject.inst().is_some() {
            self.about.entry(subject).or_default().push(fact);
            self.log.push(subject);
        }
    }

    pub fn learn(&mut self, editor: &mut Editor, condition: Value, truth: bool, depth: u32) {
        let source = (condition, truth);
        let constant = editor.module.int(Type::I1, truth.into());
        self.add(condition, Fact { predicate: IntPredicate::Eq, other: constant, source });
        if let Some((predicate, a, b)) = editor.comparison(condition) {
            let predicate = if truth { predicate } else { predicate.inverse() };
            self.add(a, Fact { predicate, other: b, source });
            self.add(b, Fact { predicate: predicate.swapped(), other: a, source });
        }
        let Some(inst) = condition.inst().filter(|_| depth > 0) else { return };
        let is = |value: Value, wanted: bool| editor.module.as_int(value) == Some(-i64::from(wanted));
        let (parts, truth) = match (editor.body[inst].op, &editor.inputs(inst)[..]) {
            (Op::And, &[a, b]) if truth => ([a, b], truth),
            (Op::Or, &[a, b]) if !truth => ([a, b], truth),
            (Op::Select, &[a, b, never]) if truth && is(never, false) => ([a, b], truth),
            (Op::Select, &[a, always, b]) if !truth && is(always, true) => ([a, b], truth),
            (Op::Xor, &[a, always]) if is(always, true) => return self.learn(editor, a, !truth, depth - 1),
            _ => return,
        };
        parts.into_iter().for_each(|part| self.learn(editor, part, truth, depth - 1));
    }

    pub fn about(&self, value: Value) -> impl Iterator<Item = Fact> {
        let facts = value.inst().and_then(|_| self.about.get(&value));
        facts.into_iter().flat_map(|facts| facts.iter().rev().take(MAX_FACTS).copied())
    }

    /// Starts a question.
    pub fn refuel(&self) {
        self.fuel.set(FUEL);
        self.cited.set(None);
    }

    fn spend(&self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }

    /// `is_here` is false for what a phi was given, which may be from an earlier turn than the facts are about.
    fn bounds_within(&self, editor: &Editor, value: Value, bits: u32, depth: u32, is_here: bool) -> Bounds {
        if let Some(number) = editor.module.as_int(value) {
            return Bounds::only(bits, number);
        }
        let Some(inst) = value.inst().filter(|_| depth > 0 && self.spend()) else { return Bounds::any(bits) };
        let mut bounds = self.of_operation(editor, inst, bits, depth - 1, is_here).unwrap_or(Bounds::any(bits));
        for fact in self.about(value).filter(|_| is_here) {
            bounds =
                bounds.compared(fact.predicate, self.bounds_within(editor, fact.other, bits, (depth - 1).min(1), true));
        }
        bounds
    }

    pub fn bounds(&self, editor: &Editor, value: Value) -> Option<Bounds> {
        Some(self.bounds_within(editor, value, width(editor, value)?, 4, true))
    }

    fn of_operation(&self, editor: &Editor, inst: Inst, bits: u32, depth: u32, is_here: bool) -> Option<Bounds> {
        let any = Bounds::any(bits);
        let data = &editor.body[inst];
        let of = |value: Value, is_here: bool| {
            Some(self.bounds_within(editor, value, width(editor, value)?, depth, is_here))
        };
        let input = |index: usize| of(editor.input(inst, index)?, is_here);
        let most = |index: usize| Some(input(index)?.span(false).1);
        let amount = || editor.module.as_unsigned(editor.input(inst, 1)?).filter(|&amount| amount < bits.into());
        Some(match data.op {
            Op::ZExt => any.within(false, input(0)?.span(false)),
            Op::SExt => any.within(true, input(0)?.span(true)),
            Op::Trunc => {
                input(0).filter(|own| own.span(false).1 >> bits == 0).map(|own| any.within(false, own.span(false)))?
            }
            Op::And => any.within(false, (0, most(0)?.min(most(1)?))),
            Op::URem => any.within(false, (0, most(1)? - 1)),
            Op::UDiv => any.within(false, (0, most(0)? / input(1)?.span(false).0.max(1))),
            Op::LShr => any.within(false, (0, most(0)? >> amount().unwrap_or(0))),
            Op::AShr => input(0)
                .zip(amount())
                .map(|(own, by)| any.within(true, (own.span(true).0 >> by, own.span(true).1 >> by)))?,
            Op::Select => input(1)?.either(input(2)?),
            Op::Add | Op::Sub | Op::Mul => {
                let (a, b) = input(0).zip(input(1))?;
                let is_exact =
                    |&is_signed: &bool| data.flags.contains(no_wrap(is_signed)) || a.cannot_wrap(data.op, b, is_signed);
                let readings = [false, true].into_iter().filter(is_exact);
                readings.fold(any, |bounds, is_signed| bounds.within(is_signed, a.unwrapped(data.op, b, is_signed)))
            }
            Op::Phi if let Some((start, next, step)) = induction(editor, inst.into()) => {
                let first = of(start, false)?;
                let flags = editor.body[next].flags;
                let signed = if step >= 0 { IntPredicate::Sge } else { IntPredicate::Sle };
                let rows = [(Flags::NSW, signed), (Flags::NUW, IntPredicate::Uge)];
                rows.into_iter()
                    .filter(|row| flags.contains(row.0))
                    .fold(any, |bounds, row| bounds.compared(row.1, first))
            }
            Op::Phi if editor.body.operands(inst).len() <= 8 => editor
                .body
                .incoming(inst)
                .filter_map(|entry| of(editor.resolve(entry.0), false))
                .reduce(Bounds::either)?,
            Op::Call => match editor.intrinsic(inst)? {
                Intrinsic::Ctpop | Intrinsic::Ctlz | Intrinsic::Cttz => any.within(false, (0, bits.into())),
                Intrinsic::UMin => any.within(false, (0, most(0)?.min(most(1)?))),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether `a` is sure to be less than `b` or, unless it must be `strict`, equal.
    pub fn is_below(&self, editor: &Editor, [a, b]: [Value; 2], is_signed: bool, strict: bool, depth: u32) -> bool {
        if a == b {
            return !strict;
        }
        let [first, second] = [a, b].map(|value| self.bounds(editor, value));
        if first.zip(second).is_some_and(|(a, b)| a.span(is_signed).1 + i128::from(strict) <= b.span(is_signed).0) {
            return true;
        }
        if depth == 0 || !self.spend() {
            return false;
        }
        let is_natural = first.is_some_and(Bounds::is_natural);
        let below = |a: Value, b: Value, strict: bool| self.is_below(editor, [a, b], is_signed, strict, depth - 1);
        let follows = |fact: &Fact| {
            // Numbers that are not negative have one order.
            let applies = fact.predicate.is_signed() == is_signed
                || fact.predicate.is_signed() && is_natural
                || self.bounds(editor, fact.other).is_some_and(Bounds::is_natural) && !fact.predicate.is_signed();
            match fact.predicate.unsigned() {
                IntPredicate::Eq => below(fact.other, b, strict),
                IntPredicate::Ule => applies && below(fact.other, b, strict),
                IntPredicate::Ult => applies && below(fact.other, b, false),
                IntPredicate::Ne => strict && fact.other == b && below(a, b, false),
                _ => false,
            }
        };
        if let Some(fact) = self.about(a).find(follows) {
            self.cited.set(Some(fact));
            return true;
        }
        let Some(inst) = a.inst() else { return false };
        let Some([x, y]) = editor.inputs_of(inst) else { return false };
        let flags = editor.body[inst].flags;
        let step = editor.module.as_int(y);
        match editor.body[inst].op {
            Op::Add if step == Some(1) => !strict && below(x, b, true),
            Op::Add if step.is_some_and(|step| step < 0) => {
                let stays_above_zero =
                    || self.bounds(editor, x).is_some_and(|own| Some(-own.span(false).0) <= step.map(i128::from));
                (if is_signed { flags.contains(Flags::NSW) } else { stays_above_zero() }) && below(x, b, false)
            }
            _ if is_signed => false,
            Op::URem => below(y, b, false),
            Op::And => below(x, b, strict) || below(y, b, strict),
            Op::LShr | Op::UDiv => below(x, b, strict),
            Op::Sub => flags.contains(Flags::NUW) && below(x, b, strict),
            _ => false,
        }
    }

    pub fn decide(&self, editor: &Editor, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
        let below = |pair: [Value; 2], strict: bool| {
            self.refuel();
            self.is_below(editor, pair, predicate.is_signed(), strict, 2)
        };
        let holds = |predicate: IntPredicate| match predicate.unsigned() {
            IntPredicate::Ult => below([a, b], true),
            IntPredicate::Ule => below([a, b], false),
            IntPredicate::Ugt => below([b, a], true),
            IntPredicate::Uge => below([b, a], false),
            IntPredicate::Ne => below([a, b], true) || below([b, a], true),
            _ => false,
        };
        let implies = |known: IntPredicate, wanted: IntPredicate| {
            let readings = [(0, 0), (0, 1), (1, 0), (-1, 0), (0, -1)];
            readings.into_iter().all(|(a, b)| !known.holds(a, b) || wanted.holds(a, b))
        };
        for fact in self.about(a).filter(|fact| fact.other == b) {
            self.cited.set(Some(fact));
            if implies(fact.predicate, predicate) || implies(fact.predicate, predicate.inverse()) {
                return Some(implies(fact.predicate, predicate));
            }
        }
        width(editor, a)?;
        [(predicate, true), (predicate.inverse(), false)].into_iter().find(|row| holds(row.0)).map(|row| row.1)
    }
}
