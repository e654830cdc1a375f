//! Finds the node that equals a new one: the same operation on the same inputs and chain, in the same graph.

use super::{Dag, Node, NodeId, build};
use crate::machine::Context;
use crate::mir::{Def, Function, G, Operand, Reg};
use crate::prelude::*;
use core::hash::{BuildHasher, Hash, Hasher as _};

/// Each use of a constant is a value of its own, so constants are compared by what they hold.
fn is_same_value(func: &Function, a: Reg, b: Reg) -> bool {
    let parts = func.parts(a);
    let others = func.parts(b);
    let has_same_parts =
        || parts.len() == others.len() && parts.iter().zip(others).all(|(&a, &b)| is_same_value(func, a, b));
    a == b
        || func.is_floating(a)
            && func.ty(a) == func.ty(b)
            && (func.def(a) == func.def(b) || !parts.is_empty() && has_same_parts())
}

fn hash_value(func: &Function, value: Reg) -> i64 {
    match func.def(value) {
        Def::Const(number) => number,
        Def::Symbol(symbol, offset) => i64::from(symbol.as_u32()) << 32 ^ i64::from(offset),
        Def::Slot(slot, offset) => i64::from(slot.as_u32()) << 32 ^ i64::from(offset),
        Def::Composite(..) => func
            .parts(value)
            .iter()
            .fold(0, |sum: i64, &part| sum.wrapping_mul(31).wrapping_add(hash_value(func, part))),
        Def::Undef => 0,
        _ => value.as_u32().into(),
    }
}

impl Dag {
    fn hash(&self, func: &Function, id: NodeId) -> u32 {
        let inst = self.inst(id);
        let mut state = Hasher::default().build_hasher();
        (self.nodes[id].graph, inst.op as u8, inst.ty, self.chains(id).first().map_or(0, |chain| chain.0))
            .hash(&mut state);
        inst.args().for_each(|value| state.write_i64(hash_value(func, value)));
        state.finish() as u32
    }

    fn are_equal(&self, func: &Function, a: NodeId, b: NodeId) -> bool {
        let head = |id| {
            let Node { kind, graph, inst, is_dead, .. } = &self.nodes[id];
            (*kind, *graph, *is_dead, inst.op, inst.ty, inst.machine, inst.flags, inst.align, self.chains(id))
        };
        let first = self.inst(a).operands;
        let second = self.inst(b).operands;
        let is_same = |pair: (&Operand, &Operand)| match pair {
            (&Operand::Def(a, _), &Operand::Def(b, _)) => func.ty(a) == func.ty(b),
            (&Operand::Use(a, _), &Operand::Use(b, _)) => is_same_value(func, a, b),
            (a, b) => a == b,
        };
        head(a) == head(b) && first.len() == second.len() && first.iter().zip(second).all(is_same)
    }

    /// Replaces a node that has no effects by an earlier one that equals it, if there is one.
    pub(super) fn share(&mut self, cx: &mut Context, id: NodeId) -> bool {
        // A phi has its inputs in other blocks.
        if self.nodes[id].inst.op == G::Phi {
            return false;
        }
        let hash = self.hash(&cx.func, id);
        let Some(twin) = self.shared.find(hash, |other| other < id && self.are_equal(&cx.func, other, id)) else {
            self.shared.insert(hash, id.index());
            return false;
        };
        if cx.recorder.is_on() {
            let sentence = format!("The graph already has `{}`, so that is used again.", self.show(cx, twin));
            let step = cx.recorder.step(&build::SHARE, self.nodes[id].inst.origin, sentence);
            self.nodes[twin].inst.origin = cx.recorder.join(self.nodes[twin].inst.origin, step);
        }
        self.inst(id).results().zip(self.inst(twin).results()).for_each(|(own, other)| cx.func.alias(own, other));
        self.nodes[id].is_dead = true;
        true
    }
}
