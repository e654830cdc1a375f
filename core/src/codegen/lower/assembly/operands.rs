//! Builds a statement's instruction: brings each input to where its constraint wants it, and takes the outputs back.

use super::constraints::{self, Bank, Item, Want, spelt, stack_depth};
use super::seats::{self, Allowed, Seat};
use super::{ASSEMBLY, Statement};
use crate::machine::assembler::Dialect;
use crate::machine::{Build, Builder, Leaves, RegisterIsa};
use crate::mir::{Assembly, Binding, Constraint, Def, G, Inst, InstFlags, Operand, PReg, Reg, RegSet, Ty};
use crate::prelude::*;
use crate::support::Align;
use crate::trace::explain;
use crate::trace::wording::{counted, quoted, series};

/// A value that the x87 stack holds, with the number of its operand.
struct Stacked {
    number: usize,
    depth: Option<usize>,
    value: Reg,
    /// Whether the statement takes it off.
    is_popped: bool,
}

/// Until the instruction is made, the indices in its bindings are those of seats.
struct Plan<'p> {
    b: &'p mut dyn Builder,
    machine: &'static dyn RegisterIsa,
    dialect: &'static Dialect,
    statement: &'p Statement<'p>,
    assembly: Assembly,
    seats: Vec<Seat>,
    /// For each operand, its seats.
    seats_of: Vec<core::ops::Range<usize>>,
    clobbered: RegSet,
    stacked: Vec<Stacked>,
}

