//! The error function, its complement and the normal distribution.

#[rustfmt::skip]
mod coefficients;
mod tails;

use std::f64::consts::FRAC_2_SQRT_PI;

use codegen::{DoubleWord, Feature, Float, Kind, Val, f16, has, when};

use self::coefficients::*;
use self::tails::{erfc, erfc_narrow, erfcx, erfcx_narrow, ncdf, ncdf_narrow};
use crate::declare::{ELEMENTARY, Function, SPECIAL, function};
use crate::exp_factor::ExpFactor;
use crate::support::{at_most, from_row, graded_row, power_of_two, two_to};

pub fn functions() -> Vec<Function> {
    vec![
        function("erf", ELEMENTARY)
            .f16(erf_narrow)
            .f32(erf)
            .f64(erf),
        function("erfc", SPECIAL)
            .f16(erfc_narrow)
            .f32(erfc)
            .f64(erfc),
        function("erfcx", SPECIAL)
            .f16(erfcx_narrow)
            .f32(erfcx)
            .f64(erfcx),
        function("ncdf", SPECIAL)
            .f16(ncdf_narrow)
            .f32(ncdf)
            .f64(ncdf),
    ]
}

/// erf x, from a = |x| and minimax polynomials.
///
/// | a | Formula |
/// |---|---|
/// | below the split | a + a·P(a²), whose first term is exact |
/// | above it | 1 - erfc a, where the logarithm of erfc a is a polynomial in d = a - split |
/// | above it, where f64 is slow | a [table](from_row) |
///
/// An error in that logarithm is scaled by erfc a, which is small, so one word is enough for it. d stops
/// growing where erf rounds to 1, which also serves for ∞. NaN takes the first formula.
fn erf<F: Float>(x: Val<F>) -> Val<F> {
    let (a, split, end) = (x.abs(), ERF_SPLIT.of::<F>(), ERF_SATURATES.of::<F>());
    let far = || {
        let size = if F::KIND == Kind::F64 && !has(Feature::FullRateF64) {
            let a = at_most(a.to(), end).to::<F>();
            from_row(("erf", ERF), ERF_TERMS, graded_row(a, split), a)
        } else if F::KIND == Kind::F64 {
            // erfc a = e^p/4 = scale·(1 + excess), so erf a = -scale·excess + (1 - scale).
            let p = (at_most(a.to(), end).to::<F>() - split).poly(ERF_FAR.f64);
            let ExpFactor { excess, k } = ExpFactor::of(DoubleWord::from(p));
            let scale = power_of_two::<F>(k - 2);
            (-scale).fma(excess, 1.0 - scale)
        } else {
            1.0 - (a - split).min(end - split).poly(ERF_FAR.f32).exp2_approx()
        };
        size.copysign(x)
    };
    when(a.ge(split), far, x.fma((x * x).poly(ERF_NEAR.of::<F>()), x))
}

/// erf a = 1 - 2^(a·P(a)), raised by more than its absolute error near 0. Where that error would count, the
/// tangent 2x/√π is nearer, and is the lesser.
fn erf_narrow(x: Val<f16>) -> Val<f16> {
    let (wide, a) = (x.to::<f32>(), x.to::<f32>().abs());
    let size = (1.0 + two_to(-22)) - (a * a.poly(ERF_NARROW)).exp2_approx();
    (wide * FRAC_2_SQRT_PI).median(-size, size).to()
}
