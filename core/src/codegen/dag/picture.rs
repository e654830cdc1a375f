//! The graphs as the nodes and edges of the trace, where leaves are nodes too.

use super::{Dag, Kind, NodeId};
use crate::machine::Context;
use crate::mir::{Block, Def, Reg, Ty};
use crate::prelude::*;
use crate::trace::{DagInput, DagNode};

/// A label names this many blocks, predicates and the like; the node's line has them all.
const MAX_SHOWN: usize = 3;

#[derive(Default)]
pub struct Picture {
    nodes: Vec<DagNode>,
    /// The id of each leaf, which it keeps from stage to stage, and whether it has been drawn in this one.
    leaves: HashMap<(Block, String, Ty), (u32, bool)>,
}

impl Dag {
    /// Draws the graphs as a stage leaves them, if they are being traced.
    pub(super) fn draw(&mut self, cx: &mut Context, is_scheduled: bool) {
        if !cx.recorder.is_on() {
            return;
        }
        let mut picture = core::mem::take(&mut self.picture);
        let mut line = 0;
        picture.leaves.values_mut().for_each(|leaf| leaf.1 = false);
        for graph in &self.graphs {
            let mut places = 0..;
            for &id in &self.order[graph.nodes.clone()] {
                let node = &self.nodes[id];
                // What emits nothing is shown at the next instruction, or at the terminator if it follows that.
                let own_line = line - u32::from(is_scheduled && self.follows_root(&cx.func, id));
                let order = (is_scheduled && node.is_instruction()).then(|| places.next()).flatten();
                picture.add(cx, self, id, own_line, order);
                line += match node.kind {
                    Kind::ExtendingLoad(_) if is_scheduled => 2,
                    _ => u32::from(!is_scheduled || node.is_instruction()),
                };
            }
        }
        cx.recorder.pending.dag = Some(core::mem::take(&mut picture.nodes));
        self.picture = picture;
    }
}

impl Picture {
    fn add(&mut self, cx: &Context, dag: &Dag, id: NodeId, line: u32, order: Option<u32>) {
        let node = &dag.nodes[id];
        let inst = dag.inst(id);
        let block = dag.graphs[node.graph as usize].block;
        let edge = |(node, port): (NodeId, usize), chain| DagInput { node: node.0, port: port as u32, chain };
        let mut inputs: Vec<_> = dag.chains(id).iter().map(|&chain| edge(dag.chain_port(chain), true)).collect();
        for value in inst.results().filter(|_| node.kind == Kind::CopyToReg).chain(inst.args()) {
            inputs
                .push(edge(dag.port(cx, value).unwrap_or_else(|| (self.leaf(cx, dag, block, value, line), 0)), false));
        }
        let others = inst.inputs().iter().filter(|operand| operand.reg().is_none()).take(MAX_SHOWN);
        let label = format!("{} {}", dag.name(cx, id), list(others.map(|&other| cx.show_operand(other, false))));
        let label = label.trim_end().to_owned();
        let results = dag.port_types(cx, id);
        self.nodes.push(DagNode { id: id.0, line, block: block.to_string(), label, results, inputs, order });
    }

    fn leaf(&mut self, cx: &Context, dag: &Dag, block: Block, value: Reg, line: u32) -> NodeId {
        let label = leaf_label(cx, value);
        let ty = cx.func.ty(value);
        let unused_id = dag.nodes.len() + self.leaves.len();
        let (id, is_drawn) = self.leaves.entry((block, label.clone(), ty)).or_insert((unused_id as u32, false));
        if !core::mem::replace(is_drawn, true) {
            let block = block.to_string();
            let results = vec![ty.to_string()];
            self.nodes.push(DagNode { id: *id, line, block, label, results, ..DagNode::default() });
        }
        NodeId(*id)
    }
}

fn leaf_label(cx: &Context, value: Reg) -> String {
    let text = cx.show(value).to_string();
    let ty = cx.func.ty(value);
    let kind = match cx.func.def(value) {
        Def::Undef => return "UNDEF".to_owned(),
        Def::Symbol(..) => "GlobalAddress",
        Def::Slot(..) => "FrameIndex",
        Def::Inst(_) => "Register",
        _ => "Constant",
    };
    format!("{kind}<{}>", text.strip_prefix(&format!("{ty} ")).unwrap_or(&text))
}
