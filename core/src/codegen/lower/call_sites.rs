//! What IR says about a call or a function, as a [`Signature`].

use super::Translator;
use crate::codegen::calls::{self, Exit};
use crate::ir::{
    self, Attr, AttrSet, Attribute, Body, CallAttrs, Constant, Detail, Module, TailKind, Type, TypeKind, ValueKind,
};
use crate::machine::requests::Places;
use crate::machine::{Convention, Leaves, Param, Signature};
use crate::mir::{G, Reg, Ty};
use crate::prelude::*;
use crate::support::Align;

/// Whether a call, or the function that it names, has an attribute.
pub fn has_attr(module: &Module, body: &Body, inst: ir::Inst, call: &ir::Call, attr: Attr) -> bool {
    let callee = module.as_function(body.operands(inst)[0]);
    module.has_attr(call.attrs.function, attr)
        || callee.is_some_and(|callee| module.has_attr(callee.attrs.function, attr))
}

impl Translator<'_, '_> {
    /// Adds the leaves of one parameter or result, whose attributes are those of both `sets`.
    fn add_params(&self, ty: Type, sets: [AttrSet; 2], is_unnamed: bool, params: &mut impl Extend<Param>) -> Result {
        let module = &*self.module;
        let mut model = Param { is_unnamed, ..Param::new(Ty::NONE) };
        for &attribute in sets.iter().flat_map(|&set| &module.attr_sets[set]) {
            match attribute {
                Attribute::Bare(Attr::SignExt) => model.extension = G::SExt,
                Attribute::Bare(Attr::ZeroExt) => model.extension = G::ZExt,
                Attribute::Bare(Attr::Nest) => model.is_nest = true,
                Attribute::Bare(attr @ (Attr::SwiftSelf | Attr::SwiftError)) => {
                    model.is_error = attr == Attr::SwiftError;
                    let registers = self.b.abi.swift_registers().filter(|_| module.types.is_pointer(ty));
                    let registers = registers.ok_or_else(|| self.b.unsupported(format_args!("this `{attr}`")))?;
                    model.register = Some(registers[usize::from(model.is_error)]);
                }
                Attribute::Type(Attr::SRet, _) => model.is_sret = true,
                Attribute::Number(Attr::AlignStack, bytes) => model.stack_align = Some(Align::of(bytes)),
                Attribute::Type(Attr::ByVal, object) => {
                    let layout = module.types.layout(object);
                    model.by_value = Some((
                        layout.size,
                        sets.iter().find_map(|&set| module.attr_align(set)).unwrap_or(layout.align),
                    ));
                }
                _ => {}
            }
        }
        let leaves = self.flatten(ty)?;
        let is_array = matches!(module.types[ty], TypeKind::Array { .. });
        leaves.iter().try_for_each(|leaf| self.b.abi.check_passable(self.b, leaf.ty))?;
        params.extend((0..).zip(&leaves).map(|(index, leaf)| Param {
            ty: leaf.ty,
            offset: leaf.offset,
            in_array: if is_array { (index, leaves.len() as u32) } else { (0, 1) },
            is_in_array: is_array,
            ..model
        }));
        Ok(())
    }

    fn signature(
        &self,
        function_type: Type,
        arguments: impl Iterator<Item = Type>,
        attrs: [&CallAttrs; 2],
    ) -> Result<Signature> {
        let (result, named, is_variadic) = self.module.types.signature(function_type);
        let convention = match attrs[0].convention.map_or(&[][..], |name| &self.module.names[name]) {
            b"tailcc" if is_variadic => return Err(self.b.unsupported("`tailcc` with `...`")),
            b"tailcc" => Convention::Tail,
            b"swiftcc" | b"cc16" => Convention::Swift,
            b"win64cc" | b"cc79" => Convention::Win64,
            b"arm_aapcscc" => Convention::SoftFloat,
            _ => Convention::C,
        };
        let mut signature = Signature { is_variadic, convention, ..Signature::default() };
        for (index, ty) in arguments.enumerate() {
            self.add_params(ty, attrs.map(|attrs| attrs.param(index)), index >= named.len(), &mut signature.params)?;
        }
        self.check_own_registers(&signature.params)?;
        self.add_params(result, attrs.map(|attrs| attrs.result), false, &mut signature.results)?;
        Ok(signature)
    }

    /// An attribute that names a register can be on one parameter only, whether the call or the callee has it.
    fn check_own_registers(&self, params: &[Param]) -> Result {
        let mut seen = SmallVec::<[_; 3]>::new();
        for param in params.iter().filter(|param| param.is_nest || param.register.is_some()) {
            let attr = match param.register {
                None => Attr::Nest,
                Some(_) if param.is_error => Attr::SwiftError,
                Some(_) => Attr::SwiftSelf,
            };
            ensure!(!seen.contains(&attr), Invalid, self.b.origin, "only one parameter can be `{attr}`");
            seen.push(attr);
        }
        Ok(())
    }

