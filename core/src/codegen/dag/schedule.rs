//! The `dag-schedule` stage: puts each graph's nodes in an order, and emits them as generic machine IR.
//!
//! The order of the source is kept unless it needs many registers. Then a list scheduler works upwards from the
//! terminator, always taking the ready node with the lowest Sethi-Ullman number, and the better order wins.
//!
//! No node crosses a call or another effect but a plain store. Any node may yet become a library call or a trap, which
//! must neither land among a call's stack arguments nor come before an effect that preceded it.

use super::pressure::Gauge;
use super::{Dag, Graph, Kind, NodeId};
use crate::machine::Context;
use crate::mir::{Def, G, Inst, Operand, Slot};
use crate::prelude::*;
use crate::trace::{explain, routine, rules};
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;

rules! {
    required EMIT = "dag.emit", "A node becomes the generic instruction that does the same.";
    required LINK = "dag.link", "Tokens and copies only tie nodes together, so they become no instruction.";
    optional PRESSURE = "dag.pressure", "Nodes are reordered where that keeps fewer values in registers at once.";
}

#[derive(Clone, Copy, Default)]
struct Unit {
    /// Nodes move only among those with the same number.
    region: u32,
    /// How many registers it takes to compute the node and its inputs, if none of them were shared.
    need: u32,
    /// The edges into it from nodes that have no place yet.
    waiting: u32,
}

#[derive(Default)]
pub struct Scheduler {
    gauge: Gauge,
    units: Vec<Unit>,
    /// Each with when it became ready, so that ties go depth first.
    ready: BinaryHeap<(u32, Reverse<u32>, u32, NodeId)>,
    order: Vec<NodeId>,
}

impl Scheduler {
    pub fn run(&mut self, cx: &mut Context, dag: &mut Dag) -> Result {
        if cx.recorder.allows(&PRESSURE) {
            self.gauge.start(cx);
            refill(&mut self.units, dag.nodes.len(), Unit::default());
            (0..dag.graphs.len()).for_each(|graph| self.relieve(cx, dag, graph));
        }
        dag.draw(cx, true);
        cx.func.code.clear();
        for graph in &dag.graphs {
            cx.func.code.start_block(graph.block);
            dag.order[graph.nodes.clone()].iter().for_each(|&id| emit(cx, dag, id));
        }
        cx.func.resolve_all();
        Ok(())
    }

    fn relieve(&mut self, cx: &mut Context, dag: &mut Dag, graph: usize) {
        let Graph { block, root, ref nodes, .. } = dag.graphs[graph];
        let range = nodes.clone();
        let source = &dag.order[nodes.clone()];
        if self.gauge.is_trivial(source.len()) {
            return;
        }
        let before = self.gauge.measure(cx, dag, source);
        if before.excess == 0 {
            return;
        }
        self.number(cx, dag, source);
        self.list(cx, dag, source);
        let after = self.gauge.measure(cx, dag, &self.order);
        if after.excess < before.excess && after.peak < before.peak {
            cx.origin = dag.nodes[root].inst.origin;
            explain!(
                cx,
                PRESSURE,
                "In source order, {block} needs {} registers at once. In this order it needs {}.",
                before.peak,
                after.peak
            );
            dag.nodes[root].inst.origin = cx.origin;
            dag.order[range].copy_from_slice(&self.order);
        }
    }

    fn number(&mut self, cx: &Context, dag: &Dag, source: &[NodeId]) {
        let mut region = 1;
        for &id in source {
            let mut needs: SmallVec<[u32; 4]> =
                dag.value_inputs(&cx.func, id).map(|input| self.units[input.index()].need).collect();
            needs.order_by(|&need| Reverse(need));
            let need = (0..).zip(needs).map(|(held, need)| held + need).max().unwrap_or(1);
            // Copies go to the very end, as their values are live until then.
            let need = if matches!(dag.nodes[id].kind, Kind::CopyToReg | Kind::TokenFactor) { 0 } else { need };
            dag.inputs(&cx.func, id).for_each(|input| self.units[input.index()].waiting += 1);
            let is_fence = u32::from(is_fence(cx, dag, id));
            let at_top = matches!(dag.nodes[id].kind, Kind::EntryToken | Kind::CopyFromReg);
            self.units[id.index()] = Unit { region: if at_top { 0 } else { region + is_fence }, need, waiting: 0 };
            region += 2 * is_fence;
        }
    }

    fn list(&mut self, cx: &Context, dag: &Dag, source: &[NodeId]) {
        let mut clock = 0;
        let mut entry = |id: NodeId, unit: Unit| {
            clock += 1;
            (unit.region, Reverse(unit.need), clock, id)
        };
        let unused = source.iter().map(|&id| (id, self.units[id.index()])).filter(|(_, unit)| unit.waiting == 0);
        self.ready.extend(unused.map(|(id, unit)| entry(id, unit)));
        self.order.clear();
        while let Some((.., id)) = self.ready.pop() {
            self.order.push(id);
            for input in dag.inputs(&cx.func, id) {
                let unit = &mut self.units[input.index()];
                unit.waiting -= 1;
                self.ready.extend((unit.waiting == 0).then(|| entry(input, *unit)));
            }
        }
        self.order.reverse();
    }
}

/// Whether no node may move past this one.
fn is_fence(cx: &Context, dag: &Dag, id: NodeId) -> bool {
    let node = &dag.nodes[id];
    let is_argument =
        || matches!(cx.func.def(dag.inst(id).arg(1)), Def::Slot(slot, _) if slot.index() < Slot::FIXED_COUNT);
    node.inst.op == G::Phi || node.has_effects() && (!node.is_plain_store() || is_argument())
}

fn emit(cx: &mut Context, dag: &Dag, id: NodeId) {
    let inst = dag.inst(id);
    cx.origin = inst.origin;
    match dag.nodes[id].kind {
        Kind::Operation => cx.func.push(inst),
        Kind::ExtendingLoad(extension) => {
            // Side by side, the selector takes the two as one instruction where the target has it.
            let narrow = cx.func.fresh(inst.ty);
            let address = cx.func.resolve(inst.arg(0));
            cx.push(inst.inst, &[Operand::def(narrow), address.into()]);
            cx.push(Inst::new(extension, inst.ty), &[inst.operands[0], narrow.into()]);
        }
        kind => {
            let what = if inst.defs == 0 { "orders other nodes" } else { "hands a value to another block" };
            routine!(cx, LINK, "The {kind:?} {id} only {what}, so it needs no instruction.");
            inst.results().zip(inst.args()).for_each(|(copy, value)| cx.func.alias(copy, value));
        }
    }
}
