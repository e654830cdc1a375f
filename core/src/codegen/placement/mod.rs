//! The `block-placement` stage: puts blocks in their final order, and keeps only the jumps that this order needs.

mod chains;
mod dispatch;
mod exits;
mod joins;

use crate::machine::{Context, RegisterIsa};
use crate::mir::{Block, G, Inst, InstFlags, Operand, Sequence};
use crate::prelude::*;
use crate::trace::{Rule, explain, routine, rules};
use core::ops::Range;
use exits::Exits;

rules! {
    required THREAD = "layout.thread", "A branch to a block that only jumps on goes straight to the destination.";
    required JUMP = "layout.jump", "A block that is not the next one is reached by a jump.";
    required FALL_THROUGH = "layout.fall-through", "No jump is needed to reach the next block; cold blocks go last.";
    optional CHAINS = "layout.chains",
        "Blocks are ordered so that the busiest edges fall through, which also turns loops to end in their test.";
    required INVERT = "layout.invert", "A branch to the next block is reversed, so that it falls through instead.";
}

pub static RULE_GROUPS: &[&[&Rule]] = &[RULES, exits::RULES, dispatch::RULES, joins::RULES];

pub fn run(cx: &mut Context) -> Result {
    let machine = cx.register_isa()?;
    if cx.optimizes() && cx.func.blocks.len() > 2 {
        joins::run(cx, machine);
    }
    let mut input = cx.func.take_code();
    let destinations = destinations(&input, cx.func.blocks.len());
    let mut order: Vec<_> = input.blocks().filter(|(block, _)| destinations[block.index()] == *block).collect();
    let mut ranges = vec![0..0; destinations.len()];
    input.blocks().for_each(|(block, range)| ranges[block.index()] = range);
    let exits = Exits { code: &input, ranges: &ranges, destinations: &destinations, machine };
    let may_copy = cx.optimizes() && order.len() > 2;
    let tails = if may_copy { exits.tails(cx) } else { Vec::new() };
    let dispatches = if may_copy { exits.dispatches(cx) } else { HashMap::default() };
    let early = may_copy.then(|| exits.early(cx)).flatten();
    order.retain(|entry| early.as_ref().is_none_or(|early| !early.abandoned.contains(&entry.0)));
    let source_order: Vec<Block> = order.iter().map(|entry| entry.0).filter(|_| cx.recorder.is_on()).collect();
    if cx.optimizes() && order.len() > 2 && cx.recorder.allows(&CHAINS) {
        order = chains::order(&nodes(cx, &input, &order, &destinations))
            .into_iter()
            .map(|place| order[place].clone())
            .collect();
    } else {
        order[1..].order_by(|(block, _)| cx.func.blocks[*block].cold);
    }
    let followers: HashMap<Block, Block> = source_order.windows(2).map(|pair| (pair[0], pair[1])).collect();
    if cx.recorder.is_on() {
        for (block, range) in input.blocks().filter(|(block, _)| destinations[block.index()] != *block) {
            cx.origin = input.insts[range.start].origin;
            routine!(cx, THREAD, "Branches now go straight past {block}, so it is left out.");
        }
    }
    input.swap_operands(&mut cx.func.code);
    let exits = Exits { code: &input, ranges: &ranges, destinations: &destinations, machine };
    for (place, (block, range)) in order.iter().enumerate() {
        cx.func.code.start_block(*block);
        cx.func.code.insts.extend_from_slice(&input.insts[range.start..range.end - 1]);
        let last = input.insts[range.end - 1];
        let mut operands: SmallVec<[Operand; 4]> = SmallVec::from_slice(cx.func.code.operands(&last));
        exits.redirect(&mut operands);
        cx.origin = last.origin;
        let mut changes = cx.func.code.operands(&last).iter().zip(&operands).filter(|_| cx.recorder.is_on());
        if let Some((&old, new)) = changes.find(|(old, new)| old != new) {
            explain!(
                cx,
                THREAD,
                "{} only jumps on to {}, so this branch need not go through it.",
                cx.show_operand(old, false),
                cx.show_operand(*new, false)
            );
        }
        let next = order.get(place + 1).map(|next| next.0);
        let was_moved_up =
            |next: &Block| operands.contains(&Operand::Block(*next)) && followers.get(block) != Some(next);
        if let Some(next) = next
            .filter(|next| cx.recorder.is_on() && cx.optimizes() && cx.recorder.allows(&CHAINS) && was_moved_up(next))
        {
            let frequency = cx.func.blocks[next].frequency;
            explain!(
                cx,
                CHAINS,
                "{next} is moved up to follow {block}, as falling through is quicker than jumping. It is guessed to \
                 run {frequency:.2} times a call."
            );
        }
        let onward = match early.as_ref().filter(|_| place == 0) {
            Some(early) => branch_out_early(cx, machine, last, &mut operands, early),
            None => end_block(cx, machine, last, &mut operands, next),
        };
        match onward {
            None => {}
            Some(target) if onward == next => {
                cx.func.fall_through();
                routine!(cx, FALL_THROUGH, "{target} comes next, so no jump is needed to reach it.")
            }
            Some(target) if tails.contains(&target) => exits.copy_tail(cx, target),
            Some(target) => {
                match dispatches.get(&target).filter(|_| last.op == G::Br && !cx.func.blocks[*block].cold) {
                    Some(way) => exits.copy_dispatch(cx, target, way),
                    None => machine.jump(cx, target),
                }
            }
        }
    }
    early.inspect(|early| exits.copy_early(cx, early));
    cx.func.recycle(input);
    Ok(())
}

