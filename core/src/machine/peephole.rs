//! Merges each final instruction with one shortly before it, for targets whose loads and stores do nothing else.
//!
//! A target says which two can become one. This module finds them, and checks that one can move to the other.

use super::{Context, Effects, RegisterIsa};
use crate::mir::{Address, Base, G, Inst, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::{Rule, explain, rules};

rules! {
    optional PAIR = "peephole.pair", "Two loads or stores of neighbouring addresses become one of a pair.";
    optional POST_INDEX = "peephole.post-index", "A load or store also does the addition that steps its address.";
    optional SAME_FLAGS = "peephole.same-flags", "A comparison is dropped if the flags still hold its answer.";
}

/// How many instructions are looked back over.
const WINDOW: usize = 6;

/// What an instruction does beyond what its operands show.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Plain,
    /// Loads its results from, or stores its inputs to, the address in its last operand.
    Access,
    /// Adds an immediate, times this sign, to a register.
    Step(i64),
    /// Sets the flags from its operands alone.
    Compare,
    SetsFlags,
    /// Nothing moves past it.
    Barrier,
}

type Merged = (Inst, SmallVec<[Operand; 4]>);

pub struct Peepholes {
    pub machine: &'static dyn RegisterIsa,
    /// Whether an access at this address leaves its base alone, and would mean the same somewhere else in the code.
    pub is_plain: fn(Address) -> bool,
    /// 1 for an addition and -1 for a subtraction, of the width of an address.
    pub step: fn(InstRef) -> Option<i64>,
    /// One access for two alike, of which the first has the lower address.
    pub pair: fn(InstRef, InstRef) -> Option<Inst>,
    /// Whether the first sets the flags as the comparison that is second would, given the same inputs.
    pub compares_as: fn(InstRef, InstRef) -> bool,
    /// The mode of an address that is used before its offset is added to its base.
    pub post_index: u8,
    pub is_encodable: fn(&Inst, &[Operand]) -> bool,
}

fn address(access: InstRef) -> Option<Address> {
    let Some(&Operand::Memory(address)) = access.operands.last() else { return None };
    (matches!(address.base(), Base::Reg(_)) && address.index().is_none() && address.mode == 0).then_some(address)
}

fn mentions(inst: InstRef, reg: Reg) -> bool {
    let mut is_found = inst.results().any(|result| result == reg);
    inst.inputs().iter().for_each(|input| input.for_each_use(|used| is_found |= used == reg));
    is_found
}

/// Whether two accesses are known to touch different bytes.
fn are_apart(a: InstRef, b: InstRef) -> bool {
    let end =
        |access: InstRef, at: Address| at.offset + access.ty.bytes().max(4) as i32 * (access.operands.len() as i32 - 1);
    let (Some(first), Some(second)) = (address(a), address(b)) else { return false };
    first.base() == second.base() && (end(a, first) <= second.offset || end(b, second) <= first.offset)
}

impl Peepholes {
    fn role_of(&self, inst: InstRef) -> Role {
        if inst.op != G::Machine || inst.has_effects() {
            return Role::Barrier;
        }
        let effects = self.machine.effects(inst);
        match inst.operands.last() {
            Some(&Operand::Memory(at)) if effects.contains(Effects::ACCESS) && (self.is_plain)(at) => Role::Access,
            _ if effects.contains(Effects::COMPARES) => Role::Compare,
            _ if effects.contains(Effects::WRITES_FLAGS) => Role::SetsFlags,
            // Patterns that move the stack pointer name it as an input.
            _ if !effects.contains(Effects::PURE) || inst.defs == 0 => Role::Barrier,
            _ => (self.step)(inst).map_or(Role::Plain, Role::Step),
        }
    }

    fn can_exchange(&self, a: InstRef, b: InstRef) -> bool {
        let is_independent = match (self.role_of(a), self.role_of(b)) {
            (Role::Access, Role::Access) => a.defs > 0 && b.defs > 0 || are_apart(a, b),
            (Role::Compare | Role::SetsFlags, Role::Compare | Role::SetsFlags) => false,
            _ => true,
        };
        is_independent && !a.results().any(|reg| mentions(b, reg)) && !b.results().any(|reg| mentions(a, reg))
    }

