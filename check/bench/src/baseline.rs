//! Saved costs, and what has got slower since.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;
use toolchain::input;

use crate::figures::{Row, Table};
use crate::{Cost, Executed, Execution, Measurement, Model, Request};

const MAX_BYTES: u64 = 64 << 20;

/// The costs of one run of `bench`, with what it was asked.
#[derive(Debug, Deserialize)]
pub struct Baseline {
    /// That of its format, which is also that of its model.
    version: u32,
    /// The version of the compiler.
    pub clang: String,
    /// The flags that it was given.
    pub flags: Vec<String>,
    /// The patterns that chose the functions.
    pub patterns: Vec<String>,
    /// By target id, and then by symbol.
    costs: BTreeMap<String, BTreeMap<String, Entry>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    cost: Cost,
    #[serde(flatten)]
    executed: Option<Executed>,
}

/// A figure that is higher than in the baseline, or can no longer be measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Regression {
    /// The target id.
    pub target: String,
    /// The export.
    pub symbol: String,
    /// `typical`, `diverging`, `narrow`, `instructions`, `vgprs` or `scratch_bytes`.
    pub figure: &'static str,
    /// Its value in the baseline.
    pub before: f64,
    /// Its value now, unless the function is gone or fails.
    pub after: Option<f64>,
}

/// Why a baseline cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum BaselineError {
    #[error("cannot read the baseline {0}: {1}")]
    Unreadable(PathBuf, io::Error),
    #[error("{0} is not a baseline ({1}); make one with `gfxlibs bench --save`")]
    Malformed(PathBuf, String),
    #[error("the baseline {0} has format version {1}; use the newer gfxlibs that saved it")]
    TooNew(PathBuf, u32),
}

impl Entry {
    fn of(row: &Row) -> Option<Self> {
        let Measurement::Cost(cost) = row.cost else {
            return None;
        };
        let executed = row.executed.as_ref().and_then(Execution::cycles);
        Some(Self { cost, executed })
    }

    fn figures(self) -> [(&'static str, Option<f64>); 6] {
        [
            ("typical", self.executed.map(|cycles| cycles.typical)),
            ("diverging", self.executed.map(|cycles| cycles.diverging)),
            ("narrow", self.executed.and_then(|cycles| cycles.narrow)),
            ("instructions", Some(self.cost.instructions.into())),
            ("vgprs", Some(self.cost.vgprs.into())),
            ("scratch_bytes", Some(self.cost.scratch_bytes.into())),
        ]
    }
}

impl Baseline {
    /// The baseline of `tables`.
    pub fn new(clang: String, request: &Request, tables: &[Table]) -> Self {
        let entry = |row: &Row| Some((row.symbol.clone(), Entry::of(row)?));
        let entries = |table: &Table| {
            (
                table.target.clone(),
                table.functions.iter().filter_map(entry).collect(),
            )
        };
        Self {
            version: request.model as u32,
            clang,
            flags: request.flags.to_vec(),
            patterns: request.patterns.to_vec(),
            costs: tables.iter().map(entries).collect(),
        }
    }

    /// Reads one that any release has saved.
    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let text = File::open(path).and_then(|file| input::read_stream(file, MAX_BYTES));
        let text = text.map_err(|cause| BaselineError::Unreadable(path.to_owned(), cause))?;
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
        let malformed =
            |error: serde_json::Error| BaselineError::Malformed(path.to_owned(), error.to_string());
        match serde_json::from_slice(text).map_err(malformed)? {
            Versioned { version } if version > Model::default() as u32 => {
                Err(BaselineError::TooNew(path.to_owned(), version))
            }
            _ => serde_json::from_slice(text).map_err(malformed),
        }
    }

    /// Writes it as JSON with a line for each function, which suits version control.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self {
            version,
            clang,
            flags,
            patterns,
            costs,
        } = self;
        let lines = |items: Vec<String>| format!("{{\n{}\n}}", items.join(",\n"));
        let function =
            |(symbol, entry): (&String, &Entry)| format!("{}: {}", json!(symbol), json!(entry));
        let target = |(id, entries): (_, &BTreeMap<_, _>)| {
            format!(
                "{}: {}",
                json!(id),
                lines(entries.iter().map(function).collect())
            )
        };
        let fields = vec![
            format!("\"version\": {version}"),
            format!("\"clang\": {}", json!(clang)),
            format!("\"flags\": {}", json!(flags)),
            format!("\"patterns\": {}", json!(patterns)),
            format!("\"costs\": {}", lines(costs.iter().map(target).collect())),
        ];
        writeln!(out, "{}", lines(fields))
    }

    /// The model that its figures are of.
    pub fn model(&self) -> Model {
        if self.version < 2 {
            Model::First
        } else {
            Model::Second
        }
    }

    /// The ids of its targets.
    pub fn targets(&self) -> Vec<String> {
        self.costs.keys().cloned().collect()
    }

    /// Whether it has the cost of any function of `table`.
    pub fn covers(&self, table: &Table) -> bool {
        let entries = self.costs.get(&table.target);
        entries.is_some_and(|entries| {
            table
                .functions
                .iter()
                .any(|row| entries.contains_key(&row.symbol))
        })
    }

    /// What is slower in `table`. With `is_whole`, a function that `table` lacks counts too.
    pub fn regressions(&self, table: &Table, is_whole: bool) -> Vec<Regression> {
        let rows: BTreeMap<&String, &Row> = table
            .functions
            .iter()
            .map(|row| (&row.symbol, row))
            .collect();
        let entries = self.costs.get(&table.target).into_iter().flatten();
        let mut regressions = Vec::new();
        for (symbol, entry) in entries.filter(|(symbol, _)| is_whole || rows.contains_key(symbol)) {
            let now = rows
                .get(symbol)
                .and_then(|row| Entry::of(row))
                .map(Entry::figures);
            for (index, (figure, before)) in entry.figures().into_iter().enumerate() {
                let after = now.and_then(|figures| figures[index].1);
                if let Some(before) =
                    before.filter(|&before| after.is_none_or(|after| after > before))
                {
                    let (target, symbol) = (table.target.clone(), symbol.clone());
                    regressions.push(Regression {
                        target,
                        symbol,
                        figure,
                        before,
                        after,
                    });
                }
            }
        }
        regressions
    }
}
