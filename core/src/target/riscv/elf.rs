//! What ELF needs to know of RISC-V (psABI, chapter 8). No relocation invites a linker to shorten code, so the distances
//! within a function stay as they were encoded.

use crate::object::Part::{Absolute, Distance, Jump, LongCall, Lower, LowerInStore, Upper};
use crate::object::Referent::{Symbol, TableEntry, ThreadModuleEntry, ThreadOffsetEntry};
use crate::object::{AttributeSection, CodeInfo, ElfInfo};
use crate::support::Align;
use object::{Architecture, elf};

pub static ELF_64: ElfInfo = info(Architecture::Riscv64);
pub static ELF_32: ElfInfo = info(Architecture::Riscv32);

const fn info(architecture: Architecture) -> ElfInfo {
    ElfInfo {
        code: CodeInfo { architecture, function_align: Align::of(4), padding: Some(0), comment: "#" },
        attributes: Some(AttributeSection {
            name: ".riscv.attributes",
            kind: elf::SHT_RISCV_ATTRIBUTES,
            vendor: "riscv",
        }),
        relocations: const {
            &[
                (Symbol.by(Absolute(4)), elf::R_RISCV_32),
                (Symbol.by(Absolute(8)), elf::R_RISCV_64),
                (Symbol.by(Distance(4)), elf::R_RISCV_32_PCREL),
                (Symbol.by(Jump), elf::R_RISCV_JAL),
                (Symbol.by(LongCall), elf::R_RISCV_CALL_PLT),
                (Symbol.by(Upper), elf::R_RISCV_PCREL_HI20),
                (TableEntry.by(Upper), elf::R_RISCV_GOT_HI20),
                (ThreadOffsetEntry.by(Upper), elf::R_RISCV_TLS_GOT_HI20),
                (ThreadModuleEntry.by(Upper), elf::R_RISCV_TLS_GD_HI20),
                (Symbol.by(LowerInStore), elf::R_RISCV_PCREL_LO12_S),
                (Symbol.by(Lower), elf::R_RISCV_PCREL_LO12_I),
                (TableEntry.by(Lower), elf::R_RISCV_PCREL_LO12_I),
                (ThreadOffsetEntry.by(Lower), elf::R_RISCV_PCREL_LO12_I),
                (ThreadModuleEntry.by(Lower), elf::R_RISCV_PCREL_LO12_I),
            ]
        },
        names: &elf::NAMES_R_RISCV,
        follows_eabi: false,
        protection: None,
    }
}
