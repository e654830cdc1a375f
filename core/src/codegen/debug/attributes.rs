//! What each kind of node, and each field of one, is in DWARF.

use crate::ir::Module;
use crate::ir::debug::Node;
use crate::prelude::*;
use gimli::write::{AttributeValue, Expression};
use gimli::*;

/// The kinds that need not have a `tag` field.
const TAGS: &[(&str, DwTag)] = &[
    ("DIBasicType", DW_TAG_base_type),
    ("DIStringType", DW_TAG_string_type),
    ("DISubroutineType", DW_TAG_subroutine_type),
    ("DISubrange", DW_TAG_subrange_type),
    ("DIEnumerator", DW_TAG_enumerator),
    ("DISubprogram", DW_TAG_subprogram),
    ("DINamespace", DW_TAG_namespace),
    ("DIModule", DW_TAG_module),
    ("DIGlobalVariable", DW_TAG_variable),
    ("DITemplateTypeParameter", DW_TAG_template_type_parameter),
    ("DITemplateValueParameter", DW_TAG_template_value_parameter),
];

pub const LINKS: &[(&str, DwAt)] = &[
    ("baseType", DW_AT_type),
    ("declaration", DW_AT_specification),
    ("entity", DW_AT_import),
    ("containingType", DW_AT_containing_type),
    ("vtableHolder", DW_AT_containing_type),
];

const STRINGS: &[(&str, DwAt)] = &[("name", DW_AT_name), ("linkageName", DW_AT_linkage_name)];

const NUMBERS: &[(&str, DwAt)] = &[
    ("line", DW_AT_decl_line),
    ("value", DW_AT_const_value),
    ("lowerBound", DW_AT_lower_bound),
    ("upperBound", DW_AT_upper_bound),
];

/// A field, a word in it, and the attribute that this gives, with its value unless it is a flag.
const WORDS: &[(&str, &str, DwAt, Option<u8>)] = &[
    ("flags", "DIFlagFwdDecl", DW_AT_declaration, None),
    ("flags", "DIFlagStaticMember", DW_AT_declaration, None),
    ("flags", "DIFlagStaticMember", DW_AT_external, None),
    ("flags", "DIFlagArtificial", DW_AT_artificial, None),
    ("flags", "DIFlagPrototyped", DW_AT_prototyped, None),
    ("flags", "DIFlagNoReturn", DW_AT_noreturn, None),
    ("flags", "DIFlagEnumClass", DW_AT_enum_class, None),
    ("flags", "DIFlagVector", DW_AT_GNU_vector, None),
    ("flags", "DIFlagExportSymbols", DW_AT_export_symbols, None),
    ("flags", "DIFlagPublic", DW_AT_accessibility, Some(DW_ACCESS_public.0)),
    ("flags", "DIFlagProtected", DW_AT_accessibility, Some(DW_ACCESS_protected.0)),
    ("flags", "DIFlagPrivate", DW_AT_accessibility, Some(DW_ACCESS_private.0)),
    ("flags", "DIFlagVirtual", DW_AT_virtuality, Some(DW_VIRTUALITY_virtual.0)),
    ("flags", "DIFlagTypePassByValue", DW_AT_calling_convention, Some(DW_CC_pass_by_value.0)),
    ("flags", "DIFlagTypePassByReference", DW_AT_calling_convention, Some(DW_CC_pass_by_reference.0)),
    ("spFlags", "DISPFlagVirtual", DW_AT_virtuality, Some(DW_VIRTUALITY_virtual.0)),
    ("spFlags", "DISPFlagPureVirtual", DW_AT_virtuality, Some(DW_VIRTUALITY_pure_virtual.0)),
    ("spFlags", "DISPFlagMainSubprogram", DW_AT_main_subprogram, None),
    ("exportSymbols", "true", DW_AT_export_symbols, None),
    ("isLocal", "false", DW_AT_external, None),
    ("isDefinition", "false", DW_AT_declaration, None),
];

/// The constant of DWARF's that a word names, among the standard ones and GNU's tags.
pub fn named(word: &str, name_of: impl Fn(u16) -> Option<&'static str>) -> Option<u16> {
    word.parse().ok().or_else(|| (1..0x50).chain(0x4100..0x4110).find(|&number| name_of(number) == Some(word)))
}

