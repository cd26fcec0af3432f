//! Values from other work-items. What comes from an inactive one, or from beyond the sub-group, is undefined.

use codegen::{Fixed, Number, Val, f16, per_element, select, wave};
use ockl::wave::shuffle;

use crate::groups::max_sub_group_size;
use crate::overload::{Table, for_each_type};

type Lane = Val<u32>;

pub fn add(table: &mut Table) {
    for_each_type!(T in [i8, u8, i16, u16, i32, u32, i64, u64, f16, f32, f64] => of_type::<T>(table));
}

fn of_type<T: Number>(table: &mut Table) {
    let broadcast = |x: Val<T>, Fixed(lane): Fixed<u32, 1>| per_element(x, |x| x.read_lane(lane));
    table
        .every_width("sub_group_broadcast", broadcast)
        .also_called(&["sub_group_non_uniform_broadcast".to_owned()]);
    table.scalar("sub_group_broadcast_first", wave::from_first_lane::<T>);

    type Source = fn(Lane, Val<u32>) -> Lane;
    let sources: [(&str, Source); 4] = [
        ("", |_, index| index),
        ("_xor", |own, mask| own ^ mask),
        ("_up", |own, delta| own - delta),
        ("_down", |own, delta| own + delta),
    ];
    for (suffix, source) in sources {
        table.scalar(
            &format!("sub_group_shuffle{suffix}"),
            move |x: Val<T>, operand| shuffle(x, source(wave::lane_id(), operand)),
        );
    }
    table.scalar("sub_group_rotate", |x: Val<T>, delta: Val<i32>| {
        let size = max_sub_group_size().to::<i32>();
        let rest = (wave::lane_id().to::<i32>() + delta % size) % size;
        shuffle(x, select::<Val<i32>>(rest.lt(0), rest + size, rest).to())
    });
    table.scalar(
        "sub_group_clustered_rotate",
        |x: Val<T>, delta: Val<i32>, lanes: Val<u32>| {
            let own = wave::lane_id();
            shuffle(x, own & -lanes | (own + delta.to::<u32>()) & (lanes - 1))
        },
    );
}
