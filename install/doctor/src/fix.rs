//! The commands that give a clang libraries that work.

use std::path::{self, Path};

use installer::{Destination, Mode};
use rustix::fs::{Access, access};
use serde::Serialize;
use toolchain::Toolchain;
use toolchain::comgr::DIR_VARIABLE;
use toolchain::shell::quote;

use crate::driver::{MissingLinker, Setup};
use crate::places::Place;
use crate::request::Request;
use crate::{Origin, Set, Standing};

/// Lines for a POSIX shell. What no command can do is said in a comment.
#[derive(Debug, Default, Serialize)]
pub struct Fix {
    /// The lines to run, in order.
    #[serde(rename = "mend")]
    pub lines: Vec<String>,
    /// A line to run in their place, which has clang use a sound set that is already there.
    pub alternative: Option<String>,
}

impl Fix {
    pub(crate) fn of_libraries(
        setup: &Setup,
        places: &[Place],
        sets: &[Set],
        request: &Request,
    ) -> Self {
        let lift = |place: &Place| match place.origin {
            Origin::Configuration => Some(
                "# Take --rocm-device-lib-path out of clang's configuration file or wrapper"
                    .to_owned(),
            ),
            Origin::DirFlag => {
                Some("# Leave --rocm-device-lib-path out of clang's flags".to_owned())
            }
            Origin::DirVariable => Some(format!("unset {DIR_VARIABLE}")),
            _ => None,
        };
        let mut lines: Vec<String> = places.iter().filter_map(lift).collect();
        let fallback = sets
            .iter()
            .find(|set| set.place.is_fallback && set.is_acceptable());
        if !lines.is_empty() && fallback.is_some_and(|set| set.problems.is_empty()) {
            return Fix {
                lines,
                alternative: None,
            };
        }
        lines.extend(install_lines(&setup.resource_dir, request));

        let is_sound = |set: &&Set| set.standing != Standing::Picked && set.problems.is_empty();
        let alternative = sets.iter().find(is_sound).and_then(|set| {
            let dir = quote(path::absolute(&set.dir).unwrap_or_else(|_| set.dir.clone()));
            match places[0].origin {
                Origin::Configuration => None,
                Origin::DirFlag => {
                    Some(format!("# Change the flag to --rocm-device-lib-path={dir}"))
                }
                _ => Some(format!("export {DIR_VARIABLE}={dir}")),
            }
        });
        Fix { lines, alternative }
    }

    pub(crate) fn add_linker(&mut self, missing: &MissingLinker, toolchain: &Toolchain) {
        let major = toolchain.version().major;
        self.lines.push(match missing {
            MissingLinker::Absent(_) => {
                format!("# Install LLVM's linker; on Debian, apt-get install lld-{major}")
            }
            MissingLinker::Unseen(linker) => {
                format!("# Put a link named ld.lld to {} on PATH", quote(linker))
            }
        });
    }
}

/// A set in the resource directory wins over every root, so installing there fixes the rest.
fn install_lines(resource_dir: &Path, request: &Request) -> Vec<String> {
    let Request {
        toolchain,
        installer,
        ..
    } = request;
    if toolchain.version().major < installer.oldest_clang {
        let major = installer.oldest_clang;
        return vec![format!(
            "# Install clang {major} or later, which can use the libraries of gfxlibs"
        )];
    }
    let destination = Destination::in_resource_dir(resource_dir);
    let dir = destination.dir();
    let nearest = dir.ancestors().find(|dir| dir.exists());
    let (sudo, program) = match nearest.is_some_and(|dir| access(dir, Access::WRITE_OK).is_ok()) {
        true => ("", &installer.program),
        false => ("sudo ", &installer.full_path),
    };
    let install = format!(
        "{sudo}{} install --clang {}",
        quote(program),
        quote(toolchain.clang())
    );

    let claim = installer::Set {
        excluded: installer.file_names.iter().cloned().collect(),
        ..installer::Set::default()
    };
    match installer::install(&destination, &claim, false, Mode::DryRun) {
        Err(installer::Error::NotOurs { .. }) => vec![format!("{install} --force")],
        Err(installer::Error::DamagedManifest { path, .. }) => {
            vec![
                format!("{sudo}rm {}", quote(path)),
                format!("{install} --force"),
            ]
        }
        // Where anything else is in the way, install itself says what to do.
        _ => vec![install],
    }
}
