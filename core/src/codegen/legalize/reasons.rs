//! Why an instruction cannot stay as it is. Where only our tables lack something, the sentence says just that.

use super::{EXPAND, LEGAL, WIDTH};
use crate::machine::{Context, noun, register_parts};
use crate::mir::{G, InstRef, Reg, Ty};
use crate::prelude::*;
use crate::trace::{explain, routine};

/// A sentence without its full stop.
pub fn obstacle(cx: &Context, inst: InstRef) -> String {
    let ty = inst.ty;
    let target = cx.isa.name();
    let operation = noun(inst.op);
    let has_register = ty == Ty::NONE || cx.isa.is_register_type(cx.func.features, ty);
    let missing = cx.patterns.missing_features(&inst, cx.func.features);
    match cx.isa.info().features.names(missing).next() {
        _ if !has_register && ty.is_int() && ty < cx.isa.info().word => {
            let register = register_parts(cx, ty).0;
            format!("lowerdeck keeps an {ty} in an {register}, whose spare bits would get into the {operation}")
        }
        _ if !has_register && ty.is_int() => format!("An {ty} is wider than the integers of {target}"),
        Some(feature) => {
            format!(
                "The instructions for this {operation} need the feature `{feature}`, which the function may not use"
            )
        }
        None => match inst.results().next().map(|result| cx.func.ty(result)) {
            Some(to) if operation == "conversion" => {
                format!("lowerdeck knows no {target} instruction that converts {ty} to {to}")
            }
            _ => format!("lowerdeck knows no {target} instruction for this {operation} on {ty}"),
        },
    }
}

/// For an instruction that was rewritten without a word. `parts` stand for its first result.
pub fn explain_rewrite(cx: &mut Context, inst: InstRef, parts: &[Reg], has_code: bool) {
    let from = inst.ty;
    let input = inst.args().next().map(|input| cx.mention(input)).unwrap_or_default();
    match inst.op {
        G::Phi | G::Br | G::Copy | G::Merge | G::Unmerge => {
            routine!(cx, LEGAL, "It only moves a value, so the registers that hold that value stand for it.")
        }
        _ if from.is_vector() => explain!(cx, EXPAND, "{}, so it is done by other operations.", obstacle(cx, inst)),
        G::ICmp | G::FCmp | G::BrCond | G::Select if parts.len() <= 1 && has_code && is_held_whole(cx, from) => {
            routine!(cx, LEGAL, "From here on, a boolean is an i32 that is 0 or 1.")
        }
        G::Select if parts.len() > 1 => {
            explain!(cx, WIDTH, "The value takes {} registers, so the one condition chooses each of them.", parts.len())
        }
        G::Trunc if !has_code => {
            explain!(cx, WIDTH, "Truncating takes no instruction: its readers use {input} and ignore the upper bits.")
        }
        G::Trunc => explain!(cx, WIDTH, "Only the low bits of {input} are wanted, in a register that holds no more."),
        G::SExt if parts.len() > 1 => {
            explain!(cx, WIDTH, "The result takes {} registers. Those above {input} are all its sign bit.", parts.len())
        }
        G::ZExt | G::AnyExt if parts.len() > 1 => {
            explain!(cx, WIDTH, "The result takes {} registers. Those above {input} are the constant 0.", parts.len())
        }
        G::AnyExt => routine!(cx, WIDTH, "Any upper bits will do, so the register serves as it is."),
        G::ZExt | G::SExt if !has_code => {
            explain!(
                cx,
                WIDTH,
                "The way that {input} was made leaves the right upper bits already, so this needs no code."
            )
        }
        G::ZExt | G::SExt if from == Ty::I1 => {
            routine!(cx, WIDTH, "The boolean is 0 or 1 already, and is extended from that.")
        }
        G::ZExt | G::SExt if !cx.isa.is_register_type(cx.func.features, from) => explain!(
            cx,
            WIDTH,
            "{input} is held in a wider register, so the extension must ignore whatever lies above its {} bits.",
            from.bits()
        ),
        _ => routine!(cx, EXPAND, "This {} is written with operations that fit the registers.", noun(inst.op)),
    }
}

fn is_held_whole(cx: &Context, ty: Ty) -> bool {
    ty == Ty::NONE || register_parts(cx, ty).1 == 1
}
