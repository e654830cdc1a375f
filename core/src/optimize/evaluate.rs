//! What an instruction comes to when some operands are known, and what it costs when they are not. The passes use
//! these to look ahead without changing anything, so they follow only integers of up to 64 bits, and addresses.

use super::constants::{compare, integer_operation};
use crate::ir::{
    Block, Body, Constant, Detail, Inst, IntPredicate, Intrinsic, Linkage, Module, Op, OpFact, Type, Value,
};
use crate::prelude::*;

/// The constant that an instruction gives. `known` gives the constant for an operand, or else the operand.
pub fn outcome(module: &mut Module, body: &Body, inst: Inst, known: &dyn Fn(Value) -> Value) -> Option<Value> {
    let data = &body[inst];
    need(data.op.has(OpFact::INTEGER | OpFact::CAST) || matches!(data.op, Op::ICmp | Op::Select))?;
    let inputs: SmallVec<[Value; 3]> = body.operands(inst).iter().map(|&operand| known(operand)).collect();
    evaluate(module, data.op, data.detail, data.ty, &inputs)
}

pub fn evaluate(module: &mut Module, op: Op, detail: Detail, ty: Type, inputs: &[Value]) -> Option<Value> {
    let width = |ty: Type| module.types.int_bits(ty).filter(|&bits| bits <= 64 && module.types.is_int(ty));
    let number = |index: usize| module.as_unsigned(inputs[index]).map(u128::from);
    let result = match (op, detail) {
        (Op::Select, _) => {
            let chosen = inputs[if module.as_int(inputs[0])? != 0 { 1 } else { 2 }];
            return chosen.constant().map(|_| chosen);
        }
        (_, Detail::IntPredicate(predicate)) => match width(module.constant_type(inputs[0])) {
            Some(bits) => compare(predicate, number(0)?, number(1)?, bits).into(),
            None => compare_addresses(module, predicate, inputs[0], inputs[1])?.into(),
        },
        (Op::Trunc | Op::ZExt, _) => number(0)?,
        (Op::SExt, _) => module.as_int(inputs[0])? as u128,
        (Op::And | Op::Mul, _) if inputs.iter().any(|&input| module.as_int(input) == Some(0)) => 0,
        (Op::Or, _) if inputs.iter().any(|&input| module.as_int(input) == Some(-1)) => u128::MAX,
        _ if op.has(OpFact::INTEGER) => integer_operation(op, number(0)?, number(1)?, width(ty)?)?,
        _ => return None,
    };
    width(ty)?;
    Some(module.int(ty, result as i64))
}

fn compare_addresses(module: &Module, predicate: IntPredicate, a: Value, b: Value) -> Option<bool> {
    need(module.constant_type(a) == Type::PTR && predicate.is_equality())?;
    let is_null = |address: Value| match *module.as_constant(address)? {
        Constant::Zero => Some(true),
        Constant::Global(global) if module.globals[global].properties.linkage != Linkage::ExternWeak => Some(false),
        _ => None,
    };
    let nulls = [is_null(a)?, is_null(b)?];
    // Two globals may be one, as an alias or after merging.
    need(a == b || nulls.contains(&true))?;
    Some((a == b) == (predicate == IntPredicate::Eq))
}

/// Where a branch or a switch goes, if its condition is `selector`.
pub fn destination(module: &Module, body: &Body, terminator: Inst, selector: Value) -> Option<Block> {
    let number = module.as_int(selector)?;
    let target = match (body[terminator].op, body.operands(terminator)) {
        (Op::Br, &[_, taken, other]) => [other, taken][usize::from(number != 0)],
        (Op::Switch, [_, default, cases @ ..]) => {
            cases.chunks(2).find(|case| case[0] == selector).map_or(*default, |case| case[1])
        }
        _ => return None,
    };
    target.block()
}

/// What a call costs besides one instruction for each argument: itself, the return, and saving what it overwrites.
pub const CALL_SIZE: u32 = 4;

/// A guess at how many machine instructions it takes.
pub fn size(module: &Module, body: &Body, inst: Inst) -> u32 {
    use Intrinsic::*;
    let operands = body.operands(inst);
    match body[inst].op {
        Op::Phi | Op::Alloca | Op::Ret | Op::Unreachable | Op::LandingPad | Op::DebugRecord | Op::Freeze => 0,
        Op::BitCast | Op::Trunc | Op::PtrToInt | Op::IntToPtr | Op::ExtractValue | Op::InsertValue => 0,
        Op::GetElementPtr => operands[1..].iter().filter(|index| index.inst().is_some()).count() as u32,
        Op::Br => u32::from(operands.len() > 1),
        Op::Switch => operands.len() as u32 / 2,
        op if op.is_call() => match module.as_function(operands[0]).and_then(|callee| callee.intrinsic) {
            Some(LifetimeStart | LifetimeEnd | Assume | Debug | NoAliasScopeDecl | Expect | DoNothing) => 0,
            Some(MemCpy | MemMove | MemSet) => CALL_SIZE,
            Some(_) => 1,
            None => CALL_SIZE + body.arguments(inst).len() as u32,
        },
        _ => 1,
    }
}
