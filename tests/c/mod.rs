//! The C front end. Each file in `programs` must print the `.out` file beside it, which clang's build of it wrote.

use crate::support::targets::{TARGETS, Target};
use crate::support::{self, assert_none};
use lowerdeck::{Command, Message, Options, Trace};
use std::collections::BTreeSet;
use std::fs;

fn options() -> Options {
    let mut options = Options::default();
    options.filename = "main.c".into();
    options
}

fn words(message: &Message) -> String {
    format!("{} {}", message.text, message.notes.join(" "))
}

#[test]
fn programs_print_what_clangs_do() {
    let mut failures = Vec::new();
    for toolchain in TARGETS.iter().filter_map(Target::toolchain) {
        for path in support::files(&support::root().join("c/programs"), &["c"]) {
            for level in ["-O0", "-O2"] {
                let object = toolchain.target.compile(fs::read(&path).unwrap(), &["-xc", level, "-c"]).unwrap();
                let run = toolchain.link_and_run(&[toolchain.scratch.write("main.o", object)]);
                if run.failure.is_some() || run.stdout != fs::read_to_string(path.with_extension("out")).unwrap() {
                    failures.push(format!("{} {} {level}:\n{}", path.display(), toolchain.target.name, run.stdout));
                }
            }
        }
    }
    assert_none(&failures);
}

#[test]
fn every_built_in_header_compiles_for_every_target() {
    let folder = support::root().join("../core/src/c/include");
    let headers = support::files(&folder, &["h"]).into_iter().filter(|path| !path.ends_with("prelude.h"));
    let source: String =
        headers.map(|path| format!("#include <{}>\n", path.strip_prefix(&folder).unwrap().display())).collect();
    for target in TARGETS.iter() {
        for standard in ["-std=gnu89", "-std=c17", "-std=c23"] {
            target.compile(&source, &["-xc", standard]).unwrap();
        }
    }
}

/// The body of `main`, which starts on line 3; whether it is an error; the line to blame; and what must be said.
const MISTAKES: &[(&str, bool, u32, &str)] = &[
    ("int a = 1\nreturn a;", true, 3, "expected `;`"),
    ("int count = 0;\nreturn cuont;", true, 4, "did you mean `count`?"),
    ("struct { int x; } *p = 0;\nreturn p.x;", true, 4, "use `->`"),
    ("return strlen(\"a\");", true, 3, "#include <string.h>"),
    ("bool done;\ndone = 1;", true, 3, "#include <stdbool.h>"),
    ("puts(“hi”);", true, 3, "typographic quote"),
    ("#define HALF(x) x / half\nreturn HALF(4);", true, 4, "in the macro `HALF`, which is defined at line 3"),
    ("int n = 2;\ngoto in;\nint a[n];\nin:;", true, 4, "variable-length array"),
    ("_Complex double z;", true, 3, "`_Complex` is not supported"),
    ("printf(\"%d\", 1.5);", false, 3, "`%f`"),
    ("int n;\nscanf(\"%d\", n);", false, 4, "put `&` before it"),
    ("int a = 1;\nif (a = 2) return 1;", false, 4, "write `==`"),
    ("int a = 1;\na == 2;", false, 4, "is not used"),
    ("}\nint f(int a) {\nif (a) return 1;", false, 6, "without returning a value"),
];

#[test]
fn each_mistake_gets_one_message_on_its_line() {
    for &(body, is_error, line, said) in MISTAKES {
        let verdict = lowerdeck::verify(format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}\n"), &options());
        let [message] = &(if is_error { verdict.errors } else { verdict.warnings })[..] else { panic!("{body}") };
        assert_eq!(message.location.as_ref().unwrap().line, line, "{body}");
        assert!(words(message).contains(said), "{body}: {}", words(message));
    }
}

