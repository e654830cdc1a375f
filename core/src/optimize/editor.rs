//! Changes a body without use lists: each value has a use count, and a replaced one forwards to its replacement.

use super::Namer;
use super::{known, rules};
use crate::ir::{
    Attr, AttrSet, Body, Detail, Effect, Flags, GlobalId, Inst, InstData, Intrinsic, LocalName, Module, Op, OpFact,
    Type, Value, print,
};
use crate::ir::{Block, ValueKind};
use crate::prelude::*;
use crate::trace::{Origin, Recorder, Rule};

/// What one pass can hand to the next, which then need not count again.
#[derive(Default)]
pub struct Counts {
    uses: Vec<u32>,
    forwards: Vec<Option<Value>>,
    /// That of the body when they were made.
    revision: Option<u32>,
}

impl Counts {
    /// For when another body takes the place of this one.
    pub fn forget(&mut self) {
        self.revision = None;
    }

    #[inline]
    fn resolve(&self, mut value: Value) -> Value {
        while let Some(next) = value.inst().and_then(|inst| self.forwards[inst.index()]) {
            value = next;
        }
        value
    }
}

pub struct Editor<'e, 'm> {
    pub module: &'e mut Module<'m>,
    pub body: &'e mut Body,
    pub recorder: &'e mut Recorder,
    pub namer: &'e mut Namer,
    pub function: GlobalId,
    /// As in [`super::Wishes`]. Only the combiner sets it.
    pub(super) is_compiling: bool,
    /// The blocks whose addresses are taken.
    pub(super) addressed: HashSet<Block>,
    pub counts: Counts,
    has_forwarded: bool,
    /// Since [`Self::begin`], and since the editor was made.
    has_changed: bool,
    pub has_ever_changed: bool,
    /// For each value, the conditions about it that hold from some instruction on. Built when first asked for.
    pub(super) facts: Option<HashMap<Value, SmallVec<[known::Fact; 1]>>>,
    users: Option<HashMap<Inst, SmallVec<[Inst; 2]>>>,
}

impl<'e, 'm> Editor<'e, 'm> {
    pub fn new(
        module: &'e mut Module<'m>,
        function: GlobalId,
        body: &'e mut Body,
        recorder: &'e mut Recorder,
        namer: &'e mut Namer,
    ) -> Self {
        Self {
            addressed: body.address_taken.iter().map(|entry| entry.1).collect(),
            module,
            body,
            recorder,
            namer,
            function,
            is_compiling: false,
            counts: Counts::default(),
            has_forwarded: false,
            has_changed: false,
            has_ever_changed: false,
            facts: None,
            users: None,
        }
    }

    /// Counts uses. Those in unreachable blocks count too, as those blocks stay.
    pub(super) fn begin(&mut self) {
        let is_current = self.counts.revision == Some(self.body.revision());
        if !is_current || self.has_changed || self.counts.uses.len() != self.body.insts.len() {
            self.count_uses();
        }
        self.has_changed = false;
        self.has_forwarded = false;
        self.facts = None;
        self.users = None;
    }

    fn count_uses(&mut self) {
        let body = &*self.body;
        let Counts { uses, forwards, revision } = &mut self.counts;
        *revision = Some(body.revision());
        refill(uses, body.insts.len(), 0);
        refill(forwards, body.insts.len(), None);
        for inst in body.insts.keys().filter(|&inst| body[inst].block.is_some()) {
            for used in body.operands(inst).iter().filter_map(|operand| operand.inst()) {
                uses[used.index()] += 1;
            }
        }
    }

    /// Makes every operand name its final value, and says whether anything changed since [`Self::begin`].
    pub(super) fn finish(&mut self) -> bool {
        if self.has_forwarded {
            self.body.all_operands_mut().iter_mut().for_each(|operand| *operand = self.counts.resolve(*operand));
        }
        if self.has_changed {
            self.counts.forget();
            self.has_ever_changed = true;
        }
        self.has_changed
    }

    #[inline]
    pub fn resolve(&self, value: Value) -> Value {
        self.counts.resolve(value)
    }

    #[inline]
    pub(super) fn refresh(&mut self, inst: Inst) {
        if self.has_forwarded {
            self.body.operands_mut(inst).iter_mut().for_each(|operand| *operand = self.counts.resolve(*operand));
        }
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(self.body, value)
    }

