//! Settles the target, its features and the data layout, from the options and the module's header.

use super::passes::Pass;
use super::schedule;
use super::{abis, all_rules};
use crate::ir::{DataLayout, Module};
use crate::machine::requests::{Kind, Requests, Rows, read_requests};
use crate::machine::{Context, Triple};
use crate::mir::{Features, Ty};
use crate::object::{FileType, Unit};
use crate::options::Options;
use crate::prelude::*;
use crate::support::wildcard;
use crate::target::{TARGETS, Target};
use crate::trace::Recorder;

pub fn context(
    module: &mut Module,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(&'static Target, Context)> {
    if options.opt_level > 3 {
        return Err(Diagnostic::new(Code::Usage, "the optimisation level is 0, 1, 2 or 3"));
    }
    let choice = choose_target(module, options, warnings)?;
    let target = choice.target;
    if options.flags.traps_on_null && target.abi.info().is_linked {
        let error = Diagnostic::new(Code::Usage, "`-trap-on-null` is for stand-alone WebAssembly modules");
        return Err(error.help("add `-march=wasm32 -filetype=wasm`"));
    }
    if options.flags.source_map.is_some() && options.emit != FileType::Wasm {
        let error = Diagnostic::new(Code::Usage, "a source map is for a stand-alone WebAssembly module");
        return Err(error.help("add `-filetype=wasm`, or `emit: \"wasm\"`"));
    }
    module.traps_on_null = options.flags.traps_on_null;
    let layout = DataLayout::parse(target.abi.info().data_layout).map_err(Diagnostic::internal)?;
    let pointer = Ty::int(layout.pointer_bits);
    module.lay_out(layout)?;
    let mut requests = requests(&choice, module, options, warnings)?;
    let features = requests.usual_features(&target.isa.info().features, module);
    let stated = requests.module.abi.as_ref().filter(|_| choice.is_native);
    let abi = abis::choose(target, options, stated, features)?;
    let target = abi.map_or(target, |abi| abi.target);
    requests.module_wide |= abi.map_or(Features::NONE, |abi| abi.needs);
    let mut cx = Context {
        func: Default::default(),
        encoded: Default::default(),
        routines: Default::default(),
        assembler: Default::default(),
        source_map: None,
        used_features: Features::NONE,
        unit: Unit::new(target.format, requests.module.binds_routines_early),
        recorder: recorder(options)?,
        isa: target.isa,
        abi: target.abi,
        format: target.format,
        patterns: target.isa.info().patterns,
        settings: options.settings(),
        requests,
        pointer,
        origin: Default::default(),
        error: None,
    };
    cx.func.features = features;
    cx.unit.system_version = choice.system_version;
    Ok((target, cx))
}

/// An id may have `*` for any text, and then stands for all the optional rules that it matches.
pub fn recorder(options: &Options) -> Result<Recorder> {
    let mut disabled = Vec::new();
    for id in &options.disabled_rules {
        let is_plain = id.matches('*').count() <= 1;
        let named: Vec<_> = all_rules()
            .into_iter()
            .map(|entry| entry.1)
            .filter(|rule| is_plain && wildcard::matches(id, rule.id))
            .collect();
        if named.is_empty() {
            return Err(Diagnostic::new(Code::Usage, format_args!("there is no rule `{id}`")));
        } else if !named.iter().any(|rule| rule.optional) {
            return Err(Diagnostic::new(
                Code::Usage,
                format_args!("the rule `{id}` is mandatory, so it cannot be disabled"),
            ));
        }
        disabled.extend(named.iter().filter(|rule| rule.optional).map(|rule| rule.id.to_owned()));
    }
    Ok(Recorder::new(&disabled))
}

/// The reading of a function, and then the passes that the options name.
pub fn ir_passes(options: &Options) -> Result<Vec<&'static Pass>> {
    let usual = ["mem2reg", "instcombine"].map(str::to_owned);
    let mut passes = vec![&schedule::SCHEDULE[0]];
    for name in options.passes.as_deref().unwrap_or(&usual) {
        passes.extend(schedule::named(name)?);
    }
    Ok(passes)
}

