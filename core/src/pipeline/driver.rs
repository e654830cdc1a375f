//! Takes one function through the stages.

use super::{Front, IrPass, Pass, listing};
use crate::dag::build::DagBuilder;
use crate::dag::{self, Dag};
use crate::emit::Encoded;
use crate::ir::{GlobalId, Module};
use crate::lower::{self, Symbols, Translator};
use crate::mir::verify::Form;
use crate::mir::{self, Appender, Context, HUGE_FUNCTION, Shape};
use crate::prelude::*;
use crate::{legalize, regalloc, select, sink};

/// Nanoseconds since any fixed moment. The crate has no clock of its own.
pub type Clock<'c> = &'c dyn Fn() -> u64;

/// Everything that the stages read and write. Its buffers outlive each function.
pub struct Work<'a> {
    pub module: Module<'a>,
    pub function: GlobalId,
    pub front: Front,
    pub cx: Context,
    pub symbols: Symbols,
    pub dag: Dag,
    pub dag_combiner: dag::combine::Combiner,
    pub scheduler: dag::schedule::Scheduler,
    pub shape: Shape,
    pub encoded: Encoded,
    pub legalizer: legalize::Tables,
    pub sinker: sink::Sinker,
    pub selector: select::Buffers,
    pub allocator: regalloc::Allocator,
    /// The nanoseconds spent in each stage.
    pub times: Vec<(&'static str, u64)>,
    translator: lower::Buffers,
    dag_builder: dag::build::Buffers,
}

impl<'a> Work<'a> {
    pub fn new(module: Module<'a>, mut front: Front, mut cx: Context) -> Result<Self> {
        let (symbols, legalizer) = (Symbols::declare(&module, &mut cx)?, legalize::Tables::new(&cx));
        let (shape, encoded, selector, allocator, times, translator) = Default::default();
        let (dag, dag_builder, dag_combiner, scheduler, sinker) = Default::default();
        let function = GlobalId::new(0);
        front.combiner.is_compiling = true;
        Ok(Self {
            module,
            function,
            front,
            cx,
            symbols,
            dag,
            dag_builder,
            dag_combiner,
            scheduler,
            shape,
            encoded,
            legalizer,
            sinker,
            selector,
            allocator,
            times,
            translator,
        })
    }

    pub fn on_ir(&mut self, pass: Option<IrPass>) -> Result {
        self.front.run(pass, &mut self.module, self.function, &mut self.cx.recorder)
    }

    pub fn translate(&mut self) -> Result {
        let Self { cx, module, symbols, function, front, translator, .. } = self;
        Translator::new(&mut Appender(cx), module, symbols, *function, &front.body, translator)
            .run(front.flow(), front.header)
    }

    /// The same translation, into graphs.
    pub fn build_dag(&mut self) -> Result {
        let Self { cx, module, symbols, function, front, translator, dag, dag_builder, .. } = self;
        let mut builder = DagBuilder::new(cx, dag, dag_builder);
        Translator::new(&mut builder, module, symbols, *function, &front.body, translator)
            .run(front.flow(), front.header)?;
        builder.finish();
        Ok(())
    }

    /// Runs `passes` on a function. While tracing, the recorder holds the stages that were reached.
    pub fn run(&mut self, function: GlobalId, passes: &[&'static Pass], traces: bool, clock: Option<Clock>) -> Result {
        self.function = function;
        self.cx.recorder.start(traces, self.module.text);
        debug_assert!(passes.is_sorted_by(|a, b| a.gives == b.needs));
        let mut is_huge = false;
        let run = |pass: &&'static Pass| {
            self.run_pass(pass, clock)?;
            is_huge |= self.front.body.insts.len().max(self.cx.func.values.len()) > HUGE_FUNCTION;
            if is_huge {
                self.release_buffers(pass.gives);
            }
            Ok(())
        };
        passes.iter().try_for_each(run).map_err(|mut error: Box<Diagnostic>| {
            let origin = error.position.unwrap_or(self.front.header.into());
            error.position = Some(self.cx.recorder.position(origin));
            error
        })
    }

    fn run_pass(&mut self, pass: &'static Pass, clock: Option<Clock>) -> Result {
        let start = clock.map(|now| now());
        self.cx.origin = self.front.header;
        let outcome = (pass.run)(self);
        self.cx.error.take().map_or(outcome, Err)?;
        if let Some((now, start)) = clock.zip(start) {
            self.add_time(pass.id, now() - start);
        }
        match pass.gives {
            // The stages on IR verify and record their own results.
            Form::Ir => return Ok(()),
            _ if !self.cx.settings.verifies => {}
            Form::Dag => self.dag.verify(&self.cx)?,
            form => mir::verify::check(&self.cx, form)?,
        }
        if self.cx.recorder.is_on() {
            listing::snapshot(self, pass);
        }
        Ok(())
    }

    /// Frees what a function in this form has no more use for.
    #[cold]
    fn release_buffers(&mut self, form: Form) {
        self.front.reader = Default::default();
        if form == Form::Ir {
            return;
        }
        self.front.release_body();
        (self.translator, self.dag_builder, self.dag_combiner, self.scheduler) = Default::default();
        (self.selector, self.allocator, self.sinker, self.shape) = Default::default();
        self.legalizer = legalize::Tables::new(&self.cx);
        self.cx.func.recycle(Default::default());
        if form == Form::Selected && self.cx.target.machine().is_some() {
            self.cx.func.release_composites();
        }
        if form != Form::Dag {
            self.dag = Dag::default();
        }
    }

    pub fn add_time(&mut self, stage: &'static str, nanoseconds: u64) {
        match self.times.iter_mut().find(|entry| entry.0 == stage) {
            Some(entry) => entry.1 += nanoseconds,
            None => self.times.push((stage, nanoseconds)),
        }
    }
}
