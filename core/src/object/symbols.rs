//! The symbols of the module being compiled, and the definitions that wait to be written.

use super::{BuildAttributes, Data, Fixup, Format, Placement, Section, SectionKind};
use crate::prelude::*;
use crate::support::{Align, Symbol, TlsModel, Visibility};
use alloc::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Binding {
    /// Local, and left out of the symbol table where possible.
    Temporary,
    Local,
    #[default]
    Global,
    Weak,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SymbolKind {
    #[default]
    Label,
    Function,
    Data,
    ThreadLocal(TlsModel),
    IFunc,
}

#[derive(Clone, Debug, Default)]
pub struct SymbolData {
    pub name: Box<[u8]>,
    pub binding: Binding,
    pub visibility: Visibility,
    pub kind: SymbolKind,
    /// Whether code may address it relative to itself, rather than through the global offset table.
    pub is_direct: bool,
    /// Whether a call that is not direct must read its address from that table, and not go through a lazy stub.
    pub is_bound_early: bool,
    pub is_defined: bool,
    pub is_dll_export: bool,
    /// Its size, if assembly that was written by hand defines it; and whether that assembly has said `.globl`.
    pub by_hand: Option<u64>,
    pub is_exported_by_hand: bool,
    /// The alignment that the source states for it.
    pub align: Option<Align>,
    /// Where the source names it, for messages.
    pub position: u32,
}

/// Starts a name that Mach-O writes without its usual underscore.
const VERBATIM: u8 = 1;

impl SymbolData {
    pub fn display_name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.name.strip_prefix(&[VERBATIM]).unwrap_or(&self.name))
    }
}

/// What is defined by something other than code or data of its own.
#[derive(Clone, Copy, Debug)]
pub enum Derived {
    Alias { of: Symbol, offset: i64, size: u64 },
    Common { size: u64, align: Align },
}

/// The symbols of the module being compiled, and the definitions that have yet to be written.
#[derive(Default)]
pub struct Unit {
    pub symbols: PrimaryMap<Symbol, SymbolData>,
    pub data: Vec<Data>,
    pub derived: Vec<(Symbol, Derived)>,
    /// What assembly that was written by hand comes to, apart from its instructions in functions.
    pub fragments: Vec<super::Fragment>,
    /// The text of `module asm`.
    pub module_assembly: String,
    /// For assembly: those for the files that debug info names, and that no function has.
    pub file_directives: String,
    pub source_name: Option<Box<[u8]>>,
    /// Whether any function makes an atomic access.
    pub has_atomics: bool,
    pub build_attributes: BuildAttributes,
    /// The oldest version of macOS that it is for.
    pub system_version: [u8; 3],
    binds_routines_early: bool,
    /// Whether there is no global offset table, as in COFF.
    is_all_direct: bool,
    /// Whether names are written as in Mach-O.
    has_underscores: bool,
    by_name: HashMap<Box<[u8]>, Symbol>,
    constants: HashMap<Box<[u8]>, Symbol>,
    pointers: HashMap<Symbol, Symbol>,
}

impl Unit {
    pub fn new(format: Format, binds_routines_early: bool) -> Self {
        Self {
            binds_routines_early,
            is_all_direct: format.is_coff(),
            has_underscores: format.is_mach_o(),
            ..Self::default()
        }
    }

