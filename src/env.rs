//! `gfxlibs env`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use toolchain::comgr::{self, CACHE_VARIABLE, DIR_VARIABLE};
use toolchain::{Libraries, shell};

/// Print the settings by which clang, hipRTC and OpenCL all use a set: eval "$(gfxlibs env DIR)"
#[derive(clap::Args)]
pub struct Args {
    /// A directory of bitcode, or a root above one
    dir: PathBuf,
}

/// Prints nothing when it fails, so that a shell that evaluates it is left as it was.
pub fn run(args: Args) -> Result<ExitCode> {
    let dir = match Libraries::locate(&args.dir)? {
        Libraries::Portable(dir) => dir,
        Libraries::PerTarget(sets) => match &sets[..] {
            [(_, only)] => only.clone(),
            _ => bail!(
                "{} has a set for each of several targets; name the directory of one",
                args.dir.display()
            ),
        },
    };
    let place = dir.display();
    ensure!(
        comgr::serves_the_runtime(&dir),
        "the opencl.bc in {place} is damaged or lacks the `__amd_*` functions, without which HIP and OpenCL cannot \
         start; install this release's set there"
    );
    ensure!(
        dir.to_str().is_some_and(|text| !text.contains(':')),
        "{place} has a colon or is not UTF-8, and {DIR_VARIABLE} cannot hold that; install the set elsewhere"
    );
    let cache = comgr::cache().with_context(|| {
        format!("there is no home directory for comgr's cache; set {CACHE_VARIABLE}")
    })?;
    let cache = comgr::own_cache(&cache, &dir)
        .with_context(|| format!("cannot read the set in {place}"))?;
    let mut out = io::stdout().lock();
    for (variable, value) in [(DIR_VARIABLE, &dir), (CACHE_VARIABLE, &cache)] {
        writeln!(out, "export {variable}={}", shell::quote(value))?;
    }
    Ok(ExitCode::SUCCESS)
}
