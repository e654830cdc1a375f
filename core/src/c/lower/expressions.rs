//! The values of expressions, and conditions as branches.

use super::Lowerer;
use super::builder::Target;
use crate::c::operator::Operator;
use crate::c::tree::{ExprId, ExprKind};
use crate::c::types::{Qualifiers, Ty};
use crate::ir::{Constant, Detail, Flags, FloatPredicate, IntPredicate, Op, Type, Value};
use crate::prelude::*;

/// The operations for signed integers, for unsigned ones and for floats.
fn operations(operator: Operator) -> [Op; 3] {
    match operator {
        Operator::Multiply => [Op::Mul, Op::Mul, Op::FMul],
        Operator::Divide => [Op::SDiv, Op::UDiv, Op::FDiv],
        Operator::Remainder => [Op::SRem, Op::URem, Op::FRem],
        Operator::Add => [Op::Add, Op::Add, Op::FAdd],
        Operator::Subtract => [Op::Sub, Op::Sub, Op::FSub],
        Operator::ShiftLeft => [Op::Shl; 3],
        Operator::ShiftRight => [Op::AShr, Op::LShr, Op::LShr],
        Operator::BitAnd => [Op::And; 3],
        Operator::BitXor => [Op::Xor; 3],
        _ => [Op::Or; 3],
    }
}

fn predicates(operator: Operator) -> (IntPredicate, FloatPredicate) {
    match operator {
        Operator::Less => (IntPredicate::Slt, FloatPredicate::Olt),
        Operator::Greater => (IntPredicate::Sgt, FloatPredicate::Ogt),
        Operator::LessEqual => (IntPredicate::Sle, FloatPredicate::Ole),
        Operator::GreaterEqual => (IntPredicate::Sge, FloatPredicate::Oge),
        Operator::Equal => (IntPredicate::Eq, FloatPredicate::Oeq),
        _ => (IntPredicate::Ne, FloatPredicate::Une),
    }
}

impl Lowerer<'_, '_> {
    /// The first operand of a chain such as `a + b - c`, and each operation after it.
    fn chain(&self, mut id: ExprId) -> (ExprId, SmallVec<[(ExprId, ExprId); 4]>) {
        let mut links = SmallVec::new();
        while let kind @ (ExprKind::Binary(_, left, right) | ExprKind::Comma(left, right)) = self.unit[id].kind {
            links.push((id, right));
            id = left;
            if self.unit.chained_operand(kind).is_none() {
                break;
            }
        }
        links.reverse();
        (id, links)
    }

    /// Evaluates an expression for what it does.
    pub(super) fn discard(&mut self, id: ExprId) {
        match self.unit[id].kind {
            ExprKind::Convert(operand, _) => self.discard(operand),
            ExprKind::Assign(target, value) => _ = self.assignment(id, target, value, false),
            ExprKind::Load(object) if !self.ty(object).has(Qualifiers::VOLATILE | Qualifiers::ATOMIC) => {
                _ = self.place(object)
            }
            _ => _ = self.value(id),
        }
    }

    pub(super) fn value(&mut self, id: ExprId) -> Value {
        use ExprKind::*;
        let ty = self.ty(id);
        match self.unit[id].kind {
            Int(_) | Float(_) => self.number(id),
            String(_) | Local(_) | Global(_) | Deref(_) | Member(..) | Literal(..) => self.place(id).address,
            Address(object) | Decay(object) => self.place(object).address,
            Load(object) => {
                let place = self.place(object);
                self.at(id);
                self.load(place)
            }
            Convert(operand, _) => self.conversion(id, operand),
            Negate(operand) | Complement(operand) => self.unary(id, operand),
            Binary(operator, ..) if !operator.compares() && !operator.is_logical() => self.arithmetic(id),
            Not(_) | Binary(..) => {
                let truth = self.truth(id);
                self.at(id);
                self.resize(truth, Type::I32, false)
            }
            Offset(operator, pointer, index) => {
                let [pointer, index] = [self.value(pointer), self.value(index)];
                self.at(id);
                self.offset(operator, pointer, index, self.unit.types.pointee(ty).unwrap_or(Ty::CHAR))
            }
            Distance(left, right) => self.distance(id, left, right),
            Choice { .. } | OrElse { .. } => self.choice(id),
            Comma(_, last) => {
                self.discard_all_but_last(id);
                self.value(last)
            }
            Assign(target, value) => self.assignment(id, target, value, true),
            Update { target, operand, value, gives_old } => self.update(id, target, operand, value, gives_old),
            Held => self.f.frame.held.unwrap_or_else(|| self.poison(Type::I32)),
            Operand => self.f.frame.operand.unwrap_or_else(|| self.poison(Type::I32)),
            Call(callee, arguments) => self.call(id, callee, self.unit.list(arguments)),
            Builtin(builtin, arguments) => self.builtin(id, builtin, self.unit.list(arguments)),
            SizeOf(ty) => {
                self.at(id);
                self.variable_size(ty)
            }
            LabelAddress(label) => self.label_address(label, self.f.frame.symbol),
            Statements(block, result) => self.statement_expression(block, result),
        }
    }

