//! The binary format's building blocks (WebAssembly Core Specification, section 5.5), and the numbering of functions
//! and types that objects and modules share.

use super::relocation::TYPE_INDEX;
use super::{Contents, Function, types};
use crate::object::{Relocation, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use gimli::leb128::write::Leb128;

pub mod section {
    pub const CUSTOM: u8 = 0;
    pub const TYPE: u8 = 1;
    pub const IMPORT: u8 = 2;
    pub const FUNCTION: u8 = 3;
    pub const TABLE: u8 = 4;
    pub const MEMORY: u8 = 5;
    pub const GLOBAL: u8 = 6;
    pub const EXPORT: u8 = 7;
    pub const START: u8 = 8;
    pub const ELEMENT: u8 = 9;
    pub const CODE: u8 = 10;
    pub const DATA: u8 = 11;
    pub const TAG: u8 = 13;
}

/// What is imported or exported.
#[derive(Clone, Copy)]
pub enum Extern {
    Function,
    Table,
    Memory,
    Global,
    Tag,
}

pub const FUNCREF: u8 = 0x70;
pub const PAGE_BYTES: u64 = 1 << 16;

pub fn unsigned(out: &mut Vec<u8>, number: u64) {
    match u8::try_from(number) {
        Ok(byte @ ..0x80) => out.push(byte),
        _ => out.extend_from_slice(Leb128::unsigned(number).bytes()),
    }
}

pub fn signed(out: &mut Vec<u8>, number: i64) {
    out.extend_from_slice(Leb128::signed(number).bytes());
}

/// A number in LEB128, stretched to five bytes.
pub fn padded(number: i64) -> [u8; 5] {
    [0, 7, 14, 21, 28].map(|shift| (number >> shift & 0x7F) as u8 | if shift < 28 { 0x80 } else { 0 })
}

#[derive(Default)]
pub struct Bytes(pub Vec<u8>);

impl Bytes {
    pub fn module() -> Self {
        Self(b"\0asm\x01\0\0\0".to_vec())
    }

    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub fn number(&mut self, number: impl TryInto<u64>) -> &mut Self {
        unsigned(&mut self.0, number.try_into().unwrap_or(0));
        self
    }

    pub fn signed(&mut self, number: i64) -> &mut Self {
        signed(&mut self.0, number);
        self
    }

    pub fn sized(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.number(bytes.as_ref().len()).raw(bytes.as_ref())
    }

    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) -> &mut Self {
        let items: Vec<T> = items.into_iter().collect();
        self.number(items.len());
        items.into_iter().for_each(|item| write(self, item));
        self
    }

    /// The constant expression for an `i32`.
    pub fn offset(&mut self, number: u64) -> &mut Self {
        self.raw(&[0x41]).signed(i64::from(number as i32)).raw(&[0x0B])
    }

    /// A section or subsection. Returns where its contents start.
    pub fn section(&mut self, id: u8, write: impl FnOnce(&mut Self) -> &mut Self) -> usize {
        let mut contents = Self::default();
        write(&mut contents);
        self.raw(&[id]).sized(&contents.0).0.len() - contents.0.len()
    }
}

/// Numbers things in the order in which they first appear.
#[derive(Default)]
pub struct Numbering {
    pub order: Vec<Symbol>,
    numbers: HashMap<Symbol, u32>,
}

impl Numbering {
    pub fn add(&mut self, symbol: Symbol) -> u32 {
        *self.numbers.entry(symbol).or_insert_with(|| {
            self.order.push(symbol);
            self.order.len() as u32 - 1
        })
    }

    pub fn get(&self, symbol: Symbol) -> Option<u32> {
        self.numbers.get(&symbol).copied()
    }

    pub fn of(&self, symbol: Symbol) -> u32 {
        self.numbers[&symbol]
    }
}

impl FromIterator<Symbol> for Numbering {
    fn from_iter<I: IntoIterator<Item = Symbol>>(symbols: I) -> Self {
        let mut numbering = Self::default();
        symbols.into_iter().for_each(|symbol| _ = numbering.add(symbol));
        numbering
    }
}

pub fn patch(body: &mut [u8], relocation: &Relocation, number: i64) {
    body[relocation.offset as usize..][..5].copy_from_slice(&padded(number));
}

impl Contents {
    /// The functions, with `imports` first; and the types that they and indirect calls have.
    pub fn number(&self, imports: &[Symbol]) -> (Numbering, Numbering) {
        let functions: Numbering = imports.iter().copied().chain(self.functions.iter().map(|own| own.symbol)).collect();
        let called =
            self.functions.iter().flat_map(|function| &function.relocations).filter(|entry| entry.kind == TYPE_INDEX);
        let types = functions.order.iter().map(|function| self.types[function]).chain(called.map(|entry| entry.symbol));
        let types = types.collect();
        (functions, types)
    }
}

pub fn type_section(out: &mut Bytes, unit: &Unit, numbered: &Numbering) {
    out.section(section::TYPE, |out| {
        out.list(&numbered.order, |out, &ty| {
            out.raw(&[0x60]);
            for letters in types::sides(unit, ty) {
                out.list(letters, |out, &letter| _ = out.raw(&[types::value_code(letter)]));
            }
        })
    });
}

/// Writes the code section. Returns where its contents start, and where each body does within those.
pub fn code_section(out: &mut Bytes, functions: &[Function]) -> (usize, Vec<usize>) {
    let mut starts = Vec::new();
    let start = out.section(section::CODE, |out| {
        out.list(functions, |out, function| starts.push(out.sized(&function.body).0.len() - function.body.len()))
    });
    (start, starts)
}

pub fn custom_sections(out: &mut Bytes, contents: &Contents) {
    for (name, bytes) in &contents.custom_sections {
        out.section(section::CUSTOM, |out| out.sized(name).raw(bytes));
    }
}
