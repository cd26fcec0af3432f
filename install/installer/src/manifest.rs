//! The record of what is installed in a directory.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use toolchain::input;

use crate::{Error, Layout};

pub(crate) const FILE_NAME: &str = "gfxlibs-manifest.json";
/// Version 1 had neither `directories` nor files outside the directory of bitcode. Version 3 adds `layout`,
/// and is written only with one, so that a release that would misplace the files refuses it.
const VERSION: u32 = 3;
const WITHOUT_LAYOUT: u32 = 2;
const SIZE_LIMIT: u64 = 1 << 20;

/// It holds nothing of the path above the layout, so an installed set can be staged and moved.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: u32,
    /// The SHA-256 of each file that we installed.
    pub files: BTreeMap<String, String>,
    /// For each file that we displaced, the name under which it is kept.
    pub saved: BTreeMap<String, String>,
    /// The shared directories of a prefix, such as `include`, that were not there before us.
    #[serde(default)]
    pub directories: BTreeSet<String>,
    /// That of the prefix, unless it is a ROCm root's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layout: Option<Layout>,
}

impl Manifest {
    /// An empty one, for a prefix that has `layout` or for a resource directory.
    pub fn new(layout: Option<&Layout>) -> Self {
        let layout = layout.filter(|it| **it != Layout::default()).cloned();
        Manifest {
            version: if layout.is_some() {
                VERSION
            } else {
                WITHOUT_LAYOUT
            },
            files: BTreeMap::new(),
            saved: BTreeMap::new(),
            directories: BTreeSet::new(),
            layout,
        }
    }

    /// The manifest in `dir`, if there is one.
    pub fn read(dir: &Path) -> Result<Option<Self>, Error> {
        /// What every version of the format has.
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }

        let path = dir.join(FILE_NAME);
        let damaged = |reason: &dyn ToString| Error::DamagedManifest {
            path: path.clone(),
            reason: reason.to_string(),
        };
        let bytes = match input::read(&path, SIZE_LIMIT) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            Err(cause) if cause.raw_os_error().is_none() => return Err(damaged(&cause)),
            bytes => bytes.map_err(Error::at(&path))?,
        };
        let Header { version } = serde_json::from_slice(&bytes).map_err(|e| damaged(&e))?;
        if version > VERSION {
            return Err(Error::NewerManifest { path, version });
        }
        let manifest: Manifest = serde_json::from_slice(&bytes).map_err(|e| damaged(&e))?;
        let saved = manifest
            .saved
            .iter()
            .flat_map(|(name, kept_as)| [name, kept_as]);
        if let Some(name) = manifest
            .files
            .keys()
            .chain(saved)
            .find(|name| !is_plain_name(name))
        {
            return Err(damaged(&format!("`{name}` is not a plain file name")));
        }
        Ok(Some(manifest))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        format!("{:#}\n", serde_json::json!(self)).into_bytes()
    }
}

/// Whether `name` is that of a file directly in the directory, and none of our bookkeeping.
pub(crate) fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with('.') && !name.contains(['/', '\0']) && name != FILE_NAME
}

pub(crate) fn digest(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}
