//! The engine of `instcombine`, which rewrites calls and intrinsics until no rule applies.
//!
//! It sweeps the reachable blocks with definitions first, looking at what a rewrite builds at once, so one sweep does
//! nearly everything; it sweeps again while anything changes. Fuel in proportion to the body bounds the whole.

use super::rules::FAMILIES;
use super::site::{Change, Site};
use super::{Editor, branches};
use crate::ir::{Block, Flags, GlobalId, Inst, Op};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Rule, rules};
use alloc::rc::Rc;

rules! {
    required RENAME = "combine.operands", "The instruction now names the values that replaced its operands.";
    required DECLINED = "combine.declined", "On request, a call that was left alone says which condition failed.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, branches::RULES];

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
    /// False for one that only helps a later optimiser, and so is skipped on the way to machine code.
    pub helps_code: bool,
    pub(super) apply: fn(&mut Site) -> Option<Change>,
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
    /// Whether machine code comes next. Then control flow is simplified too.
    pub is_compiling: bool,
    pub explains_declined: bool,
    /// Each fold, once for each of its roots.
    roots: Vec<(&'static str, &'static Fold)>,
    by_opcode: Vec<Option<Rc<Candidates>>>,
    by_callee: HashMap<GlobalId, Rc<Candidates>>,
    pending: Vec<Inst>,
    /// The folds that the latest sweep tried in vain, each with the clause that failed.
    declined: Vec<(Inst, &'static Fold, &'static str)>,
}

impl Combiner {
    pub fn run(&mut self, editor: &mut Editor, flow: &mut ControlFlow) {
        if self.by_opcode.is_empty() {
            self.by_opcode.resize(Op::ALL.len(), None);
            let is_wanted =
                |fold: &&Fold| editor.recorder.allows(&fold.rule) && (fold.helps_code || !self.is_compiling);
            let roots = |fold: &'static Fold| fold.roots.split_ascii_whitespace().map(move |root| (root, fold));
            self.roots = folds().filter(is_wanted).flat_map(roots).collect();
        }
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
            if !(self.is_compiling && branches::simplify(editor, flow) || has_changed) {
                break;
            }
        }
        self.explain_declined(editor);
    }

    fn candidates(&mut self, editor: &Editor, inst: Inst) -> Rc<Candidates> {
        let op = editor.body[inst].op;
        let gather = |name: String, names: &[&str]| {
            let is_root = |pattern: &str| names.iter().any(|name| crate::support::wildcard::matches(pattern, name));
            let mut folds: Vec<_> = self.roots.iter().filter(|root| is_root(root.0)).map(|root| root.1).collect();
            folds.dedup_by_key(|fold| fold.rule.id);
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
        let candidates = self.candidates(editor, inst);
        // What a rewrite's sentence mentions, as it is before the rewrite.
        let inputs = editor.recorder.is_on().then(|| editor.inputs(inst));
        let is_strict = candidates.is_intrinsic && editor.is_strict(inst);
        for &fold in &candidates.folds {
            let mut site = Site::new(editor, flow, inst, &candidates.name);
            let change = if is_strict { site.decline("it is not `strictfp`") } else { (fold.apply)(&mut site) };
            let failed = site.failed.get();
            if let Some(revisit) = site.conclude(fold, change, inputs.as_deref().unwrap_or_default()) {
                self.pending.extend(revisit.into_iter().rev());
                return true;
            }
            if self.explains_declined {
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
