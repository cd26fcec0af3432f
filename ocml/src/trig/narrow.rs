//! Radians in f16, computed in f32. An f16 is below 2^16, so Cody-Waite with two words of π/2 reduces
//! any of them.
//!
//! Alone, sin and cos reduce to |r| ≤ π/2, where one minimax polynomial for the sine serves both.
//! sincos and tan reduce to |r| ≤ π/4. The polynomials add at most 0.1 ULP to the rounding to f16.

use std::f64::consts::{FRAC_1_PI, FRAC_2_PI};

use codegen::{Val, f16, select};

use super::coefficients::{COS_OCTANT, HALF_PI_NARROW, SIN_NARROW, SIN_OCTANT, TAN_NARROW};
use super::single::turned;
use crate::support::ShiftedInt;

/// x - count·(`quadrants`·π/2). The fma is exact wherever it cancels.
pub fn reduce_by_half_pi(x: Val<f32>, count: Val<f32>, quadrants: f64) -> Val<f32> {
    count.mad(
        -quadrants * HALF_PI_NARROW.1,
        count.fma(-quadrants * HALF_PI_NARROW.0, x),
    )
}

/// sin r for |r| up to about π/2.
pub fn sine_of_reduced(r: Val<f32>) -> Val<f32> {
    r * (r * r).poly(SIN_NARROW)
}

/// (-1)^k·value. The parity of k is added to the sign bit.
pub fn alternating(k: ShiftedInt<f32>, value: Val<f32>) -> Val<f32> {
    Val::<f32>::from_bits(value.to_bits() + (k.integer() << 31))
}

/// sin x = (-1)^k·sin(x - kπ).
pub fn sin_narrow(x: Val<f16>) -> Val<f16> {
    let x = x.to::<f32>();
    let k = ShiftedInt::nearest_product(x, FRAC_1_PI);
    alternating(k, sine_of_reduced(reduce_by_half_pi(x, k.float(), 2.0))).to()
}

/// cos x = (-1)^k·sin(x - (2k - 1)π/2).
pub fn cos_narrow(x: Val<f16>) -> Val<f16> {
    let x = x.to::<f32>();
    let k = ShiftedInt::nearest(x.mad(FRAC_1_PI, 0.5));
    alternating(
        k,
        sine_of_reduced(reduce_by_half_pi(x, k.float().mad(2.0, -1.0), 1.0)),
    )
    .to()
}

/// sin x and cos x, from one reduction modulo π/2.
pub fn sincos_narrow(x: Val<f16>) -> (Val<f16>, Val<f16>) {
    let x = x.to::<f32>();
    let k = ShiftedInt::nearest_product(x, FRAC_2_PI);
    let r = reduce_by_half_pi(x, k.float(), 1.0);
    let z = r * r;
    let (sin, cos) = turned(k.last_bits(), r * z.poly(SIN_OCTANT), z.poly(COS_OCTANT));
    (sin.to(), cos.to())
}

/// tan x = tan r for r = x - kπ/2 and an even k, and -1/tan r for an odd one.
pub fn tan_narrow(x: Val<f16>) -> Val<f16> {
    let x = x.to::<f32>();
    let k = ShiftedInt::nearest_product(x, FRAC_2_PI);
    let r = reduce_by_half_pi(x, k.float(), 1.0);
    let tangent = r * (r * r).poly(TAN_NARROW);
    select(k.integer().is_odd(), (-tangent).recip_approx(), tangent).to()
}
