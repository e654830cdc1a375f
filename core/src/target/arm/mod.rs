//! ARMv7-A: the A32 instructions, VFPv3 and perhaps NEON, with the hard-float procedure call standard.

mod abi;
mod banks;
#[cfg(test)]
mod encoding_tests;
mod formats;
mod frame;
mod instructions;
mod intrinsics;
mod legality;
mod matchers;
mod operands;
mod peepholes;
mod predication;
mod pseudo;
mod registers;
mod requests;

use super::{FeatureTable, Features, Info, Machine, Target};
use crate::lower::abi::{Assignment, Param, Passing, Piece, Signature};
use crate::mir::*;
use crate::prelude::*;
use crate::requests::Guard;
use instructions::{A, ROWS};

pub struct Arm;

const FEATURES: FeatureTable = FeatureTable {
    features: &[
        ("fpregs", ""),
        ("fp64", "fpregs"),
        ("vfp3d16sp", "fpregs"),
        ("vfp3d16", "vfp3d16sp fp64"),
        ("d32", ""),
        ("vfp3", "vfp3d16 d32"),
        ("neon", "vfp3"),
        ("hwdiv-arm", ""),
        ("strict-align", ""),
        ("reserve-r9", ""),
        ("read-tp-tpidruro", ""),
        // Ours, not LLVM's: the function's attributes allow NEON's arithmetic on floats.
        ("flush-subnormals", ""),
    ],
    processors: &[
        ("generic cortex-a5 cortex-a8 cortex-a9", "+neon"),
        ("cortex-a7 cortex-a12 cortex-a15 cortex-a17 cortex-a53 cortex-a72", "+neon,+hwdiv-arm"),
    ],
};

const VFP: Features = FEATURES.named("vfp3d16");
const NEON: Features = FEATURES.named("neon");
const STRICT_ALIGNMENT: Features = FEATURES.named("strict-align");

static INFO: Info = Info {
    names: &["armv7", "arm", "armv7a", "armv7l", "armv7hl", "armv7ve", "armhf"],
    usual_triple: "armv7-linux-gnueabihf",
    environments: &["gnueabihf", "gnueabihft64", "musleabihf", "eabihf"],
    is_linked: true,
    requests: requests::REQUESTS,
    data_layout: "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
    word: Ty::I32,
    stack_align: Align::of(8),
    long_double: Ty::F64,
    features: FEATURES,
    strict_alignment: STRICT_ALIGNMENT,
    may_flush_subnormals: FEATURES.named("flush-subnormals"),
    va_list_bytes: 4,
    returns_sret_pointer: false,
    min_jump_table: 4,
    inline_memcpy: [64, 64],
    inline_memmove: [64, 32],
    inline_memset: [128, 64],
    atomic_bits: |_| 64,
    exception_registers: Some([registers::r(0), registers::r(1)]),
    intrinsics: intrinsics::INTRINSICS,
    signatures: intrinsics::SIGNATURES,
    expansions: legality::EXPANSIONS,
    banks: Some(banks::BANKS),
    patterns: &[
        include_str!("integer.patterns"),
        include_str!("float.patterns"),
        include_str!("vector.patterns"),
        include_str!("neon.patterns"),
    ],
    matchers: matchers::MATCHERS,
    conditions: &operands::KEYWORDS,
    late_passes: crate::pipeline::REGISTER_PASSES,
    rules: legality::RULES,
};

impl Target for Arm {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn machine(&self) -> Option<&'static dyn Machine> {
        Some(&Arm)
    }

    /// NEON has no arithmetic on doubles, so a vector of them is just so many D registers.
    fn is_register_type(&self, features: Features, ty: Ty) -> bool {
        match ty.scalar() {
            Ty::I32 if !ty.is_vector() => true,
            Ty::F32 | Ty::F64 if !ty.is_vector() => features.contains(VFP),
            Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64 | Ty::F32 => ty.bits() == 128 && features.contains(NEON),
            _ => false,
        }
    }

    fn features_for_float(&self, ty: Ty) -> Option<Features> {
        (ty != Ty::F80).then_some(VFP)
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

    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing {
        abi::vector_passing(self.is_register_type(cx.func.features, Ty::I32.vector(4)), param)
    }

    fn passed_as(&self, signature: &Signature, ty: Ty) -> Ty {
        abi::passed_as(signature, ty)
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
        let thread = (place.is_global == Some(false)).then(|| intrinsics::thread_pointer(b))?;
        Some(crate::lower::guard_at(b, thread, place.offset.unwrap_or(0)))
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
