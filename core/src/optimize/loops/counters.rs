//! `indvars`: what a loop computes from its counter on every turn gets a counter of its own.
//!
//! Additions wrap as multiplications do, so a product needs no promise. A wider counter needs the narrow one not to
//! wrap.

use super::{Loop, Nest};
use crate::ir::{Block, Detail, Flags, Inst, InstData, Op, Type, Value};
use crate::optimize::evaluate::evaluate;
use crate::optimize::{Editor, surgery};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Graph};
use crate::trace::{Origin, rules};

rules! {
    optional WIDEN = "indvars.widen", "A counter that is extended on every turn is counted at the full width instead.";
    optional REDUCE = "indvars.reduce",
        "A multiple of a counter is kept in a counter of its own, which needs no product.";
}

/// Each new counter takes a register.
pub const MAX_NEW_COUNTERS: usize = 3;

/// A phi that each turn adds the same amount to.
#[derive(Clone, Copy)]
pub struct Counter {
    pub phi: Inst,
    pub next: Inst,
    pub step: Value,
    start: Value,
    entry: Block,
    pub latch: Block,
}

impl Counter {
    pub fn all(editor: &Editor, nest: &Nest, own: &Loop) -> Vec<Self> {
        let counter = |phi: Inst| {
            let [latch] = own.latches[..] else { return None };
            let entry = own.entry(editor)?;
            let next = editor.input_from(phi, latch)?;
            let [a, b] =
                editor.defined_by(next, Op::Add).filter(|_| editor.module.types.is_int(editor.body[phi].ty))?;
            let (_, step) = [(a, b), (b, a)].into_iter().find(|pair| pair.0 == phi.into())?;
            need(nest.is_invariant(editor, own, step))?;
            Some(Self { phi, next: next.inst()?, step, start: editor.input_from(phi, entry)?, entry, latch })
        };
        editor.body.phis(own.header).filter_map(counter).collect()
    }
}

/// An address in which only a counter varies.
#[derive(Clone, Copy)]
pub struct Walk {
    pub address: Inst,
    /// Which operand the counter is, and the type that it counts.
    place: usize,
    pub element: Type,
}

pub struct Rewriter<'r, 'e, 'm> {
    pub editor: &'r mut Editor<'e, 'm>,
    pub flow: &'r ControlFlow,
    pub nest: &'r Nest,
    pub own: &'r Loop,
    pub users: &'r Graph,
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let nest = Nest::find(flow);
    for is_widening in [true, false].into_iter().filter(|_| !nest.all.is_empty()) {
        let users = editor.use_graph();
        for own in &nest.all {
            let mut budget = MAX_NEW_COUNTERS;
            for counter in Counter::all(editor, &nest, own) {
                let mut rewriter = Rewriter { editor, flow, nest: &nest, own, users: &users };
                if is_widening {
                    rewriter.widen(counter)
                } else {
                    rewriter.reduce(counter, &mut budget)
                };
            }
        }
        if editor.finish() {
            editor.begin();
        }
    }
}

