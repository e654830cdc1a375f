//! Builtins.

use super::Lowerer;
use crate::c::operator::Operator;
use crate::c::tree::{Builtin, ExprId};
use crate::c::types::Ty;
use crate::ir::{Detail, Flags, IntPredicate, Intrinsic, Op, Type, Value};
use crate::prelude::*;
use crate::support::Align;

impl Lowerer<'_, '_> {
    pub(super) fn builtin(&mut self, id: ExprId, builtin: Builtin, arguments: &[ExprId]) -> Value {
        let mut values: SmallVec<[Value; 4]> = arguments.iter().map(|&argument| self.value(argument)).collect();
        self.at(id);
        let ty = self.value_type(self.ty(id));
        match builtin {
            Builtin::Intrinsic(intrinsic) => {
                let value = self.intrinsic(intrinsic, ty, &values);
                if intrinsic == Intrinsic::Trap { self.plain(Op::Unreachable, ty, &[]) } else { value }
            }
            Builtin::Memory(intrinsic) => {
                if intrinsic == Intrinsic::MemSet {
                    values[1] = self.resize(values[1], Type::I8, false);
                }
                values.push(self.module.zero(Type::I1));
                self.intrinsic(intrinsic, Type::VOID, &values);
                values[0]
            }
            Builtin::Alloca => {
                let align = Align::of(self.config.platform.biggest_align);
                self.emit(Op::Alloca, ty, Flags::empty(), Detail::Alloca(Type::I8, Some(align)), &values)
            }
            Builtin::Unreachable => self.plain(Op::Unreachable, ty, &[]),
            Builtin::SignBit => {
                let width = self.unit.types.float_format(self.ty(arguments[0])).map_or(64, |format| format.bits());
                let same_width = self.module.types.int(width);
                let bits = self.plain(Op::BitCast, same_width, &values);
                let is_negative = self.compare_with(IntPredicate::Slt, bits, 0);
                self.resize(is_negative, ty, false)
            }
            Builtin::Overflow(operator) => self.checked(operator, arguments, &values),
            Builtin::VaArg => self.next_argument(values[0], self.ty(id)),
            Builtin::Fence { ordering, is_for_signals } => self.fence(ordering, is_for_signals),
            Builtin::Refused(name) => {
                self.refuse(format_args!("`{}` is not supported", self.unit.names.text(name)));
                self.poison(ty)
            }
            _ => {
                self.atomic_builtin(builtin, self.unit.types.pointee(self.ty(arguments[0])).unwrap_or(Ty::INT), &values)
            }
        }
    }

    /// Computes in a type that holds both operands and the result, and then sees whether the result's own type does.
    fn checked(&mut self, operator: Operator, arguments: &[ExprId], values: &[Value]) -> Value {
        let types = &self.unit.types;
        let result = types.pointee(self.ty(arguments[2])).unwrap_or(Ty::INT);
        let all = [self.ty(arguments[0]), self.ty(arguments[1]), result];
        let is_signed = all.iter().any(|&ty| types.is_signed(ty));
        let bits =
            all.iter().map(|&ty| types.bits(ty) + u32::from(is_signed && !types.is_signed(ty))).max().unwrap_or(32);
        let wide = self.module.types.int(bits.next_power_of_two());
        let operands = [0, 1].map(|index| self.resize(values[index], wide, types.is_signed(all[index])));
        let [signed, unsigned] = match operator {
            Operator::Add => [Intrinsic::SAddOverflow, Intrinsic::UAddOverflow],
            Operator::Subtract => [Intrinsic::SSubOverflow, Intrinsic::USubOverflow],
            _ => [Intrinsic::SMulOverflow, Intrinsic::UMulOverflow],
        };
        let pair = self.module.types.structure(&[wide, Type::I1]);
        let outcome = self.intrinsic(if is_signed { signed } else { unsigned }, pair, &operands);
        let [exact, overflows] = [0, 1].map(|index| self.extract(outcome, index));
        let own = self.value_type(result);
        let stored = self.resize(exact, own, false);
        self.store(self.pointed_at(values[2], result), stored);
        if own == wide {
            return overflows;
        }
        let extended = self.resize(stored, wide, types.is_signed(result));
        let is_cut = self.compare(IntPredicate::Ne, extended, exact);
        self.binary(Op::Or, overflows, is_cut)
    }
}
