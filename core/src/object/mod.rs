//! Output files: symbols, sections and fixups, and the writers that turn them into ELF, assembly or wasm.
//!
//! This layer knows neither IR nor instructions. A function reaches it as [`MachineCode`]: bytes, and what they refer
//! to.

pub mod assembly;
mod attributes;
mod data;
pub mod dwarf;
mod eabi;
mod elf;
mod fragment;
mod reference;
mod symbols;
mod unwind;
pub mod wasm;

pub use assembly::AssemblyWriter;
pub use attributes::{AttributeSection, AttributeValue, BuildAttributes};
pub use data::{Data, Difference, Fixup, Placement, Section, SectionKind};
pub use elf::{Claims, ElfInfo, ElfWriter, Protection};
pub use fragment::{Fragment, Procedure};
pub use reference::{Part, Reference, Referent, Relocation};
pub use symbols::{Binding, Derived, SymbolData, SymbolKind, Unit};
pub use unwind::CallFrame;

use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};

/// The kind of file to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// GNU assembly.
    #[default]
    Assembly,
    /// A relocatable object.
    Object,
    /// A WebAssembly module that runs as it is.
    Wasm,
    /// Nothing: compile, and drop the result.
    Null,
}

/// The object format of a target.
#[derive(Clone, Copy)]
pub enum Format {
    Elf(&'static ElfInfo),
    Wasm,
}

impl Format {
    /// Whether exceptions unwind by the Arm EABI's tables.
    pub fn follows_eabi(self) -> bool {
        matches!(self, Format::Elf(info) if info.follows_eabi)
    }

    /// The format's name for a relocation's type, and what the relocation refers to.
    pub fn describe(self, unit: &Unit, relocation: &Relocation) -> (&'static str, String) {
        let Format::Elf(info) = self else { return wasm::relocation::describe(unit, relocation) };
        let name = info.relocation(relocation.kind).ok().and_then(|kind| info.names.name(kind));
        let mut target = unit.symbols[relocation.symbol].display_name().into_owned();
        if relocation.addend != 0 {
            put!(target, "{:+}", relocation.addend);
        }
        (name.unwrap_or_default(), target)
    }
}

/// A finished function.
#[derive(Default)]
pub struct MachineCode<'a> {
    pub symbol: Symbol,
    pub bytes: &'a [u8],
    pub relocations: &'a [Relocation],
    /// The symbols that stand for places in it, each with its offset.
    pub labels: Vec<(u32, Symbol)>,
    /// Each directive with the offset from which it holds; `None` if nothing may unwind through the function.
    pub unwinding: Option<Vec<(u32, Cfi<u16>)>>,
    /// Set if it has landing pads.
    pub handlers: Option<Handlers>,
    /// What lies directly before it, and so takes its alignment.
    pub prefix: Option<&'a Data>,
    /// Its instructions and labels as text, if the file is assembly.
    pub listing: String,
}

impl MachineCode<'_> {
    /// Writes its prefix, and gives the placement that is left for the instructions.
    fn begin(&self, writer: &mut dyn Writer, unit: &Unit, placement: &Placement, least: Align) -> Result<Placement> {
        let placement = Placement { align: placement.align.max(least), section: placement.section.clone() };
        let Some(prefix) = self.prefix else { return Ok(placement) };
        writer.data(unit, &Data { placement: placement.clone(), ..prefix.clone() })?;
        Ok(Placement { align: Align::ONE, ..placement })
    }
}

#[derive(Clone, Copy)]
pub struct Handlers {
    pub personality: Symbol,
    pub table: Symbol,
}

/// Makes one output file. It gets each function as soon as that is compiled, so that none need be kept.
pub trait Writer {
    fn function(&mut self, unit: &mut Unit, code: &MachineCode, placement: &Placement) -> Result;
    fn data(&mut self, unit: &Unit, data: &Data) -> Result;
    fn finish(self: Box<Self>, unit: &mut Unit) -> Result<Vec<u8>>;
}
