//! How a value of each type is held in registers.

use super::Context;
use crate::mir::Ty;

pub const VECTOR_BITS: u32 = 128;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Holding {
    Register,
    /// So many integers, low first. Bits above the width are junk, except that an `i1` is always 0 or 1.
    Words(Ty, u32),
    /// So many vectors; lanes past the end are junk. A vector of `i1` is a *mask*, whose lanes are 0 or all ones.
    /// A mask keeps the lane width that it was made with, and takes this one only to cross a phi or a call.
    Chunks(Ty, u32),
    /// One scalar for each lane.
    Lanes,
}

pub fn holding(cx: &Context, ty: Ty) -> Holding {
    let word = cx.isa.info().word;
    let fits = |ty| cx.isa.is_register_type(cx.func.features, ty);
    if fits(ty) {
        return Holding::Register;
    }
    if !ty.is_vector() {
        let word = if ty.bits() <= 32 { Ty::I32 } else { word };
        return Holding::Words(word, ty.bits().div_ceil(word.bits()));
    }
    let lane = if ty.scalar() == Ty::I1 {
        Ty::int((VECTOR_BITS / ty.lanes().next_power_of_two()).clamp(8, 64))
    } else {
        ty.scalar()
    };
    let chunk = chunk_of(lane);
    if ty.lanes() > 1 && chunk.is_vector() && fits(chunk) {
        Holding::Chunks(chunk, ty.lanes().div_ceil(chunk.lanes()))
    } else {
        Holding::Lanes
    }
}

/// The register-sized vector of this scalar.
pub fn chunk_of(lane: Ty) -> Ty {
    lane.vector(VECTOR_BITS / lane.lane_bits())
}

/// The type and number of the registers that carry a value of type `ty` across a phi or a call.
pub fn register_parts(cx: &Context, ty: Ty) -> (Ty, u32) {
    match holding(cx, ty) {
        Holding::Register => (ty, 1),
        Holding::Words(part, count) | Holding::Chunks(part, count) => (part, count),
        Holding::Lanes => {
            let (part, count) = register_parts(cx, ty.scalar());
            (part, count * ty.lanes())
        }
    }
}
