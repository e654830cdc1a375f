//! What a rule sees: the instruction that it is asked about, and ways to take values apart.

use super::{Editor, Fold};
use crate::ir::{Attribute, Call, Detail, Flags, Inst, Intrinsic, LocalName, Op, Type, Value};
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use core::cell::Cell;

pub enum Change {
    /// The root's result is this value.
    To(Value),
    Deleted,
    /// The root, or something that only it uses, was edited where it stands.
    InPlace,
}

pub struct Site<'s, 'e, 'm> {
    editor: &'s mut Editor<'e, 'm>,
    pub flow: &'s ControlFlow,
    pub root: Inst,
    /// The root's type.
    pub ty: Type,
    /// The opcode, or the intrinsic's name without `llvm.`.
    pub name: &'s str,
    /// The flags that new instructions get, where they can have them.
    pub flags: Flags,
    pub(super) built: SmallVec<[Inst; 4]>,
    pub(super) sentence: Option<String>,
    /// The clause of the rule's condition that does not hold.
    pub(super) failed: Cell<Option<&'static str>>,
}

impl<'e, 'm> core::ops::Deref for Site<'_, 'e, 'm> {
    type Target = Editor<'e, 'm>;

    fn deref(&self) -> &Self::Target {
        self.editor
    }
}

impl core::ops::DerefMut for Site<'_, '_, '_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.editor
    }
}

/// Says why a rule applies, with the actual values. Formatted only while tracing.
macro_rules! because {
    ($site:expr, $($sentence:tt)*) => {
        if $site.recorder.is_on() {
            $site.sentence = Some(format!($($sentence)*));
        }
    };
}
pub(super) use because;

/// One clause of a rule's condition, as a `bool` or an `Option`. If it fails, the rule gives up and the clause, written
/// like [`Fold::when`], is what `-explain-declined` reports.
macro_rules! require {
    ($site:expr, $test:expr, $clause:expr) => {
        match crate::optimize::site::Test::outcome($test) {
            Some(found) => found,
            None => return $site.decline($clause),
        }
    };
}
pub(super) use require;

pub trait Test<T> {
    fn outcome(self) -> Option<T>;
}

impl Test<()> for bool {
    fn outcome(self) -> Option<()> {
        need(self)
    }
}

impl<T> Test<T> for Option<T> {
    fn outcome(self) -> Self {
        self
    }
}

pub fn to(value: Value) -> Option<Change> {
    Some(Change::To(value))
}

impl<'e, 'm> Editor<'e, 'm> {
    /// For a pass that wants the folds' ways to build: what it builds goes before `anchor`.
    pub fn before<'s>(&'s mut self, anchor: Inst, flow: &'s ControlFlow) -> Site<'s, 'e, 'm> {
        Site::new(self, flow, anchor, "")
    }
}

impl<'s, 'e, 'm> Site<'s, 'e, 'm> {
    #[inline]
    pub(super) fn new(editor: &'s mut Editor<'e, 'm>, flow: &'s ControlFlow, root: Inst, name: &'s str) -> Self {
        Self {
            ty: editor.body[root].ty,
            editor,
            flow,
            root,
            name,
            flags: Flags::empty(),
            built: SmallVec::new(),
            sentence: None,
            failed: Cell::new(None),
        }
    }

    pub fn decline<T>(&self, clause: &'static str) -> Option<T> {
        self.failed.set(Some(clause));
        None
    }

    /// Carries out a rule's answer. If it did anything, returns the instructions to look at next.
    #[inline]
    pub(super) fn conclude(
        &mut self,
        fold: &'static Fold,
        change: Option<Change>,
        inputs: &[Value],
    ) -> Option<SmallVec<[Inst; 4]>> {
        // A target intrinsic may be declared with any type, so a rule's result can turn out not to fit.
        let fits = |change: &Change| match *change {
            Change::To(value) => self.type_of(value) == self.ty && self.resolve(value) != self.root.into(),
            _ => true,
        };
        let Some(change) = change.filter(fits) else {
            while let Some(inst) = self.built.pop() {
                self.discard(inst);
            }
            self.flags = Flags::empty();
            self.sentence = None;
            return None;
        };
        Some(self.carry_out(fold, change, inputs))
    }

    fn carry_out(&mut self, fold: &'static Fold, change: Change, inputs: &[Value]) -> SmallVec<[Inst; 4]> {
        let root = self.root;
        let reason = self.sentence.take();
        // What was just built takes the root's name, so there is nothing to equate it with.
        let existing = match change {
            Change::To(value) if !self.built.iter().any(|&inst| value == inst.into()) => Some(value),
            _ => None,
        };
        let origin = self.explain(&fold.rule, root, |editor| {
            let reason = reason.unwrap_or_else(|| {
                format!("Here {}. {}", editor.with_values(fold.when, root, inputs), fold.rule.summary)
            });
            if let Some(value) = existing {
                format!("{reason} So {} is {}.", editor.show(root.into()), editor.show(value))
            } else {
                reason
            }
        });
        let mut revisit = core::mem::take(&mut self.built);
        revisit.iter().chain([&root]).for_each(|&inst| self.body.insts[inst].origin = origin);
        match change {
            Change::InPlace => revisit.push(root),
            Change::Deleted => self.erase(root),
            Change::To(value) => {
                if let Some(heir) = value.inst().filter(|&heir| {
                    revisit.contains(&heir) && matches!(self.body[root].name, Some(LocalName::Named(_)))
                }) {
                    self.body.insts[heir].name = self.body[root].name;
                }
                self.forward(root, value);
                self.erase(root);
            }
        }
        self.touch();
        revisit
    }

