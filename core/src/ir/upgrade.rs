//! Brings what older LLVM versions print up to LLVM 22: intrinsic names and signatures, and constant expressions.

use super::{Attr, Attribute, Body, Call, Constant, Inst, InstData, Intrinsic, Module, Op, Type, Value};
use crate::prelude::*;

/// Prefixes of intrinsic names, old and new. The first that matches counts.
const RENAMED: &[(&str, &str)] = &[
    ("flt.rounds", "get.rounding"),
    ("invariant.group.barrier", "launder.invariant.group"),
    ("experimental.vector.reduce.v2.", "vector.reduce."),
    ("experimental.vector.reduce.", "vector.reduce."),
    ("experimental.vector.partial.reduce.", "vector.partial.reduce."),
    ("experimental.vector.reverse", "vector.reverse"),
    ("experimental.vector.insert", "vector.insert"),
    ("experimental.vector.extract.v", "vector.extract.v"),
    ("experimental.vector.extract.nxv", "vector.extract.nxv"),
];

pub fn renamed(name: &[u8]) -> Option<Vec<u8>> {
    RENAMED.iter().find_map(|(old, new)| Some([new.as_bytes(), name.strip_prefix(old.as_bytes())?].concat()))
}

enum Change {
    Drop(usize),
    /// The operand at `from` was the alignment of the pointers at `onto`.
    MoveAlignment {
        from: usize,
        onto: &'static [usize],
    },
    /// Zeroes of this type are added until there are this many operands.
    Pad(Type, usize),
}

/// How a call with this many arguments differs from today's form.
fn change(intrinsic: Intrinsic, arguments: usize) -> Option<Change> {
    use Intrinsic::*;
    Some(match (intrinsic, arguments) {
        (MemCpy | MemMove, 5) => Change::MoveAlignment { from: 3, onto: &[0, 1] },
        (MemSet, 5) => Change::MoveAlignment { from: 3, onto: &[0] },
        (MaskedLoad | MaskedGather, 4) => Change::MoveAlignment { from: 1, onto: &[0] },
        (MaskedStore | MaskedScatter, 4) => Change::MoveAlignment { from: 2, onto: &[1] },
        (LifetimeStart | LifetimeEnd, 2) => Change::Drop(0),
        (Ctlz | Cttz, 1) => Change::Pad(Type::I1, 2),
        (ObjectSize, 2 | 3) => Change::Pad(Type::I1, 4),
        (PtrAnnotation | VarAnnotation, 4) => Change::Pad(Type::PTR, 5),
        _ => return None,
    })
}

