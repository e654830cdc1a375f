//! Inline assembly, once its registers are final: fills in its templates, and assembles them among the other code.

use super::listing;
use crate::machine::assembler::{Assembler, Bound, Dialect, Inline};
use crate::machine::{Context, Encoded, RegisterIsa};
use crate::mir::{Assembly, Binding, Block, Function, G, InstRef, PReg};
use crate::prelude::*;
use crate::trace::Field;
use crate::trace::wording::{counted, series};

struct Renderer<'r> {
    cx: &'r Context,
    dialect: &'static Dialect,
    inst: InstRef<'r>,
    assembly: &'r Assembly,
}

impl Renderer<'_> {
    fn register(&self, index: usize) -> Option<PReg> {
        self.inst.operands.get(index)?.reg()?.physical()
    }

    fn operand(&self, number: usize, modifier: Option<char>, is_intel: bool) -> Option<String> {
        let bound = match (self.assembly.bindings.get(number)?, modifier) {
            (Binding::Verbatim(text), _) | (Binding::Immediate(text), Some('c' | 'l')) => return Some(text.clone()),
            (Binding::Immediate(text), Some('n')) => return Some(text.parse::<i64>().ok()?.wrapping_neg().to_string()),
            (&Binding::Label(index), _) => {
                return Some(self.cx.block_label(self.inst.operands[index].block()?).to_string());
            }
            (&Binding::Register(index, _), Some('a')) => {
                return (self.dialect.spell)(Bound::Memory(self.register(index)?), None, is_intel);
            }
            (&Binding::Register(index, ty), _) => Bound::Register(self.register(index)?, ty),
            (&Binding::Named(register, ty), _) => Bound::Register(register, ty),
            (&Binding::Pair(low, high), _) => Bound::Pair(self.register(low)?, self.register(high)?),
            (&Binding::Memory(index), _) => Bound::Memory(self.register(index)?),
            (Binding::Near(symbol), _) => Bound::Near(symbol),
            (Binding::Immediate(text), _) => Bound::Immediate(text),
        };
        (self.dialect.spell)(bound, modifier, is_intel)
    }

    /// What stands between `${` and `}`.
    fn reference(&self, inside: &str, is_intel: bool) -> Option<String> {
        let (number, modifier) = inside.split_once(':').unwrap_or((inside, ""));
        match (number, modifier) {
            ("", "uid") => Some(format!("{}0{:06}", self.cx.func.symbol.index(), Function::assembly_index(self.inst)?)),
            ("", "comment") => self.dialect.comments.first().map(|&mark| mark.to_owned()),
            ("", "private") => Some(self.cx.unit.private_prefix().to_owned()),
            _ if modifier.len() > 1 => None,
            _ => self.operand(number.parse().ok()?, modifier.chars().next(), is_intel),
        }
    }

    /// `$(a$|b$)` is `a` in the usual syntax, and `b` in Intel's.
    fn render(&self, mut template: &str, is_intel: bool, out: &mut String) -> Result {
        let mut variant = None;
        while !template.is_empty() {
            let (plain, rest) = template.split_once('$').unwrap_or((template, ""));
            let is_shown = variant.is_none_or(|variant| variant == usize::from(is_intel));
            let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
            let length =
                if rest.starts_with('{') { rest.find('}').map_or(rest.len(), |end| end + 1) } else { digits.max(1) };
            let escape;
            (escape, template) = rest.split_at(rest.ceil_char_boundary(length));
            out.push_str(if is_shown { plain } else { "" });
            match escape {
                "(" => variant = Some(0),
                "|" => variant = variant.map(|variant| variant + 1),
                ")" => variant = None,
                _ if !is_shown => {}
                "$" | "" => out.push_str(escape),
                _ => out.push_str(&self.reference(escape.trim_matches(['{', '}']), is_intel).ok_or_else(|| {
                    let text = format!(
                        "`${escape}` names no operand of this assembly, or has a modifier that does not suit it"
                    );
                    Diagnostic::new(Code::Invalid, text).at(self.inst.origin)
                })?),
            }
        }
        Ok(())
    }

    fn text(&self) -> Result<String> {
        let Assembly { before, template, after, is_intel, .. } = self.assembly;
        let [usual, intel] = if *is_intel { self.dialect.syntaxes } else { [""; 2] };
        let mut text = String::new();
        self.render(before, false, &mut text)?;
        text.push_str(intel);
        self.render(template, *is_intel, &mut text)?;
        text.extend(["\n", usual]);
        self.render(after, false, &mut text)?;
        Ok(text)
    }
}

