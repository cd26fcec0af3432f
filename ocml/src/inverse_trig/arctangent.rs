//! atan and atan2 in f32 and f64.
//!
//! Reduction to the first octant: the angle of the point (x, y) is found from the ratio t ≤ 1 of the
//! smaller of |x| and |y| to the larger, whose arctangent is then added to or taken from a multiple of
//! π/2. atan t = t + t³·P(t²), with a minimax P.
//!
//! In f32, P reaches to 1. The main errors are that of t, the roundings of the second term, which is up
//! to 0.22·t, and those of the last two sums. In f64, P reaches to 9/16 and t is a double word, which
//! leaves mostly the last two sums.

use codegen::{Class, DoubleWord, Float, Kind, Val, finite_only, select};

use super::coefficients::{ATAN_F32, ATAN_F64, ATAN_LOWERED, ATAN_REACH, ATANPI_F32};
use super::unit::Unit;
use crate::constants::{INVERSE_PI, QUARTER_PI, ROOT_HALF_PI};
use crate::support::{at_most, nearest_quotient, quotient, select_special, two_to};

/// atan x. Above 1, atan a = π/2 - atan(1/a).
pub fn atan<F: Float>(unit: Unit, x: Val<F>) -> Val<F> {
    let (a, steep) = (x.abs(), x.abs().gt(1.0));
    let angle: Val<F> = if F::KIND == Kind::F64 {
        // From 2^60 on, the result no longer changes.
        let (a, capped) = (a.to::<f64>(), at_most(a.to(), two_to(60)));
        let (small, large) = select(steep, (Val::of(1.0), capped), (a, Val::of(1.0)));
        angle_f64(unit, small, large, select(steep, 1.0, 0.0), steep).to()
    } else {
        let a = a.to::<f32>();
        let t = select(steep, -a.recip_approx(), a);
        let quadrant_plus = |angle| select(steep, quadrants_plus(unit, Val::of(1.0), angle), angle);
        match unit {
            // Where the result is below 1, π/2 - 1/a is always rounded down by the same amount. This
            // polynomial makes up for that, so only one rounding at the size of the result counts.
            Unit::Radians => t.fma(beyond_linear(t, ATAN_LOWERED), quadrant_plus(t)).to(),
            Unit::HalfTurns => quadrant_plus(atan_to_one(unit, t)).to(),
        }
    };
    angle.copysign(x)
}

/// atan2(y, x), with the special values of C23: they are the limits, with 0/0 taken as 0 and
/// ∞/∞ as 1, and the sign of a zero x tells left from right.
pub fn atan2<F: Float>(unit: Unit, y: Val<F>, x: Val<F>) -> Val<F> {
    let steep = y.abs().gt(x.abs());
    let (small, large): (Val<F>, Val<F>) = select(steep, (x.abs(), y.abs()), (y.abs(), x.abs()));
    // The nearest half axis, at 0, 1 or 2 times π/2, and whether the angle falls short of it.
    let quadrants = 1.0 - steep.pick::<F>(0.0, 1.0).copysign(x);
    let backwards = steep ^ x.is_sign_negative();

    let angle: Val<F> = if F::KIND == Kind::F64 {
        let (small, large) = within_range_f64(small.to(), large.to());
        angle_f64(unit, small, large, quadrants.to(), backwards).to()
    } else {
        // `max` turns the NaN of 0/0, ∞/∞ and a refined 0 into 0.
        let t = select_special(
            small.is_infinite(),
            1.0,
            ratio(small.to(), large.to()).max(0.0),
        );
        let angle = atan_to_one(unit, t);
        quadrants_plus(unit, quadrants.to(), select(backwards, -angle, angle)).to()
    };
    select_special(x.unordered(y), f64::NAN, angle.copysign(y))
}

/// small/large, all but correctly rounded. The larger is scaled to
/// about 2^32, where its reciprocal and the remainder are normal.
fn ratio(small: Val<f32>, large: Val<f32>) -> Val<f32> {
    let scale = 32 - large.frexp().1;
    nearest_quotient(small.ldexp(scale), large.ldexp(scale))
}

