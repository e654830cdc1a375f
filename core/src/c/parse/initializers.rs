//! Initializers (C17 6.7.9). However they nest, each becomes a flat list of stores by offset.
//!
//! Within one pair of braces, a path leads from the object that they belong to down to the member whose turn it is.
//! A designator sets the path, a value without braces lengthens it, and moving on shortens it.

use super::Parser;
use crate::c::layout::Bits;
use crate::c::token::{Kind, Punct};
use crate::c::tree::{Entry, ExprId, ExprKind, InitializerId, Why};
use crate::c::types::{Length, Ty, TypeKind};
use crate::prelude::*;
use alloc::collections::BTreeMap;

/// How many stores the ranges in one initializer may stand for.
const MAX_REPEATED: u64 = 1 << 20;

/// Part of the object.
#[derive(Clone, Copy)]
struct Target {
    ty: Ty,
    offset: u64,
    bits: Option<Bits>,
}

/// An aggregate, and which of its members is next.
#[derive(Clone, Copy)]
struct Step {
    whole: Target,
    index: u64,
    /// How many more elements a range designates.
    repeats: u64,
}

#[derive(Default)]
struct Stores {
    /// By first bit.
    entries: BTreeMap<u128, Entry>,
    /// Values of no size, which are only evaluated.
    empty: Vec<Entry>,
    repeated: u64,
}

