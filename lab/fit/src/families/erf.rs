//! The error function, its complement and the normal distribution.

use numerics::format::Format::{F32, F64};

use super::rows::{self, MEANING, graded_edges};
use super::wide;
use crate::polynomial::{Polynomial, approximate};
use crate::real::{Real, real};
use crate::sheet::Sheet;

const ERF_SPLIT: [f64; 3] = [0.0, 1.0, 1.0];
const ERF_SATURATES: [f64; 3] = [3.0, 4.0, 6.0];
const ERFC_VANISHES: [f64; 3] = [4.0, 10.25, 27.5];
const NCDF_VANISHES: [f64; 3] = [5.625, 14.5, 38.75];
const ERFC_SHAPE: (f64, f64) = (0.5, 3.0);
const ERFCX_SHAPE: (f64, f64) = (0.125, 0.875);
const NCDF_SHAPE: (f64, f64) = (0.75, 4.0);
const ERFCX_NARROW_POLE: f64 = 2.0;

pub fn fill(sheet: &mut Sheet) {
    error_function(sheet);
    scaled_tails(sheet);
    narrow_tails(sheet);
}

/// ln erfc(x), which stays in the range of a [`Real`] where erfc does not.
pub fn ln_erfc(x: Real) -> Real {
    x.mpfr().erfc().ln().into()
}

/// e^(x²)·erfc(x). Far out, the asymptotic series Σ (2k - 1)!!/(-2x²)^k over x√π.
pub fn erfcx(x: Real) -> Real {
    if x < real(100) {
        return (ln_erfc(x) + x * x).exp();
    }
    let series = (1..24).rfold(real(1), |sum, k| 1.0 - sum * (f64::from(k) - 0.5) / (x * x));
    series / (x * Real::pi().sqrt())
}

fn erfc(x: Real) -> Real {
    x.mpfr().erfc().into()
}

#[rustfmt::skip]
fn error_function(sheet: &mut Sheet) {
    let ratio = |s: Real| (1.0 - erfc(s.sqrt())) / s.sqrt();
    let near = |width: usize| {
        approximate(0.0, ERF_SPLIT[width].powi(2), move |s| ratio(s) - 1.0).weighted(move |s| ratio(s).recip())
    };
    let far = |width: usize, unit: Real, offset: Real| {
        let from = ERF_SPLIT[width];
        approximate(0.0, ERF_SATURATES[width] - from, move |d| ln_erfc(d + from) / unit + offset)
            .weighted(move |d| unit / (erfc(d + from).recip() - 1.0))
    };
    let in_base_two = |width| far(width, real(2).ln(), real(0));
    sheet.numbers("ERF_SPLIT", "Where the two forms of erf meet.", ERF_SPLIT);
    sheet.numbers("ERF_SATURATES", "From here on erf rounds to 1.", ERF_SATURATES);
    sheet.polynomials(
        "ERF_NEAR",
        "erf(a) = a + a·P(a²).",
        [near(1).with(0, F32), near(1).with(7, F32), near(2).with(12, F64)],
    );
    let (edges, terms) = (graded_edges(ERF_SPLIT[2], ERF_SATURATES[2]), [0, 0, 11]);
    sheet.numbers("ERF_TERMS", "The terms of P in each row of the next table.", terms.map(f64::from));
    sheet.tables("ERF", MEANING, rows::tables(|x| 1.0 - erfc(x), &[], &edges, terms));
    sheet.polynomials(
        "ERF_FAR",
        "erf(a) = 1 - 2^P(d), and in f64 1 - e^P(d)/4, with d = a - ERF_SPLIT.",
        [in_base_two(1).with(0, F32), in_base_two(1).with(7, F32), far(2, real(1), real(4).ln()).with(18, F64)],
    );
}