impl Rewriter<'_, '_, '_> {
    pub fn users_of(&self, inst: Inst) -> Vec<Inst> {
        let users = if inst.index() < self.users.node_count() { self.users.predecessors(inst.as_u32()) } else { &[] };
        let users = users.chunk_by(u32::eq).map(|run| Inst::from_u32(run[0]));
        users.filter(|&user| self.editor.body[user].block.is_some()).collect()
    }

    pub fn is_invariant(&self, value: Value) -> bool {
        self.nest.is_invariant(self.editor, self.own, value)
    }

    /// Adds an instruction before `anchor`, or works it out if its operands are constants.
    fn emit(&mut self, anchor: Inst, op: Op, ty: Type, operands: &[Value], step: Origin) -> Value {
        let constant = evaluate(self.editor.module, op, Detail::None, ty, operands);
        constant.unwrap_or_else(|| self.editor.insert(anchor, InstData::new(op, ty, step), operands).into())
    }

    fn emit_before_loop(&mut self, counter: Counter, op: Op, ty: Type, operands: &[Value], step: Origin) -> Value {
        self.emit(self.editor.body.terminator(counter.entry), op, ty, operands, step)
    }

    /// A phi that starts at `start`, and the instruction that steps it on, which comes before `anchor`.
    fn add_counter(
        &mut self,
        like: Counter,
        model: Inst,
        [start, by]: [Value; 2],
        anchor: Inst,
        mut next: InstData,
    ) -> [Inst; 2] {
        let phi = self.editor.insert_phi(self.own.header, next.ty, model, next.origin);
        next.name = self.editor.name_like(model, ".next");
        let next = self.editor.insert(anchor, next, &[phi.into(), by]);
        self.editor.set_operands(phi, &[start, like.entry.into(), next.into(), like.latch.into()]);
        [phi, next]
    }

    /// Whether an instruction extends to 64 bits as `extension` does.
    fn extends(&self, inst: Inst, extension: Op) -> bool {
        let data = &self.editor.body[inst];
        data.ty == Type::I64 && (data.op == extension || data.op == Op::ZExt && data.flags.contains(Flags::NNEG))
    }

    /// For a sum of `narrow` and an invariant that cannot wrap: that invariant.
    fn offset_in(&self, sum: Inst, narrow: Inst, promise: Flags) -> Option<Value> {
        let [a, b] =
            self.editor.defined_by(sum.into(), Op::Add).filter(|_| self.editor.body[sum].flags.contains(promise))?;
        let (_, other) = [(a, b), (b, a)].into_iter().find(|pair| pair.0 == narrow.into())?;
        self.is_invariant(other).then_some(other)
    }

    fn widen(&mut self, counter: Counter) -> Option<()> {
        let has_wide_pointers = self.editor.module.types.data_layout.pointer_bits == 64;
        need(
            has_wide_pointers && self.editor.body[counter.phi].ty == Type::I32 && self.editor.recorder.allows(&WIDEN),
        )?;
        let flags = self.editor.body[counter.next].flags;
        let is_extended = |&(promise, extension): &(Flags, Op)| {
            let sums = self
                .users_of(counter.phi)
                .into_iter()
                .filter(|&sum| self.offset_in(sum, counter.phi, promise).is_some());
            let mut users = sums.chain([counter.phi]).flat_map(|narrow| self.users_of(narrow));
            flags.contains(promise)
                && users.any(|user| {
                    self.extends(user, extension) && self.nest.contains(self.own, self.editor.block_of(user))
                })
        };
        let (promise, extension) = [(Flags::NSW, Op::SExt), (Flags::NUW, Op::ZExt)].into_iter().find(is_extended)?;
        let step = self.editor.explain(&WIDEN, counter.phi, |editor| {
            let [phi, next] = [counter.phi, counter.next].map(|inst| editor.show(inst.into()));
            format!(
                "{phi} is extended to 64 bits on every turn, and {next} is `{}`, so a 64-bit counter has the same \
                 values.",
                promise.to_string().trim()
            )
        });
        let inputs = [counter.start, counter.step]
            .map(|input| self.emit_before_loop(counter, extension, Type::I64, &[input], step));
        let mut next = InstData::new(Op::Add, Type::I64, step);
        next.flags = promise;
        let wide = self.add_counter(counter, counter.phi, inputs, counter.next, next);
        let narrow = [counter.phi, counter.next];
        for (narrow, wide) in narrow.into_iter().zip(wide) {
            for user in self.users_of(narrow).into_iter().filter(|&user| user != counter.next) {
                self.widen_user(counter, user, [narrow, wide], (promise, extension), step);
            }
        }
        let anchors = [self.editor.body.first_action(self.own.header), counter.next];
        let cuts = [0, 1].map(|which| self.emit(anchors[which], Op::Trunc, Type::I32, &[wide[which].into()], step));
        for (narrow, cut) in narrow.into_iter().zip(cuts) {
            self.editor.forward(narrow, cut);
            self.editor.remove_by(step, narrow);
        }
        Some(())
    }

    fn widen_user(
        &mut self,
        counter: Counter,
        user: Inst,
        [narrow, wide]: [Inst; 2],
        (promise, extension): (Flags, Op),
        step: Origin,
    ) -> Option<()> {
        if self.extends(user, extension) {
            self.editor.forward(user, wide.into());
            self.editor.remove_by(step, user);
        } else if let Some(offset) = self.offset_in(user, narrow, promise) {
            need(self.nest.contains(self.own, self.editor.block_of(user)))?;
            for extended in
                self.users_of(user).into_iter().filter(|&later| self.extends(later, extension)).collect::<Vec<_>>()
            {
                let offset = self.emit_before_loop(counter, extension, Type::I64, &[offset], step);
                let sum = self.emit(extended, Op::Add, Type::I64, &[wide.into(), offset], step);
                self.editor.forward(extended, sum);
                self.editor.remove_by(step, extended);
            }
        } else {
            // Extending by the sign keeps both orders.
            let (predicate, a, b) = self.editor.comparison(user.into())?;
            let limit = if a == narrow.into() { b } else { a };
            need(self.is_invariant(limit) && (extension == Op::SExt || !predicate.is_signed()))?;
            need(self.nest.contains(self.own, self.editor.block_of(user)))?;
            let limit = self.emit_before_loop(counter, extension, Type::I64, &[limit], step);
            let operands = if a == narrow.into() { [wide.into(), limit] } else { [limit, wide.into()] };
            self.editor.body.set_operands(user, &operands);
            self.editor.body.insts[user].flags = Flags::empty();
            self.editor.credit(step, user);
        }
        Some(())
    }

    pub fn runs_every_turn(&self, counter: Counter, inst: Inst) -> bool {
        let block = self.editor.block_of(inst);
        self.nest.contains(self.own, block) && self.flow.dominates(block.as_u32(), counter.latch.as_u32())
    }

    fn reduce(&mut self, counter: Counter, budget: &mut usize) -> Option<()> {
        need(self.own.is_innermost && self.editor.recorder.allows(&REDUCE))?;
        for user in self.users_of(counter.phi) {
            if self.runs_every_turn(counter, user)
                && *budget > 0
                && self.reduce_product(counter, user).or_else(|| self.reduce_address(counter, user)).is_some()
            {
                *budget -= 1;
            }
        }
        Some(())
    }

    fn reduce_product(&mut self, counter: Counter, product: Inst) -> Option<()> {
        let [a, b] = self.editor.defined_by(product.into(), Op::Mul)?;
        let factor = if a == counter.phi.into() { b } else { a };
        need(self.is_invariant(factor))?;
        let step = self.editor.explain(&REDUCE, product, |editor| {
            let [phi, by, product, factor] =
                [counter.phi.into(), counter.step, product.into(), factor].map(|value| editor.show(value));
            format!(
                "{phi} goes up by {by} a turn, so {product} goes up by {factor} times that. An addition keeps it up \
                 to date."
            )
        });
        let ty = self.editor.body[product].ty;
        let inputs = [counter.start, counter.step].map(|input| match self.editor.module.as_int(input) {
            Some(1) => factor,
            _ => self.emit_before_loop(counter, Op::Mul, ty, &[input, factor], step),
        });
        self.take_over(counter, product, inputs, InstData::new(Op::Add, ty, step));
        Some(())
    }

    pub fn walk(&self, counter: Counter, address: Inst) -> Option<Walk> {
        let Detail::Element(mut element) = self.editor.body[address].detail else { return None };
        let types = &self.editor.module.types;
        let operands = self.editor.inputs(address);
        let place = operands.iter().position(|&index| index == counter.phi.into())?;
        let is_word = types.int_bits(self.editor.body[counter.phi].ty) == Some(types.data_layout.pointer_bits);
        need(is_word && types.is_pointer(self.editor.body[address].ty) && counter.step.constant().is_some())?;
        need(operands.iter().enumerate().all(|(own, &operand)| own == place || self.is_invariant(operand)))?;
        for &index in operands[..=place].iter().skip(2) {
            element = types.member(element, self.editor.module.as_unsigned(index).unwrap_or(0))?;
        }
        (!types.layout(element).scalable && types.size(element) > 0).then_some(Walk { address, place, element })
    }

    /// Computes before the loop what the address is when the counter is `index`.
    pub fn address_at(&mut self, counter: Counter, walk: Walk, index: Value, step: Origin) -> Value {
        let mut operands = self.editor.inputs(walk.address);
        operands[walk.place] = index;
        if operands[1..].iter().all(|&index| self.editor.module.as_int(index) == Some(0)) {
            return operands[0];
        }
        let mut data = InstData::new(Op::GetElementPtr, self.editor.body[walk.address].ty, step);
        data.detail = self.editor.body[walk.address].detail;
        self.editor.insert(self.editor.body.terminator(counter.entry), data, &operands).into()
    }

    /// Puts a pointer that moves on each turn in the address's place. Returns the instruction that moves it.
    pub fn step_pointer(&mut self, counter: Counter, walk: Walk, step: Origin) -> Inst {
        let first = self.address_at(counter, walk, counter.start, step);
        let mut next = InstData::new(Op::GetElementPtr, self.editor.body[walk.address].ty, step);
        next.detail = Detail::Element(walk.element);
        self.take_over(counter, walk.address, [first, counter.step], next)
    }

    /// An address can scale an index by 1, 2, 4 or 8 for nothing.
    fn reduce_address(&mut self, counter: Counter, address: Inst) -> Option<()> {
        let walk = self.walk(counter, address)?;
        let bytes = self.editor.module.types.size(walk.element);
        need(!matches!(bytes, 1 | 2 | 4 | 8))?;
        let step = self.editor.explain(&REDUCE, address, |editor| {
            let [phi, address] = [counter.phi, address].map(|inst| editor.show(inst.into()));
            format!(
                "Finding {address} means multiplying {phi} by {bytes}, which no address can do. A pointer that \
                 moves on each turn need not."
            )
        });
        self.step_pointer(counter, walk, step);
        Some(())
    }

    /// Returns the instruction that steps the new counter.
    fn take_over(&mut self, counter: Counter, derived: Inst, inputs: [Value; 2], next: InstData) -> Inst {
        let step = next.origin;
        let last = self.editor.body.terminator(counter.latch);
        // A comparison stays next to its branch.
        let anchor =
            self.editor.body.previous(last).filter(|&test| self.editor.body[test].op == Op::ICmp).unwrap_or(last);
        let [phi, next] = self.add_counter(counter, derived, inputs, anchor, next);
        self.editor.forward(derived, phi.into());
        self.editor.remove_by(step, derived);
        next
    }
}
