//! `gfxlibs doctor`, with a clang that sees only the sets that a test lays out.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{
    CLANGS, Run, built_set, copy_files, dependency, gfxlibs, isolated_clang, truncate, write_script,
};
use tempfile::TempDir;

const RESOURCE_DIR: &str = "resources/lib/amdgcn/bitcode";
const OPT_ROCM: &str = "system/opt/rocm/amdgcn/bitcode";

/// A directory with an awkward name that holds a clang, its resource directory and its `/`.
struct Machine {
    dir: TempDir,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Machine {
    fn new(clang: &str) -> Self {
        let dir = TempDir::with_prefix("it's $é ").unwrap();
        isolated_clang(clang, dir.path());
        Machine {
            dir,
            variables: Vec::new(),
        }
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.dir.path().join(relative)
    }

    fn with(self, set: &Path, at: &str) -> Self {
        copy_files(set, &self.path(at));
        self
    }

    fn with_variable(mut self, name: &'static str, relative: &str) -> Self {
        self.variables.push((name, self.path(relative)));
        self
    }

    fn in_environment(&self, mut command: Command) -> Command {
        for name in [
            "ROCM_PATH",
            "HIP_DEVICE_LIB_PATH",
            "CONDA_PREFIX",
            "DESTDIR",
            "LD_LIBRARY_PATH",
        ] {
            command.env_remove(name);
        }
        command.envs(self.variables.clone()).current_dir(&self.dir);
        command
    }

    fn doctor(&self, options: &str) -> Command {
        let mut command = gfxlibs(&format!("doctor --clang ./clang {options}"));
        command.arg(format!(
            "--flag=--sysroot={}",
            self.path("system").display()
        ));
        self.in_environment(command)
    }

    fn report(&self, options: &str, status: i32) -> Value {
        self.doctor(options).arg("--json").exits(status).json()
    }

    /// The text of the report, without what differs from one run or release to the next.
    fn text(&self, options: &str, status: i32) -> String {
        let text = self.doctor(options).exits(status).stable();
        let text = text.replace(self.dir.path().to_str().unwrap(), "");
        let release = regex_lite::Regex::new(r"LLVM \d+\.\S+").unwrap();
        release.replace_all(&text, "LLVM N").into_owned()
    }

    /// Each set's directory, origin and standing.
    fn standings(&self, report: &Value) -> Vec<String> {
        let line = |set: &Value| {
            let [dir, origin, standing] =
                ["dir", "origin", "standing"].map(|key| set[key].as_str().unwrap());
            let dir = Path::new(dir)
                .strip_prefix(&self.dir)
                .unwrap_or(Path::new(dir));
            format!("{} {origin} {standing}", dir.display())
        };
        report["sets"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    /// Runs `lines` in a shell, and requires that `doctor` then finds all well in that shell.
    #[track_caller]
    fn is_fixed_by(&self, lines: &Value, options: &str) {
        let lines = lines.as_array().cloned().unwrap_or(vec![lines.clone()]);
        let line = |line: &Value| match line.as_str().unwrap() {
            install if install.contains(" install ") => format!("{install} --libs \"$BUILT\"\n"),
            other => format!("{other}\n"),
        };
        let script = format!(
            "{}exec \"$0\" \"$@\"",
            String::from_iter(lines.iter().map(line))
        );
        let doctor = self.doctor(options);
        let mut shell = Command::new("sh");
        shell
            .args(["-ec", &script])
            .arg(doctor.get_program())
            .args(doctor.get_args());
        self.in_environment(shell)
            .env("BUILT", built_set())
            .exits(0);
    }
}

fn kinds(report: &Value) -> Vec<&str> {
    let problems = report["problems"].as_array().unwrap().iter();
    problems
        .map(|problem| problem["kind"].as_str().unwrap())
        .collect()
}

#[test]
fn when_nothing_is_found_the_printed_command_mends_it() {
    for clang in CLANGS {
        let machine = Machine::new(clang);
        let report = machine.report("", 1);
        assert_eq!(kinds(&report), ["not-found"]);
        assert_eq!(report["sets"], json!([]));
        let searched = report["searched"].as_array().unwrap();
        assert_eq!(searched[0], json!(machine.path(RESOURCE_DIR)));
        assert!(searched.contains(&json!(machine.path(OPT_ROCM))));

        machine.is_fixed_by(&report["mend"], "");
        let report = machine.report("--target gfx700,gfx11-generic", 0);
        assert_eq!(report["proved"], json!(["gfx700", "gfx11-generic"]));
        assert_eq!(report["sets"][0]["maker"], "gfxlibs");
    }
}

#[test]
fn the_resource_directory_shadows_rocm_path_which_shadows_amds_install() {
    let machine = Machine::new("clang-22")
        .with(built_set(), RESOURCE_DIR)
        .with(built_set(), "root/amdgcn/bitcode")
        .with(&dependency("amd"), OPT_ROCM)
        .with_variable("ROCM_PATH", "root");
    assert_snapshot!(machine.text("", 0));

    fs::remove_dir_all(machine.path(RESOURCE_DIR)).unwrap();
    assert_eq!(
        machine.standings(&machine.report("", 0)),
        [
            "root/amdgcn/bitcode root-variable picked",
            "system/opt/rocm/amdgcn/bitcode default-root shadowed"
        ]
    );
    assert_eq!(
        machine.standings(&machine.report("--flag --rocm-path=system/opt/rocm", 0)),
        [
            "system/opt/rocm/amdgcn/bitcode root-flag picked",
            "root/amdgcn/bitcode root-variable shadowed"
        ]
    );
}

#[test]
fn a_target_that_amds_set_lacks_is_a_problem_only_when_asked_for() {
    let machine = Machine::new("clang-22").with(&dependency("amd"), OPT_ROCM);
    let set = &machine.report("", 0)["sets"][0];
    assert_eq!(
        (&set["maker"], &set["standing"]),
        (&json!("amd"), &json!("picked"))
    );
    assert_eq!(set["missing_targets"], json!(["gfx1250", "gfx1251"]));

    let report = machine.report("--target gfx1250,gfx942", 1);
    assert_eq!(kinds(&report), ["missing-target"]);
    assert_eq!(report["proved"], json!(["gfx942"]));
    machine.is_fixed_by(&report["mend"], "--target gfx1250");
}

#[test]
fn bitcode_of_a_later_llvm_is_named_as_too_new() {
    let machine = Machine::new("clang-19").with(built_set(), OPT_ROCM);
    // LLVM 19 has no `captures`.
    let module = "target triple = \"amdgcn-amd-amdhsa\"\ndeclare void @f(ptr captures(none))\n";
    fs::write(machine.path("new.ll"), module).unwrap();
    let mut assembler = Command::new("llvm-as-22");
    assembler
        .arg(machine.path("new.ll"))
        .arg("-o")
        .arg(machine.path(OPT_ROCM).join("ocml.bc"))
        .exits(0);

    let report = machine.report("", 1);
    assert_eq!(kinds(&report), ["too-new"]);
    let message = report["problems"][0]["message"].as_str().unwrap();
    assert!(message.starts_with("clang 19 cannot read its bitcode, which LLVM 22 wrote"));
    assert_eq!(report["sets"][0]["readable"], false);
    machine.is_fixed_by(&report["mend"], "");
}

#[test]
fn damaged_files_are_named_even_if_the_trial_does_not_link_them() {
    let machine = Machine::new("clang-22").with(built_set(), RESOURCE_DIR);
    let dir = machine.path(RESOURCE_DIR);
    fs::write(dir.join("oclc_isa_version_1100.bc"), "<html>").unwrap();
    assert_eq!(kinds(&machine.report("", 1)), ["damaged"]);

    truncate(&dir.join("ocml.bc"));
    fs::write(dir.join("gfxlibs-manifest.json"), "{").unwrap();
    let text = machine.text("", 1);
    for fault in [
        "oclc_isa_version_1100.bc is not LLVM bitcode",
        "ocml.bc is truncated",
        "readable: no",
    ] {
        assert!(text.contains(fault), "{text}");
    }
    machine.is_fixed_by(&machine.report("", 1)["mend"], "");
}

#[test]
fn a_pipe_among_the_files_is_reported_and_never_opened() {
    let machine = Machine::new("clang-22").with(built_set(), RESOURCE_DIR);
    let path = machine.path(RESOURCE_DIR).join("ocml.bc");
    fs::remove_file(&path).unwrap();
    Command::new("mkfifo").arg(path).exits(0);
    let set = &machine.report("", 1)["sets"][0];
    assert_eq!(
        set["problems"][0]["message"],
        "ocml.bc cannot be read: it is not a regular file"
    );
    assert_eq!(set["readable"], Value::Null);
}

#[test]
fn the_files_that_are_missing_are_those_that_this_clang_needs() {
    for (clang, status, missing) in [
        ("clang-19", 1, json!(["hip.bc"])),
        ("clang-22", 0, json!([])),
    ] {
        let machine = Machine::new(clang).with(&dependency("amd"), RESOURCE_DIR);
        let remove = |name| fs::remove_file(machine.path(RESOURCE_DIR).join(name)).unwrap();
        remove("hip.bc");
        assert_eq!(
            machine.report("", status)["sets"][0]["missing_files"],
            missing
        );

        remove("ockl.bc");
        let report = machine.report("", 1);
        assert_eq!(kinds(&report), ["not-found"]);
        assert_eq!(report["sets"][0]["standing"], "passed-over");
        assert_eq!(report["sets"][0]["missing_files"][0], "ockl.bc");
        machine.is_fixed_by(&report["mend"], "");
    }
}

#[test]
fn a_set_from_before_code_object_v6_is_picked_and_lacks_its_file() {
    let machine = Machine::new("clang-22").with(&dependency("amd"), OPT_ROCM);
    fs::remove_file(machine.path(OPT_ROCM).join("oclc_abi_version_600.bc")).unwrap();
    let report = machine.report("", 1);
    assert_eq!(report["sets"][0]["standing"], "picked");
    assert_eq!(
        report["problems"][0]["message"],
        "it lacks oclc_abi_version_600.bc"
    );
    machine.report("--flag -mcode-object-version=5", 0);
}

#[test]
fn files_left_over_from_another_set_are_noticed_when_clang_links_them() {
    let machine = Machine::new("clang-22")
        .with(built_set(), RESOURCE_DIR)
        .with(&dependency("amd"), OPT_ROCM);
    fs::remove_file(machine.path(RESOURCE_DIR).join("ockl.bc")).unwrap();
    fs::remove_file(machine.path(OPT_ROCM).join("oclc_isa_version_90a.bc")).unwrap();
    assert!(kinds(&machine.report("--target gfx90a", 1)).contains(&"mixed"));
}

#[test]
fn a_stale_hip_device_lib_path_hides_a_sound_set() {
    let machine = Machine::new("clang-22")
        .with(built_set(), RESOURCE_DIR)
        .with_variable("HIP_DEVICE_LIB_PATH", "gone");
    assert_snapshot!(machine.text("", 1));
    machine.is_fixed_by(&machine.report("", 1)["mend"], "");

    let report = machine.report(&format!("--flag --rocm-device-lib-path={RESOURCE_DIR}"), 0);
    assert_eq!(report["sets"][0]["origin"], "dir-flag");
}

#[test]
fn a_set_where_clang_does_not_look_is_offered() {
    for (variable, value, at) in [
        ("CONDA_PREFIX", "env", "env/lib/amdgcn/bitcode"),
        ("ROCM_PATH", "bitcode", "bitcode"),
        ("ROCM_PATH", "root", "root/lib64/amdgcn/bitcode"),
        (
            "ROCM_PATH",
            "root",
            "root/lib/clang/17/lib64/amdgcn/bitcode",
        ),
        (
            "ROCM_PATH",
            "root",
            "root/lib/llvm/lib/clang/19/lib/amdgcn/bitcode",
        ),
        (
            "ROCM_PATH",
            "empty",
            "system/usr/lib/llvm-17/lib/clang/17/amdgcn/bitcode",
        ),
        ("HIP_DEVICE_LIB_PATH", "root", "root/amdgcn/bitcode"),
        (
            "ROCM_PATH",
            "empty",
            "system/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
        ),
    ] {
        let machine = Machine::new("clang-22")
            .with(&dependency("amd"), at)
            .with_variable(variable, value);
        let report = machine.report("", 1);
        assert_eq!(
            machine.standings(&report),
            [format!("{at} nothing unsearched")]
        );
        machine.is_fixed_by(&report["alternative"], "");
    }
}

#[test]
fn a_flag_that_names_a_root_is_told_the_directory_of_bitcode() {
    let machine = Machine::new("clang-22").with(&dependency("amd"), "out/amdgcn/bitcode");
    let report = machine.report("--flag --rocm-device-lib-path=out", 1);
    let advice = report["alternative"].as_str().unwrap();
    let flag = advice.strip_prefix("# Change the flag to ").unwrap();
    let mut shell = Command::new("sh");
    let unquoted = shell.args(["-c", &format!("printf %s {flag}")]).exits(0);
    let dir = machine.path("out/amdgcn/bitcode");
    assert_eq!(
        unquoted.stdout,
        format!("--rocm-device-lib-path={}", dir.display())
    );
}

#[test]
fn a_set_that_a_configuration_file_names_is_the_one_reported() {
    let machine = Machine::new("clang-22")
        .with(built_set(), RESOURCE_DIR)
        .with(&dependency("amd"), "theirs");
    fs::write(machine.path("site.cfg"), "--rocm-device-lib-path=theirs").unwrap();
    let report = machine.report("--flag --config=./site.cfg", 0);
    assert_eq!(
        machine.standings(&report),
        [
            "theirs configuration picked",
            "resources/lib/amdgcn/bitcode resource-dir shadowed"
        ]
    );
    assert_eq!(report["configuration_files"].as_array().unwrap().len(), 1);
}

#[test]
fn a_clang_that_is_too_old_and_has_no_linker_is_not_told_to_install() {
    let machine = Machine::new("clang-19");
    fs::rename(machine.path("clang"), machine.path("real")).unwrap();
    let body = r#"case $* in *supported-cpus) echo clang version 7.0.1 gfx900;; *) exec "${0%/*}/real" "$@";; esac"#;
    write_script(&machine.path("clang"), body);
    let report = machine.report("", 1);
    assert_eq!(kinds(&report), ["not-found", "no-linker"]);
    assert!(
        report["mend"][0]
            .as_str()
            .unwrap()
            .starts_with("# Install clang")
    );
}

#[test]
fn a_linker_that_clang_does_not_find_is_no_fault_of_the_set() {
    let machine = Machine::new("clang-22")
        .with(&dependency("amd"), RESOURCE_DIR)
        .with_variable("PATH", "bin");
    let installed = |name| {
        let path = Command::new("clang-22")
            .arg(format!("-print-prog-name={name}"))
            .exits(0);
        PathBuf::from(path.stdout.trim())
    };
    // A copy, since clang follows a link to itself and finds the linker there.
    fs::create_dir(machine.path("bin")).unwrap();
    Command::new("cp")
        .arg(installed("clang"))
        .arg(machine.path("bin/clang-22"))
        .exits(0);
    let link = |name| std::os::unix::fs::symlink(installed("ld.lld"), machine.path(name)).unwrap();
    link("bin/ld.lld-22");
    let report = machine.report("", 1);
    assert_eq!(kinds(&report), ["no-linker"]);
    assert_eq!(report["sets"][0]["readable"], true);
    let fix = report["mend"][0].as_str().unwrap();
    assert!(fix.starts_with("# Put a link named ld.lld to "), "{fix}");

    link("bin/ld.lld");
    machine.report("", 0);
}

#[test]
fn bad_input_is_refused_with_its_fix() {
    let machine = Machine::new("clang-19");
    for (options, message) in [
        ("--target gfx90z", "did you mean gfx90"),
        ("--target gfx1250", "unknown to clang 19"),
        ("--flag --rocm-pth=x", "unknown argument"),
    ] {
        machine.doctor(options).exits(2).complains(message);
    }
}
