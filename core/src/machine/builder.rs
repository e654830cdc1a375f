//! The one way that generic instructions are made. Each lowering and expansion is written against [`Builder`], so
//! it serves the translator, which appends instructions as they come, and the legalizer, which first makes them legal.

use super::Context;
use crate::ir::{FloatPredicate, IntPredicate};
use crate::mir::{Block, Def, Fact, Function, G, Inst, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;
use core::ops::DerefMut;

pub trait Builder: DerefMut<Target = Context> {
    /// Adds an instruction. It may alias a result to another value instead of defining it.
    fn emit(&mut self, inst: Inst, operands: &[Operand]);

    fn start_block(&mut self, block: Block) {
        self.func.code.start_block(block);
    }
}

/// The builder that changes nothing.
pub struct Appender<'a>(pub &'a mut Context);

/// Lets a struct stand for the [`Context`] in one of its fields.
macro_rules! deref_to_context {
    ($name:ty, $field:tt) => {
        impl core::ops::Deref for $name {
            type Target = $crate::machine::Context;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.$field
            }
        }

        impl core::ops::DerefMut for $name {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut Self::Target {
                &mut self.$field
            }
        }
    };
}
pub(crate) use deref_to_context;
deref_to_context!(Appender<'_>, 0);

impl Builder for Appender<'_> {
    fn emit(&mut self, inst: Inst, operands: &[Operand]) {
        self.0.push(inst, operands);
    }
}

/// A value, or a number that takes the type of the value beside it.
#[derive(Clone, Copy)]
pub enum Arg {
    Reg(Reg),
    Number(i64),
}

impl From<Reg> for Arg {
    fn from(reg: Reg) -> Arg {
        Arg::Reg(reg)
    }
}

impl From<i64> for Arg {
    fn from(number: i64) -> Arg {
        Arg::Number(number)
    }
}

/// Shorthands over [`Builder::emit`]. They fold constants and identities, so expansions need no special cases.
pub trait Build: Builder {
    /// Emits an instruction with one result of type `ty`.
    #[inline]
    fn define(&mut self, inst: Inst, ty: Ty, inputs: &[Operand]) -> Reg {
        let result = self.func.fresh(ty);
        match *inputs {
            [] => self.emit(inst, &[Operand::def(result)]),
            [a] => self.emit(inst, &[Operand::def(result), a]),
            [a, b] => self.emit(inst, &[Operand::def(result), a, b]),
            [a, b, c] => self.emit(inst, &[Operand::def(result), a, b, c]),
            _ => {
                let operands = [Operand::def(result)].into_iter().chain(inputs.iter().copied());
                self.emit(inst, &operands.collect::<SmallVec<[Operand; 6]>>())
            }
        }
        self.func.resolve(result)
    }

    fn define_two(&mut self, inst: Inst, types: [Ty; 2], inputs: &[Reg]) -> [Reg; 2] {
        let results = types.map(|ty| self.func.fresh(ty));
        let operands = results.into_iter().map(Operand::def).chain(inputs.iter().map(|&input| input.into()));
        self.emit(inst, &operands.collect::<SmallVec<[Operand; 6]>>());
        results.map(|result| self.func.resolve(result))
    }

    /// An operation whose result has the type of its first input.
    fn apply(&mut self, op: G, inputs: &[Reg]) -> Reg {
        let ty = self.func.ty(inputs[0]);
        let inst = Inst::new(op, ty);
        match *inputs {
            [a, b] => fold(&mut self.func, op, a, b).unwrap_or_else(|| self.define(inst, ty, &[a.into(), b.into()])),
            _ => self.define(inst, ty, &inputs.iter().map(|&input| input.into()).collect::<SmallVec<[Operand; 4]>>()),
        }
    }

    fn typed_like(&mut self, model: Reg, arg: impl Into<Arg>) -> Reg {
        match arg.into() {
            Arg::Reg(reg) => reg,
            Arg::Number(number) => {
                let ty = self.func.ty(model);
                self.func.int(ty, number)
            }
        }
    }

    fn binary(&mut self, op: G, a: Reg, b: impl Into<Arg>) -> Reg {
        let b = self.typed_like(a, b);
        self.apply(op, &[a, b])
    }

