//! The control flow of machine code: its graph, its loops, and a guess at how often each block runs.

use super::{Block, Function, Sequence};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use core::ops::Range;

/// How many times a loop is taken to go round, unless it is inside `DEEPEST` others.
const TURNS: f32 = 8.0;
const DEEPEST: u32 = 8;
/// The odds of an edge to a cold block, and of one out of a loop, beside a plain edge's 1.
const COLD_ODDS: f32 = 1.0 / 64.0;
const EXIT_ODDS: f32 = 1.0 / (TURNS - 1.0);
/// No warm block is taken to run less often than this, for each turn of its loop.
const RAREST: f32 = 1.0 / 256.0;

/// The control flow and loops of some [`Sequence`] whose blocks each end in their only terminator. Nodes are blocks.
#[derive(Default)]
pub struct Shape {
    pub flow: ControlFlow,
    pub loops: Loops,
    ranges: Vec<Range<usize>>,
    frequencies: Vec<f32>,
}

impl Shape {
    /// Finds the edges only.
    pub fn connect(&mut self, code: &Sequence, block_count: usize) {
        refill(&mut self.ranges, block_count, 0..0);
        for (block, range) in code.blocks() {
            self.ranges[block.index()] = range;
        }
        self.flow.graph.rebuild(block_count, |node, edges| {
            if let Some(terminator) = code.range(self.ranges[node as usize].clone()).next_back() {
                edges.extend(terminator.blocks().map(Block::as_u32));
            }
        });
    }

    pub fn analyse(&mut self, code: &Sequence, block_count: usize) {
        self.connect(code, block_count);
        self.flow.analyse();
        self.loops.analyse(&self.flow);
    }

    /// The indices of a block's instructions.
    pub fn range(&self, block: Block) -> Range<usize> {
        self.ranges[block.index()].clone()
    }

    /// After [`Self::analyse`]: passes each block's frequency on to its successors.
    pub fn estimate(&mut self, func: &Function) {
        let Self { flow, loops, frequencies, .. } = self;
        refill(frequencies, func.blocks.len(), 0.0);
        frequencies[0] = 1.0;
        for &node in &loops.order {
            let header = loops.innermost(node);
            let is_cold = |node| func.blocks[Block::from_u32(node)].cold;
            let floor = loops.around(node).map_or(1.0, |outer| frequencies[outer as usize]) * RAREST;
            let own = frequencies[node as usize].max(if is_cold(node) { floor * COLD_ODDS } else { floor });
            let own = if loops.is_header(node) && loops.depth(node) <= DEEPEST { own * TURNS } else { own };
            frequencies[node as usize] = own;
            let leaves = |to: u32| header.filter(|&header| !loops.contains(header, to));
            let odds =
                |to: u32| if is_cold(to) && !is_cold(node) { COLD_ODDS } else { leaves(to).map_or(1.0, |_| EXIT_ODDS) };
            let total: f32 = flow.graph.successors(node).iter().map(|&to| odds(to)).sum();
            for &to in
                flow.graph.successors(node).iter().filter(|&&to| !loops.is_header(to) || !loops.contains(to, node))
            {
                // A loop is left as often as it is entered, by whichever exit.
                let entered = leaves(to).map(|header| frequencies[header as usize] / TURNS);
                let share = own * odds(to) / total;
                let sum = frequencies[to as usize]
                    + entered.filter(|_| !is_cold(to)).map_or(share, |entered| share.max(entered / 4.0));
                frequencies[to as usize] =
                    entered.map_or(sum, |entered| sum.min(entered.max(frequencies[to as usize])));
            }
        }
    }

    /// How often a block runs for each call of the function.
    pub fn frequency(&self, block: Block) -> f32 {
        self.frequencies[block.index()]
    }
}
