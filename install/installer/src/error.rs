//! Why an install or an uninstall did not happen.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use toolchain::bitcode::Damage;

/// Why an install or an uninstall did not happen. The directory still holds a whole set.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error(
        "{dir} holds files that gfxlibs did not install, or that have changed since: {}; \
         --force sets them aside, and uninstall then restores them",
        some_of(.names)
    )]
    NotOurs { dir: PathBuf, names: Vec<String> },
    #[error(
        "{0} belongs to an install with another --bitcode-dir; uninstall that first, or give this one its own \
         --include-dir and --cmake-dir. Use --force only if that install's bitcode is gone"
    )]
    OtherInstall(PathBuf),
    #[error("{0} is a directory, where a file must go; move it away")]
    Directory(PathBuf),
    #[error("gfxlibs has installed nothing in {0}; give the options that install was given")]
    NotInstalled(PathBuf),
    #[error("the set in {0} was installed with --prefix; give that option again")]
    PartOfPrefix(PathBuf),
    #[error(
        "the set in {dir} was installed with {options}; give those again, or uninstall with them first"
    )]
    OtherLayout { dir: PathBuf, options: String },
    #[error(
        "{dir} is not inside the prefix {prefix}; name a directory below that, or a --prefix above it"
    )]
    OutsidePrefix { dir: PathBuf, prefix: PathBuf },
    #[error(
        "{0} has a semicolon or a backslash or is not UTF-8, which CMake cannot take; choose another name"
    )]
    UnfitForCmake(PathBuf),
    #[error("{path} {damage}; write the set again with `gfxlibs build`")]
    Damaged { path: PathBuf, damage: Damage },
    #[error("{0} is not a file of gfxlibs; give --libs a set that `gfxlibs build` wrote")]
    NotBuiltByUs(PathBuf),
    #[error("another install or uninstall is at work in {0}; try again when it has finished")]
    Busy(PathBuf),
    #[error(
        "the manifest {path} is damaged: {reason}; delete it and install with --force, which \
         keeps every file that is there"
    )]
    DamagedManifest { path: PathBuf, reason: String },
    #[error("the manifest {path} has version {version}; use the later gfxlibs that wrote it")]
    NewerManifest { path: PathBuf, version: u32 },
    #[error("`{0}` cannot be installed, as it is not a plain file name")]
    BadName(String),
    #[error("cannot use {path}: {cause}{}", fix(.cause))]
    Io { path: PathBuf, cause: io::Error },
}

impl Error {
    /// For `map_err`: blames an I/O error on `path`.
    pub(crate) fn at(path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

fn some_of(names: &[String]) -> String {
    const NAMED: usize = 4;
    match names.split_at_checked(NAMED) {
        Some((first, rest)) if !rest.is_empty() => {
            format!("{} and {} more", first.join(", "), rest.len())
        }
        _ => names.join(", "),
    }
}

fn fix(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::PermissionDenied => "; run as a user who may write there, or choose a --prefix",
        ErrorKind::ReadOnlyFilesystem | ErrorKind::NotADirectory => "; choose another --prefix",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "; free some space and try again",
        ErrorKind::FileTooLarge => "; raise the limit on the size of files, and try again",
        _ => "",
    }
}
