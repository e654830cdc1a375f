//! The stack protector: which functions get a guard, where their slots go, and the check before each exit.

use super::Translator;
use crate::codegen::calls;
use crate::ir::{self, Attr, Body, Detail, IntPredicate, Module, Op, Type, TypeKind};
use crate::machine::{Build, Builder};
use crate::mir::{Block, BlockData, Def, G, Inst, InstFlags, Reg, SlotKind, Ty};
use crate::object::{Format, SymbolKind};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::{explain, rules};

rules! {
    required SELECT = "ssp.select",
        "The ssp attributes guard a function that has arrays, or locals whose address escapes.";
    required GUARD = "ssp.guard", "The guard's value is loaded afresh for the check, so that it is never spilled.";
    required INTRINSIC = "ssp.intrinsic", "The guard slot is filled with a volatile store.";
    required LAYOUT = "ssp.layout", "Arrays go next to the guard, so that an overflow reaches it before anything else.";
    required CHECK = "ssp.check", "Before each exit, the slot is compared with the guard.";
    required FAIL = "ssp.fail", "One cold block calls __stack_chk_fail.";
}

const DEFAULT_BUFFER_SIZE: u64 = 8;

#[derive(Default)]
pub struct Protector {
    /// The address of the guard slot.
    slot: Option<Reg>,
    failure: Option<Block>,
    /// The allocas that get a place of their own in the frame.
    kinds: HashMap<ir::Inst, SlotKind>,
}

fn is_msvc(b: &dyn Builder) -> bool {
    matches!(b.format, Format::Coff(info) if info.is_msvc)
}

/// The guard in the C library's global variable, where most targets keep it.
fn global_guard(b: &mut dyn Builder) -> Reg {
    let name = if is_msvc(b) { "__security_cookie" } else { "__stack_chk_guard" };
    let symbol = b.unit.external(name, SymbolKind::Data);
    let address = super::imports::foreign_variable(b, symbol);
    guard_at(b, address, 0)
}

pub fn guard_at(b: &mut dyn Builder, base: Reg, offset: i32) -> Reg {
    let pointer = b.pointer;
    let address = b.offset(base, offset.into());
    b.load_at(volatile(pointer), pointer, address, 0)
}

fn volatile(pointer: Ty) -> Inst {
    Inst::new(G::Load, pointer).with_align(Align::of(pointer.bytes().into())).with_flags(InstFlags::VOLATILE)
}

/// The size of the largest array within a type. Unless `any` is set, only arrays of bytes count.
fn largest_array(types: &ir::Types, ty: Type, any: bool, seen: &mut HashSet<Type>) -> Option<u64> {
    match types.shape(ty) {
        TypeKind::Array { element, .. } if any || *element == Type::I8 => Some(types.size(ty)),
        TypeKind::Struct { fields, .. } if seen.insert(ty) => {
            fields.iter().filter_map(|&field| largest_array(types, field, any, seen)).max()
        }
        _ => None,
    }
}

/// The allocas whose address is used for more than loading and storing.
fn escaping(module: &Module, body: &Body, order: &[u32]) -> HashSet<ir::Inst> {
    let mut roots = HashMap::<ir::Value, ir::Inst>::default();
    let mut escaping = HashSet::default();
    let insts = || order.iter().flat_map(|&node| body.insts_of(ir::Block::from_u32(node)));
    for inst in insts() {
        let derived = || body.operands(inst).first().and_then(|base| roots.get(base)).copied();
        let root = match body[inst].op {
            Op::Alloca => Some(inst),
            Op::GetElementPtr | Op::BitCast => derived(),
            _ => None,
        };
        roots.extend(root.map(|root| (inst.into(), root)));
    }
    for inst in insts() {
        let operands = body.operands(inst);
        let is_marker = || {
            module.as_function(operands[0]).is_some_and(|callee| {
                matches!(callee.intrinsic, Some(ir::Intrinsic::LifetimeStart | ir::Intrinsic::LifetimeEnd))
            })
        };
        let exposed = match body[inst].op {
            Op::Load | Op::GetElementPtr | Op::BitCast | Op::ICmp => &[],
            Op::Call if is_marker() => &[],
            Op::Store => &operands[..1],
            _ => operands,
        };
        escaping.extend(exposed.iter().filter_map(|operand| roots.get(operand)));
    }
    escaping
}

