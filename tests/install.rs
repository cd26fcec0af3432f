//! `gfxlibs install` and `uninstall`, through the binary.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;

use insta::assert_snapshot;
use serde_json::json;
use support::prefix::{MANIFEST, Prefix};
use support::{
    CLANGS, Run, built_set, copy_files, dependency, gfxlibs, isolated_clang, write_script,
};

#[test]
fn after_install_clang_needs_no_library_flag() {
    for name in CLANGS {
        let dir = tempfile::tempdir().unwrap();
        let clang = isolated_clang(name, dir.path());
        gfxlibs("install --clang")
            .arg(&clang)
            .arg("--libs")
            .arg(built_set())
            .exits(0);

        let hip_root = format!("--rocm-path={}", dependency("hip").display());
        let opencl = ["--target=amdgcn-amd-amdhsa", "-mcpu=gfx90a"];
        let hip = [
            &hip_root,
            "--offload-arch=gfx90a",
            "--cuda-device-only",
            "--no-gpu-bundle-output",
            "-c",
        ];
        for (source, flags) in [("kernel.cl", &opencl[..]), ("kernel.hip", &hip[..])] {
            let object = dir.path().join(source).with_extension("co");
            let mut compile = Command::new(&clang);
            compile
                .args(flags)
                .arg("-O2")
                .arg(format!("tests/data/install/{source}"));
            compile
                .arg("-o")
                .arg(&object)
                .env_remove("HIP_DEVICE_LIB_PATH");
            assert_eq!(compile.exits(0).stderr, "", "{name} {source}");

            let symbols = Command::new("llvm-nm-22").arg(&object).exits(0).stdout;
            assert!(
                symbols.contains("mix_functions.kd") && !symbols.contains(" U "),
                "{symbols}"
            );
            // No other set on the machine stood in for ours.
            let plan = compile.arg("-###").exits(0).stderr;
            assert!(
                plan.contains("/resources/lib/amdgcn/bitcode/ocml.bc"),
                "{plan}"
            );
        }

        gfxlibs("uninstall --clang").arg(&clang).exits(0);
        assert_eq!(
            fs::read_dir(dir.path().join("resources")).unwrap().count(),
            1
        );
    }
}

#[test]
fn the_installed_files_are_the_catalogs_and_installing_twice_changes_nothing() {
    let prefix = Prefix::empty();
    prefix.command("install").exits(0);
    let mut installed = prefix.contents();
    prefix.install("").exits(0);
    assert!(prefix.contents() == installed);

    let manifest: serde_json::Value =
        serde_json::from_slice(&installed.remove(MANIFEST).unwrap()).unwrap();
    assert_eq!(manifest["version"], 2);
    assert!(
        manifest["files"]
            .as_object()
            .unwrap()
            .keys()
            .eq(installed.keys())
    );
    let mut expected = catalog::file_names(None);
    expected.extend(
        [
            "ocml.h",
            "ockl.h",
            "__clang_hip_math.h",
            "AMDDeviceLibsConfig.cmake",
        ]
        .map(String::from),
    );
    expected.sort();
    assert!(installed.keys().eq(&expected));
}

#[test]
fn other_peoples_files_need_force_and_come_back() {
    let prefix = Prefix::occupied();
    let before = prefix.contents();
    let mut transcript = String::new();
    let mut step = |line: &str, status| {
        let outcome = match line.strip_prefix("install") {
            Some(options) => prefix.install(options).exits(status),
            None => prefix.command(line).exits(status),
        };
        transcript += &format!("$ gfxlibs {line}\n{}{}", outcome.stdout, outcome.stderr);
    };
    step("install --target gfx700", 2);
    step("install --target gfx700 --force --dry-run", 0);
    assert!(prefix.contents() == before);

    step("install --target gfx700 --force", 0);
    assert_eq!(prefix.isa_files(), ["oclc_isa_version_700.bc"]);
    step("install --target gfx700,gfx900", 0);
    step("uninstall", 0);
    assert!(prefix.contents() == before);
    assert!(prefix.dir().join("ockl.bc").is_symlink());
    step("uninstall", 2);
    let transcript = transcript.replace(prefix.parent().to_str().unwrap(), "/tmp");
    assert_snapshot!(transcript);
}

