//! The lines and blocks of a function after a stage, for the trace.

use super::flow::{self, Node};
use super::passes::Pass;
use crate::codegen::dag::Dag;
use crate::codegen::emit::listing::line;
use crate::machine::{Context, Encoded};
use crate::mir::{Base, Block, Def, Form, G, InstFlags, InstRef, JumpTable, Operand, Reg};
use crate::prelude::*;
use crate::trace::{self, Definition, Draft, Facts, Relocation, Shuffle};

pub fn snapshot(cx: &mut Context, dag: &mut Dag, pass: &'static Pass) {
    let listing = Listing { cx, encoded: &cx.encoded, form: pass.gives };
    let (drafts, blocks) = match pass.gives {
        Form::Dag => (dag.drafts(cx), listing.dag_blocks(dag)),
        _ => (listing.lines(), listing.blocks()),
    };
    cx.recorder.pending.blocks = blocks;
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
                    Facts { depth: depth.saturating_add_signed(nesting.min(0)), ..facts(cx, inst, self.form) };
                depth = depth.saturating_add_signed(nesting);
                let encoding = (self.form == Form::Encoded && inst.op == G::Machine).then(|| {
                    facts.relocations = self.relocations(index);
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
        let cx = self.cx;
        let mut text = String::new();
        match cx.isa.with_registers() {
            _ if self.form < Form::Final => text = cx.show_inst(inst, self.form >= Form::Banked),
            Some(machine) => line(cx, machine, inst, &mut text),
            None => text = cx.isa.show_final(cx, inst),
        }
        text.replace("\n\t", "\n").replace('\t', " ")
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

/// What a generic or machine instruction defines and uses.
pub fn facts(cx: &Context, inst: InstRef, form: Form) -> Facts {
    let is_value = |reg: &Reg| reg.physical().is_none();
    let define = |value: Reg| Definition {
        name: value.to_string(),
        r#type: cx.func.ty(value).to_string(),
        bank: cx.isa.bank_name(cx.func.ty(value)).filter(|_| form >= Form::Banked),
    };
    let mut uses = Vec::new();
    for &operand in inst.inputs() {
        if let Operand::Memory(address) = operand
            && let base @ Base::Slot(_) = address.base()
        {
            uses.push(cx.show_base(base));
        }
        operand.for_each_use(|reg| match is_value(&reg).then(|| cx.func.def(reg)) {
            Some(Def::Slot(slot, _)) => uses.push(cx.show_base(Base::Slot(slot))),
            Some(_) if !cx.func.is_floating(reg) => uses.push(reg.to_string()),
            _ => {}
        });
    }
    let shuffle = (inst.op == G::Shuffle).then(|| Shuffle {
        inputs: [0, 1].map(|input| cx.show(inst.arg(input)).to_string()),
        lanes: cx.func.ty(inst.arg(0)).lanes(),
        picks: cx.func.mask(inst.arg(2)).into_iter().map(|entry| u32::try_from(entry).ok()).collect(),
    });
    let help = (inst.op == G::Machine).then(|| cx.isa.help(inst.machine));
    let defs = inst.results().filter(is_value).map(define).collect();
    let is_call = inst.flags.contains(InstFlags::CALL);
    Facts { defs, uses, shuffle, help, is_call, ..Facts::default() }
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
