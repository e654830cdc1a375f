//! From compiled functions to a file: each leaves its instructions behind, and goes to the object format's writer.

use super::listing::{self, Style};
use crate::ir::{Body, GlobalId, Module};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{G, InstFlags};
use crate::object::{
    AssemblyWriter, CallFrame, Claims, CoffWriter, Data, ElfWriter, FileType, Format, MachOWriter, MachineCode,
    Placement, Unit, Writer,
};
use crate::prelude::*;

/// Makes one output file. It gets each function as soon as that is compiled, so that none need be kept.
pub trait Output {
    /// Comes before each function, with the IR that it was made from.
    fn source(&mut self, _module: &Module, _function: GlobalId, _body: &Body, _cx: &Context) {}
    fn function(&mut self, cx: &mut Context, placement: &Placement) -> Result;
    fn data(&mut self, unit: &Unit, data: &Data) -> Result;
    /// The module is for a format that needs more of the input than its symbols say.
    fn finish(self: Box<Self>, module: &mut Module, cx: &mut Context) -> Result<Vec<u8>>;
}

/// The output of a machine with registers.
struct NativeOutput {
    machine: &'static dyn RegisterIsa,
    writer: Box<dyn Writer>,
    /// Set if the file is assembly.
    style: Option<Style>,
}

/// An object in the target's format, or the assembly for one.
pub fn native_output(cx: &mut Context, file_type: FileType) -> Result<Box<dyn Output>> {
    let machine = cx.register_isa()?;
    if let Format::Elf(info) = cx.format {
        let asked = &cx.requests.module;
        let claims = Claims {
            branch_targets: asked.marks_branch_targets,
            signing: asked.claims_signing,
            shadow_stack: asked.has_shadow_stack,
        };
        cx.unit.data.extend(info.property_note(&claims));
    }
    let syntax = machine.syntax_directive(cx, &mut cx.unit.symbols.keys());
    let writer: Option<Box<dyn Writer>> = match (file_type, cx.format) {
        (FileType::Wasm, _) | (_, Format::Wasm) => None,
        (FileType::Assembly, format) => {
            AssemblyWriter::new(format, &cx.unit, &machine.assembly_header(cx), syntax).map(|own| Box::new(own) as _)
        }
        (_, Format::Elf(info)) => Some(Box::new(ElfWriter::new(info, &call_frame(machine)))),
        (_, Format::MachO(info)) => Some(Box::new(MachOWriter::new(info, &call_frame(machine)))),
        (_, Format::Coff(info)) => Some(Box::new(CoffWriter::new(info))),
    };
    let Some((writer, code)) = writer.zip(cx.format.code()) else {
        return Err(Diagnostic::new(
            Code::Usage,
            format_args!("{} code cannot go in a WebAssembly module", cx.isa.name()),
        ));
    };
    let style = (file_type == FileType::Assembly).then_some(Style { machine, syntax, comment: code.comment });
    Ok(Box::new(NativeOutput { machine, writer, style }))
}

fn call_frame(machine: &dyn RegisterIsa) -> CallFrame {
    let registers = machine.registers();
    CallFrame {
        stack_pointer: (registers.dwarf_number)(registers.stack_pointer),
        return_address: (registers.dwarf_number)(registers.return_address),
        pushed_bytes: registers.return_address_bytes.into(),
    }
}

impl Output for NativeOutput {
    fn function(&mut self, cx: &mut Context, placement: &Placement) -> Result {
        let encoded = &cx.encoded;
        let placed = cx.func.code.all().zip(&encoded.starts);
        let directives = placed.filter_map(|(inst, &offset)| Some((offset, listing::directive(self.machine, inst)?)));
        let mut rules: Vec<_> = directives.chain(encoded.inner_rules.iter().copied()).collect();
        if !encoded.inner_rules.is_empty() {
            rules.order_by(|rule| rule.0);
        }
        let placement = &placement.at_least(encoded.align);
        let last = cx.func.code.insts.iter().rfind(|inst| inst.op == G::Machine);
        let code = MachineCode {
            symbol: cx.func.symbol,
            bytes: &encoded.bytes,
            relocations: &encoded.relocations,
            labels: encoded.placed_labels().collect(),
            unwinding: cx.func.needs_unwind_table.then_some(rules),
            handlers: encoded.handlers,
            ends_in_call: last.is_some_and(|inst| inst.flags.contains(InstFlags::CALL)),
            prefix: encoded.prefix.as_ref(),
            listing: self.style.as_ref().map(|style| style.function(cx)).unwrap_or_default(),
        };
        self.writer.function(&mut cx.unit, &code, placement)
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        self.writer.data(unit, data)
    }

    fn finish(self: Box<Self>, _: &mut Module, cx: &mut Context) -> Result<Vec<u8>> {
        cx.unit.build_attributes = cx.abi.build_attributes(cx.used_features);
        self.writer.finish(&mut cx.unit)
    }
}
