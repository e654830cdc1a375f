//! What ELF needs to know of AArch64 (AAELF64, section 5.7).

use crate::object::Part::{Absolute, Call, Distance, InPage, InPageScaled, Jump, Page};
use crate::object::Referent::{Symbol, TableEntry, ThreadDescriptor, ThreadOffsetEntry};
use crate::object::{CodeInfo, ElfInfo, Protection};
use crate::support::Align;
use object::elf;

pub const CODE: CodeInfo = CodeInfo {
    architecture: object::Architecture::Aarch64,
    function_align: Align::of(4),
    padding: None,
    comment: "//",
};

pub static ELF: ElfInfo = ElfInfo {
    code: CODE,
    attributes: None,
    relocations: &[
        (Symbol.by(Absolute(4)), elf::R_AARCH64_ABS32),
        (Symbol.by(Distance(4)), elf::R_AARCH64_PREL32),
        (Symbol.by(Absolute(8)), elf::R_AARCH64_ABS64),
        (Symbol.by(Distance(8)), elf::R_AARCH64_PREL64),
        (Symbol.by(Call), elf::R_AARCH64_CALL26),
        (Symbol.by(Jump), elf::R_AARCH64_JUMP26),
        (Symbol.by(Page), elf::R_AARCH64_ADR_PREL_PG_HI21),
        (Symbol.by(InPage), elf::R_AARCH64_ADD_ABS_LO12_NC),
        (Symbol.by(InPageScaled(1)), elf::R_AARCH64_LDST8_ABS_LO12_NC),
        (Symbol.by(InPageScaled(2)), elf::R_AARCH64_LDST16_ABS_LO12_NC),
        (Symbol.by(InPageScaled(4)), elf::R_AARCH64_LDST32_ABS_LO12_NC),
        (Symbol.by(InPageScaled(8)), elf::R_AARCH64_LDST64_ABS_LO12_NC),
        (Symbol.by(InPageScaled(16)), elf::R_AARCH64_LDST128_ABS_LO12_NC),
        (TableEntry.by(Page), elf::R_AARCH64_ADR_GOT_PAGE),
        (TableEntry.by(InPageScaled(8)), elf::R_AARCH64_LD64_GOT_LO12_NC),
        (ThreadOffsetEntry.by(Page), elf::R_AARCH64_TLSIE_ADR_GOTTPREL_PAGE21),
        (ThreadOffsetEntry.by(InPageScaled(8)), elf::R_AARCH64_TLSIE_LD64_GOTTPREL_LO12_NC),
        (ThreadDescriptor.by(Page), elf::R_AARCH64_TLSDESC_ADR_PAGE21),
        (ThreadDescriptor.by(InPageScaled(8)), elf::R_AARCH64_TLSDESC_LD64_LO12),
        (ThreadDescriptor.by(InPage), elf::R_AARCH64_TLSDESC_ADD_LO12),
        (ThreadDescriptor.by(Call), elf::R_AARCH64_TLSDESC_CALL),
    ],
    names: &elf::NAMES_R_AARCH64,
    follows_eabi: false,
    // GNU_PROPERTY_AARCH64_FEATURE_1_AND, with its bits BTI, PAC and GCS.
    protection: Some(Protection { property: 0xC000_0000, branch_targets: 1, signing: 2, shadow_stack: 4 }),
};
