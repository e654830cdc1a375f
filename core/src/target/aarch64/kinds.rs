//! The sorts of operand that formats name: how each becomes bits, and how it is written.

use super::immediates;
use crate::machine::Context;
use crate::machine::fields::{Argument, Fixup, Kind, signed, unsigned};
use crate::mir::{Address, Base, Operand, Reg, Ty};
use crate::object::{Part, Reference, Referent};
use crate::prelude::*;
use crate::support::Symbol;

/// The conditions in the order of their encodings, so that flipping the low bit reverses one; then the shifts, and
/// the extensions.
pub const MODIFIERS: [&str; 28] = [
    "eq", "ne", "hs", "lo", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le", "al", "nv", "lsl", "lsr",
    "asr", "ror", "uxtb", "uxth", "uxtw", "uxtx", "sxtb", "sxth", "sxtw", "sxtx",
];

pub fn condition(name: &str) -> Operand {
    Operand::Condition(MODIFIERS.iter().take_while(|&&known| known != name).count() as u8)
}

// The modes of an address at a symbol. Its index, if any, is the register that holds the symbol's page.
pub const VIA_GOT: u8 = 1;
pub const THREAD_OFFSET: u8 = 2;
pub const DESCRIPTOR: u8 = 3;
// The modes of an address at a register.
pub const UNSIGNED_INDEX: u8 = 4;
pub const SIGNED_INDEX: u8 = 5;
pub const PRE_INDEX: u8 = 6;
pub const POST_INDEX: u8 = 7;

/// For each mode of a symbol: what it refers to, and how its page and its place in the page are written.
pub const SYMBOL_MODES: [(Referent, [&str; 2]); 4] = [
    (Referent::Symbol, ["", ":lo12:"]),
    (Referent::TableEntry, [":got:", ":got_lo12:"]),
    (Referent::ThreadOffsetEntry, [":gottprel:", ":gottprel_lo12:"]),
    (Referent::ThreadDescriptor, [":tlsdesc:", ":tlsdesc_lo12:"]),
];

pub const SYSTEM_REGISTERS: [(i64, &str); 7] = [
    (0x5E82, "tpidr_el0"),
    (0x5A20, "fpcr"),
    (0x5F02, "cntvct_el0"),
    (0x4208, "sp_el0"),
    (0x5E83, "tpidrro_el0"),
    (0x4684, "tpidr_el1"),
    (0x6682, "tpidr_el2"),
];

