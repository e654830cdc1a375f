//! `constraint-elimination`: removes the checks that an earlier one settles.
//!
//! It walks the dominator tree with the conditions of the branches that lead to each block. [`facts`] reasons from
//! those, and from the operations themselves, to the order of two values and to the [`bounds`] of one.

mod addresses;
mod bounds;
mod facts;

use super::constants::checked_operator;
use super::{Editor, surgery};
use crate::ir::{Block, Flags, Inst, IntPredicate, Intrinsic, Op, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;
use facts::{Fact, Facts, no_wrap};

rules! {
    optional IMPLIED = "check.implied", "A comparison that the way to it has settled is a constant.";
    optional ADDRESS = "check.address", "A pointer that steps from a valid, aligned one needs no test of that.";
    optional EQUAL = "check.equal", "Where a branch has shown a value to be a constant, the constant is used.";
    optional NO_OVERFLOW = "check.no-overflow", "Arithmetic on values that are too small to overflow needs no check.";
    optional NATURAL = "check.natural", "A signed operation on values that are not negative is the unsigned one.";
}

/// A switch with more cases is not searched for the one that leads to a block.
const MAX_CASES: usize = 64;

struct Walk<'w, 'e, 'm> {
    editor: &'w mut Editor<'e, 'm>,
    flow: &'w ControlFlow,
    facts: Facts,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let mut walk = Walk { editor, flow, facts: Facts::default() };
    let mut open = Vec::<(u32, usize)>::new();
    for node in flow.tree_order() {
        while let Some((_, mark)) = open.pop_if(|(above, _)| !flow.dominates(*above, node)) {
            walk.facts.forget_since(mark);
        }
        open.push((node, walk.facts.mark()));
        let block = Block::from_u32(node);
        walk.enter(block);
        let mut next = Some(walk.editor.body.first_action(block));
        while let Some(inst) = next {
            next = walk.editor.body.following(inst).next();
            walk.visit(inst);
        }
    }
    editor.finish();
}

