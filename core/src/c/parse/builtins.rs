//! GNU's `__builtin_` functions. Those that C can express are macros in `include/prelude.h`, and any other that names
//! a function of the C library is a call of it.

use super::Parser;
use super::scopes::{Meaning, Space};
use crate::c::library;
use crate::c::operator::Operator;
use crate::c::real::Real;
use crate::c::token::{Punct, Token};
use crate::c::tree::{Builtin, ExprId, ExprKind, SymbolId, Traits, Why};
use crate::c::types::{Float, Int, Ty, TypeKind};
use crate::ir::Intrinsic;
use crate::prelude::*;

#[derive(Clone, Copy)]
enum Action {
    /// Its arguments are converted as the prototype says. `T` stands for the type that the name's suffix picks.
    Typed(&'static str, Builtin),
    /// The same, for an intrinsic that counts bits, with a `false` to add if 0 needs one.
    Counts(Intrinsic, bool),
    Constant(Real),
    Expect,
    FirstArgument,
    ClassTest,
    Prefetch,
    ObjectSize,
    IsConstant,
    ClassifyType,
    ChooseExpression,
    TypesCompatible,
    OffsetOf,
    List(Intrinsic),
    ListArgument,
    Overflow(Operator),
    SignBit,
    Refused,
}

/// The endings that a name may have, each with the type that it picks.
type Suffixes = &'static [(&'static str, &'static str)];
const PLAIN: Suffixes = &[("", "")];
const FLOATS: Suffixes = &[("", "double"), ("f", "float"), ("l", "long double")];
const UNSIGNED: Suffixes = &[("", "unsigned"), ("l", "unsigned long"), ("ll", "unsigned long long")];
const WIDTHS: Suffixes =
    &[("8", "unsigned char"), ("16", "unsigned short"), ("32", "unsigned"), ("64", "unsigned long long")];

const fn intrinsic(prototype: &'static str, intrinsic: Intrinsic) -> Action {
    Action::Typed(prototype, Builtin::Intrinsic(intrinsic))
}

/// The C library has functions of these names, and a call of one is expanded too.
#[rustfmt::skip]
const IN_LIBRARY: &[(&str, Suffixes, Action)] = &[
    ("memcpy", PLAIN, Action::Typed("void *(void *, const void *, size_t)", Builtin::Memory(Intrinsic::MemCpy))),
    ("memmove", PLAIN, Action::Typed("void *(void *, const void *, size_t)", Builtin::Memory(Intrinsic::MemMove))),
    ("memset", PLAIN, Action::Typed("void *(void *, int, size_t)", Builtin::Memory(Intrinsic::MemSet))),
    ("alloca", PLAIN, Action::Typed("void *(size_t)", Builtin::Alloca)),
    ("abs", PLAIN, intrinsic("int (int)", Intrinsic::Abs)),
    ("labs", PLAIN, intrinsic("long (long)", Intrinsic::Abs)),
    ("llabs", PLAIN, intrinsic("long long (long long)", Intrinsic::Abs)),
    ("fabs", FLOATS, intrinsic("T (T)", Intrinsic::Fabs)),
    ("copysign", FLOATS, intrinsic("T (T, T)", Intrinsic::CopySign)),
];

#[rustfmt::skip]
const BUILTINS: &[(&str, Suffixes, Action)] = &[
    ("clz", UNSIGNED, Action::Counts(Intrinsic::Ctlz, true)),
    ("ctz", UNSIGNED, Action::Counts(Intrinsic::Cttz, true)),
    ("popcount", UNSIGNED, Action::Counts(Intrinsic::Ctpop, false)),
    ("bswap", WIDTHS.split_at(1).1, intrinsic("T (T)", Intrinsic::Bswap)),
    ("bitreverse", WIDTHS, intrinsic("T (T)", Intrinsic::BitReverse)),
    ("trap", PLAIN, intrinsic("void (void)", Intrinsic::Trap)),
    ("return_address", PLAIN, intrinsic("void *(unsigned)", Intrinsic::ReturnAddress)),
    ("thread_pointer", PLAIN, intrinsic("void *(void)", Intrinsic::ThreadPointer)),
    ("frame_address", PLAIN, intrinsic("void *(unsigned)", Intrinsic::FrameAddress)),
    ("__clear_cache", PLAIN, intrinsic("void (void *, void *)", Intrinsic::ClearCache)),
    ("unreachable", PLAIN, Action::Typed("void (void)", Builtin::Unreachable)),
    ("inf", FLOATS, Action::Constant(Real::INFINITY)),
    ("huge_val", FLOATS, Action::Constant(Real::INFINITY)),
    ("nan", FLOATS, Action::Constant(Real::NAN)),
    ("signbit", FLOATS, Action::SignBit),
    ("isfpclass", PLAIN, Action::ClassTest),
    ("expect", &[("", ""), ("_with_probability", "")], Action::Expect),
    ("assume_aligned", PLAIN, Action::FirstArgument),
    ("extract_return_addr", PLAIN, Action::FirstArgument),
    ("prefetch", PLAIN, Action::Prefetch),
    ("object_size", PLAIN, Action::ObjectSize),
    ("constant_p", PLAIN, Action::IsConstant),
    ("classify_type", PLAIN, Action::ClassifyType),
    ("choose_expr", PLAIN, Action::ChooseExpression),
    ("types_compatible_p", PLAIN, Action::TypesCompatible),
    ("offsetof", PLAIN, Action::OffsetOf),
    ("va_start", PLAIN, Action::List(Intrinsic::VaStart)),
    ("va_end", PLAIN, Action::List(Intrinsic::VaEnd)),
    ("va_copy", PLAIN, Action::List(Intrinsic::VaCopy)),
    ("va_arg", PLAIN, Action::ListArgument),
    ("add_overflow", PLAIN, Action::Overflow(Operator::Add)),
    ("sub_overflow", PLAIN, Action::Overflow(Operator::Subtract)),
    ("mul_overflow", PLAIN, Action::Overflow(Operator::Multiply)),
    ("va_arg_pack", &[("", ""), ("_len", "")], Action::Refused),
    ("setjmp", PLAIN, Action::Refused),
    ("longjmp", PLAIN, Action::Refused),
];

/// The action, and what `T` stands for.
fn find(table: &[(&str, Suffixes, Action)], name: &str) -> Option<(Action, &'static str)> {
    table.iter().find_map(|&(stem, suffixes, action)| {
        let suffix = name.strip_prefix(stem)?;
        Some((action, suffixes.iter().find(|known| known.0 == suffix)?.1))
    })
}

pub fn has_builtin(name: &str) -> bool {
    let Some(name) = name.strip_prefix("__builtin_") else { return super::atomics::is_atomic_builtin(name) };
    match find(BUILTINS, name) {
        Some((action, _)) => !matches!(action, Action::Refused),
        None => library::prototype(name).is_some(),
    }
}

impl Parser<'_> {
    /// For an undeclared name before a `(`. Gives the whole call, or a function that is yet to be called.
    pub(super) fn builtin(&mut self, token: Token) -> Result<Option<ExprId>> {
        let full_name = self.name(token.name).into_owned();
        let Some(name) = full_name.strip_prefix("__builtin_") else {
            return self.atomic_builtin(&full_name, token.position);
        };
        let position = token.position;
        let Some((action, ty)) = find(BUILTINS, name) else {
            let Some(function) = self.library_alias(token, name) else {
                bail!(Unsupported, position, "`{full_name}` is not supported")
            };
            return Ok(Some(function));
        };
        Ok(Some(match action {
            Action::TypesCompatible => self.parenthesised(Self::types_compatible)?,
            Action::OffsetOf => self.parenthesised(Self::offset_of)?,
            Action::ChooseExpression => self.parenthesised(Self::chosen_expression)?,
            Action::List(intrinsic) => self.parenthesised(|parser| parser.list_operation(intrinsic, position))?,
            Action::ListArgument => self.parenthesised(|parser| parser.list_argument(position))?,
            _ => {
                self.expect(Punct::OpenParen)?;
                let arguments = self.arguments()?;
                let Some(id) = self.apply(action, ty, &arguments, token)? else {
                    bail!(TypeMismatch, position, "these arguments do not suit `{full_name}`");
                };
                id
            }
        }))
    }

