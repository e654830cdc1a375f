//! The command line, without its input and output, so that the native command and the package's share it.

mod dot;
mod flags;
mod report;

use crate::diagnostic::{Error, Source, SourceMap};
use crate::machine::Selector;
use crate::object::FileType;
use crate::options::Options;
use crate::pipeline::{self, Request, Session};
use crate::prelude::*;
use crate::target::{TARGETS, Target};
use serde::Serialize;

/// A parsed command line. The host reads [`Command::input`], calls [`Command::run`], and acts on the [`Outcome`].
///
/// ```
/// let command = lowerdeck::Command::parse(["-filetype=obj", "empty.ll"])?;
/// assert_eq!(command.input(), Some("empty.ll"));
/// let outcome = command.run(b"", &|| 0);
/// assert_eq!((outcome.status, outcome.files[0].0.as_str()), (0, "empty.o"));
/// # Ok::<(), lowerdeck::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    options: Options,
    inputs: Vec<String>,
    output: Option<String>,
    trace_file: Option<String>,
    dot_file: Option<String>,
    stop_after: Option<String>,
    print_after: Vec<String>,
    functions: Vec<String>,
    preprocesses: bool,
    prints_all: bool,
    explains: bool,
    explains_routine: bool,
    times_passes: bool,
    shows_help: bool,
    shows_version: bool,
    is_coloured: bool,
}

/// What a command asks its host to do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Outcome {
    /// Paths and their contents, each to be written whole or not at all; `-` is standard output. Empty on failure.
    pub files: Vec<(String, Vec<u8>)>,
    /// Text for standard error.
    pub report: String,
    /// The exit code.
    pub status: u8,
}

fn usage_error(diagnostic: &Diagnostic) -> Error {
    SourceMap::default().message(diagnostic).into()
}

impl Options {
    /// Applies command-line flags that say how to compile, such as `-x86-asm-syntax=intel`.
    ///
    /// ```
    /// let mut options = lowerdeck::Options::default();
    /// options.apply_flags(["-O0", "-march=aarch64"])?;
    /// assert_eq!((options.opt_level, options.target.as_deref()), (0, Some("aarch64")));
    /// # Ok::<(), lowerdeck::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a flag is unknown or malformed, or is about files or printing.
    pub fn apply_flags(&mut self, flags: impl IntoIterator<Item: AsRef<str>>) -> core::result::Result<(), Error> {
        let mut command = Command { options: self.clone(), ..Command::default() };
        flags::parse(&mut command, flags.into_iter()).map_err(|error| usage_error(&error))?;
        let options = core::mem::take(&mut command.options);
        if command != Command::default() {
            return Err(usage_error(&Diagnostic::new(
                Code::Usage,
                "flags about files and printing belong on the command line",
            )));
        }
        *self = options;
        Ok(())
    }
}

impl Command {
    /// Reads the arguments after the program's name.
    ///
    /// # Errors
    /// If a flag is unknown or malformed.
    pub fn parse(arguments: impl IntoIterator<Item: AsRef<str>>) -> core::result::Result<Self, Error> {
        let mut command = Self::default();
        flags::parse(&mut command, arguments.into_iter())
            .and_then(|()| command.check_stages())
            .map_err(|error| usage_error(&error))?;
        command.options.filename = command.first_file().unwrap_or("<stdin>").to_owned();
        if command.options.flags.prints_ir && command.options.opt_level == 0 {
            command.options.passes.get_or_insert_default();
        }
        Ok(command)
    }

    fn first_file(&self) -> Option<&str> {
        self.inputs.first().map(String::as_str).filter(|&input| input != "-")
    }

    fn check_stages(&self) -> Result {
        if self.options.flags.prints_ir && self.options.emit == FileType::Object {
            return Err(Diagnostic::new(Code::Usage, "bitcode cannot be written").help("use `-S -emit-llvm` for text"));
        }
        if self.dot_file.is_some() && (self.options.selector != Selector::Dag || self.prints_ir()) {
            return Err(Diagnostic::new(Code::Usage, "`-dag-dot` needs a selection DAG")
                .help("add `-global-isel=0`, and leave out `-passes`"));
        }
        let passes = |target: &Target| pipeline::all_passes(target.isa, self.options.selector);
        let is_known = |id: &&String| TARGETS.iter().flat_map(|&target| passes(target)).any(|pass| pass.id == *id);
        let Some(unknown) = self.print_after.iter().find(|id| !is_known(id)) else { return Ok(()) };
        let stages = list(passes(TARGETS[0]).map(|pass| pass.id));
        Err(Diagnostic::new(Code::Usage, format_args!("there is no stage `{unknown}`"))
            .help(format_args!("the stages are: {stages}")))
    }

    /// The path to read, with `-` for standard input; `None` if the command needs no input.
    pub fn input(&self) -> Option<&str> {
        (!self.shows_help && !self.shows_version).then(|| self.first_file().unwrap_or("-"))
    }

