//! Says which rule of the calling convention put each argument and result where it is.

use super::{ARGUMENTS, Plan, RESULT};
use crate::machine::{Assignment, Context, Location, Passing, Piece, Signature};
use crate::mir::{G, Reg};
use crate::prelude::*;
use crate::trace::wording::{counted, paragraph, quoted, series};
use crate::trace::{explain, routine};

/// How many arguments get a sentence of their own.
const MAX_REMARKS: usize = 3;

/// One argument or result, as a sentence calls it, with its pieces and where they go.
struct Passed<'a> {
    name: String,
    pieces: &'a [Piece],
    locations: &'a [Location],
}

fn passed<'a>(pieces: &'a [Piece], assignment: &'a Assignment, names: impl Iterator<Item = String>) -> Vec<Passed<'a>> {
    let mut locations = &assignment.locations[..];
    let group = |(pieces, name): (&'a [Piece], String)| {
        Some(Passed { name, pieces, locations: locations.split_off(..pieces.len())? })
    };
    pieces.chunk_by(|_, next| !next.starts_param()).zip(names).filter_map(group).collect()
}

fn place(cx: &Context, location: Location) -> Option<String> {
    Some(match location {
        Location::Reg(register) => cx.mention(register.reg()),
        Location::Upper(register) => format!("the upper half of {}", cx.mention(register.reg())),
        Location::Split(registers, _) => series(registers.iter().map(|register| cx.mention(register.reg()))),
        Location::Stack(offset) => format!("the stack arguments at offset {offset}"),
        Location::Words(low, high) => format!("{} and {}", cx.mention(low.reg()), place(cx, high.into())?),
        Location::Copied(0, address) => format!("a copy whose address is in {}", place(cx, address.into())?),
        Location::Pushed(..) | Location::Operand | Location::Copied(..) => return None,
    })
}

impl Passed<'_> {
    fn places(&self, cx: &Context) -> String {
        let is_spelt_out = |(index, own): &(usize, &Location)| *index == 0 || !matches!(own, Location::Stack(_));
        series(self.locations.iter().enumerate().filter(is_spelt_out).filter_map(|(_, &own)| place(cx, own)))
    }

    /// What sets it apart from a value that fills one register.
    fn remark(&self) -> String {
        let Self { name, pieces, locations } = self;
        let Piece { declared, ty, param, .. } = pieces[0];
        let is_on_stack = locations.iter().any(|location| matches!(location, Location::Stack(_)));
        match param.by_value {
            Some((size, _)) => {
                format!("{name} is passed by value, so the callee has its own copy of its {size} bytes.")
            }
            None if param.register.is_some() => format!("Swift keeps a register for {name} alone."),
            None if matches!(locations[0], Location::Copied(..)) => {
                format!("{name} is too wide for this convention's registers, so it stays in memory.")
            }
            None if matches!(pieces[0].passing, Passing::Promoted(_)) => {
                format!("{name} is a narrow float for `...`, so it is converted to a double.")
            }
            None if is_on_stack && param.is_unnamed => String::new(),
            None if is_on_stack && pieces[0].stored.bits() < ty.bits() && declared.is_int() => {
                format!("No register is left for {name}, which takes only its own size on the stack.")
            }
            None if is_on_stack => format!("No register is left that could take all of {name}."),
            None if pieces.len() > 1 && declared.is_int() => {
                format!("An {declared} is {}, of which the lowest goes first.", counted(pieces.len(), "word"))
            }
            None if !declared.is_int() || declared == ty => String::new(),
            None => match param.extension {
                G::ZExt => {
                    format!("{name} is `zeroext`, so it travels with zeroes above its {} bits.", declared.bits())
                }
                G::SExt => format!("{name} is `signext`, so it travels with its sign extended to {} bits.", ty.bits()),
                _ => format!("Only the low {} bits of {name} count.", declared.bits()),
            },
        }
    }
}

/// The clauses for the classes of value among `all`.
fn rules(name: &str, clauses: [&str; 2], all: &[Passed]) -> String {
    let has_class = |class: usize| {
        all.iter().any(|own| own.pieces[0].param.by_value.is_none() && usize::from(!own.pieces[0].ty.is_int()) == class)
    };
    let mut quoted: Vec<&str> = (0..2).filter(|&class| has_class(class)).map(|class| clauses[class]).collect();
    quoted.dedup();
    if quoted.is_empty() { String::new() } else { format!("{name} {}.", quoted.join(", and ")) }
}