    pub(super) fn builtin_node(&mut self, builtin: Builtin, arguments: &[ExprId], ty: Ty, position: u32) -> ExprId {
        let arguments = self.add_list(arguments);
        self.node(ExprKind::Builtin(builtin, arguments), ty, position)
    }

    fn builtin_type(&mut self, prototype: &str, ty: &str, position: u32) -> Result<Ty> {
        let declarator = self.declaration_in(&prototype.replace('T', ty), position);
        Ok(declarator.ok_or_else(|| super::too_deep(position))?.ty)
    }

    fn typed_call(&mut self, function: Ty, builtin: Builtin, arguments: &[ExprId], position: u32) -> Result<ExprId> {
        let signature = self
            .types()
            .signature(function)
            .cloned()
            .ok_or_else(|| Diagnostic::internal("a builtin is no function"))?;
        let mut arguments = self.passed(&signature, arguments, position)?;
        if let Builtin::Intrinsic(Intrinsic::ReturnAddress | Intrinsic::FrameAddress) = builtin {
            ensure!(self.unit.as_integer(arguments[0]).is_some(), Invalid, position, "the level must be a constant");
            self.unit.walks_frames |= self.unit.as_integer(arguments[0]) != Some(0);
        }
        if let Builtin::Intrinsic(Intrinsic::Abs) = builtin {
            arguments.push(self.integer(0, Ty::BOOL, position));
        }
        Ok(self.builtin_node(builtin, &arguments, signature.result, position))
    }

