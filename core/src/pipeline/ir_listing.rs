//! The lines and blocks of a function while it is IR, for the trace.

use super::flow::{self, Node};
use crate::ir::print::{BodyPrinter, function_header};
use crate::ir::{Block, Body, Constant, GlobalId, Inst, Module, Op, Type, Value};
use crate::prelude::*;
use crate::trace::{self, Definition, Draft, Facts, Origin, Shuffle};

/// Wider shuffles are not recorded.
const MAX_LANES: u32 = 128;

pub struct IrListing<'a> {
    module: &'a Module<'a>,
    function: GlobalId,
    body: &'a Body,
    printer: BodyPrinter<'a>,
}

impl<'a> IrListing<'a> {
    pub fn new(module: &'a Module<'a>, function: GlobalId, body: &'a Body) -> Self {
        Self { module, function, body, printer: BodyPrinter::new(module, function, body).keeping_numbers() }
    }

    pub fn lines(&self, header: Origin) -> Vec<Draft> {
        let text = function_header(self.module, self.function, Some(&self.printer)).to_string();
        let facts =
            Facts { defs: self.body.params.iter().map(|&param| self.definition(param)).collect(), ..Facts::default() };
        let mut drafts =
            vec![Draft { origin: header, text: text.trim_end_matches(" {").to_owned(), facts, ..Draft::default() }];
        for &block in &self.body.order {
            let label = self.printer.label(block);
            drafts.extend(self.body.insts_of(block).map(|inst| self.line(inst, &label)));
        }
        drafts
    }

    fn line(&self, inst: Inst, block: &str) -> Draft {
        let inputs = self.body.operands(inst).iter().filter(|operand| operand.inst().is_some());
        let facts = Facts {
            defs: (self.body[inst].ty != Type::VOID).then(|| self.definition(inst)).into_iter().collect(),
            uses: inputs.map(|&input| self.printer.value(input)).collect(),
            shuffle: self.shuffle(inst),
            ..Facts::default()
        };
        let text = self.printer.instruction(inst).to_string();
        Draft { origin: self.body[inst].origin, block: block.to_owned(), text, facts, encoding: None }
    }

    fn definition(&self, inst: Inst) -> Definition {
        let r#type = self.module.show(self.body[inst].ty).to_string();
        Definition { name: self.printer.value(inst.into()), r#type, bank: None }
    }

    fn shuffle(&self, inst: Inst) -> Option<Shuffle> {
        let (Op::ShuffleVector, &[a, b, mask]) = (self.body[inst].op, self.body.operands(inst)) else { return None };
        let count = |value| {
            let (lanes, is_scalable) = self.module.types.lanes(self.module.type_of(self.body, value))?;
            (!is_scalable && lanes <= MAX_LANES).then_some(lanes)
        };
        let picks = (0..count(mask)? as usize).map(|lane| self.pick(mask, lane)).collect();
        Some(Shuffle { inputs: [a, b].map(|input| self.printer.value(input)), lanes: count(a)?, picks })
    }

    fn pick(&self, mask: Value, lane: usize) -> Option<u32> {
        match self.module.as_constant(mask)? {
            Constant::Aggregate(entries) => self.pick(*entries.get(lane)?, 0),
            Constant::Splat(entry) => self.pick(*entry, 0),
            Constant::Zero => Some(0),
            _ => self.module.as_int(mask).map(|entry| entry as u32),
        }
    }

    pub fn blocks(&self) -> Vec<trace::Block> {
        let node = |&block: &Block| {
            let exits = self.body.successors(block).enumerate().map(|(exit, to)| (to.index(), self.label(block, exit)));
            Node { number: block.index(), name: self.printer.label(block), exits: exits.collect() }
        };
        flow::blocks(&self.body.order.iter().map(node).collect::<Vec<_>>())
    }

    fn label(&self, block: Block, exit: usize) -> String {
        let terminator = self.body.terminator(block);
        match (self.body[terminator].op, exit) {
            (Op::Switch, 0) => "default",
            (Op::Switch, _) => return self.printer.value(self.body.operands(terminator)[2 * exit]),
            (Op::Invoke, 1) => "unwind",
            (Op::Br, _) if self.body.successors(block).count() == 2 => ["true", "false"][exit],
            _ => "",
        }
        .to_owned()
    }
}
