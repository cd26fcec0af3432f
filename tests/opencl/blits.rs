//! Fills of images, and copies between arrays of rows. `make comgr` has the runtime ask for the same.

use emu::Launch;
use emu::image::Description;

use crate::support::kernels::{Setting, in_each};

/// HSA's numbers.
const ROWS: u32 = 3;
const RGBA: u32 = 8;
const UNORM_8: u32 = 2;
const SIGNED_8: u32 = 8;
const UNSIGNED_8: u32 = 11;

#[test]
fn a_fill_and_a_copy_reach_just_their_texels() {
    in_each(
        ["gfx906", "gfx1100"].map(Setting::new).into(),
        "opencl/blits.cl",
        |compiled| {
            let (processor, mut device) = (compiled.setting.target.processor, compiled.device());
            for (kind, channel_type, texel) in [
                (0, UNORM_8, 0xff3300ffu32),
                (1, SIGNED_8, 0x04fd02ff),
                (2, UNSIGNED_8, 0xc8030201),
            ] {
                let shape = Description {
                    geometry: ROWS,
                    channel_type,
                    channel_order: RGBA,
                    width: 7,
                    array_size: 5,
                    ..Description::default()
                };
                let layout = shape.layout(processor).unwrap();
                let data = [(); 2].map(|()| device.allocate(&vec![0; layout.size as usize]));
                let images = data.map(|address| {
                    device.allocate(
                        shape
                            .record(processor, address)
                            .unwrap()
                            .map(u32::to_le_bytes)
                            .as_flattened(),
                    )
                });
                let kind = device.allocate_words(&[kind]);
                for (kernel, arguments) in [("fill", [images[0], kind]), ("copy", images)] {
                    let launch = compiled.launch(kernel, 1, 1, &arguments);
                    compiled.run(
                        &mut device,
                        &Launch {
                            grid: [8, 8, 4],
                            group: [8, 8, 4],
                            dimensions: 3,
                            ..launch
                        },
                    );
                }
                for (x, y) in (0..7).flat_map(|x| (0..5).map(move |y| (x, y))) {
                    let seen = &device.buffer(data[1] + layout.offset([x, y, 0]))[..4];
                    let expected = if y == 1 && (3..6).contains(&x) {
                        texel
                    } else {
                        0
                    };
                    assert_eq!(
                        seen,
                        expected.to_le_bytes(),
                        "{:?} {x} {y}",
                        compiled.setting
                    );
                }
            }
        },
    );
}
