//! The little grammar that sentences need.

use crate::prelude::*;
use core::fmt::Display;

/// A list in a sentence names this many items, and counts the rest.
const MAX_LISTED: usize = 8;

/// `1 byte`, `2 bytes`.
pub fn counted<N: Display + PartialEq + From<u8>>(count: N, noun: &str) -> String {
    let ending = if count == N::from(1) { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// `a`, `a and b`, `a, b and c`.
pub fn series(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    if items.len() > MAX_LISTED + 1 {
        let others = items.drain(MAX_LISTED..).count();
        items.push(format!("{others} more"));
    }
    match &items[..] {
        [] => String::new(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", list(others)),
    }
}

/// Code, as a sentence quotes it.
pub fn quoted(code: impl Display) -> String {
    format!("`{code}`")
}

/// The sentences that are not empty, one after the other.
pub fn paragraph(sentences: impl IntoIterator<Item = String>) -> String {
    sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
}
