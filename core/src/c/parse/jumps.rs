//! Labels, `goto` and `switch`, and the variables whose scopes they may not jump into.
//!
//! A *guard* is a variable that needs something done when its scope ends: a variable-length array, or one with a
//! `cleanup`. The guards in scope form a chain. A jump may leave links of it, but not gain any.

use super::Parser;
use crate::c::token::{Keyword, Punct, Token};
use crate::c::tree::{Case, GuardId, Label, LabelId, LocalId, StmtKind, Why};
use crate::c::types::Ty;
use crate::ir::Name;
use crate::prelude::*;

struct Guard {
    outer: Option<GuardId>,
    /// The length of the chain that ends in it.
    depth: usize,
    local: LocalId,
}

struct Switch {
    ty: Ty,
    guard: Option<GuardId>,
    cases: Vec<Case>,
    default: Option<LabelId>,
}

#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    pub can_break: bool,
    pub can_continue: bool,
    /// An index into [`Jumps::switches`].
    switch: Option<usize>,
    guard: Option<GuardId>,
}

/// For one function.
#[derive(Default)]
pub struct Jumps {
    pub surroundings: Surroundings,
    /// Counts the labels so far, but for the cases of each `switch` that has ended.
    pub entries: usize,
    named: HashMap<Name, LabelId>,
    /// What each `__label__` hides.
    hidden: Vec<(Name, Option<LabelId>)>,
    guards: PrimaryMap<GuardId, Guard>,
    label_guards: HashMap<LabelId, Option<GuardId>>,
    gotos: Vec<(LabelId, Option<GuardId>, u32)>,
    switches: Vec<Switch>,
    /// The variables in scope, each with what `entries` was at its declaration.
    locals: Vec<(LocalId, usize)>,
}

/// What [`Parser::close_block`] goes back to.
pub struct OpenBlock {
    guard: Option<GuardId>,
    locals: usize,
    hidden: usize,
}

