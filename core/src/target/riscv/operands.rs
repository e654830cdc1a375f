//! The kinds of operand that the formats name: how each becomes a number, and how it is written.
//! Where an integer register is wanted, the number 0 stands for `zero`.

use super::registers::{self, SP};
use crate::machine::Context;
use crate::machine::fields::{Argument, Fixup, Kind, signed, unsigned};
use crate::mir::{Base, Operand, PReg, Reg, Ty};
use crate::object::{Part, Referent};
use crate::prelude::*;

/// Each beside its opposite. The last four are the four before them, with the registers exchanged.
pub const CONDITIONS: [&str; 10] = ["eq", "ne", "lt", "ge", "ltu", "geu", "gt", "le", "gtu", "leu"];
/// The `funct3` of each.
pub const CONDITION_CODES: [u32; 10] = [0, 1, 4, 5, 6, 7, 4, 5, 6, 7];
pub const FIRST_SWAPPED: u8 = 6;

pub fn condition(word: &str) -> Operand {
    Operand::Condition(CONDITIONS.iter().take_while(|&&known| known != word).count() as u8)
}

/// The mode of an address whose offset a linker fills in.
pub const LINKED: u8 = 1;

#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    Kind::new("x", |a| integer(a.operand), register),
    Kind::new("nonzero", |a| integer(a.operand).filter(|&number| number != 0), register),
    Kind::new("not_sp", |a| integer(a.operand).filter(|&number| number != 0 && number != 2), register),
    Kind::new("compact", |a| compact(integer(a.operand)?), register),
    Kind::new("f", float, register),
    Kind::new("compact_f", |a| compact(float(a)?), register),
    // No field holds these.
    Kind::new("same", |a| (a.operand.reg()? == a.operands[0].reg()?).then_some(0), register),
    Kind::new("zero", |a| (integer(a.operand)? == 0).then_some(0), register),
    Kind::new("sp", |a| (a.operand.reg()? == SP.reg()).then_some(0), register),

    Kind::new("small", |a| signed(a.immediate().or(a.operand.symbol().map(|_| 0))?, 1, 12), number),
    Kind::new("upper", |a| unsigned(a.immediate().or(a.operand.symbol().map(|_| 0))?, 1), number),
    Kind::new("count", |a| unsigned(a.immediate()?, 1), number),
    Kind::new("positive", |a| unsigned(a.immediate()?, 1).filter(|&value| value > 0), number),
    Kind::new("tiny", |a| signed(a.immediate()?, 1, 6), number),
    Kind::new("tiny_step", |a| signed(a.immediate()?, 1, 6).filter(|&bits| bits != 0), number),
    Kind::new("stack_step", |a| signed(a.immediate()?, 1, 10).filter(|&bits| bits != 0), number),
    Kind::new("tiny_upper", |a| signed(sign_extend(a.immediate()?, 20), 1, 6).filter(|&bits| bits != 0), number),

    // The base's number is above twelve bits of offset.
    Kind::new("offset", |a| Some(base(a)? << 12 | signed(a.address()?.offset.into(), 1, 12)?), memory),
    Kind::new("base", |a| base(a).filter(|_| plain_offset(a) == Some(0)), |_, a| format!("({})", base_name(a))),
    Kind::new("compact_offset", |a| Some(compact(base(a)?)? << 12 | plain_offset(a)?), memory),
    Kind::new("stack_offset", |a| plain_offset(a).filter(|_| base(a) == Some(2)), memory),

    Kind::new("direct", |a| condition_code(a, 0..FIRST_SWAPPED), word),
    Kind::new("swapped", |a| condition_code(a, FIRST_SWAPPED..10), word),
    Kind::new("equality", |a| condition_code(a, 0..2), word),
    Kind::new("signed_direct", |a| condition_code(a, 0..4), word),
    Kind::new("signed_swapped", |a| condition_code(a, FIRST_SWAPPED..8), word),
    Kind::new("near", |a| distance(a, 9), label),
    Kind::new("short_jump", |a| distance(a, 12), label),
    Kind::new("branch", |a| distance(a, 13), label),
    Kind::new("jump", |a| distance(a, 21), label),

    Kind::new("linked", |a| linked(a).map(|_| 0), |cx, a| super::encode::spell(cx, a.operand).unwrap_or_default())
        .relocated(linked),
    Kind::new("order", |a| a.choice(4), |_, a| ["", ".rl", ".aq", ".aqrl"][a.choice(4).unwrap_or(0) as usize].into()),
    Kind::new("rounding", |a| a.choice(8).filter(|mode| !(5..7).contains(mode)),
        |_, a| [", rne", ", rtz", ", rdn", ", rup", ", rmm"].get(a.choice(8).unwrap_or(7) as usize).map_or("", |&mode| mode).into()),
    Kind::new("precision", |a| choice(a, [Ty::F32, Ty::F64]), |_, a| letter(a, "s", "d")).of_type(),
    Kind::new("width", |a| Some(2 + choice(a, [Ty::I32, Ty::I64])?), |_, a| letter(a, "w", "d")).of_type(),
];

