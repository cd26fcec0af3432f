//! The red zones that the compiler leaves after variables. A code object's constructor poisons them, and its
//! destructor clears them, each in one work-item.

use codegen::{Export, Global, Ptr, Record, Val, count_up, if_then, record};

use crate::shadow::{Poison, poison};

record! {
    /// The compiler's description of a variable.
    Variable[64] { 0 ADDRESS: u64, 8 SIZE: u64, 16 SIZE_WITH_RED_ZONE: u64 }
}

type Address = Val<u64>;

pub fn exports() -> Vec<Export> {
    let pair = |verb: &str, is_registered: bool| {
        let each = move |first: Address, count: Val<u64>| {
            count_up(count, |index| {
                mark(Ptr::from_address(first).nth(index), is_registered)
            })
        };
        // Every source file of a code object passes the same flag, and the records of them all.
        let once = move |flag: Address, first: Address, end: Address| {
            let (flag, wanted) = (
                Ptr::<u64, Global>::from_address(flag),
                i64::from(is_registered),
            );
            if_then(flag.load().ne(wanted), || {
                each(first, (end - first) / Variable::BYTES);
                flag.store(wanted);
            });
        };
        [
            Export::new(format!("__asan_{verb}_globals"), each),
            Export::new(format!("__asan_{verb}_elf_globals"), once),
        ]
    };
    [pair("register", true), pair("unregister", false)].concat()
}

/// The variable itself is cleared too, as the host may have poisoned that memory while it was free.
fn mark(variable: Ptr<Variable, Global>, is_registered: bool) {
    let start = variable.field(Variable::ADDRESS).load();
    let end = start + variable.field(Variable::SIZE_WITH_RED_ZONE).load();
    poison(start, end, Poison::None);
    if is_registered {
        poison(
            start + variable.field(Variable::SIZE).load(),
            end,
            Poison::GlobalRedZone,
        );
    }
}
