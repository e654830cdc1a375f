//! Output files: symbols, sections and fixups, and the writers that turn them into ELF, Mach-O, COFF, wasm or assembly.
//!
//! This layer knows neither IR nor instructions. A function reaches it as [`MachineCode`]: bytes, and what they refer
//! to.

pub mod assembly;
mod attributes;
mod builder;
mod coff;
mod data;
pub mod dwarf;
mod eabi;
mod elf;
mod format;
mod fragment;
mod macho;
mod reference;
pub mod seh;
mod symbols;
mod unwind;
pub mod wasm;

pub use assembly::AssemblyWriter;
pub use attributes::{AttributeSection, AttributeValue, BuildAttributes};
pub use coff::{CoffInfo, CoffWriter};
pub use data::{Data, Difference, Fixup, Placement, Section, SectionKind};
pub use elf::{Claims, ElfInfo, ElfWriter, Protection};
pub use format::{CodeInfo, Format};
pub use fragment::{Fragment, Procedure};
pub(crate) use macho::macho_relocations;
pub use macho::{MachOInfo, MachOWriter, RelocationRow};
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
    /// Whether its last instruction is a call, whose return address would lie outside it.
    pub ends_in_call: bool,
    /// What lies directly before it, and so takes its alignment.
    pub prefix: Option<&'a Data>,
    /// Its instructions and labels as text, if the file is assembly.
    pub listing: String,
}

impl MachineCode<'_> {
    fn procedure(&self, personality: Option<Symbol>) -> Option<Procedure> {
        let (rules, table) = (self.unwinding.clone()?, self.handlers.map(|own| own.table));
        Some(Procedure { start: 0, end: self.bytes.len() as u32, can_unwind: true, rules, personality, table })
    }

    /// The personality routine and the exception table, where that belongs right after the unwinding instructions.
    fn take_table(&self, unit: &mut Unit) -> Option<(Symbol, Data)> {
        let Handlers { personality, table } = self.handlers?;
        let place = unit.data.iter().rposition(|data| data.symbol == Some(table))?;
        Some((personality, unit.data.remove(place)))
    }

    /// Writes its prefix, and gives the placement that is left for the instructions.
    fn begin(&self, writer: &mut dyn Writer, unit: &Unit, placement: &Placement, least: Align) -> Result<Placement> {
        let placement = placement.at_least(least);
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
