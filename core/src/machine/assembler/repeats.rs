//! What decides which statements are assembled, and how often: conditions, repeats and macros.

use super::cursor::is_in_word;
use super::statements::{self, Statement};
use super::{Assembler, Cursor, malformed, split_operands};
use crate::prelude::*;
use alloc::rc::Rc;

const MAX_NESTING: u32 = 32;
/// What macros and repeats may make in one pass, in bytes of text.
const MAX_EXPANDED: usize = 1 << 20;

pub struct Macro {
    /// Each with its default.
    parameters: Vec<(String, String)>,
    body: Vec<Statement>,
}

/// The first error of a text, with the offset of its statement.
pub type Report = Option<(Box<Diagnostic>, usize)>;

/// The word that closes the block which this word opens.
fn closer(word: &str) -> Option<&'static str> {
    match word {
        ".rept" | ".rep" | ".irp" | ".irpc" => Some(".endr"),
        ".macro" => Some(".endm"),
        _ => word.starts_with(".if").then_some(".endif"),
    }
}

/// The index of the first statement that is one of `wanted`, and in no inner block.
fn find(statements: &[Statement], wanted: &[&str]) -> Option<usize> {
    let mut open = Vec::new();
    statements.iter().position(|statement| {
        let (word, _) = statement.parts();
        let is_found = open.is_empty() && wanted.contains(&&*word);
        open.pop_if(|awaited| *awaited == word);
        open.extend(closer(&word));
        is_found
    })
}

/// Arguments are separated by commas or, if there is none, by blanks.
fn arguments(text: &str) -> Vec<&str> {
    if text.contains([',', '(', '[', '"']) { split_operands(text) } else { text.split_ascii_whitespace().collect() }
}

/// Replaces each `\name`. `\()` only ends a name.
fn substitute(text: &str, values: &[(String, String)], out: &mut String) {
    let mut parts = text.split('\\');
    out.extend(parts.next());
    for part in parts {
        let length = if part.starts_with('@') { 1 } else { part.find(|own| !is_in_word(own)).unwrap_or(part.len()) };
        match values.iter().find(|value| value.0 == part[..length]) {
            Some((_, value)) => out.extend([value, &part[length..]]),
            None if let Some(rest) = part.strip_prefix("()") => out.push_str(rest),
            None => out.extend(["\\", part]),
        }
    }
}

