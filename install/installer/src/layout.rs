//! The directories of a prefix.

use std::collections::BTreeSet;
use std::path::{self, Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::Error;

/// Where each kind of file goes, relative to the prefix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// The set, and the manifest.
    pub bitcode: String,
    /// The headers.
    pub include: String,
    /// The CMake package.
    pub cmake: String,
}

/// That of a ROCm root.
impl Default for Layout {
    fn default() -> Self {
        Self {
            bitcode: "amdgcn/bitcode".to_owned(),
            include: "include".to_owned(),
            cmake: "lib/cmake/AMDDeviceLibs".to_owned(),
        }
    }
}

impl Layout {
    /// `dir`, which is absolute or relative to `prefix`, as a layout has it.
    pub fn place(prefix: &Path, dir: &Path) -> Result<String, Error> {
        let root = normalised(prefix)?;
        let whole = normalised(&root.join(dir))?;
        let relative = whole
            .strip_prefix(&root)
            .ok()
            .filter(|it| *it != Path::new(""));
        let relative = relative.ok_or_else(|| Error::OutsidePrefix {
            dir: dir.to_owned(),
            prefix: prefix.to_owned(),
        })?;
        let text = relative.to_str().filter(|text| !text.contains([';', '\\']));
        text.map(str::to_owned)
            .ok_or_else(|| Error::UnfitForCmake(dir.to_owned()))
    }

    /// The directory of the file `name`. Headers that stand in for clang's have their own, which a user opts into.
    pub(crate) fn dir_beside(&self, name: &str) -> Option<String> {
        match name.rsplit_once('.')?.1 {
            "h" if name.starts_with("__clang_") => Some(self.opt_in()),
            "h" => Some(self.include.clone()),
            "cmake" => Some(self.cmake.clone()),
            _ => None,
        }
    }

    fn opt_in(&self) -> String {
        format!("{}/gfxlibs", self.include)
    }

    /// The directories other than that of the bitcode.
    pub(crate) fn dirs_beside(&self) -> [String; 3] {
        [self.include.clone(), self.opt_in(), self.cmake.clone()]
    }

    /// The directories on the way to these that other packages may use too.
    pub(crate) fn shared_dirs(&self) -> BTreeSet<String> {
        let beside = self.dirs_beside();
        let all = beside
            .iter()
            .chain([&self.bitcode])
            .flat_map(|dir| with_parents(dir));
        all.filter(|dir| !is_own(dir)).map(String::from).collect()
    }

    /// The options of `install` that give it.
    pub(crate) fn options(&self) -> String {
        let Self {
            bitcode,
            include,
            cmake,
        } = self;
        format!("--bitcode-dir {bitcode}, --include-dir {include} and --cmake-dir {cmake}")
    }
}

/// Whether the directory's name says that it is for device libraries alone.
pub(crate) fn is_own(dir: &str) -> bool {
    ["amdgcn", "amdgcn/bitcode", "AMDDeviceLibs"]
        .iter()
        .any(|name| Path::new(dir).ends_with(name))
}

/// `dir`, and each directory above it within the prefix.
pub(crate) fn with_parents(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(dir), |dir| Some(dir.rsplit_once('/')?.0))
}

/// The absolute form of `path`, without `.` and `..`, whatever links it passes.
pub(crate) fn normalised(path: &Path) -> Result<PathBuf, Error> {
    let mut result = PathBuf::new();
    for component in path::absolute(path).map_err(Error::at(path))?.components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    Ok(result)
}
