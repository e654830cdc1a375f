//! The expression after `#if`, in which every number has 64 bits.

use super::Preprocessor;
use crate::c::operator::{Operator, wrap};
use crate::c::token::{Kind, Punct, Token};
use crate::c::{MAX_NESTING, literal};
use crate::prelude::*;

#[derive(Clone, Copy)]
struct Number {
    value: i128,
    is_signed: bool,
}

impl Number {
    fn signed(value: impl Into<i128>) -> Self {
        Self { value: value.into(), is_signed: true }
    }

    fn new(value: i128, is_signed: bool) -> Self {
        Self { value: wrap(value, 64, is_signed), is_signed }
    }
}

/// Where in the expression a part stands.
#[derive(Clone, Copy)]
struct Context {
    depth: u32,
    /// Dividing by zero is no error in a part whose value is not needed.
    is_needed: bool,
}

impl Context {
    fn needed_if(self, is_needed: bool) -> Self {
        Self { is_needed: self.is_needed && is_needed, ..self }
    }

    fn deeper(self, position: u32) -> Result<Self> {
        ensure!(self.depth < MAX_NESTING, Limit, position, "this nests deeper than the limit of {MAX_NESTING}");
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl Preprocessor<'_, '_, '_> {
    pub(super) fn condition(&mut self, position: u32) -> Result<bool> {
        let tokens = self.rest_of_line()?;
        self.push_list(&tokens, position);
        let (number, after) = self.choice(Context { depth: 0, is_needed: true })?;
        ensure!(
            after.kind == Kind::End,
            Syntax,
            after.position,
            "`{}` cannot stand here in a condition",
            self.show(after)
        );
        Ok(number.value != 0)
    }

    /// Like [`Self::operations`], this also gives the token that came next.
    fn choice(&mut self, context: Context) -> Result<(Number, Token)> {
        let (condition, next) = self.operations(1, context)?;
        if !next.is(Punct::Question) {
            return Ok((condition, next));
        }
        let context = context.deeper(next.position)?;
        let holds = condition.value != 0;
        let (then, colon) = self.choice(context.needed_if(holds))?;
        ensure!(colon.is(Punct::Colon), Syntax, colon.position, "expected `:`");
        let (otherwise, next) = self.choice(context.needed_if(!holds))?;
        let value = if holds { then.value } else { otherwise.value };
        Ok((Number::new(value, then.is_signed && otherwise.is_signed), next))
    }

    fn operations(&mut self, least_precedence: u8, context: Context) -> Result<(Number, Token)> {
        let mut left = self.operand(context)?;
        let mut next = self.next_expanded()?;
        while let Kind::Punct(punct) = next.kind
            && let Some((operator, precedence)) = Operator::of(punct).filter(|found| found.1 >= least_precedence)
        {
            let is_settled = operator.is_logical() && (left.value != 0) == (operator == Operator::Or);
            let (right, after) =
                self.operations(precedence + 1, context.deeper(next.position)?.needed_if(!is_settled))?;
            let is_signed = left.is_signed && (right.is_signed || operator.shifts());
            let [a, b] = [left, right].map(|number| wrap(number.value, 64, is_signed));
            let value = operator.apply(a, b, 64, is_signed);
            let is_error = value.is_none() && context.is_needed && !operator.shifts();
            ensure!(!is_error, Invalid, next.position, "this divides by zero");
            left = Number {
                value: value.unwrap_or(0),
                is_signed: is_signed || operator.compares() || operator.is_logical(),
            };
            next = after;
        }
        Ok((left, next))
    }

    fn operand(&mut self, context: Context) -> Result<Number> {
        let token = self.next_expanded()?;
        let position = token.position;
        let text = self.text(token);
        Ok(match token.kind {
            Kind::Word if text == b"defined" => Number::signed(self.is_defined(position)?),
            Kind::Word => Number::signed(text == b"true" && self.config.dialect.year >= 2023),
            Kind::Number => {
                ensure!(!literal::is_floating(text), Syntax, position, "a condition takes only whole numbers");
                let integer = literal::integer(text).map_err(|error| error.at(position))?;
                Number::new(integer.value.into(), !integer.is_unsigned && i64::try_from(integer.value).is_ok())
            }
            Kind::Character => {
                let (encoding, text) = literal::unquote(text);
                let is_plain = encoding == literal::Encoding::Plain;
                let mut units = Vec::new();
                literal::decode(text, if is_plain { 1 } else { 4 }, &mut units).map_err(|error| error.at(position))?;
                Number::signed(literal::plain_character(&units, is_plain && self.config.platform.is_char_signed))
            }
            Kind::Punct(Punct::OpenParen) => {
                let (number, close) = self.choice(context.deeper(position)?)?;
                ensure!(close.is(Punct::CloseParen), Syntax, close.position, "expected `)`");
                number
            }
            Kind::Punct(sign @ (Punct::Plus | Punct::Minus | Punct::Tilde | Punct::Bang)) => {
                let number = self.operand(context.deeper(position)?)?;
                match sign {
                    Punct::Minus => Number::new(-number.value, number.is_signed),
                    Punct::Tilde => Number::new(!number.value, number.is_signed),
                    Punct::Bang => Number::signed(number.value == 0),
                    _ => number,
                }
            }
            _ => bail!(Syntax, position, "expected a value in this condition"),
        })
    }

    fn is_defined(&mut self, position: u32) -> Result<bool> {
        let first = self.next_raw()?;
        let has_parentheses = first.is(Punct::OpenParen);
        let name = if has_parentheses { self.next_raw()? } else { first };
        let is_well_formed = name.kind == Kind::Word && (!has_parentheses || self.next_raw()?.is(Punct::CloseParen));
        ensure!(is_well_formed, Syntax, position, "`defined` takes the name of a macro");
        Ok(self.find_macro(name.name).is_some())
    }
}
