//! GNU's `asm` statement, as a call of inline assembly in IR's notation.

use super::Lowerer;
use super::places::Place;
use crate::c::tree::{Asm, AsmOperand, ExprKind, StmtId};
use crate::ir::{AsmOption, Attr, Attribute, Call, CallAttrs, Constant, Detail, Flags, InlineAsm, Op, Type, Value};
use crate::prelude::*;

/// An argument of the call. For an operand in memory it is the address, with the type of what is there.
struct Argument {
    constraint: String,
    value: Value,
    element: Option<Type>,
}

/// IR lists the constraints of all outputs first, and passes the addresses of those in memory first.
#[derive(Default)]
struct Operands {
    outputs: Vec<String>,
    results: Vec<Place>,
    addresses: Vec<Argument>,
    inputs: Vec<Argument>,
    /// What each `+` adds.
    reread: Vec<Argument>,
}

impl Lowerer<'_, '_> {
    /// Without its marks, and with a named register in place of any.
    fn constraint(&self, operand: &AsmOperand) -> String {
        let object = if let ExprKind::Load(object) = self.unit[operand.value].kind { object } else { operand.value };
        if let ExprKind::Local(local) = self.unit[object].kind
            && let Some(register) = self.unit.locals[local].register.filter(|_| !operand.is_in_memory)
        {
            return format!("{{{}}}", self.unit.names.text(register).trim_start_matches('%'));
        }
        let mut rest = &*operand.constraint;
        let mut written = String::new();
        while let Some(letter) = rest.chars().next() {
            let row = self.config.platform.assembly.constraints.iter().find(|row| rest.starts_with(row.0));
            let own;
            (own, rest) = rest.split_at(row.map_or(letter.len_utf8(), |row| row.0.len()));
            match row.map_or(own, |row| row.1) {
                "=" | "+" | "&" | "%" | "?" | "!" | "*" | " " => {}
                "," => written.push('|'),
                "g" => written.push_str("imr"),
                "@" => return format!("{{@{rest}}}"),
                other => written.push_str(other),
            }
        }
        written
    }

    fn in_memory(&mut self, constraint: String, place: Place) -> Argument {
        let element = if self.unit.types.size(place.ty).is_some() { self.memory_type(place.ty) } else { Type::I8 };
        Argument { constraint, value: place.address, element: Some(element) }
    }

    fn output(&mut self, operand: &AsmOperand, all: &mut Operands) {
        let place = self.place(operand.value);
        let is_read = operand.constraint.contains('+');
        let early = if operand.constraint.contains('&') { "&" } else { "" };
        let constraint = self.constraint(operand);
        if operand.is_in_memory {
            all.reread.extend(is_read.then(|| self.in_memory(format!("*{constraint}"), place)));
            all.outputs.push(format!("=*{constraint}"));
            return all.addresses.push(self.in_memory(String::new(), place));
        }
        let constraint = if constraint.starts_with('{') { constraint } else { constraint.replace(['m', 'i'], "") };
        let tie = all.outputs.len().to_string();
        all.reread.extend(is_read.then(|| Argument { constraint: tie, value: self.load(place), element: None }));
        all.outputs.push(format!("={early}{}", if constraint == "X" { "r" } else { &constraint }));
        all.results.push(place);
    }

    fn input(&mut self, operand: &AsmOperand, asm: &Asm) -> Argument {
        let tied = operand.constraint.parse().ok().and_then(|number: usize| asm.outputs.get(number));
        if operand.is_in_memory {
            let place = self.place(operand.value);
            let constraint = if operand.constraint.contains('m') || tied.is_some() {
                "m".to_owned()
            } else {
                self.constraint(operand)
            };
            return self.in_memory(format!("*{constraint}"), place);
        }
        let mut value = self.value(operand.value);
        let types = &self.unit.types;
        let is_word = |ty| types.is_integer(ty) || types.is_pointer(ty);
        let from = self.ty(operand.value);
        if let Some(to) = tied.map(|output| self.ty(output.value)).filter(|&to| is_word(to) && is_word(from)) {
            value = self.convert(value, from, to.bare());
        }
        Argument { constraint: self.constraint(operand), value, element: None }
    }

