//! "Did you mean": the known word that is nearest to a mistyped one.

use crate::prelude::*;

/// Longer words are not compared, as that takes the product of their lengths.
const MAX_LENGTH: usize = 64;

/// How many letters must be added, dropped, changed or swapped with the next to turn one word into the other.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    let mut earlier = Vec::new();
    let mut above: Vec<usize> = (0..=b.len()).collect();
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let changed = above[j] + usize::from(!a[i].eq_ignore_ascii_case(&b[j]));
            let is_swap = i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j];
            let swapped = if is_swap { earlier[j - 1] + 1 } else { usize::MAX };
            row.push(changed.min(swapped).min(above[j + 1] + 1).min(row[j] + 1));
        }
        earlier = core::mem::replace(&mut above, row);
    }
    above[b.len()]
}

/// The first of the nearest, unless it differs in over a third of the letters.
pub fn nearest<Word: AsRef<str>>(typed: &str, known: impl Iterator<Item = Word>) -> Option<Word> {
    need(typed.len() <= MAX_LENGTH)?;
    let most = typed.len() / 3;
    let close = known.filter(|word| word.as_ref().len().abs_diff(typed.len()) <= most);
    let measured = close.map(|word| (edit_distance(typed.as_bytes(), word.as_ref().as_bytes()), word));
    measured.filter(|(distance, _)| *distance <= most).min_by_key(|(distance, _)| *distance).map(|(_, word)| word)
}
