//! Attribute lists and calling conventions.

use super::Reader;
use crate::ir::effects::{FloatClasses, MemoryAccess, MemoryEffects, MemoryKind};
use crate::ir::{Attr, AttrSet, Attribute, Name, Type, Value};
use crate::prelude::*;

/// Where a list stands, which decides what can be in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Value,
    /// After a signature, where `align` is the function's own.
    Function,
    Group,
}

const CONVENTION_PREFIXES: &[&str] = &["amdgpu_", "ptx_", "spir_", "aarch64_", "riscv_", "cheriot_", "hhvm"];

impl Reader<'_, '_> {
    #[inline]
    pub fn attributes(&mut self, place: Place) -> Result<AttrSet> {
        if matches!(self.peek(), b'a'..=b'z' | b'"' | b'#') {
            self.attribute_list(place)
        } else {
            Ok(AttrSet::default())
        }
    }

    fn attribute_list(&mut self, place: Place) -> Result<AttrSet> {
        let mut members: SmallVec<[Attribute; 8]> = SmallVec::new();
        while let Some(attribute) = self.attribute(place)? {
            members.push(attribute);
        }
        Ok(if members.is_empty() { AttrSet::default() } else { self.module.attr_sets.intern_slice(&members) })
    }

    fn attribute(&mut self, place: Place) -> Result<Option<Attribute>> {
        if self.peek() == b'#' && place == Place::Function && self.byte(self.at + 1).is_ascii_digit() {
            self.at += 1;
            return Ok(Some(Attribute::Group(self.unsigned()?)));
        }
        if self.peek() == b'"' && !self.at_label() {
            let key = self.interned_string()?;
            let value = if self.eat(b'=') { self.interned_string()? } else { self.module.names.intern(&[]) };
            return Ok(Some(Attribute::String(key, value)));
        }
        let known = |word: &[u8]| Attr::from_word(word).filter(|&kind| kind != Attr::Align || place != Place::Function);
        let Some(kind) = self.keyword(known) else { return Ok(None) };
        let has_arguments = self.peek() == b'(';
        Ok(Some(match kind {
            // Before LLVM 12 the type was left to the pointer; see `attributed_type`.
            Attr::ByVal | Attr::SRet | Attr::InAlloca if !has_arguments => Attribute::Bare(kind),
            _ if kind.takes_type() => Attribute::Type(kind, self.parenthesised(Self::ty)?),
            Attr::Align | Attr::AlignStack if has_arguments => {
                Attribute::Number(kind, self.parenthesised(Self::alignment)?.bytes())
            }
            Attr::Align | Attr::AlignStack => {
                if place == Place::Group {
                    self.eat(b'=');
                }
                Attribute::Number(kind, self.alignment()?.bytes())
            }
            Attr::Dereferenceable | Attr::DereferenceableOrNull => {
                Attribute::Number(kind, self.parenthesised(Self::unsigned)?)
            }
            Attr::UwTable | Attr::DeadOnReturn if !has_arguments => Attribute::Bare(kind),
            Attr::Memory => Attribute::Memory(self.memory_effects()?),
            Attr::Range => self.parenthesised(Self::range)?,
            Attr::AllocSize => self.parenthesised(Self::allocation_size)?,
            Attr::NoFpClass => Attribute::NoFpClass(self.parenthesised(Self::float_classes)?),
            Attr::AllocKind
            | Attr::Captures
            | Attr::Initializes
            | Attr::VScaleRange
            | Attr::UwTable
            | Attr::DeadOnReturn => {
                let start = self.at;
                self.skip_brackets(b'(', b')')?;
                let inside = &self.text[start + 1..self.at];
                let inside = &inside[..memchr::memchr(b';', inside).unwrap_or(inside.len())];
                let inside = &inside[..memchr::memrchr(b')', inside).unwrap_or(inside.len())];
                Attribute::Text(kind, self.module.names.intern(inside))
            }
            _ => Attribute::Bare(kind),
        }))
    }

    /// `(read, argmem: readwrite)`
    fn memory_effects(&mut self) -> Result<MemoryEffects> {
        let mut effects = MemoryEffects::everywhere(MemoryAccess::None);
        self.expect(b'(')?;
        self.separated(b')', |reader| {
            let kind = MemoryKind::from_word(reader.word());
            if let Some(kind) = kind {
                reader.advance(kind.word().len());
                reader.expect(b':')?;
            }
            let access = reader.expect_keyword(MemoryAccess::from_word, "`none`, `read`, `write` or `readwrite`")?;
            match kind {
                Some(kind) => effects.set(kind, access),
                None => effects = MemoryEffects::everywhere(access),
            }
            Ok(())
        })?;
        Ok(effects)
    }

