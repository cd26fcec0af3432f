//! Compiles C++ for a platform.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use runner::Platform;
use tempfile::TempDir;
use toolchain::Toolchain;
use toolchain::process::{self, Deadline};

use crate::constants;

macro_rules! sources {
    ($($name:literal)+) => {
        [$(($name, include_str!(concat!("../cpp/", $name)))),+]
    };
}

const SOURCES: [(&str, &str); 15] = sources!(
    "call.h" "cases.h" "complex.h" "constants.h" "division.h" "elementary.h" "envelope.h" "format.h"
    "instructions.h" "platform.h" "references.h" "search.h" "special.h" "timing.h" "wide.h"
);

/// The first with the f64 instructions that are timed, and the driver compiles its PTX for any later GPU.
const GPU: &str = "-march=sm_80";

/// A clang, and the sources that modules include.
pub struct Compiler {
    toolchain: Toolchain,
    pub(crate) platform: Platform,
    /// The math library of the references on a GPU, and a peer.
    libdevice: Option<PathBuf>,
    sources: TempDir,
}

/// What a module is for.
#[derive(Clone, Copy)]
pub(crate) struct Purpose {
    pub is_timed: bool,
    /// Whether it calls the platform's math library.
    pub calls_library: bool,
}

impl Compiler {
    /// One for a GPU, with CUDA's `libdevice`, or else for the host.
    pub fn new(toolchain: Toolchain, libdevice: Option<&Path>) -> Result<Self> {
        if let Some(path) = libdevice {
            ensure!(
                path.is_file(),
                "there is no {}; run `make .deps/libdevice`",
                path.display()
            );
        }
        let sources = tempfile::tempdir()?;
        for (name, text) in SOURCES
            .into_iter()
            .chain([("generated.h", &*constants::header())])
        {
            fs::write(sources.path().join(name), text)?;
        }
        Ok(Self {
            toolchain,
            platform: libdevice.map_or(Platform::Host, |_| Platform::Nvptx),
            libdevice: libdevice.map(Path::to_owned),
            sources,
        })
    }

    /// The directory of the C++, with the header that is generated.
    pub fn sources(&self) -> &Path {
        self.sources.path()
    }

    /// Compiles `source` into `module` of the bundle `dir`.
    pub(crate) fn compile(
        &self,
        source: &str,
        purpose: Purpose,
        dir: &Path,
        module: &str,
    ) -> Result<()> {
        let path = self.sources().join(format!("module-{module}.cpp"));
        fs::write(&path, source)?;
        let mut clang = Command::new(self.toolchain.clang());
        clang.args([
            "-std=c++20",
            "-fno-math-errno",
            "-fno-strict-aliasing",
            "-fno-builtin",
            "-fno-exceptions",
            "-w",
        ]);
        match &self.libdevice {
            Some(libdevice) => {
                clang.args([
                    "--target=nvptx64-nvidia-cuda",
                    GPU,
                    "-Xclang",
                    "-target-feature",
                    "-Xclang",
                    "+ptx78",
                    "-nogpulib",
                    "-S",
                ]);
                clang.arg(if purpose.is_timed { "-O3" } else { "-O1" });
                if purpose.calls_library {
                    clang
                        .args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"])
                        .arg(libdevice);
                }
            }
            None => drop(clang.args([
                "-O1",
                "-march=native",
                "-fPIC",
                "-shared",
                "-fvisibility-inlines-hidden",
                "-lm",
            ])),
        }
        // libdevice is written for a compiler that fuses, as nvcc does.
        let is_libdevices = purpose.calls_library && module != runner::REFERENCES;
        clang.arg(if is_libdevices {
            "-ffp-contract=fast"
        } else {
            "-ffp-contract=off"
        });
        clang.args(purpose.is_timed.then_some("-DFOR_TIMING"));
        clang
            .arg(&path)
            .arg("-o")
            .arg(dir.join(self.platform.file(module)));
        let output = process::run(&mut clang, Deadline::after(Duration::from_secs(600)));
        let output = output.with_context(|| format!("cannot compile {module}"))?;
        ensure!(
            output.ending.is_success(),
            "cannot compile {module}: {}",
            output.stderr
        );
        Ok(fs::remove_file(path)?)
    }
}
