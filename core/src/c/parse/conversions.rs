//! The conversions that C inserts, and casts. A constant is converted at once.

use super::Parser;
use crate::c::operator::wrap;
use crate::c::real::Real;
use crate::c::tree::{Entry, Expr, ExprId, ExprKind, Why, Wide};
use crate::c::types::{Qualifiers, Ty, TypeKind};
use crate::prelude::*;

impl Parser<'_> {
    /// What an operand becomes where its value is needed (C17 6.3.2.1).
    pub(super) fn value_of(&mut self, id: ExprId) -> Result<ExprId> {
        let Expr { kind, ty, position, .. } = self.unit[id];
        let (kind, ty) = match self.types().kind(ty) {
            TypeKind::Array(element, _) => (ExprKind::Decay(id), self.unit.types.pointer_to(element)),
            TypeKind::Function(_) => (ExprKind::Decay(id), self.unit.types.pointer_to(ty)),
            _ if !self.is_lvalue(id) && !matches!(kind, ExprKind::Member(..)) => return Ok(id),
            _ if self.wants_constant
                && let Some(known) = self.known_value(id) =>
            {
                (known, ty.bare())
            }
            TypeKind::Record(_) | TypeKind::Refused(_) => {
                self.require_complete(ty, position, "this value")?;
                (ExprKind::Load(id), ty.bare())
            }
            _ => (ExprKind::Load(id), ty.bare()),
        };
        let value = self.node(kind, ty, position);
        self.unit.exprs[value].tokens = self.unit[id].tokens;
        Ok(value)
    }

    fn known_value(&self, object: ExprId) -> Option<ExprKind> {
        let constant = match self.unit[object].kind {
            ExprKind::Local(local) => self.unit.locals[local].constant,
            ExprKind::Global(symbol) if !self.unit.symbols[symbol].is(crate::c::tree::Traits::WEAK) => {
                self.constant_of(self.ty(object), self.unit.symbols[symbol].initializer?)
            }
            _ => None,
        };
        Some(self.unit[constant?].kind)
    }

    pub(super) fn require_scalar(&self, id: ExprId, what: &str) -> Result<ExprId> {
        let Expr { ty, position, .. } = self.unit[id];
        ensure!(
            self.types().is_scalar(ty),
            TypeMismatch,
            position,
            "{what} must be a number or a pointer, not `{}`",
            self.show(ty)
        );
        Ok(id)
    }

    /// Between two scalars, or to `void`.
    pub(super) fn convert(&mut self, id: ExprId, to: Ty, why: Why) -> ExprId {
        let Expr { ty: from, position, tokens, .. } = self.unit[id];
        if from.is(to) && why != Why::Cast {
            return id;
        }
        let kind = self.converted_constant(id, to).unwrap_or(ExprKind::Convert(id, why));
        let converted = self.node(kind, to.bare(), position);
        self.unit.exprs[converted].tokens = tokens;
        converted
    }

    fn converted_constant(&self, id: ExprId, to: Ty) -> Option<ExprKind> {
        let types = self.types();
        let Expr { kind, ty: from, .. } = self.unit[id];
        need(types.is_scalar(to))?;
        if to.is(Ty::BOOL) {
            return self.constant_truth(id).map(|truth| ExprKind::Int(Wide(truth.into())));
        }
        let integer = |value| ExprKind::Int(Wide(wrap(value, types.bits(to), types.is_signed(to))));
        Some(match (kind, types.float_format(to)) {
            (ExprKind::Int(value), Some(format)) => {
                ExprKind::Float(Real::from_integer(value.0, types.is_signed(from), format))
            }
            (ExprKind::Int(value), None) => integer(value.0),
            (ExprKind::Float(value), Some(format)) => ExprKind::Float(value.rounded(format)),
            (ExprKind::Float(value), None) => integer(value.to_integer(types.bits(to), types.is_signed(to))),
            // The old way to write `offsetof`.
            _ if types.is_pointer(from) => {
                integer(self.unit.constant_address(id).filter(|address| address.base.is_none())?.offset.into())
            }
            _ => return None,
        })
    }

    /// An address is never null, unless a later declaration makes its symbol weak; so it counts only where it must.
    pub(super) fn constant_truth(&self, id: ExprId) -> Option<bool> {
        let is_address = || match self.unit.constant_address(id)?.base? {
            crate::c::address::Base::Symbol(symbol) if self.unit.symbols[symbol].is(crate::c::tree::Traits::WEAK) => {
                None
            }
            _ => Some(true),
        };
        self.unit
            .truth(id)
            .or_else(|| if self.wants_constant && self.types().is_pointer(self.ty(id)) { is_address() } else { None })
    }

    /// A narrow bit-field becomes an `int` whatever its type.
    pub(super) fn promoted_type(&self, id: ExprId) -> Ty {
        use ExprKind::*;
        let ty = self.ty(id);
        let mut source = id;
        while let Load(inner) | Assign(inner, _) | Comma(_, inner) | Update { target: inner, gives_old: false, .. } =
            self.unit[source].kind
        {
            source = inner;
        }
        match self.unit.field(source).and_then(|field| field.bits) {
            Some(bits) if bits.width < 32 || (bits.width == 32 && self.types().is_signed(ty)) => Ty::INT,
            Some(bits) if bits.width == 32 => Ty::int(crate::c::types::Int::UnsignedInt),
            _ => self.types().promoted(ty),
        }
    }

    pub(super) fn promote(&mut self, id: ExprId) -> ExprId {
        self.convert(id, self.promoted_type(id), Why::Promotion)
    }

    /// The usual arithmetic conversions (C17 6.3.1.8).
    pub(super) fn balance(&mut self, left: ExprId, right: ExprId) -> [ExprId; 2] {
        let types = self.types();
        let [a, b] = [left, right].map(|id| self.promoted_type(id));
        let common = match (types.kind(a), types.kind(b)) {
            (TypeKind::Int(x), TypeKind::Int(y)) => {
                let (high, low) = if x.rank() >= y.rank() { (x, y) } else { (y, x) };
                let holds_both = types.is_signed(Ty::int(low)) || high.bits(types.platform) > low.bits(types.platform);
                Ty::int(if holds_both { high } else { high.unsigned() })
            }
            (TypeKind::Float(x), TypeKind::Float(y)) if x.rank() < y.rank() => b,
            (TypeKind::Float(_), _) => a,
            _ => b,
        };
        [left, right].map(|id| {
            let why = if self.promoted_type(id).is(common) { Why::Promotion } else { Why::Balance };
            self.convert(id, common, why)
        })
    }

    pub(super) fn is_null(&self, id: ExprId) -> bool {
        let ty = self.ty(id);
        self.unit.as_integer(id) == Some(0)
            && (self.types().is_integer(ty) || self.types().pointee(ty) == Some(Ty::VOID))
    }

    /// Converts as an assignment does (C17 6.5.16.1).
    pub(super) fn assigned(&mut self, id: ExprId, to: Ty, why: Why) -> Result<ExprId> {
        let Expr { ty: from, position, .. } = self.unit[id];
        let types = self.types();
        let complaint = |code, what: &str| {
            let needed = match why {
                Why::Argument => "the parameter is",
                Why::Return => "the function returns",
                _ => "it is stored in",
            };
            let text = format!("this is `{}`, but {needed} `{}`{what}", self.show(from), self.show(to.bare()));
            Diagnostic::new(code, text).at(position)
        };
        match (types.kind(from), types.kind(to)) {
            _ if from.is(to) || (types.is_arithmetic(from) && types.is_arithmetic(to)) => {}
            (_, TypeKind::Pointer(_)) if self.is_null(id) => {}
            (TypeKind::Pointer(_), _) if to.is(Ty::BOOL) => {}
            (TypeKind::Pointer(source), TypeKind::Pointer(target)) => {
                let unsigned = |ty| types.as_int(ty).map(|int| int.unsigned());
                let differs_in_sign = unsigned(source).is_some() && unsigned(source) == unsigned(target);
                let lost = types.innermost(source).qualifiers - types.innermost(target).qualifiers;
                if !(source.is(Ty::VOID) || target.is(Ty::VOID) || differs_in_sign || types.are_alike(source, target)) {
                    self.warn(complaint(Code::Suspect, ", which points to another type"));
                } else if lost.contains(Qualifiers::CONST) {
                    self.warn(complaint(Code::Suspect, ", which drops the `const`"));
                }
            }
            (TypeKind::Pointer(_), _) if types.is_integer(to) => {
                let help = match self.unit[id].kind {
                    ExprKind::Decay(string) if matches!(self.unit[string].kind, ExprKind::String(_)) => {
                        "a string is kept in a `char *` or an array, and one character goes between single quotes"
                    }
                    _ => "`*` reads what a pointer points to, and a cast gives the address as a number",
                };
                self.tolerate_if_old(complaint(Code::TypeMismatch, "").help(help))?;
            }
            (_, TypeKind::Pointer(_)) if types.is_integer(from) => {
                self.tolerate_if_old(complaint(Code::TypeMismatch, "").help("`&` gives a variable's address"))?;
            }
            (_, TypeKind::Record(record)) if why == Why::Argument && types.records[record].is_transparent => {
                let Some(first) = types.fields(to).first().map(|field| field.ty) else {
                    return Err(complaint(Code::TypeMismatch, ""));
                };
                let is_member = types.fields(to).iter().any(|field| types.are_alike(field.ty, from));
                let value = if is_member { id } else { self.assigned(id, first, why)? };
                return Ok(self.union_of(value, to));
            }
            _ => return Err(complaint(Code::TypeMismatch, "")),
        }
        Ok(self.convert(id, to, why))
    }

    /// A union that holds this value.
    fn union_of(&mut self, value: ExprId, union: Ty) -> ExprId {
        let Expr { ty, position, .. } = self.unit[value];
        let local = self.add_local(None, union.bare(), position);
        let initializer = self.unit.initializers.push(Box::new([Entry { offset: 0, ty, bits: None, value }]));
        let literal = self.node(ExprKind::Literal(local, initializer), union.bare(), position);
        self.node(ExprKind::Load(literal), union.bare(), position)
    }

    pub(super) fn cast(&mut self, id: ExprId, to: Ty, position: u32) -> Result<ExprId> {
        let from = self.ty(id);
        let types = self.types();
        let mixes = |a, b| types.is_pointer(a) && types.is_floating(b);
        if to.is(Ty::VOID) || (types.is_scalar(from) && types.is_scalar(to) && !mixes(from, to) && !mixes(to, from)) {
            let cast = self.convert(id, to, Why::Cast);
            self.unit.exprs[cast].position = position;
            return Ok(cast);
        }
        match types.record(to) {
            Some(_) if from.is(to) => Ok(id),
            Some(record) if record.is_union && types.fields(to).iter().any(|field| types.are_alike(field.ty, from)) => {
                Ok(self.union_of(id, to))
            }
            _ => {
                self.require_complete(to, position, "this cast")?;
                bail!(TypeMismatch, position, "`{}` cannot be cast to `{}`", self.show(from), self.show(to))
            }
        }
    }
}
