//! Finds which device libraries a clang picks, what is wrong with them, and the fix.
//!
//! Every verdict is clang's own: its driver says where it searches and what it would link, and a
//! small kernel is compiled against each set. The files are read only to explain those verdicts.

mod comgr;
mod driver;
mod error;
mod fix;
mod paths;
mod places;
mod problem;
mod request;
mod set;

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use targets::{PROCESSORS, Target};

use crate::driver::{Choice, Driver};
use crate::paths::as_texts;
use crate::places::Place;
pub use comgr::{Comgr, Source};
pub use error::Error;
pub use fix::Fix;
pub use places::Origin;
pub use problem::{Kind, Problem};
pub use request::{Installer, Request};
pub use set::{Maker, Set, Standing};

/// The diagnosis.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Every set that was found, in the order of clang's search.
    pub sets: Vec<Set>,
    /// The directories that clang searches, in order, whether or not they hold anything.
    #[serde(serialize_with = "as_texts")]
    pub searched: Vec<PathBuf>,
    /// The files from which clang takes further flags.
    pub configuration_files: Vec<String>,
    /// The targets for which a kernel was compiled and linked with the picked set.
    pub proved: Vec<String>,
    /// The comgr of hipRTC and OpenCL, if there is one.
    pub comgr: Option<Comgr>,
    /// What stops this clang, or that comgr, from working. All is well if there is none.
    pub problems: Vec<Problem>,
    /// How to fix the problems.
    #[serde(flatten)]
    pub fix: Fix,
}

/// Examines the clang of `request` in this process's environment, and changes nothing.
pub fn diagnose(request: &Request) -> Result<Report, Error> {
    let driver = Driver::new(request.toolchain, request.flags)?;
    let setup = driver.setup()?;
    let mut places = places::list(&setup, request.flags);
    let read = |place: &Place| Set::read(place, request.toolchain);
    let mut sets: Vec<Set> = places.iter().filter_map(read).collect();

    let linked = linked_files(&driver, &sets, request)?;
    let picked = linked.iter().find(|file| file.ends_with("ocml.bc"));
    let picked = picked.and_then(|file| file.parent());
    if let Some(dir) = picked.filter(|dir| !places.iter().any(|it| it.is_searched && it.is(dir))) {
        places = places::behind_configuration(places, dir);
        sets = places.iter().filter_map(read).collect();
    }
    set::rank(&mut sets, picked);
    let trials = sets.par_iter_mut().map(|set| set.try_out(&driver, request));
    trials.collect::<Result<(), Error>>()?;

    let picked = sets.iter().find(|set| set.standing == Standing::Picked);
    let mut problems = match picked {
        Some(set) => [set.problems.clone(), of_mixing(set, &linked)].concat(),
        None => of_absence(&places, &sets),
    };
    let mut fix = Fix::default();
    if !problems.is_empty() {
        fix = Fix::of_libraries(&setup, &places, &sets, request);
    }
    if let Some(missing) = driver.missing_linker() {
        problems.push(Problem::new(Kind::NoLinker, missing.to_string()));
        fix.add_linker(missing, request.toolchain);
    }
    let comgr = Comgr::examine(request)?;
    for (problem, line) in comgr.iter().flat_map(|comgr| comgr.problems.clone()) {
        // Its line names the set, which the other lines may have just replaced.
        if problem.kind == Kind::StaleCache && !problems.is_empty() {
            continue;
        }
        problems.push(problem);
        if !fix.lines.contains(&line) {
            fix.lines.push(line);
        }
    }
    let searched = places.into_iter().filter(|place| place.is_searched);
    Ok(Report {
        searched: searched.map(|place| place.dir).collect(),
        configuration_files: setup.configuration_files,
        proved: picked.map(|set| set.proved.clone()).unwrap_or_default(),
        comgr,
        problems,
        fix,
        sets,
    })
}

/// The bitcode that clang links, or at least its `ocml.bc`; nothing if it accepts no set.
fn linked_files(driver: &Driver, sets: &[Set], request: &Request) -> Result<Vec<PathBuf>, Error> {
    // clang names no file for a target that its set lacks, so several may have to be tried.
    let known = PROCESSORS.iter().find(|it| request.toolchain.knows(it));
    let served = sets.iter().filter_map(Set::typical_target);
    let targets = request.targets.iter().copied().take(1).chain(served);
    for target in targets.chain(known.map(Target::from)) {
        match driver.choice(target)? {
            Choice::Links(files) => return Ok(files),
            Choice::NoSet => return Ok(Vec::new()),
            Choice::LacksControlFile => {}
        }
    }
    let accepted = sets
        .iter()
        .find(|set| set.place.is_searched && set.is_acceptable());
    Ok(Vec::from_iter(accepted.map(|set| set.dir.join("ocml.bc"))))
}

/// Why clang accepts no set.
fn of_absence(places: &[Place], sets: &[Set]) -> Vec<Problem> {
    let is_any_incomplete = sets.iter().any(|set| set.standing == Standing::PassedOver);
    let what = if is_any_incomplete {
        "complete set of device libraries"
    } else {
        "device libraries"
    };
    let message = match places.first().filter(|place| place.origin.is_exclusive()) {
        Some(Place { dir, origin, .. }) => format!(
            "{} has no {what}, and clang looks nowhere else, as {}",
            dir.display(),
            origin.reason()
        ),
        None => format!("clang finds no {what}"),
    };
    vec![Problem::new(Kind::NotFound, message)]
}

/// clang keeps the files of a set that it passed over, and links those that `picked` lacks.
fn of_mixing(picked: &Set, linked: &[PathBuf]) -> Vec<Problem> {
    let is_foreign = |file: &&PathBuf| !file.parent().is_some_and(|dir| picked.place.is(dir));
    let problem = |file: &PathBuf| {
        let message = format!("clang mixes in {}, which is of another set", file.display());
        Problem::new(Kind::Mixed, message)
    };
    linked.iter().filter(is_foreign).map(problem).collect()
}
