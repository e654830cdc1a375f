//! Stores each distinct thing once, so that equal things have equal handles.

use crate::prelude::*;
use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use hashbrown::HashTable;

pub struct Interner<K: EntityRef, V> {
    items: PrimaryMap<K, V>,
    index: HashTable<K>,
}

impl<K: EntityRef, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { items: PrimaryMap::new(), index: HashTable::new() }
    }
}

impl<K: EntityRef, V: Hash + Eq> Interner<K, V> {
    pub fn find<Q: Hash + Eq + ?Sized>(&self, item: &Q) -> Option<K>
    where
        V: Borrow<Q>,
    {
        self.index.find(Hasher::default().hash_one(item), |&key| self.items[key].borrow() == item).copied()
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
        let hash = Hasher::default().hash_one(&item);
        let key = self.items.push(item);
        self.index.insert_unique(hash, key, |&key| Hasher::default().hash_one(&self.items[key]));
        key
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
