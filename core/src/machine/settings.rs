//! The options as the stages read them.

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

/// The options as the stages read them.
#[derive(Clone, Copy)]
pub struct Settings {
    pub opt_level: u8,
    pub selector: Selector,
    pub is_position_independent: bool,
    pub has_function_sections: bool,
    pub has_data_sections: bool,
    pub traps_on_null: bool,
    pub maps_source: bool,
    pub is_greedy: bool,
    pub verifies: bool,
    pub is_intel_syntax: bool,
    pub shows_encoding: bool,
    pub min_jump_table: Option<u32>,
    pub inline_copy_limit: Option<u64>,
    pub usable_registers: Option<u8>,
    pub float_precision: Option<u32>,
}
