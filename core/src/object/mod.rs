//! Output files: the symbols and data of a module, and the writers that turn them and its functions into bytes.

mod assembly;
mod eabi;
mod elf;
mod unwind;

pub use assembly::{AssemblyWriter, Label};
pub use eabi::{BuildAttribute, Eabi};
pub use elf::{ElfInfo, ElfWriter, Protection};

use crate::emit::Encoded;
use crate::ir::{Align, TlsModel, Visibility};
use crate::mir::Context;
use crate::prelude::*;
use crate::target::{Features, Machine};
use alloc::borrow::Cow;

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

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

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
    /// The alignment that the source states for it.
    pub align: Option<Align>,
    /// Where the source names it, for messages.
    pub position: u32,
}

impl SymbolData {
    pub fn display_name(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SectionKind {
    Text,
    ReadOnly,
    Data,
    Zero,
    ThreadData,
    ThreadZero,
    InitArray,
    FiniArray,
    Note,
    UnwindIndex,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Section {
    pub name: Cow<'static, [u8]>,
    pub kind: SectionKind,
    /// The comdat that it is kept or dropped with.
    pub group: Option<Symbol>,
    /// Whether the linker must keep it even if nothing refers to it.
    pub retained: bool,
}

impl Section {
    pub const fn new(name: &'static str, kind: SectionKind) -> Self {
        Self { name: Cow::Borrowed(name.as_bytes()), kind, group: None, retained: false }
    }
}

/// Where a function or a piece of data goes.
#[derive(Clone, Debug)]
pub struct Placement {
    pub section: Section,
    pub align: Align,
}

/// A field of `bytes` bytes that holds `symbol + addend`, less its own address if it is relative.
#[derive(Clone, Copy, Debug)]
pub struct Fixup {
    pub offset: u64,
    pub bytes: u8,
    pub symbol: Symbol,
    pub addend: i64,
    pub is_relative: bool,
}

#[derive(Clone, Debug)]
pub struct Data {
    /// None for an entry in a section that is only ever read as a whole.
    pub symbol: Option<Symbol>,
    pub placement: Placement,
    pub size: u64,
    /// The start of the contents; the rest is zero.
    pub bytes: Vec<u8>,
    /// In order of their offsets, each within `bytes`.
    pub fixups: Vec<Fixup>,
    /// In order too, and all before the first fixup.
    pub differences: Vec<Difference>,
}

impl Data {
    pub fn new(symbol: Option<Symbol>, placement: Placement, bytes: Vec<u8>, fixups: Vec<Fixup>) -> Self {
        Self { symbol, placement, size: bytes.len() as u64, bytes, fixups, differences: Vec::new() }
    }
}

/// Four bytes that already hold the distance between two labels. An assembler, which may lay code out differently,
/// has to compute it again.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub offset: u64,
    pub plus: Symbol,
    pub minus: Symbol,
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
    pub source_name: Option<Box<[u8]>>,
    /// Whether any function makes an atomic access.
    pub has_atomics: bool,
    /// What its functions may use, taken together.
    pub features: Features,
    binds_routines_early: bool,
    by_name: HashMap<Box<[u8]>, Symbol>,
    constants: HashMap<Box<[u8]>, Symbol>,
    pointers: HashMap<Symbol, Symbol>,
}

impl Unit {
    pub fn new(binds_routines_early: bool) -> Self {
        Self { binds_routines_early, ..Self::default() }
    }

    /// Adds a symbol. A local one whose name is taken gets a suffix.
    pub fn add(&mut self, mut data: SymbolData) -> Symbol {
        while self.by_name.contains_key(&data.name) && matches!(data.binding, Binding::Temporary | Binding::Local) {
            data.name = [&*data.name, format!(".{}", self.symbols.len()).as_bytes()].concat().into();
        }
        self.by_name.insert(data.name.clone(), self.symbols.next_key());
        self.symbols.push(data)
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
        let (pointer, fixup) = (self.label("ref"), Fixup { offset: 0, bytes, symbol, addend: 0, is_relative: false });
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
        let (symbol, size) = (self.label("CPI"), bytes.len().next_power_of_two());
        let mut padded = bytes.to_vec();
        padded.resize(size, 0);
        self.add_read_only(symbol, Align::of(size as u64), padded, Vec::new());
        self.constants.insert(bytes.into(), symbol);
        symbol
    }
}

/// The writer for a target that has physical registers.
pub fn native_writer(cx: &Context, machine: &'static dyn Machine, file_type: FileType) -> Result<Box<dyn Writer>> {
    match file_type {
        FileType::Assembly => Ok(Box::new(AssemblyWriter::new(cx, machine))),
        FileType::Object | FileType::Null => {
            Ok(Box::new(ElfWriter::new(cx, machine.elf(), machine.registers().stack_pointer)))
        }
        FileType::Wasm => Err(Diagnostic::new(
            Code::Usage,
            format_args!("{} code cannot go in a WebAssembly module", cx.target.name()),
        )),
    }
}

/// Makes one output file. It gets each function as soon as that is compiled, so that none need be kept.
pub trait Writer {
    fn function(&mut self, cx: &mut Context, encoded: &Encoded, placement: &Placement) -> Result;
    fn data(&mut self, unit: &Unit, data: &Data) -> Result;
    /// Runs after the last definition, for a format that needs more of the input than its symbols say.
    fn complete(&mut self, _module: &mut crate::ir::Module, _cx: &mut Context) -> Result {
        Ok(())
    }
    fn finish(self: Box<Self>, unit: &Unit) -> Result<Vec<u8>>;
}
