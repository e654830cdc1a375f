//! Declarators: the stars, brackets and parameter lists around a name, which build its type from the inside out.

use super::scopes::Meaning;
use super::specifiers::{Specifiers, Storage, qualifier};
use super::{Parser, too_deep};
use crate::c::MAX_NESTING;
use crate::c::token::{Keyword, Kind, Punct};
use crate::c::tree::{Attributes, ExprId, ExprKind, Local, LocalId, Setting};
use crate::c::types::{Length, Qualifiers, Signature, Ty, TypeKind};
use crate::ir::Name;
use crate::prelude::*;

/// How many types it may take to write one out.
const MAX_TYPE_WEIGHT: u32 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Required,
    Optional,
    Forbidden,
}

#[derive(Default)]
pub struct Parameters {
    pub locals: Vec<LocalId>,
    /// The assignments of the lengths of their variable arrays.
    pub lengths: Vec<ExprId>,
    pub is_variadic: bool,
    pub has_prototype: bool,
}

pub struct Declarator {
    pub name: Option<Name>,
    pub position: u32,
    pub ty: Ty,
    /// With those of the specifiers.
    pub attributes: Attributes,
    /// If it declares a function by a list of its own.
    pub parameters: Option<Parameters>,
    /// What stands in the brackets of an array parameter.
    bracketed: Qualifiers,
}

enum Derivation {
    Pointer(Qualifiers),
    Array(Length, Qualifiers),
    Function(Parameters),
}

type Derivations = SmallVec<[Derivation; 2]>;

