//! Call sites, whatever they call.

use super::{folds, memory};
use crate::ir::GlobalKind;
use crate::ir::{
    AsmOption, Attr, AttrSet, Attribute, Block, Call, CallAttrs, Constant, Detail, Effect, Flags, Inst, InstData,
    IntPredicate, Intrinsic, Op, TailKind, Type, TypeKind, Types, Value,
};
use crate::optimize::site::{Change, Site, because, require, to};
use crate::prelude::*;
use crate::support::Align;
use crate::support::wildcard::matches_any;

const CALLS: &str = "call invoke";

folds! {
    "call.undefined-callee": CALLS, "call null() => undefined",
        "the callee is undef, or null where null is not valid",
        "Calling nothing is undefined behaviour." => undefined_callee;
    "call.convention-mismatch": CALLS, "call fastcc @c_function() => undefined",
        "the callee has a body and another convention",
        "Calling by the wrong convention is undefined behaviour." => convention_mismatch;
    "call.free": CALLS, "free(null) => nothing",
        "the argument `a` is null or undef",
        "Freeing null does nothing, and freeing undef is undefined." => free;
    "call.dead-allocation" when_optimising: CALLS, "p = malloc(n); free(p) => nothing",
        "the memory is only freed, stored to, or compared with null",
        "Nothing can tell whether the allocation happened." => remove_allocation;
    "call.cast.direct": CALLS, "call as another type @f => call @f with casts",
        "the callee is defined here and its arguments convert without loss",
        "The call is given the callee's own type." => retype;
    "call.trampoline": CALLS, "call adjust.trampoline(t)(a) => call @f(nest chain, a)",
        "the trampoline's one initialisation is known",
        "The trampoline only passes its chain to a known function." => bypass_trampoline;
    "call.varargs-cast": CALLS, "f(..., bitcast p) => f(..., p)",
        "a variadic argument is a pointer cast",
        "The cast changes nothing that the callee could see." => varargs_cast;
    "call.nounwind" for_optimisers: "call", "call => call nounwind",
        "the caller is nounwind, or the callee is assembly that does not unwind",
        "An exception could not leave this call." => nounwind;
    "call.convergent" for_optimisers: CALLS, "call convergent @f => call @f",
        "the callee is known and is not convergent",
        "The callee has no convergent operation to protect." => convergent;
    "call.nonnull" for_optimisers: "call invoke @mem* @lifetime.* @objectsize", "f(p) => f(nonnull p)",
        "a pointer argument is known not to be null",
        "The callee can rely on the pointer not being null." => nonnull;
}

fn undefined_callee(s: &mut Site) -> Option<Change> {
    let callee = callee(s);
    need(s.is_undef(callee) || s.is_zero(callee))?;
    require!(s, s.is_undef(callee) || !s.is_null_valid(callee), "null is no valid address here");
    because!(s, "The callee is {}, so the call is undefined behaviour.", s.show(callee));
    undefined(s)
}

fn convention_mismatch(s: &mut Site) -> Option<Change> {
    let function = s.module.as_function(callee(s))?;
    let conventions = [function.attrs.convention, s.call()?.attrs.convention];
    need(conventions[0] != conventions[1])?;
    require!(s, function.body.is_some(), "the callee has a body");
    let [own, used] =
        conventions.map(|convention| convention.map_or("ccc".into(), |name| s.module.names.text(name).into_owned()));
    // A convention that is given by number may be another spelling of the other.
    let may_agree = [&own, &used].iter().all(|name| matches_any("ccc arm_* x86_64_sysvcc", name))
        || [&own, &used].iter().any(|name| matches_any("cc#", &name.replace(' ', "")));
    require!(s, !may_agree, "the two conventions cannot be the same on any target");
    because!(s, "{} is `{own}` but is called as `{used}`, which is undefined behaviour.", s.show(callee(s)));
    undefined(s)
}

fn free(s: &mut Site) -> Option<Change> {
    let [pointer] = s.args().filter(|&[pointer]| pointer.constant().is_some() && is_free(s, s.root))?;
    require!(s, s.is_undef(pointer) || s.is_zero(pointer), "the argument `a` is null or undef");
    if s.is_undef(pointer) { undefined(s) } else { delete(s) }
}

