//! The System V calling convention (AMD64 ABI, sections 3.2.3 and 3.5.7). Front ends classify structs themselves.

use super::registers::{RAX, RBP, RBX, RCX, RDI, RDX, RSI, r, xmm};
use super::{AVX, AVX512, encode, intrinsics};
use crate::codegen::calls::objects::{align_up, aligned_in, padded_slot};
use crate::ir::IntPredicate;
use crate::machine::formulas::{compute, formula};
use crate::machine::requests::Guard;
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Convention, Location, Param, Passing, Piece,
    Signature, VectorRegisters,
};
use crate::mir::{Constraint, G, Inst, Operand, PReg, Reg, RegSet, Slot, SlotKind, Ty, VarArgs};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

pub struct SystemV(&'static AbiInfo);

impl SystemV {
    pub const LINUX: Self = Self(&INFO);
    pub const MACOS: Self = Self(&AbiInfo {
        usual_triple: "x86_64-apple-macos",
        data_layout: "e-m:o-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
        ..INFO
    });

    fn is_for_macos(&self) -> bool {
        self.0.usual_triple != INFO.usual_triple
    }
}

pub const INFO: AbiInfo = AbiInfo {
    wording: AbiWording {
        name: "System V",
        arguments: [
            "passes integers and pointers in `rdi`, `rsi`, `rdx`, `rcx`, `r8` and `r9`, in that order",
            "passes floats and vectors in `xmm0` to `xmm7`",
        ],
        results: [
            "returns an integer or a pointer in `rax`, and a second word in `rdx`",
            "returns floats and vectors from `xmm0` on, and a `long double` on the x87 stack",
        ],
        large_results: "returns a struct of more than 16 bytes in memory",
        variadic: "tells a variadic function, in `al`, how many vector registers hold arguments",
    },
    usual_triple: "x86_64-linux-gnu",
    environments: &[],
    is_linked: true,
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    long_double: Ty::F80,
    stack_align: Align::of(16),
    callee_saved: RegSet::of(&[RBX, RBP, r(12), r(13), r(14), r(15)]),
    returns_sret_pointer: true,
    va_list_bytes: 24,
    exception_registers: Some([RAX, RDX]),
    frame_record: Some(0),
    hands_on_stack_arguments: true,
};

const GENERAL: [PReg; 6] = [RDI, RSI, RDX, RCX, r(8), r(9)];
const VECTOR: [PReg; 8] = [xmm(0), xmm(1), xmm(2), xmm(3), xmm(4), xmm(5), xmm(6), xmm(7)];

/// For each class: where its registers start and end in the save area, and how much room each has.
const SAVE_AREA: [(i64, i64, i64); 2] = [(0, 48, 8), (48, 176, 16)];
// A `va_list` starts with the next offset for each class, as two `i32`; then come these pointers.
const OVERFLOW_POINTER: u64 = 8;
const SAVE_AREA_POINTER: u64 = 16;
/// C's `va_arg` loads whole vector registers from the save area.
const SAVE_AREA_ALIGN: Align = Align::of(16);

const LANES: &[Ty] = &[Ty::I8, Ty::I16, Ty::I32, Ty::I64, Ty::F16, Ty::BF16, Ty::F32, Ty::F64];

/// Where the first unnamed register of each class goes in the save area.
fn first_offsets(b: &dyn Builder) -> [i64; 2] {
    [0, 1].map(|class| SAVE_AREA[class].0 + SAVE_AREA[class].2 * i64::from(b.func.frame.varargs.registers[class]))
}

fn field() -> Inst {
    Inst::new(G::Load, Ty::NONE).with_align(Align::of(8))
}

impl Abi for SystemV {
    fn info(&self) -> &AbiInfo {
        self.0
    }

    fn for_convention(&self, convention: Convention) -> Option<&'static dyn Abi> {
        (convention == Convention::Win64).then_some(&super::windows::MINGW)
    }

    /// Apple's routines still take a `half` as an integer.
    fn routine_type(&self, ty: Ty) -> Ty {
        if ty == Ty::F16 && self.is_for_macos() { Ty::I16 } else { ty }
    }

    /// With AVX-512, a vector that fills over half of a `zmm` register is passed in one.
    fn check_passable(&self, cx: &Context, ty: Ty) -> Result {
        let bits = ty.lanes().next_power_of_two() * ty.lane_bits().max(8);
        if cx.func.features.contains(AVX512) && ty.is_vector() && ty.lane_bits() <= 64 && bits >= 512 {
            let error = cx.unsupported(format_args!("passing a {ty} in AVX-512's `zmm` registers"));
            return Err(error.help("pass it through a pointer, or build both sides without `avx512f`"));
        }
        Ok(())
    }

    fn vector_passing(&self, cx: &Context, &Param { ty, .. }: &Param) -> Passing {
        if matches!(ty.scalar(), Ty::F16 | Ty::BF16) && ty.lanes() < 8 {
            return Passing::Lanes { unit: ty.vector(8), count: 1 };
        }
        let widths: &[u32] = if cx.func.features.contains(AVX) { &[128, 256] } else { &[128] };
        VectorRegisters { widths, lanes: LANES, stretches_lanes: false }.passing(ty)
    }

    /// The 16-bit floats have no registers of their own, but travel in vector ones.
    fn passed_as(&self, _: &Signature, _: &Param, ty: Ty) -> Ty {
        match ty.scalar() {
            Ty::F16 | Ty::BF16 if ty.is_vector() => ty.as_int(),
            Ty::F16 | Ty::BF16 => Ty::F32,
            _ => ty,
        }
    }

    fn swift_registers(&self) -> Option<[PReg; 2]> {
        Some([r(13), r(12)])
    }

    fn assign_arguments(&self, signature: &Signature, pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        for &Piece { ty, index, param, declared, .. } in pieces {
            let is_pair = declared == Ty::I128;
            let register = match ty {
                _ if param.is_sret && signature.convention == Convention::Swift => Some(Location::Reg(RAX)),
                _ if param.is_nest => Some(Location::Reg(r(10))),
                _ if param.by_value.is_some() || ty == Ty::F80 => None,
                // The ABI says so of the unnamed ones only, but clang's code does it for all.
                _ if signature.is_variadic && ty.bits() > 128 => None,
                // An `i128` is never split between a register and the stack.
                _ if is_pair && usize::from(assigned.registers[0]) + 2 - index as usize > GENERAL.len() => None,
                _ if is_pair && index == 1 && matches!(assigned.locations.last(), Some(Location::Stack(_))) => None,
                _ if ty.is_int() => assigned.next_register(0, &GENERAL),
                _ => assigned.next_register(1, &VECTOR),
            };
            let natural = u64::from(ty.bytes()).next_power_of_two().max(8);
            let (size, align) =
                param.by_value.unwrap_or((natural, Align::of(if is_pair && index == 0 { 16 } else { natural })));
            let location =
                register.unwrap_or_else(|| assigned.next_stack(Align::of(8).round_up(size), align.max(Align::of(8))));
            assigned.locations.push(location);
        }
        assigned
    }

    /// C needs two registers of each class. The others are those that LLVM adds for first-class aggregates, and for
    /// vectors that it passes lane by lane: the last of three doubles comes back on the x87 stack.
    fn assign_results(&self, signature: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        let is_swift = signature.convention == Convention::Swift;
        let mut assigned = Assignment::default();
        for piece in pieces {
            let location = match piece.ty {
                Ty::F80 if pieces.iter().filter(|piece| piece.ty == Ty::F80).count() > 2 => return None,
                Ty::F80 => Location::Pushed("x87.push", "x87.pop"),
                Ty::F64 if pieces.len() == 3 && piece.unit == 2 => Location::Pushed("x87.push", "x87.pop"),
                ty if ty.is_int() => assigned.next_register(0, &[RAX, RDX, RCX, r(8)][..3 + usize::from(is_swift)])?,
                ty => assigned.next_register(1, &VECTOR[..if ty.is_vector() || is_swift { 4 } else { 2 }])?,
            };
            assigned.locations.push(location);
        }
        Some(assigned)
    }

    fn hidden_argument(&self, b: &mut dyn Builder, signature: &Signature, arguments: &Assignment) -> Option<Operand> {
        let vector_registers = i64::from(arguments.registers[1]);
        signature.is_variadic.then(|| Operand::Use(b.func.int(Ty::I32, vector_registers), Constraint::Fixed(RAX)))
    }

    fn popped_bytes(&self, cx: &Context, stack_bytes: u64) -> u64 {
        // As in LLVM, the return address counts towards the alignment.
        cx.requests.module.stack_align.unwrap_or(INFO.stack_align).round_up(stack_bytes + 8) - 8
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        let general = GENERAL[usize::from(named.registers[0])..].iter().map(|&register| (register, Ty::I64));
        general
            .chain(VECTOR[usize::from(named.registers[1])..].iter().map(|&register| (register, Ty::F64.vector(2))))
            .collect()
    }

    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        let slot = padded_slot(b, SlotKind::Local, SAVE_AREA[1].1 as u64, SAVE_AREA_ALIGN);
        b.func.frame.varargs.save_area = Some(slot);
        let area = aligned_in(b, slot, SAVE_AREA_ALIGN);
        let mut offsets = first_offsets(b);
        for &value in values {
            let class = usize::from(!b.func.ty(value).is_int());
            let address = b.offset(area, offsets[class]);
            b.store(value, address, Align::of(8));
            offsets[class] += SAVE_AREA[class].2;
        }
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let VarArgs { stack_bytes, save_area, .. } = b.func.frame.varargs;
        let [general, vector] = first_offsets(b).map(|offset| b.func.int(Ty::I32, offset));
        let overflow = b.slot_address(Slot::INCOMING, stack_bytes as i32);
        let area = aligned_in(b, save_area.unwrap_or(Slot::INCOMING), SAVE_AREA_ALIGN);
        for (value, offset) in [(general, 0), (vector, 4), (overflow, OVERFLOW_POINTER), (area, SAVE_AREA_POINTER)] {
            b.store_at(field(), value, list, offset);
        }
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let ty = pieces[0].ty;
        let class = usize::from(!ty.is_int());
        let size = i64::from(ty.bytes().next_power_of_two().max(8)) * pieces.len() as i64;
        let (_, end, step) = SAVE_AREA[class];
        let offset = b.load_at(field(), Ty::I32, list, 4 * class as u64);
        let overflow = b.load_at(field(), Ty::I64, list, OVERFLOW_POINTER);
        let next_offset = b.binary(G::Add, offset, step.max(size));
        let is_in_memory = ty == Ty::F80 || ty.bits() > 128;
        let is_saved = if is_in_memory { b.func.int(Ty::I1, 0) } else { b.icmp(IntPredicate::Ule, next_offset, end) };
        let on_stack = align_up(b, overflow, Align::of(size as u64));
        let next_overflow = b.offset(on_stack, size);
        for (value, place) in [
            (b.select(is_saved, next_offset, offset), 4 * class as u64),
            (b.select(is_saved, overflow, next_overflow), OVERFLOW_POINTER),
        ] {
            b.store_at(field(), value, list, place);
        }
        let area = b.load_at(field(), Ty::I64, list, SAVE_AREA_POINTER);
        compute(b, formula!("select(d, ptr_add(a, zext.T(b)), c)"), &[area, offset, on_stack, is_saved])
    }

    fn stack_guard(&self, b: &mut dyn Builder, place: &Guard) -> Option<Reg> {
        // Where glibc and musl keep it.
        const USUAL_OFFSET: i32 = 0x28;
        let segment = if place.register.as_deref() == Some("gs") { encode::GS } else { encode::FS };
        Some(intrinsics::segment_word(b, segment, place.offset.unwrap_or(USUAL_OFFSET)))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
        if !self.is_for_macos() {
            return intrinsics::thread_local_address(b, symbol, model);
        }
        let descriptor = intrinsics::thread_entry(b, symbol);
        crate::codegen::calls::thread_variable(b, descriptor)
    }
}
