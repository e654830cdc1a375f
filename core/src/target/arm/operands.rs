//! The kinds of operand that the formats name: how each becomes a number, and how it is written.

use super::registers::{self, r};
use crate::machine::Context;
use crate::machine::fields::{ABSENT, Argument, Fixup, Kind, signed, unsigned};
use crate::mir::{Address, Base, InstRef, Operand, PReg, Reg, Ty};
use crate::object::{Part, Referent};
use crate::prelude::*;
use crate::support::Symbol;

/// The conditions in the order of their encodings; then the shifts, and the two signs of a NEON instruction.
pub const KEYWORDS: [&str; 20] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "lsl", "lsr", "asr", "ror",
    "s", "u",
];

pub fn keyword(word: &str) -> Operand {
    Operand::Condition(KEYWORDS.iter().take_while(|&&known| known != word).count() as u8)
}

/// The condition under which an instruction other than a branch runs, if it has one.
pub fn predicate(inst: InstRef) -> Option<u8> {
    if let Some(&Operand::Condition(code @ ..14)) = inst.operands.last() { Some(code) } else { None }
}

/// The mode of an address that is used before its offset is added to its base.
pub const POST_INDEX: u8 = 1;
/// The same, but used afterwards.
pub const PRE_INDEX: u8 = 2;
/// To an assembler, the D register of this number and `n` more is the upper half of `dn`.
pub const ODD_SINGLES: u8 = 32;

/// The condition field of an instruction that has none.
const ALWAYS: u32 = 14;
/// Reading `pc` gives the address of the instruction plus this.
const PC_AHEAD: i64 = 8;
// A symbol's distance is made by `movw`, `movt` and then an instruction that reads `pc`.
pub const LOWER_TO_PC: i32 = 16;
pub const UPPER_TO_PC: i32 = 12;

