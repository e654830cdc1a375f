//! What ELF needs to know of ARMv7 (AAELF32, section 5.6).

use crate::object::Part::{Absolute, Call, Distance, HighHalf, Jump, Literal, LowHalf};
use crate::object::Referent::{Symbol, ThreadModuleEntry, ThreadOffsetEntry};
use crate::object::{AttributeSection, CodeInfo, ElfInfo};
use crate::support::Align;
use object::elf;

pub static ELF: ElfInfo = ElfInfo {
    code: CodeInfo {
        architecture: object::Architecture::Arm,
        function_align: Align::of(4),
        padding: None,
        comment: "@",
    },
    attributes: Some(AttributeSection { name: ".ARM.attributes", kind: elf::SHT_ARM_ATTRIBUTES, vendor: "aeabi" }),
    relocations: &[
        (Symbol.by(Absolute(4)), elf::R_ARM_ABS32),
        (Symbol.by(Distance(4)), elf::R_ARM_REL32),
        (Symbol.by(Call), elf::R_ARM_CALL),
        (Symbol.by(Jump), elf::R_ARM_JUMP24),
        (Symbol.by(LowHalf), elf::R_ARM_MOVW_PREL_NC),
        (Symbol.by(HighHalf), elf::R_ARM_MOVT_PREL),
        (ThreadModuleEntry.by(Literal), elf::R_ARM_TLS_GD32),
        (ThreadOffsetEntry.by(Literal), elf::R_ARM_TLS_IE32),
    ],
    names: &elf::NAMES_R_ARM,
    follows_eabi: true,
    protection: None,
};
