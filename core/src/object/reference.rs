//! What code asks a linker to fill in, in terms that no object format owns. Each format has a table of those it can
//! say.

use crate::support::Symbol;

/// The thing whose place is wanted, given a symbol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Referent {
    Symbol,
    /// The word of the global offset table that holds its address.
    TableEntry,
    /// The word of that table that holds its distance from the thread pointer or, on macOS, its descriptor's address.
    ThreadOffsetEntry,
    /// The two words of that table that `__tls_get_addr` takes.
    ThreadModuleEntry,
    /// The descriptor whose resolver gives its distance from the thread pointer.
    ThreadDescriptor,
    /// WebAssembly's numbers: of a function, of its slot in the table, of a type, and of the stack pointer.
    Function,
    FunctionSlot,
    FunctionType,
    StackPointer,
}

/// The field that takes the place, and so how much of it is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// So many bytes of data: the address, or its distance from the field.
    Absolute(u8),
    Distance(u8),
    /// Four bytes: its distance from the start of its section.
    InSection,
    /// The same, from the start of the program.
    InImage,
    /// A branch, which a linker may send through a stub.
    Call,
    Jump,
    /// The distance to its 4 KiB page; its place in that page; the same, divided by an access of so many bytes.
    Page,
    InPage,
    InPageScaled(u8),
    /// The halves of a distance.
    LowHalf,
    HighHalf,
    /// The upper 20 bits of a distance, rounded so that the lower 12 can be signed.
    Upper,
    /// Those lower 12 bits, in the next instruction; the same, in a store.
    Lower,
    LowerInStore,
    /// A call of two instructions, which take those two parts.
    LongCall,
    /// A word of data among instructions.
    Literal,
    /// LEB128, padded to five bytes.
    Unsigned,
    Signed,
}

impl Part {
    /// Whether its distance is counted from the instruction before, which has the rest of it.
    pub fn is_lower(self) -> bool {
        matches!(self, Part::Lower | Part::LowerInStore)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reference {
    pub to: Referent,
    pub part: Part,
}

impl Referent {
    pub const fn by(self, part: Part) -> Reference {
        Reference { to: self, part }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Relocation {
    pub offset: u32,
    pub kind: Reference,
    pub symbol: Symbol,
    pub addend: i64,
}