fn linked(a: Argument) -> Option<Fixup> {
    let Operand::Symbol(symbol, offset, _) = a.operand else { return None };
    Some((Referent::Symbol.by(Part::Jump), symbol, offset.into()))
}

fn physical(reg: Option<Reg>, class: u8) -> Option<PReg> {
    reg?.physical().filter(|register| register.class() == class)
}

fn integer(operand: Operand) -> Option<u32> {
    if operand == Operand::Imm(0) { Some(0) } else { Some(registers::number(physical(operand.reg(), 0)?).into()) }
}

fn float(a: Argument) -> Option<u32> {
    Some(registers::number(physical(a.operand.reg(), 1)?).into())
}

/// Three bits name the registers from 8 to 15.
fn compact(number: u32) -> Option<u32> {
    number.checked_sub(8).filter(|&number| number < 8)
}

fn base_register(a: Argument) -> Option<PReg> {
    let address = a.address().filter(|address| address.index().is_none())?;
    if let Base::Reg(base) = address.base() { physical(Some(base), 0) } else { None }
}

fn base(a: Argument) -> Option<u32> {
    Some(registers::number(base_register(a)?).into())
}

fn base_name(a: Argument) -> &'static str {
    base_register(a).map_or("", registers::name)
}

fn plain_offset(a: Argument) -> Option<u32> {
    unsigned(a.address()?.offset.into(), 1).filter(|&offset| offset < 1 << 12)
}

fn condition_code(a: Argument, range: core::ops::Range<u8>) -> Option<u32> {
    let Operand::Condition(code) = a.operand else { return None };
    range.contains(&code).then(|| CONDITION_CODES[usize::from(code)])
}

/// To a block, or by a number of bytes.
fn distance(a: Argument, bits: u32) -> Option<u32> {
    signed(a.immediate().or(a.operand.block().map(|_| a.distance))?, 1, bits)
}

fn choice(a: Argument, types: [Ty; 2]) -> Option<u32> {
    types.iter().position(|&ty| ty == a.ty).map(|place| place as u32)
}

fn letter(a: Argument, narrow: &str, wide: &str) -> String {
    if a.ty.bits() == 32 { narrow } else { wide }.to_owned()
}

fn register(_: &Context, a: Argument) -> String {
    a.operand.reg().and_then(Reg::physical).map_or("zero", registers::name).to_owned()
}

fn number(_: &Context, a: Argument) -> String {
    a.immediate().unwrap_or(0).to_string()
}

fn memory(_: &Context, a: Argument) -> String {
    format!("{}({})", a.address().map_or(0, |address| address.offset), base_name(a))
}

fn word(_: &Context, a: Argument) -> String {
    if let Operand::Condition(code) = a.operand { CONDITIONS[usize::from(code)].to_owned() } else { String::new() }
}

/// A number of bytes leads just past the same instruction, where [`super::encode`] prints this label.
fn label(cx: &Context, a: Argument) -> String {
    a.operand.block().map_or("1f".to_owned(), |block| cx.block_label(block).to_string())
}
