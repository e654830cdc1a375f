//! GNU assembly. Names from the input are quoted, so they can never be read as anything but names.

use super::elf::SectionRow;
use super::{
    AttributeValue, Binding, Data, Derived, ElfInfo, Handlers, MachineCode, Placement, Section, SectionKind,
    SymbolKind, Unit, Writer, eabi,
};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol, Visibility};
use core::fmt::{Display, from_fn};

impl Unit {
    /// A symbol as assembly spells it.
    pub fn spell(&self, symbol: Symbol) -> impl Display {
        name(&self.symbols[symbol].name)
    }
}

pub fn directive(directive: Cfi<u16>) -> impl Display {
    from_fn(move |f| match directive {
        Cfi::Cfa(register, offset) => write!(f, ".cfi_def_cfa {register}, {offset}"),
        Cfi::Saved(register, offset) => write!(f, ".cfi_offset {register}, {offset}"),
        Cfi::Reloaded(register) => write!(f, ".cfi_restore {register}"),
        Cfi::Lost(register) => write!(f, ".cfi_undefined {register}"),
        Cfi::ToggleSigning => f.write_str(".cfi_negate_ra_state"),
        Cfi::Remember => f.write_str(".cfi_remember_state"),
        Cfi::Restore => f.write_str(".cfi_restore_state"),
    })
}

fn name(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let text = String::from_utf8_lossy(bytes);
        match bytes {
            [first, ..] if !first.is_ascii_digit() && bytes != b"." && bytes.iter().all(is_plain) => f.write_str(&text),
            _ => write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")),
        }
    })
}

pub fn string(bytes: &[u8]) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        bytes.iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:03o}"),
        })?;
        f.write_str("\"")
    })
}

/// Assemblers have no escapes for these in a name.
fn check_name(bytes: &[u8]) -> Result {
    if core::str::from_utf8(bytes).is_ok_and(|text| !text.is_empty() && !text.contains(char::is_control)) {
        return Ok(());
    }
    let error =
        Diagnostic::new(Code::Unsupported, format_args!("the name {} cannot be written in assembly", string(bytes)));
    Err(error.help("rename it, or use `-filetype=obj`"))
}

pub struct AssemblyWriter {
    info: &'static ElfInfo,
    text: String,
    section: Option<Section>,
    /// The sections seen with each name and group. An assembler takes them for one unless they are numbered.
    namesakes: HashMap<(Vec<u8>, Option<Symbol>), Vec<Section>>,
}

impl AssemblyWriter {
    /// The file starts with `header`, its source's name, and the directive for its syntax.
    pub fn new(info: &'static ElfInfo, unit: &Unit, header: &str, syntax: &str) -> Self {
        let mut text = header.to_owned();
        if let Some(source) = &unit.source_name {
            put!(text, "\t.file\t{}\n", string(source));
        }
        text.push_str(&unit.module_assembly);
        text.push_str(syntax);
        Self { info, text, section: None, namesakes: HashMap::default() }
    }

    /// The place of a section among those of its name and group.
    fn variant(&mut self, section: &Section) -> usize {
        let known = self.namesakes.entry((section.name.to_vec(), section.group)).or_default();
        known.iter().position(|other| other == section).unwrap_or_else(|| {
            known.push(section.clone());
            known.len() - 1
        })
    }

    fn start(&mut self, unit: &Unit, placement: &Placement, symbol: Option<Symbol>) -> Result {
        let section = &placement.section;
        self.text.push('\n');
        if self.section.as_ref() != Some(section) {
            check_name(&section.name)?;
            let SectionRow { type_name, flag_letters, .. } = section.kind.row();
            let grouped = if section.group.is_some() { "G" } else { "" };
            let retained = if section.retained { "R" } else { "" };
            put!(self.text, "\t.section\t{},\"{flag_letters}{grouped}{retained}\",%{type_name}", name(&section.name));
            if let Some(group) = section.group {
                put!(self.text, ",{},comdat", unit.spell(group));
            }
            if let variant @ 1.. = self.variant(section) {
                put!(self.text, ",unique,{variant}");
            }
            self.text.push('\n');
            self.section = Some(section.clone());
        }
        if placement.align > Align::ONE {
            put!(self.text, "\t.p2align\t{}", placement.align.log2());
            if let (SectionKind::Text, Some(trap)) = (section.kind, self.info.code_padding) {
                put!(self.text, ", {trap:#x}");
            }
            self.text.push('\n');
        }
        if let Some(symbol) = symbol {
            self.declare(unit, symbol);
            put!(self.text, "{}:\n", unit.spell(symbol));
        }
        Ok(())
    }

    fn declare(&mut self, unit: &Unit, symbol: Symbol) {
        let data = &unit.symbols[symbol];
        let label = unit.spell(symbol);
        match data.binding {
            Binding::Global if data.is_defined => put!(self.text, "\t.globl\t{label}\n"),
            Binding::Weak => put!(self.text, "\t.weak\t{label}\n"),
            _ => {}
        }
        if data.visibility != Visibility::Default {
            put!(self.text, "\t.{}\t{label}\n", data.visibility);
        }
        let kind = match data.kind {
            _ if !data.is_defined || data.binding == Binding::Temporary => return,
            SymbolKind::Label => return,
            SymbolKind::Function => "function",
            SymbolKind::IFunc => "gnu_indirect_function",
            SymbolKind::Data | SymbolKind::ThreadLocal(_) => "object",
        };
        put!(self.text, "\t.type\t{label},%{kind}\n");
    }

