//! Says what the next instruction does, with the values that it will meet: "`ecx` becomes 41: 20 plus the 21 at
//! `items[1]`." The sentence is read off the instruction's operations, so it cannot differ from what runs.

use super::execute;
use super::loader::import_at;
use super::machine::Machine;
use super::memory::READ;
use crate::machine::semantics::{
    Action, Cell, Division, FLAGS, FloatOp, GENERAL, Meaning, Operation, PRIVATE, VECTOR, Value, Write, ZERO, flags,
};
use crate::prelude::*;

/// How deeply a reason may nest.
const MAX_DEPTH: u32 = 2;

/// How the bits of a value are to be read.
#[derive(Clone, Copy)]
struct Shape {
    bits: u32,
    is_float: bool,
}

impl Shape {
    fn integer(bits: u32) -> Self {
        Self { bits: bits.clamp(8, 64), is_float: false }
    }

    fn of_result(operation: &Operation) -> Self {
        let reads_only = |op| matches!(op, FloatOp::Compare | FloatOp::ToInteger);
        let is_float = matches!(operation.action, Action::Float { op, .. } if !reads_only(op));
        Self { is_float, ..Self::integer(operation.bits.into()) }
    }

    fn of_inputs(operation: &Operation) -> Self {
        match operation.action {
            Action::Float { op, from, .. } => {
                Self { is_float: op != FloatOp::FromInteger, ..Self::integer(from.into()) }
            }
            Action::SignExtend(from) => Self::integer(from.into()),
            _ => Self::integer(operation.bits.into()),
        }
    }
}

struct Teller<'m> {
    machine: &'m mut Machine,
    meaning: &'m Meaning,
    /// The register that the sentence is about, whose old value needs no name.
    subject: Cell,
    /// Whether the operations do something that has no words here, so that the instruction's own help must say it.
    needs_help: bool,
}

fn second(operation: &Operation) -> Value {
    Value { plus: operation.plus, ..Value::of(operation.b) }
}

impl Machine {
    pub(super) fn sentence(&mut self) -> String {
        if let Some(index) = import_at(&self.program, self.pc()) {
            let name = &self.program.interface.functions[index].name;
            return format!("`{name}` is in the C library, which runs it as one step.");
        }
        let Some((decoded, meaning)) = execute::describe(self.program.processor, &self.memory, self.pc()) else {
            return format!("There is no instruction at {:#x}.", self.pc());
        };
        let help = self.program.isa.help(decoded.opcode);
        let outcome = execute::preview(&meaning, &mut self.cells, &mut self.memory);
        let mut teller = Teller { machine: self, meaning: &meaning, subject: ZERO, needs_help: false };
        let mut sentences = match outcome {
            Ok(true) => teller.effects(),
            Ok(false) => vec![format!("Does nothing, as {}", teller.condition(&meaning.operations[0]))],
            Err(fault) => {
                let text = self.explain_fault(fault).text;
                return format!("This instruction cannot go on: {}.", text.trim_start_matches("trap: "));
            }
        };
        sentences.iter_mut().for_each(|sentence| capitalize(sentence).push('.'));
        if teller.needs_help || sentences.is_empty() {
            sentences.push(help.to_owned());
        }
        sentences.join(" ")
    }
}

fn capitalize(text: &mut String) -> &mut String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

impl<'m> Teller<'m> {
    fn value(&self, value: Value) -> u64 {
        self.machine.cells[value.cell].wrapping_add(value.plus)
    }

