//! The EABI's parts of an ELF object: mapping symbols and the unwinding index.

use super::{Definition, ElfWriter, Pending};
use crate::object::{Data, MachineCode, Part, Placement, Section, SectionKind, SymbolKind, Unit, Writer, eabi};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use object::elf;
use object::write::{self, SectionId, SymbolSection};

/// One of the sections that describe `text`, and are kept or dropped with it.
fn beside(text: &Section, prefix: &str, kind: SectionKind) -> Placement {
    let suffix = if *text.name == *b".text" { &[][..] } else { &text.name };
    let section = Section { name: [prefix.as_bytes(), suffix].concat().into(), kind, ..text.clone() };
    Placement { section, align: Align::of(4) }
}

impl ElfWriter {
    /// Says whether instructions or data start at a place (AAELF32, section 5.5.5).
    pub(super) fn map(&mut self, name: &str, section: SectionId, value: u64) {
        self.file.object.add_symbol(write::Symbol {
            name: name.into(),
            value,
            size: 0,
            kind: object::SymbolKind::Label,
            scope: object::SymbolScope::Compilation,
            weak: false,
            section: SymbolSection::Section(section),
            flags: object::SymbolFlags::None,
        });
    }

    fn refer(&mut self, from: Definition, offset: u64, kind: elf::RelocationType, symbol: Symbol) {
        let section = from.section;
        let offset = from.offset + offset;
        self.relocations.push(Pending { section, offset, kind, symbol, addend: 0, may_use_section: false });
    }

    /// Adds the mapping symbols and the index entry of the function at `home`.
    pub(super) fn index(&mut self, unit: &mut Unit, code: &MachineCode, text: &Section, home: Definition) -> Result {
        if let Some(prefix) = code.prefix {
            self.map("$d", home.section, home.offset - prefix.size);
        }
        if home.offset == 0 || code.prefix.is_some() {
            self.map("$a", home.section, 0);
        }
        for literal in code.relocations.iter().filter(|relocation| relocation.kind.part == Part::Literal) {
            self.map("$d", home.section, home.offset + u64::from(literal.offset));
            self.map("$a", home.section, home.offset + u64::from(literal.offset) + 4);
        }

        let instructions = eabi::instructions(code);
        let table = code.take_table(unit);
        let is_short = table.is_none() && instructions.len() <= 3;
        let second = match (code.unwinding.is_some(), is_short) {
            (false, _) => eabi::CANNOT_UNWIND.to_le_bytes().to_vec(),
            (true, true) => eabi::pack(&[0x80], false, &instructions),
            (true, false) => vec![0; 4],
        };
        let index = beside(text, ".ARM.exidx", SectionKind::UnwindIndex);
        let entry = self.append(&index, &[&[0; 4][..], &second].concat(), 8);
        if entry.offset == 0 {
            self.links.push((entry.section, home.section));
        }
        let start = unit.label("begin");
        self.file.define(start, home);
        self.refer(entry, 0, elf::R_ARM_PREL31, start);
        if code.unwinding.is_none() {
            return Ok(());
        }
        if table.is_none() {
            // Nothing else makes the linker bring in the standard routine.
            let routine = if is_short { "__aeabi_unwind_cpp_pr0" } else { "__aeabi_unwind_cpp_pr1" };
            self.refer(entry, 0, elf::R_ARM_NONE, unit.external(routine, SymbolKind::Function));
        }
        if is_short {
            return Ok(());
        }

        let bytes = match table {
            Some(_) => [vec![0; 4], eabi::pack(&[], true, &instructions)],
            None => [eabi::pack(&[0x81], true, &instructions), vec![0; 4]],
        };
        let placement = beside(text, ".ARM.extab", SectionKind::ReadOnly);
        let bytes = bytes.concat();
        let record = self.append(&placement, &bytes, bytes.len() as u64);
        let label = unit.label("unwind");
        self.file.define(label, record);
        self.refer(entry, 4, elf::R_ARM_PREL31, label);
        let Some((personality, table)) = table else { return Ok(()) };
        self.refer(record, 0, elf::R_ARM_PREL31, personality);
        self.data(unit, &Data { placement, ..table })
    }

    /// Points each index section at its code. The `object` crate cannot, so the finished 32-bit file is patched.
    pub(super) fn link_sections(&self, file: &mut [u8]) {
        const HEADER_BYTES: usize = 40;
        if self.links.is_empty() {
            return;
        }
        let word = |bytes: &[u8], at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[at + byte]));
        let start = word(file, 0x20) as usize;
        let headers = &mut file[start..];
        // Our sections keep their order, among those that the crate adds.
        let added = [elf::SHT_NULL, elf::SHT_GROUP, elf::SHT_REL].map(|kind| kind.0);
        let numbers = (0..headers.len() / HEADER_BYTES)
            .filter(|number| !added.contains(&word(headers, number * HEADER_BYTES + 4)));
        let mut ids: Vec<SectionId> = self.sections.values().copied().collect();
        ids.order_by(|&item| item);
        let numbers: HashMap<SectionId, usize> = ids.into_iter().zip(numbers).collect();
        for (index, text) in &self.links {
            headers[numbers[index] * HEADER_BYTES + 24..][..4].copy_from_slice(&(numbers[text] as u32).to_le_bytes());
        }
    }
}
