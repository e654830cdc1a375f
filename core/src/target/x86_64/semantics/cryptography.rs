//! The rounds of AES (FIPS 197), and multiplication without carries.

use super::Instruction;
use crate::machine::semantics::formulas::{CARRYLESS_HIGH_PRODUCT, CARRYLESS_PRODUCT};
use crate::machine::semantics::{Action, Formula};

/// One direction of the cipher.
#[derive(Clone, Copy)]
pub struct Direction {
    /// Row `r` of a column comes from the column that is `r` times this further on.
    shift: u32,
    /// Of the four bytes of a column.
    substitute: Formula,
    pub mix: Formula,
}

pub const ENCRYPT: Direction = Direction {
    shift: 1,
    substitute: |x| each_byte(x.a, |byte| rotations(inverse(byte), &[0, 1, 2, 3, 4]) ^ 0x63),
    mix: |x| mix(x.a, [2, 3, 1, 1]),
};

pub const DECRYPT: Direction = Direction {
    shift: 3,
    substitute: |x| each_byte(x.a, |byte| inverse(rotations(byte, &[1, 3, 6]) ^ 0x05)),
    mix: |x| mix(x.a, [14, 11, 13, 9]),
};

/// In the field of 256 elements.
fn multiply(mut a: u8, b: u8) -> u8 {
    let mut product = 0;
    for bit in 0..8 {
        product ^= a * (b >> bit & 1);
        a = a << 1 ^ (0x1B * (a >> 7));
    }
    product
}

/// The 254th power.
fn inverse(byte: u8) -> u8 {
    let power_127 = (0..6).fold(byte, |power, _| multiply(multiply(power, power), byte));
    multiply(power_127, power_127)
}

fn rotations(byte: u8, counts: &[u32]) -> u8 {
    counts.iter().fold(0, |sum, &count| sum ^ byte.rotate_left(count))
}

fn each_byte(column: u64, change: fn(u8) -> u8) -> u64 {
    u32::from_le_bytes((column as u32).to_le_bytes().map(change)).into()
}

fn mix(column: u64, factors: [u8; 4]) -> u64 {
    let bytes = (column as u32).to_le_bytes();
    let row = |row: usize| (0..4).fold(0, |sum, step| sum ^ multiply(bytes[(row + step) % 4], factors[step]));
    u32::from_le_bytes([0, 1, 2, 3].map(row)).into()
}

impl Instruction<'_> {
    pub(super) fn cipher_round(&self, direction: Direction, mixes: bool) {
        let byte = self.m.at(8);
        let m = self.m.at(32);
        let state = self.lanes(byte, self.source() - 1);
        let shifted = byte.pick(&state, 16, &|place| (place + 4 * direction.shift * (place % 4)) % 16);
        let round = |column, key| {
            let substituted = m.formula(direction.substitute, &[column]);
            m.xor(if mixes { m.formula(direction.mix, &[substituted]) } else { substituted }, key)
        };
        self.write_lanes(m, &m.zip(&m.split(&byte.join(&shifted), 4), &self.lanes(m, self.source()), &round));
    }

    pub(super) fn assist_key(&self) {
        let m = self.m.at(32);
        let words = self.lanes(m, 1);
        let [low, high] = [words[1], words[3]].map(|word| m.formula(ENCRYPT.substitute, &[word]));
        let turned = |word| m.xor(m.apply(Action::RotateRight, &[word, 8.into()]), u64::from(self.immediate()).into());
        self.write_lanes(m, &[low, turned(low), high, turned(high)]);
    }

    pub(super) fn multiply_without_carries(&self) {
        let m = self.m.at(64);
        let (left, right) = self.inputs(m);
        let control = self.immediate() as usize;
        let factors = [left[control & 1], right[control >> 4 & 1]];
        self.write_cells(0, &[m.formula(CARRYLESS_PRODUCT, &factors), m.formula(CARRYLESS_HIGH_PRODUCT, &factors)]);
    }
}
