//! `gc "shadow-stack"`: a function's roots live in a record that is linked into a chain while it runs.
//!
//! A record is `{ caller's record, map, roots }`. A map is `{ i32 roots, i32 described, metadata }`.

use super::Translator;
use crate::ir::{self, Constant, Intrinsic, Op};
use crate::machine::{Build, Builder};
use crate::mir::{G, Inst, Reg, SlotKind};
use crate::object::{Binding, Data, Fixup, Placement, Section, SectionKind, SymbolKind};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use crate::trace::{explain, rules};

rules! {
    required ROOT = "gc.root",
        "Roots move into a record that is linked into llvm_gc_root_chain while the function runs.";
    required BARRIER = "gc.barrier",
        "The shadow stack needs no barriers, so gcread and gcwrite are a load and a store.";
}

#[derive(Default)]
pub struct ShadowStack {
    /// The address of the record, and of the chain's head.
    record: Option<(Reg, Reg)>,
    /// Where in the record each root's alloca is.
    pub roots: HashMap<ir::Inst, Reg>,
}

impl Translator<'_, '_> {
    /// Each root's alloca and metadata, with the described ones first.
    fn find_roots(&self) -> Result<Vec<(ir::Inst, Option<Symbol>)>> {
        let module = &*self.module;
        let body = self.body;
        let mut roots = Vec::new();
        for inst in body.insts.keys().filter(|&inst| body[inst].op == Op::Call) {
            if module.as_function(body.operands(inst)[0]).and_then(|callee| callee.intrinsic) != Some(Intrinsic::GcRoot)
            {
                continue;
            }
            let mut root = body.arguments(inst)[0].inst();
            let metadata = body.arguments(inst)[1];
            if let Some(cast) = root.filter(|&root| body[root].op == Op::BitCast) {
                root = body.operands(cast)[0].inst();
            }
            let is_root = |&root: &ir::Inst| matches!(body[root].detail, ir::Detail::Alloca(ir::Type::PTR, _));
            let metadata = module
                .as_global(metadata)
                .map(|global| Some(self.symbols.of(global)))
                .or((module.as_constant(metadata) == Some(&Constant::Zero)).then_some(None));
            let Some(root) = root.filter(is_root).zip(metadata) else {
                bail!(Unsupported, body[inst].origin, "`llvm.gcroot` needs an `alloca ptr`, and a global or `null`");
            };
            roots.push(root);
        }
        roots.order_by(|root| root.1.is_none());
        Ok(roots)
    }

    pub(super) fn link_roots(&mut self) -> Result {
        let Some(strategy) = self.module.globals[self.function].properties.string(ir::StringProperty::Gc) else {
            return Ok(());
        };
        if self.module.names[strategy] != *b"shadow-stack" {
            return Err(self.b.unsupported(format_args!("the collector `{}`", self.module.names.text(strategy))));
        }
        let roots = self.find_roots()?;
        let b = &mut *self.b;
        let pointer = b.pointer;
        let size = u64::from(b.pointer.bytes());
        let access = Inst::new(G::Load, pointer).with_align(Align::of(size));
        let chain = chain_head(b);
        if roots.is_empty() {
            return Ok(());
        }
        explain!(b, ROOT, "The {} roots go in one record, which becomes the head of the chain.", roots.len());
        let described = (8..).step_by(size as usize).zip(roots.iter().filter_map(|root| root.1));
        let fixups: Vec<Fixup> = described
            .map(|(offset, symbol)| Fixup { offset, bytes: size as u8, symbol, addend: 0, is_relative: false })
            .collect();
        let mut bytes = [roots.len(), fixups.len()].map(|count| (count as u32).to_le_bytes()).concat();
        bytes.resize(8 + fixups.len() * size as usize, 0);
        let map = b.unit.label("gc_map");
        let placement = Placement { section: Section::new(".data.rel.ro", SectionKind::Data), align: access.align };
        b.unit.data.push(Data::new(Some(map), placement, bytes, fixups));

        let slot = b.func.frame.add(SlotKind::Local, (roots.len() as u64 + 2) * size, access.align);
        let record = b.slot_address(slot, 0);
        let null = b.func.int(pointer, 0);
        let fields =
            [b.load_at(access, pointer, chain, 0), b.symbol_address(map)].into_iter().chain(roots.iter().map(|_| null));
        (0..).zip(fields).for_each(|(index, field)| b.store_at(access, field, record, index * size));
        b.store_at(access, record, chain, 0);
        let roots = (2..).zip(roots).map(|(index, root)| (root.0, b.offset(record, index * size as i64))).collect();
        self.shadow_stack = ShadowStack { record: Some((record, chain)), roots };
        Ok(())
    }

    pub(super) fn unlink_roots(&mut self) {
        let Some((record, chain)) = self.shadow_stack.record else { return };
        explain!(self.b, ROOT, "The caller's record becomes the head of the chain again.");
        let pointer = self.b.pointer;
        let align = Align::of(self.b.pointer.bytes().into());
        let caller = self.b.load(pointer, record, align);
        self.b.store(caller, chain, align);
    }

    pub(super) fn has_roots(&self) -> bool {
        self.shadow_stack.record.is_some()
    }

    pub(super) fn barrier(&mut self, args: &[Reg]) -> Option<Reg> {
        explain!(self.b, BARRIER, "The collector needs no barrier, so the field is accessed directly.");
        let pointer = self.b.pointer;
        let align = Align::of(self.b.pointer.bytes().into());
        match *args {
            [value, _, field] => self.b.store(value, field, align),
            _ => return Some(self.b.load(pointer, args[1], align)),
        }
        None
    }
}

/// The address of `llvm_gc_root_chain`, which every module that uses it defines weakly.
fn chain_head(b: &mut dyn Builder) -> Reg {
    let symbol = b.unit.external("llvm_gc_root_chain", SymbolKind::Data);
    let size = u64::from(b.pointer.bytes());
    if !core::mem::replace(&mut b.unit.symbols[symbol].is_defined, true) {
        b.unit.symbols[symbol].binding = Binding::Weak;
        let placement = Placement { section: Section::new(".bss", SectionKind::Zero), align: Align::of(size) };
        b.unit.data.push(Data { size, ..Data::new(Some(symbol), placement, Vec::new(), Vec::new()) });
    }
    b.symbol_address(symbol)
}
