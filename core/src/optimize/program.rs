//! The module as a whole: who refers to whom, which functions are finished, and which are still needed.

use super::inline::Callee;
use super::memory::members_of;
use crate::ir::{Body, Constant, GlobalId, GlobalKind, Linkage, Metadata, Module, Name, StringProperty, Value};
use crate::prelude::*;
use alloc::rc::Rc;

/// Inlining may copy so many instructions for each one of the input, and some besides.
const GROWTH: usize = 16;
const BASE_BUDGET: usize = 100_000;

#[derive(Default)]
struct Node {
    /// The globals that it mentions, once for each mention.
    mentions: Vec<GlobalId>,
    mention_count: u32,
    was_mentioned: bool,
    is_released: bool,
    may_recurse: bool,
    finished: Option<Callee>,
}

#[derive(Default)]
pub struct Program {
    nodes: Vec<Node>,
    /// Whether a definition that is not `dso_local` may be replaced when the program is loaded.
    allows_interposition: bool,
    /// How many more instructions inlining may copy.
    pub budget: usize,
    /// A bit for each feature that a function is compiled for. Empty if there is no target to ask.
    pub features: HashMap<GlobalId, u64>,
}

fn add_mentions(module: &Module, constant: Value, mentions: &mut Vec<GlobalId>) {
    match module.as_constant(constant) {
        Some(&Constant::Global(global) | &Constant::BlockAddress { function: global, .. }) => mentions.push(global),
        Some(other) => other.parts().iter().for_each(|&part| add_mentions(module, part, mentions)),
        None => {}
    }
}

fn allows_interposition(module: &mut Module) -> bool {
    let list = module.named_metadata.iter().find(|entry| module.names[entry.0] == *b"llvm.module.flags");
    let flags = list.map(|entry| entry.1.clone()).and_then(|list| members_of(module, &list)).unwrap_or_default();
    flags.iter().any(|flag| match members_of(module, flag).as_deref() {
        Some(&[_, Metadata::String(name), Metadata::Value(value)]) => {
            module.names[name] == *b"SemanticInterposition" && module.as_int(value) != Some(0)
        }
        _ => false,
    })
}

fn is_discardable(linkage: Linkage) -> bool {
    linkage.is_local() || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
}

impl Program {
    pub fn start(&mut self, module: &mut Module) {
        self.allows_interposition = allows_interposition(module);
        self.budget = BASE_BUDGET;
        module.globals.keys().for_each(|global| self.set_mentions(module, global, None));
    }

    fn set_mentions(&mut self, module: &Module, global: GlobalId, body: Option<&Body>) {
        self.nodes.resize_with(module.globals.len(), Node::default);
        let own = &module.globals[global];
        let defined_as = match own.kind {
            GlobalKind::Alias(target) | GlobalKind::IFunc(target) => Some(target),
            _ => own.initializer(),
        };
        let mut mentions = Vec::new();
        let constants = own.properties.constants.iter().map(|entry| entry.1).chain(defined_as);
        constants.for_each(|constant| add_mentions(module, constant, &mut mentions));
        if let Some(body) = body {
            let operands = body.insts.keys().flat_map(|inst| body.operands(inst));
            operands.for_each(|&operand| add_mentions(module, operand, &mut mentions));
        }
        for &mentioned in &mentions {
            self.nodes[mentioned.index()].mention_count += 1;
            self.nodes[mentioned.index()].was_mentioned |= mentioned != global;
        }
        let mut dropped = core::mem::replace(&mut self.nodes[global.index()].mentions, mentions);
        // What only an unneeded function mentions is not mentioned.
        while let Some(mentioned) = dropped.pop() {
            let node = &mut self.nodes[mentioned.index()];
            node.mention_count = node.mention_count.saturating_sub(1);
            let is_unneeded = node.mention_count == 0 && is_discardable(module.globals[mentioned].properties.linkage);
            if is_unneeded && node.finished.is_some() && !core::mem::replace(&mut node.is_released, true) {
                dropped.extend(&node.mentions);
            }
        }
    }

    /// Takes in a function as it was read, before anything can have been dropped from it.
    pub fn note_input(&mut self, module: &Module, body: &Body) {
        self.budget += GROWTH * body.insts.len();
        let mut mentions = Vec::new();
        let operands = body.insts.keys().flat_map(|inst| body.operands(inst));
        operands.for_each(|&operand| add_mentions(module, operand, &mut mentions));
        self.nodes.resize_with(module.globals.len(), Node::default);
        mentions.iter().for_each(|mentioned| self.nodes[mentioned.index()].was_mentioned = true);
    }