    #[inline]
    pub fn args<const N: usize>(&self) -> Option<[Value; N]> {
        self.inputs_of(self.root)
    }

    pub fn op(&self) -> Op {
        self.body[self.root].op
    }

    /// The arguments of a call of the root's own intrinsic.
    pub fn called_alike<const N: usize>(&self, value: Value) -> Option<[Value; N]> {
        self.called(value, self.intrinsic(self.root)?)
    }

    /// Gives new instructions the root's fast-math flags.
    pub fn keep_flags(&mut self) {
        self.flags = self.body[self.root].flags & Flags::FAST;
    }

    /// The lane count of a fixed vector that is small enough to take apart.
    pub fn count(&self, ty: Type) -> Option<u32> {
        self.module.types.lanes(ty).filter(|&(lanes, scalable)| !scalable && lanes <= 128).map(|shape| shape.0)
    }

    pub fn count_of(&self, value: Value) -> Option<u32> {
        self.count(self.type_of(value))
    }

    /// `x`, if this is `fneg x` or a subtraction that means the same.
    pub fn negated(&mut self, value: Value) -> Option<Value> {
        if let Some([inner]) = self.defined_by(value, Op::FNeg) {
            return Some(inner);
        }
        let [zero, inner] = self.defined_by(value, Op::FSub)?;
        let sign = 1 << (self.bits_of(zero) - 1);
        self.splat(zero)
            .filter(|&bits| bits == sign || bits == 0 && self.flags_of(value).contains(Flags::NSZ))
            .map(|_| inner)
    }

    /// The instructions after the root, but for debug info. Few rules need to look far.
    pub fn following(&self) -> impl Iterator<Item = Inst> {
        self.body.following(self.root).filter(|&inst| !self.is_debug(inst)).take(32)
    }

    pub fn preceding(&self) -> impl Iterator<Item = Inst> {
        core::iter::successors(self.body.previous(self.root), |&inst| self.body.previous(inst))
            .filter(|&inst| !self.is_debug(inst))
            .take(32)
    }

    fn is_debug(&self, inst: Inst) -> bool {
        self.body[inst].op == Op::DebugRecord || self.intrinsic(inst) == Some(Intrinsic::Debug)
    }

    /// Replaces some of the root's inputs. It is a change only if one differs.
    pub fn with_inputs(&mut self, inputs: &[(usize, Value)]) -> Option<Change> {
        let root = self.root;
        let skipped = usize::from(self.op().is_call());
        need(inputs.iter().any(|&(index, value)| self.input(root, index) != Some(value)))?;
        need(inputs.iter().all(|&(index, value)| {
            self.input(root, index).is_some_and(|old| self.type_of(old) == self.type_of(value))
        }))?;
        let mut operands: SmallVec<[Value; 8]> = self.body.operands(root).into();
        for &(index, value) in inputs {
            operands[index + skipped] = value;
            self.forget_promises(root, index);
        }
        self.set_operands(root, &operands);
        Some(Change::InPlace)
    }

    /// Swaps the first two inputs if only the first is a constant.
    pub fn constant_last(&mut self) -> Option<Change> {
        let [a, b] = self.args()?;
        need(a.constant().is_some() && b.constant().is_none())?;
        because!(self, "The constant {} goes second, where the other rules look for it.", self.show(a));
        self.with_inputs(&[(0, b), (1, a)])
    }

    pub fn call(&self) -> Option<&Call> {
        self.body.call(self.root)
    }

    /// A call's operand bundles: the tag and the operands of each.
    pub fn bundles(&self, inst: Inst) -> impl Iterator<Item = (&[u8], &[Value])> {
        self.body.call(inst).into_iter().flat_map(move |call| {
            call.bundles.iter().scan(1 + call.argument_count as usize, move |start, &(tag, count)| {
                let first = core::mem::replace(start, *start + count as usize);
                Some((&self.module.names[tag], &self.body.operands(inst)[first..*start]))
            })
        })
    }

    pub fn call_mut(&mut self) -> Option<&mut Call> {
        let Detail::Call(index) = self.body[self.root].detail else { return None };
        self.body.calls.get_mut(index as usize)
    }

    /// Adds an attribute to an argument of the root, or with `None` to its result.
    pub fn annotate(&mut self, argument: Option<usize>, attribute: Attribute) -> Option<Change> {
        let attrs = &self.call()?.attrs;
        let old = argument.map_or(attrs.result, |index| attrs.param(index));
        let new = self.module.with_attr(old, attribute);
        let attrs = &mut self.call_mut()?.attrs;
        *argument.map_or(Some(&mut attrs.result), |index| attrs.params.get_mut(index))? = new;
        Some(Change::InPlace)
    }
}
