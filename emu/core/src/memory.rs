//! Global memory: allocations with wide gaps between them, so that a stray access meets none.

use std::collections::HashMap;

use crate::cause::Cause;
use crate::shadow::{SHADOW, Shadow};

/// Where the code object is loaded, and where allocations begin. Both need all 64 bits.
pub const IMAGE_BASE: u64 = 0x7000_ffff_0000;
const FIRST_ALLOCATION: u64 = 0x7100_0000_0000;
const GAP: u64 = 1 << 24;

/// Where scratch memory appears to buffer instructions.
pub const SCRATCH_BASE: u64 = 0x6000_0000_0000;

/// The 4 GiB of generic addresses that stand for the LDS.
pub const SHARED_APERTURE: u64 = 1 << 48;
/// Those that stand for private memory.
pub const PRIVATE_APERTURE: u64 = 2 << 48;

/// What memory holds before it is written.
pub const JUNK: u8 = 0xa5;

/// The bit of a buffer descriptor's second word that interleaves the lanes.
pub const SWIZZLED: u32 = 1 << 31;

/// A place in one of the memories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    /// An address.
    Global(u64),
    /// An offset into the work-group's LDS.
    Local(u32),
    /// An offset into the lane's scratch memory.
    Private(u32),
}

impl Location {
    /// Where a generic pointer leads.
    pub(crate) fn generic(address: u64) -> Self {
        match address >> 32 << 32 {
            SHARED_APERTURE => Self::Local(address as u32),
            PRIVATE_APERTURE => Self::Private(address as u32),
            _ => Self::Global(address),
        }
    }

    pub(crate) fn address(self) -> u64 {
        match self {
            Self::Global(address) => address,
            Self::Local(offset) | Self::Private(offset) => offset.into(),
        }
    }

    pub(crate) fn plus(self, bytes: u32) -> Self {
        match self {
            Self::Global(address) => Self::Global(address.wrapping_add(bytes.into())),
            Self::Local(offset) => Self::Local(offset.wrapping_add(bytes)),
            Self::Private(offset) => Self::Private(offset.wrapping_add(bytes)),
        }
    }
}

/// An allocation, or a segment of the code object.
#[derive(Clone, Debug)]
pub struct Region {
    /// Its address.
    pub start: u64,
    /// What it holds.
    pub bytes: Vec<u8>,
    /// Whether kernels may change that.
    pub is_writable: bool,
}

/// A barrier of the global wave sync.
#[derive(Debug)]
pub struct GlobalBarrier {
    /// How many waves must arrive before the one that opens it.
    pub missing: u32,
    /// How often it has opened.
    pub rounds: u64,
}

/// Memory that belongs to a running program, whose threads may change it at any time.
pub trait SharedMemory: std::fmt::Debug + Send {
    /// Fills `into` from `address` on.
    fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Cause>;

    /// Writes `bytes` from `address` on, and says whether that changed anything.
    fn write(&self, address: u64, bytes: &[u8]) -> Result<bool, Cause>;

    /// Atomically replaces an aligned word of 4 or 8 bytes, if it is still `old`, and says whether it was.
    fn compare_exchange(&self, address: u64, old: &[u8], new: &[u8]) -> Result<bool, Cause>;
}

/// The memory of a device.
#[derive(Debug)]
pub struct Memory {
    /// If there is one, kernels see it in place of the regions.
    shared: Option<Box<dyn SharedMemory>>,
    /// By the number of their resource.
    pub global_barriers: HashMap<u32, GlobalBarrier>,
    /// In the order of their addresses.
    regions: Vec<Region>,
    next: u64,
    /// That of a program that was compiled with AddressSanitizer.
    shadow: Option<Shadow>,
    /// Counts the writes that changed anything that waves share, in the LDS too.
    pub changes: u64,
}

impl Memory {
    /// One that holds only the code object.
    pub fn new(image: Vec<Region>) -> Self {
        Self {
            shared: None,
            global_barriers: HashMap::new(),
            regions: image,
            next: FIRST_ALLOCATION,
            shadow: None,
            changes: 0,
        }
    }

    /// One that is a running program's.
    pub fn shared(memory: Box<dyn SharedMemory>) -> Self {
        Self {
            shared: Some(memory),
            ..Self::new(Vec::new())
        }
    }

    /// Gives it AddressSanitizer's shadow, if it has none.
    pub fn map_shadow(&mut self) {
        self.shadow.get_or_insert_default();
    }

    /// Puts another code object in place of the present one.
    pub fn replace_image(&mut self, image: Vec<Region>) {
        let allocations = self
            .regions
            .partition_point(|region| region.start < FIRST_ALLOCATION);
        self.regions.splice(..allocations, image);
    }

    /// Makes an allocation that holds `bytes`, and gives its address.
    pub fn allocate(&mut self, bytes: Vec<u8>, is_writable: bool) -> u64 {
        let start = self.next;
        self.next += (bytes.len() as u64).next_multiple_of(GAP) + GAP;
        self.regions.push(Region {
            start,
            bytes,
            is_writable,
        });
        start
    }

