//! The inverses of erf, erfc and ncdf: infinite at the ends of their domains, and NaN outside.
//!
//! Each finds the r with erf r = x, given also y = 1 - |x|. Whichever of the two is small is exact.
//!
//! | 1 - x² | Method |
//! |---|---|
//! | from 2^-8 | r/x is a minimax polynomial in the logarithm of 1 - x², as in Giles (2011) |
//! | below | with s = √(-ln y), r - s is small, and a polynomial in 1/√s |
//!
//! One uniform argument in 500 falls in the tail, so few waves take that branch, which also has the special values.
//! The error of the first form is mostly that of Horner's rule. The tail's variable keeps the singularity at
//! y = 0 so far from the range that one polynomial reaches the least denormal.

#[rustfmt::skip]
mod coefficients;

use std::f64::consts::LN_2;

use codegen::{ByFormat, DoubleWord, Float, Kind, Val, f16, when};

use self::coefficients::*;
use crate::constants::Base;
use crate::declare::{Function, SPECIAL, function};
use crate::logarithm::{Reduced, log_plus};
use crate::support::{rsqrt, select_special, sqrt_double_word};

pub fn functions() -> Vec<Function> {
    vec![
        function("erfinv", SPECIAL)
            .f16(erfinv_narrow)
            .f32(erfinv)
            .f64(erfinv_f64),
        function("erfcinv", SPECIAL)
            .f16(erfcinv_narrow)
            .f32(erfcinv)
            .f64(erfcinv),
        function("ncdfinv", SPECIAL)
            .f16(ncdfinv_narrow)
            .f32(ncdfinv)
            .f64(ncdfinv),
    ]
}

/// `central` of the ratio that `polynomial` gives for `depth` = 1 - x², or else `tail`.
fn by_depth<F: Float>(
    depth: Val<F>,
    polynomial: ByFormat<&[f64]>,
    central: impl Fn(Val<F>) -> Val<F>,
    tail: impl Fn() -> Val<F>,
) -> Val<F> {
    let variable = match F::KIND {
        Kind::F64 => Reduced::of(depth).rough_ln_plus(LOG_CENTRE),
        _ => depth.log2_approx(),
    };
    when(
        !depth.ge(TAIL_BELOW),
        tail,
        central(variable.poly(polynomial.of::<F>())),
    )
}

/// |r| in the tail, as a sum of two words of which the second is not tiny.
fn tail_root<F: Float>(y: Val<F>, polynomial: ByFormat<&[f64]>) -> DoubleWord<F> {
    let s = sqrt_double_word(-logarithm(y));
    let single = if F::KIND == Kind::F64 {
        s.rounded()
    } else {
        s.hi
    };
    s.plus_small((rsqrt(single) - TAIL_CENTRE).poly(polynomial.of::<F>()))
}

fn erfinv<F: Float>(x: Val<F>) -> Val<F> {
    let tail = || {
        let y = 1.0 - x.abs();
        with_ends(y, tail_root(y, SHORT_TAIL).rounded()).copysign(x)
    };
    by_depth((-x).fma(x, 1.0), RATIO, |ratio| x * ratio, tail)
}

/// A small x needs no logarithm, and a much shorter polynomial.
fn erfinv_f64(x: Val<f64>) -> Val<f64> {
    when(
        x.abs().ge(SMALL_BELOW),
        || erfinv(x),
        x.fma((x * x).poly(SMALL), x),
    )
    .copysign(x)
}

/// erfcinv z = erfinv(1 - z), where the fma never rounds 1 - z.
fn erfcinv<F: Float>(z: Val<F>) -> Val<F> {
    let tail = || {
        let y = z.min(2.0 - z);
        with_ends(y, tail_root(y, LONG_TAIL).rounded()).copysign(1.0 - z)
    };
    by_depth(
        (-z).fma(z, z + z),
        RATIO,
        |ratio| (-z).fma(ratio, ratio),
        tail,
    )
}

/// ncdfinv p = -√2·erfcinv 2p. The central polynomial has that factor, and the tail takes it before the root is rounded.
fn ncdfinv<F: Float>(p: Val<F>) -> Val<F> {
    let z = p + p;
    let tail = || {
        let (y, root_two) = (z.min(2.0 - z), DoubleWord::constant(ROOT_TWO));
        let r = tail_root(y, LONG_TAIL);
        let size =
            r.hi.fma(root_two.hi, r.lo.fma(root_two.hi, r.hi * root_two.lo));
        with_ends(y, size).copysign(p - 0.5)
    };
    by_depth(
        (-z).fma(z, z + z),
        NORMAL_RATIO,
        |ratio| z.fma(ratio, -ratio),
        tail,
    )
}

/// ln x for 0 < x ≤ 1. In f32 it is a double word with an absolute error of about 2^-24.
fn logarithm<F: Float>(x: Val<F>) -> DoubleWord<F> {
    if F::KIND == Kind::F64 {
        return log_plus::<f64>(x.to(), -0.0).to::<F>().into();
    }
    let ((fraction, exponent), (h, l)) = (x.frexp(), Base::E.log_of_2_split::<F>());
    let k = exponent.to::<F>();
    DoubleWord::fast_two_sum(k * h, fraction.log2_approx().fma(LN_2, k * l))
}

fn with_ends<F: Float>(y: Val<F>, size: Val<F>) -> Val<F> {
    let end = y.eq(0.0).pick::<F>(f64::INFINITY, f64::NAN);
    select_special(!y.gt(0.0), end, size)
}

/// In f16 the central form serves everywhere, and the logarithm gives the special values.
fn root_narrow(x: Val<f32>, one_minus_square: Val<f32>, polynomial: &[f64]) -> Val<f32> {
    x * one_minus_square.log2_approx().poly(polynomial).abs()
}

fn erfinv_narrow(x: Val<f16>) -> Val<f16> {
    let wide = x.to::<f32>();
    root_narrow(wide, (-wide).mad(wide, 1.0), SHORT_NARROW)
        .to::<f16>()
        .copysign(x)
}

fn erfcinv_narrow(z: Val<f16>) -> Val<f16> {
    let z = z.to::<f32>();
    root_narrow(1.0 - z, z * (2.0 - z), LONG_NARROW).to()
}

fn ncdfinv_narrow(p: Val<f16>) -> Val<f16> {
    let p = p.to::<f32>();
    root_narrow(
        (p - 0.5) * (2.0 * ROOT_TWO.0),
        p * p.mad(-4.0, 4.0),
        LONG_NARROW,
    )
    .to()
}
