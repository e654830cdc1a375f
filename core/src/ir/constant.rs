//! Constants, interned with their type.

use super::{Body, Detail, Flags, GlobalId, MetadataId, Module, Name, Op, OpFact, Type, TypeKind, Value, ValueKind};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ConstantId(u32);
entity_impl!(ConstantId, "constant");

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum Constant {
    /// Sign-extended from the type's width, so `i1 true` is -1.
    Int(i64),
    /// An integer outside `i64`: two's complement, low word first, without redundant sign words.
    WideInt(Box<[u64]>),
    /// The bits of a float.
    Float(u128),
    /// `null`, `none` or `zeroinitializer`. Never of an integer or float type.
    Zero,
    Undef,
    Poison,
    Global(GlobalId),
    /// The members of a struct, array or vector.
    Aggregate(Box<[Value]>),
    Bytes(Box<[u8]>),
    Splat(Value),
    Expression(Box<Expression>),
    BlockAddress {
        function: GlobalId,
        label: Name,
    },
    /// A keyword that wraps other constants: `dso_local_equivalent`, `no_cfi` or `ptrauth`.
    Wrapped(Wrapper, Box<[Value]>),
    InlineAsm(Box<InlineAsm>),
    Metadata(MetadataId),
}

keywords! { Wrapper { DsoLocalEquivalent = "dso_local_equivalent", NoCfi = "no_cfi", PtrAuth = "ptrauth" } }

/// An instruction on constants, with the operands of [`super::InstData`].
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Expression {
    pub op: Op,
    pub flags: Flags,
    pub detail: Detail,
    pub operands: Box<[Value]>,
    pub in_range: Option<(i64, i64)>,
}

impl Expression {
    /// Whether LLVM 22 still has this operation as a constant expression.
    pub fn is_current(&self) -> bool {
        self.op.has(OpFact::CONSTANT)
    }
}

