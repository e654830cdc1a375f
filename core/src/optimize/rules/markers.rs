//! Calls that mark a place or state a fact.

use super::folds;
use crate::ir::{
    Attachment, Attr, Attribute, Detail, Effect, Flags, Inst, IntPredicate, Intrinsic, Metadata, NodeRef, Op, OpFact,
    Type, Value,
};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;

const RELOCATE: &str = "@experimental.gc.relocate.*";

folds! {
    "marker.stackrestore.unchanged": "@stackrestore", "s = stacksave; stackrestore s => s = stacksave",
        "the stacksave that gives `a` comes right before it",
        "The stack pointer has not moved." => stackrestore_unchanged;
    "marker.stackrestore.overridden": "@stackrestore", "stackrestore a; ...; ret => ...; ret",
        "after the restore to `a`, another restore or an exit follows before the stack is used",
        "Nothing can see the stack pointer before it is set again." => stackrestore_overridden;
    "marker.lifetime.empty": "@lifetime.start", "lifetime.start p; lifetime.end p => nothing",
        "the end of `a` follows with only other markers between, and no sanitizer is on",
        "Nothing happens while the object is live." => lifetime_empty;
    "marker.va.empty": "@va_start @va_copy", "va_start p; va_end p => nothing",
        "the end of `a` follows with only other markers between",
        "The list is never read." => va_empty;
    "marker.assume.redundant": "@assume", "assume(true) => nothing",
        "`a` is known to hold without it, and it has no bundles",
        "It says nothing new." => assume_redundant;
    "marker.assume.split" for_optimisers: "@assume", "assume(x & y) => assume(x); assume(y)",
        "`a` is an and, or a negated or",
        "Separate facts are easier to use." => split_assumption;
    "marker.assume.nonnull" for_optimisers: "@assume", "assume(load p != null) => load p, !nonnull",
        "`a` says that a loaded pointer is not null, and the load always reaches it",
        "The load can carry the fact itself." => mark_load;
    "marker.relocate.unused": RELOCATE, "gc.relocate, unused => nothing",
        "the result, for live value `c`, is unused",
        "Nothing needs the relocated pointer." => |s| s.deleted();
    "marker.relocate.const": RELOCATE, "gc.relocate(null) => null",
        "live value `c`, the derived pointer, is undef or null",
        "The collector does not move what points at nothing." => relocate_const;
    "marker.relocate.nonnull" for_optimisers: RELOCATE, "gc.relocate(p) => nonnull gc.relocate(p)",
        "live value `c`, the derived pointer, is known not to be null",
        "Moving an object leaves its pointers non-null." => relocate_nonnull;
    "marker.guard.merge": "@experimental.guard", "guard(x); guard(y) => guard(x && y)",
        "another guard follows the one on `a` within three harmless instructions",
        "One guard can check both conditions." => merge_guards;
    "marker.invariant-group.nested": "@launder.invariant.group @strip.invariant.group",
        "launder(strip p) => launder(p)",
        "`a` is another of these, through any casts",
        "The outer call makes the inner one needless." => invariant_group_nested;
    "marker.fence.repeat": "fence", "fence; fence => fence",
        "a fence that is at least as strong, in the same scope, is next to it",
        "The other fence already orders everything that this one does." => fence_repeat;
}

fn stackrestore_unchanged(s: &mut Site) -> Option<Change> {
    let save = s.preceding().next().filter(|&save| s.intrinsic(save) == Some(Intrinsic::StackSave))?;
    need(s.args()? == [save.into()]).and_then(|()| s.deleted())
}

fn stackrestore_overridden(s: &mut Site) -> Option<Change> {
    let is_barrier = |&inst: &Inst| {
        s.body[inst].op == Op::Alloca
            || s.body[inst].op.is_terminator()
            || s.body[inst].op == Op::Call
                && (s.effect(inst) == Effect::Acts || s.intrinsic(inst) == Some(Intrinsic::StackSave))
    };
    let next = s.following().find(is_barrier)?;
    need(matches!(s.body[next].op, Op::Ret | Op::Resume) || s.intrinsic(next) == Some(Intrinsic::StackRestore))
        .and_then(|()| s.deleted())
}

