//! The grammar of expressions. What each operator means is in [`super::operators`] and [`super::objects`].

use super::Parser;
use super::scopes::{Meaning, Space};
use crate::c::operator::Operator;
use crate::c::token::{Keyword, Kind, Punct, Token};
use crate::c::tree::{Attributes, ExprId, ExprKind, StmtKind, Traits};
use crate::c::types::{Qualifiers, Ty};
use crate::prelude::*;

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<ExprId> {
        let first = self.at;
        let mut left = self.assignment()?;
        while self.sees(Punct::Comma) {
            let position = self.advance().position;
            left = self.value_of(left)?;
            let right = self.assignment_value()?;
            left = self.node(ExprKind::Comma(left, right), self.ty(right), position);
            self.cover(first, left)?;
        }
        Ok(left)
    }

    pub(super) fn expression_value(&mut self) -> Result<ExprId> {
        self.expression().and_then(|id| self.value_of(id))
    }

    pub(super) fn assignment_value(&mut self) -> Result<ExprId> {
        self.assignment().and_then(|id| self.value_of(id))
    }

    pub(super) fn as_constant<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = core::mem::replace(&mut self.wants_constant, true);
        let result = read(self);
        self.wants_constant = outer;
        result
    }

    pub(super) fn integer_constant(&mut self) -> Result<(i128, Ty)> {
        let position = self.position();
        let id = self.as_constant(|parser| parser.nested(Self::conditional).and_then(|id| parser.value_of(id)))?;
        match self.unit.as_integer(id).filter(|_| self.types().is_integer(self.ty(id))) {
            Some(value) => Ok((value, self.ty(id))),
            None => bail!(Invalid, position, "this must be a whole number that is known when compiling"),
        }
    }

    pub(super) fn assignment(&mut self) -> Result<ExprId> {
        let first = self.at;
        let target = self.conditional()?;
        let Token { kind: Kind::Punct(punct), position, .. } = self.peek() else { return Ok(target) };
        let operator = Operator::of_assignment(punct);
        if operator.is_none() && punct != Punct::Equal {
            return Ok(target);
        }
        self.advance();
        let value = self.nested(Self::assignment_value)?;
        let id = match operator {
            Some(operator) => self.update(operator, target, value, false, position)?,
            None => self.assign(target, value, position)?,
        };
        self.cover(first, id)
    }

    fn conditional(&mut self) -> Result<ExprId> {
        let first = self.at;
        let condition = self.binary(1)?;
        if !self.sees(Punct::Question) {
            return Ok(condition);
        }
        let position = self.advance().position;
        let then = if self.sees(Punct::Colon) { None } else { Some(self.nested(Self::expression_value)?) };
        self.expect(Punct::Colon)?;
        let otherwise = self.nested(Self::conditional)?;
        let id = self.choice(condition, then, otherwise, position)?;
        self.cover(first, id)
    }

    fn binary(&mut self, least_precedence: u8) -> Result<ExprId> {
        let first = self.at;
        let mut left = self.unary()?;
        while let Kind::Punct(punct) = self.peek().kind
            && let Some((operator, precedence)) = Operator::of(punct).filter(|found| found.1 >= least_precedence)
        {
            let position = self.advance().position;
            let right = self.nested(|parser| parser.binary(precedence + 1))?;
            left = self.operation(operator, left, right, position)?;
            self.cover(first, left)?;
        }
        Ok(left)
    }

    fn sees_type_in_parentheses(&self) -> bool {
        self.sees(Punct::OpenParen) && self.starts_specifiers(self.ahead(1))
    }

    /// Casts are among these.
    fn unary(&mut self) -> Result<ExprId> {
        use Punct::*;
        let first = self.at;
        let token = self.peek();
        let id = match token.kind {
            Kind::Punct(OpenParen) if self.sees_type_in_parentheses() => self.cast_or_literal()?,
            Kind::Punct(AndAnd) => self.label_address()?,
            Kind::Punct(punct @ (Plus | Minus | Tilde | Bang | Star | Ampersand | PlusPlus | MinusMinus)) => {
                self.advance();
                let operand = self.nested(Self::unary)?;
                match punct {
                    Star => self.dereference(operand, token.position)?,
                    Ampersand => self.address_of(operand, token.position)?,
                    PlusPlus | MinusMinus => self.step(token, operand, false)?,
                    _ => self.prefix(punct, operand, token.position)?,
                }
            }
            Kind::Keyword(keyword @ (Keyword::Sizeof | Keyword::Alignof)) => self.measure(keyword)?,
            Kind::Keyword(Keyword::Extension) => {
                self.advance();
                self.nested(Self::unary)?
            }
            _ => {
                let primary = self.primary()?;
                self.cover(first, primary)?;
                return self.postfix(first, primary);
            }
        };
        self.cover(first, id)
    }

    /// Puts first the assignments of any array lengths that were read since there were `earlier`.
    pub(super) fn after_lengths(&mut self, earlier: usize, id: ExprId) -> ExprId {
        let lengths = self.lengths.split_off(earlier.min(self.lengths.len()));
        lengths
            .into_iter()
            .rfold(id, |rest, length| self.node(ExprKind::Comma(length, rest), self.ty(rest), self.unit[rest].position))
    }

    fn cast_or_literal(&mut self) -> Result<ExprId> {
        let first = self.at;
        let position = self.position();
        let earlier = self.lengths.len();
        let ty = self.parenthesised(Self::type_name)?;
        if self.sees(Punct::OpenBrace) {
            return self.compound_literal(ty, first);
        }
        let operand = self.nested(Self::unary)?;
        let operand = self.value_of(operand)?;
        let cast = self.cast(operand, ty, position)?;
        Ok(self.after_lengths(earlier, cast))
    }

    /// With whatever follows it, such as `[0]`.
    fn compound_literal(&mut self, ty: Ty, first: usize) -> Result<ExprId> {
        let position = self.unit.tokens[first].position;
        ensure!(!self.types().is_variable(ty), Invalid, position, "a compound literal cannot have a variable length");
        let id = if self.function.is_some() {
            let (initializer, ty) = self.nested(|parser| parser.initializer(ty, position))?;
            let local = self.add_local(None, ty, position);
            self.node(ExprKind::Literal(local, initializer), ty, position)
        } else {
            let name = self.unit.names.intern(b".compoundliteral");
            let attributes = Attributes { traits: Traits::INTERNAL | Traits::ANONYMOUS, ..Attributes::default() };
            let symbol = self.add_symbol(name, ty, position, &attributes);
            self.nested(|parser| parser.define_variable(symbol, position))?;
            self.node(ExprKind::Global(symbol), self.unit.symbols[symbol].ty, position)
        };
        self.cover(first, id)?;
        self.postfix(first, id)
    }

    fn label_address(&mut self) -> Result<ExprId> {
        let position = self.advance().position;
        let name = self.word("the name of a label")?;
        ensure!(self.function.is_some(), Invalid, position, "there are no labels outside a function");
        let label = self.label_named(name);
        self.unit.labels[label].is_address_taken = true;
        let ty = self.unit.types.pointer_to(Ty::VOID);
        Ok(self.node(ExprKind::LabelAddress(label), ty, position))
    }

    /// `sizeof` or `_Alignof`.
    fn measure(&mut self, keyword: Keyword) -> Result<ExprId> {
        let position = self.advance().position;
        let earlier = self.lengths.len();
        let first = self.at;
        let mut operand = None;
        let mut ty = Ty::VOID;
        if !self.sees_type_in_parentheses() {
            operand = Some(self.nested(Self::unary)?);
        } else {
            ty = self.parenthesised(Self::type_name)?;
            if self.sees(Punct::OpenBrace) {
                operand = Some(self.compound_literal(ty, first)?);
            }
        }
        let ty = operand.map_or(ty, |operand| self.ty(operand));
        let is_bit_field =
            operand.and_then(|operand| self.unit.field(operand)).is_some_and(|field| field.bits.is_some());
        ensure!(!is_bit_field, TypeMismatch, position, "a bit-field has no size in bytes");
        let size_type = self.types().size_type();
        if keyword == Keyword::Sizeof && self.types().is_variable(ty) {
            if let Some(operand) = operand {
                let evaluated = self.value_of(operand)?;
                self.lengths.push(evaluated);
            }
            let size = self.node(ExprKind::SizeOf(ty), size_type, position);
            return Ok(self.after_lengths(earlier, size));
        }
        self.lengths.truncate(earlier);
        let is_one_byte = ty.is(Ty::VOID) || self.types().signature(ty).is_some();
        let is_known = is_one_byte || (keyword == Keyword::Alignof && self.types().is_array(ty));
        if !is_known {
            self.require_complete(ty, position, "the operand")?;
        }
        let value = match keyword {
            Keyword::Sizeof => self.types().size(ty).unwrap_or(1),
            _ => operand.and_then(|operand| self.declared_align(operand)).unwrap_or(self.types().align(ty)).bytes(),
        };
        Ok(self.integer(value.into(), size_type, position))
    }

    pub(super) fn postfix(&mut self, first: usize, mut id: ExprId) -> Result<ExprId> {
        use Punct::*;
        while let token @ Token {
            kind: Kind::Punct(punct @ (OpenBracket | OpenParen | Dot | Arrow | PlusPlus | MinusMinus)),
            ..
        } = self.peek()
        {
            let position = self.advance().position;
            id = match punct {
                OpenBracket => {
                    let index = self.nested(Self::expression_value)?;
                    self.expect(CloseBracket)?;
                    self.subscript(id, index, position)?
                }
                OpenParen => {
                    let arguments = self.arguments()?;
                    self.call(id, &arguments, self.unit[id].position)?
                }
                Dot | Arrow => {
                    let name = self.word("the name of a member")?;
                    self.member(id, name, token)?
                }
                _ => self.step(token, id, true)?,
            };
            self.cover(first, id)?;
        }
        Ok(id)
    }

    /// From after the `(` to after the `)`.
    pub(super) fn arguments(&mut self) -> Result<SmallVec<[ExprId; 8]>> {
        let mut arguments = SmallVec::new();
        if !self.sees(Punct::CloseParen) {
            while arguments.is_empty() || self.eat(Punct::Comma) {
                arguments.push(self.nested(Self::assignment_value)?);
            }
        }
        self.expect(Punct::CloseParen)?;
        Ok(arguments)
    }

    fn primary(&mut self) -> Result<ExprId> {
        let token = self.peek();
        let position = token.position;
        match token.kind {
            Kind::String => return self.string(),
            Kind::Punct(Punct::OpenParen) if self.ahead(1).is(Punct::OpenBrace) => {
                return self.parenthesised(Self::statement_expression);
            }
            Kind::Punct(Punct::OpenParen) => return self.parenthesised(Self::expression),
            Kind::Word | Kind::Number | Kind::Character => {}
            Kind::Keyword(Keyword::True | Keyword::False | Keyword::Nullptr | Keyword::Generic) => {}
            Kind::Keyword(Keyword::RealPart) => bail!(Unsupported, position, "`_Complex` is not supported"),
            _ => return Err(self.expected("an expression")),
        }
        self.advance();
        match token.kind {
            Kind::Word => self.named(token),
            Kind::Number => self.number(token),
            Kind::Character => self.character(token),
            Kind::Keyword(Keyword::Generic) => self.parenthesised(Self::generic_selection),
            Kind::Keyword(Keyword::Nullptr) => {
                let ty = self.unit.types.pointer_to(Ty::VOID);
                Ok(self.integer(0, ty, position))
            }
            kind => Ok(self.integer((kind == Kind::Keyword(Keyword::True)).into(), Ty::BOOL, position)),
        }
    }

    pub(super) fn named(&mut self, token: Token) -> Result<ExprId> {
        let position = token.position;
        let Some(binding) = self.scopes.find(Space::Ordinary, token.name) else { return self.undeclared(token) };
        Ok(match binding.meaning {
            Meaning::Local(local) => self.node(ExprKind::Local(local), self.unit.locals[local].ty, position),
            Meaning::Symbol(symbol) => self.node(ExprKind::Global(symbol), self.unit.symbols[symbol].ty, position),
            Meaning::Enumerator(value, ty) => self.integer(value.0, ty, position),
            Meaning::Type(_) => {
                bail!(Syntax, position, "`{}` is a type, but a value is needed here", self.name(token.name))
            }
        })
    }

    fn undeclared(&mut self, token: Token) -> Result<ExprId> {
        if matches!(&self.unit.names[token.name], b"__func__" | b"__FUNCTION__" | b"__PRETTY_FUNCTION__") {
            let name = self
                .function
                .as_ref()
                .map(|function| self.unit.names[self.unit.symbols[function.symbol].name].to_vec());
            let unit = self.unit.types.qualified(Ty::CHAR, Qualifiers::CONST);
            return Ok(self.string_of(name.unwrap_or_default(), unit, token.position));
        }
        if !self.sees(Punct::OpenParen) {
            return Err(self.unknown(token, "is not declared"));
        }
        match self.builtin(token)? {
            Some(id) => Ok(id),
            None => self.implicit_function(token),
        }
    }

    fn statement_expression(&mut self) -> Result<ExprId> {
        let first = self.at;
        let position = self.position();
        ensure!(self.function.is_some(), Invalid, position, "statements in an expression belong inside a function");
        let first_inner = self.unit.exprs.len();
        let mut items = self.block()?;
        let result = items
            .last()
            .and_then(|&last| if let StmtKind::Expr(value) = self.unit.stmts[last].kind { Some(value) } else { None });
        items.truncate(items.len() - usize::from(result.is_some()));
        let block = self.statement_node(StmtKind::Block(items), first, position);
        let id =
            self.node(ExprKind::Statements(block, result), result.map_or(Ty::VOID, |result| self.ty(result)), position);
        let deepest = self.unit.exprs.values().as_slice()[first_inner..].iter().map(|inner| inner.depth).max();
        self.unit.exprs[id].depth = deepest.unwrap_or(0).saturating_add(1);
        Ok(id)
    }

    fn generic_selection(&mut self) -> Result<ExprId> {
        let position = self.position();
        let ty = self.assignment_value().map(|id| self.ty(id).bare())?;
        let mut chosen = None;
        let mut default = None;
        while self.eat(Punct::Comma) {
            let case = if self.eat_keyword(Keyword::Default) { None } else { Some(self.type_name()?) };
            self.expect(Punct::Colon)?;
            let value = Some(self.assignment()?);
            match case {
                None => default = value,
                Some(case) if self.types().are_compatible(case, ty) => chosen = value,
                Some(_) => {}
            }
        }
        let Some(id) = chosen.or(default) else {
            bail!(TypeMismatch, position, "this `_Generic` has no case for `{}`", self.show(ty))
        };
        Ok(id)
    }
}
