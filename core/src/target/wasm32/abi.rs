//! Arguments. Named ones are operands of the call; the rest go in a buffer, whose address is one more operand.

use crate::lower::abi::{Assignment, Location, Param, Passing, Piece, VectorRegisters};
use crate::mir::*;
use crate::target::Triple;

/// Marks the operand that is the buffer's address.
pub const BUFFER: PReg = PReg::new(0, 0);

pub fn vector_passing(has_simd: bool, &Param { ty, is_unnamed, .. }: &Param) -> Passing {
    if is_unnamed && let Some(passing) = Passing::as_in_memory(ty) {
        return passing;
    }
    let widths: &[u32] = if has_simd { &[128] } else { &[] };
    let lanes = &[Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F32, Ty::F64];
    // A single lane stays a vector.
    if has_simd && ty.lanes() == 1 && lanes.contains(&ty.scalar()) {
        return Passing::Lanes { unit: ty.vector(128 / ty.lane_bits()), count: 1 };
    }
    VectorRegisters { widths, lanes, stretches_lanes: false }.passing(ty)
}

/// Whose pointers and `va_list` the input expects. Front ends inline `va_arg`, so the buffer is laid out like that
/// ABI's stack arguments, and the list says that its registers are used up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Wasm,
    /// 64-bit, with a list that is one pointer: Apple's arm64, Windows, RISC-V.
    Plain64,
    SystemV,
    Aapcs64,
}

impl Dialect {
    pub fn of(triple: Triple) -> Self {
        match (triple.architecture(), triple.foreign_system()) {
            ("x86_64" | "x86-64" | "amd64", None | Some("macOS")) => Self::SystemV,
            ("aarch64" | "arm64", None) => Self::Aapcs64,
            (architecture, _) if architecture.contains("64") => Self::Plain64,
            _ => Self::Wasm,
        }
    }

    fn pointer_bytes(self) -> u64 {
        if self == Self::Wasm { 4 } else { 8 }
    }

    pub const fn list_bytes(self) -> u64 {
        [4, 8, 24, 32][self as usize]
    }

    /// Where the list keeps the address of the next argument.
    fn cursor_offset(self) -> u64 {
        if self == Self::SystemV { 8 } else { 0 }
    }

    pub fn points_at_copy(self, param: &Param) -> bool {
        !param.is_unnamed || self == Self::Wasm
    }

    /// The alignment in the buffer of an argument that starts with a `ty`.
    pub fn align(self, ty: Ty) -> Align {
        Align::of(u64::from(ty.bytes()).next_power_of_two().clamp(self.pointer_bytes(), 16))
    }

    /// The rest of an argument follows its first piece without gaps. A vector is aligned to its size, however large.
    fn piece_align(self, piece: &Piece) -> Align {
        let whole = piece.param.ty;
        if !piece.starts_param() || piece.param.in_array.0 > 0 {
            Align::of(piece.ty.bytes().into())
        } else if piece.declared.is_vector() {
            self.align(whole).max(Align::of(whole.bytes().into()))
        } else {
            self.align(whole)
        }
    }

    pub fn assign_arguments(self, pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        for piece @ &Piece { ty, param, .. } in pieces {
            let size = u64::from(ty.bytes());
            let location = match param.by_value.filter(|_| !self.points_at_copy(&param)) {
                _ if !param.is_unnamed => Location::Operand,
                Some((size, align)) => assigned.next_stack(size, align.max(self.align(ty))),
                None => assigned.next_stack(size, self.piece_align(piece)),
            };
            assigned.locations.push(location);
        }
        assigned
    }

    pub fn va_start(self, b: &mut dyn Builder, list: Reg) {
        let used_up: &[(u64, i64)] = match self {
            Self::SystemV => &[(0, 48), (4, 176)],
            Self::Aapcs64 => &[(24, 0), (28, 0)],
            Self::Wasm | Self::Plain64 => &[],
        };
        for &(offset, number) in used_up {
            let number = b.func.int(Ty::I32, number);
            b.store_at(field(), number, list, offset);
        }
        let buffer = b.slot_address(Slot::INCOMING, 0);
        b.store_at(field(), buffer, list, self.cursor_offset());
    }

    pub fn va_arg(self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let pointer = b.pointer;
        let cursor = b.load_at(field(), pointer, list, self.cursor_offset());
        let address = crate::lower::align_up(b, cursor, self.piece_align(&pieces[0]));
        let size = u64::from(pieces[0].ty.bytes()) * pieces.len() as u64;
        let next = b.offset(address, Align::of(self.pointer_bytes()).round_up(size) as i64);
        b.store_at(field(), next, list, self.cursor_offset());
        address
    }
}

fn field() -> Inst {
    Inst::new(G::Load, Ty::NONE).with_align(Align::of(4))
}