/// Gives the module the triple that the options name, which is all that IR passes know of a target.
pub fn adopt_triple(module: &mut Module, options: &Options) {
    if let Some(triple) = &options.target {
        module.triple = Some((module.names.intern(triple.as_bytes()), 0));
    }
}

struct Choice {
    target: &'static Target,
    /// Whether the module was made for that architecture, or for none.
    is_native: bool,
    is_linux: bool,
    system_version: [u8; 3],
}

fn rows_of(target: &Target) -> Rows {
    Rows { own: target.isa.info().requests, is_linked: target.abi.info().is_linked }
}

fn choose_target(module: &Module, options: &Options, warnings: &mut Vec<Diagnostic>) -> Result<Choice> {
    let own_text = module.triple.map(|(name, _)| module.names.text(name)).unwrap_or_default();
    let stated = Triple(&own_text);
    let own = (!stated.is_unknown()).then_some(stated);
    let own_position = module.triple.map(|(_, position)| position);
    let is_own_wasm = own.is_some_and(|own| own.architecture() == "wasm32");
    let implied = (options.emit == FileType::Wasm && !is_own_wasm).then_some("wasm32");
    let asked = options.target.as_deref().or(implied).map(Triple);

    let for_processor = asked.or(own).unwrap_or(Triple(TARGETS[0].name()));
    let Some(family) = Target::of(for_processor) else {
        let text = format!("there is no back end for `{}`", for_processor.architecture());
        let names = list(TARGETS.iter().map(|target| target.name()));
        let mut error =
            Diagnostic::new(Code::Unsupported, text).help(format_args!("choose one with `-march`: {names}"));
        error.position = own_position.filter(|_| asked.is_none());
        return Err(error);
    };
    let variant = (family.variant)(module, asked, options.emit).unwrap_or(family);
    let is_native = own.is_none_or(|own| Target::of(own).is_some_and(|own| own.name() == variant.name()));

    // A bare architecture picks the processor, and leaves the rest of the module's triple in force.
    let overrides = asked.is_some_and(|asked| !asked.is_bare());
    let for_system = if overrides { asked } else { own };
    let target = for_system.map_or(variant, |triple| variant.on(triple));
    if let Some(triple) = for_system {
        check_system(target, triple).map_err(|mut error| {
            error.position = own_position.filter(|_| !overrides);
            error
        })?;
    }
    if is_native && !overrides {
        check_layout(target, module)?;
    }

    let keeps_layout = variant.abi.info().data_layout != family.abi.info().data_layout;
    if let Some((own, position)) = own.zip(own_position)
        && !keeps_layout
        && (!is_native || check_system(target, own).is_err() || !core::ptr::eq(variant.on(own), target))
    {
        let wanted = asked.filter(|_| overrides).map_or(target.name(), |asked| asked.0);
        let text = format!("this module was laid out for `{}`, so its sizes and calls may not suit {wanted}", own.0);
        warnings.push(*Diagnostic::new(Code::TargetMismatch, text).at(position));
    }
    // A module from another architecture brings no system of this one's, and then Linux is meant.
    let is_linux = for_system.is_none_or(|triple| triple.has_any(&["linux"]) || !(is_native || overrides));
    Ok(Choice { target, is_native, is_linux, system_version: for_system.unwrap_or(stated).macos_version() })
}

