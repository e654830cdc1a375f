//! Metadata. Numbered nodes stay as text until something asks for one; see [`super::read::metadata_node`].

use super::{Name, Value};
use crate::prelude::*;

/// Metadata written in place, rather than as a numbered node.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MetadataId(u32);
entity_impl!(MetadataId, "metadata");

#[derive(Clone, Debug)]
pub enum Metadata {
    /// `!7`.
    Numbered(u32),
    String(Name),
    /// A typed operand. A local value mentioned here does not count as used.
    Value(Value),
    /// `!{...}`, or `!DILocation(...)` if it has a kind. Members of the latter may have field names.
    Node {
        distinct: bool,
        kind: Option<Name>,
        members: Vec<(Option<Name>, Metadata)>,
    },
    /// The braced list in a `!GenericDINode`.
    List(Vec<(Option<Name>, Metadata)>),
    /// Any other field value, as written: `null`, `12`, `"main.c"`, `DIFlagA | DIFlagB`.
    Verbatim(Name),
}

/// `!kind !node`, after an instruction or a global.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: Name,
    pub node: NodeRef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeRef {
    Numbered(u32),
    Inline(MetadataId),
}
