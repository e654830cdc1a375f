//! What a final instruction does with its own operands, as a formula: `eax = eax + 4`.
//!
//! A target lists a template for each family of mnemonics. In it, `{d}` is the first operand, `{a}` and `{b}` are the
//! last two, `{1}` to `{3}` count from the second, and `{c}` is the condition. So `{d} = {a} + {b}` serves an
//! instruction that overwrites its first input as well as one that does not.

use super::Context;
use crate::mir::{InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::wording::series;

/// Mnemonics, separated by spaces, and their template.
pub type Templates = &'static [(&'static str, &'static str)];

/// `None` if no template is for this mnemonic, or it names an operand that is not there.
pub fn fill(templates: Templates, mnemonic: &str, operands: &[String], condition: &str) -> Option<String> {
    let (_, template) = templates.iter().find(|row| row.0.split(' ').any(|name| name == mnemonic))?;
    let from_end = |place: usize| operands.get(operands.len().checked_sub(place)?);
    let piece = |(index, piece): (usize, &'static str)| match piece {
        _ if index % 2 == 0 => Some(piece),
        "c" => Some(condition),
        "d" => operands.first().map(String::as_str),
        "a" => from_end(2).map(String::as_str),
        "b" => from_end(1).map(String::as_str),
        _ => operands.get(piece.parse::<usize>().ok()?).map(String::as_str),
    };
    template.split(['{', '}']).enumerate().map(piece).collect()
}

impl Context {
    /// Without a template, it says which registers are read and written.
    #[cold]
    pub fn effect(&self, inst: InstRef) -> Option<String> {
        self.isa.effect(self, inst).or_else(|| {
            let name = |reg: Reg| Some(self.isa.register_name(reg.physical()?).to_owned());
            let input = |operand: &Operand| match operand {
                Operand::Memory(_) => Some("memory".to_owned()),
                _ => name(operand.reg()?),
            };
            let mut inputs: Vec<String> = inst.inputs().iter().filter_map(input).collect();
            inputs.dedup();
            match (series(inst.results().filter_map(name)), series(inputs)) {
                (results, inputs) if results.is_empty() && inputs.is_empty() => None,
                (results, inputs) if results.is_empty() => Some(format!("works on {inputs}")),
                (results, inputs) if inputs.is_empty() => Some(format!("writes {results}")),
                (results, inputs) => Some(format!("writes {results}, from {inputs}")),
            }
        })
    }
}
