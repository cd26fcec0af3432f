//! One set on disk: what it holds, how it stands with clang, and whether it works.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use abi::LIBRARIES;
use rayon::prelude::*;
use serde::Serialize;
use targets::{PROCESSORS, Processor, Target};
use toolchain::Toolchain;
use toolchain::bitcode::{self, Bitcode, Damage};

use crate::driver::Driver;
use crate::error::Error;
use crate::paths::as_text;
use crate::places::Place;
use crate::request::Request;
use crate::{Kind, Origin, Problem};

const ABI_FILES: &str = "oclc_abi_version_";
const ISA_FILES: &str = "oclc_isa_version_";
/// The processor of the trial when the user names none and the set has it.
const TYPICAL: &str = "gfx90a";

/// Who wrote a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Maker {
    /// This project.
    Gfxlibs,
    /// Not this project, and so presumably AMD.
    Amd,
    /// Some files are ours and some are not.
    Mixed,
    /// No file can be read.
    Unknown,
}

/// What clang does about a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// It links this one.
    Picked,
    /// It looks here before it finds one, but refuses this as incomplete.
    PassedOver,
    /// It would look here, but something else comes first.
    Shadowed,
    /// It never looks here.
    Unsearched,
}

/// A directory with device libraries in it.
#[derive(Debug, Serialize)]
pub struct Set {
    /// The directory.
    #[serde(serialize_with = "as_text")]
    pub dir: PathBuf,
    /// What leads clang to it.
    pub origin: Origin,
    /// What clang does about it.
    pub standing: Standing,
    /// Who wrote it.
    pub maker: Maker,
    /// The newest release of LLVM that wrote one of its files.
    pub llvm: Option<String>,
    /// Whether clang compiled a kernel with it, unless it is too incomplete to try.
    pub readable: Option<bool>,
    /// The files that this clang needs for every target, and that it lacks.
    pub missing_files: Vec<String>,
    /// The processors of this clang that it has a file for.
    pub targets: Vec<&'static str>,
    /// The other processors of this clang.
    pub missing_targets: Vec<&'static str>,
    /// What is wrong with it.
    pub problems: Vec<Problem>,
    #[serde(skip)]
    pub(crate) place: Place,
    /// The targets for which a trial succeeded.
    #[serde(skip)]
    pub(crate) proved: Vec<String>,
    /// A file that cannot be read may be a pipe or a device, from which clang would never return.
    #[serde(skip)]
    may_hang_clang: bool,
}

impl Set {
    /// The set in `place`, if any part of one is there.
    pub(crate) fn read(place: &Place, toolchain: &Toolchain) -> Option<Self> {
        let entries = fs::read_dir(&place.dir).ok()?.flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let is_part = |name: &String| {
            let is_control = name == "hip.bc" || name.starts_with("oclc_") && name.ends_with(".bc");
            is_control || LIBRARIES.contains(&name.as_str())
        };
        let read = |name: String| (name.clone(), Bitcode::read(&place.dir.join(name)));
        let files: BTreeMap<_, _> = names.filter(is_part).map(read).collect();
        if files.is_empty() {
            return None;
        }

        let whole = || files.values().flatten();
        let known = PROCESSORS.iter().filter(|it| toolchain.knows(it));
        let (served, lacking): (Vec<_>, Vec<_>) =
            known.partition(|it| files.contains_key(&it.isa_file()));
        let names = |processors: Vec<&Processor>| processors.iter().map(|it| it.name).collect();
        let mut missing_files = required_files(toolchain.version().major);
        missing_files.retain(|name| !files.contains_key(name));
        if !files.keys().any(|name| name.starts_with(ISA_FILES)) {
            missing_files.push(format!("{ISA_FILES}*.bc"));
        }
        let damaged = files.iter().filter_map(|(name, file)| {
            let message = format!("{name} {}", file.as_ref().err()?);
            Some(Problem::new(Kind::Damaged, message))
        });
        Some(Set {
            dir: place.dir.clone(),
            origin: place.origin,
            standing: Standing::Unsearched,
            maker: match (whole().any(|it| it.is_ours), whole().any(|it| !it.is_ours)) {
                (true, false) => Maker::Gfxlibs,
                (false, true) => Maker::Amd,
                (true, true) => Maker::Mixed,
                (false, false) => Maker::Unknown,
            },
            llvm: whole()
                .filter_map(|it| it.llvm.clone())
                .max_by_key(|it| bitcode::major(it)),
            readable: None,
            missing_files,
            targets: names(served),
            missing_targets: names(lacking),
            problems: damaged.collect(),
            place: place.clone(),
            proved: Vec::new(),
            may_hang_clang: files
                .values()
                .any(|it| matches!(it, Err(Damage::Unreadable(_)))),
        })
    }