#[test]
fn a_narrower_install_removes_the_files_that_it_no_longer_needs() {
    let prefix = Prefix::empty();
    prefix.install("--target gfx60*").exits(0);
    assert_eq!(prefix.isa_files().len(), 3);
    let portable = prefix.contents().remove("ocml.bc");
    prefix.command("install --target gfx90a:xnack+").exits(0);
    assert_eq!(prefix.isa_files(), ["oclc_isa_version_90a.bc"]);
    assert!(prefix.contents().remove("ocml.bc") != portable);
}

#[test]
fn a_file_that_changed_since_the_install_is_never_lost() {
    let prefix = Prefix::occupied();
    prefix.install("--force").exits(0);
    fs::write(prefix.dir().join("ocml.bc"), "an upgrade").unwrap();
    prefix
        .install("")
        .exits(2)
        .complains("changed since: ocml.bc;");

    assert!(
        prefix
            .command("uninstall")
            .exits(0)
            .stdout
            .contains("Left ocml.bc,")
    );
    let contents = prefix.contents();
    assert_eq!(contents["ocml.bc"], b"an upgrade");
    assert_eq!(contents["ocml.bc.gfxlibs-saved"], b"their ocml.bc");

    prefix.install("--force").exits(0);
    prefix.command("uninstall").exits(0);
    assert!(prefix.contents() == contents);
}

#[test]
fn staging_writes_under_the_destdir_and_records_no_path() {
    let prefix = Prefix::empty();
    let stage = prefix.parent().join("the stage");
    prefix.install("").env("DESTDIR", &stage).exits(0);
    assert!(!prefix.root().exists());
    let staged = stage.join(prefix.root().strip_prefix("/").unwrap());
    assert!(staged.join("include/ocml.h").is_file());
    let mut search = Command::new("grep");
    search.args(["-rlF", "-e", "the stage", "-e", Prefix::NAME, "-e"]);
    search.arg(prefix.parent()).arg(&stage).exits(1);
    let links = Command::new("find")
        .arg(&stage)
        .args(["-type", "l"])
        .exits(0);
    assert_eq!(links.stdout, "");

    let mut uninstall = gfxlibs("uninstall --prefix");
    uninstall
        .arg(prefix.root())
        .arg("--destdir")
        .arg(&stage)
        .exits(0);
    assert_eq!(fs::read_dir(staged).unwrap().count(), 0);
}

#[test]
fn uninstall_removes_the_directories_that_install_made_and_no_others() {
    let prefix = Prefix::empty();
    fs::create_dir_all(prefix.root().join("lib")).unwrap();
    for _ in 0..2 {
        prefix.install("").exits(0);
    }
    prefix.command("uninstall").exits(0);
    let mut find = Command::new("find");
    assert_eq!(
        find.current_dir(prefix.root()).exits(0).stdout,
        ".\n./lib\n"
    );
}

#[test]
fn the_json_names_what_happened_to_each_file() {
    let prefix = Prefix::occupied();
    let report = prefix.install("--force --json").exits(0).json();
    let set_aside = json!({
        "action": "set-aside",
        "dir": format!("{}/include", Prefix::NAME),
        "name": "ocml.h",
        "kept_as": "ocml.h.gfxlibs-saved",
    });
    assert!(report["files"].as_array().unwrap().contains(&set_aside));
    let report = prefix.command("uninstall --dry-run --json").exits(0).json();
    assert_eq!(report["dry_run"], true);
    assert_eq!(report["files"][0]["action"], "remove");
}

