//! Integer lanes, and moving lanes about. Most of what mixes lanes treats the halves of a 256-bit vector apart.

use super::{Instruction, RDI};
use crate::machine::semantics::flags::{CARRY, ZERO, when};
use crate::machine::semantics::formulas::{self, MINIMUM};
use crate::machine::semantics::{Action, Condition, Describer, Formula, Lanes, Value};
use crate::prelude::*;

fn signed_part(number: u64, index: u32, bits: u32) -> i64 {
    sign_extend((number >> (index * bits)).cast_signed(), bits)
}

pub const SUM_OF_PRODUCTS: Formula =
    |x| (0..2).map(|half| signed_part(x.a, half, 16) * signed_part(x.b, half, 16)).sum::<i64>().cast_unsigned();

/// The bytes of `a` are unsigned, and those of `b` signed.
pub const SATURATING_SUM_OF_PRODUCTS: Formula =
    |x| x.clamp((0..2).map(|half| (signed_part(x.a, half, 8) & 0xFF) * signed_part(x.b, half, 8)).sum::<i64>().into());

pub const SUM_OF_DISTANCES: Formula =
    |x| (0..8).map(|byte| (x.a >> (8 * byte) & 0xFF).abs_diff(x.b >> (8 * byte) & 0xFF)).sum();

/// The bits of the field whose length and position are in the low two bytes of a number (AMD64 APM, volume 4).
fn field(control: u64) -> (u64, u64) {
    let length = control as u32 & 63;
    (if length == 0 { u64::MAX } else { low_mask(length) }, control >> 8 & 63)
}

fn is_marked(m: Describer, lane: Value) -> Condition {
    Condition::is_set(m.shift_right(lane, u64::from(m.bits - 1).into()))
}

