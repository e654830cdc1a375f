//! Assembly that is written by hand, in the unified syntax and for the A32 instructions.

mod operands;
mod rows;

use super::instructions::ROWS;
use super::operands::{ODD_SINGLES, modified_immediate, single_name};
use super::registers::{half, name};
use crate::machine::assembler::fields::Syntax;
use crate::machine::assembler::{Assembler, Bound, Dialect, Letter, Outcome};
use crate::mir::{PReg, RegSet, Ty};
use crate::prelude::*;

pub static DIALECT: Dialect = Dialect {
    comments: &["@", "//"],
    word_bytes: 4,
    aligns_by_power: true,
    nops: &[&0xE320_F000_u32.to_le_bytes()],
    register: operands::register,
    instruction,
    aliases: rows::ALIASES,
    letters: &[
        ("l", Letter::General),
        ("w t", Letter::Float),
        ("x", Letter::Among(RegSet([0, 0xFF, 0]))),
        ("Q Um Un Uq Us Ut Uv Uy", Letter::Memory),
        ("I", Letter::Number(|number, _| modified_immediate(number).is_some())),
        ("J", Letter::Number(|number, _| (-4095..=4095).contains(&number))),
        ("K", Letter::Number(|number, _| modified_immediate(!number).is_some())),
        ("L", Letter::Number(|number, _| modified_immediate(number.wrapping_neg()).is_some())),
        ("M", Letter::Number(|number, _| (0..=32).contains(&number) || (number as u32).is_power_of_two())),
        ("j", Letter::Number(|number, _| u16::try_from(number).is_ok())),
    ],
    overlapped,
    spell,
    addresses_symbols: false,
    copy: "mov ${to}, ${from}",
    read_flag: "mov ${0}, #0\nmov$c ${0}, #1",
    syntaxes: [""; 2],
};

static SYNTAX: Syntax = Syntax {
    tables: [ROWS, rows::BY_HAND],
    types: &[Ty::I32, Ty::F32, Ty::F64, Ty::I8, Ty::I16, Ty::I64],
    guess: operands::guess,
    names: rows::NAMES,
};

/// A NEON instruction may state more of its lanes than it cares about, or no more than their size.
fn instruction(assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
    let mut outcome = SYNTAX.assemble(assembler, mnemonic, operands)?;
    let Some((stem, lanes)) =
        mnemonic.split_once('.').filter(|(stem, lanes)| stem.starts_with('v') && !lanes.contains('.'))
    else {
        return Ok(outcome);
    };
    let bits = lanes.trim_start_matches(['i', 's', 'u']);
    for other in [format!("{stem}.i{bits}"), format!("{stem}.{}", bits.trim_start_matches('f')), stem.to_owned()] {
        if outcome != Outcome::Done {
            outcome = outcome.max(SYNTAX.assemble(assembler, &other, operands)?);
        }
    }
    Ok(outcome)
}

fn overlapped(register: PReg) -> RegSet {
    match (register.class(), register.number()) {
        (1, number @ ODD_SINGLES..) => RegSet::of(&[PReg::new(1, number - ODD_SINGLES)]),
        (1, number) => RegSet::of(&[PReg::new(2, number / 2)]),
        (2, _) => RegSet::of(&[half(register, 0), half(register, 1)]),
        _ => RegSet::default(),
    }
}

fn spell(operand: Bound, modifier: Option<char>, _: bool) -> Option<String> {
    Some(match (operand, modifier) {
        (Bound::Register(register, ty), None | Some('P' | 'q')) if register.class() == 1 && ty.bits() <= 32 => {
            single_name(register)
        }
        (Bound::Register(register, _), None | Some('P' | 'q'))
        | (Bound::Pair(register, _), None | Some('Q'))
        | (Bound::Pair(_, register), Some('R' | 'H'))
        | (Bound::Memory(register), Some('m')) => name(register).to_owned(),
        (Bound::Register(quad, _), Some(which @ ('e' | 'f'))) if quad.class() == 2 => {
            name(half(quad, u8::from(which == 'f'))).to_owned()
        }
        (Bound::Register(single, _), Some('y')) if single.class() == 1 => format!("{}[0]", name(single)),
        (Bound::Memory(base), None) => format!("[{}]", name(base)),
        (Bound::Immediate(text), Some('B')) => (!text.parse::<i64>().ok()?).to_string(),
        (Bound::Immediate(text), Some('L')) => (text.parse::<i64>().ok()? & 0xFFFF).to_string(),
        (Bound::Immediate(text), None) => format!("{}{text}", if text.parse::<i64>().is_ok() { "#" } else { "" }),
        _ => return None,
    })
}
