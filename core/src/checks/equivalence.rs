//! Each selection pattern computes what the generic instructions that it replaces do.
//!
//! A tree on which the pattern wins gets its leaves from memory and leaves its value there. It goes through the
//! remaining stages, and its bytes are simulated on edge values. A target's own intrinsics, branches, atomics and
//! floats of over 64 bits have no generic value here, and are left to whole programs.

use super::Random;
use super::generic::{Evaluator, Lanes, bytes_of, float, lanes_of};
use crate::codegen::verify;
use crate::machine::Context;
use crate::mir::{Block, G, Inst, InstFlags, InstRef, Operand, Reg, Sequence, Ty};
use crate::object::Referent;
use crate::pipeline::{Runner, wanted_passes};
use crate::prelude::*;
use crate::simulate::execute::{Cells, Control, describe, perform_once};
use crate::simulate::memory::{Memory, STACK_BOTTOM};
use crate::support::Align;

const STATES: usize = 24;
// All in the one region that is always mapped.
const CODE: u64 = STACK_BOTTOM;
const CONSTANTS: u64 = CODE + 0x1000;
const LEAVES: u64 = CODE + 0x2000;
const RESULT: u64 = CODE + 0x3000;
const POINTEE: u64 = CODE + 0x4000;
const STACK: u64 = CODE + 0x8000;
const LEAF_BYTES: u64 = 32;

/// Bytes for the leaves and for what they may point at, and what the tree then leaves at an address.
struct Example {
    leaves: Vec<u8>,
    pointee: Vec<u8>,
    address: u64,
    ty: Ty,
    expected: Lanes,
}

fn example(cx: &Context, memory: &mut Memory, random: &mut Random) -> Option<Example> {
    let code = &cx.func.code;
    let root = code.all().last()?;
    let lanes = |random: &mut Random, ty: Ty, words| -> Vec<u8> {
        let style = if ty.is_float() { ty.lane_bits() as usize / 32 + 3 } else { ty.lane_bits().ilog2() as usize - 3 };
        (0..words).flat_map(|_| random.lanes(style).to_le_bytes()).collect()
    };
    let pointee = lanes(random, code.all().find(|inst| inst.op == G::Load).map_or(Ty::I8, |load| load.ty), 16);
    memory.fill(POINTEE, &pointee);
    let has_access = code.all().any(|inst| matches!(inst.op, G::Load | G::Store));
    let mut evaluator = Evaluator { func: &cx.func, memory, values: HashMap::default() };
    let mut leaves = Vec::new();
    for inst in code.all().filter(|inst| inst.op != G::Store) {
        let value = if inst.op == G::ImplicitDef {
            let mut bytes = lanes(random, inst.ty, LEAF_BYTES / 8);
            if has_access && inst.ty == cx.pointer && random.below(4) > 0 {
                bytes[..8].copy_from_slice(&(POINTEE + 32).to_le_bytes());
            }
            leaves.extend(&bytes);
            lanes_of(&bytes[..inst.ty.bytes() as usize], inst.ty)
        } else {
            // A scalar that is undefined may also trap.
            evaluator.evaluate(inst).filter(|lanes| lanes.iter().any(Option::is_some))?
        };
        let result = inst.results().last()?;
        need(!may_be_flushed(cx, cx.func.ty(result), &value))?;
        let is_flushed = |input| evaluator.value(input).is_some_and(|own| may_be_flushed(cx, cx.func.ty(input), &own));
        need(!inst.args().any(is_flushed))?;
        evaluator.values.insert(result, value);
    }
    if root.op == G::Store {
        let address = evaluator.address(root).filter(|&address| address == POINTEE + 32)?;
        let stored = bytes_of(&evaluator.value(root.arg(0))?, cx.func.ty(root.arg(0)))?;
        return Some(Example {
            leaves,
            pointee,
            address,
            ty: root.ty,
            expected: lanes_of(stored.get(..root.ty.bytes() as usize)?, root.ty),
        });
    }
    let result = root.results().last()?;
    // The bits above a lane are anything.
    let ty = if root.op == G::ExtractLane { root.ty.scalar() } else { cx.func.ty(result) };
    Some(Example { leaves, pointee, address: RESULT, ty, expected: evaluator.value(result)? })
}

/// Whether a lane is subnormal, in a function that allows taking it for zero.
fn may_be_flushed(cx: &Context, ty: Ty, lanes: &Lanes) -> bool {
    let is_subnormal = |&raw: &u64| f32::from_bits(raw as u32).is_subnormal();
    cx.func.features.intersects(cx.isa.info().may_flush_subnormals)
        && ty.scalar() == Ty::F32
        && lanes.iter().flatten().any(is_subnormal)
}

/// Gives the tree its inputs and its output.
fn complete(cx: &mut Context, tree: &Sequence) {
    let access = |op, ty| Inst::new(op, ty).with_flags(InstFlags::VOLATILE).with_align(Align::of(4));
    let mut address = LEAVES;
    cx.func.blocks.push(Default::default());
    cx.func.code.start_block(Block::new(0));
    for InstRef { inst, operands } in tree.all() {
        if inst.op == G::ImplicitDef {
            let at = cx.func.int(cx.pointer, address.cast_signed());
            cx.push(access(G::Load, inst.ty), &[operands[0], at.into()]);
            address += LEAF_BYTES;
        } else {
            cx.push(inst, operands);
        }
    }
    if let Some(result) = tree.all().last().and_then(|root| root.results().last()) {
        let at: Reg = cx.func.int(cx.pointer, RESULT.cast_signed());
        cx.push(access(G::Store, cx.func.ty(result)), &[Operand::from(result), at.into()]);
    }
    cx.push(Inst::new(G::Trap, Ty::NONE), &[]);
    cx.push(Inst::new(G::Unreachable, Ty::NONE), &[]);
}

