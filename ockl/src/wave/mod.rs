//! What the lanes of a wave, and the waves of a work-group, compute together.
//!
//! A fixed pattern of moves serves a wave whose lanes are all active. Any other wave drops that result,
//! and takes a longer way that leaves its inactive lanes out.

mod any;
mod full;
pub mod group;
mod operation;
mod partial;

use codegen::{Export, Feature, Int, Number, Val, f16, has, if_else, select, wave};

pub use self::any::{reduce, reduce_clusters, scan, size};
pub use self::operation::Operation;

pub(crate) fn exports() -> Vec<Export> {
    let holds = |predicate: Val<i32>| wave::ballot(predicate.ne(0));
    let fails = |predicate: Val<i32>| wave::ballot(predicate.eq(0));
    let of_group = |name: &str, operation: Operation<i32>| {
        Export::new(format!("__ockl_wgred_{name}_i32"), move |x| {
            group::reduce(operation, x)
        })
    };
    let singles = vec![
        Export::new("__ockl_lane_u32", wave::lane_id),
        Export::new("__ockl_activelane_u32", || {
            wave::count_below(wave::active_lanes())
        }),
        Export::new("__ockl_alisa_u32", sum_from_here_up),
        Export::new("__ockl_wfany_i32", move |predicate| holds(predicate).ne(0)),
        Export::new("__ockl_wfall_i32", move |predicate| fails(predicate).eq(0)),
        Export::new("__ockl_wfsame_i32", move |predicate| {
            holds(predicate).eq(0) | fails(predicate).eq(0)
        }),
        Export::new("__ockl_wfbcast_u32", Val::<u32>::read_lane),
        Export::new("__ockl_wfbcast_u64", Val::<u64>::read_lane),
        Export::new("__ockl_readuplane_i32", read_up::<i32>),
        Export::new("__ockl_readuplane_i64", read_up::<i64>),
        of_group("add", Operation::add()),
        of_group("and", Operation::and()),
        of_group("or", Operation::or()),
    ];
    let floats = [
        of_numbers::<f16>("f16"),
        of_numbers::<f32>("f32"),
        of_numbers::<f64>("f64"),
    ];
    let integers = [
        of_integers::<i32>("i32"),
        of_integers::<u32>("u32"),
        of_integers::<i64>("i64"),
        of_integers::<u64>("u64"),
    ];
    [singles, floats.concat(), integers.concat()].concat()
}

fn of_numbers<T: Number>(suffix: &str) -> Vec<Export> {
    forms::<T>(
        suffix,
        [
            ("add", Operation::add()),
            ("min", Operation::min()),
            ("max", Operation::max()),
        ],
    )
}

fn of_integers<I: Int>(suffix: &str) -> Vec<Export> {
    let bitwise = forms::<I>(
        suffix,
        [
            ("and", Operation::and()),
            ("or", Operation::or()),
            ("xor", Operation::xor()),
        ],
    );
    [of_numbers::<I>(suffix), bitwise].concat()
}

fn forms<T: Number>(suffix: &str, operations: [(&str, Operation<T>); 3]) -> Vec<Export> {
    let both = |(name, operation): (&str, Operation<T>)| {
        let either_scan = move |x: Val<T>, is_inclusive: Val<bool>| -> Val<T> {
            let (inclusive, exclusive) = scan(operation, x);
            select(is_inclusive, inclusive, exclusive)
        };
        [
            Export::new(format!("__ockl_wfred_{name}_{suffix}"), move |x| {
                reduce(operation, x)
            }),
            Export::new(format!("__ockl_wfscan_{name}_{suffix}"), either_scan),
        ]
    };
    operations.into_iter().flat_map(both).collect()
}

/// `x` as `lane` has it, which may be another for each lane. That must be active.
pub fn shuffle<T: Number>(x: Val<T>, lane: Val<u32>) -> Val<T> {
    let by_loop = || {
        partial::fold_lanes(x, operation::number(0), |found, other, value| {
            select(lane.eq(other), value, found)
        })
    };
    match has(Feature::Dpp) {
        true => if_else(partial::is_split(), by_loop, || {
            x.permuted((lane << 2).to())
        }),
        false => by_loop(),
    }
}

/// `x` as the lane `offset` above has it, or as this one does if the wave ends before that.
fn read_up<T: Number>(x: Val<T>, offset: Val<u32>) -> Val<T> {
    let lane = wave::lane_id();
    shuffle(x, select((lane + offset).lt(size()), lane + offset, lane))
}

/// The sum over this lane and the active ones above it.
fn sum_from_here_up(x: Val<u32>) -> Val<u32> {
    let (inclusive, exclusive) = scan(Operation::add(), x);
    inclusive.read_lane(partial::highest(wave::active_lanes())) - exclusive
}
