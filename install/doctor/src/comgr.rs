//! Which set comgr links, and so hipRTC, OpenCL and the runtime's own kernels.
//!
//! comgr holds an LLVM of its own, which cannot be loaded beside this program's. So it is not asked: its file
//! is read, and the rules are those that its releases from 6.3 to 7.2 were seen to follow.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use abi::OUR_MARK;
use installer::Destination;
use memchr::memmem;
use serde::Serialize;
use toolchain::bitcode::{self, Bitcode};
use toolchain::comgr::{self, CACHE_VARIABLE, DIR_VARIABLE};
use toolchain::input;
use toolchain::shell::quote;

use crate::driver::ROOT_VARIABLE;
use crate::paths::{as_optional_text, as_text};
use crate::places::{DIR_FLAGS, expand, variable};
use crate::{Error, Kind, Maker, Problem, Request};

const LIBRARY: &str = "libamd_comgr.so.*";
const SIZE_LIMIT: u64 = 1 << 30;
const SYSTEM_DIRS: [&str; 4] = [
    "opt/rocm/lib",
    "usr/lib/*-linux-gnu",
    "usr/lib64",
    "usr/lib",
];

/// The variables whose flags follow those of a program that hipRTC or OpenCL compiles.
const FLAG_VARIABLES: [&str; 2] = [
    "HIPRTC_COMPILE_OPTIONS_APPEND",
    "AMD_OCL_BUILD_OPTIONS_APPEND",
];

/// What leads comgr to its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// `HIP_DEVICE_LIB_PATH`.
    DirVariable,
    /// It is in the resource directory of the clang inside comgr.
    ResourceDir,
    /// Nothing replaces the one that it was built with.
    Embedded,
}

/// The comgr that programs would load, and the set that it links.
#[derive(Debug, Serialize)]
pub struct Comgr {
    /// Its file.
    #[serde(serialize_with = "as_text")]
    pub library: PathBuf,
    /// What leads it to the set.
    pub origin: Source,
    /// The set's directory, unless that is embedded.
    #[serde(serialize_with = "as_optional_text")]
    pub dir: Option<PathBuf>,
    /// Who wrote the set.
    pub maker: Maker,
    /// The variables that give hipRTC's or OpenCL's programs another set.
    pub overridden_by: Vec<&'static str>,
    /// Each problem, with the line that fixes it.
    #[serde(skip)]
    pub(crate) problems: Vec<(Problem, String)>,
}

impl Comgr {
    /// The one that `request` names, or else the first that is found, if any is.
    pub(crate) fn examine(request: &Request) -> Result<Option<Self>, Error> {
        let Some(library) = request.comgr.map(Path::to_owned).or_else(find) else {
            return Ok(None);
        };
        let refusal = |reason: String| Error::NotComgr {
            path: library.clone(),
            reason,
        };
        let bytes =
            input::read(&library, SIZE_LIMIT).map_err(|cause| refusal(cause.to_string()))?;
        let has = |text: &str| memmem::find(&bytes, text.as_bytes()).is_some();
        // The runtimes that load comgr name its functions too, but not its settings.
        if !has("amd_comgr_do_action") || !has("AMD_COMGR_REDIRECT_LOGS") {
            return Err(refusal("it lacks comgr's functions".to_owned()));
        }
        let llvm = llvm_major(&bytes);
        // A comgr that can tell Spack's layout is one that looks for its own root.
        let in_resource_dir = llvm.map(|major| resource_dir(&library, major, has("rocm-cmake-")));
        let (origin, dir) = match (variable(DIR_VARIABLE), in_resource_dir) {
            (Some(dir), _) => (Source::DirVariable, Some(dir)),
            (_, Some(dir)) if dir.exists() => (Source::ResourceDir, Some(dir)),
            _ => (Source::Embedded, None),
        };
        let ocml = dir
            .as_ref()
            .map(|dir| Bitcode::read(&dir.join("ocml.bc")).ok());
        let is_ours = match &ocml {
            Some(ocml) => ocml.as_ref().map(|file| file.is_ours),
            None => Some(has(OUR_MARK)),
        };
        let writer = ocml.flatten().and_then(|file| bitcode::major(&file.llvm?));
        let names_a_set = |name: &&str| {
            env::var(name).is_ok_and(|flags| DIR_FLAGS.iter().any(|it| flags.contains(it)))
        };
        let mut comgr = Self {
            library,
            origin,
            dir: dir.clone(),
            maker: is_ours.map_or(
                Maker::Unknown,
                |it| if it { Maker::Gfxlibs } else { Maker::Amd },
            ),
            overridden_by: FLAG_VARIABLES.into_iter().filter(names_a_set).collect(),
            problems: Vec::new(),
        };
        if let Some(dir) = &dir {
            comgr.judge(dir, llvm.zip(writer));
            if comgr.problems.is_empty() && has(CACHE_VARIABLE) {
                comgr.problems.extend(stale_cache(dir, request));
            }
        }
        Ok(Some(comgr))
    }

