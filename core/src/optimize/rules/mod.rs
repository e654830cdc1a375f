//! The rules, one file for each family. Within a family, the first that applies wins.

pub mod algebra;
mod amdgcn;
mod bits;
mod calls;
mod cleanup;
mod copies;
pub mod equations;
mod fixed;
mod float;
mod integer;
mod lanes;
mod markers;
mod memory;
mod neon;
mod nvvm;
mod powerpc;
mod x86;
pub(super) mod x86_lanes;
mod x86_shuffles;

use super::constants::Lanes;
use super::site::{Change, Site, require, to};
use super::{Fold, floats};
use crate::ir::{Effect, FloatKind, Type, Value};
use crate::support::wildcard::matches_any;

pub static FAMILIES: &[&[Fold]] = &[
    fixed::FOLDS,
    x86::FOLDS,
    x86_shuffles::FOLDS,
    x86_lanes::FOLDS,
    powerpc::FOLDS,
    neon::FOLDS,
    nvvm::FOLDS,
    amdgcn::FOLDS,
    memory::FOLDS,
    integer::FOLDS,
    float::FOLDS,
    markers::FOLDS,
    calls::FOLDS,
    cleanup::FOLDS,
    lanes::FOLDS,
    algebra::IDENTITIES,
    bits::FOLDS,
    algebra::SIMPLIFICATIONS,
];

/// Each row is: `id [when_optimising | for_optimisers]: roots, shape, when, why => function;`
///
/// A function with several conditions names each with `require!`. One whose reason has values that `when` cannot show
/// says it with `because!`.
macro_rules! folds {
    ($($id:literal $($only:ident)? : $roots:expr, $shape:literal, $when:literal, $why:literal => $apply:expr;)*) => {
        pub static FOLDS: &[crate::optimize::Fold] = &[$(crate::optimize::Fold {
            rule: crate::trace::Rule { id: $id, summary: $why, optional: true },
            roots: $roots,
            shape: $shape,
            when: $when,
            effort: folds!(@effort $($only)?),
            action: crate::optimize::combiner::Action::Code($apply),
        }),*];
    };
    (@effort) => { Some(crate::optimize::Effort::Light) };
    (@effort when_optimising) => { Some(crate::optimize::Effort::Full) };
    (@effort for_optimisers) => { None };
}
use folds;

/// Intrinsics outside the table that can be dropped when unused. The first row that matches counts.
const EFFECTS: &[(&str, Effect)] = &[
    (
        "x86.*store* x86.*fence x86.*mxcsr x86.*.clflush x86.*.pause x86.*.maskmov* x86.*.vzero* x86.*scatter* \
         x86.*.monitor x86.*.mwait",
        Effect::Acts,
    ),
    ("x86.*load* x86.*gather* x86.*.ldu.* ppc.*.l* ppc.qpx.qvlf* *.neon.vld*", Effect::Reads),
    (
        "x86.sse* x86.ssse3.* x86.avx* x86.xop.* x86.bmi.* x86.tbm.* x86.pclmul* x86.vcvt* x86.aesni.* \
         ppc.altivec.vperm",
        Effect::Pure,
    ),
    (
        "*.neon.*mull* *.neon.*tbl* *.aes* amdgcn.rcp.* amdgcn.rsq.* amdgcn.frexp.* amdgcn.class.* amdgcn.cvt.* \
         amdgcn.*bfe.*",
        Effect::Pure,
    ),
    ("amdgcn.fmed3.* amdgcn.cos.* amdgcn.icmp.* amdgcn.fcmp.*", Effect::Pure),
];

pub fn effect_by_name(name: &str) -> Effect {
    let name = name.trim_start_matches("llvm.");
    EFFECTS.iter().find(|row| matches_any(row.0, name)).map_or(Effect::Acts, |row| row.1)
}

impl Site<'_, '_, '_> {
    /// What the first row that names the root says of it.
    fn row<T: Copy>(&self, rows: &[(&str, T)]) -> Option<T> {
        rows.iter().find(|row| self.is_one_of(row.0)).map(|row| row.1)
    }

    fn is_one_of(&self, names: &str) -> bool {
        matches_any(names, self.name)
    }

    /// A constant integer argument of the root.
    fn literal(&self, index: usize) -> Option<u128> {
        self.input(self.root, index).and_then(|input| self.splat(input))
    }

    /// Declines, naming the first of these arguments that is not constant.
    fn require_constants(&self, indices: &[usize]) -> Option<()> {
        let open = indices.iter().find(|&&index| self.literal_lanes(index).is_none());
        open.map_or(Some(()), |&index| self.decline(["`a` is constant", "`b` is constant", "`c` is constant"][index]))
    }

    /// For an operation that can give any result, given any two operands.
    fn undef_of_undefs(&mut self) -> Option<Change> {
        let [a, b] = self.args()?;
        require!(self, self.is_undef(a), "`a` is undef");
        require!(self, self.is_undef(b), "`b` is undef");
        self.becomes_undef()
    }

    /// The lanes of a constant argument of the root.
    fn literal_lanes(&self, index: usize) -> Option<Lanes> {
        self.input(self.root, index).and_then(|input| self.lanes(input))
    }

    fn becomes_number(&mut self, bits: u128) -> Option<Change> {
        to(self.number(self.ty, bits)?)
    }

    fn becomes_zero(&mut self) -> Option<Change> {
        to(self.zero(self.ty)?)
    }

    fn becomes_undef(&mut self) -> Option<Change> {
        self.module.types.is_value(self.ty).then(|| Change::To(self.undef(self.ty)))
    }

    /// Removes the root, if nothing uses its result.
    fn deleted(&self) -> Option<Change> {
        (self.use_count(self.root.into()) == 0).then_some(Change::Deleted)
    }

    fn format_of(&self, value: Value) -> Option<FloatKind> {
        self.module.types.float_kind(self.type_of(value))
    }

    fn float(&mut self, ty: Type, number: f64) -> Option<Value> {
        self.number(ty, floats::from_f64(self.module.types.float_kind(ty)?, number)?)
    }

    fn class_of(&self, value: Value) -> Option<u32> {
        floats::class(self.format_of(value)?, self.splat(value)?)
    }

    /// Whether the function may flush subnormal operands or results of this format to zero.
    fn flushes(&self, kind: FloatKind) -> bool {
        let read = |key| self.module.attr_string(self.own_attributes(), key);
        let own = if kind == FloatKind::Single { read("denormal-fp-math-f32") } else { None };
        own.or(read("denormal-fp-math")).is_some_and(|mode| mode.split(',').any(|part| part != "ieee"))
            || kind == FloatKind::Single && read("nvptx-f32ftz") == Some("true")
    }
}
