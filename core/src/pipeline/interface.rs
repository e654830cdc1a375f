//! What the IR and the ABI say of a program's functions and variables, in the simulator's terms.

use crate::codegen::calls::cut;
use crate::ir::{self, Attr, AttrSet, Body, GlobalId, LocalName, Module, Type, TypeKind};
use crate::machine::{Context, Convention, Location, Param, Piece, RegisterIsa, Signature, Word};
use crate::mir::{PReg, Ty};
use crate::object::{Binding, SymbolKind};
use crate::prelude::*;
use crate::simulate::program::{
    Calling, Carried, Contents, Entry, Import, Interface, Parameter, Program, Prototype, Variable,
};
use crate::support::Symbol;

/// No function of the C library takes or gives an aggregate of more.
const MAX_MEMBERS: u64 = 4;

/// The name that its author gave a value. clang keeps a parameter in a slot whose name ends in `.addr`.
pub fn local_name(module: &Module, body: &Body, inst: ir::Inst) -> Option<String> {
    Some(match body[inst].name? {
        LocalName::Named(name) => module.names.text(name).trim_end_matches(".addr").to_owned(),
        LocalName::Number(number) => format!("%{number}"),
    })
}

pub fn variable(module: &Module, name: &str, mut ty: Type) -> Variable {
    let mut variable = Variable::plain(name, module.types.size(ty), "bytes");
    while let &TypeKind::Array { element, len } = module.types.shape(ty) {
        variable.lengths.push(len);
        ty = element;
    }
    match module.types.shape(ty) {
        TypeKind::Int(_) => variable.format = "integer",
        TypeKind::Float(_) => variable.format = "float",
        TypeKind::Pointer(_) => variable.format = "pointer",
        _ => {}
    }
    variable
}

fn scalar(module: &Module, cx: &Context, ty: Type) -> Option<Ty> {
    match *module.types.shape(ty) {
        TypeKind::Int(bits @ ..=128) => Some(Ty::int(bits)),
        TypeKind::Float(kind) if kind != ir::FloatKind::DoubleDouble => Some(Ty::float(kind)),
        TypeKind::Pointer(_) => Some(cx.pointer),
        _ => None,
    }
}

/// A scalar, or the members of a small aggregate of them.
fn leaves(module: &Module, cx: &Context, ty: Type, attributes: AttrSet) -> Option<Vec<Param>> {
    let passing = module.passing(attributes);
    need(passing != Some(Attr::ByVal))?;
    if !module.types.is_aggregate(ty) {
        return Some(vec![Param { is_sret: passing == Some(Attr::SRet), ..Param::new(scalar(module, cx, ty)?) }]);
    }
    let count = module.types.member_count(ty);
    need(count <= MAX_MEMBERS)?;
    (0..count).map(|index| Some(Param::new(scalar(module, cx, module.types.member(ty, index)?)?))).collect()
}

/// As far as its parameters are of the kinds that the C library has.
fn signature(module: &Module, cx: &Context, id: GlobalId) -> Option<Signature> {
    let global = &module.globals[id];
    let attrs = &global.function()?.attrs;
    let (result, params, is_variadic) = module.types.signature(global.value_type);
    let each = params.iter().enumerate().map_while(|(index, &ty)| leaves(module, cx, ty, attrs.param(index)));
    let is_soft = module.global_name(id).starts_with("__aeabi_");
    let mut signature = Signature {
        params: each.flatten().collect(),
        results: leaves(module, cx, result, attrs.result).unwrap_or_default().into(),
        convention: if is_soft { Convention::SoftFloat } else { Convention::C },
        is_variadic,
        ..Signature::default()
    };
    // A declaration with no prototype says nothing of its parameters.
    if is_variadic && params.is_empty() {
        signature = Signature { params: words(cx, 4).params, is_variadic: false, ..signature };
    }
    Some(signature)
}

fn words(cx: &Context, count: usize) -> Signature {
    let word = Param::new(cx.pointer);
    Signature { params: smallvec![word; count], results: smallvec![word], ..Signature::default() }
}

fn carried(pieces: &[Piece], locations: &[Location]) -> Vec<Carried> {
    let mut values: Vec<Carried> = Vec::new();
    for (piece, &location) in pieces.iter().zip(locations) {
        if piece.starts_param() {
            values.push(Carried { ty: piece.declared, pieces: Vec::new() });
        }
        values.last_mut().into_iter().for_each(|value| value.pieces.push((location, piece.ty.bytes())));
    }
    values
}

fn calling(cx: &Context, signature: &Signature) -> Calling {
    let result_pieces = cut(cx, signature, &signature.results);
    let results = cx.abi.assign_results(signature, &result_pieces);
    let hidden = results.is_none().then(|| Param { is_sret: true, ..Param::new(cx.pointer) });
    let pieces = cut(cx, signature, hidden.iter().chain(&signature.params));
    let arguments = cx.abi.assign_arguments(signature, &pieces);
    let results = match (results, arguments.locations.first()) {
        (None, Some(&Location::Reg(address))) => {
            let place = |piece: &Piece| piece.param.offset as u32 + piece.index * piece.ty.bytes();
            result_pieces.iter().map(|piece| Location::Copied(place(piece), Word::Reg(address))).collect()
        }
        (results, _) => results.unwrap_or_default().locations,
    };
    let unnamed = || cx.abi.variadic_registers(&arguments).into_iter().map(|unnamed| unnamed.0).collect();
    Calling {
        params: carried(&pieces, &arguments.locations).split_off(hidden.iter().count()),
        results: carried(&result_pieces, &results),
        stack_bytes: arguments.stack_bytes,
        unnamed: signature.is_variadic.then(unnamed),
    }
}

