//! ARMv7-A: the A32 instructions, VFPv3 and perhaps NEON, with the hard-float procedure call standard.

mod abi;
mod assembly;
mod banks;
#[cfg(feature = "simulate")]
mod decode;
mod elf;
#[cfg(test)]
mod encoding_tests;
mod formats;
mod instructions;
mod intrinsics;
mod legality;
mod machine;
mod matchers;
mod operands;
mod peepholes;
mod predication;
mod pseudo;
mod registers;
mod requests;
#[cfg(feature = "simulate")]
mod semantics;

use crate::codegen::emit::output::native_output;
use crate::machine::Context;
use crate::machine::patterns::{Vocabulary, include_patterns};
use crate::machine::{FeatureTable, Isa, IsaInfo, RegisterIsa};
use crate::mir::InstRef;
use crate::mir::{Features, PReg, Ty};
use crate::object::Format;
use crate::prelude::*;
use crate::target::Target;
use crate::target::arm_family::templates;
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
    fixed: "",
};

const VFP: Features = FEATURES.named("vfp3d16");
const NEON: Features = FEATURES.named("neon");
const STRICT_ALIGNMENT: Features = FEATURES.named("strict-align");

pub static LINUX: Target = Target {
    isa: &Arm,
    abi: &abi::Aapcs32,
    format: Format::Elf(&elf::ELF),
    output: native_output,
    variant: |_, _, _| None,
    for_system: |_| None,
    abis: &[],
};

const VOCABULARY: Vocabulary = Vocabulary {
    instructions: A::spellings(),
    registers: &registers::NAMES,
    conditions: &operands::KEYWORDS,
    features: &FEATURES,
    matchers: matchers::MATCHERS,
};
include_patterns!("arm");

static INFO: IsaInfo = IsaInfo {
    names: &["armv7", "arm", "armv7a", "armv7l", "armv7hl", "armv7ve", "armhf"],
    requests: requests::REQUESTS,
    word: Ty::I32,
    features: FEATURES,
    strict_alignment: STRICT_ALIGNMENT,
    may_flush_subnormals: FEATURES.named("flush-subnormals"),
    reuses_inputs: true,
    prefers_pointers: true,
    min_jump_table: 4,
    inline_memcpy: [64, 64],
    inline_memmove: [64, 32],
    inline_memset: [128, 64],
    atomic_bits: |_| 64,
    intrinsics: intrinsics::INTRINSICS,
    signatures: intrinsics::SIGNATURES,
    expansions: legality::EXPANSIONS,
    banks: Some(banks::BANKS),
    patterns: &compiled::PATTERNS,
    conditions: &operands::KEYWORDS,
    rules: legality::RULES,
};

impl Isa for Arm {
    fn info(&self) -> &'static IsaInfo {
        &INFO
    }

    fn with_registers(&self) -> Option<&'static dyn RegisterIsa> {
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
}
