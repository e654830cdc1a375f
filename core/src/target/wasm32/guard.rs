//! A call that catches what it throws. To the stages around it, it is one instruction with one more result.

use super::instructions::{Kind, W};
use super::{row, signature};
use crate::machine::Context;
use crate::mir::{InstFlags, InstRef, Operand, Ty};
use crate::object::wasm::types::{self, Spelling};

pub fn is_guarded(inst: &InstRef) -> bool {
    inst.flags.contains(InstFlags::GUARDED)
}

/// Appends the stack code. The `try` takes the arguments from the stack, and leaves any result and then the flag.
pub fn append(cx: &mut Context, call: InstRef, immediates: &[Operand]) {
    let Some(&Operand::Symbol(callee_type, ..)) = immediates.last() else { return };
    let [params, result] = types::sides(&cx.unit, callee_type).map(Spelling::from_slice);
    let index: &[u8] = if row(&call).kind == Kind::IndirectCall { b"i" } else { b"" };
    let ty = types::intern(&mut cx.unit, &[&params, index, b":", &result, b"i"].concat());
    cx.push(W::Try.plain(), &[Operand::Symbol(ty, 0, 0)]);
    cx.push(call.inst, immediates);
    cx.push(W::Const.on(Ty::I32), &[Operand::Imm(0)]);
    cx.push(W::Catch.plain(), &[]);
    for &letter in &result {
        cx.push(W::Const.on(signature::type_of(letter)), &[Operand::Imm(0)]);
    }
    cx.push(W::Const.on(Ty::I32), &[Operand::Imm(1)]);
    cx.push(W::End.plain(), &[]);
}