    /// Expands a call of `memcpy` or the like, unless the program has a function of its own by that name.
    pub(super) fn library_builtin(
        &mut self,
        id: SymbolId,
        declared: Ty,
        arguments: &[ExprId],
        position: u32,
    ) -> Result<Option<ExprId>> {
        let symbol = &self.unit.symbols[id];
        let is_own = symbol.function.is_some()
            || symbol.is(Traits::INTERNAL)
            || self.function.as_ref().is_some_and(|open| open.symbol == id);
        let Some((Action::Typed(prototype, builtin), ty)) =
            find(IN_LIBRARY, &self.name(symbol.name)).filter(|_| !is_own)
        else {
            return Ok(None);
        };
        let function = self.builtin_type(prototype, ty, position)?;
        let types = self.types();
        let (Some(own), Some(known)) = (types.signature(declared), types.signature(function)) else { return Ok(None) };
        let is_like = |(&a, &b): (&Ty, &Ty)| {
            types.is_scalar(a)
                && (types.size(a), types.is_floating(a), types.is_pointer(a))
                    == (types.size(b), types.is_floating(b), types.is_pointer(b))
        };
        let result = own.result;
        if own.params.len() != known.params.len()
            || !own.params.iter().zip(&known.params).chain([(&result, &known.result)]).all(is_like)
        {
            return Ok(None);
        }
        let call = self.typed_call(function, builtin, arguments, position)?;
        Ok(Some(self.convert(call, result, Why::Fit)))
    }

