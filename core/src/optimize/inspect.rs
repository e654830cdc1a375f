//! Questions about single values and instructions, which the folds and the passes share.

use super::Editor;
use crate::ir::Call;
use crate::ir::{
    Attr, Block, Detail, Effect, Flags, FloatKind, Inst, IntPredicate, Intrinsic, Op, OpFact, Type, Value,
};
use crate::prelude::*;
use crate::support::analysis::Graph;

impl Editor<'_, '_> {
    /// The first `N` inputs of an instruction.
    #[inline]
    pub fn inputs_of<const N: usize>(&self, inst: Inst) -> Option<[Value; N]> {
        let mut inputs = *self.raw_inputs(inst).first_chunk()?;
        inputs.iter_mut().for_each(|input| *input = self.resolve(*input));
        Some(inputs)
    }

    /// The inputs of the `op` instruction that gives this value.
    #[inline]
    pub fn defined_by<const N: usize>(&self, value: Value, op: Op) -> Option<[Value; N]> {
        self.inputs_of(value.inst().filter(|&inst| self.body[inst].op == op)?)
    }

    /// The arguments of the call of `intrinsic` that gives this value.
    pub fn called<const N: usize>(&self, value: Value, intrinsic: Intrinsic) -> Option<[Value; N]> {
        self.inputs_of(value.inst().filter(|&inst| self.intrinsic(inst) == Some(intrinsic))?)
    }

    pub fn is_single_use(&self, value: Value) -> bool {
        self.use_count(value) == 1
    }

    pub fn flags_of(&self, value: Value) -> Flags {
        value.inst().map_or(Flags::empty(), |inst| self.body[inst].flags)
    }

    /// The width of an integer or float, or of its lanes.
    pub fn bits(&self, ty: Type) -> u32 {
        let types = &self.module.types;
        types.int_bits(ty).or(types.float_kind(ty).map(FloatKind::bits)).unwrap_or(0)
    }

    pub fn bits_of(&self, value: Value) -> u32 {
        self.bits(self.type_of(value))
    }

    /// The predicate and the operands of the `icmp` that gives this value.
    pub fn comparison(&self, value: Value) -> Option<(IntPredicate, Value, Value)> {
        let Detail::IntPredicate(predicate) = self.body[value.inst()?].detail else { return None };
        let [a, b] = self.inputs_of(value.inst()?)?;
        Some((predicate, a, b))
    }

    /// The block that defines a value. Constants and parameters have none.
    pub fn home(&self, value: Value) -> Option<Block> {
        self.body[value.inst()?].block.expand()
    }

    /// The block of an instruction that is in one.
    pub fn block_of(&self, inst: Inst) -> Block {
        self.body[inst].block.expect("the instruction is in a block")
    }

    /// What a phi takes from one predecessor.
    pub fn input_from(&self, phi: Inst, from: Block) -> Option<Value> {
        self.body.incoming(phi).find(|entry| entry.1 == from).map(|entry| self.resolve(entry.0))
    }

    /// The target of a block that ends in a plain jump.
    pub fn jump_target(&self, block: Block) -> Option<Block> {
        let last = self.body.terminator(block);
        let &[target] = self.body.operands(last) else { return None };
        target.block().filter(|_| self.body[last].op == Op::Br)
    }

    /// The condition of a block that ends in a two-way branch, and where it goes if that holds and if not.
    pub fn two_way(&self, block: Block) -> Option<(Value, [Block; 2])> {
        let last = self.body.terminator(block);
        let &[condition, taken, other] = self.body.operands(last) else { return None };
        need(self.body[last].op == Op::Br)?;
        Some((self.resolve(condition), [taken.block()?, other.block()?]))
    }

    /// Whether a block's edges can be pointed elsewhere.
    pub fn can_redirect(&self, block: Block) -> bool {
        matches!(self.body[self.body.terminator(block)].op, Op::Br | Op::Switch)
    }

    /// Whether a block must stay one of its own: its address is taken, or unwinding enters it.
    pub fn is_pinned(&self, block: Block) -> bool {
        self.addressed.contains(&block) || self.body[self.body.first_action(block)].op.is_pad()
    }

