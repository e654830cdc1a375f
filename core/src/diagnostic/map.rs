//! One space of positions for all the text of a run.
//!
//! Each input and each included file has a range of positions, one for each byte. So has each expansion of a macro, one
//! for each token, and each list of spans. A position is therefore a single `u32` that still knows how it came about.

use super::{Location, Message};
use crate::prelude::*;
use alloc::borrow::Cow;
use alloc::rc::Rc;
use alloc::sync::Arc;

/// An origin keeps the top bit of a position for itself.
const MAX_POSITION: u32 = (1 << 30) - 1;
/// Messages quote names and types from the input, which can be of any length.
const MAX_MESSAGE_BYTES: usize = 400;
/// How many macros, and how many `#include` lines, a message names.
const MAX_LEADS: usize = 4;

#[derive(Clone)]
pub enum Text<'a> {
    Ir(Cow<'a, [u8]>),
    C(Rc<[u8]>),
}

#[derive(Clone)]
pub struct File<'a> {
    pub name: Arc<str>,
    pub text: Text<'a>,
    /// The position of its first byte.
    pub base: u32,
    /// The `#include` that asked for it; none for an input.
    pub included_at: Option<u32>,
    /// Whether it belongs to the compiler or the C library, and so is not the user's to mend.
    pub is_system: bool,
}

impl File<'_> {
    pub fn bytes(&self) -> &[u8] {
        match &self.text {
            Text::Ir(bytes) => bytes,
            Text::C(bytes) => bytes,
        }
    }
}

/// One use of a macro.
#[derive(Clone, Copy)]
pub struct Expansion {
    /// Its name where it is used.
    pub first: u32,
    /// The last token of that use.
    pub last: u32,
    /// Its name where it is defined.
    pub definition: u32,
}

/// An expression or a statement.
#[derive(Clone, Copy)]
pub struct Span {
    /// The token to blame, such as its operator.
    pub caret: u32,
    /// The bytes that it takes in its file.
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy)]
enum Meaning {
    File(u32),
    Expansion(Expansion),
    /// With the index of its first span.
    Spans(u32),
}

/// What each position stands for.
#[derive(Clone, Default)]
pub(super) struct Ranges {
    /// In the order of their first positions.
    starts: Vec<(u32, Meaning)>,
    spans: Vec<Span>,
}

impl Ranges {
    fn find(&self, position: u32) -> (u32, Meaning) {
        let after = self.starts.partition_point(|range| range.0 <= position);
        self.starts.get(after.wrapping_sub(1)).copied().unwrap_or((0, Meaning::File(0)))
    }

    pub fn span(&self, position: u32) -> Option<Span> {
        let (start, Meaning::Spans(first)) = self.find(position) else { return None };
        self.spans.get((first + position - start) as usize).copied()
    }

