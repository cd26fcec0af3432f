//! The files to install.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use toolchain::bitcode::{self, Bitcode};

use crate::{Error, Layout, cmake};

/// The files to install.
#[derive(Clone, Debug, Default)]
pub struct Set {
    /// The bytes of each file, by name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Names that must not exist beside them. Left in place, another set's ISA file would let clang
    /// link specialised libraries for a processor that they are wrong for.
    pub excluded: BTreeSet<String>,
    /// Names that a set works without, and with another set's file under. A built set may lack them, and they
    /// displace a file only by force.
    pub optional: BTreeSet<String>,
}

impl Set {
    /// Adds the bitcode `names` from `dir`, each of which must be whole and ours, and gives the
    /// newest major version of LLVM that wrote one.
    pub fn add_built(&mut self, dir: &Path, names: &[String]) -> Result<Option<u32>, Error> {
        let mut newest = None;
        for name in names.iter().filter(|name| !self.excluded.contains(*name)) {
            let path = dir.join(name);
            if self.optional.contains(name) && !path.exists() {
                continue;
            }
            let file = match Bitcode::read(&path) {
                Ok(file) if file.is_ours => file,
                Ok(_) => return Err(Error::NotBuiltByUs(path)),
                Err(damage) => return Err(Error::Damaged { path, damage }),
            };
            newest = newest.max(file.llvm.as_deref().and_then(bitcode::major));
            self.files.insert(name.clone(), file.bytes);
        }
        Ok(newest)
    }

    /// Adds the CMake package for the bitcode that is in the set, for a prefix that has `layout`.
    pub fn add_cmake_package(&mut self, layout: &Layout) {
        let stems = self
            .files
            .keys()
            .filter_map(|name| name.strip_suffix(".bc"));
        let config = cmake::config(stems, layout);
        self.files
            .insert(cmake::FILE_NAME.to_owned(), config.into());
    }
}