    /// Whether clang's search would stop here. It looks for the ABI file only afterwards.
    pub(crate) fn is_acceptable(&self) -> bool {
        (self.missing_files.iter()).all(|name| name.starts_with(ABI_FILES))
    }

    /// A target that the set serves.
    pub(crate) fn typical_target(&self) -> Option<Target> {
        let typical = self.targets.iter().find(|&&name| name == TYPICAL);
        Processor::named(typical.or(self.targets.first())?).map(Target::from)
    }

    /// Compiles the trial kernel, and completes `problems`.
    pub(crate) fn try_out(&mut self, driver: &Driver, request: &Request) -> Result<(), Error> {
        let is_served = |target: &Target| self.targets.contains(&target.processor.name);
        let (mut targets, lacking): (Vec<_>, Vec<_>) =
            request.targets.iter().copied().partition(is_served);
        if targets.is_empty() {
            targets.extend(self.typical_target());
        }
        let dir = (self.standing != Standing::Picked).then_some(self.dir.as_path());
        if dir.is_some() {
            targets.truncate(1);
        }
        if self.may_hang_clang {
            targets.clear();
        }
        let trials = targets
            .par_iter()
            .map(|&target| Ok((target, driver.trial(target, dir)?)));
        let trials = trials.collect::<Result<Vec<_>, Error>>()?;
        let passed = trials.iter().filter(|(_, complaint)| complaint.is_none());
        self.proved = passed.map(|(target, _)| target.to_string()).collect();
        let failure = trials
            .iter()
            .find_map(|(target, it)| Some((*target, it.as_deref()?)));

        if !trials.is_empty() && failure.is_none() {
            // Whatever this version of clang was thought to need, it does without.
            self.missing_files.clear();
        }
        if !self.missing_files.is_empty() {
            let message = format!("it lacks {}", self.missing_files.join(", "));
            self.problems
                .push(Problem::new(Kind::MissingFiles, message));
        } else if !trials.is_empty() {
            self.readable = Some(failure.is_none());
        }
        if let Some((target, complaint)) = failure.filter(|_| self.problems.is_empty()) {
            self.problems
                .push(self.explain(target, complaint, request.toolchain));
        }
        if !lacking.is_empty() {
            let ids: Vec<String> = lacking.iter().map(Target::to_string).collect();
            let message = format!("it has no {ISA_FILES}*.bc for {}", ids.join(", "));
            self.problems
                .push(Problem::new(Kind::MissingTarget, message));
        } else if self.targets.is_empty() && self.missing_files.is_empty() {
            let message = "it serves no processor that this clang knows";
            self.problems
                .push(Problem::new(Kind::MissingTarget, message));
        }
        Ok(())
    }

    fn explain(&self, target: Target, complaint: &str, toolchain: &Toolchain) -> Problem {
        let reader = toolchain.version().major;
        match self.llvm.as_deref().and_then(bitcode::major) {
            Some(writer) if writer > reader => Problem::new(
                Kind::TooNew,
                format!(
                    "clang {reader} cannot read its bitcode, which LLVM {writer} wrote: {complaint}"
                ),
            ),
            _ => Problem::new(
                Kind::CompileFailed,
                format!("a kernel for {target} does not compile with it: {complaint}"),
            ),
        }
    }
}

/// Gives each of `sets`, which are in the order of the search, its standing.
pub(crate) fn rank(sets: &mut [Set], picked: Option<&Path>) {
    let mut is_search_over = false;
    for set in sets {
        set.standing = if picked.is_some_and(|dir| set.place.is(dir)) {
            is_search_over = true;
            Standing::Picked
        } else if set.place.is_searched && !is_search_over {
            Standing::PassedOver
        } else if set.origin == Origin::Nothing {
            Standing::Unsearched
        } else {
            Standing::Shadowed
        };
    }
}

/// What clang `major` needs for any target, as measured for 18, 19, 22 and 23.
fn required_files(major: u32) -> Vec<String> {
    let switches = [
        ("wavefrontsize64", true),
        ("correctly_rounded_sqrt", major < 23),
        ("finite_only", major < 23),
        ("unsafe_math", major < 23),
        ("daz_opt", major < 22),
    ];
    let mut files = Vec::from(LIBRARIES.map(String::from));
    files.extend((major < 22).then(|| "hip.bc".to_owned()));
    for (name, _) in switches.into_iter().filter(|&(_, is_needed)| is_needed) {
        files.extend(["on", "off"].map(|state| format!("oclc_{name}_{state}.bc")));
    }
    files.push(format!(
        "{ABI_FILES}{}.bc",
        if major < 20 { 500 } else { 600 }
    ));
    files
}
