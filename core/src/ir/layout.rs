//! The `datalayout` string, and the sizes, alignments and field offsets that follow from it.

use super::{MAX_DEPTH, Type, TypeKind, Types};
use crate::prelude::*;
use crate::support::Align;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    pub big_endian: bool,
    pub pointer_bits: u32,
    pointer_align: Align,
    aggregate_align: Align,
    pub program_space: u32,
    pub alloca_space: u32,
    pub global_space: u32,
    /// A letter (`i`, `f` or `v`), a width and its alignment. Later rows win.
    aligns: Vec<(u8, u32, Align)>,
}

impl Default for DataLayout {
    fn default() -> Self {
        let integers = [(8, 1), (16, 2), (32, 4), (64, 4)];
        Self {
            big_endian: false,
            pointer_bits: 64,
            pointer_align: Align::of(8),
            aggregate_align: Align::ONE,
            program_space: 0,
            alloca_space: 0,
            global_space: 0,
            aligns: integers.iter().map(|&(bits, bytes)| (b'i', bits, Align::of(bytes))).collect(),
        }
    }
}

impl DataLayout {
    /// Reads a layout string, or returns the part of it that is malformed.
    pub fn parse(text: &str) -> core::result::Result<Self, &str> {
        let mut layout = Self::default();
        for part in text.split('-').filter(|_| !text.is_empty()) {
            layout.apply(part).ok_or(part)?;
        }
        Ok(layout)
    }

