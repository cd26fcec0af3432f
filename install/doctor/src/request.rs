//! What is to be examined.

use std::path::{Path, PathBuf};

use targets::Target;
use toolchain::Toolchain;

/// What to examine.
pub struct Request<'a> {
    /// The clang.
    pub toolchain: &'a Toolchain,
    /// The targets that must work. With none, it is enough that one does.
    pub targets: &'a [Target],
    /// The flags that the user gives clang.
    pub flags: &'a [String],
    /// The comgr that the user names.
    pub comgr: Option<&'a Path>,
    /// What `gfxlibs install` would do.
    pub installer: &'a Installer,
}

/// The `gfxlibs` command, and the set that it installs.
pub struct Installer {
    /// The program as the user typed it.
    pub program: PathBuf,
    /// Its full path, for `sudo`, which has a `PATH` of its own.
    pub full_path: PathBuf,
    /// The oldest clang that can use its set.
    pub oldest_clang: u32,
    /// The names of its files.
    pub file_names: Vec<String>,
}
