//! Float arithmetic on bits, in software, so that every host folds alike. Formats over 64 bits are left alone.

use crate::ir::{FloatKind, FloatPredicate, Intrinsic, Op};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round, Status};

/// Runs `$body` with `$format` as the type for `$kind`.
macro_rules! in_format {
    ($kind:expr, $format:ident => $body:expr) => {
        match $kind {
            FloatKind::Half => {
                type $format = Half;
                $body
            }
            FloatKind::BFloat => {
                type $format = BFloat;
                $body
            }
            FloatKind::Single => {
                type $format = Single;
                $body
            }
            FloatKind::Double => {
                type $format = Double;
                $body
            }
            _ => return None,
        }
    };
}

/// The number, in a format that holds every narrower one exactly.
pub fn widen(kind: FloatKind, bits: u128) -> Option<Quad> {
    Some(in_format!(kind, F => F::from_bits(bits).convert(&mut false).value))
}

pub fn narrow(kind: FloatKind, number: Quad, round: Round) -> Option<u128> {
    Some(in_format!(kind, F => FloatConvert::<F>::convert_r(number, round, &mut false).value.to_bits()))
}

pub fn nearest(kind: FloatKind, number: Quad) -> Option<u128> {
    narrow(kind, number, Round::NearestTiesToEven)
}

pub fn from_f64(kind: FloatKind, number: f64) -> Option<u128> {
    nearest(kind, widen(FloatKind::Double, number.to_bits().into())?)
}

pub fn to_f64(kind: FloatKind, bits: u128) -> Option<f64> {
    nearest(FloatKind::Double, widen(kind, bits)?).map(|bits| f64::from_bits(bits as u64))
}

/// The bit that `llvm.is.fpclass` has for this number's class.
pub fn class(kind: FloatKind, bits: u128) -> Option<u32> {
    let (is_negative, [signalling, nan, infinite, normal, zero]) = in_format!(kind, F => {
        let number = F::from_bits(bits);
        (number.is_negative(),
            [number.is_signaling(), number.is_nan(), number.is_infinite(), number.is_normal(), number.is_zero()])
    });
    let size = if infinite {
        3
    } else if normal {
        2
    } else {
        u32::from(!zero)
    };
    Some(if nan {
        u32::from(!signalling)
    } else if is_negative {
        5 - size
    } else {
        6 + size
    })
}

pub const SIGNALLING_NAN: u32 = 0;
pub const QUIET_NAN: u32 = 1;

/// Arithmetic in the widest format rounds twice, which is harmless with this many spare bits (Figueroa, 1995).
/// A NaN that no input explains is left for the processor to make, with its own sign.
pub fn operation(op: Op, kind: FloatKind, a: u128, b: u128) -> Option<u128> {
    let a = widen(kind, a)?;
    let b = widen(kind, b)?;
    let result = match op {
        Op::FAdd => a + b,
        Op::FSub => a - b,
        Op::FMul => a * b,
        Op::FDiv => a / b,
        _ => a.c_fmod(b),
    };
    nearest(kind, result.value).filter(|_| !result.status.contains(Status::INVALID_OP))
}

pub fn compare(predicate: FloatPredicate, kind: FloatKind, a: u128, b: u128) -> Option<bool> {
    let outcome =
        widen(kind, a)?.partial_cmp(&widen(kind, b)?).map_or(8, |order| [4, 1, 2][(order as i8 + 1) as usize]);
    Some(predicate as u8 & outcome != 0)
}

pub fn from_integer(kind: FloatKind, number: i128) -> Option<u128> {
    Some(in_format!(kind, F => F::from_i128(number).value.to_bits()))
}

/// `None` if it is out of range, unless the conversion saturates.
pub fn to_integer(kind: FloatKind, number: u128, bits: u32, is_signed: bool, saturates: bool) -> Option<u128> {
    let number = widen(kind, number)?;
    let round = Round::TowardZero;
    // The library cannot convert to a signed number of one bit, so the range is narrowed here.
    let (result, clamped) = if is_signed {
        let whole = number.to_i128_r(128, round, &mut false);
        let clamped = whole.value.clamp(i128::MIN >> (128 - bits), i128::MAX >> (128 - bits));
        (whole.map(|whole| whole as u128), clamped as u128)
    } else {
        let whole = number.to_u128_r(bits as usize, round, &mut false);
        (whole, whole.value)
    };
    (saturates || clamped == result.value && !result.status.contains(Status::INVALID_OP)).then_some(clamped)
}

pub fn intrinsic(intrinsic: Intrinsic, kind: FloatKind, args: &[u128]) -> Option<u128> {
    use Intrinsic::*;
    let sign = 1 << (kind.bits() - 1);
    let second = *args.get(1).unwrap_or(&0);
    if matches!(intrinsic, Fabs | CopySign) && kind != FloatKind::DoubleDouble {
        return Some(args[0] & !sign | second & sign);
    }
    let a = widen(kind, args[0])?;
    let b = widen(kind, second)?;
    let rounded = |round| nearest(kind, a.round_to_integral(round).value);
    let by_libm = |function: fn(f64) -> f64| {
        Some(function(to_f64(kind, args[0])?))
            .filter(|result| !result.is_nan())
            .and_then(|result| from_f64(kind, result))
    };
    match intrinsic {
        Floor => rounded(rustc_apfloat::Round::TowardNegative),
        Ceil => rounded(rustc_apfloat::Round::TowardPositive),
        Trunc => rounded(rustc_apfloat::Round::TowardZero),
        Round => rounded(rustc_apfloat::Round::NearestTiesToAway),
        Rint | NearbyInt | RoundEven => rounded(rustc_apfloat::Round::NearestTiesToEven),
        Sqrt => by_libm(libm::sqrt),
        Sin => by_libm(libm::sin),
        Cos => by_libm(libm::cos),
        MinNum | MaxNum | Minimum | Maximum if args.iter().any(|&arg| class(kind, arg) == Some(SIGNALLING_NAN)) => None,
        MinNum | MaxNum if a.is_nan() || b.is_nan() => Some(args[usize::from(a.is_nan())]),
        MinNum | Minimum => nearest(kind, a.minimum(b)),
        MaxNum | Maximum => nearest(kind, a.maximum(b)),
        Fma | FMulAdd => Some(in_format!(kind, F => {
            let result = F::from_bits(args[0]).mul_add(F::from_bits(args[1]), F::from_bits(args[2]));
            (!result.status.contains(Status::INVALID_OP)).then_some(result.value.to_bits())?
        })),
        _ => None,
    }
}