impl Plan<'_> {
    fn is_branch(&self) -> bool {
        !self.statement.exits.is_empty()
    }

    /// The type of the registers that hold a value in a bank, and how many it takes.
    fn carrier(&self, bank: Bank, ty: Ty) -> Result<(Ty, usize)> {
        let word = self.b.isa.info().word;
        let is_held = |ty: &Ty| self.b.isa.is_register_type(self.b.func.features, *ty);
        let carrier = match (bank, ty.bits()) {
            // Nothing can follow a branch to narrow its results.
            (Bank::General, bits) if self.is_branch() && bits <= word.bits() => Some((Ty::int(bits), 1)),
            (Bank::General, bits) if bits <= word.bits() => Some((word, 1)),
            (Bank::General, 64) => Some((word, 2)),
            (Bank::General, _) => None,
            (Bank::Float, _) if !ty.is_int() && is_held(&ty) => Some((ty, 1)),
            (Bank::Float, ..=32) => Some((Ty::F32, 1)).filter(|own| is_held(&own.0)),
            (Bank::Float, 33..=64) => Some((Ty::F64, 1)).filter(|own| is_held(&own.0)),
            (Bank::Float, bits) => Some((Ty::I64.vector(bits.div_ceil(64)), 1)).filter(|own| is_held(&own.0)),
        };
        carrier.ok_or_else(|| self.b.unsupported(format_args!("assembly that needs a {ty} in such a register")))
    }

    /// An input as the values of its registers.
    fn split(&mut self, value: Reg, (carrier, count): (Ty, usize)) -> Vec<Reg> {
        let bits = Ty::int(self.b.func.ty(value).bits());
        if !carrier.is_int() {
            return vec![self.b.reinterpret(carrier, value)];
        }
        let whole = self.b.convert(G::Bitcast, bits, value);
        let extension = if self.b.isa.extends_sign_freely(bits) { G::SExt } else { G::ZExt };
        let part = |index: usize| {
            let shifted = self.b.binary(G::LShr, whole, (index as u32 * carrier.bits()) as i64);
            self.b.resize(extension, carrier, shifted)
        };
        (0..count).map(part).collect()
    }

    fn seat(&mut self, item: &Item, input: Option<Reg>, bank: Bank, allowed: Allowed) -> Result<Binding> {
        let (carrier, count) = self.carrier(bank, item.ty)?;
        let class = self.machine.class(carrier);
        let is_changed = carrier != item.ty || item.is_indirect || self.b.isa.extends_sign_freely(carrier.max(Ty::I32));
        if item.is_output && self.is_branch() && is_changed {
            return Err(self
                .b
                .unsupported(format_args!("a `callbr` with this {} output", item.ty))
                .help("give it a whole register"));
        }
        if matches!(allowed, Allowed::Exactly(register) if register.class() != class || count > 1) {
            return Err(self.b.unsupported(format_args!("assembly that needs a {} in that register", item.ty)));
        }
        let inputs = input.map(|value| self.split(value, (carrier, count))).unwrap_or_default();
        let first = self.seats.len();
        for part in 0..count {
            let allowed = if count == 2 { [Allowed::Low, Allowed::High][part] } else { allowed };
            let output = item.is_output.then(|| self.b.func.fresh(carrier));
            self.seats.push(Seat { class, allowed, input: inputs.get(part).copied(), output, is_early: item.is_early });
        }
        Ok(if count == 2 { Binding::Pair(first, first + 1) } else { Binding::Register(first, item.ty) })
    }

    /// The allocator knows no such register, so the statement itself copies to it or from it.
    fn seat_beside(
        &mut self,
        item: &Item,
        input: Option<Reg>,
        register: PReg,
        spare: &mut Vec<Binding>,
        count: usize,
    ) -> Result<Binding> {
        let word = self.b.isa.info().word;
        if register.class() != 0 || self.is_branch() {
            return Err(self.b.unsupported(format_args!("an operand in `{}`", self.b.isa.register_name(register))));
        }
        self.overwrite(register);
        let [own, named] = [0, 1].map(|place| count + spare.len() + place);
        spare.extend([Binding::Register(self.seats.len(), word), Binding::Named(register, word)]);
        let Assembly { before, after, .. } = &mut self.assembly;
        let (mut text, from, to) = if item.is_output { (after, named, own) } else { (before, own, named) };
        put!(text, "{}\n", self.dialect.copy.replace("from", &from.to_string()).replace("to", &to.to_string()));
        self.seat(item, input, Bank::General, Allowed::Any).map(|_| Binding::Named(register, item.ty))
    }

    fn overwrite(&mut self, register: PReg) {
        let registers = self.machine.registers();
        self.b.func.frame.has_calls |= register == registers.return_address;
        let all = RegSet::of(&[register]).with((self.dialect.overlapped)(register));
        let usable = registers.allocatable.without(registers.reserved_by(self.b.func.features));
        for own in all
            .iter()
            .filter(|&own| usable.contains(own) && self.type_of_class(own.class()).is_some())
            .collect::<Vec<_>>()
        {
            self.clobbered.insert(own);
        }
    }

    /// `None` if the function has no such registers.
    fn type_of_class(&self, class: u8) -> Option<Ty> {
        let suits = |&ty: &Ty| self.machine.class(ty) == class && self.b.isa.is_register_type(self.b.func.features, ty);
        [Ty::I32, Ty::F64, Ty::F32, Ty::I64.vector(2)].into_iter().find(suits)
    }

    fn in_memory(&mut self, item: &Item) -> Option<Binding> {
        let input = item.input?;
        let mut address = input.value;
        if !item.is_indirect {
            let align;
            (address, align) = self.b.temporary(item.ty);
            self.b.store(input.value, address, align);
        } else if let Def::Symbol(symbol, _) = self.b.func.def(address)
            && self.dialect.addresses_symbols
            && self.b.unit.symbols[symbol].is_direct
        {
            return spelt(self.b, input).map(Binding::Near);
        }
        self.seats.push(Seat { class: 0, allowed: Allowed::Any, input: Some(address), output: None, is_early: false });
        Some(Binding::Memory(self.seats.len() - 1))
    }

    /// Puts an input where the output with this number is.
    fn tie(&mut self, number: usize, value: Reg, outputs: &[Item], to: usize) -> Option<Binding> {
        let output = outputs.get(to).filter(|output| output.is_output)?;
        if let Want::Stacked(depth) = output.want {
            self.stacked.push(Stacked { number, depth, value, is_popped: true });
            return self.assembly.bindings.get(to).cloned();
        }
        let seats = self.seats_of.get(to).filter(|seats| !seats.is_empty())?.clone();
        let carrier = self.b.func.ty(self.seats[seats.start].output?);
        for (seat, part) in seats.clone().zip(self.split(value, (carrier, seats.len()))) {
            need(self.seats[seat].input.replace(part).is_none())?;
        }
        Some(match self.assembly.bindings[to].clone() {
            Binding::Register(seat, _) => Binding::Register(seat, self.b.func.ty(value)),
            other => other,
        })
    }

    fn bind(&mut self, items: &[Item], popped: &[usize]) -> Result {
        let mut spare = Vec::new();
        for (number, item) in items.iter().enumerate() {
            let first = self.seats.len();
            let is_in_memory = matches!(item.want, Want::Memory);
            let input = item.input.filter(|_| !item.is_output && !is_in_memory).map(|input| match item.is_indirect {
                true => self.b.load(item.ty, input.value, Align::ONE),
                false => input.value,
            });
            let bank = |register: PReg| if register.class() == 0 { Bank::General } else { Bank::Float };
            let binding = match item.want {
                Want::Register(bank, set) => {
                    Some(self.seat(item, input, bank, set.map_or(Allowed::Any, Allowed::Among))?)
                }
                Want::Exactly(register) if self.machine.registers().allocatable.contains(register) => {
                    Some(self.seat(item, input, bank(register), Allowed::Exactly(register))?)
                }
                Want::Exactly(register) => Some(self.seat_beside(item, input, register, &mut spare, items.len())?),
                Want::Tied(to) => input.and_then(|value| self.tie(number, value, items, to)),
                Want::Stacked(depth) => {
                    let is_popped = depth.is_some_and(|depth| popped.contains(&depth));
                    self.stacked.extend(input.map(|value| Stacked { number, depth, value, is_popped }));
                    let is_sound = item.ty.is_float() && !self.is_branch() && (depth.is_some() || !item.is_output);
                    is_sound.then(|| Binding::Verbatim(format!("%st({})", depth.unwrap_or(0))))
                }
                Want::Memory => self.in_memory(item),
                Want::Immediate(ref text) => Some(Binding::Immediate(text.clone())),
                Want::Flag(ref condition) if item.is_output => {
                    let text = self.dialect.read_flag.replace("$c", condition).replace("{0", &format!("{{{number}"));
                    put!(self.assembly.after, "{text}\n");
                    Some(self.seat(item, None, Bank::General, Allowed::Any)?)
                }
                Want::Flag(_) => None,
                Want::Label(block) => self.statement.exits.iter().position(|&exit| exit == block).map(Binding::Label),
            };
            let invalid = || {
                Diagnostic::new(
                    Code::Invalid,
                    format_args!("operand {number} of this assembly cannot go where its constraint says"),
                )
            };
            self.assembly.bindings.push(binding.ok_or_else(invalid)?);
            self.seats_of.push(first..self.seats.len());
        }
        self.assembly.bindings.extend(spare);
        Ok(())
    }

    /// Pushes the inputs of the x87 stack, those that may be anywhere first.
    fn push_stacked(&mut self) -> Result {
        self.stacked.order_by(|own| own.depth.unwrap_or(usize::MAX));
        for (depth, own) in self.stacked.iter_mut().enumerate() {
            if own.depth.is_some_and(|wanted| wanted != depth) || depth >= 7 {
                return Err(Diagnostic::new(Code::Invalid, "the inputs on the x87 stack must lie together at its top"));
            }
            self.assembly.bindings[own.number] = Binding::Verbatim(format!("%st({depth})"));
            own.value = self.b.convert(G::FpExt, Ty::F80, own.value);
        }
        self.stacked.iter().rev().for_each(|own| self.b.intrinsic("x87.push", &[own.value.into()]));
        Ok(())
    }

    fn emit(&mut self) -> Result {
        let mut seating = seats::arrange(self.b, self.machine, &self.seats, self.clobbered)?;
        if self.b.recorder.is_on() {
            self.explain(seating.overwritten);
        }
        for register in seating.overwritten.iter() {
            let ty = self.type_of_class(register.class()).unwrap_or(Ty::I32);
            seating.results.push(Operand::Def(self.b.func.fresh(ty), Constraint::Fixed(register)));
        }
        let first_input = seating.results.len() + 1;
        let place = |seat: &mut usize| *seat = seating.places[*seat].unwrap_or_else(|input| first_input + input);
        for binding in &mut self.assembly.bindings {
            match binding {
                Binding::Register(seat, _) | Binding::Memory(seat) => place(seat),
                Binding::Pair(low, high) => [low, high].into_iter().for_each(place),
                Binding::Label(exit) => *exit += first_input + seating.inputs.len(),
                _ => {}
            }
        }
        let number = Operand::Imm(self.b.func.assemblies.len() as i64);
        self.b.func.assemblies.push(core::mem::take(&mut self.assembly));
        let exits = self.statement.exits.iter().map(|&exit| Operand::Block(exit)).collect();
        let flags = if self.is_branch() { InstFlags::INVOKE } else { InstFlags::empty() };
        self.b.emit(
            Inst::new(G::Assembly, Ty::NONE).with_flags(flags),
            &[seating.results, vec![number], seating.inputs, exits].concat(),
        );
        Ok(())
    }

    #[cold]
    fn explain(&mut self, overwritten: RegSet) {
        let reads = self.seats.iter().filter(|seat| seat.input.is_some()).count();
        let writes = self.seats.iter().filter(|seat| seat.output.is_some()).count();
        let names = series(overwritten.iter().map(|register| quoted(self.b.isa.register_name(register))));
        let spoilt =
            if names.is_empty() { names } else { format!(" No value may stay in {names}, which it overwrites too.") };
        explain!(
            self.b,
            ASSEMBLY,
            "The compiler does not look inside the template. By its constraints, it reads {} and writes {writes}.{spoilt}",
            counted(reads, "register")
        );
    }

    fn collect(&mut self, items: &[Item]) -> Leaves {
        let is_stacked = |item: &&Item| item.is_output && matches!(item.want, Want::Stacked(_));
        let left = items.iter().filter(is_stacked).count() + self.stacked.iter().filter(|own| !own.is_popped).count();
        let popped: Vec<Reg> =
            (0..left).map(|_| self.b.intrinsic_value(InstFlags::EFFECTS, "x87.pop", Ty::F80, &[])).collect();
        let mut results = Leaves::new();
        for (item, seats) in items.iter().zip(&self.seats_of).filter(|own| own.0.is_output) {
            let parts: Vec<Reg> = self.seats[seats.clone()].iter().filter_map(|seat| seat.output).collect();
            let value = match (&item.want, &parts[..]) {
                (&Want::Stacked(Some(depth)), _) => self.b.convert(G::FpTrunc, item.ty, popped[depth.min(left - 1)]),
                (_, &[whole]) => self.b.reinterpret(item.ty, whole),
                (_, &[low, high]) => {
                    let whole = self.b.define(Inst::new(G::Merge, Ty::I64), Ty::I64, &[low.into(), high.into()]);
                    self.b.reinterpret(item.ty, whole)
                }
                _ => continue,
            };
            match item.input {
                Some(address) => self.b.store(value, address.value, Align::ONE),
                None => results.push(value),
            }
        }
        results
    }
}

pub fn build(b: &mut dyn Builder, statement: &Statement) -> Result<Leaves> {
    let machine = b.register_isa()?;
    let dialect = machine.dialect();
    let constraints = constraints::read(b, dialect, statement)?;
    let assembly =
        Assembly { template: statement.template.to_owned(), is_intel: statement.is_intel, ..Assembly::default() };
    let mut plan = Plan {
        b,
        machine,
        dialect,
        statement,
        assembly,
        seats: Vec::new(),
        seats_of: Vec::new(),
        clobbered: RegSet::default(),
        stacked: Vec::new(),
    };
    // The other names are of flags, of memory, and of registers that the compiler never uses.
    for register in constraints.clobbers.iter().filter_map(|name| (dialect.register)(&name.to_ascii_lowercase())) {
        plan.overwrite(register);
    }
    let popped: Vec<usize> = constraints.clobbers.iter().filter_map(|name| stack_depth(name)).collect();
    plan.bind(&constraints.items, &popped)?;
    plan.push_stacked()?;
    plan.emit()?;
    Ok(plan.collect(&constraints.items))
}
