//! Writes the listing out as machine code, with physical registers and a spill area.

use super::listing::{Step, Stretch};
use super::problem::{self, Problem, Value};
use super::{ASSIGN, Allocator, COPY, Location, RELOAD, REUSE, SETJMP, SPILL};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{
    Address, Base, Block, BlockData, G, Inst, InstFlags, InstRef, Operand, PReg, Reg, Sequence, Slot, SlotKind, Ty,
};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::explain;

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
            for &step in &listing.steps[stretch.steps.clone()] {
                lines.extend(rewriter.cx.recorder.is_on().then_some(rewriter.cx.func.code.insts.len() as u32));
                match step {
                    Step::Inst(index) => rewriter.instruction(index),
                    Step::Move(value, from, to) => rewriter.transfer(value, from, to),
                }
            }
            target.inspect(|&target| rewriter.cx.push(Inst::new(G::Br, Ty::NONE), &[Operand::Block(target)]));
        }
    }
    lines.extend(cx.recorder.is_on().then_some(cx.func.code.insts.len() as u32));
    cx.func.recycle(input);
    Ok(lines)
}

impl Rewriter<'_> {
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

    fn instruction(&mut self, index: usize) {
        let problem = self.problem;
        let mut inst = self.input.insts[self.problem.insts[index].source as usize];
        let chosen = &problem.operands[problem.insts[index].operands()];
        self.cx.origin = inst.origin;
        match inst.op {
            G::Arguments | G::ImplicitDef | G::Barrier => return,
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
            return explain!(self.cx, REUSE, "{} still holds this constant.", self.cx.show_operand(register, false));
        }
        let results = chosen.iter().take_while(|operand| operand.is_def());
        let choice = |result: &problem::Operand| {
            let register = problem.file.physical(result.register?).reg();
            Some(format!("{} gets {}", problem.values[result.value].name, self.cx.show(register)))
        };
        if chosen.first().is_some_and(problem::Operand::is_def) {
            explain!(self.cx, ASSIGN, "{}.", list(results.filter_map(choice)));
        }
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
        let name = || data.map_or("A borrowed register's value".to_owned(), |data| data.name.to_string());
        let widest = |register: PReg| problem.widest[usize::from(register.class())];
        let slot = |slot: u32| Address::new(Base::Slot(self.spills), self.offsets[slot as usize]);
        match (from, to) {
            (Location::Register(from), Location::Register(to)) => {
                let from = physical(from);
                let to = physical(to);
                cx.origin = cx.recorder.cause("copy", cx.origin);
                let is_home = data.and_then(|data| data.home).map(physical) == Some(to);
                let reason = if is_home { "which calls preserve" } else { "where it is needed" };
                explain!(cx, COPY, "{} goes from {} to {}, {reason}.", name(), cx.show(from.reg()), cx.show(to.reg()));
                let is_narrow = data.is_some_and(|data| cx.func.ty(data.name) == Ty::I32);
                machine.copy(cx, if is_narrow { Ty::I32 } else { widest(to) }, to, from);
            }
            (Location::Register(from), Location::Slot(to)) => {
                let from = physical(from);
                let to = slot(to);
                cx.origin = cx.recorder.cause("spill", cx.origin);
                let reason = match data {
                    Some(data) if data.is_resident => {
                        "the function is too large to keep it in a register between blocks"
                    }
                    Some(data) if data.crossing > 0.0 && data.home.is_none() => {
                        "it outlives a call, and no register that calls preserve is free for it"
                    }
                    _ => "values that are read sooner need the registers",
                };
                explain!(
                    cx,
                    SPILL,
                    "{} goes from {} to offset {} of the spill area: {reason}.",
                    name(),
                    cx.show(from.reg()),
                    to.offset
                );
                machine.spill(cx, widest(from), to, from);
            }
            (Location::Slot(from), Location::Register(to)) => {
                let from = slot(from);
                let to = physical(to);
                cx.origin = cx.recorder.cause("reload", cx.origin);
                explain!(
                    cx,
                    RELOAD,
                    "{} comes back from offset {} of the spill area to {}.",
                    name(),
                    from.offset,
                    cx.show(to.reg())
                );
                machine.reload(cx, widest(to), to, from);
            }
            _ => cx.fail(Diagnostic::internal("the allocator asked for a move from memory to memory")),
        }
    }
}
