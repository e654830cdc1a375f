//! A set of processor features.

/// One bit for each row of an instruction set's table of features.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features(pub u64);

impl Features {
    pub const NONE: Features = Features(0);

    pub const fn contains(self, other: Features) -> bool {
        self.0 & other.0 == other.0
    }

    pub const fn intersects(self, other: Features) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn without(self, other: Features) -> Features {
        Features(self.0 & !other.0)
    }
}

impl core::ops::BitOr for Features {
    type Output = Features;

    fn bitor(self, other: Features) -> Features {
        Features(self.0 | other.0)
    }
}

impl core::ops::BitOrAssign for Features {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
