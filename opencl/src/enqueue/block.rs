//! A block that is to run as a kernel.
//!
//! That kernel's arguments are the block's literal, an offset into the LDS for each of the block's own
//! parameters, and the implicit arguments.

use codegen::{Export, Generic, Global, Private, Ptr, Val, record, repeat_while};
use ockl::dispatch::{Dispatch, IMPLICIT_BYTES};
use ockl::wave::size;

use super::command::{Command, Wrap};
use super::range::{NdRange, Range, USUAL_GROUP};

record! {
    /// What the runtime writes for each such kernel, as it loads the program.
    Handle[16] { 0 DESCRIPTOR: u64, 8 PRIVATE_BYTES: u32, 12 LDS_BYTES: u32 }
    /// The kernel descriptor.
    Descriptor[64] { 56 PROPERTIES: u16 }
}

/// The property of a kernel whose need of stack the compiler could not bound.
const HAS_DYNAMIC_STACK: i64 = 1 << 11;
/// What such a kernel gets beyond its fixed frame: the runtime's default.
const DYNAMIC_STACK_BYTES: i64 = 1024;

/// What a work-group may have on every processor that AMD's runtime supports.
const MOST_LDS_BYTES: i64 = 64 << 10;

/// An array is aligned as its size is, which is at least as its type needs, up to that of a `double16`.
const ALIGNMENTS: [i64; 2] = [16, 128];

type Pointer = Ptr<u8, Generic>;

/// The functions behind `get_kernel_work_group_size` and its like. They take a kernel and a literal.
pub fn queries() -> Vec<Export> {
    // clang 19 passes the range's private address, which arrives as the lower half of this pointer.
    let items =
        |range: Ptr<NdRange, Generic>| Range::read(range.in_space()).items_in_group().to::<u32>();
    vec![
        Export::new("__get_kernel_work_group_size_impl", |_: [Pointer; 2]| {
            Val::<u32>::of(USUAL_GROUP)
        }),
        Export::new(
            "__get_kernel_preferred_work_group_size_multiple_impl",
            |_: [Pointer; 2]| size(),
        ),
        Export::new(
            "__get_kernel_max_sub_group_size_for_ndrange_impl",
            move |range, _: [Pointer; 2]| items(range).min(size()),
        ),
        Export::new(
            "__get_kernel_sub_group_count_for_ndrange_impl",
            move |range, _: [Pointer; 2]| (items(range) + size() - 1) / size(),
        ),
    ]
}

pub struct Block {
    handle: Ptr<Handle, Global>,
    /// It starts with its own size.
    literal: Pointer,
    parameters: Val<u32>,
    /// The bytes of local memory that each parameter points at.
    sizes: Ptr<u64, Private>,
}

impl Block {
    pub fn new(
        kernel: Pointer,
        literal: Pointer,
        (parameters, sizes): (Val<u32>, Ptr<u64, Private>),
    ) -> Self {
        Self {
            handle: kernel.in_space().cast(),
            literal,
            parameters,
            sizes,
        }
    }

    fn literal_bytes(&self) -> Val<u32> {
        self.literal.cast().load()
    }

    fn first_parameter(&self) -> Val<u32> {
        (self.literal_bytes() + 3) & -4
    }

    fn first_implicit_argument(&self) -> Val<u32> {
        (self.first_parameter() + 4 * self.parameters + 7) & -8
    }

    /// Tells `place` the index and offset of each parameter, and gives the bytes of LDS in all. A size of 0,
    /// which OpenCL forbids, counts as one that is too large.
    fn lay_out_lds(&self, place: impl Fn(Val<u32>, Val<u32>)) -> Val<u32> {
        let step = |(index, end): (Val<u32>, Val<u32>)| {
            let bytes = (self.sizes.plus(index).load() - 1)
                .min(MOST_LDS_BYTES)
                .to::<u32>()
                + 1;
            let alignment = (bytes & -bytes).clamp(ALIGNMENTS[0], ALIGNMENTS[1]);
            let start = (end + alignment - 1) & -alignment;
            place(index, start);
            (index + 1, start + bytes)
        };
        let start = (Val::of(0), self.handle.field(Handle::LDS_BYTES).load());
        repeat_while(
            start,
            |(index, _): (Val<u32>, _)| index.lt(self.parameters),
            step,
        )
        .1
    }

    /// Whether its arguments fit in `room` bytes, and its local memory in the LDS.
    pub fn fits(&self, room: Val<u32>) -> Val<bool> {
        (self.first_implicit_argument() + IMPLICIT_BYTES).le(room)
            & self.lay_out_lds(|_, _| ()).le(MOST_LDS_BYTES)
    }

    /// Writes the arguments and the packet of `command`.
    pub fn prepare(&self, command: Command, range: &Range) {
        let packet = command.field(Wrap::PACKET);
        let arguments = Dispatch::arguments_of(packet);
        arguments.copy_from(self.literal, self.literal_bytes());
        let parameters = arguments.plus(self.first_parameter()).cast::<u32>();
        let kernel = self.handle.field(Handle::DESCRIPTOR).load();
        let properties = Ptr::<Descriptor, Global>::from_address(kernel)
            .field(Descriptor::PROPERTIES)
            .load();
        let stack = (properties & HAS_DYNAMIC_STACK)
            .ne(0)
            .pick::<u32>(DYNAMIC_STACK_BYTES, 0);
        let dispatch = Dispatch {
            kernel,
            dimensions: range.dimensions,
            offset: range.offset,
            grid: range.grid.map(Val::to),
            group: range.group.map(Val::to),
            private_bytes: self.handle.field(Handle::PRIVATE_BYTES).load() + stack,
            fixed_lds_bytes: self.handle.field(Handle::LDS_BYTES).load(),
            lds_bytes: self.lay_out_lds(|index, offset| parameters.plus(index).store(offset)),
        };
        dispatch.write_implicit_arguments(
            arguments.plus(self.first_implicit_argument()),
            command.address(),
        );
        dispatch.write_packet(packet);
    }
}
