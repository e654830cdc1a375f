//! One function while it is IR. Nothing here needs a target, so it serves modules of any triple.

use super::ir_listing::IrListing;
use super::passes::{Pass, Runner};
use super::schedule::IrPass;
use crate::ir::locations::{debug_places, name_after_variables};
use crate::ir::read::BodyReader;
use crate::ir::verify::BodyVerifier;
use crate::ir::{Body, GlobalId, Intrinsic, Module, Op};
use crate::optimize::memory::{self, Knowledge};
use crate::optimize::{Combiner, Counts, Editor, Effort, Namer, Program, Wishes};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use crate::trace::{Origin, Recorder};

/// What the passes on IR keep from one function to the next.
#[derive(Default)]
pub struct Tools {
    pub combiner: Combiner,
    pub knowledge: Knowledge,
    pub program: Program,
    pub wishes: Wishes,
}

#[derive(Default)]
pub struct Front {
    pub body: Body,
    /// The origin of the function's first line.
    pub header: Origin,
    pub namer: Namer,
    pub reader: BodyReader,
    pub tools: Tools,
    /// Whether to verify again after each pass.
    pub verifies: bool,
    /// Whether the IR will be printed, so that what is made needs a name.
    pub prints: bool,
    /// Whether to note in the module where each `!dbg` points.
    pub keeps_places: bool,
    /// Whether values are to be named after the source's variables.
    pub names_variables: bool,
    /// Set if the output gets debug info: whether that has the places of variables.
    pub describes_variables: Option<bool>,
    verifier: BodyVerifier,
    counts: Counts,
    /// The passes that have run since the function last changed.
    settled: Vec<&'static str>,
}

impl Front {
    pub fn flow(&self) -> &ControlFlow {
        &self.verifier.flow
    }

    pub fn release_reader(&mut self) {
        let keep_debug_info = self.reader.keep_debug_info;
        self.reader = BodyReader::default();
        self.reader.keep_debug_info = keep_debug_info;
    }

    pub fn release_body(&mut self) {
        (self.body, self.verifier, self.counts) = Default::default();
    }

    fn forget_body(&mut self) {
        self.settled.clear();
        self.counts.forget();
        self.tools.combiner.forget_body();
    }

    pub fn read(&mut self, module: &mut Module, function: GlobalId) -> Result {
        self.header = Origin::at(module.globals[function].position);
        self.forget_body();
        self.reader.read(module, function, &mut self.body)?;
        self.verifier.check(module, function, &self.body)
    }

    /// Takes up a body that was set aside.
    pub fn resume(&mut self, body: &Body) {
        self.body.clone_from(body);
        self.forget_body();
        self.body.control_flow(&mut self.verifier.flow.graph);
        self.verifier.flow.analyse();
    }

    /// One stage, if the function's effort calls for it, with its snapshot while tracing.
    pub fn run(
        &mut self,
        pass: &'static Pass,
        module: &mut Module,
        function: GlobalId,
        recorder: &mut Recorder,
    ) -> Result {
        let effort = self.tools.wishes.effort;
        let is_repeat = pass.id != pass.name();
        if pass.effort > effort {
            return Ok(());
        }
        let has_changed = match (pass.start)() {
            Runner::OnIr(run) => self.edit(run, pass.name(), is_repeat, module, function, recorder)?,
            _ => {
                self.start(module, function, recorder)?;
                true
            }
        };
        // Below the full effort, `inline` has only what insists to do.
        let is_expected = !pass.is_quiet && (pass.effort > Effort::Least || effort == Effort::Full);
        if recorder.is_on() && (has_changed || is_expected) {
            self.snapshot(pass, module, function, recorder);
        }
        Ok(())
    }

