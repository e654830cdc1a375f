//! A statement of inline assembly, apart from the registers that its instruction has.

use super::{Function, G, InstRef, Operand, PReg, Ty};
use crate::prelude::*;

/// What `$0`, `$1` and so on stand for. An index is that of one of the instruction's operands.
#[derive(Clone)]
pub enum Binding {
    Register(usize, Ty),
    /// The low word and the high one.
    Pair(usize, usize),
    /// A register that the allocator does not hand out.
    Named(PReg, Ty),
    /// The memory that a register points at, or that a symbol names.
    Memory(usize),
    Near(String),
    Immediate(String),
    Label(usize),
    /// The same text under any modifier.
    Verbatim(String),
}

#[derive(Clone, Default)]
pub struct Assembly {
    pub template: String,
    pub is_intel: bool,
    /// Templates in the usual syntax that move operands to their registers, and results from theirs.
    pub before: String,
    pub after: String,
    pub bindings: Vec<Binding>,
    /// All three templates with their operands filled in, once those are final.
    pub text: Option<String>,
}

impl Function {
    /// Where an instruction's statement is in the function's list, if it has one.
    pub fn assembly_index(inst: InstRef) -> Option<usize> {
        need(inst.op == G::Assembly)?;
        if let Operand::Imm(index) = *inst.inputs().first()? { Some(index as usize) } else { None }
    }

    pub fn assembly(&self, inst: InstRef) -> Option<&Assembly> {
        self.assemblies.get(Self::assembly_index(inst)?)
    }
}
