//! Colours values with locals by one linear scan: two share a local if their intervals in the code are apart.

use super::instructions::{Kind, TYPES, W, column};
use super::row;
use super::stackify::Item;
use crate::machine::Context;
use crate::mir::{FrameBase, Function, InstRef, Operand, Reg, Sequence};
use crate::prelude::*;
use crate::trace::wording::counted;
use crate::trace::{Allocation, LiveRange, Register, explain, routine, rules};
use alloc::collections::{BTreeMap, BinaryHeap};
use core::cmp::Reverse;

rules! {
    required COLOUR = "wasm.locals",
        "Values that cannot stay on the stack get locals, shared where their lives do not overlap.";
}

/// Engines refuse functions with more.
const MAX_LOCALS: u32 = 50_000;

pub struct Locals {
    /// For each value: the column of its type, or [`PARAMETER`]; and its number among those.
    colours: Vec<(u8, u32)>,
    counts: [u32; TYPES.len() + 1],
    values: usize,
    ends: Vec<usize>,
}

const PARAMETER: u8 = TYPES.len() as u8;
const UNCOLOURED: (u8, u32) = (u8::MAX, 0);

/// For each value, the last item at which it is alive. One that comes from before a loop lives to the loop's end.
fn ends(code: &Sequence, items: &[Item], values: usize) -> Vec<usize> {
    let mut loop_ends = HashMap::default();
    let mut scopes = Vec::new();
    for (place, item) in items.iter().enumerate() {
        let &Item::Run(index) = item else { continue };
        let inst = &code.insts[index];
        if row(inst).kind == Kind::Scope {
            scopes.push(W::Loop.is(inst).then_some(place));
        } else if W::End.is(inst) {
            loop_ends.extend(scopes.pop().flatten().map(|start| (start, place)));
        }
    }
    let mut starts = vec![usize::MAX; values];
    let mut ends = vec![0; values];
    let mut loops = Vec::<(usize, usize)>::new();
    code.get(0).results().for_each(|parameter| starts[parameter.index()] = 0);
    for (place, &item) in items.iter().enumerate() {
        match item {
            Item::Get(_, value) | Item::Set(_, value) | Item::Tee(_, value) => {
                let start = starts[value.index()].min(place);
                let entered = loops.get(loops.partition_point(|span| span.0 < start));
                starts[value.index()] = start;
                ends[value.index()] = ends[value.index()].max(entered.map_or(place, |span| span.1));
            }
            Item::Run(index) if W::Loop.is(&code.insts[index]) => loops.push((place, loop_ends[&place])),
            _ => _ = loops.pop_if(|span| span.1 == place),
        }
    }
    ends
}

impl Locals {
    pub fn assign(func: &Function, code: &Sequence, items: &[Item]) -> Self {
        let mut ends = ends(code, items, func.values.len());
        // At `-O0` the frame's address keeps its local, where a debugger looks for it.
        if let Some(FrameBase::Value(base)) = func.frame.base {
            ends[func.resolve(base).index()] = items.len() - 1;
        }
        let mut locals =
            Self { colours: vec![UNCOLOURED; ends.len()], counts: Default::default(), values: 0, ends: Vec::new() };
        let mut alive = BinaryHeap::new();
        let mut free = [const { Vec::new() }; TYPES.len()];
        for parameter in code.get(0).results() {
            locals.colours[parameter.index()] = locals.fresh(PARAMETER);
            alive.push(Reverse((ends[parameter.index()], parameter)));
        }
        for (place, &item) in items.iter().enumerate() {
            let (Item::Get(_, value) | Item::Set(_, value) | Item::Tee(_, value)) = item else { continue };
            if locals.colours[value.index()] != UNCOLOURED {
                continue;
            }
            while let Some(&Reverse((_, dead))) = alive.peek().filter(|first| first.0.0 < place) {
                free[column(func.ty(dead))].push(locals.colours[dead.index()]);
                alive.pop();
            }
            let column = column(func.ty(value));
            locals.colours[value.index()] = free[column].pop().unwrap_or_else(|| locals.fresh(column as u8));
            locals.values += 1;
            alive.push(Reverse((ends[value.index()], value)));
        }
        Self { ends, ..locals }
    }

