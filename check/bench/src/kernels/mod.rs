//! Whole kernels, for what no single call shows.

mod math;
mod runtime;
mod source;

use std::collections::BTreeMap;

use emu::Model;
use harness::{Compiler, Error, program};
use targets::Target;
use wildmatch::WildMatch;

use self::source::Source;
use crate::figures::Measurements;

/// How the symbol of each begins, and so a pattern for some of them.
pub(super) const PREFIX: &str = "kernel_";

const SOURCES: [Source; 2] = [math::SOURCE, runtime::SOURCE];

/// The names of the kernels that spend their time in math.
pub fn math_kernels() -> Vec<&'static str> {
    (math::SOURCE.names)()
}

/// The numbers that each of [`math_kernels`] writes on the inputs of its measurement. One that does
/// not compile or run is left out.
pub fn math_kernel_outputs(
    compiler: &Compiler,
    target: Target,
) -> Result<BTreeMap<&'static str, Vec<f64>>, Error> {
    let dir = tempfile::tempdir()?;
    let clang = math::SOURCE.clang(compiler, target, &["-O3".to_owned()], &dir)?;
    let program = program::try_build(compiler, target, clang)?.ok();
    let outputs = |name| {
        let program = &program.as_ref()?.program;
        let run = math::run(program, program.kernel(name)?, name).ok()?;
        Some((name, run.outputs))
    };
    Ok(math_kernels().into_iter().filter_map(outputs).collect())
}

/// The kernels that `patterns` match.
pub(super) fn select(patterns: &[String]) -> Result<Vec<&'static str>, Error> {
    let names: Vec<&str> = SOURCES.iter().flat_map(|source| (source.names)()).collect();
    let matches = |pattern: &String, name: &str| WildMatch::new(pattern).matches(name);
    match patterns
        .iter()
        .find(|pattern| !names.iter().any(|name| matches(pattern, name)))
    {
        Some(pattern) => Err(Error::no_match(pattern, names.into_iter())),
        None => Ok(names
            .into_iter()
            .filter(|name| patterns.iter().any(|pattern| matches(pattern, name)))
            .collect()),
    }
}

/// Adds the kernels `wanted` to `measurements`.
pub(super) fn measure(
    compiler: &Compiler,
    target: Target,
    flags: &[String],
    model: Model,
    wanted: &[&str],
    measurements: &mut Measurements,
) -> Result<(), Error> {
    for source in SOURCES {
        let mut names = (source.names)();
        names.retain(|name| wanted.contains(name));
        if !names.is_empty() {
            source.measure(compiler, target, flags, model, &names, measurements)?;
        }
    }
    Ok(())
}
