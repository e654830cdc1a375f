//! Takes a whole module through the stages on IR that need to know other functions. Bodies are kept meanwhile.
//!
//! IR that needs none of those never comes here, and goes through every stage one function at a time.

use super::driver::{Clock, Times};
use super::front::Front;
use super::passes::{Pass, effort_at};
use super::schedule;
use crate::ir::{Attr, Body, GlobalId, Module};
use crate::optimize::{Effort, Namer, compacted, raw_functions};
use crate::prelude::*;
use crate::trace::{Origin, Recorder, Suspended};
use alloc::rc::Rc;

/// A function between two stages.
struct Parked {
    /// Its origins are positions in the source, as a caller that inlines it needs them.
    body: Rc<Body>,
    header: Origin,
    namer: Namer,
    /// While it is traced: the trace so far, and each instruction's origin in that.
    trace: Option<(Suspended, Vec<Origin>)>,
}

#[derive(Default)]
pub struct Whole {
    /// The functions that get the full effort, and the effort that the others get.
    raw: HashSet<GlobalId>,
    usual: Effort,
    parked: HashMap<GlobalId, Parked>,
    /// How many passes the parked functions have been through.
    pub done: usize,
    pub unneeded: Vec<GlobalId>,
}

/// All that running a stage takes.
pub struct Bench<'b, 'm> {
    pub module: &'b mut Module<'m>,
    pub front: &'b mut Front,
    pub recorder: &'b mut Recorder,
    pub times: &'b mut Times,
    pub clock: Option<Clock<'b>>,
}

impl Bench<'_, '_> {
    pub fn run(&mut self, function: GlobalId, passes: &[&'static Pass]) -> Result {
        for pass in passes {
            let start = self.clock.map(|now| now());
            self.front.run(pass, self.module, function, self.recorder)?;
            if let Some((now, start)) = self.clock.zip(start).filter(|_| pass.effort <= self.front.tools.wishes.effort)
            {
                self.times.add(pass.name(), now() - start);
            }
        }
        Ok(())
    }
}

impl Whole {
    /// `-O3` takes every function for raw. `optnone` asks to be left as it is.
    pub fn plan(module: &Module, functions: &[GlobalId], level: u8) -> Self {
        let mut raw = match level {
            0 | 1 => HashSet::default(),
            2 => raw_functions(module, functions),
            _ => functions.iter().copied().collect(),
        };
        let is_spared = |function: GlobalId| {
            let set = module.globals[function].function().map(|own| own.attrs.function).unwrap_or_default();
            [Attr::OptNone, Attr::Naked, Attr::PresplitCoroutine].iter().any(|&attr| module.has_attr(set, attr))
        };
        raw.retain(|&function| !is_spared(function));
        Self { raw, usual: effort_at(level).min(Effort::Light), ..Self::default() }
    }

    /// For passes that were asked for by name.
    pub fn with_full_effort() -> Self {
        Self { usual: Effort::Full, ..Self::default() }
    }

    pub fn is_needed(&self, module: &Module) -> bool {
        !self.raw.is_empty() || self.usual == Effort::Full || module.attr_sets.any_has(Attr::AlwaysInline)
    }

    /// Makes a function the one at hand: as it was parked, or else ready to be read.
    pub fn take_up(&mut self, bench: &mut Bench, function: GlobalId, is_traced: bool) {
        let front = &mut *bench.front;
        front.tools.wishes.effort = if self.raw.contains(&function) { Effort::Full } else { self.usual };
        bench.recorder.start(is_traced, &bench.module.sources);
        let Some(Parked { body, header, namer, trace }) = self.parked.remove(&function) else { return };
        front.resume(&body);
        front.header = header;
        front.namer = namer;
        if let Some((suspended, origins)) = trace {
            bench.recorder.resume(suspended);
            front.body.insts.values_mut().zip(origins).for_each(|(data, origin)| data.origin = origin);
        }
    }

    fn park(&mut self, bench: &mut Bench, function: GlobalId) -> Rc<Body> {
        let Bench { module, front, recorder, .. } = bench;
        let mut body = compacted(module, &front.body);
        let trace = recorder.is_on().then(|| {
            let locate = |origin: &mut Origin| core::mem::replace(origin, Origin::at(recorder.site((*origin).into())));
            let origins = body.insts.values_mut().map(|data| locate(&mut data.origin)).collect();
            (recorder.suspend(), origins)
        });
        let body = Rc::new(body);
        front.tools.program.update(module, function, &body);
        let namer = core::mem::take(&mut front.namer);
        self.parked.insert(function, Parked { body: body.clone(), header: front.header, namer, trace });
        body
    }

    pub fn start(&mut self, bench: &mut Bench) {
        bench.front.tools.program.start(bench.module);
    }

    /// Reads a function, and takes it through the passes that need no other.
    pub fn read(&mut self, bench: &mut Bench, function: GlobalId, passes: &[&'static Pass], is_traced: bool) -> Result {
        self.take_up(bench, function, is_traced);
        bench.run(function, &passes[..1])?;
        bench.front.tools.program.note_input(bench.module, &bench.front.body);
        bench.run(function, &passes[1..schedule::middle(passes).start])?;
        self.park(bench, function);
        Ok(())
    }

    /// Once all have been read: takes them through the passes that need callees first.
    pub fn finish(&mut self, bench: &mut Bench, functions: &[GlobalId], passes: &[&'static Pass]) -> Result {
        let middle = schedule::middle(passes);
        for function in bench.front.tools.program.callees_first(bench.module, functions) {
            self.take_up(bench, function, self.parked[&function].trace.is_some());
            bench.run(function, &passes[middle.clone()])?;
            let is_asked_about = self.usual == Effort::Full || !self.raw.is_empty();
            if is_asked_about && bench.front.tools.program.is_exact(bench.module, function) {
                bench.front.infer_behaviour(bench.module, function, bench.recorder);
            }
            let body = self.park(bench, function);
            bench.front.tools.program.finish(bench.module, function, body);
        }
        self.done = middle.end;
        if passes.iter().any(|pass| pass.id == "inline") {
            self.unneeded = bench.front.tools.program.unneeded(bench.module);
        }
        // So that each body is freed as soon as it has been compiled.
        bench.front.tools.program.forget_bodies();
        Ok(())
    }
}
