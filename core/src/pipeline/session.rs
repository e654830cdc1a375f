//! One run over one input: checking it, printing it, or compiling it, with the messages that arise.

use super::{Clock, Front, Work, configure, wanted_passes};
use crate::diagnostic::{Error, Message};
use crate::ir::{self, Align, GlobalId, Module, print};
use crate::mir::Context;
use crate::object::{FileType, Section, SectionKind};
use crate::options::Options;
use crate::outline::{self, Outliner};
use crate::prelude::*;
use crate::source::Source;
use crate::trace::{Stage, Trace};

/// Errors in different functions are independent, so several are reported.
const MAX_ERRORS: usize = 8;
const MAX_WARNINGS: usize = 32;

/// What to do besides compiling.
#[derive(Default)]
pub struct Request<'r> {
    /// The last stage to run. No file is made if it is set.
    pub stop_after: Option<&'r str>,
    /// Whether to trace a function, by its name.
    pub traces: Option<&'r dyn Fn(&str) -> bool>,
    pub clock: Option<Clock<'r>>,
}

pub struct Session<'s> {
    source: &'s Source<'s>,
    options: &'s Options,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    target: &'static str,
    /// The functions that the module defines.
    functions: Vec<String>,
    /// The stages of each function that was traced.
    pub traced: Vec<(String, Vec<Stage>)>,
    pub times: Vec<(&'static str, u64)>,
}

impl<'s> Session<'s> {
    pub fn new(source: &'s Source<'s>, options: &'s Options) -> Self {
        let (errors, warnings, target, functions, traced, times) = Default::default();
        Self { source, options, errors, warnings, target, functions, traced, times }
    }

    pub fn messages(&self) -> Error {
        let each = |diagnostics: &[Diagnostic]| -> Vec<Message> {
            diagnostics.iter().map(|diagnostic| self.source.message(diagnostic)).collect()
        };
        Error { errors: each(&self.errors), warnings: each(&self.warnings[..self.warnings.len().min(MAX_WARNINGS)]) }
    }

