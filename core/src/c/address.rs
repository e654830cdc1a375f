//! The constants that only a linker can finish: an address and an offset (C17 6.6), and the distance between labels.

use super::operator::Operator;
use super::tree::{ExprId, ExprKind, LabelId, StringId, SymbolId, Traits, Unit};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Symbol(SymbolId),
    String(StringId),
    Label(LabelId),
}

#[derive(Clone, Copy)]
pub struct Address {
    /// None if it is a plain number.
    pub base: Option<Base>,
    pub offset: i64,
}

impl Address {
    fn of(base: Base) -> Self {
        Self { base: Some(base), offset: 0 }
    }

    fn moved(self, operator: Operator, bytes: i64) -> Option<Self> {
        match operator {
            Operator::Add => Some(Self { offset: self.offset.wrapping_add(bytes), ..self }),
            Operator::Subtract => Some(Self { offset: self.offset.wrapping_sub(bytes), ..self }),
            _ => None,
        }
    }
}

impl Unit {
    /// What a pointer steps by. GNU C steps over `void` and functions a byte at a time.
    pub fn stride(&self, pointer: ExprId) -> Option<u64> {
        let pointee = self.types.pointee(self[pointer].ty)?;
        self.types.size(pointee).or((!self.types.is_aggregate(pointee)).then_some(1))
    }

    /// The value of a pointer, or of an integer that was one.
    pub fn constant_address(&self, mut id: ExprId) -> Option<Address> {
        let mut moved = Address { base: None, offset: 0 };
        while let ExprKind::Binary(operator, left, right) = self[id].kind {
            let is_swapped = operator == Operator::Add && self.as_integer(left).is_some();
            let (address, number) = if is_swapped { (right, left) } else { (left, right) };
            moved = moved.moved(operator, self.as_integer(number)? as i64)?;
            id = address;
        }
        let address = match self[id].kind {
            ExprKind::Int(value) => Address { base: None, offset: value.0 as i64 },
            ExprKind::LabelAddress(label) => Address::of(Base::Label(label)),
            ExprKind::Address(object) | ExprKind::Decay(object) => self.address_of(object)?,
            ExprKind::Convert(operand, _) => {
                let holds_address = |ty| {
                    let is_number = self.types.is_integer(ty) || self.types.is_pointer(ty);
                    is_number && u64::from(self.types.bits(ty)) >= 8 * self.types.platform.pointer_bytes
                };
                need(holds_address(self[id].ty) && holds_address(self[operand].ty))?;
                self.constant_address(operand)?
            }
            ExprKind::Offset(operator, pointer, index) => {
                let bytes = (self.as_integer(index)? as i64).wrapping_mul(self.stride(pointer)? as i64);
                self.constant_address(pointer)?.moved(operator, bytes)?
            }
            _ => return None,
        };
        address.moved(Operator::Add, moved.offset)
    }

    pub fn address_of(&self, object: ExprId) -> Option<Address> {
        match self[object].kind {
            ExprKind::Global(symbol) if !self.symbols[symbol].is(Traits::THREAD_LOCAL) => {
                Some(Address::of(Base::Symbol(symbol)))
            }
            ExprKind::String(string) => Some(Address::of(Base::String(string))),
            ExprKind::Deref(pointer) => self.constant_address(pointer),
            ExprKind::Member(record, _) => {
                self.address_of(record)?.moved(Operator::Add, self.field(object)?.offset as i64)
            }
            _ => None,
        }
    }

    /// `&&a - &&b`, perhaps converted to another integer.
    pub fn label_distance(&self, id: ExprId) -> Option<[LabelId; 2]> {
        let label = |id| match self.constant_address(id)? {
            Address { base: Some(Base::Label(label)), offset: 0 } => Some(label),
            _ => None,
        };
        match self[id].kind {
            ExprKind::Convert(operand, _) if self.types.is_integer(self[id].ty) => {
                need((16..=8 * self.types.platform.pointer_bytes as u32).contains(&self.types.bits(self[id].ty)))?;
                self.label_distance(operand)
            }
            ExprKind::Distance(a, b) if self.stride(a) == Some(1) => Some([label(a)?, label(b)?]),
            ExprKind::Binary(Operator::Subtract, a, b) => Some([label(a)?, label(b)?]),
            _ => None,
        }
    }

    /// Whether it can initialize a variable that lives as long as the program.
    pub fn is_static_constant(&self, id: ExprId) -> bool {
        matches!(self[id].kind, ExprKind::Int(_) | ExprKind::Float(_) | ExprKind::String(_))
            || self.constant_address(id).is_some()
            || self.label_distance(id).is_some()
    }
}
