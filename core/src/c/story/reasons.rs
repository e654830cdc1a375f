//! The sentences about a tree: why it has its shape, why a value is converted, and why a node needs its instructions.

use super::Teller;
use super::nodes::{Node, Subject};
use crate::c::tree::{ExprId, ExprKind, StmtKind, Why};
use crate::prelude::*;
use crate::trace::Line;
use alloc::sync::Arc;

impl Teller<'_> {
    fn type_of(&self, id: ExprId) -> String {
        self.unit.show(self.unit[id].ty)
    }

    /// For the nodes that one line of text gives.
    pub(super) fn why_parsed(&self, nodes: &[&Node]) -> Option<String> {
        let unit = self.unit;
        let grouping = |node: &&Node| {
            let Subject::Expr(id) = node.subject else { return None };
            let ExprKind::Binary(outer, left, right) = unit[id].kind else { return None };
            let is_operation = |&side: &ExprId| matches!(unit[side].kind, ExprKind::Binary(..));
            let inner = [right, left].into_iter().find(is_operation)?;
            let (code, ty) = (self.code(inner), self.type_of(inner));
            Some(format!(
                "`{code}` is one operand of `{outer}`, by precedence or parentheses, so it hangs below it, with the \
                    type `{ty}`."
            ))
        };
        let first = |node: &&Node| match node.subject {
            Subject::Function => {
                Some("The declaration gives the types that every call and `return` is checked against.".to_owned())
            }
            Subject::Stmt(id) if let StmtKind::Declare(local, _) = unit.stmts[id].kind => Some(format!(
                "`{}` is in scope from here to the end of its block, and gives each use its type.",
                self.declaration(local)
            )),
            Subject::Expr(id) => {
                Some(format!("`{}` has the type `{}`, which follows from its parts.", self.code(id), self.type_of(id)))
            }
            _ => None,
        };
        nodes.iter().find_map(grouping).or_else(|| nodes.iter().find_map(first))
    }

    /// For a node that the source does not spell out.
    pub(super) fn why_converted(&self, subject: Subject) -> Option<String> {
        let Subject::Expr(id) = subject else { return None };
        let to = self.type_of(id);
        let (operand, why) = match self.unit[id].kind {
            ExprKind::Convert(operand, why) => (operand, why),
            ExprKind::Decay(array) if self.unit.types.is_array(self.unit[array].ty) => {
                return Some(format!(
                    "`{}` is an array, which C never uses whole: it stands for the address of its first element, a \
                        `{to}`.",
                    self.code(array)
                ));
            }
            _ => return None,
        };
        let reason = match why {
            Why::Cast => return None,
            Why::Promotion if self.unit.types.size(self.unit[operand].ty) < Some(4) => {
                "C does no arithmetic in a type narrower than `int`"
            }
            Why::Promotion => "C promotes a bit-field or an enum to a plain integer before it computes with it",
            Why::Balance => {
                "both operands must have one type, and that is the one of higher rank, or else the unsigned one"
            }
            Why::Assignment => "a value takes the type of the object that it is stored in",
            Why::Argument => "an argument takes the type of its parameter",
            Why::Unnamed => "no parameter gives this argument a type, and then narrow integers and `float` are widened",
            Why::Return => "that is what the function returns",
            Why::Index => "it is used to compute an address, so it gets the width of a pointer",
            Why::Fit => "the operation around it needs that type",
        };
        let code = if matches!(self.unit[operand].kind, ExprKind::Held | ExprKind::Operand) {
            "The value".to_owned()
        } else {
            format!("`{}`", self.code(operand))
        };
        Some(format!("{code} goes from `{}` to `{to}`: {reason}.", self.type_of(operand)))
    }

    pub(super) fn why_lowered(&self, subject: Subject, added: &[Arc<Line>]) -> String {
        let unit = self.unit;
        match subject {
            Subject::Function => "The header lists what crosses a call, as the platform's ABI passes it. Falling \
                off the end returns too."
                .to_owned(),
            Subject::Parameter(local) => {
                let declared = self.declaration(local);
                format!("`{declared}` can be assigned like any variable, so the argument is stored in a slot.")
            }
            Subject::Expr(id) => self.why_computed(id, added),
            Subject::Stmt(id) => match unit.stmts[id].kind {
                StmtKind::Declare(local, initializer) => {
                    let stored = if initializer.is_some() { ", and its first value is stored there" } else { "" };
                    format!(
                        "`{}` gets a slot in memory{stored}. Which variables can live in registers is decided \
                        later.",
                        self.declaration(local)
                    )
                }
                StmtKind::Return(_) => "`return` ends its block, and hands any result to the caller.".to_owned(),
                StmtKind::Block(_) => "The variables of this block end with it, so their room can be used \
                    again."
                    .to_owned(),
                StmtKind::Switch { .. } => "IR has a `switch` of its own, so the choice between a table and tests \
                    is left for later."
                    .to_owned(),
                StmtKind::Asm(_) => "An `asm` is a call of its template, which the compiler does not look into. Its \
                    constraints say what it reads and writes."
                    .to_owned(),
                _ => {
                    let label = self.statement_label(id);
                    format!("IR has only blocks, and none falls into the next, so `{label}` needs explicit branches.")
                }
            },
        }
    }

    fn why_computed(&self, id: ExprId, added: &[Arc<Line>]) -> String {
        let unit = self.unit;
        let types = &unit.types;
        let code = self.code(id);
        let has = |word: &str| added.iter().any(|line| line.text.split(' ').any(|own| own == word));
        let sentence = match unit[id].kind {
            ExprKind::Load(object) if unit.field(object).is_some_and(|field| field.bits.is_some()) => {
                format!("Memory has no addresses for bits, so `{code}` is cut out of the bytes that hold it.")
            }
            ExprKind::Load(_) if types.is_scalar(unit[id].ty) => {
                format!("`{code}` is in memory, so its value is loaded each time that it is used.")
            }
            ExprKind::Assign(target, _) => {
                format!("`{}` is in memory, so assigning to it writes there.", self.code(target))
            }
            ExprKind::Update { target, .. } => {
                format!("`{}` is found once, then read, and written back with its new value.", self.code(target))
            }
            ExprKind::Member(whole, _) if let Some(field) = unit.field(id) => {
                format!(
                    "`{code}` is at offset {} in its `{}`. This computes the address, and reads nothing.",
                    field.offset,
                    self.type_of(whole)
                )
            }
            ExprKind::Offset(_, pointer, _) if let Some(stride) = unit.stride(pointer) => {
                format!(
                    "A `{}` moves by whole elements, so `getelementptr` scales the index by {stride}.",
                    self.type_of(pointer)
                )
            }
            ExprKind::Convert(operand, _) if has("sext") => {
                format!("`{}` is signed, so widening it copies its sign bit.", self.type_of(operand))
            }
            ExprKind::Convert(operand, _) if has("zext") => {
                format!("`{}` is never negative, so widening it adds zeroes.", self.type_of(operand))
            }
            ExprKind::Convert(..) if has("trunc") => {
                format!("`{}` is narrower, so only the low bits are kept.", self.type_of(id))
            }
            ExprKind::Convert(operand, _) => format!(
                "IR never converts by itself, so going from `{}` to `{}` is written out.",
                self.type_of(operand),
                self.type_of(id)
            ),
            ExprKind::Binary(operator, ..) if operator.is_logical() => {
                format!("`{operator}` evaluates its right side only if the left leaves the answer open.")
            }
            ExprKind::Binary(operator, ..) if has("nsw") => {
                format!(
                    "C leaves overflow in `{}` undefined, so this `{operator}` is marked `nsw`: later stages may \
                        assume that it fits.",
                    self.type_of(id)
                )
            }
            ExprKind::Binary(operator, left, _)
                if types.is_integer(unit[left].ty)
                    && (operator.compares()
                        || ["sdiv", "udiv", "srem", "urem", "ashr", "lshr"].into_iter().any(has)) =>
            {
                let sign = if types.is_signed(unit[left].ty) { "signed" } else { "unsigned" };
                format!(
                    "IR's integers have no sign, so where it matters the instruction for `{operator}` says it: `{}` \
                        is {sign}.",
                    self.type_of(left)
                )
            }
            ExprKind::Binary(operator, left, _) => {
                format!("`{operator}` is done in `{}`, which picks the instruction.", self.type_of(left))
            }
            ExprKind::Choice { .. } | ExprKind::OrElse { .. } => {
                "Only one arm of `?:` may be evaluated, so each gets a block, and they meet after it.".to_owned()
            }
            ExprKind::Call(callee, _) => format!(
                "The arguments are ready, so `{}` is called with them, in the form that the ABI asks for.",
                self.code(callee)
            ),
            _ => format!("These compute `{code}`, which is `{}`.", self.type_of(id)),
        };
        let is_test = added.iter().any(|line| line.text.starts_with("br i1"));
        sentence + if is_test { " It is a condition, so a branch follows, on whether it is zero." } else { "" }
    }
}
