//! The `lab` command, as a maintainer uses it.

mod common;

use common::{lab_in, set_of};
use lab::results::{Digests, Store};
use model::Library;

const ROUTINES: &str = "
define float @__ocml_fabs_f32(float %x) { %r = call float @llvm.fabs.f32(float %x) ret float %r }
define float @__ocml_exp2_f32(float %x) { %r = call float @llvm.exp2.f32(float %x) ret float %r }
define float @__ocml_floor_f32(float %x) { ret float %x }";

#[test]
fn accuracy_fails_only_on_a_miss() {
    let set = set_of(ROUTINES);
    let [out, _] = lab_in(set.path(), "accuracy --libs . --samples 1000 fabs exp*", 0);
    assert!(out.contains("2 of 2 meet"), "{out}");
    let [out, _] = lab_in(set.path(), "accuracy --libs . --samples 1000", 1);
    assert!(out.contains("MISS") && out.contains("2 of 3 meet"), "{out}");
}

#[test]
fn eval_shows_both_edges_of_the_envelope() {
    let [out, _] = lab_in(set_of(ROUTINES).path(), "eval --libs . exp2_f32 -0.5", 0);
    assert!(
        out.contains("0x1.6a09e6p-1") && out.contains("0x1.6a09e8p-1"),
        "{out}"
    );
}

/// With `--nocapture`, this also prints which results are stale.
#[test]
fn the_manual_shows_the_results_and_marks_those_that_are_stale() {
    print!("{}", common::lab("render --check", 0));
}

#[test]
fn a_result_goes_stale_when_its_own_routine_changes() {
    let digests = |ir: &str| Digests::of(&Library::open(set_of(ir).path()).unwrap()).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "{\"version\":1}\n").unwrap();
    let mut store = Store::read(file.path(), digests(ROUTINES)).unwrap();
    store
        .record(["__ocml_exp2_f32", "__ocml_fabs_f32"].map(|it| (it.to_owned(), 1.5)))
        .unwrap();
    assert_eq!(store.stale(), ["__ocml_floor_f32"]);
    let changed = digests(&ROUTINES.replace("llvm.exp2", "llvm.exp"));
    let store = Store::<f64>::read(file.path(), changed).unwrap();
    assert_eq!(store.stale(), ["__ocml_exp2_f32", "__ocml_floor_f32"]);
}

#[test]
fn plot_writes_svg() {
    let set = set_of(ROUTINES);
    lab_in(set.path(), "plot exp2_f32 --libs . --range -1 1", 0);
    let svg = std::fs::read_to_string(set.path().join("exp2_f32.svg")).unwrap();
    assert!(svg.starts_with("<svg") && svg.matches("<circle").count() > 1000);
}

#[test]
fn bad_input_gets_its_cause() {
    let set = set_of(ROUTINES);
    std::fs::create_dir(set.path().join("junk")).unwrap();
    std::fs::write(set.path().join("junk/ocml.bc"), "junk").unwrap();
    for (arguments, cause) in [
        ("accuracy --libs nowhere", "cannot open"),
        ("accuracy --libs junk", "is not bitcode"),
        ("accuracy --libs . sine", "no export matches"),
        ("accuracy --libs . --target gfx9000", "gfx9000"),
        ("accuracy --libs . --mode quick", "the modes are"),
        ("eval --libs . exp2_f32 1 2", "not 2"),
        ("eval --libs . exp2_f32 one", "`one` is not a number"),
        ("eval --libs . exp_f32 1", "does not define"),
        ("plot exp2_f32 --libs . --range 1 1", "the range is empty"),
        ("render", ".jsonl; restore it from git"),
    ] {
        let [_, error] = lab_in(set.path(), arguments, 2);
        assert!(error.contains(cause), "{arguments}: {error}");
    }
}
