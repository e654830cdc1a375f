//! The lines of a function after a stage, for the trace.

use super::{Pass, Work};
use crate::ir::print::{BodyPrinter, function_header};
use crate::mir::verify::Form;
use crate::mir::{G, Origin};
use crate::object::AssemblyWriter;
use crate::prelude::*;
use crate::trace::Draft;

pub fn snapshot(work: &mut Work, pass: &'static Pass) {
    let drafts = if pass.gives == Form::Ir { ir_lines(work) } else { machine_lines(work, pass.gives) };
    let header = work.cx.recorder.position(work.header.into());
    let mut origins = work.cx.recorder.snapshot(pass.id, pass.title, pass.routine, drafts).into_iter();
    if pass.gives != Form::Ir {
        work.header = Origin::at(header);
        return work.cx.func.code.insts.iter_mut().zip(origins).for_each(|(inst, origin)| inst.origin = origin);
    }
    work.header = origins.next().unwrap_or_default();
    let insts: Vec<_> = work.body.order.iter().flat_map(|&block| work.body.insts_of(block)).collect();
    insts.into_iter().zip(origins).for_each(|(inst, origin)| work.body.insts[inst].origin = origin);
}

fn ir_lines(work: &Work) -> Vec<Draft> {
    let (body, printer) = (&work.body, BodyPrinter::new(&work.module, work.function, &work.body));
    let header = function_header(&work.module, work.function, Some(&printer)).to_string();
    let mut drafts =
        vec![Draft { origin: work.header, text: header.trim_end_matches(" {").to_owned(), ..Draft::default() }];
    for &block in &body.order {
        let label = printer.label(block);
        let line = |inst| Draft {
            origin: body[inst].origin,
            block: label.clone(),
            text: printer.instruction(inst).to_string(),
            encoding: None,
        };
        drafts.extend(body.insts_of(block).map(line));
    }
    drafts
}

fn machine_lines(work: &Work, form: Form) -> Vec<Draft> {
    let (cx, encoded, mut drafts) = (&work.cx, &work.encoded, Vec::new());
    for (block, range) in cx.func.code.blocks() {
        for index in range {
            let (inst, mut text) = (cx.func.code.get(index), String::new());
            match cx.target.machine().filter(|_| form >= Form::Final) {
                Some(machine) => AssemblyWriter::line(cx, machine, inst, &mut text),
                None if form >= Form::Final => text = cx.target.show_final(cx, inst),
                None => text = cx.show_inst(inst, form >= Form::Banked),
            }
            let has_bytes = form == Form::Encoded && inst.op == G::Machine;
            let encoding =
                has_bytes.then(|| (encoded.bytes[encoded.span(index)].to_vec(), encoded.fields[index].clone()));
            drafts.push(Draft {
                origin: inst.origin,
                block: block.to_string(),
                text: text.replace("\n\t", "\n").replace('\t', " "),
                encoding,
            });
        }
    }
    drafts
}
