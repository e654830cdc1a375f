//! One row of the tables of requests, and the search for the row that refuses a name.

use crate::prelude::*;

spellings! {
    /// Where in the IR a request stands. The spellings are those of messages.
    Kind {
        Attribute = "attribute",
        Feature = "target feature",
        Processor = "processor",
        ModuleFlag = "module flag",
        Metadata = "metadata",
        Convention = "calling convention",
        TriplePart = "part of a triple",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The output does what it asks.
    Honoured,
    /// The output is right without looking at it.
    Harmless,
    Refused,
}

bitflags::bitflags! {
    /// Where a function attribute counts.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Places: u8 {
        const DEFINITIONS = 1;
        /// On a call, or on the function that it names.
        const CALLS = 1 << 1;
    }
}

pub struct Row {
    pub kind: Kind,
    /// Separated by spaces.
    pub names: &'static str,
    pub verdict: Verdict,
    /// How it is honoured, why it is harmless, or the way forward from a refusal.
    pub reason: &'static str,
    /// If set, these values are taken and all others are refused. For a feature they are others in the same list.
    pub values: Option<&'static str>,
    pub places: Places,
    /// Whether it concerns only code that is linked with other code, and so not a stand-alone module.
    pub needs_linker: bool,
}

impl Kind {
    const fn row(self, verdict: Verdict, names: &'static str, reason: &'static str) -> Row {
        Row { kind: self, names, verdict, reason, values: None, places: Places::DEFINITIONS, needs_linker: false }
    }

    pub const fn honoured(self, names: &'static str, how: &'static str) -> Row {
        self.row(Verdict::Honoured, names, how)
    }

    pub const fn harmless(self, names: &'static str, why: &'static str) -> Row {
        self.row(Verdict::Harmless, names, why)
    }

    pub const fn refused(self, names: &'static str, way_forward: &'static str) -> Row {
        self.row(Verdict::Refused, names, way_forward)
    }
}

impl Row {
    /// For an honoured row: the values that are honoured. For a refused one: those that ask for nothing.
    pub const fn taking(self, values: &'static str) -> Self {
        Self { values: Some(values), ..self }
    }

    pub const fn at(self, places: Places) -> Self {
        Self { places, ..self }
    }

    pub const fn when_linked(self) -> Self {
        Self { needs_linker: true, ..self }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.names.split_ascii_whitespace()
    }

    pub fn is_for(&self, kind: Kind, name: &str) -> bool {
        self.kind == kind && self.names().any(|known| known == name)
    }

    fn can_refuse(&self) -> bool {
        self.verdict == Verdict::Refused || self.values.is_some()
    }

    /// What to do about a refusal by this row.
    pub fn way_forward(&self) -> String {
        match (self.verdict, self.values) {
            (Verdict::Honoured, Some(values)) => format!("it can be: {}", list(values.split(' '))),
            _ => self.reason.to_owned(),
        }
    }
}

/// The rows that are in force for one module.
#[derive(Clone, Copy, Default)]
pub struct Rows {
    /// The target's own, which come before the shared ones.
    pub own: &'static [Row],
    pub is_linked: bool,
}

impl Rows {
    fn all(&self) -> impl Iterator<Item = &'static Row> + use<> {
        self.own.iter().chain(super::SHARED.iter().copied().flatten())
    }

    pub fn knows(&self, kind: Kind, name: &str) -> bool {
        self.all().any(|row| row.is_for(kind, name))
    }

    /// The row that refuses a request, if one does. `has_value` says whether the request has a given value.
    pub fn refusal(&self, kind: Kind, name: &str, has_value: impl Fn(&str) -> bool) -> Option<&'static Row> {
        // Few rows can refuse, so most of the names need not be looked at.
        let row = self.all().filter(|row| row.can_refuse()).find(|row| row.is_for(kind, name))?;
        let is_taken = row.values.is_some_and(|values| values.split(' ').any(has_value));
        let applies = self.is_linked || !row.needs_linker;
        (applies && !is_taken).then_some(row)
    }
}
