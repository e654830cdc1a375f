//! What must hold for any input at all. Each check panics where it does not.

use lowerdeck::{Error, Options};

const MAX_REPORT_BYTES: usize = 16 << 10;

/// A compilation takes one flag from each row.
const CHOICES: [&[&str]; 4] = [
    &[
        "-march=x86_64",
        "-march=x86_64 -mcpu=x86-64-v3",
        "-march=aarch64",
        "-march=armv7",
        "-march=riscv32",
        "-march=riscv64",
        "-march=wasm32",
        "-march=wasm32 -mattr=+simd128,+tail-call",
    ],
    &["-O0", "-O2"],
    &["-global-isel=1", "-global-isel=0"],
    &["-filetype=obj", "-filetype=asm"],
];

fn options(flags: &str) -> Options {
    let mut options = Options::default();
    options.apply_flags(flags.split(' ').chain(["-verify-machineinstrs"])).unwrap();
    options
}

fn assert_explained(error: &Error, flags: &str) {
    assert!(!error.errors.is_empty() && error.errors.iter().all(|error| error.id != "internal"), "{flags}: {error}");
    assert!(error.to_string().len() < MAX_REPORT_BYTES, "{flags}: the report is too long");
}

/// The input is refused with a reason, or prints as text that reads back as itself.
pub fn reader(input: &[u8]) {
    let options = options("-passes=verify");
    match lowerdeck::optimize(input, &options) {
        Ok(once) => match lowerdeck::optimize(&once.text, &options) {
            Ok(twice) => assert_eq!(once.text, twice.text, "printing again changes the text"),
            Err(error) => panic!("what was printed cannot be read: {error}"),
        },
        Err(error) => assert_explained(&error, "-passes=verify"),
    }
}

/// The input compiles or is refused with a reason. Its first line picks the flags, so that most mutations keep them.
pub fn pipeline(input: &[u8]) {
    let first_line = input.iter().take_while(|&&byte| byte != b'\n');
    let way: usize = first_line.map(|&byte| usize::from(byte)).sum();
    let mut rest = way;
    let choose = |row: &[&'static str]| {
        let flag = row[rest % row.len()];
        rest /= row.len();
        flag
    };
    let flags = CHOICES.map(choose).join(" ");
    match lowerdeck::compile(input, &options(&flags)) {
        // Tracing is slow, so few inputs get it.
        Ok(_) if way.is_multiple_of(7) => {
            let trace = lowerdeck::trace(input, &options(&flags));
            assert!(trace.errors.iter().all(|error| error.id != "internal"), "{flags}: {:?}", trace.errors);
        }
        Ok(_) => {}
        Err(error) => assert_explained(&error, &flags),
    }
}

/// C is refused with a reason, or becomes IR that is valid as text and has a trace. Its length picks the dialect.
pub fn c(input: &[u8]) {
    let target = ["x86_64", "aarch64", "armv7", "riscv32", "riscv64", "wasm32"][input.len() % 6];
    let flags = format!("-xc -march={target} -passes=verify -std={}", ["gnu17", "gnu89", "c23"][input.len() % 3]);
    match lowerdeck::optimize(input, &options(&flags)) {
        Ok(module) => assert_eq!(lowerdeck::verify(&module.text, &Options::default()).errors, [], "{flags}"),
        Err(error) => return assert_explained(&error, &flags),
    }
    let trace = lowerdeck::trace(input, &options(&format!("{flags} -O0")));
    assert!(trace.errors.iter().all(|error| error.id != "internal"), "{flags}: {:?}", trace.errors);
}
