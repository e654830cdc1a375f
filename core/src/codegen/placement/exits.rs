//! Short ways out of a function. A jump to one is better a copy of it, and one from the entry may need no frame.

use crate::machine::{Context, RegisterIsa};
use crate::mir::{Base, Block, G, InstFlags, InstRef, Operand, Sequence, Signing};
use crate::prelude::*;
use crate::trace::{explain, rules};
use core::ops::Range;

rules! {
    optional TAIL = "layout.tail", "A jump to a return that needs no epilogue becomes a copy of that return.";
    optional EARLY = "layout.early-exit",
        "If the entry's test leads to a return that needs no frame, the prologue waits until after the test.";
}

/// The most instructions that are copied, the return among them.
const MAX_TAIL: usize = 2;
const MAX_EARLY_EXIT: usize = 4;

/// The instructions up to a return, and the blocks that they are from.
type WayOut = (SmallVec<[usize; MAX_EARLY_EXIT]>, SmallVec<[Block; 2]>);
/// A larger frame's prologue may need a scratch register, which only at the very start is sure to be free.
const MAX_LATE_FRAME_BYTES: u64 = 128;

/// The code as it was before the blocks were placed.
pub struct Exits<'e> {
    pub code: &'e Sequence,
    pub ranges: &'e [Range<usize>],
    pub destinations: &'e [Block],
    pub machine: &'static dyn RegisterIsa,
}

/// A way from the entry's test to a return.
pub struct EarlyExit {
    /// Where the test leads now, and the block with a copy of the way.
    pub first: Block,
    pub copy: Block,
    insts: SmallVec<[usize; MAX_EARLY_EXIT]>,
    /// Those of its blocks that nothing else leads to.
    pub abandoned: SmallVec<[Block; 2]>,
}

