//! Holds what a search found against the interpreter and MPFR, which alone give the figures.

use accuracy::{Case, Limit, Measurement, Symbol};
use anyhow::{Result, bail, ensure};
use model::Mode;
use runner::{Candidate, Found, Maker};

/// The cases that the search found for any maker.
pub fn cases_of(found: &Found) -> Vec<Case> {
    found.candidates.iter().map(|it| it.case).collect()
}

/// The largest error of `maker`'s routine in the default mode, and whether a result was wrong, by the search's own account.
pub fn largest_error(found: &Found, maker: Maker) -> Option<(f64, bool)> {
    let own = || {
        found
            .candidates
            .iter()
            .filter(|it| it.maker == maker && it.mode == 0)
    };
    let error = own().filter_map(|it| it.error).reduce(f32::max)?;
    Some((error.into(), own().any(|it| it.error.is_none())))
}

fn tolerance(error: f64) -> f64 {
    0.002 + 1e-4 * error
}

/// Fails unless `measured`, which has tried the search's cases, bears it out. An error that the search only
/// imagined may have hidden a real one, and a sweep of all inputs can have missed none.
///
/// The search has no reference for a flushed argument, and so may overrate the error there. A sample
/// promises no largest error, so for that it is enough if the claim is within `limit`.
pub fn confirm(
    found: &Found,
    maker: Maker,
    measured: &Measurement,
    symbol: &Symbol,
    limit: Limit,
) -> Result<()> {
    let own = || found.candidates.iter().filter(|it| it.maker == maker);
    let is_harmless = |it: &Candidate| {
        let bound = [limit.positive, limit.negative][usize::from(it.is_negative)];
        !found.is_exhaustive
            && symbol.may_flush_case(Mode::ALL[it.mode], &it.case)
            && it.error.is_some_and(|claimed| f64::from(claimed) <= bound)
    };
    for candidate in own().filter(|it| !is_harmless(it)) {
        let mode = Mode::ALL[candidate.mode];
        let Some(findings) = measured.mode(mode) else {
            bail!("the search had a {mode} mode, and the interpreter has none")
        };
        let worst = findings.worst[usize::from(candidate.is_negative)].as_ref();
        let real = worst.and_then(|it| it.error).unwrap_or(0.0);
        let holds = match candidate.error.map(f64::from) {
            Some(claimed) => claimed <= real + tolerance(real) || claimed >= f64::from(f32::MAX),
            None => findings.wrong.is_some() || findings.faults.is_some(),
        };
        ensure!(
            holds,
            "the search found {candidate:x?}, and the interpreter only {real} in the {mode} mode"
        );
    }
    for findings in measured
        .modes
        .iter()
        .filter(|it| found.is_exhaustive && (maker == Maker::Ours || it.mode == Mode::Default))
    {
        let in_mode = own().filter(|it| Mode::ALL[it.mode] == findings.mode);
        let claimed = f64::from(in_mode.filter_map(|it| it.error).fold(0.0, f32::max));
        let missed = findings
            .largest()
            .filter(|it| it.error > Some(claimed + tolerance(claimed)));
        if let Some(example) = missed.filter(|_| claimed < f64::from(f32::MAX)) {
            bail!(
                "the sweep found only {claimed}, and missed {:?} at {example}",
                example.error
            );
        }
    }
    Ok(())
}