impl Parser<'_> {
    pub(super) fn open_block(&mut self) -> OpenBlock {
        self.scopes.open();
        OpenBlock {
            guard: self.jumps.surroundings.guard,
            locals: self.jumps.locals.len(),
            hidden: self.jumps.hidden.len(),
        }
    }

    pub(super) fn close_block(&mut self, block: OpenBlock) {
        self.scopes.close();
        let jumps = &mut self.jumps;
        jumps.surroundings.guard = block.guard;
        for (local, entries) in jumps.locals.drain(block.locals..) {
            self.unit.locals[local].is_confined = entries == jumps.entries;
        }
        for (name, hidden) in jumps.hidden.drain(block.hidden..).rev() {
            jumps.named.remove(&name);
            jumps.named.extend(hidden.map(|label| (name, label)));
        }
    }

    pub(super) fn enter_scope_of(&mut self, local: LocalId) {
        self.jumps.locals.push((local, self.jumps.entries));
        if self.unit.locals[local].cleanup.is_some() || self.types().is_variable(self.unit.locals[local].ty) {
            let guard = Guard { outer: self.jumps.surroundings.guard, depth: self.guard_depth() + 1, local };
            self.jumps.surroundings.guard = Some(self.jumps.guards.push(guard));
        }
    }

    fn guard_depth(&self) -> usize {
        self.jumps.surroundings.guard.map_or(0, |guard| self.jumps.guards[guard].depth)
    }

    fn add_label(&mut self, name: Option<Name>, position: u32) -> LabelId {
        let guards = self.guard_depth();
        self.unit.labels.push(Label { name, position, is_defined: name.is_none(), is_address_taken: false, guards })
    }

    pub(super) fn label_named(&mut self, name: Token) -> LabelId {
        self.jumps.named.get(&name.name).copied().unwrap_or_else(|| {
            let label = self.add_label(Some(name.name), name.position);
            self.jumps.named.insert(name.name, label);
            label
        })
    }

    /// `__label__ a, b;`
    pub(super) fn local_labels(&mut self) -> Result {
        loop {
            let name = self.word("the name of a label")?.name;
            self.jumps.hidden.push((name, self.jumps.named.remove(&name)));
            let label = self.add_label(Some(name), self.position());
            self.jumps.named.insert(name, label);
            if !self.eat(Punct::Comma) {
                return self.semicolon();
            }
        }
    }

    pub(super) fn define_label(&mut self, name: Token) -> Result<StmtKind> {
        let id = self.label_named(name);
        let guards = self.guard_depth();
        let label = &mut self.unit.labels[id];
        if label.is_defined {
            let error = Diagnostic::new(Code::Redefined, "this function has two labels of this name");
            return Err(error.at(name.position).also(label.position, "the first is"));
        }
        *label = Label { position: name.position, is_defined: true, guards, ..*label };
        self.jumps.label_guards.insert(id, self.jumps.surroundings.guard);
        self.jumps.entries += 1;
        Ok(StmtKind::Label(id))
    }

    pub(super) fn goto(&mut self) -> Result<StmtKind> {
        let position = self.position();
        if self.eat(Punct::Star) {
            let address = self.expression_value()?;
            let pointer = self.unit.types.pointer_to(Ty::VOID);
            return Ok(StmtKind::ComputedGoto(self.cast(address, pointer, position)?));
        }
        self.jump_to_label().map(StmtKind::Goto)
    }

    /// Reads the name of a label that control may go to from here.
    pub(super) fn jump_to_label(&mut self) -> Result<LabelId> {
        let name = self.word("the name of a label")?;
        let label = self.label_named(name);
        self.jumps.gotos.push((label, self.jumps.surroundings.guard, name.position));
        Ok(label)
    }

    fn check_jump(&self, from: Option<GuardId>, to: Option<GuardId>, position: u32) -> Result {
        let Some(to) = to else { return Ok(()) };
        let guards = &self.jumps.guards;
        if core::iter::successors(from, |&guard| guards[guard].outer).any(|guard| guard == to) {
            return Ok(());
        }
        let text = "this jumps into the scope of a variable-length array, or of a variable with a cleanup";
        Err(Diagnostic::new(Code::Invalid, text)
            .at(position)
            .also(self.unit.locals[guards[to].local].position, "declared"))
    }

    /// At the end of a function, whose labels start at this index.
    pub(super) fn check_jumps(&mut self, first_label: usize) {
        for (label, from, position) in core::mem::take(&mut self.jumps.gotos) {
            let to = self.jumps.label_guards.get(&label).copied().flatten();
            self.check_jump(from, to, position).unwrap_or_else(|error| self.report(error));
        }
        for id in (first_label..self.unit.labels.len()).map(LabelId::new) {
            if let Label { name: Some(name), is_defined: false, position, .. } = self.unit.labels[id] {
                let text = format!("this function has no label `{}`", self.name(name));
                self.report(Diagnostic::new(Code::Undefined, text).at(position));
            }
        }
    }

    pub(super) fn switch(&mut self) -> Result<StmtKind> {
        let value = self.parenthesised(Self::expression_value)?;
        let ty = self.ty(value);
        if !self.types().is_integer(ty) {
            bail!(TypeMismatch, self.unit[value].position, "`switch` needs a whole number, not `{}`", self.show(ty));
        }
        let value = self.promote(value);
        let outer = self.jumps.surroundings;
        let index = self.jumps.switches.len();
        self.jumps.switches.push(Switch { ty: self.ty(value), guard: outer.guard, cases: Vec::new(), default: None });
        self.jumps.surroundings = Surroundings { can_break: true, switch: Some(index), ..outer };
        let body = self.inner_statement()?;
        self.jumps.surroundings = outer;
        let Switch { mut cases, default, .. } =
            self.jumps.switches.drain(index..).next().ok_or_else(|| Diagnostic::internal("a switch is lost"))?;
        self.jumps.entries -= cases.len() + usize::from(default.is_some());
        cases.retain(|case| case.low <= case.high);
        cases.order_by(|case| case.low);
        if let Some([first, second]) = cases.array_windows().find(|[first, second]| first.high >= second.low) {
            let [first, second] = [first.label.min(second.label), first.label.max(second.label)]
                .map(|label| self.unit.labels[label].position);
            self.report(
                Diagnostic::new(Code::Redefined, "two cases have this value").at(second).also(first, "the first is"),
            );
        }
        Ok(StmtKind::Switch { value, body, cases: cases.into(), default })
    }

    fn case_value(&mut self, ty: Ty) -> Result<i128> {
        let position = self.position();
        let (value, own_type) = self.integer_constant()?;
        let value = self.integer(value, own_type, position);
        let value = self.convert(value, ty, Why::Fit);
        Ok(self.unit.as_integer(value).unwrap_or(0))
    }

    /// What follows `case` or `default`.
    pub(super) fn case(&mut self, keyword: Keyword, position: u32) -> Result<StmtKind> {
        let Some(index) = self.jumps.surroundings.switch else {
            bail!(Invalid, position, "`{keyword}` belongs inside a `switch`")
        };
        let Switch { ty, guard, default, .. } = self.jumps.switches[index];
        self.check_jump(guard, self.jumps.surroundings.guard, position)?;
        let label = self.add_label(None, position);
        if keyword == Keyword::Default {
            ensure!(default.is_none(), Redefined, position, "this `switch` has a `default` already");
            self.jumps.switches[index].default = Some(label);
        } else {
            let low = self.case_value(ty)?;
            let high = if self.eat(Punct::Ellipsis) { self.case_value(ty)? } else { low };
            self.jumps.switches[index].cases.push(Case { low, high, label });
        }
        self.jumps.entries += 1;
        self.expect(Punct::Colon)?;
        Ok(StmtKind::Label(label))
    }
}