impl Exits<'_> {
    fn needs_frame(&self, cx: &Context, inst: InstRef) -> bool {
        let registers = self.machine.registers();
        let is_kept = |own| match own == registers.return_address {
            true => !inst.flags.contains(InstFlags::RETURN),
            false => {
                cx.func.frame.preserved.contains(own)
                    || [registers.stack_pointer, registers.frame_pointer].contains(&own)
            }
        };
        let is_framed = |operand: &Operand| {
            let mut is_framed = matches!(operand, Operand::Memory(at) if matches!(at.base(), Base::Slot(_)));
            operand.for_each_use(|used| is_framed |= used.physical().is_some_and(is_kept));
            is_framed || operand.reg().and_then(|own| own.physical()).is_some_and(is_kept)
        };
        let pops = inst.flags.contains(InstFlags::RETURN) && matches!(inst.operands.last(), Some(Operand::Imm(_)));
        inst.flags.contains(InstFlags::CALL)
            || matches!(inst.op, G::Label | G::Assembly)
            || pops
            || inst.operands.iter().any(is_framed)
    }

    fn has_frame(&self, cx: &Context) -> bool {
        let frame = &cx.func.frame;
        frame.has_calls || frame.has_frame_pointer() || self.code.all().any(|inst| self.needs_frame(cx, inst))
    }

    /// The blocks that are short enough to stand in the place of a jump to them.
    pub fn tails(&self, cx: &Context) -> Vec<Block> {
        let is_tail = |(_, range): &(Block, Range<usize>)| {
            range.len() <= MAX_TAIL && self.code.insts[range.end - 1].flags.contains(InstFlags::RETURN)
        };
        let tails: Vec<Block> = self.code.blocks().skip(1).filter(is_tail).map(|entry| entry.0).take(8).collect();
        if !tails.is_empty() && cx.recorder.allows(&TAIL) && !self.has_frame(cx) { tails } else { Vec::new() }
    }

    fn way_out(&self, cx: &Context, first: Block) -> Option<WayOut> {
        let mut insts = SmallVec::new();
        let mut blocks: SmallVec<[Block; 2]> = smallvec![first];
        while blocks.len() <= MAX_EARLY_EXIT {
            let range = self.ranges[blocks.last()?.index()].clone();
            let last = self.code.get(range.end - 1);
            need(insts.len() + range.len() <= MAX_EARLY_EXIT + 1)?;
            need(!self.code.range(range.clone()).any(|inst| self.needs_frame(cx, inst)))?;
            insts.extend(range);
            if last.flags.contains(InstFlags::RETURN) {
                return Some((insts, blocks));
            }
            need(last.op == G::Br)?;
            insts.pop();
            blocks.push(self.destinations[last.blocks().next()?.index()]);
        }
        None
    }

    pub fn early(&self, cx: &mut Context) -> Option<EarlyExit> {
        let frame = &cx.func.frame;
        let entry = self.ranges[0].clone();
        let test = self.code.get(entry.end - 1);
        need(test.flags.contains(InstFlags::TWO_WAY) && cx.recorder.allows(&EARLY) && !cx.func.optimize_for_size)?;
        let is_plain =
            !frame.is_dynamic && !frame.saves_all && frame.home_bytes == 0 && frame.signing == Signing::Never;
        let bytes = frame.slots.values().map(|slot| slot.size).sum::<u64>() + frame.outgoing_bytes;
        need(is_plain && !frame.is_undone_in_steps && bytes <= MAX_LATE_FRAME_BYTES)?;
        need(!self.code.range(entry).any(|inst| self.needs_frame(cx, inst)))?;
        let sides: SmallVec<[Block; 2]> = test.blocks().map(|side| self.destinations[side.index()]).collect();
        let (first, (insts, mut abandoned)) = sides.iter().find_map(|&side| Some((side, self.way_out(cx, side)?)))?;
        need(sides[0] != sides[1] && self.has_frame(cx))?;
        let is_kept = |(block, _): &(Block, Range<usize>)| self.destinations[block.index()] == *block;
        let ways_in = |block: &Block| {
            let lasts = self.code.blocks().filter(is_kept).map(|(_, range)| self.code.get(range.end - 1));
            lasts.flat_map(InstRef::blocks).filter(|to| self.destinations[to.index()] == *block).count()
        };
        abandoned.truncate(abandoned.iter().take_while(|block| ways_in(block) == 1).count());
        let copy = cx.func.blocks.push(cx.func.blocks[first]);
        cx.func.frame.early_exit = Some(copy);
        Some(EarlyExit { first, copy, insts, abandoned })
    }

    /// Points branches past the blocks that only jump.
    pub fn redirect(&self, operands: &mut [Operand]) {
        for operand in operands {
            if let Operand::Block(target) = operand {
                *target = self.destinations[target.index()];
            }
        }
    }

    /// The operands of the instructions have moved to the code that is being built.
    pub(super) fn copy(&self, cx: &mut Context, insts: impl Iterator<Item = usize>) {
        let step = cx.origin;
        for inst in insts.map(|index| self.code.insts[index]) {
            let mut operands: SmallVec<[Operand; 8]> = cx.func.code.operands(&inst).into();
            self.redirect(&mut operands);
            cx.origin = cx.recorder.within(step, inst.origin);
            cx.push(inst, &operands);
        }
    }

    pub fn copy_tail(&self, cx: &mut Context, tail: Block) {
        explain!(cx, TAIL, "{tail} is hardly longer than a jump to it, so a copy of it returns from here.");
        self.copy(cx, self.ranges[tail.index()].clone());
    }

    pub fn copy_early(&self, cx: &mut Context, exit: &EarlyExit) {
        cx.func.code.start_block(exit.copy);
        cx.origin = self.code.insts[exit.insts[0]].origin;
        explain!(
            cx,
            EARLY,
            "Neither the entry's test nor its way out through {} needs the frame. So that way gets a return of its own, \
             in {}, and only the other runs the prologue.",
            exit.first,
            exit.copy
        );
        self.copy(cx, exit.insts.iter().copied());
    }
}
