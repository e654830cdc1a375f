//! Function definitions, with prototypes or in the old style.

use super::Parser;
use super::declarators::{Declarator, Naming, Parameters};
use super::scopes::Meaning;
use super::specifiers::Storage;
use crate::c::token::Punct;
use crate::c::tree::{Function, LocalId, StmtKind, SymbolId, Traits};
use crate::c::types::{Signature, Ty};
use crate::ir::Name;
use crate::prelude::*;

pub struct OpenFunction {
    pub symbol: SymbolId,
    pub result: Ty,
    pub is_variadic: bool,
}

impl Parser<'_> {
    pub(super) fn starts_definition(&self, declarator: &Declarator) -> bool {
        let Some(parameters) = &declarator.parameters else { return false };
        let is_old_style = !parameters.has_prototype && !parameters.locals.is_empty();
        self.sees(Punct::OpenBrace) || (is_old_style && self.starts_specifiers(self.peek()))
    }

    /// `first` is the index of its first token.
    pub(super) fn function_definition(
        &mut self,
        name: Name,
        mut declarator: Declarator,
        storage: Storage,
        first: usize,
    ) -> Result {
        let position = declarator.position;
        if self.scopes.depth() > 0 {
            let error = Diagnostic::new(Code::Unsupported, "nested functions are not supported").at(position);
            return Err(error.help("move it out of the function around it, or add the `}` that is missing before it"));
        }
        ensure!(storage != Storage::Typedef, Syntax, position, "a typedef cannot have a body");
        let mut parameters = declarator.parameters.take().unwrap_or_default();
        let result = self.types().signature(declarator.ty).map_or(Ty::INT, |signature| signature.result);
        if !parameters.has_prototype {
            self.old_style_declarations(&mut parameters)?;
            declarator.ty = self.earlier_prototype(name, result, &parameters).unwrap_or(declarator.ty);
        }
        if let Some(&earlier) = self.linked.get(&name) {
            self.allow_definition(earlier, position)?;
        }
        let symbol = self.declare_linked(name, &declarator, storage)?;
        if !result.is(Ty::VOID) {
            self.require_complete(result, position, "the result")?;
        }
        self.unit.symbols[symbol].position = position;
        self.unit.symbols[symbol].order = first;
        if !declarator.attributes.traits.contains(Traits::INLINE) && self.unit.symbols[symbol].is(Traits::GNU_INLINE) {
            self.unit.symbols[symbol].attributes.traits |= Traits::EXPORTS_INLINE;
        }

        self.scopes.open();
        let params = self.bind_parameters(&parameters.locals, declarator.ty)?;
        self.function = Some(OpenFunction { symbol, result, is_variadic: parameters.is_variadic });
        self.jumps = Default::default();
        let first_label = self.unit.labels.len();
        let mut items = Vec::new();
        for length in parameters.lengths {
            items.push(self.statement_node(StmtKind::Expr(length), first, self.unit[length].position));
        }
        let open = self.at;
        self.block_items(&mut items)?;
        let body = self.statement_node(StmtKind::Block(items), open, self.unit.tokens[open].position);
        self.scopes.close();
        self.function = None;
        self.check_jumps(first_label);
        let labels = first_label..self.unit.labels.len();
        let is_in_system_header = self.is_in_system_header(position);
        let function = Function { params, body, labels, tokens: first..self.at, is_in_system_header };
        self.unit.symbols[symbol].function = Some(Box::new(function));
        Ok(())
    }

    /// GNU's `extern inline` is only a copy for inlining, and the true definition may follow it.
    fn allow_definition(&mut self, earlier: SymbolId, position: u32) -> Result {
        let symbol = &self.unit.symbols[earlier];
        let is_copy = symbol.is(Traits::GNU_INLINE)
            && symbol.is(Traits::INLINE)
            && !symbol.is(Traits::EXPORTS_INLINE | Traits::INTERNAL);
        if symbol.function.is_some() && !is_copy { Err(self.defined_twice(earlier, position)) } else { Ok(()) }
    }

    fn earlier_prototype(&self, name: Name, result: Ty, parameters: &Parameters) -> Option<Ty> {
        let earlier = self.unit.symbols[*self.linked.get(&name)?].ty;
        let signature = self.types().signature(earlier)?;
        let fits = |(&param, &local): (&Ty, &LocalId)| {
            let own = self.unit.locals[local].ty;
            self.types().are_alike(param, own) || self.types().are_alike(param, self.types().passed_unnamed(own))
        };
        need(signature.has_prototype && signature.params.len() == parameters.locals.len())?;
        need(
            self.types().are_alike(signature.result, result)
                && signature.params.iter().zip(&parameters.locals).all(fits),
        )?;
        Some(earlier)
    }

    fn old_style_declarations(&mut self, parameters: &mut Parameters) -> Result {
        self.scopes.open();
        while !self.sees(Punct::OpenBrace) {
            let specifiers = self.specifiers()?;
            loop {
                let declarator = self.declarator(&specifiers, Naming::Required)?;
                let local = parameters.locals.iter().find(|&&local| self.unit.locals[local].name == declarator.name);
                let Some((&local, name)) = local.zip(declarator.name) else {
                    bail!(Undefined, declarator.position, "the function has no parameter of this name");
                };
                self.unit.locals[local].ty = self.parameter_type(&declarator)?;
                self.bind_new(name, Meaning::Local(local), declarator.position)?;
                if !self.eat(Punct::Comma) {
                    break;
                }
            }
            self.semicolon()?;
        }
        self.scopes.close();
        parameters.lengths = core::mem::take(&mut self.lengths);
        Ok(())
    }

    fn bind_parameters(&mut self, locals: &[LocalId], function_type: Ty) -> Result<Vec<(LocalId, Ty)>> {
        let prototype =
            self.types().signature(function_type).map(|Signature { params, .. }| params.clone()).unwrap_or_default();
        let mut params = Vec::new();
        for (index, &local) in locals.iter().enumerate() {
            let crate::c::tree::Local { name, ty, position, .. } = self.unit.locals[local];
            self.require_complete(ty, position, "this parameter")?;
            if let Some(name) = name {
                self.bind_new(name, Meaning::Local(local), position)?;
            }
            params
                .push((local, prototype.get(index).copied().unwrap_or_else(|| self.types().passed_unnamed(ty.bare()))));
        }
        Ok(params)
    }
}
