//! macOS and Windows: objects link, and C has each system's sizes. The package's tests run their code in the simulator,
//! and `programs/win64.c` runs Microsoft's convention against clang's.

use crate::support::tools::{Scratch, find, must};
use lowerdeck::Options;
use std::path::PathBuf;
use std::process::Command;

const MACOS: [&str; 2] = ["x86_64-apple-macos14", "arm64-apple-macos14"];
const WINDOWS: [&str; 2] = ["x86_64-pc-windows-msvc", "x86_64-w64-windows-gnu"];

const CALLER: &str = r#"
    extern int counter, (*chosen)(int);
    int pick(int), sum(int, ...);
    const char *names[] = {"one", "two"};
    int start(void) {
      volatile char large[20000];
      large[counter] = *names[counter];
      return pick(counter) + chosen(large[0]) + sum(2, 1.5, 2.5);
    }"#;

const CALLEE: &str = r#"
    #include <stdarg.h>
    int counter, _fltused;
    int pick(int n) {
      switch (n) { case 0: counter++; case 1: counter *= 3; case 2: counter ^= 9; case 3: n++; case 4: return n; }
      return counter;
    }
    int (*chosen)(int) = pick;
    int sum(int count, ...) {
      va_list rest;
      va_start(rest, count);
      double total = 0;
      while (count--) total += va_arg(rest, double);
      return total;
    }"#;

fn compile(triple: &str, source: &str, flags: &[&str]) -> Vec<u8> {
    let mut options = Options::default();
    options
        .apply_flags([&format!("-mtriple={triple}")[..], "-xc", "-verify-machineinstrs"].iter().chain(flags))
        .unwrap();
    lowerdeck::compile(source, &options).unwrap_or_else(|error| panic!("{triple}: {error}")).bytes
}

/// The caller as our object, and the callee as our assembly through LLVM's assembler.
fn objects(triple: &str, scratch: &Scratch) -> Option<[PathBuf; 2]> {
    let text = scratch.write("callee.s", compile(triple, CALLEE, &["-g"]));
    let callee = scratch.path("callee.o");
    must(Command::new(find("llvm-mc")?).args(["-filetype=obj", "-triple", triple]).arg(text).arg("-o").arg(&callee));
    Some([scratch.write("caller.o", compile(triple, CALLER, &["-c", "-g"])), callee])
}

#[test]
fn mach_o_objects_link() {
    for triple in MACOS {
        let scratch = Scratch::create();
        let (Some(objects), Some(linker)) = (objects(triple, &scratch), find("ld64.lld")) else { return };
        let processor = triple.split('-').next().unwrap();
        let flags = ["-arch", processor, "-platform_version", "macos", "14", "14", "-e", "_start", "-fatal_warnings"];
        let program = scratch.path("program");
        must(Command::new(linker).args(flags).args(objects).arg("-o").arg(&program));
        let code = must(Command::new(find("llvm-objdump").unwrap()).arg("-dh").arg(program));
        assert!(code.contains("<_pick>\n") && code.contains("__unwind_info"), "{code}");
    }
}

#[test]
fn coff_objects_link_and_can_be_unwound() {
    for triple in WINDOWS {
        let scratch = Scratch::create();
        let (Some(objects), Some(linker)) = (objects(triple, &scratch), find("lld-link")) else { return };
        let program = scratch.path("program.exe");
        let flags = ["/entry:start", "/subsystem:console", "/nodefaultlib", &format!("/out:{}", program.display())];
        must(Command::new(linker).args(flags).args(objects));
        let tables = must(Command::new(find("llvm-readobj").unwrap()).arg("--unwind").arg(program));
        assert!(tables.contains("ALLOC_LARGE"), "{tables}");
    }
}

#[test]
fn c_has_the_sizes_of_each_system() {
    // Of `long`, `long double`, `wchar_t` and the struct.
    let sizes = [[8, 16, 4, 4], [8, 8, 4, 4], [4, 8, 2, 8], [4, 16, 2, 8]];
    for (triple, [long, quad, wide, mixed]) in MACOS.into_iter().chain(WINDOWS).zip(sizes) {
        let source = format!(
            "struct mixed {{ char a : 3; int b : 3; }};
            _Static_assert(sizeof(long) == {long} && sizeof(long double) == {quad} && (char)-1 < 0, \"scalars\");
            _Static_assert(sizeof(L'a') == {wide} && sizeof(struct mixed) == {mixed}, \"the others\");"
        );
        compile(triple, &source, &["-c"]);
    }
}
