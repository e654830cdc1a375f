//! The `.ll` files under `filetests`, which other tests take as samples too.

use super::{directives, files, root};
use std::fs;
use std::path::PathBuf;

pub struct FileTest {
    pub path: PathBuf,
    pub name: String,
    pub text: String,
}

pub fn all() -> Vec<FileTest> {
    let folder = root().join("filetests");
    let read = |path: PathBuf| {
        let name = path.strip_prefix(&folder).unwrap().display().to_string();
        FileTest { name, text: fs::read_to_string(&path).unwrap(), path }
    };
    files(&folder, &["ll"]).into_iter().map(read).collect()
}

impl FileTest {
    pub fn has(&self, directive: &str) -> bool {
        directives(&self.text, directive).next().is_some()
    }
}
