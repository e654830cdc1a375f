//! The `dag-build` stage: a [`Builder`] that turns each generic instruction into a node of its block's graph.

use super::{Dag, Graph, Kind, Node, NodeId, append, producer};
use crate::machine::{Builder, Context, deref_to_context};
use crate::mir::{Block, Def, G, Inst, InstFlags, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{Origin, explain, routine, rules};

rules! {
    required NODE = "dag.node",
        "An IR instruction becomes a node that does the same, with an edge to each of its inputs.";
    optional SHARE = "dag.share", "A node equal to one that the graph already has is that node.";
    required ENTRY = "dag.entry", "Each graph's chain starts at an entry token.";
    required TOKEN_FACTOR = "dag.token-factor",
        "A token factor makes one node wait for several that have no order among themselves.";
    required COPY = "dag.copy",
        "A graph covers one block, so a value reaches another block through a virtual register.";
}

/// How a value travels to other blocks.
#[derive(Clone, Copy, Default)]
struct Export {
    register: Option<Reg>,
    /// Its copy in the latest graph that read it.
    copy: Option<Reg>,
}

#[derive(Default)]
pub struct Buffers {
    exports: Vec<Export>,
    /// The plain loads since the last effect.
    loads: Vec<NodeId>,
}

pub struct DagBuilder<'a> {
    cx: &'a mut Context,
    dag: &'a mut Dag,
    tables: &'a mut Buffers,
    /// The last node with an effect.
    chain: NodeId,
    shares: bool,
}

deref_to_context!(DagBuilder<'_>, cx);

impl Builder for DagBuilder<'_> {
    fn start_block(&mut self, block: Block) {
        self.func.code.start_block(block);
        let entry = self.dag.nodes.next_key();
        let origin = self.origin;
        self.dag.graphs.push(Graph { block, entry, root: entry, nodes: 0..0 });
        self.origin = self.cx.recorder.cause("entry token", origin);
        routine!(self.cx, ENTRY, "The graph of {block} starts its chain at {entry}.");
        self.chain = self.add_link(Kind::EntryToken, self.current(), &[], &[]);
        self.tables.loads.clear();
        self.origin = origin;
    }

    fn emit(&mut self, inst: Inst, operands: &[Operand]) {
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::from_slice(operands);
        operands.iter_mut().for_each(|operand| operand.map_uses(|value| self.local(value)));
        let has_effects = inst.has_effects() || inst.flags.contains(InstFlags::CALL);
        let chain = if has_effects { Some(self.after_loads()) } else { (inst.op == G::Load).then_some(self.chain) };
        let id = self.add(Kind::Operation, self.current(), inst, &operands, chain.as_slice());
        if has_effects {
            let graph = self.current() as usize;
            self.chain = id;
            self.dag.graphs[graph].root = id;
        } else if !(self.shares && self.dag.share(self.cx, id)) && inst.op == G::Load {
            self.tables.loads.push(id);
        }
    }
}

impl<'a> DagBuilder<'a> {
    pub fn new(cx: &'a mut Context, dag: &'a mut Dag, tables: &'a mut Buffers) -> Self {
        dag.nodes.clear();
        dag.graphs.clear();
        dag.operands.clear();
        dag.chains.clear();
        dag.shared.clear();
        dag.picture = Default::default();
        tables.exports.clear();
        Self { shares: cx.recorder.allows(&SHARE), cx, dag, tables, chain: NodeId(0) }
    }

    fn current(&self) -> u32 {
        self.dag.graphs.len() as u32 - 1
    }

    fn add(&mut self, kind: Kind, graph: u32, mut inst: Inst, operands: &[Operand], chains: &[NodeId]) -> NodeId {
        inst.origin = self.cx.origin;
        let inst = InstRef::new(inst, operands);
        let dag = &mut *self.dag;
        let operands = append(&mut dag.operands, operands);
        let chains = append(&mut dag.chains, chains);
        let id = dag.nodes.push(Node { kind, inst: inst.inst, graph, operands, chains, is_dead: false });
        inst.results().for_each(|result| self.cx.func.values[result].def = Def::Inst(id.0));
        id
    }

    /// Adds a node that only ties others together, and never becomes an instruction.
    fn add_link(&mut self, kind: Kind, graph: u32, operands: &[Operand], chains: &[NodeId]) -> NodeId {
        self.add(kind, graph, Inst::new(G::Copy, Ty::NONE), operands, chains)
    }

