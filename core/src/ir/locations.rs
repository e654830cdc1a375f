//! `!dbg` attachments: where they point, and line tables for a module that was built from source.

use super::module::BodySource;
use super::{
    Attachment, Body, Constant, GlobalKind, Inst, LocalName, Metadata, Module, Name, NodeRef, Op, Value, read,
};
use crate::diagnostic::{Lines, Place};
use crate::prelude::*;
use alloc::sync::Arc;

/// How many scopes are searched for one that names a file.
const MAX_SCOPES: usize = 16;

fn field<'n>(module: &Module, node: &'n Metadata, wanted: &str) -> Option<&'n Metadata> {
    let Metadata::Node { members, .. } = node else { return None };
    let is_wanted = |name| module.names[name] == *wanted.as_bytes();
    members.iter().find(|member| member.0.is_some_and(is_wanted)).map(|member| &member.1)
}

fn text(module: &Module, node: &Metadata, name: &str) -> Option<String> {
    let Metadata::Verbatim(text) = field(module, node, name)? else { return None };
    Some(module.names.text(*text).trim().to_owned())
}

fn follow(module: &mut Module, node: &Metadata, name: &str) -> Option<Metadata> {
    match field(module, node, name)?.clone() {
        Metadata::Numbered(number) => read::metadata_node(module, number).ok()?,
        inline => Some(inline),
    }
}

fn file_of(module: &mut Module, location: &Metadata) -> Option<Arc<str>> {
    let mut scope = follow(module, location, "scope")?;
    for _ in 0..MAX_SCOPES {
        if let Some(file) = follow(module, &scope, "file") {
            return Some(text(module, &file, "filename")?.trim_matches('"').replace("\\\\", "\\").into());
        }
        scope = follow(module, &scope, "scope")?;
    }
    None
}

fn place_of(module: &mut Module, node: NodeRef) -> Option<Place> {
    let location = match node {
        NodeRef::Numbered(number) => read::metadata_node(module, number).ok()??,
        NodeRef::Inline(id) => module.metadata[id].clone(),
    };
    let number = |name| text(module, &location, name)?.parse::<u32>().ok().filter(|&number| number > 0);
    // Line 0 stands for code of no line.
    let line = number("line")?;
    let column = number("column").unwrap_or(1);
    Some(Place { file: file_of(module, &location)?, line, column, length: None, position: 0 })
}

/// The position of each instruction that has a `!dbg`, and where that points.
pub fn debug_places(module: &mut Module, body: &Body) -> Vec<(u32, Place)> {
    let Some(kind) = module.names.find(b"dbg") else { return Vec::new() };
    let place = |inst| {
        let attachment = body.attachments(inst).iter().find(|attachment| attachment.kind == kind)?;
        Some((body[inst].origin.into(), place_of(module, attachment.node)?))
    };
    body.insts.keys().filter_map(place).collect()
}

fn as_metadata(module: &Module, operand: Value) -> Option<Metadata> {
    let &Constant::Metadata(id) = module.as_constant(operand)? else { return None };
    Some(module.metadata[id].clone())
}

/// The value or the slot that a debug record speaks of, and the name of its variable.
fn recorded(module: &mut Module, operands: &[Value]) -> Option<(Inst, Name)> {
    let Metadata::Value(value) = as_metadata(module, *operands.first()?)? else { return None };
    let Metadata::Numbered(number) = as_metadata(module, *operands.get(1)?)? else { return None };
    let variable = read::metadata_node(module, number).ok()??;
    let name = text(module, &variable, "name")?;
    Some((value.inst()?, module.names.intern(name.trim_matches('"').as_bytes())))
}

