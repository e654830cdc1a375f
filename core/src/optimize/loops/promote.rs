//! A place in memory that only a loop's own loads and stores touch is kept in a local meanwhile, and stored once after.
//! The next `sroa` turns that local into phis.

use super::{Loop, Nest};
use crate::ir::{Block, Detail, Inst, InstData, Op, Type, Value};
use crate::optimize::Editor;
use crate::optimize::memory::Memory;
use crate::optimize::surgery::Surgery;
use crate::prelude::*;
use crate::support::analysis::ControlFlow;
use crate::trace::{Origin, rules};

rules! {
    optional PROMOTE = "licm.promote",
        "A variable that a loop updates in memory stays in a register until the loop ends.";
}

const MAX_ACCESSES: usize = 64;
const MAX_EXITS: usize = 4;
/// Each takes a register for the whole loop.
const MAX_VARIABLES: usize = 6;

pub(super) fn run(editor: &mut Editor, flow: &ControlFlow, nest: &Nest, memory: &Memory, surgery: &mut Surgery) {
    if !editor.recorder.allows(&PROMOTE) {
        return;
    }
    let chosen: Vec<_> =
        nest.all.iter().filter_map(|own| Some((own, variables(editor, flow, nest, memory, own)?))).collect();
    for (own, variables) in chosen {
        let exits = nest.exits(editor, own);
        let Some(preheader) = own.preheader(editor) else { continue };
        let mut after = Vec::new();
        for accesses in variables {
            let step = editor.explain(&PROMOTE, accesses[0], |editor| {
                let place = editor.show(editor.body.operands(accesses[0])[1]);
                format!(
                    "Every turn stores to {place}, and nothing else in the loop can see those bytes. So only the \
                     last value is stored."
                )
            });
            if after.is_empty() {
                after.extend(exits.iter().map(|&[from, to]| surgery.gather(editor, &[from], to, ".stores", step)));
            }
            keep_in_local(editor, &accesses, preheader, &after, step);
        }
    }
}

fn address_place(editor: &Editor, access: Inst) -> usize {
    usize::from(editor.body[access].op == Op::Store)
}

fn accessed_type(editor: &Editor, access: Inst) -> Type {
    if editor.body[access].op == Op::Store {
        editor.type_of(editor.body.operands(access)[0])
    } else {
        editor.body[access].ty
    }
}

/// For each variable, its accesses. The first is a store that is sure to run.
fn variables(editor: &Editor, flow: &ControlFlow, nest: &Nest, memory: &Memory, own: &Loop) -> Option<Vec<Vec<Inst>>> {
    need(own.is_innermost)?;
    let touching: Vec<Inst> = own.insts(editor).filter(|&inst| memory.reads(inst) || memory.writes(inst)).collect();
    let exits = nest.exits(editor, own);
    need(touching.len() <= MAX_ACCESSES && (1..=MAX_EXITS).contains(&exits.len()))?;
    need(exits.iter().all(|edge| editor.two_way(edge[0]).is_some()))?;
    let sure = nest.sure_blocks(editor, flow, memory, own);
    let mut found: Vec<Vec<Inst>> = Vec::new();
    for &store in touching.iter().filter(|&&inst| editor.body[inst].op == Op::Store && editor.is_plain_access(inst)) {
        let location = memory.touch(store).written?;
        let ty = accessed_type(editor, store);
        let is_fixed =
            nest.is_invariant(editor, own, editor.body.operands(store)[1]) && sure.contains(&editor.block_of(store));
        if !is_fixed || editor.module.types.is_aggregate(ty) || found.iter().flatten().any(|&known| known == store) {
            continue;
        }
        let is_same = |inst: Inst| {
            let touch = memory.touch(inst);
            editor.is_plain_access(inst)
                && accessed_type(editor, inst) == ty
                && touch.read.or(touch.written).is_some_and(|own| own.is_same(&location))
        };
        let (same, others): (Vec<Inst>, Vec<Inst>) = touching.iter().partition(|&&inst| is_same(inst));
        let places = same.iter().filter_map(|&inst| memory.touch(inst).read.or(memory.touch(inst).written));
        let is_seen = |place| {
            others
                .iter()
                .any(|&other| memory.may_read(editor, other, &place) || memory.may_write(editor, other, &place))
        };
        if found.len() < MAX_VARIABLES && !places.into_iter().any(is_seen) {
            found.push([store].into_iter().chain(same.into_iter().filter(|&other| other != store)).collect());
        }
    }
    (!found.is_empty()).then_some(found)
}

fn keep_in_local(editor: &mut Editor, accesses: &[Inst], preheader: Block, after: &[Block], step: Origin) {
    let model = accesses[0];
    let ty = accessed_type(editor, model);
    let pointer = editor.body.operands(model)[1];
    let mut data = InstData::new(Op::Alloca, Type::PTR, step);
    data.detail = Detail::Alloca(ty, editor.body[model].access().align);
    data.name = pointer.inst().and_then(|pointer| editor.name_like(pointer, ".kept"));
    let one = editor.module.int(Type::I32, 1);
    let local = editor.insert(editor.body.first_action(editor.body.order[0]), data, &[one]).into();
    let detail = editor.body[model].detail;
    let mut transfer = |block: Block, from: Value, to: Value| {
        let end = editor.body.terminator(block);
        let [mut load, mut store] =
            [(Op::Load, ty), (Op::Store, Type::VOID)].map(|(op, ty)| InstData::new(op, ty, step));
        load.detail = detail;
        store.detail = detail;
        let value = editor.insert(end, load, &[from]).into();
        editor.insert(end, store, &[value, to]);
    };
    transfer(preheader, pointer, local);
    after.iter().for_each(|&block| transfer(block, local, pointer));
    for &access in accesses {
        let place = address_place(editor, access);
        editor.body.operands_mut(access)[place] = local;
        editor.body.insts[access].detail = detail;
        editor.credit(step, access);
    }
    editor.touch();
}
