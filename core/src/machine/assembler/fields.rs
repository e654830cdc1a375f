//! Assembles an instruction of [`crate::machine::fields`] by reading its row's syntax backwards.
//!
//! Wherever the syntax has an argument, the target *guesses* what operands the text there could be. A guess stands if
//! the argument's kind can encode it, and prints it as it is written.

use super::{Assembler, Cursor, Outcome, malformed};
use crate::machine::fields::{ABSENT, Argument, Form, Kind, Row};
use crate::mir::{Block, Operand, Ty};
use crate::object::Referent;
use crate::prelude::*;

pub use super::directives::decimal;

/// Stands between the mnemonic and the operands, where no blank may be skipped.
const GAP: &str = "\0";
/// A choice that is spelt as a part of a mnemonic is [`Operand::Table`], and below this.
const MAX_CHOICES: u32 = 8;

pub struct Guess<'t> {
    pub operand: Operand,
    /// How a kind that means this would print it, unless it is a number or an address.
    pub printed: Option<String>,
    pub rest: Cursor<'t>,
}

impl<'t> Guess<'t> {
    pub fn spelt(operand: Operand, printed: impl Into<String>, rest: Cursor<'t>) -> Self {
        Self { operand, printed: Some(printed.into()), rest }
    }

    pub fn read(operand: Operand, rest: Cursor<'t>) -> Self {
        Self { operand, printed: None, rest }
    }
}

pub struct Syntax {
    /// The rows that the compiler uses, and those that only people write.
    pub tables: [&'static [Row]; 2],
    pub types: &'static [Ty],
    /// Adds what the text could start with, but for numbers, labels and conditions. It is told if a symbol would do.
    pub guess: for<'t> fn(&mut Assembler, Cursor<'t>, bool, &mut Vec<Guess<'t>>),
    /// Words that stand for numbers after any of some mnemonics.
    pub names: &'static [(&'static str, &'static [(&'static str, i64)])],
}

/// An instruction that the text has been found to be.
pub struct Match {
    pub row: &'static Row,
    pub form: &'static Form,
    pub ty: Ty,
    pub operands: Vec<Operand>,
    /// To the label that its block stands for.
    pub distance: i64,
}

struct Matcher<'m, 'c> {
    assembler: &'m mut Assembler<'c>,
    syntax: &'m Syntax,
    names: &'static [(&'static str, i64)],
    found: Match,
    /// Whether the row has a form that leaves a place to the linker.
    may_link: bool,
    knows_mnemonic: bool,
}

/// Consumes `text`, whose blanks do not count.
fn eat_loosely(cursor: &mut Cursor, text: &str) -> Option<()> {
    text.split_inclusive([' ', ',']).try_for_each(|part| cursor.expect(part.trim_ascii()))
}

impl Matcher<'_, '_> {
    fn argument(&self, operand: Operand) -> Argument<'_> {
        Argument { ty: self.found.ty, operand, operands: &self.found.operands, distance: 0 }
    }

    /// Whether the rest of the text is the rest of the syntax.
    fn walk(&mut self, mut syntax: &'static str, mut text: Cursor, mut is_past_gap: bool) -> Option<()> {
        let format = self.found.form.format;
        while let Some(next) = syntax.chars().next() {
            let name = syntax.strip_prefix('{').and_then(|inside| inside.split_once('}'));
            match name.map(|(name, rest)| (name, format.parameter(name), rest)) {
                Some(("op", _, rest)) => {
                    text.expect(self.found.row.mnemonic())?;
                    syntax = rest;
                }
                Some((_, Some((kind, Some(index))), rest)) => {
                    return self.operand(kind, index, text, &mut |matcher, text| matcher.walk(rest, text, is_past_gap));
                }
                Some((_, Some((kind, None)), rest)) => {
                    eat_loosely(&mut text, &kind.text(self.assembler.cx, self.argument(ABSENT))?)?;
                    syntax = rest;
                }
                _ => {
                    let letter;
                    (letter, syntax) = syntax.split_at(next.len_utf8());
                    if next != ' ' {
                        text.expect(letter)?;
                    } else if !core::mem::replace(&mut is_past_gap, true) {
                        text.expect(GAP)?;
                        self.knows_mnemonic = true;
                    }
                }
            }
        }
        if !is_past_gap {
            text.expect(GAP)?;
            self.knows_mnemonic = true;
        }
        need(text.is_done())?;
        let Match { form, ty, operands, .. } = &self.found;
        let given = operands.len() - usize::from(operands.last() == Some(&ABSENT));
        form.word(*ty, &operands[..given], 0).map(|_| self.found.operands.truncate(given))
    }

    /// Tries each guess for an operand, until `go_on` succeeds with the text after it.
    fn operand(
        &mut self,
        kind: &'static Kind,
        index: usize,
        text: Cursor,
        go_on: &mut dyn FnMut(&mut Self, Cursor) -> Option<()>,
    ) -> Option<()> {
        let block = Operand::Block(Block::LABEL);
        let is_place = kind.accepts(self.argument(block));
        let mut guesses = Vec::new();
        (self.syntax.guess)(self.assembler, text, kind.is_relocated(), &mut guesses);
        let distance = if is_place || kind.is_relocated() { self.guess_place(text, &mut guesses) } else { None };
        if !is_place {
            self.guess_number(text, &mut guesses);
        }
        self.guess_keyword(kind, text, &mut guesses);
        for Guess { operand, printed, rest } in guesses {
            self.found.operands[index] = operand;
            let Some(own) = kind.text(self.assembler.cx, self.argument(operand)) else { continue };
            let is_meant = match (printed, operand) {
                (Some(printed), _) => printed == own,
                (None, Operand::Imm(_)) => {
                    own.starts_with(|first: char| "#-".contains(first) || first.is_ascii_digit())
                }
                (None, Operand::Symbol(..)) => kind.is_relocated() && !own.starts_with('#'),
                (None, _) => true,
            };
            if is_meant && go_on(self, rest).is_some() {
                self.found.distance = distance.filter(|_| operand == block).unwrap_or(self.found.distance);
                return Some(());
            }
        }
        None
    }

    fn guess_number<'t>(&mut self, text: Cursor<'t>, guesses: &mut Vec<Guess<'t>>) {
        let mut rest = text;
        let named = self.names.iter().find(|row| rest.eat_word(row.0)).map(|row| row.1);
        let number = named.or_else(|| self.assembler.number(&mut rest));
        guesses.extend(number.map(|number| Guess::read(Operand::Imm(number), rest)));
    }

    /// Returns the distance, if it is known.
    fn guess_place<'t>(&mut self, mut rest: Cursor<'t>, guesses: &mut Vec<Guess<'t>>) -> Option<i64> {
        let value = self.assembler.expression(&mut rest).filter(|value| value.referent == Referent::Symbol)?;
        let (symbol, offset) = value.address()?;
        let distance =
            self.assembler.distance_to(value).filter(|_| !(self.may_link && self.assembler.is_linked(value)));
        let near = distance.map(|_| Operand::Block(Block::LABEL));
        let linked = Some(Operand::Symbol(symbol, offset, 0));
        guesses.extend([near, linked].into_iter().flatten().map(|operand| Guess::read(operand, rest)));
        distance
    }

    fn guess_keyword<'t>(&mut self, kind: &Kind, text: Cursor<'t>, guesses: &mut Vec<Guess<'t>>) {
        let conditions = (0..self.assembler.cx.isa.info().conditions.len() as u8).map(Operand::Condition);
        for operand in conditions.chain((0..MAX_CHOICES).map(Operand::Table)).chain([ABSENT]) {
            let mut rest = text;
            let own = kind.text(self.assembler.cx, self.argument(operand));
            guesses.extend(own.and_then(|own| eat_loosely(&mut rest, &own)).map(|()| Guess::read(operand, rest)));
        }
    }
}

