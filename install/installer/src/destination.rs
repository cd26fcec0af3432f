//! The directories that a set goes to, and the lock on them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

use crate::Error;
use crate::layout::{self, Layout};

/// Ends the name of a file that was set aside, but for any `~` that makes it unique.
pub(crate) const SAVED_SUFFIX: &str = ".gfxlibs-saved";

/// A directory of bitcode that clang searches and, in a prefix, those of the headers and of the
/// CMake package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    root: PathBuf,
    /// The directory of bitcode, relative to `root`.
    bitcode: String,
    /// That of a prefix.
    layout: Option<Layout>,
}

impl Destination {
    /// The place in clang's resource directory that it searches with no flag.
    pub fn in_resource_dir(resource_dir: &Path) -> Self {
        Destination {
            root: resource_dir.to_owned(),
            // A clang that was configured with `lib64` searches that in place of `lib`.
            bitcode: match resource_dir.join("lib64").is_dir() {
                true => "lib64/amdgcn/bitcode".to_owned(),
                false => "lib/amdgcn/bitcode".to_owned(),
            },
            layout: None,
        }
    }

    /// The places under a ROCm root, which `--rocm-path` or `ROCM_PATH` names to clang.
    pub fn in_prefix(prefix: &Path) -> Self {
        Self::laid_out(prefix, Layout::default())
    }

    /// The places that `layout` has under `prefix`.
    pub fn laid_out(prefix: &Path, layout: Layout) -> Self {
        Destination {
            root: prefix.to_owned(),
            bitcode: layout.bitcode.clone(),
            layout: Some(layout),
        }
    }

    /// The same place in a staging tree that stands for the root directory. It never leaves that
    /// tree, whatever `..` the path holds.
    pub fn staged_in(self, destdir: &Path) -> Result<Self, Error> {
        let relative: PathBuf = layout::normalised(&self.root)?
            .components()
            .skip(1)
            .collect();
        Ok(Destination {
            root: destdir.join(relative),
            ..self
        })
    }

    /// That of a prefix.
    pub fn layout(&self) -> Option<&Layout> {
        self.layout.as_ref()
    }

    /// The directory that holds the bitcode and the manifest.
    pub fn dir(&self) -> PathBuf {
        self.root.join(&self.bitcode)
    }

    /// Every directory that files go to, once, that of the bitcode first.
    pub fn dirs(&self) -> Vec<PathBuf> {
        let mut dirs = vec![self.dir()];
        for dir in self.layout.iter().flat_map(Layout::dirs_beside) {
            let dir = self.root.join(dir);
            dirs.extend((!dirs.contains(&dir)).then_some(dir));
        }
        dirs
    }

    /// The directory of the file `name`, or of its saved copy.
    pub fn dir_of(&self, name: &str) -> PathBuf {
        let beside = self
            .layout
            .as_ref()
            .and_then(|layout| dir_beside(layout, name));
        self.root.join(beside.as_ref().unwrap_or(&self.bitcode))
    }

    pub(crate) fn path_of(&self, name: &str) -> PathBuf {
        self.dir_of(name).join(name)
    }

    pub(crate) fn has_place_for(&self, name: &str) -> bool {
        self.layout.is_some() || !is_beside(name)
    }

    /// The shared directories that an install would have to make.
    pub(crate) fn absent_shared_dirs(&self) -> BTreeSet<String> {
        let shared = self.layout.iter().flat_map(Layout::shared_dirs);
        shared.filter(|dir| !self.root.join(dir).exists()).collect()
    }

    /// Makes the directory and locks it until the file is dropped, or the process dies.
    pub(crate) fn lock(&self) -> Result<File, Error> {
        let path = self.dir();
        let blame = Error::at(&path);
        fs::create_dir_all(&path).map_err(&blame)?;
        let dir = File::open(&path).map_err(&blame)?;
        match flock(&dir, FlockOperation::NonBlockingLockExclusive) {
            Ok(()) => Ok(dir),
            Err(Errno::WOULDBLOCK) => Err(Error::Busy(self.dir())),
            Err(cause) => Err(blame(cause.into())),
        }
    }

    /// Removes our own directories, and the shared ones that we `made`, as far as they are empty.
    pub(crate) fn remove_if_empty(&self, made: &BTreeSet<String>) {
        let beside = Vec::from_iter(self.layout.iter().flat_map(Layout::dirs_beside));
        let dirs: BTreeSet<&str> = beside
            .iter()
            .chain([&self.bitcode])
            .flat_map(|dir| layout::with_parents(dir))
            .collect();
        let is_ours =
            |dir: &&str| self.layout.is_none() || layout::is_own(dir) || made.contains(*dir);
        for dir in dirs.into_iter().rev().filter(is_ours) {
            // It fails for a directory that holds something, which is to stay.
            let _ = fs::remove_dir(self.root.join(dir));
        }
    }
}

/// Whether the file `name`, or its saved copy, is one that only a prefix has.
pub(crate) fn is_beside(name: &str) -> bool {
    dir_beside(&Layout::default(), name).is_some()
}

fn dir_beside(layout: &Layout, name: &str) -> Option<String> {
    let own_name = name.split_once(SAVED_SUFFIX).map_or(name, |(own, _)| own);
    layout.dir_beside(own_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn staging_stays_inside_the_destdir() {
        let staged =
            Destination::in_prefix(Path::new("/../opt/x/../rocm")).staged_in(Path::new("stage"));
        assert_eq!(
            staged.unwrap().dir(),
            Path::new("stage/opt/rocm/amdgcn/bitcode")
        );
    }

    #[test]
    fn the_lock_admits_one_at_a_time() {
        let prefix = tempfile::tempdir().unwrap();
        let destination = Destination::in_prefix(prefix.path());
        let first = destination.lock().unwrap();
        assert!(matches!(destination.lock(), Err(Error::Busy(_))));
        drop(first);
        assert!(destination.lock().is_ok());
    }
}
