//! Statements. A label is an item of a block by itself, so a run of them does not nest.

use super::Parser;
use super::scopes::Space;
use crate::c::operator::Operator;
use crate::c::token::{Keyword, Kind, Marks, Punct};
use crate::c::tree::{Attributes, ExprId, ExprKind, LoopKind, Stmt, StmtId, StmtKind, Why};
use crate::c::types::Ty;
use crate::prelude::*;

impl Parser<'_> {
    /// A statement from the token `first` up to here.
    pub(super) fn statement_node(&mut self, kind: StmtKind, first: usize, position: u32) -> StmtId {
        self.unit.stmts.push(Stmt { kind, position, tokens: [first as u32, self.at as u32] })
    }

    /// From `{` to `}`, in a scope that is open already.
    pub(super) fn block_items(&mut self, items: &mut Vec<StmtId>) -> Result {
        let open = self.position();
        self.expect(Punct::OpenBrace)?;
        while !self.eat(Punct::CloseBrace) {
            ensure!(self.peek().kind != Kind::End, Syntax, open, "this `{{` is never closed with a `}}`");
            self.recovering(|parser| parser.block_item(items));
        }
        Ok(())
    }

    fn block_item(&mut self, items: &mut Vec<StmtId>) -> Result {
        if self.label(items)? {
            return Ok(());
        }
        if self.eat_keyword(Keyword::Label) {
            return self.local_labels();
        }
        if self.starts_declaration() {
            return self.declaration(items);
        }
        items.push(self.statement()?);
        Ok(())
    }

    fn starts_declaration(&self) -> bool {
        let mut next = self.at;
        let tokens = &self.unit.tokens;
        loop {
            next = match tokens[next].kind {
                Kind::Keyword(Keyword::Extension) => next + 1,
                Kind::Keyword(Keyword::Attribute) => self.after_brackets(next + 1),
                Kind::Punct(Punct::OpenBracket) if tokens[next + 1].is(Punct::OpenBracket) => self.after_brackets(next),
                Kind::Keyword(Keyword::StaticAssert) => return true,
                // Two names in a row start no expression, so the first is meant for a type.
                Kind::Word
                    if tokens[next + 1].kind == Kind::Word && !tokens[next + 1].marks.contains(Marks::STARTS_LINE) =>
                {
                    return self.typedef_of(tokens[next]).is_some()
                        || self.scopes.find(Space::Ordinary, tokens[next].name).is_none();
                }
                _ => return self.starts_specifiers(tokens[next]),
            };
        }
    }

    /// Reads a label, if one comes next.
    fn label(&mut self, items: &mut Vec<StmtId>) -> Result<bool> {
        let first = self.at;
        let token = self.peek();
        let kind = match token.kind {
            Kind::Word if self.ahead(1).is(Punct::Colon) => {
                self.at += 2;
                self.define_label(token)?
            }
            Kind::Keyword(keyword @ (Keyword::Case | Keyword::Default)) => {
                self.advance();
                self.case(keyword, token.position)?
            }
            _ => return Ok(false),
        };
        items.push(self.statement_node(kind, first, token.position));
        Ok(true)
    }

    /// The body of an `if`, a loop or a `switch`.
    pub(super) fn inner_statement(&mut self) -> Result<StmtId> {
        let first = self.at;
        let mut items = Vec::new();
        while self.label(&mut items)? {}
        let statement = if self.sees(Punct::OpenBrace) { self.statement() } else { self.nested(Self::statement) }?;
        if items.is_empty() {
            return Ok(statement);
        }
        items.push(statement);
        Ok(self.statement_node(StmtKind::Block(items), first, self.unit.tokens[first].position))
    }

    fn statement(&mut self) -> Result<StmtId> {
        self.attributes(&mut Attributes::default())?;
        let first = self.at;
        let token = self.advance();
        let kind = match token.kind {
            Kind::Punct(Punct::Semicolon) => StmtKind::Block(Vec::new()),
            Kind::Punct(Punct::OpenBrace) => {
                self.at = first;
                StmtKind::Block(self.block()?)
            }
            Kind::Keyword(Keyword::If) => self.if_chain()?,
            Kind::Keyword(Keyword::Switch) => self.switch()?,
            Kind::Keyword(Keyword::While) => self.while_loop()?,
            Kind::Keyword(Keyword::For) => self.for_loop(first)?,
            _ => {
                self.at = first;
                let kind = self.simple_statement()?;
                let statement = self.statement_node(kind, first, token.position);
                return self.semicolon().map(|()| statement);
            }
        };
        Ok(self.statement_node(kind, first, token.position))
    }

    pub(super) fn block(&mut self) -> Result<Vec<StmtId>> {
        let block = self.open_block();
        let mut items = Vec::new();
        self.nested(|parser| parser.block_items(&mut items))?;
        self.close_block(block);
        Ok(items)
    }

    /// One that ends in a `;`, which is left.
    fn simple_statement(&mut self) -> Result<StmtKind> {
        let position = self.position();
        let surroundings = self.jumps.surroundings;
        if self.eat_keyword(Keyword::Return) {
            self.return_value(position).map(StmtKind::Return)
        } else if self.eat_keyword(Keyword::Break) {
            ensure!(surroundings.can_break, Invalid, position, "`break` belongs inside a loop or a `switch`");
            Ok(StmtKind::Break)
        } else if self.eat_keyword(Keyword::Continue) {
            ensure!(surroundings.can_continue, Invalid, position, "`continue` belongs inside a loop");
            Ok(StmtKind::Continue)
        } else if self.eat_keyword(Keyword::Goto) {
            self.goto()
        } else if self.eat_keyword(Keyword::Do) {
            self.do_loop()
        } else if self.eat_keyword(Keyword::Asm) {
            self.asm_statement()
        } else if self.eat_keyword(Keyword::Else) {
            let error = Diagnostic::new(Code::Syntax, "this `else` has no `if`").at(position);
            Err(error.help("an `if` with several statements needs braces, and no `;` straight after its condition"))
        } else {
            let value = self.expression_value()?;
            let gives_value = self.ahead(1).is(Punct::CloseBrace) && self.ahead(2).is(Punct::CloseParen);
            if !gives_value {
                self.check_unused(value);
            }
            Ok(StmtKind::Expr(value))
        }
    }

    fn check_unused(&mut self, value: ExprId) {
        let ExprKind::Binary(operator, ..) = self.unit[value].kind else { return };
        let position = self.unit[value].position;
        if operator.compares() && self.sources.written(position).1 == position {
            let warning = Diagnostic::new(Code::Suspect, "the result of this comparison is not used").at(position);
            self.warn(if operator == Operator::Equal { warning.help("to assign, write `=`") } else { warning });
        }
    }

    fn condition(&mut self) -> Result<ExprId> {
        let first = self.at;
        let condition = self.expression_value()?;
        let is_in_parentheses = self.unit.tokens[first].is(Punct::OpenParen) && self.after_brackets(first) == self.at;
        if matches!(self.unit[condition].kind, ExprKind::Assign(..)) && !is_in_parentheses {
            let warning = Diagnostic::new(Code::Suspect, "this condition assigns, and does not compare");
            self.warn(
                warning
                    .at(self.unit[condition].position)
                    .help("write `==` to compare, or add parentheses if it is meant"),
            );
        }
        self.require_scalar(condition, "a condition")
    }

    fn if_chain(&mut self) -> Result<StmtKind> {
        let mut arms = Vec::new();
        loop {
            let condition = self.parenthesised(Self::condition)?;
            let next = self.peek();
            if next.is(Punct::Semicolon)
                && next.marks.is_empty()
                && self.sources.written(next.position).1 == next.position
            {
                self.warn(Diagnostic::new(Code::Suspect, "this `;` is the whole body of the `if`").at(next.position));
            }
            arms.push((condition, self.inner_statement()?));
            if !self.eat_keyword(Keyword::Else) {
                return Ok(StmtKind::If { arms, otherwise: None });
            }
            if !self.eat_keyword(Keyword::If) {
                return Ok(StmtKind::If { arms, otherwise: Some(self.inner_statement()?) });
            }
        }
    }

    /// Also gives whether it holds a label that a jump from outside can reach.
    fn loop_body(&mut self) -> Result<(StmtId, bool)> {
        let outer = self.jumps.surroundings;
        let entries = self.jumps.entries;
        self.jumps.surroundings.can_break = true;
        self.jumps.surroundings.can_continue = true;
        let body = self.inner_statement()?;
        self.jumps.surroundings = outer;
        Ok((body, self.jumps.entries != entries))
    }

    fn while_loop(&mut self) -> Result<StmtKind> {
        let condition = Some(self.parenthesised(Self::condition)?);
        let (body, has_entry) = self.loop_body()?;
        Ok(StmtKind::Loop { kind: LoopKind::While, condition, step: None, body, has_entry })
    }

    fn do_loop(&mut self) -> Result<StmtKind> {
        let (body, has_entry) = self.loop_body()?;
        if !self.eat_keyword(Keyword::While) {
            return Err(self.expected("`while` after the body of `do`"));
        }
        let condition = Some(self.parenthesised(Self::condition)?);
        Ok(StmtKind::Loop { kind: LoopKind::Do, condition, step: None, body, has_entry })
    }

    /// A block, with what comes before the loop and then the loop.
    fn for_loop(&mut self, first: usize) -> Result<StmtKind> {
        self.expect(Punct::OpenParen)?;
        let block = self.open_block();
        let mut items = Vec::new();
        if self.starts_declaration() {
            self.declaration(&mut items)?;
        } else if !self.eat(Punct::Semicolon) {
            let start = self.at;
            let value = self.expression_value()?;
            self.check_unused(value);
            items.push(self.statement_node(StmtKind::Expr(value), start, self.unit[value].position));
            self.expect(Punct::Semicolon)?;
        }
        let condition = if self.sees(Punct::Semicolon) { None } else { Some(self.condition()?) };
        self.expect(Punct::Semicolon)?;
        let step = if self.sees(Punct::CloseParen) { None } else { Some(self.expression_value()?) };
        self.expect(Punct::CloseParen)?;
        let (body, has_entry) = self.loop_body()?;
        let kind = StmtKind::Loop { kind: LoopKind::For, condition, step, body, has_entry };
        items.push(self.statement_node(kind, first, self.unit.tokens[first].position));
        self.close_block(block);
        Ok(StmtKind::Block(items))
    }

    fn return_value(&mut self, position: u32) -> Result<Option<ExprId>> {
        let result = self.function.as_ref().map_or(Ty::VOID, |function| function.result);
        let mismatch = |text: String| Diagnostic::new(Code::TypeMismatch, text).at(position);
        if self.sees(Punct::Semicolon) {
            if !result.is(Ty::VOID) {
                self.tolerate_if_old(mismatch(format!(
                    "this function must return a value of type `{}`",
                    self.show(result)
                )))?;
            }
            return Ok(None);
        }
        let value = self.expression_value()?;
        if !result.is(Ty::VOID) {
            return self.assigned(value, result, Why::Return).map(Some);
        }
        if !self.ty(value).is(Ty::VOID) {
            self.tolerate_if_old(mismatch("this function is `void`, so it cannot return a value".to_owned()))?;
        }
        Ok(Some(self.convert(value, Ty::VOID, Why::Return)))
    }
}
