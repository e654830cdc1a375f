//! One function's blocks and instructions, in buffers that are reused from function to function.

use super::{
    Attachment, CallAttrs, ConstantId, Flags, FloatPredicate, IntPredicate, Name, Op, Ordering, RmwOp, TailKind, Type,
};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::Origin;
use core::ops::Range;
use cranelift_entity::packed_option::PackedOption;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// An operand: an instruction or parameter, a constant or a label. The low two bits say which.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Value(u32);

pub enum ValueKind {
    Inst(Inst),
    Constant(ConstantId),
    Block(Block),
}

macro_rules! value_kinds {
    ($($tag:literal $handle:ident $getter:ident),*) => {$(
        impl From<$handle> for Value {
            fn from(handle: $handle) -> Value {
                Value(handle.as_u32() << 2 | $tag)
            }
        }

        impl Value {
            pub fn $getter(self) -> Option<$handle> {
                (self.0 & 3 == $tag).then(|| $handle::from_u32(self.0 >> 2))
            }
        }
    )*};
}
value_kinds!(1 Inst inst, 2 ConstantId constant, 3 Block block);

impl Value {
    pub fn kind(self) -> ValueKind {
        match self.0 & 3 {
            1 => ValueKind::Inst(Inst(self.0 >> 2)),
            2 => ValueKind::Constant(ConstantId::from_u32(self.0 >> 2)),
            _ => ValueKind::Block(Block(self.0 >> 2)),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LocalName {
    Number(u32),
    Named(Name),
}

/// What an instruction has besides its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Detail {
    None,
    IntPredicate(IntPredicate),
    FloatPredicate(FloatPredicate),
    /// The type that a `getelementptr` steps over.
    Element(Type),
    Alloca(Type, Option<Align>),
    Access(Access),
    /// An index into [`Body::calls`].
    Call(u32),
    /// The word after `#` in a debug record.
    Record(Name),
}

/// How a load, store, fence or atomic operation touches memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Access {
    pub align: Option<Align>,
    pub ordering: Option<Ordering>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure: Option<Ordering>,
    pub operation: Option<RmwOp>,
    pub scope: PackedOption<Name>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub function_type: Type,
    pub attrs: CallAttrs,
    pub tail: Option<TailKind>,
    pub argument_count: u32,
    /// Each bundle's tag, and how many operands it has.
    pub bundles: Vec<(Name, u32)>,
}

/// Operands are in the order of the text, except that:
/// - a call has its callee, arguments, bundle operands and then labels;
/// - the indices of `extractvalue` and `insertvalue` are `i64` constants;
/// - an `alloca` always has its count, and a `landingpad` clause of array type is a filter;
/// - a `catchswitch` that unwinds to a label has [`Flags::CLEANUP`], and that label last.
#[derive(Clone, Debug)]
pub struct InstData {
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub detail: Detail,
    pub name: Option<LocalName>,
    pub origin: Origin,
    pub block: PackedOption<Block>,
    pub(super) operands: Range<u32>,
    pub(super) attachments: Range<u32>,
    previous: PackedOption<Inst>,
    next: PackedOption<Inst>,
}

impl InstData {
    pub fn new(op: Op, ty: Type, origin: Origin) -> Self {
        let operands = 0..0;
        let attachments = 0..0;
        Self {
            op,
            flags: Default::default(),
            ty,
            detail: Detail::None,
            name: None,
            origin,
            block: Default::default(),
            operands,
            attachments,
            previous: Default::default(),
            next: Default::default(),
        }
    }

    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    pub fn access(&self) -> Access {
        if let Detail::Access(access) = self.detail { access } else { Access::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub name: Option<LocalName>,
    /// Where its label is defined, or first used while it is not.
    pub position: u32,
    first: PackedOption<Inst>,
    last: PackedOption<Inst>,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub insts: PrimaryMap<Inst, InstData>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The blocks as written. The entry comes first, and is block 0.
    pub order: Vec<Block>,
    pub params: Vec<Inst>,
    pub calls: Vec<Call>,
    /// The block of each label in [`Function::address_taken`].
    pub address_taken: Vec<(Name, Block)>,
    pub(super) operand_pool: Vec<Value>,
    pub(super) attachment_pool: Vec<Attachment>,
    revision: u32,
}

impl core::ops::Index<Inst> for Body {
    type Output = InstData;

    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl Body {
    pub fn clear(&mut self) {
        self.insts.clear();
        self.blocks.clear();
        self.order.clear();
        self.params.clear();
        self.calls.clear();
        self.address_taken.clear();
        self.operand_pool.clear();
        self.attachment_pool.clear();
    }

    pub fn operands(&self, inst: Inst) -> &[Value] {
        let range = &self[inst].operands;
        &self.operand_pool[range.start as usize..range.end as usize]
    }

    pub fn operand_count(&self) -> usize {
        self.operand_pool.len()
    }

    /// Changes whenever an operand may have, or an instruction enters or leaves a block.
    pub fn revision(&self) -> u32 {
        self.revision
    }

    fn revise(&mut self) {
        self.revision = self.revision.wrapping_add(1);
    }

    /// The operands of all instructions, past and present, in no order.
    pub fn all_operands_mut(&mut self) -> &mut [Value] {
        self.revise();
        &mut self.operand_pool
    }

    pub fn operands_mut(&mut self, inst: Inst) -> &mut [Value] {
        self.revise();
        let range = self[inst].operands.clone();
        &mut self.operand_pool[range.start as usize..range.end as usize]
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        self.revise();
        let start = self.operand_pool.len() as u32;
        self.operand_pool.extend_from_slice(operands);
        self.insts[inst].operands = start..self.operand_pool.len() as u32;
    }

    pub fn attachments(&self, inst: Inst) -> &[Attachment] {
        let range = &self[inst].attachments;
        &self.attachment_pool[range.start as usize..range.end as usize]
    }

    pub fn call(&self, inst: Inst) -> Option<&Call> {
        if let Detail::Call(index) = self[inst].detail { Some(&self.calls[index as usize]) } else { None }
    }

    pub fn arguments(&self, inst: Inst) -> &[Value] {
        self.call(inst).map_or(&[], |call| &self.operands(inst)[1..=call.argument_count as usize])
    }

    /// The value and predecessor of each input of a phi.
    pub fn incoming(&self, phi: Inst) -> impl Iterator<Item = (Value, Block)> {
        self.operands(phi).chunks_exact(2).filter_map(|pair| Some((pair[0], pair[1].block()?)))
    }

    pub fn insts_of(&self, block: Block) -> impl Iterator<Item = Inst> {
        core::iter::successors(self.blocks[block].first.expand(), |&inst| self[inst].next.expand())
    }

    /// The instructions of some blocks, given by their numbers.
    pub fn insts_in(&self, blocks: &[u32]) -> Vec<Inst> {
        let mut insts = Vec::with_capacity(self.insts.len());
        for &block in blocks {
            self.insts_of(Block(block)).for_each(|inst| insts.push(inst));
        }
        insts
    }

    /// The instructions after this one in its block.
    pub fn following(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        core::iter::successors(self[inst].next.expand(), |&inst| self[inst].next.expand())
    }

    pub fn previous(&self, inst: Inst) -> Option<Inst> {
        self[inst].previous.expand()
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self.insts_of(block).take_while(|&inst| self[inst].op == Op::Phi)
    }

    /// The first instruction of a block that does something.
    pub fn first_action(&self, block: Block) -> Inst {
        let action = self.insts_of(block).find(|&inst| !matches!(self[inst].op, Op::Phi | Op::DebugRecord));
        action.unwrap_or_else(|| self.terminator(block))
    }

    pub fn terminator(&self, block: Block) -> Inst {
        self.blocks[block].last.expect("the reader ends every block with a terminator")
    }

    /// One for each edge, so a block may come more than once.
    pub fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let terminator = self.terminator(block);
        let skipped = self.call(terminator).map_or(0, |call| call.argument_count as usize);
        self.operands(terminator)[skipped..].iter().filter_map(|operand| operand.block())
    }

    pub fn append(&mut self, block: Block, inst: Inst) {
        self.link(inst, block, self.blocks[block].last.expand(), None);
    }

    pub fn insert_before(&mut self, anchor: Inst, inst: Inst) {
        let block = self[anchor].block.expect("an anchor is in a block");
        self.link(inst, block, self[anchor].previous.expand(), Some(anchor));
    }

    /// Takes an instruction out of its block. It remembers what came next, for [`Self::next_in_place`].
    pub fn remove(&mut self, inst: Inst) {
        self.revise();
        let InstData { previous, next, .. } = self[inst];
        let Some(block) = self.insts[inst].block.take() else { return };
        match previous.expand() {
            Some(previous) => self.insts[previous].next = next,
            None => self.blocks[block].first = next,
        }
        match next.expand() {
            Some(next) => self.insts[next].previous = previous,
            None => self.blocks[block].last = previous,
        }
    }

    /// The next instruction that is still in the block, even if this one is not.
    pub fn next_in_place(&self, inst: Inst) -> Option<Inst> {
        self.following(inst).find(|&next| self[next].block.is_some())
    }

    pub fn attach(&mut self, inst: Inst, attachment: Attachment) {
        let old = self[inst].attachments.clone();
        let start = self.attachment_pool.len() as u32;
        self.attachment_pool.extend_from_within(old.start as usize..old.end as usize);
        self.attachment_pool.push(attachment);
        self.insts[inst].attachments = start..self.attachment_pool.len() as u32;
    }

    pub fn detach_all(&mut self, inst: Inst) {
        self.insts[inst].attachments = 0..0;
    }

    fn link(&mut self, inst: Inst, block: Block, previous: Option<Inst>, next: Option<Inst>) {
        self.revise();
        let data = &mut self.insts[inst];
        data.block = block.into();
        data.previous = previous.into();
        data.next = next.into();
        match previous {
            Some(previous) => self.insts[previous].next = inst.into(),
            None => self.blocks[block].first = inst.into(),
        }
        match next {
            Some(next) => self.insts[next].previous = inst.into(),
            None => self.blocks[block].last = inst.into(),
        }
    }

    /// Fills `graph` with this function's control flow. Its nodes are block indices.
    pub fn control_flow(&self, graph: &mut crate::support::analysis::Graph) {
        graph.rebuild(self.blocks.len(), |node, edges| {
            // A block that a pass has emptied is in no order, and leads nowhere.
            if self.blocks[Block(node)].last.is_some() {
                edges.extend(self.successors(Block(node)).map(Block::as_u32));
            }
        });
    }
}