#[test]
fn an_install_with_a_manifest_of_version_1_is_upgraded_or_removed() {
    let fixture = Path::new("tests/data/install/version-1");
    let manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(fixture.join(MANIFEST)).unwrap()).unwrap();
    assert_eq!(manifest["version"], 1);
    let names: Vec<&String> = manifest["files"].as_object().unwrap().keys().collect();

    // Of its files, the fixture has only hip.bc. Every other entry shows as a file that changed.
    let changed = Prefix::empty();
    copy_files(fixture, &changed.dir());
    for name in names.iter().filter(|name| **name != "hip.bc") {
        fs::write(changed.dir().join(name), "changed").unwrap();
    }
    let stdout = changed.command("uninstall").exits(0).stdout;
    assert!(
        stdout.contains("1 removed, 1 restored, 17 left"),
        "{stdout}"
    );
    assert_eq!(changed.contents()["hip.bc"], b"their hip.bc");

    let upgraded = Prefix::empty();
    copy_files(fixture, &upgraded.dir());
    upgraded.install("").exits(0);
    upgraded.command("uninstall").exits(0);
    assert_eq!(
        upgraded.contents(),
        [("hip.bc".into(), b"their hip.bc".into())].into()
    );
}

#[test]
fn a_built_set_must_be_ours_and_have_the_targets() {
    let prefix = Prefix::empty();
    let mut amds = prefix.command("install");
    amds.arg("--libs")
        .arg(dependency("amd"))
        .exits(2)
        .complains("is not a file of gfxlibs");

    let out = tempfile::tempdir().unwrap();
    for name in ["gfx700", "gfx900"] {
        copy_files(built_set(), &out.path().join(name));
    }
    let install = |options: &str| {
        let mut command = prefix.command(&format!("install {options}"));
        command.arg("--libs").arg(out.path());
        command
    };
    for options in ["", "--target gfx803"] {
        install(options)
            .exits(2)
            .complains("give --target one of gfx700, gfx900");
    }
    assert!(!prefix.root().exists());
    install("--target gfx900").exits(0);
    assert_eq!(prefix.isa_files(), ["oclc_isa_version_900.bc"]);
}

#[test]
fn a_prefix_that_links_into_clangs_directory_is_removed_only_as_a_prefix() {
    let prefix = Prefix::empty();
    let clang = isolated_clang(CLANGS[1], prefix.parent());
    let amdgcn = prefix.parent().join("resources/lib/amdgcn");
    for dir in [&amdgcn, &prefix.root()] {
        fs::create_dir_all(dir).unwrap();
    }
    std::os::unix::fs::symlink(amdgcn, prefix.root().join("amdgcn")).unwrap();
    prefix.install("").exits(0);
    gfxlibs("uninstall --clang")
        .arg(clang)
        .exits(2)
        .complains("was installed with --prefix");
    prefix.command("uninstall").exits(0);
    assert!(!prefix.root().join("include").exists());
}

#[test]
fn a_dry_run_makes_no_directory() {
    let prefix = Prefix::empty();
    assert!(
        prefix
            .install("--dry-run")
            .exits(0)
            .stdout
            .contains("write ocml.bc")
    );
    assert_eq!(fs::read_dir(prefix.parent()).unwrap().count(), 0);
}

#[test]
fn a_clang_too_old_for_the_bitcode_is_refused() {
    let dir = tempfile::tempdir().unwrap();
    let clang = dir.path().join("clang");
    let body = r#"case $1 in -print-resource-dir) echo "${0%/*}";; *) echo clang version 14.0.6 gfx900;; esac"#;
    write_script(&clang, body);
    let outcome = gfxlibs("install --clang")
        .arg(&clang)
        .arg("--libs")
        .arg(built_set())
        .exits(2);
    let writer = catalog::LLVM_MAJOR;
    outcome.complains(&format!(
        "is clang 14.0.6, which cannot read the bitcode of LLVM {writer}"
    ));
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 1);
    gfxlibs("install")
        .env("PATH", dir.path().join("none"))
        .exits(2)
        .complains("no clang on PATH");
}
