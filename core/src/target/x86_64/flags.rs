//! Drops a comparison whose flags are already set, by arithmetic or by the same comparison.

use super::instructions::{CONDITIONS, X, row};
use crate::mir::*;
use crate::target::peephole::SAME_FLAGS;
use crate::trace::explain;

/// How many instructions may lie between the two comparisons.
const WINDOW: usize = 6;

fn opcode(inst: &Inst) -> Option<X> {
    (inst.op == G::Machine).then(|| row(inst.machine).opcode)
}

/// Before the user of a comparison is appended: removes the comparison, if it came last and tells nothing new.
pub fn drop_needless_comparison(cx: &mut Context, user: &[Operand]) {
    let Some(&Operand::Condition(code)) = user.iter().find(|operand| matches!(operand, Operand::Condition(_))) else {
        return;
    };
    let mut earlier = cx.func.code.range(cx.func.code.current_range()).rev();
    let Some(comparison) = earlier.next().filter(|last| matches!(opcode(last), Some(X::Cmp | X::Test))) else { return };
    let registers = || comparison.operands.iter().filter_map(|operand| operand.reg());
    let keeps_flags = |inst: &InstRef| {
        matches!(opcode(inst), Some(X::Mov | X::Movzb | X::Lea | X::Setcc | X::Cmov))
            && !inst.results().any(|written| registers().any(|read| read == written))
    };
    let Some(setter) = earlier.take(WINDOW).find(|inst| !keeps_flags(inst)) else { return };
    let is_same = (setter.op, setter.machine, setter.operands)
        == (comparison.op, comparison.machine, comparison.operands)
        && !comparison.operands.iter().any(|operand| matches!(operand, Operand::Memory(_)));
    // Arithmetic sets the zero and sign flags by its result, as a test does, but not the others.
    let has_tested =
        matches!(opcode(&setter), Some(X::Add | X::Sub | X::And | X::Or | X::Xor | X::Inc | X::Dec | X::Neg))
            && opcode(&comparison) == Some(X::Test)
            && comparison.operands.iter().all(|operand| setter.defs == 1 && operand.reg() == Some(setter.def(0)))
            && matches!(CONDITIONS[usize::from(code)], "e" | "ne" | "s" | "ns");
    if (is_same || has_tested) && setter.ty == comparison.ty && cx.recorder.allows(&SAME_FLAGS) {
        let name = cx.target.mnemonic(setter.machine);
        explain!(cx, SAME_FLAGS, "The flags are still those of the `{name}` above, so nothing needs comparing.");
        cx.func.code.pop();
    }
}
