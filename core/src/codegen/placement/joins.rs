//! An instruction that ends every way into a block is better the start of that block.

use crate::machine::{Context, Effects, RegisterIsa};
use crate::mir::{Block, G, InstRef, Sequence};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    optional JOIN = "layout.common-end", "An instruction that ends every way into a block moves into the block, once.";
}

/// What the ways into a block that have been seen so far end in.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Unseen,
    /// The index of the first, and how many there are.
    Alike(usize, u32),
    Different,
}

fn is_same(a: InstRef, b: InstRef) -> bool {
    (a.machine, a.ty, a.flags, a.operands) == (b.machine, b.ty, b.flags, b.operands)
}

fn endings(machine: &dyn RegisterIsa, code: &Sequence, blocks: usize) -> Vec<Ending> {
    let can_move = |inst: InstRef| {
        inst.op == G::Machine && inst.flags.is_empty() && !machine.effects(inst).contains(Effects::READS_FLAGS)
    };
    let mut endings = vec![Ending::Unseen; blocks];
    for (_, range) in code.blocks() {
        let last = code.get(range.end - 1);
        let own = (last.op == G::Br && range.len() > 1).then(|| range.end - 2).filter(|&own| can_move(code.get(own)));
        for target in last.blocks() {
            let ending = &mut endings[target.index()];
            *ending = match (*ending, own) {
                (Ending::Unseen, Some(own)) => Ending::Alike(own, 1),
                (Ending::Alike(first, count), Some(own)) if is_same(code.get(first), code.get(own)) => {
                    Ending::Alike(first, count + 1)
                }
                _ => Ending::Different,
            };
        }
    }
    endings
}

pub fn run(cx: &mut Context, machine: &dyn RegisterIsa) {
    let endings = endings(machine, &cx.func.code, cx.func.blocks.len());
    let common = |block: Block| match endings[block.index()] {
        Ending::Alike(index, count @ 2..) => Some((index, count)),
        _ => None,
    };
    if !cx.recorder.allows(&JOIN) || cx.func.blocks.keys().all(|block| common(block).is_none()) {
        return;
    }
    let input = cx.func.take_order();
    let target = |cx: &Context, index: usize| cx.func.code.operands(&input.insts[index]).first()?.block();
    let mut origins = HashMap::default();
    for (_, range) in input.blocks().filter(|_| cx.recorder.is_on()).collect::<Vec<_>>() {
        if let Some(block) = target(cx, range.end - 1).filter(|&block| common(block).is_some()) {
            let own = input.insts[range.end - 2].origin;
            let joined = origins.get(&block).map_or(own, |&others| cx.recorder.join(others, own));
            origins.insert(block, joined);
        }
    }
    for (block, range) in input.blocks() {
        cx.func.code.start_block(block);
        if let Some((index, count)) = common(block) {
            let mut inst = input.insts[index];
            cx.origin = origins.get(&block).copied().unwrap_or(inst.origin);
            explain!(cx, JOIN, "All {count} ways into {block} end in this, so once at its start does for them all.");
            inst.origin = cx.origin;
            cx.func.code.insts.push(inst);
        }
        let last = range.end - 1;
        let hands_over = target(cx, last).and_then(common).is_some();
        cx.func.code.insts.extend_from_slice(&input.insts[range.start..last - usize::from(hands_over)]);
        cx.func.code.insts.push(input.insts[last]);
    }
    cx.func.recycle(input);
}