    fn start(&mut self, module: &mut Module, function: GlobalId, recorder: &mut Recorder) -> Result {
        let renames = self.names_variables && !recorder.is_on();
        if self.names_variables {
            self.reader.keep_debug_info = renames;
        }
        self.read(module, function)?;
        if let Some(keeps_variables) = self.describes_variables {
            crate::ir::debug::survey(module, &mut self.body, keeps_variables);
        }
        if renames {
            name_after_variables(module, &mut self.body);
        }
        if recorder.is_on() {
            recorder.debug_places.extend(debug_places(module, &self.body));
        }
        if self.keeps_places {
            let places = debug_places(module, &self.body);
            module.debug_places.extend(places);
        }
        let has_names = self.prints || renames || recorder.is_on();
        self.namer = if has_names { Namer::of(&mut self.body) } else { Namer::default() };
        Ok(())
    }

    fn edit(
        &mut self,
        run: IrPass,
        name: &'static str,
        is_repeat: bool,
        module: &mut Module,
        function: GlobalId,
        recorder: &mut Recorder,
    ) -> Result<bool> {
        if is_repeat && self.settled.contains(&name) {
            return Ok(false);
        }
        let wishes = self.tools.wishes;
        self.tools.wishes.explains_declined &= !is_repeat;
        self.tools.wishes.is_repeat = is_repeat;
        let mut editor = Editor::new(module, function, &mut self.body, recorder, &mut self.namer);
        editor.counts = core::mem::take(&mut self.counts);
        run(&mut editor, &mut self.verifier.flow, &mut self.tools);
        let has_changed = editor.has_ever_changed;
        self.counts = editor.counts;
        self.tools.wishes = wishes;
        if has_changed {
            self.settled.clear();
        }
        self.settled.push(name);
        if self.verifies {
            let blame = |error: Box<Diagnostic>| {
                let text = format!("after `{name}`, {}", error.text);
                Diagnostic::internal(text).at(recorder.position(error.position.unwrap_or(self.header.into())))
            };
            self.verifier.check(module, function, &self.body).map_err(blame)?;
        }
        Ok(has_changed)
    }

    /// What the function does, for the passes on its callers.
    pub fn infer_behaviour(&mut self, module: &mut Module, function: GlobalId, recorder: &mut Recorder) {
        let mut editor = Editor::new(module, function, &mut self.body, recorder, &mut self.namer);
        if let Some(behaviour) = memory::infer(&mut editor, &mut self.verifier.flow, &mut self.tools.knowledge) {
            self.tools.knowledge.behaviours.inferred.insert(function, behaviour);
        }
    }

    /// Ends a stage of the trace.
    fn snapshot(&mut self, pass: &'static Pass, module: &Module, function: GlobalId, recorder: &mut Recorder) {
        let listing = IrListing::new(module, function, &self.body);
        recorder.pending.blocks = listing.blocks();
        let mut origins = recorder.snapshot(pass.id, pass.title, pass.routine, listing.lines(self.header)).into_iter();
        self.header = origins.next().unwrap_or_default();
        let insts: Vec<_> = self.body.order.iter().flat_map(|&block| self.body.insts_of(block)).collect();
        insts.into_iter().zip(origins).for_each(|(inst, origin)| self.body.insts[inst].origin = origin);
    }

    /// Warns of each `alloca` that takes more stack on every turn of a loop.
    pub fn warn_of_growing_stack(&self, module: &Module, warnings: &mut Vec<Diagnostic>) {
        let body = &self.body;
        let later = || body.order[1..].iter().flat_map(|&block| body.insts_of(block).map(move |inst| (block, inst)));
        let allocas = || later().filter(|&(_, inst)| body[inst].op == Op::Alloca);
        let restores = |(_, inst)| {
            let callee = body.call(inst).and_then(|_| module.as_function(body.operands(inst)[0]));
            callee.is_some_and(|callee| callee.intrinsic == Some(Intrinsic::StackRestore))
        };
        if allocas().next().is_none() || later().any(restores) {
            return;
        }
        let mut loops = Loops::default();
        loops.analyse(self.flow());
        for (_, inst) in allocas().filter(|(block, _)| loops.depth(block.as_u32()) > 0) {
            let warning = Diagnostic::new(Code::Suspect, "this `alloca` takes more stack on every turn of its loop");
            warnings.push(*warning.at(body[inst].origin).help("move it to the entry block"));
        }
    }
}
