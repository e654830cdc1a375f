//! Compiles each target's `.patterns` files to Rust, so that they are checked now and cost nothing at start-up.

mod patterns;

use patterns::SourceFile;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const TARGETS: &str = "src/target";

/// The order of a target's tables, which is that of their patterns' priority.
const TABLES: [&str; 6] = ["integer", "scalar", "float", "vector", "neon", "intrinsics"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for folder in fs::read_dir(TARGETS)? {
        let folder = folder?.path();
        let files = tables_in(&folder)?;
        let Some(name) = folder.file_name().filter(|_| !files.is_empty()) else { continue };
        match patterns::compile(&files) {
            Ok(table) => fs::write(out.join(name).with_extension("rs"), table.rust)?,
            Err(errors) => errors.iter().for_each(|error| println!("cargo::error={error}")),
        }
    }
    Ok(())
}

fn tables_in(folder: &Path) -> io::Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    for path in TABLES.map(|table| folder.join(table).with_extension("patterns")) {
        if path.is_file() {
            println!("cargo::rerun-if-changed={}", path.display());
            files.push(SourceFile { name: format!("core/{}", path.display()), text: fs::read_to_string(path)? });
        }
    }
    Ok(files)
}