    /// The operands of an instruction, or the arguments of a call, some of which may have been replaced.
    #[inline]
    pub(super) fn raw_inputs(&self, inst: Inst) -> &[Value] {
        if self.body[inst].op.is_call() { self.body.arguments(inst) } else { self.body.operands(inst) }
    }

    #[inline]
    pub fn input(&self, inst: Inst, index: usize) -> Option<Value> {
        self.raw_inputs(inst).get(index).map(|&value| self.resolve(value))
    }

    pub fn inputs(&self, inst: Inst) -> SmallVec<[Value; 4]> {
        self.raw_inputs(inst).iter().map(|&value| self.resolve(value)).collect()
    }

    #[inline]
    pub fn callee(&self, inst: Inst) -> Option<GlobalId> {
        self.body.call(inst).and_then(|_| self.module.as_global(self.resolve(self.body.operands(inst)[0])))
    }

    #[inline]
    pub fn intrinsic(&self, inst: Inst) -> Option<Intrinsic> {
        self.module.globals[self.callee(inst)?].function()?.intrinsic
    }

    /// The callee's name, if this is a direct call.
    pub fn callee_name(&self, inst: Inst) -> Option<&str> {
        core::str::from_utf8(&self.module.names[self.module.globals[self.callee(inst)?].name]).ok()
    }

    pub fn use_count(&self, value: Value) -> u32 {
        value.inst().map_or(u32::MAX, |inst| self.counts.uses[inst.index()])
    }

    /// One entry for each use, or `None` if a rewrite has added one since the index was built.
    pub fn users(&mut self, of: Inst) -> Option<SmallVec<[Inst; 2]>> {
        if self.users.is_none() {
            let mut users = HashMap::<Inst, SmallVec<_>>::default();
            for user in self.body.insts.keys().filter(|&user| self.body[user].block.is_some()) {
                self.body
                    .operands(user)
                    .iter()
                    .filter_map(|&operand| self.resolve(operand).inst())
                    .for_each(|used| users.entry(used).or_default().push(user));
            }
            self.users = Some(users);
        }
        let mut found = self.users.as_ref()?.get(&of).cloned().unwrap_or_default();
        found.retain(|user| {
            self.body[*user].block.is_some()
                && self.body.operands(*user).iter().any(|&operand| self.resolve(operand) == of.into())
        });
        (found.len() == self.counts.uses[of.index()] as usize).then_some(found)
    }

    fn count(&mut self, value: Value, change: i32) {
        if let Some(inst) = self.resolve(value).inst() {
            self.counts.uses[inst.index()] = self.counts.uses[inst.index()].saturating_add_signed(change);
        }
    }

    /// Makes an instruction that is in no block yet.
    pub fn add(&mut self, mut data: InstData, operands: &[Value]) -> Inst {
        if data.name.is_none() && data.ty != Type::VOID {
            data.name = self.namer.number();
        }
        data.block = None.into();
        let inst = self.body.insts.push(data);
        self.counts.uses.push(0);
        self.counts.forwards.push(None);
        self.body.set_operands(inst, operands);
        operands.iter().for_each(|&operand| self.count(operand, 1));
        inst
    }

    /// Adds an instruction before `anchor`.
    pub fn insert(&mut self, anchor: Inst, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.add(data, operands);
        self.body.insert_before(anchor, inst);
        inst
    }

    /// Adds an instruction at the end of a block.
    pub fn append(&mut self, block: Block, data: InstData, operands: &[Value]) -> Inst {
        let inst = self.add(data, operands);
        self.body.append(block, inst);
        inst
    }

    /// Adds a phi at the top of a block, named after the value that it stands for.
    pub fn insert_phi(&mut self, block: Block, ty: Type, model: Inst, origin: Origin) -> Inst {
        let mut data = InstData::new(Op::Phi, ty, origin);
        data.name = self.name_like(model, "");
        let phi = self.add(data, &[]);
        let first = self.body.insts_of(block).next();
        match first {
            Some(first) => self.body.insert_before(first, phi),
            None => self.body.append(block, phi),
        }
        phi
    }

    pub fn name_like(&mut self, model: Inst, suffix: &str) -> Option<LocalName> {
        self.namer.like(&mut self.module.names, self.body[model].name, suffix)
    }

    /// Puts `value` in the place of an instruction, and leaves its operands for a later pass to find dead.
    pub fn replace(&mut self, inst: Inst, value: Value) {
        self.forward(inst, value);
        self.discard(inst);
    }

