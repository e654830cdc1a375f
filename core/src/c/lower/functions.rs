//! A function's declaration, its entry and its returns.

use super::Lowerer;
use super::builder::{Naming, OpenBody, Target};
use super::calls::Plan;
use super::places::Place;
use super::statements::{Destination, Exit};
use crate::c::passing::Passing;
use crate::c::tree::{ExprId, Function, LabelId, LocalId, Setting, StmtId, Symbol, SymbolId, Traits};
use crate::c::types::{Qualifiers, Ty};
use crate::ir::{self, Attr, Attribute, Constant, Detail, GlobalId, GlobalKind, Op, Type, Value};
use crate::prelude::*;
use alloc::rc::Rc;

/// The C library's functions that return twice, whatever their headers say.
const RETURNING_TWICE: [&str; 7] = ["setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp", "savectx", "vfork", "getcontext"];

const ATTRIBUTES: [(Traits, Attr); 3] =
    [(Traits::NO_RETURN, Attr::NoReturn), (Traits::RETURNS_TWICE, Attr::ReturnsTwice), (Traits::COLD, Attr::Cold)];

/// What the statements of one function share.
#[derive(Default)]
pub struct Frame {
    pub symbol: Option<SymbolId>,
    plan: Option<Rc<Plan>>,
    /// Where the caller wants an aggregate result.
    result_address: Option<Value>,
    pub slots: HashMap<LocalId, Place>,
    pub labels: HashMap<LabelId, Target>,
    pub exits: Vec<Exit>,
    pub on_break: Destination,
    pub on_continue: Destination,
    /// The block that every computed `goto` passes, with the inputs of its phi.
    pub dispatch: Option<(Target, Vec<Value>)>,
    /// See [`crate::c::tree::ExprKind::Update`].
    pub held: Option<Value>,
    pub operand: Option<Value>,
}

impl Frame {
    pub fn guard_count(&self) -> usize {
        self.exits.iter().filter(|exit| matches!(exit, Exit::Guard { .. })).count()
    }
}

impl Lowerer<'_, '_> {
    fn plan_of(&mut self, symbol: &Symbol) -> Rc<Plan> {
        let Some(signature) = self.unit.types.signature(symbol.ty) else { return self.plan(Ty::VOID, &[], None) };
        let params = match &symbol.function {
            Some(function) => function.params.iter().map(|param| param.1).collect(),
            None => signature.params.clone(),
        };
        self.plan(signature.result, &params, signature.is_variadic.then_some(params.len()))
    }

    pub(super) fn declare_function(
        &mut self,
        symbol: &Symbol,
        name: &str,
        called_as: Option<Type>,
        is_new: bool,
    ) -> GlobalId {
        let plan = self.plan_of(symbol);
        let global = self.module.declare_function(name, plan.ty, symbol.position);
        if !is_new && symbol.function.is_none() {
            return global;
        }
        let mut attrs = plan.attrs.clone();
        attrs.function = self.function_attributes(symbol, name);
        if symbol.is(Traits::MALLOC)
            && self.module.types.signature(plan.ty).0 == Type::PTR
            && plan.result == Passing::Direct
        {
            attrs.result = self.attribute_set([Attr::NoAlias]);
        }
        // Without a prototype, the first call says best what the function takes.
        let is_open = symbol.function.is_none()
            && self.unit.types.signature(symbol.ty).is_some_and(|signature| !signature.has_prototype);
        let ty = called_as.filter(|_| is_open).unwrap_or(plan.ty);
        let count = self.module.types.signature(ty).1.len();
        attrs.params.resize(count, Default::default());
        let global_data = &mut self.module.globals[global];
        if let GlobalKind::Function(function) = &mut global_data.kind {
            global_data.value_type = ty;
            function.attrs = attrs;
            function.params = vec![(None, symbol.position); count];
        }
        global
    }

