//! Variables and aliases: initializers as bytes and fixups.

use super::{Symbols, symbols};
use crate::codegen::emit::output::Output;
use crate::ir::{self, Constant, Detail, GlobalId, GlobalKind, Linkage, Module, Op, TypeKind};
use crate::machine::Context;
use crate::mir::Ty;
use crate::object::{
    Binding, Data, Derived, Fixup, Format, Placement, Section, SectionKind, SymbolData, SymbolKind, Unit,
};
use crate::prelude::*;
use crate::support::{Align, Symbol};

/// Contents are built in memory, and code reaches data by 32-bit distances.
const MAX_CONTENT_BYTES: u64 = 1 << 30;
const DEFAULT_PRIORITY: u64 = 65535;

/// Hands every variable to `writer`, and adds the aliases and common symbols to the unit.
pub fn define_globals(module: &mut Module, symbols: &mut Symbols, cx: &mut Context, writer: &mut dyn Output) -> Result {
    let mut content_bytes = 0;
    for index in 0..module.order.len() {
        let id = module.order[index];
        let global = &module.globals[id];
        if global.function().is_some() || !cx.unit.symbols[symbols.of(id)].is_defined {
            continue;
        }
        let at = global.position;
        if let TypeKind::Pointer(space) = module.types[module.constant_type(global.address)] {
            ensure!(cx.is_plain_memory(space), Unsupported, at, "address space {space} is not supported");
        }
        let pointer_bytes = cx.pointer.bytes() as u8;
        let mut definer = Definer {
            module,
            symbols,
            unit: &mut cx.unit,
            id,
            format: cx.format,
            pointer_bytes,
            bytes: Vec::new(),
            fixups: Vec::new(),
        };
        for data in definer.define().map_err(|error| error.at(at))? {
            if !matches!(data.placement.section.kind, SectionKind::Zero | SectionKind::ThreadZero) {
                content_bytes += data.size;
                check_content_size(content_bytes).map_err(|error| error.at(at))?;
            }
            writer.data(&cx.unit, &data).map_err(|error| error.at(at))?;
        }
    }
    symbols.check_blocks(module, &cx.unit)
}

/// What must lie directly before a function's first instruction, in its `placement`.
pub fn prefix_data(
    module: &mut Module,
    symbols: &mut Symbols,
    cx: &mut Context,
    id: GlobalId,
    placement: &Placement,
) -> Result<Option<Data>> {
    let Some(value) = module.globals[id].properties.constant(ir::ConstantProperty::Prefix) else { return Ok(None) };
    let size = module.types.size(module.constant_type(value));
    check_content_size(size)?;
    let instruction_bytes = cx.register_isa().ok().and_then(|machine| machine.dialect().nops.last());
    if !matches!(cx.format, Format::Elf(_))
        || !instruction_bytes.is_some_and(|nop| size.is_multiple_of(nop.len() as u64))
    {
        return Err(cx.unsupported(format_args!("`prefix` data of {size} bytes")));
    }
    let pointer_bytes = cx.pointer.bytes() as u8;
    let unit = &mut cx.unit;
    let mut definer =
        Definer { module, symbols, unit, id, format: cx.format, pointer_bytes, bytes: Vec::new(), fixups: Vec::new() };
    definer.write(value, 0)?;
    // Distances were taken from the function's symbol, which is at the end.
    definer.fixups.iter_mut().filter(|fixup| fixup.is_relative).for_each(|fixup| fixup.addend -= size as i64);
    Ok(Some(definer.take(None, placement.clone(), size)))
}

/// `plus - minus + addend`: what a constant expression must come to for a linker to compute it.
#[derive(Clone, Copy, Default)]
struct Sum {
    plus: Option<Symbol>,
    minus: Option<Symbol>,
    addend: i64,
}

struct Definer<'d, 'm> {
    module: &'d mut Module<'m>,
    symbols: &'d mut Symbols,
    unit: &'d mut Unit,
    id: GlobalId,
    format: Format,
    pointer_bytes: u8,
    bytes: Vec<u8>,
    fixups: Vec<Fixup>,
}

fn too_complex() -> Box<Diagnostic> {
    Diagnostic::new(
        Code::Unsupported,
        "this initializer is not a number or an address plus an offset, so no linker can compute it",
    )
}