    /// Follows a position out of every macro, to the index of a file and a position in it.
    pub fn settle(&self, position: u32, mut leave: impl FnMut(Expansion) -> u32) -> (usize, u32) {
        let mut position = self.span(position).map_or(position, |span| span.caret);
        loop {
            match self.find(position).1 {
                Meaning::File(file) => return (file as usize, position),
                Meaning::Expansion(expansion) => position = leave(expansion),
                Meaning::Spans(_) => return (0, 0),
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct SourceMap<'a> {
    pub(super) files: Vec<File<'a>>,
    pub(super) ranges: Ranges,
    /// The first position that is still free.
    end: u32,
}

impl<'a> SourceMap<'a> {
    /// Empty if no file has this name.
    pub fn text_of(&self, name: &str) -> &[u8] {
        self.files.iter().find(|file| *file.name == *name).map_or(&[], File::bytes)
    }

    fn reserve(&mut self, length: usize, meaning: Meaning) -> Result<u32> {
        let start = self.end;
        if length >= (MAX_POSITION - start) as usize {
            let text = "the inputs, with their headers and macros, are over the limit of 2 GiB";
            return Err(Diagnostic::new(Code::Limit, text));
        }
        self.end += length as u32 + 1;
        self.ranges.starts.push((start, meaning));
        Ok(start)
    }

    /// Gives the position of the file's first byte.
    pub fn add_file(&mut self, name: &str, text: Text<'a>, included_at: Option<u32>, is_system: bool) -> Result<u32> {
        let mut file = File { name: name.into(), text, base: 0, included_at, is_system };
        file.base = self.reserve(file.bytes().len(), Meaning::File(self.files.len() as u32))?;
        self.files.push(file);
        Ok(self.files[self.files.len() - 1].base)
    }

    /// Gives the position of the first of the macro's own tokens.
    pub fn add_expansion(&mut self, expansion: Expansion, tokens: usize) -> Result<u32> {
        self.reserve(tokens, Meaning::Expansion(expansion))
    }

    /// Gives the position of the first span.
    pub fn add_spans(&mut self, spans: &[Span]) -> Result<u32> {
        let base = self.reserve(spans.len(), Meaning::Spans(self.ranges.spans.len() as u32))?;
        self.ranges.spans.extend_from_slice(spans);
        Ok(base)
    }

    /// In the order in which they were made.
    pub fn expansions(&self) -> impl Iterator<Item = Expansion> {
        self.ranges.starts.iter().filter_map(|range| match range.1 {
            Meaning::Expansion(expansion) => Some(expansion),
            _ => None,
        })
    }

    /// The file and the position where a token was written, or where the outermost macro that made it starts.
    pub fn written(&self, position: u32) -> (&File<'a>, u32) {
        let (file, position) = self.ranges.settle(position, |expansion| expansion.first);
        (&self.files[file], position)
    }

    /// The position just past a token, or past the outermost macro that made it.
    pub fn end_of(&self, position: u32) -> u32 {
        let (file, position) = self.ranges.settle(position, |expansion| expansion.last);
        position + self.files[file].token_at(position).len() as u32
    }

    pub fn message(&self, diagnostic: &Diagnostic) -> Message {
        let locate = |position| self.locate_quote(position, diagnostic).unwrap_or_else(|| self.locate(position));
        let location = diagnostic.position.filter(|_| !self.files.is_empty()).map(locate);
        let mut notes = Vec::new();
        if let Some((position, location)) = diagnostic.position.zip(location.as_ref()) {
            if let Some((related, what)) = diagnostic.related {
                let place = self.locate(related);
                notes.push(format!("{what} at {}, column {}", line_of(&place, location), place.column));
            }
            self.name_leads(position, location, &mut notes);
        }
        notes.extend(diagnostic.help.as_deref().map(clip));
        Message {
            id: diagnostic.code.word(),
            text: clip(&diagnostic.text),
            location,
            notes,
            fix: diagnostic.fix.clone(),
        }
    }

    /// Looks from the first string after the position to the end of its line of IR, or of its statement of C.
    fn locate_quote(&self, position: u32, diagnostic: &Diagnostic) -> Option<Location> {
        let (word, earlier) = diagnostic.quote.as_ref()?;
        let (file, position) = self.written(position);
        let rest = file.bytes().get((position - file.base) as usize..)?;
        let end: &[u8] = if matches!(file.text, Text::Ir(_)) { b"\n" } else { b");" };
        let statement = &rest[..memchr::memmem::find(rest, end).unwrap_or(rest.len())];
        let start = memchr::memchr(b'"', statement)?;
        let offset = start + memchr::memmem::find_iter(&statement[start..], word).nth(*earlier)?;
        Some(Location { length: word.len() as u32, ..self.locate(position + offset as u32) })
    }

    /// Names the macros and the `#include` lines that led to a position, innermost first.
    fn name_leads(&self, position: u32, location: &Location, notes: &mut Vec<String>) {
        let mut definitions = Vec::new();
        let (file, _) = self.ranges.settle(position, |expansion| {
            definitions.push(expansion.definition);
            expansion.first
        });
        // The outermost macro is the one that the reader sees.
        let left_out = MAX_LEADS - 1..definitions.len().saturating_sub(1);
        for (_, &definition) in definitions.iter().enumerate().filter(|(depth, _)| !left_out.contains(depth)) {
            let name = String::from_utf8_lossy(self.written(definition).0.token_at(definition));
            let line = line_of(&self.locate(definition), location);
            notes.push(clip(&format!("in the macro `{name}`, which is defined at {line}")));
        }
        let includer = |&position: &u32| self.written(position).0.included_at;
        for position in core::iter::successors(self.files[file].included_at, includer).take(MAX_LEADS) {
            notes.push(format!("in a file that is included at {}", line_of(&self.locate(position), location)));
        }
    }

    /// The location of the token that starts at `position`.
    pub fn locate(&self, position: u32) -> Location {
        let (file, position) = self.written(position);
        let text = file.bytes();
        let offset = ((position - file.base) as usize).min(text.trim_ascii_end().len());
        let (before, after) = text.split_at(offset);
        let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let end = offset + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        Location {
            file: file.name.to_string(),
            line: memchr::memchr_iter(b'\n', before).count() as u32 + 1,
            column: utf16_length(&before[start..]) + 1,
            length: utf16_length(file.token_at(file.base + offset as u32)).max(1),
            line_text: String::from_utf8_lossy(&text[start..end]).into_owned(),
        }
    }
}

impl File<'_> {
    /// Roughly the token that starts at a position: enough to underline it.
    pub fn token_at(&self, position: u32) -> &[u8] {
        let rest = self.bytes().get((position - self.base) as usize..).unwrap_or_default();
        let run = |is_part: &dyn Fn(u8) -> bool| 1 + rest[1..].iter().take_while(|&&byte| is_part(byte)).count();
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$".contains(&byte) || !byte.is_ascii();
        let length = match (&self.text, rest) {
            (_, [] | [b'\n' | b'\r', ..]) => 0,
            (Text::Ir(_), _) => run(&|byte| byte.is_ascii_alphanumeric() || b"._$-".contains(&byte)),
            (Text::C(_), [b'"' | b'\'', ..]) => quoted_length(rest),
            (Text::C(_), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => run(&|byte| is_word(byte) || byte == b'.'),
            (Text::C(_), [first, ..]) if is_word(*first) => run(&is_word),
            (Text::C(_), [b'+', b'+', ..] | [b'-', b'-' | b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..]) => 2,
            (Text::C(_), [first, b'=', ..]) if b"+-*/%&|^<>=!".contains(first) => 2,
            (Text::C(_), _) => 1,
        };
        &rest[..length]
    }
}

/// Up to the closing quote, or to the end of the line.
fn quoted_length(text: &[u8]) -> usize {
    let mut length = 1;
    while let Some(&byte) = text.get(length).filter(|byte| !b"\r\n".contains(byte)) {
        length += if byte == b'\\' { 2 } else { 1 };
        if byte == text[0] {
            break;
        }
    }
    length.min(text.len())
}

/// Names the file too, unless the message is in it.
fn line_of(place: &Location, message: &Location) -> String {
    if place.file == message.file {
        format!("line {}", place.line)
    } else {
        format!("line {} of {}", place.line, place.file)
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
