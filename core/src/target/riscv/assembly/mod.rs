//! Assembly that is written by hand.

mod rows;

use super::constants::steps;
use super::encode::{encode_pair, pair};
use super::instructions::{R, ROWS};
use super::pseudo::memory;
use super::registers::{FP, NAMES, NUMBERS, name};
use super::{COMPRESSED, operands};
use crate::machine::assembler::fields::{Guess, Match, Syntax};
use crate::machine::assembler::{Assembler, Bound, Cursor, Dialect, Letter, Outcome, split_operands};
use crate::mir::{Operand, PReg, RegSet, Ty};
use crate::prelude::*;

const ZERO: PReg = PReg::new(0, 31);

pub static DIALECT: Dialect = Dialect {
    comments: &["#"],
    word_bytes: 4,
    aligns_by_power: true,
    nops: &[&[0x13, 0, 0, 0], &[0x01, 0]],
    register,
    instruction,
    aliases: rows::ALIASES,
    letters: &[
        ("f", Letter::Float),
        // `a0` to `a5`, `s0` and `s1`.
        ("cr", Letter::Among(RegSet([0xC03F, 0, 0]))),
        ("A", Letter::Memory),
        ("S", Letter::Immediate),
        ("I", Letter::Number(|number, _| super::constants::is_small(number))),
        ("J", Letter::Number(|number, _| number == 0)),
        ("K", Letter::Number(|number, _| (0..32).contains(&number))),
    ],
    overlapped: |_| RegSet::default(),
    spell,
    addresses_symbols: false,
    copy: "mv ${to}, ${from}",
    read_flag: "",
    syntaxes: [""; 2],
};

static SYNTAX: Syntax =
    Syntax { tables: [ROWS, rows::BY_HAND], types: &[Ty::I32, Ty::I64, Ty::F32, Ty::F64], guess, names: rows::NAMES };

fn register(name: &str) -> Option<PReg> {
    let of_class = |(class, prefix): (usize, &str)| {
        let number: Option<u8> = name.strip_prefix(prefix).and_then(|digits| digits.parse().ok());
        let place = (0..32).find(|&place| NAMES[class][place] == name || Some(NUMBERS[class][place]) == number)?;
        Some(PReg::new(class as u8, place as u8))
    };
    (name == "fp").then_some(FP).or_else(|| ["x", "f"].into_iter().enumerate().find_map(of_class))
}

fn next_register(cursor: &mut Cursor) -> Option<PReg> {
    register(&cursor.word().to_ascii_lowercase())
}

fn guess<'t>(assembler: &mut Assembler, text: Cursor<'t>, _: bool, all: &mut Vec<Guess<'t>>) {
    let mut rest = text;
    if let Some(own) = next_register(&mut rest) {
        return all.push(Guess::spelt(if own == ZERO { Operand::Imm(0) } else { own.used() }, name(own), rest));
    }
    let Some((offset, inside)) = text.0.rsplit_once('(') else { return };
    let mut offset = Cursor(offset);
    let number = if offset.is_done() { Some(0) } else { assembler.number(&mut offset).filter(|_| offset.is_done()) };
    rest = Cursor(inside);
    let base = next_register(&mut rest).filter(|_| rest.eat(")"));
    let address = base.zip(number.and_then(|number| number.try_into().ok()));
    all.extend(address.map(|(base, offset)| Guess::read(memory(base, offset), rest)));
}

/// Compressed, if that is allowed and holds it.
fn encode_shortest(assembler: &mut Assembler, found: Match) -> Result {
    let compresses = assembler.mode.compresses.unwrap_or(assembler.cx.func.features.contains(COMPRESSED));
    let is_branch = found.operands.iter().any(|operand| operand.block().is_some());
    let is_allowed = compresses && (!is_branch || assembler.least_length() <= 2);
    let mut forms = found.row.forms.iter().filter(|form| is_allowed && form.format.is_short);
    let short = forms.find(|form| form.word(found.ty, &found.operands, found.distance).is_some());
    Match { form: short.unwrap_or(found.form), ..found }.encode(assembler)
}

/// A branch that does not reach becomes the opposite one, over a jump.
fn far_branch(assembler: &mut Assembler, text: &str, target: &str) -> Result<Outcome> {
    let (mnemonic, operands) = text.split_once(' ').unwrap_or_default();
    let Ok(found) = SYNTAX.find(assembler, mnemonic, &format!("{operands} .")) else { return Ok(Outcome::Misfit) };
    let [Operand::Condition(code), left, right, _] = found.operands[..] else { return Ok(Outcome::Misfit) };
    let operands = [Operand::Condition(code ^ 1), left, right, Operand::Imm(8)];
    let compresses = assembler.mode.compresses.unwrap_or(assembler.cx.func.features.contains(COMPRESSED));
    let is_short = compresses && R::B.row().short_form(found.ty, &operands).is_some();
    let operands = [operands[0], left, right, Operand::Imm(if is_short { 6 } else { 8 })];
    assembler.encode(0, |out| R::B.row().encode_shortest(is_short, found.ty, &operands, out))?;
    let Ok(jump) = SYNTAX.find(assembler, "j", target) else { return Ok(Outcome::Misfit) };
    // A label further on is measured from the start of the whole.
    let skipped = if jump.distance > 0 { 4 - 2 * i64::from(is_short) } else { 0 };
    Match { distance: jump.distance - skipped, ..jump }.encode(assembler).map(|()| Outcome::Done)
}