fn varargs_cast(s: &mut Site) -> Option<Change> {
    let (_, named, true) = s.module.types.signature(s.call()?.function_type) else { return None };
    let uncast = |index| {
        Some((index, s.defined_by::<1>(s.input(s.root, index)?, Op::BitCast)?[0]))
            .filter(|found| s.module.types.is_pointer(s.type_of(found.1)))
    };
    let sources: Vec<(usize, Value)> = (named.len()..s.call()?.argument_count as usize).filter_map(uncast).collect();
    require!(s, !sources.is_empty(), "a variadic argument is a pointer cast");
    because!(s, "The callee cannot tell {} from a cast of it.", list(sources.iter().map(|source| s.show(source.1))));
    s.with_inputs(&sources)
}

fn nounwind(s: &mut Site) -> Option<Change> {
    let is_quiet = match s.module.as_constant(callee(s)) {
        Some(Constant::InlineAsm(asm)) if asm.options.contains(&AsmOption::Unwind) => {
            return s.decline("the assembly is not marked `unwind`");
        }
        Some(Constant::InlineAsm(_)) => true,
        _ => s.module.has_attr(s.own_attributes(), Attr::NoUnwind),
    };
    let old = s.call().filter(|_| is_quiet && !s.has_attr(s.root, Attr::NoUnwind))?.attrs.function;
    because!(s, "No exception can leave this call of {}.", s.show(callee(s)));
    s.call_mut()?.attrs.function = s.module.with_attr(old, Attribute::Bare(Attr::NoUnwind));
    Some(Change::InPlace)
}

fn convergent(s: &mut Site) -> Option<Change> {
    let old = s.call()?.attrs.function;
    let function = s.module.as_function(callee(s))?;
    need(s.module.has_attr(old, Attr::Convergent) && function.intrinsic.is_none())?;
    require!(s, !s.module.has_attr(function.attrs.function, Attr::Convergent), "the callee is not convergent");
    because!(s, "{} is not convergent, so the call has nothing to protect.", s.show(callee(s)));
    let kept: Vec<Attribute> =
        s.module.attributes(old).filter(|attribute| attribute.kind() != Some(Attr::Convergent)).collect();
    s.call_mut()?.attrs.function = s.module.attr_sets.intern_slice(&kept);
    Some(Change::InPlace)
}

fn nonnull(s: &mut Site) -> Option<Change> {
    let is_open = |&(index, argument): &(usize, Value)| {
        s.module.types.is_pointer(s.type_of(argument))
            && s.call().is_some_and(|call| !s.module.has_attr(call.attrs.param(index), Attr::NonNull))
    };
    let mut open: Vec<(usize, Value)> = s.inputs(s.root).into_iter().enumerate().filter(is_open).collect();
    need(!open.is_empty())?;
    open.retain(|entry| s.is_nonnull(entry.1) || s.was_passed_as_nonnull(entry.1));
    require!(s, !open.is_empty(), "a pointer argument is known not to be null");
    because!(s, "Null is ruled out for {}.", list(open.iter().map(|entry| s.show(entry.1))));
    open.into_iter()
        .filter_map(|(index, _)| s.annotate(Some(index), Attribute::Bare(Attr::NonNull)))
        .reduce(|first, _| first)
}

fn callee(s: &Site) -> Value {
    s.stripped(s.resolve(s.body.operands(s.root)[0]))
}

/// `free`, and every `operator delete` of C++.
const DEALLOCATORS: &str = "free _ZdlPv* _ZdaPv*";

fn is_free(s: &Site, inst: Inst) -> bool {
    s.callee_name(inst).is_some_and(|name| matches_any(DEALLOCATORS, name)) && s.is_builtin(inst)
}

fn set_callee(s: &mut Site, callee: Value) {
    let root = s.root;
    let mut operands = s.body.operands(s.root).to_vec();
    operands[0] = callee;
    s.set_operands(root, &operands);
}

/// Removes a call whose result is unused. An `invoke` keeps its edges, and calls something that does nothing.
fn delete(s: &mut Site) -> Option<Change> {
    if s.op() == Op::Call {
        return s.deleted();
    }
    need(s.use_count(s.root.into()) == 0)?;
    let function_type = s.module.types.function(Type::VOID, &[], false);
    let position = s.module.globals[s.function].position;
    let nothing = s.module.declare_intrinsic("llvm.donothing", function_type, position);
    let labels = s.body.operands(s.root).iter().copied().filter(|operand| operand.block().is_some());
    let operands: Vec<Value> = [nothing].into_iter().chain(labels).collect();
    let call = Call { function_type, attrs: CallAttrs::default(), tail: None, argument_count: 0, bundles: Vec::new() };
    recall(s, call, &operands)
}

