//! The System V ABI for x86-64, section 3.2.3: each eight bytes of a small aggregate get a class.

use super::shape::{Part, Shape};
use super::{Call, Convention, Passing, Piece, Scalar};
use crate::c::types::{Ty, Types};
use crate::ir::FloatKind;
use crate::prelude::*;
use crate::support::Align;

pub const SYSTEM_V: Convention =
    Convention { result, argument, scalar: |scalar, call| _ = take_registers(&[scalar], call) };

const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    None,
    Integer,
    Sse,
    SseUpper,
    X87,
    X87Upper,
    Memory,
}

impl Class {
    fn merge(self, other: Self) -> Self {
        use Class::*;
        match (self, other) {
            (None, class) | (class, None) => class,
            _ if self == other => self,
            (Memory, _) | (_, Memory) => Memory,
            (Integer, _) | (_, Integer) => Integer,
            (X87 | X87Upper, _) | (_, X87 | X87Upper) => Memory,
            _ => Sse,
        }
    }
}

/// `None` if it goes in memory.
fn pieces(types: &Types, ty: Ty) -> Option<SmallVec<[Piece; 2]>> {
    let parts = Shape::of(types, ty).parts?;
    let mut classes = [Class::None; 2];
    for &(offset, part) in &parts {
        let own: &[Class] = match part {
            Part::Start(align) if offset % align.bytes() != 0 => return None,
            Part::Start(_) => &[],
            Part::Scalar(Scalar::Float(FloatKind::X87)) => &[Class::X87, Class::X87Upper],
            Part::Scalar(Scalar::Float(FloatKind::Quad)) => &[Class::Sse, Class::SseUpper],
            Part::Scalar(Scalar::Float(_)) => &[Class::Sse],
            Part::Scalar(Scalar::Int(128)) => &[Class::Integer; 2],
            Part::Scalar(_) | Part::Byte => &[Class::Integer],
        };
        classes.iter_mut().skip(offset as usize / 8).zip(own).for_each(|(class, &own)| *class = class.merge(own));
    }
    match classes {
        [Class::X87, Class::X87Upper] => return Some(smallvec![Piece::new(0, Scalar::Float(FloatKind::X87))]),
        [Class::Sse, Class::SseUpper] => return Some(smallvec![Piece::new(0, Scalar::Float(FloatKind::Quad))]),
        [Class::Memory | Class::X87, _] | [_, Class::Memory | Class::X87Upper] => return None,
        _ => {}
    }
    let size = types.size(ty)?;
    let piece = |(offset, class): (u64, Class)| {
        let reaches = |&&(start, part): &&(u64, Part)| match part {
            Part::Start(_) => false,
            Part::Scalar(Scalar::Int(128) | Scalar::Float(FloatKind::X87 | FloatKind::Quad)) => true,
            _ => start / 8 == offset / 8,
        };
        let within = || parts.iter().filter(reaches);
        let is_only = |scalar| within().all(|&part| part == (offset, Part::Scalar(scalar)));
        let scalar = match class {
            Class::Integer => {
                let whole = Scalar::Int(8 * (size - offset).min(8) as u32);
                [Scalar::Pointer, Scalar::Int(32)].into_iter().find(|&scalar| is_only(scalar)).unwrap_or(whole)
            }
            _ if is_only(Scalar::Float(FloatKind::Single)) => Scalar::Float(FloatKind::Single),
            _ => Scalar::Float(FloatKind::Double),
        };
        Piece::new(offset, scalar)
    };
    Some([0, 8].into_iter().zip(classes).filter(|entry| entry.1 != Class::None).map(piece).collect())
}

/// Takes registers for all of these, or for none.
fn take_registers(scalars: &[Scalar], call: &mut Call) -> bool {
    let mut integers = call.integers;
    let mut floats = call.floats;
    for scalar in scalars {
        match scalar {
            Scalar::Float(FloatKind::X87) => return false,
            Scalar::Float(_) => floats += 1,
            Scalar::Int(128) => integers += 2,
            _ => integers += 1,
        }
    }
    let fits = integers <= INTEGER_REGISTERS && floats <= FLOAT_REGISTERS;
    if fits {
        call.integers = integers;
        call.floats = floats;
    }
    fits
}

fn result(types: &Types, ty: Ty, call: &mut Call) -> Passing {
    pieces(types, ty).map(Passing::Pieces).unwrap_or_else(|| {
        call.integers += 1;
        Passing::Reference
    })
}

fn argument(types: &Types, ty: Ty, call: &mut Call) -> Passing {
    let fits = |pieces: &SmallVec<[Piece; 2]>| {
        take_registers(&pieces.iter().map(|piece| piece.scalar).collect::<SmallVec<[Scalar; 2]>>(), call)
    };
    pieces(types, ty).filter(fits).map_or(Passing::OnStack(types.align(ty.bare()).max(Align::of(8))), Passing::Pieces)
}
