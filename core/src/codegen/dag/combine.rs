//! The `dag-combine` stage: tries the [`folds`] on each node, inputs first, and then drops what is left unused.
//!
//! A fold replaces a node by a value that exists, or rewrites it in place on older inputs. So the order of the nodes
//! holds, and one sweep reaches the fixed point.

use super::folds::{self, FOLDS, Fold, Site, Verdict};
use super::{Dag, Kind, NodeId, build, prune, span};
use crate::machine::Context;
use crate::mir::{Function, G, Operand};
use crate::prelude::*;
use crate::trace::{Rule, explain, rules};

rules! {
    required REWIRE = "dag.rewire", "The node now reads what replaced its inputs.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, folds::RULES, prune::RULES];

/// How often one node may be rewritten in place. Each time it moves to older inputs, so more would only be slower.
const MAX_REWRITES: usize = 4;

#[derive(Default)]
pub struct Combiner {
    /// The folds that are switched on, by opcode.
    folds: Vec<Vec<&'static Fold>>,
    uses: Vec<u32>,
}

impl Combiner {
    pub fn run(&mut self, cx: &mut Context, dag: &mut Dag) -> Result {
        if self.folds.is_empty() {
            let allowed = || FOLDS.iter().filter(|fold| cx.recorder.allows(fold.rule));
            self.folds = G::ALL.iter().map(|&op| allowed().filter(|fold| (fold.is_root)(op)).collect()).collect();
        }
        let shares = cx.recorder.allows(&build::SHARE);
        for place in 0..dag.order.len() {
            let id = dag.order[place];
            let mut has_changed = dag.rewire(&cx.func, id);
            for _ in 0..MAX_REWRITES {
                if dag.nodes[id].is_dead || !self.fold(cx, dag, id, has_changed) {
                    break;
                }
                has_changed = true;
            }
            let node = &dag.nodes[id];
            if shares && has_changed && node.kind == Kind::Operation && !node.is_dead && !node.has_effects() {
                dag.share(cx, id);
            }
        }
        prune::run(cx, dag, &mut self.uses);
        dag.draw(cx, false);
        Ok(())
    }

    /// Applies the first fold that fits.
    fn fold(&self, cx: &mut Context, dag: &mut Dag, id: NodeId, has_new_inputs: bool) -> bool {
        let inst = dag.inst(id);
        if inst.defs != 1 || dag.nodes[id].has_effects() || dag.nodes[id].kind == Kind::CopyToReg {
            return false;
        }
        let mut site = Site { cx, dag, id, inst, has_new_inputs };
        let attempt = |fold: &&'static Fold| Some((fold.rule, (fold.apply)(&mut site)?));
        let Some((rule, (verdict, reason))) = self.folds[inst.op as usize].iter().find_map(attempt) else {
            return false;
        };
        let result = inst.def(0);
        let before = if cx.recorder.is_on() { dag.show(cx, id) } else { String::new() };
        cx.origin = inst.origin;
        match verdict {
            Verdict::Is(value) => {
                explain!(cx, *rule, "`{before}` is {}, as {reason}.", dag.show_value(cx, value));
                cx.func.alias(result, value);
                dag.nodes[id].is_dead = true;
            }
            Verdict::Becomes(inst, inputs) => {
                let operands = [Operand::def(result)].into_iter().chain(inputs.into_iter().map(Operand::from));
                dag.set_operands(id, inst, &operands.collect::<SmallVec<[Operand; 3]>>());
                explain!(cx, *rule, "`{before}` becomes `{}`, as {reason}.", dag.show(cx, id));
                dag.nodes[id].inst.origin = cx.origin;
            }
        }
        true
    }
}

impl Dag {
    /// Points a node's inputs at what replaced them. Returns whether any was replaced.
    fn rewire(&mut self, func: &Function, id: NodeId) -> bool {
        let mut has_changed = false;
        for operand in &mut self.operands[span(&self.nodes[id].operands)] {
            operand.map_uses(|value| {
                let current = func.resolve(value);
                has_changed |= current != value;
                current
            });
        }
        has_changed
    }
}