    fn number(&mut self, id: ExprId) -> Value {
        let ty = self.value_type(self.ty(id));
        match (self.unit[id].kind, self.unit.types.float_format(self.ty(id))) {
            (ExprKind::Float(value), Some(format)) => self.module.constant(ty, Constant::Float(value.bits(format))),
            (ExprKind::Int(value), _) if ty == Type::PTR => self.pointer_constant(value.0 as i64),
            (ExprKind::Int(value), _) => self.integer(ty, value.0),
            _ => self.poison(ty),
        }
    }

    fn discard_all_but_last(&mut self, comma: ExprId) {
        let (first, links) = self.chain(comma);
        self.discard(first);
        links[..links.len() - 1].iter().for_each(|link| self.discard(link.1));
    }

    fn conversion(&mut self, id: ExprId, operand: ExprId) -> Value {
        let to = self.ty(id);
        if to.is(Ty::VOID) {
            self.discard(operand);
            return self.poison(Type::VOID);
        }
        if to.is(Ty::BOOL) {
            return self.truth(operand);
        }
        let value = self.value(operand);
        self.at(id);
        let converted = self.convert(value, self.ty(operand), to);
        if converted == value { value } else { self.named(converted, "conv") }
    }

    pub(super) fn convert(&mut self, value: Value, from: Ty, to: Ty) -> Value {
        let types = &self.unit.types;
        let ty = self.value_type(to);
        if self.type_of(value) == ty {
            return value;
        }
        let op = match (types.float_format(from), types.float_format(to)) {
            _ if to.is(Ty::BOOL) => return self.is_nonzero(value),
            (Some(from), Some(to)) => {
                if from.bits() < to.bits() {
                    Op::FpExt
                } else {
                    Op::FpTrunc
                }
            }
            (Some(_), None) => {
                if types.is_signed(to) {
                    Op::FpToSi
                } else {
                    Op::FpToUi
                }
            }
            (None, Some(_)) => {
                if types.is_signed(from) {
                    Op::SiToFp
                } else {
                    Op::UiToFp
                }
            }
            _ if types.is_pointer(from) => Op::PtrToInt,
            _ if types.is_pointer(to) => {
                let word = self.resize(value, self.word, types.is_signed(from));
                return self.plain(Op::IntToPtr, ty, &[word]);
            }
            _ => return self.resize(value, ty, types.is_signed(from)),
        };
        self.plain(op, ty, &[value])
    }

    /// Signed overflow is undefined, unless `-fwrapv` says otherwise.
    fn overflow_flags(&self, op: Op, ty: Ty) -> Flags {
        let is_undefined =
            matches!(op, Op::Add | Op::Sub | Op::Mul) && self.unit.types.is_signed(ty) && !self.config.wraps;
        if is_undefined { Flags::NSW } else { Flags::empty() }
    }

