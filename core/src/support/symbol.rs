//! A symbol's handle, and the properties that IR, machine code and object files all speak of.

use crate::prelude::*;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

keywords! {
    #[derive(Default)]
    Visibility { #[default] Default = "default", Hidden = "hidden", Protected = "protected" }
}

keywords! {
    /// How code finds a thread-local variable.
    TlsModel {
        GeneralDynamic = "generaldynamic", LocalDynamic = "localdynamic",
        InitialExec = "initialexec", LocalExec = "localexec",
    }
}

impl TlsModel {
    /// Whether the variable is at a fixed distance from the thread pointer, so that no call is needed.
    pub fn is_static(self) -> bool {
        matches!(self, Self::InitialExec | Self::LocalExec)
    }

    /// The one of two that assumes more, and so is faster.
    pub fn or_faster(self, other: Self) -> Self {
        let fastest_first = [Self::LocalExec, Self::InitialExec, Self::LocalDynamic];
        fastest_first.into_iter().find(|&model| model == self || model == other).unwrap_or(Self::GeneralDynamic)
    }
}
