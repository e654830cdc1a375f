//! Finds the row, the form and the type that an instruction's text stands for, and hands those to the encoder.

use super::super::encode::{Chosen, encode_chosen, kinds_of, segment};
use super::super::forms::{Form, Kind};
use super::super::instructions::{CONDITIONS, ROWS, Row, Style, X};
use super::super::print::suffix;
use super::super::registers::{RCX, r};
use super::operands::{self, Written};
use super::rows::BY_HAND;
use crate::machine::assembler::{Assembler, Cursor, Outcome, split_operands};
use crate::mir::{Block, InstFlags, Operand, Ty};
use crate::prelude::*;

const PREFIXES: [(&str, u8); 6] = [
    ("lock", 0xF0),
    ("rep repe repz", 0xF3),
    ("repne repnz", 0xF2),
    ("notrack ds", 0x3E),
    ("cs", 0x2E),
    ("addr32", 0x67),
];

/// The other names of each of [`CONDITIONS`].
const SYNONYMS: [&str; 16] =
    ["", "", "c nae", "nb nc", "z", "nz", "na", "nbe", "", "", "pe", "po", "nge", "nl", "ng", "nle"];

const SHORT_JUMP_BYTES: u32 = 2;

/// One way to read a mnemonic.
#[derive(Clone, Copy)]
struct Reading<'t> {
    row: &'static Row,
    has_vex: bool,
    condition: u8,
    /// What follows the name and the condition.
    suffix: &'t str,
}

fn readings<'t>(row: &'static Row, mnemonic: &'t str, is_intel: bool) -> Vec<Reading<'t>> {
    let is_conditional = matches!(row.opcode, X::Jcc | X::Setcc | X::Cmov);
    // Either name will do, but for x87's, where the syntaxes exchange some.
    let names = [row.name(is_intel), row.name(is_intel == row.name(true).starts_with('f'))];
    let mut all = Vec::new();
    for (has_vex, text) in [(false, Some(mnemonic)), (true, mnemonic.strip_prefix('v'))] {
        for rest in names.iter().filter_map(|name| text?.strip_prefix(name)) {
            let reading = Reading { row, has_vex, condition: 0, suffix: rest };
            if !is_conditional {
                all.push(reading);
                continue;
            }
            for (condition, (own, others)) in (0..).zip(CONDITIONS.iter().zip(SYNONYMS)) {
                let suffixes = others.split_ascii_whitespace().chain([*own]).filter_map(|name| rest.strip_prefix(name));
                all.extend(suffixes.map(|suffix| Reading { condition, suffix, ..reading }));
            }
        }
    }
    all
}

struct Matcher<'m, 'c> {
    assembler: &'m mut Assembler<'c>,
    /// In Intel's order.
    written: Vec<Written>,
    /// To the target, if it is known.
    distance: Option<i64>,
}

impl Matcher<'_, '_> {
    /// What is written as the operand at this index of a form.
    fn operand(&self, chosen: &Chosen, index: usize, written: Written) -> Option<Operand> {
        let kind = chosen.form.operands()[index].0;
        let size = chosen.size(index);
        let operand = match written {
            Written::Register(own) if kind == Kind::Cl => {
                return need(own.register == RCX && own.bytes == 1 && !own.is_high).map(|()| RCX.used());
            }
            Written::Register(own) if own.register.class() == 1 => {
                need(own.bytes == size.max(16)).map(|()| own.register.used())?
            }
            Written::Register(own) if own.is_high => need(size == 1).map(|()| r(own.register.number() + 4).used())?,
            Written::Register(own) => need(own.bytes == size).map(|()| own.register.used())?,
            Written::Memory(own) => {
                need(own.bytes.is_none_or(|bytes| bytes == size || chosen.row.opcode == X::Lea))?;
                need(!chosen.row.takes_no_memory(chosen.listed)).map(|()| Operand::Memory(own.address))?
            }
            Written::Number(number) => {
                let bits = chosen.ty.bits();
                need(sign_extend(number, bits) == number || number.cast_unsigned() <= low_mask(bits))
                    .map(|()| Operand::Imm(number))?
            }
            Written::Target(value) => match self.distance {
                Some(_) => Operand::Block(Block::LABEL),
                None => value.address().map(|(symbol, offset)| Operand::Symbol(symbol, offset, 0))?,
            },
        };
        let is_near = self.assembler.least_length() <= SHORT_JUMP_BYTES || chosen.row.forms.len() == 1;
        let reaches =
            self.distance.is_some_and(|distance| i8::try_from(distance - i64::from(SHORT_JUMP_BYTES)).is_ok());
        let inst =
            X::ByHand.sized(chosen.ty).with_flags(if is_near && reaches { InstFlags::empty() } else { InstFlags::FAR });
        need(kinds_of(&operand, &inst) & kind.bit() != 0).map(|()| operand)
    }

