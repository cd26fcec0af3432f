//! What comgr, the compiler inside AMD's runtimes, needs of a set that replaces the one that it embeds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use sha2::{Digest, Sha256};

use crate::bitcode::{Bitcode, SIZE_LIMIT};
use crate::input;

/// Names a directory of bitcode to clang, and so to comgr too.
pub const DIR_VARIABLE: &str = "HIP_DEVICE_LIB_PATH";
/// Names the directory of comgr's cache.
pub const CACHE_VARIABLE: &str = "AMD_COMGR_CACHE_DIR";

/// Starts the name of a cache that belongs to one set.
const OWN_CACHE: &str = "gfxlibs-";

/// One of each family of the functions that the runtime's own kernels call, and the latest to come.
const RUNTIME_FUNCTIONS: [&str; 5] = [
    "__amd_copyBufferRect",
    "__amd_copyImage",
    "__amd_streamOpsWait",
    "__amd_scheduler_rocm",
    "__amd_batchMemOp",
];

/// Whether the runtime's own kernels link with the set in `dir`. If not, it cannot start with that set.
pub fn serves_the_runtime(dir: &Path) -> bool {
    let opencl = Bitcode::read(&dir.join("opencl.bc"));
    opencl.is_ok_and(|file| RUNTIME_FUNCTIONS.iter().all(|symbol| file.names(symbol)))
}

/// Where comgr keeps what it has compiled, in this environment.
pub fn cache() -> Option<PathBuf> {
    let variable = |name| {
        env::var_os(name)
            .filter(|it| !it.is_empty())
            .map(PathBuf::from)
    };
    let base = || variable("XDG_CACHE_HOME").or(env::home_dir().map(|home| home.join(".cache")));
    variable(CACHE_VARIABLE).or_else(|| Some(base()?.join("comgr")))
}

/// A directory in `cache` that only the present contents of the set in `dir` lead to. comgr itself does not
/// tell one set from another, and so would serve what an earlier set gave.
pub fn own_cache(cache: &Path, dir: &Path) -> io::Result<PathBuf> {
    let mut paths = fs::read_dir(dir)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension() == Some("bc".as_ref()) && path.is_file());
    paths.sort();
    let mut digest = Sha256::new();
    for path in paths {
        digest.update(input::read(&path, SIZE_LIMIT)?);
    }
    let is_own = cache
        .file_name()
        .is_some_and(|name| name.to_string_lossy().starts_with(OWN_CACHE));
    let shared = cache.parent().filter(|_| is_own).unwrap_or(cache);
    Ok(shared.join(format!("{OWN_CACHE}{:.16x}", digest.finalize())))
}