/// Refuses a triple whose ABI the target does not have.
fn check_system(target: &'static Target, triple: Triple) -> Result {
    let info = target.abi.info();
    let refused = triple.parts().find_map(|part| {
        let row = rows_of(target).refusal(Kind::TriplePart, part, |_| false)?;
        Some((format!("the ABI of `{part}`"), row.reason))
    });
    // What a row refuses is to be compiled for Linux, whichever system came nearest.
    let for_linux = Target::of(Triple(target.name())).filter(|_| refused.is_some());
    let is_other_format = |part: &&str| ["elf", "macho", "coff"].contains(part) && *part != target.format.name();
    let is_linked_natively = info.is_linked && target.format.code().is_some();
    let other_format = triple.parts().find(is_other_format).filter(|_| is_linked_natively);
    let refused = refused.or(other_format.map(|part| (format!("the object format `{part}`"), "use the system's own")));
    let is_own = Target::of(triple).is_some_and(|own| own.name() == target.name());
    let lacks_environment = is_own && !triple.is_bare() && !info.environments.is_empty();
    let (abi, way_forward) = match refused {
        Some(refused) => refused,
        None if lacks_environment && !triple.has_any(info.environments) => {
            ("a soft-float ABI".to_owned(), "compile it for hard float, and link with hard-float code")
        }
        None => return Ok(()),
    };
    let text = format!("`{}` asks for {abi}, which is not supported on {}", triple.0, target.name());
    let usual = for_linux.unwrap_or(target).abi.info().usual_triple;
    Err(Diagnostic::new(Code::TargetMismatch, text)
        .help(format_args!("{way_forward}, with `-mtriple={usual}`"))
        .fix("target", usual))
}

/// Refuses a module whose offsets assume other pointers or another byte order than the target's.
fn check_layout(target: &'static Target, module: &Module) -> Result {
    let Some((name, position)) = module.data_layout.filter(|_| module.triple.is_some()) else { return Ok(()) };
    let text = module.names.text(name);
    let (Ok(stated), Ok(ours)) = (DataLayout::parse(&text), DataLayout::parse(target.abi.info().data_layout)) else {
        return Ok(());
    };
    ensure!(
        text.is_empty() || (stated.pointer_bits == ours.pointer_bits && stated.big_endian == ours.big_endian),
        TargetMismatch,
        position,
        "this data layout has another pointer size or byte order than {}",
        target.name()
    );
    Ok(())
}

fn requests(
    choice: &Choice,
    module: &mut Module,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Requests> {
    let target = choice.target;
    let table = &target.isa.info().features;
    let mut requests = Requests::default();
    requests.rows = rows_of(target);
    requests.is_native = choice.is_native;
    requests.is_linux = choice.is_linux;
    requests.frame_pointer = options.flags.frame_pointer;
    requests.entries.clone_from(&options.flags.entries);
    requests.source_map_url.clone_from(&options.flags.source_map);

    // What another architecture's module asks of its own processor means nothing here.
    let module_rows = if choice.is_native { requests.rows } else { Rows { own: &[], ..requests.rows } };
    requests.module = read_requests(module, module_rows, target.name())?;
    if let Some(model) = options.flags.code_model {
        requests.module.choose_code_model(model, requests.rows, target.name())?;
    }
    if !choice.is_linux {
        requests.module.guard.is_global.get_or_insert(true);
    }

    if let Some(cpu) = &options.cpu {
        let unknown = || {
            let known = list(table.processors.iter().filter_map(|row| row.0.split(' ').next()));
            Diagnostic::new(Code::Usage, format_args!("`{cpu}` is not a processor that {} knows", target.name()))
                .help(format_args!("try one of: {known}"))
        };
        requests.processor = Some(table.of_processor(cpu).ok_or_else(unknown)?);
    }
    requests.feature_changes = options.features.join(",");
    if let Some((feature, row)) = requests.refused_feature(&requests.feature_changes) {
        let text = format!("the {} `{feature}` is not supported on {}", row.kind, target.name());
        return Err(Diagnostic::new(Code::Unsupported, text).help(row.way_forward()));
    }
    for change in requests.feature_changes.split(',').filter(|change| !change.is_empty()) {
        if table.find(change.trim_start_matches(['+', '-'])).is_none() {
            let text = format!("the feature `{change}` changes nothing on {}", target.name());
            warnings.push(*Diagnostic::new(Code::Usage, text));
        }
    }

    requests.module_wide = target.abi.required_features();
    let shared = target.isa.module_wide_features();
    if shared != Features::NONE {
        let sets = module.globals.values().filter_map(|global| Some(global.function()?.attrs.function));
        let asked = sets.fold(Features::NONE, |all, set| all | requests.features_of(table, module, set));
        requests.module_wide |= Features(asked.0 & shared.0);
    }
    Ok(requests)
}
