//! Arm's two procedure call standards. In both, up to four floats of one format travel in floating-point registers.

use super::{Call, Convention, Passing, Piece, Scalar, Shape};
use crate::c::types::{Ty, Types};
use crate::support::Align;

/// AAPCS64, section 6.8.
pub const AAPCS_64: Convention = Convention { result: either_64, argument: either_64, scalar: |_, _| () };
/// Apple's, which goes by an aggregate's own alignment and not by its members'.
pub const APPLE_64: Convention = Convention { result: apple_64, argument: apple_64, scalar: |_, _| () };

/// AAPCS, section 6.5, with its VFP variant.
pub const AAPCS_32: Convention = Convention { result: result_32, argument: argument_32, scalar: |_, _| () };

/// What both standards go by.
struct Aggregate {
    size: u64,
    member_align: u64,
    is_empty: bool,
    floats: Option<Piece>,
}

impl Aggregate {
    fn of(types: &Types, ty: Ty) -> Self {
        let shape = Shape::of(types, ty);
        let floats = shape.floats.filter(|floats| floats.1 <= 4);
        Self {
            size: types.size(ty).unwrap_or(0),
            member_align: types.layout(ty).map_or(1, |layout| layout.member_align.bytes()),
            is_empty: shape.is_empty,
            floats: floats.map(|(format, count)| Piece::array(Scalar::Float(format), count)),
        }
    }

    fn in_words(&self, bytes: u64) -> Passing {
        Passing::one(Piece::array(Scalar::Int(8 * bytes as u32), self.size.div_ceil(bytes)))
    }
}

fn either_64(types: &Types, ty: Ty, _: &mut Call) -> Passing {
    let aggregate = Aggregate::of(types, ty);
    let align = aggregate.member_align.clamp(8, 16);
    aggregate_64(&aggregate, align, Some(Align::of(align)))
}

fn apple_64(types: &Types, ty: Ty, _: &mut Call) -> Passing {
    aggregate_64(&Aggregate::of(types, ty), types.align(ty.bare()).bytes().clamp(8, 16), None)
}

fn aggregate_64(aggregate: &Aggregate, align: u64, stack_align: Option<Align>) -> Passing {
    match aggregate.floats {
        _ if aggregate.is_empty => Passing::nothing(),
        Some(floats) => Passing::one(Piece { stack_align, ..floats }),
        None if aggregate.size > 16 => Passing::Reference,
        None if aggregate.size <= align => Passing::one(Piece::new(0, Scalar::Int(8 * align as u32))),
        None => aggregate.in_words(8),
    }
}

fn argument_32(types: &Types, ty: Ty, call: &mut Call) -> Passing {
    /// Larger ones are copied as a block.
    const MAX_WORDS_BYTES: u64 = 64;
    let aggregate = Aggregate::of(types, ty);
    let align = aggregate.member_align.clamp(4, 8);
    match aggregate.floats {
        _ if aggregate.is_empty => Passing::nothing(),
        Some(floats) if !call.is_variadic => {
            Passing::one(Piece { stack_align: (align == 8).then_some(Align::of(8)), ..floats })
        }
        _ if aggregate.size > MAX_WORDS_BYTES => Passing::OnStack(Align::of(align)),
        _ => aggregate.in_words(align),
    }
}

fn result_32(types: &Types, ty: Ty, call: &mut Call) -> Passing {
    let aggregate = Aggregate::of(types, ty);
    match aggregate.floats {
        _ if aggregate.is_empty => Passing::nothing(),
        Some(floats) if !call.is_variadic => Passing::one(floats),
        _ if aggregate.size <= 4 => Passing::one(Piece::new(0, Scalar::Int(32))),
        _ => Passing::Reference,
    }
}