    fn judge(&mut self, dir: &Path, reader_and_writer: Option<(u32, u32)>) {
        let (kind, fault) = match reader_and_writer {
            _ if !comgr::serves_the_runtime(dir) => (
                Kind::StopsRuntime,
                "has no opencl.bc with the `__amd_*` functions".to_owned(),
            ),
            Some((reader, writer)) if reader < bitcode::oldest_reader(writer) => (
                Kind::TooNew,
                format!("LLVM {writer} wrote, while comgr has LLVM {reader}"),
            ),
            _ => return,
        };
        let message = format!(
            "HIP and OpenCL cannot start, as comgr links {}, which {fault}",
            dir.display()
        );
        let fix = match self.origin {
            Source::DirVariable => format!("unset {DIR_VARIABLE}"),
            _ => format!(
                "# Install this release's set in {}, or remove that directory",
                quote(dir)
            ),
        };
        self.problems.push((Problem::new(kind, message), fix));
    }
}

fn find() -> Option<PathBuf> {
    let paths = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let roots = [ROOT_VARIABLE, "CONDA_PREFIX"]
        .into_iter()
        .filter_map(variable);
    let system = SYSTEM_DIRS
        .iter()
        .flat_map(|dir| expand(Path::new("/"), dir));
    let mut dirs = env::split_paths(&paths)
        .chain(roots.map(|root| root.join("lib")))
        .chain(system);
    let is_comgr = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        wildmatch::WildMatch::new(LIBRARY).matches(&name) && path.is_file()
    };
    dirs.find_map(|dir| {
        fs::read_dir(dir)
            .ok()?
            .flatten()
            .map(|entry| entry.path())
            .filter(is_comgr)
            .min()
    })
}

/// By the name of the LLVM that it loads, or by the banner of one that is linked into it.
fn llvm_major(library: &[u8]) -> Option<u32> {
    let number_at = |start: usize| {
        let digits = library[start..]
            .split(|byte| !byte.is_ascii_digit())
            .next()?;
        str::from_utf8(digits).ok()?.parse().ok()
    };
    let after =
        |label: &str| memmem::find_iter(library, label).find_map(|at| number_at(at + label.len()));
    ["libLLVM.so.", "libLLVM-", "clang version "]
        .into_iter()
        .find_map(after)
}

/// Where the clang inside comgr looks for bitcode by itself.
fn resource_dir(library: &Path, major: u32, knows_its_root: bool) -> PathBuf {
    let own_root = || {
        let real = library.canonicalize().ok()?;
        let lib = real
            .ancestors()
            .find(|dir| dir.ends_with("lib") || dir.ends_with("lib64"))?;
        lib.parent().map(Path::to_owned)
    };
    let root = variable(ROOT_VARIABLE)
        .or_else(own_root)
        .filter(|_| knows_its_root);
    let llvm = variable("LLVM_PATH")
        .or(root.map(|root| root.join("llvm")))
        .unwrap_or("/".into());
    Destination::in_resource_dir(&llvm.join(format!("lib/clang/{major}"))).dir()
}

/// Entries from before the set was put there may be what an earlier one gave.
fn stale_cache(dir: &Path, request: &Request) -> Option<(Problem, String)> {
    let cache =
        comgr::cache().filter(|_| env::var_os("AMD_COMGR_CACHE").is_none_or(|it| it != "0"))?;
    if comgr::own_cache(&cache, dir).ok()? == cache {
        return None;
    }
    let installed = fs::metadata(dir.join("ocml.bc")).ok()?.ctime();
    let entries = fs::read_dir(&cache).ok()?.flatten();
    let mut entries = entries.filter(|entry| {
        entry
            .file_name()
            .to_string_lossy()
            .starts_with("llvmcache-")
    });
    entries.find(|entry| entry.metadata().is_ok_and(|it| it.mtime() < installed))?;
    let message = format!(
        "comgr's cache, {}, is older than its set, and may serve the code of an earlier one",
        cache.display()
    );
    let fix = format!(
        "eval \"$({} env {})\"",
        quote(&request.installer.program),
        quote(dir)
    );
    Some((Problem::new(Kind::StaleCache, message), fix))
}
