//! The measured error of one symbol.

use accuracy::{Case, Example, Limit, Measurement, Options, Symbol};
use anyhow::{Result, ensure};
use model::{Library, Mode};
use runner::Maker;
use serde::{Deserialize, Serialize};

use super::store;
use crate::Outcomes;

/// The random cases of a symbol that has been searched, and of one that has not.
const SAMPLES: [usize; 2] = [2000, 1 << 20];

/// What `lab accuracy --against` finds.
#[derive(Serialize, Deserialize)]
pub struct Errors {
    /// The bound that we declare.
    pub bound: Limit,
    /// The largest error in ULP, over all modes.
    pub error: f64,
    /// The arguments that have it.
    pub at: String,
    /// How many inputs were tried, unless all were.
    pub inputs: Option<u64>,
    /// The same symbol in AMD's set, if that has it.
    pub amd: Option<Peer>,
    /// The same function in CUDA's libdevice, if that was searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub libdevice: Option<Peer>,
}

/// Another's routine, in the default mode.
#[derive(Clone, Serialize, Deserialize)]
pub struct Peer {
    /// Its largest error, unless the model cannot run it.
    pub error: Option<f64>,
    /// The arguments that have it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub at: String,
    /// Whether a special value is wrong.
    pub is_wrong: bool,
}

fn rounded(error: f64) -> f64 {
    (1e3 * error).round() / 1e3
}

fn error_and_place(worst: Option<&Example>) -> (f64, String) {
    worst.map_or((0.0, String::new()), |it| {
        (rounded(it.error.unwrap_or(0.0)), it.arguments.clone())
    })
}

impl Peer {
    fn of(measurement: Option<&Measurement>) -> Self {
        let findings = measurement.and_then(|it| it.mode(Mode::Default));
        let (error, at) = error_and_place(findings.and_then(|it| it.largest()));
        Self {
            error: findings.map(|_| error),
            at,
            is_wrong: findings.is_some_and(|it| it.wrong.is_some()),
        }
    }
}

impl Errors {
    /// The worst cases of `symbol` that were on record when this was built, ours and AMD's.
    pub fn recorded_cases(symbol: &Symbol) -> Vec<Case> {
        let recorded: Option<Self> =
            store::find(include_str!("../../results/errors.jsonl"), symbol.name());
        recorded.map_or(Vec::new(), |it| it.cases(symbol))
    }

    fn cases(&self, symbol: &Symbol) -> Vec<Case> {
        let places = [&self.at]
            .into_iter()
            .chain(self.amd.iter().map(|it| &it.at));
        let case = |at: &String| {
            symbol
                .parse_case(&Vec::from_iter(
                    at.split([',', ' ']).filter(|it| !it.is_empty()),
                ))
                .ok()
        };
        places.filter_map(case).collect()
    }

    /// Measures `symbol` in both sets, with the worst cases of the `earlier` record and of its search. Fails if
    /// ours misses its `bound` or is worse than AMD's.
    pub fn measure(
        symbol: &Symbol,
        bound: Limit,
        [ours, amd]: [&Library; 2],
        outcomes: &Outcomes,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let found = outcomes.found.get(symbol.name());
        let options = Options {
            samples: Some(SAMPLES[usize::from(found.is_none())]),
            cases: earlier.map_or(Vec::new(), |it| it.cases(symbol)),
            ..Options::default()
        };
        let has_peer = amd.exports().iter().any(|name| name == symbol.name());
        let mut measured =
            outcomes.measure(symbol, &[ours, amd][..1 + usize::from(has_peer)], &options)?;
        let (ours, theirs) = (measured.remove(0)?, measured.pop().map(Result::ok));
        let mut misses = ours.misses(bound);
        let compared = theirs
            .iter()
            .flatten()
            .filter(|_| symbol.is_under_contract());
        misses.extend(compared.filter_map(|theirs| ours.worse_than(theirs)));
        ensure!(
            misses.is_empty(),
            "{} misses the contract: {}",
            symbol.name(),
            misses.join("; ")
        );

        let libdevice = found.and_then(|it| retarget::largest_error(it, Maker::Libdevice));
        let libdevice = libdevice.map(|(error, is_wrong)| Peer {
            error: Some(rounded(error)),
            at: String::new(),
            is_wrong,
        });
        let (error, at) = error_and_place(ours.largest());
        Ok(Self {
            bound,
            error,
            at,
            inputs: match found {
                Some(found) => (!found.is_exhaustive).then_some(found.cases),
                None => ours
                    .modes
                    .first()
                    .filter(|it| !it.exhaustive)
                    .map(|it| it.cases),
            },
            amd: theirs.map(|it| Peer::of(it.as_ref())),
            libdevice: libdevice.or(earlier.and_then(|it| it.libdevice.clone())),
        })
    }
}
