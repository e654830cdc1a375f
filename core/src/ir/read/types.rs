//! Types. Typed pointers are read as `ptr`.

use super::Reader;
use crate::ir::{FloatKind, Type, TypeKind};
use crate::prelude::*;

const MAX_INT_BITS: u32 = 1 << 23;

impl Reader<'_, '_> {
    /// Any type but `void`.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let position = self.position();
        let ty = self.type_or_void()?;
        ensure!(ty != Type::VOID, Invalid, position, "`void` is only allowed as a function's result");
        Ok(ty)
    }

    #[inline]
    pub fn type_or_void(&mut self) -> Result<Type> {
        // Most types in a file are one of these, followed by an operand.
        let (ty, length) = match self.rest() {
            [b'p', b't', b'r', b' ' | b',', ..] => (Type::PTR, 3),
            [b'i', b'3', b'2', b' ' | b',', ..] => (Type::I32, 3),
            [b'i', b'6', b'4', b' ' | b',', ..] => (Type::I64, 3),
            [b'i', b'8', b' ' | b',', ..] => (Type::I8, 2),
            [b'i', b'1', b' ' | b',', ..] => (Type::I1, 2),
            _ => return self.nested(Self::uncommon_type),
        };
        self.advance(length);
        if matches!(self.peek(), b'*' | b'(' | b'a') { self.type_suffixes(ty, ty == Type::PTR) } else { Ok(ty) }
    }

    fn uncommon_type(&mut self) -> Result<Type> {
        let is_opaque_pointer = self.at_word("ptr");
        let kind = match self.peek() {
            b'%' => {
                let named = self.named_type()?;
                return self.type_suffixes(named, false);
            }
            b'{' => self.struct_type(false)?,
            b'[' => self.array_type()?,
            b'<' => self.angled_type()?,
            _ if self.eat_word("target") => self.target_type()?,
            _ => self.word_type()?,
        };
        let ty = self.module.types.intern(kind);
        self.type_suffixes(ty, is_opaque_pointer)
    }

    fn word_type(&mut self) -> Result<TypeKind> {
        let word = self.word();
        let kind = match word {
            [b'i', b'0'..=b'9', ..] => {
                let position = self.position();
                self.at += 1;
                let bits = self.unsigned().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits));
                let Some(bits) = bits else { bail!(Invalid, position, "an integer has 1 to {MAX_INT_BITS} bits") };
                return Ok(TypeKind::Int(bits));
            }
            b"void" => TypeKind::Void,
            b"ptr" => TypeKind::Pointer(0),
            b"label" => TypeKind::Label,
            b"metadata" => TypeKind::Metadata,
            b"token" => TypeKind::Token,
            b"x86_amx" => TypeKind::Amx,
            b"x86_mmx" => TypeKind::Vector { element: Type::I64, lanes: 1, scalable: false },
            _ => TypeKind::Float(FloatKind::from_word(word).ok_or_else(|| self.expected("a type"))?),
        };
        self.advance(word.len());
        Ok(kind)
    }

    fn named_type(&mut self) -> Result<Type> {
        let position = self.position();
        let name = self.module_name(b'%')?;
        if let Some(known) = self.module.type_names.get(&name) {
            return Ok(known.0);
        }
        ensure!(!self.complete, Undefined, position, "the type `%{}` is never defined", self.module.names.text(name));
        let ty = self.module.types.intern(TypeKind::Named(name));
        self.module.type_names.insert(name, (ty, position, false));
        Ok(ty)
    }

    fn type_suffixes(&mut self, mut ty: Type, is_opaque_pointer: bool) -> Result<Type> {
        if is_opaque_pointer {
            let space = self.address_space()?.unwrap_or(0);
            ty = self.module.types.pointer(space);
            ensure!(self.peek() != b'*', Syntax, self.position(), "`ptr*` is not a type; write `ptr`");
        }
        loop {
            let position = self.position();
            if self.peek() == b'(' {
                let valid = self.module.types.is_value(ty) || ty == Type::VOID;
                ensure!(valid, Invalid, position, "a function cannot return `{}`", self.module.show(ty));
                ty = self.nested(|reader| reader.function_type(ty))?;
            } else if self.peek() == b'*' || self.at_word("addrspace") {
                let space = self.address_space()?.unwrap_or(0);
                self.expect(b'*')?;
                ensure!(
                    ty != Type::VOID && ty != Type::LABEL,
                    Invalid,
                    position,
                    "there are no such pointers; write `ptr`"
                );
                ty = self.module.types.pointer(space);
            } else {
                return Ok(ty);
            }
        }
    }

    pub fn address_space(&mut self) -> Result<Option<u32>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        let position = self.position();
        let space = self.parenthesised(|reader| {
            if reader.peek() != b'"' {
                return reader.unsigned();
            }
            let name = reader.string()?;
            let layout = &reader.module.types.data_layout;
            match &*name {
                b"A" => Ok(layout.alloca_space),
                b"G" => Ok(layout.global_space),
                b"P" => Ok(layout.program_space),
                _ => bail!(Syntax, position, "a named address space is \"A\", \"G\" or \"P\""),
            }
        })?;
        ensure!(space < 1 << 24, Limit, position, "an address space must fit 24 bits");
        Ok(Some(space))
    }

    pub fn eat_ellipsis(&mut self) -> bool {
        let found = self.rest().starts_with(b"...");
        if found {
            self.advance(3);
        }
        found
    }

    pub fn parameter_type(&mut self) -> Result<Type> {
        let position = self.position();
        let ty = self.ty()?;
        let is_function = matches!(self.module.types[ty], TypeKind::Function { .. });
        ensure!(!is_function, Invalid, position, "a parameter cannot be a function; pass a `ptr`");
        Ok(ty)
    }

    /// Reads a parenthesised list that may end in `...`, and says whether it did.
    pub fn parameter_list(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result<bool> {
        let mut variadic = false;
        self.expect(b'(')?;
        self.separated(b')', |reader| {
            ensure!(!variadic, Syntax, reader.position(), "nothing can follow `...`");
            variadic = reader.eat_ellipsis();
            if variadic { Ok(()) } else { item(reader) }
        })?;
        Ok(variadic)
    }

    fn function_type(&mut self, result: Type) -> Result<Type> {
        let mut params: SmallVec<[Type; 8]> = SmallVec::new();
        let variadic = self.parameter_list(|reader| reader.parameter_type().map(|ty| params.push(ty)))?;
        Ok(self.module.types.function(result, &params, variadic))
    }

    fn member_type(&mut self) -> Result<Type> {
        let position = self.position();
        let ty = self.ty()?;
        let valid = self.module.types.is_value(ty) && ty != Type::TOKEN;
        ensure!(valid, Invalid, position, "`{}` cannot be part of another type", self.module.show(ty));
        Ok(ty)
    }

    fn struct_type(&mut self, packed: bool) -> Result<TypeKind> {
        let mut fields = Vec::new();
        self.expect(b'{')?;
        self.separated(b'}', |reader| reader.member_type().map(|ty| fields.push(ty)))?;
        Ok(TypeKind::Struct { fields: fields.into(), packed })
    }

    fn array_type(&mut self) -> Result<TypeKind> {
        self.expect(b'[')?;
        let len = self.unsigned()?;
        self.expect_word("x")?;
        let element = self.member_type()?;
        self.expect(b']')?;
        Ok(TypeKind::Array { element, len })
    }

    /// A vector or a packed struct.
    fn angled_type(&mut self) -> Result<TypeKind> {
        let position = self.position();
        self.expect(b'<')?;
        let kind = if self.peek() == b'{' {
            self.struct_type(true)?
        } else {
            let scalable = self.eat_word("vscale");
            if scalable {
                self.expect_word("x")?;
            }
            let lanes = self.unsigned()?;
            ensure!(lanes > 0, Invalid, position, "a vector needs at least one lane");
            self.expect_word("x")?;
            let element = self.ty()?;
            let valid =
                matches!(self.module.types[element], TypeKind::Int(_) | TypeKind::Float(_) | TypeKind::Pointer(_));
            ensure!(valid, Invalid, position, "a vector's lanes must be integers, floats or pointers");
            TypeKind::Vector { element, lanes, scalable }
        };
        self.expect(b'>')?;
        Ok(kind)
    }

    fn target_type(&mut self) -> Result<TypeKind> {
        self.parenthesised(|reader| {
            let name = reader.interned_string()?;
            let mut types = Vec::new();
            let mut numbers = Vec::new();
            while reader.eat(b',') {
                if reader.peek().is_ascii_digit() {
                    numbers.push(reader.unsigned()?);
                } else {
                    types.push(reader.type_or_void()?);
                }
            }
            Ok(TypeKind::Target { name, types: types.into(), numbers: numbers.into() })
        })
    }

    /// `%name = type ...`
    pub fn type_definition(&mut self) -> Result {
        let position = self.position();
        let name = self.module_name(b'%')?;
        self.expect(b'=')?;
        if !self.eat_word("type") {
            return Err(self
                .expected("`type`")
                .help("instructions belong inside a function: `define void @f() { ... }`"));
        }
        let is_struct = matches!(self.peek(), b'{' | b'<');
        let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
        let module = &mut *self.module;
        let earlier = module.type_names.get(&name).copied();
        if let Some((_, first, true)) = earlier {
            let error =
                Diagnostic::new(Code::Redefined, format_args!("`%{}` is defined twice", module.names.text(name)));
            return Err(error.at(position).also(first, "first defined"));
        }
        let ty = match body {
            Some(alias) if !is_struct || !matches!(module.types[alias], TypeKind::Struct { .. }) => {
                ensure!(earlier.is_none(), Invalid, position, "only a struct type can be used before its definition");
                alias
            }
            _ => {
                let named = module.types.intern(TypeKind::Named(name));
                body.inspect(|&body| module.types.set_body(named, body));
                named
            }
        };
        module.type_names.insert(name, (ty, position, true));
        Ok(())
    }
}
