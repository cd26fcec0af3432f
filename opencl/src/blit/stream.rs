//! The operations by which a stream writes a word or waits for one. One work-item runs each.
//!
//! The host and other devices use the word too, so every access is atomic at system scope.

use codegen::Ordering::{Acquire, Relaxed, Release};
use codegen::{
    Axis, Export, Global, Int, Ptr, Scope, Update, Val, count_up, fence, if_else, if_then, record,
    repeat_while, select, wave,
};
use ockl::work_item::global_id;

record! {
    /// HIP's `hipStreamBatchMemOpParams`.
    Operation[48] { 0 KIND: u32, 8 ADDRESS: u64, 16 VALUE: u64, 24 CONDITION: u32 }
}

/// The kinds of operation that HIP supports.
const WAIT_32: i64 = 1;
const WRITE_32: i64 = 2;
const WAIT_64: i64 = 4;
const WRITE_64: i64 = 5;

/// The address of a word of 32 bits, and that of one of 64. One is null.
type Word = (Ptr<u32, Global>, Ptr<u64, Global>);

pub fn exports() -> Vec<Export> {
    vec![
        Export::new("__amd_streamOpsWrite", write),
        Export::new("__amd_streamOpsIncrement", add),
        Export::new("__amd_streamOpsDecrement", |word, value: Val<u64>| {
            add(word, -value)
        }),
        Export::new("__amd_streamOpsWait", wait),
        Export::new("__amd_batchMemOp", batch),
    ]
}

fn write((narrow, wide): Word, value: Val<u64>) {
    if_else(
        narrow.address().ne(0),
        || {
            narrow
                .atomic(Scope::System)
                .store(value.to::<u32>(), Release)
        },
        || wide.atomic(Scope::System).store(value, Release),
    );
}

fn add((narrow, wide): Word, value: Val<u64>) {
    if_else(
        narrow.address().ne(0),
        || {
            _ = narrow
                .atomic(Scope::System)
                .update(Update::Add, value.to::<u32>(), Release)
        },
        || {
            _ = wide
                .atomic(Scope::System)
                .update(Update::Add, value, Release)
        },
    );
}

fn wait((narrow, wide): Word, value: Val<u64>, condition: Val<u64>, mask: Val<u64>) {
    if_else(
        narrow.address().ne(0),
        || poll(narrow, value.to(), condition, mask.to()),
        || poll(wide, value, condition, mask),
    );
    fence(Acquire, Scope::System);
}

/// The conditions are HIP's: at least, equal, and, nor. Any other holds at once.
fn poll<I: Int>(word: Ptr<I, Global>, value: Val<I>, condition: Val<u64>, mask: Val<I>) {
    let is_unmet = |()| {
        let seen = word.atomic(Scope::System).load(Relaxed) & mask;
        let unmet = [
            seen.lt(value),
            seen.ne(value),
            (seen & value).eq(0),
            (!(seen | value) & mask).eq(0),
        ];
        let pick = |others: Val<bool>, (number, unmet): (i64, Val<bool>)| {
            select(condition.eq(number), unmet, others)
        };
        (0..).zip(unmet).fold(Val::of(false), pick)
    };
    repeat_while((), is_unmet, |()| wave::sleep(4));
}

/// There is a work-item for each operation, but the first does them all, so that they keep their order.
fn batch(operations: Ptr<Operation, Global>, count: Val<u32>) {
    let perform = |index| {
        let operation = operations.nth(index);
        let (kind, address) = (
            operation.field(Operation::KIND).load(),
            operation.field(Operation::ADDRESS).load(),
        );
        let narrow: Val<u64> = select(kind.le(WRITE_32), address, 0);
        let word = (Ptr::from_address(narrow), Ptr::from_address(address));
        let value = operation.field(Operation::VALUE).load();
        if_then(kind.eq(WRITE_32) | kind.eq(WRITE_64), || write(word, value));
        if_then(kind.eq(WAIT_32) | kind.eq(WAIT_64), || {
            let condition = operation.field(Operation::CONDITION).load();
            wait(word, value, condition.to(), Val::of(-1));
        });
    };
    if_then(global_id(Axis::X).eq(0), || count_up(count, perform));
}
