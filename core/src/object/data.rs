//! Sections, and the data that goes in them.

use super::{Part, Reference, Referent};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use alloc::borrow::Cow;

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
    /// These two are for tools, and are not loaded with the program.
    ToolData,
    ToolNote,
}

impl SectionKind {
    /// Whether it takes no room in the file.
    pub fn is_zero(self) -> bool {
        matches!(self, Self::Zero | Self::ThreadZero)
    }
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

    /// What another format has for it, if it is one of ELF's usual sections, whose names may go on after a dot.
    pub fn counterpart(&self, rows: &[(&str, &'static str)]) -> Option<&'static str> {
        let is_named = |stem: &str| matches!(self.name.strip_prefix(stem.as_bytes()), Some([] | [b'.', ..]));
        rows.iter().find(|row| is_named(row.0)).map(|row| row.1)
    }
}

/// Where a function or a piece of data goes.
#[derive(Clone, Debug)]
pub struct Placement {
    pub section: Section,
    pub align: Align,
}

impl Placement {
    pub fn at_least(&self, align: Align) -> Self {
        Self { align: self.align.max(align), section: self.section.clone() }
    }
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

impl Fixup {
    pub fn reference(&self) -> Reference {
        Referent::Symbol.by(if self.is_relative { Part::Distance(self.bytes) } else { Part::Absolute(self.bytes) })
    }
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
