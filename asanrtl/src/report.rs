//! Tells the host of a bad access.

use codegen::{Axis, Export, Val, call, group_id, if_then, local_id, return_address, wave};
use ockl::work_item::{groups, index_in_group, own_group_size};

/// The bits of a report's word of flags.
pub const READ: i64 = 0;
pub const WRITE: i64 = 1;
pub const GOES_ON: i64 = 1 << 32;

/// The bytes of the instruction that calls.
const CALL_BYTES: i64 = 4;

/// An access as it is reported: its size, its flags, and the address that its check returns to.
pub type Access = [Val<u64>; 3];

/// The access that the caller of this export makes.
pub fn of_caller(bytes: Val<u64>, flags: i64) -> Access {
    [bytes, Val::of(flags), return_address()]
}

/// The host's runtime ends the process, unless the access is to go on. The trap is for one that does not.
///
/// The compiler decides which ids a kernel gets before it adds the checks. One that the kernel never reads is
/// junk, so each is clamped, which makes it right along an axis that the launch does not use.
pub fn report(address: Val<u64>, access: Access) {
    let send = |address: Val<u64>, [bytes, flags, returns_to]: Access| {
        let group = Axis::ALL.map(|axis| group_id(axis).min(groups(axis) - 1).to::<u64>());
        let item =
            index_in_group(Axis::ALL.map(|axis| local_id(axis).min(own_group_size(axis) - 1)));
        let words = (
            address,
            returns_to - CALL_BYTES,
            group,
            item.to::<u64>(),
            flags,
            bytes,
        );
        call::<()>("__ockl_sanitizer_report", words);
        if_then((flags & GOES_ON).eq(0), wave::trap);
    };
    Export::new("report", send)
        .convergent()
        .call((address, access))
}
