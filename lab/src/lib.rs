//! Joins our routines to the instrument that measures them, for the `lab` command and its tests.

pub mod cost;
mod files;
mod outcomes;
pub mod results;
mod sets;

use accuracy::{Limit, Symbol};
use anyhow::{Context, Result};
use codegen::Bound;
use model::Library;

pub use files::write_atomically;
pub use outcomes::Outcomes;
pub use sets::Sets;

/// The portable set as it ships, built from this source.
pub fn our_library() -> Result<Library> {
    let directory = tempfile::tempdir().context("cannot make a temporary directory")?;
    catalog::build(directory.path(), &[])?;
    Ok(Library::open(directory.path())?)
}

/// The bound in our declaration of `symbol`, if there is one.
pub fn declared_limit(symbol: &Symbol) -> Option<Limit> {
    Some(match ocml::library().get(symbol.name())?.bound()? {
        Bound::Exact => Limit::uniform(0.0),
        Bound::Ulp(ulp) | Bound::Native { error: ulp, .. } => Limit::uniform(ulp),
        Bound::UlpBySign { positive, negative } => Limit { positive, negative },
    })
}
