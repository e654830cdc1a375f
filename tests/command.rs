//! The native command: its files, streams and exit codes.

use crate::api::TWICE;
use crate::support::tools::Scratch;
use std::fs::{self, File};
use std::process::Command;

/// Runs in `scratch` with `input` as `in.ll` and on standard input. Returns the exit code, output and errors.
fn run(scratch: &Scratch, input: &str, arguments: &[&str]) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lowerdeck"));
    command.current_dir(scratch.path(".")).stdin(File::open(scratch.write("in.ll", input)).unwrap());
    let output = command.arg("-verify-machineinstrs").args(arguments).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

#[test]
fn code_goes_beside_a_named_input_and_else_to_standard_output() {
    let scratch = Scratch::create();
    for arguments in [&["in.ll"][..], &["in.ll", "--filetype", "obj"]] {
        assert_eq!(run(&scratch, TWICE, arguments), (0, String::new(), String::new()));
    }
    assert!(fs::read_to_string(scratch.path("in.s")).unwrap().contains("twice:"));
    assert!(fs::read(scratch.path("in.o")).unwrap().starts_with(b"\x7FELF"));
    for arguments in [&[][..], &["-"], &["in.ll", "-o", "-"]] {
        assert!(run(&scratch, TWICE, arguments).1.contains("twice:"), "{arguments:?}");
    }
}

#[test]
fn an_empty_file_is_valid() {
    assert_eq!(run(&Scratch::create(), "", &["-filetype=null"]), (0, String::new(), String::new()));
}

#[test]
fn an_error_is_located_and_touches_no_file() {
    let scratch = Scratch::create();
    let source = format!("{TWICE}define i32 @bad() {{\n  ret i32 %y\n}}\n");
    let earlier = scratch.write("earlier.s", "kept");
    for output in ["earlier.s", "new.s"] {
        let (status, stdout, stderr) = run(&scratch, &source, &["in.ll", "-o", output, "-trace=trace.json"]);
        assert_eq!((status, stdout.as_str()), (1, ""));
        assert!(stderr.starts_with("in.ll:7:11: error: ") && stderr.contains("ret i32 %y"), "{stderr}");
        assert!(stderr.contains('^'), "{stderr}");
    }
    assert_eq!(fs::read_to_string(earlier).unwrap(), "kept");
    assert_eq!(fs::read_dir(scratch.path(".")).unwrap().count(), 2);
}

#[test]
fn misuse_exits_with_1_and_says_why() {
    let cases: [(&[&str], &str); 8] = [
        (&["-filetpye=obj"], "did you mean `-filetype`"),
        (&["-O7"], "0|1|2|3"),
        (&["-o"], "needs a value"),
        (&["-march=vax"], "vax"),
        (&["-stop-after=nothing"], "nothing"),
        (&["-std=c++17"], "takes DIALECT"),
        (&["absent.ll"], "cannot read `absent.ll`"),
        (&["-o", "absent/out.s"], "cannot write `absent/out.s`"),
    ];
    for (arguments, reason) in cases {
        let (status, stdout, stderr) = run(&Scratch::create(), TWICE, arguments);
        assert!(status == 1 && stdout.is_empty() && stderr.contains(reason), "{arguments:?}: {stderr}");
    }
}

#[test]
fn reports_go_to_standard_error_and_leave_the_code_alone() {
    let scratch = Scratch::create();
    let code = run(&scratch, TWICE, &[]).1;
    for (flag, shown) in
        [("-explain", "[select.pattern]"), ("-print-after-all", "@twice after regalloc"), ("-time-passes", "total")]
    {
        let (status, stdout, stderr) = run(&scratch, TWICE, &[flag]);
        assert!(status == 0 && stdout == code && stderr.contains(shown), "{flag}: {stderr}");
    }
}

#[test]
fn the_trace_file_is_the_librarys_trace() {
    let scratch = Scratch::create();
    assert_eq!(run(&scratch, TWICE, &["-trace=trace.json"]).0, 0);
    let written: serde_json::Value = serde_json::from_slice(&fs::read(scratch.path("trace.json")).unwrap()).unwrap();
    assert_eq!(written["schema"], 1);
    assert_eq!(written, serde_json::to_value(lowerdeck::trace(TWICE, &Default::default())).unwrap());
}

#[test]
fn help_and_version_need_no_input() {
    let scratch = Scratch::create();
    assert!(run(&scratch, "not IR", &["--help"]).1.contains("-stop-after=STAGE"));
    assert_eq!(run(&scratch, "not IR", &["--version"]).1, format!("lowerdeck {}\n", lowerdeck::VERSION));
}
