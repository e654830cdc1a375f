//! Loads whose values are at hand, stores that change nothing, and copies of copies.

use super::{Key, Numbering};
use crate::ir::{Block, Constant, Detail, Inst, Intrinsic, Op, Type, Value};
use crate::optimize::mem2reg::conversion;
use crate::optimize::memory::{Location, bulk_length, is_lifetime_marker};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{Origin, rules};

rules! {
    optional FORWARD = "gvn.forward", "A load of what has just been stored, filled or copied takes it from there.";
    optional RELOAD = "gvn.reload",
        "A load that repeats an earlier one, with no write to those bytes between, is dropped.";
    optional MERGE = "gvn.merge", "A load whose value is known on the ways into a block becomes a phi there.";
    optional UNCHANGED = "gvn.unchanged", "A store of what is there already is dropped.";
    optional COPY = "gvn.copy", "A copy of a copy reads the original, if that is still the same.";
    required DECLINED = "gvn.declined",
        "On request, a load that stays names the write that may have changed its bytes.";
}

/// The most ways into a block that a load is merged over.
const MAX_WAYS_IN: usize = 8;

impl Numbering<'_, '_, '_> {
    fn last_write(&mut self, version: Value, location: &Location) -> Value {
        self.versions.last_write(self.editor, self.flow, &self.memory, version, location)
    }

    fn load_key(location: &Location, ty: Type, write: Value) -> Key {
        Key {
            op: Op::Load,
            ty,
            detail: Detail::None,
            operands: smallvec![location.base, write],
            extra: location.offset,
        }
    }

    pub(super) fn load(&mut self, load: Inst) -> Option<()> {
        let location = self.memory.touch(load).read?;
        let write = self.last_write(self.versions.before(load), &location);
        let key = Self::load_key(&location, self.editor.body[load].ty, write);
        let found = self
            .reloaded(load, &key)
            .or_else(|| self.forwarded(load, &location, write.inst()?))
            .or_else(|| self.merged(load, &location, write.block()?));
        if let Some(value) = found {
            self.editor.replace(load, value);
            return Some(());
        }
        if self.explains_declined {
            self.explain_declined(load, &location, write);
        }
        self.known.entry(key).or_default().push(load);
        None
    }

    fn reloaded(&mut self, load: Inst, key: &Key) -> Option<Value> {
        let earlier = self.find(key, self.editor.block_of(load)).filter(|_| self.editor.recorder.allows(&RELOAD))?;
        self.editor.explain(&RELOAD, load, |editor| {
            format!(
                "{} holds these bytes already, and nothing since can have written to them.",
                editor.show(earlier.into())
            )
        });
        self.editor.forget_attached_promises(earlier);
        Some(earlier.into())
    }

    fn forwarded(&mut self, load: Inst, location: &Location, write: Inst) -> Option<Value> {
        need(self.editor.recorder.allows(&FORWARD))?;
        let written = self.memory.touch(write).written?;
        let ty = self.editor.body[load].ty;
        if is_lifetime_marker(self.editor, write) {
            need(written.object == location.object && self.editor.intrinsic(write) == Some(Intrinsic::LifetimeStart))?;
            self.explain_forward(load, write, "starts the object's life, so it holds nothing yet");
            return Some(self.editor.module.constant(ty, Constant::Undef));
        }
        let start = written.holds(location)?;
        if self.editor.is_plain_access(write) {
            return self.stored_part(load, write, start);
        }
        if bulk_length(self.editor, write)?.1 {
            return self.read_source(load, write, start, location.size);
        }
        need(self.editor.module.as_int(self.editor.input(write, 1)?) == Some(0))?;
        self.explain_forward(load, write, "filled these bytes with zeroes");
        Some(self.editor.module.zero(ty))
    }

    fn explain_forward(&mut self, load: Inst, write: Inst, what: &str) -> Origin {
        let step = self.editor.explain(&FORWARD, load, |editor| {
            format!("Nothing can have written here since {}, which {what}.", editor.describe(write))
        });
        self.editor.body.insts[load].origin = step;
        step
    }

    fn stored_part(&mut self, load: Inst, store: Inst, start: u64) -> Option<Value> {
        let value = self.editor.input(store, 0)?;
        let from = self.editor.type_of(value);
        let to = self.editor.body[load].ty;
        let types = &self.editor.module.types;
        let is_whole_bytes = |ty: Type| types.is_int(ty) && types.layout(ty).bits == 8 * types.size(ty);
        let is_part = is_whole_bytes(from) && is_whole_bytes(to) && !types.data_layout.big_endian;
        let cast = if from == to { Some(Op::BitCast) } else { conversion(types, from, to) };
        let cast = cast.or(is_part.then_some(Op::Trunc))?;
        let what =
            if self.editor.recorder.is_on() { format!("put {} there", self.editor.show(value)) } else { String::new() };
        self.explain_forward(load, store, &what);
        let mut site = self.editor.before(load, self.flow);
        let shifted = if start == 0 { value } else { site.make_with(Op::LShr, value, u128::from(8 * start))? };
        site.cast(cast, shifted, to)
    }

    /// Where a `memcpy` took some of its bytes from, if they are still the same at `reader`.
    fn unchanged_source(&mut self, reader: Inst, copy: Inst, start: u64, size: Option<u64>) -> Option<Location> {
        let source = self.memory.touch(copy).read?.part(start, size);
        let then = self.last_write(self.versions.before(copy), &source);
        (self.last_write(self.versions.before(reader), &source) == then).then_some(source)
    }

    /// The alignment of the source of a copy, some bytes in.
    fn source_align(&self, copy: Inst, start: u64) -> Align {
        let stated = self.editor.body.call(copy).and_then(|call| self.editor.module.attr_align(call.attrs.param(1)));
        stated.unwrap_or(Align::ONE).offset_by(start)
    }

    /// Points the load at the source of the copy, which may then have no reader left.
    fn read_source(&mut self, load: Inst, copy: Inst, start: u64, size: Option<u64>) -> Option<Value> {
        let source = self.unchanged_source(load, copy, start, size)?;
        let align = self.source_align(copy, start);
        self.explain_forward(load, copy, "took these bytes from a place that still has them");
        let ty = self.editor.body[load].ty;
        let mut site = self.editor.before(load, self.flow);
        let base = site.resolve(source.base);
        let pointer = site.offset_by(base, source.offset)?;
        site.load(ty, pointer, align)
    }

    /// The value of a location at the end of a block, if that takes no instruction.
    fn available(&mut self, block: Block, location: &Location, ty: Type, write: Value) -> Option<Value> {
        let stored = write.inst().filter(|&store| {
            self.editor.is_plain_access(store)
                && self.memory.touch(store).written.is_some_and(|own| own.is_same(location))
        });
        let stored =
            stored.and_then(|store| self.editor.input(store, 0)).filter(|&value| self.editor.type_of(value) == ty);
        stored.or_else(|| self.find(&Self::load_key(location, ty, write), block).map(Value::from))
    }

    /// One way in may lack the value, and then gets a load of its own: no path loads more often than it did.
    fn merged(&mut self, load: Inst, location: &Location, meeting: Block) -> Option<Value> {
        let flow = self.flow;
        let sources = flow.graph.predecessors(meeting.as_u32());
        need((2..=MAX_WAYS_IN).contains(&sources.len()) && self.editor.recorder.allows(&MERGE))?;
        let ty = self.editor.body[load].ty;
        let home = self.editor.home(location.base);
        let moving_base =
            location.base.inst().filter(|&base| home == Some(meeting) && self.editor.body[base].op == Op::Phi);
        let is_above = home.is_none_or(|home| home != meeting && flow.dominates(home.as_u32(), meeting.as_u32()));
        need(is_above || moving_base.is_some())?;

        let mut inputs = SmallVec::<[(Block, Option<Value>); 4]>::new();
        let mut lacking = None;
        for source in sources.iter().map(|&node| Block::from_u32(node)) {
            let base = moving_base.map_or(Some(location.base), |phi| self.editor.input_from(phi, source))?;
            let there = self.memory.rebased(self.editor, location, base);
            let write = self.last_write(self.versions.at_end(source), &there);
            let is_back_edge = flow.dominates(meeting.as_u32(), source.as_u32());
            // What a loop leaves alone on this path is the phi itself.
            let is_kept = write == meeting.into() && is_above;
            let value = if is_kept { None } else { self.available(source, &there, ty, write) };
            if value.is_none() && !is_kept {
                let may_move = self.is_sure_to_run && self.editor.block_of(load) == meeting && !is_back_edge;
                need(
                    may_move && self.editor.jump_target(source).is_some() && lacking.replace((source, there)).is_none(),
                )?;
            }
            inputs.push((source, value));
        }
        need(inputs.iter().any(|input| input.1.is_some()))?;

        let step = self.editor.explain(&MERGE, load, |editor| {
            let known = inputs.iter().filter_map(|&(from, value)| {
                Some(format!("{} from {}", editor.show(value?), editor.show(from.into())))
            });
            let rest = lacking.map(|(from, _)| format!(", and only {} needs to load them", editor.show(from.into())));
            format!(
                "On the way into {} these bytes are {}{}.",
                editor.show(meeting.into()),
                list(known),
                rest.unwrap_or_default()
            )
        });
        let phi = self.editor.insert_phi(meeting, ty, load, step);
        let mut operands = Vec::new();
        for (source, value) in inputs {
            let value = match lacking.filter(|lacking| lacking.0 == source) {
                Some((_, there)) => self.load_at_end(load, source, &there, step),
                None => value.unwrap_or(phi.into()),
            };
            value.inst().inspect(|&inst| self.editor.forget_attached_promises(inst));
            operands.extend([value, source.into()]);
        }
        self.editor.set_operands(phi, &operands);
        self.known.entry(Self::load_key(location, ty, meeting.into())).or_default().push(phi);
        Some(phi.into())
    }

    fn load_at_end(&mut self, load: Inst, block: Block, location: &Location, step: Origin) -> Value {
        let jump = self.editor.body.terminator(block);
        let own = core::mem::replace(&mut self.editor.body.insts[jump].origin, step);
        let pointer = self.editor.before(jump, self.flow).offset_by(location.base, location.offset);
        self.editor.body.insts[jump].origin = own;
        let mut data = self.editor.body[load].clone();
        data.origin = step;
        data.name = self.editor.name_like(load, "");
        self.editor.insert(jump, data, &[pointer.expect("the base is a pointer")]).into()
    }

    pub(super) fn store(&mut self, store: Inst) -> Option<()> {
        let value = self.editor.input(store, 0)?;
        let may_be_there = value.inst().is_none_or(|inst| self.editor.body[inst].op == Op::Load);
        need(may_be_there && self.editor.recorder.allows(&UNCHANGED))?;
        let location = self.memory.touch(store).written?;
        // A store can change the type of memory, so no write is ruled out by its type here.
        let location = location.part(0, location.size);
        let write = self.last_write(self.versions.before(store), &location);
        let ty = self.editor.type_of(value);
        need(self.available(self.editor.block_of(store), &location, ty, write) == Some(value))?;
        let step = self.editor.explain(&UNCHANGED, store, |editor| {
            format!("These bytes hold {} already, and nothing can have changed them.", editor.show(value))
        });
        self.editor.remove_by(step, store);
        Some(())
    }

    pub(super) fn copy(&mut self, copy: Inst) -> Option<()> {
        let touch = *self.memory.touch(copy);
        let read = touch.read.filter(|_| self.editor.recorder.allows(&COPY))?;
        let first = self.last_write(self.versions.before(copy), &read).inst()?;
        need(bulk_length(self.editor, first)?.1)?;
        let start = self.memory.touch(first).written?.holds(&read)?;
        let source = self.unchanged_source(copy, first, start, read.size)?;
        need(!self.memory.may_alias(self.editor, &source, &touch.written?))?;
        let base = self.editor.resolve(source.base);
        let middle = self.editor.input(copy, 1)?;
        need(self.editor.type_of(base) == self.editor.type_of(middle))?;
        self.editor.body.insts[copy].origin = self.editor.explain(&COPY, copy, |editor| {
            format!("{} got these bytes from {}, which still has them.", editor.show(middle), editor.show(base))
        });
        let pointer = self.editor.before(copy, self.flow).offset_by(base, source.offset)?;
        self.editor.set_input(copy, 1, pointer);
        self.memory.locate(self.editor, copy);
        Some(())
    }

    /// Only for a load of bytes that the function has loaded or stored before.
    fn explain_declined(&mut self, load: Inst, location: &Location, write: Value) {
        let editor = &*self.editor;
        let earlier = core::iter::successors(editor.body.previous(load), |&inst| editor.body.previous(inst));
        let is_same = |&inst: &Inst| {
            let touch = self.memory.touch(inst);
            editor.is_plain_access(inst) && touch.read.or(touch.written).is_some_and(|own| own.is_same(location))
        };
        let Some(earlier) = earlier.take(64).find(is_same) else { return };
        let Some(write) = write.inst().filter(|&write| write != earlier) else { return };
        self.editor.explain(&DECLINED, load, |editor| {
            format!(
                "This load stays, as {} may have changed these bytes since {}.",
                editor.describe(write),
                editor.describe(earlier)
            )
        });
    }
}
