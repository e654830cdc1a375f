//! The `stackify` stage: turns instructions on values into instructions on the operand stack, in linear time.
//!
//! Each block is walked backwards. A value is computed right where its first use in the block wants it, if no effect
//! and no write to a variable changes order for it. A value that has other uses, or cannot be moved, gets a local.

use super::instructions::{Kind, W};
use super::locals::{self, Locals};
use super::{guard, row, teaching};
use crate::machine::Context;
use crate::mir::{Block, G, Inst, InstRef, Operand, Reg, Sequence, Ty};
use crate::prelude::*;
use crate::trace::{Rule, rules};
use core::ops::Range;

rules! {
    required STACK = "wasm.stackify",
        "An instruction takes its operands from the stack, so any that wait in locals are pushed first.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, locals::RULES];

/// One step of the stack code. Each holds the index of the instruction that it is, or that it serves.
#[derive(Clone, Copy)]
pub enum Item {
    Run(usize),
    Get(usize, Reg),
    Set(usize, Reg),
    Tee(usize, Reg),
    Drop(usize),
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Free,
    Reads,
    Writes,
}

fn order(inst: &Inst) -> Order {
    match row(inst).kind {
        _ if inst.op == G::Copy || inst.has_effects() => Order::Writes,
        Kind::Pure | Kind::Constant | Kind::Lane | Kind::Shuffle => Order::Free,
        Kind::Load(_) => Order::Reads,
        _ => Order::Writes,
    }
}

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub definitions: u32,
    pub uses: u32,
}

impl Counts {
    fn is_single(self) -> bool {
        self.definitions == 1 && self.uses == 1
    }
}

#[derive(Clone, Copy, Default)]
struct State {
    is_placed: bool,
    /// How many uses of its result in its own block are not yet placed.
    readers: u32,
    /// The instruction before it in the block that writes the same variable.
    overwrites: Option<u32>,
}

struct Scheduler<'a> {
    code: &'a Sequence,
    counts: &'a [Counts],
    states: Vec<State>,
    /// For each variable, the block's last instruction that writes it and is not yet placed. Copies, the header and
    /// calls with two results never move and are never passed, so they do not count.
    writers: Vec<Option<u32>>,
    /// The block's instructions that are not yet placed: those that write memory, and those that read or write it.
    writes: Vec<usize>,
    accesses: Vec<usize>,
    /// The operands that are still to be placed, each with its user.
    wanted: Vec<(usize, Reg)>,
    items: Vec<Item>,
}

fn movable_result(inst: InstRef) -> Option<Reg> {
    inst.results().next().filter(|_| inst.op != G::Copy && !W::Func.is(&inst) && inst.defs == 1)
}

