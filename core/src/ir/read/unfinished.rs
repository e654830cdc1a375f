//! An instruction that lacks its end runs on into the next line, where reading then fails. This puts the blame back.

use super::Reader;
use crate::ir::{InstData, Op, TailKind, Type};
use crate::prelude::*;

impl Reader<'_, '_> {
    /// Like [`Self::instruction`], but an instruction that ends too soon is reported on its own line.
    #[inline]
    pub fn whole_instruction(&mut self, function_type: Type) -> Result<Option<InstData>> {
        let start = self.at;
        let read = self.instruction(function_type);
        let stop = match &read {
            // A missing last operand is no error yet if the next line has a name to take in its place.
            Ok(_) if self.peek() == b'=' => self.at,
            Err(error) if error.code == Code::Syntax => error.position.map_or(self.at, |position| position as usize),
            _ => return read,
        };
        match self.end_before_next_statement(start, stop) {
            Some(end) => bail!(Syntax, end, "this instruction ends too soon: an operand or a bracket is missing"),
            None => read,
        }
    }

    /// If reading from `start` came to a `stop` in the opening of another statement: where the code before that ends.
    #[cold]
    fn end_before_next_statement(&mut self, start: usize, stop: usize) -> Option<u32> {
        let cursor = self.at;
        let own_lines = self.text.get(start..stop)?;
        let own_lines = &own_lines[..memchr::memrchr(b'\n', own_lines)?];
        self.at = start + own_lines.len();
        self.advance(1);
        let opening = self.at;
        let is_statement = self.skip_statement_opening() && (opening..=self.at).contains(&stop);
        self.at = cursor;
        if !is_statement {
            return None;
        }
        let mut line_start = start;
        let mut end = start;
        for line in own_lines.split(|&byte| byte == b'\n') {
            let code = line[..memchr::memchr(b';', line).unwrap_or(line.len())].trim_ascii_end();
            if !code.is_empty() {
                end = line_start + code.len();
            }
            line_start += line.len() + 1;
        }
        Some(end as u32)
    }

    /// Whether an instruction, a label or the function's end comes next. Moves to the `=` if it has one.
    fn skip_statement_opening(&mut self) -> bool {
        match self.peek() {
            b'%' => self.local_name(1).is_ok() && self.peek() == b'=',
            b'}' => true,
            _ => self.at_label() || Op::from_word(self.word()).is_some() || TailKind::from_word(self.word()).is_some(),
        }
    }
}
