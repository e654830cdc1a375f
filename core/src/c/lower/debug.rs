//! Debug metadata for `-g`: types, functions, variables, and a location for each instruction.

use super::Lowerer;
use crate::c::layout::Field;
use crate::c::tree::{LocalId, StmtId, StmtKind, SymbolId, Traits};
use crate::c::types::{Int, Length, Qualifiers, Ty, TypeKind};
use crate::diagnostic::Lines;
use crate::ir::{self, Attachment, Constant, Detail, GlobalId, Inst, Metadata, NodeRef, Op, Type, Value};
use crate::prelude::*;
use alloc::sync::Arc;

const QUALIFIERS: [(Qualifiers, &str); 4] = [
    (Qualifiers::CONST, "DW_TAG_const_type"),
    (Qualifiers::VOLATILE, "DW_TAG_volatile_type"),
    (Qualifiers::RESTRICT, "DW_TAG_restrict_type"),
    (Qualifiers::ATOMIC, "DW_TAG_atomic_type"),
];

/// The value of a field. One that is `Absent` is left out.
#[derive(Clone)]
enum Item {
    Absent,
    Node(u32),
    Word(String),
}

use Item::{Absent, Node};

fn word(text: impl ToString) -> Item {
    Item::Word(text.to_string())
}

fn text(bytes: &[u8]) -> Item {
    word(ir::print::quoted(bytes))
}

#[derive(Default)]
pub struct Describer {
    lines: Lines,
    unit: u32,
    files: HashMap<Arc<str>, u32>,
    types: HashMap<Ty, u32>,
    /// The records that have been mentioned, with the nodes that wait for their members.
    records: Vec<(Ty, u32)>,
    globals: Vec<u32>,
    subprograms: HashMap<SymbolId, u32>,
    /// Those of the function at hand, innermost last.
    scopes: Vec<u32>,
    variables: Vec<(LocalId, u32)>,
    locations: HashMap<(u32, u32, u32), u32>,
}

impl Describer {
    pub fn new(lines: Lines) -> Self {
        Self { lines, ..Self::default() }
    }
}

impl Lowerer<'_, '_> {
    fn reserve_node(&mut self) -> u32 {
        self.module.add_tuple([])
    }

    fn node_of(&mut self, kind: &str, fields: &[(&str, Item)]) -> Metadata {
        let names = &mut self.module.names;
        let mut members = Vec::new();
        for (name, item) in fields {
            let value = match item {
                Absent => continue,
                &Node(number) => Metadata::Numbered(number),
                Item::Word(word) => Metadata::Verbatim(names.intern(word.as_bytes())),
            };
            members.push(((!name.is_empty()).then(|| names.intern(name.as_bytes())), value));
        }
        let distinct = matches!(kind, "DICompileUnit" | "DISubprogram" | "DILexicalBlock" | "DIGlobalVariable");
        Metadata::Node { distinct, kind: Some(names.intern(kind.as_bytes())), members }
    }

    fn describe(&mut self, kind: &str, fields: &[(&str, Item)]) -> u32 {
        let node = self.node_of(kind, fields);
        self.module.add_node(node, 0)
    }

    fn complete(&mut self, reserved: u32, kind: &str, fields: &[(&str, Item)]) {
        let node = self.node_of(kind, fields);
        self.module.replace_node(reserved, node);
    }

    fn tuple(&mut self, items: Vec<Item>) -> Item {
        let null = Metadata::Verbatim(self.module.names.intern(b"null"));
        let member = |item| if let Node(number) = item { Metadata::Numbered(number) } else { null.clone() };
        Node(self.module.add_tuple(items.into_iter().map(member)))
    }

    fn name_item(&self, name: Option<ir::Name>) -> Item {
        name.map_or(Absent, |name| text(&self.unit.names[name]))
    }

    fn file(&mut self, name: Arc<str>) -> Item {
        let known = self.debug.files.get(&name).copied();
        let fields = || [("filename", text(name.as_bytes())), ("directory", text(b""))];
        let file = known.unwrap_or_else(|| self.describe("DIFile", &fields()));
        self.debug.files.insert(name, file);
        Node(file)
    }

