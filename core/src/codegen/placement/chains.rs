//! Orders blocks so that the busiest edges need no jump (Pettis and Hansen, 1990).
//!
//! Edges are taken from the busiest down, and each joins two chains of blocks end to start if it can. A loop whose last
//! block only jumps back thereby gets that block just above its header, and so takes one branch a turn instead of two.

use crate::mir::BlockData;
use crate::prelude::*;

/// A jump that falls through vanishes, while a conditional branch stays either way.
const JUMP_BONUS: f32 = 1.5;
/// Frequencies are guesses, so near ties go to the order of the source, which keeps branches short.
const NEIGHBOUR_BONUS: f32 = 1.3;

/// A block with the places, among the blocks, that it could fall into.
pub struct Node {
    pub data: BlockData,
    pub exits: SmallVec<[usize; 2]>,
}

/// The entry stays first, and cold blocks go last.
pub fn order(nodes: &[Node]) -> Vec<usize> {
    let mut edges = Vec::new();
    let mut ways_in = vec![0u32; nodes.len()];
    nodes.iter().flat_map(|node| &node.exits).for_each(|&to| ways_in[to] += 1);
    for (from, node) in nodes.iter().enumerate() {
        let is_jump = node.exits.len() == 1;
        // A loop that ends in its test is right as it is.
        for &to in
            node.exits.iter().filter(|&&to| to != 0 && (is_jump || to > from) && nodes[to].data.cold == node.data.cold)
        {
            // An edge into a merge carries what the branch's other side leaves.
            let other = node.exits.iter().find(|&&other| other != to);
            let elsewhere = match other {
                Some(&other) if ways_in[to] > 1 && ways_in[other] == 1 => nodes[other].data.frequency,
                Some(_) if ways_in[to] > 1 => node.data.frequency / 2.0,
                _ => 0.0,
            };
            let weight = (node.data.frequency - elsewhere).min(nodes[to].data.frequency).max(0.0)
                * if is_jump { JUMP_BONUS } else { 1.0 }
                * if to == from + 1 { NEIGHBOUR_BONUS } else { 1.0 };
            // Positive floats order as their bits do.
            edges.push((!weight.to_bits(), from as u32, to as u32));
        }
    }
    edges.order_by_pair(|edge| (edge.0, edge.1));

    // For a block at either end of a chain, `other_end` is the block at the other.
    let mut next = vec![None; nodes.len()];
    let mut other_end = (0..nodes.len()).collect::<Vec<_>>();
    let mut is_head = vec![true; nodes.len()];
    for (from, to) in edges.into_iter().map(|(_, from, to)| (from as usize, to as usize)) {
        if next[from].is_none() && is_head[to] && other_end[from] != to {
            let head = other_end[from];
            let tail = other_end[to];
            next[from] = Some(to);
            is_head[to] = false;
            other_end[head] = tail;
            other_end[tail] = head;
        }
    }
    let chain = |head: usize| core::iter::successors(Some(head), |&block| next[block]);
    let mut heads: Vec<_> = (0..nodes.len())
        .filter(|&head| is_head[head])
        .map(|head| (head != 0 && nodes[head].data.cold, chain(head).min(), head))
        .collect();
    heads.order_by(|&item| item);
    heads.into_iter().flat_map(|(.., head)| chain(head)).collect()
}
