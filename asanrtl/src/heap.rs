//! `malloc` and `free`, over the heap of OCKL.
//!
//! A block has a red zone on each side. Once freed it is poisoned whole, and waits in a quarantine until later
//! ones push it out. Only then is it cleared and given back, so the heap itself never holds poison.

use codegen::Ordering::{AcquireRelease, Relaxed};
use codegen::{
    Export, Global, Ptr, Record, Scope, Update, Val, call, if_else, if_then, record, select, when,
};

use crate::report::{WRITE, report};
use crate::shadow::{self, Poison, poison};

record! {
    /// What lies before a block: these words, which have a poison of their own, and a red zone. The seal is
    /// there only while the block is live.
    Header[48] { 0 SIZE: u64, 8 SEAL: u64 }
}

/// That of OCKL's blocks.
const ALIGNMENT: i64 = 16;
/// The red zone after a block is an eighth of its size, within these.
const RED_ZONE_BYTES: [i64; 2] = [32, 2048];

/// The quarantine has a ring for each power of four in size. A ring holds so many blocks, or fewer if they
/// would take more than so many bytes, but at least one.
const RINGS: u32 = 33;
const MOST_BLOCKS: i64 = 1024;
const MOST_BYTES: i64 = 64 << 20;

type Address = Val<u64>;

pub fn exports() -> Vec<Export> {
    vec![
        Export::new("__asan_malloc_impl", |size, _: Address| allocate(size)).convergent(),
        Export::new("__asan_free_impl", free).convergent(),
        Export::new("__asan_poison_cxx_array_cookie", |cookie: Address| {
            poison(cookie, cookie + 8, Poison::ArrayCookie)
        }),
        // An array that is deleted twice has no elements to destroy, so that its `free` is what is reported.
        Export::new("__asan_load_cxx_array_cookie", |cookie: Address| {
            let count = || Ptr::<u64, Global>::from_address(cookie).load();
            when(!shadow::has(cookie, Poison::Freed), count, Val::of(0))
        }),
    ]
}

fn header(block: Address) -> Ptr<Header, Global> {
    Ptr::from_address(block - Header::BYTES)
}

/// A word that other data is unlikely to have in that place.
fn seal(block: Address) -> Val<u64> {
    !block
}

/// The bytes from a block's start to the end of the red zone after it. A size that no heap has stays one.
fn extent(size: Val<u64>) -> Val<u64> {
    let size = size.min(i64::MAX);
    (size + (size >> 3).clamp(RED_ZONE_BYTES[0], RED_ZONE_BYTES[1]) + (ALIGNMENT - 1)) & -ALIGNMENT
}

fn allocate(size: Val<u64>) -> Address {
    let bytes: Val<u64> = select(size.eq(0), 0, Header::BYTES + extent(size));
    let memory = call::<Ptr<u8, Global>>("__ockl_dm_alloc", bytes).address();
    let prepare = || {
        let block = memory + Header::BYTES;
        header(block).field(Header::SIZE).store(size);
        header(block).field(Header::SEAL).store(seal(block));
        poison(memory, memory + ALIGNMENT, Poison::HeapHeader);
        poison(memory + ALIGNMENT, block, Poison::HeapRedZone);
        poison(block, (block + size) & -8, Poison::None);
        poison(block + size, block + extent(size), Poison::HeapRedZone);
        block
    };
    when(memory.ne(0), prepare, memory)
}

/// A report has no kind for a block that is freed twice or was never allocated, so that is a write of one byte.
fn free(block: Address, returns_to: Address) {
    if_then(block.ne(0), || {
        let may_have_header = (block & (ALIGNMENT - 1)).eq(0) & shadow::covers(block);
        let is_marked = || shadow::has(block - Header::BYTES, Poison::HeapHeader);
        let has_header = when(may_have_header, is_marked, may_have_header);
        let unseal = || {
            let word = header(block).field(Header::SEAL).atomic(Scope::Device);
            word.compare_exchange(seal(block), 0, Relaxed)
                .eq(seal(block))
        };
        let complain = || report(block, [Val::of(1), Val::of(WRITE), returns_to]);
        if_else(
            when(has_header, unseal, has_header),
            || quarantine(block),
            complain,
        );
    });
}

fn end_of(block: Address) -> Address {
    block + extent(header(block).field(Header::SIZE).load())
}

fn quarantine(block: Address) {
    let size = header(block).field(Header::SIZE).load();
    poison(block, (block + size + 7) & -8, Poison::Freed);
    let ring = (65 - size.leading_zeros()) >> 1;
    let places = (Val::<u64>::of(MOST_BYTES) >> (2 * ring).min(63))
        .clamp(1, MOST_BLOCKS)
        .to::<u32>();
    let counter = Ptr::<u32, Global>::global("__asan_quarantine_counts", RINGS).plus(ring);
    let turn = counter
        .atomic(Scope::Device)
        .on_device()
        .update(Update::Add, 1, Relaxed);
    let blocks = Ptr::<u64, Global>::global("__asan_quarantine", RINGS * MOST_BLOCKS as u32);
    let place = blocks.plus(ring.to::<u32>() * MOST_BLOCKS + (turn & (places - 1)));
    let oldest =
        place
            .atomic(Scope::Device)
            .on_device()
            .update(Update::Exchange, block, AcquireRelease);
    if_then(oldest.ne(0), || {
        let memory = header(oldest).address();
        poison(memory, end_of(oldest), Poison::None);
        call::<()>("__ockl_dm_dealloc", memory);
    });
}
