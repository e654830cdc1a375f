//! The bytes and the text of final instructions, of which some take several words.
//!
//! The type of a branch is its length, and is one of [`LENGTHS`].

use super::COMPRESSED;
use super::constants::split;
use super::instructions::R;
use super::operands::LINKED;
use super::pseudo::memory;
use super::registers::{RA, SCRATCH, T1};
use crate::machine::{Context, Encoder};
use crate::mir::Operand::{self, Imm};
use crate::mir::{Address, Base, Block, Inst, InstRef, PReg, Reg, Ty};
use crate::object::{Part, Referent};
use crate::prelude::*;
use core::ops::RangeInclusive;

/// Compressed; one word; by `auipc`, or by a `j` that the opposite condition skips; and by both.
const LENGTHS: [Ty; 4] = [Ty::I16, Ty::I32, Ty::I64, Ty::I128];

type Operands = SmallVec<[Operand; 4]>;

/// The operands that assembly shows. A call or an indirect jump also lists where control may go from there.
pub fn shown(inst: InstRef) -> Operands {
    let count = match R::of(&inst) {
        R::Ret => 0,
        R::Call | R::Tail | R::Jr | R::Jalr => 1,
        _ => usize::MAX,
    };
    inst.explicit().take(count).collect()
}

fn compresses(cx: &Context) -> bool {
    cx.func.features.contains(COMPRESSED)
}

pub fn first_length(cx: &Context, branch: InstRef) -> Ty {
    let is_short = compresses(cx) && R::of(&branch).row().short_form(Ty::NONE, &shown(branch)).is_some();
    LENGTHS[usize::from(!is_short)]
}

pub fn reach(inst: InstRef) -> Option<RangeInclusive<i64>> {
    let (bits, start) = match (R::of(&inst), inst.ty) {
        (R::B, Ty::I16) => (9, 0),
        (R::B, Ty::I32) => (13, 0),
        // The jump starts after the branch.
        (R::B, Ty::I64) => (21, 4),
        (R::J, Ty::I16) => (12, 0),
        (R::J, Ty::I32) => (21, 0),
        _ => return None,
    };
    Some(start - (1 << (bits - 1))..=(1 << (bits - 1)) - 2)
}

pub fn lengthen(inst: &mut Inst) -> bool {
    inst.ty = Ty::int(2 * inst.ty.bits());
    inst.ty < LENGTHS[if R::of(inst) == R::J { 2 } else { 3 }]
}

/// For a far branch: the opposite one that skips the jump, if it is conditional; the jump's length; and its target.
fn far_branch(cx: &Context, inst: InstRef) -> Option<(Option<Operands>, i64, Block)> {
    match (R::of(&inst), inst.ty, &*shown(inst)) {
        (R::J, Ty::I64, &[Operand::Block(to)]) => Some((None, 8, to)),
        (R::B, Ty::I64 | Ty::I128, &[Operand::Condition(code), left, right, Operand::Block(to)]) => {
            let jump = if inst.ty == Ty::I64 { 4 } else { 8 };
            let own = if first_length(cx, inst) == Ty::I16 { 2 } else { 4 };
            Some((Some(smallvec![Operand::Condition(code ^ 1), left, right, Imm(own + jump)]), jump, to))
        }
        _ => None,
    }
}

/// An instruction that names a symbol: `auipc` into a register, and a second instruction on that.
pub struct Pair {
    referent: Referent,
    part: Part,
    pub through: PReg,
    second: R,
    /// The second's first operand.
    value: Operand,
}

pub fn pair(cx: &Context, opcode: R, operands: &[Operand]) -> Option<Pair> {
    operands.last()?.symbol()?;
    let value = operands[0];
    let own = value.reg().and_then(Reg::physical).filter(|register| register.class() == 0);
    let load = if cx.pointer == Ty::I64 { R::Ld } else { R::Lw };
    let usual =
        Pair { referent: Referent::Symbol, part: Part::Lower, through: own.unwrap_or(SCRATCH), second: opcode, value };
    Some(match opcode {
        R::Call => Pair { part: Part::LongCall, through: RA, second: R::JalrOffset, value: RA.defined(), ..usual },
        R::Tail => Pair { part: Part::LongCall, through: T1, second: R::JalrOffset, value: Imm(0), ..usual },
        R::Lla => Pair { second: R::Addi, ..usual },
        R::Lga => Pair { referent: Referent::TableEntry, second: load, ..usual },
        R::LaTlsIe => Pair { referent: Referent::ThreadOffsetEntry, second: load, ..usual },
        R::LaTlsGd => Pair { referent: Referent::ThreadModuleEntry, second: R::Addi, ..usual },
        _ if matches!(value, Operand::Def(..)) => usual,
        _ => Pair { part: Part::LowerInStore, through: SCRATCH, ..usual },
    })
}

