//! The hooks that work on physical registers: moves, branches, prologues and epilogues.
//!
//! From the caller's stack pointer down, a frame has: the home of any argument registers, the saved core registers
//! (of which `r11` and `lr` make the frame record), and the saved D registers.

use super::instructions::A;
use super::operands::{keyword, predicate};
use super::pseudo::{self, add_constant, plain};
use super::registers::{FP, LR, REGISTERS, SP, d, half};
use super::{Arm, peepholes, predication};
use crate::machine::assembler::Dialect;
use crate::machine::fields::Shown;
use crate::machine::{Context, Effects, Encoder, RegisterIsa, Registers};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, Block, Frame, Inst, InstRef, Layout, PReg, Ty};
use crate::object::{Part, Referent};
use crate::prelude::*;
use crate::support::{Align, Cfi};
use crate::target::arm_family::field_meanings;
use crate::trace::Rule;
use core::ops::RangeInclusive;

/// What a literal refers to and how assembly asks for that, by the mode of its symbol.
const LITERALS: [(Referent, &str); 2] =
    [(Referent::ThreadModuleEntry, "TLSGD"), (Referent::ThreadOffsetEntry, "GOTTPOFF")];

/// Lowers the stack pointer by `bytes`, and touches each page on the way if the function asks for that.
fn allocate(cx: &mut Context, mut bytes: u64) {
    if let Some(page) = cx.func.frame.probe_bytes.filter(|&page| bytes >= page) {
        // A frame of this size has saved `lr`, which counts the pages.
        pseudo::finish(cx, A::Mov32.sized(Ty::I32), &[LR.defined(), Imm((bytes / page) as i64)]);
        plain(cx, A::Sub, &[SP.defined(), SP.used(), Imm(page as i64)]);
        plain(cx, A::Str, &[LR.used(), Operand::Memory(Address::new(Base::Reg(SP.reg()), 0))]);
        plain(cx, A::Subs, &[LR.defined(), LR.used(), Imm(1)]);
        plain(cx, A::BIf, &[keyword("ne"), Imm(-12)]);
        bytes %= page;
    }
    add_constant(cx, SP, SP, -(bytes as i32));
}

/// Whether the prologue saves `lr`: for a call, or to free it for reaching the stack.
pub fn saves_link(frame: &Frame) -> bool {
    frame.has_calls || frame.has_frame_pointer() || frame.uses_stack()
}

/// How many D registers are saved. `vpush` takes a run, so it starts at `d8`.
fn saved_doubles(layout: &Layout) -> u8 {
    layout.saved.0[1].checked_ilog2().map_or(0, |last| last as u8 - 7)
}

/// The operands that the encoding shows. A branch or a call also lists where control may go from there.
pub fn shown(inst: InstRef) -> SmallVec<[Operand; 6]> {
    let has_notes = matches!(A::of(&inst), A::Bl | A::Blx | A::Bx);
    let is_shown =
        |&(place, operand): &(usize, Operand)| place == 0 || !has_notes || matches!(operand, Operand::Condition(_));
    inst.explicit().enumerate().filter(is_shown).map(|entry| entry.1).collect()
}

/// Moves a register to or from a spill slot. Unlike `vld1`, two `vldr` can have offsets.
fn transfer(cx: &mut Context, [core, float]: [A; 2], operand: fn(PReg) -> Operand, register: PReg, mut slot: Address) {
    match register.class() {
        0 => plain(cx, core, &[operand(register), Operand::Memory(slot)]),
        1 => cx.push(float.sized(Ty::F64), &[operand(register), Operand::Memory(slot)]),
        _ => {
            for which in 0..2 {
                transfer(cx, [core, float], operand, half(register, which), slot);
                slot.offset += 8;
            }
        }
    }
}

