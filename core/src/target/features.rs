//! Processor features: `-mcpu`, `-mattr`, and the attributes that say the same for one function.

use crate::ir::{AttrSet, Module};

/// One bit for each row of a target's [`FeatureTable`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(pub u64);

impl Features {
    pub const NONE: Features = Features(0);

    pub const fn contains(self, other: Features) -> bool {
        self.0 & other.0 == other.0
    }
}

pub struct FeatureTable {
    /// Each feature that matters to the target, and the one that it implies, if any.
    pub features: &'static [(&'static str, &'static str)],
    /// Names of processors, separated by spaces, and their features. The first row is the default.
    pub processors: &'static [(&'static str, &'static str)],
}

impl FeatureTable {
    /// The feature called `name`, for use in a constant.
    pub const fn named(&self, name: &str) -> Features {
        let mut index = 0;
        while !self.features[index].0.eq_ignore_ascii_case(name) {
            index += 1;
        }
        Features(1 << index)
    }

    pub fn find(&self, name: &str) -> Option<Features> {
        self.features.iter().position(|row| row.0 == name).map(|index| Features(1 << index))
    }

    pub fn names(&self, features: Features) -> impl Iterator<Item = &'static str> {
        self.features.iter().enumerate().filter(move |row| features.0 >> row.0 & 1 != 0).map(|row| row.1.0)
    }

    /// A feature with all that it implies; nothing if the target ignores it.
    fn with_implied(&self, name: &str) -> u64 {
        let row = self.features.iter().position(|row| row.0 == name);
        row.map_or(0, |index| 1 << index | self.with_implied(self.features[index].1))
    }

    pub fn of_processor(&self, name: &str) -> Option<Features> {
        let row = self.processors.iter().find(|row| row.0.split(' ').any(|known| known == name))?;
        Some(self.apply(Features::NONE, row.1))
    }

    /// What a function's attributes ask for.
    pub fn of_function(&self, module: &Module, attributes: AttrSet) -> Features {
        let processor = module.attr_string(attributes, "target-cpu").and_then(|name| self.of_processor(name));
        self.apply(processor.unwrap_or_default(), module.attr_string(attributes, "target-features").unwrap_or(""))
    }

    pub fn baseline(&self) -> Features {
        self.apply(Features::NONE, self.processors[0].1)
    }

    /// Applies a list such as `+avx2,-fma`. The baseline stays, as the calling convention needs it.
    pub fn apply(&self, mut features: Features, changes: &str) -> Features {
        for change in changes.split(',').map(str::trim) {
            match change.strip_prefix('-').map(|name| self.find(name)) {
                None => features.0 |= self.with_implied(change.trim_start_matches('+')),
                Some(Some(removed)) if !self.baseline().contains(removed) => {
                    for (index, row) in self.features.iter().enumerate() {
                        features.0 &= !(u64::from(self.with_implied(row.0) & removed.0 != 0) << index);
                    }
                }
                Some(_) => {}
            }
        }
        features
    }
}
