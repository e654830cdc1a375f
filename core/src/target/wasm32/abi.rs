//! Arguments. Named ones are operands of the call; the rest go in a buffer, whose address is one more operand.

use super::SIMD;
use crate::codegen::calls::objects::align_up;
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Location, Param, Passing, Piece, Signature, Triple,
    VectorRegisters,
};
use crate::mir::{Constraint, Def, G, Inst, Operand, PReg, Reg, RegSet, Slot, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

/// Marks the operand that is the buffer's address.
pub const BUFFER: PReg = PReg::new(0, 0);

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
        match self {
            Self::Wasm => 4,
            Self::Plain64 => 8,
            Self::SystemV => 24,
            Self::Aapcs64 => 32,
        }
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
}

fn field() -> Inst {
    Inst::new(G::Load, Ty::NONE).with_align(Align::of(4))
}

pub struct WasmAbi {
    info: AbiInfo,
    dialect: Dialect,
}

impl WasmAbi {
    pub const fn new(dialect: Dialect, is_linked: bool) -> Self {
        let info = AbiInfo {
            wording: AbiWording {
                name: "WebAssembly",
                arguments: ["has no registers: a caller pushes the arguments, and they become the callee's first \
                             locals"; 2],
                results: ["returns a value on the operand stack"; 2],
                large_results: "returns a struct of several fields in memory, by clang's convention",
                variadic: "has fixed signatures, so the arguments for `...` go in a buffer, whose address is passed",
            },
            usual_triple: "wasm32-unknown-unknown",
            environments: &[],
            is_linked,
            data_layout: match dialect {
                Dialect::Wasm => "e-m:e-p:32:32-i64:64-i128:128-n32:64-S128",
                _ => "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
            },
            long_double: Ty::F128,
            stack_align: Align::of(16),
            callee_saved: RegSet([0; 3]),
            returns_sret_pointer: false,
            va_list_bytes: dialect.list_bytes(),
            exception_registers: None,
            frame_record: None,
            hands_on_stack_arguments: false,
        };
        Self { info, dialect }
    }
}

impl Abi for WasmAbi {
    fn info(&self) -> &AbiInfo {
        &self.info
    }

    fn vector_passing(&self, cx: &Context, &Param { ty, is_unnamed, .. }: &Param) -> Passing {
        if is_unnamed && let Some(passing) = Passing::as_in_memory(ty) {
            return passing;
        }
        let has_simd = cx.func.features.contains(SIMD);
        let widths: &[u32] = if has_simd { &[128] } else { &[] };
        let lanes = &[Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F32, Ty::F64];
        // A single lane stays a vector.
        if has_simd && ty.lanes() == 1 && lanes.contains(&ty.scalar()) {
            return Passing::Lanes { unit: ty.vector(128 / ty.lane_bits()), count: 1 };
        }
        VectorRegisters { widths, lanes, stretches_lanes: false }.passing(ty)
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        for piece @ &Piece { ty, param, .. } in pieces {
            let size = u64::from(ty.bytes());
            let location = match param.by_value.filter(|_| !self.dialect.points_at_copy(&param)) {
                _ if !param.is_unnamed => Location::Operand,
                Some((size, align)) => assigned.next_stack(size, align.max(self.dialect.align(ty))),
                None => assigned.next_stack(size, self.dialect.piece_align(piece)),
            };
            assigned.locations.push(location);
        }
        assigned
    }

    fn assign_results(&self, _: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        (pieces.len() <= 1)
            .then(|| Assignment { locations: smallvec![Location::Operand; pieces.len()], ..Assignment::default() })
    }

    fn hidden_argument(&self, b: &mut dyn Builder, signature: &Signature, arguments: &Assignment) -> Option<Operand> {
        let buffer = if arguments.stack_bytes == 0 { Def::Const(0) } else { Def::Slot(Slot::OUTGOING, 0) };
        signature.is_variadic.then(|| Operand::Use(b.func.value(Ty::I32, buffer), Constraint::Fixed(BUFFER)))
    }

    fn points_at_copy(&self, param: &Param) -> bool {
        self.dialect.points_at_copy(param)
    }

    fn variadic_registers(&self, _: &Assignment) -> Vec<(PReg, Ty)> {
        vec![(BUFFER, Ty::I32)]
    }

    /// The buffer is the caller's, and [`Slot::INCOMING`] stands for it.
    fn save_variadic_registers(&self, _: &mut dyn Builder, _: &[Reg]) {}

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let used_up: &[(u64, i64)] = match self.dialect {
            Dialect::SystemV => &[(0, 48), (4, 176)],
            Dialect::Aapcs64 => &[(24, 0), (28, 0)],
            Dialect::Wasm | Dialect::Plain64 => &[],
        };
        for &(offset, number) in used_up {
            let number = b.func.int(Ty::I32, number);
            b.store_at(field(), number, list, offset);
        }
        let buffer = b.slot_address(Slot::INCOMING, 0);
        b.store_at(field(), buffer, list, self.dialect.cursor_offset());
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let pointer = b.pointer;
        let cursor = b.load_at(field(), pointer, list, self.dialect.cursor_offset());
        let address = align_up(b, cursor, self.dialect.piece_align(&pieces[0]));
        let size = u64::from(pieces[0].ty.bytes()) * pieces.len() as u64;
        let next = b.offset(address, Align::of(self.dialect.pointer_bytes()).round_up(size) as i64);
        b.store_at(field(), next, list, self.dialect.cursor_offset());
        address
    }

    fn foreign_list(&self, triple: Triple) -> Option<String> {
        let is_ours = triple.is_unknown() || Dialect::of(triple) == self.dialect;
        (!is_ours).then(|| format!("the `va_list` of `{}`", triple.0))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, _: TlsModel) -> Reg {
        b.symbol_address(symbol)
    }
}