    fn apply(&mut self, part: &str) -> Option<()> {
        let number = |text: &str| text.parse::<u32>().ok().filter(|&n| n < 1 << 24);
        let align = |bits: u32| (bits >= 8 && bits.is_power_of_two()).then(|| Align::of(u64::from(bits / 8)));
        let letter = *part.as_bytes().first()?;
        let rest = part.get(1..)?;
        let (head, tail) = rest.split_once(':').unwrap_or((rest, ""));
        let fields = || tail.split(':').map(number).collect::<Option<Vec<u32>>>();
        let abi_align = |fields: &[u32]| match *fields {
            [abi] => align(abi),
            [abi, preferred] if align(preferred)? >= align(abi)? => align(abi),
            _ => None,
        };
        match letter {
            b'e' | b'E' if rest.is_empty() => self.big_endian = letter == b'E',
            b'S' if rest != "0" => _ = align(number(rest)?)?,
            b'P' => self.program_space = number(rest)?,
            b'A' => self.alloca_space = number(rest)?,
            b'G' => self.global_space = number(rest)?,
            b'F' if rest.starts_with(['i', 'n']) => _ = align(number(&rest[1..])?)?,
            b'm' if head.is_empty() && tail.len() == 1 && "elmoxwa".contains(tail) => {}
            b'n' if rest.trim_start_matches("i:").split(':').all(|field| number(field).is_some_and(|n| n > 0)) => {}
            b'S' | b's' => {}
            b'a' => self.aggregate_align = align((*fields()?.first()?).max(8))?,
            b'i' | b'f' | b'v' => self.aligns.push((letter, number(head).filter(|&n| n > 0)?, abi_align(&fields()?)?)),
            b'p' => {
                let fields = fields().filter(|fields| (2..=4).contains(&fields.len()) && fields[0] > 0)?;
                let pointer_align = abi_align(&fields[1..fields.len().min(3)])?;
                let space = head.trim_start_matches(['u', 'e']);
                if space.is_empty() || number(space)? == 0 {
                    self.pointer_bits = fields[0];
                    self.pointer_align = pointer_align;
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn align(&self, letter: u8, bits: u64) -> Align {
        let rows = || self.aligns.iter().rev().filter(|row| row.0 == letter);
        if letter == b'i' {
            // An unlisted integer aligns like the next wider one, or else like the widest.
            let wider = rows().filter(|row| u64::from(row.1) >= bits).min_by_key(|row| row.1);
            return wider.or_else(|| rows().min_by_key(|row| !row.1)).map_or(Align::ONE, |row| row.2);
        }
        let natural = Align::of(bits.div_ceil(8).next_power_of_two());
        rows().find(|row| u64::from(row.1) == bits).map_or(natural, |row| row.2)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// False for functions, labels, opaque structs and whatever contains one.
    pub sized: bool,
    pub scalable: bool,
    /// The width of a scalar or vector.
    pub bits: u64,
    /// The distance between array elements. Saturates near `u64::MAX`.
    pub size: u64,
    pub align: Align,
    pub offsets: Box<[u64]>,
    /// How many scalars and vectors a value of this type is made of. Saturates.
    pub leaves: u64,
    depth: u32,
}

impl Types {
    pub fn layout(&self, ty: Type) -> &Layout {
        &self.layouts[ty.index()]
    }

    pub fn size(&self, ty: Type) -> u64 {
        self.layout(ty).size
    }

    /// The type and byte offset of a field or element.
    pub fn member_at(&self, ty: Type, index: u64) -> Option<(Type, u64)> {
        let member = self.member(ty, index)?;
        let field = usize::try_from(index).ok().and_then(|index| self.layout(ty).offsets.get(index));
        Some((member, field.copied().unwrap_or_else(|| self.size(member).wrapping_mul(index))))
    }

    /// Lays out every type. Fails with a named struct that contains itself (`true`) or nests too deeply (`false`).
    pub fn lay_out(&mut self, data_layout: DataLayout) -> core::result::Result<(), (Type, bool)> {
        #[derive(Clone, Copy, PartialEq)]
        enum Visit {
            New,
            Open,
            Done,
        }
        self.data_layout = data_layout;
        self.layouts = vec![Layout::default(); self.count()];
        let mut visits = vec![Visit::New; self.count()];
        let mut stack: Vec<(Type, u64)> = Vec::new();
        for root in (0..self.count()).map(Type::new) {
            if visits[root.index()] == Visit::New {
                stack.push((root, 0));
            }
            while let Some((ty, index)) = stack.pop() {
                visits[ty.index()] = Visit::Open;
                let is_struct = matches!(self.shape(ty), TypeKind::Struct { .. });
                if let Some(member) = self.member(ty, index).filter(|_| is_struct || index == 0) {
                    stack.push((ty, index + 1));
                    match visits[member.index()] {
                        Visit::New => stack.push((member, 0)),
                        Visit::Open => return Err((self.innermost_named(&stack, member), true)),
                        Visit::Done => {}
                    }
                    continue;
                }
                self.layouts[ty.index()] = self.compute_layout(ty);
                visits[ty.index()] = Visit::Done;
                if self.layout(ty).depth > MAX_DEPTH && matches!(self[ty], TypeKind::Named(_)) {
                    return Err((ty, false));
                }
            }
        }
        Ok(())
    }

    fn innermost_named(&self, stack: &[(Type, u64)], otherwise: Type) -> Type {
        stack.iter().map(|entry| entry.0).rfind(|&ty| matches!(self[ty], TypeKind::Named(_))).unwrap_or(otherwise)
    }

    /// The layout of `ty`, from those of its members.
    pub(super) fn compute_layout(&self, ty: Type) -> Layout {
        let rules = &self.data_layout;
        let leaf = |bits: u64, align: Align| Layout {
            sized: true,
            bits,
            size: align.round_up(bits.div_ceil(8)),
            align,
            leaves: 1,
            ..Layout::default()
        };
        let listed = |letter, bits: u64| leaf(bits, rules.align(letter, bits));
        match *self.shape(ty) {
            TypeKind::Int(bits) => listed(b'i', bits.into()),
            TypeKind::Float(kind) => listed(b'f', kind.bits().into()),
            TypeKind::Pointer(_) | TypeKind::Target { .. } => leaf(rules.pointer_bits.into(), rules.pointer_align),
            TypeKind::Amx => leaf(8192, Align::of(64)),
            TypeKind::Vector { element, lanes, scalable } => {
                Layout { scalable, ..listed(b'v', self.layout(element).bits * u64::from(lanes)) }
            }
            TypeKind::Array { element, len } => {
                let &Layout { sized, scalable, size, align, leaves, depth, .. } = self.layout(element);
                let size = size.saturating_mul(len);
                let leaves = leaves.saturating_mul(len);
                Layout { sized, scalable, size, align, leaves, depth: depth + 1, ..Layout::default() }
            }
            TypeKind::Struct { ref fields, packed } => self.struct_layout(fields, packed),
            _ => Layout::default(),
        }
    }

    fn struct_layout(&self, fields: &[Type], packed: bool) -> Layout {
        let mut whole = Layout { sized: true, depth: 1, ..Layout::default() };
        let mut offsets = Vec::with_capacity(fields.len());
        for &field in fields {
            let part = self.layout(field);
            let align = if packed { Align::ONE } else { part.align };
            offsets.push(align.round_up(whole.size));
            whole.size = align.round_up(whole.size).saturating_add(part.size);
            whole.align = whole.align.max(align);
            whole.sized &= part.sized;
            whole.scalable |= part.scalable;
            whole.leaves = whole.leaves.saturating_add(part.leaves);
            whole.depth = whole.depth.max(part.depth + 1);
        }
        // A struct with a scalable field has a size only if all its fields are alike.
        whole.sized &= !whole.scalable || fields.iter().all(|&field| field == fields[0]);
        if !packed {
            whole.align = whole.align.max(self.data_layout.aggregate_align);
        }
        Layout { size: whole.align.round_up(whole.size), offsets: offsets.into(), ..whole }
    }
}
