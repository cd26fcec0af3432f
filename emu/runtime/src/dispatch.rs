//! What the runtime sets up for a launch: the kernel's arguments and the dispatch packet, as LLVM's
//! AMDGPUUsage describes them.

use emu_core::memory::{GlobalBarrier, Memory, PRIVATE_APERTURE, SHARED_APERTURE};
use targets::{Feature, Processor};

use crate::host::{DeviceQueue, Host};
use crate::launch::{Argument, Cooperation, Launch};
use crate::program::{Parameter, Program};
use crate::start::{Grid, RESIDENT_WAVES, check_lds, check_shape};

/// What each lane gets beyond its fixed frame, where the kernel's stack is dynamic.
const DYNAMIC_STACK_BYTES: u32 = 16 << 10;

pub(crate) const PACKET_BYTES: u64 = 64;

pub(crate) struct Dispatch<'a> {
    launch: &'a Launch<'a>,
    pub grid: Grid<'a>,
    /// The record of a cooperative launch, or 0.
    cooperation: u64,
    /// The default queue of a kernel that enqueues others.
    device_queue: Option<DeviceQueue>,
}

impl<'a> Dispatch<'a> {
    /// Fails with what is wrong with `launch`.
    pub fn new(
        launch: &'a Launch,
        program: &Program,
        device_queue: Option<DeviceQueue>,
        memory: &mut Memory,
        host: &mut Host,
    ) -> Result<Self, String> {
        let (kernel, processor) = (launch.kernel, program.processor);
        check_launch(launch)?;
        // Scalar loads of the last arguments are widened.
        let mut arguments = vec![0; (kernel.argument_bytes as usize).next_multiple_of(64) + 64];
        let lds_bytes = check_lds(write_explicit(launch, &mut arguments)?, processor)?;
        let stack = u32::from(kernel.descriptor.has_dynamic_stack()) * DYNAMIC_STACK_BYTES;
        let mut dispatch = Self {
            launch,
            device_queue,
            cooperation: cooperate(launch, processor, memory)?,
            grid: Grid {
                processor,
                kernel,
                size: launch.grid,
                group: launch.group,
                lds_bytes,
                scratch_bytes: (kernel.scratch_bytes + stack).next_multiple_of(16),
                arguments: 0,
                packet: 0,
                queue: memory.allocate(hardware_queue(), false),
                id: 0,
                seed: launch.seed,
                bias: launch.bias,
                step_limit: launch.step_limit,
                time: 0,
            },
        };
        for parameter in &kernel.hidden {
            put(
                &mut arguments,
                parameter.offset,
                parameter.size,
                dispatch.hidden(parameter, memory, host)?,
            );
        }
        dispatch.grid.arguments = memory.allocate(arguments, false);
        dispatch.grid.packet = memory.allocate(dispatch.packet(program), false);
        Ok(dispatch)
    }

    pub fn release(self, memory: &mut Memory) {
        for address in [
            self.grid.arguments,
            self.grid.packet,
            self.grid.queue,
            self.cooperation,
        ] {
            memory.free(address);
        }
    }

    fn hidden(
        &self,
        parameter: &Parameter,
        memory: &mut Memory,
        host: &mut Host,
    ) -> Result<u64, String> {
        let Launch {
            grid,
            group,
            offset,
            ..
        } = self.launch;
        let name = parameter.kind.trim_start_matches("hidden_");
        let along = |(axis, suffix)| Some((name.strip_suffix(suffix)?, axis));
        let (name, axis) = ["_x", "_y", "_z"]
            .into_iter()
            .enumerate()
            .find_map(along)
            .unwrap_or((name, 0));
        Ok(match name {
            "block_count" => (grid[axis] / group[axis]).into(),
            "group_size" => group[axis].into(),
            "remainder" => (grid[axis] % group[axis]).into(),
            "global_offset" => offset[axis],
            "grid_dims" => self.launch.dimensions.into(),
            "dynamic_lds_size" => (self.grid.lds_bytes - self.launch.kernel.lds_bytes).into(),
            "private_base" => PRIVATE_APERTURE >> 32,
            "shared_base" => SHARED_APERTURE >> 32,
            "queue_ptr" => self.grid.queue,
            "hostcall_buffer" => host.hostcall_buffer(memory),
            "printf_buffer" => host.printf_buffer(memory),
            "heap_v1" => host.heap(memory),
            "multigrid_sync_arg" => self.cooperation,
            "default_queue" => self.device_queue.map_or(0, |queue| queue.header),
            "completion_action" => self.device_queue.map_or(0, |queue| queue.new_root(memory)),
            "none" => 0,
            _ => {
                return Err(format!(
                    "the emulator has no model of its {}",
                    parameter.kind
                ));
            }
        })
    }

