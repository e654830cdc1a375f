//! Masked memory operations, and the intrinsics that only move lanes.

use crate::ir::Intrinsic;
use crate::machine::{Build, Builder};
use crate::mir::{Reg, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required MASKED = "vec.masked",
        "A masked access branches around each lane, so that one that is off touches no memory.";
    required LANES = "vec.lanes", "Reversing a vector, or taking or replacing part of one, is a shuffle.";
}

/// `align` is that of the pointer operand, or of each pointer in it.
pub fn masked_access(b: &mut dyn Builder, intrinsic: Intrinsic, args: &[Reg], align: Align) -> Result<Option<Reg>> {
    let is_load = matches!(intrinsic, Intrinsic::MaskedLoad | Intrinsic::MaskedGather | Intrinsic::MaskedExpandLoad);
    let is_packed = matches!(intrinsic, Intrinsic::MaskedExpandLoad | Intrinsic::MaskedCompressStore);
    let (mut value, mut pointer, mask) =
        if is_load { (args[2], args[0], args[1]) } else { (args[0], args[1], args[2]) };
    let ty = b.func.ty(value);
    let is_scattered = b.func.ty(pointer).is_vector();
    if !ty.lane_bits().is_multiple_of(8) {
        return Err(b.unsupported(format_args!("a masked access to {ty}")));
    }
    explain!(b, MASKED, "Each of the {} lanes is accessed only if its bit of the mask is set.", ty.lanes());
    let size = i64::from(ty.scalar().bytes());
    let align = if is_scattered { align } else { align.offset_by(size as u64) };
    for lane in 0..ty.lanes() {
        let is_on = b.extract_lane(mask, lane);
        let [access, skip, next] = [(); 3].map(|()| b.new_block());
        b.br_if(is_on, access, skip);
        b.start_block(skip);
        b.br(next, &[value, pointer]);
        b.start_block(access);
        let address = if is_scattered {
            b.extract_lane(pointer, lane)
        } else {
            b.offset(pointer, if is_packed { 0 } else { size * i64::from(lane) })
        };
        let mut updated = value;
        if is_load {
            let loaded = b.load(ty.scalar(), address, align);
            updated = b.insert_lane(value, loaded, lane);
        } else {
            let stored = b.extract_lane(value, lane);
            b.store(stored, address, align);
        }
        let advanced = b.offset(pointer, if is_packed { size } else { 0 });
        b.br(next, &[updated, advanced]);
        b.start_block(next);
        [value, pointer] = [ty, b.func.ty(pointer)].map(|ty| b.phi(ty));
    }
    Ok(is_load.then_some(value))
}

/// The `result` lanes of `vector` from `start` on.
pub fn extract_part(b: &mut dyn Builder, vector: Reg, result: Ty, start: i32) -> Reg {
    b.shuffle(vector, vector, &(start..start + result.lanes() as i32).collect::<Vec<_>>())
}

/// `vector` with `part` in place of its lanes from `start` on.
pub fn insert_part(b: &mut dyn Builder, vector: Reg, part: Reg, start: i32) -> Reg {
    let lanes = b.func.ty(vector).lanes() as i32;
    let taken = b.func.ty(part).lanes() as i32;
    let widened =
        b.shuffle(part, part, &(0..lanes).map(|lane| if lane < taken { lane } else { -1 }).collect::<Vec<_>>());
    b.shuffle(
        vector,
        widened,
        &(0..lanes)
            .map(|lane| if (start..start + taken).contains(&lane) { lanes + lane - start } else { lane })
            .collect::<Vec<_>>(),
    )
}

pub fn move_lanes(b: &mut dyn Builder, args: &[Reg], result: Ty) -> Result<Reg> {
    explain!(b, LANES, "The lanes only change places, which a shuffle does.");
    let lanes = b.func.ty(args[0]).lanes();
    let [vector, .., start] = *args else {
        return Ok(b.shuffle(args[0], args[0], &(0..lanes as i32).rev().collect::<Vec<_>>()));
    };
    let moved = if args.len() == 3 { b.func.ty(args[1]) } else { result }.lanes();
    let Some(start) = b.func.unsigned(start).filter(|&start| start.saturating_add(moved.into()) <= lanes.into()) else {
        bail!(Invalid, b.origin, "the part does not lie within the vector");
    };
    Ok(if args.len() == 3 {
        insert_part(b, vector, args[1], start as i32)
    } else {
        extract_part(b, vector, result, start as i32)
    })
}
