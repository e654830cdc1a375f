//! Calls: the IR type that a C signature has on the platform, and moving aggregates in and out of their pieces.

use super::Lowerer;
use super::places::Place;
use crate::c::passing::{Call, Passing, Piece};
use crate::c::tree::{ExprId, ExprKind, Traits};
use crate::c::types::{Float, Ty};
use crate::ir::{Attr, AttrSet, Attribute, CallAttrs, Op, Type, Value};
use crate::prelude::*;
use crate::support::Align;
use alloc::rc::Rc;

/// The result, the arguments, and how many of those are named if the function is variadic.
pub type PlanKey = (Ty, SmallVec<[Ty; 4]>, Option<usize>);

pub struct Plan {
    pub result: Passing,
    pub params: Vec<Passing>,
    pub ty: Type,
    pub attrs: CallAttrs,
}

impl Lowerer<'_, '_> {
    pub(super) fn plan(&mut self, result: Ty, arguments: &[Ty], named: Option<usize>) -> Rc<Plan> {
        let key = (result, arguments.into(), named);
        self.plans.get(&key).cloned().unwrap_or_else(|| {
            let plan = Rc::new(self.new_plan(result, arguments, named));
            self.plans.insert(key, plan.clone());
            plan
        })
    }

    fn new_plan(&mut self, result: Ty, arguments: &[Ty], named: Option<usize>) -> Plan {
        let types = &self.unit.types;
        let mut call = Call::new(named.is_some());
        let result_passing = call.result(types, result);
        let mut attrs = CallAttrs::default();
        let mut params = Vec::new();
        let result_type = match &result_passing {
            Passing::Direct => {
                attrs.result = self.attribute_set(self.extension(result));
                self.passed_type(result)
            }
            Passing::Pieces(pieces) => match pieces.iter().map(|&piece| self.piece_type(piece)).collect::<Vec<_>>()[..]
            {
                [] => Type::VOID,
                [only] => only,
                ref several => self.module.types.structure(several),
            },
            Passing::OnStack(_) | Passing::Reference => {
                params.push((Type::PTR, self.object_attributes(Attr::SRet, result, types.align(result))));
                Type::VOID
            }
        };
        let mut named_count = params.len();
        let mut passings = Vec::new();
        for (index, &argument) in arguments.iter().enumerate() {
            call.is_unnamed = named.is_some_and(|named| index >= named);
            let passing = call.argument(types, argument);
            self.add_params(argument, &passing, &mut params);
            passings.push(passing);
            if !call.is_unnamed {
                named_count = params.len();
            }
        }
        attrs.params = params.iter().map(|param| param.1).collect();
        let named_types: Vec<Type> = params[..named_count].iter().map(|param| param.0).collect();
        Plan {
            result: result_passing,
            params: passings,
            ty: self.module.types.function(result_type, &named_types, named.is_some()),
            attrs,
        }
    }

    fn add_params(&mut self, ty: Ty, passing: &Passing, params: &mut Vec<(Type, AttrSet)>) {
        match *passing {
            Passing::Direct => params.push((
                self.passed_type(ty),
                self.attribute_set([Attr::NoUndef].into_iter().chain(self.extension(ty))),
            )),
            Passing::Reference => params.push((Type::PTR, self.attribute_set([Attr::NoUndef]))),
            Passing::OnStack(align) => params.push((Type::PTR, self.object_attributes(Attr::ByVal, ty, align))),
            Passing::Pieces(ref pieces) => {
                for &piece in pieces {
                    let aligned = piece.stack_align.map(|align| Attribute::Number(Attr::AlignStack, align.bytes()));
                    params.push((self.piece_type(piece), self.module.attr_sets.intern_slice(aligned.as_slice())));
                }
            }
        }
    }

    /// The type as which a scalar crosses a call.
    pub(super) fn passed_type(&mut self, ty: Ty) -> Type {
        let is_wide = self.unit.types.is_integer(ty) && self.unit.types.bits(ty) == 128;
        self.value_type(if is_wide && self.config.platform.passes_int128_as_float {
            Ty::float(Float::Float128)
        } else {
            ty
        })
    }

    pub(super) fn as_passed(&mut self, id: ExprId) -> Value {
        let value = self.value(id);
        let ty = self.passed_type(self.ty(id));
        self.recast(value, ty)
    }

    pub(super) fn received(&mut self, value: Value, ty: Ty) -> Value {
        let ty = self.value_type(ty);
        self.recast(value, ty)
    }

    fn recast(&mut self, value: Value, to: Type) -> Value {
        let is_same = !self.config.platform.passes_int128_as_float || self.type_of(value) == to;
        if is_same { value } else { self.plain(Op::BitCast, to, &[value]) }
    }

    fn extension(&self, ty: Ty) -> Option<Attr> {
        let types = &self.unit.types;
        if self.config.platform.extends_words && types.is_integer(ty) && types.bits(ty) == 32 {
            return Some(Attr::SignExt);
        }
        need(
            (self.config.platform.extends_narrow || ty.is(Ty::BOOL) && self.config.platform.has_microsoft_bits)
                && types.is_integer(ty)
                && types.bits(ty) < 32,
        )?;
        Some(if types.is_signed(ty) { Attr::SignExt } else { Attr::ZeroExt })
    }