    fn convert(&mut self, op: G, to: Ty, value: Reg) -> Reg {
        let from = self.func.ty(value);
        let folded = match op {
            _ if from == to => return value,
            G::Trunc | G::SExt | G::AnyExt => self.func.constant(value),
            G::ZExt => self.func.unsigned(value).and_then(|number| i64::try_from(number).ok()),
            G::Bitcast if from.lane_bits() == to.lane_bits() => self.func.constant(value),
            _ => None,
        };
        match folded {
            Some(number) => self.func.int(to, number),
            None => self.define(Inst::new(op, from), to, &[value.into()]),
        }
    }

    /// Truncates to `to`, or extends to it with `extension`.
    fn resize(&mut self, extension: G, to: Ty, value: Reg) -> Reg {
        let narrows = to.lane_bits() < self.func.ty(value).lane_bits();
        self.convert(if narrows { G::Trunc } else { extension }, to, value)
    }

    /// The same low bits as a value of another type, of any size.
    fn reinterpret(&mut self, to: Ty, value: Reg) -> Reg {
        let from = self.func.ty(value);
        if from.bits() == to.bits() {
            return self.convert(G::Bitcast, to, value);
        }
        let bits = self.convert(G::Bitcast, Ty::int(from.bits()), value);
        let bits = self.resize(G::AnyExt, Ty::int(to.bits()), bits);
        self.convert(G::Bitcast, to, bits)
    }

    fn icmp(&mut self, predicate: IntPredicate, a: Reg, b: impl Into<Arg>) -> Reg {
        let b = self.typed_like(a, b);
        let ty = self.func.ty(a);
        match (self.func.constant(a), self.func.constant(b)) {
            (Some(a), Some(b)) => self.func.int(ty.with_scalar(Ty::I1), predicate.holds(a, b).into()),
            (Some(_), None) if !ty.is_vector() => self.icmp(predicate.swapped(), b, a),
            _ => self.define(
                Inst::new(G::ICmp, ty),
                ty.with_scalar(Ty::I1),
                &[a.into(), b.into(), Operand::IntPredicate(predicate)],
            ),
        }
    }

    fn fcmp(&mut self, predicate: FloatPredicate, a: Reg, b: Reg) -> Reg {
        let ty = self.func.ty(a);
        if matches!(predicate, FloatPredicate::False | FloatPredicate::True) {
            return self.func.int(ty.with_scalar(Ty::I1), (predicate == FloatPredicate::True).into());
        }
        self.define(
            Inst::new(G::FCmp, ty),
            ty.with_scalar(Ty::I1),
            &[a.into(), b.into(), Operand::FloatPredicate(predicate)],
        )
    }

    fn select(&mut self, condition: Reg, a: Reg, b: impl Into<Arg>) -> Reg {
        let b = self.typed_like(a, b);
        let ty = self.func.ty(a);
        match self.func.constant(condition) {
            Some(0) => b,
            Some(_) => a,
            None if a == b => a,
            None => self.define(Inst::new(G::Select, ty), ty, &[condition.into(), a.into(), b.into()]),
        }
    }

    fn offset(&mut self, address: Reg, bytes: i64) -> Reg {
        self.binary(G::PtrAdd, address, bytes)
    }

    fn load(&mut self, ty: Ty, address: Reg, align: Align) -> Reg {
        self.define(Inst::new(G::Load, ty).with_align(align), ty, &[address.into()])
    }

    fn store(&mut self, value: Reg, address: Reg, align: Align) {
        let ty = self.func.ty(value);
        self.emit(Inst::new(G::Store, ty).with_align(align), &[value.into(), address.into()]);
    }

    /// Loads from `offset` bytes past `base`, with the flags of `access`, whose alignment is that of `base`.
    fn load_at(&mut self, access: Inst, ty: Ty, base: Reg, offset: u64) -> Reg {
        let address = self.offset(base, offset as i64);
        self.define(
            access.with_op(G::Load).with_ty(ty).with_align(access.align.offset_by(offset)),
            ty,
            &[address.into()],
        )
    }

