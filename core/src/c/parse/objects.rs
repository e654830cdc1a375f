//! The operators that name an object or change one: `*`, `&`, `[]`, `.`, `->` and the assignments.

use super::Parser;
use crate::c::operator::Operator;
use crate::c::token::{Punct, Token};
use crate::c::tree::{ExprId, ExprKind, Why};
use crate::c::types::{Qualifiers, Ty, TypeKind};
use crate::prelude::*;
use crate::support::Align;
use crate::support::spelling::nearest;

impl Parser<'_> {
    pub(super) fn is_lvalue(&self, mut id: ExprId) -> bool {
        use ExprKind::*;
        while let Member(record, _) = self.unit[id].kind {
            id = record;
        }
        matches!(self.unit[id].kind, String(_) | Local(_) | Global(_) | Deref(_) | Literal(..))
    }

    pub(super) fn declared_align(&self, id: ExprId) -> Option<Align> {
        match self.unit[id].kind {
            ExprKind::Local(local) => self.unit.locals[local].align,
            ExprKind::Global(symbol) => self.unit.symbols[symbol].attributes.align,
            _ => self.unit.field(id).map(|field| field.align),
        }
    }

    pub(super) fn dereference(&mut self, pointer: ExprId, position: u32) -> Result<ExprId> {
        let pointer = self.value_of(pointer)?;
        let Some(ty) = self.types().pointee(self.ty(pointer)) else {
            bail!(TypeMismatch, position, "`*` needs a pointer, but this is `{}`", self.show(self.ty(pointer)));
        };
        Ok(self.node(ExprKind::Deref(pointer), ty, position))
    }

    pub(super) fn address_of(&mut self, object: ExprId, position: u32) -> Result<ExprId> {
        ensure!(
            self.is_lvalue(object),
            TypeMismatch,
            position,
            "`&` needs a variable or another object, not a plain value"
        );
        let is_bit_field = self.unit.field(object).is_some_and(|field| field.bits.is_some());
        ensure!(!is_bit_field, TypeMismatch, position, "a bit-field has no address");
        let ty = self.unit.types.pointer_to(self.ty(object));
        if self.types().extent(ty).0 > crate::c::MAX_NESTING {
            return Err(super::too_deep(position));
        }
        Ok(self.node(ExprKind::Address(object), ty, position))
    }

    pub(super) fn subscript(&mut self, array: ExprId, index: ExprId, position: u32) -> Result<ExprId> {
        let array = self.value_of(array)?;
        let [array_type, index_type] = [array, index].map(|id| self.ty(id));
        let types = self.types();
        let has_pointer = types.is_pointer(array_type) || types.is_pointer(index_type);
        ensure!(
            has_pointer,
            TypeMismatch,
            position,
            "`[]` needs an array or a pointer, but this is `{}`",
            self.show(array_type)
        );
        let has_integer = types.is_integer(array_type) || types.is_integer(index_type);
        ensure!(
            has_integer,
            TypeMismatch,
            position,
            "an index must be a whole number, not `{}`",
            self.show(index_type)
        );
        let element = self.operation(Operator::Add, array, index, position)?;
        self.dereference(element, position)
    }

    /// The index of a member, after those of the anonymous structs and unions around it.
    pub(super) fn member_path(&self, whole: Ty, name: Token) -> Result<SmallVec<[u32; 2]>> {
        let Some(mut layout) = self.types().layout(whole) else {
            self.require_complete(whole, name.position, "this")?;
            bail!(
                TypeMismatch,
                name.position,
                "`{}` is not a struct or a union, so it has no members",
                self.show(whole)
            );
        };
        let mut path = SmallVec::new();
        while let Some(&index) = layout.names.get(&name.name) {
            path.push(index);
            let field = &layout.fields[index as usize];
            match self.types().layout(field.ty).filter(|_| field.name.is_none()) {
                Some(inner) => layout = inner,
                None => return Ok(path),
            }
        }
        let typed = self.name(name.name);
        let text = if self.doubtful.contains(&name.name) {
            String::new()
        } else {
            format!("`{}` has no member `{typed}`", self.show(whole))
        };
        let error = Diagnostic::new(Code::Undefined, text).at(name.position);
        let members = || layout.fields.iter().filter_map(|field| field.name).map(|name| self.name(name));
        Err(match nearest(&typed, members()) {
            Some(meant) => error.help(format_args!("did you mean `{meant}`?")),
            None if members().next().is_none() => error,
            None => error.help(format_args!("it has: {}", list(members()))),
        })
    }

    pub(super) fn member(&mut self, mut whole: ExprId, name: Token, operator: Token) -> Result<ExprId> {
        let ty = self.ty(whole);
        let wrong = |what: &str, other: &str| {
            let error =
                Diagnostic::new(Code::TypeMismatch, format_args!("this is `{}`, which is {what}", self.show(ty)));
            Err(error.at(operator.position).help(format_args!("use `{other}` to reach its member")))
        };
        if operator.is(Punct::Arrow) {
            if self.types().record(ty).is_some() {
                return wrong("not a pointer", ".");
            }
            let is_pointer = self.types().is_pointer(ty) || self.types().is_array(ty);
            ensure!(
                is_pointer,
                TypeMismatch,
                operator.position,
                "`->` needs a pointer to a struct, but this is `{}`",
                self.show(ty)
            );
            whole = self.dereference(whole, operator.position)?;
        } else if self.types().pointee(ty).is_some_and(|pointee| self.types().record(pointee).is_some()) {
            return wrong("a pointer", "->");
        }
        for index in self.member_path(self.ty(whole), name)? {
            let outer = self.ty(whole);
            let inherited = outer.qualifiers & (Qualifiers::CONST | Qualifiers::VOLATILE | Qualifiers::MAY_ALIAS);
            let ty = self.unit.types.qualified(self.types().fields(outer)[index as usize].ty, inherited);
            whole = self.node(ExprKind::Member(whole, index), ty, name.position);
        }
        Ok(whole)
    }

    fn require_changeable(&self, target: ExprId, position: u32) -> Result {
        let ty = self.ty(target);
        let error = |text: &str| Diagnostic::new(Code::TypeMismatch, text).at(position);
        if self.types().is_array(ty) {
            return Err(error("an array cannot be assigned as a whole")
                .help("copy its elements, with a loop, `memcpy` or `strcpy`"));
        }
        if !self.is_lvalue(target) || matches!(self.types().kind(ty), TypeKind::Function(_)) {
            return Err(error("this is a plain value, not a variable, so it cannot be changed"));
        }
        if ty.has(Qualifiers::CONST) || self.types().layout(ty).is_some_and(|layout| layout.has_const_member) {
            let what = if ty.has(Qualifiers::CONST) { "is `const`" } else { "has a `const` member" };
            return Err(match self.unit[target].kind {
                ExprKind::Local(local) if let Some(name) = self.unit.locals[local].name => {
                    error(&format!("`{}` {what}, so it cannot be changed", self.name(name)))
                        .also(self.unit.locals[local].position, "declared")
                }
                _ => error(&format!("this {what}, so it cannot be changed")),
            });
        }
        self.require_complete(ty, position, "this object")
    }

    pub(super) fn assign(&mut self, target: ExprId, value: ExprId, position: u32) -> Result<ExprId> {
        self.require_changeable(target, position)?;
        let ty = self.ty(target).bare();
        let value = self.assigned(value, ty, Why::Assignment)?;
        Ok(self.node(ExprKind::Assign(target, value), ty, position))
    }

    /// `++` or `--`.
    pub(super) fn step(&mut self, token: Token, target: ExprId, gives_old: bool) -> Result<ExprId> {
        let operator = if token.is(Punct::PlusPlus) { Operator::Add } else { Operator::Subtract };
        let one = self.integer(1, Ty::INT, token.position);
        self.update(operator, target, one, gives_old, token.position)
    }

    pub(super) fn update(
        &mut self,
        operator: Operator,
        target: ExprId,
        operand: ExprId,
        gives_old: bool,
        position: u32,
    ) -> Result<ExprId> {
        self.require_changeable(target, position)?;
        let ty = self.ty(target).bare();
        let old = self.node(ExprKind::Held, ty, position);
        let promoted = self.promoted_type(target);
        let old = self.convert(old, promoted, Why::Promotion);
        let right = match self.unit.truth(operand) {
            Some(_) => operand,
            None => {
                let right = self.node(ExprKind::Operand, self.ty(operand), position);
                self.convert(right, self.promoted_type(operand), Why::Promotion)
            }
        };
        let value = self.operation(operator, old, right, position)?;
        let value = self.assigned(value, ty, Why::Assignment)?;
        Ok(self.node(ExprKind::Update { target, operand, value, gives_old }, ty, position))
    }
}
