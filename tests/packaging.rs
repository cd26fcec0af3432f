//! What packages are made of: manual pages, completions and recipes. `make check-dist` tries the packages.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use support::{Run, gfxlibs};

/// The commands that `--help` lists.
fn commands() -> Vec<String> {
    let help = gfxlibs("--help").exits(0).stdout;
    let (_, list) = help.split_once("Commands:\n").unwrap();
    let names = list
        .lines()
        .map_while(|line| line.split_whitespace().next());
    let names: Vec<_> = names
        .filter(|&name| name != "help")
        .map(String::from)
        .collect();
    assert!(names.contains(&"install".to_owned()), "{help}");
    names
}

#[test]
fn every_command_has_a_manual_page() {
    let scratch = tempfile::tempdir().unwrap();
    let dir = scratch.path().join("ma n/é");
    gfxlibs("man --out").arg(&dir).exits(0);
    let page = |name: &str| fs::read_to_string(dir.join(format!("{name}.1"))).unwrap();
    for command in commands() {
        assert!(page("gfxlibs").contains(&format!(r"gfxlibs\-{command}(1)")));
        assert!(page(&format!("gfxlibs-{command}")).contains(".SH SYNOPSIS"));
    }
    assert!(page("gfxlibs-install").contains(r"\-\-prefix"));
}

#[test]
fn pages_need_a_directory() {
    let refusal = gfxlibs("man --out Cargo.toml").exits(2);
    refusal.complains("cannot write the pages to Cargo.toml; give --out a directory");
}

#[test]
fn bash_completes_commands_and_options() {
    let script = gfxlibs("completions bash").exits(0).stdout;
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, script).unwrap();
    let complete = |words: &[&str]| {
        let program = r#". "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _gfxlibs gfxlibs "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", program]).arg(file.path()).args(words);
        bash.exits(0).stdout
    };
    assert_eq!(complete(&["gfxlibs", "unin"]), "uninstall\n");
    assert_eq!(complete(&["gfxlibs", "install", "--pre"]), "--prefix\n");
}

#[test]
fn an_unknown_shell_is_refused_with_the_known_ones() {
    gfxlibs("completions csh")
        .exits(2)
        .complains("bash, elvish, fish");
}

#[test]
fn the_recipes_have_the_version_of_the_command() {
    let version = env!("CARGO_PKG_VERSION");
    let read = |file| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    assert!(read("debian/changelog").starts_with(&format!("gfxlibs ({version}) ")));
    let spec = read("packaging/gfxlibs.spec");
    let field = spec.lines().find_map(|line| line.strip_prefix("Version:"));
    assert_eq!(field.map(str::trim), Some(version));
    assert!(read("packaging/conda/recipe.yaml").contains(&format!("  version: {version}\n")));
}