    fn unary(&mut self, id: ExprId, operand: ExprId) -> Value {
        let value = self.value(operand);
        let ty = self.type_of(value);
        self.at(id);
        if matches!(self.unit[id].kind, ExprKind::Complement(_)) {
            let not = self.binary_with(Op::Xor, value, -1);
            return self.named(not, "not");
        }
        let zero = self.module.zero(ty);
        let negated = if self.unit.types.is_floating(self.ty(id)) {
            self.plain(Op::FNeg, ty, &[value])
        } else {
            self.emit(Op::Sub, ty, self.overflow_flags(Op::Sub, self.ty(id)), Detail::None, &[zero, value])
        };
        self.named(negated, "neg")
    }

    fn arithmetic(&mut self, id: ExprId) -> Value {
        let types = &self.unit.types;
        let (first, links) = self.chain(id);
        let mut left = self.value(first);
        for (link, right) in links {
            let ExprKind::Binary(operator, ..) = self.unit[link].kind else { continue };
            let mut right = self.value(right);
            self.at(link);
            let ty = self.type_of(left);
            if operator.shifts() {
                right = self.resize(right, ty, false);
            }
            let [signed, unsigned, float] = operations(operator);
            let own = self.ty(link);
            let op = if types.is_floating(own) {
                float
            } else if types.is_signed(own) {
                signed
            } else {
                unsigned
            };
            left = self.emit(op, ty, self.overflow_flags(op, own), Detail::None, &[left, right]);
            self.named(left, op.word());
        }
        left
    }

    fn distance(&mut self, id: ExprId, left: ExprId, right: ExprId) -> Value {
        let ends = [self.value(left), self.value(right)];
        self.at(id);
        let [a, b] = ends.map(|end| self.plain(Op::PtrToInt, self.word, &[end]));
        let bytes = self.binary(Op::Sub, a, b);
        let stride = match self.unit.stride(left) {
            Some(0 | 1) => return bytes,
            Some(stride) => self.module.int(self.word, stride as i64),
            None => self.variable_size(self.unit.types.pointee(self.ty(left)).unwrap_or(Ty::CHAR)),
        };
        self.emit(Op::SDiv, self.word, Flags::EXACT, Detail::None, &[bytes, stride])
    }

    fn is_nonzero(&mut self, value: Value) -> Value {
        let ty = self.type_of(value);
        let zero = self.module.zero(ty);
        let test = match self.module.types.float_kind(ty) {
            _ if ty == Type::I1 => return value,
            Some(_) => self.emit(
                Op::FCmp,
                Type::I1,
                Flags::empty(),
                Detail::FloatPredicate(FloatPredicate::Une),
                &[value, zero],
            ),
            None => self.compare(IntPredicate::Ne, value, zero),
        };
        self.named(test, "tobool")
    }

    /// Looks through conversions that keep whether a value is zero.
    fn tested(&self, mut id: ExprId) -> ExprId {
        let types = &self.unit.types;
        while let ExprKind::Convert(operand, _) = self.unit[id].kind
            && types.is_integer(self.ty(id))
            && types.is_integer(self.ty(operand))
            && (self.ty(id).is(Ty::BOOL) || types.bits(self.ty(id)) >= types.bits(self.ty(operand)))
        {
            id = operand;
        }
        id
    }

    /// Whether a scalar is true, as an `i1`.
    fn truth(&mut self, id: ExprId) -> Value {
        let id = self.tested(id);
        if let Some(known) = self.unit.truth(id) {
            return self.module.int(Type::I1, known.into());
        }
        match self.unit[id].kind {
            ExprKind::Not(operand) => {
                let truth = self.truth(operand);
                self.at(id);
                let not = self.binary_with(Op::Xor, truth, -1);
                self.named(not, "lnot")
            }
            ExprKind::Binary(operator, left, right) if operator.compares() => {
                let operands = [self.value(left), self.value(right)];
                self.at(id);
                let (int, float) = predicates(operator);
                let test = if self.unit.types.is_floating(self.ty(left)) {
                    self.emit(Op::FCmp, Type::I1, Flags::empty(), Detail::FloatPredicate(float), &operands)
                } else {
                    self.compare(
                        if self.unit.types.is_signed(self.ty(left)) { int } else { int.unsigned() },
                        operands[0],
                        operands[1],
                    )
                };
                self.named(test, "cmp")
            }
            ExprKind::Binary(operator, left, right) if operator.is_logical() => {
                let is_and = operator == Operator::And;
                let stems =
                    if is_and { ["and.right", "and.false", "and.end"] } else { ["or.right", "or.true", "or.end"] };
                let [more, settled, end] = stems.map(|stem| self.target(stem));
                let mut incoming = Vec::new();
                if is_and {
                    self.condition(left, more, settled)
                } else {
                    self.condition(left, settled, more)
                }
                self.enter(more);
                let truth = self.truth(right);
                self.at(id);
                self.jump_with(end, truth, &mut incoming);
                self.enter(settled);
                let known = self.module.int(Type::I1, (!is_and).into());
                self.jump_with(end, known, &mut incoming);
                self.join(end, Type::I1, &incoming)
            }
            _ => {
                let value = self.value(id);
                self.at(id);
                self.is_nonzero(value)
            }
        }
    }