    fn source(&self, value: Value) -> Option<&'m Operation> {
        self.meaning.source(value.cell).filter(|_| value.plus == 0)
    }

    /// An address is in hexadecimal, and so is a number too long to be read as one.
    fn number(&self, raw: u64, Shape { bits, is_float }: Shape) -> String {
        let raw = raw & low_mask(bits);
        let signed = sign_extend(raw.cast_signed(), bits);
        let is_address = bits == 8 * self.machine.program.word_bytes() && self.machine.memory.allows(raw, READ);
        match bits {
            32 if is_float => format!("{:?}", f32::from_bits(raw as u32)),
            64 if is_float => format!("{:?}", f64::from_bits(raw)),
            _ if is_float || is_address || signed.unsigned_abs() >> 48 != 0 => format!("{raw:#x}"),
            _ => signed.to_string(),
        }
    }

    fn show(&self, value: Value, shape: Shape) -> String {
        self.number(self.value(value), shape)
    }

    /// The first cell of the register that a cell is in, how many it has, and its name at a width.
    fn register(&self, cell: Cell, bits: u32) -> Option<(Cell, Cell, String)> {
        let processor = self.machine.program.processor;
        processor.banks.iter().find_map(|bank| {
            let index = cell.checked_sub(bank.first)? / bank.stride;
            let first = bank.first + index * bank.stride;
            let name = bank
                .names
                .get(usize::from(index))
                .filter(|_| u32::from(cell - first) * 64 < bank.bits && bits <= bank.bits)?;
            let name = (processor.part_name)(cell, bits).unwrap_or_else(|| (*name).to_owned());
            Some((first, bank.bits.div_ceil(64) as Cell, format!("`{name}`")))
        })
    }

    /// What some bytes of memory are, and whether that is a variable.
    fn place(&mut self, address: u64, bits: u32) -> (String, Option<&'static str>) {
        let Some(holder) = self.machine.holder_of(address) else { return (format!("{address:#x}"), None) };
        let offset = address - holder.start;
        let variable = &holder.variable;
        let mut text = match (holder.kind, variable.part(offset, (bits / 8).into())) {
            ("return-address", _) => "the saved return address".to_owned(),
            ("saved", _) => format!("the saved `{}`", variable.name),
            ("canary", _) => "the canary".to_owned(),
            (_, Some(name)) => format!("`{name}`"),
            (_, None) if variable.name.is_empty() => return (format!("{address:#x}"), None),
            (_, None) => format!("offset {offset} of `{}`", variable.name),
        };
        if let Some(owner) = holder.owner {
            put!(text, " in `{owner}`");
        }
        (text, Some(variable.format))
    }

    /// A value as an input, with where it is from.
    fn input(&mut self, value: Value, shape: Shape, depth: u32) -> String {
        let number = self.show(value, shape);
        match self.source(value) {
            Some(source) if matches!(source.action, Action::Load) => {
                format!("the {number} at {}", self.place(self.value(second(source)), source.bits.into()).0)
            }
            Some(source) if matches!(source.action, Action::Move | Action::SignExtend(_)) => {
                let narrower = Shape::of_inputs(source);
                let is_same = self.show(second(source), narrower) == number;
                if is_same { self.input(second(source), narrower, depth) } else { number }
            }
            Some(source) => self.formula(source, depth + 1).map_or(number, |formula| format!("({formula})")),
            None if value.cell == self.subject || value.plus != 0 => number,
            None => match self.register(value.cell, shape.bits) {
                Some((.., name)) => format!("the {number} in {name}"),
                None => number,
            },
        }
    }

    /// How an operation comes by its result.
    fn formula(&mut self, operation: &Operation, depth: u32) -> Option<String> {
        let words = match operation.action {
            _ if depth > MAX_DEPTH || operation.bits > 64 => "",
            Action::Add | Action::Float { op: FloatOp::Add, .. } => "{a} plus {b}",
            Action::Subtract if operation.a == ZERO => "{b}, negated",
            Action::Subtract | Action::Float { op: FloatOp::Subtract, .. } => "{a} minus {b}",
            Action::Multiply | Action::Float { op: FloatOp::Multiply, .. } => "{a} times {b}",
            Action::Divide(_) if self.has_long_dividend(operation) => "",
            Action::Divide(Division::Remainder | Division::LongRemainder) => "the remainder of {a} divided by {b}",
            Action::Divide(_) | Action::Float { op: FloatOp::Divide, .. } => "{a} divided by {b}",
            Action::And => "the bits that {a} and {b} both have",
            Action::Or => "the bits that {a} or {b} has",
            Action::Xor if Value::of(operation.a) == second(operation) => "anything xor itself",
            Action::Xor => "{a} xor {b}",
            Action::ShiftLeft => "{a} shifted left by {b}",
            Action::ShiftRight => "{a} shifted right by {b}",
            Action::ShiftRightSigned => "{a} shifted right by {b}, keeping its sign",
            Action::RotateLeft => "{a} rotated left by {b}",
            Action::RotateRight => "{a} rotated right by {b}",
            Action::Float { op: FloatOp::SquareRoot, .. } => "the square root of {a}",
            Action::Float { op: FloatOp::MultiplyAdd, .. } => "{a} times {b}, plus {c}",
            Action::Float { op: FloatOp::Convert | FloatOp::FromInteger | FloatOp::ToInteger, from: ..=64, .. } => {
                "{a}, converted"
            }
            _ => "",
        };
        self.needs_help |= words.is_empty() && depth <= 1;
        need(!words.is_empty())?;
        let mut text = String::new();
        let mut parts = words.split(['{', '}']);
        while let Some(plain) = parts.next() {
            text.push_str(plain);
            let value = match parts.next() {
                Some("a") => Value::of(operation.a),
                Some("b") => second(operation),
                Some(_) => Value::of(operation.c),
                None => break,
            };
            text += &self.input(value, Shape::of_inputs(operation), depth);
        }
        Some(text)
    }

    /// Whether the upper half of a dividend is more than its sign.
    fn has_long_dividend(&self, operation: &Operation) -> bool {
        let bits = operation.bits.into();
        let [low, high] =
            [operation.a, operation.c].map(|cell| sign_extend(self.machine.cells[cell].cast_signed(), bits));
        let is_long = !matches!(operation.action, Action::Divide(Division::Quotient | Division::Remainder));
        is_long && high != if operation.is_signed { low >> 63 } else { 0 }
    }

    /// "becomes 41: 20 plus 21"
    fn becomes(&mut self, value: Value, shape: Shape) -> String {
        let shape = self.source(value).map(Shape::of_result).filter(|own| own.is_float).unwrap_or(shape);
        let number = self.show(value, shape);
        let reason = self.reason(value, shape).unwrap_or_default();
        format!("becomes {number}{reason}")
    }

    fn reason(&mut self, value: Value, shape: Shape) -> Option<String> {
        let Some(source) = self.source(value) else {
            need(value.cell != ZERO)?;
            if value.plus == 0 {
                return Some(format!(", a copy of {}", self.register(value.cell, shape.bits)?.2));
            }
            let offset = value.plus.cast_signed();
            let base = self.input(Value::of(value.cell), shape, 1);
            return Some(format!(": {base} {} {}", if offset < 0 { "minus" } else { "plus" }, offset.unsigned_abs()));
        };
        match source.action {
            Action::Move => self.reason(second(source), Shape::of_inputs(source)),
            Action::SignExtend(_) => {
                Some(format!(": {}, with its sign extended", self.input(second(source), Shape::of_inputs(source), 1)))
            }
            Action::Load => {
                Some(format!(", read from {}", self.place(self.value(second(source)), source.bits.into()).0))
            }
            Action::Holds(_) => Some(format!(", as {}", self.condition(source))),
            Action::Select(table) if source.c == FLAGS => {
                let chosen = if self.holds(table, source.c) { Value::of(source.a) } else { second(source) };
                Some(format!("{}, as {}", self.reason(chosen, shape).unwrap_or_default(), self.condition(source)))
            }
            _ => self.formula(source, 0).map(|formula| format!(": {formula}")),
        }
    }

    fn holds(&self, table: u32, of: Cell) -> bool {
        table >> (self.machine.cells[of] % 32) & 1 != 0
    }

    /// The state of what an operation's condition looks at.
    fn condition(&mut self, operation: &Operation) -> String {
        let (Action::Holds(table) | Action::Select(table) | Action::Jump(table) | Action::Require(table)) =
            operation.action
        else {
            return String::new();
        };
        if let Some(test) = self.meaning.source(operation.c) {
            if matches!(test.action, Action::Compare | Action::Float { op: FloatOp::Compare, .. }) {
                return self.order(test);
            }
            let tested = self.input(Value::of(test.a), Shape::of_inputs(test), 0);
            return format!("{tested} is {}zero", if self.machine.cells[operation.c] == 0 { "not " } else { "" });
        }
        let now = self.machine.cells[FLAGS];
        let read = self.machine.program.processor.flags.iter().filter(|flag| flags::read_by(table) & flag.1 != 0);
        and_list(read.map(|flag| format!("{} is {}", flag.0, u8::from(now & flag.1 != 0))).collect())
    }

    /// How the two sides of a comparison stand.
    fn order(&mut self, test: &Operation) -> String {
        let subject = core::mem::replace(&mut self.subject, ZERO);
        let shape = Shape::of_inputs(test);
        let sides = [Value::of(test.a), second(test)];
        let has_top_bit = sides.iter().any(|&side| self.value(side) >> (shape.bits - 1) & 1 != 0);
        let reading = if has_top_bit && !test.is_signed && !shape.is_float { ", both read as unsigned" } else { "" };
        let [a, b] = sides.map(|side| self.input(side, shape, 1));
        self.subject = subject;
        let relation = ["is less than", "equals", "is greater than", "has no order with"];
        format!("{a} {} {b}{reading}", relation[self.machine.cells[test.result] as usize % 4])
    }

    fn effects(&mut self) -> Vec<String> {
        let meaning = self.meaning;
        let mut sentences = Vec::new();
        for operation in &meaning.operations {
            let target = self.value(second(operation));
            match operation.action {
                Action::Call => return vec![self.call(target)],
                Action::Return => sentences.insert(0, format!("Returns to {}", self.machine.name_of_code(target))),
                Action::Jump(table) => sentences.push(self.jump(operation, table, target)),
                Action::StoreIf(_) => self.needs_help = true,
                Action::Store => sentences.push(self.store(operation)),
                _ => {}
            }
        }
        let mut told = ZERO..ZERO;
        for write in &meaning.writes {
            self.subject = write.cell;
            match write.cell {
                FLAGS if meaning.writes.len() == 1 && sentences.is_empty() => {
                    sentences.push(self.comparison(write.value))
                }
                GENERAL..VECTOR => sentences.extend(self.general(write)),
                VECTOR..PRIVATE if !told.contains(&write.cell) => sentences.extend(self.vector(write, &mut told)),
                _ => {}
            }
        }
        sentences
    }

    fn call(&mut self, target: u64) -> String {
        let program = &self.machine.program;
        let pushed = self.meaning.operations.iter().find(|operation| operation.is_store());
        let kept = match (pushed, self.meaning.writes.last()) {
            (Some(store), _) => format!("pushes the return address, {:#x}", self.machine.cells[store.a]),
            (_, link) => {
                let name = program.isa.register_name(program.registers.return_address);
                format!("leaves the return address, {:#x}, in `{name}`", link.map_or(0, |link| self.value(link.value)))
            }
        };
        format!("Calls {}, and {kept}", self.machine.name_of_code(target))
    }

    fn jump(&mut self, operation: &Operation, table: u32, target: u64) -> String {
        let machine = &*self.machine;
        let is_near = machine.function_name(target) == machine.function_name(machine.pc());
        let line = machine.program.place_at(target).filter(|_| is_near);
        let place =
            line.map_or_else(|| machine.name_of_code(target), |place| format!("{target:#x}, on line {}", place.line));
        match self.holds(table, operation.c) {
            true if operation.c == ZERO => format!("Jumps to {place}"),
            true => format!("Jumps to {place}, as {}", self.condition(operation)),
            false => format!("Does not jump, as {}", self.condition(operation)),
        }
    }

    fn store(&mut self, store: &Operation) -> String {
        let (place, format) = self.place(self.value(second(store)), store.bits.into());
        let shape =
            Shape { is_float: format == Some("float") && !place.starts_with("offset"), ..Shape::of_inputs(store) };
        let subject = if format.is_some() { place } else { format!("the {}-byte value at {place}", store.bits / 8) };
        format!("{subject} {}", self.becomes(Value::of(store.a), shape))
    }

    fn comparison(&mut self, flags: Value) -> String {
        let now = self.value(flags);
        let names = self.machine.program.processor.flags.iter().filter(|flag| now & flag.1 != 0);
        let set = and_list(names.map(|flag| flag.0.to_owned()).collect());
        let outcome = if set.is_empty() { "sets no flag".to_owned() } else { format!("sets only {set}") };
        // Flags that a formula makes of one input are about that input.
        let source = self.source(flags).map(|source| match source.action {
            Action::Formula(_) => self.meaning.source(source.a).unwrap_or(source),
            _ => source,
        });
        let what = source.and_then(|source| match source.action {
            Action::FlagsOfDifference { .. } | Action::Float { op: FloatOp::Compare, from: ..=64, .. } => {
                let [a, b] =
                    [Value::of(source.a), second(source)].map(|side| self.input(side, Shape::of_inputs(source), 1));
                Some(format!("Comparing {a} with {b}"))
            }
            Action::FlagsOfResult => {
                let and = self.meaning.source(source.a).filter(|and| Value::of(and.a) == second(and));
                Some(format!(
                    "Testing {}",
                    self.input(Value::of(and.map_or(source.a, |and| and.a)), Shape::of_inputs(source), 0)
                ))
            }
            _ => None,
        });
        self.needs_help |= what.is_none();
        format!("{} {outcome}", what.as_deref().unwrap_or("This"))
    }

    /// What a write puts in the low bits of its cell, where it keeps the others or fills them.
    fn low_part(&self, write: &Write) -> Option<(Value, u32)> {
        let source = self.source(write.value)?;
        let is_constant = |rest: &Operation| matches!(rest.action, Action::Move) && rest.b == ZERO;
        let is_only_part = source.a < PRIVATE || self.meaning.source(source.a).is_some_and(is_constant);
        (matches!(source.action, Action::Insert(0)) && is_only_part).then(|| (second(source), source.bits.into()))
    }

    fn general(&mut self, write: &Write) -> Option<String> {
        let (value, bits) = self.low_part(write).filter(|_| write.bits < 32).unwrap_or((write.value, write.bits));
        let (.., name) = self.register(write.cell, bits)?;
        let mut text = format!("{name} {}", self.becomes(value, Shape::integer(bits)));
        let address = self.value(value);
        if bits == 8 * self.machine.program.word_bytes()
            && write.cell != self.machine.stack_pointer
            && let Some(holder) = self.machine.holder_of(address).filter(|holder| holder.start == address)
            && matches!(holder.kind, "local" | "global")
            && !holder.variable.name.is_empty()
        {
            put!(text, ". That is the address of `{}`", holder.variable.name);
        }
        Some(text)
    }

    /// A scalar gets its reason, and a vector its lanes. `told` becomes the cells that are covered.
    fn vector(&mut self, write: &Write, told: &mut core::ops::Range<Cell>) -> Option<String> {
        let meaning = self.meaning;
        let written = |cell: Cell| meaning.writes.iter().find(|write| write.cell == cell).map(|write| write.value);
        let is_filled =
            |cell: Cell| written(cell).is_some_and(|value| value.constant() != Some(0) && self.source(value).is_some());
        let inserts = self.source(write.value).is_some_and(|source| matches!(source.action, Action::Insert(1..)));
        let is_scalar = !inserts && !is_filled(write.cell + 1);
        let own_bits = self.source(write.value).map_or(64, |source| source.bits.into());
        let (value, bits) = self.low_part(write).unwrap_or((write.value, own_bits));
        let (first, count, name) =
            self.register(write.cell, if is_scalar { bits } else { 128 }).or_else(|| self.register(write.cell, 64))?;
        *told = first..first + count;
        if is_scalar && first == write.cell {
            let is_loaded =
                self.source(value).is_some_and(|source| matches!(source.action, Action::Load | Action::Move));
            return Some(format!(
                "{name} {}",
                self.becomes(value, Shape { is_float: is_loaded, ..Shape::integer(bits) })
            ));
        }
        let lane = self.source(write.value).map(|source| {
            if inserts {
                self.source(second(source)).filter(|lane| lane.bits == source.bits).unwrap_or(source)
            } else {
                source
            }
        });
        let shape = lane.map_or(Shape::integer(64), Shape::of_result);
        let lanes = told.clone().flat_map(|cell| {
            let whole = self.value(written(cell).unwrap_or(Value::of(cell)));
            (0..64).step_by(shape.bits as usize).map(move |position| whole >> position)
        });
        let lanes = list(lanes.map(|lane| self.number(lane, shape)));
        self.needs_help = true;
        Some(format!("the {}-bit lanes of {name} become {lanes}", shape.bits))
    }
}

fn and_list(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", list(items)) }
}
