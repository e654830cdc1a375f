//! A function's blocks, and the names of its values and labels.

use super::Reader;
use crate::ir::{Block, BlockData, GlobalId, Inst, InstData, LocalName, NUMBERED, Name, Op, Type, Value, ValueKind};
use crate::prelude::*;
use crate::trace::Origin;
use cranelift_entity::SecondaryMap;

/// Numbers below this index a vector directly; larger ones are hashed, so that `%4000000000` costs nothing.
const DIRECT_NUMBERS: u32 = 1 << 22;

#[derive(Default)]
pub struct Locals {
    numbered: Vec<Option<Value>>,
    highly_numbered: HashMap<u32, Option<Value>>,
    /// Names are counted as they first appear, so those of one stretch of text lie side by side here.
    named: SecondaryMap<Name, Option<Value>>,
    /// The entries of `named` that this function may have filled.
    mentioned: Vec<Name>,
    next_number: u32,
    /// Values that were used before their definition.
    forward: Vec<Inst>,
    /// Scratch space for the instruction being read.
    pub operands: Vec<Value>,
}

impl Locals {
    pub fn clear(&mut self) {
        self.numbered.clear();
        self.highly_numbered = HashMap::default();
        self.mentioned.drain(..).for_each(|name| self.named[name] = None);
        self.forward.clear();
        self.next_number = 0;
    }

    #[inline]
    fn slot(&mut self, name: LocalName) -> &mut Option<Value> {
        match name {
            LocalName::Number(number) if number < DIRECT_NUMBERS => {
                if self.numbered.len() <= number as usize {
                    self.numbered.resize(number as usize + 64, None);
                }
                &mut self.numbered[number as usize]
            }
            LocalName::Number(number) => self.highly_numbered.entry(number).or_default(),
            LocalName::Named(name) => {
                let slot = &mut self.named[name];
                self.mentioned.extend(slot.is_none().then_some(name));
                slot
            }
        }
    }
}

impl Reader<'_, '_> {
    pub fn locals(&mut self) -> &mut Locals {
        self.locals.as_deref_mut().expect("only bodies have locals")
    }

    fn spelling(&self, name: LocalName) -> String {
        match name {
            LocalName::Number(number) => format!("%{number}"),
            LocalName::Named(name) => format!("%{}", self.module.names.text(name)),
        }
    }

    /// A use of `%name` as a value or label of type `ty`.
    #[inline]
    pub fn local(&mut self, ty: Type) -> Result<Value> {
        let position = self.position();
        ensure!(self.locals.is_some(), Invalid, position, "a local value cannot be used outside a function");
        let name = self.local_name(1)?;
        let Some(value) = *self.locals().slot(name) else { return Ok(self.forward_reference(name, ty, position)) };
        if self.module.type_of(self.body, value) == ty {
            Ok(value)
        } else {
            Err(self.wrong_type(name, value, ty, position))
        }
    }

    fn forward_reference(&mut self, name: LocalName, ty: Type, position: u32) -> Value {
        let value = if ty == Type::LABEL {
            self.new_block(name, position).into()
        } else {
            let mut pending = InstData::new(Op::Pending, ty, Origin::at(position));
            pending.name = Some(name);
            let inst = self.body.insts.push(pending);
            self.locals().forward.push(inst);
            inst.into()
        };
        *self.locals().slot(name) = Some(value);
        value
    }

    fn new_block(&mut self, name: LocalName, position: u32) -> Block {
        let mut block = BlockData::default();
        block.name = Some(name);
        block.position = position;
        self.body.blocks.push(block)
    }

    fn place_of(&self, value: Value) -> u32 {
        match value.kind() {
            ValueKind::Inst(inst) => self.body[inst].origin.into(),
            ValueKind::Block(block) => self.body.blocks[block].position,
            ValueKind::Constant(_) => 0,
        }
    }

    fn is_defined(&self, value: Value) -> bool {
        match value.kind() {
            ValueKind::Inst(inst) => self.body[inst].op != Op::Pending,
            ValueKind::Block(block) => {
                self.body.insts_of(block).next().is_some() || self.body.order.last() == Some(&block)
            }
            ValueKind::Constant(_) => true,
        }
    }

    #[cold]
    fn wrong_type(&self, name: LocalName, value: Value, used: Type, position: u32) -> Box<Diagnostic> {
        let known = self.module.show(self.module.type_of(self.body, value));
        let used = self.module.show(used);
        Diagnostic::new(Code::TypeMismatch, format_args!("`{}` is {known}, not {used}", self.spelling(name)))
            .at(position)
            .also(self.place_of(value), if self.is_defined(value) { "defined" } else { "first used" })
            .help("convert the value first, or correct the type written at the use")
    }

