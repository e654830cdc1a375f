//! Finds and runs the reference tools. The crate's encoding tests include this file too.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::{env, fs, io, process, thread};

/// Looks in `LLVM_BIN`, Debian's folder for LLVM 22 and `PATH`. A missing tool is a skip, or in CI a failure.
pub fn find(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let preferred = env::var_os("LLVM_BIN").map(PathBuf::from).into_iter().chain(["/usr/lib/llvm-22/bin".into()]);
    let found = preferred.chain(env::split_paths(&path)).map(|folder| folder.join(name)).find(|tool| tool.is_file());
    if found.is_none() {
        assert!(env::var_os("CI").is_none(), "`{name}` is missing, and CI skips nothing");
        // Written directly, because the test runner hides what a passing test prints.
        let test = thread::current().name().unwrap_or("a test").to_owned();
        io::stderr().write_all(format!("SKIPPED (in whole or part): {test} needs `{name}`\n").as_bytes()).unwrap();
    }
    found
}

/// Runs a tool that must succeed, and returns what it printed.
pub fn must(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} ended with {}:\n{errors:.4000}", output.status);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// A folder for one test, which is left for inspection if the test fails.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn create() -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("lowerdeck-test-{}-{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let folder = env::temp_dir().join(name);
        fs::create_dir_all(&folder).unwrap();
        Self(folder)
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("the test's files are in {}", self.0.display());
        } else {
            fs::remove_dir_all(&self.0).unwrap();
        }
    }
}
