//! Where each value lives over the allocated code, for the trace.

use super::Location;
use super::check::Stay;
use super::problem::Problem;
use super::registers::each;
use crate::machine::Context;
use crate::prelude::*;
use crate::trace::{Allocation, LiveRange, Register};

const CLASS_NAMES: [&str; 3] = ["general", "float", "vector"];

/// `lines` has the first line of each step, and then the number of lines.
pub fn chart(cx: &Context, problem: &Problem, stays: &[Stay], lines: &[u32]) -> Allocation {
    // A step may have become several lines, or none. It writes in its last.
    let position = |at: usize| match at % 2 {
        0 => 2 * lines[at / 2],
        _ => 2 * lines[at / 2 + 1] - u32::from(lines[at / 2 + 1] > lines[at / 2]),
    };
    let register = |stay: &Stay| if let Location::Register(register) = stay.location { Some(register) } else { None };
    let mut spans: Vec<_> =
        stays.iter().map(|stay| (stay.value, register(stay), position(stay.from), position(stay.to))).collect();
    spans.retain(|span| span.2 < span.3);
    spans.order_by(|&span| span);
    spans.dedup_by(|next, last| {
        let continues = (next.0, next.1) == (last.0, last.1) && next.2 <= last.3;
        last.3 = if continues { next.3.max(last.3) } else { last.3 };
        continues
    });
    spans.order_by_pair(|span| (problem.values[span.0].name.as_u32(), span.2));
    let name = |register| cx.isa.register_name(problem.file.physical(register)).to_owned();
    let class = |class: u8| CLASS_NAMES[usize::from(class)].to_owned();
    let ranges = spans.into_iter().map(|(value, register, from, to)| {
        let data = &problem.values[value];
        LiveRange {
            value: cx.func.names.of(data.name),
            class: class(data.class),
            register: register.map(name),
            from,
            to,
        }
    });
    let registers = each(problem.file.all_choices())
        .map(|own| Register { name: name(own), class: class(problem.file.physical(own).class()) });
    Allocation { registers: registers.collect(), ranges: ranges.collect() }
}