/// Marks the place as unreachable, without changing the control flow.
fn undefined(s: &mut Site) -> Option<Change> {
    need(s.call()?.tail != Some(TailKind::MustTail) && s.ty != Type::TOKEN)?;
    let root = s.root;
    let has_users = s.use_count(s.root.into()) > 0;
    let result = s.poison(s.ty);
    if s.op() == Op::Invoke {
        need(has_users || s.module.as_global(callee(s)).is_some())?;
        let users = s.users(root)?;
        redirect(s, &users, result);
        let nothing = s.poison(s.type_of(callee(s)));
        set_callee(s, nothing);
        return Some(Change::InPlace);
    }
    let yes = s.module.int(Type::I1, 1);
    let nowhere = s.poison(Type::PTR);
    s.store(yes, nowhere, Align::ONE)?;
    if has_users { to(result) } else { s.deleted() }
}

fn remove_allocation(s: &mut Site) -> Option<Change> {
    need(s.allocator(s.root).is_some_and(|row| !matches_any("realloc reallocf", row.0)))?;
    let mut pointers = vec![s.root];
    let mut removed = Vec::new();
    let mut answers = Vec::new();
    while let Some(pointer) = pointers.pop() {
        for user in s.users(pointer).filter(|_| removed.len() < 64)? {
            let inputs = s.inputs(user);
            let data = &s.body[user];
            let is_only = |index: usize| {
                inputs.iter().enumerate().all(|(place, &input)| (input == pointer.into()) == (place == index))
            };
            match (data.op, s.intrinsic(user), data.detail) {
                (Op::BitCast | Op::GetElementPtr, ..) => pointers.push(user),
                (Op::Store, ..) if is_only(1) && !data.flags.contains(Flags::VOLATILE) => {}
                (Op::ICmp, _, Detail::IntPredicate(test))
                    if test.is_equality() && s.is_zero(inputs[1]) && s.stripped(inputs[0]) == s.root.into() =>
                {
                    answers.push((user, (test == IntPredicate::Ne).into()))
                }
                (Op::Call, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd), _) => {}
                (Op::Call, Some(Intrinsic::ObjectSize), _) => {
                    let wants_least = !s.is_zero(inputs[1]);
                    answers.push((
                        user,
                        memory::bytes_left(s, inputs[0], 0, [wants_least, true], 8)
                            .map_or(if wants_least { 0 } else { u128::MAX }, u128::from),
                    ));
                }
                (Op::Call, None, _) if is_only(0) && is_free(s, user) && s.use_count(user.into()) == 0 => {}
                _ => return s.decline("the memory is only freed, stored to, or compared with null"),
            }
            removed.push(user);
        }
    }
    because!(s, "No use of {} can tell whether it was allocated.", s.show(s.root.into()));
    for (user, answer) in answers {
        let answer = s.number(s.body[user].ty, answer)?;
        s.forward(user, answer);
    }
    removed.into_iter().rev().for_each(|user| s.erase(user));
    if s.op() == Op::Call { Some(Change::Deleted) } else { delete(s) }
}

/// The cast that turns one type into another without changing any bit.
fn lossless(types: &Types, from: Type, to: Type) -> Option<Op> {
    let is_number = |ty| types.int_bits(ty).is_some() || types.float_kind(ty).is_some();
    need(
        from == to
            || types.layout(from).bits == types.layout(to).bits
                && !types.layout(from).scalable
                && !types.layout(to).scalable,
    )?;
    match (&types[from], &types[to]) {
        (TypeKind::Pointer(0), TypeKind::Int(_)) => Some(Op::PtrToInt),
        (TypeKind::Int(_), TypeKind::Pointer(0)) => Some(Op::IntToPtr),
        _ => need(from == to || is_number(from) && is_number(to)).map(|()| Op::BitCast),
    }
}

/// A value's attributes once it has another type: hints go, and `None` if one that affects the ABI would have to.
fn refitted(s: &mut Site, set: AttrSet, from: Type, to: Type) -> Option<AttrSet> {
    let is_binding = |attribute: Attribute| {
        matches!(
            attribute,
            Attribute::Type(..) | Attribute::Bare(Attr::ZeroExt | Attr::SignExt | Attr::Nest | Attr::SwiftError)
        )
    };
    if from == to { Some(set) } else { need(!s.module.attributes(set).any(is_binding)).map(|()| AttrSet::default()) }
}

