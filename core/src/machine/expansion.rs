//! The rows that say what an operation becomes when no pattern covers it. The legalizer reads them.

use super::formulas::Formula;
use super::{Builder, Convention};
use crate::mir::{Features, G, InstRef, Reg, Ty};
use crate::prelude::*;
use crate::trace::Rule;

/// The values that stand for an instruction's results, or that hold one wide value.
pub type Parts = SmallVec<[Reg; 4]>;

pub enum Action {
    Formula(&'static Formula),
    /// A formula for integers that do not fill their registers: `R` is the type that does, and the input after the
    /// instruction's own is the number of spare bits.
    Padded(&'static Formula),
    /// Calls this routine with the instruction's inputs.
    Routine(&'static str, Convention),
    /// Builds the results, or returns `None` without having built anything.
    Custom(fn(&mut dyn Builder, InstRef) -> Option<Parts>),
}

pub struct Expansion {
    pub ops: &'static [G],
    /// `None` for the legalizer's general one.
    pub rule: Option<&'static Rule>,
    /// A test of the instruction's type and of its first result's.
    pub types: fn(Ty, Ty) -> bool,
    pub native: Option<G>,
    pub needing: Features,
    pub lacking: Features,
    pub is_strict: bool,
    pub action: Action,
    /// How a formula goes about it, as a clause that follows "so".
    pub method: &'static str,
}

pub const fn expand(ops: &'static [G], action: Action) -> Expansion {
    Expansion {
        ops,
        rule: None,
        types: |_, _| true,
        native: None,
        needing: Features::NONE,
        lacking: Features::NONE,
        is_strict: false,
        action,
        method: "it is computed from simpler operations",
    }
}

impl Expansion {
    pub const fn on(self, types: fn(Ty, Ty) -> bool) -> Self {
        Self { types, ..self }
    }

    /// Only where the target has an instruction for `op` on the same type.
    pub const fn given(self, op: G) -> Self {
        Self { native: Some(op), ..self }
    }

    /// Only in functions that have this feature.
    pub const fn needing(self, needing: Features) -> Self {
        Self { needing, ..self }
    }

    /// Only in functions that do not have this feature.
    pub const fn lacking(self, lacking: Features) -> Self {
        Self { lacking, ..self }
    }

    /// Only for a constrained operation, where no arm of a `select` may raise an exception that is not taken.
    pub const fn strict(self) -> Self {
        Self { is_strict: true, ..self }
    }

    pub const fn by(self, method: &'static str) -> Self {
        Self { method, ..self }
    }

    pub const fn because(self, rule: &'static Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }
}
