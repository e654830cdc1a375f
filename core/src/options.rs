//! What a caller can ask for, and what that comes to for one module.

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
    /// The passes that [`crate::optimize`] runs, in order, of `verify`, `mem2reg` and `instcombine`.
    pub passes: Option<Vec<String>>,
    pub(crate) flags: Flags,
}

/// The two ways from IR to generic machine IR. All later stages are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Selector {
    /// One instruction at a time, as LLVM's GlobalISel does it.
    #[default]
    Global,
    /// Through a selection DAG for each block.
    Dag,
}

/// The options that only flags can set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub is_static: bool,
    pub traps_on_null: bool,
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
        let (target, cpu, features, emit, function, disabled_rules, passes, flags) = Default::default();
        Self {
            target,
            cpu,
            features,
            opt_level: 2,
            selector: Selector::Global,
            emit,
            filename: "<input>".to_owned(),
            function,
            disabled_rules,
            passes,
            flags,
        }
    }
}

/// The options as the stages read them.
#[derive(Clone, Copy)]
pub struct Settings {
    pub opt_level: u8,
    pub selector: Selector,
    pub is_position_independent: bool,
    pub traps_on_null: bool,
    pub is_greedy: bool,
    pub verifies: bool,
    pub is_intel_syntax: bool,
    pub shows_encoding: bool,
    pub min_jump_table: Option<u32>,
    pub inline_copy_limit: Option<u64>,
    pub usable_registers: Option<u8>,
    pub float_precision: Option<u32>,
}

impl Settings {
    pub fn new(options: &Options) -> Self {
        let Flags {
            is_static,
            is_greedy,
            verifies,
            is_intel_syntax,
            shows_encoding,
            min_jump_table,
            inline_copy_limit,
            usable_registers,
            float_precision,
            ..
        } = options.flags;
        let (opt_level, is_greedy) = (options.opt_level, is_greedy.unwrap_or(options.opt_level > 0));
        Self {
            opt_level,
            selector: options.selector,
            is_position_independent: !is_static,
            traps_on_null: options.flags.traps_on_null,
            is_greedy,
            verifies,
            is_intel_syntax,
            shows_encoding,
            min_jump_table,
            inline_copy_limit,
            usable_registers,
            float_precision,
        }
    }
}
