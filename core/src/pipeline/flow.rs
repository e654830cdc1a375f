//! The control-flow graph of a stage, for the trace.

use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use crate::trace::{Block, Edge};

/// A block as a stage sees it: a number of its own, its name, and the number and label of each way out.
pub struct Node {
    pub number: usize,
    pub name: String,
    pub exits: Vec<(usize, String)>,
}

/// The first node is the entry.
pub fn blocks(nodes: &[Node]) -> Vec<Block> {
    let places: HashMap<usize, u32> = nodes.iter().map(|node| node.number).zip(0..).collect();
    let exits =
        |place: u32| nodes[place as usize].exits.iter().filter_map(|exit| Some((*places.get(&exit.0)?, &exit.1)));
    let mut flow = ControlFlow::default();
    let mut loops = Loops::default();
    flow.graph.rebuild(nodes.len(), |place, edges| edges.extend(exits(place).map(|exit| exit.0)));
    flow.analyse();
    loops.analyse(&flow);
    let block = |(place, node): (u32, &Node)| {
        let mut edges = Vec::<Edge>::new();
        let mut known = HashMap::default();
        for (to, label) in exits(place) {
            let index = *known.entry(to).or_insert_with(|| {
                let is_back = flow.is_reachable(place) && flow.dominates(to, place);
                edges.push(Edge { to: nodes[to as usize].name.clone(), label: String::new(), is_back });
                edges.len() - 1
            });
            let labels = &mut edges[index].label;
            labels.push_str(if labels.is_empty() || label.is_empty() { "" } else { ", " });
            labels.push_str(label);
        }
        Block { name: node.name.clone(), loop_depth: loops.depth(place), edges }
    };
    (0..).zip(nodes).map(block).collect()
}
