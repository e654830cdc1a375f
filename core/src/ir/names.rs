//! Identifiers and strings, each stored once, end to end in one buffer.

use super::{HashIndex, hash};
use crate::prelude::*;

/// An identifier or string, with its escapes resolved.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u32);
entity_impl!(Name, "name");

#[derive(Default)]
pub struct Names {
    bytes: Vec<u8>,
    /// The start and the end of each name.
    spans: PrimaryMap<Name, [u32; 2]>,
    index: HashIndex,
}

impl core::ops::Index<Name> for Names {
    type Output = [u8];

    #[inline]
    fn index(&self, name: Name) -> &[u8] {
        let [start, end] = self.spans[name];
        &self.bytes[start as usize..end as usize]
    }
}

/// Starts the name of a numbered entity, which sets `@0` apart from `@"0"`. No written name may hold it.
pub const NUMBERED: u8 = 0;

impl Names {
    pub fn find(&self, text: &[u8]) -> Option<Name> {
        self.find_hashed(text, hash(text))
    }

    fn find_hashed(&self, text: &[u8], hash: u32) -> Option<Name> {
        self.index.find(hash, |name| self[name] == *text)
    }

    pub fn intern(&mut self, text: &[u8]) -> Name {
        let hash = hash(text);
        self.find_hashed(text, hash).unwrap_or_else(|| {
            let start = self.bytes.len() as u32;
            self.bytes.extend_from_slice(text);
            self.index.insert(hash, self.spans.len());
            self.spans.push([start, self.bytes.len() as u32])
        })
    }

    /// In the order of their handles.
    pub fn all(&self) -> impl Iterator<Item = &[u8]> {
        self.spans.keys().map(|name| &self[name])
    }

    pub fn numbered(&mut self, number: u32) -> Name {
        self.intern(format!("\0{number}").as_bytes())
    }

    /// The name for a sentence or a table look-up.
    pub fn text(&self, name: Name) -> alloc::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self[name].strip_prefix(&[NUMBERED]).unwrap_or(&self[name]))
    }
}
