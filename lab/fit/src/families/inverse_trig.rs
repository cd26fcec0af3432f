//! Inverse trigonometric functions.

use std::f64::consts::FRAC_1_SQRT_2;

use numerics::format::Format::{F32, F64};

use super::{by_format, odd_part};
use crate::polynomial::approximate;
use crate::real::{Real, real};
use crate::sheet::Sheet;

/// A little above tan(1/2), so that what lies beyond is at least 1/2, where an ULP is larger.
const ATAN_REACH: f64 = 0.5625;

/// A little above cos(1), so that what f32 subtracts from π/2 beyond is below 1.
const ASIN_REACH: [f64; 3] = [0.5, 0.541015625, 0.5];

pub fn fill(sheet: &mut Sheet) {
    let atanpi = |t: Real| t.atan() / Real::pi();
    sheet.polynomial(
        "ATAN_F32",
        "atan(t) = t + t³·P(t²), for t ≤ 1.",
        odd_part(Real::atan, real(1), 1.0).with(8, F32),
    );
    // The lowering is about 1 from 0.64 to 1, where π/2 - atan t is below 1. Errors count most there.
    let ulp = 2f64.powi(-24);
    let excess = (Real::pi() / 2.0 / ulp).to_f64().fract() * ulp;
    let lowered = move |t: Real| t.atan() - excess * t.powi(3) * (4.6 - 3.7 * t * t);
    sheet.polynomial(
        "ATAN_LOWERED",
        "The same, less what π/2 has beyond a multiple of 2^-24 where t is near 1.",
        odd_part(lowered, real(1), 1.0)
            .weighted(|s| s * (1.0 + 3.0 * s))
            .with(8, F32),
    );
    let in_half_turns = odd_part(atanpi, Real::pi().recip(), 1.0);
    sheet.polynomial(
        "ATANPI_F32",
        "atan(t)/π = t/π + t³·P(t²), for t ≤ 1.",
        in_half_turns.with(8, F32),
    );
    sheet.number(
        "ATAN_REACH",
        "The end of the f64 polynomial's range.",
        ATAN_REACH,
    );
    sheet.polynomial(
        "ATAN_F64",
        "atan(t) = t + t³·P(t²).",
        odd_part(Real::atan, real(1), ATAN_REACH).with(13, F64),
    );

    let asin = |width: usize| odd_part(Real::asin, real(1), ASIN_REACH[width]);
    sheet.numbers(
        "ASIN_REACH",
        "The end of the polynomial's range.",
        ASIN_REACH,
    );
    let polynomials = [
        asin(0).with(0, F32),
        asin(1).with(5, F32),
        asin(2).with(12, F64),
    ];
    sheet.polynomials("ASIN", "asin(t) = t + t³·P(t²).", polynomials);
    let asinpi = odd_part(|t| t.asin() / Real::pi(), Real::pi().recip(), FRAC_1_SQRT_2);
    sheet.polynomial(
        "ASINPI_F32",
        "asin(t)/π = t/π + t³·P(t²), for t ≤ 1/√2.",
        asinpi.with(8, F32),
    );
    rough(sheet);
}

/// The polynomials of f16, and of f32 under relaxed math.
#[rustfmt::skip]
fn rough(sheet: &mut Sheet) {
    let arc = |unit: Real| approximate(0.0, 1.0, move |c| c.acos() / (1.0 - c * c).sqrt() / unit);
    let acos = |unit: Real| approximate(0.0, 1.0, move |t| (1.0 - t).acos() / t.sqrt() / unit);
    sheet.polynomials("ARC", "θ = sin θ·P(cos θ), for θ from 0 to π/2.", by_format(&arc(real(1)), [5, 9, 0]));
    sheet.polynomials("ARCPI", "The same, divided by π.", by_format(&arc(Real::pi()), [5, 9, 0]));
    sheet.polynomials("ACOS", "acos(1 - t) = √t·P(t), for t from 0 to 1.", by_format(&acos(real(1)), [4, 8, 0]));
    sheet.polynomials("ACOSPI", "The same, divided by π.", by_format(&acos(Real::pi()), [4, 8, 0]));
}
