//! The engine of `instcombine`, which rewrites single instructions until no rule applies.
//!
//! It sweeps the reachable blocks with definitions first, looking at what a rewrite builds at once, so one sweep does
//! nearly everything; it sweeps again while anything changes. Fuel in proportion to the body bounds the whole.

use super::rules::FAMILIES;
use super::rules::equations::Equation;
use super::site::{Change, Site};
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
    fn has_root(&self, op: Op, names: &[&str]) -> bool {
        let is_named = |root: &str| names.iter().any(|name| wildcard::matches(root, name));
        match self.action {
            Action::Code(_) => self.roots.split_ascii_whitespace().any(is_named),
            Action::Equation(equation) => equation.has_root(op),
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
    folds: Vec<&'static Fold>,
}

#[derive(Default)]
pub struct Combiner {
    wishes: Wishes,
    by_opcode: Vec<Option<Rc<Candidates>>>,
    by_callee: HashMap<GlobalId, Rc<Candidates>>,
    pending: Vec<Inst>,
    /// The folds that the latest sweep tried in vain, each with the clause that failed.
    declined: Vec<(Inst, &'static Fold, &'static str)>,
}

impl Combiner {
    /// On the way to machine code, branches on constants are folded too.
    pub fn run(&mut self, editor: &mut Editor, flow: &mut ControlFlow, wishes: Wishes) {
        self.wishes = wishes;
        editor.is_compiling = wishes.is_compiling;
        self.by_opcode.resize(Op::ALL.len(), None);
        let mut fuel = FUEL * editor.body.insts.len();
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
            if !(wishes.is_compiling && branches::simplify(editor, flow) || has_changed) {
                break;
            }
        }
        self.explain_declined(editor);
    }

    fn candidates(&mut self, editor: &Editor, inst: Inst) -> Rc<Candidates> {
        let op = editor.body[inst].op;
        let gather = |name: String, names: &[&str]| {
            let is_wanted = |fold: &&Fold| {
                editor.recorder.allows(&fold.rule) && (fold.effort.is_some() || !self.wishes.is_compiling)
            };
            let folds = folds().filter(is_wanted).filter(|fold| fold.has_root(op, names)).collect();
            Rc::new(Candidates { name, is_intrinsic: names.contains(&"intrinsic"), folds })
        };
        if op == Op::Call
            && let Some((callee, intrinsic)) = editor.callee(inst).zip(editor.intrinsic(inst))
        {
            let found = self.by_callee.entry(callee).or_insert_with(|| {
                let name = if intrinsic.is_checked() {
                    intrinsic.word().to_owned()
                } else {
                    editor.module.global_name(callee)["llvm.".len()..].to_owned()
                };
                gather(name.clone(), &[&format!("@{name}"), "intrinsic"])
            });
            return found.clone();
        }
        self.by_opcode[op as usize].get_or_insert_with(|| gather(op.word().to_owned(), &[op.word()])).clone()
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
        if op.is_terminator() && !op.is_call() {
            return false;
        }
        let candidates = self.candidates(editor, inst);
        // What a rewrite's sentence mentions, as it is before the rewrite.
        let inputs = editor.recorder.is_on().then(|| editor.inputs(inst));
        let is_strict = candidates.is_intrinsic && editor.is_strict(inst);
        for &fold in candidates.folds.iter().filter(|fold| fold.effort <= Some(self.wishes.effort)) {
            let mut site = Site::new(editor, flow, inst, &candidates.name);
            let change = if is_strict { site.decline("it is not `strictfp`") } else { fold.apply(&mut site) };
            let failed = site.failed.get();
            if let Some(revisit) = site.conclude(fold, change, inputs.as_deref().unwrap_or_default()) {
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
