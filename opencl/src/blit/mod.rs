//! The functions behind the kernels with which AMD's runtime copies, fills and waits.
//!
//! The runtime compiles those kernels as it starts, and hands their arguments on unchanged. It rounds
//! each grid up to whole groups, so a work-item beyond the size does nothing.

mod buffer;
mod image;
mod stream;

use codegen::{Axis, Int, Val, if_then};
use ockl::work_item::global_id;

use crate::overload::Table;

pub fn add(table: &mut Table) {
    for export in [buffer::exports(), image::exports(), stream::exports()].concat() {
        table.export(export).unmangled();
    }
}

/// Runs `work` with this work-item's three ids, if they are below the first three elements of `size`.
fn within<I: Int>(size: Val<I>, work: impl Fn([Val<I>; 3])) {
    let id = Axis::ALL.map(|axis| global_id(axis).to::<I>());
    let is_below = |axis: u32| id[axis as usize].lt(size.element(axis));
    if_then(is_below(0) & is_below(1) & is_below(2), || work(id));
}

/// The place of the element `id` of a box, given the pitches of its rows and slices.
fn linear([x, y, z]: [Val<u64>; 3], pitches: Val<u64>) -> Val<u64> {
    x + y * pitches.element(0) + z * pitches.element(1)
}
