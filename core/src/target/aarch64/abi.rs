//! The calling convention (AAPCS64). Front ends pass small structs as arrays.

use super::intrinsics;
use super::registers::{v, x};
use crate::codegen::calls::objects::align_up;
use crate::codegen::lower::guard_at;
use crate::ir::IntPredicate;
use crate::machine::formulas::{compute, formula};
use crate::machine::requests::Guard;
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Location, Param, Passing, Piece, Signature,
    VectorRegisters,
};
use crate::mir::{G, Inst, PReg, Reg, RegSet, Slot, SlotKind, Ty, VarArgs};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

pub struct Aapcs64;

pub const INFO: AbiInfo = AbiInfo {
    wording: AbiWording {
        name: "AAPCS64",
        arguments: ["passes integers and pointers in `x0` to `x7`", "passes floats and vectors in `v0` to `v7`"],
        results: ["returns integers and pointers from `x0` on", "returns floats and vectors from `v0` on"],
        large_results: "returns most structs of more than 16 bytes in memory",
        variadic: "passes the arguments for `...` just as it does the named ones",
    },
    usual_triple: "aarch64-linux-gnu",
    environments: &[],
    is_linked: true,
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    long_double: Ty::F128,
    stack_align: Align::of(16),
    // x19 to x29, and the low halves of v8 to v15.
    callee_saved: RegSet([0x3FF8_0000, 0xFF00, 0]),
    returns_sret_pointer: false,
    va_list_bytes: 32,
    exception_registers: Some([x(0), x(1)]),
    frame_record: Some(0),
    hands_on_stack_arguments: true,
};

/// How many registers of each class carry arguments and results.
const COUNT: u8 = 8;
const EIGHT: Align = Align::of(8);

/// For each class: where its registers end in the save area, and how much room each has.
const SAVE_AREA: [(i32, i32); 2] = [(64, 8), (192, 16)];
// A `va_list` starts with the next stack argument. Then, by class, come the ends of the saved registers, and the
// offsets from there to the next ones.
const TOP: [u64; 2] = [8, 16];
const OFFSET: [u64; 2] = [24, 28];

pub fn class(ty: Ty) -> u8 {
    u8::from(!ty.is_int())
}

const VECTORS: VectorRegisters = VectorRegisters {
    widths: &[64, 128],
    lanes: &[Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F16, Ty::BF16, Ty::F32, Ty::F64],
    stretches_lanes: true,
};

/// An integer of several words starts in an even register, or at a multiple of 16.
pub fn starts_pair(piece: &Piece) -> bool {
    piece.ty.is_int() && piece.count > 1 && piece.starts_param()
}

/// Gives a block of pieces consecutive registers. If too few are left, no later argument may use those either.
pub fn take_registers(assigned: &mut Assignment, block: &[Piece], aligns_pairs: bool) -> bool {
    let class = class(block[0].ty);
    let used = &mut assigned.registers[usize::from(class)];
    let first = if aligns_pairs && starts_pair(&block[0]) { used.next_multiple_of(2) } else { *used };
    let end = usize::from(first) + block.len();
    *used = end.min(COUNT.into()) as u8;
    let fits = end <= COUNT.into();
    if fits {
        assigned.locations.extend((first..*used).map(|number| Location::Reg(PReg::new(class, number))));
    }
    fits
}

/// The pieces that go all in registers or all on the stack: an array of one type.
pub fn first_block(pieces: &[Piece]) -> Option<&[Piece]> {
    let first @ &Piece { ty, param, .. } = pieces.first()?;
    let length = match param.in_array {
        (0, leaves) if first.starts_param() && leaves > 1 => leaves * first.total(),
        _ => 1,
    };
    let block = pieces.get(..length as usize).filter(|block| block.iter().all(|piece| piece.ty == ty));
    Some(block.unwrap_or(&pieces[..1]))
}

/// From the end of each class's saved registers to the first unnamed one.
fn first_offsets(b: &dyn Builder) -> [i32; 2] {
    [0, 1].map(|class| SAVE_AREA[class].1 * (i32::from(b.func.frame.varargs.registers[class]) - i32::from(COUNT)))
}

fn field() -> Inst {
    Inst::new(G::Load, Ty::NONE).with_align(EIGHT)
}

impl Abi for Aapcs64 {
    fn info(&self) -> &AbiInfo {
        &INFO
    }

    /// A callee keeps only 64 bits of a vector register.
    fn preserved(&self, widest: [Ty; 3]) -> RegSet {
        let [general, float, _] = INFO.callee_saved.0;
        RegSet([general, if widest[1].bits() > 64 { 0 } else { float }, 0])
    }

    fn vector_passing(&self, _: &Context, &Param { ty, .. }: &Param) -> Passing {
        // A single lane stays in a vector register.
        if ty.lanes() == 1 && matches!(ty.scalar(), Ty::I8 | Ty::I16 | Ty::I32 | Ty::F32) {
            return Passing::Lanes { unit: ty.vector(64 / ty.lane_bits()), count: 1 };
        }
        VECTORS.passing(ty)
    }

