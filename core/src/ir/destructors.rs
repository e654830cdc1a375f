//! For a system that runs no list of destructors: each becomes a constructor that hands it to `__cxa_atexit`.

use super::{
    Body, Call, Constant, Detail, GlobalId, GlobalKind, InstData, Linkage, LocalName, Module, Op, Type, Value,
};
use crate::prelude::*;
use crate::support::Visibility;
use crate::trace::Origin;

fn entries(module: &Module, list: Option<GlobalId>) -> Vec<Value> {
    let list = list.and_then(|list| module.as_constant(module.globals[list].initializer()?));
    list.map_or(Vec::new(), |list| list.parts().to_vec())
}

/// A function that registers `destructor`.
fn registrar(module: &mut Module, destructor: Value, position: u32) -> GlobalId {
    let function_type = module.types.function(Type::I32, &[Type::PTR; 3], false);
    let register = module.declare_function("__cxa_atexit", function_type, position);
    let handle = module.find_global("__dso_handle").unwrap_or_else(|| {
        let handle = module.declare_variable("__dso_handle", Type::I8, position);
        module.globals[handle].properties.visibility = Visibility::Hidden;
        handle
    });
    let operands =
        [module.globals[register].address, destructor, module.zero(Type::PTR), module.globals[handle].address];

    let mut body = Body::default();
    let block = body.blocks.push(Default::default());
    body.blocks[block].name = Some(LocalName::Number(0));
    body.order.push(block);
    body.calls.push(Call {
        function_type,
        attrs: Default::default(),
        tail: None,
        argument_count: 3,
        bundles: Vec::new(),
    });
    let mut call = InstData::new(Op::Call, Type::I32, Origin::at(position)).with_detail(Detail::Call(0));
    call.name = Some(LocalName::Number(1));
    for (data, operands) in [(call, &operands[..]), (InstData::new(Op::Ret, Type::VOID, Origin::at(position)), &[])] {
        let inst = body.insts.push(data);
        body.set_operands(inst, operands);
        body.append(block, inst);
    }

    let name = module.vary_name("register_destructor", &mut 0, Module::has_global);
    let name = module.names.text(name).into_owned();
    let ty = module.types.function(Type::VOID, &[], false);
    let function = module.declare_function(&name, ty, position);
    module.globals[function].properties.linkage = Linkage::Internal;
    module.keep_body(function, body);
    function
}

/// Returns the functions that it has added.
pub fn register_at_start(module: &mut Module) -> Vec<GlobalId> {
    let Some(list) = module.find_global("llvm.global_dtors") else { return Vec::new() };
    let position = module.globals[list].position;
    let mut constructors = entries(module, module.find_global("llvm.global_ctors"));
    let mut added = Vec::new();
    for entry in entries(module, Some(list)) {
        let mut fields = module.as_constant(entry).map_or(Vec::new(), |entry| entry.parts().to_vec());
        let Some(destructor) = fields.get_mut(1).filter(|own| module.as_global(**own).is_some()) else { continue };
        added.push(registrar(module, *destructor, position));
        *destructor = module.globals[added[added.len() - 1]].address;
        constructors.push(module.constant(module.constant_type(entry), Constant::Aggregate(fields.into())));
    }
    let Some(&first) = constructors.first() else { return added };
    let ty = module
        .types
        .intern(super::TypeKind::Array { element: module.constant_type(first), len: constructors.len() as u64 });
    let all = module.constant(ty, Constant::Aggregate(constructors.into()));
    let own = module.declare_variable("llvm.global_ctors", ty, position);
    module.globals[own].value_type = ty;
    module.globals[own].properties.linkage = Linkage::Appending;
    module.globals[own].kind =
        GlobalKind::Variable { constant: false, externally_initialized: false, initializer: Some(all) };
    module.remove_definitions(&[list]);
    added
}
