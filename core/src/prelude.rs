//! What `std` would bring into scope, and the few crate-wide names that every module uses.

pub use crate::diagnostic::{Code, Diagnostic, Result};
pub use alloc::borrow::ToOwned;
pub use alloc::boxed::Box;
pub use alloc::string::{String, ToString};
pub use alloc::vec::Vec;
pub use alloc::{format, vec};
pub use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
pub use smallvec::{SmallVec, smallvec};

/// A fixed seed, so that no run differs from another.
pub type Hasher = foldhash::fast::FixedState;
pub type HashMap<K, V> = hashbrown::HashMap<K, V, Hasher>;
pub type HashSet<K> = hashbrown::HashSet<K, Hasher>;

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = core::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
pub(crate) use put;

/// Returns a located error: `bail!(Syntax, position, "format", ...)`.
macro_rules! bail {
    ($code:ident, $at:expr, $($format:tt)*) => {
        return Err(Diagnostic::new(Code::$code, format_args!($($format)*)).at($at))
    };
}
pub(crate) use bail;

/// Returns a located error unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        if !$condition {
            bail!($($error)*);
        }
    };
}
pub(crate) use ensure;

/// Declares an enum whose variants each have one spelling, and are only ever printed.
macro_rules! spellings {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            #[allow(dead_code, reason = "few tables are listed")]
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn word(self) -> &'static str {
                [$($text),*][self as usize]
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                f.write_str(self.word())
            }
        }
    };
}
pub(crate) use spellings;

/// Like [`spellings`], for words that are read too.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        crate::prelude::spellings! { $(#[$meta])* $name { $($(#[$note])* $variant = $text),* } }

        impl $name {
            #[allow(non_upper_case_globals, reason = "each spelling is named after its variant")]
            pub fn from_word(word: &[u8]) -> Option<Self> {
                $(const $variant: &[u8] = $text.as_bytes();)*
                match word { $($variant => Some(Self::$variant),)* _ => None }
            }
        }
    };
}
pub(crate) use keywords;

/// Reads the low `bits` bits of `value` as a signed number.
pub fn sign_extend(value: i64, bits: u32) -> i64 {
    if bits >= 64 { value } else { (value << (64 - bits)) >> (64 - bits) }
}

/// A word with its low `bits` bits set.
pub fn low_mask(bits: u32) -> u64 {
    if bits >= 64 { u64::MAX } else { (1 << bits) - 1 }
}

/// Empties `vector` and fills it with `len` copies of `value`, keeping its storage.
pub fn refill<T: Clone>(vector: &mut Vec<T>, len: usize, value: T) {
    vector.clear();
    vector.resize(len, value);
}

/// Joins displayable items with `", "`.
pub fn list<T: core::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        put!(text, "{}{item}", if index == 0 { "" } else { ", " });
    }
    text
}
