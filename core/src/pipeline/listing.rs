//! The lines and blocks of a function after a stage, for the trace.

use super::flow::{self, Node};
use super::passes::Pass;
use crate::codegen::dag::Dag;
use crate::codegen::emit::listing;
use crate::machine::{Context, Encoded};
use crate::mir::{Block, Form, G, InstFlags, InstRef, JumpTable, Operand};
use crate::prelude::*;
use crate::trace::{self, Draft, Facts, Relocation};

pub fn snapshot(cx: &mut Context, dag: &mut Dag, pass: &'static Pass) {
    let listing = Listing { cx, encoded: &cx.encoded, form: pass.gives };
    let (drafts, blocks) = match pass.gives {
        Form::Dag => (dag.drafts(cx), listing.dag_blocks(dag)),
        _ => (listing.lines(), listing.blocks()),
    };
    cx.recorder.pending.blocks = blocks;
    let crosses_dag = (pass.needs == Form::Dag) != (pass.gives == Form::Dag);
    cx.recorder.changes_notation = crosses_dag || cx.recorder.pending.allocation.is_some();
    let origins = cx.recorder.snapshot(pass.id, pass.title, pass.routine, drafts);
    match pass.gives {
        Form::Dag => dag.adopt(origins),
        _ => cx.func.code.insts.iter_mut().zip(origins).for_each(|(inst, origin)| inst.origin = origin),
    }
}

struct Listing<'a> {
    cx: &'a Context,
    encoded: &'a Encoded,
    form: Form,
}

impl Listing<'_> {
    fn lines(&self) -> Vec<Draft> {
        let cx = self.cx;
        let mut drafts = Vec::new();
        let mut depth = 0u32;
        for (block, range) in cx.func.code.blocks() {
            let block = self.name(block);
            for index in range {
                let inst = cx.func.code.get(index);
                let nesting = cx.isa.nesting(&inst);
                let mut facts =
                    Facts { depth: depth.saturating_add_signed(nesting.min(0)), ..cx.facts(inst, self.form) };
                depth = depth.saturating_add_signed(nesting);
                let encoding = (self.form == Form::Encoded && matches!(inst.op, G::Machine | G::Assembly)).then(|| {
                    facts.relocations = self.relocations(index);
                    facts.effect = (inst.op == G::Machine).then(|| cx.effect(inst)).flatten();
                    (self.encoded.bytes[self.encoded.span(index)].to_vec(), self.encoded.fields[index].clone())
                });
                drafts.push(Draft {
                    origin: inst.origin,
                    block: block.clone(),
                    text: self.text(inst),
                    facts,
                    encoding,
                });
            }
        }
        drafts
    }

    fn text(&self, inst: InstRef) -> String {
        match self.form < Form::Final {
            true => self.cx.show_inst(inst, self.form >= Form::Banked),
            false => listing::text(self.cx, inst),
        }
    }

    /// As this stage's text spells it.
    fn name(&self, block: Block) -> String {
        match self.cx.isa.with_registers() {
            Some(_) if self.form >= Form::Final => self.cx.block_label(block).to_string(),
            _ => block.to_string(),
        }
    }

    fn relocations(&self, index: usize) -> Vec<Relocation> {
        let span = self.encoded.span(index);
        let all = &self.encoded.relocations;
        let [first, end] = [span.start, span.end].map(|at| all.partition_point(|known| (known.offset as usize) < at));
        let describe = |relocation: &crate::object::Relocation| {
            let (kind, target) = self.cx.format.describe(&self.cx.unit, relocation);
            Relocation { offset: relocation.offset - span.start as u32, kind, target }
        };
        all[first..end].iter().map(describe).collect()
    }

    fn blocks(&self) -> Vec<trace::Block> {
        let func = &self.cx.func;
        let mut nodes = Vec::new();
        let mut blocks = func.code.blocks().peekable();
        while let Some((block, range)) = blocks.next() {
            // Opening a scope names a block without going there.
            let branches = func.code.range(range).filter(|inst| self.cx.isa.nesting(inst) == 0);
            let mut exits: Vec<_> = branches.flat_map(|inst| self.exits(inst)).collect();
            let next = blocks.peek().filter(|_| func.blocks[block].falls_through);
            exits.extend(next.map(|next| (next.0.index(), String::new())));
            nodes.push(Node { number: block.index(), name: self.name(block), exits });
        }
        flow::blocks(&nodes)
    }

    fn dag_blocks(&self, dag: &Dag) -> Vec<trace::Block> {
        let node = |(block, root): (Block, InstRef)| Node {
            number: block.index(),
            name: self.name(block),
            exits: self.exits(root),
        };
        flow::blocks(&dag.roots().map(node).collect::<Vec<_>>())
    }

    fn exits(&self, inst: InstRef) -> Vec<(usize, String)> {
        let targets: Vec<usize> = inst.blocks().map(Block::index).collect();
        let labels: &[&str] = match inst.operands.iter().find(|operand| matches!(operand, Operand::Table(_))) {
            _ if inst.op == G::Assembly => &[],
            _ if inst.flags.contains(InstFlags::INVOKE) => &["unwind"],
            Some(&Operand::Table(table)) if !targets.is_empty() => {
                return cases(&self.cx.func.tables[table as usize], &targets);
            }
            _ if inst.op == G::BrCond => &["true", "false"],
            _ if inst.flags.contains(InstFlags::TWO_WAY) => &["taken"],
            _ => &[],
        };
        let label = |exit: usize| labels.get(exit).copied().unwrap_or_default().to_owned();
        targets.into_iter().enumerate().map(|(exit, target)| (target, label(exit))).collect()
    }
}

/// A jump table's targets, each with a run of the case values that lead there.
fn cases(table: &JumpTable, targets: &[usize]) -> Vec<(usize, String)> {
    let mut next = i128::from(table.first_case);
    let run = |entries: &[u32]| {
        let low = next;
        let high = next + entries.len() as i128 - 1;
        next = high + 1;
        let label = if low == high { low.to_string() } else { format!("{low}…{high}") };
        Some((*targets.get(entries[0] as usize)?, label))
    };
    table.entries.chunk_by(|a, b| a == b).filter_map(run).collect()
}
