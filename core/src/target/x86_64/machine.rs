//! The hooks that work on physical registers: moves, branches and encoding.

use super::instructions::X;
use super::registers::REGISTERS;
use super::{X86_64, frame, pseudo};
use crate::machine::assembler::Dialect;
use crate::machine::{Arrival, Context, Effects, Encoder, RegisterIsa, Registers};
use crate::mir::{Address, Block, Features, Frame, Inst, InstRef, Layout, Operand, PReg, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::Rule;
use core::ops::RangeInclusive;

/// The instruction that moves a value of this type to or from memory.
fn memory_move(ty: Ty) -> Inst {
    match ty {
        Ty::I64 => X::Mov,
        Ty::F64 => X::Movsd,
        _ => X::Movups,
    }
    .sized(ty)
}

impl RegisterIsa for X86_64 {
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
        super::instructions::row(inst.machine).effects
    }

    fn class(&self, ty: Ty) -> u8 {
        u8::from(!ty.is_int())
    }

    fn has_own_field(&self, features: Features, opcode: u16) -> bool {
        features.contains(super::AVX) && super::instructions::row(opcode).forms[0].has_vex_twin()
    }

    fn copy(&self, cx: &mut Context, ty: Ty, to: PReg, from: PReg) {
        cx.push(if ty.is_int() { X::Mov } else { X::Movaps }.sized(ty), &[to.defined(), from.used()]);
    }

    fn spill(&self, cx: &mut Context, ty: Ty, to: Address, from: PReg) {
        cx.push(memory_move(ty), &[Operand::Memory(to), from.used()]);
    }

    fn reload(&self, cx: &mut Context, ty: Ty, to: PReg, from: Address) {
        cx.push(memory_move(ty), &[to.defined(), Operand::Memory(from)]);
    }

    fn jump(&self, cx: &mut Context, to: Block) {
        cx.push(X::Jmp.sized(Ty::NONE), &[Operand::Block(to)]);
    }

    fn invert_branch(&self, _: &mut Inst, operands: &mut [Operand]) {
        if let Operand::Condition(code) = &mut operands[0] {
            *code ^= 1;
        }
    }

    fn mark_branch_target(&self, cx: &mut Context, _: Arrival) {
        cx.push(X::Endbr64.sized(Ty::NONE), &[]);
    }

    fn saved_float_bytes(&self) -> u64 {
        16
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

    fn pop_arguments(&self, cx: &mut Context, exit: &Inst, popped: i32) -> Option<Operand> {
        frame::pop_arguments(cx, exit, popped)
    }

    fn finish(&self, cx: &mut Context, inst: Inst, operands: &[Operand]) {
        pseudo::finish(cx, inst, operands);
    }

    fn rules(&self) -> &'static [&'static [&'static Rule]] {
        static RULES: &[&[&Rule]] = &[pseudo::RULES];
        RULES
    }

    fn reach(&self, _: InstRef) -> Option<RangeInclusive<i64>> {
        // The displacement counts from the end of the two-byte instruction.
        Some(-128 + 2..=127 + 2)
    }

    fn encode(&self, inst: InstRef, out: &mut Encoder) -> Result {
        super::encode::encode(inst, out)
    }

    fn print(&self, cx: &Context, inst: InstRef, out: &mut String) {
        super::print::print(cx, inst, out);
    }

    fn syntax_directive(&self, cx: &Context, symbols: &mut dyn Iterator<Item = Symbol>) -> &'static str {
        super::syntax::directive(cx, symbols)
    }
}
