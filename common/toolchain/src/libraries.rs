//! Finds the bitcode under a directory that the user names.

use std::fs;
use std::path::{Path, PathBuf};

use targets::{PROCESSORS, Processor};

use crate::{bitcode, input};

/// Where a root may keep its bitcode.
const LAYOUTS: [&str; 4] = [
    "",
    "amdgcn/bitcode",
    "lib/amdgcn/bitcode",
    "lib64/amdgcn/bitcode",
];

/// Why a directory gives no libraries.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum LibrariesError {
    #[error("cannot open the library directory {dir}: {cause}")]
    Unreadable { dir: PathBuf, cause: std::io::Error },
    #[error(
        "{0} holds no device libraries: there is no ocml.bc in it, nor in its amdgcn/bitcode, \
         lib/amdgcn/bitcode, lib64/amdgcn/bitcode or GFX/amdgcn/bitcode; \
         `gfxlibs build --out DIR` writes a set"
    )]
    Empty(PathBuf),
    #[error("{path} cannot be a device library: {cause}; remove it, or name another set")]
    Unfit {
        path: PathBuf,
        cause: std::io::Error,
    },
}

/// Device libraries on disk, ours or anyone's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Libraries {
    /// One directory of bitcode for every processor.
    Portable(PathBuf),
    /// A directory of bitcode for each of some processors.
    PerTarget(Vec<(&'static Processor, PathBuf)>),
}

impl Libraries {
    /// The libraries in `root`: a directory of bitcode, a root that has one as `amdgcn/bitcode`,
    /// perhaps in `lib` or `lib64`, or a directory of such roots, each named after its processor.
    pub fn locate(root: &Path) -> Result<Self, LibrariesError> {
        let libraries = Self::search(root)?;
        libraries
            .dirs()
            .into_iter()
            .try_for_each(require_finite_files)?;
        Ok(libraries)
    }

    /// Each directory of bitcode.
    pub fn dirs(&self) -> Vec<&Path> {
        match self {
            Libraries::Portable(dir) => vec![dir],
            Libraries::PerTarget(sets) => sets.iter().map(|(_, dir)| dir.as_path()).collect(),
        }
    }

    fn search(root: &Path) -> Result<Self, LibrariesError> {
        let absolute = fs::canonicalize(root).map_err(|cause| LibrariesError::Unreadable {
            dir: root.to_owned(),
            cause,
        })?;
        if let Some(dir) = bitcode_dir(&absolute) {
            // A set with a single ISA file was specialised for that processor.
            let mut served = PROCESSORS
                .iter()
                .filter(|processor| dir.join(processor.isa_file()).is_file());
            return Ok(match (served.next(), served.next()) {
                (Some(only), None) => Libraries::PerTarget(vec![(only, dir)]),
                _ => Libraries::Portable(dir),
            });
        }
        let sets: Vec<_> = PROCESSORS
            .iter()
            .filter_map(|processor| Some((processor, bitcode_dir(&absolute.join(processor.name))?)))
            .collect();
        if sets.is_empty() {
            return Err(LibrariesError::Empty(root.to_owned()));
        }
        Ok(Libraries::PerTarget(sets))
    }

    /// The directory of bitcode that is meant for `processor`.
    pub fn dir(&self, processor: &Processor) -> Option<&Path> {
        match self {
            Libraries::Portable(dir) => Some(dir),
            Libraries::PerTarget(sets) => sets
                .iter()
                .find(|(served, _)| *served == processor)
                .map(|(_, dir)| dir.as_path()),
        }
    }
}

/// clang would wait for ever on a pipe, and fill the memory from a device.
fn require_finite_files(dir: &Path) -> Result<(), LibrariesError> {
    let entries = fs::read_dir(dir).into_iter().flatten().flatten();
    let is_bitcode = |path: &PathBuf| path.extension() == Some("bc".as_ref()) && path.exists();
    for path in entries.map(|entry| entry.path()).filter(is_bitcode) {
        input::require_within(&path, bitcode::SIZE_LIMIT)
            .map_err(|cause| LibrariesError::Unfit { path, cause })?;
    }
    Ok(())
}

fn bitcode_dir(root: &Path) -> Option<PathBuf> {
    LAYOUTS
        .iter()
        .map(|layout| root.join(layout).components().collect::<PathBuf>())
        .find(|dir| dir.join("ocml.bc").is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write_set(dir: &Path, isas: &[&str]) {
        fs::create_dir_all(dir).unwrap();
        fs::write(dir.join("ocml.bc"), "").unwrap();
        for isa in isas {
            fs::write(dir.join(format!("oclc_isa_version_{isa}.bc")), "").unwrap();
        }
    }

    #[test]
    fn every_layout_of_a_portable_set_is_found() {
        for layout in LAYOUTS {
            let root = tempfile::tempdir().unwrap();
            let dir = root.path().canonicalize().unwrap().join(layout);
            write_set(&dir, &["700", "900"]);
            let found = Libraries::locate(root.path()).unwrap();
            assert_eq!(found, Libraries::Portable(dir));
        }
    }

    #[test]
    fn a_specialised_set_serves_its_processor_alone() {
        let root = tempfile::tempdir().unwrap();
        write_set(&root.path().join("gfx700/amdgcn/bitcode"), &["700"]);
        for dir in [root.path().to_owned(), root.path().join("gfx700")] {
            let libraries = Libraries::locate(&dir).unwrap();
            let serves = |name| libraries.dir(Processor::named(name).unwrap()).is_some();
            assert!(serves("gfx700") && !serves("gfx900"));
        }
    }

    #[test]
    fn a_directory_without_bitcode_is_an_error() {
        let root = tempfile::tempdir().unwrap();
        let found = Libraries::locate(root.path());
        assert!(matches!(found, Err(LibrariesError::Empty(_))));
    }
}
