//! How to unwind past a frame. Machine code names registers in its own way, and object files by DWARF's numbers.

/// A call-frame directive (DWARF 5, section 6.4.2). The CFA is the stack pointer before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cfi<Register> {
    /// The CFA is this far above the register.
    Cfa(Register, i32),
    /// The register is saved at this offset from the CFA.
    Saved(Register, i32),
    /// The register holds the caller's value again, and its slot may be overwritten.
    Reloaded(Register),
    /// The caller's value cannot be found. For the return address, that ends the stack.
    Lost(Register),
    /// The return address has just been signed, or checked.
    ToggleSigning,
    /// These three are for Windows. The stack has grown by so many bytes; a register is saved so far above the frame
    /// pointer, or else the stack pointer; the prologue is over.
    Grown(i32),
    Stored(Register, i32),
    Ready,
    Remember,
    Restore,
}

impl<Register> Cfi<Register> {
    pub fn rename<Other>(self, name: impl FnOnce(Register) -> Other) -> Cfi<Other> {
        match self {
            Self::Cfa(register, offset) => Cfi::Cfa(name(register), offset),
            Self::Saved(register, offset) => Cfi::Saved(name(register), offset),
            Self::Reloaded(register) => Cfi::Reloaded(name(register)),
            Self::Lost(register) => Cfi::Lost(name(register)),
            Self::ToggleSigning => Cfi::ToggleSigning,
            Self::Grown(bytes) => Cfi::Grown(bytes),
            Self::Stored(register, offset) => Cfi::Stored(name(register), offset),
            Self::Ready => Cfi::Ready,
            Self::Remember => Cfi::Remember,
            Self::Restore => Cfi::Restore,
        }
    }
}
