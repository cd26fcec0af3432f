//! Real HIP programs, with HIP's own headers.

use std::process::Command;

use emu::{Cause, Kernel};
use rayon::prelude::*;

use crate::support::kernels::{Compiled, Setting, in_each};
use crate::support::{Run, built_set, dependency, gfxlibs};

#[test]
fn an_everyday_program_becomes_a_code_object() {
    let headers = [
        ("clang-19", "hip", "-DNOHALF"),
        ("clang-22", "hip", "-DNOHALF"),
        ("clang-19", "hip_5", "-UNOHALF"),
    ];
    let settings = headers.into_iter().flat_map(|headers| {
        ["-O0", "-O3"]
            .into_iter()
            .flat_map(move |level| (4..=6).map(move |version| (headers, level, version)))
    });
    let targets = ["gfx90a", "gfx1100", "gfx803", "gfx1030", "gfx906"]
        .into_iter()
        .cycle();
    let jobs: Vec<_> = settings.zip(targets).collect();
    jobs.into_par_iter()
        .for_each(|(((clang, root, half), level, version), target)| {
            let dir = tempfile::tempdir().unwrap();
            let setting = Setting::new(target);
            let libraries = setting
                .compiler()
                .libraries
                .dir(setting.target.processor)
                .unwrap();
            let mut command = Command::new(clang);
            command.args([
                level,
                half,
                "--cuda-device-only",
                "--no-gpu-bundle-output",
                "-Xoffload-linker",
                "--no-undefined",
            ]);
            command
                .arg(format!("--offload-arch={target}"))
                .arg(format!("-mcode-object-version={version}"));
            command
                .arg(format!("--rocm-path={}", dependency(root).display()))
                .arg(format!("--rocm-device-lib-path={}", libraries.display()));
            command.args((root == "hip_5").then_some("-DCG"));
            command.arg(concat!(
                env!("CARGO_MANIFEST_DIR"),
                "/tests/data/everyday.hip"
            ));
            command
                .arg("-o")
                .arg(dir.path().join("everyday.co"))
                .exits(0);
            assert!(
                std::fs::read(dir.path().join("everyday.co"))
                    .unwrap()
                    .starts_with(b"\x7fELF")
            );
        });
}

fn kernel<'a>(compiled: &'a Compiled, name: &str) -> &'a Kernel {
    compiled.program.kernel(name).unwrap()
}

#[test]
fn kernels_pay_only_for_what_they_use() {
    let amds = Setting::new("gfx942").with_amds().compile("ockl/plain.hip");
    let settings = vec![
        Setting::new("gfx942"),
        Setting::new("gfx942")
            .with_clang_19()
            .with("-mcode-object-version=4"),
    ];
    in_each(settings, "ockl/plain.hip", |ours| {
        let services = |name| {
            let kinds = kernel(ours, name)
                .hidden
                .iter()
                .map(|parameter| parameter.kind.as_str());
            let is_service = |kind: &&str| {
                ["hostcall", "heap", "multigrid", "printf"]
                    .iter()
                    .any(|word| kind.contains(word))
            };
            kinds.filter(is_service).collect::<Vec<_>>()
        };
        assert_eq!(services("math"), [""; 0]);
        assert_eq!(services("greet"), ["hidden_hostcall_buffer"]);
        let (copy, theirs) = (kernel(ours, "copy"), kernel(&amds, "copy"));
        assert!(
            copy.vgprs < theirs.vgprs && copy.scratch_bytes == 0,
            "{copy:?} beside {theirs:?}"
        );
        let (votes, theirs) = (kernel(ours, "votes"), kernel(&amds, "votes"));
        // Registers are granted in eights.
        assert!(
            votes.vgprs <= theirs.vgprs.next_multiple_of(8),
            "{votes:?} beside {theirs:?}"
        );
    });
}

#[test]
fn printf_and_assert_reach_the_host_with_either_library() {
    let ours = [
        Setting::new("gfx1201"),
        // From version 5 on, the backend reads gfx8's apertures through a null pointer at -O0.
        Setting::new("gfx803")
            .with("-O0")
            .with("-mcode-object-version=4"),
        Setting::new("gfx90a").with("-mprintf-kind=buffered"),
    ];
    let settings = [
        &ours[..],
        &[ours[0].clone().with_amds(), ours[2].clone().with_amds()],
    ]
    .concat();
    in_each(settings, "ockl/plain.hip", |compiled| {
        let mut device = compiled.device();
        let [name, floats, count] =
            [&b"seventy\0"[..], &[0; 400], &[99, 0, 0, 0]].map(|bytes| device.allocate(bytes));
        compiled.run(&mut device, &compiled.launch("greet", 100, 100, &[name]));
        assert_eq!(
            device.host_log().stdout,
            "seventy is  1.50, -7%\n",
            "{:?}",
            compiled.setting
        );

        compiled.run(
            &mut device,
            &compiled.launch("copy", 99, 33, &[floats, floats, count]),
        );
        let fault = device
            .launch(&compiled.launch("copy", 100, 50, &[floats, floats, count]))
            .unwrap_err();
        let message = "plain.hip:13: void copy(const float *, float *, const int *): Device-side assertion `i < *count' failed.\n";
        assert_eq!(
            fault.cause(),
            Some(&Cause::Trap),
            "{:?} {fault}",
            compiled.setting
        );
        assert!(
            device.host_log().stderr.ends_with(message.as_bytes()),
            "{:?}",
            device.host_log()
        );
    });
}

#[test]
fn run_prints_the_output_and_the_failed_assert() {
    let run = |arguments: &str| {
        let mut command = gfxlibs(&format!(
            "run tests/kernels/ockl/plain.hip --target gfx1100 --group 4 --kernel {arguments}"
        ));
        command.arg(format!(
            "--flag=--rocm-path={}",
            dependency("hip").display()
        ));
        command.arg("--libs").arg(built_set());
        command
    };
    assert!(
        run("greet u8[8]:104,105,0")
            .exits(0)
            .stdout
            .starts_with("hi is  1.50, -7%\nname = 104")
    );
    run("copy f32[4] f32[4] i32[1]:3")
        .exits(1)
        .complains("assertion `i < *count' failed.\nerror: the kernel trapped");
}