    fn function_attributes(&mut self, symbol: &Symbol, name: &str) -> ir::AttrSet {
        let mut kinds: Vec<Attr> = ATTRIBUTES.iter().filter(|row| symbol.is(row.0)).map(|row| row.1).collect();
        if RETURNING_TWICE.contains(&name) && !symbol.is(Traits::RETURNS_TWICE) {
            kinds.push(Attr::ReturnsTwice);
        }
        if symbol.function.is_some() {
            let inlining = [
                (Traits::NO_INLINE, Attr::NoInline),
                (Traits::ALWAYS_INLINE, Attr::AlwaysInline),
                (Traits::INLINE, Attr::InlineHint),
            ];
            kinds.extend(inlining.iter().find(|row| symbol.is(row.0)).map(|row| row.1));
            kinds.extend(symbol.is(Traits::NAKED).then_some(Attr::Naked));
            kinds.extend(self.config.protection.filter(|_| !symbol.is(Traits::NAKED | Traits::UNGUARDED)));
            kinds.extend(self.config.platform.has_unwind_tables.then_some(Attr::UwTable));
        }
        kinds.push(Attr::NoUnwind);
        let mut attributes: Vec<Attribute> = kinds.into_iter().map(Attribute::Bare).collect();
        let takes_only_scalars =
            |plan: &Plan| plan.params.iter().chain([&plan.result]).all(|passing| *passing == Passing::Direct);
        if symbol.is(Traits::CONST | Traits::PURE) && takes_only_scalars(&self.plan_of(symbol)) {
            let access = if symbol.is(Traits::CONST) { ir::MemoryAccess::None } else { ir::MemoryAccess::Read };
            attributes
                .extend([Attribute::Bare(Attr::WillReturn), Attribute::Memory(ir::MemoryEffects::everywhere(access))]);
        }
        let frame_pointer = if self.unit.walks_frames { Some("all") } else { self.config.platform.frame_pointer };
        if let Some(kind) = frame_pointer.filter(|_| symbol.function.is_some()) {
            let [key, value] = ["frame-pointer", kind].map(|text| self.module.names.intern(text.as_bytes()));
            attributes.push(Attribute::String(key, value));
        }
        for setting in &symbol.attributes.settings {
            if let Setting::Passed(key, value) = *setting {
                let names = &mut self.module.names;
                attributes.push(Attribute::String(names.intern(key.as_bytes()), names.intern(&self.unit.names[value])));
            }
        }
        self.module.attr_sets.intern_slice(&attributes)
    }

    pub(super) fn define_function(&mut self, id: SymbolId, function: &Function) {
        let unit = self.unit;
        let symbol = &unit.symbols[id];
        let global = self.globals[&id];
        let plan = self.plan_of(symbol);
        self.names.clear();
        self.f = OpenBody::default();
        self.f.frame = Frame { symbol: Some(id), plan: Some(plan.clone()), ..Frame::default() };
        self.f.position = symbol.position;
        let entry = self.target("entry");
        let entry_block = self.block_of(entry);
        if self.config.has_debug_info {
            self.start_subprogram(id);
        }
        self.f.is_entering = true;
        let unaliased = self.receive(function, &plan, entry, symbol.is(Traits::NAKED));
        self.f.is_entering = false;
        self.statement(function.body);
        self.fall_off_end(symbol, function);
        let taken = self.finish_labels(function);
        self.close_lost_blocks();
        if self.config.has_debug_info {
            self.finish_subprogram(id, global);
        }

        let OpenBody { mut body, allocas, .. } = core::mem::take(&mut self.f);
        if let Some(first) = { body.insts_of(entry_block).next() } {
            allocas.into_iter().for_each(|alloca| body.insert_before(first, alloca));
        }
        let sets: Vec<_> = unaliased
            .iter()
            .map(|&index| self.module.with_attr(plan.attrs.param(index), Attribute::Bare(Attr::NoAlias)))
            .collect();
        if let GlobalKind::Function(data) = &mut self.module.globals[global].kind {
            data.params = body.params.iter().map(|&param| (body[param].name, symbol.position)).collect();
            data.address_taken = taken.into_iter().map(|name| (name, symbol.position)).collect();
            unaliased.into_iter().zip(sets).for_each(|(index, set)| data.attrs.params[index] = set);
        }
        self.module.keep_body(global, body);
    }

    fn add_parameter(&mut self, ty: Type, naming: Naming, suffix: &str) -> Value {
        let param = self.add_inst(Op::Parameter, ty, Detail::None, &[]);
        self.f.body.insts[param].name = Some(self.local_name(naming, suffix));
        self.f.body.params.push(param);
        param.into()
    }

    /// Puts each parameter in its slot. Gives the indices of those that are `restrict`.
    fn receive(&mut self, function: &Function, plan: &Plan, entry: Target, is_naked: bool) -> Vec<usize> {
        let unit = self.unit;
        self.enter(entry);
        if is_naked {
            for ty in self.module.types.signature(plan.ty).1.to_vec() {
                self.add_parameter(ty, Naming::Stem("unused"), "");
            }
            return Vec::new();
        }
        if plan.result == Passing::Reference {
            self.f.frame.result_address = Some(self.add_parameter(Type::PTR, Naming::Stem("result.address"), ""));
        }
        let mut unaliased = Vec::new();
        for (index, (&(id, passed), passing)) in function.params.iter().zip(&plan.params).enumerate() {
            let local = &unit.locals[id];
            let naming = local.name.map_or(Naming::Stem("unused"), Naming::Source);
            self.f.position = local.position;
            match passing {
                Passing::Direct => {
                    unaliased.extend(
                        (local.ty.has(Qualifiers::RESTRICT) && unit.types.is_pointer(local.ty))
                            .then_some(self.f.body.params.len()),
                    );
                    let ty = self.passed_type(passed);
                    let value = self.add_parameter(ty, naming, "");
                    let value = self.received(value, passed);
                    let value = self.convert(value, passed, local.ty);
                    let slot = self.new_slot(id, ".addr");
                    self.store(slot, value);
                }
                Passing::Pieces(pieces) => {
                    let mut values = Vec::new();
                    for &piece in pieces {
                        let ty = self.piece_type(piece);
                        values.push(self.add_parameter(ty, naming, ".part"));
                    }
                    let slot = self.new_slot(id, "");
                    self.scatter(slot, pieces, &values);
                }
                Passing::OnStack(_) | Passing::Reference => {
                    let natural = unit.types.align(local.ty.bare());
                    let align = if let Passing::OnStack(align) = *passing { align } else { natural };
                    let mut place = Place::new(self.add_parameter(Type::PTR, naming, ""), local.ty, align);
                    if align < natural {
                        place = Place::new(self.copied(place, natural).address, local.ty, natural);
                    }
                    self.f.frame.slots.insert(id, place);
                }
            }
            let is_pointed_at = matches!(passing, Passing::OnStack(_)) && self.config.platform.key.0 == "wasm32";
            self.announce(id, is_pointed_at || *passing == Passing::Reference, Some(index + 1));
        }
        unaliased
    }

