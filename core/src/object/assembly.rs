//! GNU assembly. Names from the input are quoted, so they can never be read as anything but names.

use super::*;
use crate::mir::{Block, Cfi, G, InstRef};
use crate::target::Machine;
use core::fmt::{self, Display, from_fn};

/// A symbol or a block, as assembly spells it.
pub enum Label<'a> {
    Symbol(&'a Unit, Symbol),
    Block(&'a Context, Block),
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Label::Symbol(unit, symbol) => name(&unit.symbols[symbol].name).fmt(f),
            Label::Block(cx, block) => write!(f, ".LBB{}_{}", cx.func.symbol.index(), block.index()),
        }
    }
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

fn string(bytes: &[u8]) -> impl Display {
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
    machine: &'static dyn Machine,
    text: String,
    section: Option<Section>,
    /// The sections seen with each name and group. An assembler takes them for one unless they are numbered.
    namesakes: HashMap<(Vec<u8>, Option<Symbol>), Vec<Section>>,
    /// The directive for the syntax that the text is in, and for the one that can spell every name of the module.
    syntax: &'static str,
    safe_syntax: &'static str,
}

impl AssemblyWriter {
    pub fn new(cx: &Context, machine: &'static dyn Machine) -> Self {
        let mut text = machine.assembly_header(cx);
        if let Some(source) = &cx.unit.source_name {
            put!(text, "\t.file\t{}\n", string(source));
        }
        let safe_syntax = machine.syntax_directive(cx, &mut cx.unit.symbols.keys());
        text.push_str(safe_syntax);
        Self { machine, text, section: None, namesakes: HashMap::default(), syntax: safe_syntax, safe_syntax }
    }

    fn switch_syntax(&mut self, directive: &'static str) {
        if core::mem::replace(&mut self.syntax, directive) != directive {
            self.text.push_str(directive);
        }
    }

    /// The place of a section among those of its name and group.
    fn variant(&mut self, section: &Section) -> usize {
        let known = self.namesakes.entry((section.name.to_vec(), section.group)).or_default();
        known.iter().position(|other| other == section).unwrap_or_else(|| {
            known.push(section.clone());
            known.len() - 1
        })
    }

    /// One instruction or unwinding directive.
    pub fn line(cx: &Context, machine: &dyn Machine, inst: InstRef, mut out: &mut String) {
        let number = machine.elf().dwarf_register;
        match Cfi::from_operands(inst.operands).filter(|_| inst.op == G::Cfi) {
            Some(Cfi::Cfa(register, offset)) => put!(out, ".cfi_def_cfa {}, {offset}", number(register)),
            Some(Cfi::Saved(register, offset)) => put!(out, ".cfi_offset {}, {offset}", number(register)),
            Some(Cfi::Reloaded(register)) => put!(out, ".cfi_restore {}", number(register)),
            Some(Cfi::ToggleSigning) => out.push_str(".cfi_negate_ra_state"),
            Some(Cfi::Remember) => out.push_str(".cfi_remember_state"),
            Some(Cfi::Restore) => out.push_str(".cfi_restore_state"),
            None if inst.op == G::Machine => machine.print(cx, inst, out),
            None => out.push_str(&cx.show_inst(inst, false)),
        }
    }

    fn start(&mut self, unit: &Unit, placement: &Placement, symbol: Option<Symbol>) -> Result {
        let section = &placement.section;
        self.text.push('\n');
        if self.section.as_ref() != Some(section) {
            check_name(&section.name)?;
            put!(
                self.text,
                "\t.section\t{},\"{}\",%{}",
                name(&section.name),
                section.flag_letters(),
                section.kind.spelling().1
            );
            section.group.inspect(|&group| put!(self.text, ",{},comdat", Label::Symbol(unit, group)));
            if let variant @ 1.. = self.variant(section) {
                put!(self.text, ",unique,{variant}");
            }
            self.text.push('\n');
            self.section = Some(section.clone());
        }
        if placement.align > Align::ONE {
            put!(self.text, "\t.p2align\t{}", placement.align.log2());
            if let (SectionKind::Text, Some(trap)) = (section.kind, self.machine.elf().code_padding) {
                put!(self.text, ", {trap:#x}");
            }
            self.text.push('\n');
        }
        if let Some(symbol) = symbol {
            self.declare(unit, symbol);
            put!(self.text, "{}:\n", Label::Symbol(unit, symbol));
        }
        Ok(())
    }

