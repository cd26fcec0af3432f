//! The first NVIDIA GPU, through the driver, which compiles PTX itself.

#![allow(unsafe_code, reason = "it calls the driver")]

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::{Path, PathBuf};
use std::{fs, ptr};

use anyhow::{Context, Result, bail};
use libloading::Library;

use crate::device::{Device, Kernel, Parameters};

const BLOCK: u32 = 128;
/// For each multiprocessor: so many that the last to finish hardly count.
const BLOCKS: u32 = 64;
const MULTIPROCESSOR_COUNT: i32 = 16;

pub struct Cuda {
    driver: Library,
    name: String,
    blocks: u32,
    modules: HashMap<(PathBuf, String), usize>,
}

/// Calls a function of the driver's, whose parameters have the types of the arguments.
macro_rules! call {
    ($cuda:expr, $name:literal $(, $argument:expr => $ty:ty)*) => {{
        // SAFETY: the types are those of the driver's API, and each pointer is to a live value.
        let status = unsafe {
            let function = $cuda.driver.get::<unsafe extern "C" fn($($ty),*) -> i32>($name.as_bytes())?;
            function($($argument),*)
        };
        $cuda.check($name, status)
    }};
}

impl Cuda {
    pub fn open() -> Result<Self> {
        // SAFETY: the driver is made to be loaded so.
        let driver = unsafe { Library::new("libcuda.so.1") };
        let mut cuda = Self {
            driver: driver
                .context("cannot load NVIDIA's driver; run the bundle where its GPU is")?,
            name: String::new(),
            blocks: 0,
            modules: HashMap::new(),
        };
        let (mut context, mut count, mut name) = (0, 0, [0u8; 128]);
        call!(cuda, "cuInit", 0 => u32)?;
        call!(cuda, "cuDevicePrimaryCtxRetain", &mut context => *mut usize, 0 => i32)?;
        call!(cuda, "cuCtxSetCurrent", context => usize)?;
        call!(cuda, "cuDeviceGetName", name.as_mut_ptr() => *mut u8, 127 => i32, 0 => i32)?;
        call!(cuda, "cuDeviceGetAttribute", &mut count => *mut u32, MULTIPROCESSOR_COUNT => i32, 0 => i32)?;
        cuda.name = CStr::from_bytes_until_nul(&name)?
            .to_string_lossy()
            .into_owned();
        cuda.blocks = count * BLOCKS;
        Ok(cuda)
    }

    fn check(&self, function: &str, status: i32) -> Result<()> {
        if status == 0 {
            return Ok(());
        }
        let mut text = c"an unknown error".as_ptr();
        call!(self, "cuGetErrorString", status => i32, &mut text => *mut *const c_char)?;
        // SAFETY: the driver gives a static string.
        bail!(
            "{function} failed: {}",
            unsafe { CStr::from_ptr(text) }.to_string_lossy()
        )
    }
}

impl Device for Cuda {
    fn name(&self) -> String {
        self.name.clone()
    }

    fn threads(&self) -> usize {
        (self.blocks * BLOCK) as usize
    }

    fn kernel(&mut self, path: &Path, name: &str) -> Result<Kernel> {
        let key = (path.to_owned(), name.to_owned());
        if !self.modules.contains_key(&key) {
            let (text, mut module) = (
                CString::new(with_only(&fs::read_to_string(path)?, name))?,
                0,
            );
            call!(self, "cuModuleLoadData", &mut module => *mut usize, text.as_ptr() => *const c_char)?;
            self.modules.insert(key.clone(), module);
        }
        let (name, mut function) = (CString::new(name)?, 0);
        call!(self, "cuModuleGetFunction", &mut function => *mut usize, self.modules[&key] => usize, name.as_ptr() => *const c_char)?;
        Ok(Kernel(function))
    }

    fn allocate(&mut self, words: usize) -> Result<u64> {
        let mut address = 0;
        call!(self, "cuMemAlloc_v2", &mut address => *mut u64, 8 * words => usize)?;
        Ok(address)
    }

    fn write(&mut self, address: u64, words: &[u64]) -> Result<()> {
        call!(self, "cuMemcpyHtoD_v2", address => u64, words.as_ptr() => *const u64, size_of_val(words) => usize)
    }

    fn read(&mut self, address: u64, count: usize) -> Result<Vec<u64>> {
        let mut words = vec![0; count];
        call!(self, "cuMemcpyDtoH_v2", words.as_mut_ptr() => *mut u64, address => u64, 8 * count => usize)?;
        Ok(words)
    }

    fn launch(&mut self, kernel: Kernel, it: Parameters) -> Result<()> {
        let parameters: [*const c_void; 5] = [
            ptr::from_ref(&it.plan).cast(),
            ptr::from_ref(&it.words).cast(),
            ptr::from_ref(&it.slots).cast(),
            ptr::from_ref(&it.first).cast(),
            ptr::from_ref(&it.length).cast(),
        ];
        call!(
            self, "cuLaunchKernel", kernel.0 => usize,
            self.blocks => u32, 1 => u32, 1 => u32, BLOCK => u32, 1 => u32, 1 => u32,
            0 => u32, 0 => usize, parameters.as_ptr() => *const *const c_void, 0 => usize
        )
    }
}

/// `ptx` without its other kernels, each of which would take the driver seconds to compile.
fn with_only(ptx: &str, kernel: &str) -> String {
    let (own, mut is_other) = (format!(".visible .entry {kernel}("), false);
    let is_kept = |line: &&str| {
        is_other |= line.starts_with(".visible .entry ") && *line != own;
        let is_kept = !is_other;
        is_other &= *line != "}";
        is_kept
    };
    Vec::from_iter(ptx.lines().filter(is_kept)).join("\n")
}
