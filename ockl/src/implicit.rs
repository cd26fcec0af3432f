//! A kernel's implicit arguments. A kernel asks the runtime for a pointer among them only if it reads it.

use codegen::{
    Element, Field, Global, Ptr, Record, Val, Values, abi_version, if_else, implicit_arguments,
    record,
};

record! {
    /// The implicit arguments of code objects v5 and v6.
    V5[256] {
        0 WHOLE_GROUPS: u32[3], 12 GROUP_SIZE: u16[3], 18 REMAINDER: u16[3], 40 GLOBAL_OFFSET: u64[3],
        64 DIMENSIONS: u16, 72 PRINTF_BUFFER: u64, 80 HOSTCALL_BUFFER: u64, 88 COOPERATIVE_LAUNCH: u64,
        96 HEAP: u64, 104 DEFAULT_QUEUE: u64, 112 COMPLETION_ACTION: u64, 120 DYNAMIC_LDS: u32,
        192 APERTURES: u64, 200 QUEUE: u64,
    }
    /// Those of v4, where a kernel has a printf buffer or a hostcall buffer, but not both.
    V4[56] {
        0 GLOBAL_OFFSET: u64[3], 24 BUFFER: u64, 32 DEFAULT_QUEUE: u64, 40 COMPLETION_ACTION: u64, 48 COOPERATIVE_LAUNCH: u64,
    }
}

/// Where a pointer lies, in each version.
#[derive(Clone, Copy)]
pub struct Argument(Field<V5, u64>, Field<V4, u64>);

pub const PRINTF_BUFFER: Argument = Argument(V5::PRINTF_BUFFER, V4::BUFFER);
pub const HOSTCALL_BUFFER: Argument = Argument(V5::HOSTCALL_BUFFER, V4::BUFFER);
pub const COOPERATIVE_LAUNCH: Argument = Argument(V5::COOPERATIVE_LAUNCH, V4::COOPERATIVE_LAUNCH);
pub const DEFAULT_QUEUE: Argument = Argument(V5::DEFAULT_QUEUE, V4::DEFAULT_QUEUE);
pub const COMPLETION_ACTION: Argument = Argument(V5::COMPLETION_ACTION, V4::COMPLETION_ACTION);

impl Argument {
    pub fn pointer<T: Element>(self) -> Ptr<T, Global> {
        Ptr::from_address(by_abi(|| implicit(self.0), || implicit(self.1)))
    }
}

pub fn implicit<R: Record, T: Element>(field: Field<R, T>) -> Val<T> {
    implicit_arguments().cast().field(field).load()
}

pub fn by_abi<V: Values>(since_v5: impl Fn() -> V, in_v4: impl Fn() -> V) -> V {
    if_else(abi_version().ge(500), since_v5, in_v4)
}
