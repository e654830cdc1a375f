//! What [`crate::parse`] gives: a module as plain data.
//!
//! Globals and blocks are named without their sigil. Types and values are spelt as LLVM 22 prints them.

use crate::diagnostic::{Lines, Message};
use crate::ir::print::BodyPrinter;
use crate::ir::{self, Body, GlobalId, GlobalKind, Type};
use crate::prelude::*;
use serde::Serialize;

/// A valid module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Module {
    /// The version of this format, 1.
    pub schema: u32,
    /// Its `target triple`.
    pub triple: Option<String>,
    /// Its `target datalayout`.
    pub data_layout: Option<String>,
    /// Its variables and aliases, as written.
    pub globals: Vec<Global>,
    /// Its definitions and declarations as written, and then the intrinsics that it calls without declaring them.
    pub functions: Vec<Function>,
    /// What is valid but suspect.
    pub warnings: Vec<Message>,
}

/// Where something starts. Both count from 1, and the column is in UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Position {
    /// The line number.
    pub line: u32,
    /// The place in that line.
    pub column: u32,
}

/// A global that is not a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Global {
    /// Its name.
    pub name: String,
    /// `global`, `constant`, `alias` or `ifunc`.
    pub kind: &'static str,
    /// The type of what it points at.
    pub r#type: String,
    /// Such as `external` or `private`.
    pub linkage: &'static str,
    /// False if another module must define it.
    pub defined: bool,
    /// Where it is written.
    pub location: Position,
}

/// A definition or a declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Function {
    /// Its name.
    pub name: String,
    /// The type of its result.
    pub return_type: String,
    /// Its fixed parameters.
    pub params: Vec<Parameter>,
    /// Whether it takes more arguments than those.
    pub variadic: bool,
    /// Such as `external` or `internal`.
    pub linkage: &'static str,
    /// As written, so the entry comes first. A declaration has none.
    pub blocks: Vec<Block>,
    /// Where it is written.
    pub location: Position,
}

/// A function's parameter.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// As operands spell it, such as `%x`. In a declaration it has none.
    pub name: Option<String>,
    /// Its type.
    pub r#type: String,
    /// `signext`, `zeroext`, `byval` or `sret`, if it has one of those attributes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passing: Option<&'static str>,
}

/// A basic block.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Block {
    /// Its label or number.
    pub name: String,
    /// The block that each of its edges leads to.
    pub successors: Vec<String>,
    /// The last is the terminator. Debug records are left out.
    pub instructions: Vec<Instruction>,
    /// Where it is written.
    pub location: Position,
}

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Instruction {
    /// Its result as operands spell it, such as `%sum`.
    pub name: Option<String>,
    /// Such as `add` or `call`.
    pub opcode: &'static str,
    /// The type of its result, or `void`.
    pub r#type: String,
    /// Values and labels without their types, such as `%x`, `@f` or `1`. A call's first is its callee.
    pub operands: Vec<String>,
    /// All of it.
    pub text: String,
    /// Where it is written.
    pub location: Position,
}

/// Collects the bodies, which are read one at a time, and then the rest.
#[derive(Default)]
pub(crate) struct Outliner {
    lines: Lines,
    bodies: HashMap<GlobalId, (Vec<String>, Vec<Block>)>,
}

impl Outliner {
    fn count_lines(&mut self, module: &ir::Module) {
        if self.lines.is_empty() {
            self.lines = Lines::new(&module.sources);
        }
    }

    fn locate(&self, position: impl Into<u32>) -> Position {
        let (line, column) = self.lines.line_and_column(position.into());
        Position { line, column }
    }

    pub fn add_body(&mut self, module: &ir::Module, function: GlobalId, body: &Body) {
        self.count_lines(module);
        let printer = BodyPrinter::new(module, function, body);
        let mut blocks = Vec::new();
        for &block in &body.order {
            let location = self.locate(body.blocks[block].position);
            let mut instructions = Vec::new();
            for inst in body.insts_of(block).filter(|&inst| body[inst].op != ir::Op::DebugRecord) {
                instructions.push(Instruction {
                    name: (body[inst].ty != Type::VOID).then(|| printer.value(inst.into())),
                    opcode: body[inst].op.word(),
                    r#type: module.show(body[inst].ty).to_string(),
                    operands: body.operands(inst).iter().map(|&operand| printer.value(operand)).collect(),
                    text: printer.instruction(inst).to_string(),
                    location: self.locate(body[inst].origin),
                });
            }
            let successors = body.successors(block).map(|to| printer.label(to)).collect();
            blocks.push(Block { name: printer.label(block), successors, instructions, location });
        }
        self.bodies.insert(function, (body.params.iter().map(|&param| printer.value(param.into())).collect(), blocks));
    }

    pub fn finish(mut self, module: &ir::Module, warnings: Vec<Message>) -> Module {
        self.count_lines(module);
        let [triple, data_layout] =
            [module.triple, module.data_layout].map(|header| Some(module.names.text(header?.0).into_owned()));
        let mut outline = Module { schema: 1, triple, data_layout, warnings, ..Module::default() };
        let show = |ty| module.show(ty).to_string();
        for &id in &module.order {
            let global = &module.globals[id];
            let name = module.global_name(id).into_owned();
            let linkage = global.properties.linkage.word();
            let location = self.locate(global.position);
            let kind = match &global.kind {
                GlobalKind::Function(function) if function.outdated => continue,
                GlobalKind::Function(function) => {
                    let (result, types, variadic) = module.types.signature(global.value_type);
                    let (names, blocks) = self.bodies.remove(&id).unwrap_or_default();
                    let mut names = names.into_iter();
                    let parameter = |(index, &ty)| Parameter {
                        name: names.next(),
                        r#type: show(ty),
                        passing: module.passing(function.attrs.param(index)).map(|attribute| attribute.word()),
                    };
                    let params = types.iter().enumerate().map(parameter).collect();
                    let return_type = show(result);
                    outline.functions.push(Function { name, return_type, params, variadic, linkage, blocks, location });
                    continue;
                }
                GlobalKind::Variable { constant: true, .. } => "constant",
                GlobalKind::Variable { .. } | GlobalKind::Pending => "global",
                GlobalKind::Alias(_) => "alias",
                GlobalKind::IFunc(_) => "ifunc",
            };
            let r#type = show(global.value_type);
            let defined = !global.is_declaration();
            outline.globals.push(Global { name, kind, r#type, linkage, defined, location });
        }
        outline
    }
}
