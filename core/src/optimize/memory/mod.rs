//! Alias analysis: which instructions can read or write which bytes.
//!
//! Two accesses are apart if they are at different offsets from one pointer, if they are in different objects, if one
//! is in an object whose address nothing else has, or if `!tbaa` gives them types that cannot overlap.
//!
//! An offset from a pointer only compares within one turn of any loop that defines the pointer.

mod behaviour;
mod objects;
mod tags;

pub use behaviour::{Behaviour, Behaviours, Reach};
pub use objects::Kind;
pub use tags::{Tags, members_of};

use super::Editor;
use crate::ir::{Attr, Attribute, Block, Inst, Intrinsic, Op, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use objects::Objects;
use tags::Tag;

/// What holds for a whole module.
#[derive(Default)]
pub struct Knowledge {
    pub behaviours: Behaviours,
    pub tags: Tags,
}

#[derive(Clone, Copy)]
pub struct Location {
    pub object: Value,
    pub base: Value,
    pub offset: i64,
    /// `None` for any part of the object.
    pub size: Option<u64>,
    tag: Option<Tag>,
}

impl Location {
    pub fn anywhere_in(object: Value) -> Self {
        Self { object, base: object, offset: 0, size: None, tag: None }
    }

    /// How far into this location another starts, if it lies wholly inside.
    pub fn holds(&self, inner: &Location) -> Option<u64> {
        let start = u64::try_from(inner.offset.checked_sub(self.offset)?).ok()?;
        (self.base == inner.base && start.checked_add(inner.size?)? <= self.size?).then_some(start)
    }

    pub fn is_same(&self, other: &Location) -> bool {
        self.size == other.size && self.holds(other).is_some()
    }

    /// Some bytes of it, whose type is not known.
    pub fn part(&self, start: u64, size: Option<u64>) -> Self {
        Self { offset: self.offset.wrapping_add(start as i64), size, tag: None, ..*self }
    }
}

/// What one instruction does to memory: at known places, and beyond them.
#[derive(Clone, Copy)]
pub struct Touch {
    pub read: Option<Location>,
    pub written: Option<Location>,
    pub behaviour: Behaviour,
}

const UNTOUCHED: Touch = Touch { read: None, written: None, behaviour: Behaviour::PURE };

/// The touch of each instruction that has one.
pub struct Touches {
    places: Vec<u32>,
    all: Vec<Touch>,
}

impl Touches {
    fn of(&self, inst: Inst) -> &Touch {
        &self.all[self.places.get(inst.index()).map_or(0, |&place| place as usize)]
    }

    fn behaviour(&self, inst: Inst) -> Behaviour {
        self.of(inst).behaviour
    }
}

pub struct Memory<'k> {
    knowledge: &'k mut Knowledge,
    pub objects: Objects,
    touches: Touches,
}

/// The length of a `memcpy`, `memmove` or `memset` that is not volatile, and whether it has a source.
pub fn bulk_length(editor: &Editor, inst: Inst) -> Option<(Value, bool)> {
    use Intrinsic::*;
    need(editor.body[inst].op == Op::Call)?;
    let has_source = match editor.intrinsic(inst)? {
        MemCpy | MemCpyInline | MemMove => true,
        MemSet | MemSetInline => false,
        _ => return None,
    };
    let [_, _, length, is_volatile] = editor.inputs_of(inst)?;
    (editor.module.as_int(is_volatile) == Some(0)).then_some((length, has_source))
}

