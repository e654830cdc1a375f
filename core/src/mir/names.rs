//! What a traced function's values and slots are called. Without a trace nothing is kept, and they go by number.
//!
//! A value keeps the name that the input gave it. What is made on the way to it is named after it, as `%total.1` or
//! `%total.lo`. Every name is claimed from one set, so none that is made up can be one of the input's.

use super::{Reg, Slot};
use crate::prelude::*;
use core::cell::RefCell;

/// What an unnamed value or slot is called after.
pub const TEMPORARY: &str = "%tmp";
const FIXED_SLOTS: [&str; Slot::FIXED_COUNT] = ["%stack.incoming", "%stack.outgoing", "%stack.dynamic"];

/// One value's room in the spill area.
#[derive(Clone)]
pub struct SpillSlot {
    pub name: String,
    pub offset: i32,
    pub size: u64,
    pub values: Vec<String>,
}

#[derive(Default)]
struct Table {
    values: HashMap<Reg, String>,
    slots: HashMap<Slot, String>,
    /// The variables that each slot holds.
    variables: HashMap<Slot, Vec<String>>,
    /// Each name in use, with the last number that has been put after it.
    taken: HashMap<String, u32>,
    /// What a value is named after if it is shown before it has a name.
    goal: Option<String>,
    /// The spill area, and its parts by their offsets.
    spills: Option<(Slot, Vec<SpillSlot>)>,
}

/// Whatever is shown before it has a name gets one then, which is why showing needs no `&mut`.
#[derive(Default)]
pub struct Names(Option<Box<RefCell<Table>>>);

/// A name may be in quotes, which must stay outermost.
fn with_suffix(name: &str, suffix: impl core::fmt::Display) -> String {
    match name.strip_suffix('"') {
        Some(open) => format!("{open}.{suffix}\""),
        None => format!("{name}.{suffix}"),
    }
}

impl Table {
    /// `wanted` if that is free, and else the first number after it that is.
    fn claim(&mut self, wanted: String) -> String {
        if self.taken.try_insert(wanted.clone(), 0).is_ok() { wanted } else { self.claim_after(&wanted) }
    }

    fn claim_after(&mut self, base: &str) -> String {
        loop {
            let count = self.taken.entry_ref(base).or_default();
            *count += 1;
            let name = with_suffix(base, *count);
            if self.taken.try_insert(name.clone(), 0).is_ok() {
                return name;
            }
        }
    }
}

impl Names {
    /// Starts to keep names. The input has these already, each with its sigil.
    pub fn new(reserved: impl Iterator<Item = String>) -> Self {
        let table = Table { taken: reserved.map(|name| (name, 0)).collect(), ..Table::default() };
        Self(Some(Box::new(RefCell::new(table))))
    }

    /// What a leaf of an aggregate is called, if that name is free.
    pub fn of_field(aggregate: &str, leaf: u64) -> String {
        with_suffix(aggregate, format_args!("field{leaf}"))
    }

    fn name_with(&self, value: Reg, name: &mut dyn FnMut(&mut Table) -> String) {
        if let Some(table) = &self.0
            && !table.borrow().values.contains_key(&value)
        {
            let name = name(&mut table.borrow_mut());
            table.borrow_mut().values.insert(value, name);
        }
    }

    pub fn known(&self, value: Reg) -> Option<String> {
        self.0.as_ref()?.borrow().values.get(&value).cloned()
    }

    pub fn of(&self, value: Reg) -> String {
        self.name_with(value, &mut |table| table.claim_after(table.goal.clone().as_deref().unwrap_or(TEMPORARY)));
        self.known(value).unwrap_or_else(|| value.to_string())
    }

    /// Says which value the next ones are made for.
    pub fn work_towards(&self, goal: Option<Reg>) {
        let goal = goal.map(|value| self.of(value));
        self.0.iter().for_each(|table| table.borrow_mut().goal.clone_from(&goal));
    }