impl Syntax {
    /// The first form that is written so, or else how near any came.
    pub fn find(
        &self,
        assembler: &mut Assembler,
        mnemonic: &str,
        operands: &str,
    ) -> core::result::Result<Match, Outcome> {
        let text = [mnemonic, GAP, operands].concat();
        let names =
            self.names.iter().find(|row| row.0.split(' ').any(|own| own == mnemonic)).map_or(&[][..], |row| row.1);
        let mut outcome = Outcome::Unknown;
        for row in self.tables.iter().copied().flatten().filter(|row| mnemonic.starts_with(row.mnemonic())) {
            let may_link = row.forms.iter().any(|form| form.format.is_relocated());
            for form in row.forms.iter().filter(|form| !form.format.is_short) {
                for &ty in self.types.iter().filter(|&&ty| form.format.takes_type(ty)) {
                    let operands = vec![Operand::Imm(0); form.format.operand_count];
                    let found = Match { row, form, ty, operands, distance: 0 };
                    let mut matcher =
                        Matcher { assembler, syntax: self, names, found, may_link, knows_mnemonic: false };
                    let is_match = matcher.walk(form.format.syntax, Cursor(&text), false).is_some();
                    if matcher.knows_mnemonic {
                        outcome = Outcome::Misfit;
                    }
                    if is_match {
                        return Ok(matcher.found);
                    }
                }
            }
        }
        Err(outcome)
    }

    pub fn assemble(&self, assembler: &mut Assembler, mnemonic: &str, operands: &str) -> Result<Outcome> {
        match self.find(assembler, mnemonic, operands) {
            Ok(found) => found.encode(assembler).map(|()| Outcome::Done),
            Err(outcome) => Ok(outcome),
        }
    }
}

impl Match {
    pub fn reaches(&self) -> bool {
        self.form.word(self.ty, &self.operands, self.distance).is_some()
    }

    pub fn encode(&self, assembler: &mut Assembler) -> Result {
        let Self { row, form, ty, operands, distance } = self;
        let Some(word) = form.word(*ty, operands, *distance) else {
            assembler.put(&[0; 4])?;
            return Err(malformed(format_args!(
                "`{}` cannot reach a label that is {distance} bytes away",
                row.mnemonic()
            )));
        };
        assembler.encode(*distance, |out| {
            row.put((form, word), *ty, operands, *distance, out);
            Ok(())
        })
    }
}

/// Declares the rows that only people write, as [`crate::machine::fields::rows`] does those of the compiler.
macro_rules! by_hand {
    ($($name:literal [$($format:ident $values:literal),*];)*) => {
        &[$($crate::machine::fields::Row {
            name: $name,
            forms: &[$($crate::machine::fields::Form::new(&$format, $values)),*],
            effects: $crate::machine::Effects::empty(),
            help: "",
        },)*]
    };
}
pub(crate) use by_hand;
