//! The condition flags. No operand names them, so the instruction tables say who reads and who writes them.
//!
//! A pattern sets the flags and reads them within its own instructions. While verifying, the selector marks each such
//! pair, and after every later stage the nearest writer before a marked reader must still be a marked one.

use crate::machine::{Context, Effects, RegisterIsa};
use crate::mir::{G, InstFlags, InstRef, Sequence};
use crate::prelude::*;
use core::ops::Range;

fn effects(machine: &dyn RegisterIsa, inst: InstRef) -> Effects {
    match inst.op {
        G::Machine if inst.flags.contains(InstFlags::CALL) => machine.effects(inst) | Effects::WRITES_FLAGS,
        G::Machine => machine.effects(inst),
        G::Assembly => Effects::WRITES_FLAGS,
        _ => Effects::empty(),
    }
}

/// Each instruction in `range` that reads the flags, with the last before it that writes them.
fn readers(machine: &dyn RegisterIsa, code: &Sequence, range: Range<usize>) -> Vec<(usize, Option<usize>)> {
    let mut found = Vec::new();
    let mut writer = None;
    for index in range {
        let effects = effects(machine, code.get(index));
        if effects.contains(Effects::READS_FLAGS) {
            found.push((index, writer));
        }
        if effects.contains(Effects::WRITES_FLAGS) {
            writer = Some(index);
        }
    }
    found
}

/// Marks the pairs among the instructions that one pattern has just made.
pub fn mark(cx: &mut Context, range: Range<usize>) {
    let Some(machine) = cx.isa.with_registers() else { return };
    for (reader, writer) in readers(machine, &cx.func.code, range) {
        let Some(writer) = writer else {
            let text = cx.show_inst(cx.func.code.get(reader), false);
            return cx.fail(Diagnostic::internal(format_args!("`{text}` reads flags that its pattern does not set")));
        };
        cx.func.code.insts[reader].flags |= InstFlags::SHARES_FLAGS;
        cx.func.code.insts[writer].flags |= InstFlags::SHARES_FLAGS;
    }
}

/// The first instruction of a block that reads other flags than were meant for it.
pub fn misled(cx: &Context, block: Range<usize>) -> Option<usize> {
    let code = &cx.func.code;
    let is_marked = |index: usize| code.insts[index].flags.contains(InstFlags::SHARES_FLAGS);
    let pairs = readers(cx.isa.with_registers()?, code, block);
    let (reader, _) =
        pairs.into_iter().find(|&(reader, writer)| is_marked(reader) && !writer.is_some_and(is_marked))?;
    Some(reader)
}
