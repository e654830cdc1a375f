//! Between values and the registers' worth that cross a call.
//!
//! A value is one *unit* or, if it is a vector, maybe several; see [`Passing`]. The target names the type that carries
//! a unit's bits, and that type takes one piece for each register.

use super::vectors::{put_together, take_apart};
use crate::machine::{Build, Builder, Context, Convention, Param, Piece, Signature, register_parts};
use crate::mir::{G, Inst, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;

pub fn cut<'p>(
    cx: &Context,
    signature: &Signature,
    params: impl IntoIterator<Item = &'p Param>,
) -> SmallVec<[Piece; 8]> {
    let mut pieces = SmallVec::new();
    add_pieces(cx, signature, params, &mut pieces);
    pieces
}

pub fn add_pieces<'p>(
    cx: &Context,
    signature: &Signature,
    params: impl IntoIterator<Item = &'p Param>,
    pieces: &mut SmallVec<[Piece; 8]>,
) {
    let abi = cx.abi_of(signature);
    for param in params {
        let declared = param.ty;
        let passing = if declared.is_vector() { abi.vector_passing(cx, param) } else { abi.scalar_passing(param) };
        let param = Param { ty: abi.passed_as(signature, param, passing.unit()), ..*param };
        let (ty, count) = register_parts(cx, param.ty);
        let stored = match passing.unit() {
            unit @ (Ty::F16 | Ty::BF16) => unit,
            unit @ (Ty::I1 | Ty::I8 | Ty::I16) if abi.packs_stack(&param) => unit.max(Ty::I8),
            _ => abi.stored_as(ty),
        };
        let points_at_copy = param.by_value.is_some() && abi.points_at_copy(&param);
        for unit in 0..passing.count() {
            for index in 0..count {
                pieces.push(Piece { ty, index, count, unit, passing, param, declared, stored, points_at_copy });
            }
        }
    }
}

/// The type of each register that carries a named parameter of type `ty`.
pub fn carriers(cx: &Context, ty: Ty) -> impl Iterator<Item = Ty> + use<> {
    cut(cx, &Signature::default(), [&Param::new(ty)]).into_iter().map(|piece| piece.ty)
}

/// The value of each piece of `values`.
pub fn split(b: &mut dyn Builder, pieces: &[Piece], values: impl IntoIterator<Item = Reg>) -> SmallVec<[Reg; 8]> {
    let mut parts: SmallVec<[Reg; 8]> = SmallVec::new();
    for value in values {
        let Some(piece) = pieces.get(parts.len()) else { break };
        for unit in take_apart(b, value, piece.passing) {
            split_unit(b, piece, unit, &mut parts);
        }
    }
    parts.iter_mut().for_each(|part| *part = b.func.resolve(*part));
    parts
}

fn split_unit(b: &mut dyn Builder, &Piece { ty, count, param, .. }: &Piece, unit: Reg, parts: &mut SmallVec<[Reg; 8]>) {
    let value = if param.ty.is_int() {
        let own_bits = b.func.ty(unit).bits();
        let bits = b.reinterpret(Ty::int(own_bits), unit);
        b.convert(param.extension, Ty::int(ty.bits() * count), bits)
    } else {
        { b.abi }.carry(b, param.ty, unit)
    };
    let whole = b.func.ty(value);
    if whole == ty {
        return parts.push(value);
    }
    let first = parts.len();
    parts.extend((0..count).map(|_| b.func.fresh(ty)));
    let operands: Vec<Operand> = parts[first..].iter().map(|&part| Operand::def(part)).chain([value.into()]).collect();
    b.emit(Inst::new(G::Unmerge, whole), &operands);
}

/// The reverse of [`split`].
pub fn join(b: &mut dyn Builder, pieces: &[Piece], parts: &[Reg]) -> SmallVec<[Reg; 4]> {
    let mut values = SmallVec::new();
    let mut next = 0;
    while let Some(piece) = pieces.get(next) {
        let own = &parts[next..next + piece.total() as usize];
        let units: SmallVec<[Reg; 4]> =
            own.chunks(piece.count as usize).map(|unit| join_unit(b, piece, unit)).collect();
        values.push(put_together(b, &units, piece.passing, piece.declared));
        next += own.len();
    }
    values
}

fn join_unit(b: &mut dyn Builder, &Piece { ty, param, .. }: &Piece, parts: &[Reg]) -> Reg {
    match parts {
        &[part] if param.ty.is_int() || param.ty == ty => b.convert(G::Trunc, param.ty, part),
        _ => {
            let inputs: Vec<Operand> = parts.iter().map(|&part| part.into()).collect();
            b.define(Inst::new(G::Merge, param.ty), param.ty, &inputs)
        }
    }
}

/// Takes a value of type `ty` from a `va_list`, piece by piece as a caller has passed it.
pub fn va_arg(b: &mut dyn Builder, convention: Convention, list: Reg, ty: Ty) -> Reg {
    let signature = Signature { is_variadic: true, convention, ..Signature::default() };
    let pieces = cut(b, &signature, [&Param { is_unnamed: true, ..Param::new(ty) }]);
    let load = Inst::new(G::Load, Ty::NONE).with_align(Align::of(b.pointer.bytes().into()));
    let mut parts: SmallVec<[Reg; 4]> = SmallVec::new();
    // The words of an `i128` are all in registers or all on the stack.
    for run in pieces.chunk_by(|_, next| next.declared.is_int() && next.param.ty == Ty::I128) {
        let address = b.abi_of(&signature).va_arg(b, list, run);
        for (place, piece) in (0..).zip(run) {
            parts.push(b.load_at(load, piece.ty, address, place * u64::from(piece.ty.bytes())));
        }
    }
    join(b, &pieces, &parts)[0]
}
