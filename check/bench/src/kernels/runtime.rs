//! The launches of the kernels in `runtime.hip`: printf, the heap, and an assert that holds.

use emu::{Argument, Fault, Kernel, Launch, Model, Program};
use harness::program;

use super::source::Source;
use crate::Executed;
use crate::inputs::{self, Spread};

pub(super) const SOURCE: Source = Source {
    text: include_str!("runtime.hip"),
    names: || vec!["kernel_assert", "kernel_malloc", "kernel_printf"],
    execute: |program, kernel, _, model| {
        Ok(Executed {
            typical: cycles(program, kernel, Spread::Typical, model)?,
            diverging: cycles(program, kernel, Spread::Diverging, model)?,
            narrow: None,
        })
    },
};

const POOL_BYTES: usize = 8 << 20;

/// The mean cycles of a wave that has the device to itself, and a host that answers at once. Every
/// wave has run once before, so that the heap has grown.
fn cycles(program: &Program, kernel: &Kernel, spread: Spread, model: Model) -> Result<f64, Fault> {
    let mut device = program::device(program);
    device.host_settings().is_prompt = true;
    if let Some(set_up) = program.kernel("set_up") {
        let arguments =
            [device.heap(), device.allocate(&vec![0; POOL_BYTES])].map(Argument::Buffer);
        device.launch(&Launch::new(set_up, 256, 256, arguments.into()))?;
    }
    let (sizes, lanes) = (inputs::sizes(spread), kernel.wave_size);
    let mut pass = || -> Result<u64, Fault> {
        let wave = |sizes: &[u32]| {
            let mut bytes: Vec<u8> = sizes.iter().flat_map(|size| size.to_le_bytes()).collect();
            bytes.resize(2 * 64 * size_of::<u32>(), 0);
            let values = Argument::Buffer(device.allocate(&bytes));
            Ok(device
                .launch(&Launch::new(kernel, lanes, lanes, vec![values]))?
                .cycles
                .under(model))
        };
        sizes.chunks(lanes as usize).map(wave).sum()
    };
    pass()?;
    Ok(pass()? as f64 * f64::from(lanes) / sizes.len() as f64)
}
