//! What ELF and GNU assembly need to know of a target.

use crate::object::{AttributeSection, CodeInfo, Data, Placement, Reference, Section, SectionKind};
use crate::prelude::*;
use crate::support::Align;
use object::elf::{self, RelocationType};

pub struct ElfInfo {
    pub code: CodeInfo,
    pub attributes: Option<AttributeSection>,
    pub relocations: &'static [(Reference, RelocationType)],
    pub names: &'static object::ConstantNames<RelocationType>,
    /// Whether objects follow the Arm EABI, which has unwinding tables of its own.
    pub follows_eabi: bool,
    pub protection: Option<Protection>,
}

/// The property by which an object says which control-flow protections all its code has, and the bit for each. A linker
/// keeps the bits that all its inputs agree on.
pub struct Protection {
    pub property: u32,
    pub branch_targets: u32,
    pub signing: u32,
    pub shadow_stack: u32,
}

/// The protections that an object's code has.
pub struct Claims {
    pub branch_targets: bool,
    pub signing: bool,
    pub shadow_stack: bool,
}

impl ElfInfo {
    pub fn relocation(&self, reference: Reference) -> Result<RelocationType> {
        let row = self.relocations.iter().find(|(known, _)| *known == reference);
        row.map(|&(_, kind)| kind).ok_or_else(|| Diagnostic::internal("ELF has no relocation for this reference"))
    }

    /// The contents of `.note.gnu.property`, if there is any protection to claim.
    pub fn property_note(&self, claimed: &Claims) -> Option<Data> {
        let protection = self.protection.as_ref()?;
        let claims = [
            (claimed.branch_targets, protection.branch_targets),
            (claimed.signing, protection.signing),
            (claimed.shadow_stack, protection.shadow_stack),
        ];
        let bits: u32 = claims.iter().filter(|(is_claimed, _)| *is_claimed).map(|(_, bit)| bit).sum();
        if bits == 0 {
            return None;
        }
        let header = [4, 16, elf::NT_GNU_PROPERTY_TYPE_0.0, u32::from_le_bytes(*b"GNU\0")];
        let entry = [protection.property, 4, bits, 0];
        let bytes = header.into_iter().chain(entry).flat_map(u32::to_le_bytes).collect();
        let section = Section::new(".note.gnu.property", SectionKind::Note);
        Some(Data::new(None, Placement { section, align: Align::of(8) }, bytes, Vec::new()))
    }
}
