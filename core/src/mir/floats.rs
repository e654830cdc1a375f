//! Float constants.

use super::{Function, Reg, Ty};
use crate::ir::FloatKind;
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

impl Function {
    /// The float of type `ty` that is nearest to `number`.
    pub fn float(&mut self, ty: Ty, number: f64) -> Reg {
        fn bits<F: Float>(number: f64) -> u128
        where
            Double: FloatConvert<F>,
        {
            Double::from_bits(number.to_bits().into()).convert(&mut false).value.to_bits()
        }
        let bits = match ty.float_kind() {
            Some(FloatKind::Half) => bits::<Half>(number),
            Some(FloatKind::BFloat) => bits::<BFloat>(number),
            Some(FloatKind::Single) => bits::<Single>(number),
            Some(FloatKind::X87) => bits::<X87DoubleExtended>(number),
            Some(FloatKind::Quad) => bits::<Quad>(number),
            _ => number.to_bits().into(),
        };
        self.wide(ty, |index| (bits >> (64 * index)) as u64)
    }
}
