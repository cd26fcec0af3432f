//! What a vector instruction costs to issue, where a plain f32 one costs 1.
//!
//! The figures come from the scheduling models of Mesa and LLVM, not from timings.

use targets::{Feature, Processor};

/// A version of the model of costs. Saved baselines name theirs, and are compared under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Model {
    /// f64 takes 16 cycles wherever it is slow, and any load takes 1.
    First = 1,
    /// The present one.
    #[default]
    Second,
}

/// The cost of each class of instruction on one generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weights {
    /// A fused f32 multiply-add.
    fma: u32,
    /// An f16 or f32 reciprocal, root, exponential, logarithm, sine or cosine.
    transcendental: u32,
    /// Any other instruction on f64.
    double: u32,
    /// An f64 reciprocal or root.
    double_transcendental: u32,
    /// A conversion between a float and an integer.
    conversion: u32,
    /// A 32-bit integer multiply.
    multiply: u32,
}

const TRANSCENDENTALS: [&str; 8] = ["rcp", "rsq", "sqrt", "exp", "log", "sin", "cos", "tanh"];

/// Whether the vector instruction `mnemonic` goes to the unit for f16 and f32 transcendentals.
pub(crate) fn is_narrow_transcendental(mnemonic: &str) -> bool {
    let mut words = mnemonic.split('_');
    words.any(|word| TRANSCENDENTALS.contains(&word))
        && !mnemonic.contains("f64")
        && !mnemonic.contains("frexp")
}

impl Weights {
    /// The weights of `processor`.
    pub fn of(processor: &Processor, model: Model) -> Self {
        let slow_double = if model == Model::Second && processor.generation() >= 11 {
            32
        } else {
            16
        };
        let unless = |feature, cost| if processor.has(feature) { 1 } else { cost };
        Weights {
            fma: unless(Feature::FastFma, 4),
            transcendental: 4,
            double: unless(Feature::FullRateF64, slow_double),
            double_transcendental: unless(Feature::FullRateF64, slow_double).max(4),
            conversion: unless(Feature::FullRateConversion, 4),
            multiply: unless(Feature::FullRateMultiply, 4),
        }
    }

    /// The cost of the instruction `mnemonic`; 0 unless the vector ALU executes it.
    /// A dual-issue pair goes by its first half, and so costs 1.
    pub fn cost(&self, mnemonic: &str) -> u32 {
        let Some(name) = mnemonic
            .strip_prefix("v_s_")
            .or(mnemonic.strip_prefix("v_"))
        else {
            return 0;
        };
        let words: Vec<&str> = name.split('_').collect();
        let has = |options: &[&str]| words.iter().any(|word| options.contains(word));
        let is_double = has(&["f64"]);
        let is_transcendental = TRANSCENDENTALS.contains(&words[0]);
        let is_conversion = words[0] == "cvt" && has(&["i16", "u16", "i32", "u32"]);
        match words[..] {
            ["mfma", ..] if name.contains("32x32") => 16,
            ["mfma", ..] if name.contains("16x16") => 8,
            ["mfma", ..] => 2,
            ["wmma", ..] => 16,
            _ if is_transcendental && is_double => self.double_transcendental,
            _ if is_transcendental => self.transcendental,
            _ if is_conversion && is_double => self.conversion.max(self.double),
            _ if is_conversion => self.conversion,
            _ if is_double => self.double,
            ["fma", "f32", ..] | ["div", "fmas", "f32", ..] => self.fma,
            ["mul", "lo" | "hi", "u32" | "i32"] => self.multiply,
            ["mad", ..] if has(&["u64", "i64"]) => self.multiply,
            _ => 1,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_follow_the_generation() {
        let processors = ["gfx803", "gfx900", "gfx942", "gfx1100"];
        for (mnemonic, costs) in [
            ("s_mov_b32", [0, 0, 0, 0]),
            ("v_fma_f32", [4, 1, 1, 1]),
            ("v_exp_f16_e32", [4, 4, 4, 4]),
            ("v_frexp_exp_i32_f32", [1, 1, 1, 1]),
            ("v_fma_f64", [16, 16, 1, 32]),
            ("v_rsq_f64_e32", [16, 16, 4, 32]),
            ("v_cvt_f32_f16_e32", [1, 1, 1, 1]),
            ("v_cvt_i32_f32_e32", [4, 4, 4, 1]),
            ("v_mad_u64_u32", [4, 4, 1, 4]),
            ("v_mfma_f64_16x16x4_f64", [8, 8, 8, 8]),
            ("v_mul_hi_u32_u24", [1, 1, 1, 1]),
        ] {
            let cost =
                |name| Weights::of(Processor::named(name).unwrap(), Model::Second).cost(mnemonic);
            assert_eq!(processors.map(cost), costs, "{mnemonic}");
        }
    }
}
