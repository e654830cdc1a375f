//! What the assembler and inline assembly need to know of an instruction set.

use super::Assembler;
use crate::mir::{PReg, RegSet, Ty};
use crate::prelude::*;

/// How far an instruction's text was understood.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Unknown,
    /// The mnemonic is known, but not with these operands.
    Misfit,
    Done,
}

/// What a letter of a constraint allows.
#[derive(Clone, Copy)]
pub enum Letter {
    General,
    Float,
    Among(RegSet),
    /// Any register of the x87 stack.
    Stacked,
    Memory,
    /// The constants that pass this test, at their width in bits.
    Number(fn(i64, u32) -> bool),
    /// A constant, or an address that the linker knows.
    Immediate,
}

/// An operand of inline assembly, once registers are allocated.
#[derive(Clone, Copy)]
pub enum Bound<'t> {
    Register(PReg, Ty),
    /// The low word and the high one.
    Pair(PReg, PReg),
    /// At the address in a register.
    Memory(PReg),
    /// At a symbol, as it is spelt.
    Near(&'t str),
    /// A number or a symbol, as it is spelt.
    Immediate(&'t str),
}

pub struct Dialect {
    /// What starts a comment.
    pub comments: &'static [&'static str],
    /// The size of `.word`.
    pub word_bytes: u8,
    /// Whether `.align 3` means eight bytes.
    pub aligns_by_power: bool,
    /// What fills gaps in code, the longest first.
    pub nops: &'static [&'static [u8]],
    /// The register of which a name, in lower case, is all or a part.
    pub register: fn(&str) -> Option<PReg>,
    /// Assembles a mnemonic, in lower case, with its operands.
    pub instruction: fn(&mut Assembler, &str, &str) -> Result<Outcome>,
    /// Tried in order where that fails. See `aliases.rs`.
    pub aliases: &'static [(&'static str, &'static str)],

    /// The target's own constraints, each row with several codes.
    pub letters: &'static [(&'static str, Letter)],
    /// The allocator's registers that overlap one which it does not know.
    pub overlapped: fn(PReg) -> RegSet,
    /// Writes an operand under a modifier, in Intel's syntax or not. `None` if that means nothing for it.
    pub spell: fn(Bound, Option<char>, bool) -> Option<String>,
    /// Whether a memory operand can name a symbol.
    pub addresses_symbols: bool,
    /// A template that copies the general register `${from}` to `${to}`.
    pub copy: &'static str,
    /// A template that sets `$0` to whether the condition `$c` holds; empty if there are no flags.
    pub read_flag: &'static str,
    /// The directives for the usual syntax and for Intel's, if there are two.
    pub syntaxes: [&'static str; 2],
}
