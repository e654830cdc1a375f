//! Instructions that become several once their registers and offsets are known.

use super::immediates;
use super::instructions::A;
use super::kinds::{DESCRIPTOR, condition};
use super::registers::{LR, SCRATCH, SECOND_SCRATCH, x};
use crate::ir::RmwOp;
use crate::machine::Context;
use crate::mir::{Address, Base, Inst, InstFlags, Operand, PReg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required CONSTANT = "a64.constant", "A constant that no one instruction holds is built 16 bits at a time.";
    required OFFSET = "a64.offset", "An offset that a load or store cannot hold is added up in a scratch register.";
}

pub fn push(cx: &mut Context, opcode: A, operands: &[Operand]) {
    cx.push(opcode.sized(Ty::I64), operands);
}

pub fn memory(base: PReg, offset: i32) -> Address {
    Address::new(Base::Reg(base.reg()), offset)
}

fn base_of(address: Address) -> Option<PReg> {
    if let Base::Reg(base) = address.base() { base.physical() } else { None }
}

pub fn finish(cx: &mut Context, inst: Inst, operands: &[Operand]) {
    let result = operands.first().and_then(|operand| operand.reg()?.physical());
    match (A::of(&inst), operands, result) {
        (A::Mov, &[_, Operand::Imm(value)], Some(result)) => constant(cx, inst.ty, result, value),
        (A::Address, &[_, Operand::Memory(address)], Some(result)) => match base_of(address) {
            Some(base) => add_offset(cx, result, base, address.offset.into()),
            None => symbol_address(cx, result, address),
        },
        (A::Ldr | A::Str | A::Ldrs | A::LdrsW, &[value, Operand::Memory(address)], _) => {
            access(cx, inst, value, address)
        }
        (A::AtomicUpdate, &[old, value, at, how], _) => {
            let opcode = update_opcode(how).unwrap_or(A::Mov);
            let new = SCRATCH.defined();
            cx.push(A::Ldaxr.sized(inst.ty), &[old, at]);
            match opcode {
                A::Mov => push(cx, opcode, &[new, value]),
                _ => push(cx, opcode, &[new, read(old), value]),
            }
            store_or_retry(cx, inst.ty, SCRATCH.used(), at, 2);
        }
        (A::AtomicSwapIf, &[old, expected, new, at], _) => {
            cx.push(A::Ldaxr.sized(inst.ty), &[old, at]);
            cx.push(A::Cmp.sized(inst.ty.max(Ty::I32)), &[read(old), expected]);
            push(cx, A::BIf, &[condition("ne"), Operand::Imm(12)]);
            store_or_retry(cx, inst.ty, new, at, 3);
        }
        (A::AtomicSwapPairIf, &[low, high, status, expected_low, expected_high, new_low, new_high, at], _) => {
            let equal = condition("eq");
            push(cx, A::Ldaxp, &[low, high, at]);
            push(cx, A::Cmp, &[read(low), expected_low]);
            push(cx, A::Ccmp, &[read(high), expected_high, Operand::Imm(0), equal]);
            // If they differ, the old words are stored back, which proves that they were read at once.
            push(cx, A::Csel, &[SCRATCH.defined(), new_low, read(low), equal]);
            push(cx, A::Csel, &[SECOND_SCRATCH.defined(), new_high, read(high), equal]);
            push(cx, A::Stlxp, &[status, SCRATCH.used(), SECOND_SCRATCH.used(), at]);
            cx.push(A::Cbnz.sized(Ty::I32), &[read(status), Operand::Imm(-4 * 6)]);
        }
        (A::ThreadOffset, &[_, Operand::Memory(address)], _) => call_descriptor(cx, address.with_mode(DESCRIPTOR)),
        (A::Strip, &[result, address], _) => {
            push(cx, A::Mov, &[LR.defined(), address]);
            push(cx, A::Xpaclri, &[]);
            push(cx, A::Mov, &[result, LR.used()]);
        }
        // A function's mark admits a jump only through x16 or x17.
        (A::Br, &[callee, ref rest @ ..], _)
            if cx.func.marks_branch_targets && inst.flags.contains(InstFlags::RETURN) =>
        {
            push(cx, A::Mov, &[SCRATCH.defined(), callee]);
            cx.push(inst, &[&[SCRATCH.used()], rest].concat());
        }
        _ => cx.push(inst, operands),
    }
}

fn read(result: Operand) -> Operand {
    result.reg().map_or(result, Operand::from)
}

/// The instruction that computes what an `atomicrmw` stores, if one does.
pub fn update_opcode(operation: Operand) -> Option<A> {
    use RmwOp::*;
    let rows = [(Xchg, A::Mov), (Add, A::Add), (Sub, A::Sub), (And, A::And), (Or, A::Orr), (Xor, A::Eor)];
    rows.into_iter().find(|row| Operand::Rmw(row.0) == operation).map(|row| row.1)
}

