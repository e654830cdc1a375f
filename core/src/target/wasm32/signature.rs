//! The wasm types of functions, from their operands or from what the input declares.

use super::instructions::TYPES;
use crate::codegen::calls::carriers;
use crate::ir::{FloatKind, GlobalId, Module, Type};
use crate::machine::Context;
use crate::mir::{Operand, Ty};
use crate::object::wasm::types::{BUFFER, LETTERS, Spelling, intern, place};
use crate::prelude::*;
use crate::support::Symbol;

pub fn letter(ty: Ty) -> u8 {
    LETTERS[super::instructions::column(ty)]
}

pub fn type_of(letter: u8) -> Ty {
    TYPES[place(letter)]
}

/// The type of a function whose parameters are the registers among these operands.
pub fn of_operands(cx: &mut Context, params: &[Operand], result: Option<u8>) -> Symbol {
    if params.iter().filter_map(|operand| operand.reg()).count() as u64 > MAX_LEAVES {
        cx.fail(Diagnostic::new(Code::Limit, format_args!("a wasm function is limited to {MAX_LEAVES} parameters")));
    }
    let spell = |operand: &Operand| {
        operand.reg().map(|reg| if operand.is_explicit() { letter(cx.func.ty(reg)) } else { BUFFER })
    };
    let spelling: Spelling = params.iter().filter_map(spell).chain([b':']).chain(result).collect();
    intern(&mut cx.unit, &spelling)
}

/// Engines refuse longer lists of parameters.
const MAX_LEAVES: u64 = 1000;

/// Appends the letters of the registers that carry a value. Types nest no deeper than the reader's limit.
fn spell(module: &Module, cx: &Context, ty: Type, out: &mut Spelling) -> Option<()> {
    let types = &module.types;
    let leaves = types.layout(ty).leaves;
    need(leaves <= MAX_LEAVES)?;
    if leaves == 0 || types.is_aggregate(ty) {
        return (0..types.member_count(ty))
            .take_while(|_| leaves > 0)
            .try_for_each(|index| spell(module, cx, types.member(ty, index)?, out));
    }
    let scalar = match types.float_kind(types.scalar(ty)) {
        Some(FloatKind::DoubleDouble) => return None,
        Some(kind) => Ty::float(kind),
        None => Ty::int(u32::try_from(types.layout(types.scalar(ty)).bits).ok().filter(|&bits| bits <= Ty::LIMIT)?),
    };
    let lanes = types.lanes(ty).map_or(0, |lanes| lanes.0);
    need(lanes <= Ty::LIMIT)?;
    out.extend(carriers(cx, scalar.vector(lanes)).map(letter));
    Some(())
}

/// The type that the input declares a function with.
pub fn declared(module: &Module, cx: &mut Context, function: GlobalId) -> Option<Symbol> {
    let (result, params, is_variadic) = module.types.signature(module.globals[function].value_type);
    let mut results = Spelling::new();
    let mut letters = Spelling::new();
    if spell(module, cx, result, &mut results).is_none() || results.len() > 1 {
        results.clear();
        letters.push(letter(cx.pointer));
    }
    params.iter().try_for_each(|&param| spell(module, cx, param, &mut letters))?;
    letters.extend(is_variadic.then_some(BUFFER).into_iter().chain([b':']).chain(results));
    Some(intern(&mut cx.unit, &letters))
}
