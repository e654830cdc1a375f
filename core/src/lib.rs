//! A compiler for C and LLVM IR that explains every step.
//!
//! ```
//! let source = "define i32 @twice(i32 %x) {\n  %r = add i32 %x, %x\n  ret i32 %r\n}";
//! let output = lowerdeck::compile(source, &lowerdeck::Options::default())?;
//! assert!(output.text().is_some_and(|assembly| assembly.contains("twice:")));
//! # Ok::<(), lowerdeck::Error>(())
//! ```
//!
//! Input is C, or IR text as LLVM 8 to 22 print it, as a string or as the bytes of a file. The crate is `no_std`.

#![cfg_attr(not(test), no_std)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
// Each target needs only part of what the shared layers offer.
#![cfg_attr(
    not(all(
        feature = "x86_64",
        feature = "aarch64",
        feature = "armv7",
        feature = "riscv",
        feature = "wasm32",
        feature = "c",
        feature = "simulate"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

#[cfg(not(any(feature = "x86_64", feature = "aarch64", feature = "armv7", feature = "riscv", feature = "wasm32")))]
compile_error!("lowerdeck needs one of its features `x86_64`, `aarch64`, `armv7`, `riscv` and `wasm32`");

extern crate alloc;

#[cfg(feature = "c")]
mod c;
#[cfg(test)]
mod checks;
mod cli;
mod codegen;
mod diagnostic;
mod ir;
mod machine;
mod mir;
mod object;
mod optimize;
mod options;
pub mod outline;
mod pipeline;
mod prelude;
#[cfg(feature = "simulate")]
#[doc(hidden)]
pub mod simulate;
mod support;
mod target;
mod trace;

pub use cli::{Command, Outcome};
pub use diagnostic::{Error, Fix, Location, Message, Place};
pub use machine::Selector;
pub use object::FileType;
pub use options::{Language, Options};
pub use trace::{
    Allocation, Area, Block, Cases, Cluster, DagInput, DagNode, Definition, Edge, Facts, Field, Line, LiveRange,
    Register, Relocation, Shuffle, Stage, Step, Trace,
};

use alloc::vec::Vec;
use diagnostic::Source;
use pipeline::{Request, Session};
use serde::Serialize;

/// The version of this crate.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// What [`verify`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Empty if the module is valid.
    pub errors: Vec<Message>,
    /// What is valid but suspect.
    pub warnings: Vec<Message>,
}

/// What [`compile`] made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// The contents of the file.
    pub bytes: Vec<u8>,
    /// The warnings raised on the way.
    pub warnings: Vec<Message>,
    /// JSON, if the flag `-source-map` asks for it.
    pub source_map: Option<alloc::string::String>,
    is_text: bool,
}

impl Output {
    /// The contents as text, if they are assembly.
    pub fn text(&self) -> Option<&str> {
        core::str::from_utf8(&self.bytes).ok().filter(|_| self.is_text)
    }
}

/// What [`optimize`] made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Optimized {
    /// The module in LLVM 22's syntax.
    pub text: alloc::string::String,
    /// The rewrites, function by function.
    pub steps: Vec<Step>,
    /// The warnings raised on the way.
    pub warnings: Vec<Message>,
}

/// A rewrite or decision that a [`Step`] can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Stable across releases.
    pub id: &'static str,
    /// The id of the stage that it belongs to.
    pub stage: &'static str,
    /// What it does, in one sentence.
    pub summary: &'static str,
    /// Whether [`Options::disabled_rules`] may name it.
    pub optional: bool,
    /// For a fold of the combiner, a sketch of the rewrite.
    pub shape: Option<&'static str>,
    /// For a fold of the combiner, what must hold, as a clause.
    pub when: Option<&'static str>,
}

/// Checks that the input is valid and, if the options name a target, that the target supports all of it.
///
/// ```
/// let verdict = lowerdeck::verify("define i32 @f() {\n  ret i32 %x\n}", &Default::default());
/// let place = verdict.errors[0].location.as_ref().unwrap();
/// assert_eq!((verdict.errors[0].id, place.line, place.column), ("undefined", 2, 11));
/// ```
pub fn verify(source: impl AsRef<[u8]>, options: &Options) -> Verdict {
    let source = Source::decode(source.as_ref(), &options.filename);
    let mut session = Session::new(&source, options);
    if session.check(&mut |_, _, _| ()).is_some() && options.target.is_some() {
        let valid = session.messages();
        session = Session::new(&source, options);
        session.compile(&Request::default());
        let Error { errors, mut warnings } = session.messages();
        warnings.retain(|warning| !valid.warnings.contains(warning));
        return Verdict { errors, warnings: [valid.warnings, warnings].concat() };
    }
    let Error { errors, warnings } = session.messages();
    Verdict { errors, warnings }
}