impl Parser<'_> {
    pub(super) fn type_name(&mut self) -> Result<Ty> {
        if !self.starts_specifiers(self.peek()) {
            return Err(if self.peek().kind == Kind::Word {
                self.unknown(self.peek(), "is not the name of a type")
            } else {
                self.expected("a type")
            });
        }
        let specifiers = self.specifiers()?;
        Ok(self.declarator(&specifiers, Naming::Forbidden)?.ty)
    }

    pub(super) fn declarator(&mut self, specifiers: &Specifiers, naming: Naming) -> Result<Declarator> {
        let mut declarator = Declarator {
            name: None,
            position: self.position(),
            ty: specifiers.ty,
            attributes: specifiers.attributes.clone(),
            parameters: None,
            bracketed: Qualifiers::empty(),
        };
        let mut derivations = Derivations::new();
        self.derivations(&mut declarator, naming, &mut derivations)?;
        if naming == Naming::Required && self.eat_keyword(Keyword::Asm) {
            let label = self.parenthesised(Self::string_name)?;
            declarator.attributes.settings.push(Setting::Label(label));
        }
        self.attributes(&mut declarator.attributes)?;
        declarator.ty = self.attributed_type(declarator.ty, &declarator.attributes, declarator.position)?;
        for derivation in derivations.into_iter().rev() {
            self.derive(&mut declarator, derivation)?;
        }
        Ok(declarator)
    }

    fn qualifiers(&mut self, attributes: &mut Attributes) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers::empty();
        loop {
            self.attributes(attributes)?;
            let Some(more) = qualifier(self.peek()) else { return Ok(qualifiers) };
            qualifiers |= more;
            self.advance();
        }
    }

    /// Appends them in the order in which the type is read aloud, starting at the name.
    fn derivations(&mut self, declarator: &mut Declarator, naming: Naming, out: &mut Derivations) -> Result {
        let mut pointers: SmallVec<[Qualifiers; 4]> = SmallVec::new();
        self.attributes(&mut declarator.attributes)?;
        while self.eat(Punct::Star) {
            pointers.push(self.qualifiers(&mut declarator.attributes)?);
        }
        if self.sees(Punct::OpenParen) && (naming == Naming::Required || self.opens_declarator()) {
            self.parenthesised(|parser| parser.derivations(declarator, naming, out))?;
        } else if naming == Naming::Required || (naming == Naming::Optional && self.peek().kind == Kind::Word) {
            let name = self.word("a name")?;
            declarator.name = Some(name.name);
            declarator.position = name.position;
        }
        loop {
            if self.sees_attribute() && self.sees(Punct::OpenBracket) {
                self.attributes(&mut declarator.attributes)?;
            } else if self.eat(Punct::OpenBracket) {
                out.push(self.nested(Self::array_length)?);
            } else if self.sees(Punct::OpenParen) {
                out.push(Derivation::Function(self.parenthesised(Self::parameters)?));
            } else {
                out.extend(pointers.into_iter().rev().map(Derivation::Pointer));
                return Ok(());
            }
        }
    }

    /// Whether the `(` that comes next holds a declarator, and not parameters.
    fn opens_declarator(&self) -> bool {
        let mut next = self.at + 1;
        while self.unit.tokens[next].kind == Kind::Keyword(Keyword::Attribute) {
            next = self.after_brackets(next + 1);
        }
        let token = self.unit.tokens[next];
        !(token.is(Punct::CloseParen) || token.is(Punct::Ellipsis) || self.starts_specifiers(token))
    }

    fn array_length(&mut self) -> Result<Derivation> {
        self.eat_keyword(Keyword::Static);
        let qualifiers = self.qualifiers(&mut Attributes::default())?;
        self.eat_keyword(Keyword::Static);
        let position = self.position();
        let size_type = self.types().size_type();
        let length = if self.sees(Punct::CloseBracket) {
            Length::Unknown
        } else if self.sees(Punct::Star) && self.ahead(1).is(Punct::CloseBracket) {
            self.advance();
            Length::Variable(self.add_local(None, size_type, position))
        } else {
            let length = self.as_constant(Self::assignment_value)?;
            let ty = self.ty(length);
            ensure!(self.types().is_integer(ty), TypeMismatch, position, "an array's length must be a whole number");
            match self.unit.as_integer(length) {
                Some(length) if length < 0 => bail!(Invalid, position, "an array's length cannot be negative"),
                Some(length) => Length::Fixed(u64::try_from(length).unwrap_or(u64::MAX)),
                None => {
                    let is_inside = self.scopes.depth() > 0;
                    ensure!(is_inside, Invalid, position, "outside a function, an array's length must be a constant");
                    let holder = self.add_local(None, size_type, position);
                    let target = self.node(ExprKind::Local(holder), size_type, position);
                    let length = self.convert(length, size_type, crate::c::tree::Why::Index);
                    let assignment = self.node(ExprKind::Assign(target, length), size_type, position);
                    self.lengths.push(assignment);
                    Length::Variable(holder)
                }
            }
        };
        self.expect(Punct::CloseBracket)?;
        Ok(Derivation::Array(length, qualifiers))
    }

    pub(super) fn add_local(&mut self, name: Option<Name>, ty: Ty, position: u32) -> LocalId {
        self.unit.locals.push(Local {
            name,
            ty,
            position,
            align: None,
            register: None,
            cleanup: None,
            is_confined: false,
            constant: None,
        })
    }

    fn parameters(&mut self) -> Result<Parameters> {
        let mut parameters = Parameters { has_prototype: true, ..Parameters::default() };
        let first = self.peek();
        let is_lone = self.ahead(1).is(Punct::CloseParen);
        if first.is(Punct::CloseParen) {
            parameters.has_prototype = self.config.dialect.year >= 2023;
        } else if is_lone && (first.kind == Kind::Keyword(Keyword::Void) || self.typedef_of(first) == Some(Ty::VOID)) {
            self.advance();
        } else if first.kind == Kind::Word
            && self.typedef_of(first).is_none()
            && (is_lone || self.ahead(1).is(Punct::Comma))
        {
            parameters.has_prototype = false;
            while parameters.locals.is_empty() || self.eat(Punct::Comma) {
                let name = self.word("the name of a parameter")?;
                parameters.locals.push(self.add_local(Some(name.name), Ty::INT, name.position));
            }
        } else {
            let earlier = self.lengths.len();
            self.scopes.open();
            while !parameters.is_variadic && (parameters.locals.is_empty() || self.eat(Punct::Comma)) {
                parameters.is_variadic = self.eat(Punct::Ellipsis);
                if !parameters.is_variadic {
                    parameters.locals.push(self.parameter()?);
                }
            }
            self.scopes.close();
            parameters.lengths = self.lengths.split_off(earlier);
        }
        Ok(parameters)
    }

    fn parameter(&mut self) -> Result<LocalId> {
        let specifiers = self.specifiers()?;
        let declarator = self.declarator(&specifiers, Naming::Optional)?;
        let position = declarator.position;
        ensure!(specifiers.storage == Storage::Automatic, Syntax, position, "a parameter cannot have a storage class");
        let ty = self.parameter_type(&declarator)?;
        let local = self.add_local(declarator.name, ty, position);
        if let Some(name) = declarator.name {
            self.bind_new(name, Meaning::Local(local), position)?;
        }
        Ok(local)
    }

    /// An array or a function is passed as a pointer to it.
    pub(super) fn parameter_type(&mut self, declarator: &Declarator) -> Result<Ty> {
        let types = &mut self.unit.types;
        Ok(match types.kind(declarator.ty) {
            TypeKind::Array(element, _) => {
                let pointer = types.pointer_to(element);
                types.qualified(pointer, declarator.bracketed)
            }
            TypeKind::Function(_) => types.pointer_to(declarator.ty),
            TypeKind::Void => bail!(TypeMismatch, declarator.position, "a parameter cannot be `void`"),
            _ => declarator.ty,
        })
    }

    fn derive(&mut self, declarator: &mut Declarator, derivation: Derivation) -> Result {
        let Declarator { ty: inner, position, .. } = *declarator;
        declarator.parameters = None;
        declarator.ty = match derivation {
            Derivation::Pointer(qualifiers) => {
                let pointer = self.unit.types.pointer_to(inner);
                self.unit.types.qualified(pointer, qualifiers)
            }
            Derivation::Array(length, qualifiers) => {
                declarator.bracketed = qualifiers;
                self.array_of(inner, length, position)?
            }
            Derivation::Function(parameters) => {
                let is_returnable = !matches!(self.types().kind(inner), TypeKind::Array(..) | TypeKind::Function(_));
                ensure!(is_returnable, TypeMismatch, position, "a function cannot return `{}`", self.show(inner));
                let Parameters { is_variadic, has_prototype, .. } = parameters;
                let typed = parameters.locals.iter().filter(|_| has_prototype);
                let params = typed.map(|&local| self.unit.locals[local].ty.bare()).collect();
                declarator.parameters = Some(parameters);
                self.unit.types.function(Signature { result: inner.bare(), params, is_variadic, has_prototype })
            }
        };
        let (depth, weight) = self.types().extent(declarator.ty);
        ensure!(weight <= MAX_TYPE_WEIGHT, Limit, position, "this type is made of over {MAX_TYPE_WEIGHT} others");
        if depth > MAX_NESTING { Err(too_deep(position)) } else { Ok(()) }
    }

    pub(super) fn array_of(&mut self, element: Ty, length: Length, position: u32) -> Result<Ty> {
        self.require_complete(element, position, "an array's element")?;
        let array = self.unit.types.intern(TypeKind::Array(element, length));
        self.check_size(array, position)?;
        Ok(array)
    }

    pub(super) fn check_size(&self, ty: Ty, position: u32) -> Result {
        let most = low_mask((8 * self.config.platform.pointer_bytes as u32).min(61));
        let fits = self.types().size(ty).is_none_or(|size| size <= most);
        ensure!(fits, Invalid, position, "this type is larger than the address space");
        Ok(())
    }

    /// `what` is the thing that has the type.
    pub(super) fn require_complete(&self, ty: Ty, position: u32, what: &str) -> Result {
        match self.types().kind(ty) {
            _ if self.types().is_complete(ty) => Ok(()),
            TypeKind::Refused(name) => bail!(Unsupported, position, "`{name}` is not supported"),
            TypeKind::Record(_) => {
                bail!(Undefined, position, "{what} has the type `{}`, which is not defined here", self.show(ty))
            }
            _ => bail!(TypeMismatch, position, "{what} has the type `{}`, which has no size", self.show(ty)),
        }
    }
}