fn offset_of(operand: Operand) -> i32 {
    match operand {
        Operand::Memory(address) => address.offset,
        Operand::Symbol(_, offset, _) => offset,
        _ => 0,
    }
}

/// The symbol that an operand names, with its offset.
pub fn spell(cx: &Context, operand: Operand) -> Option<String> {
    let name = cx.unit.spell(operand.symbol()?);
    Some(match offset_of(operand) {
        0 => name.to_string(),
        offset => format!("{name}{offset:+}"),
    })
}

pub fn encode(inst: InstRef, out: &mut Encoder) -> Result {
    let cx = out.cx;
    let opcode = R::of(&inst);
    let operands = shown(inst);
    if let Some(pair) = pair(cx, opcode, &operands) {
        return encode_pair(&pair, operands[operands.len() - 1], out);
    }
    if !matches!(opcode, R::B | R::J) {
        return opcode.row().encode_shortest(compresses(cx), inst.ty, &operands, out);
    }
    let Some((skip, length, to)) = far_branch(cx, inst) else {
        return opcode.row().encode_shortest(inst.ty == Ty::I16, inst.ty, &operands, out);
    };
    skip.map_or(Ok(()), |skip| R::B.row().encode_shortest(compresses(cx), inst.ty, &skip, out))?;
    if length == 4 {
        return R::J.row().encode(inst.ty, &[Operand::Block(to)], out);
    }
    let (upper, lower) = split(out.distance(to) - out.length() as i64);
    R::Auipc.row().encode(inst.ty, &[SCRATCH.defined(), Imm(upper)], out)?;
    R::JalrOffset.row().encode(inst.ty, &[Imm(0), memory(SCRATCH, lower as i32)], out)?;
    forget_spans(out);
    Ok(())
}

pub fn encode_pair(
    &Pair { referent, part, through, second, value }: &Pair,
    target: Operand,
    out: &mut Encoder,
) -> Result {
    let Some(symbol) = target.symbol() else { return Err(Diagnostic::internal("a pair names no symbol")) };
    let addend = offset_of(target).into();
    let linked = Operand::Symbol(symbol, 0, 0);
    out.remark(|| {
        let second = second.row().name.trim_end_matches("_offset");
        format!("No one instruction holds a whole address, so `auipc` takes 20 bits of the distance and `{second}` 12.")
    });
    out.relocate(referent.by(if part == Part::LongCall { part } else { Part::Upper }), symbol, addend);
    R::Auipc.row().encode(Ty::NONE, &[through.defined(), linked], out)?;
    if part.is_lower() {
        out.relocate(referent.by(part), symbol, addend);
    }
    let at = Operand::Memory(Address::new(Base::Reg(through.reg()), 0).with_mode(LINKED));
    let operands: &[Operand] = if second == R::Addi { &[value, through.used(), linked] } else { &[value, at] };
    second.row().encode(Ty::NONE, operands, out)?;
    forget_spans(out);
    Ok(())
}

/// The fields are those of instructions that the text does not show.
fn forget_spans(out: &mut Encoder) {
    out.fields().into_iter().flatten().for_each(|field| field.span = None);
}

pub fn print(cx: &Context, inst: InstRef, mut out: &mut String) {
    let opcode = R::of(&inst);
    let operands = shown(inst);
    if let Some(pair) = pair(cx, opcode, &operands) {
        let name = |operand: Operand| operand.reg().and_then(Reg::physical).map_or("zero", super::registers::name);
        let needs_scratch =
            pair.through == SCRATCH && !matches!(pair.value, Operand::Def(own, _) if own == SCRATCH.reg());
        let texts = operands.iter().map(|&operand| spell(cx, operand).unwrap_or_else(|| name(operand).to_owned()));
        let texts = list(texts);
        // LLVM's assembler takes no name in quotes after `call` or `tail`.
        return match opcode {
            R::Call if texts.starts_with('"') => {
                put!(out, ".reloc\t., R_RISCV_CALL_PLT, {texts}\n\tauipc\tra, 0\n\t.insn\ti JALR, 0, ra, ra, 0")
            }
            R::Tail if texts.starts_with('"') => put!(out, "jump\t{texts}, t1"),
            _ => put!(out, "{opcode}\t{texts}{}", if needs_scratch { ", t6" } else { "" }),
        };
    }
    let Some((skip, length, to)) = far_branch(cx, inst) else { return opcode.row().print(cx, inst.ty, &operands, out) };
    if let Some(skip) = &skip {
        R::B.row().print(cx, inst.ty, skip, out);
        out.push_str("\n\t");
    }
    match length {
        4 => put!(out, "j\t{}", cx.block_label(to)),
        _ => put!(out, "jump\t{}, t6", cx.block_label(to)),
    }
    out.push_str(if skip.is_some() { "\n\t1:" } else { "" });
}