fn lifetime_empty(s: &mut Site) -> Option<Change> {
    let is_checked = [Attr::SanitizeAddress, Attr::SanitizeHwAddress, Attr::SanitizeMemory]
        .into_iter()
        .any(|attr| s.module.has_attr(s.own_attributes(), attr));
    require!(s, !is_checked, "no sanitizer watches `a`");
    empty_range(s, &[Intrinsic::LifetimeStart], Intrinsic::LifetimeEnd)
}

fn va_empty(s: &mut Site) -> Option<Change> {
    empty_range(s, &[Intrinsic::VaStart, Intrinsic::VaCopy], Intrinsic::VaEnd)
}

fn assume_redundant(s: &mut Site) -> Option<Change> {
    let condition = bare_condition(s)?;
    require!(s, s.is_known_true(condition), "`a` is known to hold without it");
    s.deleted()
}

fn relocate_const(s: &mut Site) -> Option<Change> {
    let pointer = derived_pointer(s)?;
    if s.is_undef(pointer) { s.becomes_undef() } else { need(s.is_zero(pointer)).and_then(|()| s.becomes_zero()) }
}

fn relocate_nonnull(s: &mut Site) -> Option<Change> {
    let pointer = derived_pointer(s).filter(|_| {
        s.module.types.is_pointer(s.ty) && !s.module.has_attr(s.attributes_of(s.root.into())[0], Attr::NonNull)
    })?;
    need(s.is_nonnull(pointer)).and_then(|()| s.annotate(None, Attribute::Bare(Attr::NonNull)))
}

fn invariant_group_nested(s: &mut Site) -> Option<Change> {
    let [outer] = s.args()?;
    let intrinsic = s.intrinsic(s.root)?;
    let uncast = |s: &Site, pointer| {
        core::iter::successors(Some(s.stripped(pointer)), |&pointer| {
            s.defined_by(pointer, Op::AddrSpaceCast).map(|[source]| s.stripped(source))
        })
        .take(8)
        .last()
    };
    let inner = uncast(s, outer)?;
    let [inner] =
        s.called(inner, Intrinsic::LaunderInvariantGroup).or(s.called(inner, Intrinsic::StripInvariantGroup))?;
    let marked = s.apply(intrinsic, &[uncast(s, inner)?])?;
    to(s.cast(Op::AddrSpaceCast, marked, s.ty)?)
}

fn fence_repeat(s: &mut Site) -> Option<Change> {
    let own = s.body[s.root].access();
    let covers = |other: Inst| {
        let access = s.body[other].access();
        s.body[other].op == Op::Fence
            && access.scope == own.scope
            && access.ordering.zip(own.ordering).is_some_and(|(theirs, own)| theirs.implies(own))
    };
    require!(
        s,
        s.following().take(1).chain(s.preceding().take(1)).any(covers),
        "a fence next to it is at least as strong, in the same scope"
    );
    because!(s, "A fence next to it already orders everything that `{}` does.", own.ordering?);
    s.deleted()
}

fn empty_range(s: &mut Site, starts: &[Intrinsic], end: Intrinsic) -> Option<Change> {
    let object = s.stripped(s.args::<1>()?[0]);
    let is_about = |inst: Inst, index| s.input(inst, index).is_some_and(|other| s.stripped(other) == object);
    let is_unrelated = |inst: Inst| {
        s.intrinsic(inst).is_some_and(|marker| marker == end || starts.contains(&marker))
            && !is_about(inst, 0)
            && !is_about(inst, 1)
    };
    let last = s
        .following()
        .find(|&inst| !is_unrelated(inst) && s.effect(inst) != Effect::Pure)
        .filter(|&last| s.intrinsic(last) == Some(end) && is_about(last, 0));
    let last = require!(s, last, "the end of `a` follows with only other markers between");
    s.erase(last);
    s.deleted()
}

