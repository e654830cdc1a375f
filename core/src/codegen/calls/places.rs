//! Where each piece of a call goes, and the moves that put it there and fetch it.

use super::objects::stack_object;
use super::{MEMORY, transfer};
use crate::machine::{Assignment, Build, Builder, Location, Piece, Word};
use crate::mir::{Constraint, G, Inst, Operand, PReg, Reg, Slot, SlotKind, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::explain;

/// Where the first stack argument of a call lies.
#[derive(Clone, Copy)]
pub struct Area {
    pub slot: Slot,
    pub start: i32,
}

impl Area {
    pub const INCOMING: Area = Area { slot: Slot::INCOMING, start: 0 };
    pub const OUTGOING: Area = Area { slot: Slot::OUTGOING, start: 0 };
}

fn stack_address(b: &mut dyn Builder, area: Area, offset: u64) -> (Reg, Align) {
    let offset = area.start.wrapping_add(offset as i32);
    (b.slot_address(area.slot, offset), b.slot_align().offset_by(offset as u64))
}

/// Copies an object into the frame.
fn local_copy(b: &mut dyn Builder, source: Reg, size: u64, wanted: Align, source_align: Align) -> Reg {
    let copy = stack_object(b, SlotKind::Local, size, wanted);
    transfer::copy(b, copy, source, size, source_align.min(wanted));
    copy
}

/// The type in which a register holds a piece.
fn held_as(register: PReg, ty: Ty) -> Ty {
    if register.class() == 0 { ty.as_int() } else { ty }
}

fn deliver_word(b: &mut dyn Builder, area: Area, place: Word, word: Reg, operands: &mut SmallVec<[Operand; 12]>) {
    match place {
        Word::Reg(register) => operands.push(Operand::Use(word, Constraint::Fixed(register))),
        Word::Stack(offset) => {
            let (address, align) = stack_address(b, area, offset.into());
            b.store(word, address, align);
        }
    }
}

/// `arrived` has the values of the registers that hold no whole piece.
fn collect_word(b: &mut dyn Builder, place: Word, arrived: &mut impl Iterator<Item = Reg>) -> Option<Reg> {
    let Word::Stack(offset) = place else { return arrived.next() };
    let (address, align) = stack_address(b, Area::INCOMING, offset.into());
    let word = b.pointer;
    Some(b.load(word, address, align))
}

/// An access to one piece of a copy.
fn copy_access(piece: &Piece) -> Inst {
    Inst::new(G::Load, piece.ty).with_align(Align::of(piece.ty.bytes().next_power_of_two().min(16).into()))
}

/// Puts each part where a callee or caller will look for it, and adds the inputs that say so to `operands`.
pub fn deliver(
    b: &mut dyn Builder,
    area: Area,
    pieces: &[Piece],
    assignment: &Assignment,
    parts: &[Reg],
    operands: &mut SmallVec<[Operand; 12]>,
) {
    let mut copy = None;
    for ((piece, &location), &part) in pieces.iter().zip(&assignment.locations).zip(parts) {
        let (part, by_value) = match piece.param.by_value {
            Some((size, align)) if piece.points_at_copy => {
                explain!(b, MEMORY, "The callee gets a pointer to its own copy of these {size} bytes.");
                (local_copy(b, part, size, align, Align::ONE), None)
            }
            by_value => (part, by_value),
        };
        match location {
            Location::Operand => operands.push(part.into()),
            Location::Reg(register) => {
                let part = b.convert(G::Bitcast, held_as(register, piece.ty), part);
                operands.push(Operand::Use(part, Constraint::Fixed(register)));
            }
            Location::Words(low, high) => {
                let words = b.define_two(Inst::new(G::Unmerge, piece.ty), [Ty::I32; 2], &[part]);
                deliver_word(b, area, Word::Reg(low), words[0], operands);
                deliver_word(b, area, high, words[1], operands);
            }
            Location::Copied(offset, place) => {
                if offset == 0 {
                    let own = Align::of(piece.ty.bytes().next_power_of_two().into());
                    let size = u64::from(piece.total() * b.pointer.bytes()).max(own.bytes());
                    let align = b.abi.info().stack_align.max(own);
                    let address = *copy.insert(stack_object(b, SlotKind::Temporary, size, align));
                    deliver_word(b, area, place, address, operands);
                }
                let part = b.reinterpret(piece.stored, part);
                copy.inspect(|&copy| b.store_at(copy_access(piece), part, copy, offset.into()));
            }
            Location::Upper(register) => {
                for operand in operands.iter_mut() {
                    if let Operand::Use(lower, Constraint::Fixed(own)) = operand
                        && *own == register
                    {
                        *lower = b.define(Inst::new(G::Merge, Ty::F64), Ty::F64, &[(*lower).into(), part.into()]);
                    }
                }
            }
            Location::Split(registers, _) => {
                let size = piece.param.by_value.map_or(0, |object| object.0);
                let word = b.pointer;
                let step = u64::from(word.bytes());
                let load = Inst::new(G::Load, word);
                explain!(b, MEMORY, "The callee's copy of these {size} bytes starts in registers.");
                for (offset, &register) in (0..).step_by(step as usize).zip(registers) {
                    let bits = b.load_at(load, Ty::int(8 * step.min(size - offset) as u32), part, offset);
                    operands.push(Operand::Use(b.convert(G::AnyExt, word, bits), Constraint::Fixed(register)));
                }
                let done = size.min(step * registers.len() as u64);
                let address = stack_address(b, area, 0).0;
                let rest = b.offset(part, done as i64);
                transfer::copy(b, address, rest, size - done, Align::ONE);
            }
            Location::Stack(offset) => {
                let (address, align) = stack_address(b, area, offset);
                let Some((size, wanted)) = by_value else {
                    let part = b.reinterpret(piece.stored, part);
                    b.store(part, address, align);
                    continue;
                };
                explain!(b, MEMORY, "The callee gets its own copy of these {size} bytes, at stack+{offset}.");
                transfer::copy(b, address, part, size, align.min(wanted));
            }
            Location::Pushed(..) => {}
        }
    }
    for (&location, &part) in assignment.locations.iter().zip(parts).rev() {
        if let Location::Pushed(push, _) = location {
            let part = b.convert(G::FpExt, Ty::F80, part);
            b.intrinsic(push, &[part.into()]);
        }
    }
}

/// A value for each piece, and the results that define those that arrive in registers. After the pieces' values come
/// those of the registers that hold more or less than one piece.
pub fn expect(
    b: &mut dyn Builder,
    pieces: &[Piece],
    assignment: &Assignment,
) -> (SmallVec<[Reg; 8]>, SmallVec<[Operand; 12]>) {
    let mut parts: SmallVec<[Reg; 8]> = pieces.iter().map(|piece| b.func.fresh(piece.ty)).collect();
    let mut defs: SmallVec<[Operand; 12]> = SmallVec::new();
    for (index, location) in assignment.locations.iter().enumerate() {
        let (registers, ty) = match location {
            &Location::Reg(register) => {
                if held_as(register, pieces[index].ty) != pieces[index].ty {
                    parts[index] = b.func.fresh(pieces[index].ty.as_int());
                }
                defs.push(Operand::Def(parts[index], Constraint::Fixed(register)));
                continue;
            }
            Location::Operand => {
                defs.push(Operand::def(parts[index]));
                continue;
            }
            Location::Upper(register) => {
                defs.retain(|def| !matches!(def, Operand::Def(_, Constraint::Fixed(own)) if own == register));
                (core::slice::from_ref(register), Ty::F64)
            }
            &Location::Split(registers, _) => (registers, b.pointer),
            &Location::Words(low, Word::Reg(high)) => (&[low, high][..], b.pointer),
            Location::Words(register, _) | Location::Copied(0, Word::Reg(register)) => {
                (core::slice::from_ref(register), b.pointer)
            }
            _ => continue,
        };
        for &register in registers {
            let value = b.func.fresh(ty);
            parts.push(value);
            defs.push(Operand::Def(value, Constraint::Fixed(register)));
        }
    }
    (parts, defs)
}

/// Fetches the parts that did not arrive in registers of their own.
pub fn collect(b: &mut dyn Builder, pieces: &[Piece], assignment: &Assignment, parts: &mut [Reg]) {
    let (parts, others) = parts.split_at_mut(pieces.len());
    let mut others = others.iter().copied();
    let mut copy = None;
    for (index, (piece, &location)) in pieces.iter().zip(&assignment.locations).enumerate() {
        let offset = match location {
            Location::Operand => continue,
            Location::Reg(register) => {
                if held_as(register, piece.ty) != piece.ty {
                    parts[index] = b.convert(G::Bitcast, piece.ty, parts[index]);
                }
                continue;
            }
            Location::Words(low, high) => {
                let words = [Word::Reg(low), high].map(|place| collect_word(b, place, &mut others));
                let words: Vec<Operand> = words.into_iter().flatten().map(Operand::from).collect();
                parts[index] = b.define(Inst::new(G::Merge, piece.ty), piece.ty, &words);
                continue;
            }
            Location::Copied(offset, place) => {
                if offset == 0 {
                    copy = collect_word(b, place, &mut others);
                }
                copy.inspect(|&copy| parts[index] = b.load_at(copy_access(piece), piece.ty, copy, offset.into()));
                continue;
            }
            Location::Pushed(_, pop) => {
                let popped = b.func.fresh(Ty::F80);
                b.intrinsic(pop, &[Operand::def(popped)]);
                parts[index] = b.convert(G::FpTrunc, piece.ty, popped);
                continue;
            }
            Location::Upper(register) => {
                let lower = assignment.locations.iter().position(|&other| other == Location::Reg(register));
                let halves = lower.into_iter().chain([index]).map(|half| Operand::def(parts[half]));
                let operands: Vec<Operand> = halves.chain(others.next().map(Operand::from)).collect();
                b.emit(Inst::new(G::Unmerge, Ty::F64), &operands);
                continue;
            }
            Location::Split(registers, below) => {
                store_below_arguments(b, below, others.by_ref().take(registers.len()));
                below.wrapping_neg()
            }
            Location::Stack(offset) => offset,
        };
        let (address, align) = stack_address(b, Area::INCOMING, offset);
        parts[index] = match piece.param.by_value {
            Some((size, wanted)) if !piece.points_at_copy => {
                if wanted > align {
                    local_copy(b, address, size, wanted, align)
                } else {
                    address
                }
            }
            _ => {
                let stored = b.load(piece.stored, address, align);
                b.reinterpret(piece.ty, stored)
            }
        };
    }
    parts.iter_mut().for_each(|part| *part = b.func.resolve(*part));
}

/// Stores words that arrived in registers, from `below` bytes under the incoming stack arguments upwards.
pub fn store_below_arguments(b: &mut dyn Builder, below: u64, words: impl Iterator<Item = Reg>) {
    b.func.frame.home_bytes = b.func.frame.home_bytes.max(below);
    for (offset, word) in (-(below as i64)..).step_by(b.pointer.bytes() as usize).zip(words) {
        let (address, align) = stack_address(b, Area::INCOMING, offset as u64);
        b.store(word, address, align);
    }
}
