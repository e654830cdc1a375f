//! How arguments and results cross a call. The back end places scalars; this says which scalars a struct becomes.

mod arm;
mod riscv;
mod shape;
mod system_v;

pub use arm::{AAPCS_32, AAPCS_64, APPLE_64};
pub use riscv::riscv;
pub use shape::Shape;
pub use system_v::SYSTEM_V;

use super::types::{Ty, Types};
use crate::ir::FloatKind;
use crate::prelude::*;
use crate::support::Align;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Int(u32),
    Float(FloatKind),
    Pointer,
}

impl Scalar {
    pub fn of(types: &Types, ty: Ty) -> Self {
        match types.float_format(ty) {
            Some(format) => Self::Float(format),
            None if types.is_pointer(ty) => Self::Pointer,
            None if ty.is(Ty::BOOL) => Self::Int(1),
            None => Self::Int(types.bits(ty)),
        }
    }
}

/// Some bytes of an aggregate, as one value of IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub offset: u64,
    pub scalar: Scalar,
    /// Makes it an array, whose elements the back end keeps together.
    pub count: Option<u64>,
    /// What it is aligned to if it goes on the stack, where its type does not say.
    pub stack_align: Option<Align>,
}

impl Piece {
    fn new(offset: u64, scalar: Scalar) -> Self {
        Self { offset, scalar, count: None, stack_align: None }
    }

    fn array(scalar: Scalar, count: u64) -> Self {
        Self { count: Some(count), ..Self::new(0, scalar) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Passing {
    /// A scalar, as it is.
    Direct,
    /// None at all for `void` and for an empty struct.
    Pieces(SmallVec<[Piece; 2]>),
    /// A copy among the stack arguments, with this alignment.
    OnStack(Align),
    /// The address of a copy that the caller owns.
    Reference,
}

impl Passing {
    fn nothing() -> Self {
        Self::Pieces(SmallVec::new())
    }

    fn one(piece: Piece) -> Self {
        Self::Pieces(smallvec![piece])
    }
}

/// What a convention knows of a call while it goes through the arguments.
#[derive(Default)]
pub struct Call {
    pub is_variadic: bool,
    /// Whether the arguments that have names are past.
    pub is_unnamed: bool,
    /// How wide a general register is.
    word_bytes: u64,
    /// How many registers are taken, where that decides anything.
    integers: usize,
    floats: usize,
}

#[derive(Clone, Copy)]
pub struct Convention {
    /// For a struct or a union.
    result: fn(&Types, Ty, &mut Call) -> Passing,
    argument: fn(&Types, Ty, &mut Call) -> Passing,
    /// Counts the registers that a scalar argument takes.
    scalar: fn(Scalar, &mut Call),
}

impl Call {
    pub fn new(is_variadic: bool) -> Self {
        Self { is_variadic, ..Self::default() }
    }

    /// For what `va_arg` reads.
    pub fn unnamed() -> Self {
        Self { is_unnamed: true, ..Self::new(true) }
    }

    /// Comes before any argument.
    pub fn result(&mut self, types: &Types, ty: Ty) -> Passing {
        match types.record(ty) {
            Some(_) => (types.platform.convention.result)(types, ty, self),
            None if ty.is(Ty::VOID) => Passing::nothing(),
            None => {
                // The back end returns so wide a scalar through a hidden pointer.
                self.integers += usize::from(types.size(ty) > Some(2 * types.platform.pointer_bytes));
                Passing::Direct
            }
        }
    }

    pub fn argument(&mut self, types: &Types, ty: Ty) -> Passing {
        self.word_bytes = types.platform.pointer_bytes;
        let convention = types.platform.convention;
        match (types.record(ty), types.fields(ty)) {
            (Some(record), [first, ..]) if record.is_transparent && types.is_scalar(first.ty) => {
                let scalar = Scalar::of(types, first.ty);
                (convention.scalar)(scalar, self);
                Passing::one(Piece::new(0, scalar))
            }
            (Some(_), _) => (convention.argument)(types, ty, self),
            (None, _) => {
                (convention.scalar)(Scalar::of(types, ty), self);
                Passing::Direct
            }
        }
    }
}

/// Microsoft's: a struct of 1, 2, 4 or 8 bytes is an integer, and any other is in memory.
pub const WIN_64: Convention = Convention { result: windows, argument: windows, scalar: |_, _| () };

fn windows(types: &Types, ty: Ty, _: &mut Call) -> Passing {
    match types.size(ty) {
        Some(bytes @ (1 | 2 | 4 | 8)) => Passing::one(Piece::new(0, Scalar::Int(8 * bytes as u32))),
        _ => Passing::Reference,
    }
}

/// WebAssembly's basic C ABI: a struct of one scalar is that scalar, and any other is in memory.
pub const WASM: Convention = Convention {
    result: |types, ty, _| wasm_scalar(types, ty).unwrap_or(Passing::Reference),
    argument: |types, ty, _| wasm_scalar(types, ty).unwrap_or(Passing::OnStack(types.align(ty.bare()))),
    scalar: |_, _| (),
};

fn wasm_scalar(types: &Types, ty: Ty) -> Option<Passing> {
    let shape = Shape::of(types, ty);
    if shape.is_empty { Some(Passing::nothing()) } else { Some(Passing::one(Piece::new(0, shape.only?))) }
}
