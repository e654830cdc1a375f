//! Checks what the builder and the combiner promise of each graph.

use super::{Dag, NodeId};
use crate::machine::Context;
use crate::mir::Def;
use crate::prelude::*;

impl Dag {
    pub fn verify(&self, cx: &Context) -> Result {
        // For each node that has been passed: the last effect that its chain leads back to.
        let mut follows: Vec<Option<NodeId>> = vec![None; self.nodes.len()];
        for (place, graph) in (0..).zip(&self.graphs) {
            let mut last_effect = graph.entry;
            let mut unawaited = HashSet::default();
            for &id in &self.order[graph.nodes.clone()] {
                let node = &self.nodes[id];
                let is_earlier = |input: NodeId| follows[input.index()].is_some() && self.nodes[input].graph == place;
                let seen = self.chains(id).iter().filter_map(|chain| follows[chain.index()]).max();
                self.chains(id).iter().for_each(|chain| _ = unawaited.remove(chain));
                let fault =
                    if self.inst(id).args().any(|value| matches!(cx.func.def(value), Def::Pending | Def::Alias(_))) {
                        "reads a value that no node defines"
                    } else if !self.inputs(&cx.func, id).all(is_earlier) {
                        "has an input that is not an earlier node of its graph"
                    } else if (node.has_effects() || node.is_plain_load()) && seen != Some(last_effect) {
                        "is not chained after the last effect"
                    } else if node.has_effects() && !unawaited.is_empty() {
                        "does not wait for the loads before it"
                    } else {
                        unawaited.extend(node.is_plain_load().then_some(id));
                        last_effect = if node.has_effects() { id } else { last_effect };
                        follows[id.index()] = Some(if node.has_effects() { id } else { seen.unwrap_or(graph.entry) });
                        continue;
                    };
                return Err(Diagnostic::internal(format_args!("`{}` {fault}", self.show(cx, id))).at(node.inst.origin));
            }
        }
        Ok(())
    }
}
