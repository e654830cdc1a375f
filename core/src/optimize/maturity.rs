//! Tells the functions that LLVM has optimised from those that a front end has just printed, without reading them.
//!
//! LLVM leaves marks that no front end makes: `local_unnamed_addr`, and `nofree` or `nosync` on a definition. A module
//! without them is raw throughout. In one with them, which may have been linked from both kinds, weaker marks count
//! too.

use crate::ir::{Attr, BodySource, GlobalId, Module, UnnamedAddr};
use crate::prelude::*;
use memchr::memmem;

/// An optimised module has a few functions that show no mark. Up to one in so many are taken for those.
const UNMARKED_SHARE: usize = 8;

fn has_strong_mark(module: &Module, id: GlobalId) -> bool {
    let global = &module.globals[id];
    let is_inferred =
        |set| module.attributes(set).any(|attribute| matches!(attribute.kind(), Some(Attr::NoFree | Attr::NoSync)));
    global.properties.unnamed_addr == Some(UnnamedAddr::Local)
        || global.function().is_some_and(|own| own.body.is_some() && is_inferred(own.attrs.function))
}

fn has_weak_mark(module: &Module, id: GlobalId, start: u32) -> bool {
    let Some(attrs) = module.globals[id].function().map(|own| &own.attrs) else { return false };
    let has_tail_call = || {
        let rest = module.text.get(start as usize..).unwrap_or_default();
        let body = &rest[..memmem::find(rest, b"define ").unwrap_or(rest.len())];
        memmem::find(body, b"tail call ").is_some()
    };
    attrs.convention.is_some_and(|name| module.names[name] == *b"fastcc")
        || attrs.params.iter().any(|&set| module.has_attr(set, Attr::Captures) || module.has_attr(set, Attr::NoCapture))
        || has_tail_call()
}

/// Those of the functions that have yet to be optimised.
pub fn raw_functions(module: &Module, functions: &[GlobalId]) -> HashSet<GlobalId> {
    if !module.globals.keys().any(|global| has_strong_mark(module, global)) {
        return functions.iter().copied().collect();
    }
    let mut built = HashSet::default();
    let mut unmarked = Vec::new();
    for &function in functions {
        match module.globals[function].function().and_then(|own| own.body.as_ref()) {
            Some(&BodySource::Text(start))
                if has_strong_mark(module, function) || has_weak_mark(module, function, start) => {}
            Some(BodySource::Text(_)) => unmarked.push(function),
            _ if has_strong_mark(module, function) => {}
            _ => _ = built.insert(function),
        }
    }
    if unmarked.len() * UNMARKED_SHARE > functions.len() {
        built.extend(unmarked);
    }
    built
}
