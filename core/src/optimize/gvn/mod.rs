//! `gvn`: an instruction that computes what a dominating one has computed already is replaced by that one.
//!
//! Two instructions are the same if they have the same operation and operands and, if they read memory, the same last
//! write that could matter to them. [`versions`] finds that write, and [`loads`] makes use of what it wrote.

mod loads;
mod versions;

use super::memory::{Knowledge, Memory, Reach};
use super::surgery::{self, Surgery};
use super::{Editor, Wishes};
use crate::ir::{Block, Detail, Inst, Op, OpFact, TailKind, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Rule, rules};
use versions::Versions;

rules! {
    optional SAME = "gvn.same", "An instruction that repeats one on every path to it takes that one's result.";
    optional NO_UNWIND = "gvn.no-unwind", "An invoke of a function that cannot throw is a call.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, loads::RULES];

/// How many earlier instructions with the same key are tried.
const MAX_RIVALS: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    op: Op,
    ty: Type,
    detail: Detail,
    operands: SmallVec<[Value; 3]>,
    /// A load's offset, or a call's result attributes.
    extra: i64,
}

struct Numbering<'n, 'e, 'm> {
    editor: &'n mut Editor<'e, 'm>,
    flow: &'n ControlFlow,
    memory: Memory<'n>,
    versions: Versions,
    known: HashMap<Key, SmallVec<[Inst; 2]>>,
    explains_declined: bool,
    /// Whether the current instruction runs whenever its block is entered.
    is_sure_to_run: bool,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge, wishes: Wishes) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let memory = Memory::analyse(editor, flow, knowledge);
    let versions = Versions::new(editor, flow, &memory);
    let explains_declined = wishes.explains_declined && editor.recorder.is_on();
    let known = HashMap::default();
    let mut numbering = Numbering { editor, flow, memory, versions, known, explains_declined, is_sure_to_run: true };
    let mut quiet_invokes = Vec::new();
    for block in flow.order.iter().map(|&node| Block::from_u32(node)) {
        numbering.block(block);
        let last = numbering.editor.body.terminator(block);
        if numbering.editor.body[last].op == Op::Invoke && !numbering.memory.touch(last).behaviour.may_unwind {
            quiet_invokes.push(last);
        }
    }
    let mut surgery = Surgery::default();
    for invoke in quiet_invokes {
        if editor.recorder.allows(&NO_UNWIND) {
            let step = editor.explain(&NO_UNWIND, invoke, |editor| {
                format!("No exception can come out of {}, so it needs no landing pad.", editor.describe(invoke))
            });
            surgery.make_call(editor, invoke, step);
        }
    }
    surgery.finish(editor, flow);
}

impl Numbering<'_, '_, '_> {
    fn block(&mut self, block: Block) {
        self.is_sure_to_run = true;
        let mut next = self.editor.body.insts_of(block).next();
        while let Some(inst) = next {
            next = self.editor.body.following(inst).next();
            self.editor.refresh(inst);
            self.memory.locate(self.editor, inst);
            match self.editor.body[inst].op {
                Op::Load if self.editor.is_plain_access(inst) => _ = self.load(inst),
                Op::Store if self.editor.is_plain_access(inst) => _ = self.store(inst),
                Op::Call if self.memory.touch(inst).written.is_some() => _ = self.copy(inst),
                _ => _ = self.operation(inst),
            }
            self.is_sure_to_run &= self.memory.touch(inst).behaviour.goes_on();
        }
    }

    fn key(&mut self, inst: Inst) -> Option<Key> {
        let data = &self.editor.body[inst];
        let operands = self.editor.body.operands(inst).into();
        let mut key = Key { op: data.op, ty: data.ty, detail: data.detail, operands, extra: 0 };
        match data.op {
            Op::Phi if key.operands.len() > 16 => return None,
            Op::Phi => key.operands.push(self.editor.block_of(inst).into()),
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor if key.operands[1].inst().is_some() => {
                key.operands.order_by(|operand| operand.inst());
            }
            Op::Call => {
                let behaviour = self.memory.touch(inst).behaviour;
                let call = self.editor.body.call(inst)?;
                need(behaviour.is_repeatable() && data.ty != Type::VOID && call.tail != Some(TailKind::MustTail))?;
                key.detail = Detail::None;
                key.extra = call.attrs.result.index() as i64;
                key.operands.extend((behaviour.reads != Reach::Nothing).then(|| self.versions.before(inst)));
            }
            op => need(op.has(OpFact::PURE))?,
        }
        Some(key)
    }

    /// An instruction with this key that has run by the time that the end of `block`, or its current place, is reached.
    fn find(&self, key: &Key, block: Block) -> Option<Inst> {
        let is_above = |&rival: &Inst| {
            self.editor.body[rival]
                .block
                .expand()
                .is_some_and(|home| self.flow.dominates(home.as_u32(), block.as_u32()))
        };
        self.known.get(key)?.iter().rev().copied().take(MAX_RIVALS).find(is_above)
    }

    fn operation(&mut self, inst: Inst) -> Option<()> {
        need(self.editor.recorder.allows(&SAME))?;
        let key = self.key(inst)?;
        let Some(earlier) = self.find(&key, self.editor.block_of(inst)) else {
            self.known.entry(key).or_default().push(inst);
            return None;
        };
        let step = self.editor.explain(&SAME, inst, |editor| {
            let [own, earlier] = [inst, earlier].map(|value| editor.show(value.into()));
            format!(
                "{earlier} is the same `{}` of the same operands, and is computed on every path to here, so it \
                 serves for {own}.",
                key.op
            )
        });
        // The earlier one now serves where a broken promise would have done no harm.
        let flags = self.editor.body[inst].flags;
        if !flags.contains(self.editor.body[earlier].flags) {
            self.editor.body.insts[earlier].flags &= flags;
            self.editor.credit(step, earlier);
        }
        self.editor.forget_attached_promises(earlier);
        self.editor.replace(inst, earlier.into());
        Some(())
    }
}
