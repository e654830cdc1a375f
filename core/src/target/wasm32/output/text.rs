//! A module in the text format. Its instructions are decoded from the final bytes, so the two cannot differ.

use super::module::Linked;
use crate::mir::Ty;
use crate::object::wasm::binary::Extern;
use crate::object::wasm::{STACK_POINTER, types};
use crate::prelude::*;
use crate::target::wasm32::emit::{constant, vector_immediate};
use crate::target::wasm32::instructions::{Kind, ROWS, Row, SHAPES, TYPES, W, type_name};
use core::fmt::{Display, from_fn};

/// Deeper scopes are not indented further, which keeps the text's size linear.
const MAX_INDENT: usize = 24;

fn string(bytes: impl AsRef<[u8]>) -> impl Display {
    from_fn(move |f| {
        f.write_str("\"")?;
        bytes.as_ref().iter().try_for_each(|&byte| match byte {
            b' '..=b'~' if byte != b'"' && byte != b'\\' => write!(f, "{}", char::from(byte)),
            _ => write!(f, "\\{byte:02x}"),
        })?;
        f.write_str("\"")
    })
}

/// An identifier for each name. One that had to be changed also gets its index, after a `#` that no other has.
fn identifiers(names: impl Iterator<Item = String>) -> Vec<String> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.$:<>-".contains(c);
    let mut taken = HashSet::default();
    let identifier = |(index, name): (usize, String)| match name.chars().all(is_allowed) && !name.is_empty() {
        true if taken.insert(name.clone()) => format!("${name}"),
        _ => format!("${}#{index}", name.replace(|c| !is_allowed(c), "_")),
    };
    names.enumerate().map(identifier).collect()
}

struct Printer {
    text: String,
    functions: Vec<String>,
    globals: Vec<String>,
    rows: HashMap<u16, (&'static Row, Ty)>,
}

pub fn write(linked: &Linked) -> String {
    let Linked { program, unit, functions, types, variables, .. } = linked;
    let variable_names = variables.order.iter().map(|&variable| unit.symbols[variable].display_name().into_owned());
    let coded = |row: &'static Row| {
        TYPES.into_iter().chain(SHAPES).rev().filter_map(move |ty| Some((row.code(ty)?, (row, ty))))
    };
    let mut p = Printer {
        text: "(module\n".to_owned(),
        functions: identifiers(functions.order.iter().map(|&function| linked.name(function).into_owned())),
        globals: identifiers(variable_names.chain([STACK_POINTER.to_owned()])),
        rows: ROWS.iter().flat_map(coded).collect(),
    };
    for (index, &ty) in types.order.iter().enumerate() {
        put!(p.text, "  (type (;{index};) (func{}))\n", types::show(unit, ty));
    }
    let imports =
        functions.order[..linked.imported].iter().zip(&p.functions).chain(variables.order.iter().zip(&p.globals));
    for (&import, identifier) in imports {
        let (module, name) = program.contents.import_name(unit, import);
        let described = match program.contents.types.get(&import) {
            Some(&ty) => format!("func {identifier}{}", types::show(unit, ty)),
            None => format!("global {identifier} i32"),
        };
        put!(p.text, "  (import {} {} ({described}))\n", string(module), string(&*name));
    }
    for (index, function) in program.contents.functions.iter().enumerate() {
        put!(p.text, "  (func {}{}", p.functions[linked.imported + index], types::show(unit, function.ty));
        p.body(&mut Reader(&function.body));
    }
    put!(p.text, "  (table {} funcref)\n  (memory {})\n", linked.table.order.len() + 1, linked.pages);
    linked.tag.inspect(|tag| put!(p.text, "  (tag (type {tag}))\n"));
    put!(p.text, "  (global {} (mut i32) (i32.const {}))\n", p.globals[variables.order.len()], linked.globals[0]);
    linked.globals[1..].iter().for_each(|&value| put!(p.text, "  (global i32 (i32.const {}))\n", value as i32));
    for &(ref name, kind, index) in &linked.exports {
        let described = match kind {
            Extern::Function => format!("func {}", p.functions[index as usize]),
            _ => format!("{} {index}", ["func", "table", "memory", "global", "tag"][kind as usize]),
        };
        put!(p.text, "  (export {} ({described}))\n", string(name));
    }
    linked.start.inspect(|&start| put!(p.text, "  (start {})\n", p.functions[start as usize]));
    if !linked.table.order.is_empty() {
        let entries = linked.table.order.iter().map(|&function| p.functions[functions.of(function) as usize].as_str());
        put!(p.text, "  (elem (i32.const 1) func {})\n", entries.collect::<Vec<_>>().join(" "));
    }
    for (address, bytes) in &linked.segments {
        put!(p.text, "  (data (i32.const {address})");
        bytes.chunks(48).for_each(|chunk| put!(p.text, "\n    {}", string(chunk)));
        p.text.push_str(")\n");
    }
    for (name, contents) in &program.contents.custom_sections {
        put!(p.text, "  (@custom {} {})\n", string(name), string(contents));
    }
    p.text + ")\n"
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// A number in LEB128, and how many bits it was written with.
    fn leb128(&mut self) -> (i64, u32) {
        let mut number = 0;
        let mut bits = 0;
        loop {
            let byte = self.byte();
            number |= i64::from(byte & 0x7F) << bits;
            bits += 7;
            if byte < 0x80 {
                return (number, bits);
            }
        }
    }