/// What an alias stands for, unless the linker may put something else in its place.
fn past_aliases(s: &Site, callee: Value) -> Value {
    let aliased = |&value: &Value| match s.module.as_global(value).filter(|&alias| s.is_final(alias)) {
        Some(alias) if let GlobalKind::Alias(target) = s.module.globals[alias].kind => Some(s.stripped(target)),
        _ => None,
    };
    // An alias keeps this module's definition, even where the linker gives its name to another.
    let is_same_everywhere = |value: &Value| s.module.as_global(*value).is_some_and(|own| s.is_final(own));
    core::iter::successors(Some(callee), aliased).take(8).last().filter(is_same_everywhere).unwrap_or(callee)
}

fn retype(s: &mut Site) -> Option<Change> {
    let target = past_aliases(s, callee(s));
    let global = s
        .module
        .as_global(target)
        .map(|global| &s.module.globals[global])
        .filter(|global| s.call().is_some_and(|call| call.function_type != global.value_type))?;
    let function = global.function()?;
    let function_type = global.value_type;
    let mut call = s.call()?.clone();
    require!(s, global.has_body(), "the callee is defined here");
    let in_memory = |set: &AttrSet| {
        [Attr::InAlloca, Attr::Preallocated, Attr::ByVal].into_iter().any(|attr| s.module.has_attr(*set, attr))
    };
    let is_special = s.module.attr_string(function.attrs.function, "thunk").is_some()
        || s.module.has_attr(function.attrs.function, Attr::Naked);
    require!(s, call.tail != Some(TailKind::MustTail), "the call is not `musttail`");
    require!(s, !is_special, "the callee is neither a thunk nor naked");
    require!(
        s,
        !function.attrs.params.iter().chain(&call.attrs.params).any(in_memory),
        "no argument is passed in memory"
    );
    let (result, params, variadic) = s.module.types.signature(function_type);
    let params = params.to_vec();
    let has_users = s.use_count(s.root.into()) > 0;
    let old = s.inputs(s.root);
    let conversion = if has_users {
        Some(require!(s, lossless(&s.module.types, result, s.ty), "the result converts without loss"))
    } else {
        None
    };
    because!(s, "The callee's type is {}, and the arguments convert to it without loss.", s.module.show(function_type));

    let mut operands = vec![target];
    let mut attrs = SmallVec::new();
    for index in 0..if variadic { params.len().max(old.len()) } else { params.len() } {
        let Some(&argument) = old.get(index) else {
            operands.push(s.zero(params[index])?);
            attrs.push(AttrSet::default());
            continue;
        };
        let from = s.type_of(argument);
        let set = call.attrs.param(index);
        let (op, ty) = match params.get(index) {
            Some(&param) => {
                (require!(s, lossless(&s.module.types, from, param), "each argument converts without loss"), param)
            }
            None => need(!s.module.has_attr(set, Attr::SRet)).map(|()| {
                (Op::ZExt, if s.module.types.is_int(from) && s.bits(from) < 32 { Type::I32 } else { from })
            })?,
        };
        attrs.push(if op == Op::ZExt {
            set
        } else {
            require!(s, refitted(s, set, from, ty), "each argument's attributes fit its new type")
        });
        operands.push(s.cast(op, argument, ty)?);
    }
    call.attrs.result = refitted(s, call.attrs.result, s.ty, result).or((!has_users).then(AttrSet::default))?;
    call.function_type = function_type;
    call.argument_count = operands.len() as u32 - 1;
    call.attrs.params = attrs;
    operands.extend(&s.body.operands(s.root)[1 + old.len()..]);
    if let Some(op) = conversion.filter(|_| result != s.ty) {
        if s.op() == Op::Invoke {
            return convert_after_invoke(s, op, call, &operands);
        }
        let called = s.place_call(Op::Call, call, &operands);
        s.keep_metadata(called, &["prof", "dbg"]);
        return to(s.cast(op, called, s.ty)?);
    }
    recall(s, call, &operands)
}

