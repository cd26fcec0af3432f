//! sinh, cosh and tanh.
//!
//! In f32 and f64, sinh and cosh share one reduction modulo ln 2, in [`Scaled`]. They have no special
//! case: the power of two is applied last and overflows by itself, and NaN passes through. f16 is
//! computed in f32, by short formulas whose errors are small beside its last place.

#[rustfmt::skip]
mod coefficients;
mod inverse;
mod single;

use std::f64::consts::LOG2_E;

use codegen::{DoubleWord, Float, Val, f16, select};

use self::coefficients::*;
use self::inverse::{EXCESS, identity_within, *};
use crate::declare::{ELEMENTARY, Function, function};
use crate::exponential::{EXPM1, EXPM1_BIAS, reduce_by_ln2};
use crate::support::{ShiftedInt, at_most, capped, power_of_two, recip, two_to};

pub fn functions() -> Vec<Function> {
    vec![
        function("sinh", ELEMENTARY)
            .f16(sinh_narrow)
            .f32(sinh)
            .f64(sinh),
        function("cosh", ELEMENTARY)
            .f16(cosh_narrow)
            .f32(cosh)
            .f64(cosh),
        function("tanh", ELEMENTARY)
            .f16(tanh_narrow)
            .f32(tanh_f32)
            .f64(tanh_f64),
        function("asinh", ELEMENTARY)
            .f16(asinh_narrow)
            .f32(single::asinh)
            .f64(asinh),
        function("acosh", ELEMENTARY)
            .f16(acosh_narrow)
            .f32(single::acosh)
            .f64(acosh),
        function("atanh", ELEMENTARY)
            .f16(atanh_narrow)
            .f32(single::atanh)
            .f64(atanh),
    ]
}

/// The triple-angle formula: sinh x = s³ + 3s/∛4 for s = ∛4·sinh(x/3), which needs only a short minimax
/// polynomial. Its error counts up to three times. Ending in a sum with s keeps -0.
fn sinh_narrow(x: Val<f16>) -> Val<f16> {
    let x = x.to::<f32>();
    let s = x * (x * x).poly(SINH_OF_THIRD);
    s.mad(s.mad(s, TRIPLE_SLOPE - 1.0), s).to()
}

/// cosh x = h + 1/4h, with h = e^x/2.
fn cosh_narrow(x: Val<f16>) -> Val<f16> {
    let half = x.to::<f32>().mad(LOG2_E, -1.0).exp2_approx();
    half.recip_approx().mad(0.25, half).to()
}

/// tanh x = 1 - 2/(e^2x + 1), plus `excess`, with an absolute error of about 2^-23.
fn tanh_by_instructions(x: Val<f32>, excess: f64) -> Val<f32> {
    ((x * (2.0 * LOG2_E)).exp2_approx() + 1.0)
        .recip_approx()
        .mad(-2.0, 1.0 + excess)
}

fn tanh_narrow(x: Val<f16>) -> Val<f16> {
    identity_within(x, tanh_by_instructions(x.to::<f32>().abs(), EXCESS).to())
}

/// tanh x: the minimax x + x³·P(x²) up to 1. Beyond, 2/(e^2x + 1) is below 0.24, which damps the
/// instructions' errors enough.
fn tanh_f32(x: Val<f32>) -> Val<f32> {
    let (a, z) = (x.abs(), x * x);
    select(
        a.lt(1.0),
        a.fma(z * z.poly(TANH_F32), a),
        tanh_by_instructions(a, 0.0),
    )
    .copysign(x)
}

/// sinh |x| and cosh |x|, both divided by 2^exponent.
pub struct Scaled<F> {
    pub sinh: DoubleWord<F>,
    pub cosh: DoubleWord<F>,
    pub exponent: Val<i32>,
}

impl<F: Float> Scaled<F> {
    /// Cody-Waite: |x| = k·ln 2 + r, with |r| ≤ ln(2)/2 and `r.hi` exact. With q = 2^-2k, the addition
    /// theorems give, with no division,
    ///
    /// sinh |x| = 2^(k-1)·((1 - q)·cosh r + (1 + q)·sinh r),
    ///
    /// and the same for cosh with q negated. For k = 0 that is sinh r itself, so nothing cancels near 0.
    ///
    /// The terms in 1 and r are summed as a double word. So the main errors are the rounding of 1 + q,
    /// once q is below its last place, and those of cosh r - 1 < 0.061 and |sinh r - r| < 0.007, which
    /// come from minimax polynomials.
    pub fn of(x: Val<F>) -> Self {
        // From here on, even a product with the least denormal overflows, as the complex functions need.
        let a = capped(x, f64::from(2 * F::MAX_EXPONENT));
        let k = ShiftedInt::nearest_product(a, LOG2_E);
        let r = reduce_by_ln2(a, k);
        let z = r.rounded() * r.rounded();
        let cosh_rest = z * z.poly(COSH.of::<F>());
        let sinh_rest = (r.rounded() * z).mad(z.poly(SINH.of::<F>()), r.lo);

        let combine = |q: Val<F>| {
            let (of_cosh, of_sinh) = (DoubleWord::fast_two_sum(1.0, -q), 1.0 + q);
            let lead = DoubleWord::fast_two_fma(of_sinh, r.hi, of_cosh.hi);
            let small = of_sinh.mad(sinh_rest, lead.lo + of_cosh.lo);
            DoubleWord {
                hi: lead.hi,
                lo: of_cosh.hi.fma(cosh_rest, small),
            }
        };
        let q = Val::<F>::of(1.0).ldexp(k.integer() * -2);
        Scaled {
            sinh: combine(q),
            cosh: combine(-q),
            exponent: k.integer() - 1,
        }
    }
}

/// sinh x, in f32 or f64.
pub fn sinh<F: Float>(x: Val<F>) -> Val<F> {
    let Scaled { sinh, exponent, .. } = Scaled::of(x);
    sinh.rounded().ldexp(exponent).copysign(x)
}

/// cosh x, in f32 or f64.
pub fn cosh<F: Float>(x: Val<F>) -> Val<F> {
    let Scaled { cosh, exponent, .. } = Scaled::of(x);
    cosh.rounded().ldexp(exponent)
}

/// tanh |x| = 2/(1 + v) - 1, with v = e^(-2|x|) = 2^k·(1 + m).
///
/// 1 + v is a double word, and so is its reciprocal y·(1 + e), after a Newton step. 2y - 1 is exact (Sterbenz).
/// Beside the last rounding, the error is that of m, which shrinks with v as the function's slope does, so the
/// result never falls as |x| grows. From 20 on it is 1, and below 2^-27 it is x.
fn tanh_f64(x: Val<f64>) -> Val<f64> {
    let exponent = at_most(x.abs(), 20.0) * -2.0;
    let k = ShiftedInt::nearest(exponent.mad(LOG2_E, -EXPM1_BIAS));
    let (r, scale) = (reduce_by_ln2(exponent, k), power_of_two::<f64>(k.integer()));
    let t = r.rounded();
    let m = DoubleWord::fast_two_sum(r.hi, (t * t).fma(t.poly(EXPM1.f64), r.lo));
    let v = DoubleWord::fast_two_fma(scale, m.hi, scale);
    let sum = DoubleWord::fast_two_sum(1.0, v.hi).plus_small(scale.fma(m.lo, v.lo));
    let y = recip(sum.hi);
    let e = (-y).fma(sum.lo, (-y).fma(sum.hi, 1.0));
    let size = (y + y).fma(e, y.fma(2.0, -1.0));
    select(x.abs().ge(two_to(-27)), size.copysign(x), x)
}
