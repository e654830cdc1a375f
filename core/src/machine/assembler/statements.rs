//! Cuts assembly into statements, without their comments. Each label is a statement of its own.

use super::Cursor;
use crate::prelude::*;

#[derive(Clone)]
pub struct Statement {
    /// Where it starts in the text.
    pub offset: usize,
    pub text: String,
    pub is_label: bool,
}

impl Statement {
    /// Its first word in lower case, and the rest.
    pub fn parts(&self) -> (String, &str) {
        let mut cursor = Cursor(&self.text);
        (cursor.word().to_ascii_lowercase(), cursor.0.trim_ascii())
    }
}

/// How many bytes at the start are one thing: a string, a character constant, an escape or a letter.
fn unit_length(text: &str) -> usize {
    let mut cursor = Cursor(text);
    let width = |text: &str| text.chars().next().map_or(0, char::len_utf8);
    match text.as_bytes() {
        [b'"', ..] if cursor.string().is_some() => text.len() - cursor.0.len(),
        [b'\'', 0..128, b'\'', ..] => 3,
        [b'\\', ..] => 1 + width(&text[1..]),
        _ => width(text),
    }
}

fn add(all: &mut Vec<Statement>, offset: usize, text: &str) {
    let mut cursor = Cursor(text);
    while !cursor.is_done() {
        let whole = cursor.0;
        let is_label = cursor.name().is_some() && cursor.eat(":");
        let own = if is_label { &whole[..whole.len() - cursor.0.len() - 1] } else { whole };
        all.push(Statement { offset: offset + text.len() - whole.len(), text: own.trim_ascii().to_owned(), is_label });
        if !is_label {
            return;
        }
    }
}

/// Each of `comments` hides the rest of a line, as `#` always does at the start of a statement.
pub fn split(text: &str, comments: &[&str]) -> Vec<Statement> {
    let mut all = Vec::new();
    let mut current = String::new();
    let mut start = 0;
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        if let Some(inside) = rest.strip_prefix("/*") {
            let length = inside.find("*/").map_or(rest.len(), |end| end + 4);
            current.extend(core::iter::repeat_n(' ', length));
            at += length;
        } else if comments.iter().any(|mark| rest.starts_with(mark))
            || rest.starts_with('#') && current.trim_ascii().is_empty()
        {
            at += rest.find('\n').unwrap_or(rest.len());
        } else if rest.starts_with(['\n', ';']) {
            add(&mut all, start, &core::mem::take(&mut current));
            at += 1;
            start = at;
        } else {
            let length = unit_length(rest);
            current.push_str(&rest[..length]);
            at += length;
        }
    }
    add(&mut all, start, &current);
    all
}