    fn fit(&self, reading: Reading, listed: &'static Form, ty: Ty) -> Option<Chosen> {
        let mut chosen = Chosen::without_operands(reading.row, listed, ty, reading.has_vex);
        let mut written = self.written.iter().copied();
        let mut is_sized = reading.row.style != Style::Sized || !reading.suffix.is_empty();
        for (index, (kind, own_size)) in chosen.form.operands().to_vec().into_iter().enumerate() {
            chosen.operands[index] = match (kind != Kind::Condition).then(|| written.next()).flatten() {
                None if kind == Kind::Condition => Operand::Condition(reading.condition),
                None => need(kind == Kind::One).map(|()| Operand::Imm(1))?,
                Some(own) => {
                    let has_size =
                        matches!(own, Written::Register(_) | Written::Memory(operands::Memory { bytes: Some(_), .. }));
                    is_sized |= has_size && own_size == 0 && kind != Kind::Cl;
                    self.operand(&chosen, index, own)?
                }
            };
        }
        let registers =
            || self.written.iter().filter_map(|own| if let Written::Register(own) = own { Some(own) } else { None });
        chosen.has_high_byte = registers().any(|own| own.is_high);
        let needs_rex =
            chosen.extension_bits() != 0 || registers().any(|own| own.bytes == 1 && own.register.number() >= 4);
        need(is_sized && written.next().is_none() && !(chosen.has_high_byte && needs_rex)).map(|()| chosen)
    }

    fn encode(&mut self, chosen: &Chosen) -> Result {
        let mut prefixes = Vec::new();
        for written in &self.written {
            let Written::Memory(memory) = written else { continue };
            prefixes.extend(segment(memory.address).filter(|_| chosen.form.is_vex).map(|own| own.1));
            prefixes.extend(memory.is_narrow.then_some(0x67));
        }
        self.assembler.put(&prefixes)?;
        self.assembler.encode(self.distance.unwrap_or(0), |out| {
            encode_chosen(chosen, out);
            Ok(())
        })
    }
}

/// Each form and type that is spelt so.
fn candidates<'t>(mnemonic: &'t str, is_intel: bool) -> impl Iterator<Item = (Reading<'t>, &'static Form, Ty)> {
    let of_reading = move |reading: Reading<'t>| {
        let Reading { row, has_vex, .. } = reading;
        let forms = row.forms.iter().filter(move |form| form.is_real() && (!has_vex || form.has_vex_twin()));
        let typed =
            forms.flat_map(move |form| row.types(form, has_vex || form.is_vex).map(move |ty| (reading, form, ty)));
        typed.filter(move |&(_, _, ty)| {
            [is_intel, true].iter().any(|&is_intel| suffix(row, ty, is_intel) == reading.suffix)
        })
    };
    ROWS.iter().chain(BY_HAND).flat_map(move |row| readings(row, mnemonic, is_intel)).flat_map(of_reading)
}

fn assemble_plain(assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
    let is_intel = assembler.mode.is_intel;
    let mut candidates = candidates(mnemonic, is_intel).peekable();
    let Some(&(first, ..)) = candidates.peek() else { return Ok(Outcome::Unknown) };
    let is_branch = first.row.forms[0].operands().iter().any(|own| matches!(own.0, Kind::Rel8 | Kind::Rel32));
    let written = split_operands(operands).into_iter().map(|text| operands::read(assembler, text, is_branch));
    let Some(mut written) = written.collect::<Option<Vec<_>>>() else { return Ok(Outcome::Misfit) };
    if !is_intel {
        written.reverse();
    }
    let distance = match written[..] {
        [Written::Target(value)] if !assembler.is_linked(value) => assembler.distance_to(value),
        _ => None,
    };
    let mut matcher = Matcher { assembler, written, distance };
    match candidates.find_map(|(reading, form, ty)| matcher.fit(reading, form, ty)) {
        Some(chosen) => matcher.encode(&chosen).map(|()| Outcome::Done),
        None => Ok(Outcome::Misfit),
    }
}

pub fn assemble(assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
    let Some(&(_, prefix)) = PREFIXES.iter().find(|row| row.0.split(' ').any(|own| own == mnemonic)) else {
        return assemble_plain(assembler, mnemonic, operands);
    };
    // Some rows have the prefix in their names.
    let mut rest = Cursor(operands);
    let whole = format!("{mnemonic} {}", rest.word().to_ascii_lowercase());
    if assemble_plain(assembler, &whole, rest.0)? == Outcome::Done {
        return Ok(Outcome::Done);
    }
    assembler.put(&[prefix])?;
    if operands.is_empty() { Ok(Outcome::Done) } else { assembler.instruction(operands, 1) }
}