    /// The paths of the inputs after the first. The host reads each, and hands it to [`Command::link`].
    pub fn other_inputs(&self) -> Vec<String> {
        self.inputs.iter().skip(1).filter(|_| self.input().is_some()).cloned().collect()
    }

    /// Adds the contents of one of [`Command::other_inputs`].
    pub fn link(&mut self, path: String, contents: Vec<u8>) {
        self.options.linked.push((path, contents));
    }

    /// Colours the report, for a host whose standard error is a terminal.
    #[must_use]
    pub fn coloured(self, is_coloured: bool) -> Self {
        Self { is_coloured, ..self }
    }

    /// Does the work. `clock` gives nanoseconds since any fixed moment, for `-time-passes`.
    pub fn run(&self, input: &[u8], clock: &dyn Fn() -> u64) -> Outcome {
        self.run_with_files(input, &|_| None, clock)
    }

    /// Like [`Command::run`], for a host that has files. `read` gives `#include` the one at a path, if there is one.
    pub fn run_with_files(
        &self,
        input: &[u8],
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
        clock: &dyn Fn() -> u64,
    ) -> Outcome {
        if self.input().is_none() {
            let text = if self.shows_help { flags::help() } else { format!("lowerdeck {}\n", crate::VERSION) };
            return Outcome { files: vec![("-".to_owned(), text.into_bytes())], ..Outcome::default() };
        }
        let source = Source::decode(input, &self.options.filename);
        let mut session = Session::new(&source, &self.options);
        session.read_file = Some(read);
        let output = if self.preprocesses { session.preprocess() } else { self.produce(&mut session, clock) };
        session.add_source_stages();
        let mut report = String::new();
        for (function, stages) in &session.traced {
            for stage in stages {
                if self.explains {
                    report::steps(function, stage, self.explains_routine, self.is_coloured, &mut report);
                }
                if self.prints_all || self.print_after.iter().any(|id| id == stage.id) {
                    report::stage(function, stage, &mut report);
                }
            }
        }
        if self.times_passes {
            report::times(&session.times, &mut report);
        }
        report += &session.messages().render(self.is_coloured);
        let Some(output) = output else { return Outcome { files: Vec::new(), report, status: 1 } };
        let graphs = self.dot_file.clone().map(|path| (path, dot::graphs(&session.traced).into_bytes()));
        let source_map = self.options.flags.source_map.clone().zip(session.source_map.take().map(String::into_bytes));
        let json = || serde_json::to_vec(&session.into_first_trace()).unwrap_or_default();
        let trace = self.trace_file.clone().map(|path| (path, json()));
        let is_dropped = self.options.emit == FileType::Null && !self.prints_ir() && self.stop_after.is_none();
        let output = (!is_dropped).then(|| (self.output_path(), output));
        Outcome { files: [trace, graphs, source_map, output].into_iter().flatten().collect(), report, status: 0 }
    }

    fn prints_ir(&self) -> bool {
        self.options.passes.is_some() || self.options.flags.prints_ir
    }

    fn produce(&self, session: &mut Session, clock: &dyn Fn() -> u64) -> Option<Vec<u8>> {
        let shows_each = self.explains
            || self.prints_all
            || self.dot_file.is_some()
            || self.stop_after.is_some()
            || !self.print_after.is_empty();
        session.is_traced = shows_each || self.trace_file.is_some();
        let wants_first = core::cell::Cell::new(self.trace_file.is_some());
        let traces = |name: &str| {
            (self.functions.is_empty() || self.functions.iter().any(|wanted| wanted == name))
                && (wants_first.take() | shows_each)
        };
        let request = Request {
            output: None,
            stop_after: self.stop_after.as_deref(),
            traces: Some(&traces),
            clock: self.times_passes.then_some(clock),
        };
        if self.prints_ir() {
            return session.optimize(&request).map(String::into_bytes);
        }
        let output = session.compile(&request)?;
        if self.stop_after.is_none() {
            return Some(output);
        }
        let mut text = String::new();
        session.traced.iter().for_each(|(function, stages)| {
            stages.last().into_iter().for_each(|stage| report::stage(function, stage, &mut text))
        });
        Some(text.into_bytes())
    }

    /// As in `llc`, code goes beside a named input. IR and dumps go to standard output.
    fn output_path(&self) -> String {
        let input = self.first_file().filter(|_| !self.preprocesses && !self.prints_ir() && self.stop_after.is_none());
        let extension = match self.options.emit {
            FileType::Object => "o",
            FileType::Wasm => "wasm",
            _ => "s",
        };
        let beside = input.map(|input| {
            format!("{}.{extension}", input.strip_suffix(".ll").or(input.strip_suffix(".c")).unwrap_or(input))
        });
        self.output.clone().or(beside).unwrap_or("-".to_owned())
    }
}
