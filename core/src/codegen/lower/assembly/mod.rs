//! Inline assembly. A statement becomes one instruction, whose operands say which registers it reads and writes. Its
//! template waits until those are final; see `emit/inline.rs`.

mod blank;
mod constraints;
mod operands;
mod seats;

pub use operands::build;

use super::Translator;
use crate::ir::{self, AsmOption, Attr, Attribute, Constant, Op};
use crate::machine::assembler::statements;
use crate::machine::{Context, Leaves};
use crate::mir::{Block, Constraint, G, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::trace::rules;

rules! {
    required BARRIER = "hint.barrier", "Inline assembly with an empty template emits nothing, but keeps its place.";
    required ASSEMBLY = "call.assembly", "Inline assembly is one instruction, whose constraints say where each operand must be.";
}

#[derive(Clone, Copy)]
pub struct Input {
    pub value: Reg,
    /// What it points at, if that is the operand and fits a register.
    pub element: Option<Ty>,
    /// The block that it is the address of.
    pub label: Option<Block>,
}

#[derive(Default)]
pub struct Statement<'s> {
    pub template: &'s str,
    pub constraints: &'s str,
    pub is_intel: bool,
    pub inputs: &'s [Input],
    pub results: &'s [Ty],
    /// For a `callbr`: where it may jump, and then where it goes on.
    pub exits: &'s [Block],
}

/// Whether the function has a frame pointer is known only at its end.
pub fn check_frame_pointer(cx: &Context) -> Result {
    let Some(machine) = cx.isa.with_registers().filter(|_| !cx.func.assemblies.is_empty()) else { return Ok(()) };
    let register = machine.registers().frame_pointer;
    let is_taken = |operand: &Operand| match *operand {
        Operand::Def(_, constraint) | Operand::Use(_, constraint) => constraint == Constraint::Fixed(register),
        _ => false,
    };
    let takes = |inst: &InstRef| inst.op == G::Assembly && inst.operands.iter().any(is_taken);
    match cx.func.code.all().find(takes).filter(|_| cx.func.frame.has_frame_pointer()) {
        Some(inst) => {
            let name = cx.isa.register_name(register);
            let error = Diagnostic::new(Code::Invalid, format_args!("`{name}` is this function's frame pointer"));
            Err(error.at(inst.origin).help("give the assembly another register, or save and restore this one in it"))
        }
        None => Ok(()),
    }
}

impl Translator<'_, '_> {
    fn assembly_input(&mut self, inst: ir::Inst, place: usize) -> Result<Input> {
        let body = self.body;
        let argument = body.arguments(inst)[place];
        let element =
            match body.call(inst).and_then(|call| self.module.attr(call.attrs.param(place), Attr::ElementType)) {
                Some(Attribute::Type(_, ty)) => self.ty(ty).ok(),
                _ => None,
            };
        // Before LLVM 15, the labels of a `callbr` were among its arguments.
        let label = match self.module.as_constant(argument) {
            Some(Constant::BlockAddress { label, .. }) if body[inst].op == Op::CallBr => {
                let taken = body.address_taken.iter().find(|taken| taken.0 == *label).map(|taken| taken.1);
                taken.filter(|&to| body.successors(self.block).any(|own| own == to)).map(|to| self.own_edge(to))
            }
            _ => None,
        };
        Ok(Input { value: self.reg(argument)?, element, label })
    }

    pub(super) fn inline_assembly(&mut self, inst: ir::Inst) -> Result<Leaves> {
        let body = self.body;
        let Some(Constant::InlineAsm(asm)) = self.module.as_constant(body.operands(inst)[0]) else {
            return Err(self.b.unsupported("a `callbr` of anything but inline assembly"));
        };
        let options = asm.options.clone();
        let [template, constraints] =
            [asm.template, asm.constraints].map(|name| self.module.names.text(name).into_owned());
        let is_branch = body[inst].op == Op::CallBr;
        let has_registers = self.b.isa.with_registers().is_some();
        if !has_registers && (is_branch || !statements::split(&template, &["#"]).is_empty()) {
            return Err(self.b.unsupported("inline assembly that has instructions").help("use intrinsics"));
        }
        if !has_registers || template.trim_ascii().is_empty() && !is_branch && !constraints.contains("={") {
            return self.blank_assembly(inst, &constraints);
        }
        if options.contains(&AsmOption::Unwind) && body[inst].op == Op::Invoke {
            return Err(self.b.unsupported("an `invoke` of inline assembly that may unwind"));
        }
        self.b.func.frame.has_calls |= options.contains(&AsmOption::AlignStack);
        self.b.func.needs_unwind_table |= template.contains(".cfi_");
        let inputs: Vec<Input> =
            (0..body.arguments(inst).len()).map(|place| self.assembly_input(inst, place)).collect::<Result<_>>()?;
        let results: Vec<Ty> = self.flatten(body[inst].ty)?.iter().map(|leaf| leaf.ty).collect();
        let mut exits: Vec<Block> =
            body.successors(self.block).filter(|_| is_branch).map(|to| self.own_edge(to)).collect();
        exits.rotate_left(is_branch.into());
        let is_intel = options.contains(&AsmOption::Intel);
        let statement = Statement {
            template: &template,
            constraints: &constraints,
            is_intel,
            inputs: &inputs,
            results: &results,
            exits: &exits,
        };
        build(self.b, &statement).map_err(|error| error.at(self.b.origin))
    }
}
