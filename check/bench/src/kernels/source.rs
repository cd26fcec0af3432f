//! A file of whole kernels.

use std::fs;
use std::process::Command;

use emu::{Fault, Kernel, Model, Program, Weights};
use harness::diagnostics::{self, Failure};
use harness::program::{self, Built};
use harness::{Compiler, Error, Flags, Language};
use targets::Target;
use tempfile::TempDir;

use crate::figures::Measurements;
use crate::listing::Listing;
use crate::{Cost, Executed, Execution, Measurement};

/// A file of HIP, and how to run the kernels in it.
pub(super) struct Source {
    pub text: &'static str,
    pub names: fn() -> Vec<&'static str>,
    pub execute: fn(&Program, &Kernel, &str, Model) -> Result<Executed, Fault>,
}

impl Source {
    /// clang, set to compile a copy of the text in `dir`.
    pub fn clang(
        &self,
        compiler: &Compiler,
        target: Target,
        flags: &[String],
        dir: &TempDir,
    ) -> Result<Command, Error> {
        let path = dir.path().join("kernels.hip");
        fs::write(&path, self.text)?;
        let flags = Flags {
            clang: [flags, &["-nogpuinc".to_owned()]].concat(),
            ..Flags::default()
        };
        let words = flags.for_clang(compiler, target, Language::Hip)?;
        let mut clang = Command::new(&words[0]);
        clang.args(&words[1..]).arg(path);
        Ok(clang)
    }

    pub fn measure(
        &self,
        compiler: &Compiler,
        target: Target,
        flags: &[String],
        model: Model,
        names: &[&str],
        measurements: &mut Measurements,
    ) -> Result<(), Error> {
        let dir = tempfile::tempdir()?;
        let clang = || self.clang(compiler, target, flags, &dir);
        let assembly = compiler.run(clang()?.args(["-S", "-o", "-"]))?;
        let listing = Listing::parse(&assembly.stdout, Weights::of(target.processor, model));
        let runs = assembly.ending.is_success() && emu::supports(target.processor);
        let program = runs
            .then(|| program::try_build(compiler, target, clang()?))
            .transpose()?;
        for &name in names {
            let cost: Result<Cost, String> = match (&program, listing.cost(name)) {
                _ if !assembly.ending.is_success() => Err(diagnostics::summary(&assembly)),
                (Some(Err(Failure { problems, .. })), _) => Err(diagnostics::first_error(problems)),
                (_, cost) => cost.map_err(|symbol| format!("nothing defines {symbol}")),
            };
            measurements.costs.insert(
                name.to_owned(),
                cost.map_or_else(|error| Measurement::Failed { error }, Measurement::Cost),
            );
            if let Some(Ok(Built { program, .. })) = &program
                && let Some(kernel) = program.kernel(name)
            {
                let failed = |fault: Fault| Execution::Failed {
                    error: fault.to_string(),
                };
                measurements.executions.insert(
                    name.to_owned(),
                    (self.execute)(program, kernel, name, model)
                        .map_or_else(failed, Execution::Cycles),
                );
            }
        }
        Ok(())
    }
}
