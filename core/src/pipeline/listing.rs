//! The lines of a function after a stage, for the trace.

use super::{Pass, Work};
use crate::mir::verify::Form;
use crate::mir::{G, Origin};
use crate::object::AssemblyWriter;
use crate::prelude::*;
use crate::trace::Draft;

pub fn snapshot(work: &mut Work, pass: &'static Pass) {
    let drafts = machine_lines(work, pass.gives);
    work.front.header = Origin::at(work.cx.recorder.position(work.front.header.into()));
    let origins = work.cx.recorder.snapshot(pass.id, pass.title, pass.routine, drafts);
    work.cx.func.code.insts.iter_mut().zip(origins).for_each(|(inst, origin)| inst.origin = origin);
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