/// The condition of an `assume` that says nothing else.
fn bare_condition(s: &Site) -> Option<Value> {
    require!(s, s.call()?.bundles.is_empty(), "it has no operand bundles");
    s.input(s.root, 0)
}

fn split_assumption(s: &mut Site) -> Option<Change> {
    let condition = bare_condition(s)?;
    let parts = |s: &Site, value: Value, op: Op| {
        let short_circuit = s.defined_by(value, Op::Select).and_then(|[x, a, b]| {
            if op == Op::And { s.is_zero(b).then_some([x, a]) } else { s.is_all_ones(a).then_some([x, b]) }
        });
        s.defined_by(value, op).or(short_circuit)
    };
    let negated = s
        .defined_by(condition, Op::Xor)
        .filter(|&[_, ones]| s.is_all_ones(ones))
        .and_then(|[inner, _]| parts(s, inner, Op::Or));
    for part in negated.or_else(|| parts(s, condition, Op::And))? {
        let part = if negated.is_some() { s.make_with(Op::Xor, part, 1)? } else { part };
        s.call_to(Intrinsic::Assume, Type::VOID, &[part])?;
    }
    s.deleted()
}

fn mark_load(s: &mut Site) -> Option<Change> {
    let test =
        bare_condition(s)?.inst().filter(|&test| s.body[test].detail == Detail::IntPredicate(IntPredicate::Ne))?;
    let [pointer, _] = s
        .inputs_of(test)
        .filter(|&[pointer, null]| s.is_zero(null) && s.module.types.is_pointer(s.type_of(pointer)))?;
    let load = pointer.inst().filter(|&load| s.body[load].op == Op::Load)?;
    // Any call between the two might not return.
    let is_stop =
        |&inst: &Inst| inst == load || s.body[inst].op == Op::Call || s.body[inst].flags.contains(Flags::VOLATILE);
    require!(
        s,
        s.preceding().find(is_stop) == Some(load),
        "nothing that might not return lies between the load and it"
    );
    for kind in ["nonnull", "noundef"] {
        let node = NodeRef::Inline(s.module.metadata.push(Metadata::Node {
            distinct: false,
            kind: None,
            members: Vec::new(),
        }));
        let kind = s.module.names.intern(kind.as_bytes());
        s.body.attach(load, Attachment { kind, node });
    }
    s.deleted()
}

/// The third argument indexes the statepoint's `gc-live` bundle or, in old IR, its arguments.
fn derived_pointer(s: &Site) -> Option<Value> {
    let statepoint = s.args::<1>()?[0].inst().filter(|&token| s.body[token].op.is_call())?;
    let index = usize::try_from(s.literal(2)?).ok()?;
    let live = s
        .bundles(statepoint)
        .find(|bundle| bundle.0 == b"gc-live")
        .map_or(s.body.arguments(statepoint), |bundle| bundle.1);
    live.get(index).map(|&pointer| s.resolve(pointer))
}

fn merge_guards(s: &mut Site) -> Option<Change> {
    let is_harmless =
        |inst: Inst| s.effect(inst) == Effect::Pure && !s.body[inst].op.has(OpFact::DIVIDES) || s.is_safe_load(inst);
    let between: Vec<Inst> = s.following().take(3).take_while(|&inst| is_harmless(inst)).collect();
    let second = s
        .following()
        .nth(between.len())
        .filter(|&next| s.intrinsic(next) == Some(Intrinsic::Guard) && s.body[next].op == Op::Call)?;
    let [x] = s.args()?;
    let [y] = s.inputs_of(second)?;
    let root = s.root;
    if x != y {
        for inst in between {
            s.body.remove(inst);
            s.body.insert_before(root, inst);
        }
        // Unlike `and`, a select does not let a poison `y` through when `x` is false.
        let no = s.zero(Type::I1)?;
        let both = s.make(Op::Select, &[x, y, no])?;
        s.set_input(root, 0, both);
    }
    s.erase(second);
    Some(Change::InPlace)
}
