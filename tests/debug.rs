//! DWARF, read back with `llvm-dwarfdump`.

use crate::support;
use crate::support::targets::{TARGETS, Target};
use crate::support::tools::{Scratch, find, must};
use object::{File, Object, ObjectSection};
use std::fs;
use std::process::Command;

const SOURCE: &str = "struct point { int x; unsigned flag : 3; };
struct point origin;
int scale(struct point *p, int factor) {
  int product = p->x * factor;
  return product + origin.flag;
}";

fn dump(object: &[u8], flag: &str) -> Option<String> {
    let scratch = Scratch::create();
    Some(must(Command::new(find("llvm-dwarfdump")?).arg(flag).arg(scratch.write("file.o", object))))
}

/// The source with debug info, through our front end and through clang's.
fn objects(target: &'static Target, level: &str) -> Vec<Vec<u8>> {
    let mut objects = vec![target.compile(SOURCE, &["-xc", "-g", level, "-c"]).unwrap()];
    if let Some(toolchain) = target.toolchain() {
        let file = toolchain.scratch.write("main.c", SOURCE);
        let module = must(toolchain.clang().args(["-g", level, "-S", "-emit-llvm", "-o", "-"]).arg(file));
        objects.push(target.compile(module, &[level, "-c"]).unwrap());
    }
    objects
}

#[test]
fn each_statement_has_its_line() {
    for target in TARGETS {
        for object in ["-O0", "-O2"].into_iter().flat_map(|level| objects(target, level)) {
            let Some(table) = dump(&object, "--debug-line") else { return };
            let rows = table.lines().filter(|row| row.starts_with("0x0"));
            let lines: Vec<_> = rows.filter_map(|row| row.split_whitespace().nth(1)).collect();
            assert!(lines.contains(&"4") && lines.contains(&"5"), "{}: {table}", target.name);
            assert!(dump(&object, "--verify").unwrap().contains("No errors"));
        }
    }
}

#[test]
fn variables_have_types_and_places_without_optimisation() {
    for target in TARGETS {
        for object in objects(target, "-O0") {
            let Some(text) = dump(&object, "--debug-info") else { return };
            let entry = |name: &str| text.split("\n\n").find(|entry| entry.contains(&format!("(\"{name}\")"))).unwrap();
            assert!(entry("origin").contains("DW_OP_addr"), "{text}");
            assert!(entry("flag").contains("DW_AT_bit_size"), "{text}");
            for name in ["factor", "product"] {
                assert!(entry(name).contains("DW_AT_location") && entry(name).contains("\"int\""), "{text}");
            }
        }
    }
}

#[test]
fn debug_info_changes_no_code() {
    let code =
        |object: Vec<u8>| File::parse(&object[..]).unwrap().section_by_name(".text").unwrap().data().unwrap().to_vec();
    for path in support::files(&support::root().join("c/programs"), &["c"]) {
        let source = fs::read(&path).unwrap();
        for target in TARGETS.iter().filter(|target| target.name != "wasm32") {
            for level in ["-O0", "-O2"] {
                let plain = code(target.compile(&source, &["-xc", level, "-c"]).unwrap());
                let described = code(target.compile(&source, &["-xc", level, "-c", "-g"]).unwrap());
                assert!(plain == described, "{} on {} at {level}", path.display(), target.name);
            }
        }
    }
}
