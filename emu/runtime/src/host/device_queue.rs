//! The runtime's half of device-side enqueue: the queue that kernels fill, the scheduler's parameters, and the
//! hardware queue that the scheduler submits to.

use emu_core::memory::Memory;

use super::HostSettings;
use crate::dispatch::{PACKET_BYTES, hardware_queue};

const HEADER_BYTES: u64 = 64;
const WRAP_BYTES: u64 = 128;
const ARGUMENT_BYTES: u64 = 1088;
const MOST_WAITS: u64 = 8;
const EVENTS: u64 = 1024;
const EVENT_BYTES: u64 = 40;

/// Byte offsets in a wrap.
const WAIT_LIST: u64 = 32;
const ARGUMENTS: u64 = 104;
const DONE: u64 = 5;

/// Byte offsets in the scheduler's parameters, which the wrap of the host's own kernel follows.
const HARDWARE_QUEUE: u64 = 40;
const OWN_PACKET: u64 = 48;
const SIGNAL: u64 = 112;
const ROOT_WRAP: u64 = 152;
/// The emulator's clock counts instructions, each of which is taken for a nanosecond.
const NANOSECONDS_OF_1024_CYCLES: u64 = 1024;

/// Byte offsets in a hardware queue.
const RING: u64 = 8;
const WRITE_INDEX: u64 = 56;
const READ_INDEX: u64 = 128;

const USER_SIGNAL: u64 = 1;
const DOORBELL: u64 = u64::MAX;

/// The bits of a packet's header.
const INVALID: u64 = 1;
const KERNEL_DISPATCH: u8 = 2;
const BARRIER: u64 = 1 << 8;
const SYSTEM_FENCES: u64 = 2 << 9 | 2 << 11;

#[derive(Clone, Copy)]
pub(crate) struct DeviceQueue {
    pub header: u64,
    pub parameters: u64,
    pub hardware: u64,
    /// The wrap of the host's own kernel.
    root: u64,
    slots: u64,
    packets: u64,
    ring: u64,
    /// Where the doorbell is rung with the index of the last packet.
    register: u64,
    signal: u64,
}

fn zeros(memory: &mut Memory, bytes: u64) -> u64 {
    memory.allocate(vec![0; bytes as usize], true)
}

impl DeviceQueue {
    pub fn new(memory: &mut Memory, settings: &HostSettings) -> Self {
        let [slots, packets] = [settings.queue_slots, settings.scheduler_packets].map(u64::from);
        let header = zeros(memory, HEADER_BYTES + slots * WRAP_BYTES);
        let sizes = [EVENTS / 8, EVENTS * EVENT_BYTES, slots / 8];
        let [event_bitmap, events, slot_bitmap] = sizes.map(|bytes| zeros(memory, bytes));
        let words_for_each_worker = 1;
        let limits = [
            MOST_WAITS << 32,
            ARGUMENT_BYTES | words_for_each_worker << 32,
        ];
        memory.set_words(
            header,
            &[
                slots | EVENTS << 32,
                event_bitmap,
                events,
                slot_bitmap,
                limits[0],
                limits[1],
            ],
        );
        // The runtime has these side by side. Apart, an overrun of one is a fault.
        for wrap in (0..slots).map(|slot| header + HEADER_BYTES + slot * WRAP_BYTES) {
            for (field, bytes) in [(WAIT_LIST, 8 * MOST_WAITS), (ARGUMENTS, ARGUMENT_BYTES)] {
                let address = zeros(memory, bytes);
                memory.set_words(wrap + field, &[address]);
            }
        }
        let sizes = [ROOT_WRAP + WRAP_BYTES, packets * PACKET_BYTES, 8, 64, 64];
        let [parameters, ring, register, doorbell, signal] =
            sizes.map(|bytes| zeros(memory, bytes));
        let hardware = memory.allocate(hardware_queue(), true);
        memory.set_words(hardware + RING, &[ring, doorbell, packets]);
        memory.set_words(doorbell, &[DOORBELL, register]);
        memory.set_words(register, &[u64::MAX]);
        (0..packets).for_each(|index| memory.set_words(ring + index * PACKET_BYTES, &[INVALID]));
        Self {
            header,
            parameters,
            hardware,
            root: parameters
                + if settings.overwrites_root {
                    0
                } else {
                    ROOT_WRAP
                },
            slots,
            packets,
            ring,
            register,
            signal,
        }
    }

