//! Statements, and what must be done on leaving a scope.

use super::Lowerer;
use super::builder::{Naming, Target};
use super::places::Place;
use crate::c::tree::{Case, ExprId, InitializerId, LabelId, LocalId, LoopKind, StmtId, StmtKind};
use crate::c::types::{Length, TypeKind};
use crate::ir::{Detail, Flags, IntPredicate, Intrinsic, Op, Type, Value};
use crate::prelude::*;
use crate::support::Align;

/// A range with more values than this is tested before the `switch`.
const MAX_RANGE_CASES: u128 = 64;

#[derive(Clone, Copy)]
pub enum Exit {
    EndLifetime(Value),
    /// A variable's `cleanup`, and the stack pointer from before it if its length varies. Each is one guard.
    Guard {
        cleanup: Option<ExprId>,
        stack: Option<Value>,
    },
}

/// Where `break` or `continue` goes, and how many exits are pending there.
pub type Destination = Option<(Target, usize)>;

impl Lowerer<'_, '_> {
    pub(super) fn statement(&mut self, id: StmtId) {
        let unit = self.unit;
        match &unit.stmts[id].kind {
            StmtKind::Expr(value) => self.discard(*value),
            StmtKind::Declare(local, initializer) => {
                self.at_statement(id);
                self.declare(*local, *initializer);
            }
            StmtKind::Block(items) => {
                let depth = self.f.frame.exits.len();
                self.in_scope(id, items, |lowerer| items.iter().for_each(|&item| lowerer.statement(item)));
                self.close_scope(id, depth);
            }
            StmtKind::If { arms, otherwise } => self.if_chain(id, arms, *otherwise),
            StmtKind::Loop { .. } => self.repeat(id),
            StmtKind::Switch { value, body, cases, default } => self.switch(id, *value, *body, cases, *default),
            StmtKind::Label(label) => {
                self.at_statement(id);
                let target = self.label(*label);
                // A `goto` further down may lead here.
                if unit.labels[*label].name.is_some() {
                    self.block_of(target);
                }
                self.enter(target);
            }
            StmtKind::Goto(label) => {
                let exits = &self.f.frame.exits;
                let mut guards = (0..exits.len()).filter(|&index| matches!(exits[index], Exit::Guard { .. }));
                let depth = guards.nth(unit.labels[*label].guards).unwrap_or(exits.len());
                let target = self.label(*label);
                self.leave_to(id, Some((target, depth)), false);
            }
            StmtKind::ComputedGoto(address) => {
                let address = self.value(*address);
                self.at_statement(id);
                let (target, mut incoming) =
                    self.f.frame.dispatch.take().unwrap_or_else(|| (self.target("dispatch"), Vec::new()));
                self.jump_with(target, address, &mut incoming);
                self.f.frame.dispatch = Some((target, incoming));
            }
            StmtKind::Break => self.leave_to(id, self.f.frame.on_break, true),
            StmtKind::Continue => self.leave_to(id, self.f.frame.on_continue, true),
            StmtKind::Return(value) => self.leave_function(id, *value),
            StmtKind::Asm(asm) => self.assembly(id, asm),
        }
    }

    pub(super) fn label(&mut self, id: LabelId) -> Target {
        self.f.frame.labels.get(&id).copied().unwrap_or_else(|| {
            let label = &self.unit.labels[id];
            let naming = if label.is_address_taken {
                Naming::Exact(self.label_name(id))
            } else {
                label.name.map_or(Naming::Stem("case"), Naming::Source)
            };
            let target = self.target_named(naming);
            self.f.frame.labels.insert(id, target);
            target
        })
    }

