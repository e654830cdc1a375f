//! What the attributes `memory` and `nofpclass` say.

use crate::prelude::*;
use core::fmt;

keywords! { MemoryAccess { None = "none", Read = "read", Write = "write", ReadWrite = "readwrite" } }
keywords! {
    /// The kinds of memory that have a name.
    MemoryKind {
        Arguments = "argmem", Inaccessible = "inaccessiblemem", Errno = "errnomem",
        Target0 = "target_mem0", Target1 = "target_mem1",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryEffects {
    /// For each of [`MemoryKind::ALL`].
    named: [MemoryAccess; MemoryKind::ALL.len()],
    other: MemoryAccess,
}

impl MemoryEffects {
    pub fn everywhere(access: MemoryAccess) -> Self {
        Self { named: [access; MemoryKind::ALL.len()], other: access }
    }

    pub fn set(&mut self, kind: MemoryKind, access: MemoryAccess) {
        self.named[kind as usize] = access;
    }

    /// The access to one kind of memory, or with `None` to all that has no name.
    pub fn on(self, kind: Option<MemoryKind>) -> MemoryAccess {
        kind.map_or(self.other, |kind| self.named[kind as usize])
    }

    pub fn writes(self) -> bool {
        let mut all = self.named.into_iter().chain([self.other]);
        all.any(|access| matches!(access, MemoryAccess::Write | MemoryAccess::ReadWrite))
    }
}

/// The access to other memory comes first, and then each kind that differs from it.
impl fmt::Display for MemoryEffects {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let differing = MemoryKind::ALL.iter().zip(self.named).filter(|&(_, access)| access != self.other);
        let mut parts: Vec<String> = differing.map(|(kind, access)| format!("{kind}: {access}")).collect();
        if parts.is_empty() || self.other != MemoryAccess::None {
            parts.insert(0, self.other.to_string());
        }
        f.write_str(&list(parts))
    }
}

/// A set of classes of floats, with the bits of `llvm.is.fpclass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatClasses(pub u16);

/// In printing order: a group comes before its members.
#[rustfmt::skip]
const CLASS_NAMES: [(&str, u16); 16] = [
    ("all", 0x3FF),
    ("nan", 0x003), ("snan", 0x001), ("qnan", 0x002),
    ("inf", 0x204), ("ninf", 0x004), ("pinf", 0x200),
    ("zero", 0x060), ("nzero", 0x020), ("pzero", 0x040),
    ("sub", 0x090), ("nsub", 0x010), ("psub", 0x080),
    ("norm", 0x108), ("nnorm", 0x008), ("pnorm", 0x100),
];

impl FloatClasses {
    pub const ALL: Self = Self(0x3FF);
    pub const NAN: Self = Self(0x003);

    pub fn from_word(word: &[u8]) -> Option<Self> {
        CLASS_NAMES.iter().find(|(name, _)| name.as_bytes() == word).map(|&(_, bits)| Self(bits))
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

impl fmt::Display for FloatClasses {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut left = *self;
        let mut names = Vec::new();
        for (name, bits) in CLASS_NAMES {
            if left.contains(Self(bits)) {
                names.push(name);
                left.0 &= !bits;
            }
        }
        f.write_str(&names.join(" "))
    }
}
