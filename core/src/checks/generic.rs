//! What generic instructions compute, for [`super::equivalence`]. It shares no code with the targets' semantics.

use crate::ir::IntPredicate;
use crate::mir::G::*;
use crate::mir::{Def, Fact, Function, G, InstRef, Operand, Reg, Ty};
use crate::prelude::*;
use crate::simulate::memory::Memory;

/// `None` stands for a lane that may hold anything.
pub type Lanes = Vec<Option<u64>>;

pub struct Evaluator<'a> {
    pub func: &'a Function,
    pub memory: &'a Memory,
    pub values: HashMap<Reg, Lanes>,
}

pub fn float(raw: u64, bits: u32) -> f64 {
    if bits == 32 { f32::from_bits(raw as u32).into() } else { f64::from_bits(raw) }
}

fn float_bits(number: f64, bits: u32) -> u64 {
    if bits == 32 { (number as f32).to_bits().into() } else { number.to_bits() }
}

fn signed(raw: u64, bits: u32) -> i128 {
    sign_extend(raw.cast_signed(), bits).into()
}

fn compare(predicate: IntPredicate, unsigned: [u128; 2], signed: [i128; 2]) -> bool {
    use IntPredicate::*;
    let order = if matches!(predicate, Sgt | Sge | Slt | Sle) {
        signed[0].cmp(&signed[1])
    } else {
        unsigned[0].cmp(&unsigned[1])
    };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
    }
}

/// One lane, from inputs of `bits` bits to a result of `to`. `None` where it is undefined, or not known here.
fn lane(op: G, bits: u32, to: u32, [a, b, c]: [u64; 3]) -> Option<u64> {
    let [sa, sb] = [a, b].map(|raw| signed(raw, bits));
    let [ua, ub] = [a, b].map(|raw| i128::from(raw & low_mask(bits)));
    let [x, y, z] = [a, b, c].map(|raw| float(raw, bits));
    let range = |is_signed: bool, bits: u32| {
        if is_signed { (-1 << (bits - 1), (1 << (bits - 1)) - 1) } else { (0, (1 << bits) - 1) }
    };
    let clamp = |number: i128, is_signed| number.clamp(range(is_signed, to).0, range(is_signed, to).1);
    let overflows =
        |number: i128, is_signed| i128::from(!(range(is_signed, bits).0..=range(is_signed, bits).1).contains(&number));
    let count = (b < bits.into()).then_some(b);
    let funnel = |high: u64, low: u64| u128::from(high) << bits | u128::from(low);
    let is_ordinary = !x.is_nan() && !y.is_nan();
    let real = |number: f64| i128::from(float_bits(number, to));
    let sign = 1 << (bits - 1);
    let result: i128 = match op {
        Add | PtrAdd => ua + ub,
        Sub => ua - ub,
        Mul => ua.wrapping_mul(ub),
        UMulH => ua.wrapping_mul(ub) >> bits,
        SMulH => (sa * sb) >> bits,
        UDiv => ua.checked_div(ub)?,
        URem => ua.checked_rem(ub)?,
        SDiv | SRem if overflows(sa.checked_div(sb)?, true) != 0 => return None,
        SDiv => sa / sb,
        SRem => sa % sb,
        And => ua & ub,
        Or => ua | ub,
        Xor => ua ^ ub,
        Shl | ShlAll => ua << count?,
        LShr | LShrAll => ua >> count?,
        AShr | AShrAll => sa >> count?,
        RotL => (funnel(a, a) << count? >> bits) as i128,
        RotR => (funnel(a, a) >> count?) as i128,
        Fshl => (funnel(a, b) << (c < bits.into()).then_some(c)? >> bits) as i128,
        Fshr => (funnel(a, b) >> (c < bits.into()).then_some(c)?) as i128,
        CtlzNonZero | CttzNonZero if a == 0 => return None,
        Ctpop => a.count_ones().into(),
        Ctlz | CtlzNonZero => (a.leading_zeros() + bits - 64).into(),
        Cttz | CttzNonZero => a.trailing_zeros().min(bits).into(),
        Bswap => (a.swap_bytes() >> (64 - bits)).into(),
        BitReverse => (a.reverse_bits() >> (64 - bits)).into(),
        Abs => sa.abs(),
        SMin => sa.min(sb),
        SMax => sa.max(sb),
        UMin => ua.min(ub),
        UMax => ua.max(ub),
        UAddSat => clamp(ua + ub, false),
        SAddSat => clamp(sa + sb, true),
        USubSat => clamp(ua - ub, false),
        SSubSat => clamp(sa - sb, true),
        UAddO => overflows(ua + ub, false),
        SAddO => overflows(sa + sb, true),
        USubO => overflows(ua - ub, false),
        SSubO => overflows(sa - sb, true),
        UMulO => overflows(ua.saturating_mul(ub), false),
        SMulO => overflows(sa * sb, true),
        Copy | Trunc | ZExt | WidenLowU | WidenHighU | Narrow => ua,
        SExt | WidenLowS | WidenHighS => sa,
        FAdd => real(x + y),
        FSub => real(x - y),
        FMul => real(x * y),
        FDiv => real(x / y),
        FSqrt => real(x.sqrt()),
        Fma if bits == 32 => (x as f32).mul_add(y as f32, z as f32).to_bits().into(),
        Fma => real(x.mul_add(y, z)),
        // Either rounding is allowed, so only inputs for which they agree can tell.
        FMulAdd => Some(real(float(float_bits(x * y, bits), bits) + z))
            .filter(|&apart| Some(apart as u64) == lane(Fma, bits, to, [a, b, c]))?,
        FNeg => ua ^ sign,
        FAbs => ua & !sign,
        FCopySign => ua & !sign | ub & sign,
        FFloor => real(x.floor()),
        FCeil => real(x.ceil()),
        FTrunc => real(x.trunc()),
        FRound => real(x.round()),
        FRint | FNearbyInt | FRoundEven => real(x.round_ties_even()),
        FMinimum | FMaximum if !is_ordinary => real(f64::NAN),
        FMinNum | FMaxNum if !is_ordinary || x == y => return None,
        FMinimum | FMinNum => real(if x.total_cmp(&y).is_le() { x } else { y }),
        FMaximum | FMaxNum => real(if x.total_cmp(&y).is_ge() { x } else { y }),
        FpExt | FpTrunc => real(x),
        FpToSiSat | FpToUiSat => clamp(x as i128, op == FpToSiSat),
        FpToSi | FpToUi => Some(x as i128).filter(|&whole| !x.is_nan() && clamp(whole, op == FpToSi) == whole)?,
        LRound => lane(FpToSi, 64, to, [x.round().to_bits(), 0, 0])?.into(),
        LRint => lane(FpToSi, 64, to, [x.round_ties_even().to_bits(), 0, 0])?.into(),
        SiToFp | UiToFp => {
            let whole = if op == SiToFp { sa } else { ua };
            if to == 32 { (whole as f32).to_bits().into() } else { real(whole as f64) }
        }
        _ => return None,
    };
    Some(result as u64 & low_mask(to))
}

