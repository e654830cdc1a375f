//! Blocks and instructions.

use super::values::Values;
use super::{address_space, commas, ellipsis, optional};
use crate::ir::{
    Access, Block, Body, Call, Constant, Detail, Flags, GlobalId, Inst, Intrinsic, LocalName, Module, Op, TailKind,
    Type, TypeKind, Value, ValueKind,
};
use crate::prelude::*;
use crate::support::Align;
use core::fmt::{self, Display, Formatter, from_fn};

/// Prints the parts of one body. Values keep the names and numbers that they were read with, where that is valid.
pub struct BodyPrinter<'p> {
    module: &'p Module<'p>,
    pub(super) body: &'p Body,
    /// The number of each unnamed instruction and block.
    numbers: HashMap<Value, u32>,
    forwards_varargs: bool,
}

impl<'p> BodyPrinter<'p> {
    pub fn new(module: &'p Module<'p>, function: GlobalId, body: &'p Body) -> Self {
        let params = body.params.iter().map(|&param| (Value::from(param), body[param].name));
        let locals = body.order.iter().flat_map(|&block| {
            let results = body.insts_of(block).filter(|&inst| body[inst].ty != Type::VOID);
            [(block.into(), body.blocks[block].name)]
                .into_iter()
                .chain(results.map(|inst| (inst.into(), body[inst].name)))
        });
        let mut numbers = HashMap::default();
        let mut next = 0u32;
        for (value, name) in params.chain(locals) {
            // Numbers may leave gaps, so one that was written survives unless new values have caught up with it.
            let number = match name {
                Some(LocalName::Named(_)) => continue,
                Some(LocalName::Number(written)) => written.max(next),
                None => next,
            };
            numbers.insert(value, number);
            next = number.saturating_add(1);
        }
        Self { module, body, numbers, forwards_varargs: module.types.signature(module.globals[function].value_type).2 }
    }

    /// Keeps each number even where it is out of order, which a listing may do and a module may not.
    pub fn keeping_numbers(mut self) -> Self {
        for (value, number) in &mut self.numbers {
            let name = value.inst().map(|inst| self.body[inst].name);
            if let Some(Some(LocalName::Number(own))) = name.or(value.block().map(|own| self.body.blocks[own].name)) {
                *number = own;
            }
        }
        self
    }

