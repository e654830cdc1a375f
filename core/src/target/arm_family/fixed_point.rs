//! NEON's conversions between floats and fixed-point numbers. Scaling by a power of two is exact here, so each is a
//! plain conversion and a multiplication.

use crate::machine::{Build, Builder, Leaves};
use crate::mir::{G, Reg, Ty};
use crate::prelude::*;

/// The arguments are the value and the number of fraction bits. `op` is the plain conversion.
pub fn convert(b: &mut dyn Builder, op: G, args: &[Reg], results: &[Ty]) -> Option<Leaves> {
    let (&[value, fraction], &[to]) = (args, results) else { return None };
    let from = b.func.ty(value);
    let to_float = matches!(op, G::SiToFp | G::UiToFp);
    let (float, fixed) = if to_float { (to, from) } else { (from, to) };
    need(matches!(float.scalar(), Ty::F32 | Ty::F64) && fixed == float.as_int())?;
    let fraction = b.func.constant(fraction).filter(|bits| (1..=fixed.lane_bits().into()).contains(bits))?;
    let exponent = if to_float { -fraction } else { fraction };
    let scale = b.func.float(float, f64::from_bits(((1023 + exponent) as u64) << 52));
    Some(smallvec![if to_float {
        let whole = b.convert(op, to, value);
        b.binary(G::FMul, whole, scale)
    } else {
        let scaled = b.binary(G::FMul, value, scale);
        b.convert(op, to, scaled)
    }])
}
