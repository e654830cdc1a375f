//! The end of the combiner, which needs to know how often each node is used: dead nodes, and extending loads.

use super::{Dag, Kind, NodeId, producer};
use crate::machine::Context;
use crate::mir::{Def, G, Operand};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional DEAD = "dag.dead", "A node that nothing uses, and that has no effect, is dropped.";
    optional EXTENDING_LOAD = "dag.extending-load", "A load whose only user extends it does the extension itself.";
    required CHAIN = "dag.chain", "A token factor with one chain left is that chain.";
}

pub fn run(cx: &mut Context, dag: &mut Dag, uses: &mut Vec<u32>) {
    refill(uses, dag.nodes.len(), 0);
    let drops = cx.recorder.allows(&DEAD);
    // Users come later, in their own graph or in another, so a node's count is complete when it is reached.
    for place in (0..dag.order.len()).rev() {
        let id = dag.order[place];
        let node = &dag.nodes[id];
        let is_needed = node.is_dead || uses[id.index()] > 0 || node.has_effects() || node.inst.op == G::Phi;
        if drops && !is_needed && node.inst.defs > 0 {
            cx.origin = node.inst.origin;
            explain!(cx, DEAD, "Nothing uses `{}`.", dag.show(cx, id));
            dag.nodes[id].is_dead = true;
        }
        if !dag.nodes[id].is_dead {
            dag.inst(id)
                .args()
                .filter_map(|value| producer(&cx.func, value))
                .for_each(|input| uses[input.index()] += 1);
        }
    }
    let extends = cx.recorder.allows(&EXTENDING_LOAD);
    for place in 0..dag.order.len() {
        let id = dag.order[place];
        mend_chains(cx, dag, id);
        if extends && matches!(dag.nodes[id].inst.op, G::ZExt | G::SExt) && !dag.nodes[id].is_dead {
            extend_load(cx, dag, id, uses);
        }
    }
    dag.order.retain(|&id| !dag.nodes[id].is_dead);
    dag.find_ranges();
}

/// Chains a node to what its dead predecessors were chained to. Those have been mended already.
fn mend_chains(cx: &mut Context, dag: &mut Dag, id: NodeId) {
    let is_dead = |&chain: &NodeId| dag.nodes[chain].is_dead;
    if !dag.chains(id).iter().any(is_dead) {
        return;
    }
    let past_dead = |&chain: &NodeId| if is_dead(&chain) { dag.chains(chain)[0] } else { chain };
    let mut chains: SmallVec<[NodeId; 8]> = dag.chains(id).iter().map(past_dead).collect();
    chains.order_by(|&item| item);
    chains.dedup();
    // Whatever another of them follows need not be named.
    if let [first, ref others @ ..] = *chains
        && others.iter().any(|&other| dag.nodes[first].kind == Kind::EntryToken || dag.chains(other) == [first])
    {
        chains.remove(0);
    }
    if dag.nodes[id].kind == Kind::TokenFactor && chains.len() == 1 {
        cx.origin = dag.nodes[id].inst.origin;
        explain!(cx, CHAIN, "Of the chains that {id} joined, only {} is left.", chains[0]);
        dag.nodes[id].is_dead = true;
    }
    dag.set_chains(id, &chains);
}

fn extend_load(cx: &mut Context, dag: &mut Dag, id: NodeId, uses: &[u32]) {
    let extension = dag.inst(id);
    let can_extend = |&load: &NodeId| {
        let node = &dag.nodes[load];
        node.kind == Kind::Operation && node.is_plain_load() && uses[load.index()] == 1 && node.inst.ty.is_int()
    };
    let Some(load) = producer(&cx.func, extension.arg(0)).filter(can_extend) else { return };
    let op = extension.op;
    let result = extension.def(0);
    let narrow = extension.ty;
    cx.origin = cx.recorder.join(dag.nodes[load].inst.origin, extension.origin);
    explain!(
        cx,
        EXTENDING_LOAD,
        "Only {id} uses {load}, so the load itself extends its {narrow} to {}.",
        cx.func.ty(result)
    );
    let node = &mut dag.nodes[load];
    node.kind = Kind::ExtendingLoad(op);
    node.inst.origin = cx.origin;
    dag.operands[node.operands.start as usize] = Operand::def(result);
    cx.func.values[result].def = Def::Inst(load.0);
    dag.nodes[id].is_dead = true;
}
