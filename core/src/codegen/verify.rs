//! Checks what each stage promises. A failure here is a bug in that stage, never in the input.

use crate::codegen::flags;
use crate::machine::Context;
use crate::machine::patterns::covers;
use crate::mir::{Base, Block, Fact, Form, G, InstFlags, InstRef, Operand, Reg, Shape};
use crate::prelude::*;

pub fn check(cx: &Context, form: Form) -> Result {
    if form > Form::Selected && cx.isa.with_registers().is_none() {
        return cx.isa.check_late(cx, form);
    }
    let func = &cx.func;
    let mut shape = Shape::default();
    shape.analyse(&func.code, func.blocks.len());
    let mut homes = vec![None; func.values.len()];
    for (block, range) in func.code.blocks() {
        let misled = flags::misled(cx, range.clone());
        for index in range.clone() {
            let inst = func.code.get(index);
            let mut fault = structure(cx, &shape, inst, form, index + 1 == range.end);
            if form < Form::Allocated {
                fault = fault.or_else(|| definitions(cx, &shape, &mut homes, block, inst));
            }
            if form < Form::Selected {
                fault = fault.or_else(|| types(cx, inst, form));
            }
            if let Some(fault) = fault.or(unless(misled != Some(index), "reads flags that have been overwritten")) {
                let text = format!("`{}` in {block} {fault}", cx.show_inst(inst, false));
                return Err(Diagnostic::internal(text).at(inst.origin));
            }
        }
    }
    Ok(())
}

type Fault = Option<&'static str>;

fn unless(holds: bool, fault: &'static str) -> Fault {
    (!holds).then_some(fault)
}

fn structure(cx: &Context, shape: &Shape, inst: InstRef, form: Form, is_last: bool) -> Fault {
    let ends_block =
        inst.op.has(Fact::TERMINATOR) || inst.flags.contains(InstFlags::RETURN) || inst.blocks().next().is_some();
    let mut registers_fit = true;
    for &operand in inst.operands {
        let mut check = |reg: Reg| match reg.physical() {
            None => registers_fit &= form < Form::Selected || form == Form::Selected && !cx.func.is_floating(reg),
            Some(_) => registers_fit &= form >= Form::Selected,
        };
        match operand {
            Operand::Def(reg, _) => check(reg),
            _ => operand.for_each_use(check),
        }
    }
    let has_slot = inst
        .operands
        .iter()
        .any(|operand| matches!(operand, Operand::Memory(address) if matches!(address.base(), Base::Slot(_))));
    let phis_match = |target: Block| {
        let phis = cx.func.code.range(shape.range(target)).take_while(|inst| inst.op == G::Phi);
        let args = inst.args().filter(|_| inst.op == G::Br);
        // The selector lets a value stand for its own truncation or extension.
        let kind = |reg: Reg| (form < Form::Selected).then(|| cx.func.ty(reg));
        !shape.range(target).is_empty() && phis.map(|phi| kind(phi.def(0))).eq(args.map(kind))
    };
    unless(form >= Form::Placed || ends_block == is_last, "is not the only terminator of its block")
        .or(unless(form < Form::Selected || inst.op == G::Machine || inst.op.has(Fact::PSEUDO), "was not selected"))
        .or(unless(registers_fit, "has the wrong kind of register for this stage"))
        .or(unless(form < Form::Final || !has_slot, "still names a stack slot"))
        .or_else(|| unless(form >= Form::Placed || inst.blocks().all(phis_match), "does not match its target's phis"))
}

fn definitions(cx: &Context, shape: &Shape, homes: &mut [Option<Block>], block: Block, inst: InstRef) -> Fault {
    let mut available = true;
    for operand in inst.inputs() {
        operand.for_each_use(|reg| {
            let dominates = |home: Block| {
                shape.flow.dominates(home.as_u32(), block.as_u32()) || !shape.flow.is_reachable(block.as_u32())
            };
            available &=
                reg.physical().is_some() || cx.func.is_floating(reg) || homes[reg.index()].is_some_and(dominates);
        });
    }
    let is_new = inst.results().all(|reg| reg.physical().is_some() || homes[reg.index()].replace(block).is_none());
    unless(available, "uses a value whose definition does not dominate it").or(unless(is_new, "defines a value twice"))
}

fn types(cx: &Context, inst: InstRef, form: Form) -> Fault {
    let ty = |reg| cx.func.ty(reg);
    let uniform = match inst.op {
        op if matches!(op, G::SCmp | G::UCmp | G::ICmp | G::FCmp) || op.has(Fact::CHECKED) => {
            inst.args().all(|arg| ty(arg) == inst.ty)
        }
        G::Select => inst.args().skip(1).chain(inst.results()).all(|reg| ty(reg) == inst.ty),
        op if op.has(Fact::UNIFORM) => inst.args().chain(inst.results()).all(|reg| ty(reg) == inst.ty),
        G::Bitcast => ty(inst.def(0)).bits() == ty(inst.arg(0)).bits(),
        _ => true,
    };
    let fits = |reg| cx.isa.is_register_type(cx.func.features, ty(reg)) || inst.op == G::Shuffle && reg == inst.arg(2);
    unless(uniform, "mixes types")
        .or_else(|| {
            unless(
                form < Form::Legal || inst.args().chain(inst.results()).all(fits),
                "has a type that no register holds",
            )
        })
        .or_else(|| unless(form < Form::Legal || covers(cx, inst), "has no pattern"))
}
