//! Where a work-group is in its cluster. On a processor without clusters, each group is one of its own.

use codegen::{Axis, Export, Feature, Val, call, has};

use crate::work_item::along;

pub fn exports() -> Vec<Export> {
    let by_axis = |name: &str, axis: Axis| read(&format!("{name}.{}", axis.letter()));
    vec![
        Export::new("__ockl_cluster_workgroup_id", move |number| {
            along(number, 0, |axis| by_axis("id", axis))
        }),
        Export::new("__ockl_cluster_num_workgroups", move |number| {
            along(number, 0, |axis| by_axis("max.id", axis)) + 1
        }),
        Export::new("__ockl_cluster_flat_num_workgroups", || {
            read("max.flat.id") + 1
        }),
    ]
}

/// An LLVM that lacks these intrinsics lacks the processors too, and takes them for unused functions.
fn read(name: &str) -> Val<u32> {
    match has(Feature::Clusters) {
        true => call(&format!("llvm.amdgcn.cluster.workgroup.{name}"), ()),
        false => Val::of(0),
    }
}
