//! Instructions, blocks and their names.
//!
//! A block is made when something first jumps to it. Where control cannot be, there is no current block, and whatever
//! is emitted there is dropped and stands for `poison`.

use super::Lowerer;
use super::functions::Frame;
use crate::c::types::handles;
use crate::ir::{
    AttrSet, Block, Body, Call, CallAttrs, Constant, Detail, Flags, Inst, InstData, IntPredicate, Intrinsic, LocalName,
    Name, Op, Type, Value,
};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::Origin;

handles!(Target);

#[derive(Clone, Copy)]
pub enum Naming {
    /// A number is added if the function has used it before.
    Stem(&'static str),
    Source(Name),
    /// A name of the module's that nothing else has.
    Exact(Name),
}

#[derive(Default)]
pub struct OpenBody {
    pub body: Body,
    pub current: Option<Block>,
    pub position: u32,
    /// Whether the parameters are being stored, and whether a `break` or its kin is being lowered.
    pub is_entering: bool,
    pub is_leaving: bool,
    targets: PrimaryMap<Target, (Naming, Option<Block>)>,
    /// They go to the top of the entry block.
    pub allocas: Vec<Inst>,
    next_number: u32,
    pub frame: Frame,
}

#[derive(Default)]
pub struct LocalNames {
    /// How often the function has used each.
    uses: HashMap<Name, u32>,
    text: Vec<u8>,
}

impl LocalNames {
    pub fn clear(&mut self) {
        self.uses = HashMap::default();
    }
}

impl Lowerer<'_, '_> {
    /// No name in C has a dot, so one with a number after a dot is new.
    pub(super) fn local_name(&mut self, naming: Naming, suffix: &str) -> LocalName {
        let text = &mut self.names.text;
        text.clear();
        match naming {
            Naming::Exact(name) => return LocalName::Named(name),
            Naming::Stem(stem) => text.extend_from_slice(stem.as_bytes()),
            Naming::Source(name) => text.extend_from_slice(&self.unit.names[name]),
        }
        text.extend_from_slice(suffix.as_bytes());
        let name = self.module.names.intern(text);
        let uses = self.names.uses.entry(name).or_default();
        *uses += 1;
        if *uses == 1 {
            return LocalName::Named(name);
        }
        text.push(b'.');
        let digits = *uses;
        text.extend((0..=digits.ilog10()).rev().map(|place| b'0' + (digits / 10u32.pow(place) % 10) as u8));
        LocalName::Named(self.module.names.intern(text))
    }

    /// Names a result after what it does, if anyone will read the IR.
    #[inline]
    pub(super) fn named(&mut self, value: Value, stem: &'static str) -> Value {
        self.name_result(value, Naming::Stem(stem), "");
        value
    }

    #[inline]
    pub(super) fn name_result(&mut self, value: Value, naming: Naming, suffix: &str) {
        if self.config.names_values
            && let Some(inst) = value.inst()
            && let Some(LocalName::Number(number)) = self.f.body[inst].name
        {
            self.f.next_number -= u32::from(number + 1 == self.f.next_number);
            self.f.body.insts[inst].name = Some(self.local_name(naming, suffix));
        }
    }

    pub(super) fn type_of(&self, value: Value) -> Type {
        self.module.type_of(&self.f.body, value)
    }

    pub(super) fn poison(&mut self, ty: Type) -> Value {
        self.module.constant(ty, Constant::Poison)
    }

    pub(super) fn add_inst(&mut self, op: Op, ty: Type, detail: Detail, operands: &[Value]) -> Inst {
        let mut data = InstData::new(op, ty, Origin::at(self.f.position));
        data.detail = detail;
        let inst = self.f.body.insts.push(data);
        self.f.body.set_operands(inst, operands);
        inst
    }

