//! comgr, the compiler inside AMD's runtimes: a stock one that is led to our set, and one that embeds it.

mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use support::examples::{commands, set_up, shell};
use support::prefix::Prefix;
use support::{Run, built_set, copy_files, dependency, gfxlibs};

const THIRDS: &str = "0.333333313 < 1/3 < 0.333333343\n";

/// Runs the rest of a command line on an emulated GPU, without the settings by which `exec` leads comgr to a set.
const UNAIDED: &str = "gfxlibs exec --libs \"$PREFIX\" --target gfx1100 -- \
    env -u HIP_DEVICE_LIB_PATH -u HIPRTC_COMPILE_OPTIONS_APPEND -u AMD_OCL_BUILD_OPTIONS_APPEND";

/// The example of hipRTC, built and run by its own commands.
fn thirds() -> Prefix {
    let prefix = set_up("hiprtc");
    let mut build = shell(&prefix, &commands(&prefix, "thirds.cpp"), &[]);
    // Only the older of the two sets of headers has hiprtc.h, and this is searched last.
    let path = dependency("hip_5").join("include");
    assert_eq!(
        build
            .env("ROCM", dependency("rocm"))
            .env("CPATH", path)
            .exits(0)
            .stdout,
        THIRDS
    );
    prefix
}

fn doctor(prefix: &Prefix, comgr: &Path, settings: &str, status: i32) -> Value {
    let script = format!(
        "{settings} gfxlibs doctor --json --flag=--rocm-device-lib-path=\"$BUILT\" --comgr \"$0\""
    );
    let mut doctor = shell(prefix, &script, &[]);
    doctor
        .arg(comgr)
        .env("BUILT", built_set())
        .env("XDG_CACHE_HOME", prefix.parent().join("cache"));
    doctor.exits(status).json()
}

#[test]
fn each_way_to_lead_a_stock_comgr_works_and_doctor_tells_it() {
    let prefix = thirds();
    let comgr = dependency("rocm").join("lib/libamd_comgr.so.2");
    copy_files(
        built_set(),
        &prefix.parent().join("llvm/lib/clang/19/lib/amdgcn/bitcode"),
    );
    for (settings, origin, maker) in [
        ("", "embedded", "amd"),
        (
            "eval \"$(gfxlibs env \"$PREFIX\")\";",
            "dir-variable",
            "gfxlibs",
        ),
        ("LLVM_PATH=$PWD/llvm", "resource-dir", "gfxlibs"),
        ("ROCM_PATH=$PWD", "resource-dir", "gfxlibs"),
    ] {
        let found = &doctor(&prefix, &comgr, settings, 0)["comgr"];
        assert_eq!([&found["origin"], &found["maker"]], [origin, maker]);
        let mut run = shell(&prefix, &format!("{UNAIDED} sh -c \"$0\""), &[]);
        let outcome = run
            .arg(format!("{settings} ./thirds"))
            .exits(i32::from(maker == "amd"));
        assert_eq!(outcome.stdout == THIRDS, maker == "gfxlibs", "{settings}");
    }

    // A set without the runtime's functions stops it, but `exec` keeps such a one to the program's own kernels.
    fs::copy(built_set().join("hip.bc"), prefix.dir().join("opencl.bc")).unwrap();
    let setting = "HIP_DEVICE_LIB_PATH=$PREFIX/amdgcn/bitcode";
    let report = doctor(&prefix, &comgr, setting, 1);
    assert_eq!(
        [&report["problems"][0]["kind"], &report["mend"][0]],
        ["stops-runtime", "unset HIP_DEVICE_LIB_PATH"]
    );
    let refusal = gfxlibs("env").arg(prefix.root()).exits(2);
    refusal.complains("lacks the `__amd_*` functions");
    assert_eq!(refusal.stdout, "");
    let run = "gfxlibs exec --libs \"$PREFIX\" --target gfx1100 -- ./thirds";
    assert_eq!(shell(&prefix, run, &[]).exits(0).stdout, THIRDS);
}

