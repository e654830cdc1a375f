//! The tree of entries. One is made, empty, when it is first mentioned, and is filled in later: types may mention each
//! other in chains of any length.

use super::attributes::{self, LINKS, number};
use super::lines::{LineTable, path};
use super::scopes::{Scope, Scopes};
use super::{MAX_DEPTH, address, places};
use crate::ir::debug::Node;
use crate::ir::{Metadata, Module};
use crate::object::{SymbolKind, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use core::ops::Range;
use gimli::write::{self, Address, AttributeValue, DwarfUnit, Expression, UnitEntryId as Entry};
use gimli::*;

pub struct Entries<'e, 'm> {
    module: &'e mut Module<'m>,
    lines: &'e mut LineTable,
    unit: &'e mut write::Unit,
    known: HashMap<Node, Entry>,
    /// Each with how deep it lies among the elements of other entries.
    unfilled: Vec<(Node, Entry, u32)>,
    /// The functions of which some copy has been inlined.
    inlined: HashSet<Node>,
}

impl Entries<'_, '_> {
    pub fn build(
        module: &mut Module,
        symbols: &Unit,
        lines: &mut LineTable,
        units: &[Node],
        functions: &[Scopes],
    ) -> DwarfUnit {
        let mut dwarf = DwarfUnit::new(lines.program.encoding());
        let copies = functions.iter().flat_map(|function| &function.all).filter(|scope| scope.call.is_some());
        let inlined = copies.map(|scope| scope.node).collect();
        let unit = &mut dwarf.unit;
        let mut entries = Entries { module, lines, unit, known: HashMap::default(), unfilled: Vec::new(), inlined };
        entries.root(units[0], functions);
        functions.iter().for_each(|function| entries.function(function));
        entries.globals(symbols);
        units.iter().for_each(|&unit| entries.retained(unit));
        while let Some((node, entry, depth)) = entries.unfilled.pop() {
            entries.fill(node, entry, depth);
        }
        dwarf
    }

    fn set(&mut self, entry: Entry, name: DwAt, value: AttributeValue) {
        self.unit.get_mut(entry).set(name, value);
    }

    fn refer(&mut self, entry: Entry, name: DwAt, node: Option<Node>) {
        if let Some(other) = node.and_then(|node| self.entry(node, 0)) {
            self.set(entry, name, AttributeValue::UnitRef(other));
        }
    }

    fn set_file(&mut self, entry: Entry, name: DwAt, owner: Option<Node>) {
        if let Some(file) = owner.and_then(|owner| self.module.link(owner, "file")) {
            let (id, _) = self.lines.file(self.module, Some(file));
            self.set(entry, name, AttributeValue::FileIndex(Some(id)));
        }
    }

    fn set_ranges(&mut self, entry: Entry, ranges: &[Range<Address>]) {
        if let [only] = ranges {
            self.set(entry, DW_AT_low_pc, AttributeValue::Address(only.start));
            self.set(entry, DW_AT_high_pc, AttributeValue::Address(only.end));
        } else if !ranges.is_empty() {
            let list = ranges.iter().map(|range| write::Range::StartEnd { begin: range.start, end: range.end });
            let list = self.unit.ranges.add(write::RangeList(list.collect()));
            self.set(entry, DW_AT_ranges, AttributeValue::RangeListRef(list));
        }
    }

    fn root(&mut self, unit: Node, functions: &[Scopes]) {
        let root = self.unit.root();
        let file = self.module.link(unit, "file");
        let [folder, name] = path(self.module, file);
        let producer = concat!("lowerdeck ", env!("CARGO_PKG_VERSION")).into();
        for (attribute, text) in [(DW_AT_producer, producer), (DW_AT_name, name), (DW_AT_comp_dir, folder)] {
            if !text.is_empty() {
                self.set(root, attribute, AttributeValue::String(text));
            }
        }
        let language = self.module.word(unit, "language");
        let language = language.and_then(|word| attributes::named(word, |number| DwLang(number).static_string()));
        self.set(root, DW_AT_language, AttributeValue::Language(language.map_or(DW_LANG_C11, DwLang)));
        let ranges: Vec<_> = functions.iter().flat_map(|function| function.all[0].ranges.clone()).collect();
        self.set_ranges(root, &ranges);
    }

    /// A new entry for a node, wherever else that may have one.
    fn child(&mut self, parent: Entry, node: Node, depth: u32) -> Option<Entry> {
        let entry = self.unit.add(parent, attributes::tag(self.module, node)?);
        self.unfilled.push((node, entry, depth));
        Some(entry)
    }

    /// The one entry of a node that others mention. What a block declares goes in the function around it.
    fn entry(&mut self, node: Node, depth: u32) -> Option<Entry> {
        if let Some(&known) = self.known.get(&node) {
            return Some(known);
        }
        need(depth < MAX_DEPTH && self.module.kind_of(node) != b"DILocalVariable")?;
        let scope = self.module.link(node, "scope").filter(|_| self.module.field(node, "declaration").is_none());
        let parent = scope.and_then(|scope| self.entry(scope, depth + 1));
        if self.module.kind_of(node).starts_with(b"DILexicalBlock") {
            return parent;
        }
        let entry = self.child(parent.unwrap_or(self.unit.root()), node, 0)?;
        self.known.insert(node, entry);
        Some(entry)
    }

    fn function(&mut self, function: &Scopes) {
        let mut entries: Vec<Entry> = Vec::new();
        for scope in &function.all {
            let parent = scope.parent.map_or(self.unit.root(), |parent| entries[parent]);
            let own = if scope.ranges.is_empty() { None } else { self.scope(scope, parent) };
            entries.push(own.unwrap_or(parent));
            let Some(own) = own else { continue };
            self.set_ranges(own, &scope.ranges);
            if let (None, Some(base)) = (scope.parent, &function.frame_base) {
                self.set(own, DW_AT_frame_base, AttributeValue::Exprloc(base.clone()));
            }
            let mut variables: Vec<_> = scope.variables.iter().collect();
            variables.order_by(|variable| self.module.number(variable.0, "arg").map_or(u32::MAX, |place| place as u32));
            for (variable, place) in variables {
                let Some(entry) = self.child(own, *variable, 0) else { continue };
                self.known.entry(*variable).or_insert(entry);
                place.iter().for_each(|place| self.set(entry, DW_AT_location, AttributeValue::Exprloc(place.clone())));
            }
        }
    }

    /// A block without variables needs no entry.
    fn scope(&mut self, scope: &Scope, parent: Entry) -> Option<Entry> {
        let tag = match (scope.parent, scope.call) {
            (None, _) if !self.inlined.contains(&scope.node) => return self.entry(scope.node, 0),
            (None, _) => DW_TAG_subprogram,
            (_, Some(_)) => DW_TAG_inlined_subroutine,
            (_, None) => return (!scope.variables.is_empty()).then(|| self.unit.add(parent, DW_TAG_lexical_block)),
        };
        let entry = self.unit.add(parent, tag);
        self.refer(entry, DW_AT_abstract_origin, Some(scope.node));
        if let Some(call) = scope.call {
            let caller = self.module.link(call, "scope");
            self.set_file(entry, DW_AT_call_file, caller);
            for (field, name) in [("line", DW_AT_call_line), ("column", DW_AT_call_column)] {
                self.set(entry, name, number(self.module.number(call, field).unwrap_or(0)));
            }
        }
        Some(entry)
    }

    /// `place` is where the variable's expression starts from.
    fn global(&mut self, pair: Node, place: Option<Expression>) -> Option<()> {
        let variable = self.module.link(pair, "var")?;
        let entry = self.entry(variable, 0)?;
        let expression = self.module.link(pair, "expr")?;
        let is_constant = self.module.fields(expression).last().and_then(|last| self.module.as_word(&last.1));
        let place = place.or((is_constant == Some("DW_OP_stack_value")).then(Expression::new))?;
        need(self.unit.get(entry).get(DW_AT_location).is_none())?;
        let place = places::extended(self.module, place, expression)?;
        self.set(entry, DW_AT_location, AttributeValue::Exprloc(place));
        Some(())
    }

    fn globals(&mut self, symbols: &Unit) {
        for id in self.module.order.clone().into_iter().filter(|&id| id.index() < symbols.symbols.len()) {
            let symbol = Symbol::new(id.index());
            if !symbols.symbols[symbol].is_defined || symbols.symbols[symbol].kind != SymbolKind::Data {
                continue;
            }
            for pair in self.module.attached(&self.module.globals[id].properties.attachments, b"dbg") {
                let mut place = Expression::new();
                place.op_addr(address(symbol, 0));
                self.module.node(pair).and_then(|pair| self.global(pair, Some(place)));
            }
        }
    }

    /// What a compile unit lists though no code may mention it.
    fn retained(&mut self, unit: Node) {
        self.module.listed(unit, "globals").into_iter().for_each(|pair| _ = self.global(pair, None));
        for field in ["enums", "retainedTypes", "imports"] {
            for node in self.module.listed(unit, field) {
                let entity = self.module.link(node, "entity");
                if entity.is_none_or(|entity| self.entry(entity, 0).is_some()) {
                    self.entry(node, 0);
                }
            }
        }
    }

    fn fill(&mut self, node: Node, entry: Entry, depth: u32) {
        let tag = self.unit.get(entry).tag();
        attributes::plain(self.module, node, tag).into_iter().for_each(|(name, value)| self.set(entry, name, value));
        self.set_file(entry, DW_AT_decl_file, Some(node));
        for &(field, name) in LINKS {
            let other = self.module.link(node, field);
            self.refer(entry, name, other);
        }
        let ty = self.module.link(node, "type");
        match tag {
            _ if tag == DW_TAG_subprogram => self.signature(entry, ty),
            _ if tag == DW_TAG_subroutine_type => self.signature(entry, Some(node)),
            _ => self.refer(entry, DW_AT_type, ty),
        }
        if tag == DW_TAG_ptr_to_member_type {
            let class = self.module.link(node, "extraData");
            self.refer(entry, DW_AT_containing_type, class);
        }
        if let Some(&length) = self.module.link(node, "count").and_then(|variable| self.known.get(&variable)) {
            self.set(entry, DW_AT_count, AttributeValue::UnitRef(length));
        }
        if self.inlined.contains(&node) {
            self.set(entry, DW_AT_inline, AttributeValue::Inline(DW_INL_inlined));
        }
        if depth < MAX_DEPTH {
            self.elements(node, entry, depth + 1);
        }
    }

    /// The parameters of a function that has code are its variables.
    fn signature(&mut self, entry: Entry, ty: Option<Node>) {
        let types = ty.and_then(|ty| self.module.link(ty, "types")).map(|types| self.module.members(types));
        let Some((&result, params)) = types.as_deref().and_then(<[_]>::split_first) else { return };
        self.refer(entry, DW_AT_type, result);
        let own = self.unit.get(entry);
        let lists_types = own.tag() == DW_TAG_subroutine_type || own.get(DW_AT_declaration).is_some();
        if own.tag() == DW_TAG_subroutine_type && params != [None] {
            self.set(entry, DW_AT_prototyped, AttributeValue::FlagPresent);
        }
        for &param in params.iter().filter(|_| lists_types) {
            let child = self.unit.add(entry, param.map_or(DW_TAG_unspecified_parameters, |_| DW_TAG_formal_parameter));
            self.refer(child, DW_AT_type, param);
            if param.is_some_and(|param| self.module.says(param, "flags", "DIFlagArtificial")) {
                self.set(child, DW_AT_artificial, AttributeValue::FlagPresent);
            }
        }
    }

    fn elements(&mut self, node: Node, entry: Entry, depth: u32) {
        let has_variants = self.unit.get(entry).tag() == DW_TAG_variant_part;
        let discriminant = self.module.link(node, "discriminator").filter(|_| has_variants);
        if let Some(own) = discriminant.and_then(|member| self.child(entry, member, depth)) {
            self.set(entry, DW_AT_discr, AttributeValue::UnitRef(own));
        }
        for element in [self.module.listed(node, "templateParams"), self.module.listed(node, "elements")].concat() {
            let is_variant_part = self.module.word(element, "tag") == Some("DW_TAG_variant_part");
            let is_mentioned = matches!(self.module.kind_of(element), b"DISubprogram" | b"DICompositeType")
                || self.module.says(element, "flags", "DIFlagStaticMember");
            if is_mentioned && !is_variant_part {
                self.entry(element, 0);
            } else {
                let parent = if has_variants { self.variant(entry, element, discriminant) } else { entry };
                self.child(parent, element, depth);
            }
        }
    }

    /// One case of a Rust enum. That without a value is for all other values.
    fn variant(&mut self, part: Entry, member: Node, discriminant: Option<Node>) -> Entry {
        let variant = self.unit.add(part, DW_TAG_variant);
        let ty = discriminant.and_then(|discriminant| self.module.link(discriminant, "baseType"));
        if let (Some(ty), Some(&Metadata::Value(value))) = (ty, self.module.field(member, "extraData")) {
            let bits = self.module.number(ty, "size").map_or(64, |size| size.clamp(1, 64) as u32);
            let low = self.module.as_constant(value).map_or(0, |constant| constant.word(0));
            let value = match self.module.says(ty, "encoding", "DW_ATE_signed") {
                true => AttributeValue::Sdata(sign_extend(low as i64, bits)),
                false => AttributeValue::Udata(low & low_mask(bits)),
            };
            self.set(variant, DW_AT_discr_value, value);
        }
        variant
    }
}