    /// Gives nothing if the arguments do not suit it.
    fn apply(&mut self, action: Action, ty: &str, arguments: &[ExprId], name: Token) -> Result<Option<ExprId>> {
        let position = name.position;
        let is_floating = |id: ExprId| self.types().is_floating(self.ty(id));
        Ok(Some(match (action, arguments) {
            (Action::Typed(prototype, builtin), _) => {
                let function = self.builtin_type(prototype, ty, position)?;
                self.typed_call(function, builtin, arguments, position)?
            }
            (Action::Counts(intrinsic, takes_flag), &[operand]) => {
                let ty = self.builtin_type("T", ty, position)?;
                let operand = self.assigned(operand, ty, Why::Argument)?;
                self.count_bits(intrinsic, operand, takes_flag, position)
            }
            (Action::Constant(value), _) => {
                let ty = self.builtin_type("T", ty, position)?;
                self.node(ExprKind::Float(value), ty, position)
            }
            (Action::Expect, &[value, hint, ..]) => {
                let value = self.assigned(value, Ty::int(Int::Long), Why::Argument)?;
                if self.unit.truth(hint).is_some() {
                    value
                } else {
                    self.node(ExprKind::Comma(hint, value), self.ty(value), position)
                }
            }
            (Action::FirstArgument, &[value, ..]) => {
                let pointer = self.unit.types.pointer_to(Ty::VOID);
                self.cast(value, pointer, position)?
            }
            (Action::SignBit, &[value]) if is_floating(value) => {
                self.builtin_node(Builtin::SignBit, arguments, Ty::INT, position)
            }
            (Action::ClassTest, &[value, mask])
                if self.types().is_arithmetic(self.ty(value)) && self.unit.as_integer(mask).is_some() =>
            {
                let ty = if is_floating(value) { self.ty(value) } else { Ty::float(Float::Double) };
                let operands = [self.convert(value, ty, Why::Fit), self.convert(mask, Ty::INT, Why::Fit)];
                let test = self.builtin_node(Builtin::Intrinsic(Intrinsic::IsFpClass), &operands, Ty::BOOL, position);
                self.convert(test, Ty::INT, Why::Fit)
            }
            (Action::Prefetch, &[address, ..]) => self.prefetch(address, &arguments[1..], position)?,
            // Not knowing is always allowed.
            (Action::ObjectSize, &[_, kind]) => {
                let unknown = self.integer(
                    if self.unit.as_integer(kind).is_some_and(|kind| kind >= 2) { 0 } else { -1 },
                    Ty::INT,
                    position,
                );
                self.convert(unknown, self.types().size_type(), Why::Fit)
            }
            (Action::IsConstant, &[value]) => {
                let is_string = self.unit.is_string_address(value);
                self.integer((is_string || self.unit.truth(value).is_some()).into(), Ty::INT, position)
            }
            (Action::ClassifyType, &[value]) => self.integer(self.type_class(self.ty(value)), Ty::INT, position),
            (Action::Overflow(operator), &[a, b, result]) => {
                let types = self.types();
                let result_type = types.pointee(self.ty(result)).filter(|ty| !ty.is(Ty::BOOL)).unwrap_or(Ty::VOID);
                if ![self.ty(a), self.ty(b), result_type].iter().all(|&ty| types.is_integer(ty)) {
                    return Ok(None);
                }
                self.builtin_node(Builtin::Overflow(operator), arguments, Ty::BOOL, position)
            }
            (Action::Refused, _) => self.builtin_node(Builtin::Refused(name.name), arguments, Ty::INT, position),
            _ => return Ok(None),
        }))
    }

    fn count_bits(&mut self, intrinsic: Intrinsic, operand: ExprId, takes_flag: bool, position: u32) -> ExprId {
        let ty = self.ty(operand);
        if let Some(value) = self.unit.as_integer(operand) {
            let bits = self.types().bits(ty);
            let count = match intrinsic {
                Intrinsic::Ctlz => value.leading_zeros() + bits - i128::BITS,
                Intrinsic::Cttz => value.trailing_zeros().min(bits),
                _ => value.count_ones(),
            };
            return self.integer(count.into(), Ty::INT, position);
        }
        let zero_is_undefined = self.integer(1, Ty::BOOL, position);
        let operands = &[operand, zero_is_undefined][..1 + usize::from(takes_flag)];
        let count = self.builtin_node(Builtin::Intrinsic(intrinsic), operands, ty, position);
        self.convert(count, Ty::INT, Why::Fit)
    }

    fn prefetch(&mut self, address: ExprId, hints: &[ExprId], position: u32) -> Result<ExprId> {
        let pointer = self.unit.types.pointer_to(Ty::VOID);
        let hint =
            |index: usize, usual: i128| hints.get(index).and_then(|&hint| self.unit.as_integer(hint)).unwrap_or(usual);
        // Whether it is for writing, how long it will be needed, and that it is data.
        let [writes, locality, is_data] =
            [hint(0, 0).clamp(0, 1), hint(1, 3).clamp(0, 3), 1].map(|value| self.integer(value, Ty::INT, position));
        let address = self.cast(address, pointer, position)?;
        Ok(self.builtin_node(
            Builtin::Intrinsic(Intrinsic::Prefetch),
            &[address, writes, locality, is_data],
            Ty::VOID,
            position,
        ))
    }

