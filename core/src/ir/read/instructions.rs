//! The syntax of each instruction.

use super::Reader;
use super::attributes::Place;
use crate::ir::Constant;
use crate::ir::verify::Operation;
use crate::ir::{
    Access, Call, CallAttrs, Detail, Flags, Global, GlobalKind, InstData, Intrinsic, Name, Op, Ordering, RmwOp,
    TailKind, Type, TypeKind, Value,
};
use crate::prelude::*;
use crate::trace::Origin;

/// The operands of the instruction being read, with their types.
struct Operands {
    values: Vec<Value>,
    types: SmallVec<[Type; 8]>,
}

impl Operands {
    #[inline]
    fn push(&mut self, (ty, value): (Type, Value)) -> Type {
        self.values.push(value);
        self.types.push(ty);
        ty
    }
}

impl Reader<'_, '_> {
    /// Reads one instruction; `None` is debug info that was skipped.
    pub fn instruction(&mut self, function_type: Type) -> Result<Option<InstData>> {
        let position = self.position();
        let mut data = InstData::new(Op::DebugRecord, Type::VOID, Origin::at(position));
        let mut operands = Operands { values: core::mem::take(&mut self.locals().operands), types: SmallVec::new() };
        operands.values.clear();
        let kept = if self.peek() == b'#' {
            self.debug_record(&mut data, &mut operands)?
        } else {
            if self.peek() == b'%' {
                data.name = Some(self.local_name(1)?);
                self.expect(b'=')?;
            }
            self.operation(&mut data, &mut operands, function_type)?;
            true
        };
        let operand_start = self.body.operand_pool.len();
        let attachment_start = self.body.attachment_pool.len();
        append(&mut self.body.operand_pool, &operands.values);
        self.locals().operands = operands.values;
        while self.eat(b',') {
            if !self.at_metadata_name() {
                return Err(self.expected("metadata such as `!dbg !0`, or the end of the instruction"));
            }
            let attachment = self.attachment()?;
            self.body.attachment_pool.push(attachment);
        }
        data.operands = operand_start as u32..self.body.operand_pool.len() as u32;
        data.attachments = attachment_start as u32..self.body.attachment_pool.len() as u32;
        Ok(kept.then_some(data))
    }

    fn debug_record(&mut self, data: &mut InstData, operands: &mut Operands) -> Result<bool> {
        self.at += 1;
        let word = self.word();
        if !word.starts_with(b"dbg_") {
            return Err(self.expected("a debug record such as `dbg_value`"));
        }
        self.advance(word.len());
        if !self.keep_debug_info {
            return self.skip_brackets(b'(', b')').map(|()| false);
        }
        data.detail = Detail::Record(self.module.names.intern(word));
        self.expect(b'(')?;
        self.separated(b')', |reader| reader.untyped(Type::METADATA, operands))?;
        Ok(true)
    }

    /// Consumes a comma that introduces another operand, rather than metadata.
    #[inline]
    fn more(&mut self) -> bool {
        let comma = self.at;
        if self.eat(b',') && self.peek() != b'!' {
            return true;
        }
        self.at = comma;
        false
    }

    #[inline]
    fn typed(&mut self, operands: &mut Operands) -> Result<Type> {
        Ok(operands.push(self.typed_value()?))
    }

    #[inline]
    fn untyped(&mut self, ty: Type, operands: &mut Operands) -> Result {
        operands.push((ty, self.value(ty)?));
        Ok(())
    }

    #[inline]
    fn typed_list(&mut self, operands: &mut Operands) -> Result {
        self.typed(operands)?;
        while self.more() {
            self.typed(operands)?;
        }
        Ok(())
    }

    fn label(&mut self, operands: &mut Operands) -> Result {
        self.expect_word("label")?;
        self.untyped(Type::LABEL, operands)
    }

    fn bracketed(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect(b'[')?;
        self.separated(b']', &mut item)
    }

    #[cold]
    fn not_an_instruction(&self) -> Box<Diagnostic> {
        if self.peek() == b'}' || self.at_label() {
            let error = Diagnostic::new(Code::Invalid, "the block before this has no terminator").at(self.position());
            return error.help("end it with `ret`, `br` or `unreachable`; blocks never fall through");
        }
        self.expected("an instruction")
    }

