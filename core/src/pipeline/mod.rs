//! The stages in order, and the driver that takes each function through them.
//!
//! The driver does the timing, the snapshots and the verification. Stages do none of it.

mod configure;
mod driver;
mod flow;
mod front;
mod ir_listing;
mod listing;
mod session;

pub use driver::{Clock, Work};
pub use front::{Front, IrPass};
pub use session::{Request, Session};

use crate::mir::verify::Form::{self, *};
use crate::options::Selector;
use crate::prelude::*;
use crate::target::{Machine, TARGETS, Target};
use crate::trace::{Rule, rules};
use crate::{combine, dag, emit, frame, legalize, lower, placement, regalloc, regbank, select, sink};

rules! {
    required READ = "parse", "The text is read and checked against the rules of LLVM IR.";
}

pub struct Pass {
    pub id: &'static str,
    pub title: &'static str,
    pub run: fn(&mut Work) -> Result,
    /// Whether `-O0` leaves it out.
    pub optimizes: bool,
    pub needs: Form,
    pub gives: Form,
    /// The rule for the changes that need no explanation of their own.
    pub routine: &'static Rule,
    pub rules: &'static [&'static [&'static Rule]],
}

impl Pass {
    pub const fn new(id: &'static str, title: &'static str, run: fn(&mut Work) -> Result) -> Self {
        Self { id, title, run, optimizes: false, needs: Ir, gives: Ir, routine: &READ, rules: &[] }
    }

    pub const fn optimizing(self) -> Self {
        Self { optimizes: true, ..self }
    }

    pub const fn turns(self, needs: Form, gives: Form) -> Self {
        Self { needs, gives, ..self }
    }

    pub const fn explains(self, routine: &'static Rule, rules: &'static [&'static [&'static Rule]]) -> Self {
        Self { routine, rules, ..self }
    }
}

pub static PARSE: Pass =
    Pass::new("parse", "Input", |work| work.on_ir(None)).explains(&READ, &[RULES, crate::trace::RULES]);

/// In the order of [`IrPass`].
#[rustfmt::skip]
static IR_PASSES: [Pass; 2] = [
    Pass::new("mem2reg", "Promote", |work| work.on_ir(Some(IrPass::Mem2Reg))).explains(&combine::RENAME, combine::MEM2REG_RULES).optimizing(),
    Pass::new("instcombine", "Combine", |work| work.on_ir(Some(IrPass::InstCombine))).explains(&combine::RENAME, combine::RULE_GROUPS).optimizing(),
];

#[rustfmt::skip]
static TRANSLATOR: &[Pass] = &[
    Pass::new("irtranslator", "Translate", |work| work.translate())
        .turns(Ir, Generic).explains(&lower::TRANSLATE, lower::RULE_GROUPS),
];

#[rustfmt::skip]
static DAG_PASSES: &[Pass] = &[
    Pass::new("dag-build", "DAG", |work| work.build_dag())
        .turns(Ir, Dag).explains(&dag::build::NODE, &[dag::build::RULES]),
    Pass::new("dag-combine", "DAG combine", |work| work.dag_combiner.run(&mut work.cx, &mut work.dag))
        .turns(Dag, Dag).explains(&dag::combine::REWIRE, dag::combine::RULE_GROUPS),
    Pass::new("dag-schedule", "Schedule", |work| work.scheduler.run(&mut work.cx, &mut work.dag))
        .turns(Dag, Generic).explains(&dag::schedule::EMIT, &[dag::schedule::RULES]),
];

#[rustfmt::skip]
static SHARED_PASSES: &[Pass] = &[
    Pass::new("legalizer", "Legalise", |work| legalize::run(&mut work.cx, &mut work.legalizer))
        .turns(Generic, Legal).explains(&legalize::LEGAL, &[legalize::RULES]),
    Pass::new("machine-sink", "Sink", |work| work.sinker.run(&mut work.cx))
        .turns(Legal, Legal).explains(&sink::BLOCK, &[sink::RULES]).optimizing(),
    Pass::new("regbankselect", "Banks", |work| regbank::run(&mut work.cx, &mut work.shape))
        .turns(Legal, Banked).explains(&regbank::MAP, &[regbank::RULES]),
    Pass::new("instruction-select", "Select", |work| select::run(&mut work.cx, &mut work.selector, &mut work.shape))
        .turns(Banked, Selected).explains(&select::KEEP, select::RULE_GROUPS),
];

/// The rest of the way, for a target with physical registers.
#[rustfmt::skip]
pub static REGISTER_PASSES: &[Pass] = &[
    Pass::new("regalloc", "Allocate", |work| work.allocator.run(machine(work.cx.target)?, &mut work.cx, &mut work.shape))
        .turns(Selected, Allocated).explains(&regalloc::ASSIGN, &[regalloc::RULES]),
    Pass::new("block-placement", "Place", |work| placement::run(machine(work.cx.target)?, &mut work.cx))
        .turns(Allocated, Placed).explains(&placement::JUMP, &[placement::RULES]),
    Pass::new("prologepilog", "Frame", |work| frame::run(machine(work.cx.target)?, &mut work.cx))
        .turns(Placed, Final).explains(&frame::RESOLVE, &[frame::RULES]),
    Pass::new("emit", "Encode", |work| emit::run(machine(work.cx.target)?, &mut work.cx, &mut work.encoded))
        .turns(Final, Encoded).explains(&emit::ENCODE, &[emit::RULES]),
];

fn machine(target: &'static dyn Target) -> Result<&'static dyn Machine> {
    target.machine().ok_or_else(|| Diagnostic::internal("this stage needs a target with registers"))
}

pub fn passes(target: &dyn Target, selector: Selector) -> impl Iterator<Item = &'static Pass> + use<> {
    let lowering = if selector == Selector::Dag { DAG_PASSES } else { TRANSLATOR };
    [&PARSE].into_iter().chain(&IR_PASSES).chain(lowering).chain(SHARED_PASSES).chain(target.info().late_passes)
}

/// The passes that these settings ask for.
fn wanted_passes(cx: &crate::mir::Context) -> Vec<&'static Pass> {
    let is_wanted = |pass: &&Pass| cx.optimizes() || !pass.optimizes;
    passes(cx.target, cx.settings.selector).filter(is_wanted).collect()
}

/// Every rule once, with the id of its stage.
pub fn all_rules() -> Vec<(&'static str, &'static Rule)> {
    let early = [&PARSE].into_iter().chain(&IR_PASSES).chain(TRANSLATOR).chain(DAG_PASSES).chain(SHARED_PASSES);
    let of_passes = early.chain(TARGETS.iter().flat_map(|target| target.info().late_passes)).flat_map(|pass| {
        let folds = combine::folds().filter(|_| pass.id == IrPass::InstCombine.stage().id).map(|fold| &fold.rule);
        pass.rules.iter().copied().flatten().copied().chain(folds).map(|rule| (pass.id, rule))
    });
    let of_targets = TARGETS.iter().flat_map(|target| target.info().rules).map(|&rule| ("legalizer", rule));
    let banks = TARGETS.iter().filter_map(|target| target.info().banks.as_ref());
    let of_banks = banks.flat_map(|banks| banks.rules).map(|&rule| ("regbankselect", rule));
    let hooks = TARGETS.iter().filter_map(|target| target.machine()).flat_map(|machine| machine.rules());
    let of_machines = hooks.copied().flatten().map(|&rule| ("prologepilog", rule));
    let mut seen = HashSet::default();
    of_passes.chain(of_targets).chain(of_banks).chain(of_machines).filter(|entry| seen.insert(entry.1.id)).collect()
}
