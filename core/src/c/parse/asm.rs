//! GNU's `asm` statement. Only one without instructions can be compiled, but headers may hold others that go unused.

use super::Parser;
use crate::c::token::{Keyword, Kind, Punct};
use crate::c::tree::{Asm, AsmOperand, StmtKind};
use crate::prelude::*;

impl Parser<'_> {
    pub(super) fn asm_statement(&mut self) -> Result<StmtKind> {
        while self.eat_keyword(Keyword::Volatile) || self.eat_keyword(Keyword::Inline) {}
        ensure!(!self.eat_keyword(Keyword::Goto), Unsupported, self.position(), "`asm goto` is not supported");
        self.parenthesised(|parser| {
            let template = parser.string_bytes()?;
            let outputs = parser.asm_operands(true)?;
            let inputs = parser.asm_operands(false)?;
            // With no instructions, the registers that they would spoil do not matter.
            while parser.eat(Punct::Colon) || parser.eat(Punct::Comma) {
                if parser.peek().kind == Kind::String {
                    parser.string_bytes()?;
                }
            }
            Ok(StmtKind::Asm(Box::new(Asm { template, outputs, inputs })))
        })
    }

    fn asm_operands(&mut self, are_outputs: bool) -> Result<Vec<AsmOperand>> {
        let mut operands = Vec::new();
        if !self.eat(Punct::Colon) || self.sees(Punct::Colon) || self.sees(Punct::CloseParen) {
            return Ok(operands);
        }
        while operands.is_empty() || self.eat(Punct::Comma) {
            if self.sees(Punct::OpenBracket) {
                self.at = self.after_brackets(self.at);
            }
            let constraint = String::from_utf8_lossy(&self.string_bytes()?).into_owned();
            let mut value = self.parenthesised(Self::expression)?;
            if are_outputs {
                ensure!(self.is_lvalue(value), TypeMismatch, self.unit[value].position, "an output must be a variable");
            } else {
                value = self.value_of(value)?;
            }
            self.require_complete(self.types().innermost(self.ty(value)), self.unit[value].position, "this operand")?;
            operands.push(AsmOperand { constraint, value });
        }
        Ok(operands)
    }
}