    fn number(&mut self) -> usize {
        self.leb128().0 as usize
    }
}

impl Printer {
    fn body(&mut self, code: &mut Reader) {
        for _ in 0..code.number() {
            let count = code.number();
            let ty = TYPES[usize::from(0x7F - code.byte())];
            put!(self.text, "\n    (local{})", format!(" {}", type_name(ty)).repeat(count));
        }
        let mut depth = 0;
        // The last byte is the `end` that the closing parenthesis stands for.
        while code.0.len() > 1 {
            let first = u16::from(code.byte());
            let (row, ty) = self.rows[&if first >= 0xFC { first << 8 | code.number() as u16 } else { first }];
            depth -= usize::from(matches!(row.opcode, W::End | W::Catch));
            put!(self.text, "\n{:1$}{2}", "", 4 + 2 * depth.min(MAX_INDENT), row.mnemonic(ty));
            depth += usize::from(matches!(row.kind, Kind::Scope | Kind::Try | Kind::Catch));
            self.immediates(code, row, ty);
        }
        self.text.push_str(")\n");
    }

    fn immediates(&mut self, code: &mut Reader, row: &Row, ty: Ty) {
        match row.kind {
            Kind::Pure | Kind::Effect | Kind::Header => {}
            Kind::Constant if !ty.is_vector() && ty.is_float() => {
                let bits = (0..ty.bytes()).fold(0, |bits, place| bits | i64::from(code.byte()) << (8 * place));
                put!(self.text, " {}", constant(ty, bits));
            }
            Kind::Constant if !ty.is_vector() => {
                let (number, bits) = code.leb128();
                put!(self.text, " {}", constant(ty, sign_extend(number, bits)));
            }
            Kind::Constant | Kind::Shuffle => {
                put!(self.text, " {}", vector_immediate(row.kind, [(); 16].map(|()| code.byte())));
            }
            Kind::Load(_) | Kind::Store(_) => {
                let align = code.number() as u32;
                let offset = code.number();
                (offset != 0).then(|| put!(self.text, " offset={offset}"));
                (align != row.size_log2(ty)).then(|| put!(self.text, " align={}", 1 << align));
            }
            Kind::Memory(count) => (0..count).for_each(|_| _ = code.byte()),
            Kind::Scope => _ = code.byte(),
            Kind::Try => put!(self.text, " (type {})", code.number()),
            Kind::Local | Kind::Branch | Kind::Lane | Kind::Catch => put!(self.text, " {}", code.number()),
            Kind::Table => (0..=code.number()).for_each(|_| put!(self.text, " {}", code.number())),
            Kind::Global => put!(self.text, " {}", self.globals[code.number()]),
            Kind::Call => put!(self.text, " {}", self.functions[code.number()]),
            Kind::IndirectCall => put!(self.text, " (type {})", [code.number(), code.number()][0]),
        }
    }
}
