//! The time of one symbol on an NVIDIA GPU.

use anyhow::{Context, Result, ensure};
use runner::{Maker, Outcome};
use serde::{Deserialize, Serialize};

/// The picoseconds of a call, by maker.
#[derive(Serialize, Deserialize)]
pub struct Timings {
    /// The GPU.
    pub device: String,
    /// Ours.
    pub ours: f64,
    /// AMD's.
    pub amd: f64,
    /// libdevice's.
    pub libdevice: f64,
}

impl Timings {
    /// Those of `outcome`. Fails unless all three computed the same function, as the models that are timed
    /// are right only for ordinary operands.
    pub fn of(outcome: &Outcome) -> Result<Self> {
        let of = |maker| {
            let timing = outcome
                .timings
                .iter()
                .find(|it| it.0 == maker)
                .map(|it| it.1);
            timing.context("the peers were not timed; give `lab bundle` the option --against")
        };
        let timings = [of(Maker::Ours)?, of(Maker::Amd)?, of(Maker::Libdevice)?];
        let means = timings.map(|it| it.mean);
        let agrees = |mean: Option<f64>| {
            mean.zip(means[2])
                .is_some_and(|(a, b)| (a / b - 1.0).abs() < 1e-3)
        };
        // A few of AMD's routines scale a low word that is zero, of which the timed `ldexp` makes NaN.
        ensure!(
            agrees(means[0]) && (agrees(means[1]) || means[1].is_none()),
            "the timed routines of {} disagree: their results have the means {means:?}",
            outcome.symbol
        );
        let [ours, amd, libdevice] = timings.map(|it| (1e3 * it.picoseconds).round() / 1e3);
        Ok(Self {
            device: outcome.device.clone(),
            ours,
            amd,
            libdevice,
        })
    }
}
