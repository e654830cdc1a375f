//! A function's final instructions as lines of assembly.

use crate::machine::{Context, RegisterIsa};
use crate::mir::{Block, G, InstRef};
use crate::object::assembly;
use crate::prelude::*;
use crate::support::Cfi;

/// The unwinding directive that an instruction is, with registers by DWARF's numbers.
pub fn directive(machine: &dyn RegisterIsa, inst: InstRef) -> Option<Cfi<u16>> {
    if inst.op != G::Cfi {
        return None;
    }
    Some(Cfi::from_operands(inst.operands)?.rename(machine.registers().dwarf_number))
}

/// One instruction or unwinding directive.
pub fn line(cx: &Context, machine: &dyn RegisterIsa, inst: InstRef, mut out: &mut String) {
    match directive(machine, inst) {
        Some(directive) => put!(out, "{}", assembly::directive(cx.format, directive)),
        None if inst.op == G::Machine => machine.print(cx, inst, out),
        None => match cx.func.assembly(inst).and_then(|assembly| assembly.text.as_ref()) {
            Some(text) => {
                let lines: Vec<&str> = text.lines().map(str::trim_ascii).filter(|line| !line.is_empty()).collect();
                out.push_str(&lines.join("\n\t"));
            }
            None => out.push_str(&cx.show_inst(inst, false)),
        },
    }
}

/// A final instruction of any target, as a line of the trace.
pub fn text(cx: &Context, inst: InstRef) -> String {
    let mut text = String::new();
    match cx.isa.with_registers() {
        Some(machine) => line(cx, machine, inst, &mut text),
        None => text = cx.isa.show_final(cx, inst),
    }
    text.replace("\n\t", "\n").replace('\t', " ")
}

/// How the lines of one file are written.
pub struct Style {
    pub machine: &'static dyn RegisterIsa,
    /// The directive for the syntax that the file is in between functions, which can spell every name of the module.
    pub syntax: &'static str,
    /// What starts a comment.
    pub comment: &'static str,
}

impl Style {
    /// The instructions and labels of the encoded function.
    pub fn function(&self, cx: &Context) -> String {
        let code = &cx.func.code;
        let shows_directives = cx.func.needs_unwind_table && !cx.format.follows_eabi();
        let is_shown =
            |inst: InstRef| matches!(inst.op, G::Machine | G::Assembly) || inst.op == G::Cfi && shows_directives;
        let targets: HashSet<Block> = code.all().flat_map(InstRef::blocks).collect();
        let mut labels = cx.encoded.labels.iter().peekable();
        let mut locations = cx.encoded.locations.iter().peekable();
        let mut syntax = self.syntax;
        let mut text = String::new();
        for (block, range) in code.blocks() {
            if targets.contains(&block) {
                put!(text, "{}:\n", cx.block_label(block));
            }
            for index in range.filter(|&index| is_shown(code.get(index))) {
                while let Some(&(_, label)) = labels.next_if(|&&(at, _)| at <= index) {
                    put!(text, "{}:\n", cx.unit.spell(label));
                }
                while let Some((_, directive)) = locations.next_if(|location| location.0 <= index) {
                    text.push_str(directive);
                }
                let wanted = self.machine.syntax_directive(cx, &mut code.get(index).symbols());
                if wanted != syntax {
                    text.push_str(wanted);
                    syntax = wanted;
                }
                // Assembly by hand starts in the usual syntax, and may end in any.
                let is_by_hand = code.insts[index].op == G::Assembly;
                let usual = self.machine.dialect().syntaxes[0];
                text.extend(is_by_hand.then_some(usual));
                self.instruction(cx, index, &mut text);
                text.extend([usual, syntax].into_iter().filter(|_| is_by_hand));
            }
        }
        if syntax != self.syntax {
            text.push_str(self.syntax);
        }
        for &(_, label) in labels {
            put!(text, "{}:\n", cx.unit.spell(label));
        }
        text
    }

    fn instruction(&self, cx: &Context, index: usize, mut text: &mut String) {
        text.push('\t');
        line(cx, self.machine, cx.func.code.get(index), text);
        let bytes = &cx.encoded.bytes[cx.encoded.span(index)];
        if cx.settings.shows_encoding && !bytes.is_empty() {
            let numbers: Vec<String> = bytes.iter().map(|byte| format!("{byte:#04x}")).collect();
            put!(text, "\t{} encoding: [{}]", self.comment, numbers.join(","));
        }
        text.push('\n');
    }
}
