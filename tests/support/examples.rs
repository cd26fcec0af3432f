//! Runs the commands that an example's first comment gives.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use super::Run;
use super::prefix::Prefix;

/// A copy of the files of `examples/NAME` in the directory of a prefix that is installed.
pub fn set_up(name: &str) -> Prefix {
    let prefix = Prefix::empty();
    prefix.install("").exits(0);
    let example = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("examples")
        .join(name);
    Command::new("cp")
        .arg("-R")
        .arg(example.join("."))
        .arg(prefix.parent())
        .exits(0);
    fs::create_dir(prefix.parent().join("bin")).unwrap();
    symlink(
        env!("CARGO_BIN_EXE_gfxlibs"),
        prefix.parent().join("bin/gfxlibs"),
    )
    .unwrap();
    prefix
}

/// A shell there that runs `script`, with `PREFIX` set and with `gfxlibs` and `programs` on its `PATH`.
pub fn shell(prefix: &Prefix, script: &str, programs: &[&Path]) -> Command {
    let own = prefix.parent().join("bin");
    let inherited = std::env::var_os("PATH").unwrap();
    let dirs = programs
        .iter()
        .map(|dir| dir.to_path_buf())
        .chain([own])
        .chain(std::env::split_paths(&inherited));
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(prefix.parent());
    shell
        .env("PREFIX", prefix.root())
        .env("PATH", std::env::join_paths(dirs).unwrap());
    shell
}

/// The indented lines of the comment that starts `file`.
pub fn commands(prefix: &Prefix, file: &str) -> String {
    let text = fs::read_to_string(prefix.parent().join(file)).unwrap();
    let comment = text
        .lines()
        .map_while(|line| line.strip_prefix("//!").or(line.strip_prefix("//")));
    let lines: Vec<&str> = comment.filter(|line| line.starts_with("   ")).collect();
    assert!(!lines.is_empty(), "{file}");
    lines.join("\n")
}