impl Instruction<'_> {
    pub(super) fn lanes(&self, m: Describer, index: usize) -> Lanes {
        m.split(&self.read_cells(index), 8 * self.size(index) / m.bits)
    }

    /// The lanes of the two inputs.
    pub(super) fn inputs(&self, m: Describer) -> (Lanes, Lanes) {
        (self.lanes(m, self.source() - 1), self.lanes(m, self.source()))
    }

    pub(super) fn write_lanes(&self, m: Describer, lanes: &[Value]) {
        self.write_cells(0, &m.join(lanes));
    }

    pub(super) fn each(&self, from: Describer, to: Describer, change: &dyn Fn(Value) -> Value) {
        self.write_lanes(to, &to.map(&self.lanes(from, self.source()), change));
    }

    pub(super) fn each_pair(&self, m: Describer, combine: &dyn Fn(Value, Value) -> Value) {
        let (left, right) = self.inputs(m);
        self.write_lanes(m, &m.zip(&left, &right, combine));
    }

    pub(super) fn lanewise(&self, m: Describer, formula: Formula) {
        self.each_pair(m, &|a, b| m.formula(formula, &[a, b]));
    }

    /// `make` gets the index of a half, and its lanes in the first input followed by those in the second.
    pub(super) fn by_halves(&self, from: Describer, to: Describer, make: &dyn Fn(u32, &[Value]) -> Lanes) {
        let (left, right) = self.inputs(from);
        let count = 128 / from.bits as usize;
        let mut lanes = Lanes::new();
        for (half, (left, right)) in (0..).zip(left.chunks(count).zip(right.chunks(count))) {
            lanes.extend(make(half, &[left, right].concat()));
        }
        self.write_lanes(to, &lanes);
    }

    pub(super) fn shuffle(&self, m: Describer, source: &dyn Fn(u32) -> u32) {
        self.by_halves(m, m, &|_, lanes| m.pick(lanes, 128 / m.bits, source));
    }

    /// A shuffle of one input.
    pub(super) fn rearrange(&self, m: Describer, source: &dyn Fn(u32) -> u32) {
        let count = 128 / m.bits;
        let mut lanes = Lanes::new();
        for half in self.lanes(m, self.source()).chunks(count as usize) {
            lanes.extend(m.pick(half, count, source));
        }
        self.write_lanes(m, &lanes);
    }

    pub(super) fn horizontal(&self, m: Describer, combine: &dyn Fn(Value, Value) -> Value) {
        self.by_halves(m, m, &|_, lanes| m.pairs(lanes, combine));
    }

    pub(super) fn pack(&self, m: Describer, narrow: Formula) {
        self.by_halves(m, m.at(m.bits / 2), &|_, lanes| m.map(lanes, &|lane| m.formula(narrow, &[lane])));
    }

    pub(super) fn widen(&self, m: Describer) {
        self.each(m.at(m.bits / 2), m, &|lane| m.extend(lane, m.bits / 2));
    }

    /// By an immediate, or by the low 64 bits of a vector.
    pub(super) fn shift_lanes(&self, action: Action) {
        let m = self.m;
        let last = self.reading.operands.len() - 1;
        let count = self.read(last);
        self.write_lanes(m, &m.map(&self.lanes(m, last - 1), &|lane| m.apply(action, &[lane, count])));
    }

    /// Writes the first input, but for one lane.
    pub(super) fn insert(&self, m: Describer, index: u32, lane: Value) {
        self.write_cells(0, &m.with_lane(self.read_cells(self.source() - 1), index, lane));
    }

    /// Between registers the other lanes are kept, and a load clears them.
    pub(super) fn move_scalar(&self, m: Describer) {
        let value = self.read(self.source());
        if self.is_in_memory(0) || self.is_in_memory(self.source()) {
            self.write(0, value);
        } else {
            self.insert(m, 0, value);
        }
    }

    pub(super) fn insert_half(&self) {
        let mut cells = self.read_cells(1);
        cells[2 * (self.immediate() as usize & 1)..][..2].copy_from_slice(&self.read_cells(2));
        self.write_cells(0, &cells);
    }

    pub(super) fn broadcast(&self) {
        let m = self.m;
        let cell = m.join(&vec![self.read(1); 64 / m.bits as usize])[0];
        self.write_cells(0, &vec![cell; self.size(0) as usize / 8]);
    }

    pub(super) fn insert_and_clear(&self) {
        let m = self.m.at(32);
        let control = self.immediate();
        let mut lanes = self.lanes(m, self.source() - 1);
        lanes[control as usize >> 4 & 3] = match self.read(self.source()) {
            loaded if self.is_in_memory(self.source()) => loaded,
            low => m.lane(&m.cells(low.cell, 2), control >> 6),
        };
        self.write_lanes(m, &m.pick(&lanes, 4, &|lane| if control >> lane & 1 != 0 { u32::MAX } else { lane }));
    }

    pub(super) fn look_up_bytes(&self) {
        let m = self.m.at(8);
        let table = self.read_cells(self.source() - 1);
        let indices = self.lanes(m, self.source());
        let byte = |lane: u32| {
            let index = indices[lane as usize];
            m.select(is_marked(m, index), 0.into(), m.look_up(&table[lane as usize / 16 * 2..], index))
        };
        self.write_lanes(m, &m.make(indices.len() as u32, &byte));
    }

    /// The index of a double is in bit 1.
    pub(super) fn permute_in_halves(&self) {
        let m = self.m;
        let count = 128 / m.bits as usize;
        let index = |lane| m.shift_right(m.and(lane, 3.into()), u64::from(m.bits / 64).into());
        self.by_halves(m, m, &|_, lanes| m.map(&lanes[count..], &|lane| choose(m, &lanes[..count], index(lane))));
    }

    pub(super) fn permute_words(&self) {
        let m = self.m.at(32);
        let (indices, table) = self.inputs(m);
        self.write_lanes(m, &m.map(&indices, &|index| choose(m, &table, m.and(index, 7.into()))));
    }

    pub(super) fn gather_signs(&self, m: Describer) {
        let mut signs = Value::from(0);
        for (index, lane) in (0..).zip(self.lanes(m, 1)) {
            signs = m.at(1).insert(signs, is_marked(m, lane).of, index);
        }
        self.write(0, signs);
    }

    pub(super) fn store_marked_bytes(&self) {
        let m = self.m.at(8);
        let (bytes, marks) = self.inputs(m);
        store_marked(m, Value::of(RDI), &bytes, &marks);
    }

    pub(super) fn move_marked(&self) {
        let m = self.m;
        let marks = self.lanes(m, 1);
        if self.is_in_memory(0) {
            return store_marked(m, self.address, &self.lanes(m, 2), &marks);
        }
        let load = |lane: u32| {
            let address = self.address.offset((lane * m.bits / 8).into());
            m.load_if(is_marked(m, marks[lane as usize]), address)
        };
        self.write_lanes(m, &m.make(marks.len() as u32, &load));
    }

    pub(super) fn extract_field(&self) {
        let extract: Formula = |x| x.a >> field(x.b).1 & field(x.b).0;
        self.write(0, self.m.at(64).formula(extract, &[self.read(0), self.read(1)]));
    }

    pub(super) fn insert_field(&self) {
        let insert: Formula = |x| {
            let (mask, position) = field(x.c);
            x.a & !(mask << position) | (x.b & mask) << position
        };
        let source = self.read_cells(1);
        self.write(0, self.m.at(64).formula(insert, &[self.read(0), source[0], source[1]]));
    }

    pub(super) fn sliding_distances(&self) {
        let byte = self.m.at(8);
        let short = self.m.at(16);
        self.by_halves(byte, short, &|half, bytes| {
            let control = (self.immediate() >> (3 * half)) as usize;
            let fixed = &bytes[16 + 4 * (control & 3)..][..4];
            let sum = |start: u32| {
                let distances = byte.zip_by(&bytes[(control & 4) + start as usize..], fixed, formulas::DISTANCE);
                short.reduce(distances, &|a, b| short.add(a, b))
            };
            short.make(8, &sum)
        });
    }

    /// With its index below it, the least lane is the first such.
    pub(super) fn least_lane(&self) {
        let short = self.m.at(16);
        let int = self.m.at(32);
        let lanes = self.lanes(short, 1);
        let keys = int.make(8, &|index| short.insert(u64::from(index).into(), lanes[index as usize], 16));
        let least = int.reduce(keys, &|a, b| int.formula(MINIMUM, &[a, b]));
        self.write(0, int.apply(Action::RotateRight, &[least, 16.into()]));
    }

    /// Only the bits of `tested` count, in each cell.
    pub(super) fn test_vectors(&self, tested: u64) {
        let m = self.m.at(64);
        let (left, right) = self.inputs(m);
        let any = |combine: &dyn Fn(Value, Value) -> Value| m.reduce(m.zip(&left, &right, combine), &|a, b| m.or(a, b));
        let inputs = [any(&|a, b| m.and(a, b)), any(&|a, b| m.and(m.not(a), b)), tested.into()];
        m.set_flags(m.formula(|x| when(x.a & x.c == 0, ZERO) | when(x.b & x.c == 0, CARRY), &inputs));
    }
}

/// The lane that a small index names.
fn choose(m: Describer, lanes: &[Value], index: Value) -> Value {
    let mut chosen = lanes[0];
    for (number, &lane) in lanes.iter().enumerate().skip(1) {
        chosen = m.select(Condition { of: index, table: 1 << number }, lane, chosen);
    }
    chosen
}

fn store_marked(m: Describer, address: Value, lanes: &[Value], marks: &[Value]) {
    for (offset, (&lane, &mark)) in (0..).step_by(m.bits as usize / 8).zip(lanes.iter().zip(marks)) {
        m.store_if(is_marked(m, mark), address.offset(offset), lane);
    }
}
