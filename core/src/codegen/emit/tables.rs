//! The data that refers to places in a function: jump tables, and the table that says where exceptions land.

use crate::machine::{Context, Encoded};
use crate::mir::{Clause, Exceptions, G, InstFlags, InstRef, JumpTable, LandingPad, Operand, Sequence};
use crate::object::{Data, Difference, Fixup, Handlers, Placement, Section, SectionKind};
use crate::prelude::*;
use crate::support::{Align, Symbol};
use gimli::{DW_EH_PE_indirect, DW_EH_PE_omit, DW_EH_PE_pcrel, DW_EH_PE_sdata4, DW_EH_PE_udata4};

/// Data of the current function, which goes if the linker drops that.
fn companion(cx: &Context, name: &'static str, symbol: Symbol, bytes: Vec<u8>, fixups: Vec<Fixup>) -> Data {
    let mut section = Section { group: cx.func.group, ..Section::new(name, SectionKind::ReadOnly) };
    if let Some(owner) = section.group.or(cx.settings.has_function_sections.then_some(cx.func.symbol)) {
        section.name = [name.as_bytes(), b".", &cx.unit.symbols[owner].name].concat().into();
    }
    Data::new(Some(symbol), Placement { section, align: Align::of(4) }, bytes, fixups)
}

/// A new symbol for the place of an instruction.
fn label(cx: &mut Context, out: &mut Encoded, index: usize) -> Symbol {
    let symbol = cx.unit.label("tmp");
    out.labels.push((index, symbol));
    symbol
}

/// Gives symbols to the places that data refers to, and adds that data to the unit.
pub fn add_tables(cx: &mut Context, out: &mut Encoded) {
    let code = core::mem::take(&mut cx.func.code);
    let mut firsts = vec![0; cx.func.blocks.len()];
    code.blocks().for_each(|(block, range)| firsts[block.index()] = range.start);
    out.labels.clear();
    for (index, inst) in code.all().enumerate() {
        match (inst.op, inst.operands) {
            (G::Label, &[Operand::Symbol(symbol, ..)]) => out.labels.push((index, symbol)),
            (_, [_, .., Operand::Block(_)]) if !inst.flags.contains(InstFlags::CALL) => {
                name_targets(cx, out, inst, &firsts)
            }
            _ => {}
        }
    }
    out.handlers = cx
        .func
        .exceptions
        .personality
        .map(|personality| Handlers { personality, table: exception_table(cx, out, &code, &firsts) });
    out.labels.order_by(|&item| item);
    cx.func.code = code;
}

/// A jump table's entry is the distance from the table to its block.
fn name_targets(cx: &mut Context, out: &mut Encoded, inst: InstRef, firsts: &[usize]) {
    for pair in inst.operands.windows(2) {
        match *pair {
            [Operand::Symbol(symbol, ..), Operand::Block(block)] => out.labels.push((firsts[block.index()], symbol)),
            [Operand::Table(table), _] => {
                let labels: Vec<Symbol> = inst.blocks().map(|block| label(cx, out, firsts[block.index()])).collect();
                let JumpTable { symbol, entries, .. } = &cx.func.tables[table as usize];
                let fixup = |(offset, &entry): (u64, &u32)| Fixup {
                    offset,
                    bytes: 4,
                    symbol: labels[entry as usize],
                    addend: offset as i64,
                    is_relative: true,
                };
                let fixups = (0..).step_by(4).zip(entries).map(fixup).collect();
                cx.unit.data.push(companion(cx, ".rodata", *symbol, vec![0; 4 * entries.len()], fixups));
            }
            _ => {}
        }
    }
}

fn leb128(out: &mut Vec<u8>, value: i64, is_signed: bool) {
    let encoded = if is_signed {
        gimli::leb128::write::Leb128::signed(value)
    } else {
        gimli::leb128::write::Leb128::unsigned(value as u64)
    };
    out.extend_from_slice(encoded.bytes());
}

