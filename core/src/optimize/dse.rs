//! `dse`: removes the stores that nothing reads.
//!
//! It goes backwards with a short list of the bytes that are sure to be overwritten, or to die, before they are read.

use super::memory::{Kind, Knowledge, Location, Memory};
use super::{Editor, surgery};
use crate::ir::{Block, Inst, Intrinsic, Op, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::rules;

rules! {
    optional OVERWRITTEN = "dse.overwritten",
        "A store is dropped if every path overwrites it before anything can read it.";
    optional UNREAD = "dse.unread", "A store to a local is dropped if nothing reads it before the local's life ends.";
}

/// How many stretches of memory are followed at once.
const MAX_DOOMED: usize = 48;

/// Bytes whose present contents will never be read, and the instruction that sees to that.
#[derive(Clone, Copy)]
struct Doomed {
    location: Location,
    is_whole_object: bool,
    by: Inst,
}

impl Doomed {
    fn covers(&self, location: &Location) -> bool {
        if self.is_whole_object {
            self.location.object == location.object
        } else {
            self.location.holds(location).is_some()
        }
    }
}

fn is_local(editor: &Editor, object: Value) -> bool {
    object.inst().is_some_and(|inst| editor.body[inst].op == Op::Alloca)
}

pub fn run(editor: &mut Editor, flow: &mut ControlFlow, knowledge: &mut Knowledge) {
    if !surgery::prepare(editor, flow) {
        return;
    }
    let memory = Memory::analyse(editor, flow, knowledge);
    let read = objects_that_are_read(editor, flow, &memory);
    let locals: Vec<Inst> = editor
        .body
        .insts_of(editor.body.order[0])
        .filter(|&inst| editor.body[inst].op == Op::Alloca)
        .take(MAX_DOOMED / 2)
        .collect();
    // Empty for a block that has not been seen, which is what a loop's back edge needs.
    let mut at_start: Vec<Vec<Doomed>> = vec![Vec::new(); editor.body.blocks.len()];
    for &node in flow.order.iter().rev() {
        let last = editor.body.terminator(Block::from_u32(node));
        let mut doomed = match *flow.graph.successors(node) {
            [] => locals.iter().map(|&local| whole(local.into(), last)).collect(),
            [only] => at_start[only as usize].clone(),
            [first, second] => in_both(&at_start[first as usize], &at_start[second as usize]),
            _ => Vec::new(),
        };
        let mut next = Some(last);
        while let Some(inst) = next {
            next = editor.body.previous(inst);
            if remove_store(editor, &memory, inst, &doomed, &read).is_none() {
                step_back(editor, &memory, inst, &mut doomed);
            }
        }
        at_start[node as usize] = doomed;
    }
    editor.finish();
}

fn whole(object: Value, by: Inst) -> Doomed {
    Doomed { location: Location::anywhere_in(object), is_whole_object: true, by }
}

fn in_both(first: &[Doomed], second: &[Doomed]) -> Vec<Doomed> {
    let is_shared = |own: &&Doomed| second.iter().any(|other| other.covers(&own.location));
    first.iter().filter(is_shared).copied().collect()
}

fn objects_that_are_read(editor: &Editor, flow: &ControlFlow, memory: &Memory) -> HashSet<Value> {
    let mut read = HashSet::default();
    for inst in editor.body.insts_in(&flow.order) {
        match memory.touch(inst).read {
            Some(location) => _ = read.insert(location.object),
            None if memory.reads(inst) => read.extend(memory.argument_objects(editor, inst)),
            None => {}
        }
    }
    read
}

fn remove_store(
    editor: &mut Editor,
    memory: &Memory,
    inst: Inst,
    doomed: &[Doomed],
    read: &HashSet<Value>,
) -> Option<()> {
    let touch = memory.touch(inst);
    let location = touch.written.filter(|_| !touch.behaviour.has_state)?;
    let object = location.object;
    // A fault must show on the line that causes it.
    let may_trap =
        |own: Location| editor.module.traps_on_null && !is_local(editor, own.object) && own.object.inst().is_some();
    need(!may_trap(location) && !touch.read.is_some_and(may_trap))?;
    let is_never_read = memory.objects.kind(editor, object) == Kind::Fresh
        && memory.objects.is_private(object)
        && !read.contains(&object);
    let cause = doomed.iter().rfind(|later| later.covers(&location));
    let later = cause.filter(|later| !later.is_whole_object).map(|later| later.by);
    let rule = if later.is_some() { &OVERWRITTEN } else { &UNREAD };
    need((is_never_read || cause.is_some()) && editor.recorder.allows(rule))?;
    let step = editor.explain(rule, inst, |editor| match later {
        Some(later) => format!("Nothing can read these bytes before {} replaces them.", editor.describe(later)),
        None if is_never_read => {
            format!("Nothing ever reads {}, and nothing else has its address.", editor.show(object))
        }
        None => format!("The life of {} ends before anything can read these bytes.", editor.show(object)),
    });
    editor.remove_by(step, inst);
    Some(())
}

/// From what is doomed after an instruction to what is doomed before it.
fn step_back(editor: &Editor, memory: &Memory, inst: Inst, doomed: &mut Vec<Doomed>) {
    let touch = memory.touch(inst);
    let added = match touch.written {
        Some(own) if editor.intrinsic(inst) == Some(Intrinsic::LifetimeEnd) && is_local(editor, own.base) => {
            Some(whole(own.object, inst))
        }
        Some(own) if own.size.is_some() && !touch.behaviour.has_state => {
            // Whatever type a reader takes these bytes for, it may be the earlier store's.
            Some(Doomed { location: own.part(0, own.size), is_whole_object: false, by: inst })
        }
        _ => None,
    };
    if added.is_some() && doomed.len() == MAX_DOOMED {
        doomed.remove(0);
    }
    doomed.extend(added);
    if memory.reads(inst) {
        doomed.retain(|later| !memory.may_read(editor, inst, &later.location));
    }
    if !touch.behaviour.goes_on() {
        doomed.retain(|later| is_local(editor, later.location.object));
    }
}