pub fn is_lifetime_marker(editor: &Editor, inst: Inst) -> bool {
    matches!(editor.intrinsic(inst), Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
}

impl<'k> Memory<'k> {
    pub fn analyse(editor: &mut Editor, flow: &ControlFlow, knowledge: &'k mut Knowledge) -> Self {
        let mut touches = Touches { places: vec![0; editor.body.insts.len()], all: vec![UNTOUCHED] };
        let mut touching = Vec::new();
        for inst in editor.body.insts_in(&flow.order) {
            let behaviour = match editor.body[inst].op {
                _ if editor.is_plain_access(inst) => Behaviour::PURE,
                _ if bulk_length(editor, inst).is_some() => Behaviour { borrowed: u32::MAX, ..Behaviour::PURE },
                op if op.is_call() => knowledge.behaviours.of_call(editor, inst),
                Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::Fence | Op::VaArg => {
                    Behaviour { may_unwind: false, ..Behaviour::UNKNOWN }
                }
                Op::Resume => Behaviour { may_unwind: true, ..Behaviour::PURE },
                _ => continue,
            };
            touches.places[inst.index()] = touches.all.len() as u32;
            touches.all.push(Touch { behaviour, ..UNTOUCHED });
            touching.push(inst);
        }
        let mut memory = Self { knowledge, objects: Objects::find(editor, flow, &touches), touches };
        touching.into_iter().for_each(|inst| memory.locate(editor, inst));
        memory
    }

    /// Finds the places that an instruction touches. It is worth doing again once its operands have been replaced.
    pub fn locate(&mut self, editor: &mut Editor, inst: Inst) {
        let data = &editor.body[inst];
        let input = |index| editor.input(inst, index);
        let size_of = |ty: Type| (!editor.module.types.layout(ty).scalable).then(|| editor.module.types.size(ty));
        let (read, written, size) = match data.op {
            Op::Load => (input(0), None, size_of(data.ty)),
            Op::Store => (None, input(1), input(0).and_then(|value| size_of(editor.type_of(value)))),
            Op::AtomicRmw | Op::CmpXchg | Op::VaArg => (input(0), input(0), None),
            Op::Call if is_lifetime_marker(editor, inst) => (None, input(0), None),
            _ => match bulk_length(editor, inst) {
                Some((length, has_source)) => {
                    (input(1).filter(|_| has_source), input(0), editor.module.as_unsigned(length))
                }
                None => return,
            },
        };
        let is_typed = matches!(data.op, Op::Load | Op::Store);
        let tag = is_typed.then(|| self.knowledge.tags.of(editor.module, editor.body, inst)).flatten();
        let [read, written] =
            [read, written].map(|pointer| Some(Location { tag, ..self.location(editor, pointer?, size) }));
        if let Some(&place @ 1..) = self.touches.places.get(inst.index()) {
            let touch = &mut self.touches.all[place as usize];
            *touch = Touch { read, written, ..*touch };
        }
    }

    pub fn location(&self, editor: &Editor, pointer: Value, size: Option<u64>) -> Location {
        let (base, offset) = editor.base_and_offset(pointer);
        Location { object: self.objects.root(editor, base), base, offset, size, tag: None }
    }

    /// The same access through another base.
    pub fn rebased(&self, editor: &Editor, location: &Location, base: Value) -> Location {
        let moved = self.location(editor, base, location.size);
        Location { offset: moved.offset.wrapping_add(location.offset), tag: location.tag, ..moved }
    }

    pub fn touch(&self, inst: Inst) -> &Touch {
        self.touches.of(inst)
    }

    pub fn writes(&self, inst: Inst) -> bool {
        let touch = self.touch(inst);
        touch.written.is_some() || touch.behaviour.writes != Reach::Nothing
    }

    pub fn reads(&self, inst: Inst) -> bool {
        let touch = self.touch(inst);
        touch.read.is_some() || touch.behaviour.reads != Reach::Nothing
    }

    pub fn may_alias(&self, editor: &Editor, a: &Location, b: &Location) -> bool {
        if a.base == b.base
            && let Some((first, second)) = a.size.zip(b.size)
        {
            let distance = i128::from(b.offset) - i128::from(a.offset);
            return -i128::from(second) < distance && distance < i128::from(first);
        }
        self.objects.may_be_same(editor, a.object, b.object)
            && a.tag.zip(b.tag).is_none_or(|(a, b)| self.knowledge.tags.may_alias(a, b))
    }

    pub fn may_write(&self, editor: &Editor, inst: Inst, location: &Location) -> bool {
        let touch = self.touch(inst);
        let is_hit = touch.written.is_some_and(|written| self.may_alias(editor, &written, location))
            || self.reaches(editor, inst, touch.behaviour.writes, location);
        is_hit && self.objects.kind(editor, location.object) != Kind::Constant
    }

    pub fn may_read(&self, editor: &Editor, inst: Inst, location: &Location) -> bool {
        let touch = self.touch(inst);
        touch.read.is_some_and(|read| self.may_alias(editor, &read, location))
            || self.reaches(editor, inst, touch.behaviour.reads, location)
    }

    fn reaches(&self, editor: &Editor, inst: Inst, reach: Reach, location: &Location) -> bool {
        let is_shared = || !self.objects.is_private(location.object);
        let is_beyond_arguments = match reach {
            Reach::Nothing => return false,
            Reach::Arguments => false,
            // `errno` is an `int` that no local overlaps.
            Reach::ArgumentsAndErrno => {
                is_shared() && location.size != Some(8) && self.objects.kind(editor, location.object) != Kind::Fresh
            }
            Reach::Anything => is_shared(),
        };
        is_beyond_arguments
            || self
                .argument_objects(editor, inst)
                .any(|object| self.objects.may_be_same(editor, object, location.object))
    }

    /// The objects that a call's pointer arguments point into.
    pub fn argument_objects(&self, editor: &Editor, inst: Inst) -> impl Iterator<Item = Value> {
        let is_pointer = |argument: &&Value| editor.module.types.address_space(editor.type_of(**argument)).is_some();
        editor.body.arguments(inst).iter().filter(is_pointer).map(|&argument| self.objects.root(editor, argument))
    }
}

/// Whether a load of these bytes cannot fault, anywhere in the function that its pointer is known.
pub fn is_dereferenceable(editor: &Editor, load: Inst, pointer: Value) -> bool {
    let ty = editor.body[load].ty;
    let layout = editor.module.types.layout(ty);
    let (base, offset) = editor.base_and_offset(pointer);
    let room = match base.inst().map(|inst| editor.body[inst].op) {
        Some(Op::Alloca) if editor.home(base) != Some(editor.body.order[0]) => None,
        Some(Op::Parameter) => match editor.module.attr(editor.attributes_of(base)[0], Attr::Dereferenceable) {
            Some(Attribute::Number(_, bytes)) => Some(bytes),
            _ => editor.object_size(base),
        },
        None | Some(Op::Alloca) => editor.object_size(base),
        _ => None,
    };
    let end = u64::try_from(offset).ok().and_then(|offset| offset.checked_add(layout.size));
    let is_aligned = editor.alignment(pointer) >= editor.body[load].access().align.unwrap_or(layout.align);
    !layout.scalable && end.is_some() && end <= room && is_aligned
}

/// What a finished function does, as far as its callers can tell.
pub fn infer(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge) -> Option<Behaviour> {
    editor.begin();
    need(flow.order.len() == editor.body.order.len() && !editor.module.has_attr(editor.own_attributes(), Attr::Naked))?;
    let memory = Memory::analyse(editor, flow, knowledge);
    let reach_of = |object: Value| match memory.objects.kind(editor, object) {
        Kind::Constant => Reach::Nothing,
        Kind::Fresh if object.inst().is_some_and(|inst| editor.body[inst].op == Op::Alloca) => Reach::Nothing,
        Kind::Parameter | Kind::Exclusive => Reach::Arguments,
        _ => Reach::Anything,
    };
    let mut whole = Behaviour::PURE;
    let mut is_passed = vec![false; flow.graph.node_count()];
    for &node in &flow.order {
        is_passed[node as usize] = true;
        whole.may_stay |= flow.graph.successors(node).iter().any(|&to| is_passed[to as usize]);
        for inst in editor.body.insts_of(Block::from_u32(node)) {
            let Touch { read, written, behaviour } = *memory.touch(inst);
            let reach = |own: Option<Location>, beyond: Reach| match beyond {
                Reach::Arguments | Reach::ArgumentsAndErrno => {
                    let least = if beyond == Reach::Arguments { Reach::Nothing } else { beyond };
                    memory.argument_objects(editor, inst).map(reach_of).fold(least, Reach::max)
                }
                _ => own.map_or(beyond, |own| reach_of(own.object).max(beyond)),
            };
            whole.reads = whole.reads.max(reach(read, behaviour.reads));
            whole.writes = whole.writes.max(reach(written, behaviour.writes));
            let is_hint = is_lifetime_marker(editor, inst) || editor.intrinsic(inst) == Some(Intrinsic::Assume);
            whole.has_state |= behaviour.has_state && !is_hint;
            whole.may_unwind |= behaviour.may_unwind && editor.body[inst].op != Op::Invoke;
            // An exception that no clause wants goes past the landing pad.
            whole.may_unwind |= editor.body[inst].op == Op::LandingPad;
            whole.may_stay |= behaviour.may_stay || editor.body[inst].op == Op::Unreachable;
            whole.may_stay |= editor.module.traps_on_null && (read.is_some() || written.is_some());
        }
    }
    let borrowed = (0..u32::BITS).zip(&editor.body.params).filter(|(_, param)| !memory.objects.has_escaped(**param));
    Some(Behaviour { borrowed: borrowed.map(|(index, _)| 1 << index).sum(), ..whole })
}