    fn declare(&mut self, unit: &Unit, symbol: Symbol) {
        let (data, label) = (&unit.symbols[symbol], Label::Symbol(unit, symbol));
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
    fn index_entry(&mut self, cx: &Context, handlers: Option<(Symbol, Data)>) {
        if cx.func.needs_unwind_table {
            eabi::directives(cx, &mut self.text);
        } else {
            self.text.push_str("\t.cantunwind\n");
        }
        if let Some((personality, table)) = handlers {
            put!(self.text, "\t.personality\t{}\n\t.handlerdata\n", Label::Symbol(&cx.unit, personality));
            self.contents(&cx.unit, &Data { symbol: None, ..table });
        }
        self.text.push_str("\t.fnend\n");
    }

    fn contents(&mut self, unit: &Unit, data: &Data) {
        let mut done = 0;
        for difference in &data.differences {
            self.bytes(&data.bytes[done..difference.offset as usize]);
            put!(
                self.text,
                "\t.long\t{}-{}\n",
                Label::Symbol(unit, difference.plus),
                Label::Symbol(unit, difference.minus)
            );
            done = difference.offset as usize + 4;
        }
        for fixup in &data.fixups {
            self.bytes(&data.bytes[done..fixup.offset as usize]);
            let (directive, label) =
                (if fixup.bytes == 8 { "quad" } else { "long" }, Label::Symbol(unit, fixup.symbol));
            let addend = |addend: i64| if addend == 0 { String::new() } else { format!("{addend:+}") };
            match (fixup.is_relative, data.symbol) {
                (false, _) => put!(self.text, "\t.{directive}\t{label}{}\n", addend(fixup.addend)),
                (true, Some(own)) => put!(
                    self.text,
                    "\t.{directive}\t{label}{}-{}\n",
                    addend(fixup.addend - fixup.offset as i64),
                    Label::Symbol(unit, own)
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
            put!(self.text, "\t.size\t{}, {}\n", Label::Symbol(unit, symbol), data.size);
        }
    }

    fn bytes(&mut self, bytes: &[u8]) {
        bytes.chunks(64).for_each(|chunk| put!(self.text, "\t.ascii\t{}\n", string(chunk)));
    }
}

impl Writer for AssemblyWriter {
    fn function(&mut self, cx: &mut Context, encoded: &Encoded, placement: &Placement) -> Result {
        let is_indexed = self.machine.elf().eabi.is_some();
        let handlers = is_indexed.then(|| eabi::take_table(cx, encoded)).flatten();
        let exceptions = encoded
            .exceptions
            .filter(|_| !is_indexed)
            .map(|(personality, table)| (cx.unit.pointer_to(personality, cx.pointer.bytes() as u8), table));
        let (cx, info, unwinds) = (&*cx, self.machine.elf(), cx.func.needs_unwind_table && !is_indexed);
        self.start(
            &cx.unit,
            &Placement { align: placement.align.max(info.function_align), section: placement.section.clone() },
            Some(cx.func.symbol),
        )?;
        self.text.push_str(if unwinds { "\t.cfi_startproc\n" } else { "" });
        self.text.push_str(if is_indexed { "\t.fnstart\n" } else { "" });
        if let Some((personality, table)) = exceptions {
            // The encodings are those of `Unwinding`: a 4-byte distance, to a pointer for the first.
            put!(self.text, "\t.cfi_personality 0x9b, {}\n", Label::Symbol(&cx.unit, personality));
            put!(self.text, "\t.cfi_lsda 0x1b, {}\n", Label::Symbol(&cx.unit, table));
        }
        let targets: HashSet<Block> = cx.func.code.all().flat_map(InstRef::blocks).collect();
        let mut labels = encoded.labels.iter().peekable();
        let mut labels_up_to = |index: usize, mut text: &mut String| {
            while let Some(label) = labels.next_if(|label| label.0 <= index) {
                put!(text, "{}:\n", Label::Symbol(&cx.unit, label.1));
            }
        };
        for (block, range) in cx.func.code.blocks() {
            if targets.contains(&block) {
                put!(self.text, "{}:\n", Label::Block(cx, block));
            }
            for index in range
                .filter(|&index| matches!((cx.func.code.insts[index].op, unwinds), (G::Machine, _) | (G::Cfi, true)))
            {
                labels_up_to(index, &mut self.text);
                self.switch_syntax(self.machine.syntax_directive(cx, &mut cx.func.code.get(index).symbols()));
                self.text.push('\t');
                Self::line(cx, self.machine, cx.func.code.get(index), &mut self.text);
                if cx.settings.shows_encoding && !encoded.span(index).is_empty() {
                    let bytes: Vec<String> =
                        encoded.bytes[encoded.span(index)].iter().map(|byte| format!("{byte:#04x}")).collect();
                    put!(self.text, "\t{} encoding: [{}]", info.comment, bytes.join(","));
                }
                self.text.push('\n');
            }
        }
        self.switch_syntax(self.safe_syntax);
        labels_up_to(usize::MAX, &mut self.text);
        self.text.push_str(if unwinds { "\t.cfi_endproc\n" } else { "" });
        put!(self.text, "\t.size\t{0}, .-{0}\n", Label::Symbol(&cx.unit, cx.func.symbol));
        if is_indexed {
            self.index_entry(cx, handlers);
        }
        Ok(())
    }

    fn data(&mut self, unit: &Unit, data: &Data) -> Result {
        self.start(unit, &data.placement, data.symbol)?;
        self.contents(unit, data);
        Ok(())
    }

    fn finish(mut self: Box<Self>, unit: &Unit) -> Result<Vec<u8>> {
        self.text.push('\n');
        for &(symbol, derived) in &unit.derived {
            let label = Label::Symbol(unit, symbol);
            self.declare(unit, symbol);
            match derived {
                Derived::Alias { of, offset, .. } => {
                    put!(self.text, "\t.set\t{label}, {}{offset:+}\n", Label::Symbol(unit, of))
                }
                Derived::Common { size, align } => put!(self.text, "\t.comm\t{label},{size},{}\n", align.bytes()),
            }
        }
        for (symbol, data) in unit.symbols.iter() {
            check_name(&data.name).map_err(|error| error.at(data.position))?;
            if !data.is_defined && !data.name.starts_with(b"llvm.") {
                self.declare(unit, symbol);
            }
        }
        // These come last, as they depend on what the functions turned out to use.
        let info = self.machine.elf();
        for BuildAttribute { tag, value, name } in info.eabi.iter().flat_map(|eabi| (eabi.attributes)(unit.features)) {
            put!(self.text, "\t.eabi_attribute\t{tag}, {value}\t{} Tag_{name}\n", info.comment);
        }
        self.text.push_str("\t.section\t\".note.GNU-stack\",\"\",%progbits\n");
        Ok(self.text.into_bytes())
    }
}
