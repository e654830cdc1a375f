//! Calls, and the C library's functions where no header has declared them.

use super::Parser;
use super::declarators::{Declarator, Naming};
use super::scopes::{Meaning, Scopes, Space};
use crate::c::lexer::Lexer;
use crate::c::token::{Kind, Token};
use crate::c::tree::{Attributes, ExprId, ExprKind, Setting, SymbolId, Traits, Why};
use crate::c::types::{Signature, Ty};
use crate::c::{count_of, library};
use crate::prelude::*;

impl Parser<'_> {
    pub(super) fn call(&mut self, mut callee: ExprId, arguments: &[ExprId], position: u32) -> Result<ExprId> {
        let symbol = if let ExprKind::Global(symbol) = self.unit[callee].kind { Some(symbol) } else { None };
        if let Some(symbol) = symbol.filter(|_| self.types().signature(self.ty(callee)).is_some()) {
            self.adopt_library_prototype(symbol, callee);
            self.check_format(symbol, arguments);
            if let Some(expanded) = self.library_builtin(symbol, self.ty(callee), arguments, position)? {
                return Ok(expanded);
            }
        }
        callee = self.value_of(callee)?;
        let ty = self.ty(callee);
        let Some(signature) = self.types().pointee(ty).and_then(|function| self.types().signature(function)).cloned()
        else {
            bail!(TypeMismatch, position, "this is `{}`, not a function, so it cannot be called", self.show(ty));
        };
        let arguments = self.passed(&signature, arguments, position).map_err(|error| match symbol {
            Some(symbol) if !self.is_in_system_header(self.unit.symbols[symbol].position) => {
                error.also(self.unit.symbols[symbol].position, "the function is declared")
            }
            _ => error,
        })?;
        if !signature.result.is(Ty::VOID) {
            self.require_complete(signature.result, position, "the result")?;
        }
        let arguments = self.add_list(&arguments);
        Ok(self.node(ExprKind::Call(callee, arguments), signature.result, position))
    }

    /// The arguments, each converted for its parameter.
    pub(super) fn passed(
        &mut self,
        signature: &Signature,
        arguments: &[ExprId],
        position: u32,
    ) -> Result<SmallVec<[ExprId; 8]>> {
        let wanted = signature.params.len();
        if signature.has_prototype && (arguments.len() < wanted || (arguments.len() > wanted && !signature.is_variadic))
        {
            let least = if signature.is_variadic { "at least " } else { "" };
            let count = count_of(wanted, "argument");
            bail!(TypeMismatch, position, "this function takes {least}{count}, but gets {}", arguments.len());
        }
        let mut passed = SmallVec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            let param = signature.params.get(index).copied();
            self.require_complete(param.unwrap_or(self.ty(argument)), self.unit[argument].position, "this argument")?;
            passed.push(match param {
                Some(param) => self.assigned(argument, param, Why::Argument)?,
                None => self.convert(argument, self.types().passed_unnamed(self.promoted_type(argument)), Why::Unnamed),
            });
        }
        Ok(passed)
    }

    /// Reads a declaration that is not part of the input, with only the compiler's own names in scope.
    pub(super) fn declaration_in(&mut self, text: &str, position: u32) -> Option<Declarator> {
        let mut lexer = Lexer::new(text.as_bytes().into(), 0);
        let mut tokens = Vec::new();
        while tokens.last().is_none_or(|last: &Token| last.kind != Kind::End) {
            tokens.push(self.keywords.mark(Token { position, ..lexer.next(&mut self.unit.names).ok()? }));
        }
        let mut scopes = Scopes::default();
        for (name, ty) in
            [("size_t", self.types().size_type()), ("FILE", Ty::VOID), ("__builtin_va_list", self.list_type())]
        {
            scopes.bind(Space::Ordinary, self.unit.names.intern(name.as_bytes()), Meaning::Type(ty), position);
        }
        let own_tokens = core::mem::replace(&mut self.unit.tokens, tokens);
        let own_place = core::mem::take(&mut self.at);
        let own_scopes = core::mem::replace(&mut self.scopes, scopes);
        let declarator = self.specifiers().and_then(|specifiers| self.declarator(&specifiers, Naming::Optional));
        self.unit.tokens = own_tokens;
        self.at = own_place;
        self.scopes = own_scopes;
        declarator.ok()
    }

    fn library_function(&mut self, name: &str, position: u32) -> Option<Declarator> {
        self.declaration_in(library::prototype(name)?, position)
    }

    /// `int printf();` still calls a variadic function, and `char *malloc();` still takes a `size_t`.
    fn adopt_library_prototype(&mut self, id: SymbolId, callee: ExprId) {
        let symbol = &self.unit.symbols[id];
        let Some(&Signature { result, has_prototype: false, .. }) = self.types().signature(symbol.ty) else { return };
        if symbol.function.is_some() || symbol.is(Traits::INTERNAL) {
            return;
        }
        let name = self.name(symbol.name).into_owned();
        let Some(declarator) = self.library_function(&name, symbol.position) else { return };
        let Some(known) = self.types().signature(declarator.ty).cloned() else { return };
        if self.types().size(known.result) == self.types().size(result) {
            self.unit.exprs[callee].ty = self.unit.types.function(Signature { result, ..known });
        }
    }

    /// `__builtin_name`, for the C library's `name`.
    pub(super) fn library_alias(&mut self, token: Token, name: &str) -> Option<ExprId> {
        if !self.linked.contains_key(&token.name) {
            let mut declarator = self.library_function(name, token.position)?;
            let plain = self.unit.names.intern(name.as_bytes());
            declarator.attributes.settings.push(Setting::Label(plain));
            let symbol = self.add_symbol(plain, declarator.ty, token.position, &declarator.attributes);
            self.linked.insert(token.name, symbol);
        }
        let symbol = self.linked[&token.name];
        Some(self.node(ExprKind::Global(symbol), self.unit.symbols[symbol].ty, token.position))
    }

    /// Before C99, calling an unknown name declared it.
    pub(super) fn implicit_function(&mut self, token: Token) -> Result<ExprId> {
        let position = token.position;
        if !self.is_old() {
            let is_defined_later = || {
                self.unit.tokens[self.at..].array_windows().any(|[before, name]| {
                    name.kind == Kind::Word
                        && name.name == token.name
                        && (before.is(crate::c::token::Punct::Star) || self.starts_specifiers(*before))
                })
            };
            let error = self.unknown(token, "is not declared");
            let has_advice = error.fix.is_some() || error.text.is_empty();
            return Err(if !has_advice && is_defined_later() {
                error.help("it comes later: move it up, or put its prototype above this")
            } else {
                error
            });
        }
        let symbol = match self.linked.get(&token.name) {
            Some(&symbol) => symbol,
            None => {
                let name = self.name(token.name).into_owned();
                let (ty, mut attributes) = match self.library_function(&name, position) {
                    Some(declarator) => (declarator.ty, declarator.attributes),
                    None => {
                        let signature = Signature {
                            result: Ty::INT,
                            params: SmallVec::new(),
                            is_variadic: false,
                            has_prototype: false,
                        };
                        (self.unit.types.function(signature), Attributes::default())
                    }
                };
                attributes.traits |= Traits::IMPLICIT;
                let symbol = self.add_symbol(token.name, ty, position, &attributes);
                self.linked.insert(token.name, symbol);
                symbol
            }
        };
        Ok(self.node(ExprKind::Global(symbol), self.unit.symbols[symbol].ty, position))
    }
}
