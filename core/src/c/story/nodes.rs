//! A function's tree, one node a line, with the conversions that C inserts.

use super::{CONVERT, PARSE, Teller, clipped, step};
use crate::c::preprocess::Tokens;
use crate::c::tree::{ExprId, ExprKind, LocalId, LoopKind, StmtId, StmtKind, Symbol, Why};
use crate::prelude::*;
use crate::trace::{Line, Stage, Step};
use alloc::collections::BTreeMap;
use alloc::sync::Arc;

/// Deeper nodes are indented no further.
const MAX_INDENT: usize = 24;

#[derive(Clone, Copy)]
pub enum Subject {
    Function,
    Parameter(LocalId),
    Stmt(StmtId),
    Expr(ExprId),
}

pub struct Node {
    pub subject: Subject,
    /// What its instructions have for an origin.
    pub position: u32,
    pub line: Arc<Line>,
}

impl Teller<'_> {
    fn tokens_text(&self, [first, after]: [u32; 2]) -> Option<String> {
        let tokens = self.unit.tokens.get(first as usize..after as usize)?;
        let mut text = Vec::new();
        Tokens::print_line(&tokens[..tokens.len().min(super::MAX_QUOTED)], &self.unit.names, &mut text);
        Some(clipped(&text))
    }

    /// An expression as it reads once its macros are replaced.
    pub(super) fn code(&self, id: ExprId) -> String {
        let object = if let ExprKind::Load(object) = self.unit[id].kind { object } else { id };
        if let ExprKind::Local(local) = self.unit[object].kind
            && let Some(name) = self.unit.locals[local].name
        {
            return self.unit.names.text(name).into_owned();
        }
        let constant = || self.unit.as_integer(id).map(|value| value.to_string());
        self.tokens_text(self.unit[id].tokens).or_else(constant).unwrap_or_else(|| "its value".to_owned())
    }

    pub(super) fn declaration(&self, local: LocalId) -> String {
        let local = &self.unit.locals[local];
        self.unit.types.declare(
            local.ty,
            &local.name.map(|name| self.unit.names.text(name)).unwrap_or_default(),
            &self.unit.names,
        )
    }

    fn children(&self, subject: Subject) -> Vec<Subject> {
        use Subject::{Expr, Stmt};
        let unit = self.unit;
        let mut all = Vec::new();
        match subject {
            Subject::Function => all.extend(
                self.function.params.iter().map(|param| Subject::Parameter(param.0)).chain([Stmt(self.function.body)]),
            ),
            Subject::Parameter(_) => {}
            Expr(id) => match unit[id].kind {
                ExprKind::Update { target, operand, value, .. } if unit.truth(operand).is_some() => {
                    all.extend([Expr(target), Expr(value)])
                }
                ExprKind::Statements(block, result) => all.extend([Stmt(block)].into_iter().chain(result.map(Expr))),
                kind => unit.each_operand(kind, |operand| all.push(Expr(operand))),
            },
            Stmt(id) => match &unit.stmts[id].kind {
                StmtKind::Expr(value) | StmtKind::ComputedGoto(value) | StmtKind::Return(Some(value)) => {
                    all.push(Expr(*value))
                }
                StmtKind::Declare(_, Some(initializer)) => {
                    all.extend(unit.initializers[*initializer].iter().map(|entry| Expr(entry.value)))
                }
                StmtKind::Block(items) => all.extend(items.iter().copied().map(Stmt)),
                StmtKind::If { arms, otherwise } => {
                    all.extend(arms.iter().flat_map(|arm| [Expr(arm.0), Stmt(arm.1)]).chain(otherwise.map(Stmt)))
                }
                StmtKind::Loop { condition, step, body, .. } => {
                    all.extend(condition.iter().chain(step).copied().map(Expr).chain([Stmt(*body)]))
                }
                StmtKind::Switch { value, body, .. } => all.extend([Expr(*value), Stmt(*body)]),
                StmtKind::Asm(asm) => {
                    all.extend(asm.outputs.iter().chain(&asm.inputs).map(|operand| Expr(operand.value)))
                }
                _ => {}
            },
        }
        // An expression that is a statement needs no line above it.
        let unwrapped = |subject| match subject {
            Stmt(id) if let StmtKind::Expr(value) = unit.stmts[id].kind => Expr(value),
            other => other,
        };
        all.into_iter().map(unwrapped).collect()
    }

    fn expression_label(&self, id: ExprId) -> String {
        use ExprKind::*;
        let unit = self.unit;
        let what = match unit[id].kind {
            Int(value) if unit.types.is_integer(unit[id].ty) && self.code(id) != { value.0 }.to_string() => {
                format!("{} = {}", self.code(id), { value.0 })
            }
            Int(_) | Float(_) | String(_) | Local(_) | Global(_) | LabelAddress(_) | SizeOf(_) | Builtin(..) => {
                self.code(id)
            }
            Member(..) => format!(
                ".{}",
                unit.field(id).and_then(|field| field.name).map(|name| unit.names.text(name)).unwrap_or_default()
            ),
            Binary(operator, ..) | Offset(operator, ..) => operator.to_string(),
            Update { target, gives_old, .. } => {
                format!("update {}{}", self.code(target), if gives_old { ", giving its old value" } else { "" })
            }
            Deref(_) => "the object at".to_owned(),
            Literal(..) => "compound literal".to_owned(),
            Load(_) => "read".to_owned(),
            Address(_) | Decay(_) => "address of".to_owned(),
            Convert(_, Why::Cast) => "cast".to_owned(),
            Convert(..) => "convert".to_owned(),
            Negate(_) | Distance(..) => "-".to_owned(),
            Complement(_) => "~".to_owned(),
            Not(_) => "!".to_owned(),
            Choice { .. } | OrElse { .. } => "?:".to_owned(),
            Comma(..) => ",".to_owned(),
            Assign(..) => "=".to_owned(),
            Held => "its value".to_owned(),
            Operand => "the operand".to_owned(),
            Call(..) => "call".to_owned(),
            Statements(..) => "statements".to_owned(),
        };
        format!("{what} : {}", unit.show(unit[id].ty))
    }

    pub(super) fn statement_label(&self, id: StmtId) -> String {
        let statement = &self.unit.stmts[id];
        let word = match statement.kind {
            StmtKind::Declare(local, _) => return format!("declare {}", self.declaration(local)),
            StmtKind::Label(_) | StmtKind::Goto(_) => return self.tokens_text(statement.tokens).unwrap_or_default(),
            StmtKind::Expr(_) | StmtKind::Block(_) => "block",
            StmtKind::If { .. } => "if",
            StmtKind::Loop { kind: LoopKind::While, .. } => "while",
            StmtKind::Loop { kind: LoopKind::Do, .. } => "do",
            StmtKind::Loop { kind: LoopKind::For, .. } => "for",
            StmtKind::Switch { .. } => "switch",
            StmtKind::ComputedGoto(_) => "goto",
            StmtKind::Break => "break",
            StmtKind::Continue => "continue",
            StmtKind::Return(_) => "return",
            StmtKind::Asm(_) => "asm",
        };
        word.to_owned()
    }

    pub(super) fn tree(&mut self, symbol: &Symbol, expanded: &Stage) -> (Stage, Vec<Node>) {
        let unit = self.unit;
        let mut nodes = Vec::new();
        let mut conversions = Vec::new();
        // For each line of the text, the nodes that it gives.
        let mut given: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        let mut stack = vec![(Subject::Function, 0)];
        while let Some((subject, depth)) = stack.pop() {
            let (position, label) = match subject {
                Subject::Function => {
                    (symbol.position, unit.types.declare(symbol.ty, &unit.names.text(symbol.name), &unit.names))
                }
                Subject::Parameter(local) => {
                    (unit.locals[local].position, format!("parameter {}", self.declaration(local)))
                }
                Subject::Stmt(id) => (self.spans.stmts + id.as_u32(), self.statement_label(id)),
                Subject::Expr(id) => (self.spans.exprs + id.as_u32(), self.expression_label(id)),
            };
            let number = self.lines.line_and_column(position).0;
            let home = expanded.lines.partition_point(|line| line.locations[0].line <= number).saturating_sub(1);
            let line =
                Arc::new(self.line("│ ".repeat(depth.min(MAX_INDENT)) + &label, position, expanded.lines.get(home)));
            match self.why_converted(subject) {
                Some(reason) => conversions.push((home, step(&CONVERT, reason, Vec::new(), vec![line.clone()]))),
                None => given.entry(home).or_default().push(nodes.len()),
            }
            nodes.push(Node { subject, position, line });
            stack.extend(self.children(subject).into_iter().rev().map(|child| (child, depth + 1)));
        }
        let mut steps = Vec::new();
        for (index, line) in expanded.lines.iter().enumerate() {
            let own: Vec<&Node> = given.get(&index).into_iter().flatten().map(|&node| &nodes[node]).collect();
            let added = own.iter().map(|node| node.line.clone()).collect();
            let reason = self.why_parsed(&own);
            let routine = reason.is_none();
            let reason = reason
                .unwrap_or_else(|| "This line only gives structure, which the tree shows by its nesting.".to_owned());
            steps.push((index, Step { routine, ..step(&PARSE, reason, vec![line.clone()], added) }));
        }
        steps.extend(conversions);
        steps.order_by(|step| step.0);
        let lines = nodes.iter().map(|node| node.line.clone()).collect();
        (
            Stage {
                id: "c-tree",
                title: "Tree",
                lines,
                steps: steps.into_iter().map(|step| step.1).collect(),
                ..Stage::default()
            },
            nodes,
        )
    }
}
