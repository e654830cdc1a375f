//! `llvm.experimental.constrained.*`: float operations whose exceptions and rounding mode the program can observe.
//!
//! Each becomes the plain scalar operation with [`InstFlags::EFFECTS`], which the legalizer passes on to whatever it
//! expands that into. Where the plain operation is silent about "invalid", a multiplication raises it.

use super::{Translator, intrinsics, operations};
use crate::ir::{self, FloatPredicate, Intrinsic, Op};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Builder, Leaves, noun};
use crate::mir::{G, Inst, InstFlags, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, rules};

rules! {
    required STRICT = "fp.strict", "A constrained operation is the plain one, never moved or dropped.";
}

const PREFIX: &str = "llvm.experimental.constrained.";

#[derive(Clone, Copy)]
struct Operation {
    op: G,
    predicate: Option<FloatPredicate>,
    /// Whether it is a comparison that raises "invalid" for a quiet NaN too.
    is_signalling: bool,
    /// False under `fpexcept.ignore` and `fpexcept.maytrap`, which let exceptions go missing.
    must_raise: bool,
}

impl Translator<'_, '_> {
    pub(super) fn constrained(&mut self, inst: ir::Inst) -> Result<Leaves> {
        let arguments = self.body.arguments(inst);
        let count = arguments.iter().take_while(|&&argument| self.type_of(argument) != ir::Type::METADATA).count();
        let operation = self.constrained_operation(inst, count)?;
        let args = self.regs(&arguments[..count])?;
        let result = self.ty(self.body[inst].ty)?;
        let b = &mut *self.b;
        let name = noun(operation.op);
        if !result.is_vector() {
            explain!(b, STRICT, "This is a plain {name}, but it may raise exceptions, so it stays where it is.");
            return Ok(smallvec![operation.build(b, &args, result)]);
        }
        explain!(
            b,
            STRICT,
            "This {name} may raise exceptions, so it stays where it is. It goes lane by lane, as a vector \
             instruction may compute spare lanes or flush subnormals."
        );
        let mut lanes = Vec::new();
        for lane in 0..result.lanes() {
            let own_lane = |&arg: &Reg| if b.func.ty(arg).is_vector() { b.extract_lane(arg, lane) } else { arg };
            let scalars: Leaves = args.iter().map(own_lane).collect();
            lanes.push(operation.build(b, &scalars, result.scalar()));
        }
        Ok(smallvec![b.build_vector(result, &lanes)])
    }

    /// Reads and type-checks a call whose first `count` arguments are values, and the rest metadata.
    fn constrained_operation(&mut self, inst: ir::Inst, count: usize) -> Result<Operation> {
        let callee = self.module.as_global(self.body.operands(inst)[0]);
        let name = callee.map(|global| self.module.global_name(global).into_owned()).unwrap_or_default();
        let word = name.strip_prefix(PREFIX).and_then(|rest| rest.split('.').next()).unwrap_or_default();
        let (operands, settings) = self.body.arguments(inst).split_at(count);
        let is_comparison = matches!(word, "fcmp" | "fcmps");
        let predicate = settings.first().and_then(|&first| FloatPredicate::from_word(self.metadata_string(first)?));
        let behaviour = settings.last().and_then(|&last| self.metadata_string(last));
        let must_raise = !matches!(behaviour, Some(b"fpexcept.ignore" | b"fpexcept.maytrap"));

        let op = match (Intrinsic::from_word(word.as_bytes()), Op::from_word(word.as_bytes()), predicate) {
            _ if operands.is_empty() => None,
            (_, _, Some(predicate)) if is_comparison => {
                self.check_types(inst, Op::FCmp, ir::Detail::FloatPredicate(predicate), operands)?;
                Some(G::FCmp)
            }
            (Some(plain), ..) if plain.is_checked() => {
                let types: Vec<ir::Type> = operands.iter().map(|&operand| self.type_of(operand)).collect();
                let ty = self.module.types.function(self.body[inst].ty, &types, false);
                self.module.intrinsic_name(plain, ty).and(intrinsics::counterpart(plain)).map(|row| row.0)
            }
            (_, Some(op), _) if let Some(generic) = operations::counterpart(op) => {
                self.check_types(inst, op, ir::Detail::None, operands)?;
                Some(generic)
            }
            _ => None,
        };
        let op = op.ok_or_else(|| self.b.unsupported(format_args!("the constrained operation `{word}`")))?;
        Ok(Operation { op, predicate: predicate.filter(|_| is_comparison), is_signalling: word == "fcmps", must_raise })
    }