    pub(super) fn assembly(&mut self, id: StmtId, asm: &Asm) {
        let mut all = Operands::default();
        asm.outputs.iter().for_each(|output| self.output(output, &mut all));
        all.inputs = asm.inputs.iter().map(|input| self.input(input, asm)).collect();
        self.at_statement(id);
        if self.f.current.is_none() {
            return;
        }

        let Operands { outputs, results, addresses, inputs, reread } = all;
        let passed = inputs.iter().chain(&reread).map(|input| input.constraint.clone());
        let labels = asm.labels.iter().map(|_| "!i".to_owned());
        let clobbers = asm.clobbers.iter().map(|name| name.trim_start_matches(['%', '#']));
        let clobbers = clobbers.chain(self.config.platform.assembly.clobbers.iter().copied());
        let constraints =
            outputs.into_iter().chain(passed).chain(labels).chain(clobbers.map(|name| format!("~{{{name}}}")));
        let constraints = self.module.names.intern(constraints.collect::<Vec<_>>().join(",").as_bytes());
        let template = self.module.names.intern(&asm.template);
        let options = Vec::from_iter(asm.is_volatile.then_some(AsmOption::SideEffect));
        let callee = self
            .module
            .constant(Type::PTR, Constant::InlineAsm(Box::new(InlineAsm { options, template, constraints })));

        let arguments: Vec<Argument> = addresses.into_iter().chain(inputs).chain(reread).collect();
        let result_types: Vec<Type> = results.iter().map(|place| self.value_type(place.ty)).collect();
        let result = match result_types[..] {
            [] => Type::VOID,
            [only] => only,
            _ => self.module.types.structure(&result_types),
        };
        let params: Vec<Type> = arguments.iter().map(|argument| self.type_of(argument.value)).collect();
        let function_type = self.module.types.function(result, &params, false);
        let element_type = |argument: &Argument| {
            let attribute = argument.element.map(|element| Attribute::Type(Attr::ElementType, element));
            self.module.attr_sets.intern_slice(attribute.as_slice())
        };
        let attrs = CallAttrs { params: arguments.iter().map(element_type).collect(), ..CallAttrs::default() };
        let operands: Vec<Value> =
            [callee].into_iter().chain(arguments.iter().map(|argument| argument.value)).collect();
        if asm.labels.is_empty() {
            let outcome = self.emit_call(function_type, attrs, &operands);
            return self.store_outputs(outcome, &results);
        }
        let call = Call { function_type, attrs, tail: None, argument_count: params.len() as u32, bundles: Vec::new() };
        self.branching_assembly(asm, call, operands, &results);
    }

    fn store_outputs(&mut self, outcome: Value, results: &[Place]) {
        for (index, &place) in results.iter().enumerate() {
            let value = if results.len() == 1 { outcome } else { self.extract(outcome, index as u64) };
            self.store(place, value);
        }
    }

    /// Each way out stores the outputs in a block of its own.
    fn branching_assembly(&mut self, asm: &Asm, call: Call, mut operands: Vec<Value>, results: &[Place]) {
        let next = self.target("asm.next");
        let exits: Vec<_> = asm.labels.iter().map(|_| self.target("asm.goto")).collect();
        operands.extend([next].iter().chain(&exits).map(|&target| Value::from(self.block_of(target))));
        let result = self.module.types.signature(call.function_type).0;
        let detail = Detail::Call(self.f.body.calls.len() as u32);
        self.f.body.calls.push(call);
        let outcome = self.emit(Op::CallBr, result, Flags::empty(), detail, &operands);
        for (&exit, &label) in exits.iter().zip(&asm.labels) {
            if self.unit.labels[label].guards != self.f.frame.guard_count() {
                self.refuse("an `asm goto` cannot leave the scope of a cleanup or a variable-length array");
            }
            self.enter(exit);
            self.store_outputs(outcome, results);
            let target = self.label(label);
            self.jump(target);
        }
        self.enter(next);
        self.store_outputs(outcome, results);
    }
}
