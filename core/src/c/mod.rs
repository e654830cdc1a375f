//! The C front end: takes the text of one translation unit, and gives a module of IR.
//!
//! ```text
//! preprocess -> parse, with types and constants -> lower
//! ```
//!
//! It knows a target only as a row of [`platform`], and nothing of machine IR. Time and memory grow in step with the
//! text and with what its macros make, which is limited. No recursion goes deeper than the limits on nesting.

mod address;
mod layout;
mod lexer;
mod library;
mod literal;
mod lower;
mod operator;
mod parse;
mod passing;
mod platform;
mod preprocess;
mod real;
mod story;
mod token;
mod tree;
mod types;

pub use platform::Platform;
pub use preprocess::Headers;
pub use story::{Story, rules};

use crate::diagnostic::SourceMap;
use crate::ir::Module;
use crate::prelude::*;

/// How deep brackets, statements, declarators and macro arguments may nest.
const MAX_NESTING: u32 = 256;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// Of the standard.
    pub year: u16,
    pub is_gnu: bool,
}

impl Dialect {
    fn version(self) -> Option<u32> {
        let month = [(1999, 1), (2011, 12), (2017, 10), (2023, 11)].into_iter().find(|row| row.0 == self.year)?.1;
        Some(100 * u32::from(self.year) + month)
    }
}

/// Gives the contents of the file at a path, if there is one.
pub type ReadFile<'r> = &'r dyn Fn(&str) -> Option<Vec<u8>>;

pub struct Config<'c> {
    pub platform: &'static Platform,
    pub triple: &'c str,
    pub data_layout: &'c str,
    /// The names of the processor's features.
    pub features: &'c [&'static str],
    pub dialect: Dialect,
    /// In order. A macro without a value is undefined.
    pub defines: &'c [(String, Option<String>)],
    /// Files that `#include` finds without asking the host.
    pub headers: &'c [(String, Vec<u8>)],
    pub read: Option<ReadFile<'c>>,
    /// Whether signed overflow wraps around.
    pub wraps: bool,
    pub optimizes: bool,
    pub has_debug_info: bool,
    /// The attribute that asks for a stack guard.
    pub protection: Option<crate::ir::Attr>,
    pub tags_aliases: bool,
    /// Whether another file's definition may take the place of this one's, as in a shared library.
    pub is_for_library: bool,
    /// Whether anyone will read the IR.
    pub names_values: bool,
    pub is_traced: bool,
}

/// What one input is compiled with.
pub struct Session<'r, 's> {
    pub config: Config<'r>,
    pub sources: &'r mut SourceMap<'s>,
    pub headers: &'r mut Headers,
    /// Gets what a trace needs of each input.
    pub stories: &'r mut Vec<Story>,
    pub errors: &'r mut Vec<Diagnostic>,
    pub warnings: &'r mut Vec<Diagnostic>,
}

impl<'s> Session<'_, 's> {
    pub fn preprocess(&mut self, filename: &str, text: &[u8], out: &mut Vec<u8>) -> Result {
        preprocess::run(self, filename, text).map(|tokens| tokens.print(out))
    }

    /// Gives nothing if it has added errors to the session's.
    pub fn compile(&mut self, filename: &str, text: &[u8]) -> Result<Option<Module<'s>>> {
        let earlier = self.errors.len();
        let tokens = preprocess::run(self, filename, text)?;
        let unit = parse::run(self, tokens);
        if self.errors.len() > earlier {
            return Ok(None);
        }
        let spans = self.config.is_traced.then(|| story::add_spans(&unit, self.sources)).transpose()?;
        let module = lower::run(self, &unit, filename, spans)?;
        self.stories.extend(spans.map(|spans| Story::new(unit, spans)));
        Ok((self.errors.len() == earlier).then_some(module))
    }
}

/// "1 argument", "2 arguments".
fn count_of(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