    /// The wrap of a kernel that the host launches, as it is before each.
    pub fn new_root(&self, memory: &mut Memory) -> u64 {
        memory.set_words(self.root, &[DONE, 0]);
        self.root
    }

    /// The work-items of the scheduler.
    pub fn workers(&self) -> u32 {
        (self.slots / 32) as u32
    }

    /// Writes the parameters for a scheduler that is launched by the packet at `packet`.
    pub fn start_scheduler(&self, memory: &mut Memory, packet: u64) {
        let [index] = memory.words(self.hardware + WRITE_INDEX);
        let mut packet: [u64; 8] = memory.words(packet);
        packet[0] |= BARRIER | SYSTEM_FENCES;
        let (root, clock) = (self.root, NANOSECONDS_OF_1024_CYCLES << 32);
        memory.set_words(self.parameters, &[self.parameters, 0, 0, 0, 0]);
        memory.set_words(self.parameters + HARDWARE_QUEUE, &[self.hardware]);
        memory.set_words(self.parameters + OWN_PACKET, &packet);
        memory.set_words(
            self.parameters + SIGNAL,
            &[self.signal, self.header, clock, root, index],
        );
        memory.set_words(self.signal, &[USER_SIGNAL, 1]);
    }

    /// The state of each slot's command.
    pub fn states(&self, memory: &Memory) -> Vec<u32> {
        let state =
            |slot| memory.words::<1>(self.header + HEADER_BYTES + slot * WRAP_BYTES)[0] as u32;
        (0..self.slots).map(state).collect()
    }

    /// Whether the scheduler has told the host that all is complete.
    pub fn is_complete(&self, memory: &Memory) -> bool {
        let [_, value] = memory.words(self.signal);
        (value as i64) < 1
    }

    /// The addresses of the next packets that may run in any order: one with the barrier bit, or else all up
    /// to the next such. Fails with how the scheduler broke the queue's rules.
    pub fn next_packets(&self, memory: &Memory) -> Result<Vec<u64>, String> {
        let [[read], [written], [rung]] = [
            self.hardware + READ_INDEX,
            self.hardware + WRITE_INDEX,
            self.register,
        ]
        .map(|it| memory.words(it));
        let end = rung.wrapping_add(1);
        if end > written || written - read > self.packets {
            return Err(format!(
                "the hardware queue of {} packets is read up to {read}, written up to {written}, and rung for {end}",
                self.packets
            ));
        }
        let mut packets = Vec::new();
        for address in (read..end).map(|index| self.ring + index % self.packets * PACKET_BYTES) {
            let [header] = memory.words(address);
            if header as u8 != KERNEL_DISPATCH {
                return Err(format!(
                    "a packet of the scheduler's has the type {}",
                    header as u8
                ));
            }
            if header & BARRIER != 0 {
                return Ok(if packets.is_empty() {
                    vec![address]
                } else {
                    packets
                });
            }
            packets.push(address);
        }
        Ok(packets)
    }

    /// Frees the slots of `packets`, which have all run.
    pub fn retire(&self, memory: &mut Memory, packets: &[u64]) {
        packets
            .iter()
            .for_each(|&address| memory.set_words(address, &[INVALID]));
        let [read] = memory.words(self.hardware + READ_INDEX);
        memory.set_words(self.hardware + READ_INDEX, &[read + packets.len() as u64]);
    }
}