    /// Keeps the error of a failed step.
    fn attempt<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(*error)).ok()
    }

    /// Runs `step` on each function with a body. Gives `None` if any failed.
    fn each_function(
        &mut self,
        functions: Vec<GlobalId>,
        mut step: impl FnMut(&mut Self, GlobalId) -> Result,
    ) -> Option<()> {
        for function in functions {
            let outcome = step(self, function);
            if self.attempt(outcome).is_none() && self.errors.len() >= MAX_ERRORS {
                break;
            }
        }
        self.errors.is_empty().then_some(())
    }

    fn read(&mut self) -> Option<(Module<'s>, Vec<GlobalId>)> {
        let source = self.source;
        let module = self.attempt(source.check().and_then(|()| ir::read::module(&source.text)))?;
        self.attempt(ir::verify::globals(&module))?;
        let defined: Vec<GlobalId> =
            module.order.iter().copied().filter(|&global| module.globals[global].has_body()).collect();
        self.functions = defined.iter().map(|&function| module.global_name(function).into_owned()).collect();
        Some((module, defined))
    }

    fn front(&self) -> Front {
        let mut front = Front::default();
        (front.verifies, front.combiner.explains_declined) =
            (self.options.flags.verifies, self.options.flags.explains_declined);
        front
    }

    /// Checks the whole module, for any target, and shows each valid body to `visit`.
    pub fn check(&mut self, visit: &mut dyn FnMut(&Module, GlobalId, &ir::Body)) -> Option<Module<'s>> {
        let ((mut module, defined), mut front) = (self.read()?, self.front());
        front.reader.keep_debug_info = true;
        self.each_function(defined, |session, function| {
            front.read(&mut module, function)?;
            front.warn_of_growing_stack(&module, &mut session.warnings);
            visit(&module, function, &front.body);
            Ok(())
        })?;
        self.attempt(print::module_epilogue(&mut module, &mut String::new())).map(|()| module)
    }

    pub fn outline(&mut self) -> Option<outline::Module> {
        let mut outliner = Outliner::new(&self.source.text);
        let module = self.check(&mut |module, function, body| outliner.add_body(module, function, body))?;
        Some(outliner.finish(&module, self.messages().warnings))
    }

    /// Runs the IR passes that the options name, for any target, and prints the module.
    pub fn optimize(&mut self, request: &Request) -> Option<String> {
        let (passes, mut recorder) =
            (self.attempt(configure::ir_passes(self.options))?, self.attempt(configure::recorder(self.options))?);
        let ((mut module, defined), mut front) = (self.read()?, self.front());
        configure::adopt_triple(&mut module, self.options);
        front.reader.keep_debug_info = true;
        let mut definitions = HashMap::default();
        self.each_function(defined, |session, function| {
            let is_traced = request.traces.is_some_and(|traces| traces(&module.global_name(function)));
            recorder.start(is_traced, module.text);
            let mut stages = [None].into_iter().chain(passes.iter().copied().map(Some));
            stages.try_for_each(|pass| front.run(pass, &mut module, function, &mut recorder))?;
            if is_traced {
                session.traced.push((module.global_name(function).into_owned(), recorder.take_stages()));
            }
            definitions.insert(function, print::definition(&module, function, &front.body));
            Ok(())
        })?;
        self.attempt(print::whole_module(&mut module, definitions))
    }

    fn prepare(&mut self) -> Option<(Work<'s>, Vec<GlobalId>)> {
        let (mut module, defined) = self.read()?;
        let work = configure::context(&mut module, self.options, &mut self.warnings)
            .and_then(|cx| Work::new(module, self.front(), cx));
        let work = self.attempt(work)?;
        self.target = work.cx.target.name();
        Some((work, defined))
    }

    pub fn compile(&mut self, request: &Request) -> Option<Vec<u8>> {
        let now = || request.clock.map_or(0, |now| now());
        let start = now();
        let (mut work, defined) = self.prepare()?;
        work.add_time("parse", now() - start);
        let mut passes = wanted_passes(&work.cx);
        if let Some(last) = request.stop_after {
            passes.truncate(self.attempt(stage_index(&work.cx, last))? + 1);
        }
        let mut writer = self.attempt(work.cx.target.writer(&work.cx, self.options.emit))?;
        self.each_function(defined, |session, function| {
            let is_traced = request.traces.is_some_and(|traces| traces(&work.module.global_name(function)));
            // An `available_externally` body is only checked.
            let is_emitted = work.cx.unit.symbols[work.symbols.of(function)].is_defined;
            let outcome = work.run(function, if is_emitted { &passes } else { &passes[..1] }, is_traced, request.clock);
            if is_traced {
                session.traced.push((work.module.global_name(function).into_owned(), work.cx.recorder.take_stages()));
            }
            outcome?;
            if !is_emitted || request.stop_after.is_some() {
                return Ok(());
            }
            let (start, global) = (now(), &work.module.globals[function]);
            let (position, align) = (global.position, global.properties.align.unwrap_or(Align::ONE));
            let placement = work.symbols.place(
                &work.module,
                &mut work.cx.unit,
                function,
                Section::new(".text", SectionKind::Text),
                align,
            );
            writer.function(&mut work.cx, &work.encoded, &placement).map_err(|error| error.at(position))?;
            work.add_time("write", now() - start);
            Ok(())
        })?;
        let start = now();
        let bytes = match request.stop_after {
            Some(_) => Ok(Vec::new()),
            None => crate::lower::define_globals(&mut work.module, &mut work.symbols, &mut work.cx, &mut *writer)
                .and_then(|()| work.cx.unit.data.iter().try_for_each(|data| writer.data(&work.cx.unit, data)))
                .and_then(|()| writer.complete(&mut work.module, &mut work.cx))
                .and_then(|()| writer.finish(&work.cx.unit)),
        };
        work.add_time("write", now() - start);
        self.times = work.times;
        self.attempt(bytes).map(|bytes| if self.options.emit == FileType::Null { Vec::new() } else { bytes })
    }

    /// Follows the function that the options name, and compiles no other.
    pub fn trace(mut self) -> Trace {
        if let Some((mut work, defined)) = self.prepare() {
            let wanted = self.options.function.as_ref();
            let place = self.functions.iter().position(|name| wanted.is_none_or(|wanted| wanted == name));
            if let Some(place) = place {
                let outcome = work.run(defined[place], &wanted_passes(&work.cx), true, None);
                self.attempt(outcome);
                self.traced.push((self.functions[place].clone(), work.cx.recorder.take_stages()));
            } else if let Some(wanted) = wanted {
                self.errors
                    .push(*Diagnostic::new(Code::Usage, format_args!("the module defines no function `{wanted}`")));
            }
        } else if let [error] = &self.errors[..]
            && matches!(error.code, Code::Unsupported | Code::TargetMismatch)
        {
            self.trace_without_target();
        }
        self.into_first_trace()
    }

    /// The passes on IR need no back end, so a module for any other machine still shows those.
    fn trace_without_target(&mut self) {
        let Some(wanted) = self.options.function.as_ref().or(self.functions.first()).cloned() else { return };
        let refusal = core::mem::take(&mut self.errors);
        self.optimize(&Request { traces: Some(&|name| name == wanted), ..Request::default() });
        self.errors.splice(..0, refusal);
    }

    pub fn into_first_trace(self) -> Trace {
        let Error { errors, warnings } = self.messages();
        let (function, stages) = self.traced.into_iter().next().unwrap_or_default();
        Trace { schema: 1, target: self.target, function, functions: self.functions, stages, errors, warnings }
    }
}

fn stage_index(cx: &Context, id: &str) -> Result<usize> {
    let passes = wanted_passes(cx);
    passes.iter().position(|pass| pass.id == id).ok_or_else(|| {
        let error = Diagnostic::new(Code::Usage, format_args!("{} has no stage `{id}`", cx.target.name()));
        error.help(format_args!("its stages are: {}", list(passes.iter().map(|pass| pass.id))))
    })
}
