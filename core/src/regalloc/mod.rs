//! The `regalloc` stage: gives each value physical registers or a stack slot, with regalloc2.
//!
//! It takes selected code in SSA form, splits critical edges and puts each loop's blocks together. It leaves physical
//! registers only, and no phis. Nothing else knows of regalloc2.

mod problem;
mod ranges;

use crate::mir::*;
use crate::prelude::*;
use crate::target::Machine;
use crate::trace::{explain, rules};
use problem::{Problem, from_allocator};
use ranges::Tracker;
use regalloc2::{Allocation, Edit, InstOrEdit};

rules! {
    required ASSIGN = "regalloc.assign", "Each value gets the physical register that the allocator chose for it.";
    required COPY = "regalloc.copy", "A value moves to another register, for a phi, a fixed operand or a split range.";
    required SPILL = "regalloc.spill", "A value goes to the stack while its register is needed for another.";
    required RELOAD = "regalloc.reload", "A spilled value comes back to a register before it is used.";
    required SETJMP = "eh.setjmp", "Spill slots are copied before a call that returns twice, and restored after each return.";
}

#[derive(Default)]
pub struct Allocator {
    problem: Problem,
    context: regalloc2::Ctx,
}

impl Allocator {
    pub fn run(&mut self, machine: &'static dyn Machine, cx: &mut Context, shape: &mut Shape) -> Result {
        split_critical_edges(cx, shape);
        shape.analyse(&cx.func.code, cx.func.blocks.len());
        self.problem.describe(cx, machine, shape);
        let choices = problem::choices(machine, cx);
        let (problem, environment) = (&self.problem, problem::environment(machine, choices));
        let options = regalloc2::RegallocOptions { validate_ssa: cx.settings.verifies, ..Default::default() };
        let output = regalloc2::run_with_ctx(problem, &environment, &options, &mut self.context).map_err(|error| {
            match cx.settings.usable_registers {
                Some(limit) => {
                    Diagnostic::new(Code::Usage, format_args!("this function needs more than {limit} registers"))
                        .help("raise `-usable-registers`")
                }
                None => Diagnostic::internal(format_args!("register allocation failed: {error}")),
            }
        })?;
        if cx.settings.verifies {
            let mut checker = regalloc2::checker::Checker::new(problem, &environment);
            checker.prepare(output);
            checker.run().map_err(|_| Diagnostic::internal("the register allocation does not preserve every value"))?;
        }

        let (word, align) = (cx.target.info().word, cx.target.info().stack_align);
        let spill_bytes = output.num_spillslots as u64 * u64::from(word.bytes());
        let spills = cx.func.frame.add(
            SlotKind::Spill,
            spill_bytes,
            if spill_bytes == 0 { Align::ONE } else { align.min(Align::of(problem.widest_bytes())) },
        );
        cx.func.widest = problem.widest;
        let input = cx.func.take_code();
        let mut tracker = cx.recorder.is_on().then(|| Tracker::new(output));
        let mut rewriter = Rewriter { cx, machine, spills, spill_bytes };
        for (place, &node) in shape.loops.order.iter().enumerate() {
            rewriter.cx.func.code.start_block(Block::from_u32(node));
            tracker.iter_mut().for_each(Tracker::start_block);
            for item in output.block_insts_and_edits(problem, regalloc2::Block::new(place)) {
                let start = rewriter.line();
                match item {
                    InstOrEdit::Edit(&Edit::Move { from, to }) => {
                        rewriter.transfer(from, to, tracker.as_ref().and_then(|tracker| tracker.carried(from, to)));
                        tracker.iter_mut().for_each(|tracker| tracker.add_move(from, to, start..rewriter.line()));
                    }
                    InstOrEdit::Inst(inst) => {
                        rewriter.instruction(input.get(problem.source(inst)), output.inst_allocs(inst));
                        tracker.iter_mut().for_each(|tracker| tracker.add_instruction(start..rewriter.line()));
                    }
                }
            }
        }
        if let Some(tracker) = tracker {
            cx.recorder.pending.allocation = Some(tracker.finish(cx, problem, output, choices));
        }
        cx.func.recycle(input);
        Ok(())
    }
}

/// Gives a block of its own to each edge on which moves would otherwise have no place.
fn split_critical_edges(cx: &mut Context, shape: &mut Shape) {
    shape.connect(&cx.func.code, cx.func.blocks.len());
    for block in cx.func.blocks.keys() {
        let Some(last) = shape.range(block).last().filter(|&last| cx.func.code.insts[last].op != G::Br) else {
            continue;
        };
        for place in 0..cx.func.code.get(last).operands.len() {
            let target = cx.func.code.get(last).operands[place].block();
            let Some(target) = target.filter(|target| shape.flow.graph.predecessors(target.as_u32()).len() > 1) else {
                continue;
            };
            let edge = cx.func.blocks.push(BlockData::new(cx.func.blocks[block].cold || cx.func.blocks[target].cold));
            cx.func.code.operands_mut(last)[place] = Operand::Block(edge);
            cx.func.code.start_block(edge);
            cx.origin = cx.func.code.insts[last].origin;
            cx.push(Inst::new(G::Br, Ty::NONE), &[Operand::Block(target)]);
        }
    }
}

