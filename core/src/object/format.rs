//! The object formats, and what code generation must know of each.

use super::{CoffInfo, ElfInfo, MachOInfo, Reference, Relocation, Unit, coff, wasm};
use crate::prelude::*;
use crate::support::Align;

#[derive(Clone, Copy)]
pub enum Format {
    Elf(&'static ElfInfo),
    MachO(&'static MachOInfo),
    Coff(&'static CoffInfo),
    Wasm,
}

/// What every format asks of a processor.
pub struct CodeInfo {
    pub architecture: object::Architecture,
    pub function_align: Align,
    /// The byte that fills the gaps between functions, where zeroes would not trap.
    pub padding: Option<u8>,
    /// What starts a comment in assembly.
    pub comment: &'static str,
}

impl CodeInfo {
    pub fn address_bytes(&self) -> u8 {
        self.architecture.address_size().map_or(8, object::AddressSize::bytes)
    }
}

impl Format {
    /// As a triple spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Elf(_) => "elf",
            Self::MachO(_) => "macho",
            Self::Coff(_) => "coff",
            Self::Wasm => "wasm",
        }
    }

    pub fn code(self) -> Option<&'static CodeInfo> {
        match self {
            Self::Elf(info) => Some(&info.code),
            Self::MachO(info) => Some(&info.code),
            Self::Coff(info) => Some(&info.code),
            Self::Wasm => None,
        }
    }

    pub fn is_mach_o(self) -> bool {
        matches!(self, Self::MachO(_))
    }

    pub fn is_coff(self) -> bool {
        matches!(self, Self::Coff(_))
    }

    /// Whether exceptions unwind by the Arm EABI's tables.
    pub fn follows_eabi(self) -> bool {
        matches!(self, Self::Elf(info) if info.follows_eabi)
    }

    /// The name of the relocation for a reference, if the format has one.
    pub fn relocation_name(self, reference: Reference) -> Option<&'static str> {
        match self {
            Self::Elf(info) => info.names.name(info.relocation(reference).ok()?),
            Self::MachO(info) => info.relocation(reference).ok().map(|row| row.name),
            Self::Coff(_) => coff::relocation(reference).ok().map(|row| row.1),
            Self::Wasm => Some(wasm::relocation::type_of(reference).1),
        }
    }

    /// That name, and what the relocation refers to.
    pub fn describe(self, unit: &Unit, relocation: &Relocation) -> (&'static str, String) {
        if matches!(self, Self::Wasm) {
            return wasm::relocation::describe(unit, relocation);
        }
        let mut target = String::from_utf8_lossy(&unit.written_name(relocation.symbol)).into_owned();
        if relocation.addend != 0 {
            put!(target, "{:+}", relocation.addend);
        }
        (self.relocation_name(relocation.kind).unwrap_or_default(), target)
    }
}
