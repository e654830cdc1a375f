//! AArch64, with the AAPCS64 ABI.

mod abi;
#[cfg(test)]
mod encoding_tests;
mod formats;
mod frame;
mod immediates;
mod instructions;
mod intrinsics;
mod kinds;
mod machine;
mod matchers;
mod peepholes;
mod pseudo;
mod registers;
mod requests;

use super::{FeatureTable, Features, Info, Machine, Target};
use crate::lower::abi::{Assignment, Param, Passing, Piece, Signature};
use crate::mir::*;
use crate::prelude::*;
use crate::regbank::Banks;
use crate::requests::Guard;
use instructions::{A, ROWS};

pub struct AArch64;

#[rustfmt::skip]
const FEATURES: FeatureTable = FeatureTable {
    features: &[
        ("fp-armv8", ""), ("neon", "fp-armv8"), ("crc", ""), ("lse2", ""), ("v8.4a", "lse2"), ("strict-align", ""),
        ("reserve-x1", ""), ("reserve-x2", ""), ("reserve-x3", ""), ("reserve-x4", ""), ("reserve-x5", ""),
        ("reserve-x6", ""), ("reserve-x7", ""), ("reserve-x9", ""), ("reserve-x10", ""), ("reserve-x11", ""),
        ("reserve-x12", ""), ("reserve-x13", ""), ("reserve-x14", ""), ("reserve-x15", ""), ("reserve-x18", ""),
        ("reserve-x20", ""), ("reserve-x21", ""), ("reserve-x22", ""), ("reserve-x23", ""), ("reserve-x24", ""),
        ("reserve-x25", ""), ("reserve-x26", ""), ("reserve-x27", ""), ("reserve-x28", ""),
    ],
    processors: &[
        ("generic", "+neon"),
        (
            "cortex-a35 cortex-a53 cortex-a55 cortex-a57 cortex-a72 cortex-a73 cortex-a75 cortex-a76 cortex-a77 \
             cortex-a78 cortex-x1 neoverse-n1 neoverse-n2 neoverse-v1 neoverse-v2 apple-m1 apple-m2 apple-m3 apple-m4",
            "+neon,+crc",
        ),
    ],
};

/// Floats are copied with vector instructions, so without these there are only the general registers.
const NEON: Features = FEATURES.named("neon");

static INFO: Info = Info {
    names: &["aarch64", "arm64"],
    usual_triple: "aarch64-linux-gnu",
    environments: &[],
    is_linked: true,
    requests: requests::REQUESTS,
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32",
    word: Ty::I64,
    stack_align: Align::of(16),
    long_double: Ty::F128,
    features: FEATURES,
    strict_alignment: FEATURES.named("strict-align"),
    may_flush_subnormals: Features::NONE,
    va_list_bytes: 32,
    returns_sret_pointer: false,
    min_jump_table: 10,
    inline_memcpy: [256, 64],
    inline_memmove: [256, 64],
    inline_memset: [512, 128],
    atomic_bits: |_| 128,
    exception_registers: Some([registers::x(0), registers::x(1)]),
    intrinsics: intrinsics::INTRINSICS,
    signatures: intrinsics::SIGNATURES,
    expansions: intrinsics::EXPANSIONS,
    banks: Some(Banks {
        name: |ty| if ty.is_int() { "gpr" } else { "fpr" },
        pairs: &[(Ty::I32, Ty::F32), (Ty::I64, Ty::F64)],
        general_by_default: &[],
        copy_cost: 4,
        rules: &[],
        mappings: &[],
    }),
    patterns: &[
        include_str!("integer.patterns"),
        include_str!("float.patterns"),
        include_str!("vector.patterns"),
        include_str!("neon.patterns"),
    ],
    matchers: matchers::MATCHERS,
    conditions: &kinds::MODIFIERS,
    late_passes: crate::pipeline::REGISTER_PASSES,
    rules: &[],
};

impl Target for AArch64 {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn machine(&self) -> Option<&'static dyn Machine> {
        Some(&AArch64)
    }

    fn is_register_type(&self, features: Features, ty: Ty) -> bool {
        let is_lane = matches!(ty.scalar(), Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64 | Ty::F32 | Ty::F64);
        let fits_vector_register = matches!(ty, Ty::F32 | Ty::F64 | Ty::F128) || is_lane && ty.bits() == 128;
        matches!(ty, Ty::I32 | Ty::I64) || fits_vector_register && features.contains(NEON)
    }

    fn features_for_float(&self, ty: Ty) -> Option<Features> {
        (ty != Ty::F80).then_some(NEON)
    }

    fn opcode(&self, name: &str) -> Option<u16> {
        A::from_word(name.as_bytes()).map(|opcode| opcode as u16)
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].name
    }

    fn help(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].help
    }

    fn register_name(&self, register: PReg) -> &'static str {
        registers::name(register)
    }

    fn vector_passing(&self, _: &Context, param: &Param) -> Passing {
        abi::vector_passing(param.ty)
    }

    fn passed_as(&self, _: &Signature, ty: Ty) -> Ty {
        abi::passed_as(ty)
    }

    fn assign_arguments(&self, _: &Signature, pieces: &[Piece]) -> Assignment {
        abi::assign_arguments(pieces)
    }

    fn assign_results(&self, _: &Signature, pieces: &[Piece]) -> Option<Assignment> {
        abi::assign_results(pieces)
    }

    fn variadic_registers(&self, named: &Assignment) -> Vec<(PReg, Ty)> {
        abi::variadic_registers(named)
    }

    fn save_variadic_registers(&self, b: &mut dyn Builder, values: &[Reg]) {
        abi::save_variadic_registers(b, values);
    }

    fn stack_guard(&self, b: &mut dyn Builder, place: &Guard) -> Option<Reg> {
        let base = intrinsics::system_register(b, place.register.as_deref()?)?;
        Some(crate::lower::guard_at(b, base, place.offset.unwrap_or(0)))
    }

    fn without_signature(&self, b: &mut dyn Builder, address: Reg) -> Reg {
        intrinsics::without_signature(b, address)
    }

    fn thread_local_address(&self, b: &mut dyn Builder, symbol: Symbol, model: crate::ir::TlsModel) -> Reg {
        intrinsics::thread_local_address(b, symbol, model)
    }

    fn va_start(&self, b: &mut dyn Builder, list: Reg) {
        abi::va_start(b, list);
    }

    fn va_arg(&self, b: &mut dyn Builder, list: Reg, pieces: &[Piece]) -> Reg {
        abi::va_arg(b, list, pieces)
    }
}