    pub fn set_operands(&mut self, inst: Inst, operands: &[Value]) {
        let old: SmallVec<[Value; 4]> = self.body.operands(inst).into();
        operands.iter().for_each(|&operand| self.count(operand, 1));
        self.body.set_operands(inst, operands);
        self.has_changed = true;
        self.release(old);
    }

    pub fn set_input(&mut self, inst: Inst, index: usize, value: Value) {
        let mut operands: SmallVec<[Value; 8]> = self.body.operands(inst).into();
        operands[index + usize::from(self.body[inst].op.is_call())] = value;
        self.forget_promises(inst, index);
        self.set_operands(inst, &operands);
    }

    /// Attributes such as `noundef` and `range` spoke of an intrinsic's old argument, and of the result that it gave.
    pub(super) fn forget_promises(&mut self, inst: Inst, argument: usize) {
        if let (Some(_), Detail::Call(index)) = (self.intrinsic(inst), self.body[inst].detail) {
            let attrs = &mut self.body.calls[index as usize].attrs;
            attrs
                .params
                .get_mut(argument)
                .into_iter()
                .chain([&mut attrs.result])
                .for_each(|set| *set = AttrSet::default());
        }
    }

    /// Notes a change that is not to any operand.
    pub fn touch(&mut self) {
        self.has_changed = true;
    }

    /// Makes every use of `old` one of `new`.
    pub fn forward(&mut self, old: Inst, new: Value) {
        let new = self.resolve(new);
        let uses = core::mem::take(&mut self.counts.uses[old.index()]);
        self.count(new, uses as i32);
        self.counts.forwards[old.index()] = Some(new);
        self.counts.forget();
        self.has_forwarded = true;
        self.has_changed = true;
    }

    /// Removes an instruction whose result is unused, and whatever only it needed.
    pub fn erase(&mut self, inst: Inst) {
        if self.body[inst].block.is_some() {
            self.body.remove(inst);
            self.has_changed = true;
            self.release(self.body.operands(inst).into());
        }
    }

    /// Removes an instruction and nothing else. That alone is no change, as a failed rule does it to what it built.
    pub(super) fn discard(&mut self, inst: Inst) {
        if self.body[inst].block.is_some() {
            self.body.remove(inst);
            (0..self.body.operands(inst).len()).for_each(|index| self.count(self.body.operands(inst)[index], -1));
        }
    }

    fn release(&mut self, mut values: SmallVec<[Value; 4]>) {
        while let Some(value) = values.pop() {
            self.count(value, -1);
            if let Some(inst) =
                self.resolve(value).inst().filter(|&inst| self.body[inst].block.is_some() && self.is_dead(inst))
            {
                self.body.remove(inst);
                values.extend_from_slice(self.body.operands(inst));
            }
        }
    }

    #[inline]
    pub fn is_dead(&self, inst: Inst) -> bool {
        self.counts.uses[inst.index()] == 0
            && (self.effect(inst) != Effect::Acts || self.only_gives_result(inst))
            && !self.is_only_a_null_check(inst)
    }

    /// Whether this is an unused load that must stay, since its pointer may be null and that would trap.
    pub fn is_only_a_null_check(&self, inst: Inst) -> bool {
        if !self.module.traps_on_null || self.body[inst].op != Op::Load || self.counts.uses[inst.index()] > 0 {
            return false;
        }
        let source = self.resolve(self.body.operands(inst)[0]).inst();
        source.is_none_or(|source| self.body[source].op != Op::Alloca)
    }

    /// Whether this is a call that promises to return and to write nothing. Where null traps, reading counts too.
    fn only_gives_result(&self, inst: Inst) -> bool {
        let data = &self.body[inst];
        let has = |attr| self.has_attr(inst, attr);
        data.op == Op::Call
            && !self.module.traps_on_null
            && data.ty != Type::VOID
            && has(Attr::WillReturn)
            && has(Attr::NoUnwind)
            && self.callee(inst).is_some()
            && self.body.call(inst).is_some_and(|call| call.bundles.is_empty())
            && self.call_attributes(inst).into_iter().any(|set| self.module.writes_nothing(set))
    }

    /// Whether a call works on floats in an environment other than the default one.
    pub fn is_strict(&self, inst: Inst) -> bool {
        let is_float = |&value: &Value| self.module.types.float_kind(self.type_of(value)).is_some();
        self.body.arguments(inst).iter().chain([&inst.into()]).any(is_float)
            && (self.has_attr(inst, Attr::StrictFp) || self.module.has_attr(self.own_attributes(), Attr::StrictFp))
    }

