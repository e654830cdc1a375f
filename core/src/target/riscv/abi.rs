//! The calling conventions (psABI, sections 2.1 and 2.2). They differ in the width of a word, and in which floats travel
//! in float registers.

use super::registers::{SAVED, T2, f, x};
use super::{ATOMICS, COMPRESSED, DOUBLES, MULTIPLIES, SINGLES, intrinsics};
use crate::codegen::calls::objects::align_up;
use crate::codegen::calls::store_below_arguments;
use crate::machine::formulas::{compute, formula};
use crate::machine::{
    Abi, AbiInfo, AbiWording, Assignment, Build, Builder, Context, Location, Param, Passing, Piece, Signature, Word,
};
use crate::mir::{Features, G, PReg, Reg, RegSet, Slot, Ty, VarArgs};
use crate::object::{AttributeValue, BuildAttributes};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel};

static INTEGERS: [PReg; 8] = [x(0), x(1), x(2), x(3), x(4), x(5), x(6), x(7)];
static FLOATS: [PReg; 8] = [f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)];
const RESULT_REGISTERS: u8 = 2;

pub struct Psabi {
    info: AbiInfo,
    word: Ty,
    /// The width of the floats that travel in float registers.
    float_bits: u32,
}

/// What a callee keeps of a float register. Keeping more than the ABI asks does no harm.
pub fn saved_float(cx: &Context) -> Ty {
    if cx.func.features.contains(DOUBLES) { Ty::F64 } else { Ty::F32 }
}

impl Psabi {
    pub const fn new(word: Ty, float_bits: u32) -> Self {
        let is_wide = word.bits() == 64;
        let [float_arguments, float_results] = match float_bits {
            0 => ["passes floats as it does integers", "returns floats as it does integers"],
            32 => [
                "passes eight `float`s in `fa0` to `fa7`, and any other floats as it does integers",
                "returns a `float` in `fa0`, and a `double` as it does an integer",
            ],
            _ => [
                "passes eight floats in `fa0` to `fa7`, and any more as it does integers",
                "returns a float in `fa0`, and a second in `fa1`",
            ],
        };
        let info = AbiInfo {
            wording: AbiWording {
                name: match (is_wide, float_bits) {
                    (true, 0) => "RISC-V's LP64 ABI",
                    (true, 32) => "RISC-V's LP64F ABI",
                    (true, _) => "RISC-V's LP64D ABI",
                    (false, 0) => "RISC-V's ILP32 ABI",
                    (false, 32) => "RISC-V's ILP32F ABI",
                    (false, _) => "RISC-V's ILP32D ABI",
                },
                arguments: ["passes the first eight words in `a0` to `a7`", float_arguments],
                results: ["returns a word in `a0`, and a second in `a1`", float_results],
                large_results: "returns a struct of more than two words in memory",
                variadic: "passes unnamed floats as it does integers, and starts an unnamed pair at an even register",
            },
            usual_triple: if is_wide { "riscv64-linux-gnu" } else { "riscv32-unknown-elf" },
            environments: &[],
            is_linked: true,
            data_layout: if is_wide {
                "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
            } else {
                "e-m:e-p:32:32-i64:64-n32-S128"
            },
            long_double: Ty::F128,
            stack_align: Align::of(16),
            callee_saved: RegSet([SAVED[0], if float_bits > 0 { SAVED[1] } else { 0 }, 0]),
            returns_sret_pointer: false,
            va_list_bytes: word.bytes() as u64,
            exception_registers: Some([x(0), x(1)]),
            frame_record: Some(-2),
            hands_on_stack_arguments: true,
        };
        Self { info, word, float_bits }
    }

    fn word_align(&self) -> Align {
        Align::of(self.word.bytes().into())
    }

    /// Whether a piece starts something that is aligned to two words.
    fn starts_pair(&self, piece: &Piece) -> bool {
        let bits = piece.declared.bits().next_power_of_two();
        piece.starts_param() && bits == 2 * self.word.bits() && piece.total() <= 2
    }

    /// More than two words stay in memory.
    fn is_copied(piece: &Piece) -> bool {
        piece.ty.is_int() && piece.total() > 2
    }

    fn next_word(&self, assigned: &mut Assignment, align: Align) -> Word {
        match assigned
            .next_register(0, &INTEGERS)
            .unwrap_or_else(|| assigned.next_stack(self.word_align().bytes(), align))
        {
            Location::Reg(register) => Word::Reg(register),
            _ => Word::Stack((assigned.stack_bytes - self.word_align().bytes()) as u32),
        }
    }

    fn place(&self, assigned: &mut Assignment, piece: &Piece) -> Location {
        let word = self.word_align();
        let may_be_float = piece.ty.is_float() && piece.ty.bits() <= self.float_bits && !piece.param.is_unnamed;
        if let Some(register) = may_be_float.then(|| assigned.next_register(1, &FLOATS)).flatten() {
            return register;
        }
        if piece.param.is_nest {
            return Location::Reg(T2);
        }
        if Self::is_copied(piece) {
            return match assigned.locations.last() {
                Some(&Location::Copied(offset, address)) if !piece.starts_param() => {
                    Location::Copied(offset + self.word.bytes(), address)
                }
                _ => Location::Copied(0, self.next_word(assigned, word)),
            };
        }
        let is_double = piece.ty.bits() > self.word.bits();
        let is_pair = is_double || self.starts_pair(piece);
        if is_pair && piece.param.is_unnamed {
            assigned.registers[0] = assigned.registers[0].next_multiple_of(2);
        }
        let first = self.next_word(assigned, if is_pair { Align::of(2 * word.bytes()) } else { word });
        match (first, is_double.then(|| self.next_word(assigned, word))) {
            (Word::Reg(low), Some(high)) => Location::Words(low, high),
            _ => first.into(),
        }
    }
}

