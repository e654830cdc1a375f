//! RISC-V's conventions (psABI, sections 2.1 and 2.2). A struct of two floats, or a float and an integer, travels as
//! those; any other of up to two words travels as words.

use super::{Call, Convention, Passing, Piece, Scalar, Shape};
use crate::c::types::{Ty, Types};
use crate::prelude::*;

const ARGUMENT_REGISTERS: usize = 8;

/// `FLOAT_BITS` is the width of the floats that travel in registers of their own.
pub const fn riscv<const FLOAT_BITS: u32>() -> Convention {
    Convention {
        result: |types, ty, call| {
            let passing = aggregate(types, ty, &mut Call::default(), FLOAT_BITS);
            call.integers += usize::from(passing == Passing::Reference);
            passing
        },
        argument: |types, ty, call| aggregate(types, ty, call, FLOAT_BITS),
        scalar: |scalar, call| match scalar {
            Scalar::Float(kind) if kind.bits() <= FLOAT_BITS && call.floats < ARGUMENT_REGISTERS => call.floats += 1,
            Scalar::Float(kind) => call.integers += words(u64::from(kind.bits()) / 8, call.word_bytes),
            Scalar::Int(bits) => call.integers += words(bits.div_ceil(8).into(), call.word_bytes),
            Scalar::Pointer => call.integers += 1,
        },
    }
}

/// What is larger than two words takes one, for its address.
fn words(bytes: u64, word: u64) -> usize {
    if bytes.div_ceil(word) == 2 { 2 } else { 1 }
}

fn aggregate(types: &Types, ty: Ty, call: &mut Call, float_bits: u32) -> Passing {
    let word = types.platform.pointer_bytes;
    let size = types.size(ty).unwrap_or(0);
    if size == 0 {
        return Passing::nothing();
    }
    if let Some(pieces) = as_members(&Shape::of(types, ty), call, 8 * word as u32, float_bits) {
        return pieces;
    }
    call.integers += words(size, word);
    let of_words = |count: u64| Scalar::Int((8 * word * count) as u32);
    match size.div_ceil(word) {
        1 => Passing::one(Piece::new(0, of_words(1))),
        2 if types.align(ty).bytes() == 2 * word => Passing::one(Piece::new(0, of_words(2))),
        2 => Passing::one(Piece::array(of_words(1), 2)),
        _ => Passing::Reference,
    }
}

/// Only if every member gets a register.
fn as_members(shape: &Shape, call: &mut Call, word_bits: u32, float_bits: u32) -> Option<Passing> {
    let members = shape.flat.as_ref().filter(|_| !call.is_unnamed)?;
    let fits = |&(_, scalar): &(u64, Scalar)| match scalar {
        Scalar::Float(kind) => kind.bits() <= float_bits,
        Scalar::Int(bits) => bits <= word_bits,
        Scalar::Pointer => false,
    };
    let floats = members.iter().filter(|member| matches!(member.1, Scalar::Float(_))).count();
    let integers = members.len() - floats;
    let has_room = |taken: usize, wanted: usize| wanted == 0 || taken + wanted <= ARGUMENT_REGISTERS;
    need(floats > 0 && members.iter().all(fits) && has_room(call.floats, floats) && has_room(call.integers, integers))?;
    call.floats += floats;
    call.integers += integers;
    Some(Passing::Pieces(members.iter().map(|&(offset, scalar)| Piece::new(offset, scalar)).collect()))
}