fn result_address(cx: &Context, signature: &Signature, plan: &Plan, address: &Passed) -> String {
    let wording = &cx.abi_of(signature).info().wording;
    let (rule, name) = match plan.has_hidden_pointer {
        true => ("The result is more than can be returned directly".to_owned(), String::new()),
        false => (format!("{} {}", wording.name, wording.large_results), format!(", {},", address.name)),
    };
    let places = address.places(cx);
    if places.is_empty() {
        return format!("{rule}, so the caller passes an address for the result{name} ahead of the arguments.");
    }
    let others = cx.abi_of(signature).assign_arguments(signature, &plan.pieces[1..]).locations;
    let effect = match others.contains(&address.locations[0]) {
        true => ", which moves the other arguments up",
        false => "",
    };
    format!("{rule}, so the caller passes an address for the result{name} in {places}{effect}.")
}

/// `verb` is what an argument does in its place.
fn arguments(cx: &Context, signature: &Signature, plan: &Plan, names: Vec<String>, verb: &str) -> String {
    let wording = &cx.abi_of(signature).info().wording;
    let hidden = plan.has_hidden_pointer.then(String::new);
    let mut all = passed(&plan.pieces, &plan.arguments, hidden.into_iter().chain(names));
    let has_address = all.first().is_some_and(|first| first.pieces[0].param.is_sret);
    let address = has_address.then(|| result_address(cx, signature, plan, &all.remove(0)));
    let placed = all.iter().map(|own| (&own.name, own.places(cx))).filter(|(_, places)| !places.is_empty());
    let placed = list(placed.enumerate().map(|(index, (name, places))| match index {
        0 => format!("{name} {verb} in {places}"),
        _ => format!("{name} in {places}"),
    }));
    let sentences = [
        address.unwrap_or_else(|| rules(wording.name, wording.arguments, &all)),
        if signature.is_variadic { format!("{} {}.", wording.name, wording.variadic) } else { String::new() },
        if placed.is_empty() { placed } else { format!("Here {placed}.") },
    ];
    let mut remarks: Vec<String> = all.iter().map(Passed::remark).filter(|remark| !remark.is_empty()).collect();
    remarks.dedup();
    paragraph(sentences.into_iter().chain(remarks.into_iter().take(MAX_REMARKS)))
}

#[cold]
pub fn explain_entry(cx: &mut Context, signature: &Signature, plan: &Plan, names: &[String]) {
    match arguments(cx, signature, plan, names.iter().map(quoted).collect(), "arrives") {
        sentence if sentence.is_empty() => routine!(cx, ARGUMENTS, "The function takes no arguments."),
        sentence => explain!(cx, ARGUMENTS, "{sentence}"),
    }
}

/// Names the registers' worth that each parameter arrives in, where that is not the parameter itself.
#[cold]
pub fn name_parts(cx: &Context, plan: &Plan, names: &[String], parts: &[Reg]) {
    let hidden = plan.has_hidden_pointer.then(|| "%result".to_owned());
    let mut parts = parts.iter().copied();
    for (pieces, name) in plan.pieces.chunk_by(|_, next| !next.starts_param()).zip(hidden.iter().chain(names)) {
        for (index, (piece, part)) in pieces.iter().zip(&mut parts).enumerate() {
            match pieces.len() {
                1 if hidden.as_ref().is_some_and(|own| core::ptr::eq(own, name)) => {
                    cx.func.names.derive_as(part, name, "address")
                }
                1 if piece.ty == piece.declared => {}
                1 => cx.func.names.derive_as(part, name, "passed"),
                count => cx.func.names.derive_part(part, name, index, count),
            }
        }
    }
}

#[cold]
pub fn explain_call(cx: &mut Context, signature: &Signature, plan: &Plan, values: &[Reg]) {
    let passing = arguments(cx, signature, plan, values.iter().map(|&value| cx.mention(value)).collect(), "goes");
    let results = series(plan.results.locations.iter().filter_map(|&location| place(cx, location)));
    let results = if results.is_empty() { results } else { format!("The result comes back in {results}.") };
    match paragraph([passing, results]) {
        sentence if sentence.is_empty() => routine!(cx, ARGUMENTS, "The call passes nothing."),
        sentence => explain!(cx, ARGUMENTS, "{sentence}"),
    }
}

/// `is_address` says that the one value is where the result has been put.
#[cold]
pub fn explain_return(cx: &mut Context, signature: &Signature, plan: &Plan, values: &[Reg], is_address: bool) {
    let wording = &cx.abi_of(signature).info().wording;
    let all = passed(&plan.result_pieces, &plan.results, values.iter().map(|&value| cx.mention(value)));
    let remarks = paragraph(all.iter().take(MAX_REMARKS).map(Passed::remark));
    match all.first().map(|first| first.places(cx)) {
        None => {}
        Some(places) if is_address => {
            explain!(
                cx,
                RESULT,
                "{} also wants the result's address back in {places}, for the caller to use.",
                wording.name
            )
        }
        Some(places) if places.is_empty() && remarks.is_empty() => {
            routine!(cx, RESULT, "{}", rules(wording.name, wording.results, &all))
        }
        Some(_) => explain!(cx, RESULT, "{}", paragraph([rules(wording.name, wording.results, &all), remarks])),
    }
}
