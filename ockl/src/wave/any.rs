//! Reductions and scans over whichever lanes are active.

use codegen::{Number, Val, select, wave, when};

use super::operation::Operation;
use super::{full, partial};

/// The number of lanes in a wave.
pub fn size() -> Val<u32> {
    wave::is_wave64().pick(64, 32)
}

/// `operation` over the active lanes, in every one of them.
pub fn reduce<T: Number>(operation: Operation<T>, x: Val<T>) -> Val<T> {
    let by_scan = || {
        partial::scan(operation, x)
            .0
            .read_lane(partial::highest(wave::active_lanes()))
    };
    when(is_partial(), by_scan, full::reduce(operation, x))
}

/// `operation` over the active lanes of this one's cluster. Clusters have `lanes` lanes, a power of two.
pub fn reduce_clusters<T: Number>(operation: Operation<T>, x: Val<T>, lanes: Val<u32>) -> Val<T> {
    let lane = wave::lane_id();
    let take_in = |sum, other: Val<u32>, value| {
        select((other ^ lane).lt(lanes), (operation.apply)(sum, value), sum)
    };
    when(
        is_partial(),
        || partial::fold_lanes(x, (operation.identity)(), take_in),
        full::reduce_clusters(operation, x, lanes),
    )
}

/// `operation` over the active lanes up to this one: with it, and without.
pub fn scan<T: Number>(operation: Operation<T>, x: Val<T>) -> (Val<T>, Val<T>) {
    when(
        is_partial(),
        || partial::scan(operation, x),
        full::scan(operation, x),
    )
}

fn is_partial() -> Val<bool> {
    wave::active_lanes().ne(wave::is_wave64().pick::<u64>(-1, 0xffff_ffff))
}
