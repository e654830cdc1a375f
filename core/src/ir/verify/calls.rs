//! Rules for calls: attributes, intrinsics, inline assembly and `musttail`.

use crate::ir::{
    Attr, Attribute, Body, Call, CallAttrs, Constant, Inst, Intrinsic, Module, Op, TailKind, Type, TypeKind, Value,
};
use crate::prelude::*;

pub fn check_attributes(
    module: &Module,
    attrs: &CallAttrs,
    result: Type,
    params: impl Iterator<Item = Type>,
    at: u32,
) -> Result {
    for (set, ty) in attrs.params.iter().copied().zip(params).chain([(attrs.result, result)]) {
        for &attribute in &module.attr_sets[set] {
            let fits = match attribute {
                Attribute::Type(Attr::ElementType, _) => module.types.is_pointer(ty),
                Attribute::Type(kind, pointee) => {
                    ensure!(module.types.layout(pointee).sized, Invalid, at, "`{kind}` needs a type with a size");
                    module.types.is_pointer(ty)
                }
                Attribute::Bare(Attr::ZeroExt | Attr::SignExt) => module.types.int_bits(ty).is_some(),
                _ => true,
            };
            if let (false, Some(kind)) = (fits, attribute.kind()) {
                bail!(TypeMismatch, at, "`{kind}` does not apply to {}", module.show(ty));
            }
        }
    }
    Ok(())
}

pub fn check_call(module: &Module, body: &Body, inst: Inst, call: &Call) -> Result {
    let at = body[inst].origin.into();
    let callee = body.operands(inst)[0];
    let arguments = body.arguments(inst);
    let types = arguments.iter().map(|&argument| module.type_of(body, argument));
    check_attributes(module, &call.attrs, body[inst].ty, types.clone(), at)?;
    if call.tail == Some(TailKind::MustTail) {
        check_must_tail(body, inst)?;
    }
    if let Some(Constant::InlineAsm(asm)) = module.as_constant(callee) {
        return check_constraints(module, body, inst, &module.names.text(asm.constraints));
    }
    let Some((global, intrinsic)) =
        module.as_global(callee).zip(module.as_function(callee).and_then(|callee| callee.intrinsic))
    else {
        let special = types.chain([body[inst].ty]).any(|ty| ty == Type::METADATA);
        ensure!(!special, Invalid, at, "only an intrinsic can take `metadata`");
        return Ok(());
    };
    let declared = module.globals[global].value_type;
    ensure!(
        declared == call.function_type,
        TypeMismatch,
        at,
        "this intrinsic is declared as `{}`",
        module.show(declared)
    );
    if matches!(intrinsic, Intrinsic::LifetimeStart | Intrinsic::LifetimeEnd) {
        let is_alloca = arguments[0].inst().is_some_and(|pointer| body[pointer].op == Op::Alloca);
        let is_poison = matches!(module.as_constant(arguments[0]), Some(Constant::Poison));
        ensure!(is_alloca || is_poison, Invalid, at, "`llvm.{intrinsic}` takes an `alloca`, or `poison`");
    }
    for index in intrinsic.literal_params() {
        let literal = matches!(module.as_constant(arguments[index]), Some(Constant::Int(_) | Constant::Float(_)));
        ensure!(literal, Invalid, at, "argument {} of `llvm.{intrinsic}` must be a literal", index + 1);
    }
    Ok(())
}

fn check_must_tail(body: &Body, call: Inst) -> Result {
    let mut result = Value::from(call);
    for inst in body.following(call).filter(|&inst| body[inst].op != Op::DebugRecord) {
        let passes_on =
            body.operands(inst).first().is_none_or(|&operand| operand == result || operand.constant().is_some());
        let valid = passes_on && matches!(body[inst].op, Op::Ret | Op::BitCast);
        ensure!(valid, Invalid, body[call].origin, "a `musttail` call must be followed by a `ret` of its result");
        result = inst.into();
    }
    Ok(())
}

fn check_constraints(module: &Module, body: &Body, inst: Inst, constraints: &str) -> Result {
    let at = body[inst].origin;
    let constraints =
        || constraints.split(',').filter(|constraint| !constraint.is_empty() && !constraint.starts_with('~'));
    let is_indirect = |constraint: &str| constraint.trim_start_matches('=').starts_with('*');
    let is_result = |constraint: &&str| constraint.starts_with('=') && !is_indirect(constraint);
    let inputs: Vec<&str> =
        constraints().filter(|constraint| !is_result(constraint) && !constraint.starts_with('!')).collect();
    let arguments = body.arguments(inst);
    ensure!(
        inputs.len() == arguments.len(),
        Invalid,
        at,
        "the constraints take {} arguments, not {}",
        inputs.len(),
        arguments.len()
    );
    for (constraint, &argument) in inputs.iter().zip(arguments) {
        let valid = !is_indirect(constraint) || module.types.is_pointer(module.type_of(body, argument));
        ensure!(valid, TypeMismatch, at, "the constraint `{constraint}` takes a pointer");
    }
    let results = match module.types.shape(body[inst].ty) {
        TypeKind::Void => 0,
        TypeKind::Struct { fields, .. } => fields.len(),
        _ => 1,
    };
    ensure!(
        constraints().filter(is_result).count() == results,
        Invalid,
        at,
        "the outputs do not match the result type"
    );
    let labels = body.operands(inst).iter().filter(|operand| operand.block().is_some()).count();
    let labels = if body[inst].op == Op::CallBr { labels - 1 } else { 0 };
    let wanted = constraints().filter(|constraint| constraint.starts_with('!')).count();
    ensure!(labels == wanted, Invalid, at, "the constraints name {wanted} labels, not {labels}");
    Ok(())
}