pub fn bytes_of(lanes: &Lanes, ty: Ty) -> Option<Vec<u8>> {
    let each = lanes.iter().map(|lane| Some(lane.as_ref()?.to_le_bytes()[..ty.scalar().bytes() as usize].to_vec()));
    Some(each.collect::<Option<Vec<_>>>()?.concat())
}

pub fn lanes_of(bytes: &[u8], ty: Ty) -> Lanes {
    let number = |bytes: &[u8]| Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)));
    bytes.chunks(ty.scalar().bytes() as usize).map(number).collect()
}

impl Evaluator<'_> {
    pub fn value(&self, reg: Reg) -> Option<Lanes> {
        let ty = self.func.ty(reg);
        match self.func.def(reg) {
            Def::Const(number) => {
                Some(vec![Some(number.cast_unsigned() & low_mask(ty.lane_bits())); ty.lanes() as usize])
            }
            Def::Composite(..) => self.func.parts(reg).iter().map(|&part| Some(self.value(part)?[0])).collect(),
            Def::Undef => Some(vec![None; ty.lanes() as usize]),
            _ => self.values.get(&reg).cloned(),
        }
    }

    /// The address of an access, if it is as aligned as the instruction says.
    pub fn address(&self, inst: InstRef) -> Option<u64> {
        self.value(inst.args().last()?)?[0].filter(|address| address.is_multiple_of(inst.align.bytes()))
    }

    /// The last result. `None` if the types make no sense, or the opcode is not one of those that have a value here.
    pub fn evaluate(&self, inst: InstRef) -> Option<Lanes> {
        let result = self.func.ty(inst.results().last()?);
        let types: Vec<Ty> = inst.args().map(|arg| self.func.ty(arg)).collect();
        let args: Vec<Lanes> = inst.args().map(|arg| self.value(arg)).collect::<Option<_>>()?;
        let ty = inst.ty;
        let bits = ty.lane_bits();
        let count = ty.lanes() as usize;
        need(!inst.op.has(Fact::UNIFORM) || result == ty && types.iter().all(|&own| own == ty))?;
        let each = |op, lanes: &[Option<u64>]| {
            lanes.iter().map(|&own| lane(op, bits, result.lane_bits(), [own?, 0, 0])).collect()
        };
        let resizing = if ty.is_float() { FpExt } else { inst.op };
        let truth = |holds: bool| if ty.is_vector() { low_mask(bits) * u64::from(holds) } else { holds.into() };
        let input = |place: usize, index: usize| args.get(place).map_or(Some(0), |own| own[index.min(own.len() - 1)]);
        let lanewise = |compute: &dyn Fn([u64; 3]) -> Option<u64>| {
            (0..count).map(|index| compute([input(0, index)?, input(1, index)?, input(2, index)?])).collect()
        };
        let lanes: Lanes = match (inst.op, *inst.operands.last()?) {
            (Load, _) => lanes_of(self.memory.read(self.address(inst)?, ty.bytes().into())?, ty),
            (Bitcast, _) if types[0].bits() == result.bits() => lanes_of(&bytes_of(&args[0], types[0])?, result),
            (ICmp | FCmp, _) if types != [ty, ty] || ty.is_vector() && result.lane_bits() != bits => return None,
            (ICmp, Operand::IntPredicate(predicate)) => lanewise(&|[a, b, _]| {
                Some(truth(compare(predicate, [a.into(), b.into()], [signed(a, bits), signed(b, bits)])))
            }),
            (FCmp, Operand::FloatPredicate(predicate)) => lanewise(&|[a, b, _]| {
                let outcome = float(a, bits)
                    .partial_cmp(&float(b, bits))
                    .map_or(3, |order| [2, 0, 1][(order as i8 + 1) as usize]);
                Some(truth(predicate as u8 >> outcome & 1 != 0))
            }),
            (Select, _) if types[0].is_vector() == ty.is_vector() && types[1..] == [ty, ty] && !types[0].is_float() => {
                lanewise(&|[condition, a, b]| {
                    (condition == 0 || condition == truth(true)).then_some(if condition == 0 { b } else { a })
                })
            }
            (Splat, _) if !types[0].is_vector() => lanewise(&|[a, ..]| Some(a & low_mask(bits))),
            (ExtractLane, _) if !result.is_vector() => {
                vec![(*args[0].get(args[1][0]? as usize)?).filter(|_| result.bits() >= bits)]
            }
            (InsertLane, _) if !types[1].is_vector() => {
                let mut lanes = args[0].clone();
                *lanes.get_mut(args[2][0]? as usize)? = args[1][0].map(|lane| lane & low_mask(bits));
                lanes
            }
            (Shuffle, _) => {
                args[2].iter().map(|&index| *[&args[0][..], &args[1]].concat().get(index? as usize)?).collect()
            }
            (Reduce, Operand::Opcode(op)) if !ty.is_float() && result.bits() == bits => {
                vec![args[0].iter().copied().reduce(|a, b| lane(op, bits, bits, [a?, b?, 0]))?]
            }
            (WidenLowS | WidenLowU, _) => each(resizing, &args[0][..count / 2]),
            (WidenHighS | WidenHighU, _) => each(resizing, &args[0][count / 2..]),
            (Narrow, _) => each(resizing, &args.concat()),
            (LowHalf, _) => args[0][..count / 2].to_vec(),
            (HighHalf, _) => args[0][count / 2..].to_vec(),
            (SignBits, _) => {
                vec![(0..).zip(&args[0]).map(|(index, lane)| Some((lane.as_ref()? >> (bits - 1)) << index)).sum()]
            }
            (ShlAll | LShrAll | AShrAll, _) if types[1].is_vector() => return None,
            (op, _) => lanewise(&|inputs| lane(op, bits, result.lane_bits(), inputs)),
        };
        (lanes.len() == result.lanes() as usize).then_some(lanes)
    }
}