    /// Short vectors and 16-bit floats have no registers of their own, but travel in the low bits of vector ones.
    fn passed_as(&self, _: &Signature, _: &Param, ty: Ty) -> Ty {
        match ty.scalar() {
            _ if ty.is_vector() && ty.bits() == 64 => Ty::F64,
            Ty::F16 | Ty::BF16 if ty.is_vector() => ty.as_int(),
            Ty::F16 | Ty::BF16 => Ty::F32,
            _ => ty,
        }
    }

    fn swift_registers(&self) -> Option<[PReg; 2]> {
        Some([x(20), x(21)])
    }

    fn assign_arguments(&self, _: &Signature, mut pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        while let Some(block) = first_block(pieces) {
            pieces = &pieces[block.len()..];
            let Piece { stored: ty, param, .. } = block[0];
            if param.is_sret || param.is_nest {
                assigned.locations.push(Location::Reg(x(if param.is_sret { 8 } else { 15 })));
            } else if param.by_value.is_some() || !take_registers(&mut assigned, block, true) {
                let natural = Align::of(if starts_pair(&block[0]) { 16 } else { ty.bytes().into() });
                let stated = param.stack_align.map_or(natural, |stated| stated.max(natural).min(Align::of(16)));
                let (size, align) = param.by_value.unwrap_or((ty.bytes().into(), stated));
                for place in 0..block.len() {
                    let location = assigned.next_stack(size, if place == 0 { align.max(EIGHT) } else { Align::ONE });
                    assigned.locations.push(location);
                }
                assigned.stack_bytes = EIGHT.round_up(assigned.stack_bytes);
            }
        }
        assigned
    }

    fn assign_results(&self, _: &Signature, mut pieces: &[Piece]) -> Option<Assignment> {
        let mut assigned = Assignment::default();
        while let Some(block) = first_block(pieces) {
            need(take_registers(&mut assigned, block, true))?;
            pieces = &pieces[block.len()..];
        }
        Some(assigned)
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        let general = (named.registers[0]..COUNT).map(|number| (x(number), Ty::I64));
        general.chain((named.registers[1]..COUNT).map(|number| (v(number), Ty::F128))).collect()
    }

    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        let area = b.func.frame.add(SlotKind::Local, SAVE_AREA[1].0 as u64, Align::of(16));
        b.func.frame.varargs.save_area = Some(area);
        let mut offsets = first_offsets(b);
        for &value in values {
            let class = usize::from(class(b.func.ty(value)));
            let (end, step) = SAVE_AREA[class];
            let address = b.slot_address(area, end + offsets[class]);
            b.store(value, address, EIGHT);
            offsets[class] += step;
        }
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let VarArgs { stack_bytes, save_area, .. } = b.func.frame.varargs;
        let stack = b.slot_address(Slot::INCOMING, stack_bytes as i32);
        b.store_at(field(), stack, list, 0);
        for (class, offset) in first_offsets(b).into_iter().enumerate() {
            let top = b.slot_address(save_area.unwrap_or(Slot::INCOMING), SAVE_AREA[class].0);
            b.store_at(field(), top, list, TOP[class]);
            let offset = b.func.int(Ty::I32, offset.into());
            b.store_at(field(), offset, list, OFFSET[class]);
        }
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let class = usize::from(class(pieces[0].ty));
        let size = i64::from(pieces[0].ty.bytes().max(8)) * pieces.len() as i64;
        let align = if starts_pair(&pieces[0]) { 16 } else { size };
        let step = i64::from(SAVE_AREA[class].1).max(size);
        let [stack, top] = [0, TOP[class]].map(|place| b.load_at(field(), Ty::I64, list, place));
        let offset = b.load_at(field(), Ty::I32, list, OFFSET[class]);
        let offset = align_up(b, offset, Align::of(step.max(align) as u64));
        let is_saved = b.icmp(IntPredicate::Slt, offset, 0);
        let next_offset = b.binary(G::Add, offset, step);
        let on_stack = align_up(b, stack, Align::of(align as u64));
        let next_stack = b.offset(on_stack, size);
        let updates = [(b.select(is_saved, next_offset, 0), OFFSET[class]), (b.select(is_saved, stack, next_stack), 0)];
        updates.into_iter().for_each(|(value, place)| b.store_at(field(), value, list, place));
        compute(b, formula!("select(d, ptr_add(a, sext.T(b)), c)"), &[top, offset, on_stack, is_saved])
    }

    fn stack_guard(&self, b: &mut dyn Builder, place: &Guard) -> Option<Reg> {
        let base = intrinsics::system_register(b, place.register.as_deref()?)?;
        Some(guard_at(b, base, place.offset.unwrap_or(0)))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
        intrinsics::thread_local_address(b, symbol, model)
    }
}