    /// GCC's numbers for the kinds of type.
    fn type_class(&self, ty: Ty) -> i128 {
        match self.types().kind(ty) {
            TypeKind::Void => 0,
            TypeKind::Pointer(_) => 5,
            TypeKind::Float(_) => 8,
            TypeKind::Record(id) => 12 + i128::from(self.types().records[id].is_union),
            _ => 1,
        }
    }

    fn types_compatible(&mut self) -> Result<ExprId> {
        let position = self.position();
        let a = self.type_name()?;
        self.expect(Punct::Comma)?;
        let b = self.type_name()?;
        Ok(self.integer(self.types().are_alike(a, b).into(), Ty::INT, position))
    }

    fn chosen_expression(&mut self) -> Result<ExprId> {
        let condition = self.integer_constant()?.0;
        self.expect(Punct::Comma)?;
        let then = self.assignment()?;
        self.expect(Punct::Comma)?;
        let otherwise = self.assignment()?;
        Ok(if condition != 0 { then } else { otherwise })
    }

    /// The address of the member in an object at address 0.
    fn offset_of(&mut self) -> Result<ExprId> {
        let first = self.at;
        let position = self.position();
        let ty = self.type_name()?;
        let pointer = self.unit.types.pointer_to(ty);
        let null = self.integer(0, pointer, position);
        let whole = self.dereference(null, position)?;
        let comma = self.peek();
        self.expect(Punct::Comma)?;
        let name = self.word("the name of a member")?;
        let member = self.member(whole, name, comma)?;
        let member = self.postfix(first, member)?;
        let address = self.address_of(member, position)?;
        Ok(self.convert(address, self.types().size_type(), Why::Fit))
    }

    pub(super) fn list_type(&self) -> Ty {
        let binding =
            self.unit.names.find(b"__builtin_va_list").and_then(|name| self.scopes.find(Space::Ordinary, name));
        if let Some(Meaning::Type(ty)) = binding.map(|binding| binding.meaning) { ty } else { Ty::VOID }
    }

    /// The address of the `va_list` that comes next.
    fn list_address(&mut self) -> Result<ExprId> {
        let position = self.position();
        let list = self.assignment()?;
        let list_type = self.list_type();
        let address =
            if self.types().is_array(list_type) { self.value_of(list)? } else { self.address_of(list, position)? };
        let is_list = self.types().pointee(self.ty(address)).is_some_and(|ty| ty.is(self.types().innermost(list_type)));
        ensure!(is_list, TypeMismatch, position, "this must be a `va_list`");
        Ok(address)
    }

    fn list_operation(&mut self, intrinsic: Intrinsic, position: u32) -> Result<ExprId> {
        let mut lists = vec![self.list_address()?];
        if intrinsic == Intrinsic::VaCopy {
            self.expect(Punct::Comma)?;
            lists.push(self.list_address()?);
        } else if intrinsic == Intrinsic::VaStart {
            let is_variadic = self.function.as_ref().is_some_and(|function| function.is_variadic);
            ensure!(is_variadic, Invalid, position, "`va_start` belongs in a function that takes `...`");
            while self.eat(Punct::Comma) {
                self.assignment()?;
            }
        }
        Ok(self.builtin_node(Builtin::Intrinsic(intrinsic), &lists, Ty::VOID, position))
    }

    fn list_argument(&mut self, position: u32) -> Result<ExprId> {
        let list = self.list_address()?;
        self.expect(Punct::Comma)?;
        let earlier = self.lengths.len();
        let ty = self.type_name()?.bare();
        self.require_complete(ty, position, "this argument")?;
        ensure!(!self.types().is_array(ty), TypeMismatch, position, "no argument is an array");
        let passed = self.types().passed_unnamed(ty);
        let argument = self.builtin_node(Builtin::VaArg, &[list], passed, position);
        let argument = self.convert(argument, ty, Why::Fit);
        Ok(self.after_lengths(earlier, argument))
    }
}