#[rustfmt::skip]
pub const KINDS: &[Kind] = &[
    // What the instruction's type says.
    Kind::new("sf", |a| [Ty::I32, Ty::I64].iter().position(|&ty| ty == a.ty).map(|sf| sf as u32), type_name).of_type(),
    Kind::new("i64", |a| (a.ty == Ty::I64).then_some(0), type_name).of_type(),
    Kind::new("ftype", |a| [Ty::F32, Ty::F64].iter().position(|&ty| ty == a.ty).map(|ty| ty as u32), type_name)
        .of_type(),
    Kind::new("other_ftype", |a| Some(u32::from(a.ty == Ty::F32)), |_, a| format!("not {}", a.ty)).of_type(),
    // `size:V:opc<1>` of a load or store, whose name ends in b or h for a narrow integer.
    Kind::new("access", |a| Some((size(a.ty) & 3) << 2 | u32::from(!a.ty.is_int()) << 1 | size(a.ty) >> 2), suffix)
        .of_type(),
    Kind::new("integer", |a| a.ty.is_int().then(|| size(a.ty)), suffix).of_type(),
    Kind::new("below64", |a| (a.ty < Ty::I64).then(|| size(a.ty)), |_, a| ["b", "h", "w"][size(a.ty) as usize].into())
        .of_type(),
    Kind::new("below32", |a| (a.ty < Ty::I32).then(|| size(a.ty)), suffix).of_type(),
    // `opc:V` of a pair.
    Kind::new("pair", |a| size(a.ty).checked_sub(2).map(|size| if a.ty.is_int() { size << 2 } else { size << 1 | 1 }),
        type_name).of_type(),
    // `Q:size`, for the lanes that the name lists.
    Kind::new("bhsd", |a| arrangement(a, 0..4), type_name).of_type(),
    Kind::new("bhs", |a| arrangement(a, 0..3), type_name).of_type(),
    Kind::new("bh", |a| arrangement(a, 0..2), type_name).of_type(),
    Kind::new("hs", |a| arrangement(a, 1..3), type_name).of_type(),
    Kind::new("b", |a| arrangement(a, 0..1), type_name).of_type(),
    Kind::new("four_lanes", |a| arrangement(a, 0..3).filter(|_| a.ty.lanes() >= 4), type_name).of_type(),
    Kind::new("sd", |a| arrangement(a, 2..4).map(|both| both & 5), type_name).of_type(),
    Kind::new("4s", |a| (arrangement(a, 2..3)? == 6).then_some(0), type_name).of_type(),
    Kind::new("2d", |a| arrangement(a, 3..4).map(|_| 0), type_name).of_type(),
    Kind::new("q", |a| Some(arrangement(a, 0..4)? >> 2), type_name).of_type(),
    // The size of the narrower lanes, where the type has those, or has the wider.
    Kind::new("widens", |a| Some(arrangement(a, 0..3)? & 3), type_name).of_type(),
    Kind::new("narrows", |a| Some(arrangement(a, 1..4)? & 3).map(|size| size - 1), type_name).of_type(),
    Kind::new("lane_bit", |a| Some(1 << (arrangement(a, 0..4)? & 3)), type_name).of_type(),
    // These only restrict the type.
    Kind::new("is_word", |a| matches!(a.ty, Ty::I32 | Ty::I64).then_some(0), type_name).of_type(),
    Kind::new("is_vector", |a| arrangement(a, 0..4).map(|_| 0), type_name).of_type(),
    Kind::new("is_b", |a| arrangement(a, 0..1).map(|_| 0), type_name).of_type(),
    Kind::new("is_s", |a| arrangement(a, 2..3).map(|_| 0), type_name).of_type(),
    Kind::new("is_bh", |a| arrangement(a, 0..2).map(|_| 0), type_name).of_type(),
    Kind::new("is_bhs", |a| arrangement(a, 0..3).map(|_| 0), type_name).of_type(),
    Kind::new("is_hsd", |a| arrangement(a, 1..4).map(|_| 0), type_name).of_type(),

    // Registers.
    Kind::new("gpr", general, |_, a| general_name(a, a.ty.lane_bits(), "zr")),
    Kind::new("w", general, |_, a| general_name(a, 32, "zr")),
    Kind::new("x", general, |_, a| general_name(a, 64, "zr")),
    Kind::new("sp", |a| a.register(0), |_, a| general_name(a, a.ty.bits(), "sp")),
    Kind::new("data", |a| if a.ty.is_int() { general(a) } else { float(a) },
        |_, a| if a.ty.is_int() { general_name(a, a.ty.bits(), "zr") } else { scalar_name(a, a.ty.bits()) }),
    Kind::new("fpr", float, |_, a| scalar_name(a, a.ty.lane_bits())),
    Kind::new("fpr_wide", float, |_, a| scalar_name(a, 2 * a.ty.lane_bits())),
    Kind::new("fpr_other", float, |_, a| scalar_name(a, 96 - a.ty.bits())),
    Kind::new("h", float, |_, a| scalar_name(a, 16)),
    Kind::new("v", float, |_, a| vector_name(a, a.ty.bits(), a.ty.lane_bits())),
    Kind::new("v_bytes", float, |_, a| vector_name(a, a.ty.bits(), 8)),
    Kind::new("v_table", float, |_, a| vector_name(a, 128, 8)),
    Kind::new("v_low", float, |_, a| vector_name(a, 64, a.ty.lane_bits())),
    Kind::new("v_full", float, |_, a| vector_name(a, 128, a.ty.lane_bits())),
    Kind::new("v_wide", float, |_, a| vector_name(a, 128, 2 * a.ty.lane_bits())),
    Kind::new("v_pairs", float, |_, a| vector_name(a, a.ty.bits(), 2 * a.ty.lane_bits())),
    Kind::new("v_narrow", float, |_, a| vector_name(a, 64, a.ty.lane_bits() / 2)),
    Kind::new("v_narrow_full", float, |_, a| vector_name(a, 128, a.ty.lane_bits() / 2)),
    Kind::new("v_lane", float, |_, a| format!("v{}.{}", float(a).unwrap_or(0), letter(a.ty.lane_bits()))),
    Kind::new("system", |a| system_register(a).map(|row| row.0 as u32),
        |_, a| system_register(a).map_or("", |row| row.1).into()),
    Kind::new("fpcr", |a| system_register(a).filter(|row| row.1 == "fpcr").map(|row| row.0 as u32),
        |_, _| "fpcr".into()),

    // Immediates.
    Kind::new("u", |a| unsigned(a.immediate()?, 1), number),
    Kind::new("zero", |a| (a.immediate()? == 0).then_some(0), number),
    Kind::new("arithmetic", |a| immediates::arithmetic(a.immediate()?), number),
    Kind::new("logical", |a| immediates::logical(value(a)?, a.ty.bits()), |_, a| format!("#{:#x}", bits(a))),
    Kind::new("wide", |a| immediates::wide(value(a)?, a.ty.bits()), number),
    Kind::new("wide_not", |a| immediates::wide(!value(a)?, a.ty.bits()), number),
    Kind::new("halfword", |a| unsigned(below(a, a.ty.bits())?.into(), 16), number),
    Kind::new("small_float", |a| immediates::small_float(a.immediate()?, a.ty.bits().clamp(32, 64)), small_float),
    Kind::new("count", |a| below(a, a.ty.bits()), number),
    Kind::new("count4", |a| below(a, 5), number),
    // `immr:imms` of a shift, and each of the two for a bit field.
    Kind::new("left",
        |a| below(a, a.ty.bits()).map(|by| ((a.ty.bits() - by) % a.ty.bits()) << 6 | (a.ty.bits() - 1 - by)), number),
    Kind::new("right", |a| below(a, a.ty.bits()).map(|by| by << 6 | (a.ty.bits() - 1)), number),
    Kind::new("negated", |a| below(a, a.ty.bits()).map(|by| (a.ty.bits() - by) % a.ty.bits()), number),
    Kind::new("top", |a| field(a).map(|(low, width)| low + width - 1), number),
    Kind::new("width", |a| field(a).map(|(_, width)| width - 1), number),
    // `immh:immb` of a vector shift.
    Kind::new("v_left", |a| below(a, a.ty.lane_bits()).map(|by| a.ty.lane_bits() + by), number),
    Kind::new("v_right", |a| right_shift(a, a.ty.lane_bits()), number),
    Kind::new("v_right_narrow", |a| right_shift(a, a.ty.lane_bits() / 2), number),
    // `cmode:imm8`
    Kind::new("v_byte", |a| Some([14, 8, 0].get(size(a.ty.scalar()) as usize)? << 8 | below(a, 256)?), number),
    Kind::new("byte", |a| below(a, a.ty.bytes()), number),
    // The lowest set bit gives the lane's size, and those above it the lane.
    Kind::new("lane", |a| Some((2 * below(a, 128 / a.ty.lane_bits())? + 1) << size(a.ty.scalar())), index),
    Kind::new("source_lane", |a| Some(below(a, 128 / a.ty.lane_bits())? << size(a.ty.scalar())), index),
    Kind::new("order", |a| a.choice(4), |_, a| ["", "l", "a", "al"][a.choice(4).unwrap_or(0) as usize].into()),
    Kind::new("condition", |a| modifier(a, 0, 14), modifier_name),
    Kind::new("inverted", |a| Some(modifier(a, 0, 14)? ^ 1), modifier_name),
    Kind::new("shift", |a| modifier(a, 16, 3), modifier_name),
    Kind::new("shift_or_rotate", |a| modifier(a, 16, 4), modifier_name),
    Kind::new("extension", |a| modifier(a, 20, 8).filter(|option| option & 3 != 3), modifier_name),

    // Places in the code. An immediate is a distance in bytes.
    Kind::new("to14", |a| signed(distance(a)?, 4, 14), place),
    Kind::new("to19", |a| signed(distance(a)?, 4, 19), place),
    Kind::new("to21", |a| signed(distance(a)?, 1, 21), place),
    Kind::new("jump", |a| signed(distance(a).or(named(a).map(|_| 0))?, 4, 26), place)
        .relocated(|a| fixup(a, Referent::Symbol.by(Part::Jump))),
    Kind::new("call", |a| named(a).map(|_| 0), place).relocated(|a| fixup(a, Referent::Symbol.by(Part::Call))),
    Kind::new("descriptor", |a| named(a).map(|_| 0), place)
        .relocated(|a| fixup(a, Referent::ThreadDescriptor.by(Part::Call))),

    // Symbols, in two parts.
    Kind::new("page", |a| symbolic(a).filter(|found| found.1.index().is_none()).map(|_| 0),
        |cx, a| symbol_part(cx, a, 0))
        .relocated(|a| symbol_fixup(a, Part::Page)),
    Kind::new("low12",
        |a| symbolic(a).filter(|(_, at)| at.index().is_none() && matches!(at.mode, 0 | DESCRIPTOR)).map(|_| 0),
        |cx, a| symbol_part(cx, a, 1))
        .relocated(|a| symbol_fixup(a, Part::InPage)),

    // Memory. The base register is the low five bits.
    Kind::new("at", |a| based(a, 0).filter(|found| found.1 == 0).map(|found| found.0), memory),
    Kind::new("at_scaled", scaled, memory)
        .relocated(|a| symbol_fixup(a, Part::InPageScaled(1 << size(a.ty)))),
    Kind::new("at_unscaled", |a| stepped(a, [0, 1, 3], 1, 9), memory),
    Kind::new("at_pair", |a| stepped(a, [2, 1, 3], a.ty.bytes(), 7), memory),
    Kind::new("at_indexed", indexed, memory),
];