    fn range(&mut self) -> Result<Attribute> {
        let position = self.position();
        let ty = self.ty()?;
        ensure!(self.module.types.is_int(ty), Invalid, position, "a `range` needs an integer type");
        let least = self.bound(ty)?;
        self.expect(b',')?;
        Ok(Attribute::Range(least, self.bound(ty)?))
    }

    fn bound(&mut self, ty: Type) -> Result<Value> {
        if !matches!(self.peek(), b'-' | b'0'..=b'9' | b'u' | b's') || self.at_word("undef") {
            return Err(self.expected("an integer"));
        }
        self.constant(ty)
    }

    fn allocation_size(&mut self) -> Result<Attribute> {
        let size = self.unsigned()?;
        let count = if self.eat(b',') { Some(self.unsigned()?) } else { None };
        Ok(Attribute::AllocSize(size, count))
    }

    /// Their names, or their bits as a number.
    fn float_classes(&mut self) -> Result<FloatClasses> {
        let position = self.position();
        let mut bits = if self.peek().is_ascii_digit() { self.unsigned()? } else { 0 };
        while let Some(FloatClasses(more)) = self.keyword(FloatClasses::from_word) {
            bits |= more;
        }
        let is_valid = bits != 0 && FloatClasses::ALL.contains(FloatClasses(bits));
        ensure!(is_valid, Syntax, position, "expected a class of floats, such as `nan` or `inf`");
        Ok(FloatClasses(bits))
    }

    /// A parameter's or argument's type and attributes. One that assembly takes as memory needs an `elementtype`.
    pub fn attributed_type(&mut self, is_memory_operand: bool) -> Result<(Type, AttrSet)> {
        let start = self.at;
        let ty = self.parameter_type()?;
        let end = self.at;
        let mut set = self.attributes(Place::Value)?;
        if is_memory_operand && !self.module.has_attr(set, Attr::ElementType) {
            set = self.module.with_attr(set, Attribute::Bare(Attr::ElementType));
        }
        while let Some(kind) = self.module.attr_sets[set].iter().find_map(|attribute| match attribute {
            Attribute::Bare(kind) if kind.takes_type() => Some(*kind),
            _ => None,
        }) {
            // Reads the typed pointer again, stopping short of its last star.
            let Some(star) = memchr::memrchr(b'*', &self.text[start..end]) else {
                bail!(Syntax, end as u32, "`{kind}` needs a type, as in `{kind}(i32)`");
            };
            let text = self.text;
            let resume = self.at;
            self.text = &text[..start + star];
            self.at = start;
            let pointee = self.ty();
            self.text = text;
            self.at = resume;
            set = self.module.with_attr(set, Attribute::Type(kind, pointee?));
        }
        Ok((ty, set))
    }

    /// `None` is the C convention.
    pub fn calling_convention(&mut self) -> Result<Option<Name>> {
        let start = self.at;
        let word = self.word();
        if let [b'c', b'c'] | [b'c', b'c', b'0'..=b'9', ..] = word {
            self.advance(2);
            let number: u32 = self.unsigned()?;
            return Ok((number != 0).then(|| self.module.names.intern(format!("cc{number}").as_bytes())));
        }
        let has_prefix = || CONVENTION_PREFIXES.iter().any(|prefix| word.starts_with(prefix.as_bytes()));
        if !(word.ends_with(b"cc") || word.len() > 5 && has_prefix()) {
            return Ok(None);
        }
        self.advance(word.len());
        if word == b"riscv_vls_cc" {
            self.skip_brackets(b'(', b')')?;
        }
        Ok((word != b"ccc").then(|| self.text_since(start)))
    }

    /// `attributes #0 = { ... }`
    pub fn attribute_group(&mut self) -> Result {
        self.expect(b'#')?;
        let number = self.unsigned()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        let set = self.attributes(Place::Group)?;
        if !self.eat(b'}') {
            return Err(self.expected("an attribute or `}`"));
        }
        // Definitions of one group add up.
        let earlier = self.module.attr_groups.get(&number).copied().unwrap_or_default();
        let members = [&self.module.attr_sets[earlier], &self.module.attr_sets[set]].concat();
        let set = self.module.attr_sets.intern_slice(&members);
        self.module.attr_groups.insert(number, set);
        Ok(())
    }
}
