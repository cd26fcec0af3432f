//! The options that `install` and `uninstall` share.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use installer::{Destination, Layout, Mode};
use toolchain::Toolchain;

/// Where the libraries are, and whether to change anything.
#[derive(clap::Args)]
pub struct InstallOptions {
    /// Use the resource directory of this compiler [default: the newest clang on PATH]
    #[arg(long, conflicts_with = "prefix")]
    clang: Option<PathBuf>,
    /// Use the layout of a ROCm root: DIR/amdgcn/bitcode, with headers and a CMake package
    #[arg(long, value_name = "DIR")]
    pub prefix: Option<PathBuf>,
    /// Put the bitcode in DIR, within the prefix [default: amdgcn/bitcode]
    #[arg(long, value_name = "DIR", requires = "prefix")]
    bitcode_dir: Option<PathBuf>,
    /// Put the headers in DIR, within the prefix [default: include]
    #[arg(long, value_name = "DIR", requires = "prefix")]
    include_dir: Option<PathBuf>,
    /// Put the CMake package in DIR, within the prefix [default: lib/cmake/AMDDeviceLibs]
    #[arg(long, value_name = "DIR", requires = "prefix")]
    cmake_dir: Option<PathBuf>,
    /// Treat DIR as the root directory, to stage a package [default: $DESTDIR]
    #[arg(long, value_name = "DIR")]
    destdir: Option<PathBuf>,
    /// List what would happen to each file, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl InstallOptions {
    /// The directory of bitcode, and the clang that it belongs to unless it is under a prefix.
    pub fn destination(&self) -> Result<(Destination, Option<Toolchain>)> {
        let (mut destination, toolchain) = match &self.prefix {
            Some(prefix) => (Destination::laid_out(prefix, self.layout(prefix)?), None),
            None => {
                let toolchain = Toolchain::find(self.clang.as_deref())?;
                (
                    Destination::in_resource_dir(&toolchain.resource_dir()?),
                    Some(toolchain),
                )
            }
        };
        if let Some(destdir) = &self.destdir() {
            destination = destination.staged_in(destdir)?;
        }
        Ok((destination, toolchain))
    }

    fn layout(&self, prefix: &Path) -> Result<Layout> {
        let place = |dir: &Option<PathBuf>, usual| {
            dir.as_ref()
                .map_or(Ok(usual), |dir| Layout::place(prefix, dir))
        };
        let usual = Layout::default();
        Ok(Layout {
            bitcode: place(&self.bitcode_dir, usual.bitcode)?,
            include: place(&self.include_dir, usual.include)?,
            cmake: place(&self.cmake_dir, usual.cmake)?,
        })
    }

    /// Whether to change anything.
    pub fn mode(&self) -> Mode {
        if self.dry_run {
            Mode::DryRun
        } else {
            Mode::Apply
        }
    }

    /// Whether files end up where clang will read them.
    pub fn takes_effect(&self) -> bool {
        !self.dry_run && self.destdir().is_none()
    }

    fn destdir(&self) -> Option<PathBuf> {
        let from_environment = || env::var_os("DESTDIR").filter(|dir| !dir.is_empty());
        self.destdir
            .clone()
            .or(from_environment().map(PathBuf::from))
    }
}
