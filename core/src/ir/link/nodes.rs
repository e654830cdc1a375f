//! Numbered metadata. Equal tuples become one node, so that every input's `!tbaa` speaks of the same `int`.

use super::Linker;
use super::handles::Handles;
use crate::ir::{Metadata, Module, Name, Value};
use crate::prelude::*;

/// How deep a tree of tuples may be and still be shared. What lies above keeps nodes of its own.
const ROUNDS: usize = 16;

#[derive(PartialEq, Eq, Hash)]
pub enum Member {
    Node(u32),
    String(Name),
    Value(Value),
}

pub type Tuples = HashMap<Vec<Member>, u32>;

/// The members of a plain tuple, once all that it names have their new numbers.
fn members(node: &Metadata, handles: &Handles) -> Option<Vec<Member>> {
    let Metadata::Node { distinct: false, kind: None, members } = node else { return None };
    let member = |(_, member): &(_, Metadata)| match *member {
        Metadata::Numbered(number) => handles.nodes.get(&number).copied().map(Member::Node),
        Metadata::String(text) => Some(Member::String(handles.name(text))),
        Metadata::Value(value) => Some(Member::Value(handles.value(value))),
        _ => None,
    };
    members.iter().map(member).collect()
}

impl Linker<'_> {
    /// `nodes` has the number, the position and the contents of each.
    pub(super) fn add_nodes(&mut self, from: &Module, mut nodes: Vec<(u32, u32, Metadata)>, handles: &mut Handles) {
        let module = &mut self.module;
        for _ in 0..ROUNDS {
            nodes.retain(|(number, position, node)| {
                let Some(members) = members(node, handles) else { return true };
                let shared = self.tuples.entry(members);
                let shared = *shared.or_insert_with(|| module.add_node(handles.metadata(node), *position));
                handles.nodes.insert(*number, shared);
                false
            });
        }
        // These may form cycles, so all get numbers before any gets contents.
        for (number, position, _) in &nodes {
            handles.nodes.insert(*number, module.add_node(Metadata::List(Vec::new()), *position));
        }
        for (number, _, node) in &nodes {
            module.built_nodes.insert(handles.nodes[number], handles.metadata(node));
        }
        for metadata in from.metadata.values() {
            module.metadata.push(handles.metadata(metadata));
        }
        for (name, list) in &from.named_metadata {
            let Metadata::Node { members, .. } = handles.metadata(list) else { continue };
            for (_, member) in members {
                if let Metadata::Numbered(number) = member
                    && !(from.names[*name] == *b"llvm.module.flags" && self.has_flag(handles.name(*name), number))
                {
                    self.module.add_to_list(handles.name(*name), number);
                }
            }
        }
    }

    /// Whether an earlier input has set the same module flag. Its value then stands.
    fn has_flag(&self, list: Name, flag: u32) -> bool {
        let key = |number: u32| match self.module.built_nodes.get(&number)? {
            Metadata::Node { members, .. } if let Some((_, Metadata::String(key))) = members.get(1) => Some(*key),
            _ => None,
        };
        let listed = self.module.named_metadata.iter().find(|entry| entry.0 == list);
        let Some((_, Metadata::Node { members, .. })) = listed else { return false };
        members.iter().any(|member| matches!(member.1, Metadata::Numbered(other) if key(other) == key(flag)))
    }
}
