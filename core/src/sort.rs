//! Sorting that is compiled once. The library's sorts cost about 5 KB of wasm for each type and key.

use crate::prelude::*;
use core::cmp::Ordering;

type Places = SmallVec<[u32; 32]>;

pub trait Sort<T> {
    /// A stable sort.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let swaps = swaps(self.len(), &|a, b| key(&self[a as usize]).cmp(&key(&self[b as usize])));
        swaps.iter().enumerate().for_each(|(place, &other)| self.swap(place, other as usize));
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(len: usize, compare: &dyn Fn(u32, u32) -> Ordering) -> Places {
    if (1..len as u32).all(|place| compare(place - 1, place).is_le()) {
        return Places::new();
    }
    let mut sources: Places = (0..len as u32).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    for place in 0..len {
        // An item that stood at an earlier place has been swapped away from there.
        while (sources[place] as usize) < place {
            sources[place] = sources[sources[place] as usize];
        }
    }
    sources
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn it_agrees_with_the_librarys_stable_sort(items: Vec<u8>) {
        let (mut ours, mut theirs) = (items.clone(), items);
        ours.order_by(|item| item % 16);
        theirs.sort_by_key(|item| item % 16);
        assert_eq!(ours, theirs);
    }
}