/// Runs selection and all that follows it. A random tree may be ill-formed.
fn finish(cx: &mut Context) -> Result {
    let mut passes = wanted_passes(cx).into_iter().skip_while(|pass| pass.id != "instruction-select").peekable();
    verify::check(cx, passes.peek().unwrap().needs)?;
    passes.try_for_each(|pass| {
        let Runner::OnCode(mut run) = (pass.start)() else { unreachable!("selection leaves machine code") };
        let outcome = run(cx);
        cx.error.take().map_or(outcome, Err)
    })
}

fn load(cx: &Context, memory: &mut Memory) -> Option<()> {
    let processor = cx.register_isa().ok()?.processor();
    memory.fill(CODE, &cx.encoded.bytes);
    for (address, relocation) in (CONSTANTS..).step_by(32).zip(&cx.encoded.relocations) {
        need(relocation.kind.to == Referent::Symbol)?;
        // The parts of one reference must agree on where the constant is.
        let first = cx.encoded.relocations.iter().position(|other| other.symbol == relocation.symbol)?;
        let target = address.min(CONSTANTS + 32 * first as u64);
        memory.fill(target, &cx.unit.data.iter().find(|data| data.symbol == Some(relocation.symbol))?.bytes);
        let place = CODE + u64::from(relocation.offset);
        let word = memory.number(place, 4)? as u32;
        let word =
            (processor.relocate)(word, relocation.kind.part, place, target.wrapping_add_signed(relocation.addend))?;
        memory.fill(place, &word.to_le_bytes());
    }
    Some(())
}

/// Runs up to the trap at the end.
fn simulate(cx: &Context, memory: &mut Memory, example: &Example) -> Lanes {
    let machine = cx.register_isa().unwrap();
    let processor = machine.processor();
    let mut cells = Cells::default();
    processor.initial.iter().for_each(|&(cell, value)| cells[cell] = value);
    cells[processor.cell(machine.registers().stack_pointer)] =
        STACK - u64::from(machine.registers().return_address_bytes);
    memory.fill(LEAVES, &example.leaves);
    memory.fill(POINTEE, &example.pointee);
    memory.fill(RESULT, &[0xA5; LEAF_BYTES as usize]);
    let mut pc = Ok(CODE);
    while let Ok(at) = pc {
        let (decoded, meaning) = describe(processor, memory, at).expect("what was emitted decodes");
        pc = perform_once(&meaning.pack(), &mut cells, memory, &mut Control::default(), at + u64::from(decoded.length));
    }
    lanes_of(memory.read(example.address, example.ty.bytes().into()).unwrap(), example.ty)
}

/// Compiles the tree that is in the function. `None` if it cannot be compared; else whether its code is wrong, and how.
pub fn compare(cx: &mut Context, memory: &mut Memory, random: &mut Random) -> Option<Result<(), String>> {
    // A tree may have two winners, and be compiled already.
    need(cx.func.code.all().all(|inst| inst.op != G::Machine))?;
    let is_plain = |ty: Ty| (8..=64).contains(&ty.lane_bits()) && (!ty.is_float() || ty.lane_bits() >= 32);
    let is_held = |reg: Reg| is_plain(cx.func.ty(reg)) && cx.isa.is_register_type(cx.func.features, cx.func.ty(reg));
    let makes_sense =
        |inst: InstRef| is_plain(inst.ty) && inst.results().all(is_held) && !inst.flags.contains(InstFlags::RETURN);
    need(cx.func.code.all().all(makes_sense))?;
    let fits_result = |inst: InstRef| match inst.op {
        G::Trunc => inst.results().all(|result| cx.func.ty(result).bits() < cx.func.ty(inst.arg(0)).bits()),
        G::Load => inst.results().all(|result| cx.func.ty(result).bits() >= inst.ty.bits()),
        _ => true,
    };
    need(cx.func.code.all().all(fits_result))?;
    let examples: Vec<Example> = (0..STATES).filter_map(|_| example(cx, memory, random)).collect();
    need(!examples.is_empty())?;
    let tree = cx.func.take_code();
    complete(cx, &tree);
    finish(cx).ok()?;
    load(cx, memory)?;
    for example in &examples {
        let found = simulate(cx, memory, example);
        let is_nan = |raw: u64| example.ty.is_float() && float(raw, example.ty.lane_bits()).is_nan();
        let agrees = |(wanted, found): (&Option<u64>, &Option<u64>)| {
            wanted.zip(*found).is_none_or(|(wanted, found)| wanted == found || is_nan(wanted) && is_nan(found))
        };
        if !example.expected.iter().zip(&found).all(agrees) {
            return Some(Err(format!("gives {found:x?}, not {:x?}", example.expected)));
        }
    }
    Some(Ok(()))
}
