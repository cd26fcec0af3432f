//! J and Y beyond 12, as a modulus and a phase: J + iY = M·e^(iφ) (DLMF 10.18).
//!
//! M·√x tends to √(2/π), and φ = x - (2·order + 1)π/4 + θ with |θ| below 1/32. M·√x and θ·x are minimax
//! polynomials in 1/x², in place of their asymptotic series. Unlike Hankel's expansion (DLMF 10.17),
//! this form takes one sine and no sum that cancels.
//!
//! Errors count against M, so the phase needs only a small absolute error. θ is added after x has been
//! reduced modulo π/2, so that none of it is lost beside a large x. The main terms are the error of
//! the sine, the rounding of M and that of their product.

use std::f64::consts::FRAC_1_PI;

use codegen::{DoubleWord, Float, Val, select};

use super::coefficients::*;
use super::order::Order;
use crate::constants::QUARTER_PI;
use crate::support::{ShiftedInt, rsqrt, select_special};
use crate::trig::{alternating, reduce, reduce_by_half_pi, sin_cos_reduced, sine_of_reduced};

/// J is of the first kind, and Y of the second.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    First,
    Second,
}

/// M·cos φ or M·sin φ, for results in the format `F`.
pub fn oscillation<F: Float>(kind: Kind, order: Order, x: Val<F::Work>) -> Val<F::Work> {
    let y = rsqrt(x);
    let inverse = y * y;
    let square = inverse * inverse;
    let theta = inverse * square.poly(order.pick(PHASE_0, PHASE_1).of::<F>());
    let rest = square.poly(order.pick(MODULUS_0, MODULUS_1).of::<F>());
    // cos φ = sin(φ + π/2), and order 1 lags order 0 by a quadrant.
    let quadrants = i64::from(kind == Kind::First) - order as i64;
    let value = if F::KIND.bits() == 16 {
        y * (rest + AMPLITUDE) * sine_narrow(x.to(), theta.to(), quadrants).to::<F::Work>()
    } else {
        // With e = 1 - xy², 1/√x = y·(1 + e/2): a Newton step, folded into the modulus.
        let rest = (-x * y).fma(y, 1.0).mad(0.5 * AMPLITUDE, rest);
        y.fma(AMPLITUDE, y * rest) * sine(x, theta, quadrants)
    };
    select_special(x.is_infinite(), 0.0, value)
}

/// sin(x + θ - π/4 + `quadrants`·π/2). With x = kπ/2 + r, a negative r + θ borrows a quadrant
/// from k, so that what is left stays within π/4.
fn sine<F: Float>(x: Val<F>, theta: Val<F>, quadrants: i64) -> Val<F> {
    let ((k, r), eighth) = (reduce(x), DoubleWord::constant(QUARTER_PI));
    let small = r.lo + theta;
    let borrows = r.hi.lt(-small);
    let shift: DoubleWord<F> = select(borrows, eighth, -eighth);
    // Fast2Sum is exact, as |r| < 1 has no higher exponent than π/4.
    let angle = DoubleWord::fast_two_sum(shift.hi, r.hi).plus_small(small + shift.lo);
    let (sin, cos) = sin_cos_reduced(angle.normalized());
    let k = k + quadrants - borrows.to::<i32>();
    select(k.is_odd(), cos, sin).flip_sign(k << 30)
}

/// The same for an x that is an f16, with an error that is relative next to the zeros too. The angle is
/// x + θ - (2k + 1/2 - `quadrants`)·π/2, of which the sine is ±1 times that wanted. The fma is exact where it cancels.
fn sine_narrow(x: Val<f32>, theta: Val<f32>, quadrants: i64) -> Val<f32> {
    let offset = 0.5 - quadrants as f64;
    let k = ShiftedInt::nearest(x.mad(FRAC_1_PI, -offset / 2.0));
    alternating(
        k,
        sine_of_reduced(reduce_by_half_pi(x, k.float().mad(2.0, offset), 1.0) + theta),
    )
}
