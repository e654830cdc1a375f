//! AArch64, with the AAPCS64 ABI or Apple's.

mod abi;
mod apple;
mod assembly;
#[cfg(feature = "simulate")]
mod decode;
mod elf;
#[cfg(test)]
mod encoding_tests;
mod formats;
mod frame;
mod immediates;
mod instructions;
mod intrinsics;
mod kinds;
mod machine;
mod macho;
mod matchers;
mod peepholes;
mod pseudo;
mod registers;
mod requests;
#[cfg(feature = "simulate")]
mod semantics;

use crate::codegen::emit::output::native_output;
use crate::machine::Context;
use crate::machine::patterns::{Vocabulary, include_patterns};
use crate::machine::{Banks, Builder, FeatureTable, Isa, IsaInfo, RegisterIsa};
use crate::mir::InstRef;
use crate::mir::{Features, PReg, Reg, Ty};
use crate::object::Format;
use crate::prelude::*;
use crate::target::Target;
use crate::target::arm_family::templates;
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
    fixed: "",
};

/// Floats are copied with vector instructions, so without these there are only the general registers.
const NEON: Features = FEATURES.named("neon");

pub static LINUX: Target = Target {
    isa: &AArch64,
    abi: &abi::Aapcs64,
    format: Format::Elf(&elf::ELF),
    output: native_output,
    variant: |_, _, _| None,
    for_system: |triple| (triple.foreign_system() == Some("macOS")).then_some(&MACOS),
    abis: &[],
};

static MACOS: Target = Target { abi: &apple::Apple, format: Format::MachO(&macho::MACH_O), ..LINUX };

const VOCABULARY: Vocabulary = Vocabulary {
    instructions: A::spellings(),
    registers: &[&registers::NAMES[0], &registers::NAMES[1]],
    conditions: &kinds::MODIFIERS,
    features: &FEATURES,
    matchers: matchers::MATCHERS,
};
include_patterns!("aarch64");

static INFO: IsaInfo = IsaInfo {
    names: &["aarch64", "arm64"],
    requests: requests::REQUESTS,
    word: Ty::I64,
    features: FEATURES,
    strict_alignment: FEATURES.named("strict-align"),
    may_flush_subnormals: Features::NONE,
    reuses_inputs: true,
    prefers_pointers: true,
    min_jump_table: 10,
    inline_memcpy: [256, 64],
    inline_memmove: [256, 64],
    inline_memset: [512, 128],
    atomic_bits: |_| 128,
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
    patterns: &compiled::PATTERNS,
    conditions: &kinds::MODIFIERS,
    rules: &[],
};

impl Isa for AArch64 {
    fn info(&self) -> &'static IsaInfo {
        &INFO
    }

    fn with_registers(&self) -> Option<&'static dyn RegisterIsa> {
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

    fn mnemonic(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].name
    }

    fn effect(&self, cx: &Context, inst: InstRef) -> Option<String> {
        templates::effect(cx, &ROWS[usize::from(inst.machine)], inst.ty, &machine::shown(inst))
    }

    fn help(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].help
    }

    fn register_name(&self, register: PReg) -> &'static str {
        registers::name(register)
    }

    fn without_signature(&self, b: &mut dyn Builder, address: Reg) -> Reg {
        intrinsics::without_signature(b, address)
    }
}
