//! Stores each distinct thing once, so that equal things have equal handles.

use crate::prelude::*;
use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use hashbrown::HashTable;

/// Finds the numbers of things that are stored elsewhere. It keeps their hashes, so it grows without reading them.
#[derive(Default)]
pub struct HashIndex(HashTable<(u32, u32)>);

pub fn hash(item: &(impl Hash + ?Sized)) -> u32 {
    Hasher::default().hash_one(item) as u32
}

/// The table reads both ends of a hash.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl HashIndex {
    #[inline]
    pub fn find<K: EntityRef>(&self, hash: u32, is_wanted: impl Fn(K) -> bool) -> Option<K> {
        let key = |&(_, number): &(u32, u32)| K::new(number as usize);
        self.0.find(widened(hash), |entry| entry.0 == hash && is_wanted(key(entry))).map(key)
    }

    pub fn insert(&mut self, hash: u32, number: usize) {
        self.0.insert_unique(widened(hash), (hash, number as u32), |entry| widened(entry.0));
    }

    pub fn clear(&mut self) {
        /// Above this, clearing the table for each small function would cost more than growing it again.
        const KEPT_CAPACITY: usize = 4096;
        self.0.clear();
        self.0.shrink_to(KEPT_CAPACITY, |entry| widened(entry.0));
    }
}

pub struct Interner<K: EntityRef, V> {
    items: PrimaryMap<K, V>,
    index: HashIndex,
}

impl<K: EntityRef, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { items: PrimaryMap::new(), index: HashIndex::default() }
    }
}

impl<K: EntityRef, V: Hash + Eq> Interner<K, V> {
    pub fn find<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> Option<K>
    where
        V: Borrow<Q>,
    {
        self.index.find(hash(item), |key| self.items[key].borrow() == item)
    }

    pub fn intern(&mut self, item: V) -> K {
        self.find(&item).unwrap_or_else(|| self.insert(item))
    }

    /// Allocates only if the slice is new.
    pub fn intern_slice<T: Hash + Eq>(&mut self, items: &[T]) -> K
    where
        V: Borrow<[T]> + for<'a> From<&'a [T]>,
    {
        self.find(items).unwrap_or_else(|| self.insert(items.into()))
    }

    fn insert(&mut self, item: V) -> K {
        self.index.insert(hash(&item), self.items.len());
        self.items.push(item)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.items.values()
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }
}

impl<K: EntityRef, V> core::ops::Index<K> for Interner<K, V> {
    type Output = V;

    fn index(&self, key: K) -> &V {
        &self.items[key]
    }
}