#[rustfmt::skip]
pub static KINDS: &[Kind] = &[
    Kind::new("core", |a| a.register(0).filter(|&number| number < 15), register),
    Kind::new("core_or_pc", |a| a.register(0), register),
    Kind::new("condition", |a| keyword_in(a, 0..14), word),
    Kind::new("predicate", |a| if a.operand == ABSENT { Some(ALWAYS) } else { keyword_in(a, 0..14) },
        |cx, a| if a.operand == ABSENT { String::new() } else { word(cx, a) }).optional(),
    Kind::new("partner", partner, register),
    Kind::new("shift", |a| keyword_in(a, 14..18), word),
    Kind::new("sign", |a| keyword_in(a, 18..20), word),
    Kind::new("number", |a| unsigned(a.immediate()?, 1), number),
    Kind::new("positive", |a| unsigned(a.immediate()?, 1).filter(|&value| value > 0), number),
    Kind::new("from_one", |a| unsigned(a.immediate()?.wrapping_sub(1), 1), number),
    Kind::new("width", |a| field_end(a).and(unsigned(a.immediate()?.wrapping_sub(1), 1)), number),
    Kind::new("modified", |a| modified_immediate(a.immediate()?), number),
    Kind::new("one_register", |a| unsigned(a.immediate()?, 1).filter(|set| set.is_power_of_two()).map(u32::ilog2),
        register_list),
    Kind::new("registers", |a| unsigned(a.immediate()?, 1).filter(|set| set.count_ones() > 1), register_list),
    Kind::new("any_registers", |a| unsigned(a.immediate()?, 1), register_list),
    Kind::new("from_d8", |a| unsigned(a.immediate()?, 1).filter(|count| (1..=8).contains(count)),
        |_, a| list((8..8 + a.immediate().unwrap_or(0)).map(|number| format!("d{number}")))),

    Kind::new("offset12", |a| offset(a, 1, 0), memory),
    Kind::new("stepped", |a| offset(a, 1, POST_INDEX), memory),
    Kind::new("ahead", |a| offset(a, 1, PRE_INDEX), memory),
    Kind::new("offset_words", |a| offset(a, 4, 0), memory),
    Kind::new("indexed", indexed, memory),
    Kind::new("base", |a| base(a.address().filter(|address| address.offset == 0 && address.index().is_none() && address.mode == 0)?),
        memory),

    Kind::new("block", |a| a.operand.block().and(signed(a.distance - PC_AHEAD, 4, 24)),
        |cx, a| a.operand.block().map(|block| cx.block_label(block).to_string()).unwrap_or_default()),
    Kind::new("nearby", |a| signed(a.immediate()?.wrapping_sub(PC_AHEAD), 4, 24),
        |_, a| format!(".{:+}", a.immediate().unwrap_or(0))),
    // The addends are kept in the instructions.
    Kind::new("callee", |a| symbol(a).filter(|own| own.1 == 0).and(signed(-PC_AHEAD, 4, 24)), symbol_name).relocated(|a| fixup(a, Part::Call)),
    Kind::new("tail_callee", |a| symbol(a).filter(|own| own.1 == 0).and(signed(-PC_AHEAD, 4, 24)), symbol_name)
        .relocated(|a| fixup(a, Part::Jump)),
    Kind::new("lower16", |a| signed((symbol(a)?.1 - LOWER_TO_PC).into(), 1, 16),
        |cx, a| format!("#:lower16:({}-(.+{LOWER_TO_PC}))", symbol_name(cx, a))).relocated(|a| fixup(a, Part::LowHalf)),
    Kind::new("upper16", |a| signed((symbol(a)?.1 - UPPER_TO_PC).into(), 1, 16),
        |cx, a| format!("#:upper16:({}-(.+{UPPER_TO_PC}))", symbol_name(cx, a)))
            .relocated(|a| fixup(a, Part::HighHalf)),

    // Bit 4 of a register's number is the lowest bit of an S register's own, but the highest of a D register's.
    Kind::new("single", single, single_text),
    Kind::new("upper_single", |a| a.register(1).filter(|&number| number < 16).map(|number| number | 16), |_, a| format!("s{}", 2 * a.register(1).unwrap_or(0) + 1)),
    Kind::new("double", double, register),
    Kind::new("float", |a| if a.ty == Ty::F32 { single(a) } else { double(a) },
        |cx, a| if a.ty == Ty::F32 { single_text(cx, a) } else { register(cx, a) }),
    Kind::new("precision", |a| [Ty::F32, Ty::F64].iter().position(|&ty| ty == a.ty).map(|sz| sz as u32), lane_bits)
        .of_type(),
    Kind::new("float8", |a| float_immediate(a.ty, a.immediate()?), float),
    Kind::new("zero", |a| (a.immediate()? == 0).then_some(0), number),

    Kind::new("quad", low, register),
    Kind::new("low", low, |_, a| format!("d{}", low(a).unwrap_or(0))),
    Kind::new("high", |a| Some(low(a)? + 1), |_, a| format!("d{}", low(a).unwrap_or(0) + 1)),
    Kind::new("halves", low, |_, a| low(a).map(|low| format!("d{low}, d{}", low + 1)).unwrap_or_default()),
    Kind::new("size", |a| size(a, 8..=32), lane_bits).of_type(),
    Kind::new("any_size", |a| size(a, 8..=64), lane_bits).of_type(),
    Kind::new("middle_size", |a| size(a, 16..=32), lane_bits).of_type(),
    Kind::new("wide_size", |a| Some(size(a, 16..=64)? - 1), lane_bits).of_type(),
    Kind::new("lane_bytes", |a| Some(1 << size(a, 8..=32)?), lane_bits).of_type(),
    Kind::new("lanes_per_word", |a| Some(2 - size(a, 8..=32)?), lane_bits).of_type(),
    Kind::new("bits", |a| size(a, 8..=32).map(|_| 0), lane_bits).of_type(),
    Kind::new("any_bits", |a| size(a, 8..=64).map(|_| 0), lane_bits).of_type(),
    Kind::new("extended", |a| Some((size(a, 8..=32)? < 2).into()),
        |cx, a| format!("{}{}", if a.ty.lane_bits() < 32 { "u" } else { "" }, lane_bits(cx, a))).of_type(),
    Kind::new("left", |a| lane_shift(a, 0).map(|amount| a.ty.lane_bits() + amount), number),
    Kind::new("right", |a| lane_shift(a, 1).map(|amount| 2 * a.ty.lane_bits() - amount), number),
    Kind::new("moved_lane", |a| Some(lane_byte(a)? | [8, 1, 0][size(a, 8..=32)? as usize]), index),
    Kind::new("copied_lane", |a| Some(lane_byte(a)? << 1 | a.ty.scalar().bytes()), index),
];

