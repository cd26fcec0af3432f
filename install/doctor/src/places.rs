//! The directories in which a set may be, in the order of clang's search.

use std::path::{Path, PathBuf};
use std::{env, fs};

use installer::Destination;
use serde::Serialize;
use toolchain::comgr::DIR_VARIABLE;
use wildmatch::WildMatch;

use crate::driver::{ROOT_FLAG, ROOT_VARIABLE, Setup};

pub(crate) const DIR_FLAGS: [&str; 2] = ["--rocm-device-lib-path=", "--hip-device-lib-path="];

/// Where sets lie under a root without clang's knowing: in the directory that was mistaken for a
/// root or for bitcode, and in the layouts of conda, of systems with `lib64` and of Debian 12.
const UNSEARCHED_LAYOUTS: [&str; 4] = [
    "",
    "amdgcn/bitcode",
    "lib*/amdgcn/bitcode",
    "lib*/*/amdgcn/bitcode",
];
/// The resource directories of other clangs under a root, which may hold those layouts too: of the
/// root's own clang, of one in `lib/llvm` or `lib/llvm-N`, and of ROCm's.
const RESOURCE_DIRS: [&str; 4] = [
    "lib*/clang/*",
    "lib*/llvm*/lib*/clang/*",
    "llvm/lib*/clang/*",
    "lib*/rocm/llvm/lib*/clang/*",
];

/// What leads clang to a directory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A flag in clang's configuration file, or in a script that wraps it.
    Configuration,
    /// `--rocm-device-lib-path`.
    DirFlag,
    /// `HIP_DEVICE_LIB_PATH`.
    DirVariable,
    /// Its own resource directory.
    ResourceDir,
    /// `--rocm-path`.
    RootFlag,
    /// `ROCM_PATH`.
    RootVariable,
    /// One of the roots that it tries by itself.
    DefaultRoot,
    /// Nothing does.
    Nothing,
}

impl Origin {
    /// A clause about a directory that clang comes to in this way.
    pub fn reason(self) -> &'static str {
        match self {
            Origin::Configuration => "a configuration file or a wrapper of clang names it",
            Origin::DirFlag => "--rocm-device-lib-path names it",
            Origin::DirVariable => "HIP_DEVICE_LIB_PATH names it",
            Origin::ResourceDir => "it is in clang's resource directory",
            Origin::RootFlag => "it is under --rocm-path",
            Origin::RootVariable => "it is under ROCM_PATH",
            Origin::DefaultRoot => "it is under a ROCm root that clang tries by itself",
            Origin::Nothing => "clang does not look there",
        }
    }

    /// Whether clang then looks nowhere else.
    pub(crate) fn is_exclusive(self) -> bool {
        matches!(
            self,
            Origin::Configuration | Origin::DirFlag | Origin::DirVariable
        )
    }
}

/// A directory that may hold a set.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub dir: PathBuf,
    pub origin: Origin,
    /// Whether clang comes here, unless it has found a set before.
    pub is_searched: bool,
    /// Whether it would, if nothing named a directory of bitcode.
    pub is_fallback: bool,
}

impl Place {
    fn new(dir: PathBuf, origin: Origin, is_fallback: bool) -> Self {
        Place {
            dir,
            origin,
            is_searched: false,
            is_fallback,
        }
    }

    /// Whether `dir` is this directory, perhaps by another path.
    pub fn is(&self, dir: &Path) -> bool {
        let real = |dir: &Path| dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
        real(&self.dir) == real(dir)
    }
}

/// The path that the environment has under `name`.
pub(crate) fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|it| !it.is_empty())
        .map(PathBuf::from)
}

