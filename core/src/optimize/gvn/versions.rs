//! The state of memory before each instruction, named by what last may have changed it.
//!
//! A *version* is an instruction that writes, or a block where paths with different writes meet. For one location,
//! [`Versions::last_write`] goes back past the writes that cannot touch it, and past a meeting if none of the writes
//! since the block's dominator can.

use crate::ir::{Block, Inst, Value, ValueKind};
use crate::optimize::Editor;
use crate::optimize::memory::{Location, Memory};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

/// How many writes one search looks at, and how many blocks may lie between a meeting and its dominator.
const MAX_WRITES: usize = 160;
const MAX_BLOCKS: usize = 64;

pub struct Versions {
    before: Vec<Value>,
    at_start: Vec<Value>,
    at_end: Vec<Value>,
    /// For each meeting that has been asked about: the writes since its dominator, unless they are too many.
    regions: HashMap<Block, Option<Vec<Inst>>>,
}

impl Versions {
    pub fn new(editor: &Editor, flow: &ControlFlow, memory: &Memory) -> Self {
        let entry = Value::from(editor.body.order[0]);
        let mut versions = Self {
            before: vec![entry; editor.body.insts.len()],
            at_start: vec![entry; editor.body.blocks.len()],
            at_end: vec![entry; editor.body.blocks.len()],
            regions: HashMap::default(),
        };
        for &node in &flow.order {
            let block = Block::from_u32(node);
            let mut version = match *flow.graph.predecessors(node) {
                [only] => versions.at_end[only as usize],
                _ => block.into(),
            };
            versions.at_start[block.index()] = version;
            for inst in editor.body.insts_of(block) {
                versions.before[inst.index()] = version;
                if memory.writes(inst) {
                    version = inst.into();
                }
            }
            versions.at_end[block.index()] = version;
        }
        versions
    }

    pub fn before(&self, inst: Inst) -> Value {
        self.before[inst.index()]
    }

    pub fn at_end(&self, block: Block) -> Value {
        self.at_end[block.index()]
    }

    /// A version at or before `version` since which nothing has written to the location.
    pub fn last_write(
        &mut self,
        editor: &Editor,
        flow: &ControlFlow,
        memory: &Memory,
        mut version: Value,
        location: &Location,
    ) -> Value {
        let mut budget = MAX_WRITES;
        let mut is_harmless = |write: Inst| {
            budget = budget.saturating_sub(1);
            budget > 0 && !memory.may_write(editor, write, location)
        };
        for _ in 0..MAX_WRITES {
            version = match version.kind() {
                ValueKind::Inst(write) if is_harmless(write) => self.before(write),
                ValueKind::Block(meeting)
                    if self
                        .region(flow, meeting)
                        .is_some_and(|writes| writes.iter().all(|&write| is_harmless(write))) =>
                {
                    self.at_end[flow.dominator(meeting.as_u32()) as usize]
                }
                _ => break,
            };
        }
        version
    }

    pub fn region(&mut self, flow: &ControlFlow, meeting: Block) -> Option<&[Inst]> {
        if !self.regions.contains_key(&meeting) {
            self.regions.insert(meeting, self.gather(flow, meeting.as_u32()));
        }
        self.regions[&meeting].as_deref()
    }

    fn gather(&self, flow: &ControlFlow, meeting: u32) -> Option<Vec<Inst>> {
        need(meeting != 0)?;
        let mut blocks = vec![flow.dominator(meeting)];
        let mut work = vec![meeting];
        let mut writes = Vec::new();
        while let Some(node) = work.pop() {
            need(flow.graph.predecessors(node).len() <= MAX_BLOCKS)?;
            for &source in flow.graph.predecessors(node) {
                if blocks.contains(&source) {
                    continue;
                }
                blocks.push(source);
                work.push(source);
                let mut version = self.at_end[source as usize];
                while version != self.at_start[source as usize] && writes.len() <= MAX_WRITES {
                    writes.push(version.inst()?);
                    version = self.before(version.inst()?);
                }
                need(blocks.len() <= MAX_BLOCKS && writes.len() <= MAX_WRITES)?;
            }
        }
        Some(writes)
    }
}