pub fn tag(module: &Module, node: Node) -> Option<DwTag> {
    match (module.word(node, "tag"), module.kind_of(node)) {
        (_, b"DILocalVariable") if module.field(node, "arg").is_some() => Some(DW_TAG_formal_parameter),
        (_, b"DILocalVariable") => Some(DW_TAG_variable),
        (Some(word), _) => named(word, |number| DwTag(number).static_string()).filter(|&tag| tag > 0).map(DwTag),
        (None, kind) => TAGS.iter().find(|row| row.0.as_bytes() == kind).map(|row| row.1),
    }
}

pub fn number(value: i128) -> AttributeValue {
    match (u64::try_from(value), i64::try_from(value)) {
        (Ok(unsigned), _) => AttributeValue::Udata(unsigned),
        (_, Ok(signed)) => AttributeValue::Sdata(signed),
        _ => AttributeValue::Block(value.to_le_bytes().to_vec()),
    }
}

/// A virtual base's offset is in the object's table, so many bytes before where that is pointed at.
fn virtual_base(distance: u64) -> AttributeValue {
    let mut place = Expression::new();
    place.op_pick(0);
    place.op_deref();
    place.op_constu(distance);
    place.op(DW_OP_minus);
    place.op_deref();
    place.op(DW_OP_plus);
    AttributeValue::Exprloc(place)
}

/// Sizes and offsets, which metadata counts in bits and leaves out if they are 0.
fn layout(module: &Module, node: Node, tag: DwTag) -> Vec<(DwAt, AttributeValue)> {
    let [size, offset] = ["size", "offset"].map(|field| module.number(node, field).unwrap_or(0));
    let has = |flag| module.says(node, "flags", flag);
    let is_record = [DW_TAG_structure_type, DW_TAG_class_type, DW_TAG_union_type].contains(&tag);
    let is_part = tag == DW_TAG_member || tag == DW_TAG_inheritance;
    match () {
        () if has("DIFlagStaticMember") => {
            module.number(node, "extraData").map(|value| (DW_AT_const_value, number(value))).into_iter().collect()
        }
        () if has("DIFlagFwdDecl") || tag == DW_TAG_variant_part => Vec::new(),
        () if has("DIFlagBitField") => vec![(DW_AT_bit_size, number(size)), (DW_AT_data_bit_offset, number(offset))],
        () if has("DIFlagVirtual") => vec![(DW_AT_data_member_location, virtual_base(offset as u64))],
        () if is_part => vec![(DW_AT_data_member_location, number(offset / 8))],
        () if is_record || tag == DW_TAG_base_type => vec![(DW_AT_byte_size, number(size / 8))],
        () if size > 0 && (tag != DW_TAG_array_type || has("DIFlagVector")) => {
            vec![(DW_AT_byte_size, number(size / 8))]
        }
        () => Vec::new(),
    }
}

/// The attributes that refer to nothing else.
pub fn plain(module: &Module, node: Node, tag: DwTag) -> Vec<(DwAt, AttributeValue)> {
    let strings = STRINGS.iter().filter_map(|row| Some((row.1, AttributeValue::String(module.text_of(node, row.0)?))));
    let numbers = NUMBERS.iter().filter_map(|row| Some((row.1, number(module.number(node, row.0)?))));
    let words = WORDS.iter().filter(|row| module.says(node, row.0, row.1));
    let words = words.map(|row| (row.2, row.3.map_or(AttributeValue::FlagPresent, AttributeValue::Data1)));
    let mut all: Vec<_> = strings.chain(numbers).chain(words).chain(layout(module, node, tag)).collect();

    let encoding = module.word(node, "encoding").and_then(|word| named(word, |own| DwAte(own as u8).static_string()));
    all.extend(encoding.map(|own| (DW_AT_encoding, AttributeValue::Data1(own as u8))));
    all.extend(module.number(node, "count").filter(|&count| count >= 0).map(|count| (DW_AT_count, number(count))));
    if let Some(index) = module.number(node, "virtualIndex") {
        let mut place = Expression::new();
        place.op_constu(index as u64);
        all.push((DW_AT_vtable_elem_location, AttributeValue::Exprloc(place)));
    }
    if tag == DW_TAG_subprogram && module.field(node, "isDefinition").is_none() {
        let lacks = [("DISPFlagDefinition", DW_AT_declaration), ("DISPFlagLocalToUnit", DW_AT_external)];
        let lacks = lacks.into_iter().filter(|row| !module.says(node, "spFlags", row.0));
        all.extend(lacks.map(|row| (row.1, AttributeValue::FlagPresent)));
    }
    all
}
