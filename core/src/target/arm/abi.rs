//! The procedure call standard (AAPCS32, section 6.5) and its VFP variant (section 7.1).

use super::registers::{d, r};
use super::{FEATURES, NEON, STRICT_ALIGNMENT, VFP, intrinsics};
use crate::codegen::calls::objects::align_up;
use crate::codegen::calls::store_below_arguments;
use crate::codegen::lower::guard_at;
use crate::machine::requests::Guard;
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Convention, Location, Param, Passing, Piece,
    Signature, VectorRegisters,
};
use crate::mir::{Features, PReg, Reg, RegSet, Slot, Ty, VarArgs};
use crate::object::{AttributeValue, BuildAttributes};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

pub struct Aapcs32;

static INFO: AbiInfo = AbiInfo {
    wording: AbiWording {
        name: "AAPCS32",
        arguments: [
            "passes the first four words in `r0` to `r3`, and starts a 64-bit value at an even one",
            "passes floats and vectors in `d0` to `d7`, two `float`s to a register",
        ],
        results: ["returns a word in `r0`, and a second in `r1`", "returns floats and vectors from `d0` on"],
        large_results: "returns most structs of more than 4 bytes in memory",
        variadic: "gives a variadic function even its floats in core registers",
    },
    usual_triple: "armv7-linux-gnueabihf",
    environments: &["gnueabihf", "gnueabihft64", "musleabihf", "eabihf"],
    is_linked: true,
    data_layout: "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    long_double: Ty::F64,
    stack_align: Align::of(8),
    callee_saved: RegSet([0x0FF0, 0xFF00, 0]),
    returns_sret_pointer: false,
    va_list_bytes: 4,
    exception_registers: Some([r(0), r(1)]),
    frame_record: Some(0),
    hands_on_stack_arguments: true,
};

static CORE: [PReg; 4] = [r(0), r(1), r(2), r(3)];
const EABI_VERSION_5: u32 = 0x0500_0000;
const WORD: Align = Align::of(4);
const DOUBLEWORD: Align = Align::of(8);

/// Variadic functions use the base standard, in which everything travels in core registers.
fn uses_vfp(signature: &Signature) -> bool {
    !signature.is_variadic && signature.convention != Convention::SoftFloat
}

/// That of a piece in core registers or on the stack: what is wider than a word starts at an even one.
fn word_align(piece: &Piece) -> Align {
    let starts_wide_unit = piece.index == 0 && piece.param.ty.bits() > 32;
    if starts_wide_unit || piece.starts_param() && piece.declared.bits() > 32 { DOUBLEWORD } else { WORD }
}

#[derive(Default)]
struct Allocator {
    assigned: Assignment,
    /// One bit for each of S0 to S15 that is taken.
    singles: u32,
}

impl Allocator {
    fn on_stack(&mut self, pieces: &[Piece], align: Align) {
        self.assigned.stack_bytes = align.round_up(self.assigned.stack_bytes);
        for piece in pieces {
            let size = u64::from(piece.ty.bytes());
            let location = self.assigned.next_stack(size, Align::of(size).min(DOUBLEWORD));
            self.assigned.locations.push(location);
        }
    }

    /// A float, a vector or a homogeneous aggregate of them takes the lowest run of registers that is free, even one
    /// that alignment skipped earlier. Once one has gone to the stack, all do.
    fn floats(&mut self, pieces: &[Piece]) {
        let Piece { ty, param, .. } = pieces[0];
        let step = ty.bytes() / 4;
        let length = step * pieces.len() as u32;
        let alignment = if param.ty.is_vector() { 4 } else { step };
        let run = |first: u32| (low_mask(length) as u32) << first;
        let mut starts = (0..16).step_by(alignment as usize);
        let Some(first) = starts.find(|&first| first + length <= 16 && self.singles & run(first) == 0) else {
            self.singles = u32::MAX;
            return self.on_stack(pieces, param.stack_align.map_or(WORD, |align| align.clamp(WORD, DOUBLEWORD)));
        };
        self.singles |= run(first);
        let place = |single: u32| [Location::Reg, Location::Upper][single as usize % 2](d(single as u8 / 2));
        self.assigned.locations.extend((first..first + length).step_by(step as usize).map(place));
    }

    /// Takes core registers for an argument of so many words. It is split only while the stack is still empty.
    fn take_core(&mut self, words: u64, align: Align) -> (usize, &'static [PReg]) {
        let first = usize::from(self.assigned.registers[0]).next_multiple_of(align.bytes() as usize / 4);
        let left = (CORE.len() - first) as u64;
        let count = if words <= left || self.assigned.stack_bytes == 0 { words.min(left) } else { 0 };
        self.assigned.registers[0] = if words <= left { first + count as usize } else { CORE.len() } as u8;
        (first, &CORE[first..first + count as usize])
    }

    fn words(&mut self, pieces: &[Piece]) {
        let align = word_align(&pieces[0]);
        let (_, registers) = self.take_core(pieces.len() as u64, align);
        self.assigned.locations.extend(registers.iter().copied().map(Location::Reg));
        if registers.len() < pieces.len() {
            self.on_stack(&pieces[registers.len()..], align);
        }
    }

    fn object(&mut self, size: u64, align: Align) {
        let size = WORD.round_up(size);
        let align = align.clamp(WORD, DOUBLEWORD);
        let location = match self.take_core(size / 4, align) {
            (_, []) => self.assigned.next_stack(size, align),
            (first, registers) => {
                self.assigned.stack_bytes += size - 4 * registers.len() as u64;
                Location::Split(registers, 4 * (CORE.len() - first) as u64)
            }
        };
        self.assigned.locations.push(location);
    }