/// The named parameters that arrive whole in one register.
pub fn parameters(module: &Module, function: GlobalId, body: &Body, cx: &Context) -> Vec<(PReg, String)> {
    let is_plain = module.globals[function]
        .function()
        .is_some_and(|own| own.attrs.convention.is_none_or(|name| module.names[name] == *b"fastcc"));
    let Some(signature) = signature(module, cx, function).filter(|_| is_plain) else { return Vec::new() };
    let scalars = body.params.iter().take_while(|&&param| scalar(module, cx, body[param].ty).is_some());
    let named = |(&param, carried): (&ir::Inst, Carried)| match carried.pieces[..] {
        [(Location::Reg(register), _)] => Some((register, local_name(module, body, param)?)),
        _ => None,
    };
    scalars.zip(calling(cx, &signature).params).filter_map(named).collect()
}

fn letters(values: &[Carried]) -> String {
    let letter = |value: &Carried| match value.ty {
        Ty::F32 => 'f',
        Ty::F64 => 'F',
        ty if ty.is_float() || ty.bits() > 64 => 'L',
        ty if ty.bits() > 32 => 'I',
        _ => 'i',
    };
    values.iter().map(letter).collect()
}

fn prototype(name: String, calling: &Calling) -> Prototype {
    let unnamed = calling.unnamed.as_deref();
    let general = unnamed.unwrap_or_default().iter().filter(|register| register.class() == 0).count();
    Prototype {
        name,
        params: letters(&calling.params) + if unnamed.is_some() { "." } else { "" },
        result: letters(&calling.results),
        unnamed: [general, unnamed.map_or(0, <[PReg]>::len) - general],
    }
}

fn entry(module: &Module, id: GlobalId) -> Option<Entry> {
    let global = &module.globals[id];
    let attrs = &global.function()?.attrs;
    let (result, params, _) = module.types.signature(global.value_type);
    let parameter = |ty: Type, attributes| Parameter {
        ty: module.show(ty).to_string(),
        passing: module.passing(attributes).map_or("", Attr::word),
    };
    let params = params.iter().enumerate().map(|(index, &ty)| parameter(ty, attrs.param(index))).collect();
    Some(Entry { result: parameter(result, attrs.result), params })
}

/// Adds to the compiled contents all that the loader and the library must know.
pub fn complete(
    contents: Contents,
    module: &Module,
    cx: &mut Context,
    machine: &dyn RegisterIsa,
    entry_name: &str,
) -> Program {
    // The loader wants this first.
    let resolver = cx.unit.external("__tlsdesc_resolver", SymbolKind::Function);
    let global_of = |symbol: Symbol| Some(GlobalId::new(symbol.index())).filter(|&id| module.globals.is_valid(id));
    let declared = |symbol| signature(module, cx, global_of(symbol)?);
    let mut interface =
        Interface { triple: cx.abi.info().usual_triple, pointer_bytes: cx.pointer.bytes(), ..Interface::default() };
    let mut imports = Vec::new();
    let mut found_entry = None;
    let mut has_trampolines = false;
    for symbol in [resolver].into_iter().chain(cx.unit.symbols.keys().filter(|&symbol| symbol != resolver)) {
        let data = &cx.unit.symbols[symbol];
        let name = data.display_name().into_owned();
        let is_function = data.kind == SymbolKind::Function || declared(symbol).is_some();
        match (data.is_defined, is_function) {
            _ if name.starts_with("llvm.") => has_trampolines |= name == "llvm.init.trampoline",
            (true, true) if matches!(data.binding, Binding::Global | Binding::Weak) => {
                if name == entry_name {
                    interface.entry = global_of(symbol).and_then(|id| entry(module, id));
                    found_entry = declared(symbol).map(|signature| (symbol, calling(cx, &signature)));
                }
                interface.exports.push(name);
            }
            (true, _) => {}
            (false, false) => interface.variables.push(name),
            (false, true) => {
                let signature =
                    cx.routines.get(&symbol).cloned().or_else(|| declared(symbol)).unwrap_or_else(|| words(cx, 1));
                let calling = calling(cx, &signature);
                interface.functions.push(prototype(name, &calling));
                imports.push(Import { symbol, calling });
            }
        }
    }
    Program {
        isa: cx.isa,
        abi: cx.abi,
        registers: machine.registers(),
        processor: machine.processor(),
        features: cx.used_features,
        callback: calling(cx, &words(cx, 3)),
        entry: found_entry,
        unit: core::mem::take(&mut cx.unit),
        files: Vec::new(),
        contents,
        imports,
        has_trampolines,
        interface,
    }
}
