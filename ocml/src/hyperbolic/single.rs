//! asinh, acosh and atanh in f32, within 1 ULP.

use std::f64::consts::LN_2;

use codegen::{Class, DoubleWord, Val, finite_only, select};

use super::coefficients::ATANH_F32;
use crate::logarithm::{Octaves, ln_of_double_word};
use crate::support::{nearest_quotient, select_special, two_to};

/// From here on a + √(a² ± 1) is 2a. It is a power of two, so the instruction for the root is exact there.
const LARGE: f64 = two_to(24);

/// The lesser of x and [`LARGE`], by their encodings.
fn capped(x: Val<f32>) -> Val<f32> {
    Val::from_bits(x.to_bits().min(Val::<f32>::of(LARGE).to_bits()))
}

/// ln(`sum` + `correction`), where that is a + √(a² ± 1) for a = `capped(x)`. What the cap took off the encoding
/// of x is added to that of the sum, which multiplies it by x/a and cannot overflow.
fn uncapped_log(x: Val<f32>, sum: DoubleWord<f32>, correction: Val<f32>) -> Val<f32> {
    ln_of_double_word(
        sum.hi.to_bits() + (x.to_bits() - capped(x).to_bits()),
        correction.mad(0.5, sum.lo),
    )
}

/// asinh x = ±ln(a + √(a² + 1)) for a = |x|.
///
/// With y ≈ 1/√(a² + 1) and g ≈ √(a² + 1), the root is g + (a² + (1 - g²))·y/2. The bracket's rounding is small
/// beside a², and costs at most 1/7 ULP. Below 2^-12 the result is x, as it is for infinities and NaN.
pub fn asinh(x: Val<f32>) -> Val<f32> {
    let a = capped(x.abs());
    let radicand = a.fma(a, 1.0);
    let y = radicand.rsqrt_approx();
    let g = radicand * y;
    let size = uncapped_log(
        x.abs(),
        DoubleWord::fast_two_sum(g, a),
        a.fma(a, (-g).fma(g, 1.0)) * y,
    );
    let bits = |x: f64| Val::<f32>::of(x).to_bits();
    let (start, end) = (bits(two_to(-12)), bits(f64::INFINITY));
    let is_ordinary = (x.abs().to_bits() - start)
        .to::<u32>()
        .lt((end - start).to::<u32>());
    select(is_ordinary, size.copysign(x), x)
}

/// acosh x = ln(x + √(x² - 1)), as above. With d = x - 1, which is exact, the residual x² - 1 - g² is d² + (2d - g²).
///
/// The radicand is taken as x·|x| - 1, so that y is NaN for every x below 1. At 1 it is infinite, and the
/// legacy products make 0 of that.
pub fn acosh(x: Val<f32>) -> Val<f32> {
    let a = capped(x);
    let (radicand, d) = (a.fma(a.abs(), -1.0), a - 1.0);
    let y = radicand.rsqrt_approx();
    let g = radicand.mul_legacy(y);
    let size = uncapped_log(
        x,
        DoubleWord::fast_two_sum(a, g),
        d.fma(d, (-g).fma(g, d + d)).mul_legacy(y),
    );
    select(
        x.is(Class::POSITIVE_INFINITY | Class::NAN) & !finite_only(),
        x,
        size,
    )
}

/// atanh a = k·ln(2)/2 + atanh s, and atanh s = s + s³·P(s²) with a minimax P.
///
/// Up to 1/2, k = 0 and s = a. Beyond, w = 2^k·(1 - a) lies from 1.2 to 2.4, and s = (1 + a - w)/(1 + a + w). The
/// numerator is exact, and |s| is under a quarter of the result, which damps its roundings.
/// 1/√(1 - a) is ∞ at 1 and NaN beyond, as the function is.
pub fn atanh(x: Val<f32>) -> Val<f32> {
    let (a, t) = (x.abs(), 1.0 - x.abs());
    let k = Octaves::above(1.2, t.to_bits());
    let w = k.divide(t.to_bits());
    let is_outer = a.gt(0.5);
    let s = select(is_outer, nearest_quotient((1.0 - w) + a, (1.0 + w) + a), a);
    let z = s * s;
    let reduced = (s * z).fma(z.poly(ATANH_F32), s);
    let size = select(is_outer, k.times_plus(-LN_2 / 2.0, reduced), reduced);
    select_special(!a.lt(1.0), t.rsqrt_approx(), size).copysign(x)
}