fn load_immediate(assembler: &mut Assembler, operands: &[&str]) -> Option<Vec<String>> {
    let &[to, number] = operands else { return None };
    let mut number = Cursor(number);
    let bits = assembler.cx.pointer.bits();
    let value =
        assembler.number(&mut number).filter(|&value| number.is_done() && value >> (bits - 1) >> 1 == value >> 63)?;
    let line = |(opcode, number): (R, i64)| match opcode {
        R::Li | R::Lui => format!("{opcode} {to}, {number}"),
        _ => format!("{opcode} {to}, {to}, {number}"),
    };
    Some(steps(sign_extend(value, bits), bits == 64).into_iter().map(line).collect())
}

/// What names a symbol, and so is `auipc` and a second instruction.
fn with_symbol(assembler: &mut Assembler, mnemonic: &str, texts: &[&str]) -> Option<Result> {
    let opcode = R::ALL.iter().copied().find(|own| own.row().name == mnemonic)?;
    let is_access = opcode.row().effects.contains(crate::machine::Effects::ACCESS);
    let whole = |text: &str| register(&text.to_ascii_lowercase());
    let (first, symbol, through) = match (opcode, texts) {
        (R::Call | R::Tail, &[symbol]) => (None, symbol, None),
        (R::Lla | R::Lga | R::LaTlsIe | R::LaTlsGd, &[to, symbol]) => (Some(whole(to)?.defined()), symbol, None),
        (_, &[to, symbol]) if is_access && mnemonic.starts_with('l') => (Some(whole(to)?.defined()), symbol, None),
        (R::Flw | R::Fld, &[to, symbol, through]) => (Some(whole(to)?.defined()), symbol, Some(whole(through)?)),
        (_, &[from, symbol, through]) if is_access => (Some(whole(from)?.used()), symbol, Some(whole(through)?)),
        _ => return None,
    };
    let mut cursor = Cursor(symbol);
    let (symbol, offset) = assembler.expression(&mut cursor).filter(|_| cursor.is_done())?.address()?;
    let target = Operand::Symbol(symbol, offset, 0);
    let mut own = pair(assembler.cx, opcode, &first.into_iter().chain([target]).collect::<Vec<_>>())?;
    own.through = through.unwrap_or(own.through);
    let is_float = first.and_then(|value| value.reg()?.physical()).is_some_and(|register| register.class() == 1);
    need(is_float == mnemonic.starts_with('f') && own.through.class() == 0)?;
    Some(assembler.encode(0, |out| encode_pair(&own, target, out)))
}

fn instruction(assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
    let texts = split_operands(operands);
    let found = SYNTAX.find(assembler, mnemonic, operands);
    let is_conditional =
        mnemonic.starts_with('b') && operands::CONDITIONS.iter().any(|own| mnemonic[1..].starts_with(own));
    let is_far = found.as_ref().map_or(true, |found| !found.reaches() || assembler.least_length() > 4);
    if let Some((target, others)) = texts.split_last().filter(|_| is_conditional && is_far) {
        return far_branch(assembler, &format!("{mnemonic} {},", others.join(", ")), target);
    }
    let outcome = match found {
        Ok(found) => return encode_shortest(assembler, found).map(|()| Outcome::Done),
        Err(outcome) => outcome,
    };
    if let Some(lines) = (mnemonic == "li").then(|| load_immediate(assembler, &texts)).flatten() {
        for line in lines {
            let (mnemonic, operands) = line.split_once(' ').unwrap_or_default();
            let Ok(found) = SYNTAX.find(assembler, mnemonic, operands) else { return Ok(Outcome::Misfit) };
            encode_shortest(assembler, found)?;
        }
        return Ok(Outcome::Done);
    }
    with_symbol(assembler, mnemonic, &texts).map_or(Ok(outcome), |encoded| encoded.map(|()| Outcome::Done))
}

fn spell(operand: Bound, modifier: Option<char>, _: bool) -> Option<String> {
    Some(match (operand, modifier) {
        (Bound::Register(..), Some('i')) => String::new(),
        (Bound::Register(register, _), Some('N')) => super::registers::number(register).to_string(),
        (Bound::Register(register, _), None | Some('z')) => name(register).to_owned(),
        (Bound::Memory(base), None) => format!("0({})", name(base)),
        (Bound::Immediate(_), Some('i')) => "i".to_owned(),
        (Bound::Immediate("0"), Some('z')) => "zero".to_owned(),
        (Bound::Immediate(text), None | Some('z')) => text.to_owned(),
        _ => return None,
    })
}
