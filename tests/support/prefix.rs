//! A prefix to install into.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{built_set, gfxlibs};

pub const MANIFEST: &str = "gfxlibs-manifest.json";

/// An install prefix, `ro ot é` in a temporary directory.
pub struct Prefix(TempDir);

impl Prefix {
    pub const NAME: &str = "ro ot é";

    pub fn empty() -> Self {
        Prefix(tempfile::tempdir().unwrap())
    }

    /// A prefix with someone else's files, one of them a relative link.
    pub fn occupied() -> Self {
        let prefix = Prefix::empty();
        let include = prefix.root().join("include");
        for dir in [&prefix.dir(), &include] {
            fs::create_dir_all(dir).unwrap();
        }
        for name in ["ocml.bc", "extra.bc", "oclc_isa_version_900.bc"] {
            fs::write(prefix.dir().join(name), format!("their {name}")).unwrap();
        }
        symlink("extra.bc", prefix.dir().join("ockl.bc")).unwrap();
        fs::write(include.join("ocml.h"), "their ocml.h").unwrap();
        prefix
    }

    /// The temporary directory, in which commands run.
    pub fn parent(&self) -> &Path {
        self.0.path()
    }

    pub fn root(&self) -> PathBuf {
        self.parent().join(Self::NAME)
    }

    /// The directory of bitcode.
    pub fn dir(&self) -> PathBuf {
        self.root().join("amdgcn/bitcode")
    }

    /// `gfxlibs` with `line` and this prefix.
    pub fn command(&self, line: &str) -> Command {
        let mut command = gfxlibs(line);
        command.args(["--prefix", Self::NAME]).current_dir(&self.0);
        command
    }

    /// `gfxlibs install` of the set that is built already.
    pub fn install(&self, options: &str) -> Command {
        let mut command = self.command(&format!("install {options}"));
        command.arg("--libs").arg(built_set());
        command
    }

    /// Every entry of the four directories of files that can be read, with its bytes.
    pub fn contents(&self) -> BTreeMap<String, Vec<u8>> {
        let dirs = [
            "amdgcn/bitcode",
            "include",
            "include/gfxlibs",
            "lib/cmake/AMDDeviceLibs",
        ];
        let entries = dirs
            .iter()
            .flat_map(|dir| fs::read_dir(self.root().join(dir)));
        let read = |entry: fs::DirEntry| {
            Some((
                entry.file_name().into_string().unwrap(),
                fs::read(entry.path()).ok()?,
            ))
        };
        entries
            .flatten()
            .map(Result::unwrap)
            .filter_map(read)
            .collect()
    }

    pub fn isa_files(&self) -> Vec<String> {
        let names = self.contents().into_keys();
        names
            .filter(|name| name.starts_with("oclc_isa") && name.ends_with(".bc"))
            .collect()
    }
}