/// Names each value and slot after the variable that a debug record says it holds, and removes the records.
pub fn name_after_variables(module: &mut Module, body: &mut Body) {
    for record in body.insts.keys().filter(|&inst| body[inst].op == Op::DebugRecord).collect::<Vec<_>>() {
        if let Some((inst, name)) = recorded(module, body.operands(record)) {
            body.insts[inst].name = Some(LocalName::Named(name));
        }
        body.remove(record);
    }
    // Unoptimised code stores each parameter in its variable's slot, and says nothing of the parameter itself.
    for store in body.insts_of(body.order[0]).filter(|&inst| body[inst].op == Op::Store).collect::<Vec<_>>() {
        let [Some(value), Some(slot)] = [0, 1].map(|index| body.operands(store)[index].inst()) else { continue };
        let is_unnamed = !matches!(body[value].name, Some(LocalName::Named(_)));
        if body[value].block.is_none() && is_unnamed && body[slot].op == Op::Alloca {
            body.insts[value].name = body[slot].name;
        }
    }
}

enum Field<'a> {
    Node(u32),
    Word(&'a str),
    Number(u32),
}

fn add_node(module: &mut Module, kind: &str, distinct: bool, fields: &[(&str, Field)]) -> u32 {
    let mut members = Vec::new();
    for (name, field) in fields {
        let value = match *field {
            Field::Node(number) => Metadata::Numbered(number),
            Field::Word(word) => Metadata::Verbatim(module.names.intern(word.as_bytes())),
            Field::Number(number) => Metadata::Verbatim(module.names.intern(number.to_string().as_bytes())),
        };
        members.push((Some(module.names.intern(name.as_bytes())), value));
    }
    let kind = Some(module.names.intern(kind.as_bytes()));
    module.add_node(Metadata::Node { distinct, kind, members }, 0)
}

fn quoted(text: &str) -> String {
    super::print::quoted(text.as_bytes()).to_string()
}

/// Gives each instruction of the kept bodies a `!dbg` for its position, as `clang -gline-tables-only` does.
pub fn add_line_tables(module: &mut Module, lines: &Lines, filename: &str) {
    use Field::{Node, Number, Word};
    let mut files: HashMap<Arc<str>, u32> = HashMap::default();
    let mut file_node = |module: &mut Module, name: Arc<str>| {
        let fields = [("filename", Word(&quoted(&name))), ("directory", Word("\"\""))];
        *files.entry(name).or_insert_with(|| add_node(module, "DIFile", false, &fields))
    };
    let main_file = file_node(module, filename.into());
    let fields =
        [("language", Word("DW_LANG_C11")), ("file", Node(main_file)), ("emissionKind", Word("LineTablesOnly"))];
    let unit = add_node(module, "DICompileUnit", true, &fields);
    let units = module.names.intern(b"llvm.dbg.cu");
    module.add_to_list(units, unit);
    module.add_flag(2, "Debug Info Version", 3);
    let no_types = module.add_tuple([]);
    let ty = add_node(module, "DISubroutineType", false, &[("types", Node(no_types))]);
    let kind = module.names.intern(b"dbg");

    for id in module.order.clone() {
        let GlobalKind::Function(function) = &mut module.globals[id].kind else { continue };
        let Some(BodySource::Kept(mut body)) = function.body.take() else { continue };
        let start = lines.place(module.globals[id].position);
        let name = quoted(&module.global_name(id));
        let fields = [
            ("name", Word(&name)),
            ("file", Node(file_node(module, start.file))),
            ("line", Number(start.line)),
            ("type", Node(ty)),
            ("spFlags", Word("DISPFlagDefinition")),
            ("unit", Node(unit)),
        ];
        let scope = add_node(module, "DISubprogram", true, &fields);
        module.globals[id].properties.attachments.push(Attachment { kind, node: NodeRef::Numbered(scope) });
        let mut locations = HashMap::default();
        for inst in body.insts.keys() {
            let (line, column) = lines.line_and_column(body[inst].origin.into());
            // LLVM keeps a column in 16 bits.
            let fields = [("line", Number(line)), ("column", Number(column.min(0xFFFF))), ("scope", Node(scope))];
            let location = locations.entry((line, column));
            let location = *location.or_insert_with(|| add_node(module, "DILocation", false, &fields));
            body.attach(inst, Attachment { kind, node: NodeRef::Numbered(location) });
        }
        module.keep_body(id, *body);
    }
}
