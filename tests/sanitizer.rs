//! Kernels that are compiled with `-fsanitize=address`, in the emulator.

mod support;

use emu::{Fault, Launch};
use support::kernels::{Compiled, Setting, in_each};
use support::{Run, built_set, dependency, gfxlibs, is_long};

const SOURCE: &str = "ockl/sanitized.hip";

/// What `kernel` leaves in the first of a buffer's 5 words of 64 bits.
fn run(compiled: &Compiled, kernel: &str, items: u32, n: i64) -> Result<u64, Fault> {
    let mut device = compiled.device();
    let buffer = device.allocate(&[0; 40]);
    let launch: Launch = compiled.launch(kernel, items as usize, items, &[buffer, n as u64]);
    device.launch(&launch).map(|_| device.words(buffer)[0])
}

fn judge(compiled: &Compiled) {
    let setting = &compiled.setting;
    let mut cases = vec![
        (
            "global_buffer",
            9,
            10,
            "heap-buffer-overflow: a write of size 4",
        ),
        (
            "global_buffer",
            0,
            -1,
            "heap-buffer-overflow: a write of size 4",
        ),
        (
            "device_variable",
            9,
            10,
            "global-buffer-overflow: a read of size 4",
        ),
        (
            "heap_block",
            9,
            10,
            "heap-buffer-overflow: a write of size 1",
        ),
        (
            "heap_block",
            0,
            -1,
            "heap-buffer-overflow: a write of size 1",
        ),
        ("after_free", 0, 1, "heap-use-after-free: a read of size 4"),
        ("frees", 0, 1, "heap-use-after-free: a write of size 1"),
        ("copies", 39, 40, "heap-buffer-overflow: a read of size 40"),
        (
            "copies",
            -40,
            -41,
            "heap-buffer-overflow: a write of size 41",
        ),
    ];
    // The middle of a block, a buffer of the host's, a variable and private memory.
    cases.extend((2..6).map(|n| ("frees", 0, n, "unknown-crash: a write of size 1")));
    if setting.clang == "clang-22" {
        cases.push(("local_array", 9, 10, "use-after-poison: a write of size 4"));
    }
    for (kernel, sound, unsound, report) in cases {
        let outcome = run(compiled, kernel, 1, sound);
        assert!(outcome.is_ok(), "{setting:?} {kernel}: {outcome:?}");
        let fault = run(compiled, kernel, 1, unsound).unwrap_err().to_string();
        assert!(
            fault.starts_with(&format!("AddressSanitizer: {report} at 0x")),
            "{setting:?} {kernel}: {fault}"
        );
    }
    assert_eq!(run(compiled, "copies", 1, 39), Ok(7), "{setting:?}");
    assert_eq!(run(compiled, "local_array", 96, 2), Ok(99), "{setting:?}");
    assert_eq!(
        run(compiled, "churn", 96, 24),
        Ok(1 << 32 | (96 * 24 * 2)),
        "{setting:?}"
    );
}

#[test]
fn each_bad_access_is_reported_and_its_sound_twin_is_not() {
    let out_of_line = ["-mllvm", "-asan-instrumentation-with-call-threshold=0"];
    let mut settings = vec![
        Setting::new("gfx90a:xnack+").with_clang_19(),
        Setting::new("gfx942:xnack+"),
    ];
    if is_long() {
        settings.extend([
            Setting::new("gfx900:xnack+").with("-O0"),
            Setting::new("gfx942:xnack+").with_clang_19().with("-O0"),
            Setting::new("gfx1010:xnack+").with("-O1"),
            out_of_line
                .into_iter()
                .fold(Setting::new("gfx950:xnack+"), Setting::with),
        ]);
    }
    in_each(
        settings
            .into_iter()
            .map(|it| it.with("-fsanitize=address"))
            .collect(),
        SOURCE,
        judge,
    );
}

#[test]
fn run_names_the_line_and_the_work_item() {
    let source = include_str!("kernels/ockl/sanitized.hip");
    let line = source
        .lines()
        .position(|it| it.ends_with("the overrun"))
        .unwrap()
        + 1;
    let mut run = gfxlibs(
        "run tests/kernels/ockl/sanitized.hip --kernel global_buffer --target gfx90a:xnack+ i32[10] i64:10",
    );
    run.args([
        "--flag=-fsanitize=address",
        "--flag=-gline-tables-only",
        "--libs",
    ])
    .arg(built_set());
    let outcome = run
        .arg(format!(
            "--flag=--rocm-path={}",
            dependency("hip").display()
        ))
        .exits(1);
    outcome.complains("error: AddressSanitizer: heap-buffer-overflow: a write of size 4 at 0x");
    outcome.complains("in work-item 0 of work-group [0, 0, 0]\n  at ");
    outcome.complains(&format!("sanitized.hip:{line}\n"));
}
