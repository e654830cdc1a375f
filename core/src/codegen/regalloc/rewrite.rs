//! Writes the listing out as machine code, with physical registers and a spill area.

use super::listing::{Step, Stretch};
use super::problem::{Problem, Value};
use super::reasons::Reasons;
use super::{Allocator, Location, REUSE, SETJMP};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{
    Address, Base, Block, BlockData, G, Inst, InstFlags, InstRef, Operand, PReg, Reg, Sequence, Slot, SlotKind, Ty,
};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{Origin, explain};

/// The copies around all of a function's calls that return twice, which grow as the product of two counts.
const MAX_COPIED_WORDS: usize = 1 << 17;

struct Rewriter<'a> {
    cx: &'a mut Context,
    machine: &'static dyn RegisterIsa,
    problem: &'a Problem,
    input: &'a Sequence,
    spills: Slot,
    /// The offset of each word of the spill area that is copied around a call that returns twice.
    copied_words: Vec<i32>,
    /// Where each slot is in the spill area.
    offsets: Vec<i32>,
    /// The blocks that stand on the edges out of the current one, by target.
    detours: HashMap<Block, Block>,
    /// For each register that holds a constant, the instruction in this block that put it there.
    constants: SmallVec<[(Reg, usize); 8]>,
    /// Only while tracing.
    reasons: Option<Reasons<'a>>,
}

/// While tracing, returns the first line of each step, and then the number of lines.
pub fn run(cx: &mut Context, machine: &'static dyn RegisterIsa, allocator: &Allocator) -> Result<Vec<u32>> {
    let Allocator { problem, listing, slots, .. } = allocator;
    let size = |slot: usize| u64::from(problem.widest[usize::from(slots.classes[slot])].bytes());
    // The widest first, so that all are aligned.
    let mut order = (0..slots.classes.len()).collect::<Vec<_>>();
    let mut offsets = vec![0; slots.classes.len()];
    order.order_by(|&slot| core::cmp::Reverse(size(slot)));
    let spill_bytes = order.iter().fold(0, |offset, &slot| {
        offsets[slot] = offset as i32;
        offset + size(slot)
    });
    let word = cx.isa.info().word.bytes() as usize;
    let words_of = |slot: usize| (offsets[slot]..offsets[slot] + size(slot) as i32).step_by(word);
    let copied_words: Vec<i32> = (0..slots.copied).flat_map(words_of).collect();
    ensure!(
        copied_words.len().saturating_mul(slots.setjmp_count) <= MAX_COPIED_WORDS,
        Limit,
        cx.unit.symbols[cx.func.symbol].position,
        "{} calls that return twice must each keep {} words that loops compute; the limit is {MAX_COPIED_WORDS} in all",
        slots.setjmp_count,
        copied_words.len()
    );
    let align = order.first().map_or(Align::ONE, |&slot| Align::of(size(slot)).min(cx.abi.info().stack_align));
    let spills = cx.func.frame.add(SlotKind::Spill, spill_bytes, align);
    let input = cx.func.take_order();
    cx.func.widest = problem.widest;

    let reasons = cx.recorder.is_on().then(|| Reasons::new(allocator, &input));
    if let Some(mut tenants) = reasons.as_ref().map(|reasons| reasons.tenants(cx)) {
        let part = |&slot: &usize| (offsets[slot], size(slot), core::mem::take(&mut tenants[slot]));
        cx.func.names.divide_spill_area(spills, order.iter().map(part));
    }
    let mut rewriter = Rewriter {
        cx,
        machine,
        problem,
        input: &input,
        spills,
        copied_words,
        offsets,
        detours: HashMap::default(),
        constants: SmallVec::new(),
        reasons,
    };
    let mut lines = Vec::new();
    for stretches in listing.stretches.chunk_by(|a, b| a.block == b.block) {
        rewriter.make_detours(stretches);
        for stretch in stretches {
            let target = stretch.edge_to.map(|to| problem.blocks[to].name);
            rewriter
                .cx
                .func
                .code
                .start_block(target.map_or(problem.blocks[stretch.block].name, |target| rewriter.detours[&target]));
            rewriter.constants.clear();
            rewriter.cx.origin = rewriter.origin_of(stretch);
            let steps = &listing.steps[stretch.steps.clone()];
            match rewriter.reasons {
                Some(_) => rewriter.write_and_explain(stretch, steps, &mut lines),
                None => steps.iter().for_each(|&step| rewriter.write(step)),
            }
            target.inspect(|&target| rewriter.cx.push(Inst::new(G::Br, Ty::NONE), &[Operand::Block(target)]));
        }
    }
    lines.extend(cx.recorder.is_on().then_some(cx.func.code.insts.len() as u32));
    cx.func.recycle(input);
    Ok(lines)
}

