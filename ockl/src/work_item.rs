//! Where a work-item is in the grid, and how large the grid is.
//!
//! From code object v5 on, the runtime passes the sizes as implicit arguments. In v4 they come from
//! the dispatch packet. The grid need not be a whole number of groups: the last may be partial.

use codegen::{
    Axis, Element, Export, Field, Int, Val, bare_group_id, dispatch_packet, group_id, local_id,
    select,
};

use crate::dispatch::{MOST_IN_A_GROUP, Packet};
use crate::implicit::{V4, V5, by_abi, implicit};

pub(crate) fn exports() -> Vec<Export> {
    vec![
        by_axis("global_id", 0, global_id),
        by_axis("global_offset", 0, global_offset),
        by_axis("global_size", 1, |axis| grid_size(axis).to()),
        by_axis("group_id", 0, |axis| group_id(axis).to()),
        by_axis("num_groups", 1, |axis| groups(axis).to()),
        by_axis("local_id", 0, |axis| local_id(axis).to()),
        by_axis("local_size", 1, |axis| own_group_size(axis).to()),
        by_axis("enqueued_local_size", 1, |axis| group_size(axis).to()),
        Export::new("__ockl_get_global_linear_id", global_linear_id),
        Export::new("__ockl_get_local_linear_id", || local_index().to::<u64>()),
        Export::new("__ockl_get_work_dim", dimensions),
    ]
}

/// A query that takes the axis as a number, and gives `beyond` for a number above 2.
fn by_axis(name: &str, beyond: i64, query: fn(Axis) -> Val<u64>) -> Export {
    Export::new(format!("__ockl_get_{name}"), move |number| {
        along(number, beyond, query)
    })
}

/// What `query` gives for the axis `number`, or `beyond` for a number above 2.
pub(crate) fn along<I: Int>(
    number: Val<u32>,
    beyond: i64,
    query: impl Fn(Axis) -> Val<I>,
) -> Val<I> {
    let choose = |rest: Val<I>, axis: Axis| select(number.eq(axis as i64), query(axis), rest);
    Axis::ALL.into_iter().rfold(Val::of(beyond), choose)
}

fn dispatched<T: Element>(field: Field<Packet, T>) -> Val<T> {
    dispatch_packet().cast().field(field).load()
}

fn dimensions() -> Val<u32> {
    by_abi(
        || implicit(V5::DIMENSIONS).to(),
        || dispatched(Packet::SETUP).to::<u32>() & 3,
    )
}

fn global_offset(axis: Axis) -> Val<u64> {
    by_abi(
        || implicit(V5::GLOBAL_OFFSET.entry(axis as i64)),
        || implicit(V4::GLOBAL_OFFSET.entry(axis as i64)),
    )
}

/// The size of a whole group.
fn group_size(axis: Axis) -> Val<u32> {
    by_abi(
        || {
            implicit(V5::GROUP_SIZE.entry(axis as i64))
                .known_within(1, MOST_IN_A_GROUP)
                .to()
        },
        || {
            dispatched(Packet::GROUP_SIZE.entry(axis as i64))
                .known_within(1, MOST_IN_A_GROUP)
                .to()
        },
    )
}

/// The size of the partial group, or 0 if there is none. Since v5.
fn remainder(axis: Axis) -> Val<u32> {
    implicit(V5::REMAINDER.entry(axis as i64))
        .known_within(0, MOST_IN_A_GROUP - 1)
        .to()
}

/// The size of this work-item's group. In a kernel whose groups are uniform, both forms reduce to the
/// whole size: the backend knows that the remainder is 0, and recognises the expression for v4.
pub fn own_group_size(axis: Axis) -> Val<u32> {
    by_abi(
        || {
            let is_whole = group_id(axis).lt(implicit(V5::WHOLE_GROUPS.entry(axis as i64)));
            select(
                is_whole | remainder(axis).eq(0),
                group_size(axis),
                remainder(axis),
            )
        },
        || (grid_size(axis) - bare_group_id(axis) * group_size(axis)).min(group_size(axis)),
    )
}

/// The number of work-items, which the packet limits to 32 bits.
pub fn grid_size(axis: Axis) -> Val<u32> {
    by_abi(
        || implicit(V5::WHOLE_GROUPS.entry(axis as i64)) * group_size(axis) + remainder(axis),
        || dispatched(Packet::GRID_SIZE.entry(axis as i64)),
    )
}

/// The number of groups, the partial one among them. The v4 form rounds up without overflow.
pub fn groups(axis: Axis) -> Val<u32> {
    by_abi(
        || implicit(V5::WHOLE_GROUPS.entry(axis as i64)) + remainder(axis).ne(0).to::<u32>(),
        || (grid_size(axis) - 1) / group_size(axis) + 1,
    )
}

/// The work-item's position in the grid, with the offset.
pub fn global_id(axis: Axis) -> Val<u64> {
    place_in_grid(axis).to() + global_offset(axis)
}

/// The global id without the offset.
fn place_in_grid(axis: Axis) -> Val<u32> {
    group_id(axis) * group_size(axis) + local_id(axis)
}

pub(crate) fn global_linear_id() -> Val<u64> {
    let place = |axis| place_in_grid(axis).to::<u64>();
    let size = |axis| grid_size(axis).to::<u64>();
    (place(Axis::Z) * size(Axis::Y) + place(Axis::Y)) * size(Axis::X) + place(Axis::X)
}

/// The work-item's number in its group, by which lanes are filled.
pub fn local_index() -> Val<u32> {
    index_in_group(Axis::ALL.map(local_id))
}

/// The same for the work-item that has these local ids.
pub fn index_in_group([x, y, z]: [Val<u32>; 3]) -> Val<u32> {
    (z * own_group_size(Axis::Y) + y) * own_group_size(Axis::X) + x
}

/// The work-items of this group.
pub fn items_in_group() -> Val<u32> {
    own_group_size(Axis::X) * own_group_size(Axis::Y) * own_group_size(Axis::Z)
}

/// The work-items of a group that is not partial.
pub fn items_in_whole_group() -> Val<u32> {
    group_size(Axis::X) * group_size(Axis::Y) * group_size(Axis::Z)
}

pub(crate) fn groups_in_grid() -> Val<u32> {
    groups(Axis::X) * groups(Axis::Y) * groups(Axis::Z)
}
