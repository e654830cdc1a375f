//! What a function or a call asks for, by its attributes and its calling convention.

use super::{Kind, ModuleRequests, Places, Row, Rows};
use crate::ir::{Attr, AttrSet, Attribute, CallAttrs, Module, Name};
use crate::machine::{Context, FeatureTable};
use crate::mir::{Features, FramePointer, Signing};
use crate::prelude::*;
use crate::support::Symbol;

/// The smallest guard that a stack has below it.
const PAGE_BYTES: u64 = 4096;

/// The requests of the module being compiled, and what has been learnt of its attribute sets.
#[derive(Default)]
pub struct Requests {
    pub module: ModuleRequests,
    pub rows: Rows,
    /// Whether the module is for this architecture. If not, its processors and features are not ours.
    pub is_native: bool,
    pub is_linux: bool,
    /// Whether exceptions are the engine's to unwind, and the module may throw one.
    pub engine_unwinds: bool,
    /// The only exports of a stand-alone module that its host will call, if that is known.
    pub entries: Vec<String>,
    /// What a stand-alone module calls its source map.
    pub source_map_url: Option<String>,
    /// What `-frame-pointer` says, in place of each function's attribute.
    pub frame_pointer: Option<&'static str>,
    /// What `-mcpu` gives.
    pub processor: Option<Features>,
    /// What `-mattr` says, which has the last word.
    pub feature_changes: String,
    /// What every function gets because one has asked for it.
    pub module_wide: Features,
    /// For each attribute set, the places where it is known to be acceptable.
    accepted: Vec<Places>,
    /// The same for single attributes, without their arguments; and for conventions, anywhere.
    accepted_alone: HashMap<Attribute, Places>,
    conventions: HashSet<Name>,
    features: HashMap<AttrSet, Features>,
}

/// A request as the IR spells it, and the row that refuses it.
struct Refusal {
    written: String,
    row: &'static Row,
}

impl Requests {
    /// The features of the module's first definition, which are what holds for the file as a whole.
    pub fn usual_features(&mut self, table: &FeatureTable, module: &Module) -> Features {
        let mut functions = module.globals.values().filter_map(|global| global.function());
        let first = functions.find(|function| function.body.is_some());
        self.features_of(table, module, first.map(|function| function.attrs.function).unwrap_or_default())
    }

    /// The features of a function with these attributes.
    pub fn features_of(&mut self, table: &FeatureTable, module: &Module, attributes: AttrSet) -> Features {
        if let Some(&known) = self.features.get(&attributes) {
            return known | self.module_wide;
        }
        let stated = |key| if self.is_native { module.attr_string(attributes, key) } else { None };
        let own_processor = stated("target-cpu").and_then(|name| table.of_processor(name));
        let start = match (own_processor, self.processor) {
            (Some(own), Some(asked)) => own | asked,
            (own, asked) => own.or(asked).unwrap_or_else(|| table.baseline()),
        };
        let own = table.apply(start, stated("target-features").unwrap_or_default());
        let features = table.apply(own, &self.feature_changes) | self.module_wide;
        self.features.insert(attributes, features);
        features
    }

    fn refused_attribute(&mut self, module: &Module, set: AttrSet, place: Places) -> Option<Refusal> {
        if self.accepted.len() <= set.index() {
            self.accepted.resize(set.index() + 1, Places::empty());
        }
        if self.accepted[set.index()].contains(place) {
            return None;
        }
        for attribute in module.attributes(set) {
            let key = attribute.kind().map_or(attribute, Attribute::Bare);
            let known = self.accepted_alone.get(&key).copied().unwrap_or(Places::empty());
            if known.contains(place) {
                continue;
            }
            if let Some(refusal) = self.refusal_of(module, attribute, place) {
                return Some(refusal);
            }
            self.accepted_alone.insert(key, known | place);
        }
        self.accepted[set.index()] |= place;
        None
    }

    fn refusal_of(&self, module: &Module, attribute: Attribute, place: Places) -> Option<Refusal> {
        let applies = |row: &&Row| row.places.contains(place);
        let Attribute::String(key, value) = attribute else {
            let name = attribute.kind()?.word();
            let row = self.rows.refusal(Kind::Attribute, name, |_| false).filter(applies)?;
            return Some(Refusal { written: name.to_owned(), row });
        };
        let key = module.names.text(key);
        let value = module.names.text(value);
        match &*key {
            "target-cpu" | "target-features" if place != Places::DEFINITIONS || !self.is_native => None,
            "target-cpu" => {
                let row = self.rows.refusal(Kind::Processor, &value, |_| false)?;
                Some(Refusal { written: value.into_owned(), row })
            }
            "target-features" => {
                let (feature, row) = self.refused_feature(&value)?;
                Some(Refusal { written: feature.to_owned(), row })
            }
            _ => {
                let row = self.rows.refusal(Kind::Attribute, &key, |taken| taken == value).filter(applies)?;
                let written = if value.is_empty() { format!("\"{key}\"") } else { format!("\"{key}\"=\"{value}\"") };
                Some(Refusal { written, row })
            }
        }
    }