    /// The function attributes of a call, and of its callee.
    pub fn call_attributes(&self, inst: Inst) -> [AttrSet; 2] {
        let declared = self.callee(inst).and_then(|callee| self.module.globals[callee].function());
        [self.body.call(inst).map(|call| call.attrs.function), declared.map(|callee| callee.attrs.function)]
            .map(Option::unwrap_or_default)
    }

    pub fn has_attr(&self, inst: Inst, attr: Attr) -> bool {
        self.call_attributes(inst).into_iter().any(|set| self.module.has_attr(set, attr))
    }

    /// The attributes of the function being edited.
    pub fn own_attributes(&self) -> AttrSet {
        self.module.globals[self.function].function().map(|function| function.attrs.function).unwrap_or_default()
    }

    pub fn effect(&self, inst: Inst) -> Effect {
        let data = &self.body[inst];
        match data.op {
            Op::Load if data.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) => Effect::Acts,
            Op::Load | Op::Alloca => Effect::Reads,
            op if op.has(OpFact::PURE) => Effect::Pure,
            Op::Call => match self.intrinsic(inst) {
                Some(Intrinsic::StackSave) => Effect::Reads,
                // Without a result, it can only be there for what it does.
                Some(Intrinsic::Other) if data.ty == Type::VOID => Effect::Acts,
                Some(Intrinsic::Other) => self.callee_name(inst).map_or(Effect::Acts, rules::effect_by_name),
                intrinsic => intrinsic.map_or(Effect::Acts, Intrinsic::effect),
            },
            _ => Effect::Acts,
        }
    }

    /// Logs a step about `inst`, and returns the origin for what the step makes.
    pub fn explain(&mut self, rule: &'static Rule, inst: Inst, sentence: impl FnOnce(&Self) -> String) -> Origin {
        let origin = self.body[inst].origin;
        if !self.recorder.is_on() {
            return origin;
        }
        let sentence = sentence(self);
        self.recorder.step(rule, origin, sentence)
    }

    /// A clause about `inst`, with the values that its letters stand for.
    pub(super) fn with_values(&self, clause: &str, inst: Inst, inputs: &[Value]) -> String {
        let types = &self.module.types;
        let width = |&value: &Value| types.int_bits(self.type_of(value));
        let value = |quoted: &str| match *quoted.as_bytes() {
            [letter @ b'a'..=b'f'] => inputs.get(usize::from(letter - b'a')).map(|&input| self.show(input)),
            [b'W'] => [inst.into()].iter().chain(inputs).find_map(width).map(|bits| bits.to_string()),
            _ => None,
        };
        let piece = |(index, piece): (usize, &str)| match index % 2 {
            0 => piece.to_owned(),
            _ => value(piece).unwrap_or_else(|| format!("`{piece}`")),
        };
        clause.split('`').enumerate().map(piece).collect()
    }

    /// Puts an instruction down to a step too, which then shows it among the lines that it changed.
    pub fn credit(&mut self, step: Origin, inst: Inst) {
        self.body.insts[inst].origin = self.recorder.within(step, self.body[inst].origin);
    }

    /// Removes an instruction as part of a step, whatever still uses it.
    pub fn remove_by(&mut self, step: Origin, inst: Inst) {
        self.recorder.claim(step, self.body[inst].origin);
        self.body.remove(inst);
        self.has_changed = true;
    }

    /// A value or a block, as a sentence mentions it.
    pub fn show(&self, value: Value) -> String {
        let name = match value.kind() {
            ValueKind::Inst(inst) => self.body[inst].name,
            ValueKind::Block(block) => self.body.blocks[block].name,
            ValueKind::Constant(_) => return print::constant(self.module, value),
        };
        match name {
            Some(LocalName::Named(name)) => format!("%{}", self.module.spell(name)),
            Some(LocalName::Number(number)) => format!("%{number}"),
            None => "a new value".to_owned(),
        }
    }

    /// An instruction that touches memory, as a sentence mentions it.
    pub fn describe(&self, inst: Inst) -> String {
        let operand = |index: usize| self.show(self.resolve(self.body.operands(inst)[index]));
        match self.body[inst].op {
            Op::Store => format!("the store to {}", operand(1)),
            Op::Load => format!("the load from {}", operand(0)),
            op if op.is_call() => format!("the call of {}", operand(0)),
            op => format!("the `{op}`"),
        }
    }
}
