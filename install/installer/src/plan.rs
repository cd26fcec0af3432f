//! Decides what happens to each file, by comparing a directory with its manifest.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::Path;

use toolchain::{bitcode, input};

use crate::destination::{SAVED_SUFFIX, is_beside};
use crate::manifest::{self, Manifest};
use crate::transaction::{self, Changes, Content};
use crate::{Destination, Error, Set};

/// What happens to one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    /// One of ours is written.
    Write(String),
    /// One of ours is removed.
    Remove(String),
    /// Someone else's is renamed, to be restored later.
    SetAside {
        /// Its own name.
        name: String,
        /// The name under which it is kept.
        kept_as: String,
    },
    /// Someone else's gets its name back.
    Restore(String),
    /// Someone else's file stays, and is not tracked: it has the name of an optional one, or was ours
    /// until someone changed it, or was set aside and its name has since been taken.
    Leave(String),
}

impl Action {
    /// The name of the file.
    pub fn name(&self) -> &str {
        match self {
            Action::Write(name)
            | Action::Remove(name)
            | Action::SetAside { name, .. }
            | Action::Restore(name)
            | Action::Leave(name) => name,
        }
    }
}

/// Whether the first line of a header or of a CMake package says that gfxlibs wrote it.
fn is_signed(path: &Path) -> bool {
    let text = input::read(path, bitcode::SIZE_LIMIT).unwrap_or_default();
    let first = String::from_utf8_lossy(&text)
        .lines()
        .next()
        .unwrap_or_default()
        .replace('`', "");
    first.contains("Written by gfxlibs")
}

/// What is under a name in the directory.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Occupant {
    Nothing,
    Ours,
    Foreign,
}

pub(crate) struct Plan<'a> {
    destination: &'a Destination,
    old: Manifest,
    new: Manifest,
    pub actions: Vec<Action>,
    pub changes: Changes<'a>,
}

impl<'a> Plan<'a> {
    /// `absent` are the shared directories that were not there before this run.
    fn new(
        destination: &'a Destination,
        old: Manifest,
        absent: &BTreeSet<String>,
    ) -> Result<Self, Error> {
        let mut new = Manifest::new(destination.layout());
        // Several paths may lead to one set: a ROCm root's `amdgcn` may be a link into clang's resource directory.
        if old.files.keys().any(|name| is_beside(name)) {
            let dir = destination.dir();
            if destination.layout().is_none() {
                return Err(Error::PartOfPrefix(dir));
            } else if old.layout != new.layout {
                let options = old.layout.unwrap_or_default().options();
                return Err(Error::OtherLayout { dir, options });
            }
        }
        new.directories = &old.directories | absent;
        Ok(Plan {
            destination,
            old,
            new,
            actions: Vec::new(),
            changes: Changes::new(),
        })
    }

    pub fn install(
        destination: &'a Destination,
        set: &'a Set,
        force: bool,
        absent: &BTreeSet<String>,
    ) -> Result<Self, Error> {
        let old = Manifest::read(&destination.dir())?.unwrap_or(Manifest::new(None));
        let mut plan = Plan::new(destination, old, absent)?;
        let mut claimed: BTreeSet<&String> = set.files.keys().chain(&set.excluded).collect();
        for name in set.optional.iter().filter(|_| !force) {
            if plan.occupant(name)? == Occupant::Foreign
                && claimed.remove(name)
                && !plan.tracked().contains(name)
            {
                plan.actions.push(Action::Leave(name.clone()));
            }
        }
        let mut in_the_way = Vec::new();
        for &name in &claimed {
            if !manifest::is_plain_name(name) || !destination.has_place_for(name) {
                return Err(Error::BadName(name.clone()));
            }
            if plan.claim(name, set.files.get(name))? == Occupant::Foreign {
                in_the_way.push(name.clone());
            }
        }
        if !force && plan.old.files.is_empty() && in_the_way.iter().all(|name| is_beside(name)) {
            let mut paths = in_the_way.iter().map(|name| destination.path_of(name));
            if let Some(path) = paths.find(|path| is_signed(path)) {
                return Err(Error::OtherInstall(path));
            }
        }
        let mut crowded = destination.dirs().into_iter().filter_map(|dir| {
            let names = in_the_way
                .iter()
                .filter(|name| destination.dir_of(name) == dir);
            let names: Vec<String> = names.cloned().collect();
            (!names.is_empty()).then_some(Error::NotOurs { dir, names })
        });
        if let Some(error) = crowded.next().filter(|_| !force) {
            return Err(error);
        }
        for name in plan.tracked().iter().filter(|name| !claimed.contains(name)) {
            plan.release(name)?;
        }
        let manifest = Content::Bytes(plan.new.to_bytes().into());
        plan.changes
            .insert(manifest::FILE_NAME.to_owned(), Some(manifest));
        Ok(plan)
    }

