//! The hooks that work on physical registers: moves, branches and encoding.

use super::instructions::A;
use super::peepholes::PEEPHOLES;
use super::registers::REGISTERS;
use super::{AArch64, abi, frame, pseudo};
use crate::machine::assembler::Dialect;
use crate::machine::fields::Shown;
use crate::machine::{Arrival, Context, Effects, Encoder, RegisterIsa, Registers, peephole};
use crate::mir::{Address, Block, Frame, G, Inst, InstFlags, InstRef, Layout, Operand, PReg, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::target::arm_family::field_meanings;
use crate::trace::Rule;
use core::ops::RangeInclusive;

/// The operands that the encoding shows. After a destination come only notes on where control may go.
pub fn shown(inst: InstRef) -> SmallVec<[Operand; 6]> {
    let count = if matches!(A::of(&inst), A::Br | A::Bl | A::Blr) { 1 } else { usize::MAX };
    inst.explicit().take(count).collect()
}

/// Visits the one word of an instruction, or the two of a far branch: the opposite one, over a plain jump.
fn each_word(inst: InstRef, mut visit: impl FnMut(A, &[Operand]) -> Result) -> Result {
    let opcode = A::of(&inst);
    let mut operands = shown(inst);
    let Some(last) = operands.last_mut().filter(|_| inst.flags.contains(InstFlags::FAR)) else {
        return visit(opcode, &operands);
    };
    let target = core::mem::replace(last, Operand::Imm(8));
    let mut opposite = inst.inst;
    AArch64.invert_branch(&mut opposite, &mut operands);
    visit(A::of(&opposite), &operands)?;
    visit(A::B, &[target])
}

impl RegisterIsa for AArch64 {
    fn registers(&self) -> &'static Registers {
        &REGISTERS
    }

    fn dialect(&self) -> &'static Dialect {
        &super::assembly::DIALECT
    }

    #[cfg(feature = "simulate")]
    fn processor(&self) -> &'static crate::machine::semantics::Processor {
        &super::semantics::PROCESSOR
    }

    fn effects(&self, inst: InstRef) -> Effects {
        A::of(&inst).row().effects
    }

    fn class(&self, ty: Ty) -> u8 {
        abi::class(ty)
    }

    fn copy(&self, cx: &mut Context, ty: Ty, to: PReg, from: PReg) {
        cx.push(if ty == Ty::F64 { A::Fmov } else { A::Mov }.sized(ty), &[to.defined(), from.used()]);
    }

    fn spill(&self, cx: &mut Context, ty: Ty, to: Address, from: PReg) {
        cx.push(A::Str.sized(ty), &[from.used(), Operand::Memory(to)]);
    }

    fn reload(&self, cx: &mut Context, ty: Ty, to: PReg, from: Address) {
        cx.push(A::Ldr.sized(ty), &[to.defined(), Operand::Memory(from)]);
    }

    fn jump(&self, cx: &mut Context, to: Block) {
        cx.push(A::B.sized(Ty::NONE), &[Operand::Block(to)]);
    }

    fn invert_branch(&self, inst: &mut Inst, operands: &mut [Operand]) {
        inst.machine = match A::of(inst) {
            A::Cbz => A::Cbnz,
            A::Cbnz => A::Cbz,
            A::Tbz => A::Tbnz,
            A::Tbnz => A::Tbz,
            other => other,
        } as u16;
        if let Operand::Condition(code) = &mut operands[0] {
            *code ^= 1;
        }
    }

    fn mark_branch_target(&self, cx: &mut Context, arrival: Arrival) {
        pseudo::push(cx, if arrival == Arrival::Call { A::BtiCall } else { A::BtiJump }, &[]);
    }

    fn plan_saves(&self, frame: &Frame, layout: &mut Layout) {
        frame::plan_saves(frame, layout);
    }

    fn prologue(&self, cx: &mut Context, layout: &Layout) {
        frame::prologue(cx, layout);
    }

    fn epilogue(&self, cx: &mut Context, layout: &Layout) {
        frame::epilogue(cx, layout);
    }

    fn realign(&self, cx: &mut Context, align: Align) {
        frame::realign(cx, align);
    }

    fn pop_arguments(&self, cx: &mut Context, _: &Inst, popped: i32) -> Option<Operand> {
        frame::pop_arguments(cx, popped);
        None
    }

    fn finish(&self, cx: &mut Context, inst: Inst, operands: &[Operand]) {
        if inst.op == G::Machine {
            pseudo::finish(cx, inst, operands)
        } else {
            cx.push(inst, operands)
        }
        PEEPHOLES.merge_last(cx);
    }

    fn rules(&self) -> &'static [&'static [&'static Rule]] {
        static RULES: &[&[&Rule]] = &[pseudo::RULES, peephole::RULES];
        RULES
    }

    fn reach(&self, inst: InstRef) -> Option<RangeInclusive<i64>> {
        let limit = match A::of(&inst) {
            A::BIf | A::Cbz | A::Cbnz => 1 << 20,
            A::Tbz | A::Tbnz => 1 << 15,
            _ => return None,
        };
        Some(-limit..=limit - 4)
    }

    fn encode(&self, inst: InstRef, out: &mut Encoder) -> Result {
        each_word(inst, |opcode, operands| opcode.row().encode(inst.ty, operands, out))
    }

    fn read_field(&self, field: &Shown) -> (String, Option<String>) {
        field_meanings::read(field)
    }

    fn print(&self, cx: &Context, inst: InstRef, out: &mut String) {
        let mut separator = "";
        let _ = each_word(inst, |opcode, operands| {
            out.push_str(core::mem::replace(&mut separator, "\n\t"));
            opcode.row().print(cx, inst.ty, operands, out);
            Ok(())
        });
    }

    fn assembly_header(&self, _: &Context) -> String {
        // Any one function may have the feature.
        "\t.arch_extension crc\n".to_owned()
    }
}
