//! The part of the instrument that runs where the GPU is. It needs NVIDIA's driver and nothing else.
//!
//! A bundle is a directory with a [`Job`] on each line of [`JOBS`], and the compiled code that those name.

mod cuda;
mod device;
mod host;
mod work;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use work::Worker;

/// The file of a bundle that lists its jobs.
pub const JOBS: &str = "jobs.jsonl";
/// The module that has the references.
pub const REFERENCES: &str = "references";
/// The slots of a search: for each of four modes and each sign, the largest error and a wrong result.
pub const SLOTS: usize = 16;

/// Where code runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// On an NVIDIA GPU, as PTX.
    Nvptx,
    /// On this machine, as a shared library.
    Host,
}

impl Platform {
    /// The file in which a bundle has `module`.
    pub fn file(self, module: &str) -> String {
        match self {
            Self::Nvptx => format!("{module}.ptx"),
            Self::Host => format!("{module}.so"),
        }
    }
}

/// Whose routine is measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Maker {
    /// The set under test.
    Ours,
    /// The set that it is compared with.
    Amd,
    /// CUDA's.
    Libdevice,
}

/// One symbol, searched or timed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// The export.
    pub symbol: String,
    /// The digest of our routine.
    pub bitcode: String,
    /// What its modules were compiled for.
    pub platform: Platform,
    /// The module of each maker's routine.
    pub modules: Vec<(Maker, String)>,
    /// The search, unless the modules are to be timed.
    pub search: Option<Search>,
}

/// The cases of a search, and their reference.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    /// The kernel among the references.
    pub reference: String,
    /// The words of a `Plan`.
    pub plan: Vec<u64>,
    /// How many cases, up to 2^32.
    pub cases: u64,
    /// Whether those are all that there are.
    pub is_exhaustive: bool,
}

/// What a job found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// The export.
    pub symbol: String,
    /// The digest of our routine.
    pub bitcode: String,
    /// The name of the GPU.
    pub device: String,
    /// The results of a search.
    pub found: Option<Found>,
    /// The results of a timing.
    pub timings: Vec<(Maker, Timing)>,
}

/// The worst cases of a search.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    /// How many cases were tried.
    pub cases: u64,
    /// Whether those are all that there are.
    pub is_exhaustive: bool,
    /// Those that won a slot.
    pub candidates: Vec<Candidate>,
}

/// The worst case of one slot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Candidate {
    /// Whose routine had it.
    pub maker: Maker,
    /// The place of the mode among the four.
    pub mode: usize,
    /// Whether the first argument is negative.
    pub is_negative: bool,
    /// The error, unless the result is wrong whatever the bound.
    pub error: Option<f32>,
    /// The encodings of the arguments.
    pub case: [u64; 4],
}

/// How fast a routine is.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Timing {
    /// The time of the whole GPU for a call.
    pub picoseconds: f64,
    /// The mean size of the results, which shows that the routine computed its function, unless it is not finite.
    pub mean: Option<f64>,
}

/// Reads a file that has a record on each line.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let read = || {
        let text = fs::read_to_string(path)?;
        anyhow::Ok(
            text.lines()
                .map(serde_json::from_str)
                .collect::<Result<_, _>>()?,
        )
    };
    read().with_context(|| format!("cannot use {}", path.display()))
}
