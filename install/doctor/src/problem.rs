//! What can be wrong.

use serde::Serialize;

/// The sort of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// clang accepts no set.
    NotFound,
    /// A set lacks files that every target needs.
    MissingFiles,
    /// A set lacks the file of a target that the user asked for.
    MissingTarget,
    /// A file is truncated, or is not bitcode.
    Damaged,
    /// A later LLVM wrote the set, and this clang cannot read it.
    TooNew,
    /// clang links files of more than one directory.
    Mixed,
    /// The trial failed for another reason.
    CompileFailed,
    /// There is no `ld.lld`.
    NoLinker,
    /// comgr links a set that lacks the functions of the runtime's own kernels.
    StopsRuntime,
    /// comgr's cache may hold code of an earlier set.
    StaleCache,
}

/// Something that stops a compile.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    /// Its sort.
    pub kind: Kind,
    /// What it is. In the problems of a set, "it" is the set.
    pub message: String,
}

impl Problem {
    pub(crate) fn new(kind: Kind, message: impl Into<String>) -> Self {
        let message = message.into();
        Problem { kind, message }
    }
}
