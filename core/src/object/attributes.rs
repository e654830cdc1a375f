//! What an object says of the processor and the ABI that its code needs, so that linkers can refuse a mixture.

use crate::prelude::*;
use object::elf::SectionType;

#[derive(Default)]
pub struct BuildAttributes {
    /// Bits for the file's header.
    pub flags: u32,
    /// Each with its tag, and its name if an assembler needs to be told of it.
    pub entries: Vec<(u8, AttributeValue, Option<&'static str>)>,
}

pub enum AttributeValue {
    Number(u8),
    Text(String),
}

/// Where a target keeps its entries.
pub struct AttributeSection {
    pub name: &'static str,
    pub kind: SectionType,
    pub vendor: &'static str,
}

impl BuildAttributes {
    /// One vendor's section, with one subsection for the whole file.
    pub fn bytes(&self, vendor: &str) -> Vec<u8> {
        let mut entries = Vec::new();
        for (tag, value, _) in &self.entries {
            match value {
                AttributeValue::Number(number) => entries.extend([*tag, *number]),
                AttributeValue::Text(text) => entries.extend([&[*tag], text.as_bytes(), &[0]].concat()),
            }
        }
        let length = |header: usize| ((header + entries.len()) as u32).to_le_bytes();
        [b"A", &length(vendor.len() + 10)[..], vendor.as_bytes(), b"\0\x01", &length(5), &entries].concat()
    }
}
