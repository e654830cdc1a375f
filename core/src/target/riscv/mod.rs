//! RISC-V: RV32I and RV64I, with M, A, F, D and C as features.
//!
//! The two widths share every table. On RV64 an `i32` is always kept sign-extended in its register, as the `w`
//! instructions leave it, so comparisons work on whole registers and widening it costs nothing.

mod abi;
mod assembly;
mod constants;
#[cfg(feature = "simulate")]
mod decode;
mod elf;
mod encode;
#[cfg(test)]
mod encoding_tests;
mod formats;
mod frame;
mod instructions;
mod intrinsics;
mod legality;
mod machine;
mod matchers;
mod operands;
mod pseudo;
mod registers;
mod requests;
#[cfg(feature = "simulate")]
mod semantics;
mod teaching;

use crate::codegen::emit::output::native_output;
use crate::machine::patterns::{Vocabulary, include_patterns};
use crate::machine::{Banks, Context, FeatureTable, Isa, IsaInfo, RegisterIsa};
use crate::mir::{Features, InstRef, PReg, Ty};
use crate::object::{ElfInfo, Format};
use crate::prelude::*;
use crate::target::{NamedAbi, Target};
use abi::Psabi;
use instructions::{R, ROWS};

pub struct RiscV {
    info: &'static IsaInfo,
}

const FEATURES: FeatureTable = FeatureTable {
    features: &[
        // These three are ours, not LLVM's.
        ("rv32", ""),
        ("rv64", ""),
        ("strict-align", ""),
        ("unaligned-scalar-mem", "-strict-align"),
        ("m", ""),
        ("a", ""),
        ("f", ""),
        ("d", "f"),
        ("c", ""),
        ("reserve-x9", ""),
        ("reserve-x18", ""),
        ("reserve-x19", ""),
        ("reserve-x20", ""),
        ("reserve-x21", ""),
        ("reserve-x22", ""),
        ("reserve-x23", ""),
        ("reserve-x24", ""),
        ("reserve-x25", ""),
        ("reserve-x26", ""),
        ("reserve-x27", ""),
    ],
    processors: &[
        ("generic sifive-u54 sifive-u74 sifive-s54 sifive-s76", "+m,+a,+d,+c"),
        ("sifive-s21 sifive-s51", "+m,+a,+c"),
        ("generic-rv64 rocket-rv64", ""),
    ],
    fixed: "+rv64,-rv32,+strict-align",
};

const FEATURES_32: FeatureTable = FeatureTable {
    processors: &[
        ("generic", "+m"),
        ("sifive-e20", "+m,+c"),
        ("sifive-e21 sifive-e31 rp2350-hazard3", "+m,+a,+c"),
        ("sifive-e24 sifive-e34 sifive-e76", "+m,+a,+f,+c"),
        ("generic-rv32 rocket-rv32", ""),
    ],
    fixed: "+rv32,-rv64,+strict-align",
    ..FEATURES
};

const RV64: Features = FEATURES.named("rv64");
const MULTIPLIES: Features = FEATURES.named("m");
const ATOMICS: Features = FEATURES.named("a");
const SINGLES: Features = FEATURES.named("f");
const DOUBLES: Features = Features(FEATURES.named("d").0 | SINGLES.0);
const COMPRESSED: Features = FEATURES.named("c");

static ISA_64: RiscV = RiscV { info: &INFO_64 };
static ISA_32: RiscV = RiscV { info: &INFO_32 };

const fn target(isa: &'static RiscV, abi: &'static Psabi, elf: &'static ElfInfo, abis: &'static [NamedAbi]) -> Target {
    Target {
        isa,
        abi,
        format: Format::Elf(elf),
        output: native_output,
        variant: |_, _, _| None,
        for_system: |_| None,
        abis,
    }
}

pub static LP64D: Target = target(&ISA_64, &Psabi::new(Ty::I64, 64), &elf::ELF_64, &ABIS_64);
static LP64F: Target = target(&ISA_64, &Psabi::new(Ty::I64, 32), &elf::ELF_64, &ABIS_64);
static LP64: Target = target(&ISA_64, &Psabi::new(Ty::I64, 0), &elf::ELF_64, &ABIS_64);
static ILP32D: Target = target(&ISA_32, &Psabi::new(Ty::I32, 64), &elf::ELF_32, &ABIS_32);
static ILP32F: Target = target(&ISA_32, &Psabi::new(Ty::I32, 32), &elf::ELF_32, &ABIS_32);
pub static ILP32: Target = target(&ISA_32, &Psabi::new(Ty::I32, 0), &elf::ELF_32, &ABIS_32);

