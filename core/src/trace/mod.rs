//! Provenance and explanations. Knows nothing of IR or machines: stages hand it origins, rules and lines of text.
//!
//! Every instruction carries an [`Origin`], and whatever is made from it inherits that. Stages report decisions to
//! the [`Recorder`], and the driver takes a snapshot after each. Steps are completed by comparing snapshots, so
//! replaying a stage's steps always gives its lines, and [`whole`] orders them so that each leaves a whole program.

mod facts;
mod recorder;
mod rule;
mod snapshot;
mod whole;
pub mod wording;

pub use facts::{
    Allocation, Area, Block, Cases, Cluster, DagInput, DagNode, Definition, Edge, Facts, Field, LiveRange, Register,
    Relocation, Shuffle, span,
};
pub use recorder::{Interim, Origin, Recorder, Suspended};
pub use rule::Rule;
pub(crate) use rule::{explain, routine, rules};
pub use snapshot::{Draft, RULES};

use crate::diagnostic::{Message, Place};
use crate::prelude::*;
use alloc::sync::Arc;
use serde::Serialize;

/// The life of one function, stage by stage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// The version of this format, 1.
    pub schema: u32,
    /// The back end that was chosen: `x86_64`, `aarch64`, `armv7`, `riscv32`, `riscv64` or `wasm32`; empty if none was.
    pub target: &'static str,
    /// The function that was traced; empty if there is none.
    pub function: String,
    /// Every function that the module defines.
    pub functions: Vec<String>,
    /// The stages that were reached, in order.
    pub stages: Vec<Stage>,
    /// Why compilation stopped, if it did.
    pub errors: Vec<Message>,
    /// The warnings raised on the way.
    pub warnings: Vec<Message>,
}

/// A function as one stage left it, and how it got that way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// The name that `-stop-after` takes.
    pub id: &'static str,
    /// A name for people.
    pub title: &'static str,
    /// One for each instruction. Steps and later stages share them.
    pub lines: Vec<Arc<Line>>,
    /// Applied to the previous stage's lines, these give this stage's.
    pub steps: Vec<Step>,
    /// The control-flow graph, in the order of the lines. The first block is the entry.
    pub blocks: Vec<Block>,
    /// In the three stages of the selection DAG, block by block. Each node comes after its inputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dag: Option<Vec<DagNode>>,
    /// In the stage that gives values their registers or locals.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allocation: Option<Allocation>,
    /// In the stage that lays it out, from the highest address down.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<Vec<Area>>,
}

/// One instruction. It keeps its id for as long as stages leave it unchanged.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Line {
    /// Unique within the trace.
    pub id: u32,
    /// The name of its block; empty for a function's header.
    pub block: String,
    /// The instruction as it is printed.
    pub text: String,
    /// The lines of an earlier stage that it came from.
    pub parents: Vec<u32>,
    /// The input lines that it came from, counted from 1. Of more than 32, some are left out.
    pub source_lines: Vec<u32>,
    /// Where it came from in the C source, or where the `!dbg` of its IR points. The main place is first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub locations: Vec<Place>,
    /// Why it exists, where no input line asks for it: `prologue`, `spill`...
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<&'static str>,
    /// Its machine code, in the last stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<Vec<u8>>,
    /// The parts of `bytes`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Vec<Field>>,
    /// The rest of what is known of it.
    #[serde(flatten)]
    pub facts: Facts,
}

/// One rewrite or decision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The id of the rule.
    pub rule: &'static str,
    /// What happened and why, with the actual values.
    pub explanation: String,
    /// Whether nothing was decided, so that a view may fold it away.
    #[serde(skip_serializing_if = "core::ops::Not::not")]
    pub routine: bool,
    /// The id of the line that it is about.
    pub at: u32,
    /// The lines that it took away.
    pub removed: Vec<Arc<Line>>,
    /// The lines that it made. A later step of the same stage may take one away again.
    pub added: Vec<Arc<Line>>,
    /// How the cases were grouped, if it lowers a `switch`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clusters: Vec<Cluster>,
}
