//! The symbols of OCML that cost more than AMD's, and why.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use accuracy::{Options, Symbol};
use benchmark::{Row, Table};
use model::{Library, Mode};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use targets::Processor;
use wildmatch::WildMatch;

use crate::results::Errors;

/// A static count includes paths that are rarely taken, so it may be this much over AMD's.
const STATIC_ALLOWANCE: f64 = 1.1;

/// A symbol that executes more cycles than AMD's, or whose static cost is beyond the allowance.
#[derive(Debug, Default)]
pub struct Slower {
    /// Its name without `__ocml_`.
    pub name: String,
    /// The largest of those ratios.
    pub ratio: f64,
    /// Where it is slower.
    targets: Vec<&'static Processor>,
}

/// How AMD's routine is cheaper by doing less than the contract asks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Miss {
    /// It has a wrong special value, or is not exact where it must be.
    WrongResults,
    /// Its error is beyond the contract's bound.
    LargeError,
}

/// Why a symbol may be slower.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// AMD's misses the contract.
    Miss(Miss),
    /// AMD's meets it, as far as we can measure.
    Listed(&'static Exception),
}

/// A line of `lab/cost-exceptions.tsv`.
#[derive(Debug, PartialEq, Deserialize)]
pub struct Exception {
    names: String,
    /// The largest ratio that is tolerated.
    pub ceiling: f64,
    /// What the documentation says of it.
    pub cause: String,
}

impl Exception {
    /// Names, which may have wildcards.
    pub fn patterns(&self) -> impl Iterator<Item = &str> {
        self.names.split(' ')
    }
}

/// The symbols that may be slower with no measured fault in AMD's.
pub static EXCEPTIONS: LazyLock<Vec<Exception>> =
    LazyLock::new(|| abi::tsv::built_in(include_str!("../../cost-exceptions.tsv")).collect());

impl Slower {
    /// Whether a pattern of an [`Exception`] stands for it.
    pub fn matches(&self, pattern: &str) -> bool {
        WildMatch::new(pattern).matches(&self.name)
    }

    fn exception(&self) -> Option<&'static Exception> {
        EXCEPTIONS
            .iter()
            .find(|it| it.patterns().any(|pattern| self.matches(pattern)))
    }

    /// Its cause: AMD's `miss`, or else one of [`EXCEPTIONS`].
    pub fn cause(&self, miss: Option<Miss>) -> Option<Cause> {
        miss.map(Cause::Miss)
            .or(self.exception().map(Cause::Listed))
    }

    /// A miss of the contract that we measure in `amd`, where ours is slower and in the same `mode`.
    /// One on few inputs is found by the worst case that is on record.
    pub fn miss_of(&self, amd: &Library, mode: Mode) -> Option<Miss> {
        let symbol = Symbol::parse(&self.name)
            .ok()
            .filter(Symbol::is_under_contract)?;
        let limit = symbol.contract();
        let options = Options {
            targets: self.targets.clone(),
            modes: vec![mode],
            cases: Errors::recorded_cases(&symbol),
            ..Options::default()
        };
        let measured = accuracy::measure(&symbol, &[amd], &options)
            .remove(0)
            .ok()?;
        if measured.mode(mode)?.excess(limit).is_some() && limit.positive > 0.0 {
            return Some(Miss::LargeError);
        }
        (!measured.misses(limit).is_empty()).then_some(Miss::WrongResults)
    }
}

fn excess(row: &Row) -> Option<f64> {
    let [ours, theirs] = [&row.executed, &row.executed_against].map(|it| it.as_ref()?.cycles());
    let executed = ours.zip(theirs).into_iter().flat_map(|(ours, theirs)| {
        [
            ours.typical / theirs.typical,
            ours.diverging / theirs.diverging,
        ]
    });
    let counted = row.ratio.filter(|&ratio| ratio > STATIC_ALLOWANCE);
    executed
        .filter(|&ratio| ratio > 1.0)
        .chain(counted)
        .reduce(f64::max)
}

/// What is slower in any of `tables`, by name.
pub fn slower<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Vec<Slower> {
    let mut found: BTreeMap<&str, Slower> = BTreeMap::new();
    for table in tables {
        for row in &table.functions {
            if let Some((name, ratio)) = row.symbol.strip_prefix("__ocml_").zip(excess(row)) {
                let entry = found.entry(name).or_default();
                name.clone_into(&mut entry.name);
                entry.ratio = entry.ratio.max(ratio);
                entry.targets.extend(Processor::named(&table.target));
            }
        }
    }
    found.into_values().collect()
}

/// Each of `symbols` with its cause, if it has one.
pub fn explain(symbols: Vec<Slower>, amd: &Library, mode: Mode) -> Vec<(Slower, Option<Cause>)> {
    let explain = |symbol: Slower| {
        let cause = symbol.cause(symbol.miss_of(amd, mode));
        (symbol, cause)
    };
    symbols.into_par_iter().map(explain).collect()
}
