//! Logarithms within 1 ULP in f32, with no division and no approximate instruction.
//!
//! With u = 2^k·(1 + f), ln u = k·ln 2 + (f + f·q), where q = f·P(f) for a minimax P. k and f come from the
//! encoding by integer work. |f·q| is under a quarter of the result, which damps its roundings. One word of ln 2
//! is enough: it is off by 1/16 ULP of the least result that has it.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use codegen::{Feature, Val, has};

use super::coefficients::{LOG_BALANCED, LOG1P};
use crate::support::{ShiftedInt, two_to};

fn bits(x: f64) -> Val<i32> {
    Val::<f32>::of(x).to_bits()
}

/// An exponent k, in the place that it has in an encoding.
#[derive(Clone, Copy)]
pub struct Octaves(Val<i32>);

impl Octaves {
    /// The k that puts u/2^k between `low` and twice that, given the encoding of u.
    pub fn above(low: f64, u: Val<i32>) -> Self {
        Self((u - bits(low)) & -(1 << 23))
    }

    /// u/2^k, where both are normal or k is 0.
    pub fn divide(self, u: Val<i32>) -> Val<f32> {
        Val::from_bits(u - self.0)
    }

    /// k·`factor` + `rest`. It is taken as -k times -`factor`, so that at k = 0, -0 stays.
    pub fn times_plus(self, factor: f64, rest: Val<f32>) -> Val<f32> {
        match has(Feature::FullRateConversion) {
            true => (-self.0).to::<f32>().fma(-factor * two_to(-23), rest),
            false => ShiftedInt::<f32>::of(-(self.0 >> 23))
                .float()
                .fma(-factor, rest),
        }
    }
}

/// f·P(f). The last steps are fused on every target, as they have no rounding to spare.
fn ratio_less_one(f: Val<f32>, polynomial: &[f64]) -> Val<f32> {
    f * f
        .poly(&polynomial[2..])
        .fma(f, polynomial[1])
        .fma(f, polynomial[0])
}

/// ln(1 + x) for a finite x > -1, with 1 + f from 3/4 to 3/2.
///
/// In that range f = x·2^-k - (1 - 2^-k) is exact while k is at most 24. Beyond, the bracket rounds to 1, which
/// no longer counts. The sum 1 + x, which would round, only chooses k. This is the reduction of the vector
/// `log1pf` in Arm's optimized routines.
pub fn ln_of_one_plus(x: Val<f32>) -> Val<f32> {
    let k = Octaves::above(0.75 + two_to(-24), (1.0 + x).to_bits());
    // 4/2^k is normal for every k.
    let f = k.divide(x.to_bits()) - k.divide(bits(4.0)).mad(-0.25, 1.0);
    k.times_plus(LN_2, ratio_less_one(f, LOG1P).fma(f, f))
}

/// ln(u + `lo`), given the encoding of a u from 1 to 2^129, with 1 + f from √½ to √2.
///
/// The low word enters through the derivative 2^-k/(1 + f), and 1/(1 + f) = 1 + 2q + 4q²/3 + ….
pub fn ln_of_double_word(u: Val<i32>, lo: Val<f32>) -> Val<f32> {
    let k = Octaves::above(FRAC_1_SQRT_2, u);
    let f = k.divide(u) - 1.0;
    let q = ratio_less_one(f, LOG_BALANCED);
    // 8/2^k is normal for every k.
    let small = lo * k.divide(bits(8.0)) * q.poly(&[1.0, 2.0, 4.0 / 3.0].map(|it| it / 8.0));
    k.times_plus(LN_2, f + q.fma(f, small))
}
