//! Has clang make a code object, and LLVM's tools list it.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use emu::{Device, Listing, Program, listing};
use targets::{Feature, Target};
use toolchain::process::{self, Deadline, Output};
use toolchain::{TRIPLE, Toolchain};

use crate::diagnostics::Failure;
use crate::{Compiler, Error};

/// Why there is no program to run.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum BuildError {
    #[error("the compiler {}:\n{}", .0.ending, .0.stderr.trim_end())]
    Compile(Output),
    #[error(transparent)]
    Setup(Error),
}

impl<Cause: Into<Error>> From<Cause> for BuildError {
    fn from(cause: Cause) -> Self {
        Self::Setup(cause.into())
    }
}

/// A program for the emulator.
pub struct Built {
    /// The code object, loaded.
    pub program: Arc<Program>,
    /// What the tools wrote to their standard error.
    pub warnings: String,
}

struct Build<'a> {
    toolchain: &'a Toolchain,
    target: Target,
    dir: &'a Path,
    deadline: Deadline,
}

/// Runs `clang`, which has the source and every flag but those that choose the output. The
/// source may be OpenCL C, IR or the device side of HIP.
pub fn build(compiler: &Compiler, target: Target, mut clang: Command) -> Result<Built, BuildError> {
    if !emu::supports(target.processor) {
        return Err(Error::NotEmulated(target).into());
    }
    let dir = tempfile::tempdir()?;
    let build = Build::new(compiler, target, dir.path());
    let path = dir.path().join("program.co");
    // The driver's intermediate files go when the directory does, even after a time-out.
    clang.env("TMPDIR", dir.path());
    let (warnings, listing) = match target.processor.has(Feature::Disassembler) {
        true => build.disassembled(clang, &path)?,
        false => build.assembled(clang, &path)?,
    };
    let program = Program::load(target.processor, &fs::read(&path)?, &listing);
    let program = Arc::new(program.map_err(Error::Malformed)?);
    Ok(Built { program, warnings })
}

/// As [`build`], with what is wrong with the source apart from what stops all work.
pub fn try_build(
    compiler: &Compiler,
    target: Target,
    clang: Command,
) -> Result<Result<Built, Failure>, Error> {
    match build(compiler, target, clang) {
        Ok(built) => Ok(Ok(built)),
        Err(BuildError::Compile(output)) => Ok(Err(Failure::of(output))),
        Err(BuildError::Setup(error)) => Err(error),
    }
}

/// LLVM's listing of a code object for `target`.
pub fn disassembly(
    compiler: &Compiler,
    target: Target,
    object: &[u8],
) -> Result<String, BuildError> {
    let dir = tempfile::tempdir()?;
    let path = dir.path().join("program.co");
    fs::write(&path, object)?;
    Build::new(compiler, target, dir.path()).disassembly(&path)
}

/// Loads a code object that is already built, after linking it if it `is_relocatable`.
pub fn load(
    compiler: &Compiler,
    target: Target,
    object: &[u8],
    is_relocatable: bool,
) -> Result<Built, BuildError> {
    if !emu::supports(target.processor) {
        return Err(Error::NotEmulated(target).into());
    }
    let dir = tempfile::tempdir()?;
    let build = Build::new(compiler, target, dir.path());
    let [relocatable, path] = ["program.o", "program.co"].map(|name| dir.path().join(name));
    fs::write(if is_relocatable { &relocatable } else { &path }, object)?;
    let linked = is_relocatable.then(|| build.link(&relocatable, &path));
    let listing = match linked.transpose().and_then(|_| build.disassembly(&path)) {
        Err(BuildError::Compile(output)) => {
            let reason = format!(
                "LLVM's tool {}:\n{}",
                output.ending,
                output.stderr.trim_end()
            );
            return Err(Error::Malformed(reason).into());
        }
        listing => Listing::Disassembly(listing?),
    };
    let program = Program::load(target.processor, &fs::read(&path)?, &listing);
    Ok(Built {
        program: Arc::new(program.map_err(Error::Malformed)?),
        warnings: String::new(),
    })
}

/// A device with `program` loaded, whose launches stop when the user interrupts.
pub fn device(program: &Program) -> Device<'_> {
    let mut device = Device::new(program);
    device.should_stop = process::interrupted;
    device
}

impl<'a> Build<'a> {
    fn new(compiler: &Compiler<'a>, target: Target, dir: &'a Path) -> Self {
        Self {
            toolchain: compiler.toolchain,
            target,
            dir,
            deadline: Deadline::after(compiler.time_limit),
        }
    }

    /// Writes the code object, and gives clang's warnings and the disassembly.
    fn disassembled(
        &self,
        mut clang: Command,
        object: &Path,
    ) -> Result<(String, Listing), BuildError> {
        let warnings = self.run(clang.arg("-o").arg(object))?.stderr;
        Ok((warnings, Listing::Disassembly(self.disassembly(object)?)))
    }

    fn disassembly(&self, object: &Path) -> Result<String, BuildError> {
        Ok(self
            .run(self.tool("llvm-objdump")?.arg("--disassemble").arg(object))?
            .stdout)
    }

    /// Writes the code object from assembly text with a label at each instruction, and gives
    /// the warnings of both tools and that text. The assembler prints it first, which expands any macros.
    fn assembled(
        &self,
        mut clang: Command,
        object: &Path,
    ) -> Result<(String, Listing), BuildError> {
        let [source, relocatable] = ["program.s", "program.o"].map(|name| self.dir.join(name));
        // Flags for the linker go unused.
        let warnings = self
            .run(clang.args(["-Qunused-arguments", "-S", "-o"]).arg(&source))?
            .stderr;
        let mut assembly = listing::without_notes(&fs::read_to_string(&source)?);
        if self.target.processor.generation() == 6 {
            assembly = listing::with_sgprs_in_range(&assembly);
        }
        fs::write(&source, assembly)?;
        let printed = self.run(self.assembler(&source)?.arg("-show-encoding"))?;
        let (warnings, text) = (warnings + &printed.stderr, printed.stdout);
        fs::write(&source, listing::with_labels(&text))?;
        self.run(
            self.assembler(&source)?
                .args(["-filetype=obj", "-o"])
                .arg(&relocatable),
        )?;
        self.link(&relocatable, object)?;
        Ok((warnings, Listing::Assembly(text)))
    }

    fn link(&self, relocatable: &Path, object: &Path) -> Result<Output, BuildError> {
        let flags = ["-shared", "--no-undefined", "-o"];
        self.run(
            self.tool("ld.lld")?
                .args(flags)
                .arg(object)
                .arg(relocatable),
        )
    }

    fn assembler(&self, source: &Path) -> Result<Command, BuildError> {
        let mut assembler = self.tool("llvm-mc")?;
        assembler.arg(format!("-triple={TRIPLE}"));
        assembler.arg(format!("-mcpu={}", self.target.processor.name));
        assembler.arg(source);
        Ok(assembler)
    }

    fn tool(&self, name: &str) -> Result<Command, BuildError> {
        Ok(Command::new(self.toolchain.tool(name)?))
    }

    fn run(&self, command: &mut Command) -> Result<Output, BuildError> {
        let output = process::run(command, self.deadline)?;
        match output.ending.is_success() {
            true => Ok(output),
            false => Err(BuildError::Compile(output)),
        }
    }
}
