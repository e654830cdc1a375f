//! Rules for variables, aliases and function headers.

use super::{calls, check_addresses};
use crate::ir::{Function, Global, GlobalId, GlobalKind, Linkage, Module, Type, TypeKind, Value};
use crate::prelude::*;
use crate::support::Visibility;

pub fn globals(module: &Module) -> Result {
    let mut resolved = HashSet::default();
    for &id in &module.order {
        let global = &module.globals[id];
        let at = global.position;
        let properties = &global.properties;
        let linkage = properties.linkage;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        let fits = if global.is_declaration() { is_external } else { linkage != Linkage::ExternWeak };
        ensure!(
            fits,
            Invalid,
            at,
            "a {} cannot be `{linkage}`",
            if global.is_declaration() { "declaration" } else { "definition" }
        );
        let visible = !linkage.is_local() || properties.visibility == Visibility::Default;
        ensure!(visible, Invalid, at, "a `{linkage}` symbol cannot also be `{}`", properties.visibility);
        let is_variable = matches!(global.kind, GlobalKind::Variable { .. });
        ensure!(
            is_variable || !matches!(linkage, Linkage::Common | Linkage::Appending),
            Invalid,
            at,
            "only a variable can be `{linkage}`"
        );
        let target = match global.kind {
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => Some(target),
            _ => global.initializer(),
        };
        for value in properties.constants.iter().map(|entry| entry.1).chain(target) {
            check_addresses(module, value, at)?;
        }
        match &global.kind {
            GlobalKind::Function(function) => check_function(module, global, function)?,
            GlobalKind::Alias(_) | GlobalKind::IFunc(_) => check_alias(module, id, &mut resolved)?,
            _ => check_variable(module, id)?,
        }
    }
    Ok(())
}

fn check_variable(module: &Module, id: GlobalId) -> Result {
    let global = &module.globals[id];
    let types = &module.types;
    let at = global.position;
    let ty = global.value_type;
    ensure!(!types.layout(ty).scalable, Invalid, at, "a global cannot hold a scalable vector");
    let Some(initializer) = global.initializer() else { return Ok(()) };
    ensure!(types.layout(ty).sized, Invalid, at, "a variable that is defined needs a type with a size");
    if module.has_retired_expressions && module.is_retired(initializer) {
        let error =
            Diagnostic::new(Code::Unsupported, "this initializer has a constant expression that LLVM has removed");
        return Err(error.at(at).help("write its value, or compute it in a function"));
    }
    let is_array = matches!(types[ty], TypeKind::Array { .. });
    ensure!(
        is_array || global.properties.linkage != Linkage::Appending,
        Invalid,
        at,
        "only an array can be `appending`"
    );
    if matches!(&*module.global_name(id), "llvm.global_ctors" | "llvm.global_dtors") {
        let fields = types.member(ty, 0).filter(|_| is_array).map(|entry| types.shape(entry));
        let valid = match fields {
            Some(TypeKind::Struct { fields, .. }) if let [Type::I32, pointers @ ..] = &fields[..] => {
                (1..=2).contains(&pointers.len()) && pointers.iter().all(|&field| types.is_pointer(field))
            }
            _ => false,
        };
        ensure!(valid, TypeMismatch, at, "this must be an array of `{{ i32, ptr, ptr }}`");
    }
    Ok(())
}

fn check_function(module: &Module, global: &Global, function: &Function) -> Result {
    let at = global.position;
    let (result, params, _) = module.types.signature(global.value_type);
    if function.intrinsic.is_some() {
        ensure!(
            function.body.is_none(),
            Invalid,
            at,
            "a name that starts with `llvm.` is an intrinsic, and cannot be defined"
        );
        return Ok(());
    }
    if let Some(&special) = params.iter().chain([&result]).find(|&&ty| ty == Type::TOKEN || ty == Type::METADATA) {
        bail!(Invalid, at, "only an intrinsic can take or return `{}`", module.show(special));
    }
    calls::check_attributes(module, &function.attrs, result, params.iter().copied(), at)
}

/// Follows a chain of aliases to its end. `resolved` holds those already known to reach a definition.
fn check_alias(module: &Module, id: GlobalId, resolved: &mut HashSet<GlobalId>) -> Result {
    let at = module.globals[id].position;
    let mut path = HashSet::default();
    let mut current = id;
    while let GlobalKind::Alias(target) | GlobalKind::IFunc(target) = module.globals[current].kind
        && !resolved.contains(&current)
    {
        ensure!(path.insert(current), Invalid, at, "this alias leads back to itself");
        let Some(next) = first_global(module, target) else { break };
        ensure!(
            !module.globals[next].is_declaration(),
            Invalid,
            at,
            "an alias or ifunc must name a definition in this module"
        );
        current = next;
    }
    resolved.extend(path);
    Ok(())
}

fn first_global(module: &Module, value: Value) -> Option<GlobalId> {
    let parts = module.as_constant(value)?.parts();
    module.as_global(value).or_else(|| parts.iter().find_map(|&part| first_global(module, part)))
}
