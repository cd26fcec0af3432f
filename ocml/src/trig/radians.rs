//! Radians in f32 and f64, from a reduced angle r of two words. With |x| = k·π/2 + r, the parity
//! of k chooses between sin r and cos r, and its next bit gives the sign.
//!
//! sin r and tan r are r + r³·P(r²), and cos r is 1 + r²·P(r²), each with its own minimax P. The error
//! is 1/2 ULP from the last sum, plus that of P and the roundings of the second term. Those are damped
//! by that term's size beside the result: at most 0.12 for sin, 0.23 for tan and 0.44 for cos.

use codegen::{DoubleWord, Float, Val, select};

use super::coefficients::{COS, SIN, TAN};
use super::reduction::{reduce, reduce_shareable};
use crate::support::{either_poly, recip};

/// r², rounded once. It carries the low word of r into the polynomials.
fn square<F: Float>(r: DoubleWord<F>) -> Val<F> {
    r.hi.fma(r.hi, (r.hi + r.hi) * r.lo)
}

/// What r + r·z·p adds to `r.hi`.
fn odd_tail<F: Float>(r: DoubleWord<F>, z: Val<F>, p: Val<F>) -> Val<F> {
    (r.hi * z).mad(p, r.lo)
}

/// sin r and cos r, each within 1 ULP.
pub fn sin_cos_reduced<F: Float>(r: DoubleWord<F>) -> (Val<F>, Val<F>) {
    let z = square(r);
    (
        r.hi + odd_tail(r, z, z.poly(SIN.of::<F>())),
        z.fma(z.poly(COS.of::<F>()), 1.0),
    )
}

/// sin(k·π/2 + r), with its sign reversed where the top bit of `flip` is set.
fn sine<F: Float>(k: Val<i32>, r: DoubleWord<F>, flip: Val<i32>) -> Val<F> {
    let z = square(r);
    let p = either_poly(k.is_odd(), z, COS.of::<F>(), SIN.of::<F>());
    select(k.is_odd(), z.fma(p, 1.0), r.hi + odd_tail(r, z, p)).flip_sign(k << 30 ^ flip)
}

pub fn sin<F: Float>(x: Val<F>) -> Val<F> {
    let (k, r) = reduce_shareable(x.abs());
    sine(k, r, x.high_word())
}

pub fn cos<F: Float>(x: Val<F>) -> Val<F> {
    let (k, r) = reduce_shareable(x.abs());
    sine(k + 1, r, Val::of(0))
}

/// sin x and cos x, from one reduction.
pub fn sincos_pair<F: Float>(x: Val<F>) -> (Val<F>, Val<F>) {
    let (k, r) = reduce(x.abs());
    let (sin, cos) = sin_cos_reduced(r);
    let (sin, cos) = select(k.is_odd(), (cos, sin), (sin, cos));
    (
        sin.flip_sign(k << 30 ^ x.high_word()),
        cos.flip_sign((k + 1) << 30),
    )
}

/// tan r, or cot r where `inverted`.
///
/// Fast2Sum keeps t = tan r as a double word. With y ≈ 1/t and e = 1 - ty, a Newton step gives
/// cot r = y + ye, in which neither the rounding of t nor the error of y counts.
pub fn tan_reduced<F: Float>(r: DoubleWord<F>, inverted: Val<bool>) -> Val<F> {
    let z = square(r);
    let t = DoubleWord::fast_two_sum(r.hi, odd_tail(r, z, z.poly(TAN.of::<F>())));
    let y = recip(t.hi);
    select(
        inverted,
        y.fma((-y).mad(t.lo, (-y).fma(t.hi, 1.0)), y),
        t.hi,
    )
}

/// tan x = tan r for an even k, and -1/tan r for an odd one.
pub fn tan<F: Float>(x: Val<F>) -> Val<F> {
    let (k, r) = reduce_shareable(x.abs());
    tan_reduced(r, k.is_odd()).flip_sign((k << 31) + x.high_word())
}
