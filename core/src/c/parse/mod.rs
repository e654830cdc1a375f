//! The parser: takes a unit's tokens, and gives typed trees, checking them as it goes.
//!
//! It descends recursively, and refuses nesting past [`MAX_NESTING`]. Long chains of operators, of `else if` and of
//! labels are loops instead. After an error it goes on at the next statement or declaration; see [`recovery`].

mod asm;
mod atomics;
mod attributes;
mod builtins;
mod calls;
mod conversions;
mod declarations;
mod declarators;
mod expressions;
mod format;
mod functions;
mod initializers;
mod jumps;
mod literals;
mod objects;
mod operators;
mod recovery;
mod scopes;
mod specifiers;
mod statements;
mod tags;

pub use attributes::has_attribute;
pub use builtins::has_builtin;

use super::preprocess::Tokens;
use super::token::{Keyword, Keywords, Kind, Punct, Token};
use super::tree::{Expr, ExprId, ExprKind, List, SymbolId, Unit, Wide};
use super::types::{Ty, Types};
use super::{Config, MAX_NESTING, Session};
use crate::diagnostic::SourceMap;
use crate::ir::Name;
use crate::prelude::*;
use crate::support::Align;

/// Conversions and chains of `.`, `[]` and `()` make a tree deeper than its text nests.
const MAX_TREE_DEPTH: u16 = 1024;

struct Parser<'p> {
    config: &'p Config<'p>,
    sources: &'p SourceMap<'p>,
    errors: &'p mut Vec<Diagnostic>,
    warnings: &'p mut Vec<Diagnostic>,
    keywords: Keywords,
    actions: attributes::Actions,
    packings: Vec<(usize, Option<Align>)>,
    unit: Unit,

    /// The index of the next token.
    at: usize,
    nesting: u32,
    scopes: scopes::Scopes,
    /// Everything with linkage, even if no declaration of it is in scope.
    linked: HashMap<Name, SymbolId>,
    /// Names in code that was skipped after an error. It may have declared them.
    doubtful: HashSet<Name>,
    function: Option<functions::OpenFunction>,
    jumps: jumps::Jumps,
    /// Whether a constant is needed, and so a `const` variable stands for its value, as in GNU C.
    wants_constant: bool,
    /// Assignments of the lengths of variable arrays, which whoever reads the type must evaluate.
    lengths: Vec<ExprId>,
    /// An initializer that was read early, to infer a type from.
    inferred: Option<ExprId>,
}

/// Adds to the session's errors. If there are any, the unit is of no use.
pub fn run(session: &mut Session, tokens: Tokens) -> Unit {
    let unit = Unit {
        names: tokens.names,
        tokens: tokens.list,
        types: Types::new(session.config.platform),
        exprs: PrimaryMap::new(),
        lists: Vec::new(),
        stmts: PrimaryMap::new(),
        locals: PrimaryMap::new(),
        labels: PrimaryMap::new(),
        symbols: PrimaryMap::new(),
        strings: PrimaryMap::new(),
        initializers: PrimaryMap::new(),
        assembly: Vec::new(),
        walks_frames: false,
    };
    let mut parser = Parser {
        config: &session.config,
        sources: session.sources,
        errors: session.errors,
        warnings: session.warnings,
        keywords: tokens.keywords,
        actions: Default::default(),
        packings: tokens.packings,
        unit,
        at: 0,
        nesting: 0,
        scopes: Default::default(),
        linked: HashMap::default(),
        doubtful: HashSet::default(),
        function: None,
        jumps: Default::default(),
        wants_constant: false,
        lengths: Vec::new(),
        inferred: None,
    };
    parser.translation_unit();
    parser.unit
}

impl Parser<'_> {
    #[inline]
    fn peek(&self) -> Token {
        self.unit.tokens[self.at]
    }

    fn ahead(&self, distance: usize) -> Token {
        self.unit.tokens[(self.at + distance).min(self.unit.tokens.len() - 1)]
    }

    fn position(&self) -> u32 {
        self.peek().position
    }

    #[inline]
    fn advance(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    #[inline]
    fn sees(&self, punct: Punct) -> bool {
        self.peek().is(punct)
    }

    #[inline]
    fn eat(&mut self, punct: Punct) -> bool {
        let is_there = self.sees(punct);
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let is_there = self.peek().kind == Kind::Keyword(keyword);
        self.at += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, punct: Punct) -> Result {
        if self.eat(punct) { Ok(()) } else { Err(self.missing(punct)) }
    }

    fn word(&mut self, what: &str) -> Result<Token> {
        if self.peek().kind == Kind::Word { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    fn parenthesised<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Punct::OpenParen)?;
        let inside = self.nested(read)?;
        self.expect(Punct::CloseParen)?;
        Ok(inside)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            return Err(too_deep(self.position()));
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn types(&self) -> &Types {
        &self.unit.types
    }

    fn ty(&self, id: ExprId) -> Ty {
        self.unit[id].ty
    }

    fn show(&self, ty: Ty) -> String {
        self.unit.show(ty)
    }

    fn name(&self, name: Name) -> alloc::borrow::Cow<'_, str> {
        self.unit.names.text(name)
    }

    fn is_old(&self) -> bool {
        self.config.dialect.year < 1999
    }

    fn is_in_system_header(&self, position: u32) -> bool {
        self.sources.written(position).0.is_system
    }

    /// A new expression. Until [`Self::cover`] says otherwise, it has the tokens of its operands.
    fn node(&mut self, kind: ExprKind, ty: Ty, position: u32) -> ExprId {
        let mut depth = 0;
        let mut tokens = [u32::MAX, 0];
        let chained = self.unit.chained_operand(kind);
        self.unit.each_operand(kind, |id| {
            let operand = &self.unit[id];
            depth = operand.depth.saturating_add((chained != Some(id)).into()).max(depth);
            tokens = [tokens[0].min(operand.tokens[0]), tokens[1].max(operand.tokens[1])];
        });
        self.unit.exprs.push(Expr { kind, ty, position, tokens, depth })
    }

    /// Notes that an expression was read from the token `first` up to here.
    #[inline]
    fn cover(&mut self, first: usize, id: ExprId) -> Result<ExprId> {
        let expr = &mut self.unit.exprs[id];
        expr.tokens = [first as u32, self.at as u32];
        ensure!(
            expr.depth <= MAX_TREE_DEPTH,
            Limit,
            expr.position,
            "this expression is over {MAX_TREE_DEPTH} operations deep"
        );
        Ok(id)
    }

    fn integer(&mut self, value: i128, ty: Ty, position: u32) -> ExprId {
        self.node(ExprKind::Int(Wide(value)), ty, position)
    }

    fn add_list(&mut self, items: &[ExprId]) -> List {
        let start = self.unit.lists.len() as u32;
        self.unit.lists.extend_from_slice(items);
        List { start, end: self.unit.lists.len() as u32 }
    }
}

#[cold]
fn too_deep(position: u32) -> Box<Diagnostic> {
    Diagnostic::new(Code::Limit, format_args!("this nests deeper than the limit of {MAX_NESTING}")).at(position)
}
