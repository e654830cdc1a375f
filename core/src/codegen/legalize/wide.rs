//! Integers wider than a register, as arithmetic on their words.

use super::{Legalizer, WIDTH};
use crate::ir::IntPredicate::{self, Eq, Ne, Sgt, Slt, Ult};
use crate::machine::formulas::{compute, formula};
use crate::machine::{Build, Parts, register_parts};
use crate::mir::{Fact, G, Inst, InstRef, Operand, Reg};
use crate::prelude::*;
use crate::trace::explain;

impl Legalizer<'_> {
    /// Returns false if the instruction is left to the expansions.
    pub(super) fn split_operation(&mut self, inst: InstRef) -> bool {
        use G::*;
        let op = inst.op;
        let (word, count) = register_parts(self, inst.ty);
        let fills_words = inst.ty.bits() == word.bits() * count;
        let counts_bits = op.has(Fact::BITS) && fills_words;
        if !counts_bits && !matches!(op, Add | Sub | Mul | And | Or | Xor | Shl | LShr | AShr | ICmp) {
            return false;
        }
        explain!(self, WIDTH, "An {} takes {count} registers of {word}. {}", inst.ty, self.method(inst));
        let predicate = inst
            .inputs()
            .iter()
            .find_map(|operand| if let Operand::IntPredicate(predicate) = operand { Some(*predicate) } else { None });
        let extension = match op {
            AShr => SExt,
            LShr => ZExt,
            ICmp => {
                if predicate.is_some_and(IntPredicate::is_signed) {
                    SExt
                } else {
                    ZExt
                }
            }
            _ => AnyExt,
        };
        let a = self.extended(extension, inst.arg(0), word, count);
        let b = inst.args().nth(1).map(|arg| self.extended(extension, arg, word, count)).unwrap_or_default();
        let mut parts: Parts = match (op, predicate) {
            (_, Some(predicate)) => {
                let holds = self.compare_words(predicate, &a, &b);
                self.bind(inst.def(0), holds);
                return true;
            }
            (Add | Sub, _) => self.carry_chain(op, &a, &b),
            (Mul, _) => self.long_multiply(&a, &b),
            (Shl | LShr | AShr, _) => self.shift_words(op, a, b[0]),
            (And | Or | Xor, _) => a.into_iter().zip(b).map(|(a, b)| self.binary(op, a, b)).collect(),
            (Bswap | BitReverse, _) => a.into_iter().rev().map(|part| self.apply(op, &[part])).collect(),
            _ => smallvec![self.count_bits(op, a)],
        };
        parts.resize(count as usize, self.func.int(word, 0));
        self.set_parts(inst.def(0), &parts);
        true
    }

    /// How [`Self::split_operation`] goes about it.
    fn method(&self, inst: InstRef) -> &'static str {
        match inst.op {
            G::Add => "The low words are added first, and each carry goes into the next.",
            G::Sub => "The low words are subtracted first, and each borrow comes out of the next.",
            G::Mul => {
                "They are multiplied as on paper, with words for digits. What a zero word would give is left out."
            }
            G::And | G::Or | G::Xor => "No bit affects another, so each word is done alone.",
            G::Shl | G::LShr | G::AShr if let Some(amount) = self.func.constant(inst.arg(1)) => {
                match amount % i64::from(self.word.bits()) {
                    0 => "The amount is whole words, so the words only change places.",
                    _ => "The amount is constant, so each word of the result comes from one or two that are known now.",
                }
            }
            G::Shl | G::LShr | G::AShr => {
                "The amount's upper bits choose how far whole words move, and the rest shifts bits between neighbours."
            }
            G::ICmp if matches!(inst.inputs()[2], Operand::IntPredicate(Eq | Ne)) => {
                "Two of them are equal only if no pair of words differs."
            }
            G::ICmp => "The highest words that differ decide the order, and only the top word has a sign.",
            G::Bswap | G::BitReverse => "Each word is reversed, and so is their order.",
            _ => "Each word is counted alone, and the counts are put together.",
        }
    }

    fn compare_words(&mut self, predicate: IntPredicate, a: &[Reg], b: &[Reg]) -> Reg {
        let top = a.len() - 1;
        let is_all = |value| b.iter().all(|&part| self.func.constant(part) == Some(value));
        if predicate == Slt && is_all(0) || predicate == Sgt && is_all(-1) {
            return self.icmp(predicate, a[top], b[top]);
        }
        if predicate.is_equality() {
            let differences: Parts = a.iter().zip(b).map(|(&a, &b)| self.binary(G::Xor, a, b)).collect();
            let any =
                differences[1..].iter().fold(differences[0], |any, &difference| self.binary(G::Or, any, difference));
            return self.icmp(predicate, any, 0);
        }
        let lowest = self.icmp(predicate.unsigned(), a[0], b[0]);
        (1..=top).fold(lowest, |below, index| {
            let ties = self.icmp(Eq, a[index], b[index]);
            let decides = if index == top { predicate } else { predicate.unsigned() };
            let decided = self.icmp(decides, a[index], b[index]);
            self.select(ties, below, decided)
        })
    }

    /// `a + b` or `a - b`, and the carry or borrow as a word.
    fn with_carry(&mut self, op: G, a: Reg, b: Reg) -> (Reg, Reg) {
        let word = self.word;
        let result = self.binary(op, a, b);
        let carries = match op {
            _ if result == a || op == G::Add && result == b => return (result, self.func.int(word, 0)),
            G::Add => self.icmp(Ult, result, a),
            _ => self.icmp(Ult, a, b),
        };
        (result, self.convert(G::ZExt, word, carries))
    }

    fn carry_chain(&mut self, op: G, a: &[Reg], b: &[Reg]) -> Parts {
        let word = self.word;
        let pair = if op == G::Add { G::AddPair } else { G::SubPair };
        if a.len() == 2 && self.patterns.has_root(pair) {
            return Parts::from_slice(&self.define_two(Inst::new(pair, word), [word; 2], &[a[0], a[1], b[0], b[1]]));
        }
        let mut carry = self.func.int(word, 0);
        let words = a.iter().zip(b).map(|(&a, &b)| {
            let (partial, first) = self.with_carry(op, a, b);
            let (result, second) = self.with_carry(op, partial, carry);
            carry = self.binary(G::Or, first, second);
            result
        });
        words.collect()
    }

    fn long_multiply(&mut self, a: &[Reg], b: &[Reg]) -> Parts {
        let word = self.word;
        let zero = self.func.int(word, 0);
        let mut sum: Parts = smallvec![zero; a.len()];
        for (row, &a) in a.iter().enumerate() {
            let mut carry = zero;
            for (total, &b) in sum[row..].iter_mut().zip(b) {
                // `a * b + total + carry` always fits two words. Carries out of the top word are dropped as dead code.
                let low = self.binary(G::Mul, a, b);
                let high = self.binary(G::UMulH, a, b);
                let (partial, first) = self.with_carry(G::Add, low, *total);
                let (result, second) = self.with_carry(G::Add, partial, carry);
                *total = result;
                carry = compute(self, formula!("add(add(a, b), c)"), &[high, first, second]);
            }
        }
        sum
    }

    /// Moves whole words, by each bit of the amount in turn, and then shifts by what is left.
    fn shift_words(&mut self, op: G, mut words: Parts, amount: Reg) -> Parts {
        let word = self.word;
        let count = words.len();
        let bits = i64::from(word.bits());
        let top = words[count - 1];
        let fill = if op == G::AShr { self.binary(G::AShr, top, bits - 1) } else { self.func.int(word, 0) };
        // A plain shift brings in the word's own sign. A constant word above it may equal the fill without being that.
        let shifts_in = |own: Reg, next: Reg| next == fill && (op != G::AShr || own == top || own == fill);
        // From here on, bits move towards index 0.
        if op == G::Shl {
            words.reverse();
        }
        for distance in (0..).map(|power| 1 << power).take_while(|&distance| distance < count) {
            let bit = self.binary(G::And, amount, distance as i64 * bits);
            let moves = self.icmp(Ne, bit, 0);
            words = (0..count)
                .map(|index| self.select(moves, *words.get(index + distance).unwrap_or(&fill), words[index]))
                .collect();
        }
        let rest = self.binary(G::And, amount, bits - 1);
        let mut shifted: Parts = (0..count)
            .map(|index| match words.get(index + 1) {
                _ if self.func.constant(rest) == Some(0) => words[index],
                Some(&next) if !shifts_in(words[index], next) => match op {
                    G::Shl => self.apply(G::Fshl, &[words[index], next, rest]),
                    _ => self.apply(G::Fshr, &[next, words[index], rest]),
                },
                _ if words[index] == fill => fill,
                _ if op == G::AShr && words[index] == top && self.func.constant(rest) == Some(bits - 1) => fill,
                _ => self.binary(op, words[index], rest),
            })
            .collect();
        if op == G::Shl {
            shifted.reverse();
        }
        shifted
    }

    fn count_bits(&mut self, op: G, mut words: Parts) -> Reg {
        if matches!(op, G::Cttz | G::CttzNonZero) {
            words.reverse();
        }
        let step = match op {
            G::Ctpop => formula!("add(a, ctpop(b))"),
            G::Ctlz | G::CtlzNonZero => formula!("select(eq(b, 0), add(a, W), ctlz_zero_undef(b))"),
            _ => formula!("select(eq(b, 0), add(a, W), cttz_zero_undef(b))"),
        };
        let first = self.apply(op, &words[..1]);
        words[1..].iter().fold(first, |count, &word| compute(self, step, &[count, word]))
    }
}