/// The logarithm of a type's size in bytes.
pub fn size(ty: Ty) -> u32 {
    ty.bytes().max(1).ilog2()
}

fn type_name(_: &Context, a: Argument) -> String {
    a.ty.to_string()
}

fn suffix(_: &Context, a: Argument) -> String {
    if a.ty < Ty::I32 { letter(a.ty.bits()).into() } else { String::new() }
}

fn arrangement(a: Argument, sizes: core::ops::Range<u32>) -> Option<u32> {
    let size = size(a.ty.scalar());
    (a.ty.lanes() > 1 && sizes.contains(&size)).then(|| u32::from(a.ty.bits() == 128) << 2 | size)
}

fn general(a: Argument) -> Option<u32> {
    if a.operand == Operand::Imm(0) { Some(31) } else { a.register(0).filter(|&number| number < 31) }
}

fn float(a: Argument) -> Option<u32> {
    a.register(1)
}

fn general_name(a: Argument, bits: u32, last: &str) -> String {
    let prefix = if bits == 64 { 'x' } else { 'w' };
    match a.register(0).filter(|&number| number < 31) {
        Some(number) => format!("{prefix}{number}"),
        None if bits == 64 && last == "sp" => last.into(),
        None => format!("{prefix}{last}"),
    }
}

fn letter(bits: u32) -> char {
    ['b', 'h', 's', 'd', 'q'][size(Ty::int(bits)) as usize]
}

