//! Guesses what the text of an operand is.

use super::super::kinds::{
    APPLE_SUFFIXES, POST_INDEX, PRE_INDEX, SIGNED_INDEX, SYMBOL_MODES, SYSTEM_REGISTERS, UNSIGNED_INDEX, spell_part,
};
use super::super::registers::{SP, v, x};
use crate::machine::assembler::fields::Guess;
use crate::machine::assembler::{Assembler, Cursor};
use crate::mir::{Address, Base, Operand, PReg};
use crate::prelude::*;
use crate::target::arm_family::guesses;

const SYNONYMS: [(&str, &str); 4] = [("fp", "x29"), ("lr", "x30"), ("ip0", "x16"), ("ip1", "x17")];

fn usual_name(name: &str) -> &str {
    SYNONYMS.iter().find(|row| row.0 == name).map_or(name, |row| row.1)
}

pub fn register(name: &str) -> Option<PReg> {
    if matches!(name, "sp" | "wsp") {
        return Some(SP);
    }
    let (letter, rest) = usual_name(name).split_at_checked(1)?;
    match (letter, rest.split('.').next()?.parse().ok()?) {
        ("x" | "w" | "r", number @ 0..31) => Some(x(number)),
        ("v" | "b" | "h" | "s" | "d" | "q", number @ 0..32) => Some(v(number)),
        _ => None,
    }
}

/// A general register whose name starts with this letter.
fn general(cursor: &mut Cursor, letter: char) -> Option<PReg> {
    let mut after = *cursor;
    let name = after.word().to_ascii_lowercase();
    let found = register(&name).filter(|_| usual_name(&name).starts_with(letter) || name == "sp" && letter == 'x')?;
    *cursor = after;
    Some(found)
}

/// Each spelling, after its mode and its part.
fn parts<const N: usize>(rows: [[&str; 2]; N]) -> impl DoubleEndedIterator<Item = (u8, usize, &str)> {
    (0..N).flat_map(move |mode| [0, 1].map(|part| (mode as u8, part, rows[mode][part])))
}

/// A symbol with the prefix that says which part of what is meant, and how that is printed.
fn symbolic(assembler: &mut Assembler, cursor: &mut Cursor) -> Option<(Address, String)> {
    cursor.eat("#");
    let mut prefixes = parts(SYMBOL_MODES.map(|row| row.1));
    let prefixed = prefixes.find(|(.., prefix)| !prefix.is_empty() && cursor.eat(prefix));
    let (symbol, mut offset) = assembler.expression(cursor)?.address()?;
    let suffixed = parts(APPLE_SUFFIXES).rev().find(|(.., suffix)| cursor.eat(suffix));
    if suffixed.is_some() && matches!(cursor.peek(), Some('+' | '-')) {
        offset = assembler.number(cursor)?.try_into().ok()?;
    }
    let (mode, part, _) = prefixed.or(suffixed).unwrap_or_default();
    let printed = spell_part(assembler.cx, symbol, offset, mode, part);
    Some((Address::new(Base::Symbol(symbol), offset).with_mode(mode), printed))
}

fn indexed(assembler: &mut Assembler, cursor: &mut Cursor, plain: Address) -> Option<Address> {
    let wide = general(cursor, 'x');
    let index = wide.or_else(|| general(cursor, 'w'))?;
    if !cursor.eat(",") {
        return wide.map(|_| plain.with_index(index.reg(), 0));
    }
    let modes: &[(&str, u8)] =
        if wide.is_some() { &[("lsl", 0)] } else { &[("uxtw", UNSIGNED_INDEX), ("sxtw", SIGNED_INDEX)] };
    let mode = modes.iter().find(|row| cursor.eat_word(row.0))?.1;
    let shift = if cursor.peek() == Some(']') { 0 } else { assembler.number(cursor)?.try_into().ok()? };
    Some(plain.with_index(index.reg(), shift).with_mode(mode))
}

/// After the opening bracket.
fn memory(assembler: &mut Assembler, cursor: &mut Cursor) -> Option<Address> {
    let base = general(cursor, 'x')?;
    let at = |offset: i64| Some(Address::new(Base::Reg(base.reg()), offset.try_into().ok()?));
    if cursor.eat("]") {
        return if cursor.eat(",") { Some(at(assembler.number(cursor)?)?.with_mode(POST_INDEX)) } else { at(0) };
    }
    cursor.expect(",")?;
    let address = if cursor.0.trim_start_matches([' ', '#']).starts_with(':') {
        symbolic(assembler, cursor)?.0.with_index(base.reg(), 0)
    } else if register(&{ *cursor }.word().to_ascii_lowercase()).is_some() {
        indexed(assembler, cursor, at(0)?)?
    } else {
        at(assembler.number(cursor)?)?
    };
    cursor.expect("]")?;
    if cursor.eat("!") { need(address.index().is_none()).map(|()| address.with_mode(PRE_INDEX)) } else { Some(address) }
}

pub fn guess<'t>(assembler: &mut Assembler, text: Cursor<'t>, is_linked: bool, all: &mut Vec<Guess<'t>>) {
    guesses::shared(assembler, text, all);
    let mut rest = text;
    let word = rest.word().to_ascii_lowercase();
    let zero = matches!(&*word, "xzr" | "wzr").then_some(Operand::Imm(0));
    let system = SYSTEM_REGISTERS.iter().find(|row| row.1 == word).map(|row| Operand::Imm(row.0));
    all.extend(
        register(&word).map(PReg::used).or(zero).or(system).map(|own| Guess::spelt(own, usual_name(&word), rest)),
    );
    rest = text;
    if rest.eat("[") {
        all.extend(memory(assembler, &mut rest).map(|address| Guess::read(Operand::Memory(address), rest)));
    } else if is_linked && let Some((address, printed)) = symbolic(assembler, &mut rest) {
        all.push(Guess::spelt(Operand::Memory(address), printed, rest));
    }
}
