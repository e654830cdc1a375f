//! The graphs as text, a line for each node.

use super::{Dag, Kind, Node, NodeId, producer};
use crate::machine::Context;
use crate::mir::{Constraint, Fact, G, InstFlags, Operand, Reg};
use crate::prelude::*;
use crate::trace::{Definition, Draft, Facts, Origin};

/// The nodes that LLVM's DAG does not name like the generic opcode.
const NAMES: &[(G, &str)] = &[
    (G::PtrAdd, "ADD"),
    (G::ICmp, "SETCC"),
    (G::FCmp, "SETCC"),
    (G::LShr, "SRL"),
    (G::AShr, "SRA"),
    (G::Trunc, "TRUNCATE"),
    (G::ZExt, "ZERO_EXTEND"),
    (G::SExt, "SIGN_EXTEND"),
    (G::AnyExt, "ANY_EXTEND"),
    (G::FpExt, "FP_EXTEND"),
    (G::FpTrunc, "FP_ROUND"),
    (G::FpToSi, "FP_TO_SINT"),
    (G::FpToUi, "FP_TO_UINT"),
    (G::SiToFp, "SINT_TO_FP"),
    (G::UiToFp, "UINT_TO_FP"),
    (G::FTrunc, "FTRUNC"),
    (G::FRound, "FROUND"),
    (G::FRoundEven, "FROUNDEVEN"),
    (G::Shuffle, "VECTOR_SHUFFLE"),
    (G::DynStackAlloc, "DYNAMIC_STACKALLOC"),
    (G::FrameAddress, "FRAMEADDR"),
    (G::BrTable, "BR_JT"),
    (G::BrIndirect, "BRIND"),
];

impl Dag {
    pub(super) fn name(&self, cx: &Context, id: NodeId) -> String {
        let Node { kind, inst, .. } = &self.nodes[id];
        let name = match (*kind, inst.op) {
            (Kind::ExtendingLoad(G::ZExt), _) => "ZEXTLOAD".to_owned(),
            (Kind::ExtendingLoad(_), _) => "SEXTLOAD".to_owned(),
            (Kind::Operation, G::Intrinsic) => {
                let form = match (self.nodes[id].gives_chain(), inst.defs) {
                    (false, _) => "WO_CHAIN",
                    (true, 0) => "VOID",
                    (true, _) => "W_CHAIN",
                };
                format!("INTRINSIC_{form}<{}>", cx.patterns.intrinsic_name(inst.machine))
            }
            (Kind::Operation, op) => {
                NAMES.iter().find(|row| row.0 == op).map_or(op.word().to_ascii_uppercase(), |row| row.1.to_owned())
            }
            (kind, _) => format!("{kind:?}"),
        };
        let accessed = inst.op.has(Fact::ACCESS).then(|| inst.ty.to_string());
        let ordering = (inst.flags & InstFlags::ORDERING).iter_names().map(|flag| flag.0.to_ascii_lowercase());
        let details = list(accessed.into_iter().chain(ordering));
        if details.is_empty() { name } else { format!("{name}<{details}>") }
    }

    /// The results that are ports. What a `CopyToReg` defines is a register, not a value of its graph.
    fn values(&self, id: NodeId) -> impl Iterator<Item = Reg> {
        self.inst(id).results().filter(move |_| self.nodes[id].kind != Kind::CopyToReg)
    }

    pub(super) fn port_types(&self, cx: &Context, id: NodeId) -> Vec<String> {
        let chain = self.nodes[id].gives_chain().then(|| "ch".to_owned());
        self.values(id).map(|value| cx.func.ty(value).to_string()).chain(chain).collect()
    }

    /// The node and port that a value comes from, unless it is a leaf or a register.
    pub(super) fn port(&self, cx: &Context, value: Reg) -> Option<(NodeId, usize)> {
        let id = producer(&cx.func, value)?;
        Some((id, self.values(id).position(|own| own == value)?))
    }

    pub(super) fn chain_port(&self, id: NodeId) -> (NodeId, usize) {
        (id, self.values(id).count())
    }

    pub(super) fn show_value(&self, cx: &Context, value: Reg) -> String {
        self.port(cx, value).map_or_else(|| cx.show(value).to_string(), show_port)
    }

    /// As in `t5: i32,ch = LOAD<i32> t0, t3`. Chains come first among the inputs, and last among the results.
    pub(super) fn show(&self, cx: &Context, id: NodeId) -> String {
        let inst = self.inst(id);
        let chains = self.chains(id).iter().map(|&chain| show_port(self.chain_port(chain)));
        let register = inst
            .results()
            .filter(|_| self.nodes[id].kind == Kind::CopyToReg)
            .map(|register| cx.show(register).to_string());
        let inputs = inst.inputs().iter().map(|&operand| match operand {
            Operand::Use(value, Constraint::Fixed(register)) => {
                format!("{} in {}", self.show_value(cx, value), cx.show(register.reg()))
            }
            Operand::Use(value, _) => self.show_value(cx, value),
            other => cx.show_operand(other, false).to_string(),
        });
        let types = self.port_types(cx, id).join(",");
        let name = self.name(cx, id);
        format!("{id}: {types} = {name} {}", list(chains.chain(register).chain(inputs))).trim_end().to_owned()
    }

    /// A line for each node.
    pub fn drafts(&self, cx: &Context) -> Vec<Draft> {
        let draft = |&id: &NodeId| {
            let Node { inst, graph, .. } = &self.nodes[id];
            // All the ports of a node go by its name.
            let name =
                |value| self.port(cx, value).map_or_else(|| cx.show(value).to_string(), |port| port.0.to_string());
            let define = |value| Definition { name: name(value), r#type: cx.func.ty(value).to_string(), bank: None };
            let inputs = self.inst(id).args().filter(|&value| !cx.func.is_floating(value));
            let facts = Facts {
                defs: self.inst(id).results().take(1).map(define).collect(),
                uses: inputs.map(name).collect(),
                is_call: inst.flags.contains(InstFlags::CALL),
                ..Facts::default()
            };
            let block = self.graphs[*graph as usize].block.to_string();
            Draft { origin: inst.origin, block, text: self.show(cx, id), facts, encoding: None }
        };
        self.order.iter().map(draft).collect()
    }

    /// Gives each node the origin of its line.
    pub fn adopt(&mut self, origins: Vec<Origin>) {
        self.order.iter().zip(origins).for_each(|(&id, origin)| self.nodes[id].inst.origin = origin);
    }
}

fn show_port((id, port): (NodeId, usize)) -> String {
    if port == 0 { id.to_string() } else { format!("{id}:{port}") }
}
