//! The inputs and the launches of the kernels in `math.hip`. Saved baselines depend on them.

use abi::Range;
use emu::{Argument, Fault, Kernel, Launch, Program, Statistics};
use harness::program;
use numerics::format::Format::{self, F32, F64};

use super::source::Source;
use crate::Executed;
use crate::inputs::{self, CASES};

pub(super) const SOURCE: Source = Source {
    text: include_str!("math.hip"),
    names: || WORKLOADS.iter().map(|workload| workload.name).collect(),
    execute: |program, kernel, name, model| {
        let statistics = run(program, kernel, name)?.statistics;
        let cycles = statistics.cycles.under(model) as f64 / statistics.waves as f64;
        Ok(Executed {
            typical: cycles,
            diverging: cycles,
            narrow: None,
        })
    },
};

const GROUP_SIZE: u32 = 256;
const SOFTMAX_WIDTH: usize = 16;
const LATITUDE: Range = (-60.0, 70.0);
const LONGITUDE: Range = (-180.0, 180.0);

struct Workload {
    name: &'static str,
    format: Format,
    /// The range of each array that it reads.
    inputs: &'static [Range],
    /// The number of arrays that it writes.
    outputs: usize,
    /// The arguments after the number of work-items.
    integers: &'static [usize],
}

#[rustfmt::skip]
const WORKLOADS: [Workload; 7] = [
    Workload { name: "kernel_black_scholes", format: F32, inputs: &[(50.0, 150.0), (50.0, 150.0), (0.1, 3.0), (0.0, 0.08), (0.1, 0.6)], outputs: 2, integers: &[] },
    Workload { name: "kernel_box_muller", format: F32, inputs: &[(1e-7, 1.0), (0.0, 1.0)], outputs: 2, integers: &[] },
    Workload { name: "kernel_gamma_likelihood", format: F64, inputs: &[(0.01, 20.0), (0.5, 20.0), (0.1, 5.0)], outputs: 1, integers: &[] },
    Workload { name: "kernel_gelu", format: F32, inputs: &[(-4.0, 4.0)], outputs: 1, integers: &[] },
    Workload { name: "kernel_haversine", format: F64, inputs: &[LATITUDE, LONGITUDE, LATITUDE, LONGITUDE], outputs: 1, integers: &[] },
    Workload { name: "kernel_softmax", format: F64, inputs: &[(-10.0, 10.0); SOFTMAX_WIDTH], outputs: SOFTMAX_WIDTH, integers: &[SOFTMAX_WIDTH] },
    Workload { name: "kernel_tone_curve", format: F32, inputs: &[(0.0, 8.0); 3], outputs: 3, integers: &[] },
];

pub(super) struct Run {
    pub statistics: Statistics,
    /// NaN where the kernel wrote nothing.
    pub outputs: Vec<f64>,
}

pub(super) fn run(program: &Program, kernel: &Kernel, name: &str) -> Result<Run, Fault> {
    let workload = WORKLOADS.iter().find(|workload| workload.name == name);
    let workload = workload.expect("the names come from the workloads");
    let (format, size) = (workload.format, workload.format.bits() as usize / 8);
    let mut device = program::device(program);
    let mut allocate = |numbers: Vec<u64>| {
        let bytes = |bits: u64| bits.to_le_bytes().into_iter().take(size);
        device.allocate(&numbers.into_iter().flat_map(bytes).collect::<Vec<_>>())
    };
    let input = allocate(inputs::arrays(format, workload.inputs));
    let output = allocate(vec![format.encode(f64::NAN); workload.outputs * CASES]);

    let integer = |&value: &usize| Argument::Value((value as u32).to_le_bytes().into());
    let integers = [CASES].iter().chain(workload.integers).map(integer);
    let buffers = [input, output].map(Argument::Buffer);
    let arguments = buffers.into_iter().chain(integers).collect();
    let statistics = device.launch(&Launch::new(kernel, CASES as u32, GROUP_SIZE, arguments))?;

    let number = |bytes: &[u8]| {
        let mut bits = [0; 8];
        bits[..size].copy_from_slice(bytes);
        format.decode(u64::from_le_bytes(bits))
    };
    Ok(Run {
        statistics,
        outputs: device.buffer(output).chunks(size).map(number).collect(),
    })
}
