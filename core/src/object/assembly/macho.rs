//! The directives of Apple's assembler.

use super::Flavour;
use crate::object::{Binding, Data, Fixup, Section, SectionKind, Unit, macho};
use crate::prelude::*;
use crate::support::{Symbol, Visibility};

#[derive(Default)]
pub struct MachO {
    atoms: usize,
}

impl Flavour for MachO {
    fn header(&self, unit: &Unit, mut out: &mut String) {
        let [major, minor, patch] = unit.system_version;
        put!(out, "\t.build_version macos, {major}, {minor}, {patch}\n");
    }

    fn section(&mut self, _: &Unit, section: &Section, _: Option<Symbol>, mut out: &mut String) -> Result {
        put!(out, "\t.section\t{}\n", macho::specifier(section)?.0);
        Ok(())
    }

    /// A label that starts with `L` does not reach the linker, which would take it for a part of what comes before.
    fn define(&mut self, unit: &Unit, symbol: Option<Symbol>, section: &Section, mut out: &mut String) {
        match symbol.filter(|&symbol| !unit.is_temporary(symbol)) {
            Some(symbol) => {
                self.declare(unit, symbol, out);
                if section.retained {
                    put!(out, "\t.no_dead_strip\t{}\n", unit.spell(symbol));
                }
            }
            None if section.kind == SectionKind::ToolData => {}
            None => {
                self.atoms += 1;
                put!(out, "l.{}:\n", self.atoms);
            }
        }
    }

    fn declare(&self, unit: &Unit, symbol: Symbol, mut out: &mut String) {
        let data = &unit.symbols[symbol];
        let is_exported = data.is_defined && matches!(data.binding, Binding::Global | Binding::Weak);
        let directives = [
            (is_exported, "globl"),
            (is_exported && data.visibility == Visibility::Hidden, "private_extern"),
            (data.binding == Binding::Weak, if data.is_defined { "weak_definition" } else { "weak_reference" }),
        ];
        directives.iter().filter(|row| row.0).for_each(|row| put!(out, "\t.{}\t{}\n", row.1, unit.spell(symbol)));
    }

    /// An offset in debug info needs no linker, as that stays in the object.
    fn special_field(&self, _: &Unit, data: &Data, fixup: &Fixup) -> Option<String> {
        let is_offset = data.placement.section.kind == SectionKind::ToolData && fixup.bytes == 4;
        is_offset.then(|| format!(".long\t{}", fixup.addend))
    }

    fn trailer(&self, _: &Unit, out: &mut String) -> Result {
        out.push_str("\t.subsections_via_symbols\n");
        Ok(())
    }
}
