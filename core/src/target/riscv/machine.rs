//! The hooks that work on physical registers.

use super::instructions::R;
use super::registers::REGISTERS;
use super::{COMPRESSED, RiscV, encode, frame, pseudo, teaching};
use crate::machine::assembler::Dialect;
use crate::machine::fields::Shown;
use crate::machine::{Context, Effects, Encoder, RegisterIsa, Registers};
use crate::mir::{Address, Block, Frame, Inst, InstRef, Layout, Operand, PReg, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::Rule;
use core::ops::RangeInclusive;

/// The load or the store of a whole value.
pub fn access(ty: Ty, is_store: bool) -> R {
    let both = match ty {
        Ty::F32 => [R::Flw, R::Fsw],
        Ty::F64 => [R::Fld, R::Fsd],
        Ty::I64 => [R::Ld, R::Sd],
        _ => [R::Lw, R::Sw],
    };
    both[usize::from(is_store)]
}

impl RegisterIsa for RiscV {
    fn registers(&self) -> &'static Registers {
        &REGISTERS
    }

    fn dialect(&self) -> &'static Dialect {
        &super::assembly::DIALECT
    }

    #[cfg(feature = "simulate")]
    fn processor(&self) -> &'static crate::machine::semantics::Processor {
        if self.info.word == Ty::I64 { &super::semantics::PROCESSOR_64 } else { &super::semantics::PROCESSOR_32 }
    }

    fn effects(&self, inst: InstRef) -> Effects {
        R::of(&inst).row().effects
    }

    fn class(&self, ty: Ty) -> u8 {
        ty.is_float().into()
    }

    fn copy(&self, cx: &mut Context, ty: Ty, to: PReg, from: PReg) {
        cx.push(if to.class() == 0 { R::Mv } else { R::Fmv }.sized(ty), &[to.defined(), from.used()]);
    }

    fn spill(&self, cx: &mut Context, ty: Ty, to: Address, from: PReg) {
        cx.push(access(ty, true).sized(ty), &[from.used(), Operand::Memory(to)]);
    }

    fn reload(&self, cx: &mut Context, ty: Ty, to: PReg, from: Address) {
        cx.push(access(ty, false).sized(ty), &[to.defined(), Operand::Memory(from)]);
    }

    fn jump(&self, cx: &mut Context, to: Block) {
        cx.push(R::J.sized(Ty::I32), &[Operand::Block(to)]);
    }

    fn invert_branch(&self, _: &mut Inst, operands: &mut [Operand]) {
        if let Operand::Condition(code) = &mut operands[0] {
            *code ^= 1;
        }
    }

    fn plan_saves(&self, frame: &Frame, layout: &mut Layout) {
        frame::plan_saves(self.info.word, frame, layout);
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
        pseudo::finish(cx, inst, operands);
    }

    fn rules(&self) -> &'static [&'static [&'static Rule]] {
        static RULES: &[&[&Rule]] = &[pseudo::RULES];
        RULES
    }

    fn reach(&self, inst: InstRef) -> Option<RangeInclusive<i64>> {
        encode::reach(inst)
    }

    fn lengthen(&self, inst: &mut Inst) -> bool {
        encode::lengthen(inst)
    }

    fn encode(&self, inst: InstRef, out: &mut Encoder) -> Result {
        encode::encode(inst, out)
    }

    fn read_field(&self, field: &Shown) -> (String, Option<String>) {
        teaching::read_field(field)
    }

    fn print(&self, cx: &Context, inst: InstRef, out: &mut String) {
        encode::print(cx, inst, out);
    }

    /// Every extension is allowed throughout, as any one function may have it.
    fn assembly_header(&self, _: &Context) -> String {
        "\t.option\tnorelax\n\t.option\tarch, +m, +a, +f, +d, +zifencei\n".to_owned()
    }

    fn syntax_directive(&self, cx: &Context, _: &mut dyn Iterator<Item = Symbol>) -> &'static str {
        if cx.func.features.contains(COMPRESSED) { "\t.option\trvc\n" } else { "\t.option\tnorvc\n" }
    }
}
