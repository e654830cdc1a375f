//! What a caller can ask for, and what that comes to for one module.

use crate::machine::{Selector, Settings};
use crate::object::FileType;
use crate::prelude::*;

/// How to compile. Start from [`Options::default`], and set fields or call [`Options::apply_flags`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// An architecture or a triple. By default the module's own, or else x86-64.
    pub target: Option<String>,
    /// The processor whose features may be used, as for `-mcpu`.
    pub cpu: Option<String>,
    /// Features to add or remove, such as `+avx2`.
    pub features: Vec<String>,
    /// From 0 to 3; 2 by default.
    pub opt_level: u8,
    /// How IR becomes generic machine IR.
    pub selector: Selector,
    /// What [`crate::compile`] makes.
    pub emit: FileType,
    /// The name that messages give the input.
    pub filename: String,
    /// The function that [`crate::trace`] follows; by default the first.
    pub function: Option<String>,
    /// The ids of optional rules to switch off.
    pub disabled_rules: Vec<String>,
    /// The passes that [`crate::optimize`] runs, in order. `default<O2>` stands for the whole optimiser.
    pub passes: Option<Vec<String>>,
    /// Of every input. By default C if its name ends in `.c`, and else IR.
    pub language: Option<Language>,
    /// More inputs to link with the first, each with its name.
    pub linked: Vec<(String, Vec<u8>)>,
    /// What `#include` can find besides the built-in headers, each with its path.
    pub headers: Vec<(String, Vec<u8>)>,
    /// Macros for C, each with its value.
    pub defines: Vec<(String, String)>,
    pub(crate) flags: Flags,
}

/// What an input is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// LLVM IR, as text.
    Llvm,
    /// C.
    C,
}

/// The flags that only the C front end reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CFlags {
    /// Its year, and whether it is GNU's dialect.
    pub standard: Option<(u16, bool)>,
    /// In order. One without a value is undefined.
    pub defines: Vec<(String, Option<String>)>,
    pub folders: Vec<String>,
    pub system_folders: Vec<String>,
    pub wraps: bool,
    pub allows_any_alias: bool,
    pub is_for_library: bool,
    pub has_debug_info: bool,
    /// The attribute that asks for a stack guard.
    pub protection: Option<crate::ir::Attr>,
}

/// The options that only flags can set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub c: CFlags,
    pub hides_warnings: bool,
    pub prints_ir: bool,
    pub is_static: bool,
    pub abi: Option<String>,
    /// As the module flag `Code Model` numbers it.
    pub code_model: Option<usize>,
    pub frame_pointer: Option<&'static str>,
    pub has_function_sections: bool,
    pub has_data_sections: bool,
    pub traps_on_null: bool,
    pub entries: Vec<String>,
    /// The URL by which the module names its source map.
    pub source_map: Option<String>,
    pub explains_declined: bool,
    pub is_greedy: Option<bool>,
    pub verifies: bool,
    pub is_intel_syntax: bool,
    pub shows_encoding: bool,
    pub min_jump_table: Option<u32>,
    pub inline_copy_limit: Option<u64>,
    pub usable_registers: Option<u8>,
    pub float_precision: Option<u32>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: None,
            cpu: None,
            features: Vec::new(),
            opt_level: 2,
            selector: Selector::Global,
            emit: FileType::default(),
            filename: "<input>".to_owned(),
            function: None,
            disabled_rules: Vec::new(),
            passes: None,
            language: None,
            linked: Vec::new(),
            headers: Vec::new(),
            defines: Vec::new(),
            flags: Flags::default(),
        }
    }
}

impl Options {
    pub(crate) fn language_of(&self, filename: &str) -> Language {
        self.language.unwrap_or(if filename.ends_with(".c") { Language::C } else { Language::Llvm })
    }

    pub(crate) fn settings(&self) -> Settings {
        let flags = &self.flags;
        Settings {
            opt_level: self.opt_level,
            selector: self.selector,
            is_position_independent: !flags.is_static,
            has_function_sections: flags.has_function_sections,
            has_data_sections: flags.has_data_sections,
            traps_on_null: flags.traps_on_null,
            maps_source: flags.source_map.is_some(),
            is_greedy: flags.is_greedy.unwrap_or(self.opt_level > 0),
            verifies: flags.verifies,
            is_intel_syntax: flags.is_intel_syntax,
            shows_encoding: flags.shows_encoding,
            min_jump_table: flags.min_jump_table,
            inline_copy_limit: flags.inline_copy_limit,
            usable_registers: flags.usable_registers,
            float_precision: flags.float_precision,
        }
    }
}
