//! What is known of a number: its bits, its range, and whether it can be zero or a NaN. Looks only a few steps back.

use super::constants::{compare, limits, ones, signed};
use super::floats;
use super::site::Site;
use crate::ir::{Attr, Attribute, Block, Detail, Flags, FloatClasses, Inst, IntPredicate, Intrinsic, Op, Value};
use crate::prelude::*;
use crate::support::Align;
use crate::support::wildcard;

const MAX_DEPTH: u32 = 5;

/// The bits that are the same in every lane. Nothing is known of an integer over 128 bits.
#[derive(Clone, Copy, Default)]
pub struct Known {
    pub zeros: u128,
    pub ones: u128,
}

impl Known {
    fn either(self, other: Known) -> Known {
        Known { zeros: self.zeros & other.zeros, ones: self.ones & other.ones }
    }

    fn below(limit: u128) -> Known {
        Known { zeros: !ones(128 - limit.leading_zeros()), ones: 0 }
    }

    fn map(self, change: impl Fn(u128) -> u128) -> Known {
        Known { zeros: change(self.zeros), ones: change(self.ones) }
    }
}

/// A condition that has this truth after an `assume`, or in the blocks that a branch's target dominates.
#[derive(Clone, Copy)]
pub struct Fact {
    condition: Value,
    truth: bool,
    from: Value,
}

