//! What [`crate::target::peephole`] needs to know of the instructions, and arithmetic that sets the flags itself.

use super::instructions::A;
use super::operands::{POST_INDEX, keyword, predicate};
use super::registers::{PC, SP};
use crate::mir::*;
use crate::target::peephole::{Peepholes, Role};
use crate::trace::{explain, rules};

rules! {
    optional SET_FLAGS = "arm.set-flags", "An instruction sets the flags itself, in place of a comparison of its result with zero.";
}

pub static PEEPHOLES: Peepholes = Peepholes {
    role,
    pair,
    post_index: POST_INDEX,
    is_encodable: |inst, operands| A::of(inst).row().form(inst.ty, operands).is_some(),
};

pub fn role(inst: InstRef) -> Role {
    let is_simple = |at: &Address| at.mode == 0 && at.base() != Base::Reg(PC.reg());
    let is_always = predicate(inst).is_none();
    match (A::of(&inst), inst.operands.last()) {
        (opcode, Some(Operand::Memory(at))) if (A::Ldr..=A::Strd).contains(&opcode) && is_simple(at) => Role::Access,
        (A::Cmp | A::Cmn | A::Tst, _) if is_always => Role::Compare,
        (A::Add, _) if is_always => Role::Step(1),
        (A::Sub, _) if is_always => Role::Step(-1),
        (opcode, _) if sets_flags(opcode) => Role::SetsFlags,
        (opcode, _) if opcode < A::Ldr => Role::Plain,
        _ => Role::Barrier,
    }
}

pub fn sets_flags(opcode: A) -> bool {
    use A::*;
    matches!(opcode, Adds | Subs | Sbcs | Ands | Orrs | Eors | Cmp | Cmn | Tst | Vmrs)
}

/// Unlike `ldr`, these fault on an address that is not a multiple of 4.
fn pair(low: InstRef, _: InstRef) -> Option<Inst> {
    let is_slot =
        matches!(low.operands, [_, Operand::Memory(at)] if at.base() == Base::Reg(SP.reg()) && at.offset % 4 == 0);
    let opcode = [(A::Ldr, A::Ldrd), (A::Str, A::Strd)].into_iter().find(|row| row.0 == A::of(&low))?.1;
    (is_slot || low.align.bytes() >= 4).then(|| opcode.sized(Ty::I32))
}

/// Called before `user` is appended. The flags of arithmetic tell zero as a comparison does, but not the orders.
pub fn drop_zero_test(cx: &mut Context, user: InstRef) -> Option<()> {
    let mut conditions = user.operands.iter().filter(|operand| matches!(operand, Operand::Condition(_)));
    conditions.next_back().filter(|&&condition| condition == keyword("eq") || condition == keyword("ne"))?;
    let mut block = cx.func.code.blocks().next_back()?.1;
    let (test, index) = (cx.func.code.get(block.next_back()?), block.next_back()?);
    let (&[Operand::Use(value, _), Operand::Imm(0)], inst) = (test.operands, cx.func.code.get(index)) else {
        return None;
    };
    let rows = [(A::Add, A::Adds), (A::Sub, A::Subs), (A::And, A::Ands), (A::Orr, A::Orrs), (A::Eor, A::Eors)];
    let opcode = rows.into_iter().find(|row| inst.op == G::Machine && row.0 == A::of(&inst))?.1;
    let is_tested = test.op == G::Machine && A::of(&test) == A::Cmp && inst.results().next() == Some(value);
    (is_tested && predicate(inst).is_none() && cx.optimizes() && cx.recorder.allows(&SET_FLAGS)).then_some(())?;
    let (own, origins) = (cx.origin, [inst.origin, test.origin]);
    cx.origin = cx.recorder.join(origins[0], origins[1]);
    explain!(cx, SET_FLAGS, "Only equality with zero is asked, which `{opcode}` tells without a `cmp`.");
    cx.func.code.insts.pop();
    let inst = &mut cx.func.code.insts[index];
    (inst.machine, inst.origin, cx.origin) = (opcode as u16, cx.origin, own);
    Some(())
}