impl Definer<'_, '_> {
    fn define(&mut self) -> Result<Vec<Data>> {
        let global = &self.module.globals[self.id];
        let symbol = self.symbols.of(self.id);
        let size = self.module.types.size(global.value_type);
        match (&global.kind, &*self.module.global_name(self.id)) {
            (&GlobalKind::Alias(target) | &GlobalKind::IFunc(target), _) => {
                let Sum { plus: Some(of), minus: None, addend } = self.sum(target)? else { return Err(too_complex()) };
                self.unit.derived.push((symbol, Derived::Alias { of, offset: addend, size }));
                Ok(Vec::new())
            }
            (_, "llvm.global_ctors") => self.structors(".init_array", SectionKind::InitArray),
            (_, "llvm.global_dtors") => self.structors(".fini_array", SectionKind::FiniArray),
            (_, name) if name.starts_with("llvm.") => Ok(Vec::new()),
            _ => self.variable(size),
        }
    }

    fn variable(&mut self, size: u64) -> Result<Vec<Data>> {
        let global = &self.module.globals[self.id];
        let symbol = self.symbols.of(self.id);
        let GlobalKind::Variable { constant, initializer: Some(initializer), .. } = global.kind else {
            return Ok(Vec::new());
        };
        let limit_bits = if self.pointer_bytes == 4 || self.format.is_coff() { 31 } else { 40 };
        ensure!(
            size < 1 << limit_bits,
            Limit,
            global.position,
            "a variable is limited to 2^{limit_bits} bytes on this target"
        );
        let ir::Properties { linkage, tls, align, .. } = global.properties;
        let align = align.unwrap_or_else(|| {
            self.module.types.layout(global.value_type).align.max(Align::of(if size > 16 { 16 } else { 1 }))
        });
        if linkage == Linkage::Common && tls.is_none() {
            self.unit.derived.push((symbol, Derived::Common { size: size.max(1), align }));
            return Ok(Vec::new());
        }
        self.write(initializer, 0)?;
        let needs_room = match self.format {
            Format::Coff(_) => tls.is_some(),
            Format::MachO(_) => tls.is_none() && linkage.is_weak(),
            _ => false,
        };
        let usual = match (tls.is_some(), constant, self.bytes.is_empty() && !needs_room) {
            (true, _, true) => Section::new(".tbss", SectionKind::ThreadZero),
            (true, ..) => Section::new(".tdata", SectionKind::ThreadData),
            (_, true, _) if self.fixups.iter().all(|fixup| fixup.is_relative) => {
                Section::new(".rodata", SectionKind::ReadOnly)
            }
            (_, true, _) => Section::new(".data.rel.ro", SectionKind::Data),
            (.., true) => Section::new(".bss", SectionKind::Zero),
            _ => Section::new(".data", SectionKind::Data),
        };
        // An empty object takes a byte, so that its address is its own, unless its section may be read as an array.
        let is_member = symbols::chosen_section(self.module, self.id, &usual).is_some();
        let size = if is_member { size } else { size.max(1) };
        let placement = self.symbols.place(self.module, self.unit, self.id, usual, align);
        let data = self.take(Some(symbol), placement, size);
        Ok(if tls.is_some() && self.format.is_mach_o() { self.with_descriptor(symbol, data) } else { vec![data] })
    }

    /// On macOS, a thread-local variable's symbol is three words: a function, a key, and what each copy starts as.
    fn with_descriptor(&mut self, symbol: Symbol, initial: Data) -> Vec<Data> {
        let name = [&*self.unit.symbols[symbol].name, b"$tlv$init"].concat().into();
        let own =
            self.unit.add(SymbolData { name, binding: Binding::Local, is_defined: true, ..SymbolData::default() });
        let finder = self.unit.external("_tlv_bootstrap", SymbolKind::Function);
        let fixups = [(0, finder), (16, own)].map(|(offset, symbol)| Fixup {
            offset,
            bytes: 8,
            symbol,
            addend: 0,
            is_relative: false,
        });
        let placement = Placement { section: Section::new(".tvars", SectionKind::Data), align: Align::of(8) };
        vec![Data { symbol: Some(own), ..initial }, Data::new(Some(symbol), placement, vec![0; 24], fixups.into())]
    }

    fn take(&mut self, symbol: Option<Symbol>, placement: Placement, size: u64) -> Data {
        Data {
            size,
            ..Data::new(symbol, placement, core::mem::take(&mut self.bytes), core::mem::take(&mut self.fixups))
        }
    }

