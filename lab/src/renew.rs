//! `lab renew`.

use std::path::PathBuf;
use std::process::ExitCode;

use accuracy::Symbol;
use anyhow::{Context, Result};
use lab::results::{Costs, Errors, Timings};
use lab::{Outcomes, Sets};
use model::Library;
use rayon::prelude::*;

use crate::render::Results;
use crate::subject::select;

/// The symbols whose costs are measured together: enough to hide the start of clang.
const BATCH: usize = 128;
/// The same for errors: enough to keep the cores busy.
const ERROR_BATCH: usize = 32;

/// Measures whatever is stale in lab/results, and renders the manual's tables. It may be stopped and run again
#[derive(clap::Args)]
pub struct Arguments {
    /// Only these symbols (exp_f32), functions (exp) or wildcards ('*_f16') [default: all]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    /// Only this kind of result
    #[arg(long, value_parser = ["errors", "costs", "timings"])]
    only: Option<String>,
    /// Take the searches and the timings in these outcomes of a bundle. Without a search, a symbol gets a million inputs
    #[arg(long, value_name = "FILE")]
    found: Vec<PathBuf>,
    /// AMD's libraries
    #[arg(long, value_name = "DIR", default_value = ".deps/amd")]
    against: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let sets = Sets::for_costs(&arguments.against)?;
    let (ours, amd) = (
        Library::open(&sets.our_dir())?,
        Library::open(&arguments.against)?,
    );
    let mut results = Results::read(&sets.our_dir())?;
    let symbols = results.costs.symbols();
    let chosen = select(&symbols, &arguments.patterns)?;
    let wanted = |kind: &str, mut stale: Vec<String>| {
        let is_asked = arguments.only.as_deref().is_none_or(|only| only == kind);
        stale.retain(|symbol| is_asked && chosen.contains(&symbol));
        eprintln!("{} {kind} to measure", stale.len());
        stale
    };
    for symbols in wanted("costs", results.costs.stale()).chunks(BATCH) {
        eprintln!("costs from {}", symbols[0]);
        let symbols: Vec<&str> = symbols.iter().map(String::as_str).collect();
        results
            .costs
            .record(Costs::measure(&symbols, &sets, &amd)?)?;
    }
    let outcomes = Outcomes::read(&arguments.found, &ours)?;
    let timed = wanted("timings", outcomes.timed.keys().cloned().collect()).into_iter();
    let timed = timed.map(|name| Ok((name.clone(), Timings::of(&outcomes.timed[&name])?)));
    results.timings.record(timed.collect::<Result<Vec<_>>>()?)?;

    let mut names = results.errors.stale();
    let lacks_search = |name: &&String| {
        let (found, recorded) = (&outcomes.found[*name], results.errors.get(name));
        recorded
            .and_then(|it| it.inputs)
            .is_some_and(|inputs| inputs < found.cases)
            && !names.contains(name)
    };
    names.extend(Vec::from_iter(
        outcomes.found.keys().filter(lacks_search).cloned(),
    ));
    let mut failures = 0;
    for names in wanted("errors", names).chunks(ERROR_BATCH) {
        eprintln!("errors from {}", names[0]);
        let measure = |name: &String| {
            let symbol = Symbol::parse(name)?;
            let bound = lab::declared_limit(&symbol)
                .with_context(|| format!("{name} declares no bound"))?;
            Ok((
                name.clone(),
                Errors::measure(
                    &symbol,
                    bound,
                    [&ours, &amd],
                    &outcomes,
                    results.errors.get(name),
                )?,
            ))
        };
        let measured: Vec<Result<_>> = names.par_iter().map(measure).collect();
        for error in measured.iter().filter_map(|it| it.as_ref().err()) {
            eprintln!("error: {error:#}");
            failures += 1;
        }
        results.errors.record(measured.into_iter().flatten())?;
    }
    let status = results.render(false)?;
    Ok(if failures > 0 {
        ExitCode::FAILURE
    } else {
        status
    })
}
