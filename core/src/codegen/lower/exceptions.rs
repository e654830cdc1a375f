//! `invoke`, `landingpad` and `resume`, by the Itanium ABI.
//!
//! The unwinder enters a stub of the invoke's own, with the exception and its selector in two registers. The stub
//! jumps to the pad's block, where the `landingpad` is two more phis.

use super::Translator;
use super::call_sites::has_attr;
use crate::codegen::calls::{self, Exit};
use crate::ir::{self, Attr, Constant, Op, TypeKind};
use crate::machine::Build;
use crate::mir::{Clause, G, Inst, LandingPad, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required INVOKE = "eh.invoke", "An invoke is a call whose landing pad is recorded in the exception table.";
    required TYPE_ID = "eh.typeid", "A type's selector is its place in this function's type table.";
}

impl Translator<'_, '_> {
    pub(super) fn invoke(&mut self, inst: ir::Inst, normal: ir::Block, unwind: ir::Block) -> Result {
        let callee = self.body.operands(inst)[0];
        let is_special = self.module.as_function(callee).is_some_and(|callee| callee.intrinsic.is_some())
            || matches!(self.module.as_constant(callee), Some(Constant::InlineAsm(_)))
            || self.only_returns_twice(inst);
        if self.b.requests.engine_unwinds && !is_special {
            return self.guarded_call(inst, normal, unwind);
        }
        let Some(registers) = self.b.abi.info().exception_registers.filter(|_| !is_special) else {
            explain!(self.b, INVOKE, "Nothing can unwind from here, so this is a plain call.");
            let results = self.call(inst, Exit::Returns)?;
            self.set_results(inst, &results);
            return self.jump(normal, &[]);
        };
        let pad = self.describe_pad(self.body.first_action(unwind))?;
        explain!(self.b, INVOKE, "The exception table sends whatever this call throws to a stub for its landing pad.");
        let returned = self.b.new_block();
        let stub = self.b.new_block();
        let pointer = self.b.pointer;
        self.b.func.blocks[stub].cold = true;
        let caught = registers.map(|register| (self.b.func.fresh(pointer), register));
        let kept = self.keep_stack_pointer(inst);
        let results = self.call(inst, Exit::Unwinds { returned, stub, pad, caught })?;
        self.restore_stack_pointer(kept);
        self.set_results(inst, &results);
        self.jump(normal, &[])?;
        self.b.origin = self.body[inst].origin;
        self.b.start_block(stub);
        self.restore_stack_pointer(kept);
        let selector = self.b.convert(G::Trunc, Ty::I32, caught[1].0);
        self.jump(unwind, &[caught[0].0, selector])
    }

    /// Whether the callee is `setjmp` or of its kind, and never throws.
    fn only_returns_twice(&self, inst: ir::Inst) -> bool {
        const OF_C: [&str; 4] = ["setjmp", "sigsetjmp", "vfork", "getcontext"];
        let has = |attr| self.body.call(inst).is_some_and(|call| has_attr(self.module, self.body, inst, call, attr));
        let is_of_c = |callee| OF_C.contains(&self.module.global_name(callee).trim_start_matches('_'));
        let callee = self.module.as_global(self.body.operands(inst)[0]);
        has(Attr::ReturnsTwice) && (has(Attr::NoUnwind) || callee.is_some_and(is_of_c))
    }

    /// Adds a landing pad to the exception table, and returns its number.
    fn describe_pad(&mut self, pad: ir::Inst) -> Result<u32> {
        let clauses = self.read_pad(pad)?;
        let personality = self.module.globals[self.function].properties.constant(ir::ConstantProperty::Personality);
        let Some(personality) = personality.and_then(|routine| self.module.as_global(routine)) else {
            bail!(Unsupported, self.body[pad].origin, "the `personality` must be the name of a function");
        };
        let func = &mut self.b.func;
        func.exceptions.personality = Some(self.symbols.of(personality));
        func.needs_unwind_table = true;
        func.exceptions.pads.push(clauses);
        Ok(func.exceptions.pads.len() as u32 - 1)
    }

    pub(super) fn read_pad(&mut self, pad: ir::Inst) -> Result<LandingPad> {
        let body = self.body;
        let at = self.body[pad].origin;
        if body[pad].op != Op::LandingPad {
            return Err(self.b.unsupported(format_args!("`{}`", body[pad].op)));
        }
        let types = self.flatten(body[pad].ty)?.into_iter().map(|leaf| leaf.ty);
        ensure!(
            types.eq([self.b.pointer, Ty::I32]),
            Unsupported,
            at,
            "a `landingpad` must have the type `{{ ptr, i32 }}`"
        );
        let mut clauses = Vec::new();
        for &clause in body.operands(pad) {
            let ty = self.type_of(clause);
            clauses.push(match self.module.types[ty] {
                TypeKind::Array { len, .. } if len <= Ty::LIMIT.into() => {
                    let members: Vec<_> =
                        (0..len).filter_map(|index| self.module.constant_member(clause, index)).collect();
                    Clause::Filter(members.into_iter().map(|member| self.type_id(member)).collect::<Result<_>>()?)
                }
                _ => Clause::Catch(self.type_id(clause)?),
            });
        }
        Ok(LandingPad { clauses, is_cleanup: body[pad].flags.contains(ir::Flags::CLEANUP) })
    }

    fn type_id(&mut self, ty: ir::Value) -> Result<u32> {
        let symbol = match self.module.as_constant(ty) {
            Some(&Constant::Global(global)) => Some(self.symbols.of(global)),
            Some(Constant::Zero) => None,
            _ => bail!(Unsupported, self.b.origin, "an exception's type must be a global or `null`"),
        };
        let types = &mut self.b.func.exceptions.types;
        if !types.contains(&symbol) {
            types.push(symbol);
        }
        Ok(types.iter().take_while(|&&known| known != symbol).count() as u32 + 1)
    }

    pub(super) fn type_id_for(&mut self, ty: ir::Value) -> Result<Reg> {
        let id = self.type_id(ty)?;
        explain!(self.b, TYPE_ID, "The type is number {id} in this function's type table.");
        Ok(self.b.func.int(Ty::I32, id.into()))
    }

    pub(super) fn resume(&mut self, exception: ir::Value) -> Result {
        if self.b.abi.info().exception_registers.is_some() || self.b.requests.engine_unwinds {
            let leaves = self.leaves(exception)?;
            explain!(self.b, INVOKE, "The unwinder is called to carry on with the exception.");
            // Under the EABI, C++ keeps a list of the cleanups in progress (EHABI, section 8.4.1).
            let personality = self.module.globals[self.function].properties.constant(ir::ConstantProperty::Personality);
            let is_listed = self.b.format.follows_eabi()
                && personality
                    .and_then(|routine| self.module.as_global(routine))
                    .is_some_and(|routine| self.module.global_name(routine) == "__gxx_personality_v0");
            let routine = if is_listed { "__cxa_end_cleanup" } else { "_Unwind_Resume" };
            calls::call_library(self.b, routine, leaves.get(..1).unwrap_or_default(), None);
        }
        self.b.emit(Inst::new(G::Unreachable, Ty::NONE), &[]);
        Ok(())
    }
}
