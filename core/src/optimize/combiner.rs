//! The engine of `instcombine`, which rewrites single instructions until no rule applies.
//!
//! It sweeps the reachable blocks with definitions first, looking at what a rewrite builds at once, so one sweep does
//! nearly everything; it sweeps again while anything changes. Fuel in proportion to the body bounds the whole.

use super::rules::FAMILIES;
use super::rules::equations::{Equation, Sieve, operand_kinds};
use super::site::{Change, Site};
use super::tried::Tried;
use super::{Editor, Effort, Wishes, branches, surgery};
use crate::ir::{Block, Flags, GlobalId, Inst, Op};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::support::wildcard;
use crate::trace::{Rule, rules};
use alloc::rc::Rc;

rules! {
    required RENAME = "combine.operands", "The instruction now names the values that replaced its operands.";
    required DECLINED = "combine.declined", "On request, a call that was left alone says which condition failed.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, branches::RULES, surgery::RULES];

const MAX_SWEEPS: usize = 12;
/// How many rewrites each instruction of the input pays for.
const FUEL: usize = 64;

/// A rule of the combiner. It matches first and builds second; whatever it built is dropped if it gives `None`.
pub struct Fold {
    pub rule: Rule,
    /// What it looks at, separated by spaces: opcodes, and intrinsics as `@name` without `llvm.`, where `*` is any text
    /// and `#` any digits.
    pub roots: &'static str,
    pub shape: &'static str,
    /// What must hold, as a clause. In it, `a`, `b`... are the operands in order and `W` is the width of a lane;
    /// explanations put the actual values in their place.
    pub when: &'static str,
    /// The least effort at which it is tried on the way to machine code; `None` if it only helps a later optimiser.
    pub effort: Option<Effort>,
    pub(super) action: Action,
}

pub(super) enum Action {
    Code(fn(&mut Site) -> Option<Change>),
    /// It has its own root.
    Equation(&'static Equation),
}

impl Fold {
    fn sieve(&self) -> Sieve {
        match self.action {
            Action::Code(_) => Sieve::OPEN,
            Action::Equation(equation) => equation.sieve(),
        }
    }

    fn apply(&self, site: &mut Site) -> Option<Change> {
        match self.action {
            Action::Code(apply) => apply(site),
            Action::Equation(equation) => equation.apply(site, self.rule.summary),
        }
    }
}

pub fn folds() -> impl Iterator<Item = &'static Fold> {
    FAMILIES.iter().copied().flatten()
}

/// The rules that one kind of instruction meets, and the name that they know it by.
struct Candidates {
    name: String,
    is_intrinsic: bool,
    folds: Vec<(&'static Fold, Sieve)>,
}

#[derive(Default)]
pub struct Combiner {
    wishes: Wishes,
    /// Each fold that may be used, once for each of its roots.
    roots: Vec<(&'static str, &'static Fold)>,
    by_opcode: Vec<Option<Rc<Candidates>>>,
    by_callee: HashMap<GlobalId, Rc<Candidates>>,
    pending: Vec<Inst>,
    tried: Tried,
    /// The folds that the latest sweep tried in vain, each with the clause that failed.
    declined: Vec<(Inst, &'static Fold, &'static str)>,
}

impl Combiner {
    pub fn forget_body(&mut self) {
        self.tried.clear();
    }

    /// On the way to machine code, branches on constants are folded too.
    pub fn run(&mut self, editor: &mut Editor, flow: &mut ControlFlow, wishes: Wishes) {
        self.wishes = wishes;
        editor.is_compiling = wishes.is_compiling;
        self.by_opcode.resize(Op::ALL.len(), None);
        let mut fuel = FUEL * editor.body.insts.len();
        self.tried.has_new_surroundings = true;
        for _ in 0..MAX_SWEEPS {
            editor.begin();
            self.declined.clear();
            for &node in &flow.order {
                let mut next = editor.body.insts_of(Block::from_u32(node)).next();
                while let Some(inst) = next {
                    self.pending.push(inst);
                    while let Some(inst) = self.pending.pop() {
                        if fuel > 0 && self.visit(editor, flow, inst) {
                            fuel -= 1;
                        }
                    }
                    next = editor.body.next_in_place(inst);
                }
            }
            let has_changed = editor.finish();
            self.tried.has_new_surroundings = wishes.is_compiling && branches::simplify(editor, flow);
            if !self.tried.has_new_surroundings && !has_changed {
                break;
            }
        }
        self.explain_declined(editor);
    }

    fn list_roots(&mut self, editor: &Editor) {
        let is_useful = |fold: &Fold| fold.effort.is_some() || !self.wishes.is_compiling;
        for fold in folds().filter(|fold| editor.recorder.allows(&fold.rule) && is_useful(fold)) {
            match fold.action {
                Action::Code(_) => self.roots.extend(fold.roots.split_ascii_whitespace().map(|root| (root, fold))),
                Action::Equation(equation) => self.roots.extend(equation.roots().iter().map(|op| (op.word(), fold))),
            }
        }
    }

    fn candidates(&mut self, editor: &Editor, inst: Inst) -> Rc<Candidates> {
        if self.roots.is_empty() {
            self.list_roots(editor);
        }
        let op = editor.body[inst].op;
        let gather = |name: String, is_intrinsic: bool| {
            let is_named = |root: &str| match root.strip_prefix('@') {
                Some(pattern) => is_intrinsic && wildcard::matches(pattern, &name),
                None => root == if is_intrinsic { "intrinsic" } else { &name },
            };
            let named = self.roots.iter().filter(|entry| is_named(entry.0));
            let mut folds: Vec<_> = named.map(|&(_, fold)| (fold, fold.sieve())).collect();
            folds.dedup_by(|a, b| core::ptr::eq(a.0, b.0));
            Rc::new(Candidates { name, is_intrinsic, folds })
        };
        if op == Op::Call
            && let Some((callee, intrinsic)) = editor.callee(inst).zip(editor.intrinsic(inst))
        {
            let found = self.by_callee.entry(callee).or_insert_with(|| match intrinsic.is_checked() {
                true => gather(intrinsic.word().to_owned(), true),
                false => gather(editor.module.global_name(callee)["llvm.".len()..].to_owned(), true),
            });
            return found.clone();
        }
        self.by_opcode[op as usize].get_or_insert_with(|| gather(op.word().to_owned(), false)).clone()
    }

    /// Applies the first rule that fits, and says whether there was one.
    fn visit(&mut self, editor: &mut Editor, flow: &ControlFlow, inst: Inst) -> bool {
        if editor.body[inst].block.is_none() {
            return false;
        }
        editor.refresh(inst);
        if editor.is_dead(inst) {
            editor.erase(inst);
            return false;
        }
        if editor.is_only_a_null_check(inst) {
            editor.body.insts[inst].flags |= Flags::VOLATILE;
        }
        let op = editor.body[inst].op;
        if op.is_terminator() && !op.is_call() || self.wishes.is_repeat && !self.tried.is_worth_trying(editor, inst) {
            return false;
        }
        let candidates = self.candidates(editor, inst);
        // What a rewrite's sentence mentions, as it is before the rewrite.
        let inputs = editor.recorder.is_on().then(|| editor.inputs(inst));
        let is_strict = candidates.is_intrinsic && editor.is_strict(inst);
        let kinds = operand_kinds(editor, inst);
        let mut site = Site::new(editor, flow, inst, &candidates.name);
        for &(fold, sieve) in &candidates.folds {
            if !sieve.passes(kinds) || fold.effort > Some(self.wishes.effort) {
                continue;
            }
            let change = if is_strict { site.decline("it is not `strictfp`") } else { fold.apply(&mut site) };
            let failed = site.failed.take();
            if let Some(revisit) = site.conclude(fold, change, inputs.as_deref().unwrap_or_default()) {
                self.tried.forget(inst);
                self.pending.extend(revisit.into_iter().rev());
                return true;
            }
            if self.wishes.explains_declined {
                // A fold that meets every call or operator is mentioned only if it came close enough to name a clause.
                let is_specific = candidates.is_intrinsic && !fold.roots.ends_with("intrinsic");
                self.declined.extend(failed.or(is_specific.then_some(fold.when)).map(|clause| (inst, fold, clause)));
            }
        }
        false
    }

    fn explain_declined(&mut self, editor: &mut Editor) {
        for (inst, fold, clause) in self.declined.drain(..) {
            if editor.body[inst].block.is_some() {
                editor.explain(&DECLINED, inst, |editor| {
                    let clause = editor.with_values(clause, inst, &editor.inputs(inst));
                    format!("`{}` does not apply: it needs that {clause}.", fold.rule.id)
                });
            }
        }
    }
}