impl Scheduler<'_> {
    fn block(&mut self, range: Range<usize>) {
        let code = self.code;
        let first = self.items.len();
        let mut copy = None;
        for index in range.clone() {
            let inst = code.get(index);
            let order = order(&inst);
            self.writes.extend((order == Order::Writes).then_some(index));
            self.accesses.extend((order != Order::Free).then_some(index));
            for writer in inst.args().filter_map(|arg| self.writers[arg.index()]) {
                self.states[writer as usize].readers += 1;
            }
            if let Some(result) = movable_result(inst) {
                self.states[index].overwrites = self.writers[result.index()].replace(index as u32);
            }
            copy = copy.or((inst.op == G::Copy).then_some(index));
        }
        for root in range.rev() {
            if self.states[root].is_placed {
                continue;
            }
            self.place_root(root);
            // The condition waits on the stack during the copies, so it can still be computed from the old values.
            if let Some(copy) = copy.filter(|_| W::BrIf.is(&code.insts[root])) {
                self.place_root(copy);
            }
            while let Some((user, value)) = self.wanted.pop() {
                match self.take_writer(value) {
                    Some(index) => {
                        self.items.extend((!self.counts[value.index()].is_single()).then_some(Item::Tee(index, value)));
                        self.place(index);
                    }
                    None => self.items.push(Item::Get(user, value)),
                }
            }
        }
        self.items[first..].reverse();
    }

    fn place_root(&mut self, root: usize) {
        let inst = self.code.get(root);
        for result in inst.results().filter(|_| !W::Func.is(&inst)) {
            let is_used = self.counts[result.index()].uses > 0;
            self.items.push(if is_used { Item::Set(root, result) } else { Item::Drop(root) });
        }
        self.place(root);
    }

    fn place(&mut self, index: usize) {
        let inst = self.code.get(index);
        let first = self.wanted.len();
        self.states[index].is_placed = true;
        if let Some(result) = movable_result(inst) {
            self.writers[result.index()] = self.states[index].overwrites;
        }
        self.items.push(Item::Run(index));
        self.wanted.extend(inst.args().map(|arg| (index, arg)));
        // Operands that are pushed in the order in which they were computed need not pass each other.
        if let [a, b] = &mut self.wanted[first..]
            && is_commutative(&inst)
            && self.writers[b.1.index()].is_some_and(|second| self.writers[a.1.index()] > Some(second))
            && self.writers[b.1.index()].is_some_and(|second| order(&self.code.insts[second as usize]) != Order::Free)
        {
            core::mem::swap(a, b);
        }
        for list in [&mut self.writes, &mut self.accesses] {
            while list.pop_if(|last| self.states[*last].is_placed).is_some() {}
        }
    }

    /// Counts a use as placed. If it is the first, gives the instruction that computes the value, provided that can
    /// run after all that are not yet placed.
    fn take_writer(&mut self, value: Reg) -> Option<usize> {
        let index = self.writers[value.index()]? as usize;
        self.states[index].readers -= 1;
        let inst = self.code.get(index);
        let keeps_order = match order(&inst) {
            Order::Free => true,
            Order::Reads => self.writes.last().is_none_or(|&write| write < index),
            Order::Writes => self.accesses.last() == Some(&index),
        };
        let keeps_inputs = || inst.args().all(|arg| self.writers[arg.index()] <= Some(index as u32));
        (self.states[index].readers == 0 && keeps_order && keeps_inputs()).then_some(index)
    }
}

fn is_commutative(inst: &Inst) -> bool {
    inst.op == G::Machine
        && inst.ty.is_int()
        && matches!(row(inst).opcode, W::Add | W::Mul | W::And | W::Or | W::Xor | W::Eq | W::Ne)
}

/// The steps of the whole function, and each block's part of them.
fn schedule(code: &Sequence, counts: &[Counts]) -> (Vec<Item>, Vec<(Block, Range<usize>)>) {
    let states = vec![State::default(); code.insts.len()];
    let writers = vec![None; counts.len()];
    let items = Vec::with_capacity(3 * code.insts.len());
    let mut scheduler = Scheduler {
        code,
        counts,
        states,
        writers,
        writes: Default::default(),
        accesses: Default::default(),
        wanted: Default::default(),
        items,
    };
    let mut blocks = Vec::with_capacity(code.blocks().len());
    for (block, range) in code.blocks() {
        let start = scheduler.items.len();
        scheduler.block(range);
        blocks.push((block, start..scheduler.items.len()));
    }
    (scheduler.items, blocks)
}

