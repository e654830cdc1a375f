//! What ELF needs to know of x86-64 (AMD64 ABI, section 4.4).

use crate::object::Part::{Absolute, Call, Distance};
use crate::object::Referent::{Symbol, TableEntry, ThreadModuleEntry, ThreadOffsetEntry};
use crate::object::{CodeInfo, ElfInfo, Protection};
use crate::support::Align;
use object::elf;

pub const CODE: CodeInfo = CodeInfo {
    architecture: object::Architecture::X86_64,
    function_align: Align::of(16),
    // `int3`
    padding: Some(0xCC),
    comment: "#",
};

pub static ELF: ElfInfo = ElfInfo {
    code: CODE,
    attributes: None,
    relocations: &[
        (Symbol.by(Absolute(4)), elf::R_X86_64_32),
        (Symbol.by(Distance(4)), elf::R_X86_64_PC32),
        (Symbol.by(Absolute(8)), elf::R_X86_64_64),
        (Symbol.by(Distance(8)), elf::R_X86_64_PC64),
        (Symbol.by(Call), elf::R_X86_64_PLT32),
        (TableEntry.by(Distance(4)), elf::R_X86_64_GOTPCREL),
        (ThreadOffsetEntry.by(Distance(4)), elf::R_X86_64_GOTTPOFF),
        (ThreadModuleEntry.by(Distance(4)), elf::R_X86_64_TLSGD),
    ],
    names: &elf::NAMES_R_X86_64,
    follows_eabi: false,
    // GNU_PROPERTY_X86_FEATURE_1_AND, with its bits IBT and SHSTK.
    protection: Some(Protection { property: 0xC000_0002, branch_targets: 1, signing: 0, shadow_stack: 2 }),
};
