//! Which operand types each operation takes, and the type that it gives.

use crate::ir::{Access, Constant, Detail, FloatKind, Module, Op, OpFact, RmwOp, Type, TypeKind, Types, Value};
use crate::prelude::*;

/// An instruction other than a call, or a constant expression.
pub struct Operation<'o> {
    pub op: Op,
    pub detail: Detail,
    pub operands: &'o [Value],
    pub types: &'o [Type],
    pub position: u32,
}

impl Operation<'_> {
    /// `written` is the result type, for the operations that spell it out.
    #[inline]
    pub fn result_type(&self, module: &mut Module, written: Type) -> Result<Type> {
        self.try_result_type(module, written).ok_or_else(|| self.error(module, written))
    }

    fn try_result_type(&self, module: &mut Module, written: Type) -> Option<Type> {
        use Op::*;
        let types = &mut module.types;
        let is_int = |types: &Types, ty| types.int_bits(ty).is_some();
        let is_float = |types: &Types, ty| types.float_kind(ty).is_some();
        let only_if = |valid: bool, ty: Type| valid.then_some(ty);
        match (self.op, self.types) {
            (op, &[a, b]) if op.has(OpFact::INTEGER) => only_if(a == b && is_int(types, a), a),
            (op, &[a, b]) if op.is_binary() => only_if(a == b && is_float(types, a), a),
            (op, &[from]) if op.is_cast() => only_if(is_valid_cast(types, op, from, written), written),
            (FNeg, &[a]) => only_if(is_float(types, a), a),
            (Freeze, &[a]) => only_if(types.is_value(a), a),
            (ICmp, &[a, b]) if a == b && (is_int(types, a) || types.address_space(a).is_some()) => {
                Some(types.shaped_like(a, Type::I1))
            }
            (FCmp, &[a, b]) if a == b && is_float(types, a) => Some(types.shaped_like(a, Type::I1)),
            (Select, &[condition, a, b]) => {
                let fits = condition == Type::I1 || condition == types.shaped_like(a, Type::I1);
                only_if(fits && a == b && types.is_value(a) && a != Type::TOKEN, a)
            }
            (ExtractElement, &[vector, index]) => {
                only_if(types.is_vector(vector) && types.is_int(index), types.scalar(vector))
            }
            (InsertElement, &[vector, lane, index]) => {
                only_if(types.is_vector(vector) && types.scalar(vector) == lane && types.is_int(index), vector)
            }
            (ShuffleVector, &[a, b, mask]) if a == b && types.scalar(mask) == Type::I32 => {
                let (lanes, scalable) = types.lanes(a)?;
                let (_, scalable_mask) = types.lanes(mask)?;
                let result = types.shaped_like(mask, types.scalar(a));
                only_if(scalable == scalable_mask && is_valid_mask(module, self.operands[2], lanes), result)
            }
            (ExtractValue, &[whole, _, ..]) => member_at(module, whole, &self.operands[1..]),
            (InsertValue, &[whole, member, _, ..]) => {
                only_if(member_at(module, whole, &self.operands[2..])? == member, whole)
            }
            (GetElementPtr, _) => self.element_pointer(module),
            (Alloca, &[count]) => only_if(types.is_int(count), written),
            (Load, &[pointer]) | (VaArg, &[pointer]) => {
                only_if(types.is_pointer(pointer) && types.is_value(written), written)
            }
            (Store, &[value, pointer]) => only_if(types.is_pointer(pointer) && types.is_value(value), Type::VOID),
            (CmpXchg, &[pointer, old, new]) if types.is_pointer(pointer) && old == new => {
                (types.is_int(old) || types.is_pointer(old)).then(|| types.structure(&[old, Type::I1]))
            }
            (AtomicRmw, &[pointer, value]) if types.is_pointer(pointer) => {
                let Detail::Access(Access { operation: Some(operation), .. }) = self.detail else { return None };
                let exchangeable = operation == RmwOp::Xchg && (is_float(types, value) || types.is_pointer(value));
                only_if(
                    exchangeable || if operation.is_float() { is_float(types, value) } else { types.is_int(value) },
                    value,
                )
            }
            (Phi, _) => only_if(types.is_value(written) && written != Type::TOKEN, written),
            (LandingPad, _) => only_if(
                types.is_value(written) && self.operands.iter().all(|clause| clause.constant().is_some()),
                written,
            ),
            (Br, &[Type::LABEL] | &[Type::I1, Type::LABEL, Type::LABEL]) | (Ret, &[] | &[_]) => Some(Type::VOID),
            (Resume, &[exception]) => only_if(types.is_value(exception), Type::VOID),
            (Switch, &[selector, ref rest @ ..]) => {
                let cases_fit = rest.iter().skip(1).step_by(2).all(|&case| case == selector);
                only_if(types.is_int(selector) && cases_fit, Type::VOID)
            }
            (IndirectBr, &[address, ..]) => only_if(types.is_pointer(address), Type::VOID),
            (Fence | Unreachable | CatchPad | CleanupPad | CatchSwitch | CatchRet | CleanupRet, _) => Some(written),
            _ => None,
        }
    }

    fn element_pointer(&self, module: &mut Module) -> Option<Type> {
        let Detail::Element(mut current) = self.detail else { return None };
        let types = &module.types;
        let base = *self.types.first()?;
        types.address_space(base).filter(|_| types.is_value(current))?;
        let mut shape = base;
        for (step, (&index, &ty)) in self.operands.iter().zip(self.types).enumerate().skip(1) {
            types.int_bits(ty)?;
            if types.is_vector(ty) {
                if types.is_vector(shape) && types.lanes(shape) != types.lanes(ty) {
                    return None;
                }
                shape = ty;
            }
            if step > 1 {
                let field = match types.shape(current) {
                    TypeKind::Struct { .. } if types.scalar(ty) != Type::I32 => return None,
                    TypeKind::Struct { .. } if matches!(types.lanes(ty), Some((_, true))) => return None,
                    TypeKind::Struct { .. } => module.as_uniform_int(index)? as u64,
                    _ => 0,
                };
                current = types.member(current, field)?;
            }
        }
        Some(module.types.shaped_like(shape, module.types.scalar(base)))
    }

    #[cold]
    fn error(&self, module: &Module, written: Type) -> Box<Diagnostic> {
        let op = self.op;
        let types = list(self.types.iter().take(8).map(|&ty| module.show(ty)));
        let error = match op.is_cast() {
            true => Diagnostic::new(
                Code::TypeMismatch,
                format_args!("`{op}` cannot convert {types} to {}", module.show(written)),
            ),
            false => Diagnostic::new(Code::TypeMismatch, format_args!("`{op}` cannot take these operands ({types})")),
        };
        error.at(self.position).help(format_args!("`{op}` {}", requirement(op)))
    }
}

