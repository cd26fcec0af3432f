//! `gfxlibs bench`, through the binary.

mod support;

use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};
use support::{CLANGS, Run, dependency, gfxlibs, small_set};

/// The weighted instructions of each function on the first target.
fn costs(report: &Value) -> Vec<u64> {
    let functions = report["targets"][0]["functions"].as_array().unwrap();
    functions
        .iter()
        .map(|row| row["cost"]["instructions"].as_u64().unwrap())
        .collect()
}

#[test]
fn two_sets_stand_side_by_side() {
    let (cheap, dear) = (small_set("cheap"), small_set("slow"));
    let mut command = gfxlibs("bench --clang clang-22");
    command
        .arg("--libs")
        .arg(cheap.path())
        .arg("--against")
        .arg(dear.path());
    assert_snapshot!(command.exits(0).stable());
    let mut report = command
        .args(["--json", "--target", "gfx942", "square"])
        .exits(0)
        .json();
    assert!(report["clang"].take().as_str().unwrap().starts_with("22."));
    assert_snapshot!("json", format!("{report:#}"));
}

#[test]
fn a_callee_that_stays_out_of_line_counts_for_each_call() {
    let (inline, out_of_line) = (small_set("cheap"), small_set("slow"));
    for clang in CLANGS {
        let measure = |set: &tempfile::TempDir| {
            let mut command = gfxlibs(&format!("bench root --json --clang {clang} --libs"));
            costs(&command.arg(set.path()).exits(0).json())[0]
        };
        assert_eq!(measure(&inline), 4);
        assert!(measure(&out_of_line) >= 8);
    }
}

#[test]
fn flags_reach_the_compiler() {
    let set = small_set("cheap");
    let measure = |flags| {
        let mut command = gfxlibs(&format!("bench divide --json {flags} --libs"));
        costs(&command.arg(set.path()).exits(0).json())[0]
    };
    assert!(measure("--flag -cl-denorms-are-zero") < measure(""));
}

#[test]
fn fast_math_reaches_the_static_count_as_it_does_the_cycles() {
    let mut command =
        gfxlibs("bench fmax_f32 --json --clang clang-22 --target gfx942 --flag -ffast-math --libs");
    let report = command.arg(dependency("amd")).exits(0).json();
    // Where NaN is possible, an instruction quiets each argument first.
    assert_eq!(costs(&report), [1]);
    assert_eq!(
        report["targets"][0]["functions"][0]["executed"]["typical"],
        1.0
    );
}

#[test]
fn a_kernel_has_an_occupancy() {
    let mut command = gfxlibs("bench kernel_gelu --target gfx1100 --clang clang-22 --libs");
    let text = command.arg(dependency("amd")).exits(0).stdout;
    let last_cell = |start| {
        text.lines()
            .find(|line| line.starts_with(start))?
            .split(' ')
            .next_back()
    };
    assert_eq!(
        ["gfx1100", "kernel_gelu"].map(last_cell),
        [Some("occupancy"), Some("16")]
    );
}

#[test]
fn a_cost_does_not_depend_on_what_else_is_measured() {
    let measure = |patterns| {
        let mut command = gfxlibs(&format!("bench --json --target gfx942 {patterns} --libs"));
        costs(&command.arg(dependency("amd")).exits(0).json())
    };
    let alone = measure("lgamma_f32");
    assert!(alone[0] > 100);
    assert_eq!(measure("lgamma_f32 lgamma_r tgamma_f32")[0], alone[0]);
}

#[test]
fn a_function_that_does_not_compile_fails_alone() {
    let set = small_set("broken");
    let mut command = gfxlibs("bench crashes* dropped* sound_constant --target gfx700 --libs");
    assert_snapshot!(
        command
            .arg(set.path())
            .args(["--clang", "clang-22"])
            .exits(1)
            .stable()
    );
}