impl RegisterIsa for Arm {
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
        let own = A::of(&inst).row().effects;
        if predicate(inst).is_none() {
            return own;
        }
        // If the condition fails, the flags stay as they were.
        own.difference(Effects::COMPARES | Effects::TESTS_RESULT) | own & Effects::WRITES_FLAGS | Effects::READS_FLAGS
    }

    fn class(&self, ty: Ty) -> u8 {
        if ty.is_vector() { 2 } else { ty.is_float().into() }
    }

    fn copy(&self, cx: &mut Context, ty: Ty, to: PReg, from: PReg) {
        match to.class() {
            0 => plain(cx, A::Mov, &[to.defined(), from.used()]),
            1 => cx.push(A::Vmov.sized(Ty::F64), &[to.defined(), from.used()]),
            _ => cx.push(A::Vorr.sized(ty), &[to.defined(), from.used(), from.used()]),
        }
    }

    fn spill(&self, cx: &mut Context, _: Ty, to: Address, from: PReg) {
        transfer(cx, [A::Str, A::Vstr], PReg::used, from, to);
    }

    fn reload(&self, cx: &mut Context, _: Ty, to: PReg, from: Address) {
        transfer(cx, [A::Ldr, A::Vldr], PReg::defined, to, from);
    }

    fn jump(&self, cx: &mut Context, to: Block) {
        plain(cx, A::B, &[Operand::Block(to)]);
    }

    fn invert_branch(&self, _: &mut Inst, operands: &mut [Operand]) {
        if let Operand::Condition(code) = &mut operands[0] {
            *code ^= 1;
        }
    }

    fn plan_saves(&self, frame: &Frame, layout: &mut Layout) {
        // With `lr` among the registers that are pushed, their `pop` can also return.
        if saves_link(frame) || layout.saved.0[0] != 0 {
            layout.saved.insert(LR);
        }
        if frame.has_frame_pointer() {
            layout.saved.insert(FP);
            layout.frame_pointer_offset = Some(frame.home_bytes + 8);
        }
        let doubles = saved_doubles(layout);
        (8..8 + doubles).for_each(|number| layout.saved.insert(d(number)));
        layout.saved_bytes = frame.home_bytes + u64::from(4 * layout.saved.0[0].count_ones() + 8 * u32::from(doubles));
    }

    fn prologue(&self, cx: &mut Context, layout: &Layout) {
        let home = cx.func.frame.home_bytes as i32;
        let core = layout.saved.0[0];
        add_constant(cx, SP, SP, -home);
        if core != 0 {
            plain(cx, A::Push, &[Imm(core as i64)]);
        }
        if layout.frame_pointer_offset.is_some() {
            add_constant(cx, FP, SP, 4 * core.count_ones() as i32 - 8);
        }
        if saved_doubles(layout) > 0 {
            plain(cx, A::Vpush, &[Imm(saved_doubles(layout).into())]);
        }
        allocate(cx, layout.size - layout.saved_bytes);
        if !cx.func.needs_unwind_table {
            return;
        }
        // The EABI unwinds only from calls, so one description of the finished frame is enough.
        let (base, depth) = layout.frame_pointer_offset.map_or((SP, layout.size), |depth| (FP, depth));
        cx.cfi(Cfi::Cfa(base, depth as i32));
        let mut offset = -home;
        for class in 0..2 {
            for register in layout.saved.iter().rev().filter(|register| register.class() == class) {
                offset -= 4 << class;
                cx.cfi(Cfi::Saved(register, offset));
            }
        }
    }

    fn epilogue(&self, cx: &mut Context, layout: &Layout) {
        match layout.frame_pointer_offset.filter(|_| cx.func.frame.is_dynamic) {
            Some(depth) => add_constant(cx, SP, FP, -((layout.saved_bytes - depth) as i32)),
            None => add_constant(cx, SP, SP, (layout.size - layout.saved_bytes) as i32),
        }
        if saved_doubles(layout) > 0 {
            plain(cx, A::Vpop, &[Imm(saved_doubles(layout).into())]);
        }
        if layout.saved.0[0] != 0 {
            plain(cx, A::Pop, &[Imm(layout.saved.0[0] as i64)]);
        }
    }

    /// An immediate holds eight of the bits to clear.
    fn realign(&self, cx: &mut Context, align: Align) {
        let mask = align.bytes() as i64 - 1;
        for shift in (0..align.log2()).step_by(8) {
            plain(cx, A::Bic, &[SP.defined(), SP.used(), Imm(mask & 0xFF << shift)]);
        }
    }

    fn pop_arguments(&self, cx: &mut Context, _: &Inst, popped: i32) -> Option<Operand> {
        add_constant(cx, SP, SP, cx.func.frame.home_bytes as i32 + popped);
        None
    }

    fn finish(&self, cx: &mut Context, inst: Inst, operands: &[Operand]) {
        peepholes::COMPARISONS.drop_needless(cx, operands);
        pseudo::finish(cx, inst, operands);
        peepholes::PEEPHOLES.merge_last(cx);
    }

    fn polish(&self, cx: &mut Context) {
        predication::run(cx);
    }

    fn rules(&self) -> &'static [&'static [&'static Rule]] {
        static RULES: &[&[&Rule]] = &[pseudo::RULES, peepholes::RULES, predication::RULES];
        RULES
    }

    /// Every branch reaches 32 MiB, and has no longer form.
    fn reach(&self, _: InstRef) -> Option<RangeInclusive<i64>> {
        None
    }

    fn encode(&self, inst: InstRef, out: &mut Encoder) -> Result {
        match (A::of(&inst), inst.operands) {
            (A::Literal, &[Operand::Symbol(symbol, _, mode)]) => {
                out.relocate(LITERALS[usize::from(mode)].0.by(Part::Literal), symbol, 0);
                out.describe("literal", 0, 32, |_| A::Literal.row().help.to_owned());
                out.put(0, 4);
                Ok(())
            }
            (A::B | A::BIf, &[.., Operand::Block(to)]) if out.distance(to).abs() >= (32 << 20) - 8 => {
                Err(Diagnostic::new(Code::Limit, "a branch on armv7 is limited to 32 MiB"))
            }
            (opcode, _) => opcode.row().encode(inst.ty, &shown(inst), out),
        }
    }

    fn read_field(&self, field: &Shown) -> (String, Option<String>) {
        field_meanings::read(field)
    }

    fn print(&self, cx: &Context, inst: InstRef, mut out: &mut String) {
        match (A::of(&inst), inst.operands) {
            (A::Literal, &[Operand::Symbol(symbol, _, mode)]) => {
                put!(out, ".long\t{}({})", cx.unit.spell(symbol), LITERALS[usize::from(mode)].1)
            }
            (opcode, _) => opcode.row().print(cx, inst.ty, &shown(inst), out),
        }
    }

    /// Division is allowed throughout, as any one function may have it.
    fn assembly_header(&self, _: &Context) -> String {
        "\t.syntax unified\n\t.arch armv7-a\n\t.fpu neon\n\t.arch_extension idiv\n\t.arm\n".to_owned()
    }
}
