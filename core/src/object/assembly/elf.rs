//! The directives for ELF.

use super::{AssemblyWriter, Flavour, check_name, name, string};
use crate::object::elf::SectionRow;
use crate::object::{AttributeValue, Binding, Data, ElfInfo, Handlers, MachineCode, Section, SymbolKind, Unit, eabi};
use crate::prelude::*;
use crate::support::{Align, Symbol, Visibility};

pub struct Elf {
    pub info: &'static ElfInfo,
    /// The sections seen with each name and group. An assembler takes them for one unless they are numbered.
    pub namesakes: HashMap<(Vec<u8>, Option<Symbol>), Vec<Section>>,
}

impl Elf {
    /// The place of a section among those of its name and group.
    fn variant(&mut self, section: &Section) -> usize {
        let known = self.namesakes.entry((section.name.to_vec(), section.group)).or_default();
        known.iter().position(|other| other == section).unwrap_or_else(|| {
            known.push(section.clone());
            known.len() - 1
        })
    }
}

impl Flavour for Elf {
    fn header(&self, unit: &Unit, mut out: &mut String) {
        if let Some(source) = &unit.source_name {
            put!(out, "\t.file\t{}\n", string(source));
        }
    }

    fn section(&mut self, unit: &Unit, section: &Section, _: Option<Symbol>, mut out: &mut String) -> Result {
        check_name(&section.name)?;
        let SectionRow { type_name, flag_letters, .. } = section.kind.row();
        let grouped = if section.group.is_some() { "G" } else { "" };
        let retained = if section.retained { "R" } else { "" };
        put!(out, "\t.section\t{},\"{flag_letters}{grouped}{retained}\",%{type_name}", name(&section.name));
        if let Some(group) = section.group {
            put!(out, ",{},comdat", unit.spell(group));
        }
        if let variant @ 1.. = self.variant(section) {
            put!(out, ",unique,{variant}");
        }
        out.push('\n');
        Ok(())
    }

    fn declare(&self, unit: &Unit, symbol: Symbol, mut out: &mut String) {
        let data = &unit.symbols[symbol];
        let label = unit.spell(symbol);
        match data.binding {
            Binding::Global if data.is_defined => put!(out, "\t.globl\t{label}\n"),
            Binding::Weak => put!(out, "\t.weak\t{label}\n"),
            _ => {}
        }
        if data.visibility != Visibility::Default {
            put!(out, "\t.{}\t{label}\n", data.visibility);
        }
        let kind = match data.kind {
            _ if !data.is_defined || data.binding == Binding::Temporary => return,
            SymbolKind::Label => return,
            SymbolKind::Function => "function",
            SymbolKind::IFunc => "gnu_indirect_function",
            SymbolKind::Data | SymbolKind::ThreadLocal(_) => "object",
        };
        put!(out, "\t.type\t{label},%{kind}\n");
    }

    fn has_sizes(&self) -> bool {
        true
    }

    fn common_alignment(&self, align: Align) -> u64 {
        align.bytes()
    }

    fn personality(&self, unit: &mut Unit, handlers: Handlers) -> Symbol {
        unit.pointer_to(handlers.personality, self.info.code.address_bytes())
    }

    fn trailer(&self, unit: &Unit, mut out: &mut String) -> Result {
        for (symbol, data) in unit.symbols.iter() {
            if data.is_defined && data.by_hand.is_some() && data.visibility != Visibility::Default {
                put!(out, "\t.{}\t{}\n", data.visibility, unit.spell(symbol));
            }
        }
        // These come last, as they depend on what the functions turned out to use.
        for entry in &unit.build_attributes.entries {
            if let (tag, AttributeValue::Number(value), Some(name)) = entry {
                put!(out, "\t.eabi_attribute\t{tag}, {value}\t{} Tag_{name}\n", self.info.code.comment);
            }
        }
        out.push_str("\t.section\t\".note.GNU-stack\",\"\",%progbits\n");
        Ok(())
    }
}

impl AssemblyWriter {
    /// With its entry in the EABI's unwinding index.
    pub(super) fn eabi_function(&mut self, unit: &mut Unit, code: &MachineCode) {
        put!(self.text, "\t.fnstart\n{}\t.size\t{1}, .-{1}\n", code.listing, unit.spell(code.symbol));
        if code.unwinding.is_some() {
            eabi::directives(code, &mut self.text);
        } else {
            self.text.push_str("\t.cantunwind\n");
        }
        if let Some((personality, table)) = code.take_table(unit) {
            put!(self.text, "\t.personality\t{}\n\t.handlerdata\n", unit.spell(personality));
            self.contents(unit, &Data { symbol: None, ..table });
        }
        self.text.push_str("\t.fnend\n");
    }
}
