//! Symbols: where they are, what they are set to, and what a linker is told of them.

use super::{Assembler, Cursor, Place, Value, malformed};
use crate::object::{Binding, Derived, Referent, Relocation, SectionKind, SymbolData, SymbolKind};
use crate::prelude::*;
use crate::support::{Symbol, TlsModel};

const THREAD_LOCAL: SymbolKind = SymbolKind::ThreadLocal(TlsModel::GeneralDynamic);

impl Assembler<'_> {
    pub(super) fn symbol(&mut self, written: &[u8]) -> Symbol {
        let name = &self.cx.unit.own_name(written)[..];
        let binding = if name.starts_with(b".L") { Binding::Temporary } else { Binding::Global };
        let data = || SymbolData { name: name.into(), binding, position: self.position, ..SymbolData::default() };
        self.cx.unit.find(name).unwrap_or_else(|| self.cx.unit.add(data()))
    }

    pub(super) fn constant(&self, name: &[u8]) -> Option<Value> {
        self.pass.memory.constants.get(name).or(self.earlier.memory.constants.get(name)).copied()
    }

    /// The last definition of a numeric label, or the next.
    pub(super) fn numbered(&mut self, number: u32, is_next: bool) -> Symbol {
        let count = self.pass.memory.numbered.get(&number).copied().unwrap_or(0) + u32::from(is_next);
        self.symbol(format!("{}{number}:{count}", self.cx.unit.private_prefix()).as_bytes())
    }

    /// A new label for the place at hand.
    pub(super) fn dot(&mut self) -> Symbol {
        self.pass.memory.serial += 1;
        self.mark(&format!("{}.:{}", self.cx.unit.private_prefix(), self.pass.memory.serial))
    }

    /// Defines a label that the compiler has named.
    pub fn mark(&mut self, name: &str) -> Symbol {
        let symbol = self.symbol(name.as_bytes());
        self.own(symbol);
        self.place(symbol, Place { section: self.sections.current, offset: self.offset() });
        symbol
    }

    pub(super) fn place_of(&self, symbol: Symbol) -> Option<Place> {
        self.pass.places.get(&symbol).or(self.earlier.places.get(&symbol)).copied()
    }

    fn own(&mut self, symbol: Symbol) {
        self.owned.insert(symbol);
        let data = &mut self.cx.unit.symbols[symbol];
        data.is_defined = true;
        data.by_hand.get_or_insert(0);
        if data.binding == Binding::Global && !data.is_exported_by_hand {
            data.binding = Binding::Local;
        }
    }

    /// Makes a symbol ours to define, unless it has a definition.
    pub(super) fn claim(&mut self, symbol: Symbol) -> Result {
        let data = &self.cx.unit.symbols[symbol];
        if self.pass.places.contains_key(&symbol) || data.is_defined && !self.owned.contains(&symbol) {
            let error = Diagnostic::new(Code::Redefined, format_args!("`{}` is defined twice", data.display_name()));
            return Err(error.help("assembly that may be copied needs numeric labels, or `%=` in their names"));
        }
        self.own(symbol);
        Ok(())
    }

    fn place(&mut self, symbol: Symbol, place: Place) {
        let section = &mut self.pass.sections[place.section];
        if matches!(section.placement.section.kind, SectionKind::ThreadData | SectionKind::ThreadZero) {
            self.make_thread_local(symbol);
        }
        self.pass.sections[place.section].labels.push((place.offset, symbol));
        self.pass.places.insert(symbol, place);
    }

    fn make_thread_local(&mut self, symbol: Symbol) {
        let kind = &mut self.cx.unit.symbols[symbol].kind;
        if !matches!(kind, SymbolKind::ThreadLocal(_)) {
            *kind = THREAD_LOCAL;
        }
    }

    pub(super) fn label(&mut self, cursor: &mut Cursor) -> Result {
        let symbol = match cursor.0.parse() {
            Ok(number) => {
                *self.pass.memory.numbered.entry(number).or_default() += 1;
                self.numbered(number, false)
            }
            Err(_) => self.symbol(&cursor.name().unwrap_or_default()),
        };
        self.claim(symbol)?;
        self.place(symbol, Place { section: self.sections.current, offset: self.offset() });
        Ok(())
    }

    /// `name = value`. A number can be set again; an address makes a symbol.
    pub(super) fn assign(&mut self, name: Vec<u8>, cursor: &mut Cursor) -> Result {
        let value = self.expression(cursor).filter(|_| cursor.is_done()).map(|value| self.settled(value));
        let value = value.filter(|value| value.minus.is_none());
        let value =
            value.ok_or_else(|| malformed("a symbol can be set to a number, or to an address and an offset"))?;
        let Some(of) = value.plus else {
            self.pass.memory.constants.insert(name, value);
            return Ok(());
        };
        let symbol = self.symbol(&name);
        self.claim(symbol)?;
        self.cx.unit.symbols[symbol].kind = self.cx.unit.symbols[of].kind;
        match self.place_of(of) {
            Some(place) => {
                self.place(symbol, Place { offset: place.offset.wrapping_add(value.number as u32), ..place })
            }
            None => self.pass.derived.push((symbol, Derived::Alias { of, offset: value.number, size: 0 })),
        }
        Ok(())
    }

    /// From the start of the instruction at hand to a place, if that is in the same section.
    pub fn distance_to(&mut self, value: Value) -> Option<i64> {
        let (symbol, offset) = value.address().filter(|_| value.referent == Referent::Symbol)?;
        let Some(place) = self.place_of(symbol) else {
            let may_follow = self.passes == 1 && !self.cx.unit.symbols[symbol].is_defined;
            self.pass.has_guessed |= may_follow;
            return may_follow.then_some(0);
        };
        // A label further on has moved as far as this instruction has.
        let earlier = self.earlier.instructions.get(self.pass.instructions.len());
        let from = earlier.filter(|_| !self.pass.places.contains_key(&symbol)).map_or(self.offset(), |own| own.0);
        (place.section == self.sections.current).then(|| i64::from(place.offset) + i64::from(offset) - i64::from(from))
    }

    /// Whether a branch to it is left to the linker, even where the distance is known.
    pub fn is_linked(&self, value: Value) -> bool {
        let data = value.plus.map(|symbol| &self.cx.unit.symbols[symbol]);
        data.is_some_and(|data| {
            data.kind != SymbolKind::Label || data.is_exported_by_hand || data.binding == Binding::Weak
        })
    }

    /// What is left of a value once its `minus`, a place in this section, has become the place at hand.
    pub fn relative(&self, value: Value) -> Option<(Symbol, i64)> {
        let from = self.place_of(value.minus?).filter(|place| place.section == self.sections.current)?;
        Some((value.plus?, value.number.wrapping_add(i64::from(self.offset()) - i64::from(from.offset))))
    }

    pub fn relocate(&mut self, relocation: Relocation) -> Result {
        let Relocation { kind, symbol, .. } = relocation;
        let data = &self.cx.unit.symbols[symbol];
        if data.binding == Binding::Temporary && !data.is_defined {
            self.pass.has_guessed |= self.passes == 1;
            let name = data.display_name();
            let name = name.split_once(':').map_or(&*name, |(numbered, _)| &numbered[".L".len()..]);
            self.pass.error.get_or_insert_with(|| {
                Diagnostic::new(Code::Undefined, format_args!("the label `{name}` is never defined")).at(self.position)
            });
        }
        if self.cx.format.relocation_name(kind).is_none() {
            return Err(Diagnostic::new(Code::Unsupported, "a linker cannot put this address in a field of this size"));
        }
        if !matches!(kind.to, Referent::Symbol | Referent::TableEntry) {
            self.make_thread_local(symbol);
        }
        self.section().relocations.push(relocation);
        Ok(())
    }
}
