//! Compiles a user's file.

use std::fs;
use std::path::Path;
use std::process::Command;

use emu::Kernel;
use targets::Target;
use tempfile::NamedTempFile;

use super::LaunchError;
use crate::program::{self, BuildError, Built};
use crate::{Compiler, Error, Flags, Language, source};

/// Compiles OpenCL C, HIP, IR or bitcode for the emulator, at -O3 unless `flags` say otherwise.
/// A source that enqueues blocks gets the runtime's scheduler too.
pub fn compile(
    compiler: &Compiler,
    target: Target,
    path: &Path,
    flags: &Flags,
) -> Result<Built, LaunchError> {
    let built = program::build(compiler, target, clang(compiler, target, path, flags)?)?;
    let has_blocks = built.program.kernels().iter().any(Kernel::is_block);
    if !has_blocks || built.program.scheduler().is_some() {
        return Ok(built);
    }
    let header = NamedTempFile::with_suffix(".h").map_err(Error::from)?;
    fs::write(&header, include_str!("scheduler.h")).map_err(Error::from)?;
    let mut clang = clang(compiler, target, path, flags)?;
    clang.arg("-include").arg(header.path());
    Ok(program::build(compiler, target, clang)?)
}

/// The waves of `kernel` that a SIMD can hold, if the backend knows. Only its assembly text says so.
pub fn occupancy(
    compiler: &Compiler,
    target: Target,
    path: &Path,
    flags: &Flags,
    kernel: &Kernel,
) -> Result<Option<u32>, LaunchError> {
    let mut clang = clang(compiler, target, path, flags)?;
    let output = compiler.run(clang.args(["-Qunused-arguments", "-S", "-o", "-"]))?;
    if !output.ending.is_success() {
        return Err(BuildError::Compile(output).into());
    }
    let directive = format!(".amdhsa_kernel {}", kernel.name);
    let mut lines = output
        .stdout
        .lines()
        .skip_while(|line| line.trim() != directive);
    let waves = lines.find_map(|line| line.strip_prefix("; Occupancy: "));
    Ok(waves.and_then(|waves| waves.parse().ok()))
}

/// A function that names a processor is compiled for that one, whatever the command line says.
fn require_processor(compiler: &Compiler, target: Target, bitcode: &Path) -> Result<(), Error> {
    let mut disassembler = Command::new(compiler.toolchain.tool("llvm-dis")?);
    let ir = compiler.run(
        disassembler
            .arg(source::as_operand(bitcode))
            .args(["-o", "-"]),
    )?;
    let mut named = ir
        .stdout
        .split("\"target-cpu\"=\"")
        .skip(1)
        .filter_map(|rest| rest.split('"').next());
    let reason = match named.find(|&name| name != target.processor.name) {
        Some(name) => format!("it was compiled for {name}; give that to --target, or compile it again"),
        None if ir.ending.is_success() => return Ok(()),
        None => "it is damaged, or is the bitcode of a later LLVM; choose another --clang, or compile it again".to_owned(),
    };
    Err(source::unreadable(bitcode, reason))
}

/// clang, with all but the flags that choose the output.
fn clang(
    compiler: &Compiler,
    target: Target,
    path: &Path,
    flags: &Flags,
) -> Result<Command, LaunchError> {
    let is_bitcode = path
        .extension()
        .is_some_and(|ending| ending.eq_ignore_ascii_case("bc"));
    let language = Language::of(path).filter(|language| !language.is_assembly());
    let reason = "it is no code object, so its name must end in .cl, .clcpp, .hip, .ll or .bc, or \
                  for HIP in .cu, .cpp, .cc or .cxx";
    let language = language.or(is_bitcode.then_some(Language::Ir));
    let language = language.ok_or_else(|| source::unreadable(path, reason))?;
    source::read_limited(path).map_err(|cause| source::unreadable(path, cause))?;
    if is_bitcode {
        require_processor(compiler, target, path)?;
    }
    let mut flags = flags.optimised();
    // The metadata takes the names of parameters from those of the IR's values.
    flags.clang.insert(0, "-fno-discard-value-names".to_owned());
    let words = flags.for_clang(compiler, target, language)?;
    let mut clang = Command::new(&words[0]);
    clang.args(&words[1..]);
    if path.extension() != Some(language.ending().as_ref()) {
        clang.args(["-x", language.clang_name()]);
    }
    clang.arg(source::as_operand(path));
    Ok(clang)
}