impl Assembler<'_> {
    /// Carries on after an error, so that every label gets a place.
    pub(super) fn run(&mut self, mut statements: &[Statement], depth: u32, report: &mut Report) {
        while let Some(first) = statements.split_off_first() {
            let (word, operands) = if first.is_label { Default::default() } else { first.parts() };
            let outcome = match (closer(&word), self.pass.memory.macros.get(&word).cloned()) {
                (Some(end), _) => match find(statements, &[end]) {
                    Some(length) => {
                        let body = &statements[..length];
                        statements = &statements[length + 1..];
                        self.block(first, body, depth + 1, report)
                    }
                    None => Err(malformed(format_args!("`{word}` has no `{end}`"))),
                },
                (_, Some(called)) => self.call(&called, operands, first, depth + 1, report),
                _ if word == ".purgem" => {
                    self.pass.memory.macros.remove(&operands.to_ascii_lowercase());
                    Ok(())
                }
                _ => self.statement(first),
            };
            if let Err(error) = outcome {
                let is_fatal = error.code == Code::Limit;
                report.get_or_insert((error, first.offset));
                if is_fatal {
                    return;
                }
            }
        }
    }

    fn block(&mut self, head: &Statement, body: &[Statement], depth: u32, report: &mut Report) -> Result {
        ensure!(depth <= MAX_NESTING, Limit, self.position, "assembly may nest {MAX_NESTING} deep");
        let (word, operands) = head.parts();
        let mut cursor = Cursor(operands);
        let mut repeat =
            |assembler: &mut Self, values: &[(String, String)]| assembler.expand(body, values, None, depth, report);
        match &*word {
            ".rept" | ".rep" => {
                let count = self.number(&mut cursor).ok_or_else(|| malformed("`.rept` takes a number"))?;
                (0..count).try_for_each(|_| repeat(self, &[]))
            }
            ".irp" | ".irpc" => {
                let name = cursor.word();
                cursor.eat(",");
                let letters = || cursor.0.trim_ascii().split_inclusive(|_| true).collect();
                let values = if word == ".irp" { arguments(cursor.0) } else { letters() };
                values.into_iter().try_for_each(|value| repeat(self, &[(name.to_owned(), value.to_owned())]))
            }
            ".macro" => {
                let name = cursor.word().to_ascii_lowercase();
                let parameter = |text: &str| {
                    let (name, default) = text.split_once('=').unwrap_or((text, ""));
                    (Cursor(name).word().to_owned(), default.trim_ascii().to_owned())
                };
                let listed = arguments(cursor.0).into_iter().filter(|text| !text.is_empty());
                let own = Macro { parameters: listed.map(parameter).collect(), body: body.to_vec() };
                self.pass.memory.macros.insert(name, Rc::new(own));
                Ok(())
            }
            _ => self.choose(head, body, depth, report),
        }
    }

    fn choose<'s>(
        &mut self,
        mut head: &'s Statement,
        mut body: &'s [Statement],
        depth: u32,
        report: &mut Report,
    ) -> Result {
        loop {
            let (word, operands) = head.parts();
            let holds = self
                .holds(&word, operands)
                .ok_or_else(|| malformed(format_args!("`{}` cannot be decided", head.text)))?;
            let next = find(body, &[".else", ".elseif"]);
            match next {
                _ if holds => {
                    self.run(&body[..next.unwrap_or(body.len())], depth, report);
                    return Ok(());
                }
                Some(next) => (head, body) = (&body[next], &body[next + 1..]),
                None => return Ok(()),
            }
        }
    }

    fn holds(&mut self, word: &str, operands: &str) -> Option<bool> {
        let name = operands.as_bytes();
        let is_placed =
            self.cx.unit.find(&self.cx.unit.own_name(name)).is_some_and(|symbol| match self.owned.contains(&symbol) {
                true => self.pass.places.contains_key(&symbol),
                false => self.cx.unit.symbols[symbol].is_defined,
            });
        let is_defined = is_placed || self.pass.memory.constants.contains_key(name);
        let mut number = || self.number(&mut Cursor(operands));
        Some(match word {
            ".else" => true,
            ".if" | ".ifne" | ".elseif" => number()? != 0,
            ".ifeq" => number()? == 0,
            ".ifgt" => number()? > 0,
            ".ifge" => number()? >= 0,
            ".iflt" => number()? < 0,
            ".ifle" => number()? <= 0,
            ".ifdef" | ".ifndef" => is_defined == (word == ".ifdef"),
            ".ifb" | ".ifnb" => operands.is_empty() == (word == ".ifb"),
            ".ifc" | ".ifnc" => matches!(split_operands(operands)[..], [a, b] if a == b) == (word == ".ifc"),
            _ => return None,
        })
    }

    fn call(&mut self, called: &Macro, operands: &str, at: &Statement, depth: u32, report: &mut Report) -> Result {
        ensure!(depth <= MAX_NESTING, Limit, self.position, "assembly may nest {MAX_NESTING} deep");
        let mut values = called.parameters.clone();
        let given = if values.len() == 1 && !operands.is_empty() { vec![operands] } else { arguments(operands) };
        for (place, argument) in given.into_iter().enumerate() {
            let named = argument
                .split_once('=')
                .and_then(|(name, value)| Some((values.iter().position(|own| own.0 == name.trim_ascii())?, value)));
            let (place, argument) = named.unwrap_or((place, argument));
            let own = values.get_mut(place).ok_or_else(|| malformed("this macro has fewer parameters"))?;
            if !argument.is_empty() {
                argument.trim_matches('"').clone_into(&mut own.1);
            }
        }
        self.pass.memory.serial += 1;
        values.push(("@".to_owned(), self.pass.memory.serial.to_string()));
        self.expand(&called.body, &values, Some(at.offset), depth, report)
    }

    /// Assembles a body with values for its parameters. Its errors are at `offset`, or else at its own statements.
    fn expand(
        &mut self,
        body: &[Statement],
        values: &[(String, String)],
        offset: Option<usize>,
        depth: u32,
        report: &mut Report,
    ) -> Result {
        let mut made = Vec::new();
        self.spend(1)?;
        for statement in body {
            let mut text = String::new();
            substitute(&statement.text, values, &mut text);
            text.extend(statement.is_label.then_some(':'));
            self.spend(text.len())?;
            let offset = offset.unwrap_or(statement.offset);
            made.extend(statements::split(&text, &self.comments).into_iter().map(|own| Statement { offset, ..own }));
        }
        self.run(&made, depth, report);
        Ok(())
    }

    fn spend(&mut self, bytes: usize) -> Result {
        self.pass.expanded += bytes;
        ensure!(
            self.pass.expanded <= MAX_EXPANDED,
            Limit,
            self.position,
            "macros and repeats may make 1 MiB of assembly"
        );
        Ok(())
    }
}
