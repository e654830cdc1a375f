//! Pseudo-instructions, and addresses that are out of reach, which become real instructions once offsets are known.

use super::instructions::A;
use super::machine::saves_link;
use super::operands::{keyword, modified_immediate};
use super::registers::{FP, LR, PC, SP, half, r};
use crate::machine::Context;
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, G, Inst, PReg, Reg, Ty};
use crate::prelude::*;
use crate::support::Symbol;
use crate::trace::{explain, rules};

rules! {
    required CONSTANT = "arm.constant",
        "A constant that is not 8 rotated bits is made from its complement, or 16 bits at a time.";
    required POP_RETURN = "arm.pop-return", "Popping the saved return address into the program counter returns.";
}

/// The offset from a symbol that the 16-bit addends of `movw` and `movt` are sure to hold.
const MAX_ADDEND: u32 = 0x7F00;

pub fn plain(cx: &mut Context, opcode: A, operands: &[Operand]) {
    cx.push(opcode.sized(Ty::I32), operands);
}

fn memory(base: PReg, offset: i32) -> Operand {
    Operand::Memory(Address::new(Base::Reg(base.reg()), offset))
}

fn physical(operand: Operand) -> PReg {
    operand.reg().and_then(Reg::physical).expect("the pattern put a register here")
}

/// Sets `to` to `from + amount`, a byte of the amount at a time. It needs no other register, and keeps the flags.
pub fn add_constant(cx: &mut Context, to: PReg, mut from: PReg, amount: i32) {
    let mut left = amount.unsigned_abs();
    if left == 0 && to != from {
        plain(cx, A::Mov, &[to.defined(), from.used()]);
    }
    while left != 0 {
        let part = left & 0xFF << (left.trailing_zeros() & !1);
        plain(cx, if amount < 0 { A::Sub } else { A::Add }, &[to.defined(), from.used(), Imm(part.into())]);
        left -= part;
        from = to;
    }
}

pub fn finish(cx: &mut Context, inst: Inst, operands: &[Operand]) {
    let opcode = if inst.op == G::Machine { A::of(&inst) } else { return cx.push(inst, operands) };
    match (opcode, operands) {
        (A::Mov32, &[result, Imm(value)]) => constant(cx, result, value as u32, None),
        (A::Mov32, &[result, _, Imm(value), condition]) => constant(cx, result, value as u32, Some(condition)),
        (A::FirstOf | A::SecondOf, &[result, copy, _, other, Imm(which)]) => {
            cx.push(A::Vorr.sized(inst.ty), &[copy, other, other]);
            let both = if opcode == A::FirstOf { [result, copy] } else { [copy, result] };
            cx.push([A::Vtrn, A::Vuzp, A::Vzip][which as usize].sized(inst.ty), &both);
        }
        (A::Lea, &[result, Operand::Memory(address)]) => load_address(cx, physical(result), address),
        (A::LoadNear, &[result, Operand::Symbol(symbol, ..)]) => {
            distance_to(cx, result, symbol, 0);
            let address = Address::new(Base::Reg(PC.reg()), 0).with_index(physical(result).reg(), 0);
            plain(cx, A::Ldr, &[result, Operand::Memory(address)]);
        }
        (A::TlsEntry, &[result, symbol]) => {
            // The literal holds a distance from itself, and `pc` points at it during the addition.
            plain(cx, A::Ldr, &[result, memory(PC, 4)]);
            plain(cx, A::Add, &[result, PC.used(), physical(result).used()]);
            plain(cx, A::B, &[Imm(8)]);
            plain(cx, A::Literal, &[symbol]);
        }
        (A::Set, &[result, condition]) => {
            plain(cx, A::Mov, &[result, Imm(0)]);
            plain(cx, A::Mov, &[result, Imm(1), condition]);
        }
        (A::Cmpxchg, &[old, status, expected, new, address]) => {
            let [load, store] = match inst.ty {
                Ty::I8 => [A::Ldrexb, A::Strexb],
                Ty::I16 => [A::Ldrexh, A::Strexh],
                _ => [A::Ldrex, A::Strex],
            };
            plain(cx, load, &[old, address]);
            plain(cx, A::Cmp, &[physical(old).used(), expected]);
            store_or_retry(cx, store, &[status, new, address], physical(status), 2);
        }
        (A::CmpxchgPair, _) => {
            plain(cx, A::Ldrexd, &[memory(r(6), 0)]);
            plain(cx, A::Cmp, &[r(0).used(), r(2).used()]);
            plain(cx, A::Cmp, &[r(1).used(), r(3).used(), keyword("eq")]);
            store_or_retry(cx, A::Strexd, &[], r(12), 3);
        }
        (A::GetHalf, &[result, quad, Imm(which)]) => {
            cx.push(A::Vmov.sized(Ty::F64), &[result, half(physical(quad), which as u8).used()]);
        }
        (A::JoinHalves, &[result, low, high]) => {
            for (which, source) in [(0, low), (1, high)] {
                cx.push(A::Vmov.sized(Ty::F64), &[half(physical(result), which).defined(), source]);
            }
        }
        (A::VdupLane | A::VmovLane, &[first, .., source, Imm(lane)]) => name_half(cx, inst, first, source, lane),
        (A::SetJump, _) => {
            plain(cx, A::Add, &[r(1).defined(), PC.used(), Imm(8)]);
            plain(cx, A::Str, &[r(1).used(), memory(r(0), 4)]);
            plain(cx, A::Mov, &[r(0).defined(), Imm(0)]);
            plain(cx, A::B, &[Imm(8)]);
            plain(cx, A::Mov, &[r(0).defined(), Imm(1)]);
        }
        (A::LongJump, _) => {
            for (register, offset) in [(FP, 0), (r(1), 4), (SP, 8)] {
                plain(cx, A::Ldr, &[register.defined(), memory(r(0), offset)]);
            }
            plain(cx, A::Bx, &[r(1).used()]);
        }
        (A::Bx, &[target, ..]) if target == LR.used() => leave(cx, inst, operands),
        (_, &[value, Operand::Memory(address)]) if opcode.row().form(inst.ty, operands).is_none() => {
            reach_slot(cx, inst, value, address)
        }
        _ => cx.push(inst, operands),
    }
}