impl Walk<'_, '_, '_> {
    fn enter(&mut self, block: Block) -> Option<()> {
        let node = block.as_u32();
        let mut ways_in = self.flow.graph.predecessors(node).iter().filter(|&&from| !self.flow.dominates(node, from));
        let from = Block::from_u32(*ways_in.next().filter(|_| ways_in.next().is_none())?);
        if let Some((condition, [taken, _])) = self.editor.two_way(from) {
            self.facts.learn(self.editor, condition, taken == block, 2);
            return Some(());
        }
        let last = self.editor.body.terminator(from);
        let [selector, _, cases @ ..] = self.editor.body.operands(last) else { return None };
        need(self.editor.body[last].op == Op::Switch && cases.len() <= 2 * MAX_CASES)?;
        let other = cases.chunks(2).find(|case| case[1] == block.into())?[0];
        let selector = self.editor.resolve(*selector);
        self.facts.add(selector, Fact { predicate: IntPredicate::Eq, other, source: (last.into(), true) });
        Some(())
    }

    fn visit(&mut self, inst: Inst) -> Option<()> {
        self.editor.refresh(inst);
        self.use_constants(inst);
        self.facts.refuel();
        match self.editor.body[inst].op {
            Op::ICmp => self.comparison(inst).or_else(|| self.address(inst)),
            Op::Add => self.mark_exact(inst),
            Op::SDiv | Op::SRem | Op::SExt => self.make_unsigned(inst),
            Op::Call if let Some([condition]) = self.editor.called(inst.into(), Intrinsic::Assume) => {
                self.facts.learn(self.editor, condition, true, 2);
                Some(())
            }
            Op::Call => self.checked(inst),
            _ => None,
        }
    }

    fn cite(editor: &Editor, fact: Fact) -> String {
        match fact.source {
            (switch, _) if editor.defined_by::<1>(switch, Op::Switch).is_some() => {
                format!("Only the case {} of a switch leads here", editor.show(fact.other))
            }
            (condition, truth) => format!("{} is {truth} on every path to here", editor.show(condition)),
        }
    }

    fn use_constants(&mut self, inst: Inst) {
        // A value that is returned or passed on is in a register already, and a constant would have to be put in one.
        let op = self.editor.body[inst].op;
        for place in 0..self.editor.body.operands(inst).len() {
            let operand = self.editor.body.operands(inst)[place];
            let is_constant =
                |fact: &Fact| fact.predicate == IntPredicate::Eq && self.editor.module.as_int(fact.other).is_some();
            let Some(fact) = self.facts.about(operand).find(is_constant) else { continue };
            let is_worthwhile = !matches!(op, Op::Ret | Op::Store) || self.editor.type_of(operand) == Type::I1;
            if is_worthwhile && self.editor.recorder.allows(&EQUAL) {
                self.editor.body.insts[inst].origin = self.editor.explain(&EQUAL, inst, |editor| {
                    format!("{}, so {} is {}.", Self::cite(editor, fact), editor.show(operand), editor.show(fact.other))
                });
                self.editor.body.operands_mut(inst)[place] = fact.other;
                self.editor.touch();
            }
        }
    }

    /// The bounds of an instruction's variable inputs, in words.
    fn show_bounds(&self, inst: Inst, is_signed: bool) -> String {
        if !self.editor.recorder.is_on() {
            return String::new();
        }
        let shown = self.editor.inputs(inst).into_iter().filter_map(|input| {
            self.facts.refuel();
            let (least, most) = self.facts.bounds(self.editor, input.inst()?.into())?.span(is_signed);
            Some(format!("{} is from {least} to {most}", self.editor.show(input)))
        });
        shown.collect::<Vec<_>>().join(" and ")
    }

    fn comparison(&mut self, inst: Inst) -> Option<()> {
        need(self.editor.body[inst].ty == Type::I1 && self.editor.recorder.allows(&IMPLIED))?;
        let (predicate, a, b) = self.editor.comparison(inst.into())?;
        need(a.inst().or(b.inst()).is_some())?;
        let answer = self.facts.decide(self.editor, predicate, a, b)?;
        let cited = self.facts.cited.get();
        let bounds = self.show_bounds(inst, predicate.is_signed());
        self.editor.explain(&IMPLIED, inst, |editor| {
            let reason = cited.map_or(format!("Here {bounds}"), |fact| Self::cite(editor, fact));
            format!("{reason}, from which it follows that {} is {answer}.", editor.show(inst.into()))
        });
        let answer = self.editor.module.int(Type::I1, answer.into());
        self.editor.replace(inst, answer);
        Some(())
    }

    fn address(&mut self, inst: Inst) -> Option<()> {
        need(self.editor.body[inst].ty == Type::I1 && self.editor.recorder.allows(&ADDRESS))?;
        let (predicate, tested, zero) = self.editor.comparison(inst.into())?;
        need(predicate.is_equality() && zero == self.editor.module.zero(self.editor.type_of(zero)))?;
        let answer = addresses::Answer::of(self.editor, tested)?;
        let holds = answer.holds(predicate);
        self.editor.explain(&ADDRESS, inst, |editor| {
            format!("{}, so {} is {holds}.", answer.reason(editor), editor.show(inst.into()))
        });
        let holds = self.editor.module.int(Type::I1, holds.into());
        self.editor.replace(inst, holds);
        Some(())
    }

    fn cannot_wrap(&self, op: Op, [a, b]: [Value; 2], is_signed: bool) -> Option<()> {
        self.facts.refuel();
        let [first, second] = [a, b].map(|input| self.facts.bounds(self.editor, input));
        let is_ordered = || op == Op::Sub && !is_signed && self.facts.is_below(self.editor, [b, a], false, false, 2);
        need(first?.cannot_wrap(op, second?, is_signed) || is_ordered())
    }

    /// A loop's counter that cannot wrap can be widened, and bounds what follows from it.
    fn mark_exact(&mut self, inst: Inst) -> Option<()> {
        let inputs = self.editor.inputs_of(inst)?;
        need(facts::induction(self.editor, inputs[0])?.1 == inst && self.editor.recorder.allows(&NO_OVERFLOW))?;
        for is_signed in [true, false] {
            if !self.editor.body[inst].flags.contains(no_wrap(is_signed))
                && self.cannot_wrap(Op::Add, inputs, is_signed).is_some()
            {
                let bounds = self.show_bounds(inst, is_signed);
                let flag = no_wrap(is_signed);
                self.editor.body.insts[inst].origin = self.editor.explain(&NO_OVERFLOW, inst, |_| {
                    format!(
                        "Here {bounds}, so the step cannot wrap, which `{}` tells later passes.",
                        flag.to_string().trim()
                    )
                });
                self.editor.body.insts[inst].flags |= flag;
                self.editor.touch();
            }
        }
        Some(())
    }

    fn checked(&mut self, call: Inst) -> Option<()> {
        let (op, is_signed) = checked_operator(self.editor.intrinsic(call)?)?;
        let inputs = self.editor.inputs_of(call)?;
        need(self.editor.recorder.allows(&NO_OVERFLOW))?;
        self.cannot_wrap(op, inputs, is_signed)?;
        let bounds = self.show_bounds(call, is_signed);
        self.editor.body.insts[call].origin = self.editor.explain(&NO_OVERFLOW, call, |_| {
            if op == Op::Sub && !is_signed {
                return "On every path to here the first operand is at least the second, so nothing is borrowed."
                    .to_owned();
            }
            format!("Here {bounds}, so the `{op}` cannot overflow.")
        });
        let mut site = self.editor.before(call, self.flow);
        site.flags = no_wrap(is_signed);
        let value = site.make(op, &inputs)?;
        let result = if site.module.types.is_aggregate(site.ty) { site.pair(value, false)? } else { value };
        self.editor.replace(call, result);
        Some(())
    }

    fn make_unsigned(&mut self, inst: Inst) -> Option<()> {
        let is_natural =
            |&input: &Value| self.facts.bounds(self.editor, input).is_some_and(|bounds| bounds.is_natural());
        need(self.editor.inputs(inst).iter().all(is_natural) && self.editor.recorder.allows(&NATURAL))?;
        let (op, flags) = match self.editor.body[inst].op {
            Op::SDiv => (Op::UDiv, Flags::empty()),
            Op::SRem => (Op::URem, Flags::empty()),
            _ => (Op::ZExt, Flags::NNEG),
        };
        let bounds = self.show_bounds(inst, true);
        let step = self.editor.explain(&NATURAL, inst, |_| {
            format!("Here {bounds}, so there is no sign to allow for, and `{op}` does the same.")
        });
        let data = &mut self.editor.body.insts[inst];
        data.op = op;
        data.flags |= flags;
        data.origin = step;
        self.editor.touch();
        Some(())
    }
}
