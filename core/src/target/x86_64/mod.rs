//! x86-64, with the System V ABI.

mod abi;
mod encode;
#[cfg(test)]
mod encoding_tests;
mod flags;
mod forms;
mod frame;
mod instructions;
mod intrinsics;
mod legality;
mod matchers;
mod print;
mod pseudo;
mod registers;
mod requests;
mod syntax;

use super::{FeatureTable, Features, Info, Machine, Target};
use crate::lower::abi::{Assignment, Param, Passing, Piece, Signature};
use crate::mir::*;
use crate::prelude::*;
use crate::regbank::Banks;
use crate::requests::Guard;
use instructions::X;

pub struct X86_64;

const FEATURES: FeatureTable = FeatureTable {
    features: &[
        ("x87", ""),
        ("sse", ""),
        ("sse2", "sse"),
        ("sse3", "sse2"),
        ("ssse3", "sse3"),
        ("sse4.1", "ssse3"),
        ("sse4.2", "sse4.1"),
        ("avx", "sse4.2"),
        ("avx2", "avx"),
        ("fma", "avx"),
        ("f16c", "avx"),
        ("avx512f", "avx2 fma f16c"),
        ("sse4a", "sse3"),
        ("aes", "sse2"),
        ("pclmul", "sse2"),
        ("popcnt", ""),
        ("lzcnt", ""),
        ("bmi", ""),
        ("bmi2", ""),
        ("crc32", ""),
        ("cx16", ""),
        ("soft-float", "-sse -x87"),
    ],
    processors: &[
        ("x86-64 generic k8 athlon64 athlon-fx opteron", "+x87,+sse2"),
        ("nocona k8-sse3 athlon64-sse3 opteron-sse3 amdfam10 barcelona", "+x87,+sse3,+cx16"),
        ("core2 bonnell atom btver1", "+x87,+ssse3,+cx16"),
        ("penryn", "+x87,+sse4.1,+cx16"),
        (
            "x86-64-v2 nehalem corei7 westmere silvermont slm goldmont goldmont-plus tremont",
            "+x87,+sse4.2,+popcnt,+crc32,+cx16",
        ),
        ("sandybridge ivybridge corei7-avx core-avx-i btver2 bdver1 bdver2 bdver3", "+x87,+avx,+popcnt,+crc32,+cx16"),
        (
            "x86-64-v3 haswell core-avx2 broadwell skylake alderlake raptorlake meteorlake arrowlake arrowlake-s
             lunarlake pantherlake wildcatlake gracemont grandridge sierraforest clearwaterforest bdver4 znver1 znver2
             znver3",
            "+x87,+avx2,+fma,+f16c,+bmi,+bmi2,+lzcnt,+popcnt,+crc32,+cx16",
        ),
        (
            "x86-64-v4 skylake-avx512 skx knl knm cannonlake cascadelake cooperlake icelake-client icelake-server
             rocketlake tigerlake sapphirerapids emeraldrapids graniterapids graniterapids-d diamondrapids novalake
             znver4 znver5",
            "+x87,+avx512f,+bmi,+bmi2,+lzcnt,+popcnt,+crc32,+cx16",
        ),
    ],
};

const X87: Features = FEATURES.named("x87");
const SSE2: Features = FEATURES.named("sse2");
const CX16: Features = FEATURES.named("cx16");
const AVX: Features = FEATURES.named("avx");
const AVX512: Features = FEATURES.named("avx512f");