/// Ends a loop that has `length` instructions so far. It is made this late so that no spill can get inside.
fn store_or_retry(cx: &mut Context, ty: Ty, value: Operand, at: Operand, length: i64) {
    cx.push(A::Stlxr.sized(ty), &[SECOND_SCRATCH.defined(), value, at]);
    cx.push(A::Cbnz.sized(Ty::I32), &[SECOND_SCRATCH.used(), Operand::Imm(-4 * (length + 1))]);
}

/// Both instructions use one register, which linkers count on when they shorten a thread-local access.
fn symbol_address(cx: &mut Context, result: PReg, address: Address) {
    push(cx, A::Adrp, &[result.defined(), Operand::Memory(address)]);
    match address.mode {
        0 => push(cx, A::Add, &[result.defined(), result.used(), Operand::Memory(address)]),
        _ => push(cx, A::Ldr, &[result.defined(), Operand::Memory(address.with_index(result.reg(), 0))]),
    }
}

/// Linkers rewrite exactly this sequence, with the result in x0.
fn call_descriptor(cx: &mut Context, address: Address) {
    let Base::Symbol(symbol) = address.base() else { return };
    push(cx, A::Adrp, &[x(0).defined(), Operand::Memory(address)]);
    push(cx, A::Ldr, &[x(1).defined(), Operand::Memory(address.with_index(x(0).reg(), 0))]);
    push(cx, A::Add, &[x(0).defined(), x(0).used(), Operand::Memory(address)]);
    push(cx, A::BlrDescriptor, &[x(1).used(), Operand::Symbol(symbol, 0, 0)]);
}

pub fn constant(cx: &mut Context, ty: Ty, result: PReg, value: i64) {
    let fits = |ty: Ty, value: i64| A::Mov.row().form(ty, &[result.defined(), Operand::Imm(value)]).is_some();
    // Writing the low half clears the high one.
    let ty = if value >> 32 == 0 { Ty::I32 } else { ty };
    if fits(ty, value) {
        return cx.push(A::Mov.sized(ty), &[result.defined(), Operand::Imm(value)]);
    }
    explain!(
        cx,
        CONSTANT,
        "A move has room for 16 bits or one repeating pattern, and {value:#x} is neither, so it is put in 16 bits at \
         a time."
    );
    let halves = || (0..i64::from(ty.bits())).step_by(16).map(|shift| (shift, value >> shift & 0xFFFF));
    let occurrences = |wanted: i64| halves().filter(|half| half.1 == wanted).count();
    let fill = if occurrences(0xFFFF) > occurrences(0) { -1 } else { 0 };
    for (place, (shift, half)) in halves().filter(|half| half.1 != fill & 0xFFFF).enumerate() {
        if place == 0 {
            let first = sign_extend(fill & !(0xFFFF << shift) | half << shift, ty.bits());
            cx.push(A::Mov.sized(ty), &[result.defined(), Operand::Imm(first)]);
        } else {
            cx.push(A::Movk.sized(ty), &[result.defined(), Operand::Imm(half), Operand::Imm(shift)]);
        }
    }
}

/// `result = base + offset`, for any offset. It leaves the flags alone.
pub fn add_offset(cx: &mut Context, result: PReg, base: PReg, offset: i64) {
    add_offset_in_steps(cx, result, base, offset, |_, _| ());
}

/// The same, and calls `after_step` with the amount that each instruction has added.
pub fn add_offset_in_steps(
    cx: &mut Context,
    result: PReg,
    mut base: PReg,
    offset: i64,
    mut after_step: impl FnMut(&mut Context, i64),
) {
    let opcode = if offset < 0 { A::Sub } else { A::Add };
    let size = offset.abs();
    if immediates::arithmetic(size & !0xFFF).is_none() {
        constant(cx, Ty::I64, SCRATCH, size);
        push(cx, opcode, &[result.defined(), base.used(), SCRATCH.used()]);
        return after_step(cx, offset);
    }
    for part in [size & !0xFFF, size & 0xFFF].into_iter().filter(|&part| part != 0) {
        push(cx, opcode, &[result.defined(), base.used(), Operand::Imm(part)]);
        after_step(cx, part * offset.signum());
        base = result;
    }
    if base != result {
        push(cx, A::Mov, &[result.defined(), base.used()]);
    }
}

fn access(cx: &mut Context, inst: Inst, value: Operand, mut address: Address) {
    let fits = |address| A::of(&inst).row().form(inst.ty, &[value, Operand::Memory(address)]).is_some();
    if let Some(base) = base_of(address).filter(|_| !fits(address)) {
        let offset = address.offset;
        let mut rest = address.with_base(Base::Reg(SCRATCH.reg()));
        explain!(cx, OFFSET, "This access cannot hold the offset {offset}, so x16 gets a nearer address.");
        rest.offset &= 0xFFF;
        if !fits(rest) {
            rest.offset = 0;
        }
        add_offset(cx, SCRATCH, base, (offset - rest.offset).into());
        address = rest;
    }
    cx.push(inst, &[value, Operand::Memory(address)]);
}