/// Gives each statement its length, with `relax` to lengthen the branches around it. `None` if there is no statement.
pub fn assemble(
    cx: &mut Context,
    machine: &dyn RegisterIsa,
    lengths: &mut [u32],
    relax: &mut dyn FnMut(&mut Context, &mut [u32]) -> Result,
) -> Result<Option<Inline>> {
    if cx.func.assemblies.is_empty() {
        return relax(cx, lengths).map(|()| None);
    }
    let mut targets = HashSet::default();
    for index in 0..lengths.len() {
        let inst = cx.func.code.get(index);
        let Some(number) = Function::assembly_index(inst) else { continue };
        targets.extend(inst.blocks());
        let renderer = Renderer { cx, dialect: machine.dialect(), inst, assembly: &cx.func.assemblies[number] };
        cx.func.assemblies[number].text = Some(renderer.text()?);
    }
    let mut assembler = Assembler::new(cx, true)?;
    loop {
        assembler.start_pass()?;
        pass(&mut assembler, machine, &targets, lengths);
        let assumed = lengths.to_vec();
        relax(assembler.cx, lengths)?;
        if assembler.is_settled() && assumed == lengths {
            return assembler.finish().map(Some);
        }
    }
}

fn pass(assembler: &mut Assembler, machine: &dyn RegisterIsa, targets: &HashSet<Block>, lengths: &mut [u32]) {
    let mut offset = 0;
    for (block, range) in assembler.cx.func.code.blocks().collect::<Vec<_>>() {
        if targets.contains(&block) {
            assembler.skip_to(offset);
            assembler.mark(&assembler.cx.block_label(block).to_string());
        }
        for index in range {
            let inst = assembler.cx.func.code.get(index);
            let position = assembler.cx.recorder.position(inst.origin.into());
            if let Some(text) = assembler.cx.func.assembly(inst).and_then(|assembly| assembly.text.clone()) {
                assembler.skip_to(offset);
                assembler.add(&text, position, &|error, at| error.at(position).quoting(&text, at));
                lengths[index] = assembler.leave_sections() - offset;
            } else if let Some(rule) = listing::directive(machine, inst) {
                assembler.note_rule(rule);
            }
            offset += lengths[index];
        }
    }
}

/// Appends the bytes of the statement at this index.
pub fn copy(inline: &Inline, index: usize, out: &mut Encoded) {
    let span = out.span(index);
    let bits = 8 * span.start as u32..8 * span.end as u32;
    out.bytes.extend_from_slice(&inline.image.bytes[span]);
    if let Some(fields) = out.fields.last_mut() {
        let own = inline.fields.iter().filter(|field| bits.contains(&field.offset));
        fields.extend(own.map(|field| Field { offset: field.offset - bits.start, ..field.clone() }));
    }
}

/// Takes over all else that the statements have put in the function.
pub fn adopt(inline: Option<Inline>, out: &mut Encoded) {
    let image = inline.map(|inline| inline.image).unwrap_or_default();
    out.align = image.placement.align;
    out.inner_labels = image.labels;
    out.inner_rules = image.procedures.into_iter().flat_map(|own| own.rules).collect();
    if !image.relocations.is_empty() {
        out.relocations.extend(image.relocations);
        out.relocations.order_by(|relocation| relocation.offset);
    }
}

#[cold]
pub fn explanation(cx: &Context, inst: InstRef, bytes: usize) -> String {
    debug_assert!(inst.op == G::Assembly);
    let operands = cx.func.assembly(inst).zip(cx.isa.with_registers()).map(|(assembly, machine)| {
        let renderer = Renderer { cx, dialect: machine.dialect(), inst, assembly };
        let operand =
            |number| Some(format!("`{}` for operand {number}", renderer.operand(number, None, assembly.is_intel)?));
        series((0..assembly.bindings.len()).filter_map(operand))
    });
    let size = counted(bytes, "byte");
    match operands.filter(|operands| !operands.is_empty()) {
        Some(operands) => format!("With {operands}, the template is assembled to {size}."),
        None => format!("The template has no operands, and is assembled to {size}."),
    }
}
