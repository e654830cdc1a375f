//! What the selection DAG does that the translator does not, what it must leave alone, and how it is shown.

use crate::support::targets::TARGETS;
use lowerdeck::{Command, Trace};
use std::fmt::Write;

const PRESSURE: &str = include_str!("filetests/dag/pressure.ll");
const GRAPHS: &str = include_str!("filetests/dag/graphs.ll");

/// At `-O0` on x86-64: by the translator, and through the DAG.
fn both(source: &str) -> [Trace; 2] {
    ["-global-isel=1", "-global-isel=0"]
        .map(|selector| lowerdeck::trace(source, &TARGETS[0].options(&["-O0", selector])))
}

fn instructions(trace: &Trace) -> Vec<&str> {
    assert_eq!(trace.errors, []);
    trace.stages.last().unwrap().lines.iter().filter(|line| line.bytes.is_some()).map(|line| &*line.text).collect()
}

fn count(trace: &Trace, part: &str) -> usize {
    instructions(trace).iter().filter(|text| text.contains(part)).count()
}

#[test]
fn a_subexpression_is_shared() {
    let source = "define i32 @f(i32 %a, i32 %b) {
        %x = mul i32 %a, %b
        %y = mul i32 %a, %b
        %r = shl i32 %x, %y
        ret i32 %r
    }";
    assert_eq!(both(source).map(|trace| count(&trace, "imul")), [2, 1]);
}

#[test]
fn a_store_is_forwarded_past_its_neighbour() {
    let source = "define i32 @f(ptr %p, i32 %x) {
        %next = getelementptr i32, ptr %p, i32 1
        store i32 %x, ptr %p
        store i32 0, ptr %next
        %r = load i32, ptr %p
        ret i32 %r
    }";
    assert_eq!(both(source).map(|trace| count(&trace, "(%rdi), %")), [1, 0]);
}

#[test]
fn scheduling_avoids_a_spill() {
    let spills =
        |trace: Trace| trace.stages.iter().flat_map(|stage| &stage.steps).any(|step| step.rule == "regalloc.spill");
    assert_eq!(both(PRESSURE).map(spills), [true, false]);
}

#[test]
fn volatile_and_aliasing_accesses_keep_their_order_under_pressure() {
    let volatile = PRESSURE.replace("load", "load volatile");
    let aliasing = PRESSURE.replace("squares() {", "squares(ptr %p) {").replace("  %v", "  store i8 0, ptr %p\n  %v");
    for source in [volatile, aliasing] {
        let accesses = |trace: Trace| -> Vec<Vec<u32>> {
            let generic = trace.stages.iter().take_while(|stage| stage.id != "legalizer").last().unwrap();
            let accesses =
                generic.lines.iter().filter(|line| line.text.contains("G_LOAD") || line.text.contains("G_STORE"));
            accesses.map(|line| line.source_lines.clone()).collect()
        };
        let [translated, scheduled] = both(&source).map(accesses);
        assert!(translated.len() >= 18);
        assert_eq!(scheduled, translated);
    }
}

#[test]
fn each_stage_has_a_graph_whose_edges_lead_to_earlier_ports() {
    let [_, trace] = both(GRAPHS);
    let stages: Vec<_> = trace.stages.iter().filter(|stage| stage.dag.is_some()).collect();
    assert_eq!(stages.iter().map(|stage| stage.id).collect::<Vec<_>>(), ["dag-build", "dag-combine", "dag-schedule"]);
    for stage in stages {
        let nodes = stage.dag.as_ref().unwrap();
        for (place, node) in nodes.iter().enumerate() {
            let line = stage.lines.iter().find(|line| line.id == node.line).unwrap();
            assert_eq!(line.block, node.block);
            assert!(!node.label.starts_with("MUL") || line.text.contains("MUL"), "{node:?}");
            assert_eq!(
                node.order.is_some(),
                stage.id == "dag-schedule" && node.label.starts_with(&node.label[..2].to_uppercase())
            );
            for input in &node.inputs {
                let source = nodes[..place].iter().find(|source| source.id == input.node).unwrap();
                assert_eq!((&source.block, source.results[input.port as usize] == "ch"), (&node.block, input.chain));
            }
        }
    }
}

#[test]
fn graphviz_output_keeps_names_as_text() {
    let source = GRAPHS.replace("@first", r#"@"a\22|<b>""#);
    let outcome = Command::parse(["-global-isel=0", "-O0", "-dag-dot=dags.dot", "-filetype=null"])
        .unwrap()
        .run(source.as_bytes(), &|| 0);
    let [(path, text)] = &outcome.files[..] else { panic!("{}", outcome.report) };
    let text = String::from_utf8_lossy(text);
    assert_eq!((&**path, text.matches("subgraph").count()), ("dags.dot", 9));
    assert!(text.contains(r#"\"\|\<b\>"#) && text.contains("style=dashed"), "{text}");
    assert!(Command::parse(["-dag-dot=dags.dot"]).is_err());
}

#[test]
fn a_huge_block_needs_no_deep_stack() {
    let mut source = "define i32 @f(ptr %p, i32 %v0) {\n".to_owned();
    for n in 0..5000 {
        writeln!(source, "%a{n} = getelementptr i32, ptr %p, i32 {n}\n%l{n} = load i32, ptr %a{n}").unwrap();
    }
    (0..5000).for_each(|n| writeln!(source, "%v{} = xor i32 %v{n}, %l{n}", n + 1).unwrap());
    let compile = move || TARGETS[0].compile(source + "ret i32 %v5000\n}", &["-O0", "-global-isel=0"]);
    let assembly = std::thread::Builder::new().stack_size(256 << 10).spawn(compile).unwrap().join().unwrap().unwrap();
    assert!(!String::from_utf8(assembly).unwrap().contains("%rsp"), "nothing should be spilled");
}
