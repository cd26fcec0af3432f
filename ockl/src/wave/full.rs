//! Reductions and scans of a wave whose lanes are all active.
//!
//! DPP reaches within a row of 16 lanes. To cross rows, gfx8 and gfx9 broadcast a row's last lane, and
//! later generations swap neighbouring rows. gfx6 and gfx7 have only swizzles within 32 lanes.

use codegen::{Dpp, Feature, Kind, Number, Val, has, select, wave, when};

use super::Operation;

const ODD_ROWS: i64 = 0b1010;
const UPPER_ROWS: i64 = 0b1100;

/// The steps that join pairs of lanes, then fours, eights and a row.
const BUTTERFLY: [Dpp; 4] = [
    Dpp::Quad([1, 0, 3, 2]),
    Dpp::Quad([2, 3, 0, 1]),
    Dpp::HalfRowMirror,
    Dpp::RowMirror,
];

/// On gfx11.5 and gfx12, LLVM 19 merges a move by DPP into an operation on f16 or with a carry even if
/// that leaves it reading a scalar register, which is no instruction. So such a value is put in
/// vector registers.
fn movable<T: Number>(x: Val<T>) -> Val<T> {
    match matches!(T::KIND, Kind::F16 | Kind::I64 | Kind::U64) && has(Feature::UnsoundDppMerge) {
        true => x.in_vector_registers(),
        false => x,
    }
}

/// A butterfly, after which every lane of a row has the row's result.
pub fn reduce<T: Number>(Operation { apply, .. }: Operation<T>, x: Val<T>) -> Val<T> {
    let read_lane = |x: Val<T>, lane| x.read_lane(Val::of(lane));
    let join_halves = |x| apply(read_lane(x, 0), read_lane(x, 32));
    if !has(Feature::Dpp) {
        return join_halves(
            [1, 2, 4, 8, 16]
                .into_iter()
                .fold(x, |x, flip| apply(x, x.swizzled(-1, 0, flip))),
        );
    }
    let step = |x: Val<T>, pattern| apply(x.dpp(pattern), x);
    let rows = BUTTERFLY.into_iter().fold(movable(x), step);
    if has(Feature::RowExchange) {
        let halves = apply(rows, rows.in_partner_row());
        when(wave::is_wave64(), || join_halves(halves), halves)
    } else {
        read_lane(step(step(rows, Dpp::PreviousRow), Dpp::LowerHalf), 63)
    }
}

/// The steps of the butterfly that stay within clusters of `lanes`. The others fold, as that is a constant.
pub fn reduce_clusters<T: Number>(
    Operation { apply, .. }: Operation<T>,
    x: Val<T>,
    lanes: Val<u32>,
) -> Val<T> {
    let step = |x: Val<T>, bit: usize| {
        let partner = match BUTTERFLY.get(bit) {
            Some(&pattern) if has(Feature::Dpp) => x.dpp(pattern),
            _ => x.swizzled(-1, 0, 1 << bit),
        };
        select(lanes.gt(1 << bit), apply(partner, x), x)
    };
    let halves = (0..5).fold(movable(x), step);
    let join = || apply(halves.read_lane(Val::of(0)), halves.read_lane(Val::of(32)));
    when(lanes.gt(32) & wave::is_wave64(), join, halves)
}

/// The inclusive and the exclusive scan. Rows are scanned by Hillis and Steele's method, and then
/// each takes in the results of those before it.
pub fn scan<T: Number>(operation: Operation<T>, x: Val<T>) -> (Val<T>, Val<T>) {
    if !has(Feature::Dpp) {
        return scan_by_swizzles(operation, x);
    }
    let apply = operation.apply;
    let from = |x: Val<T>, pattern, rows| match operation.starts_at_zero && rows == Dpp::ALL_ROWS {
        true => x.dpp(pattern),
        false => x.dpp_or(pattern, rows, (operation.identity)()),
    };
    let shifted = |x, lanes| from(x, Dpp::RowShift(lanes), Dpp::ALL_ROWS);
    let rows = [1, 2, 4, 8]
        .into_iter()
        .fold(movable(x), |x, lanes| apply(shifted(x, lanes), x));
    if has(Feature::RowExchange) {
        let only_in = |rows, x| from(x, Dpp::Quad([0, 1, 2, 3]), rows);
        let in_half = only_in(ODD_ROWS, rows.in_partner_row());
        let with_lower_half = || {
            apply(
                only_in(UPPER_ROWS, apply(in_half, rows).read_lane(Val::of(31))),
                in_half,
            )
        };
        let before = when(wave::is_wave64(), with_lower_half, in_half);
        (apply(before, rows), apply(shifted(rows, 1), before))
    } else {
        let halves = apply(from(rows, Dpp::PreviousRow, ODD_ROWS), rows);
        let inclusive = apply(from(halves, Dpp::LowerHalf, UPPER_ROWS), halves);
        (inclusive, from(inclusive, Dpp::WaveShift, Dpp::ALL_ROWS))
    }
}

/// Sklansky's method: in ever larger blocks, the upper half takes in the last lane of the lower.
fn scan_by_swizzles<T: Number>(
    Operation {
        apply, identity, ..
    }: Operation<T>,
    x: Val<T>,
) -> (Val<T>, Val<T>) {
    [1, 2, 4, 8, 16, 32]
        .into_iter()
        .fold((x, identity()), |(inclusive, exclusive), half| {
            let lower = if half == 32 {
                inclusive.read_lane(Val::of(31))
            } else {
                inclusive.swizzled(-2 * half, half - 1, 0)
            };
            let lower: Val<T> = select((wave::lane_id() & half).ne(0), lower, identity());
            (apply(lower, inclusive), apply(lower, exclusive))
        })
}
