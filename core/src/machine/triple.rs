//! Target triples: an architecture, and then in any order a vendor, a system, an environment and an object format.

#[derive(Clone, Copy)]
pub struct Triple<'a>(pub &'a str);

impl<'a> Triple<'a> {
    pub fn architecture(self) -> &'a str {
        if self.0.starts_with("x86-64") { "x86-64" } else { self.0.split('-').next().unwrap_or_default() }
    }

    /// What follows the architecture. A version comes off its part, so `macosx13.0` gives both that and `macosx`.
    pub fn parts(self) -> impl Iterator<Item = &'a str> {
        let written = self.0[self.architecture().len()..].split('-').filter(|part| !part.is_empty());
        written.flat_map(|part| [part, part.trim_end_matches(|c: char| c == '.' || c.is_ascii_digit())])
    }

    /// Whether it names a processor and nothing else.
    pub fn is_bare(self) -> bool {
        self.parts().next().is_none()
    }

    pub fn has_any(self, names: &[&str]) -> bool {
        self.parts().any(|part| names.contains(&part))
    }

    /// Whether it leaves the choice of target open.
    pub fn is_unknown(self) -> bool {
        matches!(self.architecture(), "" | "unknown")
    }

    /// The system's name, if its `va_list` on this architecture is not that of Linux.
    pub fn system_with_own_list(self) -> Option<&'static str> {
        let is_arm64 = matches!(self.architecture(), "arm64" | "aarch64");
        self.foreign_system().filter(|&system| system == "Windows" || is_arm64)
    }

    /// The system's name, if its `va_list` may not be that of Linux.
    pub fn foreign_system(self) -> Option<&'static str> {
        if self.has_any(&["apple", "darwin", "macos", "macosx", "ios"]) {
            Some("macOS")
        } else {
            self.has_any(&["windows", "win32", "mingw32", "cygwin", "uefi"]).then_some("Windows")
        }
    }
}
