//! Operands, and the constants among them.

use super::Reader;
use crate::ir::verify::Operation;
use crate::ir::{
    AsmOption, Constant, Detail, Expression, Flags, FloatPredicate, GlobalId, InlineAsm, IntPredicate, Name, Op,
    OpFact, Type, TypeKind, Value, Wrapper,
};
use crate::prelude::*;

impl Reader<'_, '_> {
    #[inline]
    pub fn typed_value(&mut self) -> Result<(Type, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.value(ty)?))
    }

    /// A value that must have type `ty`.
    #[inline]
    pub fn value(&mut self, ty: Type) -> Result<Value> {
        if self.peek() == b'%' && ty != Type::METADATA { self.local(ty) } else { self.constant(ty) }
    }

    pub fn typed_constant(&mut self) -> Result<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub fn constant(&mut self, ty: Type) -> Result<Value> {
        match (self.peek(), &self.module.types[ty]) {
            (b'0'..=b'9' | b'-', &TypeKind::Int(bits)) => self.integer(ty, bits),
            (b'0'..=b'9' | b'-' | b'+', &TypeKind::Float(kind)) => self.float(ty, kind),
            (b'@', TypeKind::Pointer(_)) => self.global_address(ty),
            (_, TypeKind::Metadata) => {
                let metadata = self.metadata()?;
                let id = self.module.metadata.push(metadata);
                Ok(self.module.constant(ty, Constant::Metadata(id)))
            }
            (b'{' | b'[' | b'<', _) => self.nested(|reader| reader.aggregate(ty)),
            _ => self.nested(|reader| reader.worded_constant(ty)),
        }
    }

    #[cold]
    fn not_a_value_of(&self, ty: Type) -> Box<Diagnostic> {
        let mut error = self.expected(format_args!("a value of type {}", self.module.show(ty)));
        if self.peek() == b'@' {
            error = error.help("a global's name stands for its address, which is a `ptr`");
        }
        error
    }

    pub fn mismatch(&self, position: u32, found: Type, wanted: Type) -> Box<Diagnostic> {
        let found = self.module.show(found);
        let wanted = self.module.show(wanted);
        Diagnostic::new(Code::TypeMismatch, format_args!("this has type {found}, but {wanted} is needed here"))
            .at(position)
    }

    fn global(&mut self, ty: Type) -> Result<GlobalId> {
        let position = self.position();
        let name = self.module_name(b'@')?;
        if self.complete && !self.module.global_names.contains_key(&name) {
            return Err(self.undefined_global(name, position));
        }
        let global = self.module.mention_global(name, ty, position);
        if self.module.names[name].starts_with(b"llvm.") {
            self.intrinsic_addresses.push((global, position));
            self.check_intrinsic_addresses()?;
        }
        Ok(global)
    }

    /// An outdated declaration goes away as its calls are upgraded, so nothing else may name it.
    pub fn check_intrinsic_addresses(&mut self) -> Result {
        while let Some((global, position)) = self.intrinsic_addresses.pop_if(|_| self.complete) {
            let is_outdated = self.module.globals[global].function().is_some_and(|function| function.outdated);
            let name = self.module.global_name(global);
            ensure!(!is_outdated, Invalid, position, "the intrinsic `{name}` has no address; it can only be called");
        }
        Ok(())
    }

    pub fn undefined_global(&self, name: Name, position: u32) -> Box<Diagnostic> {
        let name = self.module.names.text(name);
        Diagnostic::new(Code::Undefined, format_args!("`@{name}` is never defined or declared")).at(position).help(
            format_args!(
                "if it is in another module, add `declare ... @{name}(...)` or `@{name} = external global ...`"
            ),
        )
    }

    pub fn global_address(&mut self, ty: Type) -> Result<Value> {
        let position = self.position();
        let global = self.global(ty)?;
        self.address_of(global, ty, position)
    }

    pub fn address_of(&self, global: GlobalId, ty: Type, position: u32) -> Result<Value> {
        let address = self.module.globals[global].address;
        let found = self.module.constant_type(address);
        if found == ty { Ok(address) } else { Err(self.mismatch(position, found, ty)) }
    }

    fn aggregate(&mut self, ty: Type) -> Result<Value> {
        let position = self.position();
        let (open, close): (&[u8], &[u8]) = match self.module.types.shape(ty) {
            TypeKind::Struct { packed: true, .. } => (b"<{", b"}>"),
            TypeKind::Struct { .. } => (b"{", b"}"),
            TypeKind::Array { .. } => (b"[", b"]"),
            TypeKind::Vector { scalable: false, .. } => (b"<", b">"),
            _ => return Err(self.not_a_value_of(ty)),
        };
        open.iter().try_for_each(|&bracket| self.expect(bracket))?;
        let mut members = Vec::with_capacity(self.module.types.member_count(ty).min(1 << 10) as usize);
        self.separated(close[0], |reader| {
            let position = reader.position();
            let found = reader.ty()?;
            match reader.module.types.member(ty, members.len() as u64) {
                Some(wanted) if wanted != found => Err(reader.mismatch(position, found, wanted)),
                _ => reader.constant(found).map(|member| members.push(member)),
            }
        })?;
        close[1..].iter().try_for_each(|&bracket| self.expect(bracket))?;
        self.check_length(ty, members.len(), position)?;
        Ok(self.module.constant(ty, Constant::Aggregate(members.into())))
    }

    fn check_length(&self, ty: Type, found: usize, position: u32) -> Result {
        let wanted = self.module.types.member_count(ty);
        let shown = self.module.show(ty);
        ensure!(found as u64 == wanted, TypeMismatch, position, "this has {found} elements, but {shown} has {wanted}");
        Ok(())
    }

    fn worded_constant(&mut self, ty: Type) -> Result<Value> {
        let position = self.position();
        let word = self.word();
        let types = &self.module.types;
        let simple = match (word, &types[ty]) {
            (b"null", TypeKind::Pointer(_)) | (b"none", TypeKind::Token) => Some(Constant::Zero),
            (b"true", TypeKind::Int(1)) => Some(Constant::Int(-1)),
            (b"false", TypeKind::Int(1)) => Some(Constant::Int(0)),
            (b"undef", _) if types.is_value(ty) => Some(Constant::Undef),
            (b"poison", _) if types.is_value(ty) => Some(Constant::Poison),
            ([b'u' | b's', b'0', b'x', ..], &TypeKind::Int(bits)) => return self.integer(ty, bits),
            _ => None,
        };
        let constant = if let Some(simple) = simple {
            self.advance(word.len());
            simple
        } else if types.is_value(ty) && self.eat_word("zeroinitializer") {
            return Ok(self.module.zero(ty));
        } else if matches!(self.module.types[ty], TypeKind::Array { element: Type::I8, .. }) && self.eat_word("c") {
            let bytes = self.string()?;
            self.check_length(ty, bytes.len(), position)?;
            Constant::Bytes(bytes.into())
        } else if self.module.types.is_vector(ty) && self.eat_word("splat") {
            let lane = self.parenthesised(Self::typed_constant)?;
            self.check_type(lane, self.module.types.scalar(ty), position)?;
            Constant::Splat(lane)
        } else if let Some(op) = self.keyword(Op::from_word) {
            let value = self.expression(op, position)?;
            return self.check_type(value, ty, position).map(|()| value);
        } else if self.module.types.is_pointer(ty) {
            self.pointer_constant(ty)?
        } else {
            return Err(self.not_a_value_of(ty));
        };
        Ok(self.module.constant(ty, constant))
    }

    fn check_type(&self, constant: Value, wanted: Type, position: u32) -> Result {
        let found = self.module.constant_type(constant);
        if found == wanted { Ok(()) } else { Err(self.mismatch(position, found, wanted)) }
    }

    fn pointer_constant(&mut self, ty: Type) -> Result<Constant> {
        if self.eat_word("blockaddress") {
            let (function, label) = self.block_address(ty)?;
            return Ok(Constant::BlockAddress { function, label });
        }
        let Some(wrapper) = self.keyword(Wrapper::from_word) else { return Err(self.not_a_value_of(ty)) };
        let mut parts = Vec::new();
        if wrapper == Wrapper::PtrAuth {
            self.expect(b'(')?;
            self.separated(b')', |reader| reader.typed_constant().map(|part| parts.push(part)))?;
        } else {
            parts.push(self.global_address(ty)?);
        }
        Ok(Constant::Wrapped(wrapper, parts.into()))
    }

    pub fn block_address(&mut self, ty: Type) -> Result<(GlobalId, Name)> {
        self.parenthesised(|reader| {
            let position = reader.position();
            let function = reader.global(ty)?;
            let possible = !reader.complete || reader.module.globals[function].has_body();
            ensure!(possible, Invalid, position, "`blockaddress` needs a function with a body");
            reader.expect(b',')?;
            Ok((function, reader.module_name(b'%')?))
        })
    }

    pub fn inline_asm(&mut self) -> Result<Value> {
        let options = core::iter::from_fn(|| self.keyword(AsmOption::from_word)).collect();
        let template = self.interned_string()?;
        self.expect(b',')?;
        let constraints = self.interned_string()?;
        Ok(self.module.constant(Type::PTR, Constant::InlineAsm(Box::new(InlineAsm { options, template, constraints }))))
    }

    pub fn expression(&mut self, op: Op, position: u32) -> Result<Value> {
        use Op::*;
        let possible = op.has(OpFact::CONSTANT | OpFact::WAS_CONSTANT);
        ensure!(possible, Syntax, position, "`{op}` cannot be used as a constant");
        let flags = self.flags(op);
        let mut detail = self.predicate(op)?;
        let mut in_range = None;
        if op == GetElementPtr && self.eat_word("inrange") {
            in_range =
                Some(self.parenthesised(|reader| Ok((reader.signed()?, reader.expect(b',').and(reader.signed())?)))?);
        }
        self.expect(b'(')?;
        if op == GetElementPtr {
            detail = Detail::Element(self.ty()?);
            self.expect(b',')?;
        }
        let mut operands = vec![self.typed_constant()?];
        while self.eat(b',') {
            // Before LLVM 19 this hint marked an index, and has no equivalent without the layout.
            self.eat_word("inrange");
            operands.push(if matches!(op, ExtractValue | InsertValue) && self.peek().is_ascii_digit() {
                self.member_index()?
            } else {
                self.typed_constant()?
            });
        }
        let written = if op.is_cast() { self.expect_word("to").and_then(|()| self.ty())? } else { Type::VOID };
        self.expect(b')')?;

        let types: Vec<Type> = operands.iter().map(|&operand| self.module.constant_type(operand)).collect();
        let operation = Operation { op, detail, operands: &operands, types: &types, position };
        let ty = operation.result_type(self.module, written)?;
        if op == BitCast && ty == types[0] {
            return Ok(operands[0]);
        }
        let expression = Expression { op, flags, detail, operands: operands.into(), in_range };
        self.module.has_retired_expressions |= !expression.is_current();
        Ok(self.module.constant(ty, Constant::Expression(Box::new(expression))))
    }

    pub fn member_index(&mut self) -> Result<Value> {
        let index: u32 = self.unsigned()?;
        Ok(self.module.int(Type::I64, index.into()))
    }

    #[inline]
    pub fn flags(&mut self, op: Op) -> Flags {
        let allowed = op.allowed_flags();
        let mut flags = Flags::empty();
        while !allowed.is_empty()
            && !matches!(self.rest(), [b'i', b'0'..=b'9', ..] | [b'p', ..])
            && let Some(flag) = self.keyword(|word| Flags::from_word(word).filter(|&flag| allowed.contains(flag)))
        {
            flags |= flag;
        }
        flags
    }

    pub fn predicate(&mut self, op: Op) -> Result<Detail> {
        Ok(match op {
            Op::ICmp => Detail::IntPredicate(self.expect_keyword(IntPredicate::from_word, "a predicate such as `eq`")?),
            Op::FCmp => {
                Detail::FloatPredicate(self.expect_keyword(FloatPredicate::from_word, "a predicate such as `oeq`")?)
            }
            _ => Detail::None,
        })
    }
}
