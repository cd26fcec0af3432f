//! Reductions, scans and broadcasts of a work-group, all of whose work-items must take part.
//!
//! Each wave leaves its result in the LDS. After a barrier every wave combines them in the same
//! order, and a second barrier frees the place for the next call.

use codegen::{
    Local, Number, Ordering, Ptr, Scope, Val, Values, fence, if_then, repeat_while, wave, when,
    work_group_barrier,
};

use super::{Operation, any, partial};
use crate::work_item::{items_in_group, local_index};

/// A group of 1,024 has 32 waves at most.
const MOST_WAVES: u32 = 32;

/// The number of this wave in its work-group.
pub fn wave_index() -> Val<u32> {
    wave::from_first_lane(local_index() / any::size())
}

/// The number of waves in this work-group.
pub fn wave_count() -> Val<u32> {
    (items_in_group() + any::size() - 1) / any::size()
}

fn slot<T: Number>(index: Val<u32>) -> Ptr<T, Local> {
    Ptr::<u64, Local>::shared("__ockl_group_results", MOST_WAVES)
        .plus(index)
        .cast()
}

/// A barrier that orders the work-group's memory.
pub fn synchronize() {
    fence(Ordering::Release, Scope::WorkGroup);
    work_group_barrier();
    fence(Ordering::Acquire, Scope::WorkGroup);
}

/// What `read` gives once the work-items for which `writes` holds have put `value` in slot `index`.
fn exchange<T: Number, V: Values>(
    writes: Val<bool>,
    index: Val<u32>,
    value: Val<T>,
    read: impl Fn() -> V,
) -> V {
    if_then(writes, || slot(index).store(value));
    synchronize();
    let result = read();
    synchronize();
    result
}

/// `operation` over the `totals` of the first `count` waves.
fn over_waves<T: Number>(operation: Operation<T>, totals: Val<T>, count: Val<u32>) -> Val<T> {
    exchange(wave::is_first_lane(), wave_index(), totals, || {
        let step = |(sum, index): (Val<T>, Val<u32>)| {
            // The compiler cannot count such steps. It would unroll them, and hold every total in a register.
            (
                (operation.apply)(sum, slot(index).load()),
                wave::from_first_lane(index + 1),
            )
        };
        repeat_while(
            ((operation.identity)(), Val::of(0)),
            |(_, index)| index.lt(count),
            step,
        )
        .0
    })
}

/// `operation` over the work-group, in every work-item. It is a barrier too, as HIP's
/// `__syncthreads_count` needs, even for one wave.
pub fn reduce<T: Number>(operation: Operation<T>, x: Val<T>) -> Val<T> {
    let total = any::reduce(operation, x);
    wave::synchronize();
    when(
        wave_count().gt(1),
        || over_waves(operation, total, wave_count()),
        total,
    )
}

/// `operation` over the work-items up to this one: with it, and without.
pub fn scan<T: Number>(operation: Operation<T>, x: Val<T>) -> (Val<T>, Val<T>) {
    let (inclusive, exclusive) = any::scan(operation, x);
    let with_earlier_waves = || {
        let before = over_waves(
            operation,
            inclusive.read_lane(partial::highest(wave::active_lanes())),
            wave_index(),
        );
        (
            (operation.apply)(before, inclusive),
            (operation.apply)(before, exclusive),
        )
    };
    when(
        wave_count().gt(1),
        with_earlier_waves,
        (inclusive, exclusive),
    )
}

/// `x` as the one work-item for which `is_source` holds has it.
pub fn broadcast<T: Number>(x: Val<T>, is_source: Val<bool>) -> Val<T> {
    exchange(is_source, Val::of(0), x, || slot(Val::of(0)).load())
}

/// Whether `condition` holds in any work-item.
pub fn any(condition: Val<bool>) -> Val<bool> {
    let in_wave = wave::any(condition).to::<u32>();
    when(
        wave_count().gt(1),
        || over_waves(Operation::or(), in_wave, wave_count()),
        in_wave,
    )
    .ne(0)
}