/// t²·P(t²). Next to t = 1, its last steps have no rounding to spare.
fn beyond_linear(t: Val<f32>, polynomial: &[f64]) -> Val<f32> {
    let s = t * t;
    s * s
        .poly(&polynomial[2..])
        .fma(s, polynomial[1])
        .fma(s, polynomial[0])
}

/// atan t for |t| up to 1.
fn atan_to_one(unit: Unit, t: Val<f32>) -> Val<f32> {
    let (s, slope) = (t * t, DoubleWord::constant(INVERSE_PI));
    match unit {
        Unit::Radians => t.fma(beyond_linear(t, ATAN_F32), t),
        Unit::HalfTurns => {
            // Next to t = 1, the last steps of the polynomial have no rounding to spare.
            let p = s
                .poly(&ATANPI_F32[2..])
                .fma(s, ATANPI_F32[1])
                .fma(s, ATANPI_F32[0]);
            t.fma(slope.hi, t * s.fma(p, slope.lo))
        }
    }
}

/// angle + count·π/2 in `unit`, for a count of 0, 1 or 2. π/2 is written as the square of an f32, which
/// is exact inside the fma and right to 32 bits.
fn quadrants_plus(unit: Unit, count: Val<f32>, angle: Val<f32>) -> Val<f32> {
    match unit {
        Unit::Radians => (count * ROOT_HALF_PI).fma(ROOT_HALF_PI, angle),
        Unit::HalfTurns => count.mad(0.5, angle),
    }
}

/// Two finite numbers in the same ratio, of which the larger is about 2^64, as for [`ratio`], or else 1.
fn within_range_f64(small: Val<f64>, large: Val<f64>) -> (Val<f64>, Val<f64>) {
    let scale = 64 - large.frexp().1;
    let scaled = (small.ldexp(scale), large.ldexp(scale));
    let limit = (select(small.is_infinite(), 1.0, 0.0), Val::of(1.0));
    let general: (Val<f64>, Val<f64>) =
        select(large.is(Class::ZERO | Class::INFINITY), limit, scaled);
    // With no infinities only 0/0 is left, and an integer maximum makes that 0/1.
    let one = Val::<f64>::of(1.0).high_word();
    let off_zero = scaled.1.with_high_word(scaled.1.high_word().max(one));
    select(finite_only(), (scaled.0, off_zero), general)
}

/// quadrants·π/2 + atan(small/large) in `unit`, or their difference if `backwards`.
///
/// Beyond the polynomial's reach, atan(u/v) = π/4 + atan((u - v)/(u + v)). So there is one division
/// either way, whose low word enters through atan' t ≈ 1 - t². The difference is exact (Sterbenz).
/// The sum is rounded, but then |t| ≤ 7/25 and the angle is above 1/2, which damps that error.
fn angle_f64(
    unit: Unit,
    small: Val<f64>,
    large: Val<f64>,
    quadrants: Val<f64>,
    backwards: Val<bool>,
) -> Val<f64> {
    let turned = small.gt(large * ATAN_REACH).pick::<f64>(1.0, 0.0);
    let directed = |value: Val<f64>| select(backwards, -value, value);
    let t = quotient(
        directed((-turned).fma(large, small)),
        turned.fma(small, large),
    );
    let s = t.hi * t.hi;
    let tail = s.fma(t.hi.fma(s.poly(ATAN_F64), -t.lo), t.lo);
    // Eighths of a turn: multiples of π/4.
    let eighths = quadrants.fma(2.0, directed(turned));
    match unit {
        Unit::Radians => eighths.fma(QUARTER_PI.0, t.hi + eighths.fma(QUARTER_PI.1, tail)),
        Unit::HalfTurns => eighths.fma(
            0.25,
            t.hi.fma(INVERSE_PI.0, t.hi.fma(INVERSE_PI.1, tail * INVERSE_PI.0)),
        ),
    }
}
