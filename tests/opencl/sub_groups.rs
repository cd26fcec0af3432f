//! The sub-group extensions, in whole and partial waves, with any lanes active.

use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

use crate::declarations::SUB_GROUP_EXTENSIONS;
use crate::support::is_long;
use crate::support::kernels::{Setting, in_each};

#[test]
fn each_function_gives_what_its_definition_does() {
    let settings = match is_long() {
        true => Setting::all()
            .into_iter()
            .map(|it| it.with("-DEVERY_TYPE"))
            .collect(),
        false => vec![
            Setting::new("gfx90a").with_clang_19(),
            Setting::new("gfx1100").with("-mwavefrontsize64"),
        ],
    };
    let enabled = |setting: Setting| {
        let macros = SUB_GROUP_EXTENSIONS.map(|name| format!("-Dcl_khr_subgroup_{name}"));
        macros
            .iter()
            .fold(setting.with("-cl-std=CL2.0"), |setting, flag| {
                setting.with(flag)
            })
    };
    in_each(
        settings.into_iter().map(enabled).collect(),
        "opencl/sub_groups.cl",
        |compiled| {
            let mut random = SmallRng::seed_from_u64(15);
            for kernel in compiled.program.kernels() {
                // Each size of cluster, with every lane and with some. The last wave of a group of 100 is partial.
                for (round, cluster_bits) in (0..7).chain(0..7).enumerate() {
                    let mask = match round {
                        ..7 => u64::MAX,
                        7 => 1 << 17 | 1 << 40,
                        _ => random.random(),
                    };
                    let items = if round == 9 { 20 } else { 100 };
                    let mut device = compiled.device();
                    let words: Vec<u64> = (0..items).map(|_| random.random()).collect();
                    let buffers = [&words[..], &[mask, cluster_bits], &[0]]
                        .map(|words| device.allocate_words(words));
                    compiled.run(
                        &mut device,
                        &compiled.launch(&kernel.name, items, items as u32, &buffers),
                    );
                    let setting = &compiled.setting;
                    assert_eq!(
                        device.words(buffers[2]),
                        [0],
                        "{setting:?} {} {mask:#x} {cluster_bits}",
                        kernel.name
                    );
                }
            }
        },
    );
}
