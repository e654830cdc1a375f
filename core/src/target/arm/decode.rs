//! The kinds of operand, read backwards, and what a linker puts in them.

use super::instructions::ROWS;
use super::operands::POST_INDEX;
use super::registers::{d, r};
use crate::machine::fields::ABSENT;
use crate::machine::fields::decoding::{self, Reading};
use crate::mir::{Address, Base, Operand, PReg, Ty};
use crate::object::Part;
use crate::prelude::*;
use crate::target::arm_family::semantics::small_float;

/// An encoding tells only the sizes of lanes apart.
const TYPES: &[Ty] = &[Ty::I32, Ty::F32, Ty::F64, Ty::I8, Ty::I16, Ty::I64];

// Where the shifts and the signs start among the keywords.
pub const FIRST_SHIFT: u8 = 14;
pub const SIGNED: u8 = 18;

/// Reading `pc` gives the address of the instruction plus this.
pub const PC_AHEAD: u64 = 8;

pub fn decode(word: u32) -> Option<Reading> {
    decoding::decode(ROWS, TYPES, operand, word)
}

/// The addend is in the word.
pub fn relocate(word: u32, part: Part, place: u64, target: u64) -> Option<u32> {
    let distance = target.wrapping_sub(place) as u32;
    if part == Part::Literal {
        return Some(word.wrapping_add(distance));
    }
    decoding::relocate(ROWS, word, &|number| {
        let whole = distance.wrapping_add(sign_extend(number.into(), 16) as u32);
        match part {
            Part::LowHalf => whole,
            Part::HighHalf => whole >> 16,
            _ => number.wrapping_add(distance >> 2),
        }
    })
}

fn operand(kind: &str, number: u32, ty: Ty, earlier: &[Operand]) -> Option<Operand> {
    let small = number as u8 & 31;
    let at = |offset: i32| Address::new(Base::Reg(r((number >> 12) as u8 & 15).reg()), offset);
    let offset = (number & 0xFFF).cast_signed() * if number >> 16 != 0 { 1 } else { -1 };
    Some(match kind {
        "core" | "core_or_pc" => r(small).used(),
        "partner" => r(earlier.first()?.reg()?.physical()?.number() + 1).used(),
        "single" | "double" | "float" => d(small).used(),
        "upper_single" => d(small & 15).used(),
        "quad" | "low" | "high" | "halves" => PReg::new(2, small / 2).used(),
        "predicate" if small == 14 => ABSENT,
        "condition" | "predicate" => Operand::Condition(small),
        "shift" => Operand::Condition(FIRST_SHIFT + small),
        "sign" => Operand::Condition(SIGNED + small),
        "offset12" => Operand::Memory(at(offset)),
        "offset_words" => Operand::Memory(at(4 * offset)),
        "stepped" => Operand::Memory(at(offset).with_mode(POST_INDEX)),
        "indexed" => Operand::Memory(at(0).with_index(r(small & 15).reg(), (number >> 4) as u8 & 31)),
        "base" => Operand::Memory(Address::new(Base::Reg(r(small).reg()), 0)),
        _ => Operand::Imm(immediate(kind, number, ty)?),
    })
}

fn immediate(kind: &str, number: u32, ty: Ty) -> Option<i64> {
    let whole = i64::from(number);
    let lane_bits = i64::from(ty.lane_bits());
    Some(match kind {
        "number" | "positive" | "zero" | "registers" | "from_d8" => whole,
        "from_one" | "width" => whole + 1,
        "modified" => (number & 0xFF).rotate_right(2 * (number >> 8)).into(),
        "one_register" => 1 << number,
        "nearby" | "callee" => 4 * sign_extend(whole, 24) + PC_AHEAD.cast_signed(),
        "float8" => small_float(ty.bits(), number),
        "left" => whole - lane_bits,
        "right" => 2 * lane_bits - whole,
        "moved_lane" => 8 * (whole & 7) / lane_bits,
        "copied_lane" => 8 * (whole >> 1) / lane_bits,
        // A block or a symbol. Another form has the same bits, with a number.
        _ => return None,
    })
}