    fn declare(&mut self, id: LocalId, initializer: Option<InitializerId>) {
        let types = &self.unit.types;
        let local = &self.unit.locals[id];
        let mut stack = None;
        if types.is_variable(local.ty) {
            stack = Some(self.intrinsic(Intrinsic::StackSave, Type::PTR, &[]));
            let bytes = self.variable_size(local.ty);
            let mut inner = local.ty;
            while let TypeKind::Array(element, length) = types.kind(inner) {
                if let Length::Variable(holder) = length {
                    self.announce(holder, false, None);
                }
                inner = element;
            }
            let align = types.align(local.ty).max(local.align.unwrap_or(Align::ONE));
            let address =
                self.emit(Op::Alloca, Type::PTR, Flags::empty(), Detail::Alloca(Type::I8, Some(align)), &[bytes]);
            if let Some((inst, name)) = address.inst().zip(local.name) {
                self.f.body.insts[inst].name = Some(self.local_name(Naming::Source(name), ""));
            }
            self.f.frame.slots.insert(id, Place::new(address, local.ty, align));
        }
        let place = self.slot(id);
        self.announce(id, stack.is_some(), None);
        if self.config.optimizes && local.is_confined && stack.is_none() && types.is_aggregate(local.ty) {
            self.intrinsic(Intrinsic::LifetimeStart, Type::VOID, &[place.address]);
            self.f.frame.exits.push(Exit::EndLifetime(place.address));
        }
        if let Some(initializer) = initializer {
            self.initialize(place, initializer);
        }
        if stack.is_some() || local.cleanup.is_some() {
            self.f.frame.exits.push(Exit::Guard { cleanup: local.cleanup, stack });
        }
    }

    /// Tells debug info of a variable. One that is `outside` the frame's slots gets a slot for its address at `-O0`, with
    /// or without `-g`, so that the code is the same.
    pub(super) fn announce(&mut self, id: LocalId, is_outside: bool, place: Option<usize>) {
        let mut address = self.slot(id).address;
        let is_indirect = is_outside && !self.config.optimizes;
        if is_indirect {
            let align = Align::of(self.config.platform.pointer_bytes);
            let name = self.local_name(self.unit.locals[id].name.map_or(Naming::Stem("tmp"), Naming::Source), ".addr");
            let slot = self.alloca(Type::PTR, align, name);
            self.store_raw(core::mem::replace(&mut address, slot), slot, align);
        }
        if self.config.has_debug_info {
            self.describe_local(id, address, is_indirect, place);
        }
    }

    /// Does what the scopes above `depth` need. A lifetime that is not ended only lasts longer.
    pub(super) fn run_exits(&mut self, statement: StmtId, depth: usize, ends_lifetimes: bool) {
        for index in (depth..self.f.frame.exits.len()).rev() {
            self.at_statement(statement);
            match self.f.frame.exits[index] {
                Exit::EndLifetime(_) if !ends_lifetimes => {}
                Exit::EndLifetime(address) => _ = self.intrinsic(Intrinsic::LifetimeEnd, Type::VOID, &[address]),
                Exit::Guard { cleanup, stack } => {
                    cleanup.into_iter().for_each(|call| self.discard(call));
                    stack
                        .into_iter()
                        .for_each(|stack| _ = self.intrinsic(Intrinsic::StackRestore, Type::VOID, &[stack]));
                }
            }
        }
        self.at_statement(statement);
    }

    fn close_scope(&mut self, block: StmtId, depth: usize) {
        self.run_exits(block, depth, true);
        self.f.frame.exits.truncate(depth);
    }

    fn leave_to(&mut self, statement: StmtId, destination: Destination, ends_lifetimes: bool) {
        if let Some((target, depth)) = destination {
            self.run_exits(statement, depth, ends_lifetimes);
            self.f.is_leaving = true;
            self.jump(target);
            self.f.is_leaving = false;
        }
    }

    pub(super) fn statement_expression(&mut self, block: StmtId, result: Option<ExprId>) -> Value {
        let unit = self.unit;
        let depth = self.f.frame.exits.len();
        if let StmtKind::Block(items) = &unit.stmts[block].kind {
            items.iter().for_each(|&item| self.statement(item));
        }
        let value = match result {
            Some(result) if unit.types.is_aggregate(self.ty(result)) => {
                let place = self.place(result);
                self.copied(place, Align::ONE).address
            }
            Some(result) => self.value(result),
            None => self.poison(Type::VOID),
        };
        self.close_scope(block, depth);
        value
    }

