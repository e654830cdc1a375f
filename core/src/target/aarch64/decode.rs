//! The kinds of operand, read backwards, and what a linker puts in them.

use super::instructions::ROWS;
use super::kinds::{POST_INDEX, PRE_INDEX, SIGNED_INDEX, UNSIGNED_INDEX, size};
use super::registers::{v, x};
use crate::machine::fields::decoding::{self, Reading};
use crate::mir::{Address, Base, Operand, Ty};
use crate::object::Part;
use crate::prelude::*;
use crate::target::arm_family::semantics::small_float;

/// An encoding tells only sizes apart, so floats in vectors are read as integers.
#[rustfmt::skip]
const TYPES: &[Ty] = &[
    Ty::I32, Ty::I64, Ty::I8, Ty::I16, Ty::F32, Ty::F64, Ty::F128, Ty::F16,
    Ty::I8.vector(16), Ty::I16.vector(8), Ty::I32.vector(4), Ty::I64.vector(2),
    Ty::I8.vector(8), Ty::I16.vector(4), Ty::I32.vector(2),
];

// Where the shifts and the extensions start among the modifiers.
pub const FIRST_SHIFT: u8 = 16;
pub const FIRST_EXTENSION: u8 = 20;

pub fn decode(word: u32) -> Option<Reading> {
    decoding::decode(ROWS, TYPES, operand, word)
}

pub fn relocate(word: u32, part: Part, place: u64, target: u64) -> Option<u32> {
    let in_page = target as u32 & 0xFFF;
    decoding::relocate(ROWS, word, &|number| match part {
        Part::Page => (target >> 12).wrapping_sub(place >> 12) as u32,
        Part::InPage => in_page,
        Part::InPageScaled(bytes) => number | (in_page / u32::from(bytes)) << 5,
        _ => (target.wrapping_sub(place) >> 2) as u32,
    })
}

fn operand(kind: &str, number: u32, ty: Ty, earlier: &[Operand]) -> Option<Operand> {
    let register = number as u8 & 31;
    let is_general = matches!(kind, "gpr" | "w" | "x") || kind == "data" && ty.is_int();
    Some(match kind {
        _ if is_general && register == 31 => Operand::Imm(0),
        _ if is_general || kind == "sp" => x(register).used(),
        "condition" => Operand::Condition(register),
        "inverted" => Operand::Condition(register ^ 1),
        "shift" | "shift_or_rotate" => Operand::Condition(FIRST_SHIFT + register),
        "extension" => Operand::Condition(FIRST_EXTENSION + register),
        "at" | "at_scaled" | "at_unscaled" | "at_pair" | "at_indexed" => Operand::Memory(address(kind, number, ty)),
        _ if let Some(value) = immediate(kind, number, ty, earlier) => Operand::Imm(value),
        "low12" | "descriptor" => return None,
        _ => v(register).used(),
    })
}

fn immediate(kind: &str, number: u32, ty: Ty, earlier: &[Operand]) -> Option<i64> {
    let whole = i64::from(number);
    let bits = i64::from(ty.bits());
    let lane_bits = i64::from(ty.lane_bits());
    let halfword = (whole & 0xFFFF) << (16 * (whole >> 16 & 3));
    Some(match kind {
        "system" | "fpcr" | "u" | "zero" | "count" | "count4" | "byte" => whole,
        "arithmetic" => (whole & 0xFFF) << (12 * (whole >> 12)),
        "logical" => (repeated_run(number) & low_mask(ty.bits())).cast_signed(),
        "wide" => halfword,
        "wide_not" => !halfword & low_mask(ty.bits()).cast_signed(),
        "halfword" => 16 * whole,
        "small_float" => small_float(ty.bits(), number),
        "left" => bits - 1 - (whole & 63),
        "right" => whole >> 6,
        "negated" => (bits - whole) % bits,
        "top" if let [.., Operand::Imm(lowest)] = *earlier => whole + 1 - lowest,
        "width" => whole + 1,
        "v_left" => whole - lane_bits,
        "v_right" => 2 * lane_bits - whole,
        "v_right_narrow" => lane_bits - whole,
        "v_byte" => whole & 0xFF,
        "lane" => whole >> (size(ty.scalar()) + 1),
        "source_lane" => whole >> size(ty.scalar()),
        "to14" => 4 * sign_extend(whole, 14),
        "to19" => 4 * sign_extend(whole, 19),
        "jump" | "call" => 4 * sign_extend(whole, 26),
        "page" => sign_extend(whole, 21) << 12,
        _ => return None,
    })
}

/// The value of `N:immr:imms`. The highest bit of `N` and of the complement of `imms` gives the size of an element.
fn repeated_run(number: u32) -> u64 {
    let size = 1 << (number >> 6 & 64 | !number & 63 | 1).ilog2();
    let element = low_mask((number & (size - 1)) + 1);
    (u64::MAX / low_mask(size) * element).rotate_right(number >> 6 & 63)
}

fn address(kind: &str, number: u32, ty: Ty) -> Address {
    let at = |offset: i64| Address::new(Base::Reg(x(number as u8 & 31).reg()), offset as i32);
    let rest = number >> 5;
    let stepped = |bits: u32, scale: u32| {
        let mode = [0, POST_INDEX, 0, PRE_INDEX][(rest >> bits) as usize];
        at(sign_extend(rest.into(), bits) * i64::from(scale)).with_mode(mode)
    };
    match kind {
        "at_unscaled" => stepped(9, 1),
        "at_pair" => stepped(7, ty.bytes()),
        "at_indexed" => {
            let mode = match rest >> 1 & 7 {
                2 => UNSIGNED_INDEX,
                6 => SIGNED_INDEX,
                _ => 0,
            };
            at(0).with_index(x((rest >> 4) as u8).reg(), ((rest & 1) * size(ty)) as u8).with_mode(mode)
        }
        _ => at((rest * ty.bytes()).into()),
    }
}