    /// The fields `file` and `line`.
    fn declared_at(&mut self, position: u32) -> [(&'static str, Item); 2] {
        let place = self.debug.lines.place(position);
        [("file", self.file(place.file)), ("line", word(place.line))]
    }

    fn bits_of(&self, ty: Ty) -> Item {
        self.unit.types.size(ty).map_or(Absent, |size| word(8 * u128::from(size)))
    }

    fn debug_type(&mut self, ty: Ty) -> Item {
        let ty = ty.bare().with(ty.qualifiers - Qualifiers::MAY_ALIAS);
        if let Some(&known) = self.debug.types.get(&ty) {
            return Node(known);
        }
        let node = match QUALIFIERS.iter().find(|row| ty.has(row.0)) {
            Some(&(qualifier, tag)) => {
                let base = self.base_type(ty.bare().with(ty.qualifiers - qualifier));
                self.describe("DIDerivedType", &[("tag", word(tag)), base])
            }
            None => match self.bare_type(ty) {
                Some(node) => node,
                None => return Absent,
            },
        };
        self.debug.types.insert(ty, node);
        Node(node)
    }

    /// The field for what a type is derived from, which must be there even for `void`.
    fn base_type(&mut self, ty: Ty) -> (&'static str, Item) {
        match self.debug_type(ty) {
            Absent => ("baseType", word("null")),
            base => ("baseType", base),
        }
    }

    fn bare_type(&mut self, ty: Ty) -> Option<u32> {
        let types = &self.unit.types;
        let size = ("size", self.bits_of(ty));
        Some(match types.kind(ty) {
            TypeKind::Void | TypeKind::Refused(_) => return None,
            kind @ (TypeKind::Int(_) | TypeKind::Float(_)) => {
                let encoding = match kind {
                    TypeKind::Float(_) => "float",
                    TypeKind::Int(Int::Bool) => "boolean",
                    _ if types.bits(ty) == 8 => ["unsigned_char", "signed_char"][usize::from(types.is_signed(ty))],
                    _ => ["unsigned", "signed"][usize::from(types.is_signed(ty))],
                };
                let name = text(self.unit.show(ty).as_bytes());
                self.describe(
                    "DIBasicType",
                    &[("name", name), size, ("encoding", word(format_args!("DW_ATE_{encoding}")))],
                )
            }
            TypeKind::Pointer(pointee) => {
                let base = self.base_type(pointee);
                self.describe("DIDerivedType", &[("tag", word("DW_TAG_pointer_type")), base, size])
            }
            TypeKind::Array(..) => {
                let ranges = self.dimensions(ty);
                let base = ("baseType", self.debug_type(types.innermost(ty)));
                self.describe(
                    "DICompositeType",
                    &[("tag", word("DW_TAG_array_type")), base, size, ("elements", ranges)],
                )
            }
            TypeKind::Function(id) => {
                let signature = &types.signatures[id];
                let parts = [signature.result].into_iter().chain(signature.params.iter().copied());
                let mut items: Vec<Item> = parts.map(|part| self.debug_type(part)).collect();
                items.extend((signature.is_variadic || !signature.has_prototype).then_some(Absent));
                let items = self.tuple(items);
                self.describe("DISubroutineType", &[("types", items)])
            }
            TypeKind::Enum(id) => {
                let own = &types.enums[id];
                let enumerator = |&(name, value): &(ir::Name, i128)| {
                    Node(self.describe("DIEnumerator", &[("name", self.name_item(Some(name))), ("value", word(value))]))
                };
                let elements = own.enumerators.iter().map(enumerator).collect();
                let elements = ("elements", self.tuple(elements));
                let base = ("baseType", self.debug_type(Ty::int(own.int)));
                let name = ("name", self.name_item(own.tag));
                self.describe(
                    "DICompositeType",
                    &[("tag", word("DW_TAG_enumeration_type")), name, base, size, elements],
                )
            }
            TypeKind::Record(id) => {
                let node = self.reserve_node();
                self.debug.records.push((ty, node));
                let alias = types.records[id].alias.filter(|_| types.records[id].tag.is_none());
                let Some(alias) = alias else { return Some(node) };
                let name = ("name", self.name_item(Some(alias)));
                self.describe("DIDerivedType", &[("tag", word("DW_TAG_typedef")), name, ("baseType", Node(node))])
            }
        })
    }

    fn dimensions(&mut self, mut ty: Ty) -> Item {
        let mut ranges = Vec::new();
        while let TypeKind::Array(element, length) = self.unit.types.kind(ty) {
            let count = match length {
                Length::Fixed(count) => Some(word(count)),
                Length::Variable(holder) => {
                    self.debug.variables.iter().rfind(|own| own.0 == holder).map(|own| Node(own.1))
                }
                Length::Unknown => None,
            };
            ranges.push(Node(self.describe("DISubrange", &[("count", count.unwrap_or(word(-1)))])));
            ty = element;
        }
        self.tuple(ranges)
    }

    fn describe_member(&mut self, record: u32, field: &Field) -> Item {
        let shift = field.bits.map_or(0, |bits| bits.shift);
        let fields = [
            ("tag", word("DW_TAG_member")),
            ("name", self.name_item(field.name)),
            ("scope", Node(record)),
            ("baseType", self.debug_type(field.ty)),
            ("size", field.bits.map_or(self.bits_of(field.ty), |bits| word(bits.width))),
            ("offset", word(8 * u128::from(field.offset) + u128::from(shift))),
            ("flags", field.bits.map_or(Absent, |_| word("DIFlagBitField"))),
        ];
        Node(self.describe("DIDerivedType", &fields))
    }

    fn complete_record(&mut self, ty: Ty, node: u32) {
        let unit = self.unit;
        let Some(record) = unit.types.record(ty) else { return };
        let members = unit.types.fields(ty).iter().filter(|field| !field.is_padding());
        let members = members.map(|field| self.describe_member(node, field)).collect();
        let fields = [
            ("tag", word(if record.is_union { "DW_TAG_union_type" } else { "DW_TAG_structure_type" })),
            ("name", self.name_item(record.tag)),
            ("size", self.bits_of(ty)),
            if record.layout.is_some() { ("elements", self.tuple(members)) } else { ("flags", word("DIFlagFwdDecl")) },
        ];
        let place = self.declared_at(record.position);
        self.complete(node, "DICompositeType", &[&fields[..], &place].concat());
    }

    pub(super) fn start_unit(&mut self) {
        self.debug.unit = self.reserve_node();
    }

    pub(super) fn finish_unit(&mut self, filename: &str) {
        while let Some((ty, node)) = self.debug.records.pop() {
            self.complete_record(ty, node);
        }
        let globals = self.debug.globals.iter().map(|&global| Node(global)).collect();
        let fields = [
            ("language", word("DW_LANG_C11")),
            ("file", self.file(filename.into())),
            ("emissionKind", word("FullDebug")),
            ("globals", self.tuple(globals)),
        ];
        self.complete(self.debug.unit, "DICompileUnit", &fields);
        let units = self.module.names.intern(b"llvm.dbg.cu");
        self.module.add_to_list(units, self.debug.unit);
        self.module.add_flag(7, "Dwarf Version", 5);
        self.module.add_flag(2, "Debug Info Version", 3);
    }

    fn dbg(&mut self, node: u32) -> Attachment {
        Attachment { kind: self.module.names.intern(b"dbg"), node: NodeRef::Numbered(node) }
    }

    pub(super) fn describe_global(&mut self, id: SymbolId, global: GlobalId) {
        let symbol = &self.unit.symbols[id];
        let owner = symbol.owner.and_then(|owner| self.debug.subprograms.get(&owner).copied());
        let fields = [
            ("name", self.name_item(Some(symbol.name))),
            ("scope", Node(owner.unwrap_or(self.debug.unit))),
            ("type", self.debug_type(symbol.ty)),
            ("isLocal", word(symbol.is(Traits::INTERNAL))),
            ("isDefinition", word(true)),
        ];
        let place = self.declared_at(symbol.position);
        let variable = self.describe("DIGlobalVariable", &[&fields[..], &place].concat());
        let expression = Node(self.describe("DIExpression", &[]));
        let pair = self.describe("DIGlobalVariableExpression", &[("var", Node(variable)), ("expr", expression)]);
        self.debug.globals.push(pair);
        let attachment = self.dbg(pair);
        self.module.globals[global].properties.attachments.push(attachment);
    }

    pub(super) fn start_subprogram(&mut self, id: SymbolId) {
        let node = self.reserve_node();
        self.debug.subprograms.insert(id, node);
        self.debug.scopes = vec![node];
        self.debug.variables.clear();
    }

    pub(super) fn finish_subprogram(&mut self, id: SymbolId, global: GlobalId) {
        let symbol = &self.unit.symbols[id];
        let node = self.debug.scopes[0];
        let variables = self.debug.variables.iter().map(|own| Node(own.1)).collect();
        let place = self.declared_at(symbol.position);
        let fields = [
            ("name", self.name_item(Some(symbol.name))),
            ("type", self.debug_type(symbol.ty)),
            ("scopeLine", place[1].1.clone()),
            ("flags", word("DIFlagPrototyped")),
            (
                "spFlags",
                word(if symbol.is(Traits::INTERNAL) {
                    "DISPFlagLocalToUnit | DISPFlagDefinition"
                } else {
                    "DISPFlagDefinition"
                }),
            ),
            ("unit", Node(self.debug.unit)),
            ("retainedNodes", self.tuple(variables)),
        ];
        self.complete(node, "DISubprogram", &[&fields[..], &place].concat());
        let attachment = self.dbg(node);
        self.module.globals[global].properties.attachments.push(attachment);
    }

    fn scope(&self) -> u32 {
        self.debug.scopes[self.debug.scopes.len() - 1]
    }

    /// Lowers a block in a scope of its own, if it is an inner one that declares anything.
    pub(super) fn in_scope(&mut self, block: StmtId, items: &[StmtId], lower: impl FnOnce(&mut Self)) {
        let unit = self.unit;
        let declares = || items.iter().any(|&item| matches!(unit.stmts[item].kind, StmtKind::Declare(..)));
        let is_body = || {
            self.f.frame.symbol.and_then(|id| unit.symbols[id].function.as_ref()).is_some_and(|own| own.body == block)
        };
        if !self.config.has_debug_info || !declares() || is_body() {
            return lower(self);
        }
        let [file, line] = self.declared_at(unit.stmts[block].position);
        let scope = self.describe("DILexicalBlock", &[("scope", Node(self.scope())), file, line]);
        self.debug.scopes.push(scope);
        lower(self);
        self.debug.scopes.pop();
    }

    fn location(&mut self, position: u32) -> u32 {
        let (line, column) = self.debug.lines.line_and_column(position);
        // LLVM keeps a column in 16 bits.
        let key = (line, column.min(0xFFFF), self.scope());
        let fields = || [("line", word(key.0)), ("column", word(key.1)), ("scope", Node(key.2))];
        let location =
            self.debug.locations.get(&key).copied().unwrap_or_else(|| self.describe("DILocation", &fields()));
        self.debug.locations.insert(key, location);
        location
    }

    pub(super) fn locate(&mut self, inst: Inst) {
        let location = self.location(self.f.position);
        let attachment = self.dbg(location);
        self.f.body.attach(inst, attachment);
    }

    /// The variable is at `address`, or else where the pointer there points. `place` counts parameters from 1.
    pub(super) fn describe_local(&mut self, id: LocalId, address: Value, is_indirect: bool, place: Option<usize>) {
        let local = &self.unit.locals[id];
        let fields = [
            ("name", self.name_item(local.name)),
            ("arg", place.map_or(Absent, word)),
            ("scope", Node(self.scope())),
            ("type", self.debug_type(local.ty)),
            ("flags", if local.name.is_none() && place.is_none() { word("DIFlagArtificial") } else { Absent }),
        ];
        let at = self.declared_at(local.position);
        let variable = self.describe("DILocalVariable", &[&fields[..], &at].concat());
        self.debug.variables.push((id, variable));

        // Optimised variables have no places.
        let Some(block) = self.f.current.filter(|_| !self.config.optimizes) else { return };
        let expression = self.node_of("DIExpression", &[("", if is_indirect { word("DW_OP_deref") } else { Absent })]);
        let location = self.location(local.position);
        let parts = [Metadata::Value(address), Metadata::Numbered(variable), expression, Metadata::Numbered(location)];
        let operands = parts.map(|part| {
            let id = self.module.metadata.push(part);
            self.module.constant(Type::METADATA, Constant::Metadata(id))
        });
        let detail = Detail::Record(self.module.names.intern(b"dbg_declare"));
        let record = self.add_inst(Op::DebugRecord, Type::VOID, detail, &operands);
        self.f.body.append(block, record);
    }
}