#[test]
fn what_is_past_a_limit_is_refused_and_long_chains_are_not() {
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    let refused = [
        format!("int x = {}1;", "(".repeat(100_000)),
        format!("void f(void) {}", "{".repeat(100_000)),
        format!("int {}p;", "*".repeat(100_000)),
        format!("#if {}1\n#endif", "!".repeat(100_000)),
        format!("{doubling}M39"),
        "#include \"self.h\"".to_owned(),
    ];
    let chains = format!(
        "int f(int x) {{ if (x) return 0; {} return x{} {}; }}",
        "else if (x == 1) x++;".repeat(3000),
        " + x".repeat(3000),
        "&& x".repeat(3000)
    );
    let check = move || {
        let mut options = options();
        options.headers = vec![("self.h".into(), b"#include \"self.h\"".to_vec())];
        for source in refused {
            assert_eq!(lowerdeck::verify(&source, &options).errors[0].id, "limit", "{}", &source[..16]);
        }
        assert_eq!(lowerdeck::verify(chains, &options).errors, []);
    };
    // As much stack as the command has.
    std::thread::Builder::new().stack_size(8 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = "#define A 1 + \\\n 2\n// one\nint f(void) {\n return A;\n}\n";
    let compile = |source: &[u8]| lowerdeck::compile(source, &options()).unwrap().bytes;
    let latin = [b"/* caf\xE9 */", clean.as_bytes()].concat();
    let forms = [clean.replace('\n', "\r\n"), clean.replace('\n', "\r"), format!("\u{FEFF}{clean}")];
    for form in forms.iter().map(String::as_bytes).chain([&latin[..]]) {
        assert_eq!(compile(form), compile(clean.as_bytes()));
    }
}

#[test]
fn inputs_are_linked_and_keep_their_own_statics() {
    let link = |other: (&str, &str)| {
        let mut command = Command::parse(["-O0", "-S", "-emit-llvm", "a.c", other.0]).unwrap();
        command.link(other.0.into(), other.1.into());
        command.run(b"static int n = 1; int g(void); int f(void) { return n + g(); }", &|| 0)
    };
    let linked = link(("b.ll", "@n = global i32 2\ndefine i32 @g() {\n  %v = load i32, ptr @n\n  ret i32 %v\n}"));
    let text = String::from_utf8(linked.files[0].1.clone()).unwrap();
    for wanted in ["@n.1 = internal global i32 1", "@n = global i32 2", "define i32 @g()"] {
        assert!(text.contains(wanted), "{text}");
    }
    let clash = link(("b.c", "\nint f(void) { return 0; }")).report;
    assert!(clash.starts_with("b.c:2:5: error: `f` is defined in two inputs"), "{clash}");
    assert!(link(("b.ll", "\n\n@x = oops")).report.starts_with("b.ll:3:"));
}

fn traced() -> Trace {
    let source = "#define TWO 2\nstruct s { char c; int i; };\nint f(struct s *p) {\n// twice\n  return p->c * TWO;\n}";
    let mut options = options();
    options.opt_level = 0;
    lowerdeck::trace(source, &options)
}

#[test]
fn the_steps_of_c_give_its_lines_and_every_rule_fires() {
    let trace = traced();
    let stages = &trace.stages[..5];
    let ids: Vec<&str> = stages.iter().map(|stage| stage.id).collect();
    assert_eq!(ids, ["c-source", "c-expand", "c-tree", "c-layout", "parse"]);
    for [before, stage] in stages.array_windows() {
        let mut lines: BTreeSet<u32> = before.lines.iter().map(|line| line.id).collect();
        for step in &stage.steps {
            assert!(step.removed.iter().all(|line| lines.remove(&line.id)), "{}", step.explanation);
            lines.extend(step.added.iter().map(|line| line.id));
        }
        assert_eq!(lines, stage.lines.iter().map(|line| line.id).collect(), "{}", stage.id);
    }
    let steps = || stages.iter().flat_map(|stage| &stage.steps);
    let rules = lowerdeck::rules().into_iter().map(|rule| rule.id).filter(|id| id.starts_with("c."));
    assert_eq!(steps().map(|step| step.rule).collect::<BTreeSet<_>>(), rules.collect());
    assert!(steps().any(|step| step.explanation.contains("3 bytes of padding")));
}

#[test]
fn an_instruction_leads_back_to_its_expression() {
    let trace = traced();
    let product = trace.stages[4].lines.iter().find(|line| line.text.contains("mul nsw")).unwrap();
    let place = &product.locations[0];
    assert_eq!((&*place.file, place.line, place.column, place.length), ("main.c", 5, 10, Some(10)));
    let node = trace.stages[2].lines.iter().find(|line| line.id == product.parents[0]).unwrap();
    assert!(node.text.ends_with("* : int"), "{}", node.text);
}

#[test]
fn line_tables_lead_back_from_printed_ir() {
    let command = Command::parse(["-O0", "-g", "-S", "-emit-llvm", "a.c"]).unwrap();
    let ir = command.run(b"int f(int a) {\n\n  return a * a;\n}", &|| 0).files.remove(0).1;
    let trace = lowerdeck::trace(ir, &Options::default());
    let product = trace.stages.last().unwrap().lines.iter().find(|line| line.text.contains("imul")).unwrap();
    assert!(product.locations.iter().any(|place| (&*place.file, place.line, place.column) == ("a.c", 3, 12)));
}

#[test]
fn both_halves_of_a_wide_member_cross_a_call() {
    let source = b"union u { __int128 wide; int narrow[3]; }; void f(union u value) {}";
    let ir = Command::parse(["-O0", "-S", "-emit-llvm", "a.c"]).unwrap().run(source, &|| 0).files.remove(0).1;
    assert!(String::from_utf8(ir).unwrap().contains("@f(i64 %value.part, i64 %value.part.2)"));
}

#[test]
fn a_gnu_inline_copy_stays_local_after_a_plain_prototype() {
    let source = "int one(void);
        extern inline __attribute__((gnu_inline)) int one(void) { return 1; }
        int two(void) { return one() + one(); }";
    let text = String::from_utf8(TARGETS[0].compile(source, &["-xc", "-O0"]).unwrap()).unwrap();
    assert!(text.contains(".globl\ttwo") && !text.contains(".globl\tone"), "{text}");
}
