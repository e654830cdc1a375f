//! Between cells and lanes. A describer's width is that of the lanes.

use super::{Cell, Describer, Formula, Value};
use crate::prelude::*;

/// Lowest first. There may be anything above a lane's own bits.
pub type Lanes = Vec<Value>;

impl Describer<'_> {
    /// The first `count` lanes of some cells.
    #[inline(never)]
    pub fn split(self, cells: &[Value], count: u32) -> Lanes {
        self.make(count, &|index| self.lane(cells, index))
    }

    #[inline(never)]
    pub fn lane(self, cells: &[Value], index: u32) -> Value {
        let position = index * self.bits;
        self.at(64).signed_if(false).shift_right(cells[position as usize / 64], u64::from(position % 64).into())
    }

    /// The cells that hold these lanes, with zeroes after the last.
    #[inline(never)]
    pub fn join(self, lanes: &[Value]) -> Lanes {
        let mut cells = Lanes::new();
        for group in lanes.chunks(64 / self.bits as usize) {
            let is_full = group.len() as u32 * self.bits == 64;
            let mut cell = if is_full { group[0] } else { self.low(group[0]) };
            for (index, &lane) in group.iter().enumerate().skip(1) {
                cell = self.insert(cell, lane, index as u32 * self.bits);
            }
            cells.push(cell);
        }
        cells
    }

    /// The same cells, but for one lane.
    pub fn with_lane(self, mut cells: Lanes, index: u32, lane: Value) -> Lanes {
        let position = index * self.bits;
        let cell = &mut cells[position as usize / 64];
        *cell = if self.bits == 64 { lane } else { self.insert(*cell, lane, position % 64) };
        cells
    }

    #[inline(never)]
    pub fn make(self, count: u32, lane: &dyn Fn(u32) -> Value) -> Lanes {
        (0..count).map(lane).collect()
    }

    #[inline(never)]
    pub fn map(self, lanes: &[Value], change: &dyn Fn(Value) -> Value) -> Lanes {
        self.make(lanes.len() as u32, &|index| change(lanes[index as usize]))
    }

    #[inline(never)]
    pub fn zip(self, left: &[Value], right: &[Value], combine: &dyn Fn(Value, Value) -> Value) -> Lanes {
        self.make(left.len().min(right.len()) as u32, &|index| combine(left[index as usize], right[index as usize]))
    }

    pub fn zip_by(self, left: &[Value], right: &[Value], formula: Formula) -> Lanes {
        self.zip(left, right, &|a, b| self.formula(formula, &[a, b]))
    }

    /// Combines each even lane with the next.
    #[inline(never)]
    pub fn pairs(self, lanes: &[Value], combine: &dyn Fn(Value, Value) -> Value) -> Lanes {
        self.make(lanes.len() as u32 / 2, &|index| combine(lanes[2 * index as usize], lanes[2 * index as usize + 1]))
    }

    /// Combines neighbours until one lane is left.
    pub fn reduce(self, mut lanes: Lanes, combine: &dyn Fn(Value, Value) -> Value) -> Value {
        while lanes.len() > 1 {
            lanes = self.pairs(&lanes, combine);
        }
        lanes[0]
    }

    /// `count` lanes, each from where `source` says; 0 if that is past the end.
    #[inline(never)]
    pub fn pick(self, lanes: &[Value], count: u32, source: &dyn Fn(u32) -> u32) -> Lanes {
        self.make(count, &|index| lanes.get(source(index) as usize).copied().unwrap_or(0.into()))
    }

    /// Lanes of half this describer's width, widened to it by its sign.
    pub fn widen(self, lanes: &[Value]) -> Lanes {
        self.map(lanes, &|lane| self.extend(lane, self.bits / 2))
    }

    /// The byte of two cells that the low four bits of `index` name.
    pub fn look_up(self, table: &[Value], index: Value) -> Value {
        let byte: Formula = |x| (if x.c & 8 == 0 { x.a } else { x.b }) >> (8 * (x.c & 7));
        self.at(64).formula(byte, &[table[0], table[1], index])
    }

    pub fn cells(self, first: Cell, count: u32) -> Lanes {
        self.make(count, &|index| Value::of(first + index as Cell))
    }

    #[inline(never)]
    pub fn set_cells(self, first: Cell, cells: &[Value]) {
        for (cell, &value) in (first..).zip(cells) {
            self.at(64).set(cell, value);
        }
    }

    #[inline(never)]
    pub fn load_cells(self, address: Value, bytes: u32) -> Lanes {
        self.make(bytes.div_ceil(8), &|index| self.part(bytes, index).load(address.offset(8 * i64::from(index))))
    }

    #[inline(never)]
    pub fn store_cells(self, address: Value, bytes: u32, cells: &[Value]) {
        for index in 0..bytes.div_ceil(8) {
            self.part(bytes, index).store(address.offset(8 * i64::from(index)), cells[index as usize]);
        }
    }

    /// At the width of one cell of a value of so many bytes.
    fn part(self, bytes: u32, index: u32) -> Self {
        self.at(8 * (bytes - 8 * index).min(8))
    }
}
