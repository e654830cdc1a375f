//! Output grows in step with the input, for shapes where it could grow with its square.

use crate::support::targets::TARGETS;

/// `size` must less than quintuple when `count` quadruples.
fn assert_linear(count: usize, size: impl Fn(usize) -> usize) {
    let [small, large] = [count, 4 * count].map(size);
    assert!(large < 5 * small, "four times the input took {small} to {large}");
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

#[test]
fn code_for_many_setjmp_calls() {
    assert_linear(100, |count| {
        let calls = lines(count, |n| format!("%r{n} = call i32 @setjmp(ptr %p) returns_twice"));
        let uses = lines(count, |n| format!("store volatile i32 %r{n}, ptr %p"));
        let source = format!("declare i32 @setjmp(ptr)\ndefine void @f(ptr %p) {{\n{calls}{uses}ret void\n}}");
        TARGETS[0].compile(source, &["-filetype=obj"]).unwrap().len()
    });
}

/// Copying the aggregate at each link would take this past the limit on a function's growth.
#[test]
fn a_long_chain_of_insertions() {
    let links = lines(4000, |n| format!("%a{} = insertvalue [4000 x i8] %a{n}, i8 {}, {n}", n + 1, n % 100));
    let source = format!(
        "define i8 @f() {{\n%a0 = freeze [4000 x i8] poison\n{links}%x = extractvalue [4000 x i8] %a4000, 3977\n\
         ret i8 %x\n}}"
    );
    let text = String::from_utf8(TARGETS[0].compile(source, &["-O0"]).unwrap()).unwrap();
    assert!(text.contains("$77"), "{text}");
}

#[test]
fn the_trace_of_many_phis() {
    assert_linear(100, |count| {
        let phis = lines(count, |n| format!("%v{n} = phi i32 [ {n}, %entry ], [ %v{}, %loop ]", (n + 1) % count));
        let uses = lines(count, |n| format!("store volatile i32 %v{n}, ptr %p"));
        let source =
            format!("define void @f(ptr %p) {{\nentry:\nbr label %loop\nloop:\n{phis}{uses}br label %loop\n}}");
        let trace = lowerdeck::trace(source, &TARGETS[0].options(&[]));
        assert_eq!(trace.errors, []);
        let lines = trace.stages.iter().flat_map(|stage| &stage.lines);
        lines.map(|line| line.source_lines.len() + line.parents.len()).sum()
    });
}
