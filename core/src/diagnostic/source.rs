//! The input text: decoded from what editors and shells save, with positions mapped back to lines and columns.

use super::{Location, Message};
use crate::prelude::*;
use alloc::borrow::Cow;

pub const MAX_BYTES: usize = 256 << 20;
/// Messages quote names and types from the input, which can be of any length.
const MAX_MESSAGE_BYTES: usize = 400;

/// Bytes rather than `str`, since strings and comments may hold any encoding.
pub struct Source<'a> {
    pub text: Cow<'a, [u8]>,
    filename: &'a str,
}

impl<'a> Source<'a> {
    pub fn decode(bytes: &'a [u8], filename: &'a str) -> Self {
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
            // A cut character becomes U+FFFD, which the reader reports where it stands.
            let units: Vec<u16> = rest.chunks(2).map(|pair| pair.try_into().map_or(0xFFFD, unit)).collect();
            Cow::Owned(String::from_utf16_lossy(&units).into_bytes())
        };
        let text = match bytes {
            _ if bytes.len() > MAX_BYTES => Cow::Borrowed(bytes),
            [0xEF, 0xBB, 0xBF, rest @ ..] => Cow::Borrowed(rest),
            [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
            _ => Cow::Borrowed(bytes),
        };
        Self { text, filename }
    }

    /// Refuses input that cannot be IR text at all.
    pub fn check(&self) -> Result {
        if self.text.len() > MAX_BYTES {
            return Err(Diagnostic::new(Code::Limit, "the input is over the limit of 256 MiB")
                .help("split the module, or strip its debug info with `opt -strip-debug`"));
        }
        if let [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] = *self.text {
            return Err(Diagnostic::new(Code::NotIr, "the input is LLVM bitcode, not IR text")
                .help("convert it with `llvm-dis`, or add `-S` to clang's `-emit-llvm`"));
        }
        Ok(())
    }

    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        let related = diagnostic.related.map(|(position, what)| {
            let place = self.locate(position);
            format!("{what} at line {}, column {}", place.line, place.column)
        });
        Message {
            id: diagnostic.code.word(),
            text: clip(&diagnostic.text),
            location: diagnostic.position.map(|position| self.locate(position)),
            notes: related.into_iter().chain(diagnostic.help.as_deref().map(clip)).collect(),
            fix: diagnostic.fix.clone(),
        }
    }

    /// The location of the token that starts at `position`.
    fn locate(&self, position: u32) -> Location {
        let position = (position as usize).min(self.text.trim_ascii_end().len());
        let (before, after) = self.text.split_at(position);
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let after = &after[..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())];
        let token = after.iter().skip(1).take_while(|c| c.is_ascii_alphanumeric() || b"._$-".contains(c)).count();
        Location {
            file: self.filename.to_owned(),
            line: memchr::memchr_iter(b'\n', before).count() as u32 + 1,
            column: utf16_length(&before[start..]) + 1,
            length: token as u32 + 1,
            line_text: String::from_utf8_lossy(&self.text[start..position + after.len()]).into_owned(),
        }
    }
}

fn clip(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
    let printable: String = kept.chars().map(|c| if c.is_control() { '?' } else { c }).collect();
    printable + if kept.len() < text.len() { "..." } else { "" }
}

fn utf16_length(bytes: &[u8]) -> u32 {
    String::from_utf8_lossy(bytes).encode_utf16().count() as u32
}

/// Finds many positions. Each costs its distance from the one before, or at worst from the start of its line.
pub struct Positions<'a> {
    text: &'a [u8],
    line_starts: Vec<usize>,
    /// The position that was asked for last, and its column.
    last: (usize, u32),
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|end| end + 1)).collect();
        Self { text, line_starts, last: (0, 1) }
    }

    /// The line and the column.
    pub fn of(&mut self, position: u32) -> (u32, u32) {
        let position = (position as usize).min(self.text.len());
        let line = self.line_starts.partition_point(|&start| start <= position);
        let start = self.line_starts[line - 1];
        let (from, column) = if (start..=position).contains(&self.last.0) { self.last } else { (start, 1) };
        self.last = (position, column + utf16_length(&self.text[from..position]));
        (line as u32, self.last.1)
    }
}
