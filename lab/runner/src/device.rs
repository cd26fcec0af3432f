//! What a job needs of the place where it runs.

use std::path::Path;

use anyhow::Result;

/// The parameters that every kernel takes.
#[derive(Clone, Copy, Default)]
pub struct Parameters {
    pub plan: u64,
    pub words: u64,
    pub slots: u64,
    pub first: u32,
    pub length: u32,
}

/// A kernel that is loaded, and stays so.
#[derive(Clone, Copy)]
pub struct Kernel(pub usize);

/// Memory is in words, and is never freed.
pub trait Device {
    fn name(&self) -> String;
    /// How many threads a launch has.
    fn threads(&self) -> usize;
    fn kernel(&mut self, module: &Path, name: &str) -> Result<Kernel>;
    fn allocate(&mut self, words: usize) -> Result<u64>;
    fn write(&mut self, address: u64, words: &[u64]) -> Result<()>;
    /// It waits for the launches before it.
    fn read(&mut self, address: u64, words: usize) -> Result<Vec<u64>>;
    fn launch(&mut self, kernel: Kernel, parameters: Parameters) -> Result<()>;
}
