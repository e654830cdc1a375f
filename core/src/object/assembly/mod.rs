//! Assembly, with the directives of its object format.
//!
//! Names from the input are quoted, so they can never be read as anything but names.

mod coff;
mod elf;
mod macho;

use super::{
    CodeInfo, Data, Derived, Fixup, Format, Handlers, MachineCode, Placement, Section, SectionKind, Unit, Writer,
};
use crate::prelude::*;
use crate::support::{Align, Cfi, Symbol};
use core::fmt::{Display, from_fn};

impl Unit {
    /// A symbol as assembly spells it.
    pub fn spell(&self, symbol: Symbol) -> impl Display {
        from_fn(move |f| name(&self.written_name(symbol)).fmt(f))
    }
}

pub fn directive(format: Format, directive: Cfi<u16>) -> impl Display {
    from_fn(move |f| match directive {
        _ if format.is_coff() => f.write_str(&super::seh::directive(directive)),
        Cfi::Grown(_) | Cfi::Stored(..) | Cfi::Ready => Ok(()),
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

/// The directives in which the formats differ.
trait Flavour {
    fn header(&self, _unit: &Unit, _out: &mut String) {}

    /// Enters a section, in which `symbol` will be defined next.
    fn section(&mut self, unit: &Unit, section: &Section, symbol: Option<Symbol>, out: &mut String) -> Result;

    /// Comes before a definition's label.
    fn define(&mut self, unit: &Unit, symbol: Option<Symbol>, _section: &Section, out: &mut String) {
        symbol.inspect(|&symbol| self.declare(unit, symbol, out));
    }

    /// Says who can see a symbol, and what it is.
    fn declare(&self, unit: &Unit, symbol: Symbol, out: &mut String);

    fn has_sizes(&self) -> bool {
        false
    }

    /// As `.comm` takes it.
    fn common_alignment(&self, align: Align) -> u64 {
        align.log2().into()
    }

    /// What `.cfi_personality` names.
    fn personality(&self, _unit: &mut Unit, handlers: Handlers) -> Symbol {
        handlers.personality
    }

    /// The directive for a fixup that is neither an address nor a distance.
    fn special_field(&self, _unit: &Unit, _data: &Data, _fixup: &Fixup) -> Option<String> {
        None
    }

    fn trailer(&self, unit: &Unit, out: &mut String) -> Result;
}

pub struct AssemblyWriter {
    format: Format,
    code: &'static CodeInfo,
    flavour: Box<dyn Flavour>,
    text: String,
    section: Option<Section>,
}

impl AssemblyWriter {
    /// The file starts with `header`, what its format puts first, and the directive for its syntax.
    pub fn new(format: Format, unit: &Unit, header: &str, syntax: &str) -> Option<Self> {
        let flavour: Box<dyn Flavour> = match format {
            Format::Elf(info) => Box::new(elf::Elf { info, namesakes: HashMap::default() }),
            Format::MachO(_) => Box::new(macho::MachO::default()),
            Format::Coff(info) => Box::new(coff::Coff { info, leaders: HashSet::default() }),
            Format::Wasm => return None,
        };
        let mut text = header.to_owned();
        flavour.header(unit, &mut text);
        text.push_str(&unit.module_assembly);
        text.push_str(syntax);
        Some(Self { format, code: format.code()?, flavour, text, section: None })
    }

    fn start(&mut self, unit: &Unit, placement: &Placement, symbol: Option<Symbol>) -> Result {
        let section = &placement.section;
        self.text.push('\n');
        if self.section.as_ref() != Some(section) {
            self.flavour.section(unit, section, symbol, &mut self.text)?;
            self.section = Some(section.clone());
        }
        if placement.align > Align::ONE {
            put!(self.text, "\t.p2align\t{}", placement.align.log2());
            if let (SectionKind::Text, Some(trap)) = (section.kind, self.code.padding) {
                put!(self.text, ", {trap:#x}");
            }
            self.text.push('\n');
        }
        self.flavour.define(unit, symbol, section, &mut self.text);
        if let Some(symbol) = symbol {
            put!(self.text, "{}:\n", unit.spell(symbol));
        }
        Ok(())
    }

    /// With DWARF's directives for unwinding.
    fn usual_function(&mut self, unit: &mut Unit, code: &MachineCode) {
        if code.unwinding.is_some() {
            self.text.push_str("\t.cfi_startproc\n");
        }
        if let Some(handlers) = code.handlers {
            let personality = self.flavour.personality(unit, handlers);
            // The encodings are those of `.eh_frame`: a 4-byte distance, to a pointer for the first.
            put!(self.text, "\t.cfi_personality 0x9b, {}\n", unit.spell(personality));
            put!(self.text, "\t.cfi_lsda 0x1b, {}\n", unit.spell(handlers.table));
        }
        self.text.push_str(&code.listing);
        if code.unwinding.is_some() {
            self.text.push_str("\t.cfi_endproc\n");
        }
        if self.flavour.has_sizes() {
            put!(self.text, "\t.size\t{0}, .-{0}\n", unit.spell(code.symbol));
        }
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
                _ if let Some(field) = self.flavour.special_field(unit, data, fixup) => put!(self.text, "\t{field}\n"),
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
        if let Some(symbol) = data.symbol.filter(|&symbol| self.flavour.has_sizes() && !unit.is_temporary(symbol)) {
            put!(self.text, "\t.size\t{}, {}\n", unit.spell(symbol), data.size);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        bytes.chunks(64).for_each(|chunk| put!(self.text, "\t.ascii\t{}\n", string(chunk)));
    }
}

impl Writer for AssemblyWriter {
    fn function(&mut self, unit: &mut Unit, code: &MachineCode, placement: &Placement) -> Result {
        let least = self.code.function_align;
        let placement = code.begin(self, unit, placement, least)?;
        self.start(unit, &placement, Some(code.symbol))?;
        match self.format {
            Format::Coff(_) => self.windows_function(unit, code, &placement.section)?,
            format if format.follows_eabi() => self.eabi_function(unit, code),
            _ => self.usual_function(unit, code),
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
            self.flavour.declare(unit, symbol, &mut self.text);
            match derived {
                Derived::Alias { of, offset, .. } => put!(self.text, "\t.set\t{label}, {}{offset:+}\n", unit.spell(of)),
                Derived::Common { size, align } => {
                    put!(self.text, "\t.comm\t{label},{size},{}\n", self.flavour.common_alignment(align))
                }
            }
        }
        for (symbol, data) in unit.symbols.iter() {
            check_name(&unit.written_name(symbol)).map_err(|error| error.at(data.position))?;
            if !data.is_defined && !data.name.starts_with(b"llvm.") {
                self.flavour.declare(unit, symbol, &mut self.text);
            }
        }
        self.flavour.trailer(unit, &mut self.text)?;
        Ok(self.text.into_bytes())
    }
}
