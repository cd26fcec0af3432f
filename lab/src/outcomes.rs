//! What a bundle's run has left, as far as it is of the present routines.

use std::collections::BTreeMap;
use std::path::PathBuf;

use accuracy::{Limit, Measurement, Options, Symbol};
use anyhow::{Context, Result};
use model::Library;
use rayon::prelude::*;
use runner::{Found, Maker, Outcome};

/// The outcomes of searches and of timings, by symbol.
#[derive(Default)]
pub struct Outcomes {
    /// The searches.
    pub found: BTreeMap<String, Found>,
    /// The timings.
    pub timed: BTreeMap<String, Outcome>,
}

impl Outcomes {
    /// Reads `paths`, less what was measured on other routines than those of `library`. Of two outcomes the later counts.
    pub fn read(paths: &[PathBuf], library: &Library) -> Result<Self> {
        let mut outcomes = Self::default();
        for path in paths {
            let all = runner::read_lines::<Outcome>(path)?.into_par_iter();
            let present = all.filter(|it| {
                library
                    .digest(&it.symbol)
                    .is_ok_and(|digest| digest == it.bitcode)
            });
            for outcome in present.collect::<Vec<_>>() {
                match outcome.found {
                    Some(found) => drop(outcomes.found.insert(outcome.symbol, found)),
                    None => drop(outcomes.timed.insert(outcome.symbol.clone(), outcome)),
                }
            }
        }
        Ok(outcomes)
    }

    /// Measures `symbol` in our set and perhaps AMD's, with the worst cases of its search, which must be borne out.
    pub fn measure(
        &self,
        symbol: &Symbol,
        libraries: &[&Library],
        options: &Options,
    ) -> Result<Vec<accuracy::Result<Measurement>>> {
        let found = self.found.get(symbol.name());
        let mut options = options.clone();
        options
            .cases
            .extend(found.into_iter().flat_map(retarget::cases_of));
        let measured = accuracy::measure(symbol, libraries, &options);
        let limit = crate::declared_limit(symbol).unwrap_or(Limit::uniform(0.0));
        for (maker, measurement) in [Maker::Ours, Maker::Amd].into_iter().zip(&measured) {
            let is_searched = |found: &&Found| {
                maker == Maker::Ours || found.candidates.iter().any(|it| it.maker == maker)
            };
            if let Some((found, measurement)) =
                found.filter(is_searched).zip(measurement.as_ref().ok())
            {
                let confirmed = retarget::confirm(found, maker, measurement, symbol, limit);
                confirmed
                    .with_context(|| format!("the search of {} is at fault", symbol.name()))?;
            }
        }
        Ok(measured)
    }
}
