//! What an object file says besides its code, read back with LLVM's tools.

use crate::support::targets::named;
use crate::support::tools::{Scratch, find, must};
use std::process::Command;

/// What `tool` prints about a file, with each run of white space as one space.
fn listing(tool: &str, flags: &[&str], file: Vec<u8>) -> Option<String> {
    let scratch = Scratch::create();
    let printed = must(Command::new(find(tool)?).args(flags).arg(scratch.write("file.o", file)));
    Some(printed.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn object(name: &str, source: &str) -> Vec<u8> {
    named(name).compile(source, &["-filetype=obj"]).unwrap()
}

#[test]
fn the_gap_between_x86_functions_traps() {
    let source = "define void @a() { ret void }\ndefine void @b() { ret void }";
    let Some(code) = listing("llvm-objdump", &["-d"], object("x86_64", source)) else { return };
    assert_eq!(code.matches("int3").count(), 15, "{code}");
}

#[test]
fn an_object_that_retains_a_section_is_marked_as_gnu() {
    const OS_ABI: usize = 7;
    let plain = "@kept = internal constant i8 1\n";
    let retaining = format!("{plain}@llvm.used = appending global [1 x ptr] [ptr @kept]");
    assert_eq!(object("aarch64", plain)[OS_ABI], 0);
    assert_eq!(object("aarch64", &retaining)[OS_ABI], 3);
}

#[test]
fn a_wasm_object_keeps_its_sections_and_says_what_it_needs() {
    let source = r#"
        @entry = global i32 1, section "own.data.list"
        @llvm.used = appending global [1 x ptr] [ptr @entry]
        define i32 @read() "target-features"="+simd128" {
          %value = load atomic i32, ptr @entry seq_cst, align 4
          ret i32 %value
        }
        !wasm.custom_sections = !{!0, !1}
        !0 = !{!"note", !"A"}
        !1 = !{!"note", !"B"}"#;
    let Some(text) = listing("obj2yaml", &[], object("wasm32", source)) else { return };
    let wanted = [
        "Name: note Payload: '4142'",
        "Name: own.data.list Alignment: 2 Flags: [ RETAIN ]",
        "Prefix: USED Name: simd128",
        "Prefix: DISALLOWED Name: shared-mem",
    ];
    for part in wanted {
        assert!(text.contains(part), "`{part}` is not in {text}");
    }
    let unshared = listing("obj2yaml", &[], object("wasm32", "@entry = global i32 1")).unwrap();
    assert!(!unshared.contains("shared-mem"), "{unshared}");
}

#[test]
fn intel_syntax_keeps_names_that_it_reserves() {
    let Some(toolchain) = named("x86_64").toolchain() else { return };
    let names = ["rax", "AL", "r9d", "xmm3", "st", "offset", "Byte", "shl", "rip", "plain"];
    let mut source = String::from("@format = constant [4 x i8] c\"%d \\00\"\ndeclare i32 @printf(ptr, ...)\n");
    let mut main = String::from("define i32 @main() {\n");
    for (number, name) in names.iter().enumerate() {
        source += &format!("@{name} = dso_local global i32 {number}\n@to.{name} = global ptr @{name}\n");
        main += &format!("%{name} = load volatile i32, ptr @{name}\ncall void @or(i32 %{name})\n");
    }
    source += "define void @or(i32 %x) {\ncall i32 (ptr, ...) @printf(ptr @format, i32 %x)\nret void\n}\n";
    let text = toolchain.target.compile(source + &main + "ret i32 0\n}", &["-x86-asm-syntax=intel"]).unwrap();
    assert!(str::from_utf8(&text).unwrap().contains("dword ptr [rip + plain]"));
    let run = toolchain.link_and_run(&[toolchain.scratch.write("main.s", text)]);
    assert_eq!((run.stdout.as_str(), run.failure), ("0 1 2 3 4 5 6 7 8 9 ", None));
}

#[test]
fn alignments_are_limited_in_all() {
    let variables = |value| (0..17).map(|n| format!("@v{n} = global i8 {value}, align 16777216\n")).collect::<String>();
    let error = named("x86_64").compile(variables(1), &["-filetype=obj"]).unwrap_err().to_string();
    assert!(error.contains("17:1") && error.contains("256 MiB"), "{error}");
    assert!(object("x86_64", &variables(0)).len() < 17 << 20);
}
