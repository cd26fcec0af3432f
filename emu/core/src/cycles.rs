//! The issue cycles that waves spend, where a plain f32 instruction takes 1. They are a model's.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use targets::{Feature, Processor};

use crate::weights::{Model, Weights, is_narrow_transcendental};

/// Instructions that only tell the hardware how to wait or to schedule, and take no issue slot.
pub(crate) const HINTS: [&str; 7] = [
    "s_wait",
    "s_delay_alu",
    "s_clause",
    "s_inst_prefetch",
    "s_set_inst_prefetch_distance",
    "s_setprio",
    "s_version",
];

/// What each 32 bits of a load from each lane cost. The four SIMDs of a compute unit share one path from the
/// cache, which takes as long for a wave's words as a SIMD does for an instruction.
const LOADED_WORD: u64 = 4;

/// The words of a load whose mnemonic ends in `size`.
fn words(size: &str) -> u64 {
    match size {
        "dwordx2" | "b64" => 2,
        "dwordx3" | "b96" => 3,
        "dwordx4" | "b128" => 4,
        _ => 1,
    }
}

/// Issue cycles, by the unit that an instruction goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cycles {
    /// Vector ALU instructions.
    pub vector: u64,
    /// Scalar ALU instructions, branches and wait states.
    pub scalar: u64,
    /// Instructions that go to memory or the LDS.
    pub memory: u64,
    /// The part of those that the first model did not count.
    #[serde(skip)]
    added: u64,
}

impl Cycles {
    /// All of them: a wave issues one instruction at a time.
    #[inline]
    pub fn total(&self) -> u64 {
        self.vector + self.scalar + self.memory
    }

    /// The same under `model`.
    pub fn under(&self, model: Model) -> u64 {
        self.total() - if model == Model::First { self.added } else { 0 }
    }
}

impl AddAssign for Cycles {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.vector += other.vector;
        self.scalar += other.scalar;
        self.memory += other.memory;
        self.added += other.added;
    }
}

/// What one instruction asks of the issue logic.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Issue {
    cycles: Cycles,
    /// For how long it occupies RDNA's transcendental unit, while other instructions issue.
    unit_cycles: u64,
    /// The lanes that the vector ALU takes at once.
    alu_lanes: usize,
}

impl Issue {
    pub fn of(mnemonic: &str, wait_states: u32, processor: &Processor) -> Self {
        let [first, weights] =
            [Model::First, Model::Second].map(|model| Weights::of(processor, model));
        let (mut cycles, mut unit_cycles) = (Cycles::default(), 0);
        match mnemonic.split('_').collect::<Vec<_>>()[..] {
            _ if HINTS.iter().any(|hint| mnemonic.starts_with(hint)) => {}
            ["v", ..]
                if processor.has(Feature::TranscendentalUnit)
                    && is_narrow_transcendental(mnemonic) =>
            {
                (cycles.vector, unit_cycles) = (1, weights.cost(mnemonic).into());
            }
            ["v", ..] => {
                cycles.vector = weights.cost(mnemonic).into();
                cycles.added = cycles.vector - u64::from(first.cost(mnemonic));
            }
            [
                "buffer" | "flat" | "global" | "scratch",
                "load",
                ref size @ ..,
            ] => {
                cycles.memory = LOADED_WORD * words(size.first().unwrap_or(&""));
                cycles.added = cycles.memory - 1;
            }
            ["s", "nop"] => cycles.scalar = wait_states.into(),
            ["s", "load" | "buffer", ..] => cycles.memory = 1,
            ["s", ..] => cycles.scalar = 1,
            _ => cycles.memory = 1,
        }
        let alu_lanes = if processor.has(Feature::Simd32) {
            32
        } else {
            64
        };
        Self {
            cycles,
            unit_cycles,
            alu_lanes,
        }
    }
}

/// One wave's place in time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Clock {
    /// The cycles until the transcendental unit is free.
    unit_busy: u64,
}

impl Clock {
    /// The cycles that a wave of `lanes` spends on an instruction, a wait for its unit included.
    #[inline]
    pub fn issue(&mut self, issue: &Issue, lanes: usize) -> Cycles {
        let passes = if lanes > issue.alu_lanes { 2 } else { 1 };
        let mut cycles = issue.cycles;
        cycles.added *= if cycles.vector > 0 { passes } else { 1 };
        cycles.vector *= passes;
        if issue.unit_cycles == 0 {
            self.unit_busy = self.unit_busy.saturating_sub(cycles.total());
        } else {
            let wait = self.unit_busy;
            self.unit_busy = issue.unit_cycles * passes - cycles.vector;
            cycles.vector += wait;
        }
        cycles
    }
}