    #[inline]
    pub(super) fn emit(&mut self, op: Op, ty: Type, flags: Flags, detail: Detail, operands: &[Value]) -> Value {
        let Some(block) = self.f.current else { return self.poison(ty) };
        let inst = self.add_inst(op, ty, detail, operands);
        let data = &mut self.f.body.insts[inst];
        data.flags = flags;
        if ty != Type::VOID {
            data.name = Some(LocalName::Number(self.f.next_number));
            self.f.next_number += 1;
        }
        self.f.body.append(block, inst);
        // A jump that no statement asks for goes with the line before it.
        let is_silent = self.f.is_entering || op == Op::Br && operands.len() == 1 && !self.f.is_leaving;
        if self.config.has_debug_info && !is_silent {
            self.locate(inst);
        }
        if op.is_terminator() {
            self.f.current = None;
        }
        inst.into()
    }

    pub(super) fn plain(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        self.emit(op, ty, Flags::empty(), Detail::None, operands)
    }

    pub(super) fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.plain(op, self.type_of(a), &[a, b])
    }

    /// With a constant on the right.
    pub(super) fn binary_with(&mut self, op: Op, a: Value, b: i64) -> Value {
        let b = self.module.int(self.type_of(a), b);
        self.binary(op, a, b)
    }

    pub(super) fn compare(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.emit(Op::ICmp, Type::I1, Flags::empty(), Detail::IntPredicate(predicate), &[a, b])
    }

    pub(super) fn compare_with(&mut self, predicate: IntPredicate, a: Value, b: i64) -> Value {
        let b = self.module.int(self.type_of(a), b);
        self.compare(predicate, a, b)
    }

    pub(super) fn integer(&mut self, ty: Type, value: i128) -> Value {
        match self.module.types.int_bits(ty) {
            Some(..=64) => self.module.int(ty, value as i64),
            _ => self.module.wide_int(ty, vec![value as u64, (value >> 64) as u64, (value >> 127) as u64]),
        }
    }

    /// Cuts or extends an integer.
    pub(super) fn resize(&mut self, value: Value, to: Type, is_signed: bool) -> Value {
        let from = self.type_of(value);
        let [from_bits, to_bits] = [from, to].map(|ty| self.module.types.int_bits(ty).unwrap_or(0));
        let op = match from_bits.cmp(&to_bits) {
            core::cmp::Ordering::Equal => return value,
            core::cmp::Ordering::Greater => Op::Trunc,
            core::cmp::Ordering::Less if is_signed => Op::SExt,
            core::cmp::Ordering::Less => Op::ZExt,
        };
        match self.module.as_int(value).filter(|_| from_bits <= 64) {
            Some(number) if op == Op::ZExt => self.integer(to, (number as u64 & low_mask(from_bits)).into()),
            Some(number) => self.integer(to, number.into()),
            None => self.plain(op, to, &[value]),
        }
    }

    pub(super) fn extract(&mut self, aggregate: Value, index: u64) -> Value {
        let ty = self.module.types.member(self.type_of(aggregate), index).unwrap_or(Type::I8);
        let index = self.module.int(Type::I64, index as i64);
        self.plain(Op::ExtractValue, ty, &[aggregate, index])
    }

    pub(super) fn element(&mut self, ty: Type, operands: &[Value]) -> Value {
        let flags = if self.config.wraps { Flags::empty() } else { Flags::INBOUNDS };
        self.emit(Op::GetElementPtr, Type::PTR, flags, Detail::Element(ty), operands)
    }

    pub(super) fn bytes_past(&mut self, address: Value, offset: u64) -> Value {
        let bytes = self.module.int(self.word, offset as i64);
        if offset == 0 { address } else { self.element(Type::I8, &[address, bytes]) }
    }

    /// Room that lasts as long as the call.
    pub(super) fn alloca(&mut self, ty: Type, align: Align, name: LocalName) -> Value {
        let one = self.module.int(Type::I32, 1);
        let inst = self.add_inst(Op::Alloca, Type::PTR, Detail::Alloca(ty, Some(align)), &[one]);
        self.f.body.insts[inst].name = Some(name);
        self.f.allocas.push(inst);
        inst.into()
    }

    /// `operands` starts with the callee.
    pub(super) fn emit_call(&mut self, function_type: Type, attrs: CallAttrs, operands: &[Value]) -> Value {
        let index = self.f.body.calls.len() as u32;
        if self.f.current.is_some() {
            let argument_count = operands.len() as u32 - 1;
            self.f.body.calls.push(Call { function_type, attrs, tail: None, argument_count, bundles: Vec::new() });
        }
        self.emit(Op::Call, self.module.types.signature(function_type).0, Flags::empty(), Detail::Call(index), operands)
    }

