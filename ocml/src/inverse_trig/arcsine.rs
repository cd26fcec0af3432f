//! asin and acos in f32 and f64. Both are NaN beyond ±1, where the root below is.
//!
//! Up to about 1/2, asin a = a + a·p, with t = a² and p = t·P(t) for a minimax P. Beyond, the half-angle
//! formula acos a = 2·asin √t, with t = (1 - a)/2, leads back to the same polynomial, and t is exact
//! (Sterbenz).
//!
//! p is below 0.06, which damps its roundings. In f32 the main error is the 1 ULP of the instruction
//! for √t. In f64 the root is a double word, and the main error is the last rounding.

use std::f64::consts::FRAC_1_SQRT_2;

use codegen::{DoubleWord, Float, Val, select, when};

use super::coefficients::{ASIN, ASIN_REACH, ASINPI_F32};
use super::unit::Unit;
use crate::constants::{HALF_PI, INVERSE_PI, ROOT_HALF_PI};
use crate::support::{sqrt_double_word, two_to};

/// The terms of the formulas above.
struct Reduced<F> {
    outer: Val<bool>,
    t: Val<F>,
    p: Val<F>,
}

/// The reduction of ±a.
fn reduce<F: Float>(x: Val<F>) -> Reduced<F> {
    let outer = x.abs().gt(ASIN_REACH.of::<F>());
    let t = select(outer, x.abs().mad(-0.5, 0.5), x * x);
    Reduced {
        outer,
        t,
        p: t * t.poly(ASIN.of::<F>()),
    }
}

/// asin x in f32.
pub fn asin_f32(unit: Unit, x: Val<f32>) -> Val<f32> {
    match unit {
        Unit::Radians => asin_radians(x),
        Unit::HalfTurns => asin_half_turns(x),
    }
}

/// acos x in f32.
pub fn acos_f32(unit: Unit, x: Val<f32>) -> Val<f32> {
    match unit {
        Unit::Radians => acos_radians(x),
        Unit::HalfTurns => acos_half_turns(x),
    }
}

/// asin x. The outer form is π/2 - 2·asin √t. The low word of π/2 joins the small terms, and where
/// the result is below 1 the last subtraction is exact.
///
/// That form starts just above cos 1, so that what it subtracts is below 1 and has no larger ULP
/// than the result. The root is corrected as in [`acos_radians`].
fn asin_radians(x: Val<f32>) -> Val<f32> {
    let Reduced { outer, t, p } = reduce(x);
    let (root, half_pi) = (t.sqrt_approx(), DoubleWord::constant(HALF_PI));
    let rest = root.mad(p, (-root).fma(root, t) + half_pi.lo * -0.5);
    let from_top = (root + rest).mad(-2.0, half_pi.hi);
    select(outer, from_top, x.abs().mad(p, x.abs())).copysign(x)
}

/// acos x: π/2 - asin x in the middle, 2·asin √t above, and 2(π/2 - asin √t) below.
///
/// The root s is short by (t - s²)/2s. Taking 2s as 1 corrects it where its error counts most, at
/// 1/2, and makes the angle s + ((t - s²) + s·p).
fn acos_radians(x: Val<f32>) -> Val<f32> {
    let outer = x.abs().gt(0.5);
    let t = select(outer, x.abs().mad(-0.5, 0.5), x * x);
    let s = select(outer, t.sqrt_approx(), x);
    let rest = (s * t).mad(t.poly(ASIN.f32), (-s).fma(s, t));
    // π/2 is the square of an f32, to 32 bits.
    let half = x
        .gt(0.5)
        .pick::<f32>(0.0, -ROOT_HALF_PI)
        .fma(ROOT_HALF_PI, s + rest);
    half.abs() * outer.pick::<f32>(2.0, 1.0)
}

