//! The top level: what comes before the functions, their headers, and what comes after them.

use super::values::{Values, metadata_name};
use super::{BodyPrinter, address_space, commas, ellipsis, optional};
use crate::ir::module::BodySource;
use crate::ir::{
    AttrSet, Body, Constant, Global, GlobalId, GlobalKind, Linkage, Metadata, Module, Properties, StringProperty,
    TypeKind, read,
};
use crate::prelude::*;
use crate::support::{TlsModel, Visibility};
use core::fmt::{self, Display, Formatter, from_fn};

/// Headers, types, comdats, variables and aliases.
fn module_prologue(module: &Module, mut out: &mut String) {
    let headers = [
        ("source_filename", module.source_filename),
        ("target datalayout", module.data_layout),
        ("target triple", module.triple),
    ];
    for (key, header) in headers {
        if let Some((text, _)) = header {
            put!(out, "{key} = {}\n", module.string(text));
        }
    }
    section(out, &module.inline_asm, |f, line| write!(f, "module asm {}", module.string(line.0)));
    let mut structs: Vec<_> =
        module.type_names.iter().filter(|(name, entry)| module.types[entry.0] == TypeKind::Named(**name)).collect();
    structs.order_by(|(_, entry)| entry.1);
    section(out, structs, |f, (name, entry)| {
        write!(f, "%{} = type ", module.spell(**name))?;
        match module.types.shape(entry.0) {
            TypeKind::Named(_) => f.write_str("opaque"),
            body => module.write_type(f, body),
        }
    });
    section(out, &module.comdats, |f, (name, kind)| write!(f, "${} = comdat {kind}", module.spell(**name)));
    let globals = module.order.iter().map(|&id| &module.globals[id]);
    section(out, globals.filter(|global| global.function().is_none()), |f, global| write_global(f, module, global));
}

/// Attribute groups and metadata.
pub fn module_epilogue(module: &mut Module, out: &mut String) -> Result {
    let numbers: Vec<u32> = module.metadata_nodes.keys().copied().collect();
    let mut nodes = String::new();
    for number in numbers {
        if let Some(node) = read::metadata_node(module, number)? {
            put!(nodes, "!{number} = {}\n", Values { module, locals: None }.metadata(&node));
        }
    }
    let values = Values { module, locals: None };
    let groups = module.attr_groups.iter().filter(|group| *group.1 != AttrSet::default());
    section(out, groups, |f, (number, set)| {
        write!(f, "attributes #{number} = {{{} }}", module.show_attributes(**set, true))
    });
    section(out, &module.named_metadata, |f, (name, node)| {
        let members = if let Metadata::Node { members, .. } = node { &members[..] } else { &[] };
        let present = members.iter().filter(|member| !values.is_missing(&member.1));
        write!(
            f,
            "{} = !{{{}}}",
            metadata_name(&module.names[*name]),
            commas(present.map(|member| values.metadata(&member.1)))
        )
    });
    section(out, nodes.lines(), |f, line| f.write_str(line));
    Ok(())
}

/// One line for each item, set off by an empty line.
fn section<T>(
    mut out: &mut String,
    items: impl IntoIterator<Item = T>,
    line: impl Fn(&mut Formatter, &T) -> fmt::Result,
) {
    for (index, item) in items.into_iter().enumerate() {
        let gap = if index == 0 && !out.is_empty() { "\n" } else { "" };
        put!(out, "{gap}{}\n", from_fn(|f| line(f, &item)));
    }
}

/// Each keyword that comes before the global's type, after a space.
fn leading_properties(global: &Global) -> impl Display {
    from_fn(move |f| {
        let Properties { linkage, dso_local, visibility, dll, tls, .. } = global.properties;
        let is_implied = linkage == Linkage::External && (global.function().is_some() || !global.is_declaration());
        write!(
            f,
            "{}{}",
            optional(" ", (!is_implied).then_some(linkage), ""),
            if dso_local { " dso_local" } else { "" }
        )?;
        write!(
            f,
            "{}{}",
            optional(" ", (visibility != Visibility::Default).then_some(visibility), ""),
            optional(" ", dll, "")
        )?;
        match tls {
            Some(TlsModel::GeneralDynamic) => f.write_str(" thread_local"),
            model => optional(" thread_local(", model, ")").fmt(f),
        }
    })
}

