//! Takes what `gimli` writes, as data with fixups.

use super::{Data, Fixup, Placement, Section, SectionKind, Unit};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use gimli::write::{self, DwarfUnit, EndianVec, RelocationTarget, Sections};
use gimli::{LittleEndian, SectionId};

#[derive(Clone)]
pub struct Contents {
    bytes: EndianVec<LittleEndian>,
    relocations: Vec<write::Relocation>,
}

impl Default for Contents {
    fn default() -> Self {
        Self { bytes: EndianVec::new(LittleEndian), relocations: Vec::new() }
    }
}

impl write::RelocateWriter for Contents {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: write::Relocation) {
        self.relocations.push(relocation);
    }
}

impl Contents {
    /// `starts` has a label for each section that it may refer to.
    pub fn take(&mut self, symbol: Option<Symbol>, placement: Placement, starts: &HashMap<SectionId, Symbol>) -> Data {
        let fixup = |own: &write::Relocation| Fixup {
            offset: own.offset as u64,
            bytes: own.size,
            symbol: match own.target {
                RelocationTarget::Symbol(symbol) => Symbol::new(symbol),
                RelocationTarget::Section(section) => starts[&section],
            },
            addend: own.addend,
            is_relative: own.eh_pe.is_some(),
        };
        let mut fixups: Vec<Fixup> = self.relocations.iter().map(fixup).collect();
        fixups.order_by(|fixup| fixup.offset);
        Data::new(symbol, placement, self.bytes.take(), fixups)
    }
}

/// For assembly, the line table is only a label, after which the assembler puts its own.
pub fn add_sections(dwarf: &mut DwarfUnit, unit: &mut Unit, is_assembly: bool) -> Result {
    let failure =
        |error| Diagnostic::new(Code::Invalid, format_args!("the debug info cannot be written: {error}")).at(0u32);
    let mut sections = Sections::new(Contents::default());
    dwarf.write(&mut sections).map_err(failure)?;
    let mut filled = Vec::new();
    sections.for_each_mut(|id, contents| -> Result {
        filled.extend((!contents.bytes.slice().is_empty()).then(|| (id, core::mem::take(contents))));
        Ok(())
    })?;
    let starts: HashMap<SectionId, Symbol> = filled.iter().map(|own| (own.0, unit.label("debug_section"))).collect();
    for (id, mut contents) in filled {
        if is_assembly && id == SectionId::DebugLine {
            contents = Contents::default();
        }
        let placement = Placement { section: Section::new(id.name(), SectionKind::ToolData), align: Align::ONE };
        unit.data.push(contents.take(Some(starts[&id]), placement, &starts));
    }
    Ok(())
}