    fn paired(&self, earlier: InstRef, later: InstRef) -> Option<Merged> {
        let (&[first, _], &[second, _]) = (earlier.operands, later.operands) else { return None };
        let at = address(earlier)?;
        let next = address(later)?;
        let is_alike = (earlier.machine, earlier.ty.bytes(), earlier.ty.is_int(), at.base())
            == (later.machine, later.ty.bytes(), later.ty.is_int(), next.base());
        let depends = earlier.results().any(|result| mentions(later, result));
        need(is_alike && !depends && at.offset.abs_diff(next.offset) == later.ty.bytes())?;
        Some(match at.offset < next.offset {
            true => ((self.pair)(earlier, later)?, smallvec![first, second, Operand::Memory(at)]),
            false => ((self.pair)(later, earlier)?, smallvec![second, first, Operand::Memory(next)]),
        })
    }

    fn stepped(&self, access: InstRef, step: InstRef, sign: i64) -> Option<Merged> {
        let &[Operand::Def(base, _), Operand::Use(source, _), Operand::Imm(amount)] = step.operands else {
            return None;
        };
        let mut at = address(access)?;
        let values = access.operands.split_last()?.1;
        let moves_base = values.iter().any(|value| value.reg() == Some(base));
        need(source == base && at.base() == Base::Reg(base) && at.offset == 0 && !moves_base)?;
        at.offset = i32::try_from(sign * amount).ok()?;
        Some((access.inst, values.iter().copied().chain([Operand::Memory(at.with_mode(self.post_index))]).collect()))
    }

    fn merged(&self, earlier: InstRef, later: InstRef, roles: (Role, Role)) -> Option<(&'static Rule, Merged)> {
        let is_same = || (earlier.machine, earlier.ty, earlier.operands) == (later.machine, later.ty, later.operands);
        let has_compared = || {
            let keeps_inputs = !earlier.results().any(|result| mentions(later, result));
            (self.compares_as)(earlier, later) && earlier.inputs() == later.operands && keeps_inputs
        };
        let (rule, merged) = match roles {
            (Role::Access, Role::Access) => (&PAIR, self.paired(earlier, later)?),
            (Role::Access, Role::Step(sign)) => (&POST_INDEX, self.stepped(earlier, later, sign)?),
            (Role::Compare, Role::Compare) if is_same() => (&SAME_FLAGS, (earlier.inst, earlier.operands.into())),
            (Role::SetsFlags, Role::Compare) if has_compared() => {
                (&SAME_FLAGS, (earlier.with_flags(later.flags), earlier.operands.into()))
            }
            _ => return None,
        };
        (self.is_encodable)(&merged.0, &merged.1).then_some((rule, merged))
    }

    /// The instruction to merge the block's last with, and whether the result takes that one's place or the last's.
    fn find(&self, cx: &Context) -> Option<(usize, bool, &'static Rule, Merged)> {
        let code = &cx.func.code;
        let mut before = code.blocks().next_back()?.1;
        let last = before.next_back()?;
        let later = code.get(last);
        let role = self.role_of(code.get(last));
        need(matches!(role, Role::Access | Role::Step(_) | Role::Compare))?;
        let window = before.rev().take(WINDOW).map(|index| (index, self.role_of(code.get(index))));
        window.take_while(|entry| entry.1 != Role::Barrier).find_map(|(index, other)| {
            let earlier = code.get(index);
            let (rule, merged) =
                self.merged(earlier, later, (other, role)).filter(|found| cx.recorder.allows(found.0))?;
            let can_pass = |inst| code.range(index + 1..last).all(|other| self.can_exchange(inst, other));
            // What lies between two comparisons may read the flags.
            let rises = can_pass(later);
            (rises || role != Role::Compare && can_pass(earlier)).then_some((index, rises, rule, merged))
        })
    }

    /// Merges the last instruction so far with an earlier one of its block, if it can.
    pub fn merge_last(&self, cx: &mut Context) {
        let Some((index, rises, rule, (inst, operands))) = cx.optimizes().then(|| self.find(cx)).flatten() else {
            return;
        };
        let earlier = cx.func.code.insts[index];
        cx.origin = cx.recorder.join(earlier.origin, cx.origin);
        let reason = match rule.id {
            id if id == PAIR.id => {
                "The two addresses are neighbours, and nothing between the accesses depends on their order"
            }
            id if id == POST_INDEX.id => {
                "An access can step its base register afterwards, and nothing in between reads that"
            }
            _ => "The flags still hold the answer of the same comparison",
        };
        explain!(cx, *rule, "{reason}, so one `{}` does the work of both.", cx.isa.mnemonic(inst.machine));
        cx.func.code.insts.pop();
        cx.push(inst, &operands);
        if rises {
            cx.func.code.insts.swap_remove(index);
        } else {
            cx.func.code.insts.remove(index);
        }
    }
}
