//! A trace on its way to JavaScript. It is large, so it crosses as JSON, each line only once, and each stage is freed
//! as soon as it is written. `readTrace` in `js/operations.ts` puts it together again.

use lowerdeck::{Line, Stage, Trace};
use serde::Serialize;
use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;
use wasm_bindgen::UnwrapThrowExt;

#[derive(Serialize)]
#[serde(untagged)]
enum PackedLine<'a> {
    New(&'a Line),
    /// The id of a line that is just as the stage before had it.
    Same(u32),
}

#[derive(Serialize)]
struct PackedStage<'a> {
    /// Without any lines.
    stage: Stage,
    lines: Vec<PackedLine<'a>>,
    /// The lines that one step makes and a later one takes away.
    interim: Vec<Arc<Line>>,
    /// For each step, the ids of the lines that it removed and added.
    changes: Vec<[Vec<u32>; 2]>,
}

/// The trace without its stages, and then each of them.
pub fn texts(mut trace: Trace) -> Vec<String> {
    let stages = take(&mut trace.stages);
    let mut texts = vec![json(&trace)];
    let mut previous: Vec<Arc<Line>> = Vec::new();
    for mut stage in stages {
        let last: BTreeSet<u32> = stage.lines.iter().map(|line| line.id).collect();
        let added = stage.steps.iter().flat_map(|step| &step.added);
        let interim = added.filter(|line| !last.contains(&line.id)).cloned().collect();
        let ids = |lines: &mut Vec<Arc<Line>>| take(lines).iter().map(|line| line.id).collect();
        let changes = stage.steps.iter_mut().map(|step| [&mut step.removed, &mut step.added].map(ids)).collect();
        let own = take(&mut stage.lines);
        let sent: BTreeSet<*const Line> = previous.iter().map(Arc::as_ptr).collect();
        let lines = own.iter().map(|line| match sent.contains(&Arc::as_ptr(line)) {
            true => PackedLine::Same(line.id),
            false => PackedLine::New(line),
        });
        texts.push(json(&PackedStage { stage, lines: lines.collect(), interim, changes }));
        previous = own;
    }
    texts
}

fn json(value: &impl Serialize) -> String {
    let mut text = serde_json::to_string(value).unwrap_throw();
    text.shrink_to_fit();
    text
}
