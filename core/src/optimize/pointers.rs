//! What is known of a pointer: the object and offset that it points at, its alignment, and whether it can be null.

use super::Editor;
use super::site::Site;
use crate::ir::{
    Attr, AttrSet, Attribute, Constant, Detail, Effect, Flags, Global, GlobalId, GlobalKind, Inst, Linkage, Op,
    StringProperty, Value,
};
use crate::prelude::*;
use crate::support::Align;

const MAX_STEPS: usize = 16;

/// The C and C++ allocation functions, each with the arguments whose product is the size.
const ALLOCATORS: &[(&str, &[usize])] = &[
    ("malloc", &[0]),
    ("valloc", &[0]),
    ("calloc", &[0, 1]),
    ("realloc", &[1]),
    ("reallocf", &[1]),
    ("aligned_alloc", &[1]),
    ("_Znwm", &[0]),
    ("_Znam", &[0]),
    ("_Znwj", &[0]),
    ("_Znaj", &[0]),
    ("_ZnwmRKSt9nothrow_t", &[0]),
    ("_ZnamRKSt9nothrow_t", &[0]),
    ("_ZnwjRKSt9nothrow_t", &[0]),
    ("_ZnajRKSt9nothrow_t", &[0]),
    ("_ZnwmSt11align_val_t", &[0]),
    ("_ZnamSt11align_val_t", &[0]),
    ("_ZnwjSt11align_val_t", &[0]),
    ("_ZnajSt11align_val_t", &[0]),
    ("strdup", &[]),
    ("strndup", &[]),
];

impl Editor<'_, '_> {
    /// The opcode, details and operands of an instruction or a constant expression.
    fn operation_of(&self, value: Value) -> Option<(Op, Detail, &[Value])> {
        match (value.inst(), self.module.as_constant(value)) {
            (Some(inst), _) => Some((self.body[inst].op, self.body[inst].detail, self.body.operands(inst))),
            (_, Some(Constant::Expression(expression))) => {
                Some((expression.op, expression.detail, &expression.operands))
            }
            _ => None,
        }
    }

    /// One step back through a cast or a `getelementptr`: the base, the constant part of the offset, and the greatest
    /// power of two that divides the rest, which is 0 if there is none.
    pub fn step_back(&self, pointer: Value) -> Option<(Value, i64, u64)> {
        let types = &self.module.types;
        let (op, detail, operands) = self.operation_of(pointer).filter(|_| types.is_pointer(self.type_of(pointer)))?;
        let base = self.resolve(*operands.first()?);
        let Detail::Element(mut ty) = detail else {
            return (op == Op::BitCast)
                .then(|| (self.resolve(operands[0]), 0, 0))
                .filter(|step| types.is_pointer(self.type_of(step.0)));
        };
        let mut offset = 0i64;
        let mut strides = 0;
        for (step, &index) in operands[1..].iter().enumerate() {
            let index = self.module.as_int(self.resolve(index));
            let start;
            (ty, start) = if step == 0 {
                (ty, types.size(ty).wrapping_mul(index.unwrap_or(0) as u64))
            } else {
                types.member_at(ty, index.unwrap_or(0) as u64)?
            };
            offset = offset.wrapping_add(start as i64);
            strides |= if index.is_none() { types.size(ty) } else { 0 };
            need(!types.layout(ty).scalable)?;
        }
        Some((base, sign_extend(offset, types.data_layout.pointer_bits), strides & strides.wrapping_neg()))
    }

    /// The pointer that this one is a constant distance from, and that distance.
    pub fn base_and_offset(&self, mut pointer: Value) -> (Value, i64) {
        let mut offset = 0i64;
        for _ in 0..MAX_STEPS {
            let Some((base, step, 0)) = self.step_back(pointer) else { break };
            pointer = base;
            offset = offset.wrapping_add(step);
        }
        (pointer, offset)
    }

    /// The same address, with casts and offsets of zero taken off.
    pub fn stripped(&self, mut pointer: Value) -> Value {
        for _ in 0..MAX_STEPS {
            let Some((base, 0, 0)) = self.step_back(pointer) else { break };
            pointer = base;
        }
        pointer
    }

    /// The object that a pointer is derived from by any offsets, and a number whose low zero bits they all share.
    pub fn underlying(&self, mut pointer: Value) -> (Value, u64) {
        let mut offset = 0i64;
        let mut strides = 0;
        for _ in 0..MAX_STEPS {
            let Some((base, step, stride)) = self.step_back(pointer) else { break };
            pointer = base;
            offset = offset.wrapping_add(step);
            strides |= stride;
        }
        (pointer, offset as u64 | strides)
    }

