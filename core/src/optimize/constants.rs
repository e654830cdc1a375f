//! Constants as lanes of bits, and the folding of operations on them. Integers over 128 bits are left alone.

use super::site::Site;
use crate::ir::{Constant, IntPredicate, Intrinsic, Op, Type, TypeKind, Value};
use crate::prelude::*;

/// The bits of a lane, zero-extended; `None` if it is undef or poison.
pub type Lane = Option<u128>;
pub type Lanes = SmallVec<[Lane; 4]>;

pub fn ones(bits: u32) -> u128 {
    u128::MAX.checked_shr(128 - bits.min(128)).unwrap_or(0)
}

pub fn signed(value: u128, bits: u32) -> i128 {
    (value as i128) << (128 - bits.clamp(1, 128)) >> (128 - bits.clamp(1, 128))
}

/// The least and the greatest number of this width, as `i128` holds them. Unsigned ones need fewer than 128 bits.
pub fn limits(bits: u32, is_signed: bool) -> (i128, i128) {
    let most = ones(bits.min(127 + u32::from(is_signed)) - u32::from(is_signed)) as i128;
    (if is_signed { !most } else { 0 }, most)
}

impl Site<'_, '_, '_> {
    fn lane(&self, value: Value) -> Option<Lane> {
        let bits = self.bits_of(value);
        need((1..=128).contains(&bits))?;
        match self.module.as_constant(value)? {
            Constant::Undef | Constant::Poison => Some(None),
            Constant::Zero => Some(Some(0)),
            &Constant::Splat(lane) => self.lane(lane),
            number @ (Constant::Int(_) | Constant::WideInt(_) | Constant::Float(_)) => {
                Some(Some((u128::from(number.word(1)) << 64 | u128::from(number.word(0))) & ones(bits)))
            }
            _ => None,
        }
    }

    /// The lanes of a constant number or fixed vector of numbers.
    #[inline]
    pub fn lanes(&self, value: Value) -> Option<Lanes> {
        let constant = self.module.as_constant(value)?;
        let ty = self.type_of(value);
        match constant {
            Constant::Aggregate(lanes) if self.count(ty).is_some() => {
                lanes.iter().map(|&lane| self.lane(lane)).collect()
            }
            Constant::Expression(cast) if matches!(cast.op, Op::BitCast | Op::Trunc) => {
                let lanes = self.lanes(cast.operands[0])?;
                let bits = self.bits(ty);
                match cast.op {
                    Op::Trunc => Some(lanes.iter().map(|lane| lane.map(|lane| lane & ones(bits))).collect()),
                    _ => self.regroup(&lanes, self.bits_of(cast.operands[0]), bits),
                }
            }
            _ if self.module.types.is_vector(ty) => Some(smallvec![self.lane(value)?; self.count(ty)? as usize]),
            _ => Some(smallvec![self.lane(value)?]),
        }
    }

    /// The number in every lane. A poison lane may be taken for it, but an undef one may not.
    #[inline]
    pub fn splat(&self, value: Value) -> Option<u128> {
        let Constant::Aggregate(lanes) = self.module.as_constant(value)? else { return self.lane(value)? };
        let mut defined = lanes.iter().filter(|&&lane| self.module.as_constant(lane) != Some(&Constant::Poison));
        let first = *defined.next().filter(|_| self.module.types.is_vector(self.type_of(value)))?;
        defined.all(|&lane| lane == first).then(|| self.lane(first)?)?
    }

    pub fn is_zero(&self, value: Value) -> bool {
        match self.module.as_constant(value) {
            None => false,
            Some(Constant::Zero) => true,
            Some(&Constant::Int(number)) => number == 0,
            Some(_) => self.splat(value) == Some(0),
        }
    }

    pub fn is_all_ones(&self, value: Value) -> bool {
        self.splat(value) == Some(ones(self.bits_of(value)))
    }

    /// Whether it is undef or poison throughout.
    pub fn is_undef(&self, value: Value) -> bool {
        match self.module.as_constant(value) {
            Some(Constant::Aggregate(members)) => {
                !members.is_empty() && members.iter().all(|&member| self.is_undef(member))
            }
            constant => matches!(constant, Some(Constant::Undef | Constant::Poison)),
        }
    }

    pub fn is_poison(&self, value: Value) -> bool {
        self.module.as_constant(value) == Some(&Constant::Poison)
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.module.constant(ty, Constant::Poison)
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.module.constant(ty, Constant::Undef)
    }

    pub fn zero(&mut self, ty: Type) -> Option<Value> {
        self.module.types.is_value(ty).then(|| self.module.zero(ty))
    }

    /// An integer or float with these bits, in every lane if `ty` is a vector.
    pub fn number(&mut self, ty: Type, bits: u128) -> Option<Value> {
        let scalar = self.module.types.scalar(ty);
        let lane = match self.module.types[scalar] {
            TypeKind::Int(..=128) => self.module.wide_int(scalar, vec![bits as u64, (bits >> 64) as u64]),
            TypeKind::Float(kind) => self.module.constant(scalar, Constant::Float(bits & ones(kind.bits()))),
            _ => return None,
        };
        Some(if scalar == ty {
            lane
        } else {
            self.module.constant(ty, if bits == 0 { Constant::Zero } else { Constant::Splat(lane) })
        })
    }

    /// A constant from its lanes; those that are `None` become undef.
    pub fn with_lanes(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let scalar = self.module.types.scalar(ty);
        let members = lanes
            .iter()
            .map(|lane| if let Some(bits) = lane { self.number(scalar, *bits) } else { Some(self.undef(scalar)) })
            .collect::<Option<Vec<_>>>()?;
        if scalar == ty { members.first().copied() } else { self.aggregate(ty, members) }
    }

    pub fn aggregate(&mut self, ty: Type, members: Vec<Value>) -> Option<Value> {
        let first = *members.first().filter(|_| self.module.types.member_count(ty) == members.len() as u64)?;
        let is_uniform = self.module.types.is_vector(ty) && members.iter().all(|&member| member == first);
        let constant = match self.module.as_constant(first)? {
            same @ (Constant::Undef | Constant::Poison) if is_uniform => same.clone(),
            Constant::Int(0) | Constant::Float(0) | Constant::Zero if is_uniform => Constant::Zero,
            _ if is_uniform => Constant::Splat(first),
            _ => Constant::Aggregate(members.into()),
        };
        Some(self.module.constant(ty, constant))
    }

    /// The members of a constant vector, struct or short array.
    pub fn members(&mut self, value: Value) -> Option<Vec<Value>> {
        let ty = self.type_of(value);
        let count = Some(self.module.types.member_count(ty))
            .filter(|&count| count <= 128 && !matches!(self.module.types.lanes(ty), Some((_, true))))?;
        value.constant().and_then(|_| (0..count).map(|index| self.module.constant_member(value, index)).collect())
    }

    pub fn mask(&self, mask: Value) -> Option<Vec<Option<u32>>> {
        Some(self.lanes(mask)?.iter().map(|lane| lane.map(|entry| entry as u32)).collect())
    }

    pub fn mask_constant(&mut self, mask: &[Option<u32>]) -> Option<Value> {
        let ty = self.module.types.vector(Type::I32, (mask.len() as u32).max(1));
        let entries = mask
            .iter()
            .map(|entry| {
                self.module.constant(Type::I32, entry.map_or(Constant::Poison, |entry| Constant::Int(entry.into())))
            })
            .collect();
        self.aggregate(ty, entries)
    }

    /// Computes the root from constant inputs, lane by lane. An undefined lane is read as 0, which it may be.
    pub fn fold_lanes(
        &mut self,
        ty: Type,
        inputs: &[Value],
        compute: impl Fn(&[u128]) -> Option<u128>,
    ) -> Option<Value> {
        let inputs = inputs.iter().map(|&input| self.lanes(input)).collect::<Option<SmallVec<[Lanes; 3]>>>()?;
        let lane = |index: usize| {
            compute(
                &inputs
                    .iter()
                    .map(|lanes| lanes[index.min(lanes.len() - 1)].unwrap_or(0))
                    .collect::<SmallVec<[u128; 3]>>(),
            )
            .map(Some)
        };
        let lanes = (0..inputs.first()?.len()).map(lane).collect::<Option<Lanes>>()?;
        self.with_lanes(ty, &lanes)
    }

    /// The same bits as lanes of another width. A lane that is made only of undefined ones stays so.
    pub fn regroup(&self, lanes: &[Lane], from: u32, to: u32) -> Option<Lanes> {
        let from = from as usize;
        let to = to as usize;
        need((1..=128).contains(&to))?;
        // On a big-endian target, lane 0 is the most significant.
        let least_first = |mut lanes: Lanes| {
            if self.module.types.data_layout.big_endian {
                lanes.reverse();
            }
            lanes
        };
        let lanes = least_first(lanes.into());
        let lane = |index: usize| {
            let bits = (index * to..(index + 1) * to).map(|bit| lanes[bit / from].map(|lane| lane >> (bit % from) & 1));
            bits.clone().any(|bit| bit.is_some()).then(|| bits.rev().fold(0, |sum, bit| sum << 1 | bit.unwrap_or(0)))
        };
        Some(least_first((0..lanes.len() * from / to).map(lane).collect()))
    }
}

