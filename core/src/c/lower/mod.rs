//! Turns a unit's trees into IR in the plain style of `clang -O0`: a slot for each variable, and nothing clever.
//!
//! It starts from what other files can see, and goes on to whatever that names, so unused `static` functions and unused
//! declarations cost nothing. Code that cannot be reached is not emitted.

mod assembly;
mod atomics;
mod builder;
mod builtins;
mod calls;
mod data;
mod debug;
mod expressions;
mod functions;
mod places;
mod statements;
mod symbols;
mod types;
mod variadic;

use super::tree::{ExprId, StmtId, StringId, SymbolId, Unit};
use super::types::{RecordId, Ty};
use super::{Config, Session};
use crate::ir::{Attr, AttrSet, Attribute, DataLayout, GlobalId, Intrinsic, Module, Type, Value};
use crate::prelude::*;
use alloc::rc::Rc;

/// While tracing, each expression and statement has a position of its own. These are the first of each.
#[derive(Clone, Copy)]
pub struct Spans {
    pub exprs: u32,
    pub stmts: u32,
}

struct Lowerer<'l, 's> {
    unit: &'l Unit,
    config: &'l Config<'l>,
    errors: &'l mut Vec<Diagnostic>,
    warnings: &'l mut Vec<Diagnostic>,
    spans: Option<Spans>,
    module: Module<'s>,
    /// The integer as wide as a pointer.
    word: Type,

    globals: HashMap<SymbolId, GlobalId>,
    /// The symbols that have been named but not yet defined.
    wanted: Vec<SymbolId>,
    strings: HashMap<&'l [u8], GlobalId>,
    records: HashMap<RecordId, types::Record>,
    plans: HashMap<calls::PlanKey, Rc<calls::Plan>>,
    intrinsics: HashMap<(Intrinsic, Type), Value>,
    alias_tags: types::AliasTags,
    /// Counts the globals and types that got a number after their name.
    renamed: u32,

    /// The function that is being built.
    f: builder::OpenBody,
    names: builder::LocalNames,
    debug: debug::Describer,
}

/// Adds to the session's errors if the unit uses what cannot be compiled.
pub fn run<'s>(session: &mut Session, unit: &Unit, filename: &str, spans: Option<Spans>) -> Result<Module<'s>> {
    let config = &session.config;
    let mut module = Module::empty();
    let position = unit.tokens.last().map_or(0, |end| end.position);
    let [name, layout, triple] = [filename, config.data_layout, config.triple]
        .map(|text| Some((module.names.intern(text.as_bytes()), position)));
    (module.source_filename, module.data_layout, module.triple) = (name, layout, triple);
    module.lay_out(DataLayout::parse(config.data_layout).map_err(Diagnostic::internal)?)?;
    for (text, position) in &unit.assembly {
        module.inline_asm.push((module.names.intern(text), *position));
    }
    if config.platform.is_position_independent {
        module.add_flag(8, "PIC Level", 2);
        if !config.is_for_library {
            module.add_flag(7, "PIE Level", 2);
        }
    }
    let mut lowerer = Lowerer {
        unit,
        config,
        errors: session.errors,
        warnings: session.warnings,
        spans,
        word: module.types.int(8 * config.platform.pointer_bytes as u32),
        module,
        globals: HashMap::default(),
        wanted: Vec::new(),
        strings: HashMap::default(),
        records: HashMap::default(),
        plans: HashMap::default(),
        intrinsics: HashMap::default(),
        alias_tags: Default::default(),
        renamed: 0,
        f: Default::default(),
        names: Default::default(),
        debug: Default::default(),
    };
    if config.has_debug_info {
        lowerer.debug = debug::Describer::new(crate::diagnostic::Lines::new(session.sources));
        lowerer.start_unit();
    }
    lowerer.define_all();
    if config.has_debug_info {
        lowerer.finish_unit(filename);
    }
    Ok(lowerer.module)
}

impl<'l> Lowerer<'l, '_> {
    fn ty(&self, id: ExprId) -> Ty {
        self.unit[id].ty
    }

    fn size(&self, ty: Ty) -> u64 {
        self.unit.types.size(ty).unwrap_or(0)
    }

    fn string_bytes(&self, id: StringId) -> &'l [u8] {
        &self.unit.strings[id]
    }

    /// What is emitted next comes from this expression.
    #[inline]
    fn at(&mut self, id: ExprId) {
        self.f.position = self.spans.map_or(self.unit[id].position, |spans| spans.exprs + id.as_u32());
    }

    fn at_statement(&mut self, id: StmtId) {
        self.f.position = self.spans.map_or(self.unit.stmts[id].position, |spans| spans.stmts + id.as_u32());
    }

    fn refuse(&mut self, text: impl core::fmt::Display) {
        self.errors.push(*Diagnostic::new(Code::Unsupported, text).at(self.f.position));
    }

    fn attribute_set(&mut self, kinds: impl IntoIterator<Item = Attr>) -> AttrSet {
        let attributes: SmallVec<[Attribute; 4]> = kinds.into_iter().map(Attribute::Bare).collect();
        self.module.attr_sets.intern_slice(&attributes)
    }
}
