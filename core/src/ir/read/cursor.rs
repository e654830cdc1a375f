//! Tokens: spacing, punctuation, words, names and strings, and the error for one that does not fit.

use super::Reader;
use crate::ir::{LocalName, MAX_DEPTH, NUMBERED, Name};
use crate::prelude::*;
use alloc::borrow::Cow;

const NON_BREAKING_SPACE: &[u8] = "\u{a0}".as_bytes();

const fn byte_class(extra: &[u8]) -> [bool; 256] {
    let mut class = [false; 256];
    let mut index = 0;
    while index < 256 {
        class[index] = (index as u8).is_ascii_alphanumeric();
        index += 1;
    }
    index = 0;
    while index < extra.len() {
        class[extra[index] as usize] = true;
        index += 1;
    }
    class
}

static IN_WORD: [bool; 256] = byte_class(b"_");
static IN_NAME: [bool; 256] = byte_class(b"-$._");
static IN_METADATA_NAME: [bool; 256] = byte_class(b"-$._\\");

impl<'a> Reader<'_, 'a> {
    pub fn position(&self) -> u32 {
        self.at as u32
    }

    /// The next byte, or 0 at the end.
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    pub fn byte(&self, at: usize) -> u8 {
        self.text.get(at).copied().unwrap_or(0)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves past `count` bytes and the spacing after them.
    #[inline]
    pub fn advance(&mut self, count: usize) {
        self.at += count;
        if self.peek() == b' ' {
            self.at += 1;
        }
        if matches!(self.peek(), 0..=b' ' | b';' | b'/' | b'`' | 0xC2) {
            self.skip_spacing();
        }
    }

    fn skip_spacing(&mut self) {
        // Nearly always, it is the way to the next instruction.
        if let [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] = self.rest() {
            self.at += 3;
        } else {
            self.skip_any_spacing();
        }
    }

    #[inline(never)]
    fn skip_any_spacing(&mut self) {
        loop {
            while matches!(self.peek(), b' ' | b'\n') {
                self.at += 1;
            }
            let rest = self.rest();
            self.at += match rest {
                [b'\t' | b'\r' | 0x0C, ..] => 1,
                // A Markdown fence reads as a comment.
                [b';', ..] | [b'`', b'`', b'`', ..] => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
                [b'/', b'*', tail @ ..] => match memchr::memmem::find(tail, b"*/") {
                    Some(end) => end + 4,
                    None => return,
                },
                _ if rest.starts_with(NON_BREAKING_SPACE) => NON_BREAKING_SPACE.len(),
                _ => return,
            };
        }
    }

    #[inline]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.peek() == punctuation;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, punctuation: u8) -> Result {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected(format_args!("`{}`", punctuation as char))) }
    }

    #[inline]
    fn run(&self, start: usize, class: &[bool; 256]) -> &'a [u8] {
        let rest = self.text.get(start..).unwrap_or_default();
        let mut length = 0;
        while length < rest.len() && class[usize::from(rest[length])] {
            length += 1;
        }
        &rest[..length]
    }

    /// The letters, digits and underscores that come next. Not consumed.
    #[inline]
    pub fn word(&self) -> &'a [u8] {
        self.run(self.at, &IN_WORD)
    }

    /// Whether `word` comes next, and is not the start of a longer one or of a label.
    #[inline]
    pub fn at_word(&self, word: &str) -> bool {
        let after = self.byte(self.at + word.len());
        self.rest().starts_with(word.as_bytes()) && !IN_NAME[usize::from(after)] && after != b':'
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    pub fn expect_word(&mut self, word: &str) -> Result {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(format_args!("`{word}`"))) }
    }

    /// Consumes the next word if `meaning` knows it.
    #[inline]
    pub fn keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let word = self.word();
        let after = self.byte(self.at + word.len());
        if word.is_empty() || IN_NAME[usize::from(after)] || after == b':' {
            return None;
        }
        meaning(word).inspect(|_| self.advance(word.len()))
    }

    pub fn expect_keyword<T>(&mut self, meaning: impl FnOnce(&[u8]) -> Option<T>, what: &str) -> Result<T> {
        self.keyword(meaning).ok_or_else(|| self.expected(what))
    }

    /// Reads items separated by commas, up to and including `close`.
    pub fn separated(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.expect(close);
            }
        }
    }

    pub fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(b'(')?;
        let inside = read(self)?;
        self.expect(b')')?;
        Ok(inside)
    }

    /// The length of the string at the cursor, with its quotes.
    pub fn string_length(&self) -> Result<usize> {
        match self.rest() {
            [b'"', rest @ ..] => match memchr::memchr(b'"', rest) {
                Some(length) => Ok(length + 2),
                None => bail!(Syntax, self.position(), "this string has no closing quote"),
            },
            _ => Err(self.expected("a string in double quotes")),
        }
    }

    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let length = self.string_length()?;
        let raw = &self.rest()[1..length - 1];
        self.advance(length);
        Ok(unescape(raw))
    }

    pub fn interned_string(&mut self) -> Result<Name> {
        let string = self.string()?;
        Ok(self.module.names.intern(&string))
    }

    /// Interns the text from `start` up to the cursor.
    pub fn text_since(&mut self, start: usize) -> Name {
        self.module.names.intern(self.text[start..self.at].trim_ascii_end())
    }

    /// How many digits there are at `start`, up to the nine that cannot overflow, and their value.
    #[inline(always)]
    fn short_number(&self, start: usize) -> (usize, u32) {
        let mut digits = 0;
        let mut number = 0;
        for byte in self.text.get(start..).unwrap_or_default().iter().take(9) {
            let digit @ 0..=9 = byte.wrapping_sub(b'0') else { break };
            digits += 1;
            number = number * 10 + u32::from(digit);
        }
        (digits, number)
    }

    /// The value of a short decimal number that makes a whole token, which is consumed.
    #[inline]
    pub fn plain_number(&mut self) -> Option<u32> {
        let (digits, number) = self.short_number(self.at);
        (digits > 0 && !IN_NAME[usize::from(self.byte(self.at + digits))]).then(|| {
            self.advance(digits);
            number
        })
    }

    /// Reads a name or number after its sigil, which is `skip` bytes long.
    #[inline]
    pub fn local_name(&mut self, skip: usize) -> Result<LocalName> {
        let (digits, number) = self.short_number(self.at + skip);
        if digits > 0 && !IN_NAME[usize::from(self.byte(self.at + skip + digits))] {
            self.advance(skip + digits);
            return Ok(LocalName::Number(number));
        }
        self.spelled_name(skip)
    }

    fn spelled_name(&mut self, skip: usize) -> Result<LocalName> {
        let position = self.position();
        self.at += skip;
        if self.peek() == b'"' {
            let name = self.string()?;
            ensure!(!name.contains(&NUMBERED), Syntax, position, "a name cannot contain a NUL character");
            return Ok(LocalName::Named(self.module.names.intern(&name)));
        }
        let name = self.run(self.at, &IN_NAME);
        if name.is_empty() {
            return Err(self.expected("a name"));
        }
        if name.iter().all(u8::is_ascii_digit) {
            return self.unsigned().map(LocalName::Number);
        }
        self.advance(name.len());
        Ok(LocalName::Named(self.module.names.intern(name)))
    }

    /// Reads `@name`, `%name` or `$name` of a global, type or comdat.
    pub fn module_name(&mut self, sigil: u8) -> Result<Name> {
        if self.peek() != sigil {
            return Err(self.expected(format_args!("a name that starts with `{}`", sigil as char)));
        }
        Ok(match self.local_name(1)? {
            LocalName::Named(name) => name,
            LocalName::Number(number) => self.module.names.numbered(number),
        })
    }

    /// Whether `!name` comes next, as opposed to `!0`, `!{` or `!"`.
    pub fn at_metadata_name(&self) -> bool {
        let first = self.byte(self.at + 1);
        self.peek() == b'!' && IN_METADATA_NAME[usize::from(first)] && !first.is_ascii_digit()
    }

    pub fn metadata_name(&mut self) -> Name {
        let name = self.run(self.at + 1, &IN_METADATA_NAME);
        self.advance(name.len() + 1);
        self.module.names.intern(&unescape(name))
    }

    pub fn at_label(&self) -> bool {
        let length =
            if self.peek() == b'"' { self.string_length().unwrap_or(0) } else { self.run(self.at, &IN_NAME).len() };
        length > 0 && self.byte(self.at + length) == b':'
    }

    /// Skips from an opening bracket to just past its partner.
    pub fn skip_brackets(&mut self, open: u8, close: u8) -> Result {
        let start = self.position();
        let mut depth = 0u32;
        if self.peek() != open {
            return self.expect(open);
        }
        let mut mark = 0;
        loop {
            // A search takes three bytes at most, so comments are looked for apart, before the next mark.
            if mark <= self.at {
                let Some(skipped) = memchr::memchr3(open, close, b'"', self.rest()) else { break };
                mark = self.at + skipped;
            }
            self.at = memchr::memchr2(b';', b'/', &self.text[self.at..mark]).map_or(mark, |skipped| self.at + skipped);
            match self.peek() {
                b'"' => self.at += self.string_length()?,
                b';' => self.skip_spacing(),
                b'/' => {
                    let slash = self.at;
                    self.skip_spacing();
                    self.at = self.at.max(slash + 1);
                }
                byte if byte == close && depth == 1 => {
                    self.advance(1);
                    return Ok(());
                }
                byte => {
                    depth = depth + u32::from(byte == open) - u32::from(byte == close);
                    ensure!(depth <= MAX_DEPTH + 2, Limit, start, "this nests deeper than the limit of {MAX_DEPTH}");
                    self.at += 1;
                }
            }
        }
        Err(Diagnostic::new(Code::Syntax, format_args!("this `{}` is never closed", open as char))
            .at(start)
            .help("the text may have been cut short, or a quote may be missing"))
    }

    /// The error for an unexpected token. It names the cause where the text shows one.
    #[cold]
    pub fn expected(&self, what: impl core::fmt::Display) -> Box<Diagnostic> {
        let ahead = String::from_utf8_lossy(&self.rest()[..self.rest().len().min(4)]).into_owned();
        let starts_line = self.text[..self.at.min(self.text.len())].iter().rfind(|byte| !b" \t".contains(byte));
        let starts_line = matches!(starts_line, None | Some(b'\n'));
        let error = |text: &dyn core::fmt::Display| Diagnostic::new(Code::Syntax, text).at(self.position());
        match ahead.chars().next() {
            None => error(&format_args!("expected {what}, but the text ends here")),
            Some('\u{2018}'..='\u{201F}') => {
                error(&"this is a typographic quote").help("replace it with a straight double quote, `\"`")
            }
            Some('0'..='9') if starts_line => {
                error(&format_args!("expected {what}, found what looks like a line number"))
                    .help("remove the line numbers that were copied with the code")
            }
            Some(first) => {
                let tail = self.run(self.at + first.len_utf8(), &IN_NAME);
                let tail = if first.is_ascii_alphanumeric() || "%@!#$-".contains(first) { tail } else { &[] };
                error(&format_args!("expected {what}, found `{first}{}`", String::from_utf8_lossy(tail)))
            }
        }
    }
}

/// Resolves `\\` and `\XX`. Any other backslash stands for itself.
pub fn unescape(raw: &[u8]) -> Cow<'_, [u8]> {
    if !raw.contains(&b'\\') {
        return Cow::Borrowed(raw);
    }
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(&first) = rest.first() {
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}
