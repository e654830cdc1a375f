//! An output that is no file: it collects what the simulator loads.

use super::interface::{self, variable};
use super::{Request, Session};
use crate::codegen::emit::listing;
use crate::codegen::emit::output::Output;
use crate::diagnostic::{Error, Lines, Source, SourceMap};
use crate::ir::{Body, Detail, GlobalId, GlobalKind, Module};
use crate::machine::{Context, RegisterIsa};
use crate::mir::{Slot, SlotKind};
use crate::object::{Binding, Data, Placement, Relocation, Unit};
use crate::options::Options;
use crate::prelude::*;
use crate::simulate::program::{Area, Contents, Function, Place, Program, Site, TEXT, Variable};
use crate::support::{Align, Symbol};
use core::cell::Cell;

/// Compiles a module for the simulator. [`Options::function`] names its entry.
pub fn program(source: &Source, options: &Options) -> Result<Program, Error> {
    let finished = alloc::rc::Rc::new(Cell::new(None));
    let entry = options.function.clone().unwrap_or("main".to_owned());
    let collect = |cx: &mut Context| -> Result<Box<dyn Output>> {
        let Some(machine) = cx.isa.with_registers() else {
            let text = format!("the simulator runs machine code, and {} is none", cx.isa.name());
            return Err(Diagnostic::new(Code::Usage, text).help("choose another target, or use `run`"));
        };
        let finished = finished.clone();
        Ok(Box::new(Collector { machine, entry: entry.clone(), contents: Contents::default(), source: None, finished }))
    };
    let mut session = Session::new(source, options);
    session.compile(&Request { output: Some(&collect), ..Request::default() });
    let mut program: Program = finished.take().ok_or_else(|| session.messages())?;
    program.interface.warnings = session.messages().warnings;
    Ok(program)
}

/// Gives each instruction its place, and the program the files that those are in.
fn locate(program: &mut Program, sources: &SourceMap) {
    let lines = Lines::new(sources);
    let Program { contents, files, .. } = program;
    for site in &mut contents.sites {
        let place = lines.place(site.position);
        let file = files.iter().position(|file| file.0 == *place.file).unwrap_or_else(|| {
            files.push(((*place.file).to_owned(), sources.text_of(&place.file).to_vec()));
            files.len() - 1
        });
        site.place = Place { file: file as u32, line: place.line, column: place.column };
    }
}

struct Collector {
    machine: &'static dyn RegisterIsa,
    entry: String,
    contents: Contents,
    /// What the IR says of the function that comes next.
    source: Option<Function>,
    finished: alloc::rc::Rc<Cell<Option<Program>>>,
}

/// A slot that several variables share in turn has all their names, and no shape.
fn areas(module: &Module, body: &Body, cx: &Context) -> Vec<Area> {
    let frame = &cx.func.frame;
    let base = frame.slots[Slot::INCOMING].offset;
    let mut variables: Vec<Variable> =
        frame.slots.values().map(|slot| Variable::plain("", slot.size, "bytes")).collect();
    for &(slot, alloca) in &frame.variables {
        let Some(data) = body.insts.get(alloca) else { continue };
        let Detail::Alloca(ty, _) = data.detail else { continue };
        let name = interface::local_name(module, body, alloca).unwrap_or_default();
        let own = variable(module, &name, ty);
        let shared = &mut variables[slot.index()];
        match shared.name.is_empty() {
            true if own.size == shared.size => *shared = own,
            true => shared.name = name,
            false => *shared = Variable::plain(&format!("{} or {name}", shared.name), shared.size, "bytes"),
        }
    }
    variables[Slot::OUTGOING.index()].size = frame.outgoing_bytes;
    let area = |((slot, data), variable): ((Slot, &crate::mir::SlotData), Variable)| {
        let kind = match data.kind {
            _ if slot == Slot::OUTGOING => "outgoing",
            SlotKind::Guard => "canary",
            SlotKind::Temporary => "temporary",
            SlotKind::Spill => "spill",
            _ => "local",
        };
        Area { kind, offset: data.offset - base, variable }
    };
    // Where the stack pointer moves, the outgoing arguments have no fixed place.
    let is_shown = |area: &Area| area.variable.size > 0 && !(frame.is_dynamic && area.kind == "outgoing");
    frame.slots.iter().zip(variables).map(area).filter(is_shown).collect()
}