    pub(super) fn values(&'p self) -> Values<'p> {
        Values { module: self.module, locals: Some(self) }
    }

    pub(super) fn write_local(&self, f: &mut Formatter, value: Value) -> fmt::Result {
        let name = match value.kind() {
            ValueKind::Block(block) => self.body.blocks[block].name,
            ValueKind::Inst(inst) if self.body[inst].block.is_some() || self.body[inst].op == Op::Parameter => {
                self.body[inst].name
            }
            _ => None,
        };
        match (self.numbers.get(&value), name) {
            (Some(number), _) => write!(f, "%{number}"),
            (None, Some(LocalName::Named(name))) => write!(f, "%{}", self.module.spell(name)),
            // Only debug info can mention a value that has been deleted.
            _ => f.write_str("poison"),
        }
    }

    /// An operand, without its type.
    pub fn value(&'p self, value: Value) -> String {
        self.values().plain(value).to_string()
    }

    /// A block's name, without its sigil.
    pub fn label(&'p self, block: Block) -> String {
        self.values().plain(block.into()).to_string().split_off(1)
    }

    /// The blocks, from after the opening brace to the closing one.
    pub fn blocks(&'p self, mut out: &mut String) {
        for &block in &self.body.order {
            let is_implicit =
                block.index() == 0 && self.numbers.get(&Value::from(block)) == Some(&self.numbered_params());
            if !is_implicit {
                put!(out, "{}{}:\n", if block.index() == 0 { "" } else { "\n" }, self.label(block));
            }
            for inst in self.body.insts_of(block).filter(|&inst| !self.is_orphaned(inst)) {
                put!(out, "  {}\n", self.instruction(inst));
            }
        }
        out.push_str("}\n");
    }

    /// The number that an entry block without a label gets.
    fn numbered_params(&self) -> u32 {
        self.body
            .params
            .iter()
            .filter_map(|&param| self.numbers.get(&Value::from(param)))
            .max()
            .map_or(0, |last| last + 1)
    }

    /// Whether this is debug info about nodes that were cut away.
    fn is_orphaned(&'p self, inst: Inst) -> bool {
        let operands = self.body.operands(inst);
        let intrinsic = self.body.call(inst).and_then(|_| self.module.as_function(operands[0])?.intrinsic);
        let is_missing = |&operand: &Value| match self.module.as_constant(operand) {
            Some(Constant::Metadata(id)) => self.values().is_missing(&self.module.metadata[*id]),
            _ => false,
        };
        (self.body[inst].op == Op::DebugRecord || intrinsic == Some(Intrinsic::Debug))
            && operands.iter().any(is_missing)
    }

    pub fn instruction(&'p self, inst: Inst) -> impl Display + 'p {
        from_fn(move |f| {
            if self.body[inst].ty != Type::VOID {
                write!(f, "{} = ", self.values().plain(inst.into()))?;
            }
            match (self.body.call(inst), self.body[inst].detail) {
                (Some(call), _) => self.write_call(f, inst, call)?,
                (_, Detail::Record(kind)) => {
                    let operands = self.body.operands(inst).iter().map(|&operand| self.values().plain(operand));
                    write!(f, "  #{}({})", self.module.names.text(kind), commas(operands))?;
                }
                _ => self.write_operation(f, inst)?,
            }
            self.values().attachments(self.body.attachments(inst), ", ").fmt(f)
        })
    }

    fn write_operation(&'p self, f: &mut Formatter, inst: Inst) -> fmt::Result {
        use Op::*;
        let module = self.module;
        let values = self.values();
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let op = data.op;
        let result = module.show(data.ty);
        let typed = |index: usize| values.typed(operands[index]);
        let plain = |index: usize| values.plain(operands[index]);
        write!(f, "{op}{}", data.flags)?;
        match (op, data.detail) {
            (_, Detail::IntPredicate(predicate)) => write!(f, " {predicate} {}, {}", typed(0), plain(1)),
            (_, Detail::FloatPredicate(predicate)) => write!(f, " {predicate} {}, {}", typed(0), plain(1)),
            (_, Detail::Element(element)) => write!(f, " {}, {}", module.show(element), values.typed_list(operands)),
            (_, Detail::Access(access)) => self.write_access(f, inst, access),
            (_, Detail::Alloca(ty, align)) => {
                let is_single = values.type_of(operands[0]) == Type::I32 && module.as_int(operands[0]) == Some(1);
                let space = module.types.address_space(data.ty).filter(|&space| space != 0);
                write!(f, " {}{}", module.show(ty), optional(", ", (!is_single).then(|| typed(0)), ""))?;
                write!(
                    f,
                    "{}{}",
                    optional(", align ", align.map(Align::bytes), ""),
                    optional(", addrspace(", space, ")")
                )
            }
            _ if op.is_binary() => write!(f, " {}, {}", typed(0), plain(1)),
            _ if op.is_cast() => write!(f, " {} to {result}", typed(0)),
            (VaArg, _) => write!(f, " {}, {result}", typed(0)),
            (Ret, _) if operands.is_empty() => f.write_str(" void"),
            (Unreachable, _) => Ok(()),
            (Phi, _) => {
                let entry = |index: usize| from_fn(move |f| write!(f, "[ {}, {} ]", plain(index), plain(index + 1)));
                write!(f, " {result} {}", commas((0..operands.len()).step_by(2).map(entry)))
            }
            (Switch, _) => {
                write!(f, " {} [", values.typed_list(&operands[..2]))?;
                operands[2..].chunks(2).try_for_each(|case| write!(f, "\n    {}", values.typed_list(case)))?;
                f.write_str("\n  ]")
            }
            (IndirectBr, _) => write!(f, " {}, [{}]", typed(0), values.typed_list(&operands[1..])),
            (ExtractValue | InsertValue, _) => {
                let count = if op == InsertValue { 2 } else { 1 };
                write!(f, " {}, {}", values.typed_list(&operands[..count]), commas((count..operands.len()).map(plain)))
            }
            (LandingPad, _) => {
                write!(f, " {result}{}", if data.flags.contains(Flags::CLEANUP) { " cleanup" } else { "" })?;
                operands.iter().try_for_each(|&clause| {
                    let is_filter = matches!(module.types[values.type_of(clause)], TypeKind::Array { .. });
                    write!(f, " {} {}", if is_filter { "filter" } else { "catch" }, values.typed(clause))
                })
            }
            (CatchPad | CleanupPad, _) => write!(f, " within {} [{}]", plain(0), values.typed_list(&operands[1..])),
            (CatchRet, _) => write!(f, " from {} to {}", plain(0), typed(1)),
            (CatchSwitch | CleanupRet, _) => {
                let end = operands.len() - usize::from(data.flags.contains(Flags::CLEANUP));
                match op {
                    CatchSwitch => write!(f, " within {} [{}]", plain(0), values.typed_list(&operands[1..end]))?,
                    _ => write!(f, " from {}", plain(0))?,
                }
                if end < operands.len() {
                    write!(f, " unwind {}", typed(end))
                } else {
                    f.write_str(" unwind to caller")
                }
            }
            _ => write!(f, " {}", values.typed_list(operands)),
        }
    }

    fn write_access(&'p self, f: &mut Formatter, inst: Inst, access: Access) -> fmt::Result {
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let loaded = optional(" ", (data.op == Op::Load).then(|| self.module.show(data.ty)), ",");
        let operands = optional(" ", (!operands.is_empty()).then(|| self.values().typed_list(operands)), "");
        let scope = optional(" syncscope(", access.scope.map(|scope| self.module.string(scope)), ")");
        write!(f, "{}{loaded}{operands}{scope}", optional(" ", access.operation, ""))?;
        write!(f, "{}{}", optional(" ", access.ordering, ""), optional(" ", access.failure, ""))?;
        optional(", align ", access.align.map(Align::bytes), "").fmt(f)
    }

    fn write_call(&'p self, f: &mut Formatter, inst: Inst, call: &'p Call) -> fmt::Result {
        let module = self.module;
        let values = self.values();
        let data = &self.body[inst];
        let operands = self.body.operands(inst);
        let is_variadic = module.types.signature(call.function_type).2;
        let space = module.types.address_space(values.type_of(operands[0])).unwrap_or(0);
        write!(f, "{}{}{}{}", optional("", call.tail, " "), data.op, data.flags, module.show_call_prefix(&call.attrs))?;
        write!(f, "{} ", address_space(space, module.types.data_layout.program_space))?;
        write!(
            f,
            "{} {}",
            module.show(if is_variadic { call.function_type } else { data.ty }),
            values.plain(operands[0])
        )?;
        let arguments = self.body.arguments(inst).iter().enumerate().map(|(index, &argument)| {
            let ty = module.show(values.type_of(argument));
            let attributes = module.show_attributes(call.attrs.param(index), false);
            from_fn(move |f| write!(f, "{ty}{attributes} {}", values.plain(argument)))
        });
        let forwards = ellipsis(self.forwards_varargs && call.tail == Some(TailKind::MustTail), arguments.len());
        write!(f, "({}{forwards}){}", commas(arguments), module.show_attributes(call.attrs.function, false))?;
        let mut rest = &operands[1 + call.argument_count as usize..];
        for (index, &(tag, count)) in call.bundles.iter().enumerate() {
            let (bundle, after) = rest.split_at(count as usize);
            write!(
                f,
                "{}{}({})",
                if index == 0 { " [ " } else { ", " },
                module.string(tag),
                values.typed_list(bundle)
            )?;
            rest = after;
        }
        f.write_str(if call.bundles.is_empty() { "" } else { " ]" })?;
        match data.op {
            Op::Invoke => write!(f, " to {} unwind {}", values.typed(rest[0]), values.typed(rest[1])),
            Op::CallBr => write!(f, " to {} [{}]", values.typed(rest[0]), values.typed_list(&rest[1..])),
            _ => Ok(()),
        }
    }
}
