//! Installs and removes a set of device libraries, all at once or not at all.
//!
//! A manifest beside the files records which are ours and which of other people's they displaced.
//! Comparing it with the directory gives a plan, and a transaction carries the plan out.

mod cmake;
mod destination;
mod error;
mod layout;
mod manifest;
mod plan;
mod set;
mod transaction;

pub use destination::Destination;
pub use error::Error;
pub use layout::Layout;
pub use plan::Action;
pub use set::Set;

use std::collections::BTreeSet;

use plan::Plan;

/// Whether to change anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Do the work.
    Apply,
    /// Only say what it would be.
    DryRun,
}

/// Makes `set` the one in `destination`, and says what that did to each file.
///
/// Files that are not ours and stand in the way are an error, unless `force` lets them be set
/// aside for [`uninstall`] to restore.
pub fn install(
    destination: &Destination,
    set: &Set,
    force: bool,
    mode: Mode,
) -> Result<Vec<Action>, Error> {
    let absent = destination.absent_shared_dirs();
    let plan = || Plan::install(destination, set, force, &absent);
    match mode {
        Mode::DryRun => Ok(plan()?.actions),
        Mode::Apply => apply(destination, plan),
    }
}

/// Removes our files from `destination`, restores those that they displaced, and says what that
/// did to each file. A file that has changed since it was installed stays.
pub fn uninstall(destination: &Destination, mode: Mode) -> Result<Vec<Action>, Error> {
    let plan = || Plan::uninstall(destination);
    match mode {
        Mode::Apply if destination.dir().is_dir() => apply(destination, plan),
        _ => Ok(plan()?.actions),
    }
}

fn apply<'a>(
    destination: &Destination,
    plan: impl Fn() -> Result<Plan<'a>, Error>,
) -> Result<Vec<Action>, Error> {
    let _lock = destination.lock()?;
    let mut made = BTreeSet::new();
    // Settling first finishes, or undoes, the work of a run that was killed.
    let outcome = transaction::settle(destination).and_then(|()| {
        let plan = plan()?;
        made.clone_from(plan.made_dirs());
        transaction::commit(destination, &plan.changes)?;
        Ok(plan.actions)
    });
    destination.remove_if_empty(&made);
    outcome
}
