//! Compiles the routines of any set for an NVIDIA GPU or for the host, into a bundle that `runner` runs.
//!
//! A routine's [`model::Program`] becomes C++ over the models of instructions in `cpp/`. None of this ships.

mod bundle;
mod compiler;
mod constants;
mod libdevice;
mod program;
mod search;
mod timing;
mod verdict;

pub use bundle::{Bundle, Peers};
pub use compiler::Compiler;
pub use search::{is_searched, plan};
pub use timing::{TIMED, is_timed};
pub use verdict::{cases_of, confirm, largest_error};