impl Parser<'_> {
    /// Also gives the type, with the length of an array filled in.
    pub(super) fn initializer(&mut self, ty: Ty, position: u32) -> Result<(InitializerId, Ty)> {
        let open_element =
            if let TypeKind::Array(element, Length::Unknown) = self.types().kind(ty) { Some(element) } else { None };
        if open_element.is_none() {
            self.require_complete(ty, position, "this variable")?;
        }
        let is_empty = self.sees(Punct::OpenBrace) && self.ahead(1).is(Punct::CloseBrace);
        let is_allowed = is_empty || !self.types().is_variable(ty);
        ensure!(is_allowed, Invalid, position, "a variable-length array cannot be initialized, except by `{{}}`");
        let target = Target { ty, offset: 0, bits: None };
        let mut stores = Stores::default();
        let count = if self.inferred.is_none() && self.sees(Punct::OpenBrace) {
            self.braced(target, &mut stores)?
        } else {
            let value = match self.inferred.take() {
                Some(value) => value,
                None => self.assignment()?,
            };
            let needs_braces = self.types().is_array(ty) && !self.fills(ty, value);
            ensure!(
                !needs_braces,
                TypeMismatch,
                self.unit[value].position,
                "an array's values go between `{{` and `}}`"
            );
            self.store(target, value, &mut stores)?;
            self.string_length(value)
        };
        let ty = match open_element {
            Some(element) => self.array_of(element, Length::Fixed(count), position)?,
            None => ty,
        };
        Ok((self.unit.initializers.push(stores.entries.into_values().chain(stores.empty).collect()), ty))
    }

    pub(super) fn is_static_entry(&self, entry: &Entry) -> bool {
        if entry.bits.is_some() {
            self.unit.as_integer(entry.value).is_some()
        } else {
            self.unit.is_static_constant(entry.value)
        }
    }

    fn string_length(&self, value: ExprId) -> u64 {
        if let TypeKind::Array(_, Length::Fixed(length)) = self.types().kind(self.ty(value)) { length } else { 0 }
    }

    /// Whether a value initializes all of an aggregate, and not just its first member.
    fn fills(&self, ty: Ty, value: ExprId) -> bool {
        let types = self.types();
        match (types.kind(ty), types.kind(self.ty(value)), self.unit[value].kind) {
            (TypeKind::Array(element, _), TypeKind::Array(unit, _), ExprKind::String(_)) => {
                types.is_integer(element) && types.size(element) == types.size(unit)
            }
            (TypeKind::Record(_), ..) => ty.is(self.ty(value)),
            _ => false,
        }
    }

    /// The member at a step, if there is one. Bit-fields without names are passed over.
    fn member_at(&self, step: &mut Step) -> Option<Target> {
        let Target { ty, offset, .. } = step.whole;
        match self.types().kind(ty) {
            TypeKind::Array(_, Length::Fixed(length)) if step.index >= length => None,
            TypeKind::Array(element, _) => {
                let distance = step.index.checked_mul(self.types().size(element)?)?;
                Some(Target { ty: element, offset: offset.checked_add(distance)?, bits: None })
            }
            TypeKind::Record(_) => {
                let fields = self.types().fields(ty).get(usize::try_from(step.index).ok()?..)?;
                let skipped = fields.iter().position(|field| !field.is_padding())?;
                step.index += skipped as u64;
                Some(Target {
                    ty: fields[skipped].ty,
                    offset: offset + fields[skipped].offset,
                    bits: fields[skipped].bits,
                })
            }
            _ => (step.index == 0).then_some(step.whole),
        }
    }

    fn move_on(&self, step: &mut Step) {
        let is_union = self.types().record(step.whole.ty).is_some_and(|record| record.is_union);
        step.index = if is_union { u64::MAX } else { step.index + 1 };
    }

    /// The member whose turn it is, leaving each aggregate that is full.
    fn next_member(&self, path: &mut SmallVec<[Step; 4]>) -> Option<Target> {
        loop {
            let member = self.member_at(path.last_mut()?);
            if member.is_some() || path.len() == 1 {
                return member;
            }
            path.pop();
            self.move_on(path.last_mut()?);
        }
    }

    /// Gives how many elements were reached, if it is an array.
    fn braced(&mut self, whole: Target, stores: &mut Stores) -> Result<u64> {
        self.expect(Punct::OpenBrace)?;
        self.clear(whole, stores);
        let mut path: SmallVec<[Step; 4]> = smallvec![Step { whole, index: 0, repeats: 0 }];
        let mut count = 0;
        while !self.sees(Punct::CloseBrace) {
            let position = self.position();
            let is_first = !self.designation(&mut path)? && count == 0;
            let value = if self.sees(Punct::OpenBrace) { None } else { Some(self.nested(Self::assignment)?) };
            if let Some(string) =
                value.filter(|&value| is_first && self.types().is_array(whole.ty) && self.fills(whole.ty, value))
            {
                self.store(whole, string, stores)?;
                count = self.string_length(string);
                path[0].index = u64::MAX;
            } else if let Some(target) = self.item(&mut path, value, stores)? {
                self.repeat(&mut path, target, stores, position)?;
                count = count.max(path[0].index.saturating_add(1));
                path.last_mut().into_iter().for_each(|step| self.move_on(step));
            } else {
                let text = format!("this value is one too many for `{}`, and is dropped", self.show(whole.ty));
                self.warn(Diagnostic::new(Code::Suspect, text).at(position));
            }
            if !self.eat(Punct::Comma) {
                break;
            }
        }
        self.expect(Punct::CloseBrace)?;
        Ok(count)
    }

    /// Stores a value, or else reads a list in braces. Gives what it filled; nothing if the object is full.
    fn item(
        &mut self,
        path: &mut SmallVec<[Step; 4]>,
        value: Option<ExprId>,
        stores: &mut Stores,
    ) -> Result<Option<Target>> {
        while let Some(target) = self.next_member(path) {
            match value {
                None => _ = self.nested(|parser| parser.braced(target, stores))?,
                Some(value) if self.types().is_aggregate(target.ty) && !self.fills(target.ty, value) => {
                    let has_room = self.types().size(target.ty) != Some(0);
                    ensure!(
                        has_room,
                        TypeMismatch,
                        self.unit[value].position,
                        "an empty member needs `{{}}` of its own"
                    );
                    path.push(Step { whole: target, index: 0, repeats: 0 });
                    continue;
                }
                Some(value) => self.store(target, value, stores)?,
            }
            return Ok(Some(target));
        }
        if value.is_none() {
            self.at = self.after_brackets(self.at);
        }
        Ok(None)
    }

    /// Reads `.member` and `[index]`, if any come next, and sets the path by them.
    fn designation(&mut self, path: &mut SmallVec<[Step; 4]>) -> Result<bool> {
        let is_old_style = self.peek().kind == Kind::Word && self.ahead(1).is(Punct::Colon);
        if !(is_old_style || self.sees(Punct::Dot) || self.sees(Punct::OpenBracket)) {
            return Ok(false);
        }
        let mut whole = path[0].whole;
        path.clear();
        loop {
            let position = self.position();
            if is_old_style || self.eat(Punct::Dot) {
                let name = self.word("the name of a member")?;
                for index in self.member_path(whole.ty, name)? {
                    let mut step = Step { whole, index: index.into(), repeats: 0 };
                    whole = self.member_at(&mut step).unwrap_or(whole);
                    path.push(step);
                }
            } else if self.eat(Punct::OpenBracket) {
                let mut step = self.element_designator(whole, position)?;
                let Some(element) = self.member_at(&mut step) else {
                    bail!(Invalid, position, "this index is outside the array")
                };
                whole = element;
                path.push(step);
            } else {
                self.eat(Punct::Equal);
                return Ok(true);
            }
            if is_old_style {
                self.advance();
                return Ok(true);
            }
        }
    }

    fn element_designator(&mut self, whole: Target, position: u32) -> Result<Step> {
        let TypeKind::Array(_, length) = self.types().kind(whole.ty) else {
            bail!(TypeMismatch, position, "`{}` is not an array, so it has no index", self.show(whole.ty));
        };
        let first = self.integer_constant()?.0;
        let last = if self.eat(Punct::Ellipsis) { self.integer_constant()?.0 } else { first };
        self.expect(Punct::CloseBracket)?;
        let end = if let Length::Fixed(length) = length { length } else { u32::MAX.into() };
        ensure!(0 <= first && first <= last && last < end.into(), Invalid, position, "this index is outside the array");
        Ok(Step { whole, index: first as u64, repeats: (last - first) as u64 })
    }

    fn bit_range(&self, target: Target) -> core::ops::Range<u128> {
        let start = 8 * u128::from(target.offset);
        match target.bits {
            Some(bits) => start + u128::from(bits.shift)..start + u128::from(bits.shift) + u128::from(bits.width),
            None => start..start + 8 * u128::from(self.types().size(target.ty).unwrap_or(u64::MAX)),
        }
    }

    /// Forgets what earlier items put there.
    fn clear(&self, target: Target, stores: &mut Stores) {
        let range = self.bit_range(target);
        while let Some((&first, _)) = stores.entries.range(range.clone()).next() {
            stores.entries.remove(&first);
        }
    }

    fn put(&self, entry: Entry, stores: &mut Stores) {
        let target = Target { ty: entry.ty, offset: entry.offset, bits: entry.bits };
        let range = self.bit_range(target);
        if !range.is_empty() {
            self.clear(target, stores);
            stores.entries.insert(range.start, entry);
        } else if self.types().record(entry.ty).is_some() {
            stores.empty.push(entry);
        }
    }

    /// Copies what was just stored to the other elements of each range in the path.
    fn repeat(&mut self, path: &mut [Step], filled: Target, stores: &mut Stores, position: u32) -> Result {
        let mut range = self.bit_range(filled);
        for step in path.iter_mut().rev().filter(|step| step.repeats > 0) {
            let stride = self.member_at(step).and_then(|element| self.types().size(element.ty)).unwrap_or(0);
            let copied: Vec<Entry> = stores.entries.range(range.clone()).map(|(_, entry)| *entry).collect();
            stores.repeated = stores.repeated.saturating_add(step.repeats.saturating_mul(copied.len().max(1) as u64));
            ensure!(
                stores.repeated <= MAX_REPEATED,
                Limit,
                position,
                "these ranges stand for over {MAX_REPEATED} values"
            );
            for distance in (1..=step.repeats).map(|copy| copy.saturating_mul(stride)) {
                copied.iter().for_each(|entry| {
                    self.put(Entry { offset: entry.offset.saturating_add(distance), ..*entry }, stores)
                });
            }
            range.end += 8 * u128::from(step.repeats) * u128::from(stride);
            step.index += core::mem::take(&mut step.repeats);
        }
        Ok(())
    }

    fn store(&mut self, target: Target, value: ExprId, stores: &mut Stores) -> Result {
        let Target { mut ty, offset, bits } = target;
        let position = self.unit[value].position;
        if let TypeKind::Array(element, length) = self.types().kind(ty) {
            match length {
                Length::Fixed(room) if room < self.string_length(value) - 1 => {
                    let text = format!("this string is too long for `{}`, and is cut", self.show(ty));
                    self.warn(Diagnostic::new(Code::Suspect, text).at(position));
                }
                Length::Fixed(_) => {}
                _ => ty = self.array_of(element, Length::Fixed(self.string_length(value)), position)?,
            }
            self.put(Entry { offset, ty, bits, value }, stores);
            return Ok(());
        }
        if let Some(known) = self.known_aggregate(value).filter(|_| self.wants_constant && self.fills(ty, value)) {
            self.clear(target, stores);
            for entry in &self.unit.initializers[known] {
                self.put(Entry { offset: offset + entry.offset, ..*entry }, stores);
            }
            return Ok(());
        }
        let value = self.value_of(value)?;
        let value = self.assigned(value, ty, Why::Assignment)?;
        self.put(Entry { offset, ty, bits, value }, stores);
        Ok(())
    }

    /// The initializer of a compound literal or of a `const` variable, which GNU C takes for constants.
    fn known_aggregate(&self, value: ExprId) -> Option<InitializerId> {
        match self.unit[value].kind {
            ExprKind::Literal(_, initializer) => Some(initializer),
            ExprKind::Global(symbol) => {
                let symbol = &self.unit.symbols[symbol];
                need(
                    symbol.is(crate::c::tree::Traits::ANONYMOUS) || symbol.ty.has(crate::c::types::Qualifiers::CONST),
                )?;
                symbol.initializer
            }
            _ => None,
        }
    }
}
