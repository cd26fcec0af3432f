//! Copies and fills of buffers.
//!
//! The runtime checks that offsets and pitches are multiples of a unit, but not that the buffers start at
//! one, so no access assumes any alignment. That costs nothing, as HSA allows unaligned accesses.

use codegen::{Axis, Constant, Export, Global, Int, Ptr, Val, count_up, if_else, if_then};
use ockl::work_item::global_id;

use super::{linear, within};

type Buffer = Ptr<u8, Global>;
type Size = Val<u64>;
/// The pitch of a row, that of a slice, and the start, in units.
type Rectangle = Val<u64>;

pub fn exports() -> Vec<Export> {
    vec![
        Export::with_width(
            "__amd_copyBufferRect",
            4,
            |source, target, from, to, size| {
                within(size, |id| {
                    copy::<u8>(1, source, place(from, id), target, place(to, id))
                })
            },
        ),
        Export::with_width(
            "__amd_copyBufferRectAligned",
            4,
            |source, target, from, to, size: Size| {
                let unit = size.element(3).to();
                within(size, |id| {
                    copy_unit(unit, source, place(from, id), target, place(to, id))
                })
            },
        ),
        Export::new(
            "__amd_copyBufferAligned",
            |source, target, from: Size, to: Size, count: Size, unit| {
                let x = global_id(Axis::X);
                if_then(x.lt(count), || {
                    copy_unit(unit, source, from + x, target, to + x)
                })
            },
        ),
        Export::new("__amd_fillBufferAligned2D", fill),
    ]
}

fn place(rectangle: Rectangle, id: [Val<u64>; 3]) -> Val<u64> {
    rectangle.element(2) + linear(id, rectangle)
}

/// Copies one unit of 4 or 16 `bytes`.
fn copy_unit(bytes: Val<u32>, source: Buffer, from: Size, target: Buffer, to: Size) {
    let words = |count| copy::<u32>(count, source, from, target, to);
    if_else(bytes.eq(16), || words(4), || words(1));
}

/// Copies the unit `from` to the unit `to`, where a unit is `count` `I`s.
fn copy<I: Int>(count: u32, source: Buffer, from: Size, target: Buffer, to: Size) {
    let unit = |buffer: Buffer, index: Size| buffer.cast::<I>().of_width(count).plus(index);
    unit(target, to).store_aligned(unit(source, from).load_aligned(1), 1);
}

/// Each work-item writes `pattern` once. Of `buffers`, whose units have 1, 2, 4 and 8 bytes, one is not null.
/// `width` is in bytes, and the other sizes are in units.
fn fill(
    buffers: [Buffer; 4],
    pattern: Ptr<u8, Constant>,
    units: Val<u32>,
    [offset, width, height, pitch]: [Size; 4],
) {
    let (column, y) = (global_id(Axis::X) * units.to::<u64>(), global_id(Axis::Y));
    let start = offset + y * pitch + column;
    fn write<I: Int>(
        buffer: Buffer,
        pattern: Ptr<u8, Constant>,
        units: Val<u32>,
        [start, column, width]: [Size; 3],
    ) {
        let is_inside = (column * i64::from(I::KIND.bits() / 8)).lt(width);
        if_then(buffer.address().ne(0) & is_inside, || {
            let first = buffer.cast::<I>().plus(start);
            count_up(units, |unit| {
                first
                    .plus(unit)
                    .store_aligned(pattern.cast().plus(unit).load(), 1)
            });
        });
    }
    if_then(y.lt(height), || {
        let writers = [write::<u8>, write::<u16>, write::<u32>, write::<u64>];
        for (write, buffer) in writers.into_iter().zip(buffers) {
            write(buffer, pattern, units, [start, column, width]);
        }
    });
}
