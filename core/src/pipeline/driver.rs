//! Takes one function through the stages.

use super::front::Front;
use super::listing;
use super::passes::{Pass, Runner, wanted_passes};
use super::whole::{Bench, Whole};
use crate::codegen::dag::Dag;
use crate::codegen::debug::Debug;
use crate::codegen::lower::{Input, Symbols, can_throw};
use crate::codegen::verify;
use crate::ir::{GlobalId, Module};
use crate::machine::Context;
use crate::machine::assembler::assemble_module;
use crate::mir::{Form, HUGE_FUNCTION, Sequence};
use crate::object::FileType;
use crate::optimize::jumps;
use crate::prelude::*;
use crate::trace::Origin;

/// Nanoseconds since any fixed moment. The crate has no clock of its own.
pub type Clock<'c> = &'c dyn Fn() -> u64;

/// The nanoseconds spent in each stage.
#[derive(Default)]
pub struct Times(pub Vec<(&'static str, u64)>);

impl Times {
    pub fn add(&mut self, stage: &'static str, nanoseconds: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == stage) {
            Some((_, total)) => *total += nanoseconds,
            None => self.0.push((stage, nanoseconds)),
        }
    }
}

/// One module on its way to machine code. The function at hand is in `front` while it is IR, and then in `dag` or `cx`.
pub struct Driver<'a> {
    pub module: Module<'a>,
    pub symbols: Symbols,
    pub whole: Whole,
    front: Front,
    dag: Dag,
    pub cx: Context,
    pub passes: Vec<&'static Pass>,
    /// One for each of the passes.
    runners: Vec<Runner>,
    pub times: Times,
}

impl<'a> Driver<'a> {
    pub fn new(mut module: Module<'a>, mut front: Front, mut cx: Context) -> Result<Self> {
        if !cx.abi.info().is_linked {
            let has_setjmp = jumps::is_needed(&module);
            if has_setjmp {
                jumps::declare(&mut module);
            }
            front.tools.wishes.rewrites_setjmp = has_setjmp;
            cx.requests.engine_unwinds = has_setjmp || can_throw(&module);
        }
        front.keeps_places = cx.settings.maps_source || !cx.requests.entries.is_empty();
        front.names_variables = cx.settings.maps_source;
        let symbols = Symbols::declare(&module, &mut cx)?;
        let lines = module.inline_asm.iter().map(|&(line, position)| (module.names.text(line).into_owned(), position));
        assemble_module(&mut cx, &lines.collect::<Vec<_>>())?;
        front.tools.wishes.is_compiling = true;
        front.tools.wishes.prefers_pointers = cx.isa.info().prefers_pointers;
        let passes = wanted_passes(&cx);
        debug_assert!(passes.is_sorted_by(|a, b| a.gives == b.needs));
        let runners = passes.iter().map(|pass| (pass.start)()).collect();
        Ok(Self {
            module,
            symbols,
            whole: Whole::default(),
            front,
            dag: Dag::default(),
            cx,
            passes,
            runners,
            times: Times::default(),
        })
    }

    /// Starts on the debug info of an object or of assembly, if the module has any.
    pub fn start_debug_info(&mut self, file_type: FileType) -> Option<Debug> {
        need(self.cx.abi.info().is_linked && matches!(file_type, FileType::Object | FileType::Assembly))?;
        let is_assembly = file_type == FileType::Assembly;
        need(!is_assembly || self.cx.isa.with_registers().is_some())?;
        let debug = Debug::new(&mut self.module, &self.cx, is_assembly)?;
        self.front.describes_variables = Some(!self.cx.optimizes());
        self.front.reader.keep_debug_info = !self.cx.optimizes();
        self.cx.recorder.inlinings = Some(Vec::new());
        Some(debug)
    }

    pub fn bench<'b>(&'b mut self, clock: Option<Clock<'b>>) -> (&'b mut Whole, Bench<'b, 'a>) {
        let Self { module, whole, front, cx, times, .. } = self;
        (whole, Bench { module, front, recorder: &mut cx.recorder, times, clock })
    }

    /// Tells the inliner which functions may use which instructions.
    pub fn note_features(&mut self, functions: &[GlobalId]) {
        let table = &self.cx.isa.info().features;
        for &function in functions {
            let set = self.module.globals[function].function().map(|own| own.attrs.function).unwrap_or_default();
            let features = self.cx.requests.features_of(table, &self.module, set);
            self.front.tools.program.features.insert(function, features.0);
        }
    }

    /// Leaves out of the file what the optimiser found no need for.
    pub fn drop_unneeded(&mut self) {
        for &global in &self.whole.unneeded {
            self.cx.unit.withdraw(self.symbols.of(global));
        }
    }

    /// Takes a function on to the end of the first `count` passes. While tracing, the recorder holds the stages that
    /// were reached.
    pub fn run(&mut self, function: GlobalId, count: usize, traces: bool, clock: Option<Clock>) -> Result {
        let (whole, mut bench) = self.bench(clock);
        whole.take_up(&mut bench, function, traces);
        let mut is_huge = false;
        for place in self.whole.done..count {
            if self.passes[place].effort > self.front.tools.wishes.effort && self.passes[place].is_on_ir() {
                continue;
            }
            self.run_pass(function, place, clock).map_err(|error| self.locate(error))?;
            is_huge |= self.front.body.insts.len().max(self.cx.func.values.len()) > HUGE_FUNCTION;
            if is_huge {
                self.release_buffers(place);
            }
        }
        Ok(())
    }

    /// The IR of the function at hand. That of a huge one is empty once it has been lowered.
    pub fn body(&self) -> &crate::ir::Body {
        &self.front.body
    }

    /// Turns the origin of an error into a position in the source.
    fn locate(&self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        let origin = error.position.unwrap_or(self.front.header.into());
        error.position = Some(self.cx.recorder.position(origin));
        error
    }

    fn run_pass(&mut self, function: GlobalId, place: usize, clock: Option<Clock>) -> Result {
        let Self { module, symbols, front, dag, cx, .. } = self;
        let pass = self.passes[place];
        let start = clock.map(|now| now());
        cx.origin = front.header;
        let outcome = match &mut self.runners[place] {
            Runner::Read | Runner::OnIr(_) => front.run(pass, module, function, &mut cx.recorder),
            Runner::FromIr(run) => {
                run(Input { module, symbols, function, body: &front.body, flow: front.flow() }, cx, dag)
            }
            Runner::OnDag(run) => run(cx, dag),
            Runner::OnCode(run) => run(cx),
        };
        cx.error.take().map_or(outcome, Err)?;
        if let Some((now, start)) = clock.zip(start) {
            self.times.add(pass.name(), now() - start);
        }
        match pass.gives {
            // The stages on IR verify and record their own results.
            Form::Ir => return Ok(()),
            _ if !cx.settings.verifies => {}
            Form::Dag => dag.verify(cx)?,
            form => verify::check(cx, form)?,
        }
        if cx.recorder.is_on() {
            front.header = Origin::at(cx.recorder.position(front.header.into()));
            listing::snapshot(cx, dag, pass);
        }
        Ok(())
    }

    /// Frees what a function has no more use for, after the pass at this place.
    #[cold]
    fn release_buffers(&mut self, place: usize) {
        let pass = self.passes[place];
        self.runners[place] = (pass.start)();
        self.front.release_reader();
        if pass.gives == Form::Ir {
            return;
        }
        self.front.release_body();
        self.cx.func.recycle(Sequence::default());
        if pass.gives != Form::Dag {
            self.dag = Dag::default();
        }
    }
}