    /// The attributes of a parameter, or of a call's result.
    pub fn attributes_of(&self, value: Value) -> [AttrSet; 2] {
        let Some(inst) = value.inst() else { return Default::default() };
        let own = self.module.globals[self.function].function();
        match self.body.call(inst) {
            Some(call) => [
                call.attrs.result,
                self.callee(inst)
                    .and_then(|callee| self.module.globals[callee].function())
                    .map(|callee| callee.attrs.result)
                    .unwrap_or_default(),
            ],
            // Parameters are the first values of a body.
            None => {
                [own.filter(|_| self.body[inst].op == Op::Parameter)
                    .map(|own| own.attrs.param(inst.index()))
                    .unwrap_or_default(); 2]
            }
        }
    }

    /// Whether no other module can supply a different definition.
    pub fn is_final(&self, global: GlobalId) -> bool {
        let global = &self.module.globals[global];
        let is_external = matches!(global.kind, GlobalKind::Variable { externally_initialized: true, .. });
        !global.is_declaration()
            && !is_external
            && !matches!(
                global.properties.linkage,
                Linkage::Weak | Linkage::LinkOnce | Linkage::Common | Linkage::Appending
            )
    }

    pub fn alignment(&self, pointer: Value) -> Align {
        let (object, offsets) = self.underlying(pointer);
        let types = &self.module.types;
        let own = match (
            object.inst().map(|inst| self.body[inst].detail),
            self.module.as_global(object).map(|global| &self.module.globals[global]),
        ) {
            (Some(Detail::Alloca(ty, align)), _) => align.or(Some(types.layout(ty).align)),
            (_, Some(global @ Global { kind: GlobalKind::Variable { .. }, .. })) => {
                global.properties.align.or(Some(types.layout(global.value_type).align))
            }
            _ if self.module.as_constant(object) == Some(&Constant::Zero) => Some(Align::of(0)),
            _ => self
                .attributes_of(object)
                .into_iter()
                .filter_map(|set| {
                    let result = || self.module.attr_type(set, Attr::SRet).map(|ty| types.layout(ty).align);
                    self.module.attr_align(set).or_else(result)
                })
                .max(),
        };
        own.unwrap_or(Align::ONE).offset_by(offsets)
    }

    /// Whether a pointer has this alignment, after raising that of an object which this module alone defines.
    pub fn make_aligned(&mut self, pointer: Value, wanted: Align) -> bool {
        let (object, offsets) = self.underlying(pointer);
        if self.alignment(pointer) < wanted && Align::of(offsets) >= wanted {
            if let Some(Detail::Alloca(_, align)) = object.inst().map(|inst| &mut self.body.insts[inst].detail) {
                *align = Some(wanted);
            } else if let Some(global) = self.module.as_global(object).map(|global| &mut self.module.globals[global]) {
                let properties = &global.properties;
                let is_own =
                    properties.linkage.is_local() || properties.linkage == Linkage::External && properties.dso_local;
                if is_own && global.initializer().is_some() && properties.string(StringProperty::Section).is_none() {
                    global.properties.align = Some(wanted);
                }
            }
        }
        self.alignment(pointer) >= wanted
    }

    pub fn is_null_valid(&self, pointer: Value) -> bool {
        let attributes = self.own_attributes();
        self.module.types.address_space(self.type_of(pointer)) != Some(0)
            || self.module.traps_on_null
            || self.module.has_attr(attributes, Attr::NullPointerIsValid)
            || self.module.attr_string(attributes, "null-pointer-is-valid") == Some("true")
    }

    /// The allocation function that this call is to, unless the module or the call says that it is its own.
    pub fn allocator(&self, inst: Inst) -> Option<&'static (&'static str, &'static [usize])> {
        let name = self.callee_name(inst).filter(|_| self.module.types.is_pointer(self.body[inst].ty))?;
        ALLOCATORS.iter().find(|row| row.0 == name).filter(|_| self.is_builtin(inst))
    }

    pub fn is_builtin(&self, inst: Inst) -> bool {
        let is_declared = self.callee(inst).is_some_and(|callee| self.module.globals[callee].is_declaration());
        let is_banned = |key: &str| self.module.attr_string(self.own_attributes(), key).is_some();
        let is_banned = is_banned("no-builtins")
            || is_banned(&format!("no-builtin-{}", self.callee_name(inst).unwrap_or_default()));
        is_declared && (self.has_attr(inst, Attr::Builtin) || !self.has_attr(inst, Attr::NoBuiltin) && !is_banned)
    }

    /// The bytes of a constant global from `pointer` on, if they are written as a string.
    fn string_length(&self, pointer: Value) -> Option<u64> {
        let (base, offset) = self.base_and_offset(pointer);
        let Constant::Bytes(bytes) = self.module.as_constant(self.constant_contents(base)?)? else { return None };
        bytes.get(usize::try_from(offset).ok()?..)?.iter().position(|&byte| byte == 0).map(|length| length as u64)
    }

    /// The initializer of a global that never changes.
    pub fn constant_contents(&self, object: Value) -> Option<Value> {
        let global = self.module.as_global(object).filter(|&global| self.is_final(global))?;
        if let GlobalKind::Variable { constant: true, initializer, .. } = self.module.globals[global].kind {
            initializer
        } else {
            None
        }
    }

    pub fn object_size(&self, object: Value) -> Option<u64> {
        let module = &*self.module;
        let types = &self.module.types;
        if let Some(global) = module.as_global(object).filter(|&global| self.is_final(global)) {
            return module.globals[global].initializer().map(|_| types.size(module.globals[global].value_type));
        }
        let inst = object.inst()?;
        let argument = |index: usize| module.as_unsigned(self.input(inst, index)?);
        let product =
            |indices: &[usize]| indices.iter().try_fold(1u64, |product, &index| product.checked_mul(argument(index)?));
        if let Detail::Alloca(ty, _) = self.body[inst].detail {
            return types.size(ty).checked_mul(argument(0).filter(|_| !types.layout(ty).scalable)?);
        }
        if self.body.call(inst).is_none() {
            return module.attr_type(self.attributes_of(object)[0], Attr::ByVal).map(|ty| types.size(ty));
        }
        let stated = self.call_attributes(inst).into_iter().find_map(|set| module.attr(set, Attr::AllocSize));
        if let Some(Attribute::AllocSize(size, count)) = stated {
            let factors: Vec<usize> = [size].into_iter().chain(count).map(|index| index as usize).collect();
            return product(&factors);
        }
        match self.allocator(inst)? {
            ("strdup", _) => Some(self.string_length(self.input(inst, 0)?)? + 1),
            ("strndup", _) => Some(self.string_length(self.input(inst, 0)?)?.min(argument(1)?) + 1),
            (_, indices) => product(indices),
        }
    }
}