keywords! {
    AsmOption { SideEffect = "sideeffect", AlignStack = "alignstack", Intel = "inteldialect", Unwind = "unwind" }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct InlineAsm {
    pub options: Vec<AsmOption>,
    pub template: Name,
    pub constraints: Name,
}

/// A few integers make up most constants, and are found here without hashing.
pub struct RecentInts(Box<[Option<(Type, i64, Value)>]>);

impl Default for RecentInts {
    fn default() -> Self {
        Self(vec![None; 256].into())
    }
}

impl Module<'_> {
    pub fn constant(&mut self, ty: Type, constant: Constant) -> Value {
        self.constants.intern((ty, constant)).into()
    }

    /// `value` is sign-extended from the type's width.
    #[inline]
    pub fn scalar_int(&mut self, ty: Type, value: i64) -> Value {
        let slot = usize::from((value as u8).wrapping_add(61u8.wrapping_mul(ty.as_u32() as u8)));
        match self.recent_ints.0[slot] {
            Some((own_type, own, constant)) if (own_type, own) == (ty, value) => constant,
            _ => {
                let constant = self.constant(ty, Constant::Int(value));
                self.recent_ints.0[slot] = Some((ty, value, constant));
                constant
            }
        }
    }

    /// An integer of type `ty`, or a splat if that is a vector.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        let scalar = self.types.scalar(ty);
        let value = sign_extend(value, self.types.int_bits(ty).unwrap_or(64));
        let lane = self.scalar_int(scalar, value);
        if scalar == ty { lane } else { self.constant(ty, Constant::Splat(lane)) }
    }

    /// An integer from two's complement words, low word first, cut to the width of `ty`.
    pub fn wide_int(&mut self, ty: Type, mut words: Vec<u64>) -> Value {
        let bits = self.types.int_bits(ty).unwrap_or(64);
        let count = bits.div_ceil(64) as usize;
        words.truncate(count);
        if let Some(top) = words.get_mut(count - 1) {
            *top = sign_extend(*top as i64, (bits - 1) % 64 + 1) as u64;
        }
        while matches!(*words, [.., below, top] if top as i64 == below as i64 >> 63) {
            words.pop();
        }
        match *words {
            [word] => self.constant(ty, Constant::Int(word as i64)),
            _ => self.constant(ty, Constant::WideInt(words.into())),
        }
    }

    pub fn zero(&mut self, ty: Type) -> Value {
        let zero = match self.types[ty] {
            TypeKind::Int(_) => Constant::Int(0),
            TypeKind::Float(_) => Constant::Float(0),
            _ => Constant::Zero,
        };
        self.constant(ty, zero)
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        value.constant().map(|id| &self.constants[id].1)
    }

    /// The value of a scalar integer constant that fits `i64`, sign-extended.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        if let Constant::Int(number) = self.as_constant(value)? { Some(*number) } else { None }
    }

    /// The value of a scalar integer constant that fits `u64`, zero-extended.
    pub fn as_unsigned(&self, value: Value) -> Option<u64> {
        let bits = self.types.int_bits(self.constant_type(value))?;
        match self.as_constant(value)? {
            Constant::Int(number) if bits <= 64 || *number >= 0 => Some(*number as u64 & low_mask(bits)),
            Constant::WideInt(words) if words[1..] == [0] => Some(words[0]),
            _ => None,
        }
    }

    /// The integer that a scalar is, or that every lane of a vector is.
    pub fn as_uniform_int(&self, value: Value) -> Option<i64> {
        match self.as_constant(value)? {
            Constant::Splat(lane) => self.as_int(*lane),
            Constant::Aggregate(lanes) if lanes.iter().all(|lane| *lane == lanes[0]) => self.as_int(*lanes.first()?),
            Constant::Zero if self.types.int_bits(self.constant_type(value)).is_some() => Some(0),
            _ => self.as_int(value),
        }
    }

    pub fn as_global(&self, value: Value) -> Option<GlobalId> {
        if let Constant::Global(global) = self.as_constant(value)? { Some(*global) } else { None }
    }

    /// A field, element or lane of a constant, unless that is an expression.
    pub fn constant_member(&mut self, value: Value, index: u64) -> Option<Value> {
        let ty = self.types.member(self.constant_type(value), index)?;
        match self.as_constant(value)? {
            Constant::Aggregate(members) => members.get(index as usize).copied(),
            Constant::Splat(lane) => Some(*lane),
            Constant::Bytes(bytes) => bytes.get(index as usize).copied().map(|byte| self.int(ty, byte.into())),
            Constant::Zero => Some(self.zero(ty)),
            same @ (Constant::Undef | Constant::Poison) => Some(self.constant(ty, same.clone())),
            _ => None,
        }
    }

    /// The type of a constant; `void` for anything else.
    pub fn constant_type(&self, value: Value) -> Type {
        value.constant().map_or(Type::VOID, |id| self.constants[id].0)
    }

    pub fn type_of(&self, body: &Body, value: Value) -> Type {
        match value.kind() {
            ValueKind::Inst(inst) => body[inst].ty,
            ValueKind::Constant(id) => self.constants[id].0,
            ValueKind::Block(_) => Type::LABEL,
        }
    }
}

impl Constant {
    /// The constants that this one is made of.
    pub fn parts(&self) -> &[Value] {
        match self {
            Constant::Aggregate(parts) | Constant::Wrapped(_, parts) => parts,
            Constant::Splat(lane) => core::slice::from_ref(lane),
            Constant::Expression(expression) => &expression.operands,
            _ => &[],
        }
    }

    /// One 64-bit word of an integer or float, counted from the low end.
    pub fn word(&self, index: usize) -> u64 {
        let extended =
            |words: &[u64]| words.get(index).copied().unwrap_or((words[words.len() - 1] as i64 >> 63) as u64);
        match self {
            Constant::Int(number) => extended(&[*number as u64]),
            Constant::WideInt(words) => extended(words),
            Constant::Float(bits) if index < 2 => (bits >> (64 * index)) as u64,
            _ => 0,
        }
    }
}