#[test]
fn the_cache_that_env_names_follows_the_contents_of_the_set() {
    let prefix = set_up("hiprtc");
    let cache = |before: &str| {
        let script = format!(
            "{before} eval \"$(gfxlibs env \"$PREFIX\")\"; printf %s \"$AMD_COMGR_CACHE_DIR\""
        );
        PathBuf::from(
            shell(&prefix, &script, &[])
                .env("XDG_CACHE_HOME", "/it's $here")
                .exits(0)
                .stdout,
        )
    };
    let first = cache("");
    assert_eq!(first.parent(), Some(Path::new("/it's $here/comgr")));
    assert_eq!(cache("eval \"$(gfxlibs env \"$PREFIX\")\";"), first);
    prefix.install("--target gfx90a,gfx942").exits(0);
    assert_ne!(cache(""), first);

    // This stands in for a comgr that has a cache.
    let comgr = prefix.parent().join("libamd_comgr.so.3");
    fs::write(
        &comgr,
        "amd_comgr_do_action AMD_COMGR_REDIRECT_LOGS libLLVM.so.21.1 AMD_COMGR_CACHE_DIR",
    )
    .unwrap();
    let stale = "mkdir -p cache/comgr; touch -d 2020-01-01 cache/comgr/llvmcache-1; export HIP_DEVICE_LIB_PATH=\"$PREFIX/amdgcn/bitcode\";";
    let report = doctor(&prefix, &comgr, stale, 1);
    assert_eq!(report["problems"][0]["kind"], "stale-cache");
    doctor(
        &prefix,
        &comgr,
        &format!("{stale} {};", report["mend"][0].as_str().unwrap()),
        0,
    );
    doctor(&prefix, &comgr, &format!("{stale} AMD_COMGR_CACHE=0"), 0);
    gfxlibs("doctor --comgr .deps/rocm/lib/libamdhip64.so")
        .exits(2)
        .complains("it lacks comgr's functions");
}

/// The directory of a comgr that is built against the CMake package of `prefix`.
fn build_comgr(prefix: &Path) -> PathBuf {
    let build = Path::new(env!("CARGO_TARGET_TMPDIR")).join("comgr");
    let mut configure = Command::new("cmake");
    configure
        .arg("-S")
        .arg(dependency("comgr"))
        .arg("-B")
        .arg(&build);
    configure.args(["-DCMAKE_BUILD_TYPE=None", "-DBUILD_TESTING=OFF"]);
    configure
        .arg(format!(
            "-DCMAKE_PREFIX_PATH={};/usr/lib/llvm-19",
            prefix.display()
        ))
        .exits(0);
    Command::new("cmake")
        .arg("--build")
        .arg(&build)
        .args(["--target", "amd_comgr", "--parallel", "2"])
        .exits(0);
    build
}

#[test]
#[ignore = "`make comgr` runs it"]
fn a_comgr_that_embeds_our_set_serves_hiprtc_and_opencl() {
    let packaged = Path::new(env!("CARGO_TARGET_TMPDIR")).join("comgr-prefix");
    gfxlibs("install --libs")
        .arg(built_set())
        .arg("--prefix")
        .arg(&packaged)
        .exits(0);
    let (comgr, prefix, unstable) = (build_comgr(&packaged), thirds(), dependency("unstable"));
    let found = &doctor(
        &prefix,
        &comgr.join("libamd_comgr.so"),
        "LLVM_PATH=/usr/lib/llvm-19",
        0,
    )["comgr"];
    assert_eq!([&found["origin"], &found["maker"]], ["embedded", "gfxlibs"]);

    // Debian's runtimes load it in place of their own, which holds the only bitcode of AMD's that they have.
    let libraries = unstable.join("usr/lib/x86_64-linux-gnu");
    let run = |program: &str| {
        let script = format!(
            "{UNAIDED} LLVM_PATH=/usr/lib/llvm-19 AMD_COMGR_USE_VFS=0 OCL_ICD_VENDORS=\"$0/etc/OpenCL/vendors\" \
             \"$1/ld-linux-x86-64.so.2\" --library-path \"$2:$1\" {program}"
        );
        let mut shell = shell(&prefix, &script, &[]);
        let kernels = Path::new("tests/kernels/opencl").canonicalize().unwrap();
        shell
            .args([&unstable, &libraries, &comgr])
            .env("KERNELS", kernels)
            .exits(0)
            .stdout
    };
    let mut clang = Command::new("clang-22");
    clang
        .args([
            "tests/data/comgr/host.c",
            "-Wl,--allow-shlib-undefined",
            "-o",
        ])
        .arg(prefix.parent().join("host"));
    clang.arg(libraries.join("libOpenCL.so.1")).exits(0);
    assert_eq!(run("./thirds"), THIRDS);
    assert_eq!(run("./host \"$KERNELS\""), "all is well\n");
}
