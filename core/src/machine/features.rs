//! Processor features: `-mcpu`, `-mattr`, and the attributes that say the same for one function.

use crate::mir::Features;
use crate::support::words::same;

pub struct FeatureTable {
    /// Each feature that changes the target's code, and the earlier ones that it implies, separated by spaces.
    /// One that is written `-name` is ruled out.
    pub features: &'static [(&'static str, &'static str)],
    /// Names of processors, separated by spaces, and their features. The first row is the default.
    pub processors: &'static [(&'static str, &'static str)],
    /// The changes that follow any others: what tells the variants of one instruction set apart.
    pub fixed: &'static str,
}

impl FeatureTable {
    /// The feature called `name`, for use in a constant.
    pub const fn named(&self, name: &str) -> Features {
        self.find(name).expect("the table has this feature")
    }

    pub const fn find(&self, name: &str) -> Option<Features> {
        let mut index = 0;
        while index < self.features.len() {
            if same(self.features[index].0, name) {
                return Some(Features(1 << index));
            }
            index += 1;
        }
        None
    }

    pub fn names(&self, features: Features) -> impl Iterator<Item = &'static str> {
        self.features.iter().enumerate().filter(move |row| features.0 >> row.0 & 1 != 0).map(|row| row.1.0)
    }

    /// A feature with all that it implies; nothing if the target ignores it.
    fn with_implied(&self, name: &str) -> Features {
        let Some(index) = self.features.iter().position(|row| row.0 == name) else { return Features::NONE };
        let implied = self.features[index].1.split_ascii_whitespace();
        implied.fold(Features(1 << index), |all, name| all | self.with_implied(name))
    }

    /// A feature with all that imply it.
    fn with_dependents(&self, name: &str) -> Features {
        let Some(feature) = self.find(name) else { return Features::NONE };
        let dependents = self.features.iter().filter(|row| row.1.split(' ').any(|implied| implied == name));
        dependents.fold(feature, |all, row| all | self.with_dependents(row.0))
    }

    pub fn of_processor(&self, name: &str) -> Option<Features> {
        let row = self.processors.iter().find(|row| row.0.split_ascii_whitespace().any(|known| known == name))?;
        Some(self.apply(Features::NONE, row.1))
    }

    pub fn baseline(&self) -> Features {
        self.apply(Features::NONE, self.processors[0].1)
    }

    /// Applies a list such as `+avx2,-fma`, from left to right.
    pub fn apply(&self, features: Features, changes: &str) -> Features {
        let apply_one = |features: Features, change: &str| match change.strip_prefix('-') {
            Some(removed) => features.without(self.with_dependents(removed)),
            None => features | self.with_implied(change.trim_start_matches('+')),
        };
        let features = changes.split(',').chain(self.fixed.split(',')).map(str::trim).fold(features, apply_one);
        let present = self.features.iter().enumerate().filter(|(index, _)| features.0 >> index & 1 != 0);
        present
            .map(|(_, row)| row.1)
            .filter(|ruled_out| ruled_out.starts_with('-'))
            .fold(features, |left, ruled_out| ruled_out.split(' ').fold(left, apply_one))
    }
}
