//! Type-based alias analysis: what `!tbaa` says of two accesses.
//!
//! A tag names a base type and an offset in it. Going down from there, through the member at that offset and then up
//! through scalar types to `char`, gives a path. Two accesses can only meet if one's base is on the other's path.

use crate::ir::{Body, Inst, Metadata, Module, Name, NodeRef, read};
use crate::prelude::*;

/// How deep types may nest. A deeper tag says nothing.
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(u32);

type TypeNumber = u32;
/// A type's members with their offsets. A scalar has its parent as its only member, and the root has none.
type Members = Vec<(TypeNumber, u64)>;

#[derive(Default)]
pub struct Tags {
    paths: Vec<Members>,
    by_node: HashMap<(bool, u32), Option<Tag>>,
    types: Vec<Members>,
    by_contents: HashMap<(Name, Members), TypeNumber>,
    by_number: HashMap<u32, Option<TypeNumber>>,
}

/// The members of a node that is written in place, or that a number stands for.
pub fn members_of(module: &mut Module, node: &Metadata) -> Option<Vec<Metadata>> {
    let node = match *node {
        Metadata::Numbered(number) => read::metadata_node(module, number).ok()??,
        _ => node.clone(),
    };
    let Metadata::Node { members, .. } = node else { return None };
    Some(members.into_iter().map(|member| member.1).collect())
}

fn number_in(module: &Module, member: &Metadata) -> Option<u64> {
    if let Metadata::Value(value) = *member { module.as_unsigned(value) } else { None }
}

impl Tags {
    pub fn of(&mut self, module: &mut Module, body: &Body, inst: Inst) -> Option<Tag> {
        let node = body.attachments(inst).iter().find(|attachment| module.names[attachment.kind] == *b"tbaa")?.node;
        let key = match node {
            NodeRef::Numbered(number) => (true, number),
            NodeRef::Inline(id) => (false, id.as_u32()),
        };
        if let Some(&known) = self.by_node.get(&key) {
            return known;
        }
        let node = match node {
            NodeRef::Numbered(number) => Metadata::Numbered(number),
            NodeRef::Inline(id) => module.metadata[id].clone(),
        };
        let tag = self.read_tag(module, &node);
        self.by_node.insert(key, tag);
        tag
    }

    fn read_tag(&mut self, module: &mut Module, node: &Metadata) -> Option<Tag> {
        let [base, _, offset, ..] = &members_of(module, node)?[..] else { return None };
        let mut path = vec![(self.read_type(module, base, MAX_DEPTH)?, number_in(module, offset)?)];
        while let Some(&(ty, offset)) = path.last()
            && let Some(&(member, start)) = self.types[ty as usize].iter().rfind(|member| member.1 <= offset)
        {
            path.push((member, offset - start));
        }
        self.paths.push(path);
        Some(Tag(self.paths.len() as u32 - 1))
    }

    fn read_type(&mut self, module: &mut Module, node: &Metadata, depth: u32) -> Option<TypeNumber> {
        let Metadata::Numbered(number) = *node else { return self.read_new_type(module, node, depth) };
        if let Some(&known) = self.by_number.get(&number) {
            return known;
        }
        let ty = self.read_new_type(module, node, depth);
        self.by_number.insert(number, ty);
        ty
    }

    fn read_new_type(&mut self, module: &mut Module, node: &Metadata, depth: u32) -> Option<TypeNumber> {
        let [Metadata::String(name), rest @ ..] = &members_of(module, node)?[..] else { return None };
        let mut members = Members::new();
        for pair in rest.chunks(2) {
            let offset = pair.get(1).map_or(Some(0), |offset| number_in(module, offset))?;
            members.push((self.read_type(module, &pair[0], depth.checked_sub(1)?)?, offset));
        }
        let fresh = || {
            self.types.push(members.clone());
            self.types.len() as TypeNumber - 1
        };
        Some(*self.by_contents.entry((*name, members.clone())).or_insert_with(fresh))
    }

    pub fn may_alias(&self, a: Tag, b: Tag) -> bool {
        let [a, b] = [a, b].map(|tag| &self.paths[tag.0 as usize]);
        let meets = |outer: &Members, inner: &Members| {
            outer.iter().find(|step| step.0 == inner[0].0).map(|step| step.1 == inner[0].1)
        };
        // Types with different roots come from different languages, and say nothing of each other.
        meets(a, b).or(meets(b, a)).unwrap_or(a[a.len() - 1].0 != b[b.len() - 1].0)
    }
}
