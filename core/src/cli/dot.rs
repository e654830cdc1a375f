//! Selection DAGs in Graphviz's language: one drawing, with a box for each stage of each block of each function.

use crate::prelude::*;
use crate::trace::{DagNode, Stage};

/// Text inside a quoted label, in which a record's punctuation must stay text.
fn escaped(text: &str) -> String {
    let is_special = |letter: char| "\"\\{}|<>".contains(letter);
    let shown = |letter: char| {
        is_special(letter).then_some('\\').into_iter().chain([if letter.is_control() { ' ' } else { letter }])
    };
    text.chars().flat_map(shown).collect::<String>().replace('&', "&amp;")
}

pub fn graphs(traced: &[(String, Vec<Stage>)]) -> String {
    let mut out = "digraph dags {\n  rankdir=BT;\n  node [shape=Mrecord, fontname=monospace];\n".to_owned();
    let stages = traced.iter().flat_map(|(function, stages)| stages.iter().map(move |stage| (function, stage)));
    let blocks = stages.flat_map(|(function, stage)| {
        stage
            .dag
            .as_deref()
            .unwrap_or_default()
            .chunk_by(|a, b| a.block == b.block)
            .map(move |nodes| (function, stage.id, nodes))
    });
    for (graph, (function, stage, nodes)) in blocks.enumerate() {
        put!(
            out,
            "  subgraph cluster{graph} {{\n    label=\"@{} {} after {stage}\";\n",
            escaped(function),
            nodes[0].block
        );
        nodes.iter().for_each(|own| node(graph, own, &mut out));
        out.push_str("  }\n");
    }
    out + "}\n"
}

fn node(graph: usize, node: &DagNode, mut out: &mut String) {
    let inputs: Vec<String> = (0..node.inputs.len()).map(|port| format!("<i{port}>{port}")).collect();
    let results: Vec<String> = node.results.iter().enumerate().map(|(port, ty)| format!("<o{port}>{ty}")).collect();
    let place = node.order.map_or(String::new(), |order| format!(" #{order}"));
    let title = format!("t{}{place}: {}", node.id, escaped(&node.label));
    let row = |cells: Vec<String>| (!cells.is_empty()).then(|| format!("{{{}}}", cells.join("|")));
    let rows: Vec<String> = [row(inputs), Some(title), row(results)].into_iter().flatten().collect();
    put!(out, "    g{graph}t{} [label=\"{{{}}}\"];\n", node.id, rows.join("|"));
    for (port, input) in node.inputs.iter().enumerate() {
        let style = if input.chain { " [style=dashed, color=blue]" } else { "" };
        put!(out, "    g{graph}t{}:i{port} -> g{graph}t{}:o{}{style};\n", node.id, input.node, input.port);
    }
}
