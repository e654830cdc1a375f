//! Removes the copies that phis have become, and then the blocks that held nothing else.
//!
//! The two ends of a copy become one variable if they are never alive together. Lives are found only for values that
//! copies mention, by walking back from their uses, within a budget that is linear in the size of the function.

use super::instructions::{Kind, W};
use super::row;
use crate::machine::Context;
use crate::mir::{Block, Function, G, Inst, InstRef, Operand, Reg, Sequence, Shape};
use crate::prelude::*;
use crate::trace::{Origin, explain, rules};
use core::ops::Range;

rules! {
    optional COALESCE = "wasm.coalesce",
        "A phi and its input share a variable if they are never alive together, so no copy is needed.";
    optional HOIST = "wasm.hoist-copy",
        "The copies of an edge go before the branch, if the other way does not need the old values.";
    optional THREAD = "wasm.thread", "A branch to a block that only jumps on goes straight to the destination.";
}

/// How many blocks the search for lives may visit, for each instruction of the function.
const STEPS_PER_INSTRUCTION: usize = 32;

/// Spans of points. Instruction `i` reads at point `2i`, and writes at `2i + 1`.
#[derive(Default)]
struct Life {
    /// Each is sorted and under half as long as the one before, so a phi with many inputs is seldom sorted again.
    runs: Vec<Vec<Range<usize>>>,
}

impl Life {
    fn add(&mut self, mut spans: Vec<Range<usize>>) {
        while let Some(run) = self.runs.pop_if(|run| run.len() <= 2 * spans.len()) {
            spans.extend(run);
        }
        spans.order_by_pair(|span| (0, span.start as u32));
        spans.dedup_by(|next, last| (next.start <= last.end).then(|| last.end = last.end.max(next.end)).is_some());
        self.runs.push(spans);
    }

    fn span_count(&self) -> usize {
        self.runs.iter().map(Vec::len).sum()
    }

    fn meets(&self, span: &Range<usize>) -> bool {
        self.runs.iter().any(|run| {
            run.get(run.partition_point(|own| own.end <= span.start)).is_some_and(|own| own.start < span.end)
        })
    }
}

struct Mention {
    value: Reg,
    point: usize,
    block: Block,
}

/// What the search has found in one block, each with the value that it was found for.
#[derive(Clone, Copy, Default)]
struct Marks {
    last_write: Option<(Reg, usize)>,
    alive_on_exit: Option<Reg>,
}

/// The values that copies mention, joined into variables. Each variable is known by one of its values.
struct Variables {
    leaders: Vec<Reg>,
    lives: HashMap<Reg, Life>,
    budget: usize,
}

fn is_constant(inst: &Inst) -> bool {
    inst.op == G::Machine && row(inst).kind == Kind::Constant
}

fn pairs(copy: InstRef<'_>) -> impl Iterator<Item = (Reg, Reg)> {
    copy.results().zip(copy.args())
}

/// The copies as `(to, from, origin)`, those in the deepest loops first.
fn copied_pairs(func: &Function, shape: &Shape) -> Vec<(Reg, Reg, Origin)> {
    let mut blocks = shape.loops.order.clone();
    blocks.order_by_pair(|&node| (0, !shape.loops.depth(node)));
    let last_but_one = |node| func.code.range(shape.range(Block::from_u32(node))).nth_back(1);
    let copies = blocks.into_iter().filter_map(last_but_one).filter(|inst| inst.op == G::Copy);
    copies.flat_map(|copy| pairs(copy).map(move |(to, from)| (to, from, copy.origin))).collect()
}

impl Variables {
    fn new(func: &Function, shape: &Shape, is_copied: &[bool]) -> Self {
        let mut mentions = Vec::new();
        for (block, range) in func.code.blocks() {
            for index in range {
                let inst = func.code.get(index);
                let all = inst.args().map(|arg| (arg, 2 * index)).chain(inst.results().map(|to| (to, 2 * index + 1)));
                let copied = all.filter(|(value, _)| is_copied[value.index()]);
                mentions.extend(copied.map(|(value, point)| Mention { value, point, block }));
            }
        }
        mentions.order_by_pair(|mention| (mention.value.as_u32(), mention.point as u32));
        let leaders = func.values.keys().collect();
        let budget = STEPS_PER_INSTRUCTION * func.code.insts.len();
        let mut variables = Self { leaders, lives: HashMap::default(), budget };
        let mut marks = vec![Marks::default(); func.blocks.len()];
        for mentions in mentions.chunk_by(|a, b| a.value == b.value) {
            // A value that is taken to be alive everywhere joins no other.
            let life = variables
                .life(shape, mentions, &mut marks)
                .unwrap_or_else(|| core::iter::once(0..usize::MAX).collect());
            variables.lives.entry(mentions[0].value).or_default().add(life);
        }
        variables
    }