    fn structors(&mut self, name: &'static str, kind: SectionKind) -> Result<Vec<Data>> {
        let list = self.module.globals[self.id].initializer().and_then(|list| self.module.as_constant(list));
        let mut entries = Vec::new();
        let mut listed = list.map_or(Vec::new(), |list| list.parts().to_vec());
        match self.format {
            // Its linker knows no priorities.
            Format::MachO(_) => {
                let priority = |entry| self.module.as_unsigned(*self.module.as_constant(entry)?.parts().first()?);
                listed.order_by(|&entry| priority(entry));
            }
            // These lists run the other way round from ELF's.
            Format::Coff(info) if !info.is_msvc || kind == SectionKind::FiniArray => listed.reverse(),
            _ => {}
        }
        for entry in listed {
            let Some(&[priority, function, ref rest @ ..]) = self.module.as_constant(entry).map(Constant::parts) else {
                continue;
            };
            let mut section = Section::new(name, kind);
            if let Some(priority) = self.module.as_unsigned(priority).filter(|&priority| priority != DEFAULT_PRIORITY) {
                section.name = format!("{name}.{priority}").into_bytes().into();
            }
            // The entry goes when the data that it initialises goes.
            if let Some(owner) = rest.first().and_then(|&owner| self.module.as_global(owner)) {
                section.group = self.symbols.group(self.module, self.unit, owner);
            }
            self.write(function, 0)?;
            let size = self.pointer_bytes.into();
            entries.extend(
                Some(self.take(None, Placement { section, align: Align::of(size) }, size))
                    .filter(|entry| !entry.fixups.is_empty()),
            );
        }
        Ok(entries)
    }

    /// ORs `bits` bits of a number into the contents, starting at a bit offset. Zeroes are not stored.
    fn put(&mut self, at_bit: u64, bits: u64, word: impl Fn(usize) -> u64) -> Result {
        for index in 0..bits.div_ceil(64) {
            let part = word(index as usize) & low_mask((bits - 64 * index).min(64) as u32);
            let shifted = u128::from(part) << (at_bit % 8);
            let start = at_bit / 8 + 8 * index;
            let length = (128 - shifted.leading_zeros()).div_ceil(8);
            if length > 0 {
                self.reserve(start + u64::from(length))?;
                self.bytes[start as usize..].iter_mut().zip(shifted.to_le_bytes()).for_each(|(byte, new)| *byte |= new);
            }
        }
        Ok(())
    }

    fn reserve(&mut self, end: u64) -> Result {
        check_content_size(end)?;
        self.bytes.resize(self.bytes.len().max(end as usize), 0);
        Ok(())
    }

