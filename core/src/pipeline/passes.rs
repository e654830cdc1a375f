//! The table of stages.

use super::schedule::{IrPass, SCHEDULE};
use crate::codegen::dag::{self, Dag};
use crate::codegen::lower::{self, Input};
use crate::codegen::{emit, frame, legalize, placement, regalloc, regbank, select, sink};
use crate::machine::{Appender, Context, Isa, Selector};
use crate::mir::Form::{self, Allocated, Banked, Encoded, Final, Generic, Ir, Legal, Placed, Selected};
use crate::optimize::{self, Effort};
use crate::prelude::*;
use crate::target::TARGETS;
#[cfg(feature = "wasm32")]
use crate::target::wasm32;
use crate::trace::{self, Rule, rules};

rules! {
    required READ = "parse", "The text is read and checked against the rules of LLVM IR.";
}

type FromIr = dyn FnMut(Input, &mut Context, &mut Dag) -> Result;
type OnDag = dyn FnMut(&mut Context, &mut Dag) -> Result;

/// A stage at work on one module, with the buffers that it keeps. Each kind is handed only what it works on.
pub enum Runner {
    Read,
    OnIr(IrPass),
    FromIr(Box<FromIr>),
    OnDag(Box<OnDag>),
    OnCode(Box<dyn FnMut(&mut Context) -> Result>),
}

fn on_dag<State: Default + 'static>(run: fn(&mut State, &mut Context, &mut Dag) -> Result) -> Runner {
    let mut state = State::default();
    Runner::OnDag(Box::new(move |cx, dag| run(&mut state, cx, dag)))
}

fn on_code<State: Default + 'static>(run: fn(&mut State, &mut Context) -> Result) -> Runner {
    let mut state = State::default();
    Runner::OnCode(Box::new(move |cx| run(&mut state, cx)))
}

fn stateless(run: fn(&mut Context) -> Result) -> Runner {
    Runner::OnCode(Box::new(run))
}

fn translator() -> Runner {
    let mut buffers = lower::Buffers::default();
    Runner::FromIr(Box::new(move |input, cx, _| lower::translate(&mut Appender(cx), input, &mut buffers)))
}

/// The same translation, into graphs.
fn dag_builder() -> Runner {
    let mut buffers = lower::Buffers::default();
    let mut own = dag::build::Buffers::default();
    Runner::FromIr(Box::new(move |input, cx, dag| {
        let mut builder = dag::build::DagBuilder::new(cx, dag, &mut own);
        lower::translate(&mut builder, input, &mut buffers)?;
        builder.finish();
        Ok(())
    }))
}

pub struct Pass {
    pub id: &'static str,
    pub title: &'static str,
    pub start: fn() -> Runner,
    /// The least effort at which it runs.
    pub effort: Effort,
    /// Whether a trace leaves it out when it changes nothing.
    pub is_quiet: bool,
    pub needs: Form,
    pub gives: Form,
    /// The rule for the changes that need no explanation of their own.
    pub routine: &'static Rule,
    pub rules: &'static [&'static [&'static Rule]],
}

impl Pass {
    pub const fn new(id: &'static str, title: &'static str, start: fn() -> Runner) -> Self {
        Self {
            id,
            title,
            start,
            effort: Effort::Least,
            is_quiet: false,
            needs: Ir,
            gives: Ir,
            routine: &READ,
            rules: &[],
        }
    }

    pub const fn from(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    pub const fn again(self, id: &'static str) -> Self {
        Self { id, effort: Effort::Full, rules: &[], ..self.quiet() }
    }

    pub const fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// The id without the number of a repeat.
    pub fn name(&self) -> &'static str {
        self.id.split('.').next().unwrap_or(self.id)
    }

    pub fn is_on_ir(&self) -> bool {
        self.gives == Ir
    }

    const fn turns(self, needs: Form, gives: Form) -> Self {
        Self { needs, gives, ..self }
    }

    pub const fn explains(self, routine: &'static Rule, rules: &'static [&'static [&'static Rule]]) -> Self {
        Self { routine, rules, ..self }
    }
}

pub const PARSE: Pass = Pass { rules: &[RULES, trace::RULES], ..Pass::new("parse", "Input", || Runner::Read) };

#[rustfmt::skip]
static TRANSLATOR: &[Pass] = &[
    Pass::new("irtranslator", "Translate", translator)
        .turns(Ir, Generic).explains(&lower::TRANSLATE, lower::RULE_GROUPS),
];

#[rustfmt::skip]
static DAG_PASSES: &[Pass] = &[
    Pass::new("dag-build", "DAG", dag_builder)
        .turns(Ir, Form::Dag).explains(&dag::build::NODE, &[dag::build::RULES]),
    Pass::new("dag-combine", "DAG combine", || on_dag(dag::combine::Combiner::run))
        .turns(Form::Dag, Form::Dag).explains(&dag::combine::REWIRE, dag::combine::RULE_GROUPS),
    Pass::new("dag-schedule", "Schedule", || on_dag(dag::schedule::Scheduler::run))
        .turns(Form::Dag, Generic).explains(&dag::schedule::EMIT, &[dag::schedule::RULES]),
];

