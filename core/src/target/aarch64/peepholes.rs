//! What [`crate::target::peephole`] needs to know of the instructions.

use super::instructions::A;
use super::kinds::{POST_INDEX, PRE_INDEX};
use crate::mir::*;
use crate::target::peephole::{Peepholes, Role};

pub static PEEPHOLES: Peepholes = Peepholes {
    role,
    pair: |low, _| match A::of(&low) {
        A::Ldr => Some(A::Ldp.sized(low.ty)),
        A::Str => Some(A::Stp.sized(low.ty)),
        _ => None,
    },
    post_index: POST_INDEX,
    is_encodable: |inst, operands| A::of(inst).row().form(inst.ty, operands).is_some(),
};

fn role(inst: InstRef) -> Role {
    let moves_base =
        matches!(inst.operands.last(), Some(Operand::Memory(at)) if matches!(at.mode, PRE_INDEX | POST_INDEX));
    match A::of(&inst) {
        A::Ldr | A::Str | A::Ldrs | A::LdrsW | A::Ldp | A::Stp if !moves_base => Role::Access,
        A::Add if inst.ty == Ty::I64 => Role::Step(1),
        A::Sub if inst.ty == Ty::I64 => Role::Step(-1),
        A::Cmp | A::Cmn | A::Tst | A::Fcmp => Role::Compare,
        A::Adds | A::Subs | A::Ccmp | A::Fccmp => Role::SetsFlags,
        opcode if (A::B..=A::Stlxr).contains(&opcode) => Role::Barrier,
        _ => Role::Plain,
    }
}
