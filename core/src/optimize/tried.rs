//! Spares the combiner from trying every rule again on an instruction that has not changed since they all failed.
//!
//! Each instruction has a fingerprint, which covers those of its operands, so a change reaches all that depends on it.
//! Two that collide only cost a fold.

use super::Editor;
use crate::ir::{Inst, Op, hash};
use crate::prelude::*;

#[derive(Default)]
pub struct Tried {
    fingerprints: Vec<u32>,
    /// Whether the control flow may have changed since the last sweep, and with it what a comparison can know.
    pub has_new_surroundings: bool,
}

impl Tried {
    pub fn clear(&mut self) {
        self.fingerprints.clear();
    }

    pub fn forget(&mut self, inst: Inst) {
        self.fingerprints.get_mut(inst.index()).into_iter().for_each(|own| *own = 0);
    }

    /// Takes the instruction as tried from now on.
    pub fn is_worth_trying(&mut self, editor: &Editor, inst: Inst) -> bool {
        if self.fingerprints.len() <= inst.index() {
            self.fingerprints.resize(editor.body.insts.len(), 0);
        }
        let data = &editor.body[inst];
        let mut fingerprint = hash(&(data.op, data.flags, editor.use_count(inst.into())));
        for &operand in editor.body.operands(inst) {
            // Going round a loop, a phi's would never settle.
            let source = operand.inst().filter(|_| data.op != Op::Phi);
            let inner = source.and_then(|source| self.fingerprints.get(source.index()));
            fingerprint = hash(&(fingerprint, operand, inner.copied().unwrap_or(0)));
        }
        let has_changed = core::mem::replace(&mut self.fingerprints[inst.index()], fingerprint) != fingerprint;
        // The rules for calls read the instructions around them.
        has_changed || data.op.is_call() || data.op == Op::ICmp && self.has_new_surroundings
    }
}