    fn object_attributes(&mut self, kind: Attr, ty: Ty, align: Align) -> AttrSet {
        let attributes = [Attribute::Type(kind, self.memory_type(ty)), Attribute::Number(Attr::Align, align.bytes())];
        self.module.attr_sets.intern_slice(&attributes)
    }

    /// Room for all of the pieces, if they reach past the end of the object.
    fn overhang(&mut self, place: Place, pieces: &[Piece]) -> Option<Place> {
        let last = *pieces.last()?;
        let ty = self.piece_type(last);
        let layout = self.module.types.layout(ty);
        let end = last.offset + if last.count.is_some() { layout.size } else { layout.bits.div_ceil(8) };
        need(end > self.size(place.ty))?;
        let bytes = self.array_type(Type::I8, end);
        let align = place.align.max(Align::of(8));
        let name = self.local_name(super::builder::Naming::Stem("parts"), "");
        Some(Place::new(self.alloca(bytes, align, name), place.ty.bare(), align))
    }

    /// Reads an aggregate as its pieces.
    pub(super) fn gather(&mut self, mut place: Place, pieces: &[Piece]) -> SmallVec<[Value; 2]> {
        if let Some(room) = self.overhang(place, pieces) {
            self.copy(room, place, self.size(place.ty));
            place = room;
        }
        let read = |&piece: &Piece| {
            let ty = self.piece_type(piece);
            let address = self.bytes_past(place.address, piece.offset);
            let value =
                self.load_raw(if ty == Type::I1 { Type::I8 } else { ty }, address, place.align.offset_by(piece.offset));
            if ty == Type::I1 { self.resize(value, ty, false) } else { value }
        };
        pieces.iter().map(read).collect()
    }

    /// Writes an aggregate from its pieces.
    pub(super) fn scatter(&mut self, place: Place, pieces: &[Piece], values: &[Value]) {
        let room = self.overhang(place, pieces);
        let target = room.unwrap_or(place);
        for (piece, &value) in pieces.iter().zip(values) {
            let value = if self.type_of(value) == Type::I1 { self.resize(value, Type::I8, false) } else { value };
            let address = self.bytes_past(target.address, piece.offset);
            self.store_raw(value, address, target.align.offset_by(piece.offset));
        }
        if let Some(room) = room {
            self.copy(place, room, self.size(place.ty));
        }
    }

    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, arguments: &[ExprId]) -> Value {
        let unit = self.unit;
        let result = self.ty(id);
        let symbol = match unit[callee].kind {
            ExprKind::Decay(function) if let ExprKind::Global(symbol) = unit[function].kind => Some(symbol),
            _ => None,
        };
        let named = unit.types.pointee(self.ty(callee)).and_then(|function| unit.types.signature(function)).and_then(
            |signature| {
                let may_be_variadic =
                    self.config.platform.suspects_variadic && !symbol.is_some_and(|symbol| self.is_defined(symbol));
                if signature.has_prototype {
                    signature.is_variadic.then_some(signature.params.len())
                } else {
                    may_be_variadic.then_some(arguments.len())
                }
            },
        );
        let argument_types: SmallVec<[Ty; 4]> = arguments.iter().map(|&argument| self.ty(argument).bare()).collect();
        let plan = self.plan(result, &argument_types, named);
        let mut operands: SmallVec<[Value; 8]> = smallvec![match symbol.filter(|_| self.f.current.is_some()) {
            Some(symbol) => {
                let global = self.global(symbol, Some(plan.ty));
                self.module.globals[global].address
            }
            None => self.value(callee),
        }];
        self.at(id);
        let room = unit.types.is_aggregate(result).then(|| self.temporary(result, Align::ONE));
        operands.extend(room.filter(|_| plan.result == Passing::Reference).map(|room| room.address));
        for (&argument, passing) in arguments.iter().zip(&plan.params) {
            self.pass(argument, passing, &mut operands);
        }
        self.at(id);
        let value = self.emit_call(plan.ty, plan.attrs.clone(), &operands);
        self.named(value, "call");
        if symbol.is_some_and(|symbol| unit.symbols[symbol].is(Traits::NO_RETURN)) {
            self.plain(Op::Unreachable, Type::VOID, &[]);
        }
        let Some(room) = room else { return self.received(value, result) };
        if let Passing::Pieces(pieces) = &plan.result {
            let part = |index| if pieces.len() == 1 { value } else { self.extract(value, index) };
            let values: Vec<Value> = (0..pieces.len() as u64).map(part).collect();
            self.scatter(room, pieces, &values);
        }
        room.address
    }

    fn pass(&mut self, argument: ExprId, passing: &Passing, operands: &mut SmallVec<[Value; 8]>) {
        if *passing == Passing::Direct {
            return operands.push(self.as_passed(argument));
        }
        let place = self.place(argument);
        self.at(argument);
        match *passing {
            Passing::Pieces(ref pieces) => operands.extend(self.gather(place, pieces)),
            Passing::OnStack(align) if place.align >= align && place.volatility().is_empty() => {
                operands.push(place.address)
            }
            Passing::OnStack(align) => operands.push(self.copied(place, align).address),
            _ => operands.push(self.copied(place, Align::ONE).address),
        }
    }
}
