//! Checks an intrinsic's type against its row in the table, and derives the name that the type calls for.
//!
//! A signature is `result <- parameters`. Besides plain types it has:
//!
//! | Notation | Stands for |
//! |---|---|
//! | `int`, `fp`, `pointers` | A scalar or vector of that kind |
//! | `pointer`, `vector`, `intvector`, `fpvector`, `any` | Any such type |
//! | `vector~0` | Any vector with the lanes of overload 0 |
//! | `#0`, `lane#0`, `mask#0` | Overload 0, its lane type, and `i1` in its shape |
//! | `{a,b}` | A struct |
//! | `!i1` | A parameter that must be a literal |
//!
//! The first three rows are *overloads*. They count from 0 in order, and each adds a suffix to the name.

use super::{FloatKind, Intrinsic, Module, Type, TypeKind, Types};
use crate::prelude::*;

/// Pairs each term of a signature with the type in its place.
fn terms(types: &Types, signature: &'static str, function_type: Type) -> Option<Vec<(&'static str, Type)>> {
    let (result, params, variadic) = types.signature(function_type);
    let (result_term, param_terms) = signature.split_once(" <-")?;
    let param_terms: Vec<_> = param_terms.split_whitespace().filter(|&term| term != "...").collect();
    if param_terms.len() != params.len() || variadic != signature.ends_with("...") {
        return None;
    }
    let mut pairs = Vec::new();
    match (result_term.strip_prefix('{'), types.shape(result)) {
        (Some(inner), TypeKind::Struct { fields, .. }) if fields.len() == inner.split(',').count() => {
            pairs.extend(inner.trim_end_matches('}').split(',').zip(fields.iter().copied()));
        }
        (Some(_), _) => return None,
        (None, _) => pairs.push((result_term, result)),
    }
    pairs.extend(param_terms.into_iter().map(|term| term.trim_start_matches('!')).zip(params.iter().copied()));
    Some(pairs)
}

/// Whether `ty` is of the class that `term` names, or `None` if the term is no overload.
fn in_class(types: &Types, term: &str, ty: Type) -> Option<bool> {
    let is_int = types.int_bits(ty).is_some();
    let is_float = types.float_kind(ty).is_some();
    Some(match term {
        "int" => is_int,
        "fp" => is_float,
        "pointers" => types.address_space(ty).is_some(),
        "pointer" => types.is_pointer(ty),
        "vector" | "vector~0" => types.is_vector(ty),
        "intvector" => is_int && types.is_vector(ty),
        "fpvector" => is_float && types.is_vector(ty),
        "any" => true,
        _ => return None,
    })
}

impl Module<'_> {
    /// The name of `intrinsic` at this type, or `None` if the type does not fit its signature.
    pub fn intrinsic_name(&self, intrinsic: Intrinsic, function_type: Type) -> Option<String> {
        let types = &self.types;
        let pairs = terms(types, intrinsic.signature(), function_type)?;
        let overloads = pairs.iter().filter(|(term, ty)| in_class(types, term, *ty).is_some());
        let overloads: Vec<Type> = overloads.map(|pair| pair.1).collect();
        for &(term, ty) in &pairs {
            let model = |index: &str| overloads.get(index.parse::<usize>().ok()?).copied();
            let fits = match term.split_once(['#', '~']) {
                Some(("", index)) => ty == model(index)?,
                Some(("lane", index)) => ty == types.scalar(model(index)?),
                Some(("mask", index)) => types.scalar(ty) == Type::I1 && types.lanes(ty) == types.lanes(model(index)?),
                Some((_, index)) => types.is_vector(ty) && types.scalar(ty) == types.scalar(model(index)?),
                None => in_class(types, term, ty).unwrap_or_else(|| self.show(ty).to_string() == term),
            };
            if !fits {
                return None;
            }
        }
        if !lanes_agree(types, intrinsic, &overloads) {
            return None;
        }
        let mut name = format!("llvm.{intrinsic}");
        for ty in overloads {
            name.push('.');
            self.mangle(ty, &mut name);
        }
        Some(name)
    }

    fn mangle(&self, ty: Type, mut out: &mut String) {
        match &self.types[ty] {
            TypeKind::Float(FloatKind::BFloat) => out.push_str("bf16"),
            TypeKind::Float(FloatKind::DoubleDouble) => out.push_str("ppcf128"),
            TypeKind::Float(kind) => put!(out, "f{}", kind.bits()),
            TypeKind::Pointer(space) => put!(out, "p{space}"),
            TypeKind::Vector { element, lanes, scalable } => {
                put!(out, "{}v{lanes}", if *scalable { "nx" } else { "" });
                self.mangle(*element, out);
            }
            TypeKind::Array { element, len } => {
                put!(out, "a{len}");
                self.mangle(*element, out);
            }
            TypeKind::Struct { fields, .. } => {
                out.push_str("sl_");
                fields.iter().for_each(|&field| self.mangle(field, out));
                out.push('s');
            }
            TypeKind::Named(name) => put!(out, "s_{}s", self.names.text(*name)),
            _ => put!(out, "{}", self.show(ty)),
        }
    }
}

/// The rules between overloads that the notation does not express.
fn lanes_agree(types: &Types, intrinsic: Intrinsic, overloads: &[Type]) -> bool {
    use Intrinsic::*;
    match intrinsic {
        Bswap => types.int_bits(overloads[0]).is_some_and(|bits| bits % 16 == 0),
        SCmp | UCmp if overloads[0] == Type::I1 => false,
        SCmp | UCmp | PtrMask | Ldexp | Frexp | LRound | LLRound | LRint | LLRint | FpToSiSat | FpToUiSat
        | MaskedGather | MaskedScatter => types.lanes(overloads[0]) == types.lanes(overloads[1]),
        Powi | MemCpy | MemMove | MemCpyInline | MemSet | MemSetInline | MemCpyAtomic | MemMoveAtomic
        | MemSetAtomic | LoadRelative | EhReturn | ConvertToFp16 | ConvertFromFp16 | DynamicAreaOffset => {
            !types.is_vector(overloads[overloads.len() - 1])
        }
        ObjectSize => !types.is_vector(overloads[0]),
        _ => true,
    }
}

impl Intrinsic {
    /// Whether the table gives its signature.
    pub fn is_checked(self) -> bool {
        !self.signature().is_empty()
    }

    /// The parameters that must be literals.
    pub fn literal_params(self) -> impl Iterator<Item = usize> {
        let params = self.signature().split_once("<-").map_or("", |parts| parts.1);
        params.split_ascii_whitespace().enumerate().filter(|term| term.1.starts_with('!')).map(|term| term.0)
    }
}
