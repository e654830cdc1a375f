//! The directives that make data, and those that describe symbols.

use super::{Assembler, Cursor, malformed, unwinding};
use crate::object::{Binding, Derived, Part, Referent, Relocation, SectionKind, SymbolData, SymbolKind};
use crate::prelude::*;
use crate::support::{Align, Visibility};

/// Gives `None` if its operands are not what it takes.
pub type Directive = fn(&mut Assembler, &mut Cursor) -> Option<Result>;

const MAX_ALIGN_BITS: i64 = 24;

/// Each row has names without their dots, and what follows them.
#[rustfmt::skip]
static DIRECTIVES: &[(&str, &str, Directive)] = &[
    ("byte", "numbers", |a, c| a.values(c, 1)),
    ("short hword half 2byte value", "numbers", |a, c| a.values(c, 2)),
    ("long int 4byte inst", "numbers or addresses", |a, c| a.values(c, 4)),
    ("quad xword dword 8byte", "numbers or addresses", |a, c| a.values(c, 8)),
    ("word", "numbers or addresses", |a, c| a.values(c, a.dialect.word_bytes)),
    ("uleb128", "numbers", |a, c| a.each(c, |a, c| a.leb128(c, false))),
    ("sleb128", "numbers", |a, c| a.each(c, |a, c| a.leb128(c, true))),
    ("float single", "decimals", |a, c| a.each(c, |a, c| Some(a.put(&(decimal(c)? as f32).to_le_bytes())))),
    ("double", "decimals", |a, c| a.each(c, |a, c| Some(a.put(&decimal(c)?.to_le_bytes())))),
    ("ascii", "strings", |a, c| a.each(c, |a, c| Some(a.put(&c.string()?)))),
    ("asciz string", "strings", |a, c| a.each(c, |a, c| Some(a.put(&[c.string()?, vec![0]].concat())))),
    ("zero skip space", "a size and a byte", |a, c| a.space(c)),
    ("fill", "a count, a size and a value", |a, c| a.repeated(c)),
    ("p2align", "a power of two, up to 24", |a, c| a.align(c, true)),
    ("balign", "a power of two, up to 16 MiB", |a, c| a.align(c, false)),
    ("align", "an alignment", |a, c| a.align(c, a.dialect.aligns_by_power)),
    ("set equ equiv", "a name and a value", |a, c| c.name().filter(|_| c.eat(",")).map(|name| a.assign(name, c))),
    ("globl global", "names", |a, c| a.describe(c, export)),
    ("weak weak_definition weak_reference", "names", |a, c| a.describe(c, |data| data.binding = Binding::Weak)),
    ("local", "names", |a, c| a.describe(c, |data| data.binding = Binding::Local)),
    ("hidden internal private_extern", "names", |a, c| a.describe(c, |data| data.visibility = Visibility::Hidden)),
    ("protected", "names", |a, c| a.describe(c, |data| data.visibility = Visibility::Protected)),
    ("type", "a name and a type", |a, c| if a.cx.format.is_coff() { ignore(c) } else { a.symbol_type(c).map(Ok) }),
    ("size", "a name and a number", |a, c| a.size(c).map(Ok)),
    ("comm", "a name, a size and an alignment", |a, c| a.common(c, false)),
    ("lcomm", "a name, a size and an alignment", |a, c| a.common(c, true)),
    ("text", "nothing", |a, _| Some(a.enter(a.named_section(b".text")))),
    ("data", "nothing", |a, _| Some(a.enter(a.named_section(b".data")))),
    ("bss", "nothing", |a, _| Some(a.enter(a.named_section(b".bss")))),
    ("section", "a name, flags and a type", |a, c| a.read_section(c).map(|own| a.enter(own))),
    ("pushsection", "a name, flags and a type", |a, c| a.read_section(c).map(|own| a.push_section(own))),
    ("popsection", "nothing", |a, _| Some(a.pop_section())),
    ("previous", "nothing", |a, _| Some(a.previous_section())),
    ("intel_syntax", "`noprefix`", |a, c| a.switch_syntax(c, true)),
    ("att_syntax", "`prefix`", |a, c| a.switch_syntax(c, false)),
    ("option", "`push`, `pop` or a setting", |a, c| a.option(c).map(Ok)),
    ("error err", "a string", |_, c| Some(Err(malformed(String::from_utf8_lossy(&c.string().unwrap_or_default()))))),
    // Every instruction is always allowed, and assembly by hand gets no debug info.
    ("arch arch_extension cpu fpu syntax arm code64 attribute eabi_attribute extern file loc ident addrsig addrsig_sym \
      cfi_sections ltorg warning def scl endef subsections_via_symbols", "", |_, c| ignore(c)),
];

