//! `gfxlibs eval`, and the faults that only running the code finds, through the binary.

mod support;

use std::path::Path;

use insta::assert_snapshot;
use support::{CLANGS, Outcome, Run, built_set, gfxlibs, small_set};

fn with_set(line: &str, set: &Path, status: i32) -> Outcome {
    gfxlibs(line).arg("--libs").arg(set).exits(status)
}

/// The results on each target, in decimal.
fn decimals(outcome: &Outcome) -> Vec<String> {
    let json = outcome.json();
    let of_target = |target: &serde_json::Value| {
        let results = target["results"].as_array().unwrap().iter();
        let decimals = results.map(|number| number["decimal"].as_str().unwrap());
        decimals.collect::<Vec<_>>().join(" ")
    };
    let targets = json["targets"].as_array().unwrap();
    targets.iter().map(of_target).collect()
}

#[test]
fn each_target_gets_a_line_with_every_notation() {
    let stdout = gfxlibs("eval frexp_f32 -0x1.8p+4").exits(0).stdout;
    let targets = emu::TARGETS.split(',');
    let line = |target| format!("{target:7}  -0.75, 5  -0x1.8p-1, 0x5  0xbf400000, 0x00000005\n");
    assert_eq!(stdout, targets.map(line).collect::<String>());
}

#[test]
fn small_powers_are_exact_where_the_instructions_round_to_nearest() {
    for (call, exact) in [
        ("pow_f32 3 5", "243"),
        ("exp10_f32 3", "1000"),
        ("log10_f32 1e5", "5"),
    ] {
        let line = format!("eval {call} --approximations nearest --target gfx942,gfx1100 --json");
        assert_eq!(decimals(&with_set(&line, built_set(), 0)), [exact; 2]);
    }
}

#[test]
fn json_holds_the_arguments_as_they_were_rounded() {
    let line = "eval --json copysign_f16 0.1 --target gfx1100 -inf --clang clang-22";
    let mut json = with_set(line, built_set(), 0).json();
    assert!(json["clang"].take().as_str().unwrap().starts_with("22."));
    assert_snapshot!(format!("{json:#}"));
}

#[test]
fn vectors_structs_and_pointers_to_every_space_are_passed() {
    let set = small_set("shapes");
    for (call, results) in [
        ("ldexp_2f16 1.5 -.25 3 -1", "12 -0.125"),
        ("pair -1e300 -7", "-1e300 -7"),
        ("_Z4modffPU3AS1f 2.5", "0.5 2"),
        ("_Z4modffPU3AS3f 2.5", "0.5 2"),
        ("_Z4modffPf 2.5 --flag -O0", "0.5 2"),
        ("_Z5frexpDv3_dPU3AS5Dv3_i 1 6 -20", "0.5 0.75 -0.625 1 3 5"),
    ] {
        let line = format!("eval {call} --target gfx942 --json");
        let outcome = with_set(&line, set.path(), 0);
        assert_eq!(decimals(&outcome), [results], "{call}");
    }
}

#[test]
fn fast_math_reaches_the_library_as_it_does_from_a_source_file() {
    let set = small_set("shapes");
    for (flag, result) in [("-O3", "2"), ("-ffast-math", "2.25")] {
        let line = format!("eval whole 2.25 --target gfx942 --clang clang-19 --json --flag {flag}");
        assert_eq!(decimals(&with_set(&line, set.path(), 0)), [result]);
    }
}

#[test]
fn bad_input_is_refused_with_its_fix() {
    let set = small_set("wrong");
    for (line, message) in [
        ("fma_f16 1 2", "takes 3 numbers (half, half, half), not 2"),
        ("fabs_f16 1,5", "`1,5` is not a number such as 1.5"),
        ("fabs_f16 -1x", "`-1x` is not a number"),
        (
            "*_f16 1",
            "matches 2 exports; name one, such as __ocml_fabs",
        ),
        ("fabz_f16 1", "did you mean fabs_f16?"),
        ("sin_f32 1", "no export matches `sin_f32`"),
        ("fabs_f16 1 --flag -no-such-flag", "unknown argument"),
    ] {
        let line = format!("eval {line} --target gfx942");
        with_set(&line, set.path(), 2).complains(message);
    }
    let broken = small_set("broken");
    for (line, message) in [
        ("sound_no_op", "`ptr addrspace(1)`, which is not a number"),
        ("sound_pair 1 256", "not an integer that fits in 8 bits"),
        ("sound_constant 1", "takes 0 numbers"),
    ] {
        with_set(&format!("eval {line}"), broken.path(), 2).complains(message);
    }
}

#[test]
fn a_body_that_the_backend_dropped_is_caught() {
    let (broken, wrong) = (small_set("broken"), small_set("wrong"));
    for clang in CLANGS {
        let options = format!("-3 --target gfx700,gfx942 --clang {clang}");
        let export = with_set(
            &format!("eval dropped_without_f16 {options}"),
            broken.path(),
            1,
        );
        export.complains("on gfx700: it does not compile: the backend dropped the body");
        assert_eq!(export.stdout, "gfx942  9  0x1.2p+3  0x4880\n");
        // Unoptimised, dropping a helper may be harmless, so only the run tells.
        let line = format!("check --symbol fabs --target gfx700 --json --clang {clang}");
        let unoptimised = with_set(&line, wrong.path(), 1).json()["jobs"][0].take();
        assert_eq!(unoptimised["file"], "ocml.bc -O0");
        assert_eq!(unoptimised["problems"][0]["kind"], "wrong-result");
    }
}

#[test]
fn llvms_f16_fma_rounds_twice_on_gfx700_and_ours_does_not() {
    let set = small_set("wrong");
    for clang in CLANGS {
        let line =
            format!("eval fma_f16 3 683 0x1p-24 --target gfx700,gfx942 --json --clang {clang}");
        assert_eq!(decimals(&with_set(&line, set.path(), 0)), ["2048", "2050"]);
        assert_eq!(decimals(&with_set(&line, built_set(), 0)), ["2050", "2050"]);
    }
}

#[test]
fn check_runs_the_math_exports() {
    let set = small_set("wrong");
    let line = "check --target gfx700,gfx942 --clang clang-19";
    let place = regex_lite::Regex::new(r"`.*` at 0x[0-9a-f]+ \(.*\)").unwrap();
    assert_snapshot!(place.replace_all(&with_set(line, set.path(), 1).stable(), "…"));
}

#[test]
fn check_asks_no_more_than_the_flags_promise() {
    let set = small_set("wrong");
    let line = "check --target gfx942 --json --symbol trunc";
    let strict = with_set(line, set.path(), 1).json();
    assert_eq!(strict["jobs"][0]["problems"][0]["kind"], "wrong-result");
    with_set(&format!("{line} --flag -ffast-math"), set.path(), 0);

    let line = "check --target gfx1100 --symbol sin_f32 --symbol exp_f32 --symbol remquo_2f16";
    for flag in ["-cl-denorms-are-zero", "-cl-fast-relaxed-math"] {
        with_set(&format!("{line} --flag {flag}"), built_set(), 0);
    }
}
