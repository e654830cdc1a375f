//! What assembly that was written by hand has put in one section.

use super::{CodeInfo, Placement, Relocation, Section, SectionKind};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};

pub struct Fragment {
    pub placement: Placement,
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
    /// Each with its offset.
    pub labels: Vec<(u32, Symbol)>,
    pub procedures: Vec<Procedure>,
}

impl Default for Fragment {
    fn default() -> Self {
        Self {
            placement: Placement { section: Section::new(".text", SectionKind::Text), align: Align::ONE },
            bytes: Vec::new(),
            relocations: Vec::new(),
            labels: Vec::new(),
            procedures: Vec::new(),
        }
    }
}

impl Fragment {
    /// Code is aligned like a function.
    pub fn placed(&self, code: &CodeInfo) -> Placement {
        let is_code = self.placement.section.kind == SectionKind::Text;
        self.placement.at_least(if is_code { code.function_align } else { Align::ONE })
    }
}

/// A stretch of code that an unwinder is told about.
#[derive(Default)]
pub struct Procedure {
    pub start: u32,
    pub end: u32,
    pub can_unwind: bool,
    /// Each with the offset from `start` at which it comes to hold.
    pub rules: Vec<(u32, Cfi<u16>)>,
    /// A word that points at the personality routine, and that routine's table.
    pub personality: Option<Symbol>,
    pub table: Option<Symbol>,
}
