//! The directives for COFF, as GNU's and LLVM's assemblers take them.

use super::{AssemblyWriter, Flavour, check_name, name, string};
use crate::object::{Binding, CoffInfo, Data, Fixup, MachineCode, Part, Section, SymbolKind, Unit, coff, seh};
use crate::prelude::*;
use crate::support::Symbol;

pub struct Coff {
    pub info: &'static CoffInfo,
    /// The sections that hold the symbols of their comdats.
    pub leaders: HashSet<Section>,
}

impl Flavour for Coff {
    fn section(&mut self, unit: &Unit, section: &Section, symbol: Option<Symbol>, mut out: &mut String) -> Result {
        let (mut own, letters, _) = coff::describe(self.info, section);
        check_name(&own)?;
        let Some(group) = section.group else {
            put!(out, "\t.section\t{},\"{letters}\"\n", name(&own));
            return Ok(());
        };
        self.leaders.extend((symbol == Some(group)).then(|| section.clone()));
        let selection = if self.leaders.contains(section) { "discard" } else { "associative" };
        if selection == "associative" && own == b".text" {
            own.extend(b"$associated");
        }
        put!(out, "\t.section\t{},\"{letters}\",{selection},{}\n", name(&own), unit.spell(group));
        Ok(())
    }

    /// A comdat is what makes its members weak.
    fn define(&mut self, unit: &Unit, symbol: Option<Symbol>, section: &Section, mut out: &mut String) {
        let Some(symbol) = symbol else { return };
        let data = &unit.symbols[symbol];
        if data.kind == SymbolKind::Function && data.binding != Binding::Temporary {
            let class = if data.binding == Binding::Local { 3 } else { 2 };
            put!(out, "\t.def\t{}; .scl {class}; .type 32; .endef\n", unit.spell(symbol));
        }
        match data.binding {
            Binding::Weak if section.group.is_some() => put!(out, "\t.globl\t{}\n", unit.spell(symbol)),
            _ => self.declare(unit, symbol, out),
        }
    }

    fn declare(&self, unit: &Unit, symbol: Symbol, mut out: &mut String) {
        match unit.symbols[symbol].binding {
            Binding::Global if unit.symbols[symbol].is_defined => put!(out, "\t.globl\t{}\n", unit.spell(symbol)),
            Binding::Weak => put!(out, "\t.weak\t{}\n", unit.spell(symbol)),
            _ => {}
        }
    }

    fn special_field(&self, unit: &Unit, data: &Data, fixup: &Fixup) -> Option<String> {
        let is_offset = coff::reference(unit, data, fixup).part == Part::InSection;
        is_offset.then(|| format!(".secrel32\t{}{:+}", unit.spell(fixup.symbol), fixup.addend))
    }

    fn trailer(&self, unit: &Unit, mut out: &mut String) -> Result {
        let exports = coff::export_directives(self.info, unit)?;
        if !exports.is_empty() {
            put!(out, "\t.section\t.drectve,\"yni\"\n\t.ascii\t{}\n", string(&exports));
        }
        Ok(())
    }
}

impl AssemblyWriter {
    pub(super) fn windows_function(&mut self, unit: &mut Unit, code: &MachineCode, section: &Section) -> Result {
        let handlers = code.take_table(unit);
        let is_described = seh::prologue_end(code).is_some();
        if is_described {
            put!(self.text, "\t.seh_proc\t{}\n", unit.spell(code.symbol));
        }
        self.text.push_str(&code.listing);
        if code.ends_in_call {
            self.text.push_str("\tint3\n");
        }
        if let Some((personality, table)) = handlers {
            put!(self.text, "\t.seh_handler\t{}, @unwind, @except\n\t.seh_handlerdata\n", unit.spell(personality));
            self.contents(unit, &Data { symbol: None, ..table });
            self.flavour.section(unit, section, Some(code.symbol), &mut self.text)?;
        }
        if is_described {
            self.text.push_str("\t.seh_endproc\n");
        }
        Ok(())
    }
}
