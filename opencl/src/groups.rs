//! The functions of work-groups, and the sizes and votes of sub-groups, which are waves.

use codegen::{Number, Val, f16, wave};
use ockl::wave::{Operation, group, size};
use ockl::work_item::{index_in_group, items_in_group, items_in_whole_group, local_index};

use crate::overload::{Table, for_each_type};

pub fn add(table: &mut Table) {
    table.scalar("get_sub_group_id", group::wave_index);
    table.scalar("get_sub_group_local_id", wave::lane_id);
    table.scalar("get_num_sub_groups", group::wave_count);
    table.scalar("get_enqueued_num_sub_groups", || {
        (items_in_whole_group() + size() - 1) / size()
    });
    table.scalar("get_max_sub_group_size", max_sub_group_size);
    table.scalar("get_sub_group_size", || {
        (items_in_group() - group::wave_index() * size()).min(size())
    });

    table
        .scalar("sub_group_any", |holds: Val<i32>| {
            wave::any(holds.ne(0)).to::<i32>()
        })
        .also_called(&["sub_group_non_uniform_any".to_owned()]);
    table
        .scalar("sub_group_all", |holds: Val<i32>| {
            (!wave::any(holds.eq(0))).to::<i32>()
        })
        .also_called(&["sub_group_non_uniform_all".to_owned()]);
    table.scalar("work_group_any", |holds: Val<i32>| {
        group::any(holds.ne(0)).to::<i32>()
    });
    table.scalar("work_group_all", |holds: Val<i32>| {
        (!group::any(holds.eq(0))).to::<i32>()
    });
    for_each_type!(T in [i32, u32, i64, u64, f16, f32, f64] => {
        collectives::<T>(table);
        broadcasts::<T>(table);
    });
}

/// The size of every sub-group but the last of a work-group.
pub fn max_sub_group_size() -> Val<u32> {
    items_in_whole_group().min(size())
}

fn collectives<T: Number>(table: &mut Table) {
    for (name, operation) in [
        ("add", Operation::<T>::add()),
        ("min", Operation::min()),
        ("max", Operation::max()),
    ] {
        table.scalar(&format!("work_group_reduce_{name}"), move |x| {
            group::reduce(operation, x)
        });
        table.scalar(&format!("work_group_scan_inclusive_{name}"), move |x| {
            group::scan(operation, x).0
        });
        table.scalar(&format!("work_group_scan_exclusive_{name}"), move |x| {
            group::scan(operation, x).1
        });
    }
}

fn broadcasts<T: Number>(table: &mut Table) {
    let from = |value: Val<T>, ids: [Val<u64>; 3]| {
        group::broadcast(value, local_index().eq(index_in_group(ids.map(Val::to))))
    };
    table.scalar("work_group_broadcast", move |value, x| {
        from(value, [x, Val::of(0), Val::of(0)])
    });
    table.scalar("work_group_broadcast", move |value, x, y| {
        from(value, [x, y, Val::of(0)])
    });
    table.scalar("work_group_broadcast", move |value, x, y, z| {
        from(value, [x, y, z])
    });
}