    fn check_types(&mut self, inst: ir::Inst, op: Op, detail: ir::Detail, operands: &[ir::Value]) -> Result {
        let types: Vec<ir::Type> = operands.iter().map(|&operand| self.type_of(operand)).collect();
        let result = self.body[inst].ty;
        let position = self.b.origin.into();
        let operation = ir::verify::Operation { op, detail, operands, types: &types, position };
        let found = operation.result_type(self.module, result)?;
        ensure!(found == result, TypeMismatch, position, "this operation gives {}", self.module.show(found));
        Ok(())
    }

    fn metadata_string(&self, argument: ir::Value) -> Option<&[u8]> {
        let ir::Constant::Metadata(id) = self.module.as_constant(argument)? else { return None };
        let ir::Metadata::String(text) = self.module.metadata[*id] else { return None };
        Some(&self.module.names[text])
    }
}

impl Operation {
    fn build(self, b: &mut dyn Builder, args: &[Reg], result: Ty) -> Reg {
        if self.must_raise
            && let Some(is_valid) = self.validity(b, args, result)
        {
            raise_invalid_unless(b, is_valid);
        }
        let inputs = args.iter().map(|&arg| arg.into()).chain(self.predicate.map(Operand::FloatPredicate));
        let inst = Inst::new(self.op, b.func.ty(args[0])).with_flags(InstFlags::EFFECTS);
        b.define(inst, result, &inputs.collect::<Vec<_>>())
    }

    /// Whether the inputs are valid, where the plain operation may fail to say that they are not.
    fn validity(self, b: &mut dyn Builder, args: &[Reg], result: Ty) -> Option<Reg> {
        let is_native = result == Ty::I32 || result == b.isa.info().word;
        match self.op {
            G::FCmp if self.is_signalling => Some(compute(b, formula!("ford(a, b)"), args)),
            // These may go through a wider integer, in which the value fits.
            G::FpToUi => {
                let limit = power_of_two(b, args[0], result.bits());
                Some(compute(b, formula!("and(fogt(a, -1), folt(a, b))"), &[args[0], limit]))
            }
            G::FpToSi if !is_native => {
                let limit = power_of_two(b, args[0], result.bits() - 1);
                let below = -libm::ldexp(1.0, result.bits() as i32 - 1) - 1.0;
                let ty = b.func.ty(args[0]);
                let below = b.func.float(ty, below);
                // In a short float, `below` rounds up to the least integer itself.
                Some(compute(
                    b,
                    formula!("and(or(fogt(a, c), foge(a, fneg(b))), folt(a, b))"),
                    &[args[0], limit, below],
                ))
            }
            _ => None,
        }
    }
}

/// In the type of `model`; infinite if that cannot reach it.
fn power_of_two(b: &mut dyn Builder, model: Reg, exponent: u32) -> Reg {
    let ty = b.func.ty(model);
    b.func.float(ty, libm::ldexp(1.0, exponent as i32))
}

/// Infinity times 0 is invalid, and times 1 it raises nothing (IEEE 754, 7.2).
fn raise_invalid_unless(b: &mut dyn Builder, is_valid: Reg) {
    let factor = compute(b, formula!("sitofp.f32(zext.i32(a))"), &[is_valid]);
    let infinity = b.func.float(Ty::F32, f64::INFINITY);
    b.define(Inst::new(G::FMul, Ty::F32).with_flags(InstFlags::EFFECTS), Ty::F32, &[factor.into(), infinity.into()]);
}