    /// The first of a list such as `+avx,-sse4a` that is switched on and refused.
    pub fn refused_feature<'l>(&self, changes: &'l str) -> Option<(&'l str, &'static Row)> {
        let added = || changes.split(',').map(str::trim).filter(|change| !change.starts_with('-'));
        let is_added = |name: &str| added().any(|change| change.trim_start_matches('+') == name);
        added().find_map(|change| {
            let row = self.rows.refusal(Kind::Feature, change.trim_start_matches('+'), is_added)?;
            Some((change, row))
        })
    }
}

impl Context {
    /// Refuses a definition or a call whose attributes or convention ask for what cannot be given.
    pub fn check_requests(&mut self, module: &Module, attrs: &CallAttrs, place: Places) -> Result {
        let sets = [attrs.function, attrs.result].into_iter().chain(attrs.params.iter().copied());
        for set in sets.filter(|&set| set != AttrSet::default()) {
            if let Some(Refusal { written, row }) = self.requests.refused_attribute(module, set, place) {
                return Err(self.unsupported(format_args!("the {} `{written}`", row.kind)).help(row.way_forward()));
            }
        }
        let Some(name) = attrs.convention.filter(|name| !self.requests.conventions.contains(name)) else {
            return Ok(());
        };
        let convention = module.names.text(name);
        // In a stand-alone module every caller is ours, so none can tell one convention from another.
        let is_known =
            self.requests.rows.knows(Kind::Convention, &convention) && !self.abi.lacks_convention(&convention);
        if is_known || !self.requests.rows.is_linked {
            self.requests.conventions.insert(name);
            return Ok(());
        }
        let error = self.unsupported(format_args!("the {} `{convention}`", Kind::Convention));
        Err(error.help("use the C convention, on the function and on its calls"))
    }
}

/// Starts the machine function for a definition with these attributes.
pub fn start_function(cx: &mut Context, module: &Module, symbol: Symbol, attrs: &CallAttrs) -> Result {
    let info = cx.isa.info();
    let has = |attribute| module.has_attr(attrs.function, attribute);
    let string = |key| module.attr_string(attrs.function, key);

    let mut features = cx.requests.features_of(&info.features, module, attrs.function);
    let subnormals = string("denormal-fp-math-f32").or(string("denormal-fp-math"));
    if subnormals.is_some_and(|mode| mode.starts_with("preserve-sign")) || string("unsafe-fp-math") == Some("true") {
        features |= info.may_flush_subnormals;
    }
    cx.used_features |= features;
    cx.func.reset(symbol, features);
    cx.check_requests(module, attrs, Places::DEFINITIONS)?;

    let func = &mut cx.func;
    func.optimize_for_size = has(Attr::OptSize) || has(Attr::MinSize);
    func.needs_unwind_table = has(Attr::UwTable) || !has(Attr::NoUnwind);
    func.avoids_vectors = has(Attr::NoImplicitFloat);
    func.frame.is_naked = has(Attr::Naked);
    func.frame.frame_pointer = match cx.requests.frame_pointer.or(string("frame-pointer")) {
        _ if func.frame.is_naked => FramePointer::IfNeeded,
        Some("all") => FramePointer::Always,
        Some("non-leaf") => FramePointer::UnlessLeaf { is_reserved: true },
        Some("non-leaf-no-reserve") => FramePointer::UnlessLeaf { is_reserved: false },
        Some("reserved") => FramePointer::Reserved,
        _ => cx.abi.least_frame_pointer(),
    };
    func.frame.preserved = cx.abi.info().callee_saved;
    // Windows unwinds even for `longjmp`, and makes its stack a page at a time.
    func.frame.is_undone_in_steps = cx.format.is_coff();
    func.needs_unwind_table |= cx.format.is_coff();
    if string("probe-stack").is_some() || cx.format.is_coff() {
        let asked = string("stack-probe-size").and_then(|size| size.parse().ok()).unwrap_or(PAGE_BYTES);
        // A power of two keeps the stack aligned, and fits any instruction.
        func.frame.probe_bytes = Some(1 << asked.clamp(cx.abi.info().stack_align.bytes(), PAGE_BYTES).ilog2());
    }

    let of_module = &cx.requests.module;
    let own = |key| string(key).filter(|_| cx.requests.rows.knows(Kind::Attribute, key));
    func.marks_branch_targets = match own("branch-target-enforcement") {
        Some(value) => value != "false" || of_module.marks_branch_targets,
        None => of_module.marks_branch_targets,
    };
    func.marks_entry = func.marks_branch_targets && !has(Attr::NoCfCheck);
    func.frame.signing = match own("sign-return-address") {
        Some("all") => Signing::Always,
        Some("non-leaf") => Signing::WhenSaved,
        Some(_) => Signing::Never,
        None => of_module.signing,
    };
    Ok(())
}
