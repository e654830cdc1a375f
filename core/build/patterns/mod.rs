//! Turns a target's selection patterns into Rust. `src/machine/patterns/mod.rs` describes the notation.
//!
//! [`syntax`] reads them, [`check`] finds unused variables and patterns that can never win, and [`generate`] writes the
//! tables. Only the crate itself knows its opcodes, matchers, registers and features. So each such word becomes a
//! constant that looks itself up as the crate compiles, and fails with the word's file, line and column.

mod check;
mod generate;
mod syntax;

use std::fmt;

pub struct SourceFile {
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'s> {
    file: &'s str,
    line: usize,
    column: usize,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

pub struct Table {
    pub rust: String,
}

/// The table, or every fault as `file:line:column: text`.
pub fn compile(files: &[SourceFile]) -> Result<Table, Vec<String>> {
    let mut errors = Vec::new();
    let patterns = syntax::read(files, &mut errors);
    check::run(&patterns, &mut errors);
    if errors.is_empty() { Ok(Table { rust: generate::rust(&patterns) }) } else { Err(errors) }
}
