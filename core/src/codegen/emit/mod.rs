//! The `emit` stage: encodes instructions, and lengthens the branches that do not reach.

mod inline;
pub mod listing;
pub mod output;
mod tables;

use crate::machine::{Context, Encoded, Encoder, RegisterIsa};
use crate::mir::{Base, Block, G, InstFlags, InstRef, Operand, Sequence};
use crate::prelude::*;
use crate::trace::wording::{counted, paragraph};
use crate::trace::{explain, rules};
use core::ops::RangeInclusive;

rules! {
    required ENCODE = "emit.encode", "The instruction's row in the target's table gives its bytes.";
    required ASSEMBLE = "emit.assemble", "Inline assembly gets its operands filled in, and is assembled from the same table.";
    required RELAX = "emit.relax", "A branch whose target is out of reach takes its longer form.";
}

/// Each round can push other branches out of reach. After this many, all take the long form.
const MAX_ROUNDS: usize = 16;

fn encode(
    cx: &Context,
    machine: &dyn RegisterIsa,
    inst: InstRef,
    out: &mut Encoded,
    knows_blocks: bool,
) -> Result<u32> {
    if cx.recorder.is_on() {
        out.fields.push(Vec::new());
    }
    let mut encoder = Encoder::new(cx, out, knows_blocks);
    if inst.op == G::Machine {
        machine.encode(inst, &mut encoder).map_err(|error| error.at(inst.origin))?;
    }
    Ok(encoder.length() as u32)
}

fn depends_on_place(operand: &Operand) -> bool {
    match operand {
        Operand::Memory(address) => matches!(address.base(), Base::Symbol(_)) || address.mode != 0,
        _ => matches!(operand, Operand::Block(_) | Operand::Symbol(..)),
    }
}

#[derive(Default)]
pub struct Emitter {
    /// The bytes of the first pass.
    draft: Vec<u8>,
}

impl Emitter {
    pub fn run(&mut self, cx: &mut Context) -> Result {
        let mut out = core::mem::take(&mut cx.encoded);
        let outcome = encode_function(cx.register_isa()?, cx, &mut out, &mut self.draft);
        cx.encoded = out;
        outcome
    }
}

fn encode_function(machine: &dyn RegisterIsa, cx: &mut Context, out: &mut Encoded, draft: &mut Vec<u8>) -> Result {
    // A first pass gives every length. Only what mentions a block or a symbol needs encoding again.
    out.bytes.clear();
    let mut lengths = Vec::with_capacity(cx.func.code.insts.len());
    let mut open = Vec::new();
    for (index, inst) in cx.func.code.all().enumerate() {
        let start = out.bytes.len();
        lengths.push(encode(cx, machine, inst, out, false)?);
        if inst.operands.iter().any(depends_on_place) || inst.op == G::Assembly || cx.recorder.is_on() {
            open.push((index, start..out.bytes.len()));
        }
    }
    core::mem::swap(&mut out.bytes, draft);
    let code = &cx.func.code;
    let branches =
        open.iter().map(|entry| entry.0).filter(|&index| !code.insts[index].flags.contains(InstFlags::INVOKE));
    let mut short: Vec<_> = branches.filter_map(|index| reach(machine, code, index)).collect();
    let mut relax = |cx: &mut Context, lengths: &mut [u32]| relax(cx, machine, out, lengths, &mut short);
    let by_hand = inline::assemble(cx, machine, &mut lengths, &mut relax)?;

    out.bytes.clear();
    out.relocations.clear();
    out.fields.clear();
    out.remarks.clear();
    let mut read = 0;
    for (index, span) in open {
        out.bytes.extend_from_slice(&draft[read..span.start]);
        encode(cx, machine, cx.func.code.get(index), out, true)?;
        if let Some(by_hand) = by_hand.as_ref().filter(|_| cx.func.code.insts[index].op == G::Assembly) {
            inline::copy(by_hand, index, out);
        }
        read = span.end;
    }
    out.bytes.extend_from_slice(&draft[read..]);
    inline::adopt(by_hand, out);
    tables::add_tables(cx, out);
    if cx.recorder.is_on() {
        explain_encodings(cx, out);
    }
    Ok(())
}

/// Gives each instruction a step, which is routine unless its encoder had something to say.
#[cold]
pub fn explain_encodings(cx: &mut Context, out: &Encoded) {
    let mut remarks = out.remarks.iter().peekable();
    for index in 0..out.fields.len() {
        let own = core::iter::from_fn(|| remarks.next_if(|remark| remark.0 == index));
        let mut own: Vec<String> = own.map(|remark| remark.1.clone()).collect();
        own.dedup();
        let inst = cx.func.code.get(index);
        if inst.op == G::Assembly {
            let origin = inst.origin;
            let sentence = inline::explanation(cx, inst, out.span(index).len());
            cx.func.code.insts[index].origin = cx.recorder.step(&ASSEMBLE, origin, sentence);
            continue;
        }
        if inst.op != G::Machine || inst.flags.contains(InstFlags::FAR) {
            continue;
        }
        let text = listing::text(cx, inst);
        let mnemonic = text.split_whitespace().next().unwrap_or_default();
        let size = format!("This `{mnemonic}` takes {}.", counted(out.span(index).len(), "byte"));
        let is_routine = own.is_empty();
        let origin = inst.origin;
        let sentence = paragraph([size].into_iter().chain(own));
        cx.func.code.insts[index].origin = cx.recorder.tell(&ENCODE, origin, sentence, is_routine);
    }
}

/// A branch that has a longer form: its index, its target, and how far it can go.
type Short = (usize, Block, RangeInclusive<i64>);

fn reach(machine: &dyn RegisterIsa, code: &Sequence, index: usize) -> Option<Short> {
    Some((index, code.get(index).blocks().next()?, machine.reach(code.get(index))?))
}

fn relax(
    cx: &mut Context,
    machine: &dyn RegisterIsa,
    out: &mut Encoded,
    lengths: &mut [u32],
    short: &mut Vec<Short>,
) -> Result {
    refill(&mut out.blocks, cx.func.blocks.len(), 0);
    for round in 0.. {
        refill(&mut out.starts, 1, 0);
        out.starts.extend(lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        }));
        cx.func.code.blocks().for_each(|(block, range)| out.blocks[block.index()] = out.starts[range.start]);
        let distance =
            |index: usize, target: Block| i64::from(out.blocks[target.index()]) - i64::from(out.starts[index]);
        let too_far = short.extract_if(.., |(index, target, reach)| {
            round >= MAX_ROUNDS || !reach.contains(&distance(*index, *target))
        });
        let too_far: Vec<_> = too_far.map(|(index, target, _)| (index, distance(index, target))).collect();
        if too_far.is_empty() {
            break;
        }
        for (index, distance) in too_far {
            cx.origin = cx.func.code.insts[index].origin;
            explain!(cx, RELAX, "The target is {distance} bytes away, which the short form cannot reach.");
            let inst = &mut cx.func.code.insts[index];
            inst.flags |= InstFlags::FAR;
            inst.origin = cx.origin;
            if machine.lengthen(inst) {
                short.extend(reach(machine, &cx.func.code, index));
            }
            lengths[index] = encode(cx, machine, cx.func.code.get(index), out, false)?;
        }
    }
    Ok(())
}
