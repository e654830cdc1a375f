//! Which section the text is in.

use super::{Assembler, Cursor, malformed};
use crate::object::{Binding, Format, Fragment, Placement, Section, SectionKind};
use crate::prelude::*;
use crate::support::Align;

#[derive(Default)]
pub struct Selection {
    pub current: usize,
    previous: usize,
    pushed: Vec<(usize, usize)>,
}

const MAX_SECTIONS: usize = 1 << 12;

/// The kind that each name has when no flags are given. A name may go on after a dot.
const USUAL: &[(&str, SectionKind)] = &[
    (".text", SectionKind::Text),
    (".init", SectionKind::Text),
    (".fini", SectionKind::Text),
    (".rodata", SectionKind::ReadOnly),
    (".data", SectionKind::Data),
    (".bss", SectionKind::Zero),
    (".tdata", SectionKind::ThreadData),
    (".tbss", SectionKind::ThreadZero),
    (".init_array", SectionKind::InitArray),
    (".fini_array", SectionKind::FiniArray),
];

fn usual_kind(name: &[u8]) -> Option<SectionKind> {
    let is_named = |stem: &str| matches!(name.strip_prefix(stem.as_bytes()), Some([] | [b'.', ..]));
    USUAL.iter().find(|row| is_named(row.0)).map(|row| row.1)
}

fn kind_of(flags: &[u8], type_name: &[u8]) -> SectionKind {
    let has = |flag| flags.contains(&flag);
    match type_name {
        b"init_array" => SectionKind::InitArray,
        b"fini_array" => SectionKind::FiniArray,
        b"note" if has(b'a') => SectionKind::Note,
        b"note" => SectionKind::ToolNote,
        b"nobits" if has(b'T') => SectionKind::ThreadZero,
        b"nobits" => SectionKind::Zero,
        _ if has(b'T') => SectionKind::ThreadData,
        _ if has(b'x') => SectionKind::Text,
        _ if has(b'w') => SectionKind::Data,
        _ if has(b'a') => SectionKind::ReadOnly,
        _ => SectionKind::ToolData,
    }
}

impl Assembler<'_> {
    pub(super) fn open_first_section(&mut self) {
        self.sections = Selection::default();
        self.pass.sections.push(Fragment::default());
    }

    pub(super) fn is_in_function(&self) -> bool {
        self.is_inline && self.sections.current == 0
    }

    pub(super) fn check_end(&self) -> Result {
        if self.is_inline && !self.is_in_function() {
            return Err(malformed("this assembly ends in another section than its function's"));
        }
        self.check_frame_end()
    }

    pub(super) fn enter(&mut self, section: Section) -> Result {
        let sections = &mut self.pass.sections;
        let known = sections.iter().position(|own| own.placement.section == section);
        if known.is_none() {
            ensure!(
                sections.len() < MAX_SECTIONS,
                Limit,
                self.position,
                "assembly is limited to {MAX_SECTIONS} sections"
            );
            sections.push(Fragment { placement: Placement { section, align: Align::ONE }, ..Fragment::default() });
        }
        self.sections.previous = core::mem::replace(&mut self.sections.current, known.unwrap_or(sections.len() - 1));
        Ok(())
    }

    /// A section that is only named: one that the text has had, or else the usual one.
    pub(super) fn named_section(&self, name: &[u8]) -> Section {
        let known = self.pass.sections.iter().map(|own| &own.placement.section).find(|own| *own.name == *name);
        let kind = usual_kind(name).unwrap_or(SectionKind::ToolData);
        known.cloned().unwrap_or_else(|| Section { name: name.to_vec().into(), ..Section::new("", kind) })
    }

    /// `name [, "flags" [, @type [, entry size] [, group, comdat] [, unique, number]]]`
    pub(super) fn read_section(&mut self, cursor: &mut Cursor) -> Option<Section> {
        need(matches!(self.cx.format, Format::Elf(_)))?;
        let name = cursor.string().unwrap_or_else(|| cursor.take_while(|letter| !", \t".contains(letter)).into());
        let mut section = self.named_section(&name);
        if !cursor.eat(",") {
            return Some(section);
        }
        let flags = cursor.string().filter(|flags| flags.iter().all(|flag| b"awxMSGTR?".contains(flag)))?;
        if cursor.eat(",") {
            cursor.take_while(|letter| "@%".contains(letter));
            section.kind = kind_of(&flags, &cursor.name()?);
        } else {
            section.kind = usual_kind(&name).unwrap_or(kind_of(&flags, b""));
        }
        // Merging only saves room, so the size of an entry is not needed.
        if flags.contains(&b'M') && cursor.eat(",") {
            self.number(cursor)?;
        }
        section.retained = flags.contains(&b'R');
        section.group = self.cx.func.group.filter(|_| flags.contains(&b'?') && self.is_inline);
        if flags.contains(&b'G') {
            cursor.expect(",")?;
            let group = self.symbol(&cursor.name()?);
            need(cursor.eat(",") && cursor.eat_word("comdat"))?;
            let data = &mut self.cx.unit.symbols[group];
            if !data.is_defined && !data.is_exported_by_hand && data.binding == Binding::Global {
                data.binding = Binding::Local;
            }
            section.group = Some(group);
        }
        if cursor.eat(",") {
            need(cursor.eat_word("unique"))?;
            cursor.0 = "";
        }
        Some(section)
    }

    pub(super) fn push_section(&mut self, section: Section) -> Result {
        self.sections.pushed.push((self.sections.current, self.sections.previous));
        self.enter(section)
    }

    pub(super) fn pop_section(&mut self) -> Result {
        let popped = self.sections.pushed.pop().ok_or_else(|| malformed("no section has been pushed"))?;
        (self.sections.current, self.sections.previous) = popped;
        Ok(())
    }

    pub(super) fn previous_section(&mut self) -> Result {
        core::mem::swap(&mut self.sections.current, &mut self.sections.previous);
        Ok(())
    }
}