fn requirement(op: Op) -> &'static str {
    use Op::*;
    match op {
        FAdd | FSub | FMul | FDiv | FRem | FNeg | FCmp => "works on floats of one type",
        ICmp => "compares integers or pointers of one type",
        _ if op.is_binary() => "works on integers of one type",
        Trunc | FpTrunc => "narrows each lane, within integers or within floats",
        ZExt | SExt | FpExt => "widens each lane, within integers or within floats",
        BitCast => "keeps the size, and keeps pointers apart from other types and address spaces",
        _ if op.is_cast() => "converts lane by lane, between the kinds of type in its name",
        Select => "takes an i1, or an i1 for each lane, and two values of one type other than token",
        ExtractElement | InsertElement => "takes a vector, any new lane of its lane type, and an integer index",
        ShuffleVector => "takes two vectors of one type, and a constant i32 mask whose entries index their lanes",
        ExtractValue | InsertValue => {
            "takes a struct or array, any new member of the right type, and indices that exist"
        }
        GetElementPtr => "takes a pointer and integer indices; a struct's index is a constant i32 that names a field",
        Alloca => "takes an integer count",
        Load | Store | VaArg => "takes a pointer and the type of a value",
        CmpXchg => "takes a pointer, and two integers or pointers of one type",
        AtomicRmw => "takes a pointer, and an integer or a float as its operation requires",
        Br => "takes a label, or an i1 and two labels",
        Switch => "takes an integer and cases of its type",
        IndirectBr => "takes a pointer",
        LandingPad => "takes constant clauses",
        _ => "takes one ordinary value",
    }
}

fn member_at(module: &Module, whole: Type, indices: &[Value]) -> Option<Type> {
    indices.iter().try_fold(whole, |current, &index| {
        let index = module.as_unsigned(index).filter(|&index| index < module.types.member_count(current))?;
        module.types.member(current, index).filter(|_| module.types.is_aggregate(current))
    })
}

fn is_valid_mask(module: &Module, mask: Value, lanes: u32) -> bool {
    let is_lane = |entry: &Value| match module.as_constant(*entry) {
        Some(Constant::Undef | Constant::Poison) => true,
        _ => module.as_unsigned(*entry).is_some_and(|index| index < 2 * u64::from(lanes)),
    };
    module
        .as_constant(mask)
        .is_some_and(|mask| !matches!(mask, Constant::Expression(_)) && mask.parts().iter().all(is_lane))
}

fn is_valid_cast(types: &Types, op: Op, from: Type, to: Type) -> bool {
    use TypeKind::{Float, Int, Pointer};
    let same_shape = types.lanes(from) == types.lanes(to);
    match (op, &types[types.scalar(from)], &types[types.scalar(to)]) {
        (Op::BitCast, Pointer(a), Pointer(b)) => {
            let lanes = |ty| types.lanes(ty).unwrap_or((1, false));
            a == b && lanes(from) == lanes(to)
        }
        (Op::BitCast, _, _) => total_bits(types, from).is_some() && total_bits(types, from) == total_bits(types, to),
        (Op::Trunc, Int(wide), Int(narrow)) | (Op::ZExt | Op::SExt, Int(narrow), Int(wide)) => {
            same_shape && narrow < wide
        }
        (Op::FpTrunc, Float(wide), Float(narrow)) | (Op::FpExt, Float(narrow), Float(wide)) => {
            same_shape && narrow.bits() < wide.bits()
        }
        (Op::AddrSpaceCast, Pointer(a), Pointer(b)) => same_shape && a != b,
        (Op::FpToUi | Op::FpToSi, Float(_), Int(_))
        | (Op::UiToFp | Op::SiToFp, Int(_), Float(_))
        | (Op::PtrToInt | Op::PtrToAddr, Pointer(_), Int(_))
        | (Op::IntToPtr, Int(_), Pointer(_)) => same_shape,
        _ => false,
    }
}

/// The width of a type that `bitcast` takes, and whether that scales. It needs no data layout.
fn total_bits(types: &Types, ty: Type) -> Option<(u64, bool)> {
    let (lanes, scalable) = types.lanes(ty).unwrap_or((1, false));
    let amx = (types[ty] == TypeKind::Amx).then_some(8192);
    let lane_bits = types.int_bits(ty).or(types.float_kind(ty).map(FloatKind::bits)).or(amx)?;
    Some((u64::from(lanes) * u64::from(lane_bits), scalable))
}
