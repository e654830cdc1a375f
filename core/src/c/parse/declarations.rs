//! Declarations, in a file or in a block.

use super::Parser;
use super::declarators::{Declarator, Naming};
use super::scopes::{Meaning, Space};
use super::specifiers::{Specifiers, Storage};
use crate::c::token::{Keyword, Kind, Punct};
use crate::c::tree::{
    Attributes, ExprId, ExprKind, InitializerId, Setting, StmtId, StmtKind, Symbol, SymbolId, Traits,
};
use crate::c::types::{Int, Length, Qualifiers, Ty, TypeKind};
use crate::ir::Name;
use crate::prelude::*;

impl Parser<'_> {
    pub(super) fn translation_unit(&mut self) {
        for (name, int) in [("__int128_t", Int::Int128), ("__uint128_t", Int::UnsignedInt128)] {
            if self.config.platform.has_int128 {
                let name = self.unit.names.intern(name.as_bytes());
                self.scopes.bind(Space::Ordinary, name, Meaning::Type(Ty::int(int)), self.position());
            }
        }
        while self.peek().kind != Kind::End {
            self.function = None;
            self.recovering(Self::external_declaration);
        }
        for symbol in self.unit.symbols.keys() {
            if let Err(error) = self.complete_tentative(symbol) {
                self.report(error);
            }
        }
    }

    fn external_declaration(&mut self) -> Result {
        while self.eat_keyword(Keyword::Extension) {}
        let position = self.position();
        if self.eat_keyword(Keyword::Asm) {
            let text = self.parenthesised(Self::string_bytes)?;
            self.unit.assembly.push((text, position));
            return self.semicolon();
        }
        if self.sees(Punct::CloseBrace) {
            bail!(Syntax, position, "this `}}` closes nothing");
        }
        if self.eat(Punct::Semicolon) { Ok(()) } else { self.declaration(&mut Vec::new()) }
    }

    /// Adds to `out` what must happen when control gets there.
    pub(super) fn declaration(&mut self, out: &mut Vec<StmtId>) -> Result {
        if self.peek().kind == Kind::Keyword(Keyword::StaticAssert) {
            return self.static_assertion();
        }
        let mut first = self.at;
        let earlier_lengths = self.lengths.len();
        let specifiers = self.specifiers()?;
        if self.eat(Punct::Semicolon) {
            return Ok(());
        }
        loop {
            let mut declarator = self.declarator(&specifiers, Naming::Required)?;
            let Some(name) = declarator.name else { return Err(self.expected("a name")) };
            if self.starts_definition(&declarator) {
                return self.function_definition(name, declarator, specifiers.storage, first);
            }
            for length in self.lengths.split_off(earlier_lengths) {
                out.push(self.statement_node(StmtKind::Expr(length), first, self.unit[length].position));
            }
            if specifiers.is_inferred {
                declarator.ty = self.inferred_type(&specifiers, &declarator)?;
            }
            if let Some(kind) = self.declare(name, &declarator, &specifiers)? {
                out.push(self.statement_node(kind, first, declarator.position));
            }
            if !self.eat(Punct::Comma) {
                return self.semicolon();
            }
            first = self.at;
        }
    }

    /// Reads the initializer, and leaves it for whoever declares the variable.
    fn inferred_type(&mut self, specifiers: &Specifiers, declarator: &Declarator) -> Result<Ty> {
        let is_plain = declarator.ty == specifiers.ty && self.eat(Punct::Equal);
        ensure!(is_plain, Syntax, declarator.position, "an inferred type needs a plain name and an initializer");
        let value = self.assignment_value()?;
        self.inferred = Some(value);
        Ok(self.unit.types.qualified(self.ty(value).bare(), specifiers.ty.qualifiers))
    }

    fn declare(&mut self, name: Name, declarator: &Declarator, specifiers: &Specifiers) -> Result<Option<StmtKind>> {
        let Declarator { ty, position, .. } = *declarator;
        let is_function = self.types().signature(ty).is_some();
        let is_at_top = self.scopes.depth() == 0;
        ensure!(
            !(is_at_top && specifiers.is_register),
            Unsupported,
            position,
            "a global variable cannot be in a register"
        );
        let storage = if is_at_top && specifiers.is_constexpr { Storage::Static } else { specifiers.storage };
        let symbol = match storage {
            Storage::Typedef => return self.declare_typedef(name, declarator).map(|()| None),
            Storage::Automatic if !is_at_top && !is_function => return self.declare_local(name, declarator).map(Some),
            Storage::Static if !is_at_top && !is_function => {
                let symbol = self.add_symbol(name, ty, position, &declarator.attributes);
                self.unit.symbols[symbol].attributes.traits |= Traits::INTERNAL;
                self.unit.symbols[symbol].owner = self.function.as_ref().map(|function| function.symbol);
                self.bind_new(name, Meaning::Symbol(symbol), position)?;
                symbol
            }
            _ => self.declare_linked(name, declarator, storage)?,
        };
        if is_function {
            return Ok(None);
        }
        ensure!(
            !self.types().is_variable(ty),
            Invalid,
            position,
            "only a local variable can have a length that is not constant"
        );
        if self.inferred.is_some() || self.eat(Punct::Equal) {
            ensure!(
                is_at_top || storage != Storage::Extern,
                Invalid,
                position,
                "an `extern` in a block takes no initializer"
            );
            self.define_variable(symbol, position)?;
        } else if storage != Storage::Extern {
            self.unit.symbols[symbol].attributes.traits |= Traits::TENTATIVE;
        }
        Ok(None)
    }

    fn declare_typedef(&mut self, name: Name, declarator: &Declarator) -> Result {
        let mut ty = declarator.ty;
        ty.align = declarator.attributes.align.or(ty.align);
        if let TypeKind::Record(id) = self.types().kind(ty) {
            let record = &mut self.unit.types.records[id];
            record.alias.get_or_insert(name);
            record.is_transparent |= record.is_union && declarator.attributes.traits.contains(Traits::TRANSPARENT);
        }
        match self.scopes.find_here(Space::Ordinary, name).map(|old| old.meaning) {
            Some(Meaning::Type(old)) if self.types().are_compatible(old, ty) => Ok(()),
            _ => self.bind_new(name, Meaning::Type(ty), declarator.position),
        }
    }

    fn declare_local(&mut self, name: Name, declarator: &Declarator) -> Result<StmtKind> {
        let Declarator { mut ty, position, .. } = *declarator;
        let is_thread_local = declarator.attributes.traits.contains(Traits::THREAD_LOCAL);
        ensure!(!is_thread_local, Invalid, position, "a thread-local variable in a block must be `static`");
        let local = self.add_local(Some(name), ty, position);
        self.unit.locals[local].align = declarator.attributes.align;
        self.bind_new(name, Meaning::Local(local), position)?;
        let mut initializer = None;
        if self.inferred.is_some() || self.eat(Punct::Equal) {
            let (entries, completed) = self.initializer(ty, position)?;
            initializer = Some(entries);
            ty = completed;
            self.unit.locals[local].ty = ty;
            self.unit.locals[local].constant = self.constant_of(ty, entries);
        }
        if !self.types().is_complete(ty) {
            self.require_complete(ty, position, &format!("`{}`", self.name(name)))?;
        }
        for setting in &declarator.attributes.settings {
            if let Setting::Label(register) = *setting {
                self.unit.locals[local].register = Some(register);
            }
            if let Setting::Cleanup(function) = *setting {
                let callee = self.named(function)?;
                let object = self.node(ExprKind::Local(local), ty, position);
                let address = self.address_of(object, position)?;
                self.unit.locals[local].cleanup = Some(self.call(callee, &[address], position)?);
            }
        }
        self.enter_scope_of(local);
        Ok(StmtKind::Declare(local, initializer))
    }

    /// The number that a `const` variable holds.
    pub(super) fn constant_of(&self, ty: Ty, initializer: InitializerId) -> Option<ExprId> {
        need(ty.qualifiers == Qualifiers::CONST && self.types().is_scalar(ty))?;
        let value = self.unit.initializers[initializer].first()?.value;
        self.unit.is_static_constant(value).then_some(value)
    }

    pub(super) fn add_symbol(&mut self, name: Name, ty: Ty, position: u32, attributes: &Attributes) -> SymbolId {
        let attributes = attributes.clone();
        self.unit.symbols.push(Symbol {
            name,
            ty,
            position,
            order: self.at,
            attributes,
            owner: None,
            initializer: None,
            function: None,
        })
    }

    /// Declares a function or a variable that other declarations may name too.
    pub(super) fn declare_linked(&mut self, name: Name, declarator: &Declarator, storage: Storage) -> Result<SymbolId> {
        let Declarator { ty, position, .. } = *declarator;
        let is_plain = |symbol: &Symbol| symbol.function.is_none() && !symbol.is(Traits::INLINE);
        let had_only_prototypes = self.linked.get(&name).is_some_and(|&id| is_plain(&self.unit.symbols[id]));
        let id = match self.linked.get(&name) {
            Some(&id) => {
                self.redeclare(id, declarator, storage)?;
                id
            }
            None => {
                let id = self.add_symbol(name, ty, position, &declarator.attributes);
                self.linked.insert(name, id);
                id
            }
        };
        let is_inline = declarator.attributes.traits.contains(Traits::INLINE);
        let is_gnu = self.is_old() || self.unit.symbols[id].is(Traits::GNU_INLINE);
        // The two dialects give `extern inline` opposite meanings.
        let exports =
            if is_gnu { is_inline && storage != Storage::Extern } else { !is_inline || storage == Storage::Extern };
        let traits = &mut self.unit.symbols[id].attributes.traits;
        traits.set(Traits::GNU_INLINE, is_gnu);
        if is_gnu && had_only_prototypes {
            traits.remove(Traits::EXPORTS_INLINE);
        }
        if exports && self.scopes.depth() == 0 {
            *traits |= Traits::EXPORTS_INLINE;
        }
        if storage == Storage::Static {
            *traits |= Traits::INTERNAL;
        }
        let bound = self.scopes.find_here(Space::Ordinary, name).map(|old| old.meaning);
        if !matches!(bound, Some(Meaning::Symbol(old)) if old == id) {
            self.bind_new(name, Meaning::Symbol(id), position)?;
        }
        Ok(id)
    }

    fn redeclare(&mut self, id: SymbolId, declarator: &Declarator, storage: Storage) -> Result {
        let old = &self.unit.symbols[id];
        let name = self.name(old.name);
        let types = self.types();
        let conflict = |text: String| {
            Err(Diagnostic::new(Code::Redefined, text).at(declarator.position).also(old.position, "declared before"))
        };
        let is_guess = old.is(Traits::IMPLICIT) && types.signature(declarator.ty).is_some();
        if !is_guess && !types.are_compatible(old.ty, declarator.ty) {
            return conflict(format!(
                "`{name}` is `{}` here, but was `{}`",
                self.show(declarator.ty),
                self.show(old.ty)
            ));
        }
        if storage == Storage::Static && !old.is(Traits::INTERNAL | Traits::IMPLICIT | Traits::INLINE) {
            return conflict(format!("`{name}` is `static` here, but was not before"));
        }
        let ty = if is_guess { declarator.ty } else { types.composite(old.ty, declarator.ty) };
        let symbol = &mut self.unit.symbols[id];
        symbol.ty = ty;
        symbol.attributes.traits -= Traits::IMPLICIT;
        symbol.attributes.merge(&declarator.attributes);
        Ok(())
    }

    pub(super) fn defined_twice(&self, symbol: SymbolId, position: u32) -> Box<Diagnostic> {
        let old = &self.unit.symbols[symbol];
        let error = Diagnostic::new(Code::Redefined, format_args!("`{}` is defined twice", self.name(old.name)));
        error.at(position).also(old.position, "first defined")
    }

    pub(super) fn define_variable(&mut self, id: SymbolId, position: u32) -> Result {
        if self.unit.symbols[id].initializer.is_some() {
            return Err(self.defined_twice(id, position));
        }
        let declared = self.unit.symbols[id].ty;
        let (initializer, ty) = self.as_constant(|parser| parser.initializer(declared, position))?;
        if let Some(entry) = self.unit.initializers[initializer].iter().find(|entry| !self.is_static_entry(entry)) {
            let error = Diagnostic::new(Code::Invalid, "a global or `static` variable must start with a constant");
            return Err(error.at(self.unit[entry.value].position).help("assign this value inside a function instead"));
        }
        let symbol = &mut self.unit.symbols[id];
        symbol.ty = ty;
        symbol.position = position;
        symbol.initializer = Some(initializer);
        Ok(())
    }

    /// At the end of the file, a variable that was never given a value is zero, and an array without a length has one.
    fn complete_tentative(&mut self, id: SymbolId) -> Result {
        let Symbol { mut ty, position, name, .. } = self.unit.symbols[id];
        if !self.unit.symbols[id].is(Traits::TENTATIVE) {
            return Ok(());
        }
        if let TypeKind::Array(element, Length::Unknown) = self.types().kind(ty) {
            ty = self.array_of(element, Length::Fixed(1), position)?;
            self.unit.symbols[id].ty = ty;
        }
        self.require_complete(ty, position, &format!("`{}`", self.name(name)))
    }

    pub(super) fn static_assertion(&mut self) -> Result {
        let position = self.advance().position;
        let (value, message) = self.parenthesised(|parser| {
            let value = parser.integer_constant()?.0;
            Ok((value, if parser.eat(Punct::Comma) { parser.string_bytes()? } else { b"no message".to_vec() }))
        })?;
        ensure!(value != 0, Invalid, position, "this static assertion fails: {}", String::from_utf8_lossy(&message));
        self.semicolon()
    }
}
