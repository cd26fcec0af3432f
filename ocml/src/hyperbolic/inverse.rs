//! asinh, acosh and atanh, as logarithms, in f16 and f64.
//!
//! In f64 the logarithm's argument is a double word u, and ln u ≈ ln u.hi + u.lo/u.hi. That keeps
//! the relative error small where u is near 1, so the error is mostly that of [`Reduced::ln_plus`].
//! f16 takes the same formulas in one word of f32, by the instructions.

use std::f64::consts::LN_2;

use codegen::{DoubleWord, Feature, Val, f16, has, per_element, select};

use crate::constants::Base;
use crate::logarithm::{Reduced, log_narrow};
use crate::support::{divide, identity_below, root_and_slope, select_special, two_to};

/// asinh x = ±ln(|x| + √(x² + 1)). Raising the 1 by twice [`EXCESS`] raises the result near 0 by
/// [`EXCESS`], as [`identity_within`] needs.
///
/// Where a multiply-add can take an f16 as it is, a product with nearly 1 saves converting it.
pub fn asinh_narrow(x: Val<f16>) -> Val<f16> {
    let above_one = 1.0 + 2.0 * EXCESS;
    let factor = if has(Feature::MixedFma) {
        above_one
    } else {
        1.0
    };
    let size = per_element(x, |x| {
        let a = x.to::<f32>().abs();
        let sum = a.mad(factor, a.mad(a, above_one).sqrt_approx());
        log_narrow(Base::E, sum).to::<f16>()
    });
    identity_within(x, size)
}

/// acosh x = ln(x + √(x² - 1)). The root is of x·|x| - 1, so that it is NaN for every x below 1.
pub fn acosh_narrow(x: Val<f16>) -> Val<f16> {
    per_element(x, |x| {
        let x = x.to::<f32>();
        log_narrow(Base::E, x + x.mad(x.abs(), -1.0).sqrt_approx()).to()
    })
}

/// atanh x = ln((1 + x)/(1 - x))/2. Below 2^-6, where the ratio nears 1, atanh x rounds to x.
pub fn atanh_narrow(x: Val<f16>) -> Val<f16> {
    let wide = x.to::<f32>();
    let ratio = (1.0 + wide) * (1.0 - wide).recip_approx();
    identity_below(-6, x, (ratio.log2_approx() * (LN_2 / 2.0)).to())
}

/// ln(a + √r) for the `radicand` r = a² ± 1, given the `sum` of a and g ≈ √r and the `residual` r - g². For a large
/// a, whose square may have overflowed, that is ln a + ln 2.
fn log_of_sum(
    a: Val<f64>,
    radicand: Val<f64>,
    sum: impl Fn(Val<f64>) -> DoubleWord<f64>,
    residual: impl Fn(Val<f64>) -> Val<f64>,
) -> Val<f64> {
    let (g, h) = root_and_slope(radicand);
    let u = sum(g);
    // The low word has up to 2^-45 of the sum, so its quotient takes a Newton step.
    let y = u.hi.recip_approx();
    let small = residual(g).fma(h, u.lo) * y * (-y).fma(u.hi, 2.0);
    // From here on, ln 2a is off by about 1/(4a²), which is below 2^-60.
    let large = a.gt(two_to(29));
    let mut reduced = Reduced::of(select(large, a, u.hi));
    reduced.k = reduced.k + large.pick::<f64>(1.0, 0.0);
    select_special(
        !a.is_finite(),
        a,
        reduced.ln_plus(-0.0, select(large, 0.0, small)),
    )
}

/// asinh x = ±ln(a + √(a² + 1)) for a = |x|, with the residual of [f32's](super::single::asinh). Below 2^-27, the next
/// term of x - x³/6 is under 1/8 ULP, and the result is x.
pub fn asinh(x: Val<f64>) -> Val<f64> {
    let a = x.abs();
    let size = log_of_sum(
        a,
        a.fma(a, 1.0),
        |g| DoubleWord::fast_two_sum(g, a),
        |g| a.fma(a, (-g).fma(g, 1.0)),
    );
    identity_below(-27, x, size.copysign(x))
}

/// acosh x = ln(x + √(x² - 1)), with the residual of [f32's](super::single::acosh): +0 at 1, and NaN below.
pub fn acosh(x: Val<f64>) -> Val<f64> {
    let d = x - 1.0;
    let size = log_of_sum(
        x,
        x.fma(x, -1.0),
        |g| DoubleWord::fast_two_sum(x, g),
        |g| d.fma(d, (-g).fma(g, d + d)),
    );
    select_special(x.lt(1.0), f64::NAN, select(x.eq(1.0), 0.0, size))
}

/// atanh x = ±log1p(2a/(1 - a))/2 for a = |x|: ±∞ at ±1, and NaN beyond.
///
/// 1 - a is exact (Fast2Sum), and the quotient q is a double word, whose low word adds q.lo/(1 + q.hi).
pub fn atanh(x: Val<f64>) -> Val<f64> {
    let a = x.abs();
    let q = divide((a + a).into(), DoubleWord::fast_two_sum(1.0, -a)).normalized();
    let size = Reduced::of_one_plus(q.hi).ln_plus(-0.0, q.lo * (1.0 + q.hi).recip_approx()) * 0.5;
    select_special(
        !a.lt(1.0),
        a.eq(1.0).pick::<f64>(f64::INFINITY, f64::NAN),
        size,
    )
    .copysign(x)
}

/// More than the absolute error of the instructions' tanh and asinh near zero.
pub(super) const EXCESS: f64 = two_to(-22);

/// An odd function that starts as x does and then stays below it, given a `size` that errs upwards
/// by about [`EXCESS`]. Where that error would count, x itself is nearer, and is the lesser.
pub(super) fn identity_within(x: Val<f16>, size: Val<f16>) -> Val<f16> {
    match x.width() == 1 && has(Feature::HalfMedian) {
        true => x.median(-size, size),
        false => x.clamp(-size, size),
    }
}
