//! What the compiler calls at an access: a report if its own check has failed, or the whole check.

use codegen::{Export, Generic, Ptr, Val, call, if_then};

use crate::report::{Access, GOES_ON, READ, WRITE, of_caller, report};
use crate::shadow::{covers, first_poisoned};

type Address = Val<u64>;
type Pointer = Ptr<u8, Generic>;

pub fn exports() -> Vec<Export> {
    let mut exports = vec![
        copying("memcpy"),
        copying("memmove"),
        Export::new("__asan_memset", set),
    ];
    type Action = fn(Address, Access);
    let actions: [(&str, &str, Action); 2] = [("report_", "_n", report), ("", "N", check)];
    for (prefix, any_size, action) in actions {
        for (verb, direction) in [("load", READ), ("store", WRITE)] {
            for (suffix, flags) in [("", direction), ("_noabort", direction | GOES_ON)] {
                let symbol = |size: &str| format!("__asan_{prefix}{verb}{size}{suffix}");
                let sized = move |address, bytes| action(address, of_caller(bytes, flags));
                exports.push(Export::new(symbol(any_size), sized));
                exports.extend([1, 2, 4, 8, 16].map(|bytes: i64| {
                    Export::new(symbol(&bytes.to_string()), move |address| {
                        sized(address, Val::of(bytes))
                    })
                }));
            }
        }
    }
    exports.into_iter().map(Export::never_inlined).collect()
}

fn check(address: Address, access: Access) {
    let check = |address: Address, access: Access| {
        if_then(covers(address), || {
            let poisoned = first_poisoned(address, access[0]);
            if_then(poisoned.ne(0), || report(poisoned, access));
        });
    };
    Export::new("check", check)
        .convergent()
        .call((address, access))
}

fn copying(name: &'static str) -> Export {
    Export::new(
        format!("__asan_{name}"),
        move |target: Pointer, source: Pointer, bytes: Val<u64>| {
            check(source.address(), of_caller(bytes, READ));
            check(target.address(), of_caller(bytes, WRITE));
            call::<()>(
                &format!("llvm.{name}.p0.p0.i64"),
                (target, source, bytes, Val::<bool>::of(false)),
            );
            target
        },
    )
}

fn set(target: Pointer, value: Val<i32>, bytes: Val<u64>) -> Pointer {
    check(target.address(), of_caller(bytes, WRITE));
    call::<()>(
        "llvm.memset.p0.i64",
        (target, value.to::<u8>(), bytes, Val::<bool>::of(false)),
    );
    target
}