static ABIS_64: [NamedAbi; 3] = [
    NamedAbi { name: "lp64d", needs: DOUBLES, target: &LP64D },
    NamedAbi { name: "lp64f", needs: SINGLES, target: &LP64F },
    NamedAbi { name: "lp64", needs: Features::NONE, target: &LP64 },
];

static ABIS_32: [NamedAbi; 3] = [
    NamedAbi { name: "ilp32d", needs: DOUBLES, target: &ILP32D },
    NamedAbi { name: "ilp32f", needs: SINGLES, target: &ILP32F },
    NamedAbi { name: "ilp32", needs: Features::NONE, target: &ILP32 },
];

const VOCABULARY: Vocabulary = Vocabulary {
    instructions: R::spellings(),
    registers: &registers::NAMES,
    conditions: &operands::CONDITIONS,
    features: &FEATURES,
    matchers: matchers::MATCHERS,
};
include_patterns!("riscv");

static INFO_64: IsaInfo = info(&["riscv64", "riscv64gc", "riscv64imac"], Ty::I64, FEATURES);
static INFO_32: IsaInfo =
    info(&["riscv32", "riscv32i", "riscv32im", "riscv32imc", "riscv32imac"], Ty::I32, FEATURES_32);

const fn info(names: &'static [&'static str], word: Ty, features: FeatureTable) -> IsaInfo {
    let bytes = word.bytes() as u64;
    IsaInfo {
        names,
        requests: requests::REQUESTS,
        word,
        features,
        strict_alignment: FEATURES.named("strict-align"),
        may_flush_subnormals: Features::NONE,
        reuses_inputs: true,
        prefers_pointers: true,
        min_jump_table: 5,
        inline_memcpy: [8 * bytes, 4 * bytes],
        inline_memmove: [8 * bytes, 4 * bytes],
        inline_memset: [8 * bytes, 4 * bytes],
        atomic_bits: |features| if features.contains(ATOMICS) { word_of(features).bits() } else { 0 },
        intrinsics: intrinsics::INTRINSICS,
        signatures: &[],
        expansions: legality::EXPANSIONS,
        banks: Some(Banks {
            name: |ty| if ty.is_int() { "gpr" } else { "fpr" },
            pairs: &[],
            general_by_default: &[],
            copy_cost: 3,
            rules: &[],
            mappings: &[],
        }),
        patterns: &compiled::PATTERNS,
        conditions: &operands::CONDITIONS,
        rules: legality::RULES,
    }
}

fn word_of(features: Features) -> Ty {
    if features.contains(RV64) { Ty::I64 } else { Ty::I32 }
}

impl Isa for RiscV {
    fn info(&self) -> &'static IsaInfo {
        self.info
    }

    fn with_registers(&self) -> Option<&'static dyn RegisterIsa> {
        Some(if self.info.word == Ty::I64 { &ISA_64 } else { &ISA_32 })
    }

    fn is_register_type(&self, features: Features, ty: Ty) -> bool {
        match ty {
            Ty::F32 => features.contains(SINGLES),
            Ty::F64 => features.contains(DOUBLES),
            _ => ty == Ty::I32 || ty == self.info.word,
        }
    }

    fn features_for_float(&self, ty: Ty) -> Option<Features> {
        (ty != Ty::F80).then_some(Features::NONE)
    }

    fn mnemonic(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].name
    }

    fn extends_sign_freely(&self, ty: Ty) -> bool {
        ty == Ty::I32 && self.info.word == Ty::I64
    }

    fn joins_condition(&self, opcode: u16) -> bool {
        opcode == R::B as u16
    }

    fn effect(&self, cx: &Context, inst: InstRef) -> Option<String> {
        teaching::effect(cx, inst)
    }

    fn help(&self, opcode: u16) -> &'static str {
        ROWS[usize::from(opcode)].help
    }

    fn register_name(&self, register: PReg) -> &'static str {
        registers::name(register)
    }
}
