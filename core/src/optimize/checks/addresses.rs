//! Whether a pointer can be null or misaligned, followed through the phis of loops. Checked languages ask both often.

use crate::ir::{Attr, Flags, IntPredicate, Op, Value};
use crate::optimize::Editor;
use crate::prelude::*;
use crate::support::Align;

/// How many pointers one question looks at.
const MAX_POINTERS: usize = 24;

/// The pointers that this one is made from by steps and choices, if every step passes a test.
fn sources(editor: &Editor, pointer: Value, allows: impl Fn(Value, u64) -> bool) -> Option<Vec<Value>> {
    let mut seen = vec![pointer];
    let mut found = Vec::new();
    for place in 0..=MAX_POINTERS {
        let Some(&pointer) = seen.get(place) else { return Some(found) };
        let earlier: SmallVec<[Value; 4]> = match pointer.inst().map(|inst| (inst, editor.body[inst].op)) {
            Some((phi, Op::Phi)) => editor.body.incoming(phi).take(MAX_POINTERS + 1).map(|entry| entry.0).collect(),
            Some((select, Op::Select)) => editor.body.operands(select)[1..].into(),
            _ if let Some((base, offset, stride)) = editor.step_back(pointer) => {
                need(allows(pointer, offset as u64 | stride))?;
                smallvec![base]
            }
            _ => {
                found.push(pointer);
                continue;
            }
        };
        need(earlier.len() <= MAX_POINTERS)?;
        for pointer in earlier.into_iter().map(|pointer| editor.resolve(pointer)) {
            if !seen.contains(&pointer) {
                seen.push(pointer);
            }
        }
    }
    None
}

/// What a test for equality with zero asks about, and why the answer is known.
pub enum Answer {
    NotNull { pointer: Value, sources: Vec<Value> },
    Aligned { pointer: Value, sources: Vec<Value>, bytes: u64 },
}

impl Answer {
    pub fn of(editor: &Editor, tested: Value) -> Option<Self> {
        if editor.module.types.is_pointer(editor.type_of(tested)) {
            return Self::not_null(editor, tested);
        }
        let [address, mask] = editor.defined_by(tested, Op::And)?;
        let [pointer] = editor.defined_by(address, Op::PtrToInt)?;
        let bytes = editor.module.as_unsigned(mask)?.checked_add(1)?.checked_next_power_of_two()?;
        let sources = sources(editor, pointer, |_, offsets| offsets.is_multiple_of(bytes))?;
        need(sources.iter().all(|&source| editor.alignment(source) >= Align::of(bytes)))?;
        Some(Self::Aligned { pointer, sources, bytes })
    }

    fn not_null(editor: &Editor, pointer: Value) -> Option<Self> {
        need(!editor.is_null_valid(pointer))?;
        let sources = sources(editor, pointer, |step, _| editor.flags_of(step).contains(Flags::INBOUNDS))?;
        let is_object = |&source: &Value| {
            let has = |attr| editor.attributes_of(source).into_iter().any(|set| editor.module.has_attr(set, attr));
            editor.defined_by::<1>(source, Op::Alloca).is_some()
                || source.inst().is_some_and(|load| editor.has_attachment(load, "nonnull"))
                || has(Attr::NonNull)
                || has(Attr::Dereferenceable)
        };
        need(sources.iter().all(is_object))?;
        Some(Self::NotNull { pointer, sources })
    }

    pub fn holds(&self, predicate: IntPredicate) -> bool {
        matches!(self, Self::Aligned { .. }) == (predicate == IntPredicate::Eq)
    }

    pub fn reason(&self, editor: &Editor) -> String {
        let (Self::NotNull { pointer, sources } | Self::Aligned { pointer, sources, .. }) = self;
        let pointer = editor.show(*pointer);
        let sources = list(sources.iter().map(|&source| editor.show(source)));
        match self {
            Self::NotNull { .. } => format!("{pointer} stays within what {sources} points at, which is not null"),
            Self::Aligned { bytes, .. } => {
                format!("{pointer} is a multiple of {bytes} bytes from {sources}, which is aligned to that")
            }
        }
    }
}