/// Reads a module of any triple into plain data.
///
/// ```
/// let source = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}";
/// let module = lowerdeck::parse(source, &Default::default())?;
/// let add = &module.functions[0].blocks[0].instructions[0];
/// assert_eq!((add.opcode, add.location.line), ("add", 2));
/// assert_eq!(add.operands, ["%x", "0"]);
/// # Ok::<(), lowerdeck::Error>(())
/// ```
///
/// # Errors
/// If the input is not valid IR.
pub fn parse(source: impl AsRef<[u8]>, options: &Options) -> Result<outline::Module, Error> {
    let source = Source::decode(source.as_ref(), &options.filename);
    let mut session = Session::new(&source, options);
    session.outline().ok_or_else(|| session.messages())
}

/// Runs IR passes on a module of any triple: [`Options::passes`], or by default `mem2reg` and `instcombine`.
///
/// ```
/// let source = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}";
/// let optimized = lowerdeck::optimize(source, &Default::default())?;
/// assert!(optimized.text.contains("ret i32 %x"));
/// assert_eq!(optimized.steps[0].rule, "algebra.add-zero");
/// # Ok::<(), lowerdeck::Error>(())
/// ```
///
/// # Errors
/// If the input is not valid IR, or the options make no sense.
pub fn optimize(source: impl AsRef<[u8]>, options: &Options) -> Result<Optimized, Error> {
    let source = Source::decode(source.as_ref(), &options.filename);
    let mut session = Session::new(&source, options);
    session.is_traced = true;
    let text = session.optimize(&Request { traces: Some(&|_| true), ..Request::default() });
    let text = text.ok_or_else(|| session.messages())?;
    let warnings = session.messages().warnings;
    let steps =
        session.traced.into_iter().flat_map(|traced| traced.1.into_iter().skip(1)).flat_map(|stage| stage.steps);
    Ok(Optimized { text, steps: steps.collect(), warnings })
}

/// Compiles a module to assembly or an object file.
///
/// ```
/// let mut options = lowerdeck::Options::default();
/// options.target = Some("aarch64".into());
/// options.emit = lowerdeck::FileType::Object;
/// let object = lowerdeck::compile("@answer = global i32 42", &options)?;
/// assert!(object.bytes.starts_with(b"\x7FELF"));
/// # Ok::<(), lowerdeck::Error>(())
/// ```
///
/// # Errors
/// If the input is not valid IR, uses something that the target does not support, or the options make no sense.
pub fn compile(source: impl AsRef<[u8]>, options: &Options) -> Result<Output, Error> {
    let source = Source::decode(source.as_ref(), &options.filename);
    let mut session = Session::new(&source, options);
    match (session.compile(&Request::default()), session.messages()) {
        (Some(bytes), Error { warnings, .. }) => {
            Ok(Output { bytes, warnings, source_map: session.source_map, is_text: options.emit == FileType::Assembly })
        }
        (None, error) => Err(error),
    }
}

/// Follows one function through every stage. After an error, the trace has the stages that were reached.
///
/// ```
/// let trace = lowerdeck::trace("define void @f() {\n  ret void\n}", &Default::default());
/// let last = trace.stages.last().unwrap().lines.last().unwrap();
/// assert_eq!((last.bytes.as_deref(), last.source_lines[0]), (Some(&[0xC3][..]), 2));
/// ```
pub fn trace(source: impl AsRef<[u8]>, options: &Options) -> Trace {
    Session::new(&Source::decode(source.as_ref(), &options.filename), options).trace()
}

/// Compiles a module for [`simulate::Machine`], to start at [`Options::function`] or else at `main`.
#[cfg(feature = "simulate")]
#[doc(hidden)]
pub fn program(source: impl AsRef<[u8]>, options: &Options) -> Result<simulate::Program, Error> {
    pipeline::program(&Source::decode(source.as_ref(), &options.filename), options)
}

/// Every rule, in the order of the stages.
///
/// ```
/// let optional = lowerdeck::rules().into_iter().filter(|rule| rule.optional);
/// let mut options = lowerdeck::Options::default();
/// options.disabled_rules = optional.map(|rule| rule.id.to_owned()).collect();
/// let source = "define i32 @f(i32 %x) {\n  %r = add i32 %x, 0\n  ret i32 %r\n}";
/// assert!(lowerdeck::optimize(source, &options)?.text.contains("add i32 %x, 0"));
/// # Ok::<(), lowerdeck::Error>(())
/// ```
pub fn rules() -> Vec<RuleInfo> {
    let folds: prelude::HashMap<_, _> = optimize::folds().map(|fold| (fold.rule.id, (fold.shape, fold.when))).collect();
    let describe = |(stage, rule): (_, &trace::Rule)| {
        let (shape, when) = folds.get(rule.id).copied().unzip();
        RuleInfo { id: rule.id, stage, summary: rule.summary, optional: rule.optional, shape, when }
    };
    let rules = pipeline::all_rules().into_iter();
    #[cfg(feature = "c")]
    let rules = c::rules().chain(rules);
    rules.map(describe).collect()
}

/// Property tests run the same cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