fn write_trailing_properties(
    f: &mut Formatter,
    module: &Module,
    global: &Global,
    separator: &'static str,
) -> fmt::Result {
    let properties = &global.properties;
    let values = Values { module, locals: None };
    let write_string = |f: &mut Formatter, property| {
        properties.string(property).map_or(Ok(()), |text| write!(f, "{separator}{property} {}", module.string(text)))
    };
    for property in [StringProperty::Section, StringProperty::Partition, StringProperty::CodeModel] {
        write_string(f, property)?;
    }
    properties.sanitizers.iter().try_for_each(|sanitizer| write!(f, "{separator}{sanitizer}"))?;
    match properties.comdat {
        Some(name) if name == global.name => write!(f, "{separator}comdat")?,
        Some(name) => write!(f, "{separator}comdat(${})", module.spell(name))?,
        None => {}
    }
    properties.align.map_or(Ok(()), |align| write!(f, "{separator}align {}", align.bytes()))?;
    write_string(f, StringProperty::Gc)?;
    properties
        .constants
        .iter()
        .try_for_each(|&(property, value)| write!(f, "{separator}{property} {}", values.typed(value)))
}

fn space_of(module: &Module, global: &Global) -> u32 {
    module.types.address_space(module.constant_type(global.address)).unwrap_or(0)
}

fn write_global(f: &mut Formatter, module: &Module, global: &Global) -> fmt::Result {
    let values = Values { module, locals: None };
    let ty = module.show(global.value_type);
    let unnamed_addr = optional(" ", global.properties.unnamed_addr, "");
    write!(f, "@{} ={}{unnamed_addr}", module.spell(global.name), leading_properties(global))?;
    match global.kind {
        GlobalKind::Variable { constant, externally_initialized, initializer } => {
            let external = if externally_initialized { " externally_initialized" } else { "" };
            write!(
                f,
                "{}{external} {} {ty}",
                address_space(space_of(module, global), 0),
                if constant { "constant" } else { "global" }
            )?;
            optional(" ", initializer.map(|value| values.plain(value)), "").fmt(f)?;
        }
        GlobalKind::Alias(target) | GlobalKind::IFunc(target) => {
            write!(f, " {} {ty}, ", if matches!(global.kind, GlobalKind::Alias(_)) { "alias" } else { "ifunc" })?;
            match module.as_constant(target) {
                Some(Constant::Expression(_)) => values.plain(target).fmt(f)?,
                _ => values.typed(target).fmt(f)?,
            }
        }
        GlobalKind::Function(_) | GlobalKind::Pending => {}
    }
    write_trailing_properties(f, module, global, ", ")?;
    write!(
        f,
        "{}{}",
        values.attachments(&global.properties.attachments, ", "),
        module.show_attributes(global.properties.attrs, false)
    )
}

/// A declaration, or with `body` a definition up to its opening brace.
pub fn function_header<'p>(
    module: &'p Module<'p>,
    id: GlobalId,
    body: Option<&'p BodyPrinter<'p>>,
) -> impl Display + 'p {
    from_fn(move |f| {
        let global = &module.globals[id];
        let Some(function) = global.function() else { return Ok(()) };
        let attachments = Values { module, locals: None }.attachments(&global.properties.attachments, " ");
        let (result, params, variadic) = module.types.signature(global.value_type);
        if body.is_some() { f.write_str("define") } else { write!(f, "declare{attachments}") }?;
        write!(
            f,
            "{}{} {}",
            leading_properties(global),
            module.show_call_prefix(&function.attrs),
            module.show(result)
        )?;
        let each = params.iter().enumerate().map(|(index, &ty)| {
            let name = optional(" ", body.map(|printer| printer.values().plain(printer.body.params[index].into())), "");
            from_fn(move |f| {
                write!(f, "{}{}{name}", module.show(ty), module.show_attributes(function.attrs.param(index), false))
            })
        });
        write!(f, " @{}({}{})", module.spell(global.name), commas(each), ellipsis(variadic, params.len()))?;
        let space = address_space(space_of(module, global), module.types.data_layout.program_space);
        write!(
            f,
            "{}{space}{}",
            optional(" ", global.properties.unnamed_addr, ""),
            module.show_attributes(function.attrs.function, false)
        )?;
        write_trailing_properties(f, module, global, " ")?;
        if body.is_some() { write!(f, "{attachments} {{") } else { Ok(()) }
    })
}

pub fn definition(module: &Module, function: GlobalId, body: &Body) -> String {
    let printer = BodyPrinter::new(module, function, body);
    let mut text = format!("{}\n", function_header(module, function, Some(&printer)));
    printer.blocks(&mut text);
    text
}

/// Every body must have been kept.
pub fn whole_module(module: &mut Module) -> Result<String> {
    let mut text = String::new();
    module_prologue(module, &mut text);
    for &id in &module.order {
        let Some(function) = module.globals[id].function().filter(|function| !function.outdated) else { continue };
        if !text.is_empty() {
            text.push('\n');
        }
        match &function.body {
            Some(BodySource::Kept(body)) => text.push_str(&definition(module, id, body)),
            Some(BodySource::Text(_)) => return Err(Diagnostic::internal("a body to print was never read")),
            None => put!(text, "{}\n", function_header(module, id, None)),
        }
    }
    module_epilogue(module, &mut text)?;
    Ok(text)
}