    fn write(&mut self, value: ir::Value, at_bit: u64) -> Result {
        let ty = self.module.constant_type(value);
        let offset = at_bit / 8;
        let bits = self.module.types.layout(ty).bits;
        match self.module.as_constant(value) {
            None | Some(Constant::Zero | Constant::Undef | Constant::Poison) => Ok(()),
            Some(number @ (Constant::Int(_) | Constant::WideInt(_) | Constant::Float(_))) => {
                let number = number.clone();
                self.put(at_bit, bits, |index| number.word(index))
            }
            Some(Constant::Bytes(bytes)) => {
                let bytes = bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].to_vec();
                if !bytes.is_empty() {
                    self.reserve(offset + bytes.len() as u64)?;
                    self.bytes[offset as usize..][..bytes.len()].copy_from_slice(&bytes);
                }
                Ok(())
            }
            Some(Constant::Aggregate(_) | Constant::Splat(_)) => {
                (0..self.module.types.member_count(ty)).try_for_each(|index| {
                    let types = &self.module.types;
                    let lane_bits = types.is_vector(ty).then(|| types.layout(types.scalar(ty)).bits);
                    ensure!(
                        lane_bits.is_none() || index < Ty::LIMIT.into(),
                        Limit,
                        self.module.globals[self.id].position,
                        "a vector is limited to {} lanes",
                        Ty::LIMIT
                    );
                    let start = lane_bits.map_or_else(
                        || types.member_at(ty, index).map_or(0, |member| 8 * member.1),
                        |bits| bits * index,
                    );
                    let member = self.module.constant_member(value, index).ok_or_else(too_complex)?;
                    self.write(member, at_bit + start)
                })
            }
            Some(_) => self.write_sum(value, at_bit, bits),
        }
    }

    fn write_sum(&mut self, value: ir::Value, at_bit: u64, bits: u64) -> Result {
        let offset = at_bit / 8;
        let sum = self.sum(value)?;
        let (symbol, is_relative) = match (sum.plus, sum.minus) {
            (None, None) if bits <= 64 => return self.put(at_bit, bits, |_| sum.addend as u64),
            (Some(symbol), None) if bits == 32 || bits == 8 * u64::from(self.pointer_bytes) => (symbol, false),
            (Some(symbol), Some(base))
                if base == self.symbols.of(self.id) && (bits == 32 || bits == 8 * u64::from(self.pointer_bytes)) =>
            {
                (symbol, true)
            }
            _ => return Err(too_complex()),
        };
        self.reserve(offset + bits / 8)?;
        let addend = sum.addend.wrapping_add(if is_relative { offset as i64 } else { 0 });
        self.fixups.push(Fixup { offset, bytes: (bits / 8) as u8, symbol, addend, is_relative });
        Ok(())
    }

    fn sum(&mut self, value: ir::Value) -> Result<Sum> {
        let symbol = |symbol| Ok(Sum { plus: Some(symbol), ..Sum::default() });
        let expression = match self.module.as_constant(value).ok_or_else(too_complex)? {
            Constant::Zero | Constant::Undef | Constant::Poison => return Ok(Sum::default()),
            &Constant::Int(addend) => return Ok(Sum { addend, ..Sum::default() }),
            &Constant::Global(global)
                if self.module.globals[global].function().is_none_or(|function| function.intrinsic.is_none()) =>
            {
                return symbol(self.symbols.of(global));
            }
            &Constant::BlockAddress { function, label } => {
                let block = self.symbols.block(self.unit, function, label);
                let (base, addend) = self.symbols.markers.get(&block).copied().unwrap_or((block, 0));
                return Ok(Sum { plus: Some(base), minus: None, addend });
            }
            Constant::Wrapped(ir::Wrapper::DsoLocalEquivalent | ir::Wrapper::NoCfi, parts) => {
                return self.sum(parts[0]);
            }
            Constant::Expression(expression) if !self.module.types.is_vector(self.module.constant_type(value)) => {
                expression.clone()
            }
            _ => return Err(too_complex()),
        };
        let first = self.sum(expression.operands[0])?;
        let bits = |module: &Module, value| module.types.layout(module.constant_type(value)).bits as u32;
        let from_bits = bits(self.module, expression.operands[0]);
        let to_bits = bits(self.module, value);
        let is_number = first.plus.is_none() && first.minus.is_none();
        let sum = match (expression.op, expression.detail) {
            (_, Detail::Element(element)) => {
                Sum { addend: first.addend.wrapping_add(self.offset(element, &expression.operands[1..])?), ..first }
            }
            (Op::Add | Op::Sub, _) => combine(first, self.sum(expression.operands[1])?, expression.op == Op::Sub)?,
            (Op::Xor, _) => match self.sum(expression.operands[1])? {
                Sum { plus: None, minus: None, addend } if is_number => Sum { addend: addend ^ first.addend, ..first },
                _ => return Err(too_complex()),
            },
            (op, _) if op.is_cast() && is_number => {
                Sum { addend: (first.addend as u64 & low_mask(from_bits)) as i64, ..first }
            }
            // A whole address may be widened, as no field that holds one is wider than a pointer.
            (op, _) if op.is_cast() && from_bits >= to_bits.min(8 * u32::from(self.pointer_bytes)) => first,
            _ => return Err(too_complex()),
        };
        Ok(Sum { addend: sign_extend(sum.addend, to_bits), ..sum })
    }

    fn offset(&mut self, element: ir::Type, indices: &[ir::Value]) -> Result<i64> {
        let mut ty = element;
        let mut offset = 0u64;
        for (step, &index) in indices.iter().enumerate() {
            let Sum { plus: None, minus: None, addend: index } = self.sum(index)? else { return Err(too_complex()) };
            let types = &self.module.types;
            let whole = (step == 0 && !matches!(types.shape(ty), TypeKind::Named(_)))
                .then(|| (ty, types.size(ty).wrapping_mul(index as u64)));
            let (member, start) = whole.or_else(|| types.member_at(ty, index as u64)).ok_or_else(too_complex)?;
            ty = member;
            offset = offset.wrapping_add(start);
        }
        Ok(offset as i64)
    }
}

fn combine(a: Sum, b: Sum, subtracts: bool) -> Result<Sum> {
    let b = if subtracts { Sum { plus: b.minus, minus: b.plus, addend: b.addend.wrapping_neg() } } else { b };
    if a.plus.and(b.plus).or(a.minus.and(b.minus)).is_some() {
        return Err(too_complex());
    }
    let plus = a.plus.or(b.plus);
    let minus = a.minus.or(b.minus);
    let addend = a.addend.wrapping_add(b.addend);
    Ok(if plus == minus { Sum { addend, ..Sum::default() } } else { Sum { plus, minus, addend } })
}

fn check_content_size(bytes: u64) -> Result {
    if bytes <= MAX_CONTENT_BYTES {
        Ok(())
    } else {
        Err(Diagnostic::new(Code::Limit, "variables with contents are limited to 1 GiB in all"))
    }
}
