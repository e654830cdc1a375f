//! What each field of an AArch64 or ARMv7 instruction says, and what is worth knowing about how it says it.
//! A meaning that has a comma ends in the part that a caption shows.

use super::conditions;
use crate::machine::fields::{ABSENT, Shown};
use crate::mir::{Address, Base, Operand};
use crate::prelude::*;

/// The value of `cond` that always holds.
const ALWAYS: u32 = 14;
/// The number of AArch64's zero register.
const ZERO: u32 = 31;

pub fn read(field: &Shown) -> (String, Option<String>) {
    let meaning = match field.operand {
        _ if field.name == "cond" => Some(condition(field)),
        Operand::Memory(address) => of_address(field, address),
        ABSENT if field.kind.is_empty() => of_opcode(field),
        ABSENT => Some(of_type(field)),
        _ => of_operand(field),
    };
    let meaning = meaning.unwrap_or_else(|| match (field.kind, field.is_whole) {
        ("", _) => format!("with the other fixed bits, says that this is `{}`", field.mnemonic),
        (_, true) => field.text.to_owned(),
        (_, false) => format!("one part of how the operand is written, {}", field.text),
    });
    (meaning, remark(field))
}

fn either(field: &Shown, clear: &str, set: &str) -> String {
    if field.value == 0 { clear } else { set }.to_owned()
}

fn condition(field: &Shown) -> String {
    match field.kind {
        _ if field.value == ALWAYS => "always".to_owned(),
        "inverted" => format!("the opposite of the condition, {}", field.text),
        _ => format!("if {}, {}", conditions::meaning(field.text).unwrap_or_default(), field.text),
    }
}

fn is_linked(field: &Shown) -> bool {
    match field.operand {
        Operand::Memory(address) => matches!(address.base(), Base::Symbol(_)),
        operand => matches!(operand, Operand::Symbol(..)),
    }
}

fn of_address(field: &Shown, address: Address) -> Option<String> {
    let mut registers = field.text.trim_start_matches('[').split([',', ']']).map(str::trim);
    let offset = address.offset;
    Some(match field.name {
        "Rn" => format!("the base, {}", registers.next()?),
        "Rm" => format!("the index, {}", registers.nth(1)?),
        _ if is_linked(field) => "left for the linker, which fills in part of the address".to_owned(),
        "imm12" | "imm9" | "imm8" | "imm7" => match unit(field, offset) {
            Some(unit) => format!("the offset in units of {unit} bytes, {offset}"),
            None => format!("the offset, {offset}"),
        },
        "imm4H" => format!("the upper four bits of the offset, {offset}"),
        "imm4L" => format!("the lower four bits of the offset, {offset}"),
        "imm5" => format!("how far the index is shifted left, {}", address.shift),
        "U" => either(field, "the offset is subtracted", "the offset is added"),
        "S" => either(field, "the index counts bytes", "the index counts elements of the size accessed"),
        "option" if field.text.contains("uxtw") => "the index is 32 bits and is extended with zeroes".to_owned(),
        "option" if field.text.contains("sxtw") => "the index is 32 bits and is extended with its sign".to_owned(),
        "option" => "the index is a whole register".to_owned(),
        "mode" if field.text.ends_with('!') => "the base is moved by the offset before the access".to_owned(),
        "mode" if field.text.ends_with(']') => "the base stays as it is".to_owned(),
        "mode" => "the base is moved by the offset after the access".to_owned(),
        _ => return None,
    })
}

/// What an offset is divided by to be stored, unless it is stored as it is.
fn unit(field: &Shown, offset: i32) -> Option<u32> {
    let unit = match field.kind {
        "at_scaled" | "at_pair" => field.ty.bytes(),
        "offset_words" => 4,
        _ => 1,
    };
    (unit > 1 && offset != 0).then_some(unit)
}

/// A field that the instruction's type fills.
fn of_type(field: &Shown) -> String {
    let ty = field.ty;
    match field.name {
        "V" => either(field, "a general register", "a float or vector register"),
        "Q" => either(field, "a vector of 64 bits", "a vector of 128 bits"),
        "N" => "repeats sf, as a bit field must".to_owned(),
        "U" => either(field, "the lane is taken as it is", "the lane is extended with zeroes"),
        "opc" if field.kind == "other_ftype" => either(field, "to single precision", "to double precision"),
        _ if field.kind == "narrows" || field.kind == "wide_size" => {
            format!("the narrow lanes, {} bits", ty.lane_bits() / 2)
        }
        _ if ty.is_vector() => format!("the size of a lane, {} bits", ty.lane_bits()),
        "opc" if field.kind == "access" => either(field, "not a 128-bit access", "a 128-bit access"),
        _ => format!("the size, {} bits", ty.bits()),
    }
}

/// A field that the row or the format fixes.
fn of_opcode(field: &Shown) -> Option<String> {
    let accesses = field.operands.iter().any(|operand| matches!(operand, Operand::Memory(_)));
    let is_vector = field.ty.is_vector();
    Some(match field.name {
        "class" | "group" | "form" | "coproc" => {
            format!("marks the class of instructions that `{}` is in", field.mnemonic)
        }
        "S" => either(field, "the flags are left alone", "the flags are set"),
        "sf" => either(field, "the size, 32 bits", "the size, 64 bits"),
        "Q" => either(field, "the lower 64 bits of a vector", "all 128 bits of a vector or its upper half"),
        "L" if accesses => either(field, "a store or a pair", "a load"),
        "L" if matches!(field.mnemonic, "b" | "bl") => {
            either(field, "no return address is kept", "the return address goes in lr")
        }
        "B" if accesses => either(field, "a word", "a byte"),
        "P" => either(field, "the offset is added after the access", "the offset is added before the access"),
        "W" if accesses => "no update of the base is asked for here".to_owned(),
        "U" if accesses => "the index is added".to_owned(),
        "I" => either(field, "the last operand is a register", "the last operand is a constant"),
        "by_register" => either(field, "the shift count is a constant", "the shift count is in a register"),
        "shift" | "imm6" | "sh" if field.value == 0 && !is_vector => "the last operand is not shifted".to_owned(),
        "Rd" if field.value == ZERO => "the zero register, so no result is kept".to_owned(),
        "Rn" | "Rm" | "Ra" if field.value == ZERO => "the zero register".to_owned(),
        "Rn" if field.mnemonic == "ret" => "the return address, x30".to_owned(),
        "Rn" if matches!(field.mnemonic, "push" | "pop" | "vpush" | "vpop") => "the base, sp".to_owned(),
        "Rn" | "Rd" | "Ra" if field.value == 0 => "not used by this instruction".to_owned(),
        _ => return None,
    })
}

