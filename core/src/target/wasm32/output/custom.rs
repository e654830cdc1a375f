//! The custom sections that the input asks for.

use crate::ir::{Metadata, Module, read};
use crate::prelude::*;
use alloc::collections::BTreeMap;

/// Sections that the compiler writes itself.
const RESERVED: [&str; 6] = ["linking", "reloc.CODE", "reloc.DATA", "target_features", "name", "lowerdeck"];

/// Reads `!wasm.custom_sections`, a list of `!{!"name", !"contents"}`. Entries of one name are joined, as a linker
/// would join them.
pub fn read_sections(module: &mut Module) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut entries = Vec::new();
    for (name, list) in &module.named_metadata {
        if let (b"wasm.custom_sections", Metadata::Node { members, .. }) = (&module.names[*name], list) {
            entries.extend(members.iter().map(|member| member.1.clone()));
        }
    }
    let mut sections = BTreeMap::<String, Vec<u8>>::new();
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
        sections.entry(name.to_owned()).or_default().extend_from_slice(&module.names[contents]);
    }
    Ok(sections)
}