    fn fall_off_end(&mut self, symbol: &Symbol, function: &Function) {
        let unit = self.unit;
        self.f.position = unit.tokens[function.tokens.end - 1].position;
        let result = unit.types.signature(symbol.ty).map_or(Ty::VOID, |signature| signature.result);
        if symbol.is(Traits::NAKED) {
            self.plain(Op::Unreachable, Type::VOID, &[]);
        }
        let is_main = unit.names[symbol.name] == *b"main" && result.is(Ty::INT);
        if is_main {
            let zero = self.module.zero(Type::I32);
            self.plain(Op::Ret, Type::VOID, &[zero]);
        }
        if self.f.current.is_some()
            && !result.is(Ty::VOID)
            && !function.is_in_system_header
            && self.config.dialect.year >= 1999
        {
            let text = format!("`{}` can get here without returning a value", unit.names.text(symbol.name));
            self.warnings
                .push(*Diagnostic::new(Code::Suspect, text).at(self.f.position).help("end each path with a `return`"));
        }
        self.emit_return(None);
    }

    /// Emits the block of the computed `goto`s. Gives the names of the labels whose addresses are taken.
    fn finish_labels(&mut self, function: &Function) -> Vec<ir::Name> {
        let unit = self.unit;
        for label in function.labels.clone().map(LabelId::new).filter(|&label| unit.labels[label].is_address_taken) {
            let target = self.label(label);
            let taken = (self.label_name(label), self.block_of(target));
            self.f.body.address_taken.push(taken);
        }
        if let Some((target, incoming)) = self.f.frame.dispatch.take() {
            let address = self.join(target, Type::PTR, &incoming);
            let labels = self.f.body.address_taken.iter().map(|taken| taken.1.into());
            let operands: Vec<Value> = [address].into_iter().chain(labels).collect();
            self.plain(Op::IndirectBr, Type::VOID, &operands);
        }
        self.f.body.address_taken.iter().map(|taken| taken.0).collect()
    }

    /// Without a value, a function that should have one returns `undef`.
    fn emit_return(&mut self, value: Option<Value>) {
        let ty = self.f.frame.plan.as_ref().map_or(Type::VOID, |plan| self.module.types.signature(plan.ty).0);
        let value = (ty != Type::VOID).then(|| value.unwrap_or_else(|| self.module.constant(ty, Constant::Undef)));
        self.plain(Op::Ret, Type::VOID, value.as_slice());
    }

    pub(super) fn leave_function(&mut self, statement: StmtId, value: Option<ExprId>) {
        let result = value.zip(self.f.frame.plan.clone()).and_then(|(value, plan)| {
            if !self.unit.types.is_aggregate(self.ty(value)) {
                return Some(self.as_passed(value));
            }
            let place = self.place(value);
            self.at_statement(statement);
            if let Passing::Pieces(pieces) = &plan.result {
                let values = self.gather(place, pieces);
                return self.packed(&values, self.module.types.signature(plan.ty).0);
            }
            let destination = self.pointed_at(self.f.frame.result_address?, self.ty(value).bare());
            self.copy(destination, place, self.size(place.ty));
            None
        });
        self.run_exits(statement, 0, false);
        self.emit_return(result);
    }

    /// One value as it is, and several as a struct of type `ty`.
    fn packed(&mut self, values: &[Value], ty: Type) -> Option<Value> {
        if values.len() < 2 {
            return values.first().copied();
        }
        let mut whole = self.poison(ty);
        for (index, &value) in values.iter().enumerate() {
            let index = self.module.int(Type::I64, index as i64);
            whole = self.plain(Op::InsertValue, ty, &[whole, value, index]);
        }
        Some(whole)
    }
}