pub fn run(cx: &mut Context) -> Result {
    let input = cx.func.take_code();
    let mut counts = vec![Counts::default(); cx.func.values.len()];
    for inst in input.all() {
        inst.results().for_each(|result| counts[result.index()].definitions += 1);
        inst.args().for_each(|arg| counts[arg.index()].uses += 1);
    }
    let (items, blocks) = schedule(&input, &counts);
    cx.func.code.reserve(items.len(), items.len());
    let locals = Locals::assign(&cx.func, &input, &items);
    let mut lines = Vec::new();
    // Only whether it is zero matters to a branch.
    let is_negated_test = |index: usize| {
        is_negation(&input.insts[index]) && W::BrIf.is(&input.insts[index + 1]) && {
            let value = input.get(index).def(0);
            input.get(index + 1).arg(0) == value && counts[value.index()].is_single()
        }
    };
    for (block, range) in blocks {
        cx.func.code.start_block(block);
        let start = cx.func.code.insts.len();
        for &item in &items[range] {
            let (Item::Run(index)
            | Item::Get(index, _)
            | Item::Set(index, _)
            | Item::Tee(index, _)
            | Item::Drop(index)) = item;
            let inst = input.get(index);
            cx.origin = inst.origin;
            match item {
                Item::Get(_, value) => append(cx, start, W::LocalGet.plain(), &[locals.of(value)]),
                Item::Set(_, value) => append(cx, start, W::LocalSet.plain(), &[locals.of(value)]),
                Item::Tee(_, value) => append(cx, start, W::LocalTee.plain(), &[locals.of(value)]),
                Item::Drop(_) => cx.push(W::Drop.plain(), &[]),
                Item::Run(_) if inst.op == G::Copy => {}
                Item::Run(_) if is_negated_test(index) && cancel_negation(&mut cx.func.code, start) => {}
                Item::Run(_) if W::Func.is(&inst) => locals.declare(cx, inst)?,
                Item::Run(_) => {
                    let values = inst.operands.iter().take_while(|operand| operand.reg().is_some()).count();
                    match guard::is_guarded(&inst) {
                        true => guard::append(cx, inst, &inst.operands[values..]),
                        false => append(cx, start, inst.inst, &inst.operands[values..]),
                    }
                }
            }
            if cx.recorder.is_on() {
                lines.push(cx.func.code.insts.len() as u32 - 1);
            }
        }
    }
    if cx.recorder.is_on() {
        teaching::explain_stack(cx, &input, &items, &counts, &locals);
        cx.recorder.pending.allocation = Some(locals.allocation(&cx.func, input.get(0), &items, lines));
    }
    cx.func.frame.base = locals.frame_base(&cx.func);
    if cx.settings.maps_source {
        cx.encoded.local_names = locals.names(&cx.func);
    }
    cx.func.recycle(input);
    Ok(())
}

/// The integer comparison that holds exactly when `opcode` does not.
fn opposite(opcode: W) -> Option<W> {
    use W::*;
    let pairs = [(Eq, Ne), (LtS, GeS), (LtU, GeU), (GtS, LeS), (GtU, LeU)];
    pairs.into_iter().find_map(|(a, b)| if opcode == a { Some(b) } else { (opcode == b).then_some(a) })
}

fn is_negation(inst: &Inst) -> bool {
    W::Eqz.is(inst) && inst.ty == Ty::I32
}

/// Removes the last instruction of the block that starts at `start`, if it is a negation.
fn cancel_negation(code: &mut Sequence, start: usize) -> bool {
    code.insts.len() > start && code.insts.pop_if(|last| is_negation(last)).is_some()
}

/// Appends an instruction, or merges it into the ones before it in the block that starts at `start`.
fn append(cx: &mut Context, start: usize, inst: Inst, operands: &[Operand]) {
    let code = &mut cx.func.code;
    let count = code.insts.len();
    let Some(last) = code.range(start..count).next_back() else { return cx.push(inst, operands) };
    let previous = row(&last).opcode;
    let is_same_local = last.operands == operands;
    match (previous, row(&inst).opcode) {
        (W::LocalSet, W::LocalGet) if is_same_local => code.insts[count - 1].machine = W::LocalTee as u16,
        (W::LocalGet, W::LocalSet) if is_same_local => code.insts.truncate(count - 1),
        (W::ExtendU, W::Wrap) => code.insts.truncate(count - 1),
        (_, W::Eqz) if let Some(opposite) = opposite(previous) => code.insts[count - 1].machine = opposite as u16,
        _ => cx.push(inst, operands),
    }
}
