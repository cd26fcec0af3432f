//! `gfxlibs build`

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use support::{Run, gfxlibs};

fn contents(dir: &Path) -> BTreeMap<String, Vec<u8>> {
    let files = fs::read_dir(dir.join("amdgcn/bitcode"))
        .unwrap()
        .map(Result::unwrap);
    files
        .map(|file| {
            (
                file.file_name().into_string().unwrap(),
                fs::read(file.path()).unwrap(),
            )
        })
        .collect()
}

fn disassembly(file: &Path) -> String {
    Command::new("llvm-dis-19")
        .arg(file)
        .args(["-o", "-"])
        .exits(0)
        .stdout
}

#[test]
fn two_builds_from_different_directories_are_identical() {
    let dirs = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for dir in &dirs {
        let outcome = gfxlibs("build").current_dir(dir).exits(0);
        assert_eq!(outcome.stdout, "Wrote 82 files to out/amdgcn/bitcode\n");
    }
    let [first, second] = dirs.each_ref().map(|dir| contents(&dir.path().join("out")));
    assert!(first == second);
    insta::assert_snapshot!(first.into_keys().collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_specialised_set_has_nothing_of_other_gpus() {
    let out = tempfile::tempdir().unwrap();
    gfxlibs("build --target gfx700,gfx90a:xnack+ --target gfx90a --out")
        .arg(out.path())
        .exits(0);
    assert_eq!(fs::read_dir(out.path()).unwrap().count(), 2);
    for (name, has_f16) in [("gfx700", false), ("gfx90a", true)] {
        let files = contents(&out.path().join(name));
        let isa_files: Vec<&String> = files.keys().filter(|file| file.contains("isa")).collect();
        assert_eq!(isa_files, [&format!("oclc_isa_version_{}.bc", &name[3..])]);
        let ocml = disassembly(&out.path().join(name).join("amdgcn/bitcode/ocml.bc"));
        assert!(!ocml.contains("__oclc_ISA_version"));
        assert_eq!(ocml.contains("llvm.fma.f16"), has_f16);
    }
}

/// What Triton, MLIR, OpenMP and clang 23 rely on, beyond what compiling with clang shows.
#[test]
fn libraries_refer_only_to_what_every_consumer_links() {
    let out = tempfile::tempdir().unwrap();
    gfxlibs("build --out").arg(out.path()).exits(0);
    for library in ["ocml", "ockl", "opencl"] {
        let text = disassembly(&out.path().join(format!("amdgcn/bitcode/{library}.bc")));
        let forbidden = [
            "sqrt32",
            "__oclc_wavefrontsize",
            "llvm.module.flags",
            "target-cpu",
            "target-features",
        ];
        assert!(
            forbidden.iter().all(|word| !text.contains(word)),
            "{library}"
        );
        assert!(library != "ocml" || !text.contains("__ockl"));
        let is_visible =
            |line: &&str| line.starts_with("define ") && !line.starts_with("define internal ");
        let mut definitions = text.lines().filter(is_visible);
        assert!(
            definitions.all(|line| line.starts_with("define linkonce_odr hidden ")),
            "{library}"
        );
    }
}

#[test]
fn another_set_is_not_overwritten() {
    let out = tempfile::tempdir().unwrap();
    let dir = out.path().join("amdgcn/bitcode");
    fs::create_dir_all(&dir).unwrap();
    fs::write(dir.join("ockl.bc"), "theirs").unwrap();
    gfxlibs("build --out")
        .arg(out.path())
        .exits(2)
        .complains("ockl.bc is not a file of gfxlibs");
    assert_eq!(
        contents(out.path()),
        [("ockl.bc".to_owned(), b"theirs".to_vec())].into()
    );

    fs::remove_file(dir.join("ockl.bc")).unwrap();
    for _ in 0..2 {
        gfxlibs("build --out").arg(out.path()).exits(0);
    }
}

#[test]
fn bad_arguments_write_nothing() {
    let dir = tempfile::tempdir().unwrap();
    gfxlibs("build --target gfx900,gfx9000")
        .current_dir(&dir)
        .exits(2)
        .complains("did you mean gfx900?");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 0);
    fs::write(dir.path().join("out"), "").unwrap();
    gfxlibs("build")
        .current_dir(&dir)
        .exits(2)
        .complains("choose another --out");
}