    /// Gives the name its number if it has none, and returns the placeholder that earlier uses made, if any.
    #[inline]
    fn claim(&mut self, name: Option<LocalName>, ty: Type, position: u32) -> Result<(LocalName, Option<Value>)> {
        let next = self.locals().next_number;
        let name = name.unwrap_or(LocalName::Number(next));
        let earlier = *self.locals().slot(name);
        if let Some(earlier) = earlier {
            if self.is_defined(earlier) {
                let error =
                    Diagnostic::new(Code::Redefined, format_args!("`{}` is defined twice", self.spelling(name)));
                return Err(error.at(position).also(self.place_of(earlier), "first defined"));
            }
            let used = self.module.type_of(self.body, earlier);
            if used != ty {
                let name = self.spelling(name);
                let ty = self.module.show(ty);
                let used = self.module.show(used);
                let error = Diagnostic::new(Code::TypeMismatch, format_args!("`{name}` is {ty}, not {used}"));
                return Err(error.at(self.place_of(earlier)).also(position, "defined"));
            }
        }
        if let LocalName::Number(number) = name {
            ensure!(
                number >= next,
                Syntax,
                position,
                "numbered values must count upwards; this must be `%{next}` or above"
            );
            self.locals().next_number = number.saturating_add(1);
        }
        Ok((name, earlier))
    }

    #[inline]
    fn define(&mut self, mut data: InstData) -> Result<Inst> {
        let position = data.origin.into();
        if data.ty == Type::VOID {
            ensure!(data.name.is_none(), Invalid, position, "this instruction has no result to name");
            return Ok(self.body.insts.push(data));
        }
        let (name, placeholder) = self.claim(data.name, data.ty, position)?;
        data.name = Some(name);
        let inst = match placeholder.and_then(Value::inst) {
            Some(inst) => {
                self.body.insts[inst] = data;
                inst
            }
            None => self.body.insts.push(data),
        };
        *self.locals().slot(name) = Some(inst.into());
        Ok(inst)
    }

    pub fn function_body(&mut self, id: GlobalId) -> Result {
        let global = &self.module.globals[id];
        let Some(function) = global.function() else { return Ok(()) };
        let function_type = global.value_type;
        let params = function.params.clone();
        let address_taken = function.address_taken.clone();
        for (index, (name, position)) in params.into_iter().enumerate() {
            let ty = self.module.types.signature(function_type).1[index];
            ensure!(ty != Type::LABEL, Invalid, position, "a parameter cannot be a label");
            let mut param = InstData::new(Op::Parameter, ty, Origin::at(position));
            param.name = name;
            let param = self.define(param)?;
            self.body.params.push(param);
        }
        self.expect(b'{')?;
        loop {
            self.block(function_type)?;
            while self.at_word("uselistorder") {
                self.skip_use_list_order()?;
            }
            if self.peek() == b'}' {
                break;
            }
        }
        self.check_all_defined()?;
        for (label, _) in address_taken {
            let number =
                self.module.names[label].starts_with(&[NUMBERED]).then(|| self.module.names.text(label).parse().ok());
            let name = number.flatten().map_or(LocalName::Named(label), LocalName::Number);
            if let Some(block) = self.locals().slot(name).and_then(Value::block) {
                self.body.address_taken.push((label, block));
            }
        }
        Ok(())
    }

    fn block(&mut self, function_type: Type) -> Result {
        let position = self.position();
        let mut label = None;
        if self.at_label() {
            label = Some(self.local_name(0)?);
            self.expect(b':')?;
        }
        let (name, placeholder) = self.claim(label, Type::LABEL, position)?;
        let block = placeholder.and_then(Value::block).unwrap_or_else(|| self.new_block(name, position));
        self.body.blocks[block].position = position;
        *self.locals().slot(name) = Some(block.into());
        self.body.order.push(block);
        loop {
            let Some(data) = self.whole_instruction(function_type)? else { continue };
            let is_last = data.op.is_terminator();
            let inst = self.define(data)?;
            self.body.append(block, inst);
            if is_last {
                return Ok(());
            }
        }
    }

    fn check_all_defined(&mut self) -> Result {
        let values = core::mem::take(&mut self.locals().forward);
        let values_and_names = values.iter().map(|&inst| (Value::from(inst), self.body[inst].name));
        let labels = self.body.blocks.iter().map(|(block, data)| (Value::from(block), data.name));
        if let Some((value, Some(name))) = values_and_names.chain(labels).find(|local| !self.is_defined(local.0)) {
            let what = if value.block().is_some() { "the label " } else { "" };
            bail!(Undefined, self.place_of(value), "{what}`{}` is never defined", self.spelling(name));
        }
        self.locals().forward = values;
        Ok(())
    }
}