/// An integer operator, or `None` where it is undefined behaviour or poison.
pub fn integer_operation(op: Op, a: u128, b: u128, bits: u32) -> Option<u128> {
    let x = signed(a, bits);
    let y = signed(b, bits);
    let amount = u32::try_from(b).ok().filter(|&amount| amount < bits);
    let divides = !(y == -1 && x == limits(bits, true).0);
    Some(
        match op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::UDiv => a.checked_div(b)?,
            Op::URem => a.checked_rem(b)?,
            Op::SDiv if divides => x.checked_div(y)? as u128,
            Op::SRem if divides => x.checked_rem(y)? as u128,
            Op::Shl => a << amount?,
            Op::LShr => a >> amount?,
            Op::AShr => (x >> amount?) as u128,
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            _ => return None,
        } & ones(bits),
    )
}

pub fn compare(predicate: IntPredicate, a: u128, b: u128, bits: u32) -> bool {
    let order = if predicate.is_signed() { signed(a, bits).cmp(&signed(b, bits)) } else { a.cmp(&b) };
    // Two small numbers in the same order give the same answer, signed or not.
    predicate.holds(1 + order as i64, 1)
}

/// The operator of a saturating or overflow intrinsic, and whether it is signed.
pub fn checked_operator(intrinsic: Intrinsic) -> Option<(Op, bool)> {
    use Intrinsic::*;
    let op = match intrinsic {
        SAddSat | UAddSat | SAddOverflow | UAddOverflow => Op::Add,
        SSubSat | USubSat | SSubOverflow | USubOverflow => Op::Sub,
        SMulOverflow | UMulOverflow => Op::Mul,
        _ => return None,
    };
    Some((op, intrinsic.word().starts_with('s')))
}

