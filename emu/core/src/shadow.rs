//! AddressSanitizer's shadow memory, as the host's runtime would keep it: a byte for each 8 of memory.

use std::collections::HashMap;
use std::ops::Range;

/// Where the shadow of the 47 bits of a process's addresses lies.
pub const SHADOW: Range<u64> = 0x7fff_8000..0x7fff_8000 + (1 << 44);

/// What the host poisons the memory round its allocations with.
pub const HEAP_RED_ZONE: u8 = 0xfa;

/// The address of the byte for `address`.
pub fn shadow_of(address: u64) -> u64 {
    SHADOW.start + (address >> 3)
}

/// The bytes that kernels have written. Any other says how much of its granule is allocated.
#[derive(Debug, Default)]
pub(crate) struct Shadow(HashMap<u64, u8>);

impl Shadow {
    /// `room` gives the bytes from an address to the end of its allocation.
    pub fn read(&self, address: u64, into: &mut [u8], room: impl Fn(u64) -> usize) {
        for (byte, address) in into.iter_mut().zip(address..) {
            let by_allocation = || match room((address - SHADOW.start) << 3) {
                0 => HEAP_RED_ZONE,
                some @ ..8 => some as u8,
                _ => 0,
            };
            *byte = self.0.get(&address).copied().unwrap_or_else(by_allocation);
        }
    }

    pub fn write(&mut self, address: u64, bytes: &[u8]) {
        self.0.extend((address..).zip(bytes.iter().copied()));
    }
}
