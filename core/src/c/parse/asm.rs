//! GNU's `asm` statement. Its template is put in IR's notation here, where a mistake still has a place.

use super::Parser;
use crate::c::token::{Keyword, Kind, Punct};
use crate::c::tree::{Asm, AsmOperand, StmtKind};
use crate::ir::Name;
use crate::prelude::*;

/// The name of each operand that has one, by its number.
type Names = Vec<Option<Name>>;

impl Parser<'_> {
    pub(super) fn asm_statement(&mut self) -> Result<StmtKind> {
        let mut is_volatile = false;
        loop {
            if self.eat_keyword(Keyword::Volatile) || self.eat_keyword(Keyword::Goto) {
                is_volatile = true;
            } else if !self.eat_keyword(Keyword::Inline) {
                return self.parenthesised(|parser| parser.asm_parts(is_volatile));
            }
        }
    }

    fn asm_parts(&mut self, is_volatile: bool) -> Result<StmtKind> {
        let position = self.position();
        let text = self.string_bytes()?;
        let is_basic = !self.sees(Punct::Colon);
        let is_blank = text.trim_ascii().is_empty();
        let mut names = Names::new();
        let mut outputs = self.asm_list(|parser| parser.asm_operand(true, is_blank, &mut names))?;
        let inputs = self.asm_list(|parser| parser.asm_operand(false, is_blank, &mut names))?;
        let mut clobbers = self.asm_list(|parser| Ok(String::from_utf8_lossy(&parser.string_bytes()?).into_owned()))?;
        // Each `+` counts as one more input.
        names.extend(outputs.iter().filter(|output| output.constraint.contains('+')).map(|_| None));
        let labels = self.asm_list(|parser| {
            names.push(Some(parser.peek().name));
            parser.jump_to_label()
        })?;
        for input in &inputs {
            let tied = input.constraint.parse().ok().and_then(|number: usize| outputs.get_mut(number));
            tied.into_iter().for_each(|output| output.is_in_memory |= input.is_in_memory);
        }
        clobbers.extend(is_basic.then(|| "memory".to_owned()));
        let template = self.template(&text, (!is_basic).then_some(&names), position)?;
        let is_volatile = is_volatile || outputs.is_empty();
        Ok(StmtKind::Asm(Box::new(Asm { template, outputs, inputs, clobbers, labels, is_volatile })))
    }

    /// What follows the next colon, if there is one.
    fn asm_list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        if self.eat(Punct::Colon) && !self.sees(Punct::Colon) && !self.sees(Punct::CloseParen) {
            while items.is_empty() || self.eat(Punct::Comma) {
                items.push(item(self)?);
            }
        }
        Ok(items)
    }

    fn asm_operand(&mut self, is_output: bool, is_blank: bool, names: &mut Names) -> Result<AsmOperand> {
        let mut name = None;
        if self.eat(Punct::OpenBracket) {
            name = Some(self.word("the name of an operand")?.name);
            self.expect(Punct::CloseBracket)?;
        }
        if self.peek().kind != Kind::String {
            return Err(self.expected("a constraint, such as `\"r\"`"));
        }
        let position = self.position();
        let mut constraint = String::from_utf8_lossy(&self.string_bytes()?).into_owned();
        if let Some(tied) = constraint.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
            constraint = self.operand_number(tied.as_bytes(), names, position)?.to_string();
        }
        names.push(name);
        let is_marked = constraint.contains(['=', '+']);
        ensure!(
            is_marked == is_output,
            Invalid,
            position,
            "an output's constraint needs `=` or `+`, and an input's has neither"
        );

        let mut value = self.parenthesised(Self::expression)?;
        let at = self.unit[value].position;
        let memory_letters = self.config.platform.assembly.memory_letters;
        let mut letters = constraint.chars().filter(char::is_ascii_alphanumeric);
        let is_only_memory = letters.all(|letter| "moV".contains(letter) || memory_letters.contains(letter));
        let is_whole =
            self.types().record(self.ty(value)).is_some() || is_output && self.types().is_array(self.ty(value));
        let takes_memory = is_blank || is_only_memory || constraint.contains(['m', 'g', 'X']);
        ensure!(takes_memory || !is_whole, Unsupported, at, "a struct or an array can only be an operand in memory");
        let is_in_memory = is_whole || is_only_memory && (self.is_lvalue(value) || !is_blank);
        if is_output || is_in_memory && !is_whole {
            ensure!(self.is_lvalue(value), TypeMismatch, at, "an output, or an operand in memory, must be a variable");
        } else if !is_in_memory {
            value = self.value_of(value)?;
        }
        let is_bit_field = self.unit.field(value).is_some_and(|field| field.bits.is_some());
        ensure!(!(is_in_memory && is_bit_field), TypeMismatch, at, "a bit-field has no address");
        self.require_complete(self.types().innermost(self.ty(value)), at, "this operand")?;
        if is_whole && !is_only_memory {
            constraint = constraint.chars().filter(|letter| !letter.is_ascii_alphabetic()).chain(['m']).collect();
        }
        Ok(AsmOperand { constraint, value, is_in_memory })
    }

    fn operand_number(&self, name: &[u8], names: &Names, position: u32) -> Result<usize> {
        let number = names.iter().position(|own| own.is_some_and(|own| self.unit.names[own] == *name));
        let text = || format!("this `asm` has no operand `{}`", String::from_utf8_lossy(name));
        number.ok_or_else(|| Diagnostic::new(Code::Undefined, text()).at(position))
    }

    /// `names` is `None` for a statement without colons, in which `%` is plain text.
    fn template(&self, mut text: &[u8], names: Option<&Names>, position: u32) -> Result<Vec<u8>> {
        let has_variants = names.is_some() && self.config.platform.assembly.has_variants;
        let mut out = Vec::new();
        while let Some(&byte) = text.split_off_first() {
            match (byte, names, text.first()) {
                (b'$', ..) => out.extend(b"$$"),
                (b'{', ..) if has_variants => out.extend(b"$("),
                (b'|', ..) if has_variants => out.extend(b"$|"),
                (b'}', ..) if has_variants => out.extend(b"$)"),
                (b'%', Some(_), Some(b'%' | b'{' | b'|' | b'}')) => out.extend(text.split_off_first()),
                (b'%', Some(_), Some(b'=')) => {
                    out.extend(b"${:uid}");
                    text = &text[1..];
                }
                (b'%', Some(names), _) => out.extend(self.operand_reference(&mut text, names, position)?.bytes()),
                _ => out.push(byte),
            }
        }
        Ok(out)
    }

    /// What follows a `%`: maybe a letter, and then a number or a name in brackets.
    fn operand_reference(&self, text: &mut &[u8], names: &Names, position: u32) -> Result<String> {
        let modifier = text.first().copied().filter(u8::is_ascii_alphabetic);
        let rest = &text[usize::from(modifier.is_some())..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (number, length) = match (rest.first(), rest.iter().position(|&byte| byte == b']')) {
            (Some(b'['), Some(end)) => (Some(self.operand_number(&rest[1..end], names, position)?), end + 1),
            _ => (String::from_utf8_lossy(&rest[..digits]).parse().ok().filter(|&number| number < names.len()), digits),
        };
        let Some(number) = number else {
            let error = Diagnostic::new(Code::Invalid, "a `%` in this template names no operand").at(position);
            return Err(error.help("operands count from `%0`; write `%%` before the name of a register"));
        };
        *text = &rest[length..];
        Ok(modifier.map_or(format!("${{{number}}}"), |letter| format!("${{{number}:{}}}", char::from(letter))))
    }
}
