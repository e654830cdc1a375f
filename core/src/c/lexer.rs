//! Cuts a file into preprocessing tokens (C17 6.4). Lines that end in a backslash are joined on the way, so that each
//! token keeps the position where it was written.

use super::token::{Kind, Marks, Punct, Token};
use crate::ir::{Name, Names};
use crate::prelude::*;
use alloc::rc::Rc;

pub struct Lexer {
    text: Rc<[u8]>,
    at: usize,
    base: u32,
    /// For the next token.
    marks: Marks,
}

/// The length of a backslash and the line break after it, or 0.
fn splice_length(text: &[u8]) -> usize {
    let [b'\\', rest @ ..] = text else { return 0 };
    let blanks = rest.iter().take_while(|byte| b" \t\r".contains(byte)).count();
    if rest.get(blanks) == Some(&b'\n') { blanks + 2 } else { 0 }
}

fn first_character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

#[inline]
fn word_length(text: &[u8], mut length: usize) -> usize {
    loop {
        match text.get(length) {
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$') => length += 1,
            Some(0x80..) => match first_character(&text[length..]).filter(|letter| letter.is_alphanumeric()) {
                Some(letter) => length += letter.len_utf8(),
                None => return length,
            },
            _ => return length,
        }
    }
}

fn number_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        length = word_length(text, length);
        match text[length - 1..] {
            [_, b'.', ..] | [b'e' | b'E' | b'p' | b'P', b'+' | b'-', ..] => length += 1,
            [_, b'\'', digit, ..] if digit.is_ascii_hexdigit() => length += 2,
            _ => return length,
        }
    }
}

/// A literal whose opening quote is at `start`. It stops short at a splice.
fn quoted(text: &[u8], start: usize) -> (Kind, usize) {
    let quote = text[start];
    let mut length = start + 1;
    loop {
        match text.get(length) {
            Some(b'\\') if splice_length(&text[length..]) > 0 => return (Kind::Unclosed, length),
            Some(b'\\') if splice_length(&text[length + 1..]) > 0 => return (Kind::Unclosed, length + 1),
            Some(b'\\') => length += 2,
            None | Some(b'\n') => return (Kind::Unclosed, length.min(text.len())),
            Some(&byte) if byte == quote => {
                return (if quote == b'"' { Kind::String } else { Kind::Character }, length + 1);
            }
            Some(_) => length += 1,
        }
    }
}

fn punctuator(text: &[u8]) -> Option<(Punct, usize)> {
    use Punct::*;
    let with_equal = |plain, assigning| if text.get(1) == Some(&b'=') { (assigning, 2) } else { (plain, 1) };
    Some(match text {
        [b'(', ..] => (OpenParen, 1),
        [b')', ..] => (CloseParen, 1),
        [b'[', ..] => (OpenBracket, 1),
        [b']', ..] => (CloseBracket, 1),
        [b'{', ..] => (OpenBrace, 1),
        [b'}', ..] => (CloseBrace, 1),
        [b',', ..] => (Comma, 1),
        [b';', ..] => (Semicolon, 1),
        [b'?', ..] => (Question, 1),
        [b'~', ..] => (Tilde, 1),
        [b'.', b'.', b'.', ..] => (Ellipsis, 3),
        [b'.', ..] => (Dot, 1),
        [b'#', b'#', ..] => (HashHash, 2),
        [b'#', ..] => (Hash, 1),
        // The digraphs.
        [b'<', b':', ..] => (OpenBracket, 2),
        [b':', b'>', ..] => (CloseBracket, 2),
        [b'<', b'%', ..] => (OpenBrace, 2),
        [b'%', b'>', ..] => (CloseBrace, 2),
        [b'%', b':', b'%', b':', ..] => (HashHash, 4),
        [b'%', b':', ..] => (Hash, 2),
        [b':', ..] => (Colon, 1),
        [b'-', b'>', ..] => (Arrow, 2),
        [b'+', b'+', ..] => (PlusPlus, 2),
        [b'-', b'-', ..] => (MinusMinus, 2),
        [b'&', b'&', ..] => (AndAnd, 2),
        [b'|', b'|', ..] => (BarBar, 2),
        [b'<', b'<', b'=', ..] => (ShiftLeftEqual, 3),
        [b'>', b'>', b'=', ..] => (ShiftRightEqual, 3),
        [b'<', b'<', ..] => (ShiftLeft, 2),
        [b'>', b'>', ..] => (ShiftRight, 2),
        [b'+', ..] => with_equal(Plus, PlusEqual),
        [b'-', ..] => with_equal(Minus, MinusEqual),
        [b'*', ..] => with_equal(Star, StarEqual),
        [b'/', ..] => with_equal(Slash, SlashEqual),
        [b'%', ..] => with_equal(Percent, PercentEqual),
        [b'&', ..] => with_equal(Ampersand, AmpersandEqual),
        [b'|', ..] => with_equal(Bar, BarEqual),
        [b'^', ..] => with_equal(Caret, CaretEqual),
        [b'<', ..] => with_equal(Less, LessEqual),
        [b'>', ..] => with_equal(Greater, GreaterEqual),
        [b'=', ..] => with_equal(Equal, EqualEqual),
        [b'!', ..] => with_equal(Bang, BangEqual),
        _ => return None,
    })
}

