//! Macro replacement (C17 6.10.3).
//!
//! A replacement goes on the stack of pending tokens, above a [`Kind::MacroEnd`]. Until that is read the macro is
//! active, and its name is marked as spent wherever it turns up.

use super::macros::Macro;
use super::{FREE_TOKENS, Preprocessor, TOKENS_PER_TOKEN};
use crate::c::token::{Kind, Marks, Punct, Token};
use crate::c::{MAX_NESTING, lexer, literal};
use crate::diagnostic::Expansion;
use crate::prelude::*;
use core::ops::Range;

/// One use of a macro.
struct Use<'m> {
    definition: &'m Macro,
    name: Token,
    /// The position that the first token of the body gets.
    base: u32,
    /// The arguments as they were written, end to end.
    written: Vec<Token>,
    arguments: SmallVec<[Argument; 4]>,
}

struct Argument {
    written: Range<usize>,
    /// With its macros replaced, once that has been needed.
    expanded: Option<Vec<Token>>,
}

impl Use<'_> {
    fn written(&self, index: usize) -> &[Token] {
        &self.written[self.arguments[index].written.clone()]
    }
}

impl Preprocessor<'_, '_, '_> {
    #[inline]
    pub(super) fn next_raw(&mut self) -> Result<Token> {
        while let Some(mut token) = self.pending.pop() {
            match (token.kind, self.find_macro(token.name)) {
                (Kind::MacroEnd, definition) => {
                    definition.inspect(|definition| definition.is_active.set(false));
                    continue;
                }
                (Kind::Word, Some(definition)) if definition.is_active.get() => token.marks |= Marks::SPENT,
                _ => {}
            }
            return Ok(token);
        }
        self.next_in_files()
    }

    #[inline]
    pub(super) fn next_expanded(&mut self) -> Result<Token> {
        loop {
            let mut token = self.next_raw()?;
            token.marks |= core::mem::take(&mut self.carried);
            let may_expand = token.kind == Kind::Word && !token.marks.contains(Marks::SPENT);
            if !(may_expand && self.find_macro(token.name).is_some() && self.expand(token)?) {
                return Ok(token);
            }
        }
    }

    /// Makes these the next tokens, with a [`Kind::End`] after them.
    pub(super) fn push_list(&mut self, tokens: &[Token], end: u32) {
        self.pending.push(Token::end(end));
        self.pending.extend(tokens.iter().rev());
    }

    /// Replaces the macros in a list, as if nothing came after it.
    pub(super) fn expand_list(&mut self, tokens: &[Token], position: u32) -> Result<Vec<Token>> {
        let has_room = self.argument_depth < MAX_NESTING;
        ensure!(has_room, Limit, position, "macro arguments nest deeper than the limit of {MAX_NESTING}");
        self.argument_depth += 1;
        self.push_list(tokens, position);
        let mut expanded = Vec::with_capacity(tokens.len());
        loop {
            let token = self.next_expanded()?;
            if token.kind == Kind::End {
                self.argument_depth -= 1;
                return Ok(expanded);
            }
            expanded.push(token);
        }
    }

    fn spend(&mut self, tokens: usize, position: u32) -> Result {
        let Some(left) = self.budget.checked_sub(tokens) else {
            bail!(
                Limit,
                position,
                "macros make more than the limit of {FREE_TOKENS} tokens, and {TOKENS_PER_TOKEN} for each that is read"
            );
        };
        self.budget = left;
        Ok(())
    }

    /// Gives `false` if this is no use of the macro, as no `(` follows its name.
    fn expand(&mut self, name: Token) -> Result<bool> {
        let Some(definition) = self.find_macro(name.name).cloned() else { return Ok(false) };
        if let Some(special) = definition.special {
            return self.expand_special(special, name);
        }
        let mut used = Use { definition: &definition, name, base: 0, written: Vec::new(), arguments: SmallVec::new() };
        let mut last = name.position;
        if let Some(count) = definition.parameters {
            let next = self.next_raw()?;
            if !next.is(Punct::OpenParen) {
                self.pending.push(next);
                return Ok(false);
            }
            last = self.read_arguments(&mut used, count)?;
        }
        self.spend(definition.body.len() + used.written.len() + 1, name.position)?;
        let expansion = Expansion { first: name.position, last, definition: definition.position };
        used.base = self.sources.add_expansion(expansion, definition.body.len())?;
        let mut replacement = Vec::with_capacity(definition.body.len() + used.written.len());
        self.substitute(&mut used, 0..definition.body.len(), &mut replacement)?;
        if let Some(first) = replacement.first_mut() {
            first.marks -= Marks::SPACING;
        }
        definition.is_active.set(true);
        self.pending.push(Token::new(Kind::MacroEnd, name.name, name.position));
        self.pending.extend(replacement.iter().rev());
        self.carried = name.marks & Marks::SPACING;
        Ok(true)
    }

    /// Gives the position of the closing parenthesis.
    fn read_arguments(&mut self, used: &mut Use, count: usize) -> Result<u32> {
        let is_variadic = used.definition.is_variadic;
        let mut depth = 0;
        let mut start = 0;
        let close = loop {
            let mut token = self.next_raw()?;
            let is_among_rest = is_variadic && used.arguments.len() + 1 == count;
            match token.kind {
                Kind::End => {
                    bail!(Syntax, used.name.position, "the arguments of `{}` lack a `)`", self.show(used.name))
                }
                Kind::Punct(Punct::OpenParen) => depth += 1,
                Kind::Punct(Punct::CloseParen) if depth == 0 => break token,
                Kind::Punct(Punct::CloseParen) => depth -= 1,
                Kind::Punct(Punct::Comma) if depth == 0 && !is_among_rest => {
                    used.arguments.push(Argument { written: start..used.written.len(), expanded: None });
                    start = used.written.len();
                    continue;
                }
                _ => {}
            }
            token.marks -= Marks::STARTS_LINE;
            used.written.push(token);
        };
        let end = used.written.len();
        if count > 0 || end > 0 || !used.arguments.is_empty() {
            used.arguments.push(Argument { written: start..end, expanded: None });
        }
        if is_variadic && used.arguments.len() + 1 == count {
            used.arguments.push(Argument { written: end..end, expanded: None });
        }
        if used.arguments.len() != count {
            let wanted = crate::c::count_of(count - usize::from(is_variadic), "argument");
            let text = format!("the macro `{}` takes {wanted}, not {}", self.show(used.name), used.arguments.len());
            return Err(Diagnostic::new(Code::Syntax, text)
                .at(used.name.position)
                .also(used.definition.position, "defined"));
        }
        Ok(close.position)
    }

    fn expanded_argument<'u>(&mut self, used: &'u mut Use, index: usize) -> Result<&'u [Token]> {
        let is_macro = |token: &Token| token.kind == Kind::Word && self.find_macro(token.name).is_some();
        if used.arguments[index].expanded.is_none() && used.written(index).iter().any(is_macro) {
            used.arguments[index].expanded = Some(self.expand_list(used.written(index), used.name.position)?);
        }
        Ok(used.arguments[index].expanded.as_deref().unwrap_or(used.written(index)))
    }

    /// Appends what a part of the body becomes.
    fn substitute(&mut self, used: &mut Use, part: Range<usize>, out: &mut Vec<Token>) -> Result {
        let body = &used.definition.body[..part.end];
        // Where the tokens start that a `##` would join on to.
        let mut left_start = out.len();
        // That of an item which comes to nothing goes to the next.
        let mut spacing = Marks::empty();
        let mut index = part.start;
        while index < body.len() {
            let is_pasted = body[index].is(Punct::HashHash) && index + 1 < body.len();
            index += usize::from(is_pasted);
            let token = body[index];
            let start = out.len();
            index = self.substitute_item(used, index..part.end, is_pasted, out)?;
            if !is_pasted {
                spacing |= token.marks;
            }
            if let Some(first) = out.get_mut(start).filter(|_| !is_pasted || start == left_start) {
                first.marks = (first.marks - Marks::SPACING) | core::mem::take(&mut spacing);
            }
            let is_rest = token.kind == Kind::Parameter && token.name.index() + 1 == used.arguments.len();
            if !is_pasted {
                left_start = start;
            } else if is_rest && used.definition.is_variadic && start > left_start && out[start - 1].is(Punct::Comma) {
                // GNU's `, ## __VA_ARGS__` drops the comma if nothing follows.
                out.truncate(out.len() - usize::from(out.len() == start));
            } else if start > left_start && out.len() > start {
                let right = out.remove(start);
                out[start - 1] = self.paste(out[start - 1], right, used.base + index as u32 - 1)?;
            }
        }
        Ok(())
    }

    /// Appends what the first item of `part` becomes, and gives the index after it.
    fn substitute_item(
        &mut self,
        used: &mut Use,
        part: Range<usize>,
        is_pasted: bool,
        out: &mut Vec<Token>,
    ) -> Result<usize> {
        let definition = used.definition;
        let index = part.start;
        let token = Token { position: used.base + index as u32, ..definition.body[index] };
        match token.kind {
            Kind::Parameter => {
                let is_operand =
                    is_pasted || definition.body.get(index + 1).is_some_and(|next| next.is(Punct::HashHash));
                let number = token.name.index();
                let argument = if is_operand { used.written(number) } else { self.expanded_argument(used, number)? };
                out.extend_from_slice(argument);
                self.spend(argument.len(), token.position)?;
            }
            Kind::Punct(Punct::Hash) if definition.parameters.is_some() && index + 1 < part.end => {
                let mut operand = Vec::new();
                let next = self.substitute_item(used, index + 1..part.end, true, &mut operand)?;
                out.push(self.stringify(&operand, token.position)?);
                return Ok(next);
            }
            Kind::Word if definition.is_variadic && self.is_optional_part(token) => {
                let Some(close) = self.end_of_optional_part(&definition.body[index + 1..part.end]) else {
                    bail!(Syntax, token.position, "`__VA_OPT__` takes tokens in parentheses, and cannot nest");
                };
                if !self.expanded_argument(used, used.arguments.len() - 1)?.is_empty() {
                    self.substitute(used, index + 2..index + 1 + close, out)?;
                }
                return Ok(index + close + 2);
            }
            _ => out.push(token),
        }
        Ok(index + 1)
    }

    fn end_of_optional_part(&self, tokens: &[Token]) -> Option<usize> {
        need(tokens.first()?.is(Punct::OpenParen))?;
        let mut depth = 0;
        tokens.iter().take_while(|&&token| !self.is_optional_part(token)).position(|token| {
            depth += i32::from(token.is(Punct::OpenParen)) - i32::from(token.is(Punct::CloseParen));
            depth == 0
        })
    }

    fn stringify(&mut self, tokens: &[Token], position: u32) -> Result<Token> {
        let mut text = vec![b'"'];
        for &token in tokens {
            if text.len() > 1 && token.marks.intersects(Marks::SPACING) {
                text.push(b' ');
            }
            self.spend(self.text(token).len(), position)?;
            match token.kind {
                Kind::String | Kind::Character | Kind::Unclosed => literal::escape(self.text(token), &mut text),
                _ => text.extend_from_slice(self.text(token)),
            }
        }
        text.push(b'"');
        Ok(lexer::make_token(Kind::String, &text, position, &mut self.out.names))
    }

    fn paste(&mut self, left: Token, right: Token, position: u32) -> Result<Token> {
        let text = [self.text(left), self.text(right)].concat();
        self.spend(text.len(), position)?;
        let (kind, length) = lexer::scan(&text);
        let (first, second) = (self.show(left), self.show(right));
        ensure!(length == text.len(), Syntax, position, "`##` cannot join `{first}` and `{second}` into one token");
        Ok(Token {
            marks: left.marks & Marks::SPACING,
            ..lexer::make_token(kind, &text, position, &mut self.out.names)
        })
    }
}
