//! Assembly that is written by hand.

mod operands;
mod rows;

use super::immediates;
use super::instructions::ROWS;
use crate::machine::assembler::fields::Syntax;
use crate::machine::assembler::{Assembler, Bound, Cursor, Dialect, Letter, Outcome};
use crate::mir::{RegSet, Ty};
use crate::object::{Part, Referent, Relocation};
use crate::prelude::*;

pub static DIALECT: Dialect = Dialect {
    comments: &["//"],
    word_bytes: 4,
    aligns_by_power: true,
    nops: &[&0xD503_201F_u32.to_le_bytes()],
    register: operands::register,
    instruction,
    aliases: rows::ALIASES,
    letters: &[
        ("Z z", Letter::General),
        ("w", Letter::Float),
        ("x", Letter::Among(RegSet([0, 0xFFFF, 0]))),
        ("y", Letter::Among(RegSet([0, 0xFF, 0]))),
        ("Q Ump", Letter::Memory),
        ("S", Letter::Immediate),
        ("I", Letter::Number(|number, _| immediates::arithmetic(number).is_some())),
        ("J", Letter::Number(|number, _| immediates::arithmetic(number.wrapping_neg()).is_some())),
        ("K", Letter::Number(|number, _| immediates::logical(number, 32).is_some())),
        ("L", Letter::Number(|number, _| immediates::logical(number, 64).is_some())),
        ("M", Letter::Number(|number, _| is_one_move(number, 32))),
        ("N", Letter::Number(|number, _| is_one_move(number, 64))),
    ],
    overlapped: |_| RegSet::default(),
    spell,
    addresses_symbols: false,
    copy: "mov ${to}, ${from}",
    read_flag: "cset ${0:w}, $c",
    syntaxes: [""; 2],
};

#[rustfmt::skip]
static SYNTAX: Syntax = Syntax {
    tables: [ROWS, rows::BY_HAND],
    types: &[
        Ty::I64, Ty::I32, Ty::I8, Ty::I16, Ty::F32, Ty::F64, Ty::F128, Ty::F16,
        Ty::I8.vector(16), Ty::I16.vector(8), Ty::I32.vector(4), Ty::I64.vector(2),
        Ty::I8.vector(8), Ty::I16.vector(4), Ty::I32.vector(2),
    ],
    guess: operands::guess,
    names: rows::NAMES,
};

fn is_one_move(number: i64, bits: u32) -> bool {
    immediates::wide(number, bits).or(immediates::wide(!number, bits)).or(immediates::logical(number, bits)).is_some()
}

fn instruction(assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
    if mnemonic != ".tlsdesccall" {
        return SYNTAX.assemble(assembler, mnemonic, operands);
    }
    let Some((symbol, 0)) = assembler.expression(&mut Cursor(operands)).and_then(|value| value.address()) else {
        return Ok(Outcome::Misfit);
    };
    let kind = Referent::ThreadDescriptor.by(Part::Call);
    assembler.relocate(Relocation { offset: assembler.offset(), kind, symbol, addend: 0 }).map(|()| Outcome::Done)
}

fn spell(operand: Bound, modifier: Option<char>, _: bool) -> Option<String> {
    Some(match (operand, modifier) {
        (Bound::Register(register, _), _) => {
            let allowed = ["xw", "vbhsdq"][usize::from(register.class())];
            let letter = modifier.or(allowed.chars().next()).filter(|&letter| allowed.contains(letter))?;
            if register == super::registers::SP { "sp".to_owned() } else { format!("{letter}{}", register.number()) }
        }
        (Bound::Memory(base), None | Some('a')) => format!("[x{}]", base.number()),
        (Bound::Immediate("0"), Some(width @ ('w' | 'x'))) => format!("{width}zr"),
        (Bound::Immediate(text), None | Some('w' | 'x')) => text.to_owned(),
        _ => return None,
    })
}
