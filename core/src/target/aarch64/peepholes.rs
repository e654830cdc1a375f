//! What [`crate::machine::peephole`] needs to know of the instructions.

use super::instructions::A;
use super::kinds::{POST_INDEX, PRE_INDEX};
use crate::machine::peephole::Peepholes;
use crate::mir::Ty;

pub static PEEPHOLES: Peepholes = Peepholes {
    machine: &super::AArch64,
    is_plain: |address| !matches!(address.mode, PRE_INDEX | POST_INDEX),
    step: |inst| match A::of(&inst) {
        A::Add if inst.ty == Ty::I64 => Some(1),
        A::Sub if inst.ty == Ty::I64 => Some(-1),
        _ => None,
    },
    pair: |low, _| match A::of(&low) {
        A::Ldr => Some(A::Ldp.sized(low.ty)),
        A::Str => Some(A::Stp.sized(low.ty)),
        _ => None,
    },
    compares_as: |first, second| (A::of(&first), A::of(&second), first.ty) == (A::Subs, A::Cmp, second.ty),
    post_index: POST_INDEX,
    is_encodable: |inst, operands| A::of(inst).row().form(inst.ty, operands).is_some(),
};