    /// The chain for an effect: it follows the last effect, and every load since.
    fn after_loads(&mut self) -> NodeId {
        let mut loads = core::mem::take(&mut self.tables.loads);
        let chain = if loads.is_empty() { self.chain } else { self.join(self.current(), &loads) };
        loads.clear();
        self.tables.loads = loads;
        chain
    }

    fn join(&mut self, graph: u32, chains: &[NodeId]) -> NodeId {
        if let [only] = *chains {
            return only;
        }
        let origin = self.origin;
        explain!(self.cx, TOKEN_FACTOR, "{} may run in any order, but all before what follows.", list(chains));
        let factor = self.add_link(Kind::TokenFactor, graph, &[], chains);
        self.origin = origin;
        factor
    }

    /// A value as the current graph knows it.
    #[inline]
    fn local(&mut self, value: Reg) -> Reg {
        let value = self.func.resolve(value);
        match producer(&self.func, value) {
            Some(source) if self.dag.nodes[source].graph != self.current() => self.import(value, source),
            _ => value,
        }
    }

    fn import(&mut self, value: Reg, source: NodeId) -> Reg {
        if self.tables.exports.len() <= value.index() {
            self.tables.exports.resize(self.cx.func.values.len(), Export::default());
        }
        let Export { register, copy } = self.tables.exports[value.index()];
        let here = self.current();
        let is_here = |&copy: &Reg| producer(&self.func, copy).is_some_and(|id| self.dag.nodes[id].graph == here);
        if let Some(copy) = copy.filter(is_here) {
            return copy;
        }
        let user = self.origin;
        let Node { graph: home, inst: Inst { origin, .. }, .. } = &self.dag.nodes[source];
        let home = *home;
        let origin = *origin;
        let register = register.unwrap_or_else(|| self.copy(Kind::CopyToReg, home, value, origin));
        let copy = self.copy(Kind::CopyFromReg, here, register, user);
        self.tables.exports[value.index()] = Export { register: Some(register), copy: Some(copy) };
        self.origin = user;
        copy
    }

    fn copy(&mut self, kind: Kind, graph: u32, from: Reg, origin: Origin) -> Reg {
        let ty = self.func.ty(from);
        let Graph { entry, block, .. } = &self.dag.graphs[graph as usize];
        let to = self.cx.func.fresh(ty);
        let entry = *entry;
        let block = *block;
        self.origin = origin;
        if self.recorder.is_on() {
            self.func.names.give(to, &self.func.names.of(from));
            self.origin = self.cx.recorder.beside(origin);
        }
        match kind {
            Kind::CopyToReg => explain!(
                self.cx,
                COPY,
                "A graph covers one block, and a later one reads {}, so {block} leaves it in a register.",
                self.mention(to)
            ),
            _ => routine!(self.cx, COPY, "{block} takes {} from where an earlier block left it.", self.mention(from)),
        }
        self.add_link(kind, graph, &[Operand::def(to), from.into()], &[entry]);
        to
    }

    /// Makes each terminator wait for its graph's copies, which are only known once all blocks are built.
    pub fn finish(mut self) {
        let dag = &*self.dag;
        let func = &self.cx.func;
        let precedes_root = |&(id, node): &(NodeId, &Node)| node.kind == Kind::CopyToReg && !dag.follows_root(func, id);
        let mut copies: Vec<_> = dag.nodes.iter().filter(precedes_root).map(|(id, node)| (node.graph, id)).collect();
        copies.order_by(|&item| item);
        for copies in copies.chunk_by(|a, b| a.0 == b.0) {
            let graph = copies[0].0;
            let root = self.dag.graphs[copies[0].0 as usize].root;
            let chains = self.dag.chains(root).iter().copied().chain(copies.iter().map(|copy| copy.1));
            let chains: SmallVec<[NodeId; 8]> =
                chains.filter(|&id| self.dag.nodes[id].kind != Kind::EntryToken).collect();
            self.origin = self.dag.nodes[root].inst.origin;
            let chain = self.join(graph, &chains);
            self.dag.set_chains(root, &[chain]);
        }
        self.dag.sort(&self.cx.func);
        self.dag.draw(self.cx, false);
    }
}