impl Abi for Psabi {
    fn info(&self) -> &AbiInfo {
        &self.info
    }

    fn preserved(&self, widest: [Ty; 3]) -> RegSet {
        if widest[1].bits() > self.float_bits { RegSet([SAVED[0], 0, 0]) } else { self.info.callee_saved }
    }

    fn vector_passing(&self, _: &Context, param: &Param) -> Passing {
        Passing::Lanes { unit: param.ty.scalar(), count: param.ty.lanes() }
    }

    /// An integer that nobody promises to extend takes a whole word, so that whoever gets it extends it.
    fn passed_as(&self, _: &Signature, param: &Param, ty: Ty) -> Ty {
        let is_extended = param.extension == G::SExt || param.extension == G::ZExt && ty.bits() < 32;
        match ty {
            Ty::F16 | Ty::BF16 if self.float_bits > 0 => Ty::F32,
            _ if ty.is_float() && ty.bits() > self.float_bits => Ty::int(ty.bits().max(self.word.bits())),
            _ if ty.is_int() && ty < self.word && !is_extended => self.word,
            _ => ty,
        }
    }

    /// A narrower float is *boxed*: the bits above it are all ones.
    fn carry(&self, b: &mut dyn Builder, carrier: Ty, unit: Reg) -> Reg {
        if b.func.ty(unit).bits() == carrier.bits() {
            return b.reinterpret(carrier, unit);
        }
        compute(b, formula!("bitcast.f32(or(anyext.i32(bitcast.int(a)), -65536))"), &[unit])
    }

    fn stored_as(&self, ty: Ty) -> Ty {
        if ty == Ty::I32 { self.word } else { ty }
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        let mut assigned = Assignment::default();
        for piece in pieces {
            let location = self.place(&mut assigned, piece);
            assigned.locations.push(location);
        }
        assigned
    }

    fn assign_results(&self, signature: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        need(pieces.len() <= RESULT_REGISTERS.into())?;
        Some(self.assign_arguments(signature, pieces)).filter(|assigned| assigned.registers[0] <= RESULT_REGISTERS)
    }

    fn points_at_copy(&self, _: &Param) -> bool {
        true
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        INTEGERS[usize::from(named.registers[0])..].iter().map(|&register| (register, self.word)).collect()
    }

    /// The unnamed registers are stored next to the stack arguments, so that one pointer walks over both.
    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        store_below_arguments(b, self.word_align().bytes() * values.len() as u64, values.iter().copied());
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        let VarArgs { registers, stack_bytes, .. } = b.func.frame.varargs;
        let in_registers = self.word.bytes() * (INTEGERS.len() as u32 - u32::from(registers[0]));
        let first = b.slot_address(Slot::INCOMING, stack_bytes.cast_signed() - in_registers.cast_signed());
        b.store(first, list, self.word_align());
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        let word = self.word_align();
        let first = &pieces[0];
        let next = b.load(self.word, list, word);
        let address = if self.starts_pair(first) { align_up(b, next, Align::of(2 * word.bytes())) } else { next };
        let earlier = first.unit * first.count + first.index;
        let taken = match Self::is_copied(first) {
            true => word.bytes() * u64::from(earlier + pieces.len() as u32 == first.total()),
            false => word.round_up(u64::from(first.ty.bytes()) * pieces.len() as u64),
        };
        let after = b.offset(address, taken as i64);
        b.store(after, list, word);
        if !Self::is_copied(first) {
            return address;
        }
        let copy = b.load(self.word, address, word);
        b.offset(copy, i64::from(earlier * self.word.bytes()))
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: TlsModel) -> Reg {
        intrinsics::thread_local_address(b, symbol, model)
    }

    /// psABI, sections 8.2 and 8.11.
    fn build_attributes(&self, features: Features) -> BuildAttributes {
        const STACK_ALIGN: u8 = 4;
        const ARCHITECTURE: u8 = 5;
        let extensions = [
            (MULTIPLIES, "_m2p0"),
            (ATOMICS, "_a2p1"),
            (SINGLES, "_f2p2"),
            (DOUBLES, "_d2p2"),
            (COMPRESSED, "_c2p0"),
            (SINGLES, "_zicsr2p0"),
        ];
        let mut architecture = format!("rv{}i2p1", self.word.bits());
        architecture.extend(extensions.into_iter().filter(|row| features.contains(row.0)).map(|row| row.1));
        BuildAttributes {
            flags: u32::from(features.contains(COMPRESSED)) | (self.float_bits / 32) << 1,
            entries: vec![
                (STACK_ALIGN, AttributeValue::Number(16), None),
                (ARCHITECTURE, AttributeValue::Text(architecture), None),
            ],
        }
    }
}
