//! Runs a routine on the host as a GPU does: one instruction at a time, over a wave of lanes.
//!
//! Each instruction is a vectorised loop, so decoding costs little and nothing has to be compiled.
//! The arithmetic is spelt out here and not left to the host's backend, which is what lets it
//! flush f32 denormals alone, round twice where gfx7 does, and notice undefined behaviour.

mod builder;
mod column;
mod directed;
mod float;
mod integer;
pub mod program;
mod wave;

pub use builder::Builder;
pub use program::*;
pub use wave::{Outputs, Wave};
