//! Installs whose directories are not those of a ROCm root, and upgrades of one that is.

mod support;

use std::fs;
use std::process::Command;

use support::prefix::{MANIFEST, Prefix};
use support::{Run, built_set, copy_files};

#[test]
fn cmake_finds_each_layout_and_uninstall_leaves_what_was_there() {
    for (bitcode, cmake) in [
        ("lib/clang/22/amdgcn/bitcode", "lib/cmake/AMDDeviceLibs"),
        (
            "lib64/rocm/llvm/lib/clang/20/amdgcn/bitcode",
            "lib64/cmake/AMDDeviceLibs",
        ),
        ("a \"b\" ${c} @TARGETS@", "share"),
        ("all", "all"),
    ] {
        let prefix = Prefix::empty();
        fs::create_dir_all(prefix.root().join("lib")).unwrap();
        let dir = prefix.root().join(bitcode);
        let laid_out = |mut command: Command| {
            command
                .arg("--bitcode-dir")
                .arg(&dir)
                .args(["--cmake-dir", cmake, "--include-dir", "./x/../y/z"])
                .exits(0)
        };
        let advice = laid_out(prefix.install("--target gfx90a,gfx942")).stdout;
        assert_eq!(
            advice.contains("--rocm-path="),
            bitcode.ends_with("amdgcn/bitcode"),
            "{advice}"
        );
        assert!(prefix.root().join("y/z/ocml.h").is_file());

        let mut configure = Command::new("cmake");
        configure
            .args(["-S", "tests/data/install/cmake", "-B"])
            .arg(prefix.parent().join("build"));
        configure
            .arg(format!(
                "-DAMDDeviceLibs_DIR={}",
                prefix.root().join(cmake).display()
            ))
            .exits(0);
        let found = fs::read_to_string(prefix.parent().join("build/found.txt")).unwrap();
        assert!(
            found.contains(&format!(
                "\nasanrtl STATIC_LIBRARY {}/asanrtl.bc\n",
                dir.display()
            )),
            "{found}"
        );

        let refusal = prefix
            .command("uninstall")
            .args(["--bitcode-dir", bitcode])
            .exits(2);
        refusal.complains(&format!(
            "--include-dir y/z and --cmake-dir {cmake}; give those again"
        ));
        laid_out(prefix.command("uninstall"));
        let left: Vec<_> = fs::read_dir(prefix.root())
            .unwrap()
            .map(|entry| entry.unwrap().file_name())
            .collect();
        assert_eq!(left, ["lib"]);
    }
}

#[test]
fn a_directory_that_cannot_be_used_is_refused_before_any_is_made() {
    let prefix = Prefix::empty();
    for (option, reason) in [
        ("--bitcode-dir ../beside", "is not inside the prefix"),
        ("--cmake-dir /", "is not inside the prefix"),
        ("--bitcode-dir a;b", "has a semicolon"),
    ] {
        prefix.install(option).exits(2).complains(reason);
    }
    assert_eq!(fs::read_dir(prefix.parent()).unwrap().count(), 0);
}

#[test]
fn a_second_layout_does_not_take_the_headers_of_the_first() {
    let prefix = Prefix::empty();
    prefix.install("").exits(0);
    let before = prefix.contents();
    let refusal = prefix.install("--bitcode-dir lib/amdgcn/bitcode").exits(2);
    refusal.complains("belongs to an install with another --bitcode-dir; uninstall that first");
    assert!(prefix.contents() == before);
}

#[test]
fn only_another_layout_needs_a_newer_manifest() {
    for (option, version) in [("", 2), ("--cmake-dir share", 3)] {
        let prefix = Prefix::empty();
        prefix.install(option).exits(0);
        let manifest: serde_json::Value =
            serde_json::from_slice(&fs::read(prefix.dir().join(MANIFEST)).unwrap()).unwrap();
        assert_eq!(manifest["version"], version);
    }
}

/// The first release had no sanitizer, and users put AMD's beside it.
#[test]
fn a_set_and_an_install_of_the_first_release_still_serve() {
    let prefix = Prefix::empty();
    let old = prefix.parent().join("old");
    copy_files(built_set(), &old);
    for name in ["asanrtl.bc", "oclc_isa_version_1250-strict.bc"] {
        fs::remove_file(old.join(name)).unwrap();
    }
    prefix.command("install --libs old").exits(0);
    let sanitizer = prefix.dir().join("asanrtl.bc");
    fs::write(&sanitizer, "AMD's").unwrap();
    assert!(
        prefix
            .install("")
            .exits(0)
            .stdout
            .contains("Left asanrtl.bc")
    );
    assert_eq!(fs::read(&sanitizer).unwrap(), b"AMD's");
    prefix.install("--force").exits(0);
    assert_eq!(
        fs::read(&sanitizer).unwrap(),
        fs::read(built_set().join("asanrtl.bc")).unwrap()
    );
    prefix.command("uninstall").exits(0);
    assert_eq!(Vec::from_iter(prefix.contents().into_values()), [b"AMD's"]);
}
