//! Microsoft's calling convention ("x64 calling convention"), which is also `win64cc` on other systems.
//!
//! Each argument has a position. The first four travel in the register of that position and their class, and the caller
//! still leaves room for them on the stack.

use super::abi::{self, SystemV};
use super::encode::GS;
use super::intrinsics::segment_word;
use super::registers::{RAX, RBP, RBX, RCX, RDI, RDX, RSI, r, xmm};
use crate::machine::formulas::{compute, formula};
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Location, Param, Passing, Piece, Signature, Word,
};
use crate::mir::{PReg, Reg, RegSet, Slot, Ty, VarArgs};
use crate::object::{Fixup, SymbolKind};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

pub struct Win64(&'static AbiInfo);

pub static MINGW: Win64 = Win64(&INFO);
pub static MSVC: Win64 = Win64(&AbiInfo { usual_triple: "x86_64-pc-windows-msvc", long_double: Ty::F64, ..INFO });

const INFO: AbiInfo = AbiInfo {
    wording: AbiWording {
        name: "Win64",
        arguments: [
            "gives each of the first four arguments a register by its position, for integers and pointers `rcx`, `rdx`, \
             `r8` and `r9`, with 32 bytes of stack kept for them",
            "passes a float in `xmm0` to `xmm3` by its position among all the arguments, and anything over 8 bytes by reference",
        ],
        results: ["returns an integer or a pointer in `rax`", "returns a float or a vector in `xmm0`"],
        large_results: "returns a struct in memory unless it has 1, 2, 4 or 8 bytes",
        variadic: "gives a variadic function each float in the general register of its position too",
    },
    usual_triple: "x86_64-w64-windows-gnu",
    data_layout: "e-m:w-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    // With xmm6 to xmm15.
    callee_saved: RegSet([RegSet::of(&[RBX, RBP, RSI, RDI, r(12), r(13), r(14), r(15)]).0[0], 0xFFC0, 0]),
    va_list_bytes: 8,
    ..abi::INFO
};

const GENERAL: [PReg; 4] = [RCX, RDX, r(8), r(9)];
const EIGHT: Align = Align::of(8);

impl Abi for Win64 {
    fn info(&self) -> &AbiInfo {
        self.0
    }

    fn lacks_convention(&self, name: &str) -> bool {
        matches!(name, "tailcc" | "x86_64_sysvcc" | "swiftcc" | "cc16")
    }

    /// A callee keeps only 128 bits of a vector register.
    fn preserved(&self, widest: [Ty; 3]) -> RegSet {
        let [general, vector, _] = INFO.callee_saved.0;
        RegSet([general, if widest[1].bits() > 128 { 0 } else { vector }, 0])
    }

    fn check_passable(&self, cx: &Context, ty: Ty) -> Result {
        SystemV::LINUX.check_passable(cx, ty)
    }

    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing {
        SystemV::LINUX.vector_passing(cx, param)
    }

    fn passed_as(&self, signature: &Signature, param: &Param, ty: Ty) -> Ty {
        SystemV::LINUX.passed_as(signature, param, ty)
    }

    /// To the run-time library, an `i128` is one wide value and not two words.
    fn routine_type(&self, ty: Ty) -> Ty {
        if ty == Ty::I128 { Ty::F128 } else { ty }
    }

    fn points_at_copy(&self, _: &Param) -> bool {
        true
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment { align: EIGHT, ..Assignment::default() };
        let mut position = 0;
        for &Piece { ty, param, .. } in pieces {
            let word = GENERAL.get(position).map_or(Word::Stack(8 * position as u32), |&register| Word::Reg(register));
            assigned.locations.push(match word {
                _ if param.is_nest => Location::Reg(r(10)),
                _ if ty.bits() > 64 => Location::Copied(0, word),
                Word::Reg(_) if !ty.is_int() => Location::Reg(xmm(position as u8)),
                _ => word.into(),
            });
            position += usize::from(!param.is_nest);
        }
        assigned.registers[0] = position.min(GENERAL.len()) as u8;
        assigned.stack_bytes = 8 * position.max(GENERAL.len()) as u64;
        assigned
    }

    fn second_register(&self, signature: &Signature, register: PReg) -> Option<PReg> {
        need(signature.is_variadic && register.class() == 1)?;
        GENERAL.get(usize::from(register.number())).copied()
    }

    /// C needs one register of each class. The others are those that LLVM adds for first-class aggregates.
    fn assign_results(&self, _: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        let mut assigned = Assignment::default();
        let vectors = [0, 1, 2, 3].map(xmm);
        for piece in pieces {
            let location = match piece.ty {
                Ty::F80 => return None,
                ty if ty.is_int() => assigned.next_register(0, &[RAX, RDX, RCX])?,
                ty => assigned.next_register(1, &vectors[..if ty.is_vector() { 4 } else { 2 }])?,
            };
            assigned.locations.push(location);
        }
        Some(assigned)
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        GENERAL[usize::from(named.registers[0])..].iter().map(|&register| (register, Ty::I64)).collect()
    }

    /// They go in the room that the caller has left, just below the other arguments.
    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        for (position, &value) in (GENERAL.len() - values.len()..).zip(values) {
            let address = b.slot_address(Slot::INCOMING, 8 * position as i32);
            b.store(value, address, EIGHT);
        }
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let VarArgs { registers: [used, _], stack_bytes, .. } = b.func.frame.varargs;
        let offset = if usize::from(used) < GENERAL.len() { 8 * u32::from(used) } else { stack_bytes };
        let first = b.slot_address(Slot::INCOMING, offset as i32);
        b.store(first, list, EIGHT);
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let address = b.load(Ty::I64, list, EIGHT);
        let next = b.offset(address, 8 * pieces.len() as i64);
        b.store(next, list, EIGHT);
        if pieces[0].ty.bits() > 64 { b.load(Ty::I64, address, EIGHT) } else { address }
    }

    /// The thread's block lists each module's variables, and `_tls_index` says which are this one's.
    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, _: TlsModel) -> Reg {
        const MODULES: i32 = 0x58;
        let four = Align::of(4);
        let [index, offset] = [b.unit.external("_tls_index", SymbolKind::Data), b.unit.label("secrel")];
        let fixup = Fixup { offset: 0, bytes: 4, symbol, addend: 0, is_relative: false };
        b.unit.add_read_only(offset, four, vec![0; 4], vec![fixup]);
        let [index, offset] = [index, offset].map(|word| {
            let address = b.symbol_address(word);
            b.load(Ty::I32, address, four)
        });
        let modules = segment_word(b, GS, MODULES);
        let entry = compute(b, formula!("ptr_add(a, shl(zext.T(b), 3))"), &[modules, index]);
        let variables = b.load(Ty::I64, entry, EIGHT);
        compute(b, formula!("ptr_add(a, zext.T(b))"), &[variables, offset])
    }
}