    pub fn uninstall(destination: &'a Destination) -> Result<Self, Error> {
        let old = Manifest::read(&destination.dir())?;
        let old = old.ok_or_else(|| Error::NotInstalled(destination.dir()))?;
        let mut plan = Plan::new(destination, old, &BTreeSet::new())?;
        for name in plan.tracked() {
            plan.release(&name)?;
        }
        plan.changes.insert(manifest::FILE_NAME.to_owned(), None);
        Ok(plan)
    }

    /// The shared directories that are ours to remove once they are empty.
    pub fn made_dirs(&self) -> &BTreeSet<String> {
        &self.new.directories
    }

    /// Takes `name` over, to hold `bytes` or to stay vacant, and says what had it.
    fn claim(&mut self, name: &str, bytes: Option<&'a Vec<u8>>) -> Result<Occupant, Error> {
        let occupant = self.occupant(name)?;
        let mut kept_as = self.saved_copy(name);
        if occupant == Occupant::Foreign {
            // Of two displaced files, the later is the one to restore.
            self.actions.extend(kept_as.map(Action::Leave));
            kept_as = Some(self.set_aside(name));
        }
        self.new
            .saved
            .extend(kept_as.map(|kept_as| (name.to_owned(), kept_as)));
        if let Some(bytes) = bytes {
            self.new
                .files
                .insert(name.to_owned(), manifest::digest(bytes));
            self.changes
                .insert(name.to_owned(), Some(Content::Bytes(bytes.into())));
            self.actions.push(Action::Write(name.to_owned()));
        } else if occupant != Occupant::Nothing {
            self.changes.insert(name.to_owned(), None);
            self.actions
                .extend((occupant == Occupant::Ours).then(|| Action::Remove(name.to_owned())));
        }
        Ok(occupant)
    }

    /// Gives `name` up: our file goes, and the one that it displaced comes back.
    fn release(&mut self, name: &str) -> Result<(), Error> {
        let kept_as = self.saved_copy(name);
        match self.occupant(name)? {
            Occupant::Foreign => {
                self.actions.push(Action::Leave(name.to_owned()));
                self.actions.extend(kept_as.map(Action::Leave));
                return Ok(());
            }
            Occupant::Ours => {
                self.changes.insert(name.to_owned(), None);
                self.actions.push(Action::Remove(name.to_owned()));
            }
            Occupant::Nothing => {}
        }
        if let Some(kept_as) = kept_as {
            self.changes.insert(kept_as.clone(), None);
            self.changes
                .insert(name.to_owned(), Some(Content::SameAs(kept_as)));
            self.actions.push(Action::Restore(name.to_owned()));
        }
        Ok(())
    }

    /// Keeps the file `name` under a free name, which clang ignores as it does not end in `.bc`.
    fn set_aside(&mut self, name: &str) -> String {
        let mut kept_as = format!("{name}{SAVED_SUFFIX}");
        while transaction::is_present(&self.destination.path_of(&kept_as)) {
            kept_as.push('~');
        }
        self.changes
            .insert(kept_as.clone(), Some(Content::SameAs(name.to_owned())));
        self.actions.push(Action::SetAside {
            name: name.to_owned(),
            kept_as: kept_as.clone(),
        });
        kept_as
    }

    /// The names that the old manifest speaks of.
    fn tracked(&self) -> BTreeSet<String> {
        self.old
            .files
            .keys()
            .chain(self.old.saved.keys())
            .cloned()
            .collect()
    }

    /// The name under which a displaced `name` is kept, unless someone has deleted it.
    fn saved_copy(&self, name: &str) -> Option<String> {
        let kept_as = self.old.saved.get(name)?;
        transaction::is_present(&self.destination.path_of(kept_as)).then(|| kept_as.clone())
    }

    fn occupant(&self, name: &str) -> Result<Occupant, Error> {
        let path = self.destination.path_of(name);
        if !transaction::is_present(&path) {
            return Ok(Occupant::Nothing);
        }
        if path.is_dir() {
            return Err(Error::Directory(path));
        }
        let Some(digest) = self.old.files.get(name).filter(|_| path.is_file()) else {
            return Ok(Occupant::Foreign);
        };
        let bytes = match input::read(&path, bitcode::SIZE_LIMIT) {
            Err(cause) if cause.kind() == ErrorKind::FileTooLarge => return Ok(Occupant::Foreign),
            bytes => bytes.map_err(Error::at(&path))?,
        };
        Ok(match manifest::digest(&bytes) == *digest {
            true => Occupant::Ours,
            false => Occupant::Foreign,
        })
    }
}