    /// Writable memory that starts `skew` bytes past an aligned address.
    pub fn allocate_skewed(&mut self, bytes: Vec<u8>, skew: u64) -> u64 {
        self.next += skew % GAP;
        let start = self.allocate(bytes, true);
        self.next = self.next.next_multiple_of(GAP);
        start
    }

    /// Words that the host has allocated, and so knows to be there.
    pub fn words<const N: usize>(&self, address: u64) -> [u64; N] {
        let (words, _) = self.rest(address).as_chunks();
        std::array::from_fn(|index| u64::from_le_bytes(words[index]))
    }

    /// Writes such words.
    pub fn set_words(&mut self, address: u64, words: &[u64]) {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.write(address, &bytes)
            .expect("the host writes to its own memory");
    }

    /// Frees the allocation that starts at `address`, and says whether there was one.
    pub fn free(&mut self, address: u64) -> bool {
        let found = self
            .regions
            .binary_search_by_key(&address, |region| region.start);
        found.map(|index| self.regions.remove(index)).is_ok()
    }

    /// The last region that starts at or below `address`.
    fn index(&self, address: u64) -> Option<usize> {
        self.regions
            .partition_point(|region| region.start <= address)
            .checked_sub(1)
    }

    /// The bytes from `address` to the end of its allocation.
    pub fn rest(&self, address: u64) -> &[u8] {
        let region = self.index(address).map(|index| &self.regions[index]);
        let rest = region.and_then(|region| region.bytes.get((address - region.start) as usize..));
        rest.unwrap_or_default()
    }

    /// Fills `into` from `address` on.
    pub fn read(&self, address: u64, into: &mut [u8]) -> Result<(), Cause> {
        match (&self.shared, &self.shadow) {
            (Some(shared), _) => shared.read(address, into),
            (_, Some(shadow)) if SHADOW.contains(&address) => {
                shadow.read(address, into, |address| self.rest(address).len());
                Ok(())
            }
            _ => read("global", self.rest(address), address, into),
        }
    }

    /// Writes `bytes` from `address` on.
    pub fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Cause> {
        if let Some(shared) = &self.shared {
            self.changes += u64::from(shared.write(address, bytes)?);
            return Ok(());
        }
        if let Some(shadow) = self.shadow.as_mut().filter(|_| SHADOW.contains(&address)) {
            shadow.write(address, bytes);
            self.changes += 1;
            return Ok(());
        }
        let rest = match self.index(address).map(|index| &mut self.regions[index]) {
            Some(region) => {
                let rest = region.bytes.get_mut((address - region.start) as usize..);
                if !region.is_writable && rest.is_some() {
                    return Err(Cause::ReadOnly(address));
                }
                rest
            }
            None => None,
        };
        self.changes += u64::from(write("global", rest.unwrap_or_default(), address, bytes)?);
        Ok(())
    }

    /// Writes `new` where `old` has just been read, unless another thread has written there since.
    /// Says whether it did.
    pub(crate) fn replace(&mut self, address: u64, old: &[u8], new: &[u8]) -> Result<bool, Cause> {
        let Some(shared) = &self.shared else {
            return self.write(address, new).map(|()| true);
        };
        self.changes += u64::from(old != new);
        shared.compare_exchange(address, old, new)
    }
}

/// Judges a load of `size` bytes at `address`, of which only `room` are in bounds.
///
/// The compiler widens an aligned load, as of a 3-vector, knowing that it cannot cross into another
/// page. So one that starts in bounds may run on, into junk, within a block of its own size.
pub fn overrun(space: &'static str, room: usize, address: u64, size: usize) -> Result<(), Cause> {
    match room != 0 && address.is_multiple_of(size.next_power_of_two() as u64) {
        true => Ok(()),
        false => Err(Cause::OutOfBounds {
            space,
            address,
            size,
        }),
    }
}

/// Reads at `address`, where `rest` begins.
#[inline]
pub(crate) fn read(
    space: &'static str,
    rest: &[u8],
    address: u64,
    into: &mut [u8],
) -> Result<(), Cause> {
    if let Some(bytes) = rest.get(..into.len()) {
        into.copy_from_slice(bytes);
    } else {
        overrun(space, rest.len(), address, into.len())?;
        into.fill(JUNK);
        into[..rest.len()].copy_from_slice(rest);
    }
    Ok(())
}

/// Writes at `address`, where `rest` begins, and says whether that changed anything.
#[inline]
pub(crate) fn write(
    space: &'static str,
    rest: &mut [u8],
    address: u64,
    bytes: &[u8],
) -> Result<bool, Cause> {
    let size = bytes.len();
    let Some(place) = rest.get_mut(..size) else {
        return Err(Cause::OutOfBounds {
            space,
            address,
            size,
        });
    };
    let changes = place != bytes;
    place.copy_from_slice(bytes);
    Ok(changes)
}
