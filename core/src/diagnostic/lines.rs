//! Lines and columns for many positions, each in logarithmic time. It holds no text, so it can outlive the inputs.

use super::map::{Ranges, SourceMap, Text};
use crate::prelude::*;
use alloc::sync::Arc;
use serde::Serialize;

/// A place in a C file, or where a `!dbg` points. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// The name of the file.
    pub file: Arc<str>,
    /// The line number.
    pub line: u32,
    /// In C, counted in UTF-16 units.
    pub column: u32,
    /// How much of the line the expression or statement takes, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub length: Option<u32>,
    #[serde(skip)]
    pub(crate) position: u32,
}

struct FileLines {
    name: Arc<str>,
    included_at: Option<u32>,
    is_c: bool,
    /// The index of its first line in [`Lines::starts`].
    first: usize,
    /// How many lines the inputs before it have.
    lines_before: u32,
}

#[derive(Default)]
pub struct Lines {
    ranges: Ranges,
    files: Vec<FileLines>,
    /// The position of each line of each file.
    starts: Vec<u32>,
    /// The bytes of UTF-8 that add no UTF-16 unit.
    uncounted: Vec<u32>,
}

impl Lines {
    pub fn new(map: &SourceMap) -> Self {
        let mut lines = Self { ranges: map.ranges.clone(), ..Self::default() };
        let mut lines_before = 0;
        for file in &map.files {
            let text = file.bytes();
            let first = lines.starts.len();
            lines.starts.push(file.base);
            lines.starts.extend(memchr::memchr_iter(b'\n', text).map(|end| file.base + end as u32 + 1));
            if !text.is_ascii() {
                let is_uncounted = |&at: &usize| text[at] & 0xC0 == 0x80 && text[at - 1] < 0xF0;
                lines.uncounted.extend((1..text.len()).filter(is_uncounted).map(|at| file.base + at as u32));
            }
            let is_c = matches!(file.text, Text::C(_));
            lines.files.push(FileLines {
                name: file.name.clone(),
                included_at: file.included_at,
                is_c,
                first,
                lines_before,
            });
            if file.included_at.is_none() {
                lines_before += (lines.starts.len() - first) as u32;
            }
        }
        lines
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn settle(&self, position: u32) -> (&FileLines, u32) {
        let (file, position) = self.ranges.settle(position, |expansion| expansion.first);
        (&self.files[file], position)
    }

    fn index(&self, position: u32) -> usize {
        self.starts.partition_point(|&start| start <= position) - 1
    }

    fn units(&self, start: u32, end: u32) -> u32 {
        let before = |position| self.uncounted.partition_point(|&byte| byte < position) as u32;
        end - start - (before(end) - before(start))
    }

    /// The line and the column, in whichever file holds the position.
    pub fn line_and_column(&self, position: u32) -> (u32, u32) {
        let (file, position) = self.settle(position);
        let index = self.index(position);
        ((index - file.first) as u32 + 1, self.units(self.starts[index], position) + 1)
    }

    fn in_input(&self, position: u32) -> (&FileLines, u32) {
        let (mut file, mut position) = self.settle(position);
        while let Some(includer) = file.included_at {
            (file, position) = self.settle(includer);
        }
        (file, (self.index(position) - file.first) as u32 + 1)
    }

    /// The line in the input that holds the position, or that includes the file that does.
    pub fn input_line(&self, position: u32) -> u32 {
        self.in_input(position).1
    }

    /// The same, but counted through all the inputs as if they were one file.
    pub fn running_line(&self, position: u32) -> u32 {
        let (file, line) = self.in_input(position);
        file.lines_before + line
    }

    /// In whichever file holds the position.
    pub fn place(&self, position: u32) -> Place {
        let on_one_line = |start, end| start < end && self.index(start) == self.index(end - 1);
        let span = self.ranges.span(position).filter(|span| on_one_line(span.start, span.end));
        let start = span.map_or(position, |span| span.start);
        let (line, column) = self.line_and_column(start);
        let length = span.map(|span| self.units(span.start, span.end));
        Place { file: self.settle(start).0.name.clone(), line, column, length, position }
    }

    pub fn is_in_c(&self, position: u32) -> bool {
        self.settle(position).0.is_c
    }
}
