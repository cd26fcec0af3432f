//! Device-side enqueue: kernels that launch kernels.
//!
//! `enqueue_kernel` only records a command in the device queue. After the parent, the runtime launches the
//! scheduler, which submits the commands that are ready to a hardware queue, and then itself again.
//!
//! A program and the scheduler may have been built with different sets. So the records are used as the
//! runtime describes them, and this set works with AMD's in either role.

mod block;
mod command;
mod event;
mod queue;
mod range;
mod scheduler;

use codegen::{ByRef, Export, Generic, Global, Private, Ptr, Val, if_then, select, when};
use ockl::dispatch::default_queue;

use self::block::Block;
use self::command::{Command, State};
use self::event::{Event, WaitList};
use self::queue::Queue;
use self::range::{NdRange, Range};
use crate::overload::{Spelling, Table};

/// `CLK_ENQUEUE_FAILURE`. OpenCL allows a code that names the cause only under `-g`, of which a library knows nothing.
const FAILURE: i64 = -101;

const EVENT: &str = "ocl_clkevent";

type Handle = Ptr<u8, Global>;
type Pointer = Ptr<u8, Generic>;
/// The number of events to wait for, their list, and where the command's own event goes.
type Events = (Val<u32>, Pointer, Pointer);
/// The number of a block's arguments, and the bytes of local memory for each.
type Sizes = (Val<u32>, Ptr<u64, Private>);

pub fn add(table: &mut Table) {
    table.scalar("get_default_queue", default_queue::<u8>);
    table
        .scalar("enqueue_marker", enqueue_marker)
        .spelled(0, Spelling::Named("ocl_queue"))
        .spelled(2, Spelling::PointerToConst(EVENT))
        .spelled(3, Spelling::PointerTo(EVENT));
    event::add(table, Spelling::Named(EVENT));
    range::add(table);
    for export in [entry_points(), block::queries(), vec![scheduler::export()]].concat() {
        table.export(export).unmangled();
    }
}

/// What clang makes of `enqueue_kernel`. Before version 20 it may pass the range by value, and then only
/// inlining makes the call agree with the function.
fn entry_points() -> Vec<Export> {
    type Start = (Handle, Val<u32>, ByRef<NdRange>);
    fn enqueue(
        (queue, flags, range): Start,
        events: Events,
        block: [Pointer; 2],
        sizes: Sizes,
    ) -> Val<i32> {
        Export::new("enqueue_kernel", enqueue_kernel)
            .call((queue, flags, range.0, events, block, sizes))
    }
    let no_events = || (Val::of(0), Ptr::from_address(0), Ptr::from_address(0));
    let no_sizes = || (Val::of(0), Ptr::from_address(0));
    [
        Export::new("__enqueue_kernel_basic", move |start, block| {
            enqueue(start, no_events(), block, no_sizes())
        }),
        Export::new(
            "__enqueue_kernel_basic_events",
            move |start, events, block| enqueue(start, events, block, no_sizes()),
        ),
        Export::new("__enqueue_kernel_varargs", move |start, block, sizes| {
            enqueue(start, no_events(), block, sizes)
        }),
        Export::new("__enqueue_kernel_events_varargs", enqueue),
    ]
    .map(Export::always_inlined)
    .into()
}

/// A range without work-items makes a marker.
fn enqueue_kernel(
    queue: Handle,
    flags: Val<u32>,
    range: Ptr<NdRange, Private>,
    events: Events,
    [kernel, literal]: [Pointer; 2],
    sizes: Sizes,
) -> Val<i32> {
    let (range, block) = (Range::read(range), Block::new(kernel, literal, sizes));
    let is_valid = |queue: Queue| range.is_valid() & block.fits(queue.argument_bytes());
    submit(queue, flags, events, is_valid, |command| {
        if_then(!range.is_empty(), || block.prepare(command, &range));
        range
            .is_empty()
            .pick(State::Marker as i64, State::Ready as i64)
    })
}

fn enqueue_marker(queue: Handle, events: Events) -> Val<i32> {
    let marker = |_| Val::of(State::Marker as i64);
    submit(
        queue,
        Val::of(command::NO_WAIT),
        events,
        |_| events.0.ne(0),
        marker,
    )
}

/// Adds a command to `queue` if it `is_valid` and there is room, and otherwise changes nothing. `fill`
/// writes what is particular to the command, and gives its state.
fn submit(
    queue: Handle,
    flags: Val<u32>,
    (count, list, result): Events,
    is_valid: impl Fn(Queue) -> Val<bool>,
    fill: impl Fn(Command) -> Val<u32>,
) -> Val<i32> {
    let (queue, parent, waits) = (
        Queue::new(queue),
        Command::running(),
        WaitList::new(count, list),
    );
    let in_slot = |command: Command| {
        let event = when(
            !result.is_null(),
            || Event::for_command(queue).address(),
            Val::of(0),
        );
        let succeeds = result.is_null() | event.ne(0);
        if_then(!succeeds, || queue.free(command));
        if_then(succeeds, || {
            command.adopt(parent, flags, waits, Event::at(event));
            // The list is copied first, as the result may take the place of one of its events.
            if_then(!result.is_null(), || result.cast().store(event));
            command.set_state(fill(command));
        });
        succeeds
    };
    let attempt = || {
        let is_sound = is_valid(queue) & waits.is_valid(queue.most_waits());
        let slot = when(is_sound, || queue.claim().address(), Val::of(0));
        when(slot.ne(0), || in_slot(Command::at(slot)), Val::of(false))
    };
    let succeeds = when(
        queue.exists() & parent.address().ne(0),
        attempt,
        Val::of(false),
    );
    select(succeeds, 0, FAILURE)
}
