//! `loop-reduce`: a counter that only indexes arrays and ends its loop gives way to pointers that walk the arrays.
//!
//! The loop then ends when one of them reaches its end. Scaling could make two different counts look the same, but only
//! if they are a whole address space apart. A loop that has no other way out, and accesses memory there on every turn,
//! cannot be so long.

use super::Nest;
use super::counters::{Counter, MAX_NEW_COUNTERS, Rewriter, Walk};
use crate::ir::{Flags, Inst, Op, Value};
use crate::optimize::{Editor, surgery};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;
use crate::trace::wording::series;

rules! {
    optional WALK = "loop.pointers", "A counter that only indexes arrays becomes pointers that walk along them.";
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    let has_phis = editor.body.order.iter().any(|&block| editor.body.phis(block).next().is_some());
    if !has_phis || !editor.recorder.allows(&WALK) || !surgery::prepare(editor, flow) {
        return;
    }
    let nest = Nest::find(flow);
    let mut users = None;
    for own in nest.all.iter().filter(|own| own.is_innermost) {
        let has_one_way_out = matches!(nest.exits(editor, own)[..], [[from, _]] if own.latches == [from]);
        if !has_one_way_out || own.insts(editor).any(|inst| editor.body.call(inst).is_some()) {
            continue;
        }
        for counter in Counter::all(editor, &nest, own) {
            let users = users.get_or_insert_with(|| editor.use_graph());
            Rewriter { editor, flow, nest: &nest, own, users }.replace_by_pointers(counter);
        }
    }
    editor.finish();
}

impl Rewriter<'_, '_, '_> {
    /// The comparison that ends the loop and the count at which it does, if nothing else reads the stepped counter.
    fn end_of(&self, counter: Counter) -> Option<(Inst, Value)> {
        let branch = self.editor.body.terminator(counter.latch);
        let test = self.editor.body.previous(branch).filter(|&test| self.users_of(test) == [branch])?;
        let (predicate, count, limit) = self.editor.comparison(test.into())?;
        let is_private = self.users_of(counter.next).iter().all(|user| [counter.phi, test].contains(user));
        let is_plain = predicate.is_equality() && count == counter.next.into() && self.is_invariant(limit);
        (is_private && is_plain).then_some((test, limit))
    }

    fn is_always_accessed(&self, counter: Counter, address: Inst) -> bool {
        let accesses = |&user: &Inst| {
            let is_access = matches!(self.editor.body[user].op, Op::Load | Op::Store);
            is_access && self.editor.inputs(user).last() == Some(&address.into()) && self.runs_every_turn(counter, user)
        };
        self.users_of(address).iter().any(accesses)
    }

    fn replace_by_pointers(&mut self, counter: Counter) -> Option<()> {
        let (test, limit) = self.end_of(counter)?;
        let indexed = self.users_of(counter.phi).into_iter().filter(|&user| user != counter.next);
        let walk = |address| self.walk(counter, address).filter(|_| self.is_always_accessed(counter, address));
        let walks: Vec<Walk> = indexed.map(walk).collect::<Option<_>>()?;
        let is_short_step = self.editor.module.as_int(counter.step).is_some_and(|by| by != 0 && by.abs() <= 64);
        let is_small = |walk: &Walk| self.editor.module.types.size(walk.element) <= 64;
        need((1..=MAX_NEW_COUNTERS).contains(&walks.len()) && is_short_step && walks.iter().all(is_small))?;
        let step = self.editor.explain(&WALK, counter.phi, |editor| {
            let addresses = series(walks.iter().map(|walk| editor.show(walk.address.into())));
            format!(
                "{} only serves to find {addresses}, and to end the loop. On this machine, moving a pointer on takes \
                 less than counting and indexing, so the loop does that until the pointer reaches its end.",
                editor.show(counter.phi.into())
            )
        });
        let end = self.address_at(counter, walks[0], limit, step);
        let moved: Vec<Inst> = walks.iter().map(|&walk| self.step_pointer(counter, walk, step)).collect();
        self.editor.set_operands(test, &[moved[0].into(), end]);
        self.editor.body.insts[test].flags = Flags::empty();
        self.editor.credit(step, test);
        self.editor.remove_by(step, counter.next);
        self.editor.remove_by(step, counter.phi);
        Some(())
    }
}
