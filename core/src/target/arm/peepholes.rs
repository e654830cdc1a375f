//! What [`crate::machine::peephole`] needs to know of the instructions, and arithmetic that sets the flags itself.

use super::instructions::A;
use super::operands::{POST_INDEX, predicate};
use super::registers::{PC, SP};
use crate::machine::Comparisons;
use crate::machine::peephole::Peepholes;
use crate::mir::{Base, Inst, InstRef, Operand, Ty};
use crate::trace::Rule;
use crate::trace::rules;

rules! {
    optional SET_FLAGS = "arm.set-flags",
        "An instruction sets the flags itself, in place of a comparison of its result with zero.";
}

pub static PEEPHOLES: Peepholes = Peepholes {
    machine: &super::Arm,
    is_plain: |address| address.mode == 0 && address.base() != Base::Reg(PC.reg()),
    step: |inst| match (A::of(&inst), predicate(inst)) {
        (A::Add, None) => Some(1),
        (A::Sub, None) => Some(-1),
        _ => None,
    },
    pair,
    compares_as: |first, second| (A::of(&first), A::of(&second), predicate(first)) == (A::Subs, A::Cmp, None),
    post_index: POST_INDEX,
    is_encodable: |inst, operands| A::of(inst).row().form(inst.ty, operands).is_some(),
};

/// Unlike `ldr`, these fault on an address that is not a multiple of 4.
fn pair(low: InstRef, _: InstRef) -> Option<Inst> {
    let is_slot =
        matches!(low.operands, [_, Operand::Memory(at)] if at.base() == Base::Reg(SP.reg()) && at.offset % 4 == 0);
    let opcode = [(A::Ldr, A::Ldrd), (A::Str, A::Strd)].into_iter().find(|row| row.0 == A::of(&low))?.1;
    (is_slot || low.align.bytes() >= 4).then(|| opcode.sized(Ty::I32))
}

pub static COMPARISONS: Comparisons = Comparisons {
    machine: &super::Arm,
    window: 1,
    tested: |inst| match *inst.operands {
        [Operand::Use(value, _), Operand::Imm(0)] if A::of(&inst) == A::Cmp => Some(value),
        _ => None,
    },
    result_conditions: &["eq", "ne"],
    testing_form,
};

fn testing_form(inst: InstRef) -> Option<(u16, &'static Rule)> {
    let rows = [(A::Add, A::Adds), (A::Sub, A::Subs), (A::And, A::Ands), (A::Orr, A::Orrs), (A::Eor, A::Eors)];
    let (_, testing) = rows.into_iter().find(|row| row.0 == A::of(&inst))?;
    predicate(inst).is_none().then_some((testing as u16, &SET_FLAGS))
}