/// A byte rotated right by an even amount, with the smallest such amount (Arm ARM, A5.2.4).
pub fn modified_immediate(value: i64) -> Option<u32> {
    let bits = u32::try_from(value).ok().or(i32::try_from(value).ok().map(i32::cast_unsigned))?;
    (0..16).find_map(|half| {
        let byte = bits.rotate_left(2 * half);
        (byte < 256).then_some(half << 8 | byte)
    })
}

/// A sign, three bits of exponent and four of fraction (A7.5.1).
pub fn float_immediate(ty: Ty, bits: i64) -> Option<u32> {
    let value = float_value(ty, bits).to_bits();
    let is_short = value & low_mask(48) == 0 && matches!(value >> 54 & 0x1FF, 0xFF | 0x100);
    is_short.then_some((value >> 56 & 0x80 | value >> 48 & 0x7F) as u32)
}

fn float_value(ty: Ty, bits: i64) -> f64 {
    if ty == Ty::F32 { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits as u64) }
}

fn keyword_in(a: Argument, range: core::ops::Range<u8>) -> Option<u32> {
    let Operand::Condition(code) = a.operand else { return None };
    range.contains(&code).then(|| (code - range.start).into())
}

/// A bit field must end within the word. Its lowest bit is the operand before its width.
fn field_end(a: Argument) -> Option<i64> {
    let [_, _, Operand::Imm(lowest), Operand::Imm(width), ..] = *a.operands else { return None };
    let end = lowest.wrapping_add(width);
    (end <= 32).then_some(end)
}

/// The second register of a pair, which no field holds: it follows the first, which must be even and below `r12`.
fn partner(a: Argument) -> Option<u32> {
    let first = core_number(a.operands.first()?.reg()?)?;
    (first % 2 == 0 && first < 12 && a.register(0)? == first + 1).then_some(0)
}

fn core_number(reg: Reg) -> Option<u32> {
    reg.physical().filter(|register| register.class() == 0).map(|register| register.number().into())
}

fn base(address: Address) -> Option<u32> {
    if let Base::Reg(base) = address.base() { core_number(base) } else { None }
}

/// From the top: whether the offset is subtracted (inverted), the base, and twelve bits of size.
fn offset(a: Argument, scale: i64, mode: u8) -> Option<u32> {
    let address = a.address().filter(|address| address.index().is_none() && address.mode == mode)?;
    let size = unsigned(i64::from(address.offset).abs(), scale).filter(|&size| size < 1 << 12)?;
    Some(u32::from(address.offset >= 0) << 16 | base(address)? << 12 | size)
}

/// From the top: the base, five bits of shift, and the index.
fn indexed(a: Argument) -> Option<u32> {
    let address = a.address().filter(|address| address.offset == 0 && address.shift < 32)?;
    Some(base(address)? << 12 | u32::from(address.shift) << 4 | core_number(address.index()?)?)
}

