//! Gives every cycle one entry, in near-linear time and without copying code.
//!
//! Let each edge start at the sibling of its target, in the dominator tree, that dominates its source. The cycles of
//! that graph are exactly the ones with several entries. Each gets one block that dispatches on a variable.

use super::instructions::W;
use crate::machine::Context;
use crate::mir::{Block, BlockData, G, Inst, JumpTable, Operand, Reg, Shape, Ty};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Graph, NO_NODE};
use crate::trace::{explain, rules};

rules! {
    required DISPATCH = "flow.irreducible",
        "A loop with several entries is entered through one block, which dispatches on a variable.";
}

/// Calls `visit` with each edge that is no loop's back edge, and the target's sibling or parent that it comes from.
fn each_lifted_edge(flow: &ControlFlow, mut visit: impl FnMut(u32, u32, u32)) {
    let count = flow.graph.node_count();
    let mut parents = Graph::default();
    parents.rebuild(count, |node, edges| {
        edges.extend((node != 0 && flow.is_reachable(node)).then(|| flow.dominator(node)));
    });
    let mut depths = vec![0; count];
    let mut path = Vec::new();
    let mut stack = vec![0];
    flow.order[1..].iter().for_each(|&node| depths[node as usize] = depths[flow.dominator(node) as usize] + 1);
    while let Some(node) = stack.pop() {
        path.truncate(depths[node as usize]);
        path.push(node);
        for &target in flow.graph.successors(node).iter().filter(|&&target| !flow.dominates(target, node)) {
            visit(node, target, path.get(depths[target as usize]).copied().unwrap_or(node));
        }
        stack.extend(parents.predecessors(node));
    }
}

/// The strongly connected components with more than one node, by Kosaraju's algorithm.
fn tangles(flow: &ControlFlow) -> Vec<Vec<u32>> {
    let mut edges = vec![Vec::new(); flow.graph.node_count()];
    each_lifted_edge(flow, |_, target, sibling| edges[sibling as usize].push(target));
    let mut lifted = ControlFlow::default();
    lifted.graph.rebuild(edges.len(), |node, out| out.extend(&edges[node as usize]));
    lifted.analyse();
    let mut is_seen = vec![false; edges.len()];
    let components = lifted.order.iter().map(|&root| {
        let mut members = Vec::new();
        let mut stack = vec![root];
        while let Some(node) = stack.pop() {
            if !core::mem::replace(&mut is_seen[node as usize], true) {
                members.push(node);
                stack.extend(lifted.graph.predecessors(node));
            }
        }
        members
    });
    components.filter(|members| members.len() > 1).collect()
}

/// The `phis`, each listed with its block, must have become copies. Brings `shape` up to date.
pub fn repair(cx: &mut Context, shape: &mut Shape, phis: &[(Block, Reg)]) {
    let flow = &shape.flow;
    let mut places = vec![0; flow.graph.node_count()];
    flow.order.iter().enumerate().for_each(|(place, &node)| places[node as usize] = place);
    let is_reducible = flow.order.iter().all(|&node| {
        let is_fine = |&to: &u32| places[to as usize] > places[node as usize] || flow.dominates(to, node);
        flow.graph.successors(node).iter().all(is_fine)
    });
    if is_reducible {
        return;
    }
    let tangles = tangles(flow);
    let selector = cx.func.fresh(Ty::I32);
    let header = cx.origin;
    // For each entry: its tangle's dispatch block, and its number there.
    let mut homes = vec![(NO_NODE, 0); places.len()];
    for members in &tangles {
        let dispatch = start_block(cx);
        (0..).zip(members).for_each(|(number, &member)| homes[member as usize] = (dispatch.as_u32(), number));
        let entries = members.iter().map(|&member| Block::from_u32(member));
        cx.origin = cx.recorder.cause("dispatch", header);
        explain!(cx, DISPATCH, "{} each enter one cycle, so {dispatch} picks among them.", list(entries.clone()));
        let head = [selector.into(), Operand::Table(cx.func.tables.len() as u32)];
        cx.func.tables.push(JumpTable {
            symbol: cx.func.symbol,
            entries: (0..members.len() as u32).collect(),
            first_case: 0,
        });
        cx.push(W::BrTable.plain(), &head.into_iter().chain(entries.map(Operand::Block)).collect::<Vec<_>>());
    }
    // Edges from inside and from outside need separate detours, or those would be entries in turn.
    let mut detours = HashMap::default();
    let mut redirected = HashMap::default();
    each_lifted_edge(flow, |source, target, sibling| {
        let (dispatch, number) = homes[target as usize];
        if dispatch != NO_NODE {
            let detour = *detours.entry((target, homes[sibling as usize].0 == dispatch)).or_insert_with(|| {
                let detour = start_block(cx);
                cx.push(W::Const.on(Ty::I32), &[Operand::def(selector), Operand::Imm(number)]);
                cx.push(Inst::new(G::Br, Ty::NONE), &[Operand::Block(Block::from_u32(dispatch))]);
                detour
            });
            redirected.insert((source, target), detour);
        }
    });
    for &source in &flow.order {
        for operand in cx.func.code.operands_mut(shape.range(Block::from_u32(source)).end - 1) {
            if let Some(&detour) = operand.block().and_then(|target| redirected.get(&(source, target.as_u32()))) {
                *operand = Operand::Block(detour);
            }
        }
    }
    cx.origin = cx.recorder.cause("dispatch", header);
    initialise(cx, phis.iter().filter(|phi| homes[phi.0.index()].0 != NO_NODE).map(|phi| phi.1));
    cx.origin = header;
    shape.analyse(&cx.func.code, cx.func.blocks.len());
}

/// A dispatch adds paths on which nothing sets these variables. Their locals are kept apart only if all paths do.
fn initialise(cx: &mut Context, mut variables: impl Iterator<Item = Reg>) {
    let input = cx.func.take_code();
    for (block, range) in input.blocks() {
        cx.func.code.start_block(block);
        for inst in input.range(range) {
            cx.func.push(inst);
            // The first instruction, which is the function's header, uses them all up.
            for variable in &mut variables {
                cx.push(W::Const.on(cx.func.ty(variable)), &[Operand::def(variable), Operand::Imm(0)]);
            }
        }
    }
    cx.func.recycle(input);
}

fn start_block(cx: &mut Context) -> Block {
    let block = cx.func.blocks.push(BlockData::default());
    cx.func.code.start_block(block);
    block
}