fn constant(cx: &mut Context, result: Operand, value: u32, condition: Option<Operand>) {
    if cx.recorder.is_on() && modified_immediate(value.into()).is_none() {
        let way = match modified_immediate((!value).into()) {
            Some(_) => "Its complement is, so `mvn` flips that",
            None if value > 0xFFFF => "So `movw` and `movt` put in 16 bits each",
            None => "But it fits the 16 bits of `movw`",
        };
        explain!(cx, CONSTANT, "`mov` holds only 8 bits and a rotation, which {value:#x} is not. {way}.");
    }
    let mut put = |opcode, bits: u32| {
        let operands: SmallVec<[Operand; 3]> = [result, Imm(bits.into())].into_iter().chain(condition).collect();
        plain(cx, opcode, &operands);
    };
    if modified_immediate(value.into()).is_some() {
        return put(A::Mov, value);
    }
    if modified_immediate((!value).into()).is_some() {
        return put(A::Mvn, !value);
    }
    put(A::Movw, value & 0xFFFF);
    if value > 0xFFFF {
        put(A::Movt, value >> 16);
    }
}

/// How far a symbol is from `pc`, as the next instruction reads it.
fn distance_to(cx: &mut Context, result: Operand, symbol: Symbol, offset: i32) {
    for opcode in [A::Movw, A::Movt] {
        plain(cx, opcode, &[result, Operand::Symbol(symbol, offset, 0)]);
    }
}

fn load_address(cx: &mut Context, result: PReg, address: Address) {
    match address.base() {
        Base::Symbol(symbol) => {
            let addend = if address.offset.unsigned_abs() <= MAX_ADDEND { address.offset } else { 0 };
            distance_to(cx, result.defined(), symbol, addend);
            plain(cx, A::Add, &[result.defined(), PC.used(), result.used()]);
            add_constant(cx, result, result, address.offset - addend);
        }
        Base::Reg(base) => add_constant(cx, result, physical(base.into()), address.offset),
        _ => cx.fail(Diagnostic::internal("an address has no base")),
    }
}

/// Ends a compare-and-swap loop of which `before` instructions are there.
fn store_or_retry(cx: &mut Context, store: A, operands: &[Operand], status: PReg, before: i64) {
    plain(cx, A::BIf, &[keyword("ne"), Imm(16)]);
    plain(cx, store, operands);
    plain(cx, A::Cmp, &[status.used(), Imm(0)]);
    plain(cx, A::BIf, &[keyword("ne"), Imm(-4 * (before + 3))]);
    plain(cx, A::Clrex, &[]);
}

/// Instructions name a lane within a D register, so the Q register gives way to the half that has the lane.
fn name_half(cx: &mut Context, inst: Inst, first: Operand, source: Operand, lane: i64) {
    let per_half = i64::from(64 / inst.ty.lane_bits());
    let part = |quad: Operand| half(physical(quad), (lane / per_half) as u8);
    let [first, source] = match physical(source).class() {
        0 => [part(first).defined(), source],
        1 => [first, source],
        _ => [first, part(source).used()],
    };
    cx.push(inst, &[first, source, Imm(lane % per_half)]);
}

/// Returns. If the epilogue has just popped `lr`, it pops `pc` instead.
fn leave(cx: &mut Context, inst: Inst, operands: &[Operand]) {
    let code = &mut cx.func.code;
    let pop = code
        .insts
        .len()
        .checked_sub(1)
        .filter(|&last| code.insts[last].op == G::Machine && A::of(&code.insts[last]) == A::Pop);
    match pop.map(|last| code.operands_mut(last)) {
        Some([Imm(set)]) if *set >> LR.number() == 1 => {
            // `pc` is the next bit.
            let operands = [Imm(*set + (1 << LR.number()))];
            code.insts.pop();
            explain!(
                cx,
                POP_RETURN,
                "The epilogue's `pop` restores what was saved. Taking the return address straight into `pc` makes it \
                 the return too."
            );
            cx.push(A::Pop.sized(Ty::I32).with_flags(inst.flags), &operands);
        }
        _ => cx.push(inst, operands),
    }
}

/// Accesses a slot whose offset the instruction cannot hold, through `lr`.
fn reach_slot(cx: &mut Context, inst: Inst, value: Operand, address: Address) {
    if !saves_link(&cx.func.frame) || address.index().is_some() {
        return cx.fail(Diagnostic::internal("an address is out of reach, and no register is free"));
    }
    let fits = |&offset: &i32| A::of(&inst).row().form(inst.ty, &[value, memory(LR, offset)]).is_some();
    let near = [0x1000, 0x400, 0x100].map(|range| address.offset % range).into_iter().find(fits).unwrap_or(0);
    let mut far = address;
    far.offset -= near;
    load_address(cx, LR, far);
    cx.push(inst, &[value, memory(LR, near)]);
}