fn scalar_name(a: Argument, bits: u32) -> String {
    format!("{}{}", letter(bits), float(a).unwrap_or(0))
}

fn vector_name(a: Argument, bits: u32, lane_bits: u32) -> String {
    format!("v{}.{}{}", float(a).unwrap_or(0), bits / lane_bits, letter(lane_bits))
}

fn system_register(a: Argument) -> Option<(i64, &'static str)> {
    SYSTEM_REGISTERS.into_iter().find(|row| Some(row.0) == a.immediate())
}

/// An immediate that the type holds, as a signed or an unsigned number.
fn value(a: Argument) -> Option<i64> {
    a.immediate().filter(|&value| a.ty == Ty::I64 || a.ty == Ty::I32 && (-1 << 31..1 << 32).contains(&value))
}

fn bits(a: Argument) -> u64 {
    a.immediate().unwrap_or(0) as u64 & low_mask(a.ty.bits())
}

fn below(a: Argument, limit: u32) -> Option<u32> {
    unsigned(a.immediate()?, 1).filter(|&value| value < limit)
}

fn number(_: &Context, a: Argument) -> String {
    format!("#{}", a.immediate().unwrap_or(0))
}

fn index(_: &Context, a: Argument) -> String {
    format!("[{}]", a.immediate().unwrap_or(0))
}

