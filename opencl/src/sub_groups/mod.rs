//! What the work-items of a sub-group do together, with the `cl_khr_subgroup_*` extensions.
//!
//! A sub-group is a wave. Every routine leaves inactive lanes out, so a function that OpenCL allows only
//! where all take part is the same as its non-uniform twin.

mod arithmetic;
mod ballot;
mod exchange;

use crate::overload::Table;

pub fn add(table: &mut Table) {
    arithmetic::add(table);
    ballot::add(table);
    exchange::add(table);
}
