//! Pseudo-instructions, and offsets that are out of reach, which become real instructions once the frame is known.

use super::constants::{is_small, split, steps};
use super::encode::first_length;
use super::instructions::R;
use super::operands::condition;
use super::registers::SCRATCH;
use crate::machine::Context;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, Block, G, Inst, InstRef, PReg, Reg, Ty};
use crate::prelude::*;
use crate::trace::wording::{quoted, series};
use crate::trace::{explain, rules};

rules! {
    required CONSTANT = "riscv.constant", "A constant of more than 12 bits is put together from pieces.";
    required CHOICE = "riscv.choice", "A choice between two values is a branch around a move.";
    required RESERVE = "riscv.reserve", "A compare-and-swap is a loop of a reserving load and a conditional store.";
    required FAR_SLOT = "riscv.far-slot", "A slot beyond the 12 bits of an offset is reached through `t6`.";
}

pub fn push(cx: &mut Context, opcode: R, operands: &[Operand]) {
    let word = cx.pointer;
    cx.push(opcode.sized(word), operands);
}

pub fn memory(base: PReg, offset: i32) -> Operand {
    Operand::Memory(Address::new(Base::Reg(base.reg()), offset))
}

fn physical(operand: Operand) -> PReg {
    operand.reg().and_then(Reg::physical).expect("the pattern put a register here")
}

pub fn constant(cx: &mut Context, to: PReg, value: i64) {
    for (opcode, number) in steps(value, cx.pointer == Ty::I64) {
        match opcode {
            R::Li | R::Lui => push(cx, opcode, &[to.defined(), Imm(number)]),
            _ => push(cx, opcode, &[to.defined(), to.used(), Imm(number)]),
        }
    }
}

/// Sets `to` to `from + amount`, in one last instruction.
pub fn add_constant(cx: &mut Context, to: PReg, from: PReg, amount: i64) {
    match amount {
        0 if to == from => {}
        0 => push(cx, R::Mv, &[to.defined(), from.used()]),
        _ if is_small(amount) => push(cx, R::Addi, &[to.defined(), from.used(), Imm(amount)]),
        _ => {
            constant(cx, SCRATCH, amount);
            push(cx, R::Add, &[to.defined(), from.used(), SCRATCH.used()]);
        }
    }
}

/// Ends the block so far, which runs on into this one.
pub fn continue_in(cx: &mut Context, block: Block) {
    cx.func.fall_through();
    cx.func.code.start_block(block);
}

pub fn branch(cx: &mut Context, test: Operand, [left, right]: [Operand; 2], to: Block) {
    finish(cx, R::B.sized(Ty::NONE), &[test, left, right, Operand::Block(to)]);
}

pub fn finish(cx: &mut Context, inst: Inst, operands: &[Operand]) {
    let opcode = if inst.op == G::Machine { R::of(&inst) } else { return cx.push(inst, operands) };
    match (opcode, operands) {
        (R::Li, &[result, Imm(value)]) if !is_small(value) => large_constant(cx, physical(result), value),
        (R::AddiSlot, &[result, Operand::Memory(at)]) if let Base::Reg(base) = at.base() => {
            add_constant(cx, physical(result), physical(base.into()), at.offset.into());
        }
        (R::Pick, &[result, _, value, Operand::Condition(code), left, right]) => {
            explain!(cx, CHOICE, "RISC-V has no conditional move, so a branch skips the move unless it is wanted.");
            in_own_blocks(cx, |cx, after| {
                branch(cx, Operand::Condition(code ^ 1), [left, right], after);
                let moving = cx.new_block();
                continue_in(cx, moving);
                let copy = if inst.ty.is_float() { R::Fmv } else { R::Mv };
                cx.push(if let Imm(_) = value { R::Li } else { copy }.sized(inst.ty), &[result, value]);
            });
        }
        (R::SwapIf, &[old, expected, new, address]) => {
            explain!(cx, RESERVE, "`sc` stores only if no other thread has since `lr`, so a failure tries again.");
            in_own_blocks(cx, |cx, after| {
                let again = cx.new_block();
                continue_in(cx, again);
                cx.push(R::Lr.sized(inst.ty), &[old, address]);
                branch(cx, condition("ne"), [physical(old).used(), expected], after);
                cx.push(R::Sc.sized(inst.ty), &[SCRATCH.defined(), new, address]);
                branch(cx, condition("ne"), [SCRATCH.used(), Imm(0)], again);
            });
        }
        (R::B | R::J, _) => {
            let length = first_length(cx, InstRef::new(inst, operands));
            cx.push(inst.with_ty(length), operands);
        }
        (_, &[value, Operand::Memory(at)])
            if let (Base::Reg(base), false) = (at.base(), is_small(at.offset.into())) =>
        {
            let offset = at.offset;
            explain!(cx, FAR_SLOT, "An offset has 12 bits, which {offset} does not fit, so `t6` takes the rest of it.");
            let (upper, lower) = split(offset.into());
            push(cx, R::Lui, &[SCRATCH.defined(), Imm(upper)]);
            push(cx, R::Add, &[SCRATCH.defined(), SCRATCH.used(), base.into()]);
            cx.push(inst, &[value, memory(SCRATCH, lower as i32)]);
        }
        _ => cx.push(inst, operands),
    }
}

/// Lets `build` branch to the block in which the code carries on.
fn in_own_blocks(cx: &mut Context, build: impl FnOnce(&mut Context, Block)) {
    let after = cx.new_block();
    build(cx, after);
    continue_in(cx, after);
}

fn large_constant(cx: &mut Context, to: PReg, value: i64) {
    if cx.recorder.is_on() {
        let way = match &*steps(value, cx.pointer == Ty::I64) {
            [(R::Lui, _)] => "Its low 12 bits are zero, so `lui` alone makes it".to_owned(),
            [(R::Lui, _), (R::Addi | R::Addiw, ..0)] => {
                "`lui` makes the multiple of 4096 just above it, and the signed rest is added".to_owned()
            }
            [(R::Lui, _), (R::Addi | R::Addiw, _)] => "`lui` makes its upper 20 bits, and the rest is added".to_owned(),
            all => format!("So it is built up by {}", series(all.iter().map(|step| quoted(step.0)))),
        };
        explain!(cx, CONSTANT, "{value} does not fit the signed 12 bits of an immediate. {way}.");
    }
    constant(cx, to, value);
}
