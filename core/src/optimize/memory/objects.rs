//! Which object each pointer points into, and which objects have had their addresses let out.

use super::Touches;
use crate::ir::{Attr, GlobalKind, Inst, Op, Value};
use crate::optimize::Editor;
use crate::prelude::*;
use crate::support::analysis::ControlFlow;

/// A phi is first taken to stay within one object. Each round gives that up where it proved wrong.
const MAX_ROUNDS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A local or a fresh allocation, which did not exist when the function was called.
    Fresh,
    /// A parameter that is the only way to what it points at.
    Exclusive,
    Parameter,
    Variable,
    Constant,
    Unknown,
}

pub struct Objects {
    /// For each instruction, the pointer that it is an offset from.
    roots: Vec<Value>,
    kinds: Vec<Kind>,
    /// Whether code that this function does not see could have the address.
    has_escaped: Vec<bool>,
}

impl Objects {
    pub fn find(editor: &Editor, flow: &ControlFlow, touches: &Touches) -> Self {
        let body = &*editor.body;
        let insts = body.insts_in(&flow.order);
        let count = body.insts.len();
        let mut objects =
            Self { roots: Vec::new(), kinds: vec![Kind::Unknown; count], has_escaped: vec![false; count] };
        objects.find_roots(editor, &insts);
        for &param in &body.params {
            let is_exclusive = |&attr: &Attr| editor.module.has_attr(editor.attributes_of(param.into())[0], attr);
            let is_exclusive = [Attr::NoAlias, Attr::ByVal].iter().any(is_exclusive);
            objects.kinds[param.index()] = if is_exclusive { Kind::Exclusive } else { Kind::Parameter };
        }
        for &inst in &insts {
            if body[inst].op == Op::Alloca || touches.behaviour(inst).allocates {
                objects.kinds[inst.index()] = Kind::Fresh;
            }
            objects.note_escapes(editor, touches, inst);
        }
        // A second return may find any local as a later call left it.
        if insts.iter().any(|&inst| body[inst].op.is_call() && editor.returns_twice(inst)) {
            objects.has_escaped.fill(true);
        }
        objects
    }

    fn find_roots(&mut self, editor: &Editor, insts: &[Inst]) {
        let body = &*editor.body;
        let mut is_mixed = vec![false; body.insts.len()];
        for round in 0..=MAX_ROUNDS {
            self.roots = body.insts.keys().map(Value::from).collect();
            let mut is_seen = vec![false; body.insts.len()];
            let mut merges = Vec::new();
            for &inst in insts.iter().filter(|&&inst| editor.module.types.is_pointer(body[inst].ty)) {
                let source = match body[inst].op {
                    Op::GetElementPtr | Op::BitCast => Some(body.operands(inst)[0]),
                    Op::Phi | Op::Select if round < MAX_ROUNDS && !is_mixed[inst.index()] => {
                        merges.push(inst);
                        let is_ready = |input: &Value| {
                            editor.home(*input).is_none() || input.inst().is_some_and(|own| is_seen[own.index()])
                        };
                        choices(editor, inst).find(is_ready)
                    }
                    _ => None,
                };
                self.roots[inst.index()] = source.map_or(inst.into(), |source| self.root(editor, source));
                is_seen[inst.index()] = true;
            }
            merges.retain(|&merge| {
                choices(editor, merge).any(|input| self.root(editor, input) != self.roots[merge.index()])
            });
            if merges.is_empty() {
                break;
            }
            merges.iter().for_each(|merge| is_mixed[merge.index()] = true);
        }
    }

    fn note_escapes(&mut self, editor: &Editor, touches: &Touches, inst: Inst) {
        let data = &editor.body[inst];
        for (place, &operand) in editor.body.operands(inst).iter().enumerate() {
            let Some(root) = operand.inst().and_then(|own| self.roots[own.index()].inst()) else { continue };
            let is_contained = match data.op {
                Op::Load | Op::ICmp => true,
                Op::Store => place == 1,
                Op::AtomicRmw | Op::CmpXchg => place == 0,
                op if op.is_call() => {
                    (1..=32).contains(&place) && touches.behaviour(inst).borrowed >> (place - 1) & 1 != 0
                }
                _ => self.roots[inst.index()] == root.into() && inst != root,
            };
            self.has_escaped[root.index()] |= !is_contained;
        }
    }

    pub fn root(&self, editor: &Editor, mut pointer: Value) -> Value {
        // What a pass has made since is a step or two from something that is known.
        loop {
            let Some(inst) = pointer.inst() else { return editor.underlying(pointer).0 };
            match self.roots.get(inst.index()) {
                Some(&root) => return root,
                None if editor.body[inst].op == Op::GetElementPtr => pointer = editor.body.operands(inst)[0],
                None => return pointer,
            }
        }
    }

    pub fn kind(&self, editor: &Editor, root: Value) -> Kind {
        if let Some(inst) = root.inst() {
            return self.kinds.get(inst.index()).copied().unwrap_or(Kind::Unknown);
        }
        match editor.module.as_global(root).map(|global| &editor.module.globals[global].kind) {
            Some(GlobalKind::Variable { constant: true, .. }) => Kind::Constant,
            Some(GlobalKind::Variable { .. }) => Kind::Variable,
            _ => Kind::Unknown,
        }
    }

    pub fn has_escaped(&self, root: Inst) -> bool {
        self.has_escaped.get(root.index()).is_none_or(|&has_escaped| has_escaped)
    }

    /// Whether only pointers with this root can reach the object.
    pub fn is_private(&self, root: Value) -> bool {
        root.inst().is_some_and(|inst| {
            !self.has_escaped(inst) && matches!(self.kinds[inst.index()], Kind::Fresh | Kind::Exclusive)
        })
    }

    pub fn may_be_same(&self, editor: &Editor, a: Value, b: Value) -> bool {
        use Kind::*;
        if a == b {
            return true;
        }
        match [a, b].map(|root| self.kind(editor, root)) {
            [Unknown, _] | [_, Unknown] => !self.is_private(a) && !self.is_private(b),
            [Fresh | Exclusive, _] | [_, Fresh | Exclusive] => false,
            [Parameter, _] | [_, Parameter] => true,
            _ => false,
        }
    }
}

/// The values that a phi or a select chooses from.
fn choices(editor: &Editor, merge: Inst) -> impl Iterator<Item = Value> {
    let skipped = usize::from(editor.body[merge].op == Op::Select);
    editor.body.operands(merge)[skipped..].iter().copied().filter(|operand| operand.block().is_none())
}