    /// The counterpart of [`Build::load_at`].
    fn store_at(&mut self, access: Inst, value: Reg, base: Reg, offset: u64) {
        let address = self.offset(base, offset as i64);
        let ty = self.func.ty(value);
        self.emit(
            access.with_op(G::Store).with_ty(ty).with_align(access.align.offset_by(offset)),
            &[value.into(), address.into()],
        );
    }

    fn extract_lane(&mut self, vector: Reg, lane: u32) -> Reg {
        let ty = self.func.ty(vector);
        match self.func.def(vector) {
            def @ (Def::Const(_) | Def::Undef) => self.func.value(ty.scalar(), def),
            Def::Composite(..) => self.func.parts(vector)[lane as usize],
            _ => {
                let lane = self.func.int(Ty::I32, lane.into());
                self.define(Inst::new(G::ExtractLane, ty), ty.scalar(), &[vector.into(), lane.into()])
            }
        }
    }

    fn insert_lane(&mut self, vector: Reg, value: Reg, lane: u32) -> Reg {
        let lane = self.func.int(Ty::I32, lane.into());
        self.apply(G::InsertLane, &[vector, value, lane])
    }

    fn build_vector(&mut self, ty: Ty, lanes: &[Reg]) -> Reg {
        let func = &mut self.func;
        let first = lanes.iter().copied().find(|&lane| func.def(lane) != Def::Undef).unwrap_or(lanes[0]);
        let is_like_first = |&lane: &Reg| {
            lane == first
                || func.def(lane) == Def::Undef
                || func.constant(lane).is_some_and(|value| func.constant(first) == Some(value))
        };
        if lanes.iter().all(is_like_first) {
            return self.splat(ty, first);
        }
        if lanes.iter().all(|&lane| func.constant_part(lane, 0).is_some() && func.ty(lane) == ty.scalar()) {
            return func.composite(ty, lanes);
        }
        self.define(Inst::new(G::BuildVector, ty), ty, &lanes.iter().map(|&lane| lane.into()).collect::<Vec<Operand>>())
    }

    fn splat(&mut self, ty: Ty, value: Reg) -> Reg {
        match self.func.def(value) {
            Def::Const(number) => self.func.int(ty, number),
            Def::Undef => self.func.value(ty, Def::Undef),
            _ => self.define(Inst::new(G::Splat, ty), ty, &[value.into()]),
        }
    }

    /// Picks lanes from `a` then `b`. A negative entry takes any value.
    fn shuffle(&mut self, a: Reg, b: Reg, mask: &[i32]) -> Reg {
        let ty = self.func.ty(a);
        let keeps = |first: u32| {
            mask.len() == ty.lanes() as usize
                && (first as i32..).zip(mask).all(|(lane, &entry)| entry < 0 || entry == lane)
        };
        if keeps(0) || keeps(ty.lanes()) {
            return if keeps(0) { a } else { b };
        }
        let entries: SmallVec<[Reg; 32]> = mask.iter().map(|&entry| self.func.int(Ty::I32, entry.into())).collect();
        let mask = self.func.composite(Ty::I32.vector(entries.len() as u32), &entries);
        self.define(Inst::new(G::Shuffle, ty), ty.vector(entries.len() as u32), &[a.into(), b.into(), mask.into()])
    }

    /// Adds a phi to the block that was just started.
    fn phi(&mut self, ty: Ty) -> Reg {
        self.define(Inst::new(G::Phi, ty), ty, &[])
    }

    fn br(&mut self, block: Block, args: &[Reg]) {
        let mut operands: SmallVec<[Operand; 8]> = SmallVec::new();
        operands.push(Operand::Block(block));
        args.iter().for_each(|&arg| operands.push(arg.into()));
        self.emit(Inst::new(G::Br, Ty::NONE), &operands);
    }

    /// Neither block may have phis.
    fn br_if(&mut self, condition: Reg, taken: Block, not_taken: Block) {
        if taken == not_taken {
            return self.br(taken, &[]);
        }
        self.emit(
            Inst::new(G::BrCond, Ty::NONE),
            &[condition.into(), Operand::Block(taken), Operand::Block(not_taken)],
        );
    }

