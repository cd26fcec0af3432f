//! A file of results, each of which records the bitcode that it was measured on.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use model::Library;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The first line of a file. Each of the others is an [`Entry`], so that a diff shows what was renewed.
const HEADING: &str = r#"{"version":1}"#;

/// A digest of the present bitcode of each symbol that should have a result.
#[derive(Clone)]
pub struct Digests(pub BTreeMap<String, String>);

impl Digests {
    /// Those of the exports of OCML.
    pub fn of(library: &Library) -> Result<Self> {
        let digest = |symbol: &String| Ok((symbol.clone(), library.digest(symbol)?));
        Ok(Self(
            library
                .exports()
                .par_iter()
                .map(digest)
                .collect::<Result<_>>()?,
        ))
    }
}

#[derive(Serialize, Deserialize)]
struct Entry<T> {
    symbol: String,
    /// The digest, or nothing for a result that is older than digests are.
    bitcode: Option<String>,
    result: T,
}

/// The result for `symbol` in the `text` of a file.
pub(super) fn find<T: DeserializeOwned>(text: &str, symbol: &str) -> Option<T> {
    let line = text
        .lines()
        .find(|line| line.contains(&format!("\"{symbol}\"")))?;
    Some(serde_json::from_str::<Entry<T>>(line).ok()?.result)
}

/// The results of one kind, by symbol.
pub struct Store<T> {
    path: PathBuf,
    entries: BTreeMap<String, Entry<T>>,
    digests: Digests,
}

impl<T: Serialize + DeserializeOwned> Store<T> {
    /// Reads `path`, less the symbols that are no longer among `digests`.
    pub fn read(path: &Path, digests: Digests) -> Result<Self> {
        let read = || -> Result<Vec<Entry<T>>> {
            let text = fs::read_to_string(path)?;
            ensure!(
                text.lines().next() == Some(HEADING),
                "it does not start with {HEADING}"
            );
            Ok(text
                .lines()
                .skip(1)
                .map(serde_json::from_str)
                .collect::<Result<_, _>>()?)
        };
        let entries = read()
            .with_context(|| format!("cannot use {}; restore it from git", path.display()))?;
        let entries = entries
            .into_iter()
            .filter(|entry| digests.0.contains_key(&entry.symbol));
        Ok(Self {
            path: path.to_owned(),
            entries: entries.map(|entry| (entry.symbol.clone(), entry)).collect(),
            digests,
        })
    }

    /// Each symbol with its result.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.entries
            .values()
            .map(|entry| (entry.symbol.as_str(), &entry.result))
    }

    /// The result for `symbol`, which may be stale.
    pub fn get(&self, symbol: &str) -> Option<&T> {
        self.entries.get(symbol).map(|entry| &entry.result)
    }

    /// The symbols that should have a result.
    pub fn symbols(&self) -> Vec<String> {
        self.digests.0.keys().cloned().collect()
    }

    /// The symbols that have no result, or one of other bitcode.
    pub fn stale(&self) -> Vec<String> {
        let recorded = |symbol: &String| self.entries.get(symbol)?.bitcode.as_ref();
        let stale = self
            .digests
            .0
            .iter()
            .filter(|&(symbol, digest)| recorded(symbol) != Some(digest));
        stale.map(|(symbol, _)| symbol.clone()).collect()
    }

    /// Records results of the present bitcode, and writes the file.
    pub fn record(&mut self, results: impl IntoIterator<Item = (String, T)>) -> Result<()> {
        for (symbol, result) in results {
            let bitcode = self.digests.0.get(&symbol).cloned();
            self.entries.insert(
                symbol.clone(),
                Entry {
                    symbol,
                    bitcode,
                    result,
                },
            );
        }
        let lines = self
            .entries
            .values()
            .map(|it| Ok(serde_json::to_string(it)? + "\n"));
        let lines = lines.collect::<Result<String>>()?;
        crate::files::write_atomically(&self.path, &format!("{HEADING}\n{lines}"))
    }
}