    fn operation(&mut self, data: &mut InstData, operands: &mut Operands, function_type: Type) -> Result {
        use Op::*;
        let position = data.origin.into();
        let mut tail = None;
        let op = match self.keyword(Op::from_word) {
            Some(op) => op,
            None => {
                tail = Some(self.keyword(TailKind::from_word).ok_or_else(|| self.not_an_instruction())?);
                self.expect_word("call").map(|()| Call)?
            }
        };
        data.op = op;
        data.flags = self.flags(op);
        let mut written = Type::VOID;
        match op {
            Call | Invoke | CallBr => return self.call(data, operands, tail, function_type),
            Load | Store | Fence | CmpXchg | AtomicRmw => written = self.memory_access(data, operands)?,
            Alloca => written = self.alloca(data, operands)?,
            GetElementPtr => {
                data.detail = Detail::Element(self.ty()?);
                self.expect(b',')?;
                self.typed_list(operands)?;
            }
            _ if op.is_binary() || op == ICmp || op == FCmp => {
                data.detail = self.predicate(op)?;
                let ty = self.typed(operands)?;
                self.expect(b',')?;
                self.untyped(ty, operands)?;
            }
            _ if op.is_cast() || op == VaArg => {
                self.typed(operands)?;
                if op == VaArg { self.expect(b',') } else { self.expect_word("to") }?;
                written = self.ty()?;
            }
            Phi => written = self.phi(operands)?,
            Ret if self.at_word("void") && !self.at_pointer_to_function() => self.advance(4),
            Unreachable => {}
            Switch => self.switch(operands)?,
            IndirectBr => {
                self.typed(operands)?;
                self.expect(b',')?;
                self.bracketed(|reader| reader.label(operands))?;
            }
            ExtractValue | InsertValue => {
                self.typed(operands)?;
                if op == InsertValue {
                    self.expect(b',').and_then(|()| self.typed(operands))?;
                }
                while self.more() {
                    operands.push((Type::I64, self.member_index()?));
                }
            }
            LandingPad | CatchPad | CleanupPad | CatchSwitch | CatchRet | CleanupRet => {
                written = self.exception_handling(data, operands)?;
            }
            _ => self.typed_list(operands)?,
        }
        let operation =
            Operation { op, detail: data.detail, operands: &operands.values, types: &operands.types, position };
        data.ty = operation.result_type(self.module, written)?;
        if op == Ret {
            let found = operands.types.first().map_or(Type::VOID, |&ty| ty);
            let wanted = self.module.types.signature(function_type).0;
            let shown = self.module.show(found);
            let declared = self.module.show(wanted);
            ensure!(
                found == wanted,
                TypeMismatch,
                position,
                "this returns {shown}, but the function returns {declared}"
            );
        }
        Ok(())
    }

    /// Whether the `void` at the cursor starts a type such as `void ()*`.
    fn at_pointer_to_function(&self) -> bool {
        self.rest()[4..].trim_ascii_start().starts_with(b"(")
    }

    fn phi(&mut self, operands: &mut Operands) -> Result<Type> {
        let ty = self.ty()?;
        let mut more = self.peek() == b'[';
        while more {
            self.expect(b'[')?;
            self.untyped(ty, operands)?;
            self.expect(b',')?;
            self.untyped(Type::LABEL, operands)?;
            self.expect(b']')?;
            more = self.more();
        }
        Ok(ty)
    }

    fn switch(&mut self, operands: &mut Operands) -> Result {
        self.typed(operands)?;
        self.expect(b',')?;
        self.label(operands)?;
        self.expect(b'[')?;
        while !self.eat(b']') {
            self.typed(operands)?;
            self.expect(b',')?;
            self.label(operands)?;
        }
        Ok(())
    }

    fn alloca(&mut self, data: &mut InstData, operands: &mut Operands) -> Result<Type> {
        let allocated = self.ty()?;
        let mut count = None;
        let mut align = None;
        let mut space = None;
        while self.more() {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.at_word("addrspace") {
                space = self.address_space()?;
            } else {
                count = Some(self.typed_value()?);
            }
        }
        operands.push(count.unwrap_or_else(|| (Type::I32, self.module.int(Type::I32, 1))));
        data.detail = Detail::Alloca(allocated, align);
        Ok(self.module.types.pointer(space.unwrap_or(0)))
    }

    fn memory_access(&mut self, data: &mut InstData, operands: &mut Operands) -> Result<Type> {
        let mut access = Access::default();
        let mut loaded = Type::VOID;
        match data.op {
            Op::Load => loaded = self.ty().and_then(|ty| self.expect(b',').map(|()| ty))?,
            Op::AtomicRmw => {
                access.operation = Some(self.expect_keyword(RmwOp::from_word, "an operation such as `add`")?)
            }
            _ => {}
        }
        let count = match data.op {
            Op::Fence => 0,
            Op::Load => 1,
            Op::CmpXchg => 3,
            _ => 2,
        };
        for index in 0..count {
            if index > 0 {
                self.expect(b',')?;
            }
            self.typed(operands)?;
        }
        if data.flags.contains(Flags::ATOMIC) || !matches!(data.op, Op::Load | Op::Store) {
            if self.eat_word("syncscope") {
                access.scope = self.parenthesised(Self::interned_string)?.into();
            }
            let ordering =
                |reader: &mut Self| reader.expect_keyword(Ordering::from_word, "an ordering such as `seq_cst`");
            access.ordering = Some(ordering(self)?);
            if data.op == Op::CmpXchg {
                access.failure = Some(ordering(self)?);
            }
        }
        if data.op != Op::Fence && self.more() {
            self.expect_word("align")?;
            access.align = Some(self.alignment()?);
        }
        data.detail = Detail::Access(access);
        Ok(loaded)
    }

