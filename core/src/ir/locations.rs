//! Where `!dbg` attachments point, for traces and source maps.

use super::{Body, LocalName, Module, NodeRef, Op};
use crate::diagnostic::Place;
use crate::prelude::*;

/// How many scopes are searched for one that names a file.
const MAX_SCOPES: usize = 16;

fn place_of(module: &mut Module, location: NodeRef) -> Option<Place> {
    let location = module.node(location)?;
    let number = |field| u32::try_from(module.number(location, field)?).ok().filter(|&number| number > 0);
    // Line 0 stands for code of no line.
    let line = number("line")?;
    let column = number("column").unwrap_or(1);
    let mut scope = location;
    for _ in 0..MAX_SCOPES {
        scope = module.link(scope, "scope")?;
        if let Some(file) = module.link(scope, "file") {
            let file = String::from_utf8_lossy(&module.text_of(file, "filename")?).into();
            return Some(Place { file, line, column, length: None, position: 0 });
        }
    }
    None
}

/// The position of each instruction that has a `!dbg`, and where that points.
pub fn debug_places(module: &mut Module, body: &Body) -> Vec<(u32, Place)> {
    let place = |inst| {
        let location = module.attached(body.attachments(inst), b"dbg").pop()?;
        Some((body[inst].origin.into(), place_of(module, location)?))
    };
    body.insts.keys().filter_map(place).collect()
}

/// Names each value and slot after the variable that a debug record says it holds, and removes the records.
pub fn name_after_variables(module: &mut Module, body: &mut Body) {
    for record in body.insts.keys().filter(|&inst| body[inst].op == Op::DebugRecord).collect::<Vec<_>>() {
        if let Some((inst, variable)) = module.recorded(body.operands(record))
            && let Some(name) = module.text_of(variable, "name")
        {
            body.insts[inst].name = Some(LocalName::Named(module.names.intern(&name)));
        }
        body.remove(record);
    }
    // Unoptimised code stores each parameter in its variable's slot, and says nothing of the parameter itself.
    for store in body.insts_of(body.order[0]).filter(|&inst| body[inst].op == Op::Store).collect::<Vec<_>>() {
        let [Some(value), Some(slot)] = [0, 1].map(|index| body.operands(store)[index].inst()) else { continue };
        let is_unnamed = !matches!(body[value].name, Some(LocalName::Named(_)));
        if body[value].block.is_none() && is_unnamed && body[slot].op == Op::Alloca {
            body.insts[value].name = body[slot].name;
        }
    }
}