/// The result without wrapping, or the nearest that `i128` holds.
pub fn exact(op: Op, a: i128, b: i128) -> i128 {
    match op {
        Op::Add => a.saturating_add(b),
        Op::Sub => a.saturating_sub(b),
        _ => a.saturating_mul(b),
    }
}

/// The limit of the type that an operation passes, if it overflows.
pub fn passed_limit((op, is_signed): (Op, bool), a: u128, b: u128, bits: u32) -> Option<u128> {
    if !is_signed {
        let result = match op {
            Op::Add => a.checked_add(b),
            Op::Sub => return (a < b).then_some(0),
            _ => a.checked_mul(b),
        };
        return result.is_none_or(|result| result > ones(bits)).then(|| ones(bits));
    }
    let x = signed(a, bits);
    let y = signed(b, bits);
    let (least, most) = limits(bits, true);
    let result = exact(op, x, y);
    let wrapped = integer_operation(op, a, b, bits)?;
    let is_beyond_i128 = op == Op::Mul && x.checked_mul(y).is_none();
    (is_beyond_i128 || result != signed(wrapped, bits)).then(|| result.clamp(least, most) as u128 & ones(bits))
}

pub fn integer_intrinsic(intrinsic: Intrinsic, args: &[u128], bits: u32) -> Option<u128> {
    use Intrinsic::*;
    let a = args[0];
    let b = args.get(1).copied().unwrap_or(0);
    let x = signed(a, bits);
    let y = signed(b, bits);
    Some(
        match intrinsic {
            Ctpop => a.count_ones().into(),
            Ctlz => (a.leading_zeros() - (128 - bits)).into(),
            Cttz => a.trailing_zeros().min(bits).into(),
            Bswap => a.swap_bytes() >> (128 - bits),
            BitReverse => a.reverse_bits() >> (128 - bits),
            Abs => x.unsigned_abs(),
            SMin => x.min(y) as u128,
            SMax => x.max(y) as u128,
            UMin => a.min(b),
            UMax => a.max(b),
            Fshl | Fshr => match (args[2] % u128::from(bits)) as u32 {
                0 => args[usize::from(intrinsic == Fshr)],
                amount => {
                    let left = if intrinsic == Fshl { amount } else { bits - amount };
                    a << left | b >> (bits - left)
                }
            },
            SAddSat | SSubSat | UAddSat | USubSat => {
                let operator = checked_operator(intrinsic)?;
                passed_limit(operator, a, b, bits).or(integer_operation(operator.0, a, b, bits))?
            }
            _ => return None,
        } & ones(bits),
    )
}