fn of_operand(field: &Shown) -> Option<String> {
    let Shown { text, value, .. } = *field;
    Some(match (field.name, field.kind) {
        _ if is_linked(field) => "left for the linker, which fills in the distance".to_owned(),
        ("imm26" | "imm24" | "imm19" | "imm14", _) => format!("the distance in instructions to the target, {text}"),
        ("Rd" | "RdLo" | "RdHi", _) => format!("the result, {text}"),
        ("Rn" | "Rm" | "Ra" | "Rs", _) => format!("an input, {text}"),
        ("Vd" | "Vn" | "Vm", _) => format!("four bits of the register's number, {text}"),
        ("D" | "N" | "M", _) if field.operand.reg().is_some() => {
            format!("the fifth bit of the register's number, {text}")
        }
        ("sh", _) => either(field, "the constant is not shifted", "the constant is shifted left by 12"),
        ("imm12", "arithmetic") => format!("the constant before any shift, {value}"),
        ("hw", _) => format!("where the 16 bits go, at bit {}", 16 * value),
        ("imm16", "wide") => format!("the 16 bits, {value:#x}"),
        ("imm16", "wide_not") => format!("the 16 bits before all are flipped, {value:#x}"),
        ("N", "logical") => either(field, "the pattern repeats within 32 bits", "the pattern is 64 bits long"),
        ("imms", "logical") => "the length of the pattern and of its run of ones".to_owned(),
        ("immr", "logical") => format!("how far the run of ones is rotated right, {value}"),
        ("immr", _) => format!("how far the input is rotated right, {value}"),
        ("imms", "left" | "right" | "top" | "width") => format!("the highest bit of the input that is kept, {value}"),
        ("rotate", _) => format!("how far the 8 bits are rotated right, {}", 2 * value),
        ("imm8", "modified") => format!("the constant before its rotation, {value}"),
        ("imm4", "number") if field.mnemonic.starts_with("mov") => {
            format!("the top four bits of the constant, {value:#x}")
        }
        ("imm12", "number") if field.mnemonic.starts_with("mov") => format!("its low twelve bits, {value:#x}"),
        ("list", _) => format!("a bit for each register of {}", text.replace(", ", " ")),
        _ => return None,
    })
}

fn remark(field: &Shown) -> Option<String> {
    let Shown { text, value, mnemonic, .. } = *field;
    Some(match (field.name, field.kind, field.operand) {
        ("imm26" | "imm24" | "immhi" | "imm12", ..) if is_linked(field) => {
            "The symbol's address is not known yet, so a field waits for the linker.".to_owned()
        }
        ("imm26" | "imm19" | "imm14", _, Operand::Block(_)) => {
            let distance = field.distance;
            format!(
                "Its target is {distance} bytes away. Every instruction takes 4, so the field holds {}.",
                distance / 4
            )
        }
        ("imm24", _, Operand::Block(_)) => format!(
            "Its target is {} bytes away. The field counts words from `pc`, which reads 8 ahead, so it holds {}.",
            field.distance,
            field.distance / 4 - 2
        ),
        ("imm12" | "imm8" | "imm7", _, Operand::Memory(Address { offset, .. })) => {
            let unit = unit(field, offset)?;
            format!(
                "The offset {offset} is stored as {}, in units of {unit} bytes, so that its field reaches further.",
                offset / unit as i32
            )
        }
        ("sh", "arithmetic", _) if value == 1 => {
            format!("`{text}` is too large for 12 bits, but is 12 bits shifted left by 12.")
        }
        ("imms", "logical", _) => {
            format!("`{text}` is not stored as a number, but as the length and place of its run of ones.")
        }
        ("imm16", "wide_not", _) => {
            format!("`{text}` is mostly ones, so this is really `movn`, which flips the bits of {value}.")
        }
        ("immr", "left" | "right", _) => {
            "A shift by a constant is really a move of a bit field, given by its ends.".to_owned()
        }
        ("rotate", ..) if value != 0 => {
            format!("`{text}` is too large for 8 bits, so it is stored as 8 bits and a rotation.")
        }
        ("Rd", "", _) if value == ZERO => {
            format!("`{mnemonic}` is really arithmetic that sets the flags, with the zero register as its result.")
        }
        ("Rn", "", _) if value == ZERO && mnemonic == "mov" => {
            "It is really an `orr` with the zero register.".to_owned()
        }
        ("Ra", "", _) if value == ZERO && mnemonic.ends_with('l') => {
            "It is really a multiply-add that adds the zero register.".to_owned()
        }
        ("cond", "predicate", Operand::Condition(_)) => {
            format!("Its top four bits say `{text}`, so it does nothing unless that holds.")
        }
        ("list", ..) => "One bit stands for each register, so any set of them fits one instruction.".to_owned(),
        _ => return None,
    })
}
