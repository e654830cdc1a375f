//! The hooks that work on physical registers: moves, branches and encoding.

use super::instructions::A;
use super::peepholes::PEEPHOLES;
use super::registers::*;
use super::{AArch64, abi, frame, pseudo};
use crate::emit::Encoder;
use crate::frame::Layout;
use crate::mir::*;
use crate::object::{ElfInfo, Protection};
use crate::prelude::*;
use crate::target::{Arrival, Machine, Registers, peephole};
use crate::trace::Rule;
use core::ops::RangeInclusive;
use object::elf;

static ELF: ElfInfo = ElfInfo {
    architecture: object::Architecture::Aarch64,
    flags: 0,
    absolute: [elf::R_AARCH64_ABS32.0, elf::R_AARCH64_ABS64.0],
    relative: [elf::R_AARCH64_PREL32.0, elf::R_AARCH64_PREL64.0],
    names: &object::elf::NAMES_R_AARCH64,
    function_align: Align::of(4),
    code_padding: None,
    dwarf_register: dwarf_number,
    return_address_register: 30,
    return_address_bytes: 0,
    comment: "//",
    eabi: None,
    // GNU_PROPERTY_AARCH64_FEATURE_1_AND, with its bits BTI, PAC and GCS.
    protection: Some(Protection { property: 0xC000_0000, branch_targets: 1, signing: 2, shadow_stack: 4 }),
};

/// Visits the one word of an instruction, or the two of a far branch: the opposite one, over a plain jump.
fn each_word(inst: InstRef, mut visit: impl FnMut(A, &[Operand]) -> Result) -> Result {
    let (opcode, mut operands): (_, SmallVec<[Operand; 6]>) = (A::of(&inst), inst.explicit().collect());
    // After the destination come only notes on where control may go.
    if matches!(opcode, A::Br | A::Bl | A::Blr) {
        operands.truncate(1);
    }
    let Some(last) = operands.last_mut().filter(|_| inst.flags.contains(InstFlags::FAR)) else {
        return visit(opcode, &operands);
    };
    let (target, mut opposite) = (core::mem::replace(last, Operand::Imm(8)), inst.inst);
    AArch64.invert_branch(&mut opposite, &mut operands);
    visit(A::of(&opposite), &operands)?;
    visit(A::B, &[target])
}

impl Machine for AArch64 {
    fn registers(&self) -> &'static Registers {
        &REGISTERS
    }

    fn elf(&self) -> &'static ElfInfo {
        &ELF
    }

    fn class(&self, ty: Ty) -> u8 {
        abi::class(ty)
    }

    fn call_clobbers(&self, widest: [Ty; 3]) -> RegSet {
        // A callee keeps only 64 bits of a vector register.
        let [general, float, _] = REGISTERS.callee_saved.0;
        REGISTERS.allocatable.without(RegSet([general, if widest[1].bits() > 64 { 0 } else { float }, 0]))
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
