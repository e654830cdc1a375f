//! Intrinsics that speak to the optimiser. Each is nothing, its own operand, or a constant.

use super::{Translator, naming, special, stack};
use crate::ir::{self, GlobalId, Intrinsic};
use crate::machine::Leaves;
use crate::mir::{Def, Slot};
use crate::prelude::*;
use crate::trace::{Rule, explain, rules};

rules! {
    required NOTHING = "hint.nothing", "A promise or a marker that only the optimiser reads needs no code.";
    required LIFETIME = "hint.lifetime", "A lifetime marker needs no code; above -O0, it lets locals share a slot.";
    required DEBUG = "hint.debug", "Debug information never changes the code.";
    required PC_MARKER = "hint.pcmarker", "A marker for simulators is dropped.";
    required VA_END = "va.end", "A list holds nothing to release, so ending it needs no code.";
    required EXPECT = "hint.expect", "A hint that wraps a value is that value.";
    required ANNOTATION = "hint.annotation", "An annotation is the value that it is on, or nothing.";
    required INVARIANT = "hint.invariant", "The promise that memory will not change needs no code.";
    required ADJUST = "tramp.adjust", "A trampoline is called at its own address.";
    required IS_CONSTANT = "hint.isconstant", "is.constant is true of a literal, and false of all else.";
    required OBJECT_SIZE = "hint.objectsize",
        "objectsize is the bytes left in a visible object, or else the safe answer.";
}

#[derive(Clone, Copy)]
enum Meaning {
    Nothing,
    Operand,
    Answer,
}

fn meaning(intrinsic: Intrinsic) -> Option<(&'static Rule, Meaning)> {
    use {Intrinsic::*, Meaning::*};
    Some(match intrinsic {
        Assume | DoNothing | SideEffect | NoAliasScopeDecl | FakeUse => (&NOTHING, Nothing),
        LifetimeStart | LifetimeEnd => (&LIFETIME, Nothing),
        Debug => (&DEBUG, Nothing),
        PcMarker => (&PC_MARKER, Nothing),
        Prefetch => (&naming::PREFETCH, Nothing),
        VaEnd => (&VA_END, Nothing),
        VarAnnotation => (&ANNOTATION, Nothing),
        InvariantEnd => (&INVARIANT, Nothing),
        Expect | ExpectWithProbability | SsaCopy | ArithmeticFence => (&EXPECT, Operand),
        Annotation | PtrAnnotation | LaunderInvariantGroup | StripInvariantGroup => (&ANNOTATION, Operand),
        ThreadLocalAddress => (&special::TLS, Operand),
        AdjustTrampoline => (&ADJUST, Operand),
        IsConstant => (&IS_CONSTANT, Answer),
        ObjectSize => (&OBJECT_SIZE, Answer),
        InvariantStart => (&INVARIANT, Answer),
        DynamicAreaOffset => (&stack::ALLOCA, Answer),
        _ => return None,
    })
}

impl Translator<'_, '_> {
    /// The results of a call, if it is a hint.
    pub(super) fn hint(&mut self, intrinsic: Intrinsic, inst: ir::Inst) -> Result<Option<Leaves>> {
        let ty = self.body[inst].ty;
        let arguments = self.body.arguments(inst);
        match meaning(intrinsic) {
            Some((rule, Meaning::Nothing)) if ty == ir::Type::VOID => {
                explain!(self.b, *rule, "`llvm.{intrinsic}` changes no result, so it needs no code.");
                Ok(Some(Leaves::new()))
            }
            Some((rule, Meaning::Operand)) => {
                explain!(self.b, *rule, "`llvm.{intrinsic}` is just its first operand.");
                self.leaves(arguments[0]).map(Some)
            }
            Some((rule, Meaning::Answer)) => {
                let answer = match intrinsic {
                    Intrinsic::IsConstant => self.is_literal(arguments[0]).into(),
                    Intrinsic::ObjectSize => self.object_size(arguments)?,
                    _ => 0,
                };
                explain!(self.b, *rule, "From what is known here, `llvm.{intrinsic}` is {answer}.");
                let ty = self.ty(ty)?;
                Ok(Some(smallvec![self.b.func.int(ty, answer)]))
            }
            _ => Ok(None),
        }
    }

    fn is_literal(&self, value: ir::Value) -> bool {
        self.module.as_constant(value).is_some_and(|constant| {
            !matches!(constant, ir::Constant::Global(_) | ir::Constant::BlockAddress { .. })
                && constant.parts().iter().all(|&part| self.is_literal(part))
        })
    }

    /// The bytes left in a visible object, or else the safe answer.
    fn object_size(&mut self, arguments: &[ir::Value]) -> Result<i64> {
        let pointer = self.reg(arguments[0])?;
        let module = &*self.module;
        let extent = match self.b.func.def(pointer) {
            Def::Slot(slot, offset)
                if slot.index() >= Slot::FIXED_COUNT && !self.has_roots() && !self.lifetimes.may_share(slot) =>
            {
                Some((self.b.func.frame.slots[slot].size, offset))
            }
            Def::Symbol(symbol, offset) => {
                let is_final = |global: &&ir::Global| {
                    global.initializer().is_some()
                        && !global.properties.linkage.is_weak()
                        && global.properties.linkage != ir::Linkage::Common
                };
                module
                    .globals
                    .get(GlobalId::new(symbol.index()))
                    .filter(is_final)
                    .map(|global| (module.types.size(global.value_type), offset))
            }
            Def::Const(0) if module.as_int(arguments[2]) == Some(0) => Some((0, 0)),
            _ => None,
        };
        let unknown = if module.as_int(arguments[1]) == Some(0) { -1 } else { 0 };
        Ok(extent.map_or(unknown, |(size, offset)| {
            u64::try_from(offset).map_or(0, |offset| size.saturating_sub(offset)) as i64
        }))
    }
}
