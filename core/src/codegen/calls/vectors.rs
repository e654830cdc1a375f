//! Between a vector and the units that it crosses a call in.

use super::VECTOR;
use crate::machine::{Build, Builder, Context, Passing, register_parts};
use crate::mir::{Def, G, Inst, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::explain;

/// Halves are only ever moved here, which is cheaper as integers.
fn movable(unit: Ty) -> Ty {
    if unit.lanes() > 1 && unit.lane_bits() == 16 { unit.as_int() } else { unit }
}

/// Whether the legalizer holds a `whole` in just these units, so that nothing has to move.
fn is_held_in(cx: &Context, whole: Ty, unit: Ty, count: u32) -> bool {
    whole != unit && register_parts(cx, whole) == (unit, count)
}

fn explain_units(cx: &mut Context, ty: Ty, unit: Ty, count: u32) {
    if unit.scalar() != ty.scalar() {
        explain!(cx, VECTOR, "No register takes a {ty} as it is, so each lane travels extended to {}.", unit.scalar());
    } else if unit.lanes() > ty.lanes() {
        explain!(cx, VECTOR, "A {ty} is too short for a register, so it travels as the first lanes of a {unit}.");
    } else {
        explain!(cx, VECTOR, "No register takes a {ty} as it is, so it travels as {count} of {unit}.");
    }
}

/// The units of a value.
pub fn take_apart(b: &mut dyn Builder, value: Reg, passing: Passing) -> SmallVec<[Reg; 4]> {
    let (unit, count) = match passing {
        Passing::Bits(_) => return smallvec![value],
        Passing::Promoted(wider) => return smallvec![b.convert(G::FpExt, wider, value)],
        Passing::Lanes { unit, count } => (unit, count),
    };
    let ty = b.func.ty(value);
    explain_units(b, ty, unit, count);
    let value = b.convert(if ty.is_float() { G::FpExt } else { G::AnyExt }, ty.with_scalar(unit.scalar()), value);
    let unit = movable(unit);
    let whole = ty.with_scalar(unit.scalar());
    let value = b.convert(G::Bitcast, whole, value);
    if is_held_in(b, whole, unit, count) {
        let units: SmallVec<[Reg; 4]> = (0..count).map(|_| b.func.fresh(unit)).collect();
        let operands: Vec<Operand> = units.iter().map(|&unit| Operand::def(unit)).chain([value.into()]).collect();
        b.emit(Inst::new(G::Unmerge, whole), &operands);
        return units.into_iter().map(|unit| b.func.resolve(unit)).collect();
    }
    let one_unit = |place: u32| match unit.lanes() {
        1 => b.extract_lane(value, place),
        length => run_of_lanes(b, value, place * length, length),
    };
    (0..count).map(one_unit).collect()
}

/// The value of type `ty` whose units have the bits of `units`.
pub fn put_together(b: &mut dyn Builder, units: &[Reg], passing: Passing, ty: Ty) -> Reg {
    let (unit, count) = match passing {
        Passing::Bits(_) => return b.reinterpret(ty, units[0]),
        Passing::Promoted(_) => return b.convert(G::FpTrunc, ty, units[0]),
        Passing::Lanes { unit, count } => (unit, count),
    };
    explain_units(b, ty, unit, count);
    let extended = ty.with_scalar(unit.scalar());
    let unit = if unit.lanes() == 1 { unit.scalar() } else { movable(unit) };
    let whole = ty.with_scalar(unit.scalar());
    let mut units: Vec<Reg> = units.iter().map(|&bits| b.reinterpret(unit, bits)).collect();
    let value = if is_held_in(b, whole, unit, count) {
        let inputs: Vec<Operand> = units.iter().map(|&unit| unit.into()).collect();
        b.define(Inst::new(G::Merge, whole), whole, &inputs)
    } else if unit.is_vector() {
        // Their number is a power of two.
        while units.len() > 1 {
            let both: Vec<i32> = (0..2 * b.func.ty(units[0]).lanes() as i32).collect();
            units = units.chunks(2).map(|pair| b.shuffle(pair[0], pair[1], &both)).collect();
        }
        run_of_lanes(b, units[0], 0, ty.lanes())
    } else {
        b.build_vector(whole, &units)
    };
    let value = b.convert(G::Bitcast, extended, value);
    b.convert(if ty.is_float() { G::FpTrunc } else { G::Trunc }, ty, value)
}

/// `length` lanes of a vector, from `first` on. Those past its end are junk.
fn run_of_lanes(b: &mut dyn Builder, vector: Reg, first: u32, length: u32) -> Reg {
    let ty = b.func.ty(vector);
    let mask: Vec<i32> = (first..first + length).map(|lane| if lane < ty.lanes() { lane as i32 } else { -1 }).collect();
    let nothing = b.func.value(ty, Def::Undef);
    b.shuffle(vector, nothing, &mask)
}