    fn exception_handling(&mut self, data: &mut InstData, operands: &mut Operands) -> Result<Type> {
        if data.op == Op::LandingPad {
            let ty = self.ty()?;
            data.flags.set(Flags::CLEANUP, self.eat_word("cleanup"));
            while self.eat_word("catch") || self.eat_word("filter") {
                self.typed(operands)?;
            }
            return Ok(ty);
        }
        self.expect_word(if data.op.is_pad() { "within" } else { "from" })?;
        self.untyped(Type::TOKEN, operands)?;
        match data.op {
            Op::CatchRet => self.expect_word("to").and_then(|()| self.label(operands))?,
            Op::CatchSwitch => self.bracketed(|reader| reader.label(operands))?,
            Op::CatchPad | Op::CleanupPad => self.bracketed(|reader| reader.typed(operands).map(drop))?,
            _ => {}
        }
        if matches!(data.op, Op::CatchSwitch | Op::CleanupRet) {
            self.expect_word("unwind")?;
            if self.eat_word("to") {
                self.expect_word("caller")?;
            } else {
                data.flags |= Flags::CLEANUP;
                self.label(operands)?;
            }
        }
        Ok(if data.op.is_pad() { Type::TOKEN } else { Type::VOID })
    }

    /// For each argument of inline assembly, whether its constraint makes it the address of the operand.
    fn memory_operands(&self, callee: Value) -> Vec<bool> {
        let Some(Constant::InlineAsm(asm)) = self.module.as_constant(callee) else { return Vec::new() };
        let passed = |constraint: &[u8]| match constraint {
            [b'*', ..] | [b'=', b'*', ..] => Some(true),
            [] | [b'=' | b'~' | b'!', ..] => None,
            _ => Some(false),
        };
        self.module.names[asm.constraints].split(|&byte| byte == b',').filter_map(passed).collect()
    }

    fn call(&mut self, data: &mut InstData, operands: &mut Operands, tail: Option<TailKind>, caller: Type) -> Result {
        let position = data.origin.into();
        let convention = self.calling_convention()?;
        let mut attrs = CallAttrs { convention, result: self.attributes(Place::Value)?, ..CallAttrs::default() };
        let space = self.address_space()?.unwrap_or(self.module.types.data_layout.program_space);
        let written = self.type_or_void()?;
        let pointer = self.module.types.pointer(space);
        let callee_position = self.at;
        let undeclared = self.callee(pointer, operands)?;
        let in_memory = self.memory_operands(operands.values[0]);
        let forwards = self.parameter_list(|reader| {
            let (ty, set) = reader.attributed_type(in_memory.get(attrs.params.len()) == Some(&true))?;
            attrs.params.push(set);
            reader.untyped(ty, operands)
        })?;
        let must_forward = tail == Some(TailKind::MustTail) && self.module.types.signature(caller).2;
        ensure!(
            forwards == must_forward,
            Invalid,
            position,
            "`...` ends the arguments of `musttail` calls in variadic functions, and no others"
        );
        attrs.function = self.attributes(Place::Function)?;

        let function_type = match self.module.types[written] {
            TypeKind::Function { .. } => written,
            _ => self.implied_type(written, operands),
        };
        if let Some(name) = undeclared.filter(|&name| !self.module.names[name].starts_with(b"llvm.")) {
            return Err(self.undeclared_function(name, function_type, callee_position as u32));
        }
        let mut call =
            Call { function_type, argument_count: attrs.params.len() as u32, attrs, tail, bundles: Vec::new() };
        self.check_arguments(&call, &operands.types[1..], position)?;
        if self.peek() == b'[' {
            self.bracketed(|reader| reader.bundle(&mut call, operands))?;
        }
        if data.op != Op::Call {
            self.expect_word("to").and_then(|()| self.label(operands))?;
            match data.op {
                Op::Invoke => self.expect_word("unwind").and_then(|()| self.label(operands))?,
                _ => self.bracketed(|reader| reader.label(operands))?,
            }
        }
        self.resolve_intrinsic(undeclared, &mut call, &mut operands.values, position)?;
        data.ty = self.module.types.signature(function_type).0;
        let valid = data.ty == Type::VOID || self.module.types.is_value(data.ty);
        ensure!(valid, Invalid, position, "a call cannot return `{}`", self.module.show(data.ty));
        data.detail = Detail::Call(self.body.calls.len() as u32);
        self.body.calls.push(call);
        Ok(())
    }

