//! One run over one input: checking it, printing it, or compiling it, with the messages that arise.

use super::driver::{Driver, Times};
use super::front::Front;
use super::input::{ReadFile, Reading};
use super::passes::Pass;
use super::whole::{Bench, Whole};
use super::{Clock, configure};
use crate::codegen::debug::Debug;
use crate::codegen::emit::output::Output;
use crate::codegen::lower::{define_globals, prefix_data};
use crate::diagnostic::{Error, Lines, Message, Source, SourceMap};
use crate::ir::{self, GlobalId, Module, print};
use crate::object::{FileType, Section, SectionKind};
use crate::optimize::Effort;
use crate::options::Options;
use crate::outline::{self, Outliner};
use crate::prelude::*;
use crate::support::Align;
use crate::target::Target;
use crate::trace::{Stage, Trace};
use alloc::rc::Rc;

/// Errors in different functions are independent, so several are reported.
const MAX_ERRORS: usize = 8;
const MAX_WARNINGS: usize = 32;

type MakeOutput<'r> = &'r dyn Fn(&mut crate::machine::Context) -> Result<Box<dyn Output>>;

/// What to do besides compiling.
#[derive(Default)]
pub struct Request<'r> {
    /// The last stage to run. No file is made if it is set.
    pub stop_after: Option<&'r str>,
    /// Whether to trace a function, by its name.
    pub traces: Option<&'r dyn Fn(&str) -> bool>,
    pub clock: Option<Clock<'r>>,
    /// What gets the code, in place of the target's writer of files.
    pub output: Option<MakeOutput<'r>>,
}

pub struct Session<'s> {
    source: &'s Source<'s>,
    options: &'s Options,
    sources: Rc<SourceMap<'s>>,
    #[cfg(feature = "c")]
    stories: Vec<crate::c::Story>,
    /// How `#include` reads the host's files.
    pub read_file: Option<ReadFile<'s>>,
    /// Whether any function will be traced.
    pub is_traced: bool,
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    target: &'static str,
    /// The functions that the module defines.
    functions: Vec<String>,
    /// The stages of each function that was traced.
    pub traced: Vec<(String, Vec<Stage>)>,
    pub times: Vec<(&'static str, u64)>,
    pub source_map: Option<String>,
}

impl<'s> Session<'s> {
    pub fn new(source: &'s Source<'s>, options: &'s Options) -> Self {
        Self {
            source,
            options,
            sources: Rc::default(),
            #[cfg(feature = "c")]
            stories: Vec::new(),
            read_file: None,
            is_traced: false,
            errors: Vec::new(),
            warnings: Vec::new(),
            target: "",
            functions: Vec::new(),
            traced: Vec::new(),
            times: Vec::new(),
            source_map: None,
        }
    }

    pub fn messages(&self) -> Error {
        let each = |diagnostics: &[Diagnostic]| -> Vec<Message> {
            diagnostics.iter().map(|diagnostic| self.sources.message(diagnostic)).collect()
        };
        let most = if self.options.flags.hides_warnings { 0 } else { MAX_WARNINGS };
        Error { errors: each(&self.errors), warnings: each(&self.warnings[..self.warnings.len().min(most)]) }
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

    fn with_inputs<T>(&mut self, work: impl FnOnce(&mut Reading<'_, 's>, &'s Source<'s>) -> T) -> T {
        let Self { options, read_file, is_traced, .. } = *self;
        let sources = SourceMap::default();
        let mut reading = Reading {
            options,
            read_file,
            is_traced,
            sources,
            #[cfg(feature = "c")]
            stories: &mut self.stories,
            errors: &mut self.errors,
            warnings: &mut self.warnings,
        };
        let outcome = work(&mut reading, self.source);
        self.sources = Rc::new(reading.sources);
        outcome
    }

    /// Puts the stages of C before those of each function that was traced.
    pub fn add_source_stages(&mut self) {
        #[cfg(feature = "c")]
        if !self.stories.is_empty() {
            let lines = Lines::new(&self.sources);
            for (_, stages) in &mut self.traced {
                self.stories.iter().find_map(|story| story.prepend(stages, &self.sources, &lines));
            }
        }
    }

    pub fn preprocess(&mut self) -> Option<Vec<u8>> {
        let text = self.with_inputs(|reading, first| reading.preprocessed(first));
        self.attempt(text)
    }

    fn read(&mut self) -> Option<(Module<'s>, Vec<GlobalId>)> {
        let mut module = self.with_inputs(|reading, first| reading.module(first))?;
        module.sources = self.sources.clone();
        let defined: Vec<GlobalId> =
            module.order.iter().copied().filter(|&global| module.globals[global].has_body()).collect();
        self.functions = defined.iter().map(|&function| module.global_name(function).into_owned()).collect();
        Some((module, defined))
    }

    fn front(&self) -> Front {
        let mut front = Front::default();
        front.verifies = self.options.flags.verifies;
        front.tools.wishes.explains_declined = self.options.flags.explains_declined;
        front
    }

    /// Checks the whole module, for any target, and shows each valid body to `visit`.
    pub fn check(&mut self, visit: &mut dyn FnMut(&Module, GlobalId, &ir::Body)) -> Option<Module<'s>> {
        let (mut module, defined) = self.read()?;
        let mut front = self.front();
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
        let mut outliner = Outliner::default();
        let module = self.check(&mut |module, function, body| outliner.add_body(module, function, body))?;
        Some(outliner.finish(&module, self.messages().warnings))
    }