#[test]
fn a_branch_costs_only_the_waves_that_take_it() {
    let report = gfxlibs("bench sin_f32 --json --target gfx942,gfx900")
        .exits(0)
        .json();
    let row = |target: &str| {
        let mut tables = report["targets"].as_array().unwrap().iter();
        &tables.find(|table| table["target"] == target).unwrap()["functions"][0]
    };
    let cycles = |inputs: &str| row("gfx942")["executed"][inputs].as_f64().unwrap();
    let every_path = row("gfx942")["cost"]["instructions"].as_f64().unwrap();
    assert!(cycles("typical") < every_path && every_path <= cycles("diverging"));
    assert!(row("gfx900")["executed"]["typical"].as_f64().unwrap() > 0.0);
}

#[test]
fn waves_printf_malloc_and_assert_cost_no_more_than_amds() {
    let mut command = gfxlibs("bench wf*_i32 wf*_f32 wf*_u64 wgred* --clang clang-22 --json");
    command.args([
        "kernel_assert",
        "kernel_malloc",
        "kernel_printf",
        "--against",
    ]);
    let report = command.arg(dependency("amd")).exits(0).json();
    for table in report["targets"].as_array().unwrap() {
        let ratio = |ratios: &Value| {
            ["typical", "diverging"].map(|inputs| ratios[inputs].as_f64().unwrap())
        };
        assert!(
            ratio(&table["executed_geometric_mean"])
                .iter()
                .all(|&mean| mean <= 1.0),
            "{table}"
        );
        for row in table["functions"].as_array().unwrap().iter().rev().take(3) {
            assert!(row["symbol"].as_str().unwrap().starts_with("kernel_"));
            assert!(
                ratio(&row["executed_ratio"])
                    .iter()
                    .all(|&ratio| ratio <= 1.0),
                "{row}"
            );
        }
    }
}

#[test]
fn a_baseline_names_what_got_slower() {
    let (cheap, dear) = (small_set("cheap"), small_set("slow"));
    let saved = cheap.path().join("costs.json");
    let bench = |options: &[&str], set: &tempfile::TempDir| {
        let mut command = gfxlibs("bench --clang clang-22 --libs");
        command.arg(set.path());
        for option in options {
            command.arg(option).arg(&saved);
        }
        command
    };
    bench(&["--save"], &cheap).exits(0);
    let before = fs::read(&saved).unwrap();
    assert!(
        bench(&["--baseline"], &cheap)
            .exits(0)
            .stdout
            .contains("Nothing is slower")
    );

    let report = bench(&["--baseline", "--save"], &dear).exits(1).stable();
    assert_snapshot!(report[report.find("Slower").unwrap()..]);
    assert_eq!(fs::read(&saved).unwrap(), before);

    let narrowed = bench(&["--baseline"], &dear)
        .args(["square_f32", "--target", "gfx942", "--json"])
        .exits(1)
        .json();
    let first = json!({"target": "gfx942", "symbol": "__ocml_square_f32", "figure": "typical", "before": 1.0, "after": 2.0});
    assert_eq!(narrowed["regressions"][0], first);
    assert_eq!(narrowed["regressions"].as_array().unwrap().len(), 4);

    bench(&["--baseline"], &cheap)
        .args(["--flag", "-ffast-math"])
        .exits(2)
        .complains("saved with the flags []");
    bench(&["--baseline"], &cheap)
        .args(["--target", "gfx700"])
        .exits(2)
        .complains("none of these functions on gfx700");
    for (text, message) in [
        ("{\"version\": 3}", "format version 3"),
        ("{\"version\": 1", "is not a baseline"),
    ] {
        fs::write(&saved, text).unwrap();
        bench(&["--baseline"], &cheap).exits(2).complains(message);
    }
}