fn small_float(_: &Context, a: Argument) -> String {
    format!("#{:?}", immediates::small_float(bits(a) as i64, a.ty.bits()).map_or(0.0, immediates::small_float_value))
}

/// The lowest bit, which is the third operand, and the width of a bit field.
fn field(a: Argument) -> Option<(u32, u32)> {
    let low = below(Argument { operand: *a.operands.get(2)?, ..a }, a.ty.bits())?;
    below(a, a.ty.bits() - low + 1).filter(|&width| width > 0).map(|width| (low, width))
}

fn right_shift(a: Argument, lane_bits: u32) -> Option<u32> {
    below(a, lane_bits + 1).filter(|&by| by > 0).map(|by| 2 * lane_bits - by)
}

fn modifier(a: Argument, first: u8, count: u8) -> Option<u32> {
    let Operand::Condition(code) = a.operand else { return None };
    code.checked_sub(first).filter(|&code| code < count).map(u32::from)
}

fn modifier_name(_: &Context, a: Argument) -> String {
    MODIFIERS[modifier(a, 0, u8::MAX).unwrap_or(0) as usize].into()
}

fn distance(a: Argument) -> Option<i64> {
    a.operand.block().map(|_| a.distance).or(a.immediate())
}

fn named(a: Argument) -> Option<Symbol> {
    if let Operand::Symbol(symbol, 0, _) = a.operand { Some(symbol) } else { None }
}

fn fixup(a: Argument, kind: Reference) -> Option<Fixup> {
    Some((kind, named(a)?, 0))
}

/// Whether an assembler would take this branch target for a register, such as `x0`, `SP` or `v1.4s`.
fn reads_as_register(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let letters = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let known = if letters == stem {
        "sp wsp xzr wzr fp lr za ffr vg nzcv fpcr fpsr fpmr"
    } else {
        "x w b h s d q v z p pn za zt ip"
    };
    known.split(' ').any(|register| register == letters)
}

fn place(cx: &Context, a: Argument) -> String {
    match a.operand {
        Operand::Block(block) => cx.block_label(block).to_string(),
        Operand::Symbol(symbol, ..) => {
            let name = cx.unit.spell(symbol).to_string();
            if reads_as_register(&name) { format!("\"{name}\"") } else { name }
        }
        _ => format!(".{:+}", a.immediate().unwrap_or(0)),
    }
}

/// A table of addresses has entries for whole symbols only.
fn symbolic(a: Argument) -> Option<(Symbol, Address)> {
    let address = a.address().filter(|at| at.mode == 0 || at.mode <= DESCRIPTOR && at.offset == 0)?;
    if let Base::Symbol(symbol) = address.base() { Some((symbol, address)) } else { None }
}

fn symbol_fixup(a: Argument, part: Part) -> Option<Fixup> {
    let (symbol, address) = symbolic(a)?;
    let (referent, _) = SYMBOL_MODES[usize::from(address.mode)];
    Some((referent.by(part), symbol, address.offset.into()))
}

fn symbol_part(cx: &Context, a: Argument, part: usize) -> String {
    let Some((symbol, Address { mode, offset, .. })) = symbolic(a) else { return String::new() };
    spell_part(cx, symbol, offset, mode, part)
}

