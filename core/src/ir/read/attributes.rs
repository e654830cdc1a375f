//! Attribute lists and calling conventions.

use super::*;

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
            _ if kind <= Attr::SRet => Attribute::Type(kind, self.parenthesised(Self::ty)?),
            Attr::Align | Attr::AlignStack if has_arguments => {
                Attribute::Number(kind, self.parenthesised(Self::alignment)?.bytes())
            }
            Attr::Align | Attr::AlignStack => {
                if place == Place::Group {
                    self.eat(b'=');
                }
                Attribute::Number(kind, self.alignment()?.bytes())
            }
            _ if kind <= Attr::DereferenceableOrNull => Attribute::Number(kind, self.parenthesised(Self::unsigned)?),
            _ if kind <= Attr::VScaleRange || kind <= Attr::DeadOnReturn && has_arguments => {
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

    /// A parameter's or argument's type and attributes.
    pub fn attributed_type(&mut self) -> Result<(Type, AttrSet)> {
        let start = self.at;
        let ty = self.parameter_type()?;
        let end = self.at;
        let mut set = self.attributes(Place::Value)?;
        while let Some(kind) = self.module.attr_sets[set].iter().find_map(|attribute| match attribute {
            Attribute::Bare(kind) if *kind <= Attr::SRet => Some(*kind),
            _ => None,
        }) {
            // Reads the typed pointer again, stopping short of its last star.
            let Some(star) = memchr::memrchr(b'*', &self.text[start..end]) else {
                bail!(Syntax, end as u32, "`{kind}` needs a type, as in `{kind}(i32)`");
            };
            let (text, resume) = (self.text, self.at);
            (self.text, self.at) = (&text[..start + star], start);
            let pointee = self.ty();
            (self.text, self.at) = (text, resume);
            set = self.module.with_attr(set, Attribute::Type(kind, pointee?));
        }
        Ok((ty, set))
    }

    /// `None` is the C convention.
    pub fn calling_convention(&mut self) -> Result<Option<Name>> {
        let (start, word) = (self.at, self.word());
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
        let members = [&*self.module.attr_sets[earlier], &*self.module.attr_sets[set]].concat();
        let set = self.module.attr_sets.intern_slice(&members);
        self.module.attr_groups.insert(number, set);
        Ok(())
    }
}
