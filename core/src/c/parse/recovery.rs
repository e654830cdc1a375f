//! Messages about tokens and names, and going on after an error.
//!
//! The statement or declaration that failed is skipped. It may have declared any name in it, so none of those is later
//! reported as unknown.

use super::Parser;
use crate::c::library;
use crate::c::token::{Keyword, Kind, Marks, Punct, Token};
use crate::prelude::*;
use crate::support::spelling::nearest;

const MAX_ERRORS: usize = 12;

impl Parser<'_> {
    #[expect(clippy::boxed_local, reason = "every diagnostic is made in a box")]
    pub(super) fn report(&mut self, error: Box<Diagnostic>) {
        let is_repeat = self.errors.last().is_some_and(|last| last.position == error.position);
        if !error.text.is_empty() && !is_repeat && !self.has_given_up() {
            self.errors.push(*error);
        }
    }

    fn has_given_up(&self) -> bool {
        self.errors.len() >= MAX_ERRORS || self.errors.last().is_some_and(|last| last.code == Code::Limit)
    }

    #[expect(clippy::boxed_local, reason = "every diagnostic is made in a box")]
    pub(super) fn warn(&mut self, warning: Box<Diagnostic>) {
        if warning.position.is_none_or(|position| !self.is_in_system_header(position)) {
            self.warnings.push(*warning);
        }
    }

    /// What C89's compilers let pass is a warning in that dialect, and an error since.
    pub(super) fn tolerate_if_old(&mut self, complaint: Box<Diagnostic>) -> Result {
        if !self.is_old() {
            return Err(complaint);
        }
        self.warn(complaint);
        Ok(())
    }

    /// Reads one statement or declaration, or reports why not and skips it.
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Result) {
        let first = self.at;
        let depth = self.scopes.depth();
        let surroundings = self.jumps.surroundings;
        let lengths = self.lengths.len();
        let Err(error) = read(self) else { return };
        self.report(error);
        while self.scopes.depth() > depth {
            self.scopes.close();
        }
        self.jumps.surroundings = surroundings;
        self.lengths.truncate(lengths);
        self.inferred = None;
        if self.has_given_up() {
            self.at = self.unit.tokens.len() - 1;
        } else {
            self.skip_item(first);
        }
    }

    fn skip_item(&mut self, first: usize) {
        let failed_at = core::mem::replace(&mut self.at, first);
        let is_for = self.peek().kind == Kind::Keyword(Keyword::For);
        let mut braces = 0u32;
        let mut parentheses = 0u32;
        loop {
            let is_stray = self.at == first && self.scopes.depth() == 0;
            if self.sees(Punct::CloseBrace) && braces == 0 && !is_stray {
                return;
            }
            let token = self.advance();
            match token.kind {
                Kind::End => return,
                Kind::Word => _ = self.doubtful.insert(token.name),
                Kind::Punct(Punct::OpenBrace) => braces += 1,
                Kind::Punct(Punct::CloseBrace) => braces = braces.saturating_sub(1),
                Kind::Punct(Punct::OpenParen) if is_for => parentheses += 1,
                Kind::Punct(Punct::CloseParen) => parentheses = parentheses.saturating_sub(1),
                _ => {}
            }
            let ends_line = self.peek().marks.contains(Marks::STARTS_LINE);
            let may_end = match token.kind {
                Kind::Punct(Punct::Semicolon) => parentheses == 0,
                Kind::Punct(Punct::CloseBrace) | Kind::Unclosed => ends_line,
                _ => false,
            };
            if may_end && braces == 0 && self.at > failed_at && self.peek().kind != Kind::Keyword(Keyword::Else) {
                return;
            }
        }
    }

    /// An error about the next token.
    #[cold]
    pub(super) fn expected(&self, what: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let text = token.show(&self.unit.names);
        let error = |text: String| Diagnostic::new(Code::Syntax, text).at(token.position);
        match token.kind {
            Kind::End => error(format!("expected {what}, but the input ends")),
            Kind::Unclosed => {
                let quote = text.chars().find(|quote| ['"', '\''].contains(quote)).unwrap_or('"');
                error(format!("the closing quote `{quote}` is missing from this line"))
            }
            Kind::Stray if ["“", "”", "‘", "’"].contains(&&*text) => {
                error(format!("`{text}` is a typographic quote")).help("C needs the straight ones, `\"` and `'`")
            }
            Kind::Stray if ["–", "—", "−"].contains(&&*text) => {
                error(format!("`{text}` is a typographic dash")).help("C needs the plain `-`")
            }
            Kind::Stray => error(format!("the character `{}` has no meaning in C", text.escape_debug())),
            _ => error(format!("expected {what}, not `{text}`")),
        }
    }

    /// What is missing at the end of a line is blamed on that line.
    #[cold]
    pub(super) fn missing(&self, punct: Punct) -> Box<Diagnostic> {
        let previous = self.unit.tokens[self.at.saturating_sub(1)];
        if !self.is_at_new_line() {
            return self.expected(&format!("`{punct}`"));
        }
        let text = format!("expected `{punct}` after `{}`", previous.show(&self.unit.names));
        Diagnostic::new(Code::Syntax, text).at(self.sources.end_of(previous.position))
    }

    fn is_at_new_line(&self) -> bool {
        let next = self.peek();
        next.marks.contains(Marks::STARTS_LINE) && !matches!(next.kind, Kind::Stray | Kind::Unclosed)
    }

    /// If only the `;` is missing, the next line is read as usual.
    pub(super) fn semicolon(&mut self) -> Result {
        if !self.eat(Punct::Semicolon) {
            let error = self.missing(Punct::Semicolon);
            if !self.is_at_new_line() && !self.sees(Punct::CloseBrace) {
                return Err(error);
            }
            self.report(error);
        }
        Ok(())
    }

    /// `what` is "is not declared", or the like.
    #[cold]
    pub(super) fn unknown(&self, token: Token, what: &str) -> Box<Diagnostic> {
        let name = self.name(token.name);
        if self.doubtful.contains(&token.name) {
            return Diagnostic::new(Code::Undefined, "");
        }
        let error = Diagnostic::new(Code::Undefined, format_args!("`{name}` {what}")).at(token.position);
        if let Some(header) = library::header_of(&name) {
            let line = format!("#include <{header}>");
            return error.help(format_args!("<{header}> declares it: add `{line}` at the top")).fix("include", line);
        }
        if let Some(tag) = self.scopes.find(super::scopes::Space::Tags, token.name)
            && let super::scopes::Meaning::Type(ty) = tag.meaning
        {
            return error.help(format_args!("write `{}`, or give it a name with `typedef`", self.show(ty)));
        }
        let keywords = Keyword::spellings().iter().map(|&word| word.into());
        let known = self.scopes.visible().map(|name| self.name(name)).chain(keywords).filter(|known| *known != name);
        match nearest(&name, known) {
            Some(meant) => error.help(format_args!("did you mean `{meant}`?")),
            None => error,
        }
    }
}
