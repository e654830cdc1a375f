//! The targets that tests run on. A new row runs every file test, program and property on that target.

use super::tools::{self, Scratch};
use lowerdeck::{Error, Options};
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::thread;
use std::time::{Duration, Instant};

pub struct Target {
    /// What `targets` directives call it.
    pub name: &'static str,
    pub triple: &'static str,
    pub clang_flags: &'static [&'static str],
    pub link_flags: &'static [&'static str],
    /// C files in `tests/support` that every program is linked with.
    pub runtime: &'static [&'static str],
    /// The command that a linked program is appended to, run in `tests`; empty if the program runs by itself.
    pub runner: &'static [&'static str],
}

pub static TARGETS: &[Target] = &[
    Target {
        name: "x86_64",
        triple: "x86_64-linux-gnu",
        clang_flags: &[],
        link_flags: &["-fuse-ld=lld", "-lm", "-Wl,--as-needed", "-latomic"],
        runtime: &[],
        runner: if cfg!(target_arch = "x86_64") { &[] } else { &["qemu-x86_64", "-L", "/usr/x86_64-linux-gnu"] },
    },
    Target {
        name: "aarch64",
        triple: "aarch64-linux-gnu",
        clang_flags: &[],
        link_flags: &["-fuse-ld=lld", "-lm", "-Wl,--as-needed", "-latomic"],
        runtime: &[],
        runner: if cfg!(target_arch = "aarch64") { &[] } else { &["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"] },
    },
    Target {
        name: "armv7",
        triple: "armv7-linux-gnueabihf",
        clang_flags: &["-mfpu=neon"],
        link_flags: &["-fuse-ld=lld", "-lm", "-Wl,--as-needed", "-latomic"],
        runtime: &[],
        runner: &["qemu-arm", "-L", "/usr/arm-linux-gnueabihf"],
    },
    Target {
        name: "riscv64",
        triple: "riscv64-linux-gnu",
        clang_flags: &["-march=rv64gc"],
        link_flags: &["-fuse-ld=lld", "-lm", "-Wl,--as-needed", "-latomic"],
        runtime: &["riscv/halves.c"],
        runner: &["qemu-riscv64", "-L", "/usr/riscv64-linux-gnu"],
    },
    Target {
        name: "riscv32",
        triple: "riscv32-unknown-elf",
        clang_flags: &["-march=rv32im", "-nostdlibinc", "-isystem/usr/lib/picolibc/riscv64-unknown-elf/include"],
        link_flags: &[
            "-fuse-ld=lld",
            "-nostdlib",
            "/usr/lib/picolibc/riscv64-unknown-elf/lib/rv32im/ilp32/libc.a",
            "/usr/lib/gcc/riscv64-unknown-elf/12.2.0/rv32im/ilp32/libgcc.a",
        ],
        runtime: &["riscv/start.c", "riscv/halves.c"],
        runner: &["qemu-riscv32"],
    },
    Target {
        name: "wasm32",
        triple: "wasm32-wasi",
        clang_flags: &["-Wno-deprecated"],
        link_flags: &["-lm", "-Wl,-z,stack-size=8388608"],
        runtime: &["stack-guard.c"],
        runner: &["node", "--no-warnings", "support/run-wasi.js"],
    },
];

/// The flags for each way that executed tests are compiled. `-O1` shows the back end a function as it was written.
pub const PATHS: [[&str; 2]; 5] = [
    ["-O0", "-global-isel=1"],
    ["-O0", "-global-isel=0"],
    ["-O1", "-global-isel=1"],
    ["-O1", "-global-isel=0"],
    ["-O2", "-global-isel=1"],
];

/// Stops a program that wrong code has sent into an endless loop.
const TIME_LIMIT: Duration = Duration::from_secs(60);

pub fn named(name: &str) -> &'static Target {
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| panic!("no target `{name}`"))
}

/// The targets that a file's `targets` directive names, or else all.
pub fn targets_of(text: &str) -> Vec<&'static Target> {
    let listed: Vec<_> = super::words(text, "targets").into_iter().map(named).collect();
    if listed.is_empty() { TARGETS.iter().collect() } else { listed }
}

impl Target {
    /// The flags that every compilation in a test starts with. A test of the optimiser asks for it.
    pub fn flags(&self) -> [String; 3] {
        [format!("-mtriple={}", self.triple), "-verify-machineinstrs".to_owned(), "-O1".to_owned()]
    }

    pub fn options(&self, flags: &[&str]) -> Options {
        let mut options = Options::default();
        options.apply_flags(self.flags().iter().map(String::as_str).chain(flags.iter().copied())).unwrap();
        options
    }

    pub fn compile(&self, source: impl AsRef<[u8]>, flags: &[&str]) -> Result<Vec<u8>, Error> {
        lowerdeck::compile(source, &self.options(flags)).map(|output| output.bytes)
    }

    /// `None`, after a visible skip, if a tool is missing.
    pub fn toolchain(&'static self) -> Option<Toolchain> {
        let runner = match self.runner.first() {
            Some(name) => Some(tools::find(name)?),
            None => None,
        };
        let clang = tools::find("clang")?;
        Some(Toolchain { target: self, clang, runner, scratch: Scratch::create(), runtime: OnceLock::new() })
    }
}

/// Links and runs programs for one target.
pub struct Toolchain {
    pub target: &'static Target,
    pub scratch: Scratch,
    clang: PathBuf,
    runner: Option<PathBuf>,
    runtime: OnceLock<Vec<PathBuf>>,
}

pub struct Run {
    pub stdout: String,
    /// How it ended, unless with status 0.
    pub failure: Option<String>,
}

impl Toolchain {
    pub fn clang(&self) -> Command {
        let mut command = Command::new(&self.clang);
        command.arg(format!("--target={}", self.target.triple)).args(self.target.clang_flags);
        command
    }

    fn compile_runtime(&self) -> Vec<PathBuf> {
        let compile = |(index, source)| {
            let object = self.scratch.path(format!("runtime{index}.o"));
            tools::must(self.clang().arg("-c").arg(super::root().join("support").join(source)).arg("-o").arg(&object));
            object
        };
        self.target.runtime.iter().enumerate().map(compile).collect()
    }

    pub fn link_and_run(&self, inputs: &[PathBuf]) -> Run {
        let program = self.scratch.path("program");
        let printed = self.scratch.path("stdout");
        let runtime = self.runtime.get_or_init(|| self.compile_runtime());
        tools::must(self.clang().args(inputs).args(runtime).args(self.target.link_flags).arg("-o").arg(&program));
        let mut command = Command::new(self.runner.as_ref().unwrap_or(&program));
        if let [_, arguments @ ..] = self.target.runner {
            command.args(arguments).arg(&program);
        }
        command.current_dir(super::root()).stdin(Stdio::null()).stdout(File::create(&printed).unwrap());
        let mut child = command.spawn().unwrap();
        let start = Instant::now();
        while child.try_wait().unwrap().is_none() {
            if start.elapsed() > TIME_LIMIT {
                child.kill().unwrap();
            }
            thread::sleep(Duration::from_millis(2));
        }
        let status = child.wait().unwrap();
        let stdout = String::from_utf8_lossy(&fs::read(printed).unwrap()).into_owned();
        Run { stdout, failure: (!status.success()).then(|| status.to_string()) }
    }
}
