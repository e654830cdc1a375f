//! Settles the target, its features and the data layout, from the options and the module's header.

use super::IrPass;
use crate::ir::{DataLayout, Metadata, Module, read::metadata_node};
use crate::mir::{Align, Context, Ty};
use crate::object::FileType;
use crate::options::{Options, Settings};
use crate::prelude::*;
use crate::select::Patterns;
use crate::target::{Features, TARGETS, Target, Triple};
use crate::trace::Recorder;
use alloc::rc::Rc;

pub fn context(module: &mut Module, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<Context> {
    if options.opt_level > 3 {
        return Err(Diagnostic::new(Code::Usage, "the optimisation level is 0, 1, 2 or 3"));
    }
    let target = choose_target(module, options, warnings)?;
    let is_stand_alone_wasm = target.machine().is_none() && matches!(options.emit, FileType::Wasm | FileType::Assembly);
    if options.flags.traps_on_null && !is_stand_alone_wasm {
        let error = Diagnostic::new(Code::Usage, "`-trap-on-null` is for stand-alone WebAssembly modules");
        return Err(error.help("add `-march=wasm32 -filetype=wasm`"));
    }
    module.traps_on_null = options.flags.traps_on_null;
    let layout = DataLayout::parse(target.info().data_layout).map_err(Diagnostic::internal)?;
    let pointer = Ty::int(layout.pointer_bits);
    module.lay_out(layout)?;
    Ok(Context {
        func: Default::default(),
        unit: Default::default(),
        recorder: recorder(options)?,
        target,
        patterns: Rc::new(Patterns::new(target)?),
        settings: Settings {
            stack_align: stack_align(module)?,
            ..Settings::new(options, features(target, module, options, warnings)?)
        },
        pointer,
        origin: Default::default(),
        error: None,
    })
}

/// The alignment that the module flag `override-stack-alignment` asks for. 0 leaves the ABI's.
fn stack_align(module: &mut Module) -> Result<Option<Align>> {
    let list = module.named_metadata.iter().find(|entry| module.names[entry.0] == *b"llvm.module.flags");
    let Some((_, Metadata::Node { members: flags, .. })) = list.cloned() else { return Ok(None) };
    for (_, flag) in flags {
        let Metadata::Numbered(number) = flag else { continue };
        if let Some(Metadata::Node { members, .. }) = metadata_node(module, number)?
            && let [_, (_, Metadata::String(name)), (_, Metadata::Value(value))] = members[..]
            && module.names[name] == *b"override-stack-alignment"
        {
            let bytes = module.as_unsigned(value).unwrap_or(0);
            let at = module.metadata_nodes[&number];
            ensure!(bytes == 0 || bytes.is_power_of_two(), Invalid, at, "the stack's alignment must be a power of two");
            return Ok((bytes > 0).then(|| Align::of(bytes)));
        }
    }
    Ok(None)
}

pub fn recorder(options: &Options) -> Result<Recorder> {
    for id in &options.disabled_rules {
        match super::all_rules().iter().find(|entry| entry.1.id == id) {
            Some((_, rule)) if rule.optional => {}
            Some(_) => {
                return Err(Diagnostic::new(
                    Code::Usage,
                    format_args!("the rule `{id}` is mandatory, so it cannot be disabled"),
                ));
            }
            None => return Err(Diagnostic::new(Code::Usage, format_args!("there is no rule `{id}`"))),
        }
    }
    Ok(Recorder::new(&options.disabled_rules))
}

pub fn ir_passes(options: &Options) -> Result<Vec<IrPass>> {
    let Some(names) = &options.passes else { return Ok(IrPass::ALL.to_vec()) };
    let unknown = |name| {
        Diagnostic::new(Code::Usage, format_args!("there is no pass `{name}`"))
            .help("the passes are: verify, mem2reg, instcombine")
    };
    names.iter().filter_map(|name| IrPass::named(name).ok_or_else(|| unknown(name)).transpose()).collect()
}

/// Gives the module the triple that the options name, which is all that IR passes know of a target.
pub fn adopt_triple(module: &mut Module, options: &Options) {
    if let Some(triple) = &options.target {
        module.triple = Some((module.names.intern(triple.as_bytes()), 0));
    }
}

fn choose_target(module: &Module, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<&'static dyn Target> {
    let own = module
        .triple
        .map(|(name, position)| (module.names.text(name), position))
        .filter(|own| !Triple(&own.0).is_unknown());
    let (triple, position) = match (&options.target, &own) {
        (Some(asked), _) => (Triple(asked), None),
        (None, Some((triple, position))) => (Triple(triple), Some(*position)),
        (None, None) => (Triple(TARGETS[0].name()), None),
    };
    let located = |mut diagnostic: Box<Diagnostic>| {
        diagnostic.position = position;
        diagnostic
    };
    let Some(target) = triple.target() else {
        let error =
            Diagnostic::new(Code::Unsupported, format_args!("there is no back end for `{}`", triple.architecture()));
        return Err(located(
            error.help(format_args!("choose one with `-march`: {}", list(TARGETS.iter().map(|target| target.name())))),
        ));
    };
    if let Some(system) = triple.foreign_system() {
        if options.emit == FileType::Object {
            let error = Diagnostic::new(Code::Unsupported, format_args!("objects for {system} are not supported"));
            return Err(located(
                error.help(format_args!("use `-mtriple={}-linux-gnu` for an ELF object", target.name())),
            ));
        }
        warnings.push(*located(Diagnostic::new(
            Code::TargetMismatch,
            format_args!("this code follows Linux's ABI, not that of {system}"),
        )));
    }
    let variant = target.variant(module, options).unwrap_or(target);
    let keeps_layout = variant.info().data_layout != target.info().data_layout;
    if triple.is_soft_float() {
        let text = format!(
            "`{}` passes floats in core registers, but {} code here passes them in float registers",
            triple.0,
            target.name()
        );
        let error = Diagnostic::new(Code::Unsupported, text)
            .help("use `-mtriple=armv7-linux-gnueabihf`, and link with hard-float code");
        return Err(located(error));
    }
    if let Some((own, position)) =
        own.filter(|own| !keeps_layout && Triple(&own.0).target().is_none_or(|own| own.name() != target.name()))
    {
        let text =
            format!("this module was laid out for `{own}`, so its sizes and calls may not suit {}", target.name());
        warnings.push(*Diagnostic::new(Code::TargetMismatch, text).at(position));
    }
    Ok(variant)
}

fn features(
    target: &'static dyn Target,
    module: &Module,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Features> {
    let table = &target.info().features;
    let mut features = table.baseline();
    if let Some(cpu) = &options.cpu {
        let unknown = || {
            let known = list(table.processors.iter().filter_map(|row| row.0.split(' ').next()));
            Diagnostic::new(Code::Usage, format_args!("`{cpu}` is not a processor that {} knows", target.name()))
                .help(format_args!("try one of: {known}"))
        };
        features.0 |= table.of_processor(cpu).ok_or_else(unknown)?.0;
    }
    for change in options.features.iter().flat_map(|changes| changes.split(',')).filter(|change| !change.is_empty()) {
        if table.find(change.trim_start_matches(['+', '-'])).is_none() {
            warnings.push(*Diagnostic::new(
                Code::Usage,
                format_args!("the feature `{change}` changes nothing on {}", target.name()),
            ));
        }
        features = table.apply(features, change);
    }
    let shared = target.module_wide_features();
    if !features.contains(shared) {
        let sets: HashSet<_> =
            module.globals.values().filter_map(|global| Some(global.function()?.attrs.function)).collect();
        sets.into_iter().for_each(|attributes| features.0 |= table.of_function(module, attributes).0 & shared.0);
    }
    Ok(features)
}
