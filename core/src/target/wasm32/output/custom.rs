//! Custom sections: those that the input asks for, and the one that tells a linker which features an object uses.

use super::super::FEATURES;
use super::binary::{Bytes, section};
use crate::ir::{Metadata, Module, read};
use crate::object::{SymbolKind, Unit};
use crate::prelude::*;
use crate::target::Features;
use alloc::collections::BTreeMap;

/// Sections that the compiler writes itself.
const RESERVED: [&str; 6] = ["linking", "reloc.CODE", "reloc.DATA", "target_features", "name", "lowerdeck"];

/// The contents by name. Entries of one name are joined, as a linker would join them.
#[derive(Default)]
pub struct Sections(pub BTreeMap<String, Vec<u8>>);

impl Sections {
    /// Reads `!wasm.custom_sections`, a list of `!{!"name", !"contents"}`.
    pub fn read(module: &mut Module) -> Result<Self> {
        let mut entries = Vec::new();
        for (name, list) in &module.named_metadata {
            if let (b"wasm.custom_sections", Metadata::Node { members, .. }) = (&module.names[*name], list) {
                entries.extend(members.iter().map(|member| member.1.clone()));
            }
        }
        let mut sections = Self::default();
        for entry in entries {
            let (node, at) = match entry {
                Metadata::Numbered(number) => {
                    (read::metadata_node(module, number)?, module.metadata_nodes.get(&number).copied().unwrap_or(0))
                }
                inline => (Some(inline), 0),
            };
            let members = if let Some(Metadata::Node { members, .. }) = node { members } else { Vec::new() };
            let [(_, Metadata::String(name)), (_, Metadata::String(contents))] = members[..] else {
                bail!(Invalid, at, "an entry of `!wasm.custom_sections` must be two strings: a name and the contents");
            };
            let Ok(name) = core::str::from_utf8(&module.names[name]) else {
                bail!(Unsupported, at, "on wasm32, a name must be UTF-8");
            };
            ensure!(!RESERVED.contains(&name), Unsupported, at, "the custom section `{name}` is the compiler's own");
            sections.0.entry(name.to_owned()).or_default().extend_from_slice(&module.names[contents]);
        }
        Ok(sections)
    }

    pub fn write(&self, out: &mut Bytes) {
        for (name, contents) in &self.0 {
            out.section(section::CUSTOM, |out| out.sized(name).raw(contents));
        }
    }
}

/// Linking.md, "Target Features Section". Atomics and thread-local variables were compiled for a single thread, so an
/// object that had any forbids shared memory.
pub fn write_features(out: &mut Bytes, unit: &Unit, features: Features) {
    let has_thread_locals = unit.symbols.values().any(|data| matches!(data.kind, SymbolKind::ThreadLocal(_)));
    let used = FEATURES.names(features).map(|name| (b'+', name));
    let forbidden = (unit.has_atomics || has_thread_locals).then_some((b'-', "shared-mem"));
    out.section(section::CUSTOM, |out| {
        out.sized("target_features").list(used.chain(forbidden), |out, (prefix, name)| {
            out.raw(&[prefix]).sized(name);
        })
    });
}