    /// What starts the labels that an assembler keeps to itself.
    pub fn private_prefix(&self) -> &'static str {
        if self.has_underscores { "L" } else { ".L" }
    }

    pub fn is_temporary(&self, symbol: Symbol) -> bool {
        self.symbols.get(symbol).is_some_and(|data| data.binding == Binding::Temporary)
    }

    /// A symbol's name in the file.
    pub fn written_name(&self, symbol: Symbol) -> Cow<'_, [u8]> {
        match &*self.symbols[symbol].name {
            name if !self.has_underscores => name.into(),
            [VERBATIM, name @ ..] => name.into(),
            [b'.', name @ ..] if self.is_temporary(symbol) => name.into(),
            name => [b"_", name].concat().into(),
        }
    }

    /// The reverse: the name by which the unit knows what the file calls so.
    pub fn own_name(&self, written: &[u8]) -> Vec<u8> {
        match written {
            name if !self.has_underscores => name.into(),
            [b'_', name @ ..] if !name.is_empty() => name.into(),
            [b'L', ..] => [b".", written].concat(),
            name => [&[VERBATIM], name].concat(),
        }
    }

    /// Adds a symbol. A local one whose name is taken gets a suffix.
    pub fn add(&mut self, mut data: SymbolData) -> Symbol {
        while self.by_name.contains_key(&data.name) && matches!(data.binding, Binding::Temporary | Binding::Local) {
            data.name = [&*data.name, format!(".{}", self.symbols.len()).as_bytes()].concat().into();
        }
        data.is_direct |= self.is_all_direct;
        self.by_name.insert(data.name.clone(), self.symbols.next_key());
        self.symbols.push(data)
    }

    /// Says that a definition will not come after all. Nothing may refer to it.
    pub fn withdraw(&mut self, symbol: Symbol) {
        let data = &mut self.symbols[symbol];
        *data = SymbolData { name: core::mem::take(&mut data.name), kind: data.kind, ..SymbolData::default() };
    }

    pub fn find(&self, name: &[u8]) -> Option<Symbol> {
        self.by_name.get(name).copied()
    }

    /// The module's own symbol called `name`, or else one that the linker must find.
    pub fn external(&mut self, name: &str, kind: SymbolKind) -> Symbol {
        let is_bound_early = self.binds_routines_early;
        let declaration = || SymbolData { name: name.as_bytes().into(), kind, is_bound_early, ..SymbolData::default() };
        self.find(name.as_bytes()).unwrap_or_else(|| self.add(declaration()))
    }

    /// A new private name for a place in this file.
    pub fn label(&mut self, stem: &str) -> Symbol {
        let name = format!(".L{stem}{}", self.symbols.len()).as_bytes().into();
        self.add(SymbolData {
            name,
            binding: Binding::Temporary,
            is_direct: true,
            is_defined: true,
            ..SymbolData::default()
        })
    }

    pub fn add_read_only(&mut self, symbol: Symbol, align: Align, bytes: Vec<u8>, fixups: Vec<Fixup>) {
        let placement = Placement { section: Section::new(".rodata", SectionKind::ReadOnly), align };
        self.data.push(Data::new(Some(symbol), placement, bytes, fixups));
    }

    /// A private word that holds a symbol's address, for read-only data to refer to.
    pub fn pointer_to(&mut self, symbol: Symbol, bytes: u8) -> Symbol {
        if let Some(&pointer) = self.pointers.get(&symbol) {
            return pointer;
        }
        let pointer = self.label("ref");
        let fixup = Fixup { offset: 0, bytes, symbol, addend: 0, is_relative: false };
        let placement =
            Placement { section: Section::new(".data.rel.ro", SectionKind::Data), align: Align::of(bytes.into()) };
        self.data.push(Data::new(Some(pointer), placement, vec![0; bytes.into()], vec![fixup]));
        self.pointers.insert(symbol, pointer);
        pointer
    }

    /// Read-only bytes, stored once and aligned to their size.
    pub fn constant(&mut self, bytes: &[u8]) -> Symbol {
        if let Some(&symbol) = self.constants.get(bytes) {
            return symbol;
        }
        let symbol = self.label("CPI");
        let size = bytes.len().next_power_of_two();
        let mut padded = bytes.to_vec();
        padded.resize(size, 0);
        self.add_read_only(symbol, Align::of(size as u64), padded, Vec::new());
        self.constants.insert(bytes.into(), symbol);
        symbol
    }
}