/// Gives an `invoke` another result type, and its users a cast at the start of its normal successor.
fn convert_after_invoke(s: &mut Site, op: Op, call: Call, operands: &[Value]) -> Option<Change> {
    let root = s.root;
    let users = s.users(root)?;
    let normal = s.body.successors(s.body[root].block.expand()?).next()?;
    let has_room =
        s.flow.graph.predecessors(normal.as_u32()).len() == 1 && users.iter().all(|&user| s.body[user].op != Op::Phi);
    require!(s, has_room, "the changed result of the `invoke` feeds no phi");
    let first = s.body.insts_of(normal).find(|&inst| s.body[inst].op != Op::Phi)?;
    let data = InstData::new(op, s.ty, s.body[root].origin);
    let cast = s.insert(first, data, &[root.into()]);
    redirect(s, &users, cast.into());
    recall(s, call, operands)
}

/// Changes the root's users. Forwarding its result would do that too, but only for a root that goes away.
fn redirect(s: &mut Site, users: &[Inst], to: Value) {
    for &user in users {
        let replaced = |&operand: &Value| if s.resolve(operand) == s.root.into() { to } else { operand };
        let operands: Vec<Value> = s.body.operands(user).iter().map(replaced).collect();
        s.set_operands(user, &operands);
    }
}

/// Makes the root another call, where it stands.
fn recall(s: &mut Site, call: Call, operands: &[Value]) -> Option<Change> {
    let root = s.root;
    let result = s.module.types.signature(call.function_type).0;
    *s.call_mut()? = call;
    s.body.insts[root].ty = result;
    if result == Type::VOID {
        s.body.insts[root].name = None;
    }
    if s.module.types.float_kind(result).is_none() {
        s.body.insts[root].flags.remove(Flags::FAST);
    }
    s.set_operands(root, operands);
    Some(Change::InPlace)
}

/// The `init.trampoline` that last wrote this memory.
fn initialisation(s: &mut Site, adjust: Inst, memory: Value) -> Option<Inst> {
    let is_init = |s: &Site, inst: Inst| {
        s.intrinsic(inst) == Some(Intrinsic::InitTrampoline)
            && s.input(inst, 0).is_some_and(|own| s.stripped(own) == memory)
    };
    let is_write = |&inst: &Inst| s.effect(inst) == Effect::Acts;
    let nearby = core::iter::successors(s.body.previous(adjust), |&inst| s.body.previous(inst))
        .take(32)
        .find(is_write)
        .filter(|&inst| is_init(s, inst));
    nearby.or_else(|| {
        let mut pointers = vec![memory.inst().filter(|&inst| s.body[inst].op == Op::Alloca)?];
        let mut found = None;
        while let Some(pointer) = pointers.pop() {
            for user in s.users(pointer)? {
                match s.intrinsic(user) {
                    Some(Intrinsic::AdjustTrampoline) => {}
                    _ if s.stripped(user.into()) == memory => pointers.push(user),
                    _ => need(is_init(s, user) && found.replace(user).is_none())?,
                }
            }
        }
        // The chain must be available at the call.
        let [init, here] = [found?, s.root].map(|inst| s.body[inst].block.map(Block::as_u32));
        found.filter(|&found| {
            if init == here {
                s.preceding().any(|inst| inst == found)
            } else {
                init.zip(here).is_some_and(|(init, here)| s.flow.dominates(init, here))
            }
        })
    })
}

fn bypass_trampoline(s: &mut Site) -> Option<Change> {
    let [memory] = s.called(callee(s), Intrinsic::AdjustTrampoline)?;
    let mut call =
        s.call().filter(|call| !call.attrs.params.iter().any(|&set| s.module.has_attr(set, Attr::Nest)))?.clone();
    let init = require!(
        s,
        initialisation(s, callee(s).inst()?, s.stripped(memory)),
        "the trampoline's one initialisation is known"
    );
    let [_, target, chain] = s.inputs_of(init)?;
    let target = s.stripped(target);
    let mut operands = s.body.operands(s.root).to_vec();
    let declared = &s.module.as_function(target)?.attrs.params;
    operands[0] = target;
    if let Some((place, &set)) = declared.iter().enumerate().find(|entry| s.module.has_attr(*entry.1, Attr::Nest)) {
        let (result, params, variadic) = s.module.types.signature(call.function_type);
        let mut params = params.to_vec();
        need(place <= params.len())?;
        params.insert(place, s.type_of(chain));
        operands.insert(place + 1, chain);
        call.attrs.params.insert(place, set);
        call.function_type = s.module.types.function(result, &params, variadic);
        call.argument_count += 1;
    }
    because!(s, "The trampoline only passes {} to {}.", s.show(chain), s.show(target));
    call.attrs.convention = s.module.as_function(target)?.attrs.convention;
    recall(s, call, &operands)
}
