//! The directives that say how to unwind: DWARF's, and the Arm EABI's in the same terms.

use super::directives::Directive;
use super::{Assembler, Cursor, malformed};
use crate::object::Procedure;
use crate::prelude::*;
use crate::support::{Cfi, Symbol};

/// The procedure at hand.
#[derive(Default)]
pub struct Frame {
    /// The section that it is the last procedure of.
    section: Option<usize>,
    /// The register and the offset that give the CFA, and those that were remembered.
    cfa: (u16, i32),
    remembered: Vec<(u16, i32)>,
    /// Under the EABI: how far the stack pointer is below the CFA.
    depth: i32,
}

const REGISTER: &str = "a register";
const NUMBER: &str = "a number";
const BOTH: &str = "a register and a number";

#[rustfmt::skip]
pub static DIRECTIVES: &[(&str, &str, Directive)] = &[
    ("cfi_startproc fnstart", "nothing", |a, _| Some(a.start_procedure())),
    ("cfi_endproc fnend", "nothing", |a, _| Some(a.end_procedure())),
    ("cfi_def_cfa", BOTH, |a, c| a.register_and_offset(c).map(|(base, offset)| a.rule(Cfi::Cfa(base, offset)))),
    ("cfi_def_cfa_offset", NUMBER, |a, c| a.small(c).map(|offset| a.rule(Cfi::Cfa(a.frame.cfa.0, offset)))),
    ("cfi_adjust_cfa_offset", NUMBER, |a, c| a.small(c).map(|step| a.rule(Cfi::Cfa(a.frame.cfa.0, a.frame.cfa.1.wrapping_add(step))))),
    ("cfi_def_cfa_register", REGISTER, |a, c| a.register(c).map(|base| a.rule(Cfi::Cfa(base, a.frame.cfa.1)))),
    ("cfi_offset", BOTH, |a, c| a.register_and_offset(c).and_then(|(saved, offset)| a.saved(saved, offset))),
    ("cfi_rel_offset", BOTH, |a, c| a.register_and_offset(c).and_then(|(saved, offset)| a.saved(saved, offset.wrapping_sub(a.frame.cfa.1)))),
    ("cfi_restore cfi_same_value", REGISTER, |a, c| a.register(c).map(|own| a.rule(Cfi::Reloaded(own)))),
    ("cfi_undefined", REGISTER, |a, c| a.register(c).map(|own| a.rule(Cfi::Lost(own)))),
    ("cfi_remember_state", "nothing", |a, _| Some(a.rule(Cfi::Remember))),
    ("cfi_restore_state", "nothing", |a, _| Some(a.rule(Cfi::Restore))),
    ("cfi_negate_ra_state", "nothing", |a, _| Some(a.rule(Cfi::ToggleSigning))),
    ("cfi_personality", "`0x9b` and a symbol", |a, c| a.pointer(c, 0x9B).map(|own| a.procedure().map(|procedure| procedure.personality = Some(own)))),
    ("cfi_lsda", "`0x1b` and a symbol", |a, c| a.pointer(c, 0x1B).map(|own| a.procedure().map(|procedure| procedure.table = Some(own)))),
    ("cantunwind", "nothing", |a, _| Some(a.procedure().map(|procedure| procedure.can_unwind = false))),
    ("pad", NUMBER, |a, c| a.small(c).and_then(|bytes| a.grow(bytes))),
    ("save", "a list of registers", |a, c| a.save(c, 4)),
    ("vsave", "a list of registers", |a, c| a.save(c, 8)),
    ("setfp", "a register, `sp` and a number", |a, c| a.set_frame_pointer(c)),
];