impl Site<'_, '_, '_> {
    pub fn known(&self, value: Value) -> Known {
        self.known_within(value, MAX_DEPTH)
    }

    fn known_within(&self, value: Value, depth: u32) -> Known {
        let Some(bits) = self.module.types.int_bits(self.type_of(value)).filter(|&bits| bits <= 128) else {
            return Known::default();
        };
        let known = match value.inst() {
            Some(inst) if depth > 0 => self.known_of(inst, bits, depth - 1).or_else(|| self.stated_range(inst)),
            Some(_) => None,
            None => self.lanes(value).and_then(|lanes| {
                lanes
                    .iter()
                    .map(|lane| lane.map_or(Known::default(), |lane| Known { zeros: !lane, ones: lane }))
                    .reduce(Known::either)
            }),
        };
        known.unwrap_or_default().map(|set| set & ones(bits))
    }

    fn known_of(&self, inst: Inst, bits: u32, depth: u32) -> Option<Known> {
        let input = |index| self.input(inst, index).map(|input| self.known_within(input, depth));
        let amount = || self.splat(self.input(inst, 1)?).filter(|&amount| amount < bits.into());
        let source_bits = || self.input(inst, 0).map(|input| self.bits_of(input));
        Some(match self.body[inst].op {
            Op::And => {
                input(0).zip(input(1)).map(|(a, b)| Known { zeros: a.zeros | b.zeros, ones: a.ones & b.ones })?
            }
            Op::Or => input(0).zip(input(1)).map(|(a, b)| Known { zeros: a.zeros & b.zeros, ones: a.ones | b.ones })?,
            Op::Xor => input(0).zip(input(1)).map(|(a, b)| Known {
                zeros: a.zeros & b.zeros | a.ones & b.ones,
                ones: a.zeros & b.ones | a.ones & b.zeros,
            })?,
            Op::Shl => amount()
                .zip(input(0))
                .map(|(amount, a)| Known { zeros: !(!a.zeros << amount), ones: a.ones << amount })?,
            Op::LShr => match (amount(), input(0)?) {
                (Some(amount), a) => Known { zeros: !((!a.zeros & ones(bits)) >> amount), ones: a.ones >> amount },
                (None, a) => Known::below(!a.zeros & ones(bits)),
            },
            Op::AShr => amount().zip(input(0)).map(|(amount, a)| a.map(|set| (signed(set, bits) >> amount) as u128))?,
            Op::Add | Op::Mul => {
                let a = input(0)?;
                let b = input(1)?;
                let is_sum = self.body[inst].op == Op::Add;
                let [x, y] = [a, b].map(|known| !known.zeros & ones(bits));
                let low = [a, b].map(|known| known.zeros.trailing_ones());
                let (most, low) =
                    if is_sum { (x.checked_add(y), low[0].min(low[1])) } else { (x.checked_mul(y), low[0] + low[1]) };
                Known { zeros: most.map_or(0, |most| Known::below(most).zeros) | ones(low), ones: 0 }
            }
            Op::UDiv => Known::below(!input(0)?.zeros & ones(bits)),
            Op::URem => Known::below(!input(1)?.zeros & ones(bits)),
            Op::Trunc | Op::ExtractElement => input(0)?,
            Op::ZExt => input(0).zip(source_bits()).map(|(a, from)| Known { zeros: a.zeros | !ones(from), ..a })?,
            Op::SExt => input(0).zip(source_bits()).map(|(a, from)| a.map(|set| signed(set, from) as u128))?,
            Op::Select => input(1)?.either(input(2)?),
            Op::Call => match self.intrinsic(inst)? {
                Intrinsic::Ctpop => Known::below((!input(0)?.zeros & ones(bits)).count_ones().into()),
                Intrinsic::Ctlz | Intrinsic::Cttz => Known::below(bits.into()),
                Intrinsic::Bswap => input(0)?.map(|set| set.swap_bytes() >> (128 - bits)),
                Intrinsic::BitReverse => input(0)?.map(|set| set.reverse_bits() >> (128 - bits)),
                Intrinsic::Other if wildcard::matches("llvm.x86.*movmsk*", self.callee_name(inst)?) => {
                    Known::below(ones(self.count_of(self.input(inst, 0)?).filter(|&lanes| lanes > 1).unwrap_or(8)))
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    /// What a `range` attribute on a parameter or a call says, if it stays among the numbers that are not negative.
    fn stated_range(&self, inst: Inst) -> Option<Known> {
        let Attribute::Range(least, limit) = self.value_attribute(inst, Attr::Range)? else { return None };
        let least = u128::try_from(self.module.as_int(least)?).ok()?;
        let limit = u128::try_from(self.module.as_int(limit)?).ok()?;
        (least < limit).then(|| {
            let shared = Known::below(least ^ (limit - 1)).zeros;
            Known { zeros: shared & !least, ones: shared & least }
        })
    }

    /// An attribute of a parameter, or of a call's result.
    fn value_attribute(&self, inst: Inst, attr: Attr) -> Option<Attribute> {
        need(matches!(self.body[inst].op, Op::Parameter | Op::Call | Op::Invoke))?;
        self.attributes_of(inst.into()).into_iter().find_map(|set| self.module.attr(set, attr))
    }

    /// How many of the top bits are copies of the sign, itself included.
    fn sign_bits(&self, value: Value) -> u32 {
        let bits = self.bits_of(value);
        let extended = self.defined_by(value, Op::SExt).map(|[source]| bits - self.bits_of(source));
        let shifted = self.defined_by(value, Op::AShr).and_then(|[_, amount]| u32::try_from(self.splat(amount)?).ok());
        extended.or(shifted).map_or(1, |extra| extra.saturating_add(1).min(bits))
    }

    /// The least and the greatest that any lane can be, read as signed or not.
    pub fn range(&self, value: Value, is_signed: bool) -> Option<(i128, i128)> {
        let bits = self.module.types.int_bits(self.type_of(value)).filter(|&bits| bits < 127)?;
        let read = |number: u128| if is_signed { signed(number, bits) } else { number as i128 };
        if let Some(lanes) =
            self.lanes(value).and_then(|lanes| lanes.into_iter().collect::<Option<SmallVec<[u128; 4]>>>())
        {
            return lanes.iter().map(|&lane| read(lane)).min().zip(lanes.iter().map(|&lane| read(lane)).max());
        }
        let known = self.known(value);
        let open_sign = if is_signed { !(known.zeros | known.ones) & 1 << (bits - 1) } else { 0 };
        let least = read(known.ones | open_sign);
        let most = read(!known.zeros & ones(bits) & !open_sign);
        let (floor, ceiling) = limits(if is_signed { bits + 1 - self.sign_bits(value) } else { bits }, is_signed);
        let divisor = |op| {
            self.defined_by(value, op)
                .and_then(|[_, divisor]| self.splat(divisor))
                .map(|divisor| signed(divisor, bits))
                .filter(|&divisor| is_signed && divisor > 0)
        };
        let (floor, ceiling) = match (divisor(Op::SDiv), divisor(Op::SRem)) {
            (Some(divisor), _) => (floor / divisor, ceiling / divisor),
            (_, Some(divisor)) => (1 - divisor, divisor - 1),
            _ => (floor, ceiling),
        };
        Some((least.max(floor), most.min(ceiling)))
    }

    fn gather_facts(&self) -> HashMap<Value, SmallVec<[Fact; 1]>> {
        let mut facts = HashMap::<Value, SmallVec<[Fact; 1]>>::default();
        facts.reserve(self.flow.order.len());
        let has_assumptions = self.module.names.find(b"llvm.assume").is_some();
        let branches = || self.flow.order.iter().map(|&node| self.body.terminator(Block::from_u32(node))).collect();
        for inst in if has_assumptions { self.body.insts_in(&self.flow.order) } else { branches() } {
            let is_only_entry = |label: &Value| {
                label.block().is_some_and(|block| self.flow.graph.predecessors(block.as_u32()).len() == 1)
            };
            let found: SmallVec<[Fact; 2]> = match (self.body[inst].op, self.raw_inputs(inst)) {
                (Op::Br, &[condition, taken, other]) => [(true, taken), (false, other)]
                    .into_iter()
                    .filter(|edge| is_only_entry(&edge.1))
                    .map(|(truth, from)| Fact { condition: self.resolve(condition), truth, from })
                    .collect(),
                (Op::Call, &[condition]) if self.intrinsic(inst) == Some(Intrinsic::Assume) => {
                    smallvec![Fact { condition: self.resolve(condition), truth: true, from: inst.into() }]
                }
                _ => continue,
            };
            for fact in found {
                let compared = self.defined_by(fact.condition, Op::ICmp).map(|[subject]| subject);
                let masked = compared.and_then(|subject| self.defined_by(subject, Op::And)).map(|[subject]| subject);
                let address = masked.and_then(|masked| self.defined_by(masked, Op::PtrToInt)).map(|[pointer]| pointer);
                let bundled = fact.from.inst().into_iter().flat_map(|assume| self.bundles(assume));
                [fact.condition]
                    .into_iter()
                    .chain([compared, masked, address].into_iter().flatten())
                    .chain(bundled.filter_map(|(_, operands)| Some(self.resolve(*operands.first()?))))
                    .for_each(|subject| facts.entry(subject).or_default().push(fact));
            }
        }
        facts
    }

    /// The facts about a value that hold at the root.
    fn facts_about(&mut self, value: Value) -> SmallVec<[Fact; 2]> {
        if self.facts.is_none() {
            self.facts = Some(self.gather_facts());
        }
        let Some(here) = self.body[self.root].block.expand() else { return SmallVec::new() };
        let holds = |fact: &&Fact| match (fact.from.inst(), fact.from.block()) {
            (Some(assume), _) if self.body[assume].block.expand() == Some(here) => {
                self.preceding().any(|inst| inst == assume)
            }
            (assume, target) => target
                .or(assume.and_then(|assume| self.body[assume].block.expand()))
                .is_some_and(|from| self.flow.dominates(from.as_u32(), here.as_u32())),
        };
        self.facts
            .as_ref()
            .and_then(|facts| facts.get(&value))
            .into_iter()
            .flatten()
            .take(16)
            .filter(holds)
            .copied()
            .collect()
    }

    /// Like [`Self::known`], with what equalities that hold at the root add.
    pub fn known_here(&mut self, value: Value) -> Known {
        let mut known = self.known(value);
        let all = ones(self.bits_of(value));
        for (subject, predicate, bound, truth) in self.comparisons_about(value) {
            let mask = if subject == value {
                Some(all)
            } else {
                self.defined_by(subject, Op::And)
                    .filter(|[masked, _]| *masked == value)
                    .and_then(|[_, mask]| self.splat(mask))
            };
            if let Some(mask) = mask.filter(|_| predicate == if truth { IntPredicate::Eq } else { IntPredicate::Ne }) {
                let open = mask & !(known.zeros | known.ones);
                known = Known { zeros: known.zeros | open & !bound, ones: known.ones | open & bound };
            }
        }
        known
    }

    /// Comparisons of a value, or of some of its bits, with a constant, and their truth at the root.
    fn comparisons_about(&mut self, value: Value) -> SmallVec<[(Value, IntPredicate, u128, bool); 2]> {
        let facts = self.facts_about(value);
        let comparison = |fact: &Fact| {
            let [subject, bound] = self.defined_by(fact.condition, Op::ICmp)?;
            let Detail::IntPredicate(predicate) = self.body[fact.condition.inst()?].detail else { return None };
            Some((subject, predicate, if self.is_zero(bound) { 0 } else { self.splat(bound)? }, fact.truth))
        };
        facts.iter().filter_map(comparison).collect()
    }

    /// The operands, after the pointer, of each bundle with this tag that an `assume` before the root has about it.
    fn assumed(&mut self, pointer: Value, tag: &[u8]) -> Vec<Vec<Value>> {
        let facts = self.facts_about(pointer);
        let bundles = facts.iter().filter_map(|fact| fact.from.inst()).flat_map(|assume| self.bundles(assume));
        bundles
            .filter(|bundle| bundle.0 == tag && bundle.1.first().is_some_and(|&own| self.resolve(own) == pointer))
            .map(|bundle| bundle.1[1..].to_vec())
            .collect()
    }

    pub fn is_assumed_nonnull(&mut self, pointer: Value) -> bool {
        !self.assumed(pointer, b"nonnull").is_empty()
    }

    /// Like [`Editor::alignment`], with what assumptions and tests that hold at the root add.
    pub fn alignment_here(&mut self, pointer: Value) -> Align {
        let (object, offsets) = self.underlying(pointer);
        let mut best = self.alignment(pointer);
        for (subject, offsets) in [(pointer, 0), (object, offsets)].into_iter().filter(|entry| entry.0.inst().is_some())
        {
            let bundles = self.assumed(subject, b"align");
            let comparisons = self.comparisons_about(subject);
            let stated = bundles.iter().filter(|rest| rest.len() == 1).filter_map(|rest| self.splat(rest[0]));
            let tested = comparisons.iter().filter_map(|&(masked, predicate, bound, truth)| {
                let [address, mask] = self.defined_by(masked, Op::And)?;
                need(self.defined_by(address, Op::PtrToInt) == Some([subject]) && bound == 0)?;
                need(predicate == if truth { IntPredicate::Eq } else { IntPredicate::Ne })?;
                Some(1 << self.splat(mask)?.trailing_ones().min(32))
            });
            let bytes = stated.chain(tested).filter(|&bytes: &u128| bytes.is_power_of_two() && bytes <= 1 << 32).max();
            best = best.max(Align::of(bytes.unwrap_or(1) as u64).offset_by(offsets));
        }
        best
    }

    pub fn is_known_true(&mut self, condition: Value) -> bool {
        self.is_all_ones(condition)
            || self.facts_about(condition).iter().any(|fact| fact.condition == condition && fact.truth)
    }

    /// Whether a comparison that holds at the root rules out that `value` is zero or null.
    pub fn is_tested_nonzero(&mut self, value: Value) -> bool {
        let bits = self.bits_of(value).max(1);
        self.comparisons_about(value)
            .iter()
            .any(|&(subject, predicate, bound, truth)| subject == value && compare(predicate, 0, bound, bits) != truth)
    }

    pub fn is_nonzero(&mut self, value: Value) -> bool {
        let all_lanes =
            self.lanes(value).is_some_and(|lanes| lanes.iter().all(|lane| lane.is_some_and(|lane| lane != 0)));
        let ored = self
            .defined_by(value, Op::Or)
            .and_then(|[_, constant]| self.lanes(constant))
            .is_some_and(|lanes| lanes.iter().all(|lane| lane.is_some_and(|lane| lane != 0)));
        all_lanes || ored || self.known(value).ones != 0 || self.is_tested_nonzero(value)
    }

    pub fn is_never_nan(&self, value: Value) -> bool {
        let kind = self.module.types.float_kind(self.type_of(value));
        let is_number = |lane: &Option<u128>| {
            kind.zip(*lane)
                .and_then(|(kind, bits)| floats::class(kind, bits))
                .is_some_and(|class| class > floats::QUIET_NAN)
        };
        let excluded = value.inst().and_then(|inst| self.value_attribute(inst, Attr::NoFpClass));
        let inner = self.called(value, Intrinsic::Fabs).or(self.defined_by(value, Op::FNeg));
        let inner = inner.or(self.defined_by(value, Op::FpExt)).map(|[inner]| inner);
        let is_plain_number = |inner: Value| {
            self.flags_of(inner).contains(Flags::NNAN)
                || inner.inst().is_some_and(|inst| matches!(self.body[inst].op, Op::SiToFp | Op::UiToFp))
        };
        [Some(value), inner].into_iter().flatten().any(is_plain_number)
            || matches!(excluded, Some(Attribute::NoFpClass(classes)) if classes.contains(FloatClasses::NAN))
            || self.lanes(value).is_some_and(|lanes| lanes.iter().all(is_number))
    }

    /// Whether a float's sign bit is clear, even if it is a NaN.
    pub fn has_clear_sign(&self, value: Value) -> bool {
        if self.flags_of(value).contains(Flags::NSZ) && self.called::<1>(value, Intrinsic::Fabs).is_none() {
            return false;
        }
        let is_number = self.flags_of(value).contains(Flags::NNAN);
        let is_square = self.defined_by(value, Op::FMul).is_some_and(|[a, b]| a == b && is_number);
        let is_positive = |value: Value| {
            self.lanes(value).is_some_and(|lanes| {
                lanes.iter().all(|lane| lane.is_some_and(|lane| lane >> (self.bits_of(value) - 1) == 0))
            })
        };
        let chooses_positive =
            self.defined_by(value, Op::Select).is_some_and(|[_, a, b]| is_positive(a) && is_positive(b));
        let fused = self.called(value, Intrinsic::Fma).or(self.called(value, Intrinsic::FMulAdd));
        let adds_to_square = fused.is_some_and(|[a, b, c]| a == b && is_number && is_positive(c));
        is_square
            || adds_to_square
            || chooses_positive
            || self.called::<1>(value, Intrinsic::Fabs).is_some()
            || self.defined_by::<1>(value, Op::UiToFp).is_some()
    }
}