impl Output for Collector {
    fn source(&mut self, module: &Module, function: GlobalId, body: &Body, cx: &Context) {
        let name = module.global_name(function).into_owned();
        let params = interface::parameters(module, function, body, cx);
        self.source = Some(Function { name, start: 0, end: 0, areas: areas(module, body, cx), params });
    }

    fn function(&mut self, cx: &mut Context, placement: &Placement) -> Result {
        let Contents { text, relocations, labels, functions, sites, listing, .. } = &mut self.contents;
        let encoded = &cx.encoded;
        let align = placement.align.max(encoded.align).max(Align::of(16));
        ensure!(align.bytes() <= TEXT, Limit, cx.origin, "the simulator aligns a function to at most 1 MiB");
        ensure!(encoded.prefix.is_none(), Unsupported, cx.origin, "the simulator loads no `prefix` data");
        text.resize(align.round_up(text.len() as u64) as usize, 0);
        let offset = text.len() as u32;
        let start = TEXT + u64::from(offset);
        text.extend(&encoded.bytes);
        relocations.extend(encoded.relocations.iter().map(|own| Relocation { offset: offset + own.offset, ..*own }));
        labels.push((cx.func.symbol, start));
        labels.extend(encoded.placed_labels().map(|(offset, symbol)| (symbol, start + u64::from(offset))));
        functions.extend(self.source.take().map(|own| Function { start, end: TEXT + text.len() as u64, ..own }));
        for (index, inst) in cx.func.code.all().enumerate().filter(|&(index, _)| !encoded.span(index).is_empty()) {
            let mut line = String::new();
            listing::line(cx, self.machine, inst, &mut line);
            listing.push_str(&line.replace("\n\t", "\n").replace('\t', " "));
            sites.push(Site {
                address: start as u32 + encoded.starts[index],
                text_end: listing.len() as u32,
                position: cx.recorder.position(inst.origin.into()),
                place: Place::default(),
            });
        }
        Ok(())
    }

    fn data(&mut self, _: &Unit, data: &Data) -> Result {
        self.contents.data.push(data.clone());
        Ok(())
    }

    fn finish(mut self: Box<Self>, module: &mut Module, cx: &mut Context) -> Result<Vec<u8>> {
        if !cx.unit.fragments.is_empty() {
            let error = Diagnostic::new(Code::Unsupported, "the simulator loads no assembly from outside a function");
            return Err(error.at(module.inline_asm.first().map_or(0, |line| line.1)));
        }
        for &id in &module.order {
            let global = &module.globals[id];
            let symbol = Symbol::new(id.index());
            let Some(data) = cx.unit.symbols.get(symbol) else { continue };
            let name = module.global_name(id);
            let is_foreign = cx.format.is_mach_o() || cx.format.is_coff();
            let is_thread_local = global.properties.tls.is_some();
            ensure!(
                !(is_foreign && is_thread_local),
                Unsupported,
                global.position,
                "the simulator has thread-local variables only for Linux"
            );
            let is_variable = matches!(global.kind, GlobalKind::Variable { .. }) && !name.starts_with("llvm.");
            if is_variable && data.is_defined && data.binding != Binding::Temporary {
                self.contents.globals.push((symbol, variable(module, &name, global.value_type)));
            }
        }
        let mut program = interface::complete(self.contents, module, cx, self.machine, &self.entry);
        locate(&mut program, &module.sources);
        self.finished.set(Some(program));
        Ok(Vec::new())
    }
}
