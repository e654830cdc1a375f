//! What `std` would bring into scope, and the few crate-wide names that every module uses.

pub use crate::diagnostic::{Code, Diagnostic, Result};
pub(crate) use crate::support::keywords::{keywords, spellings};
pub use crate::support::sort::Sort;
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

/// For a run so short that calling `memcpy` would cost more than the copy.
#[inline]
pub fn append<T: Copy>(vector: &mut Vec<T>, items: &[T]) {
    for &item in items {
        vector.push(item);
    }
}

/// The bits of the double nearest to a decimal. `f64`'s own parser would add 13 KB to the compressed wasm.
pub fn parse_double(decimal: &str) -> Option<u64> {
    use rustc_apfloat::{Float, ieee::Double};
    decimal.parse::<Double>().ok().map(|double| double.to_bits() as u64)
}

/// For `?`: gives up unless the condition holds.
#[inline]
pub fn need(condition: bool) -> Option<()> {
    condition.then_some(())
}
