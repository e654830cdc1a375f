//! Guesses what the text of an operand is.

use super::super::operands::{LOWER_TO_PC, ODD_SINGLES, POST_INDEX, PRE_INDEX, UPPER_TO_PC, single_name};
use super::super::registers::{d, name, r};
use crate::machine::assembler::fields::Guess;
use crate::machine::assembler::{Assembler, Cursor};
use crate::mir::{Address, Base, Operand, PReg};
use crate::prelude::*;
use crate::target::arm_family::guesses;

const ROLES: [(&str, u8); 7] = [("sb", 9), ("sl", 10), ("fp", 11), ("ip", 12), ("sp", 13), ("lr", 14), ("pc", 15)];

pub fn register(name: &str) -> Option<PReg> {
    if let Some(&(_, number)) = ROLES.iter().find(|row| row.0 == name) {
        return Some(r(number));
    }
    let (letter, digits) = name.split_at_checked(1)?;
    match (letter, digits.parse().ok()?) {
        ("r", number @ 0..16) => Some(r(number)),
        ("s", number @ 0..32) => Some(d(number / 2 + number % 2 * ODD_SINGLES)),
        ("d", number @ 0..32) => Some(d(number)),
        ("q", number @ 0..16) => Some(PReg::new(2, number)),
        _ => None,
    }
}

fn next_register(cursor: &mut Cursor) -> Option<PReg> {
    let mut after = *cursor;
    register(&after.word().to_ascii_lowercase()).inspect(|_| *cursor = after)
}

fn core_register(cursor: &mut Cursor) -> Option<PReg> {
    next_register(cursor).filter(|register| register.class() == 0)
}

/// After the opening bracket.
fn memory(assembler: &mut Assembler, cursor: &mut Cursor) -> Option<Address> {
    let base = core_register(cursor)?;
    let at = |offset: i64| Some(Address::new(Base::Reg(base.reg()), offset.try_into().ok()?));
    if cursor.eat("]") {
        return if cursor.eat(",") { Some(at(assembler.number(cursor)?)?.with_mode(POST_INDEX)) } else { at(0) };
    }
    cursor.expect(",")?;
    if let Some(index) = core_register(cursor) {
        let shift = if cursor.eat(",") { cursor.expect("lsl").and(assembler.number(cursor))? } else { 0 };
        return cursor.expect("]").and(Some(at(0)?.with_index(index.reg(), shift.try_into().ok()?)));
    }
    let address = at(assembler.number(cursor)?).filter(|_| cursor.eat("]"))?;
    Some(address.with_mode(if cursor.eat("!") { PRE_INDEX } else { 0 }))
}

/// The inside of braces, as each thing that a row may want there.
fn register_list<'t>(mut rest: Cursor<'t>, all: &mut Vec<Guess<'t>>) -> Option<()> {
    let mut registers = Vec::new();
    while registers.is_empty() || rest.eat(",") {
        let first = next_register(&mut rest)?;
        let last = if rest.eat("-") { next_register(&mut rest)? } else { first };
        need(first.class() == last.class() && first <= last && last.number() < ODD_SINGLES)?;
        registers.extend((first.number()..=last.number()).map(|number| PReg::new(first.class(), number)));
    }
    need(rest.peek() == Some('}'))?;
    registers.order_by(|&register| register);
    let printed = list(registers.iter().map(|&register| name(register)));
    let set = registers.iter().fold(0, |set, register| set | 1 << register.number());
    let operands =
        [Operand::Imm(set), Operand::Imm(registers.len() as i64), PReg::new(2, registers[0].number() / 2).used()];
    all.extend(operands.map(|operand| Guess::spelt(operand, printed.clone(), rest)));
    Some(())
}

/// `#:lower16:(symbol - (. + 16))`, and the same for the upper half.
fn half_of_distance<'t>(assembler: &mut Assembler, mut rest: Cursor<'t>) -> Option<Guess<'t>> {
    rest.eat("#");
    let (prefix, to_pc) =
        [(":lower16:", LOWER_TO_PC), (":upper16:", UPPER_TO_PC)].into_iter().find(|row| rest.eat(row.0))?;
    let value = assembler.expression(&mut rest)?;
    if let Some(number) = assembler.as_number(value).filter(|_| !assembler.is_linked(value)) {
        return Some(Guess::read(
            Operand::Imm(if to_pc == LOWER_TO_PC { number } else { number >> 16 } & 0xFFFF),
            rest,
        ));
    }
    let (symbol, addend) = assembler.relative(value)?;
    let offset = i32::try_from(addend).ok()?.checked_add(to_pc)?;
    let shown = if offset == 0 { String::new() } else { format!("{offset:+}") };
    let printed = format!("#{prefix}({}{shown}-(.+{to_pc}))", assembler.cx.unit.spell(symbol));
    Some(Guess::spelt(Operand::Symbol(symbol, offset, 0), printed, rest))
}

pub fn guess<'t>(assembler: &mut Assembler, text: Cursor<'t>, _: bool, all: &mut Vec<Guess<'t>>) {
    guesses::shared(assembler, text, all);
    register_list(text, all);
    all.extend(half_of_distance(assembler, text));
    let mut rest = text;
    if let Some(own) = next_register(&mut rest) {
        let is_single = own.class() == 1 && { text }.eat("s");
        let printed = if is_single { single_name(own) } else { name(own).to_owned() };
        // Some rows name a half of a register by the whole.
        let halves = [PReg::new(2, own.number() % ODD_SINGLES / 2), d(own.number() % ODD_SINGLES)];
        all.extend(
            [own].into_iter().chain(halves).map(|register| Guess::spelt(register.used(), printed.clone(), rest)),
        );
    } else if rest.eat("[") {
        all.extend(memory(assembler, &mut rest).map(|address| Guess::read(Operand::Memory(address), rest)));
    }
}
