//! The hooks that work on physical registers: moves, branches, prologues and epilogues.

use super::instructions::X;
use super::registers::{RBP, REGISTERS, RIP, RSP};
use super::{X86_64, pseudo};
use crate::machine::assembler::Dialect;
use crate::machine::{Arrival, Context, Effects, Encoder, RegisterIsa, Registers};
use crate::mir::{Address, Base, Block, Features, Frame, Inst, InstRef, Layout, Operand, PReg, Ty};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};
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

/// The registers that are pushed, in order: the frame pointer first, if there is one.
fn pushed(layout: &Layout) -> impl DoubleEndedIterator<Item = PReg> {
    layout.saved.contains(RBP).then_some(RBP).into_iter().chain(layout.saved.iter().filter(|&register| register != RBP))
}

fn on_stack(offset: i32) -> Operand {
    Operand::Memory(Address::new(Base::Reg(RSP.reg()), offset))
}

fn raise_stack(cx: &mut Context, bytes: i32) {
    let opcode = if bytes < 0 { X::Sub } else { X::Add };
    if bytes != 0 {
        cx.push(opcode.sized(Ty::I64), &[RSP.defined(), Operand::Imm(bytes.abs().into())]);
    }
}

/// Makes room for the arguments of a tail call. Those will overwrite the return address, so it is copied below them.
fn open_home(cx: &mut Context, home: i32) {
    raise_stack(cx, 8 - home);
    cx.cfi(Cfi::Cfa(RSP, home));
    cx.push(X::Push.sized(Ty::NONE), &[on_stack(home - 8)]);
    cx.cfi(Cfi::Cfa(RSP, home + 8));
    cx.cfi(Cfi::Saved(RIP, -home - 8));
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

    fn plan_saves(&self, frame: &Frame, layout: &mut Layout) {
        if frame.has_frame_pointer() {
            layout.saved.insert(RBP);
            layout.frame_pointer_offset = Some(16 + frame.home_bytes);
        }
        layout.saved_bytes = 8 + frame.home_bytes + 8 * pushed(layout).count() as u64;
    }

    fn prologue(&self, cx: &mut Context, layout: &Layout) {
        let has_frame_pointer = layout.frame_pointer_offset.is_some();
        let home = cx.func.frame.home_bytes as i32;
        if home > 0 {
            open_home(cx, home);
        }
        for (depth, register) in (home + 16..).step_by(8).zip(pushed(layout)) {
            cx.push(X::Push.sized(Ty::NONE), &[register.used()]);
            if !has_frame_pointer || register == RBP {
                cx.cfi(Cfi::Cfa(RSP, depth));
            }
            cx.cfi(Cfi::Saved(register, -depth));
            if has_frame_pointer && register == RBP {
                self.copy(cx, Ty::I64, RBP, RSP);
                cx.cfi(Cfi::Cfa(RBP, depth));
            }
        }
        if let Some(page) = cx.func.frame.probe_bytes.filter(|&page| layout.size - layout.saved_bytes >= page) {
            pseudo::probe_stack(
                cx,
                page,
                layout.size - layout.saved_bytes,
                (!has_frame_pointer).then_some(layout.saved_bytes as i32),
            );
        }
        if layout.size > layout.saved_bytes {
            cx.push(X::Sub.sized(Ty::I64), &[RSP.defined(), Operand::Imm((layout.size - layout.saved_bytes) as i64)]);
            if !has_frame_pointer {
                cx.cfi(Cfi::Cfa(RSP, layout.size as i32));
            }
        }
    }

    fn epilogue(&self, cx: &mut Context, layout: &Layout) {
        let mut depth = layout.saved_bytes as i32;
        let home = cx.func.frame.home_bytes as i32;
        let moved = |cx: &mut Context, depth: i32| {
            if layout.frame_pointer_offset.is_none() || depth == home + 8 {
                cx.cfi(Cfi::Cfa(RSP, depth));
            }
        };
        if cx.func.frame.is_dynamic {
            cx.push(
                X::Lea.sized(Ty::I64),
                &[RSP.defined(), Operand::Memory(Address::new(Base::Reg(RBP.reg()), home + 16 - depth))],
            );
        } else if layout.size > layout.saved_bytes {
            cx.push(X::Add.sized(Ty::I64), &[RSP.defined(), Operand::Imm((layout.size - layout.saved_bytes) as i64)]);
            moved(cx, depth);
        }
        for register in pushed(layout).rev() {
            cx.push(X::Pop.sized(Ty::NONE), &[register.defined()]);
            depth -= 8;
            moved(cx, depth);
        }
    }

    fn realign(&self, cx: &mut Context, align: Align) {
        if cx.func.frame.probe_bytes.is_some() {
            cx.push(X::Test.sized(Ty::I64), &[on_stack(0), RSP.used()]);
        }
        cx.push(X::And.sized(Ty::I64), &[RSP.defined(), Operand::Imm(-(align.bytes() as i64))]);
    }

    fn pop_arguments(&self, cx: &mut Context, exit: &Inst, popped: i32) -> Option<Operand> {
        let home = cx.func.frame.home_bytes as i32;
        if exit.machine == X::Ret as u16 && popped <= u16::MAX.into() {
            if home > 0 {
                raise_stack(cx, home);
                cx.cfi(Cfi::Cfa(RSP, 8));
                cx.cfi(Cfi::Saved(RIP, -8));
            }
            return (popped > 0).then_some(Operand::Imm(popped.into()));
        }
        // The return address moves up to just below what is left. `pop` works out its address after raising rsp.
        let rise = home + popped;
        if rise > 0 {
            cx.push(X::Pop.sized(Ty::NONE), &[on_stack(rise - 8)]);
            cx.cfi(Cfi::Cfa(RSP, home));
            cx.cfi(Cfi::Saved(RIP, popped - 8));
            raise_stack(cx, rise - 8);
            cx.cfi(Cfi::Cfa(RSP, 8 - popped));
        }
        None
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