/// How Apple's assembler writes the same parts, after the symbol.
pub const APPLE_SUFFIXES: [[&str; 2]; 3] =
    [["@PAGE", "@PAGEOFF"], ["@GOTPAGE", "@GOTPAGEOFF"], ["@TLVPPAGE", "@TLVPPAGEOFF"]];

pub fn spell_part(cx: &Context, symbol: Symbol, offset: i32, mode: u8, part: usize) -> String {
    let offset = if offset == 0 { String::new() } else { format!("{offset:+}") };
    match APPLE_SUFFIXES.get(usize::from(mode)).filter(|_| cx.format.is_mach_o()) {
        Some(suffixes) => format!("{}{}{offset}", cx.unit.spell(symbol), suffixes[part]),
        None => format!("{}{}{offset}", SYMBOL_MODES[usize::from(mode)].1[part], cx.unit.spell(symbol)),
    }
}

fn register_number(reg: Reg) -> Option<u32> {
    reg.physical().filter(|register| register.class() == 0).map(|register| register.number().into())
}

fn base_number(address: Address) -> Option<u32> {
    if let Base::Reg(base) = address.base() { register_number(base) } else { None }
}

/// The base and offset of an address that has this mode and no index.
fn based(a: Argument, mode: u8) -> Option<(u32, i64)> {
    let address = a.address().filter(|address| address.mode == mode && address.index().is_none())?;
    Some((base_number(address)?, address.offset.into()))
}

fn scaled(a: Argument) -> Option<u32> {
    if let Some((_, address)) = symbolic(a) {
        return register_number(address.index()?).filter(|_| address.mode == 0 || a.ty == Ty::I64);
    }
    let (base, offset) = based(a, 0)?;
    Some(unsigned(offset, a.ty.bytes().into()).filter(|&steps| steps < 1 << 12)? << 5 | base)
}

/// `mode:offset:base`, where `codes` number the plain, post-index and pre-index modes.
fn stepped(a: Argument, codes: [u32; 3], scale: u32, bits: u32) -> Option<u32> {
    let (code, (base, offset)) =
        codes.into_iter().zip([0, POST_INDEX, PRE_INDEX]).find_map(|(code, mode)| Some((code, based(a, mode)?)))?;
    Some((code << bits | signed(offset, scale.into(), bits)?) << 5 | base)
}

/// `Rm:option:S:Rn`
fn indexed(a: Argument) -> Option<u32> {
    let address = a.address().filter(|at| at.offset == 0 && (at.shift == 0 || u32::from(at.shift) == size(a.ty)))?;
    let option = [(0, 3), (UNSIGNED_INDEX, 2), (SIGNED_INDEX, 6)].iter().find(|row| row.0 == address.mode)?.1;
    let index = register_number(address.index()?).filter(|&number| number < 31)?;
    Some(index << 9 | option << 6 | u32::from(address.shift != 0) << 5 | base_number(address)?)
}

fn memory(cx: &Context, a: Argument) -> String {
    let Some(address @ Address { offset, shift, mode, .. }) = a.address() else { return String::new() };
    let name = |reg: Reg, bits| general_name(Argument { operand: reg.into(), ..a }, bits, "sp");
    let amount = if shift == 0 { String::new() } else { format!(" #{shift}") };
    let Base::Reg(base) = address.base() else {
        return format!(
            "[{}, {}]",
            address.index().map(|page| name(page, 64)).unwrap_or_default(),
            symbol_part(cx, a, 1)
        );
    };
    let base = name(base, 64);
    match (mode, address.index()) {
        (UNSIGNED_INDEX, Some(index)) => format!("[{base}, {}, uxtw{amount}]", name(index, 32)),
        (SIGNED_INDEX, Some(index)) => format!("[{base}, {}, sxtw{amount}]", name(index, 32)),
        (_, Some(index)) => format!("[{base}, {}{}{amount}]", name(index, 64), if shift == 0 { "" } else { ", lsl" }),
        (PRE_INDEX, _) => format!("[{base}, #{offset}]!"),
        (POST_INDEX, _) => format!("[{base}], #{offset}"),
        _ if offset == 0 => format!("[{base}]"),
        _ => format!("[{base}, #{offset}]"),
    }
}
