//! Finds a clang that compiles for AMD GPUs, and the LLVM tools of the same version.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fmt, fs};

use targets::Processor;

use crate::bitcode;
use crate::process::{self, Deadline, ProcessError};

/// The triple of every device library and kernel.
pub const TRIPLE: &str = "amdgcn-amd-amdhsa";

/// How long a tool may take to describe itself.
const QUERY_LIMIT: Duration = Duration::from_secs(30);

/// An LLVM release number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the parts of a version number")]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    /// The number that follows `label` in a tool's banner.
    fn after(label: &str, banner: &str) -> Option<Self> {
        let (_, rest) = banner.split_once(label)?;
        let mut parts = rest.split(|c: char| !c.is_ascii_digit());
        let mut next = || parts.next()?.parse().ok();
        Some(Version {
            major: next()?,
            minor: next()?,
            patch: next()?,
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.major, self.minor, self.patch)
    }
}

/// Why there is no usable clang, or no tool to go with it.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ToolchainError {
    #[error("no clang on PATH compiles for AMD GPUs; install one, or name it with --clang")]
    NoClang,
    #[error("there is no program `{0}`; give --clang a name on PATH or the path of a clang")]
    NotFound(PathBuf),
    #[error("{0} is not clang; give --clang the compiler itself")]
    NotClang(PathBuf),
    #[error("{0} was built without the AMDGPU backend; name another with --clang")]
    NoBackend(PathBuf),
    #[error(
        "{clang} is clang {version}, which {reason}; name clang {oldest} or later with --clang"
    )]
    TooOld {
        clang: PathBuf,
        version: Version,
        reason: String,
        oldest: u32,
    },
    #[error("cannot find {tool} of LLVM {major}; install it (Debian's package is {package})")]
    NoTool {
        tool: String,
        major: u32,
        package: String,
    },
    #[error(transparent)]
    Process(#[from] ProcessError),
}

/// A clang with the AMDGPU backend.
#[derive(Clone, Debug)]
pub struct Toolchain {
    clang: PathBuf,
    version: Version,
    /// Where the real compiler lies, when `clang` is a link or a wrapper.
    installed_dir: PathBuf,
    processors: Vec<&'static Processor>,
}

impl Toolchain {
    /// The clang that `named` gives, as a path or a name on `PATH`, or else the newest on `PATH`.
    pub fn find(named: Option<&Path>) -> Result<Self, ToolchainError> {
        let Some(named) = named else {
            let usable = clangs_on_path().filter_map(|clang| Self::probe(clang).ok());
            // The first of equals wins, as it does in a shell.
            return usable
                .min_by_key(|toolchain| std::cmp::Reverse(toolchain.version))
                .ok_or(ToolchainError::NoClang);
        };
        let found = if named.components().count() > 1 {
            Some(named.to_owned()).filter(|path| path.is_file())
        } else {
            on_path(named)
        };
        Self::probe(found.ok_or_else(|| ToolchainError::NotFound(named.to_owned()))?)
    }

    fn probe(clang: PathBuf) -> Result<Self, ToolchainError> {
        let clang = std::path::absolute(&clang).unwrap_or(clang);
        let target = format!("--target={TRIPLE}");
        let banner = ask(&clang, &[&target, "-nogpulib", "--print-supported-cpus"])?;
        let Some(version) = Version::after("clang version ", &banner) else {
            return Err(ToolchainError::NotClang(clang));
        };
        let processors: Vec<_> = banner
            .split_whitespace()
            .filter_map(Processor::named)
            .collect();
        if processors.is_empty() {
            return Err(ToolchainError::NoBackend(clang));
        }
        let installed_dir = banner
            .lines()
            .find_map(|line| line.strip_prefix("InstalledDir: "))
            .map_or_else(|| clang.with_file_name(""), PathBuf::from);
        Ok(Toolchain {
            clang,
            version,
            installed_dir,
            processors,
        })
    }

    /// The compiler's absolute path.
    pub fn clang(&self) -> &Path {
        &self.clang
    }

    /// The compiler's version.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Whether the compiler accepts `-mcpu` for `processor`.
    pub fn knows(&self, processor: &Processor) -> bool {
        self.processors.contains(&processor)
    }

    /// Fails unless the compiler can use a set of ours that LLVM `writer` wrote.
    pub fn require_reader_of(&self, writer: u32) -> Result<(), ToolchainError> {
        let oldest = bitcode::oldest_reader(writer);
        let reason = match self.version.major {
            major if major >= oldest => return Ok(()),
            17 if oldest == 18 => "reads the libraries, but has another data layout and lacks intrinsics that they use".to_owned(),
            _ => format!("cannot read the bitcode of LLVM {writer} that the libraries are written in"),
        };
        Err(ToolchainError::TooOld {
            clang: self.clang.clone(),
            version: self.version,
            reason,
            oldest,
        })
    }

