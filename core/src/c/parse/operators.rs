//! The operators on values. An operation on constants is done at once.

use super::Parser;
use crate::c::operator::{Operator, wrap};
use crate::c::token::Punct;
use crate::c::tree::{ExprId, ExprKind, Why, Wide};
use crate::c::types::Ty;
use crate::prelude::*;

impl Parser<'_> {
    /// `+`, `-`, `~` or `!`.
    pub(super) fn prefix(&mut self, sign: Punct, operand: ExprId, position: u32) -> Result<ExprId> {
        let operand = self.value_of(operand)?;
        let ty = self.ty(operand);
        if sign == Punct::Bang {
            self.require_scalar(operand, "the operand of `!`")?;
            let kind = self
                .constant_truth(operand)
                .map_or(ExprKind::Not(operand), |truth| ExprKind::Int(Wide((!truth).into())));
            return Ok(self.node(kind, Ty::INT, position));
        }
        let fits = if sign == Punct::Tilde { self.types().is_integer(ty) } else { self.types().is_arithmetic(ty) };
        ensure!(fits, TypeMismatch, position, "`{sign}` cannot be applied to `{}`", self.show(ty));
        let operand = self.promote(operand);
        let ty = self.ty(operand);
        let integer = |value| ExprKind::Int(Wide(wrap(value, self.types().bits(ty), self.types().is_signed(ty))));
        let kind = match (sign, self.unit[operand].kind) {
            (Punct::Minus, ExprKind::Int(value)) => integer({ value.0 }.wrapping_neg()),
            (Punct::Minus, ExprKind::Float(value)) => ExprKind::Float(value.negated()),
            (Punct::Minus, _) => ExprKind::Negate(operand),
            (Punct::Tilde, ExprKind::Int(value)) => integer(!value.0),
            (Punct::Tilde, _) => ExprKind::Complement(operand),
            _ => return Ok(operand),
        };
        Ok(self.node(kind, ty, position))
    }

    pub(super) fn operation(
        &mut self,
        operator: Operator,
        left: ExprId,
        right: ExprId,
        position: u32,
    ) -> Result<ExprId> {
        let left = self.value_of(left)?;
        let right = self.value_of(right)?;
        let [a, b] = [left, right].map(|id| self.ty(id));
        let types = self.types();
        let both = |test: fn(&crate::c::types::Types, Ty) -> bool| test(types, a) && test(types, b);
        let is_number_or_pointer = |ty| types.is_integer(ty) || types.is_pointer(ty);
        let [left, right] = match operator {
            Operator::And | Operator::Or if both(|types, ty| types.is_scalar(ty)) => {
                return Ok(self.logical(operator, left, right, position));
            }
            _ if operator.shifts() && both(|types, ty| types.is_integer(ty)) => {
                [self.promote(left), self.promote(right)]
            }
            _ if both(|types, ty| types.is_integer(ty)) => self.balance(left, right),
            _ if operator.takes_floats() && both(|types, ty| types.is_arithmetic(ty)) => self.balance(left, right),
            Operator::Add | Operator::Subtract if types.is_pointer(a) && types.is_integer(b) => {
                return self.offset(operator, left, right, position);
            }
            Operator::Add if types.is_integer(a) && types.is_pointer(b) => {
                return self.offset(operator, right, left, position);
            }
            Operator::Subtract if both(|types, ty| types.is_pointer(ty)) => {
                return self.distance(left, right, position);
            }
            _ if operator.compares() && is_number_or_pointer(a) && is_number_or_pointer(b) => {
                self.compared_pointers(left, right, position)
            }
            _ => {
                let text = format!("`{operator}` cannot be applied to `{}` and `{}`", self.show(a), self.show(b));
                let error = Diagnostic::new(Code::TypeMismatch, text).at(position);
                let wants_fmod = operator == Operator::Remainder && both(|types, ty| types.is_arithmetic(ty));
                return Err(if wants_fmod {
                    error.help("`fmod` in <math.h> gives the remainder of floating numbers")
                } else {
                    error
                });
            }
        };
        let ty = if operator.compares() { Ty::INT } else { self.ty(left) };
        if matches!(operator, Operator::Divide | Operator::Remainder)
            && self.unit.as_integer(right) == Some(0)
            && self.sources.written(position).1 == position
        {
            self.warn(Diagnostic::new(Code::Suspect, "this divides by zero").at(position));
        }
        let kind = self.folded(operator, left, right).unwrap_or(ExprKind::Binary(operator, left, right));
        Ok(self.node(kind, ty, position))
    }

    fn folded(&self, operator: Operator, left: ExprId, right: ExprId) -> Option<ExprKind> {
        let types = self.types();
        let ty = self.ty(left);
        let integer = |value: i128| Some(ExprKind::Int(Wide(value)));
        match (self.unit[left].kind, self.unit[right].kind) {
            (ExprKind::Int(a), ExprKind::Int(b)) => {
                integer(operator.apply(a.0, b.0, types.bits(ty), types.is_signed(ty))?)
            }
            (ExprKind::Float(a), ExprKind::Float(b)) if operator.compares() => {
                integer(operator.holds(a.compare(b)).into())
            }
            (ExprKind::Float(a), ExprKind::Float(b)) => {
                Some(ExprKind::Float(a.apply(operator, b, types.float_format(ty)?)))
            }
            _ if self.wants_constant && types.is_pointer(ty) => {
                let (a, b) = self.unit.constant_address(left).zip(self.unit.constant_address(right))?;
                let is_null_test =
                    matches!(operator, Operator::Equal | Operator::NotEqual) && self.unit.as_integer(right) == Some(0);
                let order = if is_null_test {
                    self.constant_truth(left)?.cmp(&false)
                } else {
                    need(a.base == b.base).map(|()| a.offset.cmp(&b.offset))?
                };
                integer(operator.holds(Some(order)).into())
            }
            _ => None,
        }
    }

    fn logical(&mut self, operator: Operator, left: ExprId, right: ExprId, position: u32) -> ExprId {
        let settles = operator == Operator::Or;
        let known = match self.constant_truth(left) {
            Some(truth) if truth == settles => Some(truth),
            Some(_) => self.constant_truth(right),
            None => None,
        };
        let kind = known.map_or(ExprKind::Binary(operator, left, right), |truth| ExprKind::Int(Wide(truth.into())));
        self.node(kind, Ty::INT, position)
    }

    fn require_stride(&self, pointer: ExprId, position: u32) -> Result {
        let pointee = self.types().pointee(self.ty(pointer)).unwrap_or(Ty::VOID);
        if pointee.is(Ty::VOID) || self.types().signature(pointee).is_some() {
            return Ok(());
        }
        self.require_complete(pointee, position, "what this points to")
    }

    fn offset(&mut self, operator: Operator, pointer: ExprId, index: ExprId, position: u32) -> Result<ExprId> {
        self.require_stride(pointer, position)?;
        let index = self.convert(index, Ty::int(self.config.platform.ptrdiff), Why::Index);
        Ok(self.node(ExprKind::Offset(operator, pointer, index), self.ty(pointer), position))
    }

    fn distance(&mut self, left: ExprId, right: ExprId, position: u32) -> Result<ExprId> {
        self.require_stride(left, position)?;
        let [a, b] = [left, right].map(|id| self.types().pointee(self.ty(id)).unwrap_or(Ty::VOID));
        let are_alike = self.types().are_alike(a, b);
        ensure!(
            are_alike,
            TypeMismatch,
            position,
            "these point to different types, `{}` and `{}`",
            self.show(a),
            self.show(b)
        );
        let known = || {
            let (a, b) = self.unit.constant_address(left).zip(self.unit.constant_address(right))?;
            need(a.base == b.base)?;
            Some(ExprKind::Int(Wide(
                a.offset.wrapping_sub(b.offset).checked_div(self.unit.stride(left)? as i64)?.into(),
            )))
        };
        Ok(self.node(
            known().unwrap_or(ExprKind::Distance(left, right)),
            Ty::int(self.config.platform.ptrdiff),
            position,
        ))
    }

    /// At least one is a pointer, and the other gets its type.
    fn compared_pointers(&mut self, left: ExprId, right: ExprId, position: u32) -> [ExprId; 2] {
        let [a, b] = [left, right].map(|id| self.ty(id));
        let suspect = |text: &str| Diagnostic::new(Code::Suspect, text).at(position);
        if !self.is_null(left) && !self.is_null(right) {
            if !self.types().is_pointer(a) || !self.types().is_pointer(b) {
                self.warn(suspect("this compares a pointer with a number"));
            } else if self.unit.is_string_address(left) || self.unit.is_string_address(right) {
                self.warn(
                    suspect("this compares two addresses, not two texts")
                        .help("`strcmp` in <string.h> compares strings"),
                );
            }
        }
        let ty = if self.types().is_pointer(a) { a } else { b };
        [left, right].map(|id| self.convert(id, ty, Why::Fit))
    }

    /// `a ? b : c`, or without `then`, GNU's `a ?: c`.
    pub(super) fn choice(
        &mut self,
        condition: ExprId,
        then: Option<ExprId>,
        otherwise: ExprId,
        position: u32,
    ) -> Result<ExprId> {
        let condition = self.value_of(condition)?;
        self.require_scalar(condition, "a condition")?;
        let otherwise = self.value_of(otherwise)?;
        let known = self.constant_truth(condition);
        let is_short = then.is_none() && known.is_none();
        let then =
            if is_short { self.node(ExprKind::Held, self.ty(condition), position) } else { then.unwrap_or(condition) };
        let [then, otherwise] = self.joined_arms(then, otherwise, position)?;
        let kind = match known {
            Some(truth) => return Ok(if truth { then } else { otherwise }),
            None if is_short => ExprKind::OrElse { condition, then, otherwise },
            None => ExprKind::Choice { condition, then, otherwise },
        };
        Ok(self.node(kind, self.ty(then), position))
    }

    /// Gives both arms one type (C17 6.5.15).
    fn joined_arms(&mut self, then: ExprId, otherwise: ExprId, position: u32) -> Result<[ExprId; 2]> {
        let [a, b] = [then, otherwise].map(|id| self.ty(id));
        let types = self.types();
        let ty = match (types.pointee(a), types.pointee(b)) {
            _ if types.is_arithmetic(a) && types.is_arithmetic(b) => return Ok(self.balance(then, otherwise)),
            _ if a.is(b) => a,
            _ if a.is(Ty::VOID) || b.is(Ty::VOID) => Ty::VOID,
            (Some(_), _) if self.is_null(otherwise) || types.is_integer(b) => a,
            (_, Some(_)) if self.is_null(then) || types.is_integer(a) => b,
            (Some(x), Some(y)) => {
                let pointee = if types.are_alike(x, y) { types.composite(x, y) } else { Ty::VOID };
                let pointee = self.unit.types.qualified(pointee, x.qualifiers | y.qualifiers);
                self.unit.types.pointer_to(pointee)
            }
            _ => bail!(
                TypeMismatch,
                position,
                "one arm of this `?:` is `{}`, and the other `{}`",
                self.show(a),
                self.show(b)
            ),
        };
        Ok([then, otherwise].map(|id| self.convert(id, ty, Why::Fit)))
    }
}
