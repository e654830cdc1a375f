//! Terminators, and the addresses of blocks.

use super::Translator;
use crate::codegen::calls;
use crate::ir::{self, Op};
use crate::machine::{Build, Leaves};
use crate::mir::{G, Inst, Operand, Ty};
use crate::object::Derived;
use crate::prelude::*;
use crate::support::Align;
use crate::support::analysis::ControlFlow;
use crate::trace::{explain, rules};

rules! {
    required INDIRECT = "flow.indirectbr",
        "An indirectbr jumps to a landing block for each destination, or switches on a number.";
}

impl Translator<'_, '_> {
    pub(super) fn terminator(&mut self, inst: ir::Inst) -> Result {
        let op = self.body[inst].op;
        let operands = self.body.operands(inst);
        let mut successors = self.body.successors(self.block);
        match (op, successors.next(), successors.next()) {
            (Op::Br, Some(taken), Some(not_taken)) if taken != not_taken => {
                let taken = self.edge(taken);
                let not_taken = self.edge(not_taken);
                self.branch(operands[0], taken, not_taken)?;
            }
            (Op::Br, Some(only), _) => self.jump(only, &[])?,
            (Op::Invoke, Some(normal), Some(unwind)) => self.invoke(inst, normal, unwind)?,
            (Op::CallBr, ..) => {
                let results = self.inline_assembly(inst)?;
                self.set_results(inst, &results);
            }
            (Op::Resume, ..) => {
                self.unlink_roots();
                self.resume(operands[0])?;
            }
            (Op::Switch, ..) => self.switch(inst)?,
            (Op::Unreachable, ..) | (Op::IndirectBr, None, _) => self.b.emit(Inst::new(G::Unreachable, Ty::NONE), &[]),
            (Op::IndirectBr, ..) => self.indirect_branch(operands[0])?,
            (Op::Ret, ..) => {
                let values = operands.first().map_or(Ok(Leaves::new()), |&value| self.leaves(value))?;
                self.before_exit();
                let error = self.error_address.map(|address| self.load_error(address));
                calls::leave(self.b, &self.entry, &values, error);
            }
            _ => return Err(self.b.unsupported(format_args!("`{op}`"))),
        }
        Ok(())
    }

    /// Decides what this function's `blockaddress` constants are.
    ///
    /// With one `indirectbr`, each is a real label on a landing block that only it enters. Several would share those
    /// blocks, which leaves no place for the moves on each edge; then the constants point into an array of marker
    /// bytes instead, and each `indirectbr` is a switch. Blocks that no jump leads to get a marker too.
    /// So do all blocks if an initializer subtracts their addresses: the distance between markers is known at once.
    pub(super) fn name_block_addresses(&mut self, flow: &ControlFlow) {
        let body = self.body;
        if body.address_taken.is_empty() {
            return;
        }
        let mut jumps = flow
            .order
            .iter()
            .map(|&node| ir::Block::from_u32(node))
            .filter(|&block| body[body.terminator(block)].op == Op::IndirectBr);
        let may_use_labels =
            self.b.patterns.has_root(G::BrIndirect) && !self.symbols.subtracted.contains(&self.function);
        let only_jump = jumps.next().filter(|_| may_use_labels && jumps.next().is_none());
        let landed: HashSet<ir::Block> = only_jump.into_iter().flat_map(|block| body.successors(block)).collect();
        let unit = &mut self.b.unit;
        let markers = unit.label("blocks");
        unit.add_read_only(markers, Align::ONE, vec![0; body.address_taken.len()], Vec::new());
        for (offset, &(label, block)) in (0..).zip(&body.address_taken) {
            let symbol = self.symbols.block(unit, self.function, label);
            unit.symbols[symbol].is_defined = true;
            if !landed.contains(&block) {
                unit.derived.push((symbol, Derived::Alias { of: markers, offset, size: 0 }));
                self.symbols.markers.insert(symbol, (markers, offset));
            }
        }
        self.block_markers = only_jump.is_none().then_some(markers);
    }

    fn indirect_branch(&mut self, address: ir::Value) -> Result {
        let body = self.body;
        let address = self.reg(address)?;
        let listed: HashSet<ir::Block> = body.successors(self.block).collect();
        let destinations = (0..).zip(&body.address_taken).filter(|(_, taken)| listed.contains(&taken.1));
        if destinations.clone().next().is_none() {
            // No address can be valid here. The edges stay, as the blocks behind them are still to be built.
            let cases = (0..).zip(body.successors(self.block)).map(|(number, block)| (number, block, 1)).collect();
            self.multiway(address, cases, None);
        } else if let Some(markers) = self.block_markers {
            explain!(self.b, INDIRECT, "Block addresses here are only numbers, so the jump is a switch on them.");
            let first = self.b.symbol_address(markers);
            let number = self.b.binary(G::Sub, address, first);
            self.multiway(number, destinations.map(|(number, taken)| (number, taken.1, 1)).collect(), None);
        } else {
            explain!(
                self.b,
                INDIRECT,
                "Each of the {} destinations gets a landing block, which has its address.",
                listed.len()
            );
            let mut operands = vec![address.into()];
            for (_, &(label, block)) in destinations {
                let symbol = self.symbols.block(&mut self.b.unit, self.function, label);
                operands.extend([Operand::Symbol(symbol, 0, 0), Operand::Block(self.own_edge(block))]);
            }
            let pointer = self.b.pointer;
            self.b.emit(Inst::new(G::BrIndirect, pointer), &operands);
        }
        Ok(())
    }
}
