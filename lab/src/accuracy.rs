//! `lab accuracy`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use accuracy::{Example, Findings, Measurement, Options, Symbol};
use anyhow::Result;
use lab::Outcomes;
use model::{Library, Mode};

use crate::render::figure;
use crate::subject::{Subject, select};

/// Measures the largest error of each symbol, and fails if one misses the contract
#[derive(clap::Args)]
pub struct Arguments {
    /// Symbols (exp_f32), functions (exp) or wildcards ('*_f16') [default: all]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<String>,
    #[command(flatten)]
    subject: Subject,
    /// Another set, to measure on the same inputs and be no worse than
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Judge the worst cases in these outcomes of a bundle too. With no pattern, measure only their symbols
    #[arg(long, value_name = "FILE")]
    found: Vec<PathBuf>,
    /// The number of random inputs [default: 200000, or 20000 where the reference is MPFR]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=100_000_000))]
    samples: Option<u32>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let library = arguments.subject.library()?;
    let peer = arguments
        .against
        .as_deref()
        .map(Library::open)
        .transpose()?;
    let samples = arguments.samples.map(|samples| samples as usize);
    let options = Options {
        samples,
        ..arguments.subject.options()?
    };
    let outcomes = Outcomes::read(&arguments.found, &library)?;
    let takes_all = arguments.found.is_empty() || !arguments.patterns.is_empty();
    let symbols = select(library.exports(), &arguments.patterns)?.into_iter();
    let symbols = symbols
        .filter(|it| takes_all || outcomes.found.contains_key(*it))
        .map(|it| Symbol::parse(it))
        .collect::<Result<Vec<_>, _>>()?;

    let mut out = std::io::stdout().lock();
    let against = if peer.is_some() { "  against" } else { "" };
    writeln!(
        out,
        "{:<20} {:>15} {:>9}{against}  at",
        "symbol", "bound", "ULP"
    )?;
    let mut missing = 0;
    for symbol in &symbols {
        let peer = peer
            .iter()
            .filter(|peer| peer.exports().iter().any(|name| name == symbol.name()));
        let libraries: Vec<&Library> = [&library].into_iter().chain(peer).collect();
        let mut measured = match outcomes.measure(symbol, &libraries, &options) {
            Ok(measured) => measured,
            Err(reason) => {
                writeln!(out, "    MISS {reason:#}")?;
                missing += 1;
                continue;
            }
        };
        let (ours, theirs, limit) = (
            measured.remove(0),
            measured.pop(),
            arguments.subject.limit(symbol),
        );
        let error = |worst: Option<&Example>| figure(worst.and_then(|it| it.error).unwrap_or(0.0));
        let (own, place, mut misses) = match &ours {
            Ok(ours) => (error(ours.largest()), place(ours), ours.misses(limit)),
            Err(reason) => (
                "-".to_owned(),
                String::new(),
                vec![format!("not measured: {reason}")],
            ),
        };
        let other = match &theirs {
            _ if against.is_empty() => String::new(),
            Some(Ok(peer)) => format!(
                " {:>8}",
                error(
                    peer.mode(Mode::Default)
                        .map_or(peer.largest(), Findings::largest)
                )
            ),
            _ => format!(" {:>8}", "-"),
        };
        let line = format!(
            "{:<20} {limit:>15} {own:>9}{other}  {place}",
            symbol.short_name()
        );
        writeln!(out, "{}", line.trim_end())?;
        match (&ours, &theirs) {
            (_, Some(Err(reason))) => writeln!(out, "    the other set is not measured: {reason}")?,
            (Ok(ours), Some(Ok(theirs))) if symbol.is_under_contract() => {
                misses.extend(ours.worse_than(theirs))
            }
            _ => {}
        }
        misses
            .iter()
            .try_for_each(|miss| writeln!(out, "    MISS {miss}"))?;
        missing += usize::from(!misses.is_empty());
    }
    writeln!(
        out,
        "{} of {} meet the contract",
        symbols.len() - missing,
        symbols.len()
    )?;
    Ok(ExitCode::from(u8::from(missing > 0)))
}

/// Where the largest error is, and how much of the relaxed limit unsafe mode uses.
fn place(measurement: &Measurement) -> String {
    let worst = measurement
        .largest()
        .map(|worst| format!("{} [{}]", worst.arguments, worst.variant));
    let relaxed = measurement
        .modes
        .iter()
        .filter(|findings| findings.relaxed)
        .find_map(|findings| findings.largest()?.error);
    let relaxed = relaxed.map(|share| format!("unsafe: {} of its limit", figure(share)));
    worst
        .into_iter()
        .chain(relaxed)
        .collect::<Vec<_>>()
        .join("; ")
}