impl Translator<'_, '_> {
    /// Decides whether the function needs a guard, and if so fills its slot.
    pub(super) fn start_protector(&mut self) {
        let module = &*self.module;
        let body = self.body;
        let attributes = self.attributes();
        let Some(level) =
            [Attr::SspReq, Attr::SspStrong, Attr::Ssp].into_iter().find(|&level| module.has_attr(attributes, level))
        else {
            return;
        };
        let large = module
            .attr_string(attributes, "stack-protector-buffer-size")
            .and_then(|size| size.parse().ok())
            .unwrap_or(DEFAULT_BUFFER_SIZE);
        let is_strong = level != Attr::Ssp;
        let escaping = if is_strong { escaping(module, body, &self.tables.loops.order) } else { HashSet::default() };
        for (inst, data) in &body.insts {
            let Detail::Alloca(ty, _) = data.detail else { continue };
            let array = match module.as_unsigned(body.operands(inst)[0]) {
                Some(1) => largest_array(&module.types, ty, is_strong, &mut HashSet::default()),
                count => Some(count.map_or(u64::MAX, |count| count.saturating_mul(module.types.size(ty)))),
            };
            let kind = match array {
                Some(size) if size >= large => SlotKind::LargeArray,
                Some(_) if is_strong => SlotKind::SmallArray,
                _ if escaping.contains(&inst) => SlotKind::Escaping,
                _ => continue,
            };
            self.protector.kinds.insert(inst, kind);
        }
        let at_risk = self.protector.kinds.len();
        if at_risk == 0 && level != Attr::SspReq {
            explain!(self.b, SELECT, "`{level}` finds no local at risk here, so there is no guard.");
            return;
        }
        explain!(self.b, SELECT, "With `{level}` and {at_risk} locals at risk, the function gets a guard.");
        let guard = self.stack_guard();
        self.fill_guard_slot(guard, None);
    }

    pub(super) fn stack_guard(&mut self) -> Reg {
        let place = self.b.requests.module.guard.clone();
        explain!(self.b, GUARD, "The guard is read from where the C library keeps it.");
        let in_thread = if place.is_global == Some(true) { None } else { { self.b.abi }.stack_guard(self.b, &place) };
        in_thread.unwrap_or_else(|| global_guard(self.b))
    }

    /// `address` is the alloca that the input chose, if it did.
    pub(super) fn fill_guard_slot(&mut self, guard: Reg, address: Option<Reg>) {
        let size = u64::from(self.b.pointer.bytes());
        let b = &mut *self.b;
        let address = address.unwrap_or_else(|| {
            let slot = b.func.frame.add(SlotKind::Guard, size, Align::of(size));
            let address = b.slot_address(slot, 0);
            *self.protector.slot.insert(address)
        });
        if let Def::Slot(slot, 0) = b.func.def(address) {
            b.func.frame.slots[slot].kind = SlotKind::Guard;
        }
        explain!(b, INTRINSIC, "The guard goes in {}, just below the saved registers.", b.show(address));
        b.store_at(volatile(b.pointer), guard, address, 0);
    }

    pub(super) fn slot_kind(&mut self, alloca: ir::Inst) -> SlotKind {
        let Some(&kind) = self.protector.kinds.get(&alloca) else { return SlotKind::Local };
        explain!(self.b, LAYOUT, "This local is at risk, so it goes between the guard and the locals that are not.");
        kind
    }

    pub(super) fn check_guard(&mut self) {
        let Some(slot) = self.protector.slot else { return };
        explain!(self.b, CHECK, "If the slot no longer holds the guard, the function must not return.");
        let guard = self.stack_guard();
        let b = &mut *self.b;
        let pointer = b.pointer;
        let kept = b.load_at(volatile(pointer), pointer, slot, 0);
        let failure = *self.protector.failure.get_or_insert_with(|| b.func.blocks.push(BlockData::new(true)));
        let is_intact = b.icmp(IntPredicate::Eq, kept, guard);
        let intact = b.new_block();
        b.br_if(is_intact, intact, failure);
        b.start_block(intact);
    }

    pub(super) fn finish_protector(&mut self) {
        let Some(failure) = self.protector.failure else { return };
        explain!(self.b, FAIL, "All the checks share this block, which ends the program.");
        self.b.start_block(failure);
        if is_msvc(self.b) {
            // Microsoft's routine ends the program if it is given anything but the guard.
            let guard = global_guard(self.b);
            let wrong = self.b.binary(G::Xor, guard, -1);
            calls::call_library(self.b, "__security_check_cookie", &[wrong], None);
        } else {
            calls::call_library(self.b, "__stack_chk_fail", &[], None);
        }
        self.b.emit(Inst::new(G::Unreachable, Ty::NONE), &[]);
    }
}