impl Rewriter<'_> {
    /// Moves at the start of a block belong to its first instruction, and those on an edge to the branch.
    fn origin_of(&self, stretch: &Stretch) -> Origin {
        let insts = &self.problem.blocks[stretch.block].insts;
        let index = if stretch.edge_to.is_some() { insts.end - 1 } else { insts.start };
        self.input.insts[self.problem.insts[index].source as usize].origin
    }

    fn make_detours(&mut self, stretches: &[Stretch]) {
        if !self.detours.is_empty() {
            self.detours = HashMap::default();
        }
        let source = &self.problem.blocks[stretches[0].block];
        self.cx.func.blocks[source.name].frequency = source.frequency;
        for target in stretches.iter().filter_map(|stretch| stretch.edge_to).map(|to| &self.problem.blocks[to]) {
            // An edge takes what the source's other successors leave, or an equal share if they are merges too.
            let others =
                self.problem.successors(stretches[0].block).iter().map(|&to| &self.problem.blocks[to as usize]);
            let left = source.frequency
                - others.filter(|other| other.name != target.name).take(2).map(|other| other.frequency).sum::<f32>();
            let frequency = left.max(source.frequency / 2.0).min(target.frequency);
            let data = BlockData { frequency, ..BlockData::new(source.is_cold || target.is_cold) };
            self.detours.insert(target.name, self.cx.func.blocks.push(data));
        }
    }

    #[inline(always)]
    fn write(&mut self, step: Step) {
        match step {
            Step::Inst(index) => self.instruction(index),
            Step::Move(value, from, to) => self.transfer(value, from, to),
        }
    }

    /// Adds the first line of each step to `lines`.
    #[cold]
    fn write_and_explain(&mut self, stretch: &Stretch, steps: &[Step], lines: &mut Vec<u32>) {
        let Some(reasons) = &self.reasons else { return };
        if stretch.edge_to.is_none() {
            reasons.explain_phis(self.cx, stretch.block);
        }
        for (&step, occasion) in steps.iter().zip(reasons.occasions(stretch)) {
            lines.push(self.cx.func.code.insts.len() as u32);
            if let Some(reasons) = &self.reasons {
                let name = |cx: &Context, slot: u32| cx.func.names.of_place(self.spills, self.offsets[slot as usize]).0;
                reasons.explain_move(self.cx, occasion, step, name);
            }
            self.write(step);
        }
    }

    fn instruction(&mut self, index: usize) {
        let problem = self.problem;
        let mut inst = self.input.insts[self.problem.insts[index].source as usize];
        let chosen = &problem.operands[problem.insts[index].operands()];
        self.cx.origin = inst.origin;
        match inst.op {
            G::Arguments | G::ImplicitDef | G::Barrier => return self.explain(index, inst.op),
            G::Br => inst.truncate(1),
            _ => {}
        }
        let mut registers = chosen.iter();
        let mut assign = |value: Reg| match value.physical() {
            Some(_) => value,
            None => registers.next().and_then(|own| own.register).map_or(value, |own| problem.file.physical(own).reg()),
        };
        for operand in self.cx.func.code.edit(&inst) {
            match operand {
                Operand::Def(value, _) => *value = assign(*value),
                Operand::Block(target) => *target = self.detours.get(target).copied().unwrap_or(*target),
                _ => operand.map_uses(&mut assign),
            }
        }
        if self.is_repeated(inst) {
            let register = self.cx.func.code.operands(&inst)[0];
            return explain!(
                self.cx,
                REUSE,
                "`{}` still holds this constant from further up, so it is not made again.",
                self.cx.show_operand(register, false)
            );
        }
        self.explain(index, inst.op);
        if !inst.flags.contains(InstFlags::RETURNS_TWICE) || self.copied_words.is_empty() {
            return self.keep(inst);
        }
        let word_bytes = self.cx.isa.info().word.bytes() as usize;
        let bytes = self.copied_words.len() * word_bytes;
        explain!(
            self.cx,
            SETJMP,
            "This call can return twice, so {bytes} bytes of spill slots that a loop may overwrite are copied aside."
        );
        let aside = self.cx.func.frame.add(SlotKind::Temporary, bytes as u64, Align::of(8));
        let spills = self.spills;
        let pair = |(place, &offset): (usize, &i32)| {
            (Address::new(Base::Slot(spills), offset), Address::new(Base::Slot(aside), (place * word_bytes) as i32))
        };
        let words: Vec<(Address, Address)> = self.copied_words.iter().enumerate().map(pair).collect();
        words.iter().for_each(|&(word, copy)| self.copy_word(copy, word));
        self.keep(inst);
        words.iter().for_each(|&(word, copy)| self.copy_word(word, copy));
    }

    #[inline]
    fn explain(&mut self, index: usize, op: G) {
        if let Some(reasons) = &self.reasons {
            reasons.explain_instruction(self.cx, index, op);
        }
    }

    fn keep(&mut self, mut inst: Inst) {
        inst.origin = self.cx.origin;
        self.cx.func.code.insts.push(inst);
    }

    /// Whether an instruction only makes a constant that its register holds already. If not, notes what it overwrites.
    fn is_repeated(&mut self, inst: Inst) -> bool {
        let code = &self.cx.func.code;
        let is_constant = inst.flags.contains(InstFlags::CONSTANT);
        if !is_constant && self.constants.is_empty() {
            return false;
        }
        let operands = code.operands(&inst);
        let is_same = |known: InstRef| (known.machine, known.ty, known.operands) == (inst.machine, inst.ty, operands);
        if is_constant
            && self.constants.iter().any(|known| is_same(code.get(known.1)))
            && self.cx.recorder.allows(&REUSE)
        {
            return true;
        }
        let written = InstRef { inst, operands }.results();
        self.constants.retain(|known| {
            !inst.flags.contains(InstFlags::CALL) && written.clone().all(|register| register != known.0)
        });
        self.constants.extend(written.take(usize::from(is_constant)).map(|register| (register, code.insts.len())));
        false
    }

    fn copy_word(&mut self, to: Address, from: Address) {
        let word = self.cx.isa.info().word;
        let scratch = self.machine.registers().call_scratch;
        self.machine.reload(self.cx, word, scratch, from);
        self.machine.spill(self.cx, word, to, scratch);
    }

    fn transfer(&mut self, value: Option<Value>, from: Location, to: Location) {
        let cx = &mut *self.cx;
        let machine = self.machine;
        let problem = self.problem;
        let data = value.map(|value| &problem.values[value]);
        let physical = |register| problem.file.physical(register);
        self.constants.retain(|known| !matches!(to, Location::Register(to) if physical(to).reg() == known.0));
        let widest = |register: PReg| problem.widest[usize::from(register.class())];
        let slot = |slot: u32| Address::new(Base::Slot(self.spills), self.offsets[slot as usize]);
        match (from, to) {
            (Location::Register(from), Location::Register(to)) => {
                let is_narrow = data.is_some_and(|data| cx.func.ty(data.name) == Ty::I32);
                machine.copy(cx, if is_narrow { Ty::I32 } else { widest(physical(to)) }, physical(to), physical(from));
            }
            (Location::Register(from), Location::Slot(to)) => {
                machine.spill(cx, widest(physical(from)), slot(to), physical(from))
            }
            (Location::Slot(from), Location::Register(to)) => {
                machine.reload(cx, widest(physical(to)), physical(to), slot(from))
            }
            _ => cx.fail(Diagnostic::internal("the allocator asked for a move from memory to memory")),
        }
    }
}
