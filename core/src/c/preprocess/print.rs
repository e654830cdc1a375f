//! Preprocessed tokens as text that gives the same tokens back.

use super::Tokens;
use crate::c::lexer::scan;
use crate::c::token::{Marks, Token};
use crate::ir::Names;
use crate::prelude::*;

impl Tokens {
    /// What `-E` writes.
    pub fn print(&self, out: &mut Vec<u8>) {
        let mut pragmas = self.pragmas.iter().peekable();
        let mut start = self.first_own;
        for end in self.first_own..self.list.len() {
            let has_pragma = pragmas.peek().is_some_and(|pragma| pragma.0 <= end);
            let is_last = end + 1 == self.list.len();
            if start < end && (has_pragma || is_last || self.list[end].marks.contains(Marks::STARTS_LINE)) {
                Self::print_line(&self.list[start..end], &self.names, out);
                out.push(b'\n');
                start = end;
            }
            while let Some((_, text)) = pragmas.next_if(|pragma| pragma.0 <= end) {
                out.extend([b"#pragma ", &text[..], b"\n"].concat());
            }
        }
    }

    pub fn print_line(tokens: &[Token], names: &Names, out: &mut Vec<u8>) {
        let mut previous: &[u8] = &[];
        for token in tokens {
            let text = token.text(names);
            let would_join = || {
                let starts_more = matches!((previous, text), (b"/", [b'*' | b'/', ..]) | (b".", b"."));
                starts_more || scan(&[previous, text].concat()).1 != previous.len()
            };
            if !previous.is_empty() && (token.marks.intersects(Marks::SPACING) || would_join()) {
                out.push(b' ');
            }
            out.extend_from_slice(text);
            previous = text;
        }
    }
}