    fn life(&mut self, shape: &Shape, mentions: &[Mention], marks: &mut [Marks]) -> Option<Vec<Range<usize>>> {
        let value = mentions[0].value;
        let mut spans = Vec::new();
        let mut entered = Vec::new();
        let mut reach = |block: Block, marks: Marks, end: usize, entered: &mut Vec<Block>| {
            let written = marks.last_write.filter(|write| write.0 == value).map(|write| write.1);
            spans.push(written.unwrap_or(2 * shape.range(block).start)..end);
            entered.extend(written.is_none().then_some(block));
        };
        for &Mention { point, block, .. } in mentions {
            if point % 2 == 1 {
                marks[block.index()].last_write = Some((value, point));
            }
            reach(block, marks[block.index()], point + 1, &mut entered);
        }
        entered.dedup();
        while let Some(block) = entered.pop() {
            for source in shape.flow.graph.predecessors(block.as_u32()).iter().copied().map(Block::from_u32) {
                self.budget = self.budget.checked_sub(1)?;
                if marks[source.index()].alive_on_exit.replace(value) != Some(value) {
                    reach(source, marks[source.index()], 2 * shape.range(source).end, &mut entered);
                }
            }
        }
        Some(spans)
    }

    fn leader(&self, mut value: Reg) -> Reg {
        while self.leaders[value.index()] != value {
            value = self.leaders[value.index()];
        }
        value
    }

    /// Makes two variables one, if they are never alive together. The longer life leads, which keeps chains short.
    fn join(&mut self, a: Reg, b: Reg) -> Option<()> {
        let mut both = [self.leader(a), self.leader(b)];
        both.order_by(|leader| self.lives[leader].span_count());
        let [short, long] = both;
        let few = &self.lives[&short];
        let many = &self.lives[&long];
        self.budget = self.budget.checked_sub(few.span_count())?;
        need(few.runs.iter().flatten().all(|span| !many.meets(span)))?;
        let few = self.lives.remove(&short)?;
        self.lives.get_mut(&long)?.add(few.runs.concat());
        self.leaders[short.index()] = long;
        Some(())
    }

    /// The pairs of a copy that still do something.
    fn remaining<'a>(&'a self, copy: InstRef<'a>) -> impl Iterator<Item = (Reg, Reg)> {
        pairs(copy).map(|(to, from)| (self.leader(to), self.leader(from))).filter(|(to, from)| to != from)
    }

    fn is_idle(&self, inst: InstRef) -> bool {
        inst.op == G::Copy && self.remaining(inst).next().is_none()
    }

    /// Whether `inst` could also run just before the branch at this index, whichever way that goes.
    fn is_harmless(&self, inst: InstRef, branch: usize) -> bool {
        let is_dead = |to: Reg| !self.lives[&to].meets(&(2 * branch..2 * branch + 1));
        is_constant(&inst) && !self.lives.contains_key(&self.leader(inst.def(0)))
            || inst.op == G::Copy && self.remaining(inst).all(|(to, _)| is_dead(to))
    }

    fn append(&self, cx: &mut Context, inst: InstRef) {
        cx.origin = inst.origin;
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::new();
        if inst.op == G::Copy {
            operands.extend(self.remaining(inst).map(|pair| Operand::def(pair.0)));
            operands.extend(self.remaining(inst).map(|pair| Operand::from(pair.1)));
            if operands.is_empty() {
                return;
            }
        } else {
            operands = SmallVec::from_slice(inst.operands);
            for operand in &mut operands {
                if let Operand::Def(value, _) | Operand::Use(value, _) = operand {
                    *value = self.leader(*value);
                }
            }
        }
        cx.push(inst.inst, &operands);
    }
}