    /// Assigns pieces of one type that belong together.
    fn unit(&mut self, pieces: &[Piece]) {
        let Piece { ty, param, .. } = pieces[0];
        match param.by_value {
            Some((size, align)) => self.object(size, align),
            None if param.is_nest => self.assigned.locations.push(Location::Reg(r(12))),
            None if ty.is_int() => self.words(pieces),
            None => self.floats(pieces),
        }
    }
}

fn assign(pieces: &[Piece]) -> Assignment {
    let mut allocator = Allocator::default();
    for argument in pieces.chunk_by(|_, next| !next.starts_param() || next.param.offset > 0) {
        let first @ &Piece { ty, param, .. } = &argument[0];
        let members = argument.len() as u32 / first.total();
        let is_homogeneous = argument.iter().all(|piece| piece.param.ty == param.ty)
            && if ty.is_int() { param.in_array.1 > 1 } else { (2..=4).contains(&members) };
        for unit in argument.chunk_by(|_, next| is_homogeneous || next.index > 0) {
            allocator.unit(unit);
        }
    }
    allocator.assigned
}

impl Abi for Aapcs32 {
    fn info(&self) -> &AbiInfo {
        &INFO
    }

    fn vector_passing(&self, cx: &Context, &Param { ty, is_unnamed, .. }: &Param) -> Passing {
        if is_unnamed && let Some(passing) = Passing::as_in_memory(ty) {
            return passing;
        }
        if matches!(ty.scalar(), Ty::F16 | Ty::BF16) {
            // Each lane takes a register as a 16-bit float does, but one alone is converted.
            let unit = if ty.lanes() == 1 { Ty::F32 } else { ty.scalar() };
            return Passing::Lanes { unit, count: ty.lanes() };
        }
        let widths: &[u32] = if cx.func.features.contains(NEON) { &[64, 128] } else { &[] };
        let lanes = &[Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F32, Ty::F64];
        VectorRegisters { widths, lanes, stretches_lanes: true }.passing(ty)
    }

    fn passed_as(&self, signature: &Signature, _: &Param, ty: Ty) -> Ty {
        match ty {
            _ if !uses_vfp(signature) => Ty::int(ty.bits()),
            _ if ty.is_vector() && ty.bits() == 64 => Ty::F64,
            // Q0 to Q3 are not in the vector class, so a vector travels as the doubles that overlap them.
            _ if ty.is_vector() => Ty::F64.vector(2),
            Ty::F16 | Ty::BF16 => Ty::F32,
            _ => ty,
        }
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        assign(pieces)
    }

    fn assign_results(&self, _: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        let assigned = assign(pieces);
        (assigned.stack_bytes == 0).then_some(assigned)
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        CORE[usize::from(named.registers[0])..].iter().map(|&register| (register, Ty::I32)).collect()
    }

    /// The unnamed registers are stored next to the stack arguments, so that one pointer walks over both.
    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        store_below_arguments(b, 4 * values.len() as u64, values.iter().copied());
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let VarArgs { registers, stack_bytes, .. } = b.func.frame.varargs;
        let first =
            b.slot_address(Slot::INCOMING, stack_bytes as i32 - 4 * (CORE.len() as i32 - i32::from(registers[0])));
        b.store(first, list, WORD);
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let next = b.load(Ty::I32, list, WORD);
        let address = if word_align(&pieces[0]) > WORD { align_up(b, next, DOUBLEWORD) } else { next };
        let after = b.offset(address, 4 * pieces.len() as i64);
        b.store(after, list, WORD);
        address
    }

    fn stack_guard(&self, b: &mut dyn Builder, place: &Guard) -> Option<Reg> {
        let thread = (place.is_global == Some(false)).then(|| intrinsics::thread_pointer(b))?;
        Some(guard_at(b, thread, place.offset.unwrap_or(0)))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
        intrinsics::thread_local_address(b, symbol, model)
    }

    /// Addenda to the ABI for the Arm Architecture, section 3.3.
    fn build_attributes(&self, features: Features) -> BuildAttributes {
        let float_unit = match (features.contains(VFP), features.contains(const { FEATURES.named("d32") })) {
            (true, true) => 3,
            (true, false) => 4,
            (false, _) => 0,
        };
        let rows = [
            (6, 10, "CPU_arch"),
            (7, b'A', "CPU_arch_profile"),
            (8, 1, "ARM_ISA_use"),
            (9, 2, "THUMB_ISA_use"),
            (10, float_unit, "FP_arch"),
            (12, features.contains(NEON).into(), "Advanced_SIMD_arch"),
            (20, 1, "ABI_FP_denormal"),
            (23, 3, "ABI_FP_number_model"),
            (24, 1, "ABI_align_needed"),
            (25, 1, "ABI_align_preserved"),
            (28, 1, "ABI_VFP_args"),
            (34, (!features.contains(STRICT_ALIGNMENT)).into(), "CPU_unaligned_access"),
            (38, 1, "ABI_FP_16bit_format"),
        ];
        let entries = rows.into_iter().map(|(tag, value, name)| (tag, AttributeValue::Number(value), Some(name)));
        BuildAttributes { flags: EABI_VERSION_5, entries: entries.collect() }
    }
}
