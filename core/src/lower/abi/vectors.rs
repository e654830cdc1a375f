//! How a vector crosses a call. The ABI documents only cover those that fill one register; for all others, the rule is
//! what LLVM does, since clang's code is on the other side.

use super::VECTOR;
use crate::legalize::register_parts;
use crate::mir::*;
use crate::prelude::*;
use crate::trace::explain;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    /// Its bits as they lie in memory are the low ones of this type.
    Bits(Ty),
    /// Its lanes, extended to those of `unit`, fill so many vectors or scalars. Lanes left over hold junk.
    Lanes { unit: Ty, count: u32 },
}

impl Passing {
    pub fn unit(self) -> Ty {
        let (Passing::Bits(unit) | Passing::Lanes { unit, .. }) = self;
        unit
    }

    pub fn count(self) -> u32 {
        if let Passing::Lanes { count, .. } = self { count } else { 1 }
    }

    /// As C's `va_arg` reads a vector from the stack. `None` if no integer is that wide.
    pub fn as_in_memory(ty: Ty) -> Option<Passing> {
        let bits = ty.bits().next_power_of_two().max(8);
        (bits <= Ty::LIMIT).then(|| Passing::Bits(Ty::int(bits)))
    }
}

/// The vectors that a convention passes in one register.
pub struct VectorRegisters {
    /// In bits, narrowest first.
    pub widths: &'static [u32],
    pub lanes: &'static [Ty],
    /// Whether a short vector of integers gets wider lanes, rather than more of them.
    pub stretches_lanes: bool,
}

impl VectorRegisters {
    fn fits(&self, ty: Ty) -> bool {
        self.widths.contains(&ty.bits()) && self.lanes.contains(&ty.scalar())
    }

    /// The narrowest register with as many lanes as `ty`, but wider ones.
    fn stretched(&self, ty: Ty) -> Option<Ty> {
        let prefers_more_lanes = !self.stretches_lanes && self.lanes.contains(&ty.scalar());
        if ty.is_float() || prefers_more_lanes {
            return None;
        }
        let wider = [Ty::I8, Ty::I16, Ty::I32, Ty::I64].into_iter().filter(|lane| lane.bits() > ty.lane_bits());
        wider.map(|lane| ty.with_scalar(lane)).find(|&unit| self.fits(unit))
    }

    /// The narrowest register with the lanes of `ty`, and at least as many.
    fn padded(&self, ty: Ty) -> Option<Ty> {
        let width = self.widths.iter().find(|&&width| width >= ty.bits())?;
        self.lanes.contains(&ty.scalar()).then(|| ty.vector(width / ty.lane_bits()))
    }

    /// The widest register that a run of the lanes of `ty` fills.
    fn widest_part(&self, ty: Ty) -> Option<Ty> {
        let width = self.widths.iter().rfind(|&&width| width <= ty.bits())?;
        self.lanes.contains(&ty.scalar()).then(|| ty.vector(width / ty.lane_bits()))
    }

    pub fn passing(&self, ty: Ty) -> Passing {
        let lanes = ty.lanes();
        let rounded = ty.vector(lanes.next_power_of_two());
        let unit = if self.fits(rounded) {
            Some(rounded)
        } else if lanes > 1 && lanes.is_power_of_two() {
            self.stretched(ty).or_else(|| self.padded(ty)).or_else(|| self.widest_part(ty))
        } else {
            None
        };
        let one_lane = if self.fits(ty.vector(1)) { ty.vector(1) } else { ty.scalar() };
        match unit.unwrap_or(one_lane) {
            unit if unit == ty => Passing::Bits(ty),
            unit => Passing::Lanes { unit, count: lanes.div_ceil(unit.lanes()) },
        }
    }
}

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
    let Passing::Lanes { unit, count } = passing else { return smallvec![value] };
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
    let Passing::Lanes { unit, count } = passing else { return b.reinterpret(ty, units[0]) };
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
