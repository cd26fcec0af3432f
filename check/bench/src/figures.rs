//! What a measurement gives.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// What one call of a function costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    /// Vector ALU instructions, weighted by issue cost, with every path counted once.
    pub instructions: u32,
    /// Vector registers.
    pub vgprs: u32,
    /// Scalar registers, those of the calling convention included.
    pub sgprs: u32,
    /// Scratch memory for each lane.
    pub scratch_bytes: u32,
    /// For a kernel, the waves that fit on a SIMD at once.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub occupancy: Option<u32>,
}

/// A function's cost, or why it does not compile.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Measurement {
    /// It compiles.
    Cost(Cost),
    /// It does not.
    Failed {
        /// The compiler's reason.
        error: String,
    },
}

/// A figure for each kind of input: the mean cycles of a wave, or a ratio of those.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Executed {
    /// With arguments from the function's typical range.
    pub typical: f64,
    /// With arguments from its whole domain, so that the lanes take different paths.
    pub diverging: f64,
    /// With arguments that are all small, so that they may all take a short path. A whole kernel has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrow: Option<f64>,
}

/// What a function executes, or why it did not run to its end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Execution {
    /// It ran.
    Cycles(Executed),
    /// It did not.
    Failed {
        /// The emulator's reason.
        error: String,
    },
}

impl Execution {
    /// The cycles, if it ran.
    pub fn cycles(&self) -> Option<Executed> {
        match self {
            Self::Cycles(cycles) => Some(*cycles),
            Self::Failed { .. } => None,
        }
    }
}

/// One function on one target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// The export.
    pub symbol: String,
    /// The static measurement of the set under test.
    pub cost: Measurement,
    /// The static measurement of the other set, if that has the symbol.
    pub against: Option<Measurement>,
    /// Our instructions over theirs, when both compile to some.
    pub ratio: Option<f64>,
    /// What the set under test executes, if the emulator can call the function.
    pub executed: Option<Execution>,
    /// What the other set executes.
    pub executed_against: Option<Execution>,
    /// Our cycles over theirs, when both execute some.
    pub executed_ratio: Option<Executed>,
}

/// Every function on one target.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// The target id.
    pub target: String,
    /// The functions, by symbol.
    pub functions: Vec<Row>,
    /// The geometric mean of the static ratios, when there are any.
    pub geometric_mean: Option<f64>,
    /// The geometric means of the executed ratios, when there are any.
    pub executed_geometric_mean: Option<Executed>,
}

/// One set on one target, by symbol.
#[derive(Default)]
pub(crate) struct Measurements {
    pub costs: BTreeMap<String, Measurement>,
    pub executions: BTreeMap<String, Execution>,
}

impl Measurements {
    /// A function that does not compile has no execution to report.
    pub fn take(&mut self, symbol: &str) -> Option<Measured> {
        let cost = self.costs.remove(symbol)?;
        let compiles = matches!(cost, Measurement::Cost(_));
        Some((cost, self.executions.remove(symbol).filter(|_| compiles)))
    }
}

/// The static measurement of a function in one set, and what it executes if it can be run.
pub type Measured = (Measurement, Option<Execution>);

impl Row {
    /// Compares `symbol` in our set with the same in theirs.
    pub fn new(symbol: &str, (cost, executed): Measured, theirs: Option<Measured>) -> Self {
        let instructions = |measurement: Option<&Measurement>| match measurement? {
            Measurement::Cost(cost) if cost.instructions > 0 => Some(f64::from(cost.instructions)),
            _ => None,
        };
        let cycles =
            |it: &Option<Execution>| it.as_ref()?.cycles().filter(|cycles| cycles.typical > 0.0);
        let (against, executed_against) = theirs.map_or((None, None), |it| (Some(it.0), it.1));
        let both_static = instructions(Some(&cost)).zip(instructions(against.as_ref()));
        let both_executed = cycles(&executed).zip(cycles(&executed_against));
        Row {
            symbol: symbol.to_owned(),
            cost,
            against,
            ratio: both_static.map(|(ours, theirs)| ours / theirs),
            executed,
            executed_against,
            executed_ratio: both_executed.map(|(ours, theirs)| Executed {
                typical: ours.typical / theirs.typical,
                diverging: ours.diverging / theirs.diverging,
                narrow: ours
                    .narrow
                    .zip(theirs.narrow)
                    .map(|(ours, theirs)| ours / theirs),
            }),
        }
    }
}

impl Table {
    /// Those rows, with their means.
    pub fn new(target: String, functions: Vec<Row>) -> Self {
        let mean =
            |ratio: fn(&Row) -> Option<f64>| geometric_mean(functions.iter().filter_map(ratio));
        let means = mean(|row| Some(row.executed_ratio?.typical))
            .zip(mean(|row| Some(row.executed_ratio?.diverging)));
        let narrow = mean(|row| row.executed_ratio?.narrow);
        Table {
            target,
            geometric_mean: mean(|row| row.ratio),
            executed_geometric_mean: means.map(|(typical, diverging)| Executed {
                typical,
                diverging,
                narrow,
            }),
            functions,
        }
    }
}

/// The geometric mean of `ratios`, if there are any.
pub fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    let logarithms: Vec<f64> = ratios.map(f64::ln).collect();
    let mean = logarithms.iter().sum::<f64>() / logarithms.len() as f64;
    (!logarithms.is_empty()).then(|| mean.exp())
}