struct Rewriter<'a> {
    cx: &'a mut Context,
    machine: &'static dyn Machine,
    spills: Slot,
    spill_bytes: u64,
}

impl Rewriter<'_> {
    fn line(&self) -> u32 {
        self.cx.func.code.insts.len() as u32
    }

    fn instruction(&mut self, inst: InstRef, allocations: &[Allocation]) {
        self.cx.origin = inst.origin;
        if matches!(inst.op, G::Arguments | G::ImplicitDef | G::Barrier) {
            return;
        }
        let mut operands: SmallVec<[Operand; 8]> =
            SmallVec::from_slice(if inst.op == G::Br { &inst.operands[..1] } else { inst.operands });
        let mut registers = allocations
            .iter()
            .filter_map(|allocation| allocation.as_reg())
            .map(|register| from_allocator(register).reg());
        let mut assign =
            |value: Reg| if value.physical().is_some() { value } else { registers.next().unwrap_or(value) };
        for operand in &mut operands {
            match operand {
                Operand::Def(value, _) => *value = assign(*value),
                _ => operand.map_uses(&mut assign),
            }
        }
        let choices = || {
            inst.results()
                .zip(&operands)
                .filter_map(|(value, operand)| Some(format!("{value} gets {}", self.cx.show(operand.reg()?))))
        };
        if inst.defs > 0 {
            explain!(self.cx, ASSIGN, "{}.", list(choices()));
        }
        if !inst.flags.contains(InstFlags::RETURNS_TWICE) || self.spill_bytes == 0 {
            return self.cx.push(inst.inst, &operands);
        }
        // `longjmp` restores the saved registers, but by then the spill slots may hold other values.
        explain!(
            self.cx,
            SETJMP,
            "This call can return twice, so the {} bytes of spill slots are kept safe across it.",
            self.spill_bytes
        );
        let keep = self.cx.func.frame.add(SlotKind::Temporary, self.spill_bytes, Align::of(8));
        self.copy_slot(keep, self.spills);
        self.cx.push(inst.inst, &operands);
        self.copy_slot(self.spills, keep);
    }

    fn copy_slot(&mut self, to: Slot, from: Slot) {
        let (word, scratch) = (self.cx.target.info().word, self.machine.registers().call_scratch);
        for offset in (0..self.spill_bytes as i32).step_by(word.bytes() as usize) {
            self.machine.reload(self.cx, word, scratch, Address::new(Base::Slot(from), offset));
            self.machine.spill(self.cx, word, Address::new(Base::Slot(to), offset), scratch);
        }
    }

    /// `value` is what moves, if a trace knows.
    fn transfer(&mut self, from: Allocation, to: Allocation, value: Option<Reg>) {
        let (cx, machine) = (&mut *self.cx, self.machine);
        let offset = from.as_stack().or(to.as_stack()).map_or(0, |slot| slot.index() as i32)
            * cx.target.info().word.bytes() as i32;
        let address = Address::new(Base::Slot(self.spills), offset);
        let (from, to) = (from.as_reg().map(from_allocator), to.as_reg().map(from_allocator));
        let Some(ty) = from.or(to).map(|register| cx.func.widest[usize::from(register.class())]) else {
            return cx.fail(Diagnostic::internal("the allocator asked for a move from memory to memory"));
        };
        cx.origin = cx.recorder.cause(
            if to.is_none() {
                "spill"
            } else if from.is_none() {
                "reload"
            } else {
                "copy"
            },
            cx.origin,
        );
        let value = || value.map_or("A value".to_owned(), |value| value.to_string());
        match (from, to) {
            (Some(from), Some(to)) => {
                explain!(
                    cx,
                    COPY,
                    "{} is in {}, and is needed in {}.",
                    value(),
                    cx.show(from.reg()),
                    cx.show(to.reg())
                );
                machine.copy(cx, ty, to, from);
            }
            (Some(from), None) => {
                explain!(
                    cx,
                    SPILL,
                    "{} goes from {} to offset {offset} of the spill area.",
                    value(),
                    cx.show(from.reg())
                );
                machine.spill(cx, ty, address, from);
            }
            (None, Some(to)) => {
                explain!(
                    cx,
                    RELOAD,
                    "{} comes back from offset {offset} of the spill area to {}.",
                    value(),
                    cx.show(to.reg())
                );
                machine.reload(cx, ty, to, address);
            }
            (None, None) => {}
        }
    }
}
