//! What a program is started with: the stand-in, the command's socket, and the set for run-time compilation.
//!
//! Each is named by a descriptor of this process in /proc. Such a path is short enough for a socket, and has
//! none of the spaces and colons at which the loader and AMD's runtimes split their variables.

use std::env;
use std::ffi::OsString;
use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{self, Command};

use emu::protocol::SOCKET_VARIABLE;
use rustix::fs::{MemfdFlags, memfd_create};
use tempfile::TempDir;
use toolchain::bitcode::{self, Bitcode};
use toolchain::comgr;

const STAND_IN: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libhsa-runtime64.so.1"));

/// That of ROCm 6.3.
const OLDEST_COMGRS_LLVM: u32 = 19;

pub(crate) struct Stage {
    /// In memory, as the temporary directory may be mounted `noexec`.
    stand_in: File,
    /// It holds the socket, a link to the set, and comgr's cache.
    dir: TempDir,
    open_dir: File,
    /// Whether the runtime's own kernels can be built with the set too.
    serves_the_runtime: bool,
}

fn path(file: &File) -> String {
    format!("/proc/{}/fd/{}", process::id(), file.as_raw_fd())
}

/// A set that only a later comgr reads must not stop a program that compiles nothing.
fn is_for_any_comgr(libraries: &Path) -> bool {
    let writer = Bitcode::read(&libraries.join("ocml.bc"))
        .ok()
        .and_then(|file| bitcode::major(&file.llvm?));
    writer.is_some_and(|major| major <= OLDEST_COMGRS_LLVM)
}

impl Stage {
    pub fn new(libraries: &Path) -> io::Result<Self> {
        let mut stand_in = File::from(memfd_create("gfxlibs-hsa", MemfdFlags::CLOEXEC)?);
        stand_in.write_all(STAND_IN)?;
        let private = Permissions::from_mode(0o700);
        let dir = tempfile::Builder::new().permissions(private).tempdir()?;
        let stage = Self {
            stand_in,
            open_dir: File::open(&dir)?,
            dir,
            serves_the_runtime: comgr::serves_the_runtime(libraries) && is_for_any_comgr(libraries),
        };
        symlink(libraries.canonicalize()?, stage.libraries())?;
        Ok(stage)
    }

    pub fn socket(&self) -> String {
        format!("{}/socket", path(&self.open_dir))
    }

    fn libraries(&self) -> String {
        format!("{}/bitcode", path(&self.open_dir))
    }

    pub fn set_environment(&self, command: &mut Command) {
        let flag = format!("--rocm-device-lib-path={}", self.libraries());
        for (variable, word) in [
            ("LD_PRELOAD", path(&self.stand_in)),
            ("AMD_OCL_BUILD_OPTIONS_APPEND", format!("-Wf,{flag}")),
            ("HIPRTC_COMPILE_OPTIONS_APPEND", flag),
        ] {
            let mut value: OsString = env::var_os(variable).unwrap_or_default();
            value.push(if value.is_empty() { "" } else { " " });
            value.push(word);
            command.env(variable, value);
        }
        if self.serves_the_runtime {
            command.env(comgr::DIR_VARIABLE, self.libraries());
        }
        // comgr's cache does not tell one set from another, so the user's must neither serve nor keep anything.
        command.env(comgr::CACHE_VARIABLE, self.dir.path().join("cache"));
        command.env(SOCKET_VARIABLE, self.socket());
    }
}