    /// A warning, if the set in `dir` is one of ours whose exact steps this compiler may fuse.
    pub fn caveat(&self, dir: &Path) -> Option<String> {
        let path = (self.version.major == 18).then(|| dir.join("ocml.bc"))?;
        let ocml = bitcode::Bitcode::read(&path).ok()?;
        (ocml.is_ours && !ocml.names(abi::LLVM_18_MARK)).then(|| {
            format!(
                "under clang 18, the set in {} misses its bounds with fast math and -ffp-contract=fast; build one with \
                 --oldest-clang 18",
                dir.display()
            )
        })
    }

    /// The directory of the compiler's own headers and libraries.
    pub fn resource_dir(&self) -> Result<PathBuf, ToolchainError> {
        let mut command = Command::new(&self.clang);
        command.arg("-print-resource-dir");
        let output = process::run(&mut command, Deadline::after(QUERY_LIMIT))?;
        match output.stdout.lines().next() {
            Some(dir) if output.ending.is_success() && !dir.is_empty() => Ok(dir.into()),
            _ => Err(ToolchainError::NotClang(self.clang.clone())),
        }
    }

    /// The LLVM tool `name` of the compiler's version: `FileCheck`, `llvm-mc`, `ld.lld`...
    pub fn tool(&self, name: &str) -> Result<PathBuf, ToolchainError> {
        let major = self.version.major;
        let is_of_this_version = |tool: &PathBuf| {
            let banner = ask(tool, &["--version"]).unwrap_or_default();
            let version = Version::after("version ", &banner).or(Version::after("LLD ", &banner));
            version.is_some_and(|version| version.major == major)
        };
        [".", "../libexec/llvm"]
            .iter()
            .map(|dir| self.installed_dir.join(dir).join(name))
            .find(|tool| tool.is_file())
            .map(|tool| tool.components().collect())
            .or_else(|| on_path(format!("{name}-{major}")))
            .or_else(|| on_path(name).filter(is_of_this_version))
            .ok_or_else(|| ToolchainError::NoTool {
                tool: name.to_owned(),
                major,
                package: match name {
                    "FileCheck" | "count" | "split-file" => format!("llvm-{major}-tools"),
                    "ld.lld" => format!("lld-{major}"),
                    _ => format!("llvm-{major}"),
                },
            })
    }
}

/// Both output streams of a short run of `program`.
fn ask(program: &Path, arguments: &[&str]) -> Result<String, ProcessError> {
    let mut command = Command::new(program);
    let output = process::run(command.args(arguments), Deadline::after(QUERY_LIMIT))?;
    Ok(output.stdout + &output.stderr)
}

fn path_dirs() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

fn on_path(name: impl AsRef<Path>) -> Option<PathBuf> {
    let mut candidates = path_dirs().into_iter().map(|dir| dir.join(&name));
    candidates.find(|path| path.is_file())
}

/// Each distinct `clang` and `clang-N` on `PATH`, in its order.
fn clangs_on_path() -> impl Iterator<Item = PathBuf> {
    let is_clang = |name: &str| match name.strip_prefix("clang-") {
        Some(suffix) => suffix.parse::<u32>().is_ok(),
        None => name == "clang",
    };
    let mut seen = HashSet::new();
    path_dirs()
        .into_iter()
        .flat_map(|dir| fs::read_dir(dir).into_iter().flatten().flatten())
        .filter(move |entry| entry.file_name().to_str().is_some_and(is_clang))
        .map(|entry| entry.path())
        .filter(move |path| path.canonicalize().is_ok_and(|real| seen.insert(real)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(name: &str) -> Result<Toolchain, ToolchainError> {
        Toolchain::find(Some(Path::new(name)))
    }

    #[test]
    fn versions_come_out_of_vendors_banners() {
        let version = |banner| Version::after("clang version ", banner).map(|v| v.to_string());
        let debian = "Debian clang version 19.1.7 (3~deb12u1)";
        assert_eq!(version(debian).unwrap(), "19.1.7");
        assert_eq!(version("AMD clang version 20.0.0git").unwrap(), "20.0.0");
        assert_eq!(version("gcc version 12.2.0"), None);
    }

    #[test]
    fn tools_and_processors_are_those_of_the_chosen_clang() {
        let gfx1250 = Processor::named("gfx1250").unwrap();
        for (name, major, knows_gfx1250) in [("clang-19", 19, false), ("clang-22", 22, true)] {
            let toolchain = find(name).unwrap();
            assert_eq!(toolchain.version().major, major);
            assert_eq!(toolchain.knows(gfx1250), knows_gfx1250);
            assert!(toolchain.resource_dir().unwrap().join("include").is_dir());
            let banner = ask(&toolchain.tool("FileCheck").unwrap(), &["--version"]).unwrap();
            assert_eq!(Version::after("version ", &banner).unwrap().major, major);
        }
    }

    #[test]
    fn the_default_is_the_newest() {
        assert!(Toolchain::find(None).unwrap().version().major >= 22);
    }

    #[test]
    fn other_programs_are_refused() {
        assert!(matches!(find("true"), Err(ToolchainError::NotClang(_))));
        assert!(matches!(find("./none"), Err(ToolchainError::NotFound(_))));
    }
}