/// The action records of all landing pads, the filters' type lists, and where each pad's records start. The EABI
/// lists types by address, so there each entry is a word, which holds the type's number for now.
fn actions(pads: &[LandingPad], is_eabi: bool) -> (Vec<u8>, Vec<u8>, HashMap<&LandingPad, usize>) {
    let mut records = Vec::new();
    let mut filters = Vec::new();
    let mut starts = HashMap::default();
    for pad in pads.iter().filter(|pad| !pad.clauses.is_empty()) {
        if starts.try_insert(pad, records.len() + 1).is_err() {
            continue;
        }
        let mut selectors = Vec::new();
        for clause in &pad.clauses {
            selectors.push(match clause {
                Clause::Catch(id) => i64::from(*id),
                Clause::Filter(ids) if is_eabi => {
                    let start = filters.len() as i64 / 4;
                    filters.extend(ids.iter().chain([&0]).flat_map(|id| id.to_le_bytes()));
                    -1 - start
                }
                Clause::Filter(ids) => {
                    let start = filters.len() as i64;
                    ids.iter().chain([&0]).for_each(|&id| leb128(&mut filters, id.into(), false));
                    -1 - start
                }
            });
        }
        selectors.extend(pad.is_cleanup.then_some(0));
        for (index, &selector) in selectors.iter().enumerate() {
            leb128(&mut records, selector, true);
            // The distance to the next record, which follows at once.
            records.push(u8::from(index + 1 < selectors.len()));
        }
    }
    (records, filters, starts)
}

/// The language-specific data area, in the format that GCC's personality routines read.
fn exception_table(cx: &mut Context, out: &mut Encoded, code: &Sequence, firsts: &[usize]) -> Symbol {
    let Exceptions { pads, types, .. } = core::mem::take(&mut cx.func.exceptions);
    let is_eabi = cx.format.follows_eabi();
    let (records, mut filters, action_starts) = actions(&pads, is_eabi);
    let mut filter_types = Vec::new();
    for word in filters.as_chunks_mut::<4>().0.iter_mut().filter(|_| is_eabi) {
        let id = u32::from_le_bytes(core::mem::take(word)) as usize;
        filter_types.push(id.checked_sub(1).and_then(|index| types[index]));
    }
    let start = (0, label(cx, out, 0));
    let mut sites = Vec::new();
    let mut differences = Vec::new();
    let mut covered = start;
    // An exception from a call that is in no range ends the program, so the gaps get ranges without a pad.
    let mut add_site = |out: &Encoded, to: (usize, Symbol), pad: (usize, Symbol), action: usize| {
        for (plus, minus) in [(covered, start), (to, covered), (pad, start)] {
            differences.push(Difference { offset: sites.len() as u64, plus: plus.1, minus: minus.1 });
            sites.extend((out.starts[plus.0] - out.starts[minus.0]).to_le_bytes());
        }
        leb128(&mut sites, action as i64, false);
        covered = to;
    };
    for (index, inst) in code.all().enumerate().filter(|entry| entry.1.flags.contains(InstFlags::INVOKE)) {
        let [.., Operand::Table(pad), Operand::Block(block)] = *inst.operands else { continue };
        let [before, after, landing] =
            [index, index + 1, firsts[block.index()]].map(|index| (index, label(cx, out, index)));
        add_site(out, before, start, 0);
        add_site(out, after, landing, action_starts.get(&pads[pad as usize]).copied().unwrap_or(0));
    }
    let end = (code.insts.len(), label(cx, out, code.insts.len()));
    add_site(out, end, start, 0);

    let mut header = vec![DW_EH_PE_udata4.0];
    leb128(&mut header, sites.len() as i64, false);
    let mut bytes = vec![DW_EH_PE_omit.0, (DW_EH_PE_indirect | DW_EH_PE_pcrel | DW_EH_PE_sdata4).0];
    // The distance to the end of the type table is padded to four bytes, so that it does not depend on itself.
    let body_start = bytes.len() + 4 + header.len();
    let types_start = (body_start + sites.len() + records.len()).next_multiple_of(4);
    let distance = types_start + 4 * types.len() - (bytes.len() + 4);
    bytes.extend([0, 7, 14, 21].map(|shift| (distance >> shift & 0x7F) as u8 | if shift < 21 { 0x80 } else { 0 }));
    bytes.extend([header, sites, records].concat());
    bytes.resize(types_start + 4 * types.len(), 0);
    bytes.extend(filters);
    differences.iter_mut().for_each(|difference| difference.offset += body_start as u64);
    // Types count backwards from the table's end. A null one catches everything.
    let entries = (types_start as u64..).step_by(4).zip(types.into_iter().rev().chain(filter_types));
    let fixups = entries.filter_map(|(offset, ty)| {
        Some(Fixup {
            offset,
            bytes: 4,
            symbol: cx.unit.pointer_to(ty?, cx.pointer.bytes() as u8),
            addend: 0,
            is_relative: true,
        })
    });
    let fixups = fixups.collect();
    let symbol = cx.unit.label("exceptions");
    cx.unit.data.push(Data { differences, ..companion(cx, ".gcc_except_table", symbol, bytes, fixups) });
    symbol
}
