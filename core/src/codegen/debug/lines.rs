//! The line table. In assembly it is `.file` and `.loc` directives, from which an assembler makes its own.

use super::{Marker, address};
use crate::ir::Module;
use crate::ir::debug::Node;
use crate::object::assembly::string;
use crate::prelude::*;
use gimli::write::{FileId, LineProgram, LineString};

/// Holds from the instruction at `index` on.
pub struct Row {
    index: usize,
    file: Option<Node>,
    pub line: u32,
    column: u16,
    pub ends_prologue: bool,
}

fn small<T: TryFrom<i128>>(module: &Module, node: Node, field: &str) -> Option<T> {
    module.number(node, field)?.try_into().ok()
}

impl Row {
    /// For the prologue.
    pub fn opening(module: &mut Module, subprogram: Node) -> Self {
        let line = small(module, subprogram, "scopeLine").or(small(module, subprogram, "line")).unwrap_or(0);
        Self { index: 0, file: module.link(subprogram, "file"), line, column: 0, ends_prologue: false }
    }

    pub fn at(module: &mut Module, location: Node, index: usize) -> Self {
        let file = module.link(location, "scope").and_then(|scope| module.link(scope, "file"));
        let line = small(module, location, "line").unwrap_or(0);
        Self { index, file, line, column: small(module, location, "column").unwrap_or(0), ends_prologue: false }
    }

    pub fn is_like(&self, other: &Self) -> bool {
        (self.file, self.line, self.column) == (other.file, other.line, other.column)
    }
}

pub struct LineTable {
    pub program: LineProgram,
    /// The entry for each `DIFile`, and its number.
    files: HashMap<Option<Node>, (FileId, usize)>,
    numbers: HashMap<FileId, usize>,
    /// Those for the files that assembly has not been told of.
    directives: String,
}

/// Its folder and its name.
pub fn path(module: &Module, file: Option<Node>) -> [Vec<u8>; 2] {
    let part = |field| module.text_of(file?, field);
    [part("directory").unwrap_or_default(), part("filename").unwrap_or(b"<unknown>".to_vec())]
}

impl LineTable {
    pub fn new(module: &Module, main: Option<Node>, encoding: gimli::Encoding) -> Self {
        let [folder, name] = path(module, main).map(LineString::String);
        let program = LineProgram::new(encoding, Default::default(), folder, None, name, None);
        let mut table =
            Self { program, files: Default::default(), numbers: Default::default(), directives: String::new() };
        table.file(module, main);
        table
    }

    pub fn file(&mut self, module: &Module, file: Option<Node>) -> (FileId, usize) {
        if let Some(&known) = self.files.get(&file) {
            return known;
        }
        let [folder, name] = path(module, file);
        let directory = match folder.is_empty() {
            true => self.program.default_directory(),
            false => self.program.add_directory(LineString::String(folder.clone())),
        };
        let id = self.program.add_file(LineString::String(name.clone()), directory, None);
        let next = self.numbers.len();
        let number = *self.numbers.entry(id).or_insert(next);
        if number == next {
            put!(self.directives, "\t.file\t{number} {} {}\n", string(&folder), string(&name));
        }
        self.files.insert(file, (id, number));
        (id, number)
    }

    pub fn take_directives(&mut self) -> String {
        core::mem::take(&mut self.directives)
    }

    /// A debugger stops only where a new line starts.
    pub fn add(&mut self, module: &Module, rows: &[Row], marker: &mut Marker) {
        let encoded = &mut marker.cx.encoded;
        marker.start.inspect(|&start| self.program.begin_sequence(Some(address(start, 0))));
        let mut last = None;
        for &Row { index, file, line, column, ends_prologue } in rows {
            let (id, number) = self.file(module, file);
            let is_statement = line > 0 && (last.replace((id, line)) != Some((id, line)) || ends_prologue);
            if marker.start.is_none() {
                let mark = if ends_prologue { " prologue_end" } else { "" };
                let mut text = self.take_directives();
                put!(text, "\t.loc\t{number} {line} {column}{mark} is_stmt {}\n", u8::from(is_statement));
                encoded.locations.push((index, text));
                continue;
            }
            let row = self.program.row();
            row.address_offset = encoded.starts[index].into();
            row.file = id;
            row.line = line.into();
            row.column = column.into();
            row.is_statement = is_statement;
            row.prologue_end = ends_prologue;
            self.program.generate_row();
        }
        if marker.start.is_some() {
            self.program.end_sequence(encoded.bytes.len() as u64);
        }
    }
}
