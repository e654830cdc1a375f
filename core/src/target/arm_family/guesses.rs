//! The operands that both Arm instruction sets write alike.

use crate::machine::assembler::fields::{Guess, decimal};
use crate::machine::assembler::{Assembler, Cursor};
use crate::mir::Operand;
use crate::prelude::*;

pub fn shared<'t>(assembler: &mut Assembler, text: Cursor<'t>, all: &mut Vec<Guess<'t>>) {
    for (synonym, name, code) in [("cs", "hs", 2), ("cc", "lo", 3)] {
        let mut rest = text;
        all.extend(rest.eat(synonym).then(|| Guess::spelt(Operand::Condition(code), name, rest)));
    }
    let mut rest = text;
    if rest.eat("[") {
        let lane = assembler.number(&mut rest).filter(|_| rest.eat("]"));
        return all.extend(lane.map(|lane| Guess::spelt(Operand::Imm(lane), format!("[{lane}]"), rest)));
    }
    rest.eat("#");
    let mut after_zero = rest;
    if after_zero.eat("0") && after_zero.0.starts_with('.') {
        all.push(Guess::spelt(Operand::Imm(0), "#0", after_zero));
    }
    if let Some(float) = rest.0.contains('.').then(|| decimal(&mut rest)).flatten() {
        let both = [float.to_bits().cast_signed(), (float as f32).to_bits().into()];
        all.extend(both.map(|bits| Guess::spelt(Operand::Imm(bits), format!("#{float:?}"), rest)));
    }
}
