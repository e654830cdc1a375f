//! What Mach-O needs to know of AArch64 (`mach-o/arm64/reloc.h`).

use crate::object::Part::{Absolute, Call, Distance, InPage, InPageScaled, Jump, Page};
use crate::object::Referent::{Symbol, TableEntry, ThreadOffsetEntry};
use crate::object::{CodeInfo, MachOInfo, macho_relocations};

pub static MACH_O: MachOInfo = MachOInfo {
    code: CodeInfo { comment: ";", ..super::elf::CODE },
    relocations: macho_relocations! {
        Symbol.by(Absolute(8)) => ARM64_RELOC_UNSIGNED false,
        Symbol.by(Call) => ARM64_RELOC_BRANCH26 true,
        Symbol.by(Jump) => ARM64_RELOC_BRANCH26 true,
        Symbol.by(Page) => ARM64_RELOC_PAGE21 true,
        Symbol.by(InPage) => ARM64_RELOC_PAGEOFF12 false,
        Symbol.by(InPageScaled(1)) => ARM64_RELOC_PAGEOFF12 false,
        Symbol.by(InPageScaled(2)) => ARM64_RELOC_PAGEOFF12 false,
        Symbol.by(InPageScaled(4)) => ARM64_RELOC_PAGEOFF12 false,
        Symbol.by(InPageScaled(8)) => ARM64_RELOC_PAGEOFF12 false,
        Symbol.by(InPageScaled(16)) => ARM64_RELOC_PAGEOFF12 false,
        TableEntry.by(Page) => ARM64_RELOC_GOT_LOAD_PAGE21 true,
        TableEntry.by(InPageScaled(8)) => ARM64_RELOC_GOT_LOAD_PAGEOFF12 false,
        TableEntry.by(Distance(4)) => ARM64_RELOC_POINTER_TO_GOT true,
        ThreadOffsetEntry.by(Page) => ARM64_RELOC_TLVP_LOAD_PAGE21 true,
        ThreadOffsetEntry.by(InPageScaled(8)) => ARM64_RELOC_TLVP_LOAD_PAGEOFF12 false,
    },
};
