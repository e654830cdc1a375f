//! The selection DAG: the second way from IR to generic machine IR, in three stages.
//!
//! [`build`] is a [`Builder`] for the same lowering code that the translator uses, and makes a graph for each block.
//! [`combine`] rewrites the graphs in place, and [`schedule`] puts each in an order and emits it. Each stage is a few
//! sweeps over the nodes, without recursion.
//!
//! A node is a generic instruction. Its operands are its value edges, as each value knows the node that defines it.
//! Constants and addresses are leaves that need no node. Chain edges order what touches memory or has an effect.

pub mod build;
mod chains;
pub mod combine;
mod folds;
mod picture;
mod pressure;
mod prune;
pub mod schedule;
mod sharing;
mod text;
mod verify;

use crate::ir::HashIndex;
use crate::mir::{Block, Def, Function, G, Inst, InstFlags, InstRef, Operand, Reg};
use crate::prelude::*;
use core::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(u32);
entity_impl!(NodeId, "t");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Kind {
    /// Where a block's chain starts.
    EntryToken,
    /// A chain that follows several others, in no order among themselves.
    TokenFactor,
    /// `register = value`, for a value that another block reads.
    CopyToReg,
    /// `value = register`
    CopyFromReg,
    Operation,
    /// A load whose result is extended by this opcode.
    ExtendingLoad(G),
}

struct Node {
    kind: Kind,
    inst: Inst,
    /// The place of its graph in [`Dag::graphs`].
    graph: u32,
    operands: Range<u32>,
    chains: Range<u32>,
    is_dead: bool,
}

struct Graph {
    block: Block,
    entry: NodeId,
    /// The terminator.
    root: NodeId,
    /// Its part of [`Dag::order`].
    nodes: Range<usize>,
}

/// The graphs of one function. The buffers outlive it.
#[derive(Default)]
pub struct Dag {
    nodes: PrimaryMap<NodeId, Node>,
    graphs: Vec<Graph>,
    /// The live nodes, graph by graph, each after all that it depends on.
    order: Vec<NodeId>,
    operands: Vec<Operand>,
    chains: Vec<NodeId>,
    /// A node that has been rewritten stays under its old hash, and matches nothing there.
    shared: HashIndex,
    picture: picture::Picture,
}

impl Node {
    /// Whether it is a load that may be dropped, shared, or reordered with other such loads.
    fn is_plain_load(&self) -> bool {
        self.inst.op == G::Load && !self.inst.has_effects()
    }

    fn is_plain_store(&self) -> bool {
        self.inst.op == G::Store && self.inst.flags.is_empty()
    }

    /// Whether it must happen once, in its place on the chain.
    fn has_effects(&self) -> bool {
        self.inst.has_effects() || self.inst.flags.contains(InstFlags::CALL)
    }

    /// Whether other nodes can be chained after it.
    fn gives_chain(&self) -> bool {
        self.kind == Kind::EntryToken || !self.chains.is_empty()
    }

    fn is_instruction(&self) -> bool {
        matches!(self.kind, Kind::Operation | Kind::ExtendingLoad(_))
    }
}

impl Dag {
    #[inline]
    fn inst(&self, id: NodeId) -> InstRef<'_> {
        let node = &self.nodes[id];
        InstRef { inst: node.inst, operands: &self.operands[span(&node.operands)] }
    }

    #[inline]
    fn chains(&self, id: NodeId) -> &[NodeId] {
        &self.chains[span(&self.nodes[id].chains)]
    }

    fn set_operands(&mut self, id: NodeId, inst: Inst, operands: &[Operand]) {
        self.nodes[id].inst = InstRef::new(inst, operands).inst;
        self.nodes[id].operands = append(&mut self.operands, operands);
    }

    fn set_chains(&mut self, id: NodeId, chains: &[NodeId]) {
        self.nodes[id].chains = append(&mut self.chains, chains);
    }

    /// The nodes of the same graph that a node reads values of.
    fn value_inputs<'d>(&'d self, func: &'d Function, id: NodeId) -> impl Iterator<Item = NodeId> + 'd {
        let crosses = self.nodes[id].kind == Kind::CopyFromReg;
        self.inst(id).args().filter(move |_| !crosses).filter_map(|value| producer(func, value))
    }

    /// The nodes that must come before a node, by value or by chain.
    fn inputs<'d>(&'d self, func: &'d Function, id: NodeId) -> impl Iterator<Item = NodeId> + 'd {
        self.chains(id).iter().copied().chain(self.value_inputs(func, id))
    }

    /// Whether it copies the result of a terminator, such as an invoke, which therefore cannot wait for it.
    fn follows_root(&self, func: &Function, id: NodeId) -> bool {
        let node = &self.nodes[id];
        node.kind == Kind::CopyToReg && self.value_inputs(func, id).eq([self.graphs[node.graph as usize].root])
    }

    /// The generic instruction that defines a value in this graph.
    fn definition(&self, func: &Function, value: Reg) -> Option<InstRef<'_>> {
        producer(func, value).filter(|&id| self.nodes[id].kind == Kind::Operation).map(|id| self.inst(id))
    }

    /// Lists the live nodes anew. Nodes are numbered as they were made, which puts inputs first everywhere but
    /// around a terminator: copies for later blocks are made after it.
    fn sort(&mut self, func: &Function) {
        let mut order = core::mem::take(&mut self.order);
        order.clear();
        order.extend(self.nodes.iter().filter(|entry| !entry.1.is_dead).map(|entry| entry.0));
        order.order_by(|&id| {
            let graph = self.nodes[id].graph;
            (graph, u8::from(id == self.graphs[graph as usize].root) + 2 * u8::from(self.follows_root(func, id)))
        });
        self.order = order;
        self.find_ranges();
    }

    /// Each block with its terminator.
    pub fn roots(&self) -> impl Iterator<Item = (Block, InstRef<'_>)> {
        self.graphs.iter().map(|graph| (graph.block, self.inst(graph.root)))
    }

    fn find_ranges(&mut self) {
        let mut start = 0;
        for run in self.order.chunk_by(|&a, &b| self.nodes[a].graph == self.nodes[b].graph) {
            self.graphs[self.nodes[run[0]].graph as usize].nodes = start..start + run.len();
            start += run.len();
        }
    }
}

/// The node that defines a value, unless it is a leaf.
#[inline]
fn producer(func: &Function, value: Reg) -> Option<NodeId> {
    if let Def::Inst(index) = func.def(value) { Some(NodeId(index)) } else { None }
}

#[inline]
fn span(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

#[inline]
fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Range<u32> {
    let start = pool.len() as u32;
    pool.extend_from_slice(items);
    start..pool.len() as u32
}
