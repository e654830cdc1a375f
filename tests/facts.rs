//! What a trace records besides text must agree with that text, over every file test that compiles.

use crate::api::check_traces;
use crate::support::targets::TARGETS;
use lowerdeck::{Line, LiveRange, Options, Stage, Trace};

fn traced(source: &str, flags: &[&str]) -> Trace {
    let mut options = Options::default();
    options.apply_flags(flags).unwrap();
    lowerdeck::trace(source, &options)
}

fn stage<'t>(trace: &'t Trace, id: &str) -> &'t Stage {
    trace.stages.iter().find(|stage| stage.id == id).unwrap()
}

fn graph_fault(stage: &Stage) -> Option<String> {
    let is_block = |name: &String| stage.blocks.iter().any(|block| block.name == *name);
    let named = stage.lines.iter().map(|line| &line.block).filter(|name| !name.is_empty() && stage.id != "c-layout");
    let stray = named
        .chain(stage.blocks.iter().flat_map(|block| &block.edges).map(|edge| &edge.to))
        .find(|name| !is_block(name));
    stray.map(|name| format!("{} has no block {name}", stage.id))
}

fn line_fault(line: &Line) -> Option<String> {
    let mut names = line.facts.defs.iter().map(|value| &value.name).chain(&line.facts.uses);
    let units: Vec<u16> = line.text.encode_utf16().collect();
    let is_stray = |&[start, end]: &[u32; 2]| {
        let part = units.get(start as usize..end as usize).map(String::from_utf16_lossy);
        part.is_none_or(|part| part.is_empty() || part.starts_with([' ', ',']) || part.contains('\n'))
    };
    let has_stray_span = line.fields.iter().flatten().flat_map(|field| &field.span).any(is_stray);
    let has_nameless_relocation = line.facts.relocations.iter().any(|relocation| relocation.kind.is_empty());
    (has_stray_span || has_nameless_relocation || names.any(|name| !line.text.contains(name)))
        .then(|| format!("{line:?}"))
}

fn allocation_fault(stage: &Stage) -> Option<String> {
    let mut ranges: Vec<&LiveRange> = stage.allocation.as_ref()?.ranges.iter().collect();
    ranges.sort_by_key(|range| (&range.register, range.from));
    let outside = ranges.iter().find(|range| range.from >= range.to || range.to as usize > 2 * stage.lines.len());
    let clash = ranges.array_windows().find(|[a, b]| a.register.is_some() && a.register == b.register && a.to > b.from);
    outside.map(|range| format!("{range:?}")).or(clash.map(|pair| format!("{pair:?}")))
}

fn frame_fault(stage: &Stage) -> Option<String> {
    let areas = stage.frame.as_ref()?;
    let is_tiled = areas.array_windows().all(|[above, below]| below.offset + below.size == above.offset);
    (!is_tiled || areas.last().is_some_and(|lowest| lowest.offset > 0)).then(|| format!("{areas:?}"))
}

#[test]
fn recorded_facts_are_consistent() {
    check_traces(|trace, _| {
        trace.stages.iter().find_map(|stage| {
            let fault = graph_fault(stage).or_else(|| stage.lines.iter().find_map(|line| line_fault(line)));
            fault.or_else(|| allocation_fault(stage)).or_else(|| frame_fault(stage))
        })
    });
}

#[test]
fn a_loop_and_its_cases_are_marked_in_every_stage() {
    let source = "declare void @g(i32)
        define void @f(ptr %p) {
        entry: br label %loop
        loop: %x = load volatile i32, ptr %p
              switch i32 %x, label %done [i32 10, label %a  i32 11, label %b  i32 12, label %a  i32 13, label %b  i32 99, label %a]
        a: call void @g(i32 1)  br label %loop
        b: call void @g(i32 2)  br label %loop
        done: ret void }";
    for target in TARGETS {
        let flags = target.flags();
        let trace = traced(source, &flags.iter().map(String::as_str).chain(["-O0"]).collect::<Vec<_>>());
        for stage in &trace.stages {
            let has_back_edge = stage.blocks.iter().flat_map(|block| &block.edges).any(|edge| edge.is_back);
            assert!(has_back_edge && stage.blocks[0].loop_depth == 0, "{} {}", target.name, stage.id);
        }
        let labels: Vec<_> = trace.stages[0].blocks[1].edges.iter().map(|edge| edge.label.as_str()).collect();
        assert_eq!(labels, ["default", "10, 12, 99", "11, 13"]);
    }
    let trace = traced(source, &["-disable-rule=switch.bits"]);
    let clusters = stage(&trace, "irtranslator").steps.iter().flat_map(|step| &step.clusters);
    assert_eq!(
        clusters.map(|cluster| (cluster.method, cluster.cases.len())).collect::<Vec<_>>(),
        [("table", 4), ("compare", 1)]
    );
}

#[test]
fn fields_point_at_their_own_operand() {
    let trace = traced("define i64 @f(i64 %a, i64 %b) { %r = sub i64 %a, %b  ret i64 %r }", &["-march=aarch64"]);
    let line = stage(&trace, "emit").lines.iter().find(|line| line.text == "sub x0, x0, x1").unwrap();
    let span = |name| line.fields.iter().flatten().find(|field| field.name == name).unwrap().span;
    assert_eq!([span("Rd"), span("Rn"), span("Rm")], [Some([4, 6]), Some([8, 10]), Some([12, 14])]);
}

#[test]
fn errors_offer_their_fix() {
    let fix = |source| traced(source, &[]).errors[0].fix.clone().map(|fix| (fix.kind, fix.text));
    let undeclared = "define void @f() { call i32 (ptr, ...) @printf(ptr null, i32 1)  ret void }";
    assert_eq!(fix(undeclared), Some(("declaration", "declare i32 @printf(ptr, ...)".to_owned())));
    let checksum = "define i32 @f(i32 %x) { %r = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 %x)  ret i32 %r }";
    assert_eq!(fix(checksum).map(|fix| fix.0), Some("feature"));
}

#[test]
fn an_alloca_in_a_loop_is_suspect() {
    let source = "define void @f() {\n br label %l\nl:\n %p = alloca i32\n br label %l\n}";
    let warnings = lowerdeck::verify(source, &Options::default()).warnings;
    assert_eq!(
        warnings.iter().map(|warning| (warning.id, warning.location.as_ref().unwrap().line)).collect::<Vec<_>>(),
        [("suspect", 4)]
    );
}
