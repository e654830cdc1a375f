//! The rows, read backwards. A word is a form's if its fixed bits are, and some type and operands encode as the rest.

use super::{Form, MAX_ARGUMENTS, Row, Source};
use crate::mir::{Operand, Ty};
use crate::prelude::*;

/// Guesses the operand of this kind that became a number. The encoder checks the guess.
pub type Inverse = fn(kind: &str, number: u32, ty: Ty, earlier: &[Operand]) -> Option<Operand>;

pub struct Reading {
    /// The index of the row.
    pub opcode: u16,
    pub ty: Ty,
    pub operands: Vec<Operand>,
    /// The name of each operand's kind.
    pub kinds: Vec<&'static str>,
}

type Numbers = [u32; MAX_ARGUMENTS];

impl Form {
    /// The number of each argument, if the word has this form.
    fn numbers(&self, word: u32) -> Option<Numbers> {
        need(word & self.fixed == self.fixed)?;
        let mut numbers = [0; MAX_ARGUMENTS];
        for field in &self.format.fields[..self.format.field_count] {
            if let Source::Argument(index, from) = field.source {
                numbers[usize::from(index)] |= (word >> field.low & u32::MAX >> (32 - field.bits)) << from;
            }
        }
        (self.assemble(&numbers) == word).then_some(numbers)
    }

    fn read(&self, opcode: u16, numbers: &Numbers, ty: Ty, inverse: Inverse) -> Option<Reading> {
        let mut reading = Reading { opcode, ty, operands: Vec::new(), kinds: Vec::new() };
        for (parameter, &number) in self.format.parameters.iter().flatten().zip(numbers) {
            let kind = parameter.kind;
            if kind.takes_operand {
                reading.operands.push(inverse(kind.name, number, ty, &reading.operands)?);
                reading.kinds.push(kind.name);
            }
        }
        // What a linker has filled in no longer looks as the encoder left it.
        let mut arguments = self.format.arguments(ty, &reading.operands, 0).zip(numbers);
        let agrees = arguments.all(|((parameter, argument), &number)| {
            parameter.kind.fixup.is_some() || (parameter.kind.encode)(argument) == Some(number)
        });
        drop(arguments);
        agrees.then_some(reading)
    }
}

/// The row that gives this word, with the first of the types that does. An alias means the same as what it stands for,
/// and is preferred for having fewer operands.
pub fn decode(rows: &[Row], types: &[Ty], inverse: Inverse, word: u32) -> Option<Reading> {
    let mut best: Option<Reading> = None;
    for (opcode, row) in (0..).zip(rows) {
        for form in row.forms {
            let Some(numbers) = form.numbers(word) else { continue };
            let Some(reading) = types.iter().find_map(|&ty| form.read(opcode, &numbers, ty, inverse)) else { continue };
            if best.as_ref().is_none_or(|best| reading.operands.len() < best.operands.len()) {
                best = Some(reading);
            }
        }
    }
    best
}

/// Changes the number of the argument that the word leaves to a linker. Bits that no field holds are dropped.
pub fn relocate(rows: &[Row], word: u32, change: &dyn Fn(u32) -> u32) -> Option<u32> {
    rows.iter().flat_map(|row| row.forms).find_map(|form| {
        let mut numbers = form.numbers(word)?;
        let index = form.format.parameters.iter().flatten().position(|parameter| parameter.kind.fixup.is_some())?;
        numbers[index] = change(numbers[index]);
        Some(form.assemble(&numbers))
    })
}
