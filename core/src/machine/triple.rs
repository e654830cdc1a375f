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

    /// On Windows: whether the tools are GNU's, and not Microsoft's.
    pub fn is_mingw(self) -> bool {
        self.has_any(&["gnu", "mingw32"])
    }

    /// The oldest macOS that it is for. Darwin 20 is macOS 11, the first for both processors.
    pub fn macos_version(self) -> [u8; 3] {
        let stated = |system| self.parts().find_map(|part| part.strip_prefix(system).filter(|rest| !rest.is_empty()));
        let numbers = |text: &str| {
            core::array::from_fn(|place| text.split('.').nth(place).and_then(|own| own.parse().ok()).unwrap_or(0))
        };
        let version: [u8; 3] = match (stated("macos"), stated("darwin")) {
            (Some(text), _) => numbers(text.trim_start_matches('x')),
            (_, Some(text)) => [numbers(text)[0].saturating_sub(9), 0, 0],
            _ => [0; 3],
        };
        version.max([11, 0, 0])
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
            self.has_any(&["windows", "win32", "mingw32", "msvc", "cygwin", "uefi"]).then_some("Windows")
        }
    }
}