    /// Reads the callee. An undeclared one is returned by name, as its type is not known yet.
    fn callee(&mut self, pointer: Type, operands: &mut Operands) -> Result<Option<Name>> {
        if self.eat_word("asm") {
            operands.push((pointer, self.inline_asm()?));
            return Ok(None);
        }
        if self.rest().starts_with(b"@llvm.") || self.rest().starts_with(b"@\"llvm.") {
            let position = self.position();
            let name = self.module_name(b'@')?;
            let Some(&global) = self.module.global_names.get(&name) else {
                operands.push((pointer, self.module.zero(pointer)));
                return Ok(Some(name));
            };
            operands.push((pointer, self.address_of(global, pointer, position)?));
            return Ok(None);
        }
        let start = self.at;
        match self.untyped(pointer, operands) {
            Err(error) if error.code == Code::Undefined && self.module.text[start] == b'@' => {
                self.at = start;
                operands.push((pointer, self.module.zero(pointer)));
                self.module_name(b'@').map(Some)
            }
            outcome => outcome.map(|()| None),
        }
    }

    #[cold]
    fn undeclared_function(&self, name: Name, ty: Type, position: u32) -> Box<Diagnostic> {
        let module = &*self.module;
        let (result, params, is_variadic) = self.module.types.signature(ty);
        let params =
            params.iter().map(|&param| module.show(param).to_string()).chain(is_variadic.then(|| "...".to_owned()));
        let declaration = format!("declare {} @{}({})", module.show(result), module.spell(name), list(params));
        self.undefined_global(name, position)
            .help(format_args!("if it is in another module, add `{declaration}`"))
            .fix("declaration", declaration)
    }

    /// The type of a call that gives only its result's. Most often it is the callee's own, which saves interning.
    fn implied_type(&mut self, result: Type, operands: &Operands) -> Type {
        let params = &operands.types[1..];
        let declared = self.module.as_global(operands.values[0]).map(|global| self.module.globals[global].value_type);
        let matches = |&ty: &Type| ty != result && self.module.types.signature(ty) == (result, params, false);
        declared.filter(matches).unwrap_or_else(|| self.module.types.function(result, params, false))
    }

    fn check_arguments(&self, call: &Call, arguments: &[Type], position: u32) -> Result {
        let (_, params, variadic) = self.module.types.signature(call.function_type);
        let found = arguments.len();
        let wanted = params.len();
        let enough = found == wanted || variadic && found > wanted;
        ensure!(enough, TypeMismatch, position, "this call has {found} arguments, but its type takes {wanted}");
        match params.iter().zip(arguments).enumerate().find(|(_, (param, argument))| param != argument) {
            Some((index, (&param, &argument))) => {
                let param = self.module.show(param);
                let argument = self.module.show(argument);
                bail!(TypeMismatch, position, "argument {} is {argument}, but the call's type takes {param}", index + 1)
            }
            None => Ok(()),
        }
    }

    fn bundle(&mut self, call: &mut Call, operands: &mut Operands) -> Result {
        let tag = self.interned_string()?;
        let start = operands.values.len();
        self.expect(b'(')?;
        self.separated(b')', |reader| reader.typed(operands).map(drop))?;
        call.bundles.push((tag, (operands.values.len() - start) as u32));
        Ok(())
    }

    /// Declares an undeclared intrinsic, and upgrades a call of an outdated one.
    fn resolve_intrinsic(
        &mut self,
        undeclared: Option<Name>,
        call: &mut Call,
        operands: &mut Vec<Value>,
        at: u32,
    ) -> Result {
        let module = &mut *self.module;
        let (intrinsic, is_current) = match (undeclared, module.as_global(operands[0]).map(|id| &module.globals[id])) {
            (Some(name), _) => (Intrinsic::from_name(&module.names[name]), false),
            (None, Some(Global { kind: GlobalKind::Function(function), value_type, .. })) => {
                (function.intrinsic, !function.outdated && *value_type == call.function_type)
            }
            _ => return Ok(()),
        };
        match (intrinsic, undeclared) {
            (Some(intrinsic), _) if intrinsic.is_checked() && !is_current => {
                module.upgrade_call(intrinsic, call, operands, at)?
            }
            (_, Some(name)) => {
                let name = module.names.text(name).into_owned();
                operands[0] = module.declare_intrinsic(&name, call.function_type, at);
            }
            _ => {}
        }
        Ok(())
    }
}
