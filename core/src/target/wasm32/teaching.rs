//! What the trace says of stack code: where each value waits, and what each instruction does to the stack.

use super::instructions::{Kind, W};
use super::locals::Locals;
use super::row;
use super::stackify::{Counts, Item, STACK};
use crate::machine::Context;
use crate::machine::templates::{Templates, fill};
use crate::mir::{G, InstRef, Operand, Reg, Sequence};
use crate::prelude::*;
use crate::trace::wording::counted;
use crate::trace::{explain, routine};

#[rustfmt::skip]
static TEMPLATES: Templates = &[
    ("local.get", "push local {d}"),
    ("local.set", "local {d} = pop"),
    ("local.tee", "local {d} = the top of the stack, which stays"),
    ("global.get", "push the stack pointer"),
    ("global.set", "the stack pointer = pop"),
    ("const", "push {d}"),
    ("add", "pop b, pop a, push a + b"),
    ("sub", "pop b, pop a, push a - b"),
    ("mul", "pop b, pop a, push a * b"),
    ("div div_s div_u", "pop b, pop a, push a / b"),
    ("rem_s rem_u", "pop b, pop a, push a % b"),
    ("and", "pop b, pop a, push a & b"),
    ("or", "pop b, pop a, push a | b"),
    ("xor", "pop b, pop a, push a ^ b"),
    ("shl", "pop b, pop a, push a << b"),
    ("shr_s shr_u", "pop b, pop a, push a >> b"),
    ("eqz", "pop a, push a == 0"),
    ("eq", "pop b, pop a, push a == b"),
    ("ne", "pop b, pop a, push a != b"),
    ("lt lt_s lt_u", "pop b, pop a, push a < b"),
    ("gt gt_s gt_u", "pop b, pop a, push a > b"),
    ("le le_s le_u", "pop b, pop a, push a <= b"),
    ("ge ge_s ge_u", "pop b, pop a, push a >= b"),
    ("select", "pop c, pop b, pop a, push a unless c is 0, else b"),
    ("br", "go to {d}"),
    ("br_if", "pop c; unless c is 0: go to {d}"),
    ("call", "pop the arguments, run {d}, push any result"),
];

pub fn effect(cx: &Context, inst: InstRef) -> Option<String> {
    let row = row(&inst);
    let first = inst.operands.first().map(|&operand| match (row.kind, operand) {
        (Kind::Constant, Operand::Imm(bits)) => super::emit::constant(inst.ty, bits),
        _ => cx.show_operand(operand, false).to_string(),
    });
    match row.kind {
        Kind::Load(_) => Some(format!("pop a, push memory[a + {}]", first?)),
        Kind::Store(_) => Some(format!("pop b, pop a, memory[a + {}] = b", first?)),
        Kind::Constant if inst.ty.is_vector() => None,
        _ => fill(TEMPLATES, row.name, first.as_slice(), ""),
    }
}

/// Says of each instruction of `input`, whose stack code has been made, where its result waits and why.
#[cold]
pub fn explain_stack(cx: &mut Context, input: &Sequence, items: &[Item], counts: &[Counts], locals: &Locals) {
    let is_own_line = |inst: &InstRef| row(inst).kind != Kind::Local && !W::Drop.is(inst);
    let survivors: HashSet<_> = cx.func.code.all().filter(is_own_line).map(|inst| inst.origin).collect();
    let makers: HashSet<_> = cx.func.code.all().map(|inst| inst.origin).collect();
    let mut fates = HashMap::default();
    for &item in items {
        if let Item::Set(index, _) | Item::Tee(index, _) | Item::Drop(index) = item {
            fates.insert(index, item);
        }
    }
    let local = |cx: &Context, value: Reg| format!("local {}", cx.show_operand(locals.of(value), false));
    for (index, inst) in input.all().enumerate().filter(|(_, inst)| !W::Func.is(inst)) {
        cx.origin = inst.origin;
        let Some(result) = inst.results().next() else { continue };
        let name = cx.mention(result);
        let Counts { definitions, uses } = counts[result.index()];
        match fates.get(&index) {
            _ if inst.op == G::Copy && !makers.contains(&inst.origin) => {
                routine!(cx, STACK, "Both ends of the copy have one local, so it needs no code.")
            }
            _ if inst.op == G::Copy && inst.defs > 1 => {
                explain!(cx, STACK, "The variables change at once, so all the new values are pushed before any is set.")
            }
            Some(Item::Drop(_)) if inst.op == G::Copy => routine!(cx, STACK, "Nothing reads {name}, so it is dropped."),
            Some(_) if inst.op == G::Copy => routine!(cx, STACK, "{name} is {}.", local(cx, result)),
            None if inst.op == G::Copy => routine!(cx, STACK, "{name} is the same value, and stays on the stack."),
            _ if super::guard::is_guarded(&inst) => explain!(
                cx,
                STACK,
                "The call goes inside a `try`, which then pushes 0. If it throws, the `catch` pushes 1 instead{}.",
                if inst.defs > 1 { ", after a stand-in for the result" } else { "" }
            ),
            _ if !survivors.contains(&inst.origin) => {
                explain!(
                    cx,
                    STACK,
                    "Beside its neighbour on the stack, this cancels out or only reverses a comparison."
                )
            }
            Some(Item::Drop(_)) => explain!(cx, STACK, "Nothing reads {name}, but no value may be left on the stack."),
            Some(_) if definitions > 1 => {
                explain!(
                    cx,
                    STACK,
                    "{name} is set in {definitions} places, so it needs a local: {}.",
                    local(cx, result)
                )
            }
            Some(_) if uses > 1 => explain!(
                cx,
                STACK,
                "{name} is read {}, and reading takes a value off the stack, so it is kept in {}.",
                counted(uses, "time"),
                local(cx, result)
            ),
            Some(_) => explain!(
                cx,
                STACK,
                "{name} is read once, but cannot be made right there: a branch or a change to what it depends on comes \
                 between. So it waits in {}.",
                local(cx, result)
            ),
            None if row(&inst).kind == Kind::Constant => {
                routine!(cx, STACK, "The constant is pushed where it is read.")
            }
            None => {
                explain!(cx, STACK, "{name} is read once, and can be made just in time for that, so it needs no local.")
            }
        }
    }
}
