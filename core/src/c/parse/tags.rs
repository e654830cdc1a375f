//! `struct`, `union` and `enum`.

use super::declarators::Naming;
use super::scopes::{Meaning, Space};
use super::specifiers::{Specifiers, Storage};
use super::{Parser, too_deep};
use crate::c::layout::{Layout, Member, Placement};
use crate::c::operator::wrap;
use crate::c::token::{Keyword, Kind, Punct, Token};
use crate::c::tree::{Attributes, Traits, Wide};
use crate::c::types::{Enum, Int, Length, Record, Ty, TypeKind};
use crate::ir::MAX_DEPTH;
use crate::prelude::*;

fn placement(attributes: &Attributes) -> Placement {
    Placement { is_packed: attributes.traits.contains(Traits::PACKED), align: attributes.align }
}

impl Parser<'_> {
    fn tag(&mut self) -> Result<Option<Token>> {
        if self.sees(Punct::OpenBrace) || self.sees(Punct::Colon) {
            Ok(None)
        } else {
            self.word("a name or `{`").map(Some)
        }
    }

    /// The type that a tag already stands for. A definition, or a declaration of nothing else, looks only in this
    /// scope.
    fn tagged(&self, tag: Option<Token>) -> Option<(Ty, u32)> {
        let is_declared_here = self.sees(Punct::OpenBrace) || self.sees(Punct::Semicolon);
        let binding = self.scopes.find(Space::Tags, tag?.name)?;
        need(!is_declared_here || binding.depth == self.scopes.depth())?;
        if let Meaning::Type(ty) = binding.meaning { Some((ty, binding.position)) } else { None }
    }

    fn add_tagged(&mut self, tag: Option<Token>, kind: TypeKind) -> Ty {
        let ty = self.unit.types.intern(kind);
        if let Some(tag) = tag {
            self.scopes.bind(Space::Tags, tag.name, Meaning::Type(ty), tag.position);
        }
        ty
    }

    fn clash(&self, ty: Ty, what: &str, position: u32, first: u32) -> Box<Diagnostic> {
        Diagnostic::new(Code::Redefined, format_args!("`{}` {what}", self.show(ty)))
            .at(position)
            .also(first, "first declared")
    }

    pub(super) fn record(&mut self, is_union: bool) -> Result<Ty> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let position = self.position();
        let tag = self.tag()?;
        let (ty, first) = self.tagged(tag).unwrap_or_else(|| {
            let name = tag.map(|tag| tag.name);
            let record = Record {
                tag: name,
                alias: None,
                is_union,
                is_transparent: false,
                is_being_defined: false,
                position,
                layout: None,
            };
            let id = self.unit.types.records.push(record);
            (self.add_tagged(tag, TypeKind::Record(id)), position)
        });
        let id = match self.types().kind(ty) {
            TypeKind::Record(id) if self.types().records[id].is_union == is_union => id,
            _ => return Err(self.clash(ty, "already has this tag", position, first)),
        };
        let packing = self.packings[..self.packings.partition_point(|packing| packing.0 <= self.at)]
            .last()
            .and_then(|packing| packing.1);
        if !self.eat(Punct::OpenBrace) {
            return Ok(ty);
        }
        if core::mem::replace(&mut self.unit.types.records[id].is_being_defined, true) {
            return Err(self.clash(ty, "is defined twice", position, first));
        }
        let mut members = Vec::new();
        while !self.sees(Punct::CloseBrace) && self.peek().kind != Kind::End {
            self.recovering(|parser| parser.member_declaration(&mut members));
        }
        self.expect(Punct::CloseBrace)?;
        self.attributes(&mut attributes)?;
        for member in &members[..members.len().saturating_sub(1)] {
            let is_flexible = !is_union && !self.types().is_complete(member.ty);
            ensure!(!is_flexible, Invalid, member.position, "only the last member can be an array without a length");
        }
        let mut layout = self.types().lay_out(&members, is_union, placement(&attributes), packing);
        if layout.depth >= MAX_DEPTH {
            return Err(too_deep(position));
        }
        self.index_members(&mut layout)?;
        let record = &mut self.unit.types.records[id];
        record.layout = Some(layout);
        record.position = position;
        record.is_transparent = is_union && attributes.traits.contains(Traits::TRANSPARENT);
        self.check_size(ty, position)?;
        self.attributed_type(ty, &attributes, position)
    }

    fn index_members(&self, layout: &mut Layout) -> Result {
        for (index, field) in layout.fields.iter().enumerate() {
            let inner = self.types().layout(field.ty).filter(|_| field.name.is_none());
            for &name in field.name.iter().chain(inner.iter().flat_map(|inner| inner.names.keys())) {
                if let Some(first) = layout.names.insert(name, index as u32) {
                    let error = Diagnostic::new(
                        Code::Redefined,
                        format_args!("there are two members called `{}`", self.name(name)),
                    );
                    return Err(error
                        .at(field.position)
                        .also(layout.fields[first as usize].position, "first declared"));
                }
            }
        }
        Ok(())
    }

    fn member_declaration(&mut self, members: &mut Vec<Member>) -> Result {
        while self.eat_keyword(Keyword::Extension) {}
        if self.eat(Punct::Semicolon) {
            return Ok(());
        }
        if self.peek().kind == Kind::Keyword(Keyword::StaticAssert) {
            return self.static_assertion();
        }
        let position = self.position();
        let specifiers = self.specifiers()?;
        ensure!(specifiers.storage == Storage::Automatic, Syntax, position, "a member cannot have a storage class");
        if self.eat(Punct::Semicolon) {
            if self.types().record(specifiers.ty).is_some_and(|record| record.tag.is_none() && record.alias.is_none()) {
                let placement = placement(&specifiers.attributes);
                members.push(Member { name: None, ty: specifiers.ty, position, width: None, placement });
            }
            return Ok(());
        }
        loop {
            members.push(self.member_declarator(&specifiers)?);
            if !self.eat(Punct::Comma) {
                return if self.sees(Punct::CloseBrace) { Ok(()) } else { self.semicolon() };
            }
        }
    }

    fn member_declarator(&mut self, specifiers: &Specifiers) -> Result<Member> {
        let naming = if self.sees(Punct::Colon) { Naming::Forbidden } else { Naming::Required };
        let mut declarator = self.declarator(specifiers, naming)?;
        let (ty, position) = (declarator.ty, declarator.position);
        ensure!(!self.types().is_variable(ty), Unsupported, position, "a member cannot be a variable-length array");
        if !matches!(self.types().kind(ty), TypeKind::Array(_, Length::Unknown)) {
            self.require_complete(ty, position, "this member")?;
        }
        let mut width = None;
        if self.eat(Punct::Colon) {
            let bits = self.integer_constant()?.0;
            self.attributes(&mut declarator.attributes)?;
            ensure!(self.types().is_integer(ty), TypeMismatch, position, "a bit-field must have an integer type");
            let least = i128::from(declarator.name.is_some());
            let most = if ty.is(Ty::BOOL) { 1 } else { self.types().bits(ty) };
            ensure!(
                (least..=most.into()).contains(&bits),
                Invalid,
                position,
                "this bit-field can have {least} to {most} bits"
            );
            width = Some(bits as u8);
        }
        Ok(Member { name: declarator.name, ty, position, width, placement: placement(&declarator.attributes) })
    }

    pub(super) fn enumeration(&mut self) -> Result<Ty> {
        let mut attributes = Attributes::default();
        self.attributes(&mut attributes)?;
        let position = self.position();
        let tag = self.tag()?;
        let mut fixed = None;
        if self.sees(Punct::Colon) && self.starts_specifiers(self.ahead(1)) {
            self.advance();
            let base = self.specifiers()?.ty;
            fixed = self.types().as_int(base);
            ensure!(fixed.is_some(), TypeMismatch, position, "an enum must be based on an integer type");
        }
        let (ty, first) = self.tagged(tag).unwrap_or_else(|| {
            let int = fixed.unwrap_or(Int::UnsignedInt);
            let id = self.unit.types.enums.push(Enum {
                tag: tag.map(|tag| tag.name),
                int,
                is_defined: false,
                enumerators: Vec::new(),
            });
            (self.add_tagged(tag, TypeKind::Enum(id)), position)
        });
        let TypeKind::Enum(id) = self.types().kind(ty) else {
            return Err(self.clash(ty, "already has this tag", position, first));
        };
        if !self.eat(Punct::OpenBrace) {
            return Ok(ty);
        }
        if core::mem::replace(&mut self.unit.types.enums[id].is_defined, true) {
            return Err(self.clash(ty, "is defined twice", position, first));
        }
        let enumerators = self.enumerators(fixed)?;
        self.attributes(&mut attributes)?;
        let values = || enumerators.iter().map(|enumerator| enumerator.1);
        let least = if attributes.traits.contains(Traits::PACKED) { Int::SignedChar } else { Int::Int };
        let is_signed = values().any(|value| value < 0);
        let candidates =
            Int::ALL[least as usize..].iter().filter(|int| int.is_signed(self.config.platform) == is_signed);
        let int = fixed
            .or(candidates.copied().find(|&int| values().all(|value| self.holds(int, value))))
            .unwrap_or(Int::Int128);
        self.unit.types.enums[id].int = int;
        self.unit.types.enums[id].enumerators = enumerators.iter().map(|own| (own.0.name, own.1)).collect();
        for &(name, value) in enumerators.iter().filter(|entry| fixed.is_some() || i32::try_from(entry.1).is_err()) {
            self.scopes.bind(Space::Ordinary, name.name, Meaning::Enumerator(Wide(value), ty), name.position);
        }
        Ok(ty)
    }

    fn holds(&self, int: Int, value: i128) -> bool {
        wrap(value, int.bits(self.config.platform), int.is_signed(self.config.platform)) == value
    }

    fn enumerators(&mut self, fixed: Option<Int>) -> Result<Vec<(Token, i128)>> {
        let mut enumerators: Vec<(Token, i128)> = Vec::new();
        while enumerators.is_empty() || (self.eat(Punct::Comma) && !self.sees(Punct::CloseBrace)) {
            let name = self.word("the name of a constant")?;
            self.attributes(&mut Attributes::default())?;
            let next = enumerators.last().map_or(0, |last| last.1 + 1);
            let value = if self.eat(Punct::Equal) { self.integer_constant()?.0 } else { next };
            let usual = [Int::Int, Int::UnsignedInt, Int::LongLong, Int::UnsignedLongLong];
            let candidates = if fixed.is_some() { fixed.as_slice() } else { &usual };
            let Some(&int) = candidates.iter().find(|&&int| self.holds(int, value)) else {
                bail!(Invalid, name.position, "{value} does not fit this enum's type");
            };
            self.bind_new(name.name, Meaning::Enumerator(Wide(value), Ty::int(int)), name.position)?;
            enumerators.push((name, value));
        }
        self.expect(Punct::CloseBrace)?;
        Ok(enumerators)
    }
}