static INFO: Info = Info {
    names: &["x86_64", "x86-64", "amd64"],
    usual_triple: "x86_64-linux-gnu",
    environments: &[],
    is_linked: true,
    requests: requests::REQUESTS,
    data_layout: "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128",
    word: Ty::I64,
    stack_align: Align::of(16),
    long_double: Ty::F80,
    features: FEATURES,
    strict_alignment: Features::NONE,
    may_flush_subnormals: Features::NONE,
    va_list_bytes: 24,
    returns_sret_pointer: true,
    min_jump_table: 4,
    inline_memcpy: [128, 128],
    inline_memmove: [128, 64],
    inline_memset: [256, 128],
    atomic_bits: |features| if features.contains(CX16) { 128 } else { 64 },
    exception_registers: Some([registers::RAX, registers::RDX]),
    intrinsics: intrinsics::INTRINSICS,
    signatures: intrinsics::SIGNATURES,
    expansions: legality::EXPANSIONS,
    banks: Some(Banks {
        name: |ty| if ty.is_int() { "gpr" } else { "vec" },
        pairs: &[(Ty::I32, Ty::F32), (Ty::I64, Ty::F64)],
        general_by_default: &[],
        copy_cost: 3,
        rules: &[],
        mappings: &[],
    }),
    patterns: &[
        include_str!("integer.patterns"),
        include_str!("float.patterns"),
        include_str!("vector.patterns"),
        include_str!("intrinsics.patterns"),
    ],
    matchers: matchers::MATCHERS,
    conditions: &instructions::CONDITIONS,
    late_passes: crate::pipeline::REGISTER_PASSES,
    rules: &[],
};

impl Target for X86_64 {
    fn info(&self) -> &'static Info {
        &INFO
    }

    fn machine(&self) -> Option<&'static dyn Machine> {
        Some(&X86_64)
    }

    fn is_register_type(&self, features: Features, ty: Ty) -> bool {
        match ty.scalar() {
            Ty::I32 | Ty::I64 if !ty.is_vector() => true,
            _ if !features.contains(SSE2) => false,
            Ty::F32 | Ty::F64 | Ty::F80 | Ty::F128 if !ty.is_vector() => true,
            Ty::I8 | Ty::I16 | Ty::I32 | Ty::I64 | Ty::F32 | Ty::F64 => {
                ty.bits() == 128 || ty.bits() == 256 && features.contains(AVX)
            }
            _ => false,
        }
    }

    fn features_for_float(&self, ty: Ty) -> Option<Features> {
        Some(if ty == Ty::F80 { X87 | SSE2 } else { SSE2 })
    }

    fn opcode(&self, name: &str) -> Option<u16> {
        X::from_word(name.as_bytes()).map(|opcode| opcode as u16)
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        instructions::row(opcode).opcode.word()
    }

    fn help(&self, opcode: u16) -> &'static str {
        instructions::row(opcode).help
    }

    fn register_name(&self, register: PReg) -> &'static str {
        registers::name(register, 8)
    }

    fn check_passable(&self, cx: &Context, ty: Ty) -> Result {
        abi::check_passable(cx, ty)
    }

    fn vector_passing(&self, cx: &Context, param: &Param) -> Passing {
        abi::vector_passing(cx.func.features, param.ty)
    }

    fn passed_as(&self, _: &Signature, ty: Ty) -> Ty {
        abi::passed_as(ty)
    }

    fn assign_arguments(&self, signature: &Signature, pieces: &[Piece]) -> Assignment {
        abi::assign_arguments(signature, pieces)
    }

    fn popped_bytes(&self, cx: &Context, stack_bytes: u64) -> u64 {
        // As in LLVM, the return address counts towards the alignment.
        cx.requests.module.stack_align.unwrap_or(INFO.stack_align).round_up(stack_bytes + 8) - 8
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

    fn hidden_argument(&self, b: &mut dyn Builder, signature: &Signature, arguments: &Assignment) -> Option<Operand> {
        let vector_registers = i64::from(arguments.registers[1]);
        signature
            .is_variadic
            .then(|| Operand::Use(b.func.int(Ty::I32, vector_registers), Constraint::Fixed(registers::RAX)))
    }

    fn stack_guard(&self, b: &mut dyn Builder, place: &Guard) -> Option<Reg> {
        // Where glibc and musl keep it.
        const USUAL_OFFSET: i32 = 0x28;
        let segment = if place.register.as_deref() == Some("gs") { encode::GS } else { encode::FS };
        Some(intrinsics::segment_word(b, segment, place.offset.unwrap_or(USUAL_OFFSET)))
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