/// The kind and the length of the token that `text` starts with.
#[inline]
pub fn scan(text: &[u8]) -> (Kind, usize) {
    match text {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => return (Kind::Number, number_length(text)),
        [b'"' | b'\'', ..] => return quoted(text, 0),
        [b'L' | b'u' | b'U', b'"' | b'\'', ..] => return quoted(text, 1),
        [b'u', b'8', b'"' | b'\'', ..] => return quoted(text, 2),
        _ => {}
    }
    match word_length(text, 0) {
        0 => match punctuator(text) {
            Some((punct, length)) => (Kind::Punct(punct), length),
            None => (Kind::Stray, first_character(text).map_or(1, char::len_utf8)),
        },
        length => (Kind::Word, length),
    }
}

pub fn make_token(kind: Kind, text: &[u8], position: u32, names: &mut Names) -> Token {
    Token::new(kind, if matches!(kind, Kind::Punct(_)) { Name::new(0) } else { names.intern(text) }, position)
}

impl Lexer {
    pub fn new(text: Rc<[u8]>, base: u32) -> Self {
        Self { text, at: 0, base, marks: Marks::STARTS_LINE }
    }

    pub fn position(&self) -> u32 {
        self.base + self.at as u32
    }

    /// Passes over blanks and comments, up to a token or the end of the line.
    #[inline]
    fn skip_blanks(&mut self) -> Result {
        loop {
            let rest = &self.text[self.at..];
            let length = match rest {
                [b' ' | b'\t' | b'\r' | 0x0B | 0x0C, ..] => 1,
                [b'/', b'*', comment @ ..] => match comment_end(comment) {
                    Some(end) => end + 2,
                    None => bail!(Syntax, self.position(), "this comment is never closed with `*/`"),
                },
                [b'/', b'/', ..] => logical_line_length(rest),
                [b'\\', ..] if splice_length(rest) > 0 => {
                    self.at += splice_length(rest);
                    continue;
                }
                // Web pages put these in code that is copied from them.
                [0x80..=0xFF, ..] => match first_character(rest) {
                    Some(blank) if blank.is_whitespace() || ['\u{200B}', '\u{FEFF}'].contains(&blank) => {
                        blank.len_utf8()
                    }
                    _ => return Ok(()),
                },
                _ => return Ok(()),
            };
            self.at += length;
            self.marks |= Marks::AFTER_SPACE;
        }
    }

