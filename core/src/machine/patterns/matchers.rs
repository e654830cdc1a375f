//! The functions on operands that patterns call by name, and those of them that all targets share.

use super::Match;
use crate::machine::Context;
use crate::mir::{Address, Base, Def, Fact, G, InstFlags, Operand, Slot, Ty};
use crate::prelude::*;

pub type Run = fn(&mut Match, Operand) -> Option<Operand>;

#[derive(Clone, Copy)]
pub enum Matcher {
    /// Accepts some operands, and gives what the instruction takes in their place.
    Partial(Run),
    /// The same, but accepts all.
    Total(Run),
    /// Makes an operand for a pattern that has been chosen. It gets the instruction's type.
    Make(fn(&mut Context, Ty, Operand) -> Operand),
}

pub type NamedMatcher = (&'static str, Matcher);

pub static SHARED: &[NamedMatcher] = &[
    ("imm", Matcher::Partial(|m, operand| m.constant(operand).map(Operand::Imm))),
    ("undef", Matcher::Partial(|m, operand| (m.def(operand)? == Def::Undef).then_some(operand))),
    ("pool", Matcher::Partial(|m, operand| m.pooled(operand))),
    ("seq_cst", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::SEQ_CST).then_some(operand))),
    ("tail", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::RETURN).then_some(operand))),
    ("atomic", Matcher::Partial(|m, operand| m.root.flags.contains(InstFlags::ATOMIC).then_some(operand))),
    ("unused", Matcher::Partial(|m, operand| m.is_unused(operand).then_some(operand))),
    ("boolean", Matcher::Partial(|m, operand| m.is_boolean(operand).then_some(operand))),
    ("compared", Matcher::Partial(|m, operand| m.is_own_comparison(operand).then_some(operand))),
    ("just_before", Matcher::Partial(|m, operand| m.is_checked_just_before(operand).then_some(operand))),
    ("clean32", Matcher::Partial(|m, operand| m.is_clean_32(operand).then_some(operand))),
    ("symbol", Matcher::Partial(|m, operand| m.symbol(operand).map(|symbol| Operand::Symbol(symbol, 0, 0)))),
    ("bound_early", Matcher::Partial(|m, operand| m.is_bound_early(operand).then_some(operand))),
    ("vectors_allowed", Matcher::Partial(|m, operand| (!m.cx.func.avoids_vectors).then_some(operand))),
    ("dynamic", Matcher::Make(|_, _, _| Operand::Memory(Address::new(Base::Slot(Slot::DYNAMIC), 0)))),
    ("scratch", Matcher::Make(scratch_address)),
    ("table", Matcher::Make(table_address)),
];

fn table_address(cx: &mut Context, _: Ty, operand: Operand) -> Operand {
    let Operand::Table(table) = operand else { return operand };
    Operand::Memory(Address::new(Base::Symbol(cx.func.tables[table as usize].symbol), 0))
}

fn scratch_address(cx: &mut Context, _: Ty, _: Operand) -> Operand {
    Operand::Memory(Address::new(Base::Slot(cx.func.frame.scratch()), 0))
}

impl Match<'_> {
    fn is_boolean(&self, operand: Operand) -> bool {
        self.around
            .zip(operand.reg())
            .is_some_and(|(around, value)| self.cx.func.unsigned_bits(around.code, value) <= 1)
    }

    /// Whether this is the result of checked arithmetic that the root follows at once, as the one reader of its overflow.
    fn is_checked_just_before(&self, operand: Operand) -> bool {
        let Some((around, value)) = self.around.zip(operand.reg()) else { return false };
        let is_last = matches!(self.cx.func.def(value), Def::Inst(index) if index as usize + 1 == around.index);
        is_last && self.definition(value).is_some_and(|inst| self.is_used_once_nearby(inst.def(1)))
    }

    fn is_own_comparison(&self, operand: Operand) -> bool {
        [G::ICmp, G::ICmpPair, G::FCmp].into_iter().any(|op| self.absorbable(operand, op).is_some())
    }

    fn is_unused(&self, operand: Operand) -> bool {
        self.around.zip(operand.reg()).is_some_and(|(around, value)| around.uses[value.index()].all == 0)
    }

    /// Whether a 32-bit operation made this value. On 64-bit machines those clear the upper half of the register.
    fn is_clean_32(&self, operand: Operand) -> bool {
        let producer =
            operand.reg().filter(|&value| self.cx.func.ty(value) == Ty::I32).and_then(|value| self.definition(value));
        producer.is_some_and(|inst| {
            inst.op.has(Fact::INTEGER) || matches!(inst.op, G::ICmp | G::FCmp | G::Select | G::ZExt | G::SExt | G::Load)
        })
    }
}
