//! Alignments.

/// A power of two, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Align(u8);

impl Align {
    pub const ONE: Align = Align(0);

    /// The largest power of two that divides `bytes`, up to LLVM's limit of 4 GiB.
    pub const fn of(bytes: u64) -> Align {
        let log2 = bytes.trailing_zeros();
        Align(if log2 > 32 { 32 } else { log2 as u8 })
    }

    pub fn bytes(self) -> u64 {
        1 << self.0
    }

    pub fn log2(self) -> u32 {
        u32::from(self.0)
    }

    /// The alignment of an address `offset` bytes past one with this alignment.
    pub fn offset_by(self, offset: u64) -> Align {
        self.min(Align::of(offset))
    }

    pub fn round_up(self, size: u64) -> u64 {
        size.saturating_add(self.bytes() - 1) & !(self.bytes() - 1)
    }
}