    fn if_chain(&mut self, id: StmtId, arms: &[(ExprId, StmtId)], otherwise: Option<StmtId>) {
        let end = self.target("if.end");
        for (index, &(condition, body)) in arms.iter().enumerate() {
            let then = self.target("if.then");
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            let next = if is_last { end } else { self.target("if.else") };
            self.condition(condition, then, next);
            self.enter(then);
            self.statement(body);
            self.at_statement(id);
            self.jump(end);
            if !is_last {
                self.enter(next);
            }
        }
        otherwise.into_iter().for_each(|body| self.statement(body));
        self.at_statement(id);
        self.enter(end);
    }

    fn repeat(&mut self, id: StmtId) {
        let StmtKind::Loop { kind, condition, step, body, has_entry } = self.unit.stmts[id].kind else { return };
        let stems = match kind {
            LoopKind::While => ["while.cond", "while.body", "while.end"],
            LoopKind::Do => ["do.cond", "do.body", "do.end"],
            LoopKind::For => ["for.cond", "for.body", "for.end"],
        };
        let [test, start, end] = stems.map(|stem| self.target(stem));
        let tested_first = condition.filter(|_| kind != LoopKind::Do);
        let top = if tested_first.is_some() { test } else { start };
        let next = if kind == LoopKind::Do {
            test
        } else if step.is_some() {
            self.target("for.inc")
        } else {
            top
        };
        self.at_statement(id);
        if has_entry {
            self.block_of(top);
        }
        if let Some(condition) = tested_first {
            self.enter(test);
            self.condition(condition, start, end);
        }
        self.enter(start);

        let depth = self.f.frame.exits.len();
        let outer_break = self.f.frame.on_break.replace((end, depth));
        let outer_continue = self.f.frame.on_continue.replace((next, depth));
        self.statement(body);
        self.f.frame.on_break = outer_break;
        self.f.frame.on_continue = outer_continue;

        self.at_statement(id);
        if next != top {
            self.enter(next);
        }
        step.into_iter().for_each(|step| self.discard(step));
        if let (LoopKind::Do, Some(condition)) = (kind, condition) {
            self.condition(condition, start, end);
        }
        self.at_statement(id);
        self.jump(top);
        self.enter(end);
    }

    fn switch(&mut self, id: StmtId, selector: ExprId, body: StmtId, cases: &[Case], default: Option<LabelId>) {
        let value = self.value(selector);
        self.at_statement(id);
        let end = self.target("switch.end");
        let otherwise = default.map_or(end, |label| {
            let target = self.target("default");
            self.f.frame.labels.insert(label, target);
            target
        });
        if let Some(known) = self.unit.as_integer(selector) {
            let case = cases.iter().find(|case| (case.low..=case.high).contains(&known));
            let target = case.map_or(otherwise, |case| self.label(case.label));
            self.jump(target);
        } else if self.f.current.is_some() {
            self.dispatch(value, cases, otherwise);
        }
        let outer = self.f.frame.on_break.replace((end, self.f.frame.exits.len()));
        self.statement(body);
        self.f.frame.on_break = outer;
        self.at_statement(id);
        self.enter(end);
    }

    fn dispatch(&mut self, value: Value, cases: &[Case], otherwise: Target) {
        let ty = self.type_of(value);
        let mut operands = vec![value, self.block_of(otherwise).into()];
        for case in cases {
            let target = self.label(case.label);
            if case.high.abs_diff(case.low) < MAX_RANGE_CASES {
                let block = self.block_of(target);
                (case.low..=case.high).for_each(|number| operands.extend([self.integer(ty, number), block.into()]));
                continue;
            }
            let [low, span] = [case.low, case.high.wrapping_sub(case.low)].map(|number| self.integer(ty, number));
            let distance = self.binary(Op::Sub, value, low);
            let is_inside = self.compare(IntPredicate::Ule, distance, span);
            let next = self.target("switch.next");
            self.branch(is_inside, target, next);
            self.enter(next);
        }
        self.plain(Op::Switch, Type::VOID, &operands);
    }
}