impl Assembler<'_> {
    pub(super) fn reset_frame(&mut self) {
        let Some(registers) = self.cx.isa.with_registers().map(|machine| machine.registers()) else { return };
        let cfa = ((registers.dwarf_number)(registers.stack_pointer), registers.return_address_bytes.into());
        self.frame = Frame { cfa, ..Frame::default() };
        if self.is_inline {
            self.pass.sections[0].procedures.resize_with(1, Procedure::default);
        }
    }

    /// Follows a directive, which may be the compiler's own.
    pub fn note_rule(&mut self, rule: Cfi<u16>) {
        let Frame { cfa, remembered, .. } = &mut self.frame;
        match rule {
            Cfi::Cfa(base, offset) => *cfa = (base, offset),
            Cfi::Remember => remembered.push(*cfa),
            Cfi::Restore => *cfa = remembered.pop().unwrap_or(*cfa),
            _ => {}
        }
    }

    pub(super) fn check_frame_end(&self) -> Result {
        need(self.frame.section.is_none()).ok_or_else(|| malformed("a procedure of this assembly is never ended"))
    }

    fn procedure(&mut self) -> Result<&mut Procedure> {
        if self.cx.format.is_coff() {
            return Err(Diagnostic::new(Code::Unsupported, "on Windows, assembly cannot say how to unwind"));
        }
        let is_open = self.frame.section == Some(self.sections.current) || self.is_in_function();
        self.section()
            .procedures
            .last_mut()
            .filter(|_| is_open)
            .ok_or_else(|| malformed("no procedure has been started"))
    }

    fn start_procedure(&mut self) -> Result {
        match self.procedure() {
            Ok(_) => return Err(malformed("a procedure cannot start inside another")),
            Err(error) if error.code == Code::Unsupported => return Err(error),
            Err(_) => {}
        }
        self.reset_frame();
        self.frame.section = Some(self.sections.current);
        let start = self.offset();
        self.section().procedures.push(Procedure { start, can_unwind: true, ..Procedure::default() });
        Ok(())
    }

    fn end_procedure(&mut self) -> Result {
        let end = self.offset();
        self.procedure()?.end = end;
        self.frame.section.take().map(drop).ok_or_else(|| malformed("inline assembly cannot end its function"))
    }

    fn rule(&mut self, rule: Cfi<u16>) -> Result {
        let offset = self.offset();
        let procedure = self.procedure()?;
        procedure.rules.push((offset - procedure.start, rule));
        self.note_rule(rule);
        Ok(())
    }

    /// Tables count offsets in steps of four bytes.
    fn saved(&mut self, register: u16, offset: i32) -> Option<Result> {
        (offset % 4 == 0).then(|| self.rule(Cfi::Saved(register, offset)))
    }

    fn small(&mut self, cursor: &mut Cursor) -> Option<i32> {
        self.number(cursor).filter(|number| number.unsigned_abs() < 1 << 30).map(|number| number as i32)
    }

    /// By its name, or by DWARF's number.
    fn register(&mut self, cursor: &mut Cursor) -> Option<u16> {
        cursor.eat("%");
        let word = cursor.word().to_ascii_lowercase();
        let number = self.cx.isa.with_registers()?.registers().dwarf_number;
        word.parse().ok().or_else(|| (self.dialect.register)(&word).map(number))
    }

    fn register_and_offset(&mut self, cursor: &mut Cursor) -> Option<(u16, i32)> {
        let register = self.register(cursor)?;
        cursor.expect(",")?;
        Some((register, self.small(cursor)?))
    }

    fn pointer(&mut self, cursor: &mut Cursor, encoding: i64) -> Option<Symbol> {
        need(self.number(cursor)? == encoding && cursor.eat(","))?;
        Some(self.symbol(&cursor.name()?))
    }

    fn grow(&mut self, bytes: i32) -> Option<Result> {
        let is_based_on_stack = self.frame.cfa.1 == self.frame.depth;
        self.frame.depth = self.frame.depth.checked_add(bytes).filter(|_| bytes >= 0 && bytes % 4 == 0)?;
        if is_based_on_stack { Some(self.rule(Cfi::Cfa(self.frame.cfa.0, self.frame.depth))) } else { Some(Ok(())) }
    }

    fn save(&mut self, cursor: &mut Cursor, bytes: i32) -> Option<Result> {
        /// `r0` to `r3`, which an unwinder only steps over.
        const ARGUMENTS: u16 = 4;
        let mut registers = Vec::new();
        cursor.expect("{")?;
        while !cursor.eat("}") {
            let first = self.register(cursor)?;
            registers.extend(first..=if cursor.eat("-") { self.register(cursor)? } else { first });
            cursor.eat(",");
        }
        let mut outcome = Ok(());
        for &register in registers.iter().rev() {
            outcome = outcome.and(self.grow(bytes)?);
            if register >= ARGUMENTS {
                outcome = outcome.and(self.rule(Cfi::Saved(register, -self.frame.depth)));
            }
        }
        Some(outcome)
    }

    fn set_frame_pointer(&mut self, cursor: &mut Cursor) -> Option<Result> {
        let base = self.register(cursor)?;
        need(cursor.eat(",") && cursor.eat_word("sp"))?;
        let above = if cursor.eat(",") { self.small(cursor)? } else { 0 };
        Some(self.rule(Cfi::Cfa(base, self.frame.depth.checked_sub(above)?)))
    }
}
