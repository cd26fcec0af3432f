//! What keeps clang from being examined.

use toolchain::process::ProcessError;

/// Why there is no diagnosis.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum Error {
    #[error("clang fails even without device libraries: {0}; check each --flag")]
    Unusable(String),
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error("cannot examine {path}: {reason}; give --comgr the file libamd_comgr.so")]
    NotComgr {
        path: std::path::PathBuf,
        reason: String,
    },
}
