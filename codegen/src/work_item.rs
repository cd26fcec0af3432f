//! What the hardware and the runtime tell a work-item about itself.

use crate::ir;
use crate::{Constant, Generic, Ptr, Val, Value, call};

/// A dimension of the grid.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Axis {
    X = 0,
    Y = 1,
    Z = 2,
}

impl Axis {
    /// All three, in order.
    pub const ALL: [Self; 3] = [Self::X, Self::Y, Self::Z];

    /// Its name in the intrinsics.
    pub fn letter(self) -> char {
        ['x', 'y', 'z'][self as usize]
    }
}

fn read<V: Value>(name: &str) -> V {
    V::from_node(ir::call(&format!("llvm.amdgcn.{name}"), &[], &[V::ty(1)])[0])
}

/// clang 22 hoists an instruction that it takes to be free, such as the call for an id, out of an arm
/// of a three-way branch, and then gives poison to the phi that it fed. It leaves a copy alone.
/// Making the calls convergent would avoid that too, but would keep them inside every loop.
fn id(name: &str, axis: Axis) -> Val<u32> {
    read::<Val<u32>>(&format!("{name}.id.{}", axis.letter())).copied()
}

/// The work-item's position in its group, which holds at most 1024.
pub fn local_id(axis: Axis) -> Val<u32> {
    id("workitem", axis).known_within(0, 1023)
}

/// The group's position in the grid.
pub fn group_id(axis: Axis) -> Val<u32> {
    id("workgroup", axis)
}

/// The same as the intrinsic gives it, for an expression that the backend must recognise.
pub fn bare_group_id(axis: Axis) -> Val<u32> {
    read(&format!("workgroup.id.{}", axis.letter()))
}

/// The HSA packet that dispatched the kernel.
pub fn dispatch_packet() -> Ptr<u8, Constant> {
    read("dispatch.ptr")
}

/// The arguments that the runtime appends to the kernel's own. Read them at constant offsets only,
/// or the kernel asks the runtime for all of them.
pub fn implicit_arguments() -> Ptr<u8, Constant> {
    read("implicitarg.ptr")
}

/// Waits for the other waves of the group. It orders no memory, and its export must be convergent.
pub fn work_group_barrier() {
    ir::call("llvm.amdgcn.s.barrier", &[], &[]);
}

/// Where the routine returns to. Its export must never be inlined.
pub fn return_address() -> Val<u64> {
    call::<Ptr<u8, Generic>>("llvm.returnaddress", Val::<i32>::of(0)).address()
}