fn nodes(cx: &Context, code: &Sequence, blocks: &[(Block, Range<usize>)], destinations: &[Block]) -> Vec<chains::Node> {
    // A block that is left out counts as the entry, which nothing falls into.
    let mut places = vec![0; destinations.len()];
    blocks.iter().enumerate().for_each(|(place, (block, _))| places[block.index()] = place);
    let node = |(block, range): &(Block, Range<usize>)| {
        let last = code.get(range.end - 1);
        let count = if last.flags.contains(InstFlags::TWO_WAY) {
            2
        } else {
            usize::from(last.op == G::Br || last.flags.contains(InstFlags::INVOKE))
        };
        let exits = last.operands[last.operands.len() - count..].iter().filter_map(|operand| operand.block());
        chains::Node {
            data: cx.func.blocks[*block],
            exits: exits.map(|to| places[destinations[to.index()].index()]).collect(),
        }
    };
    blocks.iter().map(node).collect()
}

/// For each block, the first on its way that does more than jump.
fn destinations(code: &Sequence, count: usize) -> Vec<Block> {
    let mut destinations: Vec<Block> = (0..count).map(Block::new).collect();
    let find = |destinations: &mut [Block], mut block: Block| {
        while destinations[block.index()] != block {
            destinations[block.index()] = destinations[destinations[block.index()].index()];
            block = destinations[block.index()];
        }
        block
    };
    for (block, range) in code.blocks().skip(1) {
        let first = code.get(range.start);
        // In a loop of empty blocks, the last finds itself and stays.
        if let (G::Br, Some(target)) = (first.op, first.blocks().next()) {
            destinations[block.index()] = find(&mut destinations, target);
        }
    }
    (0..count).map(|block| find(&mut destinations, Block::new(block))).collect()
}

/// Ends the entry with a branch that is taken for the early exit. Returns the block where the other way goes on.
fn branch_out_early(
    cx: &mut Context,
    machine: &dyn RegisterIsa,
    mut last: Inst,
    operands: &mut [Operand],
    early: &exits::EarlyExit,
) -> Option<Block> {
    let count = operands.len() - 1;
    if operands[count].block() == Some(early.first) {
        explain!(cx, INVERT, "The prologue will follow this branch, so it is reversed, and is taken to leave early.");
        operands.swap(count - 1, count);
        machine.invert_branch(&mut last, operands);
    }
    operands[count - 1] = Operand::Block(early.copy);
    cx.push(last, &operands[..count]);
    operands[count].block()
}

/// Returns the block that control still has to be led to.
fn end_block(
    cx: &mut Context,
    machine: &dyn RegisterIsa,
    mut last: Inst,
    operands: &mut [Operand],
    next: Option<Block>,
) -> Option<Block> {
    match (last.op, &mut *operands) {
        (G::Unreachable, _) => {
            routine!(cx, FALL_THROUGH, "Control never gets here, so the block needs no way out.");
            None
        }
        (G::Br, [target]) => target.block(),
        (_, [.., taken, not_taken]) if last.flags.contains(InstFlags::TWO_WAY) => {
            // If neither comes next, the likelier gets the branch and the other a jump.
            let frequency = |block: &Operand| block.block().map_or(0.0, |block| cx.func.blocks[block].frequency);
            if taken.block() == next || not_taken.block() != next && frequency(not_taken) > frequency(taken) {
                explain!(
                    cx,
                    INVERT,
                    "{} {}, so the condition is reversed, and the branch is taken to reach {}.",
                    cx.show_operand(*taken, false),
                    if taken.block() == next {
                        "comes next and needs no jump"
                    } else {
                        "is the less likely and can afford a second jump"
                    },
                    cx.show_operand(*not_taken, false)
                );
                core::mem::swap(taken, not_taken);
                machine.invert_branch(&mut last, operands);
            }
            let count = operands.len() - 1;
            cx.push(last, &operands[..count]);
            operands[count].block()
        }
        (_, [call @ .., returned]) if last.flags.contains(InstFlags::INVOKE) => {
            cx.push(last, call);
            returned.block()
        }
        _ => {
            cx.push(last, operands);
            None
        }
    }
}
