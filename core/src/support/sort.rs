//! Sorting that is compiled once. The library's sorts cost about 5 KB of wasm for each type and key.

use crate::prelude::*;
use core::cmp::Ordering;

type Places = SmallVec<[u32; 32]>;

pub trait Sort<T> {
    /// A stable sort.
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);

    /// The same by a pair of numbers, which is several times quicker.
    fn order_by_pair(&mut self, key: impl Fn(&T) -> (u32, u32));
}

impl<T> Sort<T> for [T] {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let swaps = by_comparing(self.len(), &|a, b| key(&self[a as usize]).cmp(&key(&self[b as usize])));
        swaps.iter().enumerate().for_each(|(place, &other)| self.swap(place, other as usize));
    }

    fn order_by_pair(&mut self, key: impl Fn(&T) -> (u32, u32)) {
        let swaps = by_pairs(self.len(), &|place| key(&self[place]));
        swaps.iter().enumerate().for_each(|(place, &other)| self.swap(place, other as usize));
    }
}

#[inline(never)]
fn by_comparing(len: usize, compare: &dyn Fn(u32, u32) -> Ordering) -> Places {
    if (1..len as u32).all(|place| compare(place - 1, place).is_le()) {
        return Places::new();
    }
    let mut sources: Places = (0..len as u32).collect();
    sources.sort_by(|&a, &b| compare(a, b));
    swaps(sources)
}

#[inline(never)]
fn by_pairs(len: usize, key: &dyn Fn(usize) -> (u32, u32)) -> Places {
    if len < 2 {
        return Places::new();
    }
    let with_place = |place| {
        let (major, minor) = key(place);
        u128::from(major) << 64 | u128::from(minor) << 32 | place as u128
    };
    let mut keys: Vec<u128> = (0..len).map(with_place).collect();
    keys.sort_unstable();
    swaps(keys.into_iter().map(|key| key as u32).collect())
}

/// From where each place's item comes: for each place in turn, the one to swap it with.
fn swaps(mut sources: Places) -> Places {
    let slots = &mut sources[..];
    for place in 0..slots.len() {
        // An item that stood at an earlier place has been swapped away from there.
        while (slots[place] as usize) < place {
            slots[place] = slots[slots[place] as usize];
        }
    }
    sources
}

#[cfg(test)]
proptest::proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn it_agrees_with_the_librarys_stable_sort(items: Vec<u8>) {
        let [mut compared, mut paired, mut theirs] = [(); 3].map(|()| items.clone());
        let key = |&item: &u8| (u32::from(item % 4), !u32::from(item % 5));
        compared.order_by(key);
        paired.order_by_pair(key);
        theirs.sort_by_key(key);
        assert_eq!([&compared, &paired], [&theirs; 2]);
    }
}
