//! Shadow memory (Serebryany, Bruening, Potapenko and Vyukov 2012).
//!
//! Each granule of 8 bytes has one byte. It is 0 if all 8 may be accessed, from 1 to 7 if only the first so
//! many may, and negative if none may; the host names the fault by that value.

use codegen::{Export, Generic, Global, Ptr, Val, if_else, if_then, repeat_while, select};

const GRANULE: i64 = 8;
/// Where the shadow of address 0 is, on x86-64.
const OFFSET: i64 = 0x7fff_8000;

/// The values of the host's runtime.
#[derive(Clone, Copy)]
pub enum Poison {
    None = 0,
    ArrayCookie = 0xac,
    User = 0xf7,
    GlobalRedZone = 0xf9,
    HeapRedZone = 0xfa,
    Freed = 0xfd,
    HeapHeader = 0xfe,
}

type Address = Val<u64>;

pub fn exports() -> Vec<Export> {
    vec![
        Export::new("__asan_region_is_poisoned", first_poisoned),
        // For the red zones between the variables of local memory that the compiler has moved to the heap.
        Export::new("__asan_poison_region", |start: Address, bytes: Val<u64>| {
            poison(start, start + bytes, Poison::User)
        }),
    ]
}

fn of(address: Address) -> Ptr<u8, Global> {
    Ptr::from_address((address >> 3) + OFFSET)
}

/// Whether `address` has a shadow, as only global memory does.
pub fn covers(address: Address) -> Val<bool> {
    let pointer = Ptr::<u8, Generic>::from_address(address);
    !(pointer.is_local() | pointer.is_private())
}

/// Whether the granule of `address` has `poison`.
pub fn has(address: Address, poison: Poison) -> Val<bool> {
    of(address).load().eq(poison as i64)
}

/// Marks the bytes from `start` to `end`, which starts a granule. Those before `start` in its granule stay valid.
pub fn poison(start: Address, end: Address, poison: Poison) {
    Export::new("poison", mark).call((start, end, Val::<u8>::of(poison as i64)))
}

fn mark(start: Address, end: Address, value: Val<u8>) {
    let valid = (start & (GRANULE - 1)).to::<u8>();
    if_then(valid.ne(0), || of(start).store(valid));
    let last = of(end).address();
    let step = |place: Address| {
        let word = || {
            Ptr::<u64, Global>::from_address(place)
                .store(value.to::<u64>() * 0x0101_0101_0101_0101);
            place + 8
        };
        let byte = || {
            Ptr::<u8, Global>::from_address(place).store(value);
            place + 1
        };
        if_else((place & 7).eq(0) & (place + 8).le(last), word, byte)
    };
    repeat_while(
        of(start + (GRANULE - 1)).address(),
        |place: Address| place.lt(last),
        step,
    );
}

/// The first of `bytes` from `start` on that may not be accessed, or 0.
pub fn first_poisoned(start: Address, bytes: Val<u64>) -> Address {
    let end = start.saturating_add(bytes);
    let step = |(at, _): (Address, Address)| {
        let (granule, shadow) = (at & -GRANULE, of(at).load().to::<i8>());
        let valid: Val<i8> = select(shadow.eq(0), GRANULE, shadow.max(0));
        let (first, next) = (at.max(granule + valid.to::<u64>()), granule + GRANULE);
        (next, select(first.lt(next.min(end)), first, 0))
    };
    repeat_while(
        (start, Val::of(0)),
        |(at, found): (Address, Address)| at.lt(end) & found.eq(0),
        step,
    )
    .1
}
