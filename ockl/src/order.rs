//! C's memory orders, which arrive as numbers.

use codegen::{Ordering, Val, Values, if_else, select};

const RELAXED: i64 = 0;
const ACQUIRE: i64 = 2;
pub(crate) const RELEASE: i64 = 3;
const ACQUIRE_RELEASE: i64 = 4;

const ORDERS: [(i64, Ordering); 4] = [
    (RELAXED, Ordering::Relaxed),
    (ACQUIRE, Ordering::Acquire),
    (RELEASE, Ordering::Release),
    (ACQUIRE_RELEASE, Ordering::AcquireRelease),
];

/// The weakest order that serves both outcomes of a compare-and-swap. The numbers rise with the
/// strength, except that release does not include acquire.
pub fn covering(success: Val<i32>, failure: Val<i32>) -> Val<i32> {
    let needs_both = success.eq(RELEASE) & failure.eq(ACQUIRE);
    select(needs_both, ACQUIRE_RELEASE, success.max(failure))
}

/// What `access` gives for the ordering numbered `order`. Any unknown number is the strongest. The
/// choice folds where the number is a constant.
pub fn with_ordering<V: Values>(order: Val<i32>, access: impl Fn(Ordering) -> V) -> V {
    choose(order, &ORDERS, Ordering::Sequential, &access)
}

/// What `arm` gives for the entry of `cases` that has the key `number`, or else for `otherwise`.
pub fn choose<C: Copy, V: Values>(
    number: Val<i32>,
    cases: &[(i64, C)],
    otherwise: C,
    arm: &dyn Fn(C) -> V,
) -> V {
    match cases {
        [] => arm(otherwise),
        [(key, case), rest @ ..] => if_else(
            number.eq(*key),
            || arm(*case),
            || choose(number, rest, otherwise, arm),
        ),
    }
}