    /// For the trace. `lines` has the line that each item became.
    #[cold]
    pub fn allocation(&self, func: &Function, header: InstRef, items: &[Item], mut lines: Vec<u32>) -> Allocation {
        // An item that cancels the one before takes that one's line away.
        (1..lines.len()).rev().for_each(|item| lines[item - 1] = lines[item - 1].min(lines[item]));
        let mentions = items.iter().zip(&lines).filter_map(|(&item, &line)| match item {
            Item::Get(_, value) | Item::Set(_, value) | Item::Tee(_, value) => Some((value, line)),
            _ => None,
        });
        let mut firsts: Vec<(Reg, u32)> = header.results().map(|parameter| (parameter, 0)).chain(mentions).collect();
        firsts.order_by(|first| first.0);
        firsts.dedup_by_key(|first| first.0);
        let local =
            |value| Register { name: format!("local {}", self.number(value)), class: func.ty(value).to_string() };
        let range = |&(value, first): &(Reg, u32)| {
            let Register { name, class } = local(value);
            let last = lines[self.ends[value.index()]];
            let from = 2 * first + 1;
            let to = 2 * last + 1;
            LiveRange { value: func.names.of(value), class, register: Some(name), from, to }
        };
        let ranges = firsts.iter().map(range).filter(|range| range.from < range.to).collect();
        firsts.order_by(|first| self.number(first.0));
        firsts.dedup_by_key(|first| self.number(first.0));
        Allocation { registers: firsts.iter().map(|first| local(first.0)).collect(), ranges }
    }

    /// For a debugger. A local that several variables take in turn is named after the first few.
    #[cold]
    pub fn names(&self, func: &Function) -> Vec<(u32, String)> {
        const MOST: usize = 4;
        let mut names = BTreeMap::<u32, Vec<String>>::new();
        for value in func.values.keys().filter(|value| self.colours[value.index()] != UNCOLOURED) {
            let Some(name) = func.names.known(value) else { continue };
            // What follows a dot tells the versions of one variable apart.
            let name = name[1..].split('.').next().unwrap_or_default().to_owned();
            let held = names.entry(self.number(value)).or_default();
            if !name.is_empty() && held.len() < MOST && !held.contains(&name) {
                held.push(name);
            }
        }
        names.into_iter().filter(|(_, held)| !held.is_empty()).map(|(local, held)| (local, held.join("/"))).collect()
    }

    pub fn frame_base(&self, func: &Function) -> Option<FrameBase> {
        let FrameBase::Value(base) = func.frame.base? else { return None };
        let base = func.resolve(base);
        (self.colours[base.index()] != UNCOLOURED).then(|| FrameBase::Local(self.number(base)))
    }

    fn fresh(&mut self, group: u8) -> (u8, u32) {
        self.counts[usize::from(group)] += 1;
        (group, self.counts[usize::from(group)] - 1)
    }

    pub fn of(&self, value: Reg) -> Operand {
        Operand::Imm(self.number(value).into())
    }

    /// Parameters come first, and then the other locals by type.
    fn number(&self, value: Reg) -> u32 {
        let (group, number) = self.colours[value.index()];
        let before = match group {
            PARAMETER => 0,
            _ => self.counts[usize::from(PARAMETER)] + self.counts[..usize::from(group)].iter().sum::<u32>(),
        };
        before + number
    }

    /// Appends the function's header: its type, and how many locals it has of each of [`TYPES`].
    pub fn declare(&self, cx: &mut Context, header: InstRef) -> Result {
        let total: u32 = self.counts.iter().sum();
        ensure!(total <= MAX_LOCALS, Limit, cx.origin, "a wasm function is limited to {MAX_LOCALS} locals");
        let added = total - self.counts[usize::from(PARAMETER)];
        match self.values {
            0 => routine!(cx, COLOUR, "All but the parameters stay on the stack, so no more locals are declared."),
            values => explain!(
                cx,
                COLOUR,
                "{} cannot stay on the stack. A local is used again once its value is dead, a parameter's too, so that \
                 takes {}.",
                counted(values, "value"),
                counted(added, "more local")
            ),
        }
        let counts = self.counts[..TYPES.len()].iter().map(|&count| Operand::Imm(count.into()));
        cx.push(header.inst, &header.inputs().iter().copied().chain(counts).collect::<SmallVec<[Operand; 6]>>());
        Ok(())
    }
}