    /// `sets` has the attributes of the first arguments.
    pub(super) fn intrinsic_with(
        &mut self,
        intrinsic: Intrinsic,
        result: Type,
        arguments: &[Value],
        sets: &[AttrSet],
    ) -> Value {
        let params: SmallVec<[Type; 4]> = arguments.iter().map(|&argument| self.type_of(argument)).collect();
        let ty = self.module.types.function(result, &params, false);
        let callee = *self.intrinsics.entry((intrinsic, ty)).or_insert_with(|| {
            let name = self.module.intrinsic_name(intrinsic, ty).unwrap_or_else(|| format!("llvm.{intrinsic}"));
            let global = self.module.declare_function(&name, ty, self.f.position);
            self.module.globals[global].address
        });
        let operands: SmallVec<[Value; 5]> = [callee].iter().chain(arguments).copied().collect();
        let params = (0..arguments.len()).map(|index| sets.get(index).copied().unwrap_or_default()).collect();
        self.emit_call(ty, CallAttrs { params, ..CallAttrs::default() }, &operands)
    }

    pub(super) fn intrinsic(&mut self, intrinsic: Intrinsic, result: Type, arguments: &[Value]) -> Value {
        self.intrinsic_with(intrinsic, result, arguments, &[])
    }

    pub(super) fn target(&mut self, stem: &'static str) -> Target {
        self.target_named(Naming::Stem(stem))
    }

    pub(super) fn target_named(&mut self, naming: Naming) -> Target {
        self.f.targets.push((naming, None))
    }

    /// Makes the block if there is none yet, so the caller must be able to get there.
    pub(super) fn block_of(&mut self, target: Target) -> Block {
        *self.f.targets[target].1.get_or_insert_with(|| self.f.body.blocks.push(Default::default()))
    }

    pub(super) fn jump(&mut self, target: Target) {
        if self.f.current.is_some() {
            let block = self.block_of(target);
            self.plain(Op::Br, Type::VOID, &[block.into()]);
        }
    }

    pub(super) fn branch(&mut self, condition: Value, then: Target, otherwise: Target) {
        if let Some(known) = self.module.as_int(condition) {
            self.jump(if known != 0 { then } else { otherwise });
        } else if self.f.current.is_some() {
            let [then, otherwise] = [then, otherwise].map(|target| self.block_of(target).into());
            self.plain(Op::Br, Type::VOID, &[condition, then, otherwise]);
        }
    }

    /// Falls into a block, and goes on there if anything leads to it.
    pub(super) fn enter(&mut self, target: Target) {
        self.jump(target);
        if let (naming, Some(block)) = self.f.targets[target] {
            self.f.body.blocks[block].name = Some(self.local_name(naming, ""));
            self.f.body.blocks[block].position = self.f.position;
            self.f.body.order.push(block);
            self.f.current = Some(block);
        }
    }

    /// Jumps, and notes what value comes this way.
    pub(super) fn jump_with(&mut self, target: Target, value: Value, incoming: &mut Vec<Value>) {
        if let Some(block) = self.f.current {
            incoming.extend([value, block.into()]);
        }
        self.jump(target);
    }

    /// Enters a block that was reached by [`Self::jump_with`].
    pub(super) fn join(&mut self, target: Target, ty: Type, incoming: &[Value]) -> Value {
        self.enter(target);
        match *incoming {
            _ if ty == Type::VOID => self.poison(ty),
            [only, _] => only,
            _ => self.plain(Op::Phi, ty, incoming),
        }
    }

    /// Ends each block that was jumped to or named, but whose label was in an expression that was folded away.
    pub(super) fn close_lost_blocks(&mut self) {
        for target in self.f.targets.keys() {
            if self.f.targets[target].1.is_some_and(|block| self.f.body.blocks[block].name.is_none()) {
                self.enter(target);
                self.plain(Op::Unreachable, Type::VOID, &[]);
            }
        }
    }
}
