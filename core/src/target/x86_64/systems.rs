//! x86-64 on macOS and on Windows: what Mach-O (`mach-o/x86_64/reloc.h`) and COFF need to know, and the targets.

use super::abi::SystemV;
use super::elf::CODE;
use super::{LINUX, windows};
use crate::machine::Triple;
use crate::object::Part::{Absolute, Call, Distance};
use crate::object::Referent::{Symbol, TableEntry, ThreadOffsetEntry};
use crate::object::{CodeInfo, CoffInfo, Format, MachOInfo, macho_relocations};
use crate::target::Target;

static MACH_O: MachOInfo = MachOInfo {
    code: CodeInfo { comment: "##", ..CODE },
    relocations: macho_relocations! {
        Symbol.by(Absolute(8)) => X86_64_RELOC_UNSIGNED false,
        Symbol.by(Distance(4)) => X86_64_RELOC_SIGNED true,
        Symbol.by(Call) => X86_64_RELOC_BRANCH true,
        TableEntry.by(Distance(4)) => X86_64_RELOC_GOT true,
        ThreadOffsetEntry.by(Distance(4)) => X86_64_RELOC_TLV true,
    },
};

static MACOS: Target = Target { abi: &SystemV::MACOS, format: Format::MachO(&MACH_O), ..LINUX };
static MINGW: Target =
    Target { abi: &windows::MINGW, format: Format::Coff(&CoffInfo { code: CODE, is_msvc: false }), ..LINUX };
static MSVC: Target =
    Target { abi: &windows::MSVC, format: Format::Coff(&CoffInfo { code: CODE, is_msvc: true }), ..LINUX };

pub fn for_system(triple: Triple) -> Option<&'static Target> {
    Some(match triple.foreign_system()? {
        "macOS" => &MACOS,
        _ if triple.is_mingw() => &MINGW,
        _ => &MSVC,
    })
}