#[test]
fn a_baseline_of_format_version_1_still_gates() {
    let mut command = gfxlibs("bench --baseline tests/data/baseline-v1.json --json --libs");
    let set = small_set("slow");
    let report = command.arg(set.path()).exits(1).json();
    assert_eq!(report["regressions"][0]["symbol"], "__ocml_square_f32");
    assert_eq!(report["regressions"][0]["before"], 1.0);
}

/// f64 on gfx1100 and loads are dearer in the present model, and that alone is no regression.
#[test]
fn a_baseline_is_compared_under_its_own_model() {
    let dir = tempfile::tempdir().unwrap();
    let saved = dir.path().join("costs.json");
    let bench = |line: &str| {
        let mut command = gfxlibs(&format!(
            "bench j0_f64 --target gfx1100 --clang clang-22 --json {line}"
        ));
        command.arg(&saved).arg("--libs").arg(dependency("amd"));
        command
    };
    let typical = |report: &Value| {
        report["targets"][0]["functions"][0]["executed"]["typical"]
            .as_f64()
            .unwrap()
    };
    let present = bench("--save").exits(0).json();
    // The figures of AMD's routine under the first model.
    fs::copy("tests/data/baseline-v1-amd.json", &saved).unwrap();
    let earlier = bench("--baseline").exits(0).json();
    assert_eq!([&present["model"], &earlier["model"]], [2, 1]);
    assert!(typical(&present) > 1.8 * typical(&earlier));
    assert_eq!(typical(&earlier).round(), 475.0);
}

#[test]
fn an_unrolled_kernel_has_registers_and_occupancy() {
    let mut command = gfxlibs(
        "bench unrolled_exp10_f64 exp10_f64 --target gfx942 --clang clang-22 --json --libs",
    );
    let report = command.arg(dependency("amd")).exits(0).json();
    let [once, unrolled] = [0, 1].map(|index| &report["targets"][0]["functions"][index]);
    assert_eq!(unrolled["symbol"], "unrolled_exp10_f64");
    assert!(unrolled["cost"]["occupancy"].is_u64() && once["executed"]["narrow"].is_f64());
    // The 16 calls share the moves of their constants.
    let [once, unrolled] = [0, 1].map(|index| costs(&report)[index]);
    assert!((8 * once..=16 * once).contains(&unrolled));
}

#[test]
fn bad_input_is_refused_with_its_fix() {
    let set = small_set("cheap");
    for (line, message) in [
        ("square cube", "no export matches `cube`"),
        ("--flag -fno-such-flag", "unknown argument"),
        (
            "--target gfx803",
            "cannot find ROCm device library for gfx803",
        ),
        (
            "--against absent",
            "cannot open the library directory absent",
        ),
        ("--baseline absent", "cannot read the baseline absent"),
        ("--baseline /dev/zero", "over the limit of 64 MiB"),
        ("--save absent/costs.json", "cannot write absent/costs.json"),
        ("--save tests", "cannot write tests: it names a directory"),
        (
            "--save absent/",
            "cannot write absent/: it names a directory",
        ),
        ("--clang absent", "there is no program `absent`"),
    ] {
        gfxlibs(&format!("bench {line} --libs"))
            .arg(set.path())
            .exits(2)
            .complains(message);
    }
}

#[test]
fn unrolled_remainders_take_fewer_registers_than_amds() {
    let line = "bench unrolled_remainder_f32 unrolled_remainder_f64 --clang clang-22 --target gfx942,gfx1100 --json --against";
    let report = gfxlibs(line).arg(dependency("amd")).exits(0).json();
    let tables = report["targets"].as_array().unwrap().iter();
    let rows = Vec::from_iter(tables.flat_map(|it| it["functions"].as_array().unwrap()));
    assert_eq!(rows.len(), 4);
    for row in rows {
        let [ours, amds] = ["cost", "against"].map(|set| row[set]["vgprs"].as_u64().unwrap());
        assert!(ours < amds && row["cost"]["scratch_bytes"] == 0, "{row}");
    }
}