/// Takes code whose values are resolved and whose `shape` is known. Keeps the order and ranges of `shape` up to date.
pub fn run(cx: &mut Context, shape: &mut Shape) {
    let mut is_copied = vec![false; cx.func.values.len()];
    let copies = copied_pairs(&cx.func, shape);
    copies.iter().for_each(|&(to, ..)| is_copied[to.index()] = true);
    // Making a constant in a variable costs the same as copying it there.
    let is_computed = |from: Reg| !cx.func.definition(&cx.func.code, from).is_some_and(|inst| is_constant(&inst));
    let copies: Vec<_> = copies.into_iter().filter(|&(_, from, _)| is_computed(from)).collect();
    copies.iter().for_each(|&(_, from, _)| is_copied[from.index()] = true);
    let mut variables = Variables::new(&cx.func, shape, &is_copied);
    for (to, from, origin) in copies {
        if cx.recorder.allows(&COALESCE) && cx.func.ty(to) == cx.func.ty(from) && variables.join(to, from).is_some() {
            cx.origin = origin;
            explain!(
                cx,
                COALESCE,
                "{} and {} are never alive together, so one variable serves for both, and this edge needs no copy.",
                cx.mention(to),
                cx.mention(from)
            );
        }
    }

    let input = cx.func.take_code();
    let (destinations, hoisted) = shortcuts(cx, &input, shape, &variables);
    shape.loops.order.retain(|&node| destinations[node as usize].as_u32() == node);
    for block in shape.loops.order.iter().copied().map(Block::from_u32) {
        cx.func.code.start_block(block);
        input.range(body(shape, block)).for_each(|inst| variables.append(cx, inst));
        let mut last = input.get(shape.range(block).end - 1);
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::from_slice(last.operands);
        cx.origin = last.origin;
        for operand in &mut operands {
            let Some(skipped) = operand.block().filter(|&to| destinations[to.index()] != to) else { continue };
            let target = destinations[skipped.index()];
            if hoisted[block.index()] == Some(skipped) {
                let branch = cx.origin;
                input.range(body(shape, skipped)).for_each(|inst| variables.append(cx, inst));
                cx.origin = branch;
                explain!(cx, HOIST, "What {skipped} sets is dead on the other way, so it is set before the branch.");
            } else {
                explain!(cx, THREAD, "{skipped} only jumps on to {target}, so this branch need not go through it.");
            }
            *operand = Operand::Block(target);
        }
        last.inst.origin = cx.origin;
        variables.append(cx, InstRef { operands: &operands, ..last });
    }
    cx.func.recycle(input);
    shape.connect(&cx.func.code, cx.func.blocks.len());
}

/// A block without its terminator.
fn body(shape: &Shape, block: Block) -> Range<usize> {
    let range = shape.range(block);
    range.start..range.end - 1
}

/// For each block: the first on its way that stays; and the successor whose copies it takes over.
fn shortcuts(cx: &Context, code: &Sequence, shape: &Shape, variables: &Variables) -> (Vec<Block>, Vec<Option<Block>>) {
    let mut destinations: Vec<Block> = cx.func.blocks.keys().collect();
    let mut hoisted = vec![None; destinations.len()];
    // Every edge goes to a block that has been seen, or to a loop's header, which stays.
    for &node in shape.loops.order[1..].iter().rev().filter(|&&node| !shape.loops.is_header(node)) {
        let block = Block::from_u32(node);
        let body = body(shape, block);
        let last = code.get(shape.range(block).end - 1);
        let (G::Br, Some(target)) = (last.op, last.blocks().next()) else { continue };
        if code.range(body.clone()).all(|inst| variables.is_idle(inst)) {
            if cx.recorder.allows(&THREAD) {
                destinations[block.index()] = destinations[target.index()];
            }
        } else if let &[source] = shape.flow.graph.predecessors(node)
            && let branch = shape.range(Block::from_u32(source)).end - 1
            && W::BrIf.is(&code.insts[branch])
            && hoisted[source as usize].is_none()
            && cx.recorder.allows(&HOIST)
            && code.range(body).all(|inst| variables.is_harmless(inst, branch))
        {
            hoisted[source as usize] = Some(block);
            destinations[block.index()] = destinations[target.index()];
        }
    }
    (destinations, hoisted)
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_life_meets_the_points_it_was_given_and_keeps_few_runs(batches: Vec<[(u16, u8); 2]>) {
        let mut life = Life::default();
        let mut is_alive = [false; 1024];
        for batch in batches {
            let spans = batch.map(|(start, length)| {
                let start = usize::from(start % 1000);
                start..start + 1 + usize::from(length % 4)
            });
            spans.iter().for_each(|span| is_alive[span.clone()].fill(true));
            life.add(spans.to_vec());
            assert!(life.runs.len() as u32 <= 1 + life.span_count().ilog2());
        }
        for (start, points) in is_alive.windows(2).enumerate() {
            assert_eq!(life.meets(&(start..start + 2)), points.contains(&true));
        }
    }
}
