//! The passes on loops, and the description of a loop that they share.

pub mod counters;
pub mod hoist;
pub mod pointers;
pub mod promote;
pub mod rotate;
pub mod unroll;

use super::Editor;
use super::memory::Memory;
use crate::ir::{Block, Inst, Value};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};

pub struct Loop {
    pub header: Block,
    /// Its blocks that are in no inner loop, each after its dominators.
    pub own: Vec<Block>,
    pub is_innermost: bool,
    /// The sources of the edges to the header, from outside and from inside.
    pub entries: Vec<Block>,
    pub latches: Vec<Block>,
}

pub struct Nest {
    loops: Loops,
    /// Inner loops first.
    pub all: Vec<Loop>,
}

impl Nest {
    pub fn find(flow: &ControlFlow) -> Self {
        let mut loops = Loops::default();
        loops.analyse(flow);
        let mut all: Vec<Loop> = Vec::new();
        let mut numbers = HashMap::<u32, usize>::default();
        for &node in &loops.order {
            if loops.is_header(node) {
                let sources = flow.graph.predecessors(node).iter().map(|&source| Block::from_u32(source));
                let (latches, entries) = sources.partition(|source| flow.dominates(node, source.as_u32()));
                loops.around(node).inspect(|outer| all[numbers[outer]].is_innermost = false);
                numbers.insert(node, all.len());
                all.push(Loop { header: Block::from_u32(node), own: Vec::new(), is_innermost: true, entries, latches });
            }
            loops.innermost(node).inspect(|header| all[numbers[header]].own.push(Block::from_u32(node)));
        }
        all.reverse();
        Self { loops, all }
    }

    /// A block that is newer than the analysis is in no loop.
    pub fn contains(&self, own: &Loop, block: Block) -> bool {
        self.loops.knows(block.as_u32()) && self.loops.contains(own.header.as_u32(), block.as_u32())
    }

    /// Whether a value is the same on every turn, by being defined outside.
    pub fn is_invariant(&self, editor: &Editor, own: &Loop, value: Value) -> bool {
        editor.home(editor.resolve(value)).is_none_or(|home| !self.contains(own, home))
    }

    /// Each edge that leaves an innermost loop.
    pub fn exits(&self, editor: &Editor, own: &Loop) -> Vec<[Block; 2]> {
        let edges = own.own.iter().flat_map(|&from| editor.body.successors(from).map(move |to| [from, to]));
        edges.filter(|edge| !self.contains(own, edge[1])).collect()
    }

    /// The blocks of an innermost loop whose instructions all run if it is entered and ever left.
    pub fn sure_blocks(&self, editor: &Editor, flow: &ControlFlow, memory: &Memory, own: &Loop) -> Vec<Block> {
        if !own.is_innermost || !own.insts(editor).all(|inst| memory.touch(inst).behaviour.goes_on()) {
            return Vec::new();
        }
        // What dominates all the ends is a path down from the header.
        let ends = self.exits(editor, own).into_iter().map(|edge| edge[0]).chain(own.latches.iter().copied());
        let mut last = own.latches[0].as_u32();
        for end in ends {
            while !flow.dominates(last, end.as_u32()) {
                last = flow.dominator(last);
            }
        }
        own.own.iter().copied().filter(|block| flow.dominates(block.as_u32(), last)).collect()
    }
}

impl Loop {
    pub fn insts(&self, editor: &Editor) -> impl Iterator<Item = Inst> {
        self.own.iter().flat_map(|&block| editor.body.insts_of(block))
    }

    /// The one block that enters it, if that ends in a branch or a switch.
    pub fn entry(&self, editor: &Editor) -> Option<Block> {
        let [entry] = self.entries[..] else { return None };
        editor.can_redirect(entry).then_some(entry)
    }

    /// The one block that enters it, if that leads nowhere else.
    pub fn preheader(&self, editor: &Editor) -> Option<Block> {
        self.entry(editor).filter(|&entry| editor.jump_target(entry).is_some())
    }
}
