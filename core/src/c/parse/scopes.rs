//! What each name means here. A name's innermost binding is found by index; leaving a scope puts back the ones it hid.

use super::Parser;
use crate::c::token::{Kind, Token};
use crate::c::tree::{LocalId, SymbolId, Wide};
use crate::c::types::Ty;
use crate::ir::Name;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub enum Meaning {
    Local(LocalId),
    Symbol(SymbolId),
    Type(Ty),
    Enumerator(Wide, Ty),
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub meaning: Meaning,
    /// 0 at file scope.
    pub depth: u32,
    pub position: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Ordinary,
    Tags,
}

#[derive(Default)]
pub struct Scopes {
    /// For each space, by name.
    bindings: [Vec<Option<Binding>>; 2],
    hidden: Vec<(Space, Name, Option<Binding>)>,
    /// For each open scope, where its part of `hidden` starts.
    starts: Vec<usize>,
}

impl Scopes {
    pub fn depth(&self) -> u32 {
        self.starts.len() as u32
    }

    pub fn open(&mut self) {
        self.starts.push(self.hidden.len());
    }

    pub fn close(&mut self) {
        let start = self.starts.pop().unwrap_or(0);
        for (space, name, binding) in self.hidden.drain(start..).rev() {
            self.bindings[space as usize][name.index()] = binding;
        }
    }

    #[inline]
    pub fn find(&self, space: Space, name: Name) -> Option<Binding> {
        *self.bindings[space as usize].get(name.index())?
    }

    pub fn find_here(&self, space: Space, name: Name) -> Option<Binding> {
        self.find(space, name).filter(|binding| binding.depth == self.depth())
    }

    pub fn bind(&mut self, space: Space, name: Name, meaning: Meaning, position: u32) {
        let depth = self.depth();
        let bindings = &mut self.bindings[space as usize];
        if bindings.len() <= name.index() {
            bindings.resize(name.index() + 1, None);
        }
        let old = bindings[name.index()].replace(Binding { meaning, depth, position });
        if depth > 0 {
            self.hidden.push((space, name, old));
        }
    }

    /// The ordinary names in scope, the latest first.
    pub fn visible(&self) -> impl Iterator<Item = Name> {
        let bindings = self.bindings[Space::Ordinary as usize].iter().enumerate().rev();
        bindings.filter(|(_, binding)| binding.is_some()).map(|(index, _)| Name::new(index))
    }
}

impl Parser<'_> {
    #[inline]
    pub(super) fn typedef_of(&self, token: Token) -> Option<Ty> {
        need(token.kind == Kind::Word)?;
        if let Meaning::Type(ty) = self.scopes.find(Space::Ordinary, token.name)?.meaning { Some(ty) } else { None }
    }

    /// Binds a name that this scope must not have yet.
    pub(super) fn bind_new(&mut self, name: Name, meaning: Meaning, position: u32) -> Result {
        if let Some(old) = self.scopes.find_here(Space::Ordinary, name) {
            let text = format!("`{}` is declared twice in one scope", self.name(name));
            return Err(Diagnostic::new(Code::Redefined, text).at(position).also(old.position, "first declared"));
        }
        self.scopes.bind(Space::Ordinary, name, meaning, position);
        Ok(())
    }
}
