//! Votes and ballots. A ballot has four words, of which a wave fills at most two.

use codegen::{Fixed, Val, f16, wave};

use crate::groups::max_sub_group_size;
use crate::overload::{Table, for_each_type};

type Ballot = Fixed<u32, 4>;
type Mask = Val<u64>;

pub fn add(table: &mut Table) {
    table.scalar("sub_group_elect", || wave::is_first_lane().to::<i32>());
    for_each_type!(T in [i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64] => {
        table.scalar("sub_group_non_uniform_all_equal", |x: Val<T>| {
            (!wave::any(!x.eq(wave::from_first_lane(x)))).to::<i32>()
        })
    });

    table.scalar("sub_group_ballot", |holds: Val<i32>| {
        ballot(wave::ballot(holds.ne(0)))
    });
    table.scalar("sub_group_inverse_ballot", |bits| {
        bit(bits, wave::lane_id())
    });
    table.scalar("sub_group_ballot_bit_extract", bit);
    type Count = fn(Mask) -> Mask;
    let counts: [(&str, Count); 5] = [
        ("bit_count", |mask| (mask & whole()).count_ones()),
        ("inclusive_scan", |mask| (mask & up_to_here()).count_ones()),
        ("exclusive_scan", |mask| wave::count_below(mask).to()),
        ("find_lsb", Val::trailing_zeros),
        ("find_msb", |mask| 63 - (mask & whole()).leading_zeros()),
    ];
    for (name, count) in counts {
        table.scalar(&format!("sub_group_ballot_{name}"), move |bits: Ballot| {
            count(mask_of(bits)).to::<u32>()
        });
    }
    type Lanes = fn() -> Mask;
    let masks: [(&str, Lanes); 5] = [
        ("eq", here),
        ("lt", || here() - 1),
        ("le", up_to_here),
        ("gt", || !up_to_here() & whole()),
        ("ge", || -here() & whole()),
    ];
    for (name, mask) in masks {
        table.scalar(
            &format!("get_sub_group_{name}_mask"),
            move || ballot(mask()),
        );
    }
}

fn ballot(mask: Mask) -> Ballot {
    Fixed(Val::from_elements([mask, Val::of(0)]).bit_cast())
}

fn mask_of(Fixed(bits): Ballot) -> Mask {
    bits.bit_cast::<u64>().element(0)
}

fn bit(bits: Ballot, index: Val<u32>) -> Val<i32> {
    (mask_of(bits) >> (index & 63).to::<u64>() & 1).to()
}

fn here() -> Mask {
    1 << wave::lane_id().to::<u64>()
}

fn up_to_here() -> Mask {
    (here() << 1) - 1
}

/// The lanes that the largest sub-group has. No other bit of a ballot counts.
fn whole() -> Mask {
    Val::<u64>::of(-1) >> (64 - max_sub_group_size()).to::<u64>()
}