fn symbol(a: Argument) -> Option<(Symbol, i32)> {
    if let Operand::Symbol(symbol, offset, _) = a.operand { Some((symbol, offset)) } else { None }
}

fn fixup(a: Argument, part: Part) -> Option<Fixup> {
    Some((Referent::Symbol.by(part), symbol(a)?.0, 0))
}

fn single(a: Argument) -> Option<u32> {
    let number = a.register(1)?;
    (number % u32::from(ODD_SINGLES) < 16).then_some(number % 16 + number / u32::from(ODD_SINGLES) * 16)
}

pub fn single_name(register: PReg) -> String {
    format!("s{}", register.number() % ODD_SINGLES * 2 + register.number() / ODD_SINGLES)
}

fn single_text(_: &Context, a: Argument) -> String {
    a.operand.reg().and_then(Reg::physical).map(single_name).unwrap_or_default()
}

fn double(a: Argument) -> Option<u32> {
    a.register(1).filter(|&number| number < ODD_SINGLES.into())
}

fn low(a: Argument) -> Option<u32> {
    Some(2 * a.register(2)?)
}

fn size(a: Argument, allowed: core::ops::RangeInclusive<u32>) -> Option<u32> {
    let bits = a.ty.lane_bits();
    allowed.contains(&bits).then(|| bits.ilog2() - 3)
}

fn lane_shift(a: Argument, least: u32) -> Option<u32> {
    unsigned(a.immediate()?, 1).filter(|amount| (least..least + a.ty.lane_bits()).contains(amount))
}

/// Where a lane starts in its D register.
fn lane_byte(a: Argument) -> Option<u32> {
    unsigned(a.immediate()?, 1)?.checked_mul(a.ty.scalar().bytes()).filter(|&byte| byte < 8)
}

fn register(_: &Context, a: Argument) -> String {
    a.operand.reg().and_then(Reg::physical).map_or("", registers::name).to_owned()
}

fn word(_: &Context, a: Argument) -> String {
    KEYWORDS[keyword_in(a, 0..KEYWORDS.len() as u8).unwrap_or(0) as usize].to_owned()
}

fn number(_: &Context, a: Argument) -> String {
    format!("#{}", a.immediate().unwrap_or(0) as u32)
}

fn index(_: &Context, a: Argument) -> String {
    format!("[{}]", a.immediate().unwrap_or(0))
}

fn float(_: &Context, a: Argument) -> String {
    format!("#{:?}", float_value(a.ty, a.immediate().unwrap_or(0)))
}

fn lane_bits(_: &Context, a: Argument) -> String {
    a.ty.lane_bits().to_string()
}

fn register_list(_: &Context, a: Argument) -> String {
    list(
        (0..16).filter(|number| a.immediate().unwrap_or(0) >> number & 1 != 0).map(|number| registers::name(r(number))),
    )
}

fn symbol_name(cx: &Context, a: Argument) -> String {
    match symbol(a) {
        Some((symbol, 0)) => cx.unit.spell(symbol).to_string(),
        Some((symbol, offset)) => format!("{}{offset:+}", cx.unit.spell(symbol)),
        None => String::new(),
    }
}

fn memory(_: &Context, a: Argument) -> String {
    let name = |number: Option<u32>| registers::name(r(number.unwrap_or(0) as u8));
    let Some(address) = a.address() else { return String::new() };
    let base = name(base(address));
    match (address.index(), address.shift, address.offset) {
        (None, _, offset) if address.mode == POST_INDEX => format!("[{base}], #{offset}"),
        (None, _, offset) if address.mode == PRE_INDEX => format!("[{base}, #{offset}]!"),
        (None, _, 0) => format!("[{base}]"),
        (None, _, offset) => format!("[{base}, #{offset}]"),
        (Some(index), 0, _) => format!("[{base}, {}]", name(core_number(index))),
        (Some(index), shift, _) => format!("[{base}, {}, lsl #{shift}]", name(core_number(index))),
    }
}
