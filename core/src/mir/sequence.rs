//! Instructions, and the flat buffer that holds a function's.

use super::{Block, Fact, G, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::Origin;
use core::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: G,
    /// The alignment of a memory access.
    pub align: Align,
    /// Which machine instruction or target intrinsic this is.
    pub machine: u16,
    pub flags: InstFlags,
    /// How many of the operands, from the first, are results.
    pub defs: u16,
    /// See [`G`]. A machine instruction takes its operand size or lane arrangement from it.
    pub ty: Ty,
    pub origin: Origin,
    start: u32,
    len: u32,
}

const _: () = assert!(size_of::<Inst>() == 24);

impl Inst {
    pub const fn new(op: G, ty: Ty) -> Self {
        let flags = InstFlags::empty();
        let origin = Origin::at(0);
        Self { op, align: Align::ONE, machine: 0, flags, defs: 0, ty, origin, start: 0, len: 0 }
    }

    pub const fn machine(machine: u16, ty: Ty) -> Self {
        Self { machine, ..Self::new(G::Machine, ty) }
    }

    pub fn with_op(self, op: G) -> Self {
        Self { op, ..self }
    }

    pub fn with_ty(self, ty: Ty) -> Self {
        Self { ty, ..self }
    }

    pub fn with_flags(self, flags: InstFlags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub fn with_align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Keeps only its first operands.
    pub fn truncate(&mut self, operands: u32) {
        self.len = self.len.min(operands);
    }

    pub fn has_effects(&self) -> bool {
        self.op.has(Fact::EFFECTS)
            || self.flags.intersects(InstFlags::VOLATILE | InstFlags::ATOMIC | InstFlags::EFFECTS)
    }
}

/// An instruction with its operands.
#[derive(Clone, Copy, Debug)]
pub struct InstRef<'a> {
    pub inst: Inst,
    pub operands: &'a [Operand],
}

impl core::ops::Deref for InstRef<'_> {
    type Target = Inst;

    fn deref(&self) -> &Inst {
        &self.inst
    }
}

impl<'a> InstRef<'a> {
    #[inline]
    pub fn new(mut inst: Inst, operands: &'a [Operand]) -> Self {
        inst.defs = 0;
        while let Some(Operand::Def(..)) = operands.get(usize::from(inst.defs)) {
            inst.defs += 1;
        }
        Self { inst, operands }
    }

    pub fn results(self) -> impl Iterator<Item = Reg> + Clone + 'a {
        self.operands[..usize::from(self.defs)].iter().filter_map(|operand| operand.reg())
    }

    /// The operands after the results.
    #[inline]
    pub fn inputs(self) -> &'a [Operand] {
        &self.operands[usize::from(self.defs)..]
    }

    /// The inputs that are registers.
    pub fn args(self) -> impl Iterator<Item = Reg> + Clone + 'a {
        self.inputs().iter().filter_map(|operand| operand.reg())
    }

    #[inline]
    pub fn def(self, index: usize) -> Reg {
        self.operands[index].reg().expect("the opcode has this result")
    }

    #[inline]
    pub fn arg(self, index: usize) -> Reg {
        self.inputs()[index].reg().expect("the opcode has a register here")
    }

    pub fn symbols(self) -> impl Iterator<Item = Symbol> {
        self.operands.iter().filter_map(|operand| operand.symbol())
    }

    pub fn blocks(self) -> impl Iterator<Item = Block> + 'a {
        self.operands.iter().filter_map(|operand| operand.block())
    }

    /// The operands that an encoding and its assembly show.
    pub fn explicit(self) -> impl Iterator<Item = Operand> + 'a {
        self.operands.iter().copied().filter(|operand| operand.is_explicit())
    }
}

#[derive(Default)]
pub struct Sequence {
    pub insts: Vec<Inst>,
    pool: Vec<Operand>,
    /// The blocks in order, each with the index of its first instruction. Block 0 is the entry, and comes first.
    layout: Vec<(Block, u32)>,
}

impl Sequence {
    pub fn clear(&mut self) {
        self.insts.clear();
        self.pool.clear();
        self.layout.clear();
    }

    pub fn start_block(&mut self, block: Block) {
        self.layout.push((block, self.insts.len() as u32));
    }

    pub fn current_block(&self) -> Block {
        self.layout.last().expect("a block has been started").0
    }

    /// The block being built, and the index that its next instruction will have.
    pub fn end(&self) -> (Block, usize) {
        (self.current_block(), self.insts.len())
    }

    /// The indices of the instructions in the block being built.
    pub fn current_range(&self) -> Range<usize> {
        self.layout.last().map_or(0, |block| block.1 as usize)..self.insts.len()
    }

    #[inline(always)]
    pub fn push(&mut self, inst: InstRef) {
        self.insts.push(Inst { start: self.pool.len() as u32, len: inst.operands.len() as u32, ..inst.inst });
        self.pool.extend_from_slice(inst.operands);
    }

    /// Growing step by step would copy the buffers, and leave holes in the heap.
    pub fn reserve(&mut self, insts: usize, operands: usize) {
        self.insts.reserve(insts);
        self.pool.reserve(operands);
    }

    pub fn reserve_like(&mut self, model: &Sequence) {
        self.reserve(model.insts.len() * 5 / 4, model.pool.len() * 5 / 4);
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> InstRef<'_> {
        let inst = &self.insts[index];
        InstRef { inst: *inst, operands: self.operands(inst) }
    }

    #[inline(always)]
    pub fn operands(&self, inst: &Inst) -> &[Operand] {
        &self.pool[inst.start as usize..(inst.start + inst.len) as usize]
    }

    #[inline]
    pub fn operands_mut(&mut self, index: usize) -> &mut [Operand] {
        let inst = self.insts[index];
        self.edit(&inst)
    }

    #[inline]
    pub fn edit(&mut self, inst: &Inst) -> &mut [Operand] {
        &mut self.pool[inst.start as usize..(inst.start + inst.len) as usize]
    }

    /// Trades operands with `other`, so that each can list the instructions that the other did, without copying those.
    pub fn swap_operands(&mut self, other: &mut Sequence) {
        core::mem::swap(&mut self.pool, &mut other.pool);
    }

    /// The operands of all instructions, in no order.
    pub fn all_operands_mut(&mut self) -> &mut [Operand] {
        &mut self.pool
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = InstRef<'_>> {
        self.range(0..self.insts.len())
    }

    pub fn range(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = InstRef<'_>> {
        range.map(|index| self.get(index))
    }

    /// Each block with the indices of its instructions.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = (Block, Range<usize>)> + ExactSizeIterator {
        self.layout.iter().enumerate().map(|(place, &(block, start))| {
            let end = self.layout.get(place + 1).map_or(self.insts.len(), |next| next.1 as usize);
            (block, start as usize..end)
        })
    }
}
