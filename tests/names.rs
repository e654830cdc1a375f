//! Symbol names that an assembler could take for registers, numbers, directives or further statements.

use crate::support::targets::TARGETS;
use crate::support::tools;
use std::process::Command;

const NAMES: &[&str] = &[
    "a b",
    "a;b",
    "a#b",
    "a//b",
    "a,b",
    "a:b",
    "a+1",
    "1st",
    "a@b",
    "$a",
    "%rax",
    "(a)",
    "a\"b",
    "a\\b",
    "é",
    "rax",
    "x0",
    "r0",
    "sp",
    "W1",
    "v0.4s",
    "byte",
    "offset",
    "a\n.byte 1",
];

fn module(name: &str) -> String {
    let name: String = name.bytes().map(|byte| format!("\\{byte:02X}")).collect();
    format!(
        "define i32 @\"{name}\"() {{\n  ret i32 1\n}}\n@pointer = global ptr @\"{name}\"\n\
         define ptr @user() {{\n  call i32 @\"{name}\"()\n  ret ptr @\"{name}\"\n}}\n\
         define i32 @jumper() {{\n  %r = tail call i32 @\"{name}\"()\n  ret i32 %r\n}}\n"
    )
}

#[test]
fn odd_names_stay_names() {
    let (Some(symbols), Some(wat2wasm)) = (tools::find("llvm-nm"), tools::find("wat2wasm")) else { return };
    let mut failures = Vec::new();
    for toolchain in TARGETS.iter().filter_map(|target| target.toolchain()) {
        let target = toolchain.target;
        let assembled = toolchain.scratch.path("assembled");
        for name in NAMES {
            let text = match target.compile(module(name), &[]) {
                Ok(text) => toolchain.scratch.write("names.s", text),
                Err(error) if error.errors[0].id == "unsupported" && name.contains('\n') => continue,
                Err(error) => panic!("{error}"),
            };
            let is_text_module = target.name == "wasm32";
            let mut assembler = if is_text_module { Command::new(&wat2wasm) } else { toolchain.clang() };
            assembler.args((!is_text_module).then_some("-c")).arg(text).arg("-o").arg(&assembled);
            let listing = |file| tools::must(Command::new(&symbols).args(["--extern-only", "-j"]).arg(file));
            let is_kept = assembler.output().unwrap().status.success()
                && if is_text_module {
                    let export = [&[name.len() as u8], name.as_bytes(), &[0]].concat();
                    std::fs::read(&assembled).unwrap().windows(export.len()).any(|bytes| bytes == export)
                } else {
                    let object = target.compile(module(name), &["-filetype=obj"]).unwrap();
                    listing(assembled.clone()) == listing(toolchain.scratch.write("direct.o", object))
                };
            failures.extend((!is_kept).then(|| format!("{}: {name:?}", target.name)));
        }
    }
    crate::support::assert_none(&failures);
}