    /// The next token of this line, or [`Kind::End`].
    #[inline]
    pub fn next_in_line(&mut self, names: &mut Names) -> Result<Token> {
        self.skip_blanks()?;
        let rest = &self.text[self.at..];
        if matches!(rest, [] | [b'\n', ..]) {
            return Ok(Token::end(self.position()));
        }
        let (kind, length) = scan(rest);
        let mut token;
        if splice_length(&rest[length..]) > 0 {
            token = self.next_spliced(names);
        } else {
            token = make_token(kind, &rest[..length], self.position(), names);
            self.at += length;
        }
        token.marks = core::mem::take(&mut self.marks);
        Ok(token)
    }

    /// A token that may go on in the next line. It is scanned in a joined copy, which doubles until it is long enough.
    #[cold]
    fn next_spliced(&mut self, names: &mut Names) -> Token {
        /// How far past a token's end [`scan`] looks.
        const LOOKAHEAD: usize = 4;
        let mut joined = Vec::new();
        let mut ends = Vec::new();
        let mut at = self.at;
        loop {
            let wanted = 2 * joined.len() + 16;
            while joined.len() < wanted && at < self.text.len() {
                match splice_length(&self.text[at..]) {
                    0 => {
                        joined.push(self.text[at]);
                        at += 1;
                        ends.push(at);
                    }
                    length => at += length,
                }
            }
            let (kind, length) = scan(&joined);
            if length + LOOKAHEAD <= joined.len() || at == self.text.len() {
                let token = make_token(kind, &joined[..length], self.position(), names);
                self.at = ends[length - 1];
                return token;
            }
        }
    }

    /// Goes past a line break. Gives `false` at the end of the file.
    fn next_line(&mut self) -> bool {
        let has_more = self.at < self.text.len();
        self.at += usize::from(has_more);
        self.marks = Marks::SPACING;
        has_more
    }

    #[inline]
    pub fn next(&mut self, names: &mut Names) -> Result<Token> {
        loop {
            let token = self.next_in_line(names)?;
            if token.kind != Kind::End || !self.next_line() {
                return Ok(token);
            }
        }
    }

    /// The text between `<` and `>`, if that comes next.
    pub fn angled_name(&mut self) -> Result<Option<(String, u32)>> {
        self.skip_blanks()?;
        let position = self.position();
        let [b'<', rest @ ..] = &self.text[self.at..] else { return Ok(None) };
        let Some(length) = memchr::memchr2(b'>', b'\n', rest).filter(|&end| rest[end] == b'>') else {
            bail!(Syntax, position, "this header's name is never closed with `>`");
        };
        self.at += length + 2;
        Ok(Some((String::from_utf8_lossy(&rest[..length]).into_owned(), position + 1)))
    }

    pub fn skip_line(&mut self) -> Result {
        loop {
            let rest = &self.text[self.at..];
            self.at +=
                rest.iter().position(|byte| matches!(byte, b'\n' | b'/' | b'\\' | b'"' | b'\'')).unwrap_or(rest.len());
            self.skip_blanks()?;
            match &self.text[self.at..] {
                [] | [b'\n', ..] => return Ok(()),
                rest @ [b'"' | b'\'', ..] => self.at += quoted(rest, 0).1,
                _ => self.at += 1,
            }
        }
    }

    /// Goes to just after the `#` of the next directive. Gives `false` if there is none.
    pub fn skip_to_directive(&mut self) -> Result<bool> {
        loop {
            self.skip_line()?;
            if !self.next_line() {
                return Ok(false);
            }
            self.skip_blanks()?;
            if let Some((Punct::Hash, length)) = punctuator(&self.text[self.at..]) {
                self.at += length;
                return Ok(true);
            }
        }
    }
}

/// The length of a comment's text with its `*/`.
fn comment_end(text: &[u8]) -> Option<usize> {
    memchr::memchr_iter(b'/', text).find(|&slash| slash > 0 && text[slash - 1] == b'*').map(|slash| slash + 1)
}

fn logical_line_length(text: &[u8]) -> usize {
    let is_spliced = |end: usize| text[..end].iter().rfind(|byte| !b" \t\r".contains(byte)) == Some(&b'\\');
    memchr::memchr_iter(b'\n', text).find(|&end| !is_spliced(end)).unwrap_or(text.len())
}
