//! The examples for other compilers than clang's HIP and OpenCL, by the commands in their comments.

mod support;

use std::fs;

use support::examples::{commands, set_up, shell};
use support::prefix::Prefix;
use support::{Run, built_set, dependency, gfxlibs};

/// Requires that the last buffer of the kernel in `file` ends as `expected`, to a relative `tolerance`.
#[track_caller]
fn assert_gives(
    prefix: &Prefix,
    file: &str,
    arguments: &str,
    expected: impl Fn(f64) -> f64,
    tolerance: f64,
) {
    let mut run = gfxlibs("run --libs");
    let printed = run
        .arg(built_set())
        .arg(prefix.parent().join(file))
        .args(arguments.split(' '))
        .exits(0)
        .stdout;
    let numbers: Vec<f64> = printed
        .lines()
        .last()
        .unwrap()
        .split(' ')
        .skip(2)
        .map(|it| it.parse().unwrap())
        .collect();
    assert!(numbers.len() >= 4, "{printed}");
    for (x, got) in (1..).map(f64::from).zip(numbers) {
        assert!(
            (got / expected(x) - 1.0).abs() <= tolerance,
            "{x}: {printed}"
        );
    }
}

#[test]
#[ignore = "`make consumers` runs it"]
fn iree_compiles_with_our_libraries_alone() {
    let (prefix, tools) = (
        set_up("iree"),
        dependency("iree").join("iree/compiler/_mlir_libs"),
    );
    assert!(!tools.join("iree_platform_libs/rocm/ocml.bc").exists());
    shell(&prefix, &commands(&prefix, "angle.mlir"), &[&tools]).exits(0);
    let (object, arguments) = (
        "module_angle_dispatch_0_rocm_hsaco_fb.hsaco",
        "--grid 64 f32[64]:1 f32[64]:1.. f32[64]",
    );
    assert_gives(&prefix, object, arguments, |x| 1f64.atan2(x), 3e-7);
}

#[test]
#[ignore = "`make consumers` runs it"]
fn mlir_links_from_rocm_path() {
    let prefix = set_up("mlir");
    shell(&prefix, &commands(&prefix, "sine.mlir"), &[]).exits(0);
    let module = fs::read_to_string(prefix.parent().join("binary.mlir")).unwrap();
    let (_, literal) = module.split_once("bin = \"").unwrap();
    let mut rest = literal.split_once('"').unwrap().0.as_bytes();
    let bytes = std::iter::from_fn(|| {
        let (byte, length) = match rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', digits @ ..] => (
                u8::from_str_radix(str::from_utf8(&digits[..2]).unwrap(), 16).unwrap(),
                3,
            ),
            _ => (*rest.first()?, 1),
        };
        rest = &rest[length..];
        Some(byte)
    });
    fs::write(prefix.parent().join("sine.co"), Vec::from_iter(bytes)).unwrap();
    assert_gives(&prefix, "sine.co", "--grid 64 f64[64]:1..", f64::sin, 5e-16);
}

/// Debian has no device runtime of OpenMP, so the loop is compiled and not run.
#[test]
#[ignore = "`make consumers` runs it"]
fn openmp_takes_its_math_from_our_set() {
    let prefix = set_up("openmp");
    let script = commands(&prefix, "bessel.c");
    shell(&prefix, &script, &[]).exits(0);
    let code = fs::read_to_string(prefix.parent().join("bessel.s")).unwrap();
    let mut declarations = code.lines().filter(|line| line.starts_with("declare"));
    assert!(
        code.contains("__omp_offloading") && code.matches("fma").count() > 20,
        "{code}"
    );
    assert!(
        !declarations.any(|line| line.contains("__ocml") || line.contains("@j0")),
        "{code}"
    );
    fs::remove_file(prefix.dir().join("ocml.bc")).unwrap();
    shell(&prefix, &script, &[])
        .exits(1)
        .complains("ROCm device library");
}

#[test]
#[ignore = "`make consumers` runs it"]
fn rust_links_the_files_that_its_build_script_names() {
    let prefix = set_up("rust");
    let mut cargo = shell(&prefix, &commands(&prefix, "src/lib.rs"), &[]);
    cargo.env_remove("CARGO_TARGET_DIR").exits(0);
    let factorial = |x: f64| (1..x as u32).map(f64::from).product();
    assert_gives(
        &prefix,
        "target/amdgcn-amd-amdhsa/release/gamma.elf",
        "--grid 8 f64[8]:1..",
        factorial,
        1e-15,
    );
}
