//! `.eh_frame`: how an unwinder finds each function's caller.

use super::*;
use crate::mir::{Cfi, G, PReg};
use gimli::write::{self, CallFrameInstruction, EndianVec, FrameTable};
use gimli::{LittleEndian, Register};

pub struct Unwinding {
    info: &'static ElfInfo,
    table: FrameTable,
    common: write::CommonInformationEntry,
}

impl Unwinding {
    pub fn new(info: &'static ElfInfo, address_size: u8, stack_pointer: PReg) -> Self {
        let encoding = gimli::Encoding { address_size, format: gimli::Format::Dwarf32, version: 1 };
        let return_address = Register(info.return_address_register);
        let mut entry = write::CommonInformationEntry::new(encoding, 1, -4, return_address);
        entry.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
        entry.add_instruction(CallFrameInstruction::Cfa(
            Register((info.dwarf_register)(stack_pointer)),
            info.return_address_bytes,
        ));
        if info.return_address_bytes > 0 {
            entry.add_instruction(CallFrameInstruction::Offset(return_address, -info.return_address_bytes));
        }
        Self { info, common: entry, table: FrameTable::default() }
    }

    /// Describes the function that starts at the label `start`.
    pub fn add(&mut self, cx: &mut Context, encoded: &Encoded, start: Symbol) {
        let register = |register| Register((self.info.dwarf_register)(register));
        let mut entry = write::FrameDescriptionEntry::new(
            write::Address::Symbol { symbol: start.index(), addend: 0 },
            encoded.bytes.len() as u32,
        );
        for (inst, &offset) in cx.func.code.all().zip(&encoded.starts).filter(|(inst, _)| inst.op == G::Cfi) {
            let directive = match Cfi::from_operands(inst.operands) {
                Some(Cfi::Cfa(base, distance)) => CallFrameInstruction::Cfa(register(base), distance),
                Some(Cfi::Saved(saved, distance)) => CallFrameInstruction::Offset(register(saved), distance),
                Some(Cfi::Reloaded(reloaded)) => CallFrameInstruction::Restore(register(reloaded)),
                Some(Cfi::ToggleSigning) => CallFrameInstruction::NegateRaState,
                Some(Cfi::Remember) => CallFrameInstruction::RememberState,
                Some(Cfi::Restore) => CallFrameInstruction::RestoreState,
                None => continue,
            };
            entry.add_instruction(offset, directive);
        }
        let mut common = self.common.clone();
        if let Some((personality, table)) = encoded.exceptions {
            let address = |symbol: Symbol| write::Address::Symbol { symbol: symbol.index(), addend: 0 };
            let pointer = cx.unit.pointer_to(personality, cx.pointer.bytes() as u8);
            common.personality = Some((gimli::DW_EH_PE_indirect | common.fde_address_encoding, address(pointer)));
            (common.lsda_encoding, entry.lsda) = (Some(common.fde_address_encoding), Some(address(table)));
        }
        let common = self.table.add_cie(common);
        self.table.add_fde(common, entry);
    }

    pub fn finish(&self) -> Result<Option<Data>> {
        if self.table.fde_count() == 0 {
            return Ok(None);
        }
        let mut out = write::EhFrame(Contents { bytes: EndianVec::new(LittleEndian), fixups: Vec::new() });
        self.table
            .write_eh_frame(&mut out)
            .map_err(|error| Diagnostic::internal(format_args!("bad unwind table: {error}")))?;
        let (bytes, placement) = (
            out.0.bytes.into_vec(),
            Placement { section: Section::new(".eh_frame", SectionKind::ReadOnly), align: Align::of(8) },
        );
        Ok(Some(Data::new(None, placement, bytes, out.0.fixups)))
    }
}

struct Contents {
    bytes: EndianVec<LittleEndian>,
    fixups: Vec<Fixup>,
}

impl write::RelocateWriter for Contents {
    type Writer = EndianVec<LittleEndian>;

    fn writer(&self) -> &Self::Writer {
        &self.bytes
    }

    fn writer_mut(&mut self) -> &mut Self::Writer {
        &mut self.bytes
    }

    fn relocate(&mut self, relocation: write::Relocation) {
        if let write::RelocationTarget::Symbol(symbol) = relocation.target {
            let (offset, symbol) = (relocation.offset as u64, Symbol::new(symbol));
            self.fixups.push(Fixup {
                offset,
                bytes: relocation.size,
                symbol,
                addend: relocation.addend,
                is_relative: true,
            });
        }
    }
}