    /// Builds a loop that runs at least once. `body` gets the state, and gives the next and whether to go round again.
    fn repeat<const N: usize>(
        &mut self,
        initial: [Reg; N],
        body: impl FnOnce(&mut Self, [Reg; N]) -> ([Reg; N], Reg),
    ) -> [Reg; N] {
        let [head, again, done] = [(); 3].map(|()| self.new_block());
        self.br(head, &initial);
        self.start_block(head);
        let state = initial.map(|value| self.func.ty(value)).map(|ty| self.phi(ty));
        let (next, condition) = body(self, state);
        self.br_if(condition, again, done);
        self.start_block(again);
        self.br(head, &next);
        self.start_block(done);
        next
    }

    /// One of the target's own operations, by its name in the pattern table. It has effects.
    fn intrinsic(&mut self, name: &str, operands: &[Operand]) {
        self.intrinsic_with(InstFlags::EFFECTS, name, operands);
    }

    /// The same with one result, of type `ty`.
    fn intrinsic_value(&mut self, flags: InstFlags, name: &str, ty: Ty, inputs: &[Operand]) -> Reg {
        let result = self.func.fresh(ty);
        self.intrinsic_with(flags, name, &[&[Operand::def(result)], inputs].concat());
        self.func.resolve(result)
    }

    fn intrinsic_with(&mut self, flags: InstFlags, name: &str, operands: &[Operand]) {
        self.func.frame.has_calls |= flags.contains(InstFlags::CALL);
        let Some(machine) = self.patterns.intrinsic(name) else {
            let error = self.unsupported(format_args!("`{name}`"));
            return self.fail(error);
        };
        let ty = operands.iter().find_map(|operand| operand.reg()).map_or(Ty::NONE, |reg| self.func.ty(reg));
        self.emit(Inst::machine(machine, ty).with_op(G::Intrinsic).with_flags(flags), operands);
    }
}

impl<B: Builder + ?Sized> Build for B {}

fn fold(func: &mut Function, op: G, a: Reg, b: Reg) -> Option<Reg> {
    let ty = func.ty(a);
    if !op.has(Fact::FOLDS) {
        return None;
    }
    let Some(right) = func.constant(b) else {
        let can_swap = op.has(Fact::COMMUTES) && func.constant(a).is_some();
        return if can_swap { fold(func, op, b, a) } else { None };
    };
    let moved = |offset: i32| {
        i32::try_from(right)
            .ok()
            .and_then(|right| offset.checked_add(right))
            .filter(|offset| offset.unsigned_abs() < 1 << 20)
    };
    match (op, right, func.def(a)) {
        (G::Add | G::PtrAdd | G::Sub | G::Or | G::Xor | G::Shl | G::LShr | G::AShr, 0, _) => Some(a),
        (G::Mul | G::UDiv, 1, _) | (G::And, -1, _) => Some(a),
        (G::Mul | G::UMulH | G::And, 0, _) | (G::Or, -1, _) => Some(b),
        // Offsets stay small enough for every target's relocations and frames.
        (G::Add | G::PtrAdd, _, Def::Symbol(symbol, offset)) => {
            Some(func.value(ty, Def::Symbol(symbol, moved(offset)?)))
        }
        (G::Add | G::PtrAdd, _, Def::Slot(slot, offset)) => Some(func.value(ty, Def::Slot(slot, moved(offset)?))),
        (_, _, Def::Const(left)) if ty.lane_bits() <= 64 => {
            Some(func.int(ty, fold_numbers(op, left, right, ty.lane_bits())?))
        }
        _ => None,
    }
}

/// An integer operation on numbers that are sign-extended from `bits`.
pub fn fold_numbers(op: G, a: i64, b: i64, bits: u32) -> Option<i64> {
    let amount = (b as u64 & low_mask(bits)).min(u64::from(bits) - 1) as u32;
    Some(match op {
        G::Add | G::PtrAdd => a.wrapping_add(b),
        G::Sub => a.wrapping_sub(b),
        G::Mul => a.wrapping_mul(b),
        G::And => a & b,
        G::Or => a | b,
        G::Xor => a ^ b,
        G::Shl => a << amount,
        G::LShr => ((a as u64 & low_mask(bits)) >> amount) as i64,
        G::AShr => a >> amount,
        _ => return None,
    })
}