impl Site<'_, '_, '_> {
    /// Whether an earlier call in the block would have been undefined, had this pointer been null.
    pub fn was_passed_as_nonnull(&self, pointer: Value) -> bool {
        self.preceding().any(|inst| {
            let (Some(call), Some(callee)) = (self.body.call(inst), self.callee(inst)) else { return false };
            let declared = self.module.globals[callee]
                .function()
                .filter(|_| self.module.globals[callee].value_type == call.function_type);
            let has = |index, attr| {
                self.module.has_attr(call.attrs.param(index), attr)
                    || declared.is_some_and(|callee| self.module.has_attr(callee.attrs.param(index), attr))
            };
            (0..call.argument_count as usize).any(|index| {
                self.input(inst, index) == Some(pointer) && has(index, Attr::NonNull) && has(index, Attr::NoUndef)
            })
        })
    }

    /// Whether a load may run earlier in its block, even where it would not have been reached.
    pub fn is_safe_load(&self, inst: Inst) -> bool {
        let data = &self.body[inst];
        if data.op != Op::Load || self.effect(inst) == Effect::Acts || !self.body.attachments(inst).is_empty() {
            return false;
        }
        let pointer = self.resolve(self.body.operands(inst)[0]);
        let layout = self.module.types.layout(data.ty);
        let is_never_freed =
            [Attr::NoFree, Attr::NoSync].iter().all(|&attr| self.module.has_attr(self.own_attributes(), attr));
        let room = match self.module.attr(self.attributes_of(pointer)[0], Attr::Dereferenceable) {
            Some(Attribute::Number(_, bytes)) if is_never_freed => Some(bytes),
            _ => pointer.constant().and_then(|_| self.object_size(pointer)),
        };
        !layout.scalable
            && room >= Some(self.module.types.size(data.ty))
            && self.alignment(pointer) >= data.access().align.unwrap_or(layout.align)
    }

    pub fn is_nonnull(&mut self, mut pointer: Value) -> bool {
        for _ in 0..MAX_STEPS {
            let has = |attr| self.attributes_of(pointer).into_iter().any(|set| self.module.has_attr(set, attr));
            let is_marked = |inst: Inst| {
                self.body.attachments(inst).iter().any(|attachment| self.module.names[attachment.kind] == *b"nonnull")
            };
            let is_object = pointer.inst().is_some_and(|inst| self.body[inst].op == Op::Alloca)
                || self
                    .module
                    .as_global(pointer)
                    .is_some_and(|global| self.module.globals[global].properties.linkage != Linkage::ExternWeak);
            let is_in_memory = is_object || has(Attr::Dereferenceable) || has(Attr::ByVal);
            if has(Attr::NonNull)
                || pointer.inst().is_some_and(is_marked)
                || is_in_memory && !self.is_null_valid(pointer)
                || self.is_tested_nonzero(pointer)
                || self.is_assumed_nonnull(pointer)
            {
                return true;
            }
            if let Some([number]) = self.defined_by(pointer, Op::IntToPtr) {
                return self.bits_of(number) <= self.module.types.data_layout.pointer_bits && self.is_nonzero(number);
            }
            match self.step_back(pointer) {
                Some((base, 0, 0)) => pointer = base,
                Some((base, ..))
                    if self.flags_of(pointer).contains(Flags::INBOUNDS) && !self.is_null_valid(pointer) =>
                {
                    pointer = base
                }
                _ => break,
            }
        }
        false
    }
}
