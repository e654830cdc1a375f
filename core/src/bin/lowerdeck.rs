//! The native command: files, streams and a clock around [`lowerdeck::Command`].

use lowerdeck::{Command, Error, Message};
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

/// Reading stops a byte past the compiler's limit, which it then reports.
const MAX_READ: u64 = (256 << 20) + 1;

/// After one large block is freed, glibc serves such blocks from its heap, where the next stage's larger ones do not
/// fit the holes. A fixed threshold stops that, and takes up to a third off the peak memory for a huge function.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn tune_allocator() {
    use std::ffi::c_int;
    const M_MMAP_THRESHOLD: c_int = -3;
    unsafe extern "C" {
        safe fn mallopt(parameter: c_int, value: c_int) -> c_int;
    }
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
}

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    tune_allocator();
    let is_refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    let is_coloured =
        io::stderr().is_terminal() && !is_refused && env::var_os("TERM").is_none_or(|name| name != "dumb");
    run(is_coloured).unwrap_or_else(|error| {
        let _ = io::stderr().write_all(error.render(is_coloured).as_bytes());
        ExitCode::FAILURE
    })
}

fn run(is_coloured: bool) -> Result<ExitCode, Error> {
    let arguments = env::args_os().skip(1).map(|argument| argument.into_string()).collect::<Result<Vec<_>, _>>();
    let arguments = arguments.map_err(|word| Message::new("usage", format!("the argument {word:?} is not UTF-8")))?;
    let mut command = Command::parse(arguments)?.coloured(is_coloured);
    let input = command.input().map(|path| read(path).map_err(|error| failure("read", path, &error))).transpose()?;
    for path in command.other_inputs() {
        let contents = read(&path).map_err(|error| failure("read", &path, &error))?;
        command.link(path, contents);
    }
    let header = |path: &str| fs::metadata(path).is_ok_and(|file| file.is_file()).then(|| read(path).ok())?;
    let start = Instant::now();
    let outcome = command.run_with_files(&input.unwrap_or_default(), &header, &|| start.elapsed().as_nanos() as u64);
    let _ = io::stderr().write_all(outcome.report.as_bytes());
    for (path, contents) in &outcome.files {
        write(path, contents).map_err(|error| failure("write", path, &error))?;
    }
    Ok(outcome.status.into())
}

fn failure(verb: &str, path: &str, error: &io::Error) -> Error {
    Message::new("usage", format!("cannot {verb} `{path}`: {error}")).into()
}

fn read(path: &str) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if path == "-" {
        io::stdin().take(MAX_READ).read_to_end(&mut bytes)?;
    } else {
        let file = fs::File::open(path)?;
        bytes.reserve(file.metadata()?.len().min(MAX_READ) as usize);
        file.take(MAX_READ).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// Writes beside the file and renames, so that a failure leaves an earlier one as it was.
fn write(path: &str, contents: &[u8]) -> io::Result<()> {
    if path == "-" {
        let written = io::stdout().write_all(contents).and_then(|()| io::stdout().flush());
        return written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) });
    }
    // A device or a pipe must be written to, not replaced.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, contents);
    }
    let destination = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let temporary = destination.with_file_name(format!(".lowerdeck-{}.tmp", std::process::id()));
    fs::write(&temporary, contents)
        .and_then(|()| fs::rename(&temporary, destination))
        .inspect_err(|_| drop(fs::remove_file(&temporary)))
}
