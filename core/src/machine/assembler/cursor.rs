//! Reads the words, strings and punctuation of one statement.

use crate::prelude::*;

/// What is left of a statement. Every method first skips blanks.
#[derive(Clone, Copy)]
pub struct Cursor<'t>(pub &'t str);

pub fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '.' | '$') || !letter.is_ascii()
}

impl<'t> Cursor<'t> {
    pub fn peek(&mut self) -> Option<char> {
        self.0 = self.0.trim_ascii_start();
        self.0.chars().next()
    }

    pub fn is_done(&mut self) -> bool {
        self.peek().is_none()
    }

    /// Consumes this text, in either case.
    pub fn eat(&mut self, text: &str) -> bool {
        self.peek();
        let found = self.0.split_at_checked(text.len()).filter(|(start, _)| start.eq_ignore_ascii_case(text));
        found.inspect(|(_, rest)| self.0 = rest).is_some()
    }

    /// Like [`Self::eat`], for `?`.
    pub fn expect(&mut self, text: &str) -> Option<()> {
        need(self.eat(text))
    }

    pub fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'t str {
        self.peek();
        let taken;
        (taken, self.0) = self.0.split_at(self.0.find(|letter| !is_wanted(letter)).unwrap_or(self.0.len()));
        taken
    }

    /// Empty if no word comes next.
    pub fn word(&mut self) -> &'t str {
        self.take_while(is_in_word)
    }

    pub fn eat_word(&mut self, wanted: &str) -> bool {
        let mut after = *self;
        let is_next = after.word().eq_ignore_ascii_case(wanted);
        if is_next {
            *self = after;
        }
        is_next
    }

    /// A word, or any text in quotes.
    pub fn name(&mut self) -> Option<Vec<u8>> {
        if self.peek() == Some('"') {
            return self.string();
        }
        Some(self.word().as_bytes().to_vec()).filter(|word| !word.is_empty())
    }

    pub fn string(&mut self) -> Option<Vec<u8>> {
        self.expect("\"")?;
        let mut rest = self.0.as_bytes();
        let mut bytes = Vec::new();
        while *rest.first()? != b'"' {
            bytes.push(character(&mut rest)?);
        }
        self.0 = &self.0[self.0.len() - rest.len() + 1..];
        Some(bytes)
    }

    /// After an opening `'`. The closing one may be left out.
    pub fn character(&mut self) -> Option<u8> {
        let mut rest = self.0.as_bytes();
        let byte = character(&mut rest)?;
        self.0 = self.0.get(self.0.len() - rest.len()..)?;
        self.eat("'");
        Some(byte)
    }
}

fn character(rest: &mut &[u8]) -> Option<u8> {
    let first = *rest.split_off_first()?;
    if first != b'\\' {
        return Some(first);
    }
    let digits = |rest: &mut &[u8], radix: u32, most: usize| {
        let values = rest.iter().take(most).map_while(|&digit| char::from(digit).to_digit(radix));
        let (count, value) = values.fold((0, 0u32), |(count, value), digit| (count + 1, value * radix + digit));
        *rest = &rest[count..];
        value as u8
    };
    if matches!(rest.first()?, b'0'..=b'7') {
        return Some(digits(rest, 8, 3));
    }
    Some(match *rest.split_off_first()? {
        b'x' => digits(rest, 16, 2),
        b'b' => 8,
        b't' => b'\t',
        b'n' => b'\n',
        b'f' => 12,
        b'r' => b'\r',
        other => other,
    })
}

/// Cuts at each comma that is in no brackets or quotes.
pub fn split_operands(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = |letter: char| {
        match letter {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        letter == ',' && depth == 0 && !is_quoted
    };
    if text.trim_ascii().is_empty() { Vec::new() } else { text.split(is_separator).map(str::trim_ascii).collect() }
}