/// Every place, once.
pub(crate) fn list(setup: &Setup, flags: &[String]) -> Vec<Place> {
    let flag = |names: &[&str]| {
        let value = |flag: &String| {
            names
                .iter()
                .find_map(|name| flag.strip_prefix(name))
                .map(PathBuf::from)
        };
        flags
            .iter()
            .rev()
            .find_map(value)
            .filter(|path| path != Path::new(""))
    };
    let named = |(path, origin): (Option<PathBuf>, Origin)| Some((path?, origin));

    let dirs = [
        (flag(&DIR_FLAGS), Origin::DirFlag),
        (variable(DIR_VARIABLE), Origin::DirVariable),
    ];
    let dirs: Vec<_> = dirs.into_iter().filter_map(named).collect();
    let roots = [
        (flag(&[ROOT_FLAG]), Origin::RootFlag),
        (variable(ROOT_VARIABLE), Origin::RootVariable),
    ];
    let defaults = setup.roots.iter().chain(&setup.default_roots);
    let defaults = defaults.map(|root| (root.clone(), Origin::DefaultRoot));
    let roots: Vec<_> = roots
        .into_iter()
        .filter_map(named)
        .chain(defaults)
        .collect();

    let mut places = Vec::new();
    places.extend(
        dirs.iter()
            .map(|(dir, origin)| Place::new(dir.clone(), *origin, false)),
    );
    let in_resource_dir = Destination::in_resource_dir(&setup.resource_dir).dir();
    places.push(Place::new(in_resource_dir, Origin::ResourceDir, true));
    places.extend(roots.iter().map(|(root, origin)| {
        Place::new(
            Destination::in_prefix(root).dir(),
            *origin,
            setup.roots.contains(root),
        )
    }));
    let hints = dirs.into_iter().chain(roots).map(|(path, _)| path);
    for root in hints.chain(variable("CONDA_PREFIX")) {
        let resource_dirs = RESOURCE_DIRS.iter().flat_map(|dir| expand(&root, dir));
        let bases = [root.clone()].into_iter().chain(resource_dirs);
        let found = bases
            .flat_map(|base| UNSEARCHED_LAYOUTS.map(|layout| expand(&base, layout)))
            .flatten();
        places.extend(found.map(|dir| Place::new(dir, Origin::Nothing, false)));
    }
    settled(places)
}

/// `places`, now that clang has been seen to pick `dir`, which they did not explain.
pub(crate) fn behind_configuration(mut places: Vec<Place>, dir: &Path) -> Vec<Place> {
    places.insert(0, Place::new(dir.to_owned(), Origin::Configuration, false));
    settled(places)
}

/// `places` without repeats, and with those marked that clang searches.
fn settled(places: Vec<Place>) -> Vec<Place> {
    let is_overridden = places[0].origin.is_exclusive();
    let mut distinct: Vec<Place> = Vec::new();
    for place in places {
        match distinct.iter_mut().find(|earlier| earlier.is(&place.dir)) {
            Some(earlier) => earlier.is_fallback |= place.is_fallback,
            None => distinct.push(place),
        }
    }
    for (index, place) in distinct.iter_mut().enumerate() {
        place.is_searched = if is_overridden {
            index == 0
        } else {
            place.is_fallback
        };
    }
    distinct
}

/// The directories under `root` that match `layout`, in which `*` is a wildcard within a component.
pub(crate) fn expand(root: &Path, layout: &str) -> Vec<PathBuf> {
    let mut dirs: Vec<PathBuf> = vec![root.components().collect()];
    for component in layout.split_terminator('/') {
        let pattern = WildMatch::new(component);
        let children = |dir: &PathBuf| {
            if !component.contains('*') {
                return vec![dir.join(component)];
            }
            let entries = fs::read_dir(dir).into_iter().flatten().flatten();
            let matching = entries.filter(|it| pattern.matches(&it.file_name().to_string_lossy()));
            matching.map(|entry| entry.path()).collect()
        };
        dirs = dirs.iter().flat_map(children).collect();
    }
    dirs.retain(|dir| dir.is_dir());
    dirs.sort();
    dirs
}