    /// Ends a function's entry in the EABI's unwinding index.
    fn index_entry(&mut self, unit: &Unit, code: &MachineCode, handlers: Option<(Symbol, Data)>) {
        if code.unwinding.is_some() {
            eabi::directives(code, &mut self.text);
        } else {
            self.text.push_str("\t.cantunwind\n");
        }
        if let Some((personality, table)) = handlers {
            put!(self.text, "\t.personality\t{}\n\t.handlerdata\n", unit.spell(personality));
            self.contents(unit, &Data { symbol: None, ..table });
        }
        self.text.push_str("\t.fnend\n");
    }

    fn contents(&mut self, unit: &Unit, data: &Data) {
        let mut done = 0;
        for difference in &data.differences {
            self.bytes(&data.bytes[done..difference.offset as usize]);
            put!(self.text, "\t.long\t{}-{}\n", unit.spell(difference.plus), unit.spell(difference.minus));
            done = difference.offset as usize + 4;
        }
        for fixup in &data.fixups {
            self.bytes(&data.bytes[done..fixup.offset as usize]);
            let directive = if fixup.bytes == 8 { "quad" } else { "long" };
            let label = unit.spell(fixup.symbol);
            let addend = |addend: i64| if addend == 0 { String::new() } else { format!("{addend:+}") };
            match (fixup.is_relative, data.symbol) {
                (false, _) => put!(self.text, "\t.{directive}\t{label}{}\n", addend(fixup.addend)),
                (true, Some(own)) => put!(
                    self.text,
                    "\t.{directive}\t{label}{}-{}\n",
                    addend(fixup.addend - fixup.offset as i64),
                    unit.spell(own)
                ),
                (true, None) => put!(self.text, "\t.{directive}\t{label}{}-.\n", addend(fixup.addend)),
            }
            done = fixup.offset as usize + usize::from(fixup.bytes);
        }
        self.bytes(&data.bytes[done..]);
        if data.size > data.bytes.len() as u64 {
            put!(self.text, "\t.zero\t{}\n", data.size - data.bytes.len() as u64);
        }
        if let Some(symbol) = data.symbol.filter(|&symbol| unit.symbols[symbol].binding != Binding::Temporary) {
            put!(self.text, "\t.size\t{}, {}\n", unit.spell(symbol), data.size);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        bytes.chunks(64).for_each(|chunk| put!(self.text, "\t.ascii\t{}\n", string(chunk)));
    }
}

impl Writer for AssemblyWriter {
    fn function(&mut self, unit: &mut Unit, code: &MachineCode, placement: &Placement) -> Result {
        let least = self.info.function_align;
        let placement = code.begin(self, unit, placement, least)?;
        self.start(unit, &placement, Some(code.symbol))?;
        let has_directives = code.unwinding.is_some() && !self.info.follows_eabi;
        if has_directives {
            self.text.push_str("\t.cfi_startproc\n");
        }
        if self.info.follows_eabi {
            self.text.push_str("\t.fnstart\n");
        } else if let Some(Handlers { personality, table }) = code.handlers {
            let pointer = unit.pointer_to(personality, self.info.address_bytes());
            // The encodings are those of `.eh_frame`: a 4-byte distance, to a pointer for the first.
            put!(self.text, "\t.cfi_personality 0x9b, {}\n", unit.spell(pointer));
            put!(self.text, "\t.cfi_lsda 0x1b, {}\n", unit.spell(table));
        }
        self.text.push_str(&code.listing);
        if has_directives {
            self.text.push_str("\t.cfi_endproc\n");
        }
        put!(self.text, "\t.size\t{0}, .-{0}\n", unit.spell(code.symbol));
        if self.info.follows_eabi {
            let handlers = eabi::take_table(unit, code);
            self.index_entry(unit, code, handlers);
        }
        Ok(())
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        self.start(unit, &data.placement, data.symbol)?;
        self.contents(unit, data);
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &mut Unit) -> Result<Vec<u8>> {
        self.text.push('\n');
        self.text.push_str(&unit.file_directives);
        for &(symbol, derived) in unit.derived.iter().filter(|own| unit.symbols[own.0].by_hand.is_none()) {
            let label = unit.spell(symbol);
            self.declare(unit, symbol);
            match derived {
                Derived::Alias { of, offset, .. } => {
                    put!(self.text, "\t.set\t{label}, {}{offset:+}\n", unit.spell(of))
                }
                Derived::Common { size, align } => put!(self.text, "\t.comm\t{label},{size},{}\n", align.bytes()),
            }
        }
        for (symbol, data) in unit.symbols.iter() {
            check_name(&data.name).map_err(|error| error.at(data.position))?;
            if !data.is_defined && !data.name.starts_with(b"llvm.") {
                self.declare(unit, symbol);
            } else if data.by_hand.is_some() && data.visibility != Visibility::Default {
                put!(self.text, "\t.{}\t{}\n", data.visibility, unit.spell(symbol));
            }
        }
        // These come last, as they depend on what the functions turned out to use.
        for entry in &unit.build_attributes.entries {
            if let (tag, AttributeValue::Number(value), Some(name)) = entry {
                put!(self.text, "\t.eabi_attribute\t{tag}, {value}\t{} Tag_{name}\n", self.info.comment);
            }
        }
        self.text.push_str("\t.section\t\".note.GNU-stack\",\"\",%progbits\n");
        Ok(self.text.into_bytes())
    }
}
