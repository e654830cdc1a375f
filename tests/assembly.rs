//! The assembler: it reads back what the compiler prints, and blames the right place. `programs/inline-assembly.c`
//! runs statements with operands.

use crate::support::targets::{TARGETS, Target, named, targets_of};
use crate::support::tools::{Scratch, find, must};
use crate::support::{assert_none, filetests, words};
use object::{File, Object, ObjectSection, SectionKind};
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

fn code_and_data(object: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let file = File::parse(object).unwrap();
    let is_own =
        |kind| matches!(kind, SectionKind::Text | SectionKind::Data | SectionKind::ReadOnlyData | SectionKind::Tls);
    let filled = file
        .sections()
        .filter(|section| is_own(section.kind()) && section.name() != Ok(".eh_frame") && section.size() > 0);
    filled.map(|section| (section.name().unwrap().to_owned(), section.data().unwrap().to_vec())).collect()
}

/// The assembler works out some distances that the compiler leaves to the linker.
fn linked(object: &[u8]) -> Option<Vec<u8>> {
    let scratch = Scratch::create();
    let output = scratch.path("linked");
    let flags = ["--unresolved-symbols=ignore-all", "--noinhibit-exec", "--no-relax", "-Ttext=0x100000", "-o"];
    must(Command::new(find("ld.lld")?).arg(scratch.write("file.o", object)).args(flags).arg(&output));
    Some(fs::read(output).unwrap())
}

fn as_module(assembly: &[u8]) -> String {
    let escaped = |line: &str| line.replace('\\', "\\5C").replace('"', "\\22");
    str::from_utf8(assembly).unwrap().lines().map(|line| format!("module asm \"{}\"\n", escaped(line))).collect()
}

/// Nothing if the target does not take the source, and otherwise whether its assembly gives the same bytes.
fn round_trip(target: &Target, source: &str, flags: &[&str]) -> Option<Result<(), String>> {
    let compile = |source: &str, kind| target.compile(source, &[flags, &[kind]].concat());
    let direct = compile(source, "-filetype=obj").ok()?;
    let printed = compile(source, "-filetype=asm").ok()?;
    // The assembler takes no exception table of Arm's, and shortens the few x86 jumps that the linker fills in.
    let text = str::from_utf8(&printed).unwrap();
    let is_linked_jump = |line: &str| line.starts_with("\tj") && line.contains("\t.L") && !line.contains(".LBB");
    if text.contains(".handlerdata") || target.name == "x86_64" && text.lines().any(is_linked_jump) {
        return None;
    }
    Some(match compile(&as_module(&printed), "-filetype=obj") {
        Ok(read) if code_and_data(&read) == code_and_data(&direct) => Ok(()),
        Ok(read) if linked(&read).as_deref().map(code_and_data) == linked(&direct).as_deref().map(code_and_data) => {
            Ok(())
        }
        Ok(_) => Err("the bytes differ".to_owned()),
        Err(error) => Err(format!("{:.300}", error.to_string())),
    })
}

#[test]
fn the_assembly_of_each_file_test_gives_the_same_bytes() {
    let mut failures = Vec::new();
    let mut count = 0;
    for test in filetests::all() {
        let flags = words(&test.text, "flags");
        let is_for_other_system = flags.iter().any(|flag| flag.starts_with("-mtriple"));
        for target in targets_of(&test.text).into_iter().filter(|own| own.name != "wasm32" && !is_for_other_system) {
            let Some(outcome) = round_trip(target, &test.text, &flags) else { continue };
            failures.extend(outcome.err().map(|why| format!("{} on {}: {why}", test.name, target.name)));
            count += 1;
        }
    }
    assert_none(&failures);
    assert!(count > 500, "only {count} were compared");
}

#[test]
fn an_unknown_instruction_is_blamed_in_its_template() {
    let source = "define void @f() {\n  call void asm \"nop; frobnicate\", \"\"()\n  ret void\n}";
    for target in TARGETS.iter().filter(|target| target.name != "wasm32") {
        let error = target.compile(source, &["-filetype=obj"]).unwrap_err();
        let place = error.errors[0].location.as_ref().unwrap();
        assert!(error.errors[0].text.contains("frobnicate"), "{error}");
        assert_eq!((place.line, place.column), (2, 23), "{}", target.name);
    }
}

#[test]
fn directives_give_the_bytes_that_they_describe() {
    let cases: [(&str, &[u8]); 6] = [
        (".byte 1, 2 + 3 * 4, -1", &[1, 14, 255]),
        (".rept 2\n.short 0x102\n.endr", &[2, 1, 2, 1]),
        (".macro pair a, b=7\n.byte \\a, \\b\n.endm\npair 5", &[5, 7]),
        (".if 1 > 2\n.byte 1\n.else\n.asciz \"a\\n\"\n.endif", b"a\n\0"),
        ("1: .byte 2f - 1b\n.balign 4, 9\n2:", &[4, 9, 9, 9]),
        (".uleb128 300", &[0xAC, 2]),
    ];
    for (text, wanted) in cases {
        let module = as_module(format!(".data\n{text}").as_bytes());
        let object = named("x86_64").compile(module, &["-filetype=obj"]).unwrap();
        assert_eq!(code_and_data(&object)[".data"], wanted, "{text}");
    }
}

#[test]
fn an_address_may_count_from_the_next_instruction() {
    let module = as_module(b"leaq (%rip), %rax\nmovl -7(%rip), %r9d");
    let object = named("x86_64").compile(module, &["-filetype=obj"]).unwrap();
    assert_eq!(code_and_data(&object)[".text"], *b"\x48\x8D\x05\0\0\0\0\x44\x8B\x0D\xF9\xFF\xFF\xFF");
}

#[test]
fn text_that_would_never_end_is_refused() {
    for text in [".macro again\nagain\n.endm\nagain", ".rept 1000000000\n.rept 1000000000\n.text\n.endr\n.endr"] {
        let error = named("x86_64").compile(as_module(text.as_bytes()), &["-filetype=obj"]).unwrap_err();
        assert!(error.errors[0].location.is_some(), "{error}");
    }
}