    /// Gives a value one of the input's names. Like all that follow, it leaves alone a value that has a name.
    pub fn give(&self, value: Reg, name: &str) {
        self.name_with(value, &mut |_| name.to_owned());
    }

    /// Names a value that is made on the way to `base`.
    pub fn derive(&self, value: Reg, base: &str) {
        self.name_with(value, &mut |table| table.claim_after(base));
    }

    pub fn derive_as(&self, value: Reg, base: &str, suffix: &str) {
        self.name_with(value, &mut |table| table.claim(with_suffix(base, suffix)));
    }

    /// Names one of the `count` parts of `whole`, from the low end.
    pub fn derive_part(&self, value: Reg, whole: &str, index: usize, count: usize) {
        match count {
            2 => self.derive_as(value, whole, ["lo", "hi"][index]),
            _ => self.derive_as(value, whole, &format!("part{index}")),
        }
    }

    /// Of two values that are one to the reader, the one that has a name lends it to the other.
    pub fn share(&self, a: Reg, b: Reg) {
        for (from, to) in [(a, b), (b, a)] {
            self.known(from).inspect(|name| self.give(to, name));
        }
    }

    /// Notes that a slot holds this variable of the input. The first gives it its name.
    pub fn house(&self, slot: Slot, variable: &str) {
        let Some(table) = &self.0 else { return };
        let mut table = table.borrow_mut();
        table.variables.entry(slot).or_default().push(variable.to_owned());
        if !table.slots.contains_key(&slot) {
            let sigil = if variable.starts_with("%\"") { 2 } else { 1 };
            let name = table.claim(format!("{}stack.{}", &variable[..sigil], &variable[sigil..]));
            table.slots.insert(slot, name);
        }
    }

    pub fn variables_in(&self, slot: Slot) -> Vec<String> {
        self.0.as_ref().and_then(|table| table.borrow().variables.get(&slot).cloned()).unwrap_or_default()
    }

    pub fn of_slot(&self, slot: Slot) -> String {
        let fixed = FIXED_SLOTS.get(slot.index()).copied();
        let Some(table) = &self.0 else {
            return fixed.map_or_else(|| format!("%stack.{}", slot.index() - Slot::FIXED_COUNT), str::to_owned);
        };
        let mut table = table.borrow_mut();
        if !table.slots.contains_key(&slot) {
            let name = table.claim(fixed.unwrap_or("%stack.tmp").to_owned());
            table.slots.insert(slot, name);
        }
        table.slots[&slot].clone()
    }

    /// Names the parts of the spill area, from each one's offset, size and values.
    pub fn divide_spill_area(&self, area: Slot, parts: impl Iterator<Item = (i32, u64, Vec<String>)>) {
        let Some(table) = &self.0 else { return };
        let mut table = table.borrow_mut();
        let named = |(offset, size, values)| SpillSlot { name: table.claim_after("%spill"), offset, size, values };
        let parts = parts.map(named).collect();
        table.spills = Some((area, parts));
    }

    /// The parts of a slot, if it is the spill area.
    pub fn spill_slots(&self, slot: Slot) -> Vec<SpillSlot> {
        let parts =
            |table: &RefCell<Table>| Some(table.borrow().spills.as_ref().filter(|own| own.0 == slot)?.1.clone());
        self.0.as_deref().and_then(parts).unwrap_or_default()
    }

    /// What holds the byte at `offset` in a slot, and how far into that it is.
    pub fn of_place(&self, slot: Slot, offset: i32) -> (String, i32) {
        let part = |table: &RefCell<Table>| {
            let table = table.borrow();
            let (_, parts) = table.spills.as_ref().filter(|own| own.0 == slot)?;
            let part = parts[..parts.partition_point(|part| part.offset <= offset)].last()?;
            Some((part.name.clone(), offset - part.offset))
        };
        self.0.as_deref().and_then(part).unwrap_or_else(|| (self.of_slot(slot), offset))
    }
}