fn ignore(cursor: &mut Cursor) -> Option<Result> {
    cursor.0 = "";
    Some(Ok(()))
}

fn export(data: &mut SymbolData) {
    data.is_exported_by_hand = true;
    if data.binding != Binding::Weak {
        data.binding = Binding::Global;
    }
}

pub fn decimal(cursor: &mut Cursor) -> Option<f64> {
    parse_double(cursor.take_while(|letter| letter.is_ascii_digit() || "+-.eE".contains(letter))).map(f64::from_bits)
}

impl Assembler<'_> {
    /// `None` if there is no such directive.
    pub(super) fn directive(&mut self, word: &str, operands: &str) -> Option<Result> {
        let name = word.strip_prefix('.')?;
        let mut rows = DIRECTIVES.iter().chain(unwinding::DIRECTIVES);
        let &(_, wanted, run) = rows.find(|row| row.0.split_ascii_whitespace().any(|own| own == name))?;
        let mut cursor = Cursor(operands);
        let outcome = run(self, &mut cursor).filter(|outcome| outcome.is_err() || cursor.is_done());
        Some(outcome.unwrap_or_else(|| Err(malformed(format_args!("`{word}` takes {wanted}, not `{operands}`")))))
    }

    fn each(
        &mut self,
        cursor: &mut Cursor,
        mut item: impl FnMut(&mut Self, &mut Cursor) -> Option<Result>,
    ) -> Option<Result> {
        loop {
            let outcome = item(self, cursor)?;
            if outcome.is_err() || !cursor.eat(",") {
                return Some(outcome);
            }
        }
    }

    /// A further number, which may be left out.
    pub(super) fn further(&mut self, cursor: &mut Cursor) -> Option<Option<i64>> {
        if !cursor.eat(",") || cursor.peek() == Some(',') { Some(None) } else { self.number(cursor).map(Some) }
    }

    fn values(&mut self, cursor: &mut Cursor, bytes: u8) -> Option<Result> {
        self.each(cursor, |assembler, cursor| {
            let value = assembler.expression(cursor)?;
            // The room is taken even if this pass cannot fill it, so that later labels stay where they are.
            let number = assembler.field(value, bytes);
            let put = assembler.put(&number.as_ref().map_or(0, |&number| number).to_le_bytes()[..bytes.into()]);
            Some(number.and(put))
        })
    }

    /// What a field at this place holds, once the linker has been asked for its part.
    fn field(&mut self, value: super::Value, bytes: u8) -> Result<i64> {
        let bits = 8 * u32::from(bytes);
        if let Some(number) = self.as_number(value) {
            let fits = sign_extend(number, bits) == number || number.cast_unsigned() <= low_mask(bits);
            return fits.then_some(number).ok_or_else(|| malformed(format_args!("{number} does not fit {bits} bits")));
        }
        let (part, (symbol, addend)) = match (value.plus, value.minus, self.relative(value)) {
            (Some(symbol), None, _) if value.referent != Referent::Symbol => (Part::Literal, (symbol, value.number)),
            (Some(symbol), None, _) => (Part::Absolute(bytes), (symbol, value.number)),
            (.., Some(relative)) => (Part::Distance(bytes), relative),
            _ => return Err(malformed("this is not a number, an address, or a distance from this section")),
        };
        self.relocate(Relocation { offset: self.offset(), kind: value.referent.by(part), symbol, addend }).map(|()| 0)
    }

    fn leb128(&mut self, cursor: &mut Cursor, is_signed: bool) -> Option<Result> {
        use gimli::leb128::write::Leb128;
        let number = self.number(cursor)?;
        Some(self.put(if is_signed { Leb128::signed(number) } else { Leb128::unsigned(number as u64) }.bytes()))
    }

    fn space(&mut self, cursor: &mut Cursor) -> Option<Result> {
        let count = self.number(cursor)?.try_into().ok()?;
        let byte = self.further(cursor)?.unwrap_or(0) as u8;
        Some(self.fill(&[byte], count))
    }

    fn repeated(&mut self, cursor: &mut Cursor) -> Option<Result> {
        let count: usize = self.number(cursor)?.try_into().ok()?;
        let size = self.further(cursor)?.unwrap_or(1).try_into().ok()?;
        // GNU's assembler keeps only 32 bits of the value.
        let value = u64::from(self.further(cursor)?.unwrap_or(0) as u32);
        Some(self.fill(value.to_le_bytes().get(..size)?, count.saturating_mul(size)))
    }

    fn align(&mut self, cursor: &mut Cursor, is_power: bool) -> Option<Result> {
        let number = self.number(cursor)?;
        let bits =
            if is_power { number } else { need(number.count_ones() == 1).map(|()| number.trailing_zeros().into())? };
        need((0..=MAX_ALIGN_BITS).contains(&bits))?;
        let filler = self.further(cursor)?;
        let most = self.further(cursor)?;
        Some(self.pad(Align::of(1 << bits), filler.map(|byte| byte as u8), most.unwrap_or(i64::MAX)))
    }

    fn pad(&mut self, align: Align, filler: Option<u8>, most: i64) -> Result {
        let offset = u64::from(self.offset());
        let mut gap = (align.round_up(offset) - offset) as usize;
        let placement = &mut self.section().placement;
        placement.align = placement.align.max(align);
        if gap as i64 > most {
            return Ok(());
        }
        if placement.section.kind == SectionKind::Text && filler.is_none() {
            let shortest = self.dialect.nops.last().map_or(1, |nop| nop.len());
            self.fill(&[0], gap % shortest)?;
            for nop in self.dialect.nops {
                self.fill(nop, gap / nop.len() * nop.len())?;
                gap %= nop.len();
            }
            return Ok(());
        }
        self.fill(&[filler.unwrap_or(0)], gap)
    }

    fn describe(&mut self, cursor: &mut Cursor, change: fn(&mut SymbolData)) -> Option<Result> {
        self.each(cursor, |assembler, cursor| {
            let symbol = assembler.symbol(&cursor.name()?);
            change(&mut assembler.cx.unit.symbols[symbol]);
            Some(Ok(()))
        })
    }

    fn symbol_type(&mut self, cursor: &mut Cursor) -> Option<()> {
        let symbol = self.symbol(&cursor.name()?);
        cursor.take_while(|letter| ", \t@%#".contains(letter));
        let kind = match &cursor.name()?[..] {
            b"function" | b"STT_FUNC" => SymbolKind::Function,
            b"object" | b"STT_OBJECT" | b"tls_object" => SymbolKind::Data,
            b"gnu_indirect_function" | b"STT_GNU_IFUNC" => SymbolKind::IFunc,
            b"notype" | b"STT_NOTYPE" => SymbolKind::Label,
            _ => return None,
        };
        let own = &mut self.cx.unit.symbols[symbol].kind;
        if !matches!(own, SymbolKind::ThreadLocal(_)) {
            *own = kind;
        }
        Some(())
    }

    fn size(&mut self, cursor: &mut Cursor) -> Option<()> {
        let symbol = self.symbol(&cursor.name()?);
        let size = self.further(cursor)??.try_into().ok()?;
        self.cx.unit.symbols[symbol].by_hand = Some(size);
        Some(())
    }

    fn common(&mut self, cursor: &mut Cursor, is_local: bool) -> Option<Result> {
        let name = *cursor;
        let symbol = self.symbol(&cursor.name()?);
        let size: u32 = self.further(cursor)??.try_into().ok()?;
        let align = self.further(cursor)?.unwrap_or(16);
        need(align.count_ones() == 1 && (1..=1 << MAX_ALIGN_BITS).contains(&align))?;
        let align = Align::of(align as u64);
        let data = &mut self.cx.unit.symbols[symbol];
        data.kind = SymbolKind::Data;
        data.by_hand = Some(size.into());
        if !is_local && data.binding != Binding::Local {
            export(data);
            self.pass.derived.push((symbol, Derived::Common { size: size.into(), align }));
            return Some(self.claim(symbol));
        }
        let mut reserve = || {
            self.push_section(self.named_section(b".bss"))?;
            self.pad(align, None, i64::MAX)?;
            self.label(&mut { name })?;
            self.fill(&[0], size as usize)?;
            self.pop_section()
        };
        Some(reserve())
    }

    fn switch_syntax(&mut self, cursor: &mut Cursor, is_intel: bool) -> Option<Result> {
        cursor.eat_word(if is_intel { "noprefix" } else { "prefix" });
        self.mode.is_intel = is_intel;
        Some(Ok(()))
    }

    fn option(&mut self, cursor: &mut Cursor) -> Option<()> {
        match cursor.word() {
            "push" => self.saved_modes.push(self.mode),
            "pop" => self.mode = self.saved_modes.pop()?,
            "rvc" => self.mode.compresses = Some(true),
            "norvc" | "exact" => self.mode.compresses = Some(false),
            "arch" | "relax" | "norelax" | "pic" | "nopic" => cursor.0 = "",
            _ => return None,
        }
        Some(())
    }
}
