//! Drops a comparison whose answer the flags hold already, by what the instruction tables say of the flags.

use super::peephole::SAME_FLAGS;
use super::{Context, Effects, RegisterIsa};
use crate::mir::{G, InstFlags, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::{Rule, explain};

/// What a target adds to its table's columns.
pub struct Comparisons {
    pub machine: &'static dyn RegisterIsa,
    /// How many instructions are looked back over.
    pub window: usize,
    /// The register that a comparison tests against zero, if that is what it does.
    pub tested: fn(InstRef) -> Option<Reg>,
    /// The conditions that only look at the zero and sign flags, which arithmetic sets as a test would.
    pub result_conditions: &'static [&'static str],
    /// The form of an instruction that also tests its result, on a target where that is a choice; and the rule for it.
    pub testing_form: fn(InstRef) -> Option<(u16, &'static Rule)>,
}

impl Comparisons {
    /// Before `user` is appended: removes the last instruction, if it is a comparison that tells nothing new.
    pub fn drop_needless(&self, cx: &mut Context, user: &[Operand]) -> Option<()> {
        let condition = user.iter().rev().find_map(|operand| match *operand {
            Operand::Condition(code) => cx.isa.info().conditions.get(usize::from(code)),
            _ => None,
        })?;
        let code = &cx.func.code;
        let mut earlier = code.current_range();
        let comparison = code.get(earlier.next_back()?);
        need(cx.optimizes() && self.effects(comparison)?.contains(Effects::COMPARES))?;
        let index = earlier.rev().take(self.window).find(|&index| !self.is_transparent(code.get(index), comparison))?;
        let setter = code.get(index);
        let effects = self.effects(setter)?;

        let reads_memory = comparison.operands.iter().any(|operand| matches!(operand, Operand::Memory(_)));
        let is_same = (setter.machine, setter.operands) == (comparison.machine, comparison.operands) && !reads_memory;
        let made_tested = setter.defs == 1 && (self.tested)(comparison) == Some(setter.def(0));
        let could_tell = made_tested && self.result_conditions.contains(condition);
        let (opcode, rule) = if is_same || could_tell && effects.contains(Effects::TESTS_RESULT) {
            (setter.machine, &SAME_FLAGS)
        } else {
            (self.testing_form)(setter).filter(|_| could_tell)?
        };
        need(setter.ty == comparison.ty && cx.recorder.allows(rule))?;
        self.merge_into(cx, index, opcode, rule)
    }

    fn effects(&self, inst: InstRef) -> Option<Effects> {
        (inst.op == G::Machine).then(|| self.machine.effects(inst))
    }

    /// Whether an instruction leaves alone the flags, and all that the comparison reads.
    fn is_transparent(&self, inst: InstRef, comparison: InstRef) -> bool {
        let is_compared = |reg: Reg| comparison.operands.iter().any(|operand| operand.reg() == Some(reg));
        let keeps_flags = |effects: Effects| {
            effects.intersects(Effects::PURE | Effects::ACCESS) && !effects.contains(Effects::WRITES_FLAGS)
        };
        self.effects(inst).is_some_and(keeps_flags) && !inst.results().any(is_compared)
    }

    /// Makes the instruction at `index`, with this opcode, stand for the last one too.
    fn merge_into(&self, cx: &mut Context, index: usize, opcode: u16, rule: &'static Rule) -> Option<()> {
        let comparison = cx.func.code.insts.pop()?;
        let setter = cx.func.code.insts[index];
        let user = cx.origin;
        let name = cx.isa.mnemonic(opcode);
        if opcode == setter.machine {
            cx.origin = comparison.origin;
            explain!(cx, *rule, "The flags are still those of the `{name}` above, so nothing needs comparing.");
            cx.origin = user;
        } else {
            cx.origin = cx.recorder.join(setter.origin, comparison.origin);
            explain!(cx, *rule, "Only equality with zero is asked, which `{name}` tells without a `cmp`.");
            cx.func.code.insts[index].machine = opcode;
            cx.func.code.insts[index].origin = core::mem::replace(&mut cx.origin, user);
        }
        cx.func.code.insts[index].flags |= comparison.flags & InstFlags::SHARES_FLAGS;
        Some(())
    }
}