    /// Runs the IR passes that the options name, for any target, and prints the module.
    pub fn optimize(&mut self, request: &Request) -> Option<String> {
        let passes = self.attempt(configure::ir_passes(self.options))?;
        let mut recorder = self.attempt(configure::recorder(self.options))?;
        let (mut module, defined) = self.read()?;
        let mut front = self.front();
        configure::adopt_triple(&mut module, self.options);
        // Debug records cannot follow their values through the passes that copy them.
        let is_local = passes.iter().all(|pass| pass.effort != Effort::Full && pass.id != "inline");
        front.reader.keep_debug_info = is_local;
        front.prints = true;
        front.tools.wishes.is_compiling = passes.iter().any(|pass| pass.id != pass.name());
        let traced = traced_functions(&module, &defined, request);
        let mut whole = Whole::with_full_effort();
        let mut times = Times::default();
        let mut bench = Bench {
            module: &mut module,
            front: &mut front,
            recorder: &mut recorder,
            times: &mut times,
            clock: request.clock,
        };
        if !is_local {
            self.work_on_whole(&mut whole, &mut bench, &defined, &passes, &traced)?;
        }
        self.each_function(defined, |session, function| {
            whole.take_up(&mut bench, function, traced.contains(&function));
            bench.run(function, &passes[whole.done..])?;
            let Bench { module, front, recorder, .. } = &mut bench;
            if recorder.is_on() {
                session.traced.push((module.global_name(function).into_owned(), recorder.take_stages()));
            }
            front.namer.release_numbers(&mut front.body);
            module.keep_body(function, front.body.clone());
            Ok(())
        })?;
        self.times = times.0;
        module.remove_definitions(&whole.unneeded);
        self.attempt(print::whole_module(&mut module))
    }

