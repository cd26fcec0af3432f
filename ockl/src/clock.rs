//! The counters of time.

use codegen::{Export, Feature, Val, call, has, repeat_while, wave};

pub(crate) fn exports() -> Vec<Export> {
    vec![
        Export::new("__ockl_cyclectr_u64", cycles),
        Export::new("__ockl_steadyctr_u64", steady),
        Export::new("__ockl_rtcwait_u32", wait),
    ]
}

/// The time on a clock that all work-items share, given the nanoseconds of 1,024 cycles. Where the
/// cycles are no such clock, the steady counter runs at 100 MHz.
pub fn nanoseconds(of_1024_cycles: Val<u32>) -> Val<u64> {
    match has(Feature::LocalCycleCounter) {
        true => steady() * 10,
        false => {
            let (cycles, period) = (cycles(), of_1024_cycles.to::<u64>());
            (cycles >> 10) * period + (((cycles & 1023) * period) >> 10)
        }
    }
}

fn cycles() -> Val<u64> {
    call("llvm.readcyclecounter", ())
}

/// The counter whose rate is fixed. Where there is none, the cycles stand in. LLVM 18 lacks the
/// intrinsic that serves every processor.
fn steady() -> Val<u64> {
    const REAL_TIME: i64 = 0x83;
    match (has(Feature::SteadyClock), has(Feature::ClockMessage)) {
        (true, true) => call("llvm.amdgcn.s.sendmsg.rtn.i64", Val::<i32>::of(REAL_TIME)),
        (true, false) => call("llvm.amdgcn.s.memrealtime", ()),
        (false, _) => cycles(),
    }
}

/// Sleeps until the steady counter has gone on by the `ticks` of the first active lane.
fn wait(ticks: Val<u32>) {
    let end = steady() + wave::from_first_lane(ticks).to::<u64>();
    repeat_while((), |()| steady().lt(end), |()| wave::sleep(1));
}