    /// HSA's kernel dispatch packet.
    fn packet(&self, program: &Program) -> Vec<u8> {
        const KERNEL_DISPATCH: u64 = 2;
        let mut packet = vec![0; PACKET_BYTES as usize];
        put(&mut packet, 0, 2, KERNEL_DISPATCH);
        put(&mut packet, 2, 2, self.launch.dimensions.into());
        for axis in 0..3 {
            put(
                &mut packet,
                4 + 2 * axis,
                2,
                self.launch.group[axis as usize].into(),
            );
            put(
                &mut packet,
                12 + 4 * axis,
                4,
                self.launch.grid[axis as usize].into(),
            );
        }
        put(&mut packet, 24, 4, self.grid.scratch_bytes.into());
        put(&mut packet, 28, 4, self.grid.lds_bytes.into());
        put(&mut packet, 32, 8, program.address_of(self.launch.kernel));
        put(&mut packet, 40, 8, self.grid.arguments);
        packet
    }
}

fn check_launch(launch: &Launch) -> Result<(), String> {
    let kernel = launch.kernel;
    if let Some(required) = kernel.required_group_size.filter(|&it| it != launch.group) {
        return Err(format!("it requires work-groups of {required:?}"));
    }
    check_shape(kernel, launch.grid, launch.group, kernel.max_group_size)?;
    if launch.arguments.len() != kernel.parameters.len() {
        Err(format!(
            "it takes {} arguments, not {}",
            kernel.parameters.len(),
            launch.arguments.len()
        ))
    } else {
        Ok(())
    }
}

/// Writes the kernel's own arguments, and gives the size of the LDS with theirs laid out in it.
fn write_explicit(launch: &Launch, segment: &mut [u8]) -> Result<u64, String> {
    let mut lds_bytes = u64::from(launch.kernel.lds_bytes) + u64::from(launch.dynamic_lds);
    for ((parameter, argument), position) in launch
        .kernel
        .parameters
        .iter()
        .zip(&launch.arguments)
        .zip(1..)
    {
        let Parameter { offset, size, .. } = *parameter;
        match (parameter.kind.as_str(), argument) {
            ("dynamic_shared_pointer", &Argument::Local(bytes)) => {
                lds_bytes = lds_bytes.next_multiple_of(parameter.pointee_align.unwrap_or(1).into());
                put(segment, offset, size, lds_bytes);
                lds_bytes += u64::from(bytes);
            }
            (
                "global_buffer" | "pipe" | "image" | "sampler" | "queue" | "by_value",
                &Argument::Buffer(address),
            ) if size == 8 => {
                put(segment, offset, size, address);
            }
            ("by_value", Argument::Value(bytes)) if bytes.len() == size as usize => {
                segment[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            }
            (kind, _) => {
                return Err(format!(
                    "argument {position} must be a {kind} of {size} bytes"
                ));
            }
        }
    }
    Ok(lds_bytes)
}

/// Makes the record of a cooperative launch, and sets up its barrier where the runtime would.
fn cooperate(
    launch: &Launch,
    processor: &'static Processor,
    memory: &mut Memory,
) -> Result<u64, String> {
    memory.global_barriers.clear();
    let Some(Cooperation {
        shared_words,
        rank,
        grids,
        items_before,
        items_in_all,
    }) = launch.cooperation
    else {
        return Ok(0);
    };
    let along = |axis: usize| u128::from(launch.grid[axis].div_ceil(launch.group[axis]));
    let groups = along(0) * along(1) * along(2);
    let waves = groups
        * u128::from(
            launch
                .group
                .iter()
                .product::<u32>()
                .div_ceil(launch.kernel.wave_size),
        );
    if waves > RESIDENT_WAVES as u128 {
        return Err(format!(
            "a cooperative launch may have {RESIDENT_WAVES} waves, not {waves}"
        ));
    }
    if processor.has(Feature::HardwareGridBarrier) {
        memory.global_barriers.insert(
            0,
            GlobalBarrier {
                missing: groups as u32 - 1,
                rounds: 0,
            },
        );
    }
    let record = memory.allocate(vec![0; 48], true);
    let rank_and_grids = u64::from(rank) | u64::from(grids) << 32;
    memory.set_words(
        record,
        &[
            shared_words,
            rank_and_grids,
            items_before,
            items_in_all,
            0,
            groups as u64,
        ],
    );
    Ok(record)
}

/// The runtime's queue, where code for gfx7 and gfx8 finds the apertures.
pub(crate) fn hardware_queue() -> Vec<u8> {
    let mut queue = vec![0; 256];
    put(&mut queue, 64, 4, SHARED_APERTURE >> 32);
    put(&mut queue, 68, 4, PRIVATE_APERTURE >> 32);
    queue
}

fn put(bytes: &mut [u8], offset: u32, size: u32, value: u64) {
    let place = bytes[offset as usize..][..size as usize].iter_mut();
    place
        .zip(value.to_le_bytes())
        .for_each(|(byte, value)| *byte = value);
}