/// asin(x)/π in the middle and asin(√t)/π outside. The middle reaches to 1/√2, so that whatever is
/// subtracted from 1/2 leaves at least 1/4.
fn half_turns_f32(x: Val<f32>) -> (Val<bool>, Val<f32>) {
    let outer = x.abs().gt(FRAC_1_SQRT_2);
    let t = select(outer, x.abs().mad(-0.5, 0.5), x * x);
    let (sine, slope) = (
        select(outer, t.sqrt_approx(), x),
        DoubleWord::constant(INVERSE_PI),
    );
    (
        outer,
        sine.fma(slope.hi, sine * t.mad(t.poly(ASINPI_F32), slope.lo)),
    )
}

/// asin(x)/π.
fn asin_half_turns(x: Val<f32>) -> Val<f32> {
    let (outer, angle) = half_turns_f32(x);
    select(outer, angle.mad(-2.0, 0.5), angle).copysign(x)
}

/// acos(x)/π, in the three cases of [`acos_radians`].
fn acos_half_turns(x: Val<f32>) -> Val<f32> {
    let (outer, angle) = half_turns_f32(x);
    let half = select(x.gt(FRAC_1_SQRT_2), angle, 0.5 - angle);
    select(outer, half + half, half)
}

/// `middle` of x and p, or `outer` of asin √t. The root is long work, and so stands behind a branch.
fn by_range_f64(
    x: Val<f64>,
    middle: impl Fn(Val<f64>) -> Val<f64>,
    outer: impl Fn(DoubleWord<f64>) -> Val<f64>,
) -> Val<f64> {
    let reduced = reduce(x);
    let from_root = || {
        // 2^-800 keeps the argument off 0 at |x| = 1. Any other t is at least 2^-54, and does not change.
        let root = sqrt_double_word((reduced.t + two_to(-800)).into());
        let lo = root.rounded().fma(reduced.p, root.lo);
        outer(DoubleWord { hi: root.hi, lo })
    };
    when(reduced.outer, from_root, middle(reduced.p))
}

/// x·(1 + p)/π.
fn in_half_turns(x: Val<f64>, p: Val<f64>) -> Val<f64> {
    x.fma(INVERSE_PI.0, x * p.fma(INVERSE_PI.0, INVERSE_PI.1))
}

/// asin x, of which the outer form is π/2 - 2·asin √t.
pub fn asin_f64(unit: Unit, x: Val<f64>) -> Val<f64> {
    let middle = |p| match unit {
        Unit::Radians => x.fma(p, x),
        Unit::HalfTurns => in_half_turns(x, p),
    };
    let outer = |angle| quadrants_plus(unit, Val::of(1.0), Val::of(-2.0), angle);
    by_range_f64(x, middle, outer).copysign(x)
}

/// acos x, in the three cases of [`acos_radians`].
pub fn acos_f64(unit: Unit, x: Val<f64>) -> Val<f64> {
    let middle = |p| match unit {
        Unit::Radians => HALF_PI.0 - (x + x.fma(p, -HALF_PI.1)),
        Unit::HalfTurns => 0.5 - in_half_turns(x, p),
    };
    let outer = |angle| {
        let quadrants = x.is_sign_negative().pick(2.0, 0.0);
        let result = quadrants_plus(unit, quadrants, Val::of(2.0).copysign(x), angle);
        // At 1 the root is 2^-400 and not 0, and no multiple of π/2 hides it.
        select(x.eq(1.0), 0.0, result)
    };
    by_range_f64(x, middle, outer)
}

/// count·π/2 + factor·angle in `unit`, for a factor that is a power of two. The leading terms are
/// summed as a double word, so only the last rounding counts.
fn quadrants_plus(
    unit: Unit,
    count: Val<f64>,
    factor: Val<f64>,
    angle: DoubleWord<f64>,
) -> Val<f64> {
    match unit {
        Unit::Radians => {
            let lead = DoubleWord::fast_two_fma(factor, angle.hi, count * HALF_PI.0);
            lead.hi + factor.fma(angle.lo, count.fma(HALF_PI.1, lead.lo))
        }
        Unit::HalfTurns => {
            let angle = angle * DoubleWord::constant(INVERSE_PI);
            let lead = DoubleWord::fast_two_fma(factor, angle.hi, count * 0.5);
            lead.hi + factor.fma(angle.lo, lead.lo)
        }
    }
}