    pub(super) fn parameters(&mut self) -> Result {
        let body = self.body;
        let global = &self.module.globals[self.function];
        let Some(function) = global.function() else { return Ok(()) };
        let types = body.params.iter().map(|&param| body[param].ty);
        let signature = self.signature(global.value_type, types, [&function.attrs; 2])?;
        let error_place = signature.error_place();
        let mut values;
        let names = self.parameter_names();
        (self.entry, values) = calls::enter(self.b, signature, &names);
        error_place.inspect(|&place| self.receive_error(&mut values[place]));
        let mut rest = &values[..];
        for &param in &body.params {
            let own;
            (own, rest) = rest.split_at(self.module.types.layout(body[param].ty).leaves as usize);
            self.set_results(param, own);
            if !names.is_empty() {
                self.name_leaves(param, self.b.origin);
            }
        }
        Ok(())
    }

    pub(super) fn signature_of_call(&self, inst: ir::Inst, call: &ir::Call) -> Result<Signature> {
        let module = &*self.module;
        let body = self.body;
        let global = module.as_global(body.operands(inst)[0]).map(|global| &module.globals[global]);
        let declared =
            global.filter(|global| global.value_type == call.function_type).and_then(|global| global.function());
        let attrs = [&call.attrs, declared.map_or(&call.attrs, |function| &function.attrs)];
        let types = body.arguments(inst).iter().map(|&argument| module.type_of(body, argument));
        let signature = self.signature(call.function_type, types, attrs)?;
        Ok(Signature { area_align: self.align_of_copied_locals(inst, call), ..signature })
    }

    /// The strictest alignment of a local that a call passes `byval`. On ARMv7, clang marks the copy of an
    /// `aligned(16)` struct as 8-aligned, yet its callee counts on 16, which it gets from LLVM's realigned frame.
    fn align_of_copied_locals(&self, inst: ir::Inst, call: &ir::Call) -> Align {
        let align = |(index, argument): (usize, &ir::Value)| {
            let ValueKind::Inst(source) = argument.kind() else { return None };
            let Detail::Alloca(_, align) = self.body[source].detail else { return None };
            align.filter(|_| self.module.has_attr(call.attrs.param(index), Attr::ByVal))
        };
        self.body.arguments(inst).iter().enumerate().filter_map(align).max().unwrap_or_default()
    }

    /// Refuses a call that asks, by its own attributes or its callee's, for what cannot be given.
    fn check_call(&mut self, callee: ir::Value, call: &ir::Call) -> Result {
        let module = &*self.module;
        self.b.check_requests(module, &call.attrs, Places::CALLS)?;
        if let Some(function) = module.as_function(callee) {
            return self.b.check_requests(module, &function.attrs, Places::CALLS);
        }
        if self.b.func.marks_branch_targets && module.has_attr(call.attrs.function, Attr::NoCfCheck) {
            let error = self.b.unsupported("an indirect call with `nocf_check`");
            return Err(error.help("drop the attribute from the function that it calls"));
        }
        Ok(())
    }

    pub(super) fn call(&mut self, inst: ir::Inst, mut exit: Exit) -> Result<Leaves> {
        let body = self.body;
        let Some(call) = body.call(inst) else { return Err(Diagnostic::internal("a call has no details")) };
        let callee = body.operands(inst)[0];
        let arguments = body.arguments(inst);
        if let Some(intrinsic) = self.module.as_function(callee).and_then(|function| function.intrinsic) {
            return self.intrinsic(intrinsic, inst);
        }
        if let Some(Constant::InlineAsm(_)) = self.module.as_constant(callee) {
            return self.inline_assembly(inst);
        }
        if let Some(bundle) = call.bundles.first() {
            return Err(self
                .b
                .unsupported(format_args!("the operand bundle \"{}\"", self.module.names.text(bundle.0))));
        }
        let is_must_tail = call.tail == Some(TailKind::MustTail);
        if let (Some(global), Exit::Returns, false) = (self.module.as_global(callee), exit, is_must_tail)
            && let Some(results) = self.library_call(inst, call, global)?
        {
            return Ok(results);
        }
        self.check_call(callee, call)?;
        let signature = self.signature_of_call(inst, call)?;
        if has_attr(self.module, body, inst, call, Attr::ReturnsTwice) {
            if !matches!(exit, Exit::Returns) {
                return Err(self.b.unsupported("an `invoke` of a function that may both throw and return twice"));
            }
            exit = Exit::ReturnsTwice;
        }

        let callee = self.reg(callee)?;
        let mut values: SmallVec<[Reg; 8]> = SmallVec::new();
        for &argument in arguments {
            self.add_leaves(argument, &mut values)?;
        }
        if self.becomes_jump(inst, call, &signature) {
            self.before_exit();
            self.has_left = true;
            calls::tail_call(self.b, &self.entry, &signature, callee, &values, is_must_tail)?;
            return Ok(Leaves::new());
        }
        // An `invoke` has two ways on, and sees to both itself.
        let kept = if matches!(exit, Exit::Unwinds { .. }) { None } else { self.keep_stack_pointer(inst) };
        let error_address = self.pass_error(&signature, &mut values);
        let mut results = calls::call(self.b, &signature, callee, &values, exit);
        if let Some(address) = error_address {
            results.pop().inspect(|&error| self.store_error(address, error));
        }
        self.restore_stack_pointer(kept);
        Ok(Leaves::from_slice(&results))
    }
}
