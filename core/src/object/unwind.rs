//! `.eh_frame`: how an unwinder finds each function's caller.

use super::dwarf::Contents;
use super::{Data, Placement, Procedure, Section, SectionKind};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};
use gimli::Register;
use gimli::write::{self, CallFrameInstruction, FrameTable};

/// How a call leaves the stack, with registers by DWARF's numbers.
pub struct CallFrame {
    pub stack_pointer: u16,
    pub return_address: u16,
    /// How many bytes a call pushes.
    pub pushed_bytes: i32,
}

pub struct Unwinding {
    table: FrameTable,
    common: write::CommonInformationEntry,
    address_bytes: u8,
    pub personalities: HashSet<Symbol>,
}

fn instruction(directive: Cfi<u16>) -> CallFrameInstruction {
    match directive.rename(Register) {
        Cfi::Cfa(base, distance) => CallFrameInstruction::Cfa(base, distance),
        Cfi::Saved(saved, distance) => CallFrameInstruction::Offset(saved, distance),
        Cfi::Reloaded(reloaded) => CallFrameInstruction::Restore(reloaded),
        Cfi::Lost(lost) => CallFrameInstruction::Undefined(lost),
        Cfi::ToggleSigning => CallFrameInstruction::NegateRaState,
        Cfi::Grown(_) | Cfi::Stored(..) | Cfi::Ready => unreachable!("only COFF has these, and it has no `.eh_frame`"),
        Cfi::Remember => CallFrameInstruction::RememberState,
        Cfi::Restore => CallFrameInstruction::RestoreState,
    }
}

impl Unwinding {
    pub fn new(frame: &CallFrame, address_bytes: u8) -> Self {
        let encoding = gimli::Encoding { address_size: address_bytes, format: gimli::Format::Dwarf32, version: 1 };
        let mut common = write::CommonInformationEntry::new(encoding, 1, -4, Register(frame.return_address));
        common.fde_address_encoding = gimli::DW_EH_PE_pcrel | gimli::DW_EH_PE_sdata4;
        common.add_instruction(instruction(Cfi::Cfa(frame.stack_pointer, frame.pushed_bytes)));
        if frame.pushed_bytes > 0 {
            common.add_instruction(instruction(Cfi::Saved(frame.return_address, -frame.pushed_bytes)));
        }
        Self { table: FrameTable::default(), common, address_bytes, personalities: HashSet::default() }
    }

    /// Describes the code that starts at the label `start`.
    pub fn add(&mut self, start: Symbol, procedure: &Procedure) {
        let address = |symbol: Symbol| write::Address::Symbol { symbol: symbol.index(), addend: 0 };
        let mut entry = write::FrameDescriptionEntry::new(address(start), procedure.end - procedure.start);
        for &(offset, directive) in &procedure.rules {
            entry.add_instruction(offset, instruction(directive));
        }
        self.personalities.extend(procedure.personality);
        let mut common = self.common.clone();
        let encoding = common.fde_address_encoding;
        common.personality =
            procedure.personality.map(|pointer| (gimli::DW_EH_PE_indirect | encoding, address(pointer)));
        common.lsda_encoding = procedure.table.map(|_| encoding);
        entry.lsda = procedure.table.map(address);
        let common = self.table.add_cie(common);
        self.table.add_fde(common, entry);
    }

    pub fn finish(&self) -> Result<Option<Data>> {
        if self.table.fde_count() == 0 {
            return Ok(None);
        }
        let mut out = write::EhFrame(Contents::default());
        self.table
            .write_eh_frame(&mut out)
            .map_err(|error| Diagnostic::internal(format_args!("bad unwind table: {error}")))?;
        let align = Align::of(self.address_bytes.into());
        let placement = Placement { section: Section::new(".eh_frame", SectionKind::ReadOnly), align };
        Ok(Some(out.0.take(None, placement, &HashMap::default())))
    }
}
