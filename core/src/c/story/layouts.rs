//! The structs and unions that a function uses, member by member, with their padding.

use super::nodes::{Node, Subject};
use super::{PLACE, Teller, step};
use crate::c::count_of;
use crate::c::layout::Field;
use crate::c::tree::StmtKind;
use crate::c::types::Ty;
use crate::prelude::*;
use crate::trace::{Line, Stage, Step};
use alloc::sync::Arc;

fn bytes(count: u64) -> String {
    count_of(count as usize, "byte")
}

impl Teller<'_> {
    pub(super) fn layouts(&mut self, tree: &Stage, nodes: &[Node]) -> Stage {
        let unit = self.unit;
        let mut stage = Stage { id: "c-layout", title: "Layout", lines: tree.lines.clone(), ..Stage::default() };
        let mut seen = HashSet::default();
        for node in nodes {
            let ty = match node.subject {
                Subject::Expr(id) => unit[id].ty,
                Subject::Parameter(local) => unit.locals[local].ty,
                Subject::Stmt(id) if let StmtKind::Declare(local, _) = unit.stmts[id].kind => unit.locals[local].ty,
                _ => continue,
            };
            let ty = unit.types.innermost(ty).bare();
            if seen.insert(ty) {
                self.add_record(ty, &mut stage);
            }
        }
        stage
    }

    fn add_record(&mut self, ty: Ty, stage: &mut Stage) -> Option<()> {
        let unit = self.unit;
        let (record, layout) = unit.types.record(ty).zip(unit.types.layout(ty))?;
        let name = unit.show(ty);
        let heading = Arc::new(Line { block: name.clone(), ..self.line(name.clone(), record.position, None) });
        let sentence = format!("This function uses `{name}`, so each of its members needs an offset.");
        stage.lines.push(heading.clone());
        stage.steps.push(Step { routine: true, ..step(&PLACE, sentence, Vec::new(), vec![heading.clone()]) });
        let mut add = |rows: Vec<(u64, String)>, position: u32, sentence: String| {
            let row = |(offset, text)| {
                Arc::new(Line { block: name.clone(), ..self.line(format!("{offset:>4}  {text}"), position, None) })
            };
            let lines: Vec<Arc<Line>> = rows.into_iter().map(row).collect();
            stage.lines.extend(lines.iter().cloned());
            stage.steps.push(Step { at: heading.id, ..step(&PLACE, sentence, Vec::new(), lines) });
        };
        let mut end = 0;
        for field in &layout.fields {
            let Field { mut offset, bits, align, .. } = *field;
            let own_name = field.name.map(|name| unit.names.text(name)).unwrap_or_default();
            let declared = unit.types.declare(field.ty, &own_name, &unit.names);
            let mut size = unit.types.size(field.ty).unwrap_or(0);
            let mut text = format!("{declared}, {}", bytes(size));
            if let Some(bits) = bits {
                offset += u64::from(bits.shift / 8);
                size = u64::from((bits.shift % 8 + bits.width).div_ceil(8));
                text = format!("{declared} : {}, from bit {}", bits.width, bits.shift % 8);
            }
            let gap = offset.saturating_sub(end);
            let sentence = match (bits, gap) {
                _ if record.is_union => {
                    format!("In a union `{declared}` starts at 0 like every other member, so they overlap.")
                }
                (Some(_), 0) => {
                    format!("`{declared}` is a bit-field, so it takes the next free bits that its type allows.")
                }
                (Some(_), _) => {
                    format!("`{declared}` must start a new unit of its type, which leaves {} unused.", bytes(gap))
                }
                (None, 0) => format!(
                    "`{declared}` needs a multiple of {}, and the next free offset, {offset}, is one.",
                    align.bytes()
                ),
                (None, _) => format!(
                    "`{declared}` needs a multiple of {}, and {end} is not one. So it gets {} of padding before it.",
                    align.bytes(),
                    bytes(gap)
                ),
            };
            let padding = (gap > 0).then(|| (end, format!("padding, {}", bytes(gap))));
            add(padding.into_iter().chain([(offset, text)]).collect(), field.position, sentence);
            end = end.max(offset + size);
        }
        let (size, align) = (layout.size, layout.align.bytes());
        let gap = size.saturating_sub(end);
        let padding = (gap > 0).then(|| (end, format!("padding, {}", bytes(gap))));
        let outcome =
            if gap > 0 { format!("{end} is rounded up to {size}") } else { format!("{size} needs no rounding") };
        let sentence = format!(
            "In an array each `{name}` must be aligned to {align} too, so its size is a multiple of that: {outcome}."
        );
        add(
            padding.into_iter().chain([(size, format!("end, aligned to {align}"))]).collect(),
            record.position,
            sentence,
        );
        Some(())
    }
}
