//! New instructions, put before the root. Each is type-checked, and gives `None` if it would be malformed.

use super::site::Site;
use crate::ir::verify::Operation;
use crate::ir::{
    Access, Attachment, AttrSet, Call, CallAttrs, Constant, Detail, Flags, FloatPredicate, InstData, IntPredicate,
    Intrinsic, Op, Type, Value,
};
use crate::prelude::*;
use crate::support::Align;

impl Site<'_, '_, '_> {
    fn place(&mut self, op: Op, ty: Type, detail: Detail, operands: &[Value]) -> Value {
        let mut data = InstData::new(op, ty, self.body[self.root].origin);
        let is_float = self.module.types.float_kind(ty).is_some() || op == Op::FCmp;
        data.detail = detail;
        data.flags = self.flags & op.allowed_flags() & if is_float { Flags::FAST } else { !Flags::FAST };
        let root = self.root;
        let inst = self.insert(root, data, operands);
        self.built.push(inst);
        inst.into()
    }

    /// `written` is the result type, for the operations that spell it out.
    pub fn build(&mut self, op: Op, detail: Detail, written: Type, operands: &[Value]) -> Option<Value> {
        let types: SmallVec<[Type; 4]> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let ty =
            Operation { op, detail, operands, types: &types, position: 0 }.result_type(self.module, written).ok()?;
        Some(self.place(op, ty, detail, operands))
    }

    pub fn make(&mut self, op: Op, operands: &[Value]) -> Option<Value> {
        self.build(op, Detail::None, Type::VOID, operands)
    }

    /// An operation with a constant as its second operand.
    pub fn make_with(&mut self, op: Op, value: Value, constant: u128) -> Option<Value> {
        let constant = self.number(self.type_of(value), constant)?;
        self.make(op, &[value, constant])
    }

    pub fn cast(&mut self, op: Op, value: Value, to: Type) -> Option<Value> {
        if self.type_of(value) == to { Some(value) } else { self.build(op, Detail::None, to, &[value]) }
    }

    /// The address that is so many bytes on from a pointer.
    pub fn offset_by(&mut self, pointer: Value, bytes: i64) -> Option<Value> {
        if bytes == 0 {
            return Some(pointer);
        }
        let bytes = self.module.int(Type::I64, bytes);
        self.build(Op::GetElementPtr, Detail::Element(Type::I8), Type::VOID, &[pointer, bytes])
    }

    pub fn icmp(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Option<Value> {
        self.build(Op::ICmp, Detail::IntPredicate(predicate), Type::VOID, &[a, b])
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Option<Value> {
        self.build(Op::FCmp, Detail::FloatPredicate(predicate), Type::VOID, &[a, b])
    }

    /// A lane of `None` is poison.
    pub fn shuffle_some(&mut self, a: Value, b: Value, mask: &[Option<u32>]) -> Option<Value> {
        let mask = self.mask_constant(mask)?;
        self.make(Op::ShuffleVector, &[a, b, mask])
    }

    pub fn shuffle(&mut self, a: Value, b: Value, mask: impl IntoIterator<Item = u32>) -> Option<Value> {
        self.shuffle_some(a, b, &mask.into_iter().map(Some).collect::<Vec<_>>())
    }

    pub fn extract(&mut self, vector: Value, lane: u32) -> Option<Value> {
        let lane = self.module.int(Type::I64, lane.into());
        self.make(Op::ExtractElement, &[vector, lane])
    }

    pub fn insert_lane(&mut self, vector: Value, value: Value, lane: u32) -> Option<Value> {
        let lane = self.module.int(Type::I64, lane.into());
        self.make(Op::InsertElement, &[vector, value, lane])
    }

    /// The root's `{ value, overflowed }`.
    pub fn pair(&mut self, value: Value, overflows: bool) -> Option<Value> {
        let ty = self.ty;
        let value_type = self.type_of(value);
        let flag = self.number(self.module.types.member(ty, 1)?, overflows.into())?;
        let first = if value.constant().is_some() { value } else { self.poison(value_type) };
        let base = self.module.constant(ty, Constant::Aggregate([first, flag].into()));
        let index = self.module.int(Type::I64, 0);
        if first == value { Some(base) } else { self.make(Op::InsertValue, &[base, value, index]) }
    }

    pub fn load(&mut self, ty: Type, pointer: Value, align: Align) -> Option<Value> {
        need(self.module.types.layout(ty).sized)?;
        self.build(Op::Load, Detail::Access(Access { align: Some(align), ..Access::default() }), ty, &[pointer])
    }

    pub fn store(&mut self, value: Value, pointer: Value, align: Align) -> Option<Value> {
        need(self.module.types.layout(self.type_of(value)).sized)?;
        self.build(
            Op::Store,
            Detail::Access(Access { align: Some(align), ..Access::default() }),
            Type::VOID,
            &[value, pointer],
        )
    }

    /// Gives a new instruction those of the root's attachments whose kinds are listed.
    pub fn keep_metadata(&mut self, on: Value, kinds: &[&str]) {
        let is_kept =
            |attachment: &&Attachment| kinds.iter().any(|kind| self.module.names[attachment.kind] == *kind.as_bytes());
        let kept: Vec<Attachment> = self.body.attachments(self.root).iter().filter(is_kept).copied().collect();
        on.inst().inspect(|&inst| kept.into_iter().for_each(|attachment| self.body.attach(inst, attachment)));
    }

    /// A call of `callee`, with any bundle operands and labels after the arguments.
    pub fn place_call(&mut self, op: Op, call: Call, operands: &[Value]) -> Value {
        let ty = self.module.types.signature(call.function_type).0;
        let index = self.body.calls.len() as u32;
        self.body.calls.push(call);
        self.place(op, ty, Detail::Call(index), operands)
    }

    /// A call of the intrinsic with this full name.
    pub fn call_named(&mut self, name: &str, result: Type, arguments: &[Value]) -> Option<Value> {
        let params: Vec<Type> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let function_type = self.module.types.function(result, &params, false);
        let position = self.module.globals[self.function].position;
        let callee = self.module.declare_intrinsic(name, function_type, position);
        need(self.module.globals[self.module.as_global(callee)?].value_type == function_type)?;
        let attrs = CallAttrs { params: smallvec![AttrSet::default(); arguments.len()], ..CallAttrs::default() };
        let call =
            Call { function_type, attrs, tail: None, argument_count: arguments.len() as u32, bundles: Vec::new() };
        Some(self.place_call(Op::Call, call, &[&[callee], arguments].concat()))
    }

    pub fn call_to(&mut self, intrinsic: Intrinsic, result: Type, arguments: &[Value]) -> Option<Value> {
        let params: Vec<Type> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let function_type = self.module.types.function(result, &params, false);
        let name = self.module.intrinsic_name(intrinsic, function_type)?;
        self.call_named(&name, result, arguments)
    }

    /// A call whose result has the type of its first argument.
    pub fn apply(&mut self, intrinsic: Intrinsic, arguments: &[Value]) -> Option<Value> {
        self.call_to(intrinsic, self.type_of(*arguments.first()?), arguments)
    }

    /// Integers of this width, in the shape of `model`.
    pub fn int_type(&mut self, model: Type, bits: u32) -> Type {
        let scalar = self.module.types.int(bits.max(1));
        self.module.types.shaped_like(model, scalar)
    }
}