    /// Goes to one target if the expression is true, and else to the other.
    pub(super) fn condition(&mut self, id: ExprId, then: Target, otherwise: Target) {
        let id = self.tested(id);
        match self.unit[id].kind {
            ExprKind::Not(operand) => self.condition(operand, otherwise, then),
            ExprKind::Comma(_, last) => {
                self.discard_all_but_last(id);
                self.condition(last, then, otherwise);
            }
            ExprKind::Binary(operator, ..) if operator.is_logical() => {
                let is_and = operator == Operator::And;
                let (mut operand, links) = self.chain(id);
                for (_, right) in links {
                    let more = self.target(if is_and { "and.right" } else { "or.right" });
                    if is_and {
                        self.condition(operand, more, otherwise)
                    } else {
                        self.condition(operand, then, more)
                    }
                    self.enter(more);
                    operand = right;
                }
                self.condition(operand, then, otherwise);
            }
            _ => {
                let truth = self.truth(id);
                self.at(id);
                self.branch(truth, then, otherwise);
            }
        }
    }

    fn choice(&mut self, id: ExprId) -> Value {
        let ty = self.value_type(self.ty(id));
        let (ExprKind::Choice { condition, then, otherwise } | ExprKind::OrElse { condition, then, otherwise }) =
            self.unit[id].kind
        else {
            return self.poison(ty);
        };
        let [yes, no, end] = ["cond.true", "cond.false", "cond.end"].map(|stem| self.target(stem));
        if matches!(self.unit[id].kind, ExprKind::OrElse { .. }) {
            let held = self.value(condition);
            self.f.frame.held = Some(held);
            self.at(id);
            let truth = self.is_nonzero(held);
            self.branch(truth, yes, no);
        } else {
            self.condition(condition, yes, no);
        }
        let mut incoming = Vec::new();
        for (target, arm) in [(yes, then), (no, otherwise)] {
            self.enter(target);
            let value = self.value(arm);
            self.at(id);
            self.jump_with(end, value, &mut incoming);
        }
        let value = self.join(end, ty, &incoming);
        self.named(value, "cond")
    }

    fn assignment(&mut self, id: ExprId, target: ExprId, value: ExprId, is_used: bool) -> Value {
        if self.unit.types.is_aggregate(self.ty(id)) && !self.ty(target).has(Qualifiers::ATOMIC) {
            let from = self.place(value);
            let to = self.place(target);
            self.at(id);
            self.copy(to, from, self.size(to.ty));
            return if is_used { self.load(to) } else { to.address };
        }
        let value = self.value(value);
        let place = self.place(target);
        self.at(id);
        self.store(place, value);
        if is_used { self.as_stored(place, value) } else { value }
    }

    fn update(&mut self, id: ExprId, target: ExprId, operand: ExprId, value: ExprId, gives_old: bool) -> Value {
        let operand = self.value(operand);
        let place = self.place(target);
        self.f.frame.operand = Some(operand);
        self.at(id);
        let [old, new] = if place.ty.has(Qualifiers::ATOMIC) && place.bits.is_none() {
            self.atomic_update(place, value)
        } else {
            let old = self.load(place);
            self.f.frame.held = Some(old);
            let new = self.value(value);
            self.at(id);
            self.store(place, new);
            [old, new]
        };
        if gives_old { old } else { self.as_stored(place, new) }
    }
}
