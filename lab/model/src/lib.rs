//! Runs the bitcode of a set of device libraries on the host, in a model of gfx arithmetic.
//!
//! A [`Library`] turns an export into a [`Kernel`] for each way in which it may come to run, and a
//! [`Wave`] interprets one. Nothing here knows what a function should give.

mod bitcode;
mod error;
mod machine;
mod variant;

pub use bitcode::{Library, digest};
pub use error::Error;
pub use machine::{Fault, Outputs, Port, Program, Wave, program};
pub use variant::{BIASES, Compilation, Kernel, Mode, Variant};