    fn work_on_whole(
        &mut self,
        whole: &mut Whole,
        bench: &mut Bench,
        defined: &[GlobalId],
        passes: &[&'static Pass],
        traced: &HashSet<GlobalId>,
    ) -> Option<()> {
        whole.start(bench);
        self.each_function(defined.to_vec(), |_, function| {
            whole.read(bench, function, passes, traced.contains(&function))
        })?;
        self.attempt(whole.finish(bench, defined, passes))
    }

    /// Does what needs all the functions at once, among the first `count` passes.
    fn optimize_module(
        &mut self,
        driver: &mut Driver,
        defined: &[GlobalId],
        count: usize,
        traced: &HashSet<GlobalId>,
        clock: Option<Clock>,
    ) -> Option<()> {
        driver.whole = Whole::plan(&driver.module, defined, self.options.opt_level);
        if driver.whole.is_needed(&driver.module) {
            let passes = driver.passes[..count].to_vec();
            driver.note_features(defined);
            let (whole, mut bench) = driver.bench(clock);
            self.work_on_whole(whole, &mut bench, defined, &passes, traced)?;
        }
        Some(())
    }

    fn prepare(&mut self) -> Option<(&'static Target, Driver<'s>, Vec<GlobalId>)> {
        let (mut module, mut defined) = self.read()?;
        let configured = configure::context(&mut module, self.options, &mut self.warnings);
        let (target, cx) = self.attempt(configured)?;
        if target.format.is_mach_o() {
            defined.extend(ir::destructors::register_at_start(&mut module));
        }
        let driver = self.attempt(Driver::new(module, self.front(), cx))?;
        self.target = target.name();
        Some((target, driver, defined))
    }

    pub fn compile(&mut self, request: &Request) -> Option<Vec<u8>> {
        let now = || request.clock.map_or(0, |now| now());
        let start = now();
        let (target, mut driver, defined) = self.prepare()?;
        driver.times.add("parse", now() - start);
        let pass_count = self.attempt(pass_count(&driver, request.stop_after))?;
        let traced = traced_functions(&driver.module, &defined, request);
        let mut debug = if request.output.is_none() { driver.start_debug_info(self.options.emit) } else { None };
        self.optimize_module(&mut driver, &defined, pass_count, &traced, request.clock)?;
        driver.drop_unneeded();
        let usual = |cx: &mut _| (target.output)(cx, self.options.emit);
        let mut output = self.attempt(request.output.unwrap_or(&usual)(&mut driver.cx))?;
        self.each_function(defined, |session, function| {
            let is_traced = traced.contains(&function);
            // An `available_externally` body is only checked, and one that is unneeded goes no further.
            let is_emitted = driver.cx.unit.symbols[driver.symbols.of(function)].is_defined;
            let outcome = driver.run(function, if is_emitted { pass_count } else { 1 }, is_traced, request.clock);
            if is_traced {
                let name = driver.module.global_name(function).into_owned();
                session.traced.push((name, driver.cx.recorder.take_stages()));
            }
            outcome?;
            if is_emitted && request.stop_after.is_none() {
                let start = now();
                debug.iter_mut().for_each(|debug| debug.function(&mut driver.module, function, &mut driver.cx));
                write_function(&mut driver, function, &mut *output)?;
                driver.times.add("write", now() - start);
            }
            Ok(())
        })?;
        let start = now();
        let bytes = if request.stop_after.is_some() { Ok(Vec::new()) } else { finish_file(&mut driver, output, debug) };
        driver.times.add("write", now() - start);
        self.times = driver.times.0;
        self.source_map = driver.cx.source_map;
        self.attempt(bytes).map(|bytes| if self.options.emit == FileType::Null { Vec::new() } else { bytes })
    }

    /// Follows the function that the options name, and compiles no other.
    pub fn trace(mut self) -> Trace {
        self.is_traced = true;
        if let Some((_, mut driver, defined)) = self.prepare() {
            let wanted = self.options.function.as_ref();
            let place = self.functions.iter().position(|name| wanted.is_none_or(|wanted| wanted == name));
            if let Some(place) = place {
                self.follow(&mut driver, &defined, place);
            } else if let Some(wanted) = wanted {
                self.errors
                    .push(*Diagnostic::new(Code::Usage, format_args!("the module defines no function `{wanted}`")));
            }
        } else if let [error] = &self.errors[..]
            && matches!(error.code, Code::Unsupported | Code::TargetMismatch)
        {
            self.trace_without_target();
        }
        self.add_source_stages();
        self.into_first_trace()
    }

    fn follow(&mut self, driver: &mut Driver, defined: &[GlobalId], place: usize) {
        let count = driver.passes.len();
        let traced = [defined[place]].into_iter().collect();
        if self.optimize_module(driver, defined, count, &traced, None).is_none() {
            // Another function is at fault, and this one can still be shown by itself.
            driver.whole = Whole::plan(&driver.module, &[], self.options.opt_level);
        }
        if let Err(error) = driver.run(defined[place], count, true, None)
            && !self.errors.iter().any(|known| known.position == error.position)
        {
            self.errors.push(*error);
        }
        self.traced.push((self.functions[place].clone(), driver.cx.recorder.take_stages()));
    }

    /// The passes on IR need no back end, so a module for any other machine still shows those.
    fn trace_without_target(&mut self) {
        let Some(first) = self.functions.first() else { return };
        let wanted = self.options.function.as_ref().unwrap_or(first).clone();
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

fn traced_functions(module: &Module, defined: &[GlobalId], request: &Request) -> HashSet<GlobalId> {
    let is_traced = |&function: &GlobalId| request.traces.is_some_and(|traces| traces(&module.global_name(function)));
    defined.iter().copied().filter(is_traced).collect()
}

/// How many passes run, if `last` is the id of the last.
fn pass_count(driver: &Driver, last: Option<&str>) -> Result<usize> {
    let passes = &driver.passes;
    let Some(id) = last else { return Ok(passes.len()) };
    let Some(place) = passes.iter().position(|pass| pass.id == id) else {
        let error = Diagnostic::new(Code::Usage, format_args!("{} has no stage `{id}`", driver.cx.isa.name()));
        return Err(error.help(format_args!("its stages are: {}", list(passes.iter().map(|pass| pass.id)))));
    };
    Ok(place + 1)
}

fn write_function(driver: &mut Driver, function: GlobalId, output: &mut dyn Output) -> Result {
    output.source(&driver.module, function, driver.body(), &driver.cx);
    let Driver { module, symbols, cx, .. } = driver;
    let global = &module.globals[function];
    let align = global.properties.align.unwrap_or(Align::ONE);
    let placement = symbols.place(module, &mut cx.unit, function, Section::new(".text", SectionKind::Text), align);
    let position = global.position;
    cx.encoded.prefix = prefix_data(module, symbols, cx, function, &placement).map_err(|error| error.at(position))?;
    output.function(cx, &placement).map_err(|error| error.at(position))
}

/// Adds the variables, and the data that the functions turned out to need.
fn finish_file(driver: &mut Driver, mut output: Box<dyn Output>, debug: Option<Debug>) -> Result<Vec<u8>> {
    let Driver { module, symbols, cx, .. } = driver;
    define_globals(module, symbols, cx, &mut *output)?;
    debug.map_or(Ok(()), |debug| debug.finish(module, cx))?;
    for data in &cx.unit.data {
        output.data(&cx.unit, data)?;
    }
    output.finish(module, cx)
}
