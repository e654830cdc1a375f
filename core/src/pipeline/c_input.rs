//! What the options and the target mean for the C front end.

use super::abis;
use super::input::{Reading, is_open};
use crate::c::{Config, Dialect, Headers, Platform, Session};
use crate::machine::Triple;
use crate::prelude::*;
use crate::target::{TARGETS, Target};

/// `linked` is the triple of the IR among the inputs. `headers` is kept from one input to the next.
pub fn with_front_end<'s, T>(
    reading: &mut Reading<'_, 's>,
    linked: Option<&str>,
    headers: &mut Option<Headers>,
    work: impl FnOnce(&mut Session<'_, 's>) -> Result<T>,
) -> Result<T> {
    let options = reading.options;
    let flags = &options.flags.c;
    let linked = linked.filter(|triple| !Triple(triple).is_unknown());
    let triple = Triple(linked.or(options.target.as_deref()).unwrap_or(TARGETS[0].name()));
    let target = Target::of(triple);
    let features = target.map(|target| abis::asked_features(target, options)).unwrap_or_default();
    let abi = target.map(|target| abis::choose(target, options, None, features)).transpose()?.flatten();
    let system =
        triple.foreign_system().map(|system| if system == "Windows" && triple.is_mingw() { "MinGW" } else { system });
    let variant = system.or(abi.map(|abi| abi.name));
    let platform = target.and_then(|target| Platform::find(target.name(), variant));
    let Some((target, platform)) = target.zip(platform) else {
        let error = Diagnostic::new(Code::Unsupported, format_args!("C cannot be compiled for `{}`", triple.0));
        return Err(
            error.help(format_args!("choose one with `-march`: {}", list(TARGETS.iter().map(|target| target.name()))))
        );
    };
    let defined = options.defines.iter().map(|(name, value)| (name.clone(), Some(value.clone())));
    let defines: Vec<_> = defined.chain(flags.defines.iter().cloned()).collect();
    let optimizes = options.opt_level > 0;
    let (year, is_gnu) = flags.standard.unwrap_or((2017, true));
    let features: Vec<&str> = target.isa.info().features.names(features).collect();
    let config = Config {
        platform,
        features: &features,
        triple: if triple.is_bare() || is_open(triple.0) { platform.triple } else { triple.0 },
        data_layout: target.on(triple).abi.info().data_layout,
        dialect: Dialect { year, is_gnu },
        defines: &defines,
        headers: &options.headers,
        read: reading.read_file,
        wraps: flags.wraps,
        optimizes,
        has_debug_info: flags.has_debug_info,
        protection: flags.protection,
        tags_aliases: optimizes && !flags.allows_any_alias,
        is_for_library: flags.is_for_library,
        names_values: reading.is_traced
            || options.flags.source_map.is_some()
            || options.passes.is_some()
            || options.flags.prints_ir,
        is_traced: reading.is_traced,
    };
    // The headers in the options lie in a folder without a name.
    let folders = flags.folders.iter().cloned().chain((!options.headers.is_empty()).then(String::new));
    let headers = headers.get_or_insert_with(|| Headers::new(folders, &flags.system_folders));
    work(&mut Session {
        config,
        sources: &mut reading.sources,
        headers,
        stories: reading.stories,
        errors: reading.errors,
        warnings: reading.warnings,
    })
}