    /// Whether the function ends in this block by an exception or by not returning at all.
    pub fn is_dead_end(&self, block: Block) -> bool {
        matches!(self.body[self.body.terminator(block)].op, Op::Unreachable | Op::Resume)
    }

    pub fn has_attachment(&self, inst: Inst, kind: &str) -> bool {
        self.body.attachments(inst).iter().any(|attachment| self.module.names[attachment.kind] == *kind.as_bytes())
    }

    /// Whether this is a load or a store that is neither volatile nor atomic.
    pub fn is_plain_access(&self, inst: Inst) -> bool {
        let data = &self.body[inst];
        matches!(data.op, Op::Load | Op::Store) && !data.flags.intersects(Flags::VOLATILE | Flags::ATOMIC)
    }

    /// Whether an instruction only gives a result, and has one whatever its operands are. That may be poison.
    pub fn can_speculate(&self, inst: Inst) -> bool {
        match self.body[inst].op {
            Op::Phi => false,
            op if op.has(OpFact::DIVIDES) => {
                let divisor = self.input(inst, 1).and_then(|divisor| self.module.as_int(divisor));
                divisor.is_some_and(|divisor| divisor != 0 && divisor != -1)
            }
            Op::Call => {
                let is_known = self.intrinsic(inst).is_some_and(Intrinsic::is_checked);
                let is_promised = |set| self.module.has_attr(set, Attr::NoUndef);
                let promises = |call: &Call| call.attrs.params.iter().any(|&set| is_promised(set));
                let is_plain =
                    self.body.call(inst).is_some_and(|call| !is_promised(call.attrs.result) && !promises(call));
                // With no operands, it asks about the frame or the thread. A depth of frames may not exist.
                let has_variable = self.raw_inputs(inst).iter().any(|input| input.inst().is_some());
                is_known && is_plain && has_variable && self.effect(inst) == Effect::Pure && !self.is_strict(inst)
            }
            op => op.has(OpFact::PURE),
        }
    }

    /// Whether an instruction may stand in two places.
    pub fn can_duplicate(&self, inst: Inst) -> bool {
        let data = &self.body[inst];
        let is_unique =
            || [Attr::NoDuplicate, Attr::Convergent, Attr::ReturnsTwice].iter().any(|&attr| self.has_attr(inst, attr));
        data.ty != Type::TOKEN && data.op != Op::Alloca && !data.op.is_pad() && !(data.op.is_call() && is_unique())
    }

    pub fn returns_twice(&self, call: Inst) -> bool {
        self.has_attr(call, Attr::ReturnsTwice) || self.intrinsic(call) == Some(Intrinsic::SjLjSetJmp)
    }

    /// Whether the function is to be short rather than fast.
    pub fn prefers_size(&self) -> bool {
        [Attr::OptSize, Attr::MinSize].iter().any(|&attr| self.module.has_attr(self.own_attributes(), attr))
    }

    /// The instructions as nodes, so that the predecessors of each are its users.
    pub fn use_graph(&self) -> Graph {
        let mut graph = Graph::default();
        graph.rebuild(self.body.insts.len(), |node, edges| {
            let inst = Inst::from_u32(node);
            if self.body[inst].block.is_some() {
                edges.extend(self.body.operands(inst).iter().filter_map(|operand| operand.inst()).map(Inst::as_u32));
            }
        });
        graph
    }

    /// Drops what an instruction's attachments promise of its result, for when it runs or serves in a new place.
    pub fn forget_attached_promises(&mut self, inst: Inst) {
        self.keep_attachments(inst, |kind| matches!(kind, b"dbg" | b"tbaa"));
    }

    pub fn keep_attachments(&mut self, inst: Inst, is_kept: fn(&[u8]) -> bool) {
        let all: SmallVec<[_; 4]> = self.body.attachments(inst).into();
        if !all.iter().all(|attachment| is_kept(&self.module.names[attachment.kind])) {
            self.body.detach_all(inst);
            let kept = all.into_iter().filter(|attachment| is_kept(&self.module.names[attachment.kind]));
            kept.for_each(|attachment| self.body.attach(inst, attachment));
        }
    }
}
