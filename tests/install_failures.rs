//! Whatever goes wrong with `gfxlibs install`, the error is clear and the earlier install is intact.

mod support;

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Child, Command, Stdio};

use rustix::fs::{FlockOperation, flock};
use rustix::process::{Pid, Signal, geteuid, kill_process};
use support::prefix::{MANIFEST, Prefix};
use support::{Run, built_set, copy_files, truncate};

type Contents = BTreeMap<String, Vec<u8>>;

/// A prefix with an install that differs from the next in its bitcode and its CMake package.
fn with_earlier_install() -> (Prefix, Contents) {
    let prefix = Prefix::empty();
    prefix.install("--target gfx700").exits(0);
    let contents = prefix.contents();
    (prefix, contents)
}

fn whole_set() -> Contents {
    let prefix = Prefix::empty();
    prefix.install("").exits(0);
    prefix.contents()
}

/// `command`, started by the program and arguments `starter`.
fn started_by(starter: &[&str], command: &Command) -> Command {
    let mut wrapped = Command::new(starter[0]);
    wrapped.args(&starter[1..]).arg(command.get_program());
    wrapped.args(command.get_args()).env_remove("DESTDIR");
    wrapped.current_dir(command.get_current_dir().unwrap());
    wrapped
}

/// An install that has got as far as turning the files into links.
fn install_under_way(prefix: &Prefix) -> Child {
    let mut child = prefix.install("").stdout(Stdio::null()).spawn().unwrap();
    while !prefix.dir().join("hip.bc").is_symlink() && child.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    child
}

#[test]
fn a_read_only_directory_stops_the_change_in_the_others_too() {
    let (prefix, before) = with_earlier_install();
    // Root writes anywhere, unless it gives that power up.
    let starter: &[&str] = match geteuid().is_root() {
        true => &[
            "setpriv",
            "--bounding-set=-dac_override",
            "--inh-caps=-dac_override",
        ],
        false => &["env"],
    };
    for dir in ["amdgcn/bitcode", "include"] {
        let set_mode =
            |mode| fs::set_permissions(prefix.root().join(dir), Permissions::from_mode(mode));
        set_mode(0o555).unwrap();
        for command in [prefix.install(""), prefix.command("uninstall")] {
            let outcome = started_by(starter, &command).exits(2);
            outcome.complains(&format!("cannot use ro ot é/{dir}: Permission denied"));
            outcome.complains("run as a user who may write there");
            assert!(prefix.contents() == before);
        }
        set_mode(0o755).unwrap();
    }
}

/// A limit on the size of files stands in for a full disk, which a test cannot have without a mount.
#[test]
fn a_write_that_fails_leaves_the_old_set_or_nothing() {
    let limit = ["sh", "-c", r#"trap '' XFSZ; ulimit -f 8; exec "$0" "$@""#];
    let (prefix, before) = with_earlier_install();
    let outcome = started_by(&limit, &prefix.install("")).exits(2);
    outcome.complains("File too large");
    outcome.complains("raise the limit");
    assert!(prefix.contents() == before);

    let fresh = Prefix::empty();
    started_by(&limit, &fresh.install("")).exits(2);
    assert_eq!(fs::read_dir(fresh.root()).unwrap().count(), 0);
}

#[test]
fn a_killed_install_leaves_a_whole_set_and_the_next_run_tidies_up() {
    let (prefix, old) = with_earlier_install();
    let mut child = install_under_way(&prefix);
    child.kill().unwrap();
    child.wait().unwrap();
    let mut visible = prefix.contents();
    visible.retain(|name, _| !name.starts_with('.'));
    assert!(visible == old || visible == whole_set());

    prefix.command("uninstall").exits(0);
    assert_eq!(fs::read_dir(prefix.root()).unwrap().count(), 0);
}

#[test]
fn ctrl_c_lets_the_change_finish_and_leaves_no_litter() {
    let (prefix, _) = with_earlier_install();
    let mut child = install_under_way(&prefix);
    if child.try_wait().unwrap().is_none() {
        kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    }
    assert!(child.wait().unwrap().success());
    assert!(prefix.contents() == whole_set());
}

#[test]
fn a_second_install_at_once_is_turned_away() {
    let (prefix, before) = with_earlier_install();
    let holder = File::open(prefix.dir()).unwrap();
    flock(&holder, FlockOperation::LockExclusive).unwrap();
    for mut command in [prefix.install(""), prefix.command("uninstall")] {
        command.exits(2).complains("another install or uninstall");
    }
    assert!(prefix.contents() == before);
}

#[test]
fn installs_that_race_leave_the_set_of_one_that_succeeded() {
    let prefix = Prefix::empty();
    let isas = [700, 803, 900, 1100];
    let children = isas.map(|isa| {
        let mut command = prefix.install(&format!("--target gfx{isa}"));
        command
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    });
    let mut winners = Vec::new();
    for (isa, child) in isas.into_iter().zip(children) {
        let output = child.wait_with_output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        match output.status.success() {
            true => winners.push(vec![format!("oclc_isa_version_{isa}.bc")]),
            false => assert!(stderr.contains("another install or uninstall"), "{stderr}"),
        }
    }
    assert!(winners.contains(&prefix.isa_files()));
    prefix.command("uninstall").exits(0);
    assert_eq!(fs::read_dir(prefix.root()).unwrap().count(), 0);
}

#[test]
fn a_manifest_that_cannot_be_trusted_stops_everything() {
    let (prefix, before) = with_earlier_install();
    let path = prefix.dir().join(MANIFEST);
    let refuses = |message| {
        prefix.install("--force").exits(2).complains(message);
        prefix.command("uninstall").exits(2).complains(message);
        fs::remove_file(&path).unwrap();
        let mut after = prefix.contents();
        after.insert(MANIFEST.to_owned(), before[MANIFEST].clone());
        assert!(after == before);
    };
    for (manifest, message) in [
        ("{", "is damaged"),
        (r#"{"version": 4}"#, "has version 4; use the later gfxlibs"),
        (
            r#"{"version": 1, "files": {"../x": ""}, "saved": {}}"#,
            "`../x` is not a plain file name",
        ),
        (
            &" ".repeat((1 << 20) + 1),
            "is damaged: it is over the limit of 1 MiB",
        ),
    ] {
        fs::write(&path, manifest).unwrap();
        refuses(message);
    }
    symlink("/dev/zero", &path).unwrap();
    refuses("is damaged: it is not a regular file");
    prefix.install("--force").exits(0);
}

#[test]
fn a_set_with_a_truncated_or_missing_file_is_not_installed() {
    let (prefix, before) = with_earlier_install();
    let libs = prefix.parent().join("libs");
    copy_files(built_set(), &libs);
    truncate(&libs.join("ockl.bc"));
    let outcome = prefix.command("install --libs libs").exits(2);
    outcome.complains("libs/ockl.bc is truncated");
    outcome.complains("write the set again with `gfxlibs build`");
    fs::remove_file(libs.join("ockl.bc")).unwrap();
    prefix
        .command("install --libs libs")
        .exits(2)
        .complains("libs/ockl.bc cannot be read");
    assert!(prefix.contents() == before);
}
