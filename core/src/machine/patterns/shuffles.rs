//! The matchers for vector operands that targets share: lanes, masks, and the shapes of shuffles.

use super::Matcher::{Make, Partial};
use super::{Match, NamedMatcher};
use crate::mir::{Function, Operand, Reg, Ty};
use crate::prelude::*;

#[rustfmt::skip]
pub static MATCHERS: &[NamedMatcher] = &[
    ("lane", Partial(|m, operand| {
        m.constant(operand).filter(|lane| (0..m.ty.lanes().into()).contains(lane)).map(Operand::Imm)
    })),
    ("mask", Partial(|m, operand| m.cx.func.ty(operand.reg()?).is_vector().then_some(operand))),
    ("repeated_byte", Partial(repeated_byte)),

    ("interleave_low", Partial(|m, operand| m.picks(operand, |lane, count| lane / 2 + lane % 2 * count))),
    ("interleave_high", Partial(|m, operand| m.picks(operand, |lane, count| (count + lane) / 2 + lane % 2 * count))),
    ("uzp1", Partial(|m, operand| m.picks(operand, |lane, _| 2 * lane))),
    ("uzp2", Partial(|m, operand| m.picks(operand, |lane, _| 2 * lane + 1))),
    ("trn1", Partial(|m, operand| m.picks(operand, |lane, count| (lane & !1) + lane % 2 * count))),
    ("trn2", Partial(|m, operand| m.picks(operand, |lane, count| (lane | 1) + lane % 2 * count))),
    ("low_halves", Partial(|m, operand| {
        m.picks(operand, |lane, count| if lane < count / 2 { lane } else { lane + count / 2 })
    })),
    ("reversed_halves", Partial(|m, operand| m.picks(operand, |lane, count| lane ^ (count / 2 - 1)))),
    ("first_lane", Partial(|m, operand| m.picks(operand, |_, _| 0))),
    ("first_only", Partial(|m, operand| {
        m.cx.func.mask(operand.reg()?).iter().all(|&entry| entry < m.ty.lanes() as i32).then_some(operand)
    })),
    ("keeps_first", Partial(keeps_first)),
    // These give the lane, or the byte, that the shuffle starts from.
    ("one_lane", Partial(|m, operand| m.start(operand, |first, _, _| first).map(Operand::Imm))),
    ("window", Partial(|m, operand| m.start_byte(operand, |first, lane, _| first + lane))),
    ("rotation", Partial(|m, operand| m.start_byte(operand, |first, lane, count| (first + lane) % count))),
    // If just one lane comes from the second vector: where it goes, and which it is.
    ("lone_place", Partial(|m, operand| m.lone_lane(operand).map(|lane| Operand::Imm(lane.0)))),
    ("lone_source", Partial(|m, operand| m.lone_lane(operand).map(|lane| Operand::Imm(lane.1)))),

    ("bytes_of_first", Make(|cx, ty, mask| byte_indices(&mut cx.func, ty, mask, 0).into())),
    ("bytes_of_second", Make(|cx, ty, mask| byte_indices(&mut cx.func, ty, mask, 16).into())),
];

/// A mask that leaves the first vector's lanes where they are, or takes none of them.
fn keeps_first(m: &mut Match, operand: Operand) -> Option<Operand> {
    let first = 0..m.ty.lanes() as i32;
    let mut lanes = (0..).zip(m.cx.func.mask(operand.reg()?));
    lanes.all(|(lane, entry)| entry == lane || !first.contains(&entry)).then_some(operand)
}

fn repeated_byte(m: &mut Match, operand: Operand) -> Option<Operand> {
    let bytes = m.cx.func.constant_bytes(operand.reg()?)?;
    bytes.iter().all(|&byte| byte == bytes[0]).then(|| Operand::Imm(bytes[0].into()))
}

impl Match<'_> {
    /// Accepts a shuffle mask in which each lane is any value or `source(lane, count)`.
    pub fn picks(&self, operand: Operand, source: fn(i32, i32) -> i32) -> Option<Operand> {
        let mask = self.cx.func.mask(operand.reg()?);
        let count = self.ty.lanes() as i32;
        let is_one_vector = matches!(*self.root.inputs(), [a, b, own] if a == b && own == operand);
        let period = if is_one_vector { count } else { 2 * count };
        (0..)
            .zip(mask)
            .all(|(lane, entry)| entry < 0 || entry % period == source(lane, count) % period)
            .then_some(operand)
    }

    fn lone_lane(&self, operand: Operand) -> Option<(i64, i64)> {
        let mask = self.cx.func.mask(operand.reg()?);
        let count = self.ty.lanes() as i32;
        let mut lanes = (0..).zip(mask).filter(|lane| lane.1 >= count).map(|lane| (lane.0, i64::from(lane.1 - count)));
        lanes.next().filter(|_| lanes.next().is_none())
    }

    /// The lane `first` of the first vector for which `source(first, lane, count)` gives the mask.
    fn start(&self, operand: Operand, source: fn(i32, i32, i32) -> i32) -> Option<i64> {
        let mask = self.cx.func.mask(operand.reg()?);
        let count = self.ty.lanes() as i32;
        let agrees =
            |&first: &i32| (0..).zip(&mask).all(|(lane, &entry)| entry < 0 || entry == source(first, lane, count));
        (0..count).find(agrees).map(i64::from)
    }

    fn start_byte(&self, operand: Operand, source: fn(i32, i32, i32) -> i32) -> Option<Operand> {
        self.start(operand, source).map(|lane| Operand::Imm(lane * i64::from(self.ty.scalar().bytes())))
    }
}

/// The mask of a shuffle of `ty`, in terms of bytes.
pub fn byte_mask(func: &Function, ty: Ty, mask: Operand) -> SmallVec<[i32; 16]> {
    let size = ty.scalar().bytes() as i32;
    let bytes = |entry: i32| (0..size).map(move |byte| if entry < 0 { -1 } else { entry * size + byte });
    mask.reg().into_iter().flat_map(|mask| func.mask(mask)).flat_map(bytes).collect()
}

/// The indices for a table look-up in the vector whose bytes start at `first`. The other's are out of range.
pub fn byte_indices(func: &mut Function, ty: Ty, mask: Operand, first: i32) -> Reg {
    let within = |byte: i32| if (first..first + 16).contains(&byte) { byte - first } else { -128 };
    let indices = byte_mask(func, ty, mask).into_iter().map(|byte| func.int(Ty::I8, within(byte).into()));
    let indices: Vec<Reg> = indices.collect();
    func.composite(Ty::I8.vector(16), &indices)
}
