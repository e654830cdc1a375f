//! On Windows, the addresses that code must read from a word, as they may lie in a DLL. There is no global offset table.

use super::Translator;
use crate::ir::{DllStorage, GlobalId, Linkage};
use crate::machine::{Build, Builder};
use crate::mir::Reg;
use crate::object::{Format, SymbolKind};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::{explain, rules};

rules! {
    required IMPORT = "mem.import", "On Windows, what may be in a DLL is reached through a word that holds its address.";
}

fn through(b: &mut dyn Builder, word: Symbol) -> Reg {
    let (address, pointer) = (b.symbol_address(word), b.pointer);
    b.load(pointer, address, Align::of(8))
}

/// The address of a variable that the module only declares, and that nothing says is in the same program.
pub fn foreign_variable(b: &mut dyn Builder, symbol: Symbol) -> Reg {
    if !matches!(b.format, Format::Coff(info) if !info.is_msvc) || b.unit.symbols[symbol].is_defined {
        return b.symbol_address(symbol);
    }
    explain!(b, IMPORT, "MinGW lets any variable turn out to be in a DLL, which may be too far for an instruction.");
    let word = b.unit.pointer_to(symbol, 8);
    through(b, word)
}

impl Translator<'_, '_> {
    pub(super) fn address_on_windows(&mut self, global: GlobalId) -> Reg {
        let data = &self.module.globals[global];
        let symbol = self.symbols.of(global);
        let b = &mut *self.b;
        if data.properties.dll == Some(DllStorage::Import) {
            let name = format!("__imp_{}", b.unit.symbols[symbol].display_name());
            explain!(b, IMPORT, "It is in a DLL, so its address is in `{name}`, which the loader fills in.");
            let word = b.unit.external(&name, SymbolKind::Data);
            return through(b, word);
        }
        if data.properties.linkage == Linkage::ExternWeak {
            explain!(b, IMPORT, "If nothing defines it, its address is 0, which is too far for an instruction.");
            let word = b.unit.pointer_to(symbol, 8);
            return through(b, word);
        }
        if data.function().is_some() || data.properties.dso_local {
            b.symbol_address(symbol)
        } else {
            foreign_variable(b, symbol)
        }
    }
}
