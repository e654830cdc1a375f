//! The `stackify` stage: turns instructions on values into instructions on the operand stack, in linear time.
//!
//! Each block is walked backwards. A value with one use in its own block is computed right where that use wants it,
//! if no effect changes order for it. Every other value gets a local.

use super::instructions::{Kind, W, row};
use super::locals::Locals;
use crate::mir::*;
use crate::prelude::*;
use crate::trace::rules;
use core::ops::Range;

rules! {
    required STACK = "wasm.stackify", "An instruction takes its operands from the stack; a value used once is left there for its user.";
}

/// One step of the stack code. Each holds the index of the instruction that it is, or that it serves.
#[derive(Clone, Copy)]
pub enum Item {
    Run(usize),
    Get(usize, Reg),
    Set(usize, Reg),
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
struct Counts {
    definitions: u32,
    uses: u32,
}

struct Scheduler<'a> {
    func: &'a Function,
    code: &'a Sequence,
    counts: Vec<Counts>,
    is_placed: Vec<bool>,
    /// The block's instructions that are not yet placed: those that write, and those that read or write.
    writes: Vec<usize>,
    accesses: Vec<usize>,
    /// The operands that are still to be placed, each with its user.
    wanted: Vec<(usize, Reg)>,
    items: Vec<Item>,
}

impl Scheduler<'_> {
    fn block(&mut self, range: Range<usize>) {
        let (code, first) = (self.code, self.items.len());
        self.writes.clear();
        self.accesses.clear();
        for index in range.clone() {
            let order = order(&code.insts[index]);
            self.writes.extend((order == Order::Writes).then_some(index));
            self.accesses.extend((order != Order::Free).then_some(index));
        }
        for root in range.clone().rev() {
            if self.is_placed[root] {
                continue;
            }
            let inst = code.get(root);
            for result in inst.results().filter(|_| !W::Func.is(&inst)) {
                let is_used = self.counts[result.index()].uses > 0;
                self.items.push(if is_used { Item::Set(root, result) } else { Item::Drop(root) });
            }
            self.place(root);
            while let Some((user, value)) = self.wanted.pop() {
                match self.movable(value, range.start..root) {
                    Some(index) => self.place(index),
                    None => self.items.push(Item::Get(user, value)),
                }
            }
        }
        self.items[first..].reverse();
    }

    fn place(&mut self, index: usize) {
        self.is_placed[index] = true;
        self.items.push(Item::Run(index));
        self.wanted.extend(self.code.get(index).args().map(|arg| (index, arg)));
        for list in [&mut self.writes, &mut self.accesses] {
            while list.pop_if(|last| self.is_placed[*last]).is_some() {}
        }
    }

    /// The instruction among `earlier` that defines a value, if it can run after all that are not yet placed.
    fn movable(&self, value: Reg, earlier: Range<usize>) -> Option<usize> {
        let (Def::Inst(index), Counts { definitions: 1, uses: 1 }) = (self.func.def(value), self.counts[value.index()])
        else {
            return None;
        };
        let (index, inst) = (index as usize, &self.code.insts[index as usize]);
        let keeps_order = match order(inst) {
            _ if inst.op == G::Copy || W::Func.is(inst) => false,
            Order::Free => true,
            Order::Reads => self.writes.last().is_none_or(|&write| write < index),
            Order::Writes => self.accesses.last() == Some(&index),
        };
        (keeps_order && earlier.contains(&index)).then_some(index)
    }
}

pub fn run(cx: &mut Context) -> Result {
    let input = cx.func.take_code();
    let mut counts = vec![Counts::default(); cx.func.values.len()];
    for inst in input.all() {
        inst.results().for_each(|result| counts[result.index()].definitions += 1);
        inst.args().for_each(|arg| counts[arg.index()].uses += 1);
    }
    let (is_placed, items) = (vec![false; input.insts.len()], Vec::with_capacity(2 * input.insts.len()));
    let (writes, accesses, wanted) = Default::default();
    let mut scheduler = Scheduler { func: &cx.func, code: &input, counts, is_placed, writes, accesses, wanted, items };
    let mut blocks = Vec::new();
    for (block, range) in input.blocks() {
        let start = scheduler.items.len();
        scheduler.block(range);
        blocks.push((block, start..scheduler.items.len()));
    }
    let items = scheduler.items;
    let locals = Locals::assign(&cx.func, &input, &items);
    let mut lines = Vec::new();
    for (block, range) in blocks {
        cx.func.code.start_block(block);
        let start = cx.func.code.insts.len();
        for &item in &items[range] {
            let (Item::Run(index) | Item::Get(index, _) | Item::Set(index, _) | Item::Drop(index)) = item;
            let inst = input.get(index);
            cx.origin = inst.origin;
            match item {
                Item::Get(_, value) => append(cx, start, W::LocalGet.plain(), &[locals.of(value)]),
                Item::Set(_, value) => append(cx, start, W::LocalSet.plain(), &[locals.of(value)]),
                Item::Drop(_) => cx.push(W::Drop.plain(), &[]),
                Item::Run(_) if inst.op == G::Copy => {}
                Item::Run(_) if W::Func.is(&inst) => locals.declare(cx, inst)?,
                Item::Run(_) => {
                    let values = inst.operands.iter().take_while(|operand| operand.reg().is_some()).count();
                    append(cx, start, inst.inst, &inst.operands[values..]);
                }
            }
            if cx.recorder.is_on() {
                lines.push(cx.func.code.insts.len() as u32 - 1);
            }
        }
    }
    if cx.recorder.is_on() {
        cx.recorder.pending.allocation = Some(locals.allocation(&cx.func, input.get(0), &items, lines));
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

/// Appends an instruction, or merges it into the ones before it in the block that starts at `start`.
fn append(cx: &mut Context, start: usize, inst: Inst, operands: &[Operand]) {
    let (code, is_negation) = (&mut cx.func.code, |inst: &Inst| W::Eqz.is(inst) && inst.ty == Ty::I32);
    let count = code.insts.len();
    let Some(last) = code.range(start..count).next_back() else { return cx.push(inst, operands) };
    let (previous, is_same_local) = (row(&last).opcode, last.operands == operands);
    match (previous, row(&inst).opcode) {
        (W::LocalSet, W::LocalGet) if is_same_local => code.insts[count - 1].machine = W::LocalTee as u16,
        (W::LocalGet, W::LocalSet) if is_same_local => code.insts.truncate(count - 1),
        (W::ExtendU, W::Wrap) => code.insts.truncate(count - 1),
        (_, W::Eqz) if let Some(opposite) = opposite(previous) => code.insts[count - 1].machine = opposite as u16,
        (W::Eqz, W::BrIf) if count >= start + 2 && code.insts[count - 2..].iter().all(is_negation) => {
            code.insts.truncate(count - 2);
            cx.push(inst, operands);
        }
        _ => cx.push(inst, operands),
    }
}