#[rustfmt::skip]
static SHARED_PASSES: &[Pass] = &[
    Pass::new("legalizer", "Legalise", || on_code(legalize::run))
        .turns(Generic, Legal).explains(&legalize::LEGAL, &[legalize::RULES]),
    Pass::new("machine-sink", "Sink", || on_code(sink::Sinker::run))
        .turns(Legal, Legal).explains(&sink::BLOCK, &[sink::RULES]).from(Effort::Light),
    Pass::new("regbankselect", "Banks", || on_code(regbank::run))
        .turns(Legal, Banked).explains(&regbank::MAP, &[regbank::RULES]),
    Pass::new("instruction-select", "Select", || on_code(select::run))
        .turns(Banked, Selected).explains(&select::KEEP, select::RULE_GROUPS),
];

/// The rest of the way, for a machine with registers.
#[rustfmt::skip]
static REGISTER_PASSES: &[Pass] = &[
    Pass::new("regalloc", "Allocate", || on_code(regalloc::Allocator::run))
        .turns(Selected, Allocated).explains(&regalloc::ASSIGN, &[regalloc::RULES]),
    Pass::new("block-placement", "Place", || stateless(placement::run))
        .turns(Allocated, Placed).explains(&placement::JUMP, placement::RULE_GROUPS),
    Pass::new("prologepilog", "Frame", || stateless(frame::run))
        .turns(Placed, Final).explains(&frame::RESOLVE, &[frame::RULES]),
    Pass::new("emit", "Encode", || on_code(emit::Emitter::run))
        .turns(Final, Encoded).explains(&emit::ENCODE, &[emit::RULES]),
];

/// The rest of the way, for a stack machine.
#[rustfmt::skip]
static STACK_PASSES: &[Pass] = &[
    #[cfg(feature = "wasm32")]
    Pass::new("structure", "Structure", || on_code(wasm32::structure::run))
        .turns(Selected, Placed).explains(&wasm32::structure::OPERANDS, wasm32::structure::RULE_GROUPS),
    #[cfg(feature = "wasm32")]
    Pass::new("stackify", "Stackify", || stateless(wasm32::stackify::run))
        .turns(Placed, Final).explains(&wasm32::stackify::STACK, wasm32::stackify::RULE_GROUPS),
    #[cfg(feature = "wasm32")]
    Pass::new("emit", "Encode", || stateless(wasm32::emit::run))
        .turns(Final, Encoded).explains(&emit::ENCODE, &[]),
];

fn late_passes(isa: &dyn Isa) -> &'static [Pass] {
    // Saying so here lets a build for wasm32 alone leave those stages out.
    let has_registers = cfg!(any(feature = "x86_64", feature = "aarch64", feature = "armv7", feature = "riscv"));
    if has_registers && isa.with_registers().is_some() { REGISTER_PASSES } else { STACK_PASSES }
}

pub fn all_passes(isa: &dyn Isa, selector: Selector) -> impl Iterator<Item = &'static Pass> + use<> {
    let lowering = if selector == Selector::Dag { DAG_PASSES } else { TRANSLATOR };
    SCHEDULE.iter().chain(lowering).chain(SHARED_PASSES).chain(late_passes(isa))
}

/// The most that is done to any function at an optimisation level.
pub fn effort_at(level: u8) -> Effort {
    [Effort::Least, Effort::Light].get(usize::from(level)).copied().unwrap_or(Effort::Full)
}

/// The passes that the settings ask for.
pub fn wanted_passes(cx: &Context) -> Vec<&'static Pass> {
    let most = effort_at(cx.settings.opt_level);
    all_passes(cx.isa, cx.settings.selector).filter(|pass| pass.effort <= most).collect()
}

/// Every rule once, with the id of its stage.
pub fn all_rules() -> Vec<(&'static str, &'static Rule)> {
    let isas = || TARGETS.iter().map(|target| target.isa);
    let early = SCHEDULE.iter().chain(TRANSLATOR).chain(DAG_PASSES).chain(SHARED_PASSES);
    let mut all = Vec::new();
    for pass in early.chain(isas().flat_map(late_passes)) {
        all.extend(pass.rules.iter().copied().flatten().map(|&rule| (pass.id, rule)));
        if pass.id == "instcombine" {
            all.extend(optimize::folds().map(|fold| (pass.id, &fold.rule)));
        }
    }
    all.extend(isas().flat_map(|isa| isa.intrinsic_rules()).map(|row| ("irtranslator", row.1)));
    all.extend(isas().flat_map(|isa| isa.info().rules).map(|&rule| ("legalizer", rule)));
    let banks = isas().filter_map(|isa| isa.info().banks.as_ref());
    all.extend(banks.flat_map(|banks| banks.rules).map(|&rule| ("regbankselect", rule)));
    let hooks = isas().filter_map(|isa| isa.with_registers()).flat_map(|machine| machine.rules());
    all.extend(hooks.copied().flatten().map(|&rule| ("prologepilog", rule)));
    let mut seen = HashSet::default();
    all.retain(|(_, rule)| seen.insert(rule.id));
    all
}
