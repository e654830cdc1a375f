//! Target triples, read only as far as code generation needs.

use super::{TARGETS, Target};

#[derive(Clone, Copy)]
pub struct Triple<'a>(pub &'a str);

impl Triple<'_> {
    pub fn architecture(&self) -> &str {
        if self.0.starts_with("x86-64") { "x86-64" } else { self.0.split('-').next().unwrap_or_default() }
    }

    /// Whether it leaves the choice of target open.
    pub fn is_unknown(&self) -> bool {
        matches!(self.architecture(), "" | "unknown")
    }

    pub fn target(&self) -> Option<&'static dyn Target> {
        TARGETS.iter().copied().find(|target| target.info().names.contains(&self.architecture()))
    }

    /// Whether its environment passes floats in core registers, as `gnueabi` does and `gnueabihf` does not.
    pub fn is_soft_float(&self) -> bool {
        self.0.split('-').skip(1).any(|part| part.ends_with("eabi"))
    }

    /// The system's name, if its objects and calling conventions are not those of Linux.
    pub fn foreign_system(&self) -> Option<&'static str> {
        let mentions =
            |words: &[&str]| self.0.split('-').skip(1).any(|part| words.iter().any(|word| part.starts_with(word)));
        if mentions(&["apple", "darwin", "macos", "ios"]) {
            Some("macOS")
        } else {
            mentions(&["windows", "win32", "mingw", "cygwin", "uefi"]).then_some("Windows")
        }
    }
}
