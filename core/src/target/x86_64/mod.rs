//! x86-64, with the System V ABI or Microsoft's.

mod abi;
mod assembly;
#[cfg(feature = "simulate")]
mod decode;
mod elf;
mod encode;
#[cfg(test)]
mod encoding_tests;
mod extensions;
mod forms;
mod frame;
mod instructions;
mod intrinsics;
mod legality;
mod machine;
mod matchers;
mod print;
mod pseudo;
mod registers;
mod requests;
#[cfg(feature = "simulate")]
mod semantics;
mod syntax;
mod systems;
mod teaching;
mod windows;

use crate::codegen::emit::output::native_output;
use crate::machine::patterns::{Vocabulary, include_patterns};
use crate::machine::{Banks, Context, FeatureTable, Isa, IsaInfo, RegisterIsa};
use crate::mir::{Features, InstRef, PReg, Ty};
use crate::object::Format;
use crate::prelude::*;
use crate::target::Target;
use crate::trace::Rule;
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
    fixed: "",
};

const X87: Features = FEATURES.named("x87");
const SSE2: Features = FEATURES.named("sse2");
const CX16: Features = FEATURES.named("cx16");
const AVX: Features = FEATURES.named("avx");
const AVX512: Features = FEATURES.named("avx512f");

pub static LINUX: Target = Target {
    isa: &X86_64,
    abi: &abi::SystemV::LINUX,
    format: Format::Elf(&elf::ELF),
    output: native_output,
    variant: |_, _, _| None,
    for_system: systems::for_system,
    abis: &[],
};

const VOCABULARY: Vocabulary = Vocabulary {
    instructions: X::spellings(),
    registers: &[&registers::NAMES[3], &registers::NAMES[4]],
    conditions: &instructions::CONDITIONS,
    features: &FEATURES,
    matchers: matchers::MATCHERS,
};
include_patterns!("x86_64");

static INFO: IsaInfo = IsaInfo {
    names: &["x86_64", "x86-64", "amd64"],
    requests: requests::REQUESTS,
    word: Ty::I64,
    features: FEATURES,
    strict_alignment: Features::NONE,
    may_flush_subnormals: Features::NONE,
    reuses_inputs: true,
    prefers_pointers: false,
    min_jump_table: 4,
    inline_memcpy: [128, 128],
    inline_memmove: [128, 64],
    inline_memset: [256, 128],
    atomic_bits: |features| if features.contains(CX16) { 128 } else { 64 },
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
    patterns: &compiled::PATTERNS,
    conditions: &instructions::CONDITIONS,
    rules: intrinsics::RULES,
};

impl Isa for X86_64 {
    fn info(&self) -> &'static IsaInfo {
        &INFO
    }

    fn with_registers(&self) -> Option<&'static dyn RegisterIsa> {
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

    fn intrinsic_rules(&self) -> &'static [(&'static str, &'static Rule)] {
        intrinsics::EXPLAINED
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        instructions::row(opcode).opcode.word()
    }

    fn joins_condition(&self, opcode: u16) -> bool {
        matches!(instructions::row(opcode).opcode, X::Jcc | X::Setcc | X::Cmov)
    }

    fn effect(&self, cx: &Context, inst: InstRef) -> Option<String> {
        teaching::effect(cx, inst)
    }

    fn help(&self, opcode: u16) -> &'static str {
        instructions::row(opcode).help
    }

    fn register_name(&self, register: PReg) -> &'static str {
        registers::name(register, 8)
    }
}
