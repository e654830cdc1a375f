//! Which blocks rarely run: from `unreachable`, `cold` calls and branch weights.

use super::call_sites;
use crate::ir::{self, Attr, Body, Metadata, Module, NodeRef, Op};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

/// A successor is cold if the others together are this many times as likely.
const COLD_RATIO: u64 = 100;

/// The `!prof` weight of each successor of a terminator, if it has them.
pub fn branch_weights(module: &mut Module, body: &Body, terminator: ir::Inst) -> Result<Option<Vec<u64>>> {
    let Some(profile) =
        body.attachments(terminator).iter().find(|attachment| module.names[attachment.kind] == *b"prof")
    else {
        return Ok(None);
    };
    let node = match profile.node {
        NodeRef::Numbered(number) => ir::read::metadata_node(module, number)?,
        NodeRef::Inline(id) => Some(module.metadata[id].clone()),
    };
    let Some(Metadata::Node { members, .. }) = node else { return Ok(None) };
    let weight =
        |member: &(_, Metadata)| if let Metadata::Value(value) = member.1 { module.as_unsigned(value) } else { None };
    let weights: Vec<u64> = members.iter().filter_map(weight).map(|weight| weight.min(u32::MAX.into())).collect();
    let successors = body.operands(terminator).iter().filter(|operand| operand.block().is_some()).count();
    Ok((weights.len() == successors).then_some(weights))
}

pub fn cold_blocks(module: &mut Module, body: &Body, flow: &ControlFlow) -> Result<Vec<bool>> {
    let mut cold = vec![false; body.blocks.len()];
    for &node in flow.order.iter().rev() {
        let block = ir::Block::from_u32(node);
        let successors = flow.graph.successors(node);
        let terminator = body.terminator(block);
        let start = body.first_action(block);
        let leads_to_cold = !successors.is_empty() && successors.iter().all(|&successor| cold[successor as usize]);
        let is_abnormal = body[terminator].op == Op::Unreachable || body[start].op.is_pad();
        cold[node as usize] |= node != 0 && (leads_to_cold || is_abnormal || calls_cold(module, body, block));
        if let Some(weights) = branch_weights(module, body, terminator)? {
            let total: u64 = weights.iter().sum();
            for (&successor, weight) in successors.iter().zip(weights) {
                cold[successor as usize] |= weight * COLD_RATIO * (successors.len() as u64) < total
                    && flow.graph.predecessors(successor).len() == 1;
            }
        }
    }
    for &node in &flow.order[1..] {
        cold[node as usize] |= cold[flow.dominator(node) as usize]
            || flow.graph.predecessors(node).iter().all(|&from| cold[from as usize]);
    }
    Ok(cold)
}

fn calls_cold(module: &Module, body: &Body, block: ir::Block) -> bool {
    body.insts_of(block)
        .any(|inst| body.call(inst).is_some_and(|call| call_sites::has_attr(module, body, inst, call, Attr::Cold)))
}
