//! NEON's structured loads and stores. They need consecutive registers, which the allocator cannot give, so they
//! become plain accesses and shuffles. The address is the last argument.

use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, Inst, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;

/// The type of a list of like vectors.
fn list_type(types: impl IntoIterator<Item = Ty>) -> Option<Ty> {
    let types: Vec<Ty> = types.into_iter().collect();
    let first = types.first().copied().filter(|ty| ty.is_vector() && ty.bits() <= 128 && types.len() <= 4);
    first.filter(|&first| types.iter().all(|&ty| ty == first))
}

fn pointer(b: &dyn Builder, args: &[Reg]) -> Option<Reg> {
    args.last().copied().filter(|&last| b.func.ty(last) == b.pointer)
}

pub fn load(b: &mut dyn Builder, args: &[Reg], results: &[Ty], interleaves: bool) -> Option<Leaves> {
    let ty = list_type(results.iter().copied())?;
    let address = pointer(b, args)?;
    let count = results.len() as i32;
    let lanes = ty.lanes() as i32;
    let all = b.load(ty.vector((count * lanes) as u32), address, Align::ONE);
    let source = |vector, lane| if interleaves { lane * count + vector } else { vector * lanes + lane };
    let mask = |vector| (0..lanes).map(|lane| source(vector, lane)).collect::<Vec<_>>();
    Some((0..count).map(|vector| b.shuffle(all, all, &mask(vector))).collect())
}

pub fn store(b: &mut dyn Builder, args: &[Reg], interleaves: bool) -> Option<Leaves> {
    let address = pointer(b, args)?;
    let vectors = args.split_last()?.1;
    let ty = list_type(vectors.iter().map(|&vector| b.func.ty(vector)))?;
    let count = vectors.len() as i32;
    let lanes = ty.lanes() as i32;
    let both: Vec<i32> = (0..2 * lanes).collect();
    let halves: Vec<Reg> = vectors.chunks(2).map(|pair| b.shuffle(pair[0], pair[pair.len() - 1], &both)).collect();
    let source = |place| if interleaves { place % count * lanes + place / count } else { place };
    let all = b.shuffle(halves[0], halves[halves.len() - 1], &(0..count * lanes).map(source).collect::<Vec<_>>());
    b.store(all, address, Align::ONE);
    Some(Leaves::new())
}

fn load_field(b: &mut dyn Builder, ty: Ty, address: Reg, place: usize) -> Reg {
    b.load_at(Inst::new(G::Load, Ty::NONE), ty.scalar(), address, place as u64 * u64::from(ty.scalar().bytes()))
}

pub fn load_and_splat(b: &mut dyn Builder, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let ty = list_type(results.iter().copied())?;
    let address = pointer(b, args)?;
    let splats = (0..results.len()).map(|place| {
        let field = load_field(b, ty, address, place);
        b.splat(ty, field)
    });
    Some(splats.collect())
}

/// The vectors, their type, the lane and the address.
fn lane_access<'a>(b: &dyn Builder, args: &'a [Reg]) -> Option<(&'a [Reg], Ty, u32, Reg)> {
    let [vectors @ .., lane, _] = args else { return None };
    let ty = list_type(vectors.iter().map(|&vector| b.func.ty(vector)))?;
    Some((vectors, ty, b.func.unsigned(*lane).filter(|&lane| lane < ty.lanes().into())? as u32, pointer(b, args)?))
}

pub fn load_lane(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let (vectors, ty, lane, address) = lane_access(b, args)?;
    let changed = vectors.iter().enumerate().map(|(place, &vector)| {
        let field = load_field(b, ty, address, place);
        b.insert_lane(vector, field, lane)
    });
    Some(changed.collect())
}

pub fn store_lane(b: &mut dyn Builder, args: &[Reg], _: &[Ty]) -> Option<Leaves> {
    let (vectors, ty, lane, address) = lane_access(b, args)?;
    for (offset, &vector) in (0..).step_by(ty.scalar().bytes() as usize).zip(vectors) {
        let field = b.extract_lane(vector, lane);
        b.store_at(Inst::new(G::Load, Ty::NONE), field, address, offset);
    }
    Some(Leaves::new())
}
