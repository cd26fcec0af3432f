//! What lies outside the program: a clang and its tools, a directory of device libraries, and
//! the processes that run them.

pub mod bitcode;
mod clang;
pub mod comgr;
pub mod input;
mod libraries;
pub mod output;
pub mod permissions;
pub mod process;
pub mod progress;
mod selection;
pub mod shell;

pub use clang::{TRIPLE, Toolchain, ToolchainError, Version};
pub use libraries::{Libraries, LibrariesError};
pub use selection::{Selection, SelectionError, Skipped};
