//! The column of an instruction table that says what an instruction does beyond what its operands show.

bitflags::bitflags! {
    /// With none of these, it leaves the condition flags alone, but may do anything else.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS_FLAGS = 1;
        const WRITES_FLAGS = 1 << 1;
        /// It sets the flags from its operands, and does nothing else.
        const COMPARES = 1 << 2 | Self::WRITES_FLAGS.bits();
        /// It sets the zero and sign flags by its result, as a comparison of that with zero would.
        const TESTS_RESULT = 1 << 3 | Self::WRITES_FLAGS.bits();
        /// It touches nothing but its register operands, and the flags if its row says so.
        const PURE = 1 << 4;
        /// Like `PURE`, but for the load or the store that an address among its operands asks for.
        const ACCESS = 1 << 5;
    }
}

/// The effects that a row lists.
macro_rules! effects {
    ($($effect:ident)|*) => {
        $crate::machine::Effects::empty()$(.union($crate::machine::Effects::$effect))*
    };
}
pub(crate) use effects;