/// P in f(a) = (c·f(0) + v·P(v - 1/2))/(a + c), with v = a/(a + K), for a up to `reach`.
fn scaled_tail(function: fn(Real) -> Real, (c, pole): (f64, f64), reach: f64) -> Polynomial {
    let numerator = move |v: Real| {
        let a = pole * v / (1.0 - v);
        function(a) * (a + c)
    };
    let at_zero = numerator(real(0));
    approximate(-0.5, reach / (reach + pole) - 0.5, move |q| {
        (numerator(q + 0.5) - at_zero) / (q + 0.5)
    })
    .weighted(move |q| (q + 0.5) / numerator(q + 0.5))
}

#[rustfmt::skip]
fn scaled_tails(sheet: &mut Sheet) {
    let up_to = |function, shape, reach: [f64; 3], terms| {
        let fit = |width: usize| wide(&scaled_tail(function, shape, reach[width]), terms)[width].clone();
        [0, 1, 2].map(fit)
    };
    sheet.numbers("ERFC_VANISHES", "From here on erfc rounds to 0.", ERFC_VANISHES);
    sheet.pair("ERFC_SHAPE", "The c and K of the next polynomial.", ERFC_SHAPE);
    sheet.polynomials(
        "ERFC",
        "e^(a²)·erfc(a) = (c + v·P(v - 1/2))/(a + c), with v = a/(a + K), until erfc vanishes.",
        up_to(erfcx, ERFC_SHAPE, ERFC_VANISHES, [9, 22]),
    );
    sheet.pair("ERFCX_SHAPE", "The c and K of the next polynomial.", ERFCX_SHAPE);
    sheet.polynomials(
        "ERFCX",
        "erfcx(4a) in the same form, for every a.",
        up_to(|a| erfcx(4.0 * a), ERFCX_SHAPE, [1e30; 3], [11, 23]),
    );
    sheet.numbers("NCDF_VANISHES", "From here on ncdf(-a) rounds to 0.", NCDF_VANISHES);
    sheet.pair("NCDF_SHAPE", "The c and K of the next polynomial.", NCDF_SHAPE);
    sheet.polynomials(
        "NCDF",
        "e^(a²/2)·ncdf(-a) in the same form but with c/2 as the first term, until ncdf vanishes.",
        up_to(|a| erfcx(a / real(2).sqrt()) / 2.0, NCDF_SHAPE, NCDF_VANISHES, [9, 21]),
    );
}

#[rustfmt::skip]
fn narrow_tails(sheet: &mut Sheet) {
    // An error counts for less where the result is a denormal f16.
    let exponent = |function: fn(Real) -> Real, reach: f64| {
        approximate(0.0, reach, move |a| function(a).ln() / real(2).ln())
            .weighted(move |a| real(2).ln() * (function(a) * 16384.0).to_f64().min(1.0))
    };
    let of_erf = approximate(0.0, ERF_SATURATES[0], |a| ln_erfc(a) / real(2).ln() / a).weighted(|a| a * real(2).ln() / (erfc(a).recip() - 1.0));
    sheet.polynomial("ERF_NARROW", "erf(a) = 1 - 2^(a·P(a)). P keeps falling beyond its range.", of_erf.with(5, F32));
    sheet.polynomial("ERFC_NARROW", "erfc(a) = 2^P(a). P keeps falling beyond its range.", exponent(erfc, ERFC_VANISHES[0]).with(6, F32));
    sheet.polynomial(
        "NCDF_NARROW",
        "ncdf(-a) = 2^P(a), likewise.",
        exponent(|a| erfc(a / real(2).sqrt()) / 2.0, NCDF_VANISHES[0]).with(6, F32),
    );
    sheet.number("ERFCX_NARROW_POLE", "The K of the next polynomial.", ERFCX_NARROW_POLE);
    sheet.polynomial(
        "ERFCX_NARROW",
        "erfcx(a) = t·P(t), with t = 1/(a + K).",
        approximate(0.0, ERFCX_NARROW_POLE.recip(), |t| erfcx(t.recip() - ERFCX_NARROW_POLE) / t).with(6, F32),
    );
}
