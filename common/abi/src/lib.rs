//! What the routines, the installer and the tools must agree on about a set of device libraries.

mod function;
mod name;
pub mod tsv;

pub use function::{Function, Mark, Range, Second};
pub use name::{MathName, SymbolName};

/// The files that export functions, but for the sanitizer's, which only its flag links.
pub const LIBRARIES: [&str; 3] = ["ocml.bc", "ockl.bc", "opencl.bc"];

/// How the source file name of each of our modules begins, by which a file is known to be ours.
pub const OUR_MARK: &str = "gfxlibs/";

/// Follows [`OUR_MARK`] in a set whose exact steps stay exact in LLVM 18 too.
pub const LLVM_18_MARK: &str = "llvm-18/";
