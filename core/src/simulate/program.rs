//! A compiled module that has yet to be placed, with what a person who steps through it wants to know.

use crate::diagnostic::{Location as SourceLocation, Message};
use crate::machine::semantics::Processor;
use crate::machine::{Abi, Isa, Location, Registers};
use crate::mir::{Features, PReg, Ty};
use crate::object::{Data, Relocation, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use serde::Serialize;

/// Where the first function goes.
pub const TEXT: u64 = 0x10_0000;

pub struct Program {
    pub(crate) isa: &'static dyn Isa,
    pub(crate) abi: &'static dyn Abi,
    pub(crate) registers: &'static Registers,
    pub(crate) processor: &'static Processor,
    pub(crate) features: Features,
    pub(crate) contents: Contents,
    pub(crate) unit: Unit,
    pub(crate) imports: Vec<Import>,
    /// How the library calls the program: with three pointers, for an integer.
    pub(crate) callback: Calling,
    pub(crate) entry: Option<(Symbol, Calling)>,
    /// Whether it writes code on its stack.
    pub(crate) has_trampolines: bool,
    /// The name and the text of each source.
    pub(crate) files: Vec<(String, Vec<u8>)>,
    pub interface: Interface,
}

/// What the compiler has handed over, piece by piece.
#[derive(Default)]
pub struct Contents {
    pub text: Vec<u8>,
    /// With offsets into the text.
    pub relocations: Vec<Relocation>,
    pub labels: Vec<(Symbol, u64)>,
    pub data: Vec<Data>,
    /// These three are in the order of their addresses.
    pub functions: Vec<Function>,
    pub sites: Vec<Site>,
    pub globals: Vec<(Symbol, Variable)>,
    /// The text of all instructions.
    pub listing: String,
}

/// What the C library must know before the program is placed.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Interface {
    pub triple: &'static str,
    pub pointer_bytes: u32,
    /// The functions and the variables that the program uses but does not define.
    pub functions: Vec<Prototype>,
    pub variables: Vec<String>,
    /// The functions that it could start at, and the one that was asked for.
    pub exports: Vec<String>,
    pub entry: Option<Entry>,
    pub warnings: Vec<Message>,
}

#[derive(Serialize)]
pub struct Prototype {
    pub name: String,
    /// A letter for each value, as a wasm module's custom section has them. `L` is a wider one.
    pub params: String,
    pub result: String,
    /// For a variadic function, how many general and float registers may hold further arguments.
    pub unnamed: [usize; 2],
}

#[derive(Serialize)]
pub struct Entry {
    pub result: Parameter,
    pub params: Vec<Parameter>,
}

#[derive(Serialize)]
pub struct Parameter {
    #[serde(rename = "type")]
    pub ty: String,
    pub passing: &'static str,
}

pub struct Import {
    pub symbol: Symbol,
    pub calling: Calling,
}

/// Where the values of a call travel.
#[derive(Default)]
pub struct Calling {
    pub params: Vec<Carried>,
    pub results: Vec<Carried>,
    pub stack_bytes: u64,
    /// For a variadic function, the registers that its named parameters leave.
    pub unnamed: Option<Vec<PReg>>,
}

/// A value's type, and the place and size of each of its pieces, lowest first.
#[derive(Clone)]
pub struct Carried {
    pub ty: Ty,
    pub pieces: Vec<(Location, u32)>,
}

pub struct Function {
    pub name: String,
    pub start: u64,
    pub end: u64,
    /// The parts of its frame, but for what the prologue saves.
    pub areas: Vec<Area>,
    /// The named parameters that arrive in one register.
    pub params: Vec<(PReg, String)>,
}

pub struct Area {
    /// `local`, `canary`, `spill`, `temporary`, `outgoing`, `saved` or `return-address`.
    pub kind: &'static str,
    /// From the stack pointer before the call.
    pub offset: i64,
    pub variable: Variable,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    /// Empty if it has none.
    pub name: String,
    pub size: u64,
    /// `integer`, `float` or `pointer`, for a scalar or an array of them; else `bytes`.
    pub format: &'static str,
    /// The lengths of an array, outermost first.
    pub lengths: Vec<u64>,
}

impl Variable {
    pub fn plain(name: &str, size: u64, format: &'static str) -> Self {
        Self { name: name.to_owned(), size, format, lengths: Vec::new() }
    }

    /// What the `bytes` at `offset` are called, if they are all of it or one of its elements.
    pub fn part(&self, offset: u64, bytes: u64) -> Option<String> {
        let mut name = self.name.clone();
        let mut size = self.size;
        let mut offset = offset;
        for &length in &self.lengths {
            size = size.checked_div(length).filter(|&size| size > 0)?;
            put!(name, "[{}]", offset / size);
            offset %= size;
        }
        (offset == 0 && bytes == size && !self.name.is_empty()).then_some(name)
    }
}

/// One line of assembly.
pub struct Site {
    pub address: u32,
    /// Where its text ends in the listing.
    pub text_end: u32,
    /// Where it came from, as the compiler counts.
    pub position: u32,
    pub place: Place,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Place {
    pub file: u32,
    pub line: u32,
    pub column: u32,
}

impl Program {
    pub(crate) fn word_bytes(&self) -> u32 {
        self.interface.pointer_bytes
    }

    pub(crate) fn function_at(&self, address: u64) -> Option<&Function> {
        let functions = &self.contents.functions;
        functions[..functions.partition_point(|function| function.start <= address)]
            .last()
            .filter(|own| address < own.end)
    }

    /// The index of the site that holds an address.
    pub(crate) fn site_at(&self, address: u64) -> Option<usize> {
        self.function_at(address)?;
        self.contents.sites.partition_point(|site| u64::from(site.address) <= address).checked_sub(1)
    }

    pub(crate) fn place_at(&self, address: u64) -> Option<Place> {
        self.site_at(address).map(|index| self.contents.sites[index].place)
    }

    pub(crate) fn text_of(&self, site: usize) -> &str {
        let Contents { sites, listing, .. } = &self.contents;
        let start = site.checked_sub(1).map_or(0, |before| sites[before].text_end);
        &listing[start as usize..sites[site].text_end as usize]
    }

    /// From a place to the end of its line.
    pub(crate) fn locate(&self, Place { file, line, column }: Place) -> SourceLocation {
        let (name, text) = &self.files[file as usize];
        let own = text.split(|&byte| byte == b'\n').nth(line as usize - 1).unwrap_or_default();
        let line_text = String::from_utf8_lossy(own.trim_ascii_end()).into_owned();
        let length = (line_text.encode_utf16().count() as u32 + 1).saturating_sub(column).max(1);
        SourceLocation { file: name.clone(), line, column, length, line_text }
    }
}