    /// The body must have no garbage.
    pub fn update(&mut self, module: &Module, function: GlobalId, body: &Body) {
        self.set_mentions(module, function, Some(body));
    }

    pub fn finish(&mut self, module: &Module, function: GlobalId, body: Rc<Body>) {
        self.nodes[function.index()].finished = Some(Callee::of(module, function, body));
    }

    pub fn forget_bodies(&mut self) {
        self.nodes = Vec::new();
    }

    pub fn finished(&self, function: GlobalId) -> Option<&Callee> {
        self.nodes.get(function.index())?.finished.as_ref()
    }

    pub fn note_inlined(&mut self, function: GlobalId) {
        self.budget -= self.finished(function).map_or(0, |callee| callee.body.insts.len());
    }

    pub fn is_only_use(&self, module: &Module, function: GlobalId) -> bool {
        module.globals[function].properties.linkage.is_local() && self.nodes[function.index()].mention_count == 1
    }

    pub fn may_recurse(&self, function: GlobalId) -> bool {
        self.nodes[function.index()].may_recurse
    }

    /// Whether a call may reach a body that does something else.
    pub fn is_replaceable(&self, module: &Module, function: GlobalId) -> bool {
        let properties = &module.globals[function].properties;
        let is_open =
            !properties.dso_local && !properties.linkage.is_local() && properties.visibility == Default::default();
        matches!(properties.linkage, Linkage::Weak | Linkage::LinkOnce) || self.allows_interposition && is_open
    }

    /// Whether a call reaches this very body. Another copy of an inline function may have been optimised differently.
    pub fn is_exact(&self, module: &Module, function: GlobalId) -> bool {
        let linkage = module.globals[function].properties.linkage;
        (linkage.is_local() || linkage == Linkage::External) && !self.is_replaceable(module, function)
    }

    /// The functions, each after those that it mentions, except around a cycle.
    pub fn callees_first(&mut self, module: &Module, functions: &[GlobalId]) -> Vec<GlobalId> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        let mut visits = vec![Visit::New; self.nodes.len()];
        let mut order = Vec::new();
        for &root in functions {
            let mut stack = Vec::new();
            stack.extend((visits[root.index()] == Visit::New).then_some((root, 0)));
            while let Some((function, next)) = stack.pop() {
                visits[function.index()] = Visit::Open;
                let Some(&callee) = self.nodes[function.index()].mentions.get(next) else {
                    visits[function.index()] = Visit::Done;
                    order.push(function);
                    continue;
                };
                match visits[callee.index()] {
                    Visit::New if module.globals[callee].has_body() => stack.extend([(function, next), (callee, 0)]),
                    visit => {
                        self.nodes[function.index()].may_recurse |= visit == Visit::Open || self.may_recurse(callee);
                        stack.push((function, next + 1));
                    }
                }
            }
        }
        order
    }

    /// The definitions that were mentioned once, and that nothing needed mentions now. One that never was stays, as its
    /// author may want to see its code.
    pub fn unneeded(&self, module: &Module) -> Vec<GlobalId> {
        let may_go = |global: GlobalId| {
            let own = &module.globals[global];
            let is_placed = own.properties.string(StringProperty::Section).is_some();
            let was_mentioned = self.nodes.get(global.index()).is_some_and(|node| node.was_mentioned);
            let is_alias = matches!(own.kind, GlobalKind::Alias(_) | GlobalKind::IFunc(_));
            is_discardable(own.properties.linkage) && was_mentioned && !is_placed && !is_alias && !own.is_declaration()
        };
        let mut groups = HashMap::<Name, Vec<GlobalId>>::default();
        for (global, own) in &module.globals {
            own.properties.comdat.inspect(|&comdat| groups.entry(comdat).or_default().push(global));
        }
        let mut is_needed = vec![false; module.globals.len()];
        let mut work: Vec<GlobalId> = module.globals.keys().filter(|&global| !may_go(global)).collect();
        while let Some(global) = work.pop() {
            let properties = &module.globals[global].properties;
            if !core::mem::replace(&mut is_needed[global.index()], true) {
                work.extend(self.nodes.get(global.index()).into_iter().flat_map(|node| &node.mentions));
                work.extend(properties.comdat.and_then(|comdat| groups.remove(&comdat)).unwrap_or_default());
            }
        }
        module.globals.keys().filter(|global| !is_needed[global.index()]).collect()
    }
}