impl Module<'_> {
    /// Today's name and type for an intrinsic declared with type `old`, or `None` if no version had that type.
    pub(super) fn current_form(&mut self, intrinsic: Intrinsic, old: Type) -> Option<(String, Type)> {
        let (result, params, variadic) = self.types.signature(old);
        let mut params = params.to_vec();
        match change(intrinsic, params.len()) {
            Some(Change::Drop(index) | Change::MoveAlignment { from: index, .. }) => _ = params.remove(index),
            Some(Change::Pad(ty, count)) => params.resize(count, ty),
            None => {}
        }
        let current = self.types.function(result, &params, variadic);
        Some((self.intrinsic_name(intrinsic, current)?, current))
    }

    /// Points a call of an outdated intrinsic at today's, and adjusts its operands: the callee, then the arguments.
    pub(super) fn upgrade_call(
        &mut self,
        intrinsic: Intrinsic,
        call: &mut Call,
        operands: &mut Vec<Value>,
        at: u32,
    ) -> Result {
        let Some((name, ty)) = self.current_form(intrinsic, call.function_type) else {
            bail!(TypeMismatch, at, "`llvm.{intrinsic}` cannot have the type `{}`", self.show(call.function_type));
        };
        self.has_sized_lifetimes |=
            matches!(intrinsic, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) && call.argument_count == 2;
        let mut remove = |operands: &mut Vec<Value>, index: usize| {
            call.attrs.params.remove(index);
            operands.remove(index + 1)
        };
        match change(intrinsic, call.argument_count as usize) {
            Some(Change::Drop(index)) => _ = remove(operands, index),
            Some(Change::MoveAlignment { from, onto }) => {
                let bytes = self.as_unsigned(remove(operands, from)).map(|bytes| bytes.max(1));
                let Some(bytes) = bytes.filter(|bytes| bytes.is_power_of_two()) else {
                    bail!(Invalid, at, "the alignment operand must be a literal power of two");
                };
                for &index in onto {
                    call.attrs.params[index] =
                        self.with_attr(call.attrs.param(index), Attribute::Number(Attr::Align, bytes));
                }
            }
            Some(Change::Pad(ty, count)) => {
                let have = call.argument_count as usize;
                let zero = self.zero(ty);
                operands.splice(have + 1..have + 1, core::iter::repeat_n(zero, count - have));
            }
            None => {}
        }
        let (_, params, variadic) = self.types.signature(ty);
        if !variadic {
            call.argument_count = params.len() as u32;
        }
        call.function_type = ty;
        operands[0] = self.declare_intrinsic(&name, ty, at);
        Ok(())
    }

    /// The callee for the intrinsic with this full name and type.
    pub fn declare_intrinsic(&mut self, name: &str, ty: Type, at: u32) -> Value {
        let global = self.declare_function(name, ty, at);
        self.globals[global].address
    }

    /// Points each lifetime marker at the `alloca` that its pointer is a cast of. If one has none, all of them go: it
    /// may be what starts a life that another ends.
    pub(super) fn retarget_lifetimes(&self, body: &mut Body) {
        let is_marker = |&inst: &Inst| {
            let callee = body.call(inst).and_then(|_| self.as_function(body.operands(inst)[0]));
            let intrinsic = callee.and_then(|callee| callee.intrinsic);
            body[inst].op == Op::Call
                && body.arguments(inst).len() == 1
                && matches!(intrinsic, Some(Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd))
        };
        let markers: Vec<Inst> = body.order.iter().flat_map(|&block| body.insts_of(block)).filter(is_marker).collect();
        let allocas: Option<Vec<Inst>> =
            markers.iter().map(|&marker| self.alloca_behind(body, body.arguments(marker)[0])).collect();
        let Some(allocas) = allocas else { return markers.into_iter().for_each(|marker| body.remove(marker)) };
        for (marker, alloca) in markers.into_iter().zip(allocas) {
            body.operands_mut(marker)[1] = alloca.into();
        }
    }

    /// The `alloca` that `pointer` is the start of, through a few casts.
    fn alloca_behind(&self, body: &Body, pointer: Value) -> Option<Inst> {
        const MAX_CASTS: usize = 8;
        let ty = self.type_of(body, pointer);
        let mut inst = pointer.inst()?;
        for _ in 0..MAX_CASTS {
            inst = match (body[inst].op, body.operands(inst)) {
                (Op::Alloca, _) if body[inst].ty == ty => return Some(inst),
                (Op::BitCast | Op::GetElementPtr, [base, indices @ ..])
                    if indices.iter().all(|&index| self.as_int(index) == Some(0)) =>
                {
                    base.inst()?
                }
                _ => return None,
            };
        }
        None
    }

    /// Turns constant expressions that LLVM 22 lacks into instructions before their users.
    pub(super) fn expand_retired_expressions(&mut self, body: &mut Body) {
        for user in body.insts.keys() {
            let mut expanded = HashMap::default();
            for index in 0..body.operands(user).len() {
                let operand = body.operands(user)[index];
                if !self.is_retired(operand) {
                    continue;
                }
                let predecessor = body.operands(user).get(index + 1).and_then(|next| next.block());
                let anchor =
                    predecessor.filter(|_| body[user].op == Op::Phi).map_or(user, |block| body.terminator(block));
                let value = *expanded.entry((operand, anchor)).or_insert_with(|| self.expand(body, operand, anchor));
                body.operands_mut(user)[index] = value;
            }
        }
    }

    pub(super) fn is_retired(&self, value: Value) -> bool {
        self.as_constant(value).is_some_and(|constant| {
            matches!(constant, Constant::Expression(expression) if !expression.is_current())
                || constant.parts().iter().any(|&part| self.is_retired(part))
        })
    }

    fn expand(&mut self, body: &mut Body, value: Value, anchor: Inst) -> Value {
        let Some(constant) = self.as_constant(value).filter(|_| self.is_retired(value)).cloned() else { return value };
        let ty = self.constant_type(value);
        let origin = body[anchor].origin;
        let mut parts: Vec<Value> = constant.parts().iter().map(|&part| self.expand(body, part, anchor)).collect();
        let mut insert = |data: InstData, operands: &[Value]| {
            let inst = body.insts.push(data);
            body.set_operands(inst, operands);
            body.insert_before(anchor, inst);
            Value::from(inst)
        };
        if let Constant::Expression(expression) = &constant {
            let mut data = InstData::new(expression.op, ty, origin);
            data.flags = expression.flags;
            data.detail = expression.detail;
            return insert(data, &parts);
        }
        parts.resize(self.types.member_count(ty) as usize, parts[0]);
        let op = if self.types.is_vector(ty) { Op::InsertElement } else { Op::InsertValue };
        let mut whole = self.constant(ty, Constant::Poison);
        for (index, part) in (0..).zip(parts) {
            whole = insert(InstData::new(op, ty, origin), &[whole, part, self.int(Type::I64, index)]);
        }
        whole
    }
}
