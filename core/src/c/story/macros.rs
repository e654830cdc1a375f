//! A function's text, and what the preprocessor made of it.

use super::{EXPAND, SKIP, Teller, clipped, step};
use crate::c::preprocess::Tokens;
use crate::c::token::Token;
use crate::diagnostic::Expansion;
use crate::prelude::*;
use crate::trace::{Stage, Step};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;

/// How many of a line's macros a sentence describes.
const MAX_DESCRIBED: usize = 3;

impl Teller<'_> {
    /// The positions in its file at which the function starts and ends.
    fn extent(&self) -> (u32, u32) {
        let tokens = &self.unit.tokens[self.function.tokens.clone()];
        let (file, start) = self.sources.written(tokens[0].position);
        (
            start,
            self.sources.end_of(tokens[tokens.len() - 1].position).clamp(start, file.base + file.bytes().len() as u32),
        )
    }

    pub(super) fn source(&mut self) -> Stage {
        let (mut position, end) = self.extent();
        let file = self.sources.written(position).0;
        let mut lines = Vec::new();
        for text in
            file.bytes()[(position - file.base) as usize..(end - file.base) as usize].split(|&byte| byte == b'\n')
        {
            let shown = String::from_utf8_lossy(text.trim_ascii_end()).replace('\t', "    ");
            if !shown.is_empty() {
                lines.push(Arc::new(self.line(shown, position, None)));
            }
            position += text.len() as u32 + 1;
        }
        Stage { id: "c-source", title: "Input", lines, ..Stage::default() }
    }

    fn number_of(&self, position: u32) -> u32 {
        self.lines.line_and_column(position).0
    }

    pub(super) fn expanded(&mut self, source: &Stage) -> Stage {
        let (start, end) = self.extent();
        let mut uses: BTreeMap<u32, Vec<Expansion>> = BTreeMap::new();
        let mut continued = HashSet::default();
        for expansion in self.sources.expansions().filter(|expansion| (start..end).contains(&expansion.first)) {
            let first = self.number_of(expansion.first);
            uses.entry(first).or_default().push(expansion);
            continued.extend(first + 1..=self.number_of(self.sources.end_of(expansion.last) - 1));
        }
        // All of a macro's replacement stands on the line where its use starts.
        let home = |number: u32| (1..=number).rfind(|number| !continued.contains(number)).unwrap_or(number);
        let mut tokens: BTreeMap<u32, Vec<Token>> = BTreeMap::new();
        for &token in &self.unit.tokens[self.function.tokens.clone()] {
            tokens.entry(home(self.number_of(token.position))).or_default().push(token);
        }
        let mut stage = Stage { id: "c-expand", title: "Macros", ..Stage::default() };
        for group in source.lines.chunk_by(|_, next| continued.contains(&next.locations[0].line)) {
            let first = &group[0];
            let number = first.locations[0].line;
            match (tokens.get(&number), uses.get(&number)) {
                (Some(_), None) if group.len() == 1 => stage.lines.push(first.clone()),
                (None, None) => {
                    let text =
                        "This line gives no tokens: it is a comment, a directive, or in a group that `#if` leaves out.";
                    stage
                        .steps
                        .push(Step { routine: true, ..step(&SKIP, text.to_owned(), group.to_vec(), Vec::new()) });
                }
                (tokens, uses) => {
                    let mut text = vec![b' '; first.text.len() - first.text.trim_start().len()];
                    Tokens::print_line(tokens.map_or(&[], Vec::as_slice), &self.unit.names, &mut text);
                    let mut line =
                        self.line(String::from_utf8_lossy(&text).into_owned(), first.locations[0].position, None);
                    line.parents = group.iter().map(|line| line.id).collect();
                    line.source_lines = group.iter().flat_map(|line| line.source_lines.clone()).collect();
                    let line = Arc::new(line);
                    stage.lines.push(line.clone());
                    stage.steps.push(step(
                        &EXPAND,
                        self.describe(uses.map_or(&[], Vec::as_slice)),
                        group.to_vec(),
                        vec![line],
                    ));
                }
            }
        }
        stage
    }

    fn describe(&self, uses: &[Expansion]) -> String {
        let mut text = String::new();
        let mut seen = HashSet::default();
        for expansion in uses.iter().filter(|expansion| seen.insert(expansion.definition)).take(MAX_DESCRIBED) {
            let (file, position) = self.sources.written(expansion.definition);
            let name = file.token_at(position);
            let rest = &file.bytes()[(position - file.base) as usize + name.len()..];
            let rest = rest.split(|&byte| byte == b'\n').next().unwrap_or_default();
            let (parameters, body) = rest.split_at(if rest.starts_with(b"(") {
                memchr::memchr(b')', rest).map_or(0, |end| end + 1)
            } else {
                0
            });
            let place = if file.included_at.is_some() {
                file.name.to_string()
            } else {
                format!("Line {}", self.number_of(position))
            };
            let body = if body.trim_ascii().is_empty() { "nothing".to_owned() } else { format!("`{}`", clipped(body)) };
            put!(text, "{place} defines `{}{}` as {body}. ", clipped(name), clipped(parameters));
            if !parameters.is_empty() {
                text.push_str(
                    "An argument is pasted in as text, so it is evaluated once for each place where it lands. ",
                );
            }
        }
        text + "The compiler sees only the replacement."
    }
}
