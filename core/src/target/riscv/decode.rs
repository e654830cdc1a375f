//! The kinds of operand, read backwards, and what a linker puts in them.

use super::constants::split;
use super::instructions::ROWS;
use super::operands::{CONDITION_CODES, FIRST_SWAPPED};
use super::pseudo::memory;
use super::registers::{NUMBERS, SP};
use crate::machine::fields::decoding::{self, Reading};
use crate::mir::{Operand, PReg, Ty};
use crate::object::Part;
use crate::prelude::*;

/// The instruction that these bytes start with, and its length.
pub fn decode(bytes: &[u8]) -> Option<(Reading, u8)> {
    let low = u16::from_le_bytes(*bytes.first_chunk()?);
    let (word, length) = if low & 3 == 3 { (u32::from_le_bytes(*bytes.first_chunk()?), 4) } else { (low.into(), 2) };
    Some((decoding::decode(ROWS, &[Ty::I32, Ty::I64, Ty::F32, Ty::F64], operand, word)?, length))
}

pub fn relocate(word: u32, part: Part, place: u64, target: u64) -> Option<u32> {
    let start = if part.is_lower() { place - 4 } else { place };
    let (upper, lower) = split(target.wrapping_sub(start).cast_signed());
    let lower = lower as u32;
    match part {
        Part::Upper => Some(word | (upper as u32) << 12),
        Part::Lower => Some(word | lower << 20),
        Part::LowerInStore => Some(word | lower >> 5 << 25 | (lower & 31) << 7),
        _ => None,
    }
}

fn register(class: u8, number: u32) -> Option<PReg> {
    let place = NUMBERS[usize::from(class)].iter().position(|&own| u32::from(own) == number)?;
    Some(PReg::new(class, place as u8))
}

fn operand(kind: &str, number: u32, _: Ty, earlier: &[Operand]) -> Option<Operand> {
    let signed = |bits| sign_extend(number.into(), bits);
    let condition = |first: u8| (first..10).find(|&code| CONDITION_CODES[usize::from(code)] == number);
    Some(match kind {
        "x" | "nonzero" | "not_sp" | "zero" if number == 0 => Operand::Imm(0),
        "x" | "nonzero" | "not_sp" | "zero" => register(0, number)?.used(),
        "compact" => register(0, number + 8)?.used(),
        "f" => register(1, number)?.used(),
        "compact_f" => register(1, number + 8)?.used(),
        "same" => *earlier.first()?,
        "sp" => SP.used(),
        "offset" => memory(register(0, number >> 12)?, signed(12) as i32),
        "base" => memory(register(0, number)?, 0),
        "compact_offset" => memory(register(0, (number >> 12) + 8)?, signed(12) as i32),
        "stack_offset" => memory(SP, number.cast_signed()),
        "direct" | "signed_direct" | "equality" => Operand::Condition(condition(0)?),
        "swapped" | "signed_swapped" => Operand::Condition(condition(FIRST_SWAPPED)?),
        _ => Operand::Imm(match kind {
            "tiny" | "tiny_step" => signed(6),
            "tiny_upper" => signed(6) & 0xF_FFFF,
            "near" => signed(9),
            "stack_step" => signed(10),
            "small" | "short_jump" => signed(12),
            "branch" => signed(13),
            "jump" => signed(21),
            _ => number.into(),
        }),
    })
}
