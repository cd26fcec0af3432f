//! One thread of this machine, in the GPU's place.

#![allow(unsafe_code, reason = "it calls compiled code")]

use std::path::Path;

use anyhow::Result;
use libloading::Library;

use crate::device::{Device, Kernel, Parameters};

type Entry = unsafe extern "C" fn(u64, u64, u64, u32, u32);

#[derive(Default)]
pub struct Host {
    kernels: Vec<(Library, Entry)>,
    buffers: Vec<Vec<u64>>,
}

impl Host {
    fn buffer(&mut self, address: u64) -> &mut [u64] {
        let mut buffers = self.buffers.iter_mut();
        buffers
            .find(|it| it.as_ptr() as u64 == address)
            .expect("the address is that of a buffer")
    }
}

impl Device for Host {
    fn name(&self) -> String {
        "host".to_owned()
    }

    fn threads(&self) -> usize {
        1
    }

    fn kernel(&mut self, module: &Path, name: &str) -> Result<Kernel> {
        // SAFETY: a bundle's modules have no constructors, and each kernel has this type.
        let library = unsafe { Library::new(module)? };
        let entry = unsafe { *library.get::<Entry>(name.as_bytes())? };
        self.kernels.push((library, entry));
        Ok(Kernel(self.kernels.len() - 1))
    }

    fn allocate(&mut self, words: usize) -> Result<u64> {
        let mut buffer = vec![0; words];
        let address = buffer.as_mut_ptr() as u64;
        self.buffers.push(buffer);
        Ok(address)
    }

    fn write(&mut self, address: u64, words: &[u64]) -> Result<()> {
        self.buffer(address)[..words.len()].copy_from_slice(words);
        Ok(())
    }

    fn read(&mut self, address: u64, words: usize) -> Result<Vec<u64>> {
        Ok(self.buffer(address)[..words].to_vec())
    }

    fn launch(&mut self, kernel: Kernel, it: Parameters) -> Result<()> {
        // SAFETY: the worker's buffers have room for the length that it gives.
        unsafe { self.kernels[kernel.0].1(it.plan, it.words, it.slots, it.first, it.length) };
        Ok(())
    }
}
