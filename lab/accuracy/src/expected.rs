//! What one result should be, and how far another number is from it.

use numerics::format::{Format, power_of_two};
use rug::Float;

/// The error of a result that no bound can excuse.
pub const WRONG: f64 = f64::INFINITY;

/// An infinity counts as the number after the largest, but only this many ULP from the truth.
pub const OVERFLOW_SLACK: f64 = 8.0;

/// Which results pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// Those within the bound.
    Near,
    /// Those within the bound when taken with the other part of a complex number.
    Norm,
    /// The value alone.
    Only,
    /// The value, or either of these.
    Or(f64, f64),
    /// The value with either sign.
    EitherSign,
    /// An integer with the value's low seven bits and, unless it is 0, its sign.
    Quotient,
    /// Anything, provided that this part of a complex number or the other is infinite.
    ComplexInfinity,
    /// Anything.
    Unspecified,
}

/// The exact result, which is `value + rest × ulp`.
#[derive(Clone, Copy, Debug)]
pub struct Expected {
    pub value: f64,
    pub rest: f64,
    pub ulp: f64,
    pub rule: Rule,
}

/// What a mode forgives.
#[derive(Clone, Copy)]
pub struct Leniency {
    /// A denormal result may be zero.
    pub flushing: bool,
    /// A zero may have either sign.
    pub signless_zeros: bool,
    /// No finite result has to be exact.
    pub inexact: bool,
    /// How many ULP from the truth an infinity may be.
    pub overflow_slack: f64,
}

/// Forgives nothing.
pub const STRICT: Leniency = Leniency {
    flushing: false,
    signless_zeros: false,
    inexact: false,
    overflow_slack: OVERFLOW_SLACK,
};

/// Whether two numbers have the same value and sign, or are both NaN.
#[inline(always)]
pub fn same(a: f64, b: f64) -> bool {
    (a.to_bits() == b.to_bits()) | a.is_nan() & b.is_nan()
}

impl Expected {
    pub const UNSPECIFIED: Self = Self::ruled(f64::NAN, Rule::Unspecified);

    pub const fn ruled(value: f64, rule: Rule) -> Self {
        Self {
            value,
            rest: 0.0,
            ulp: 1.0,
            rule,
        }
    }

    pub const fn only(value: f64) -> Self {
        Self::ruled(value, Rule::Only)
    }

    /// From an f64 with many more bits than `format`. Zeros, infinities and NaN must be met
    /// exactly, as must results far beyond either end of the format's range.
    #[inline(always)]
    pub fn from_f64(value: f64, format: Format) -> Self {
        let value = saturate(value, format);
        let rule = if value != 0.0 && value.is_finite() {
            Rule::Near
        } else {
            Rule::Only
        };
        Self {
            value,
            rest: 0.0,
            ulp: format.ulp(value),
            rule,
        }
    }

    pub fn from_precise(exact: &Float, format: Format) -> Self {
        let value = exact.to_f64();
        let inner = if *exact.as_abs() < value.abs() {
            value.abs().next_down()
        } else {
            value
        };
        let mut expected = Self::in_units(exact, format, format.ulp(inner));
        if expected.value.is_finite() && (expected.value != 0.0 || expected.rest.abs() > NEGLIGIBLE)
        {
            expected.rule = Rule::Near;
        }
        expected
    }

    /// `exact` alone, with its error counted in units of `ulp`.
    pub fn in_units(exact: &Float, format: Format, ulp: f64) -> Self {
        // The last half ULP below 2^1024 rounds to infinity, but has not overflowed beyond doubt.
        let is_below_overflow = exact
            .get_exp()
            .is_some_and(|exponent| exponent <= f64::MAX_EXP);
        let nearest = if is_below_overflow {
            exact.to_f64().clamp(f64::MIN, f64::MAX)
        } else {
            exact.to_f64()
        };
        let value = saturate(nearest, format);
        let rest = if value.is_finite() {
            (Float::with_val(53, exact - value) / ulp).to_f64()
        } else {
            0.0
        };
        Self {
            value,
            rest,
            ulp,
            rule: Rule::Only,
        }
    }

    /// The error of `got` in multiples of `unit`, or [`WRONG`].
    pub fn error(&self, mut got: f64, format: Format, unit: f64, leniency: Leniency) -> f64 {
        if self.rule == Rule::EitherSign || leniency.signless_zeros && got == 0.0 {
            got = got.copysign(self.value);
        }
        let flushed = leniency.flushing && got == 0.0;
        let is = |value: f64| {
            same(got, value)
                || flushed && format.is_denormal(value)
                || leniency.signless_zeros && got == value
        };
        let distance = |got| self.distance(got, format, unit, leniency.overflow_slack);
        let passes = match self.rule {
            Rule::Unspecified | Rule::ComplexInfinity => true,
            Rule::Quotient => {
                got.abs() % 128.0 == self.value.abs()
                    && (got == 0.0 || same(got, got.copysign(self.value)))
            }
            Rule::Or(second, third) => is(self.value) || is(second) || is(third),
            // Beyond the largest number, an approximation that is outside the contract may fall short.
            Rule::Only if leniency.overflow_slack > OVERFLOW_SLACK && self.value.is_infinite() => {
                let shortfall = (format.max_finite() - got * self.value.signum()) / format.ulp(got);
                shortfall <= leniency.overflow_slack
            }
            Rule::Only | Rule::EitherSign if !(leniency.inexact && self.value.is_finite()) => {
                is(self.value)
            }
            _ if flushed && self.value.abs() < format.min_normal() => true,
            // A result that was within the bound may have been denormal before it was flushed.
            _ if flushed => {
                let unflushed = format.min_normal().copysign(self.value);
                return distance(unflushed).min(distance(got));
            }
            _ => return distance(got),
        };
        if passes { 0.0 } else { WRONG }
    }

    fn distance(&self, got: f64, format: Format, unit: f64, overflow_slack: f64) -> f64 {
        let underflowed =
            got == 0.0 && self.rule == Rule::Near && self.value.abs() < format.min_normal();
        if got.is_nan() || underflowed && !same(got, got.copysign(self.value)) {
            return WRONG;
        }
        let from = |number: f64| (number - self.value) / unit - self.rest * (self.ulp / unit);
        if got.is_finite() {
            return from(got).abs();
        }
        let error =
            (from(format.max_finite().copysign(got)) + format.ulp(got).copysign(got) / unit).abs();
        if error <= overflow_slack {
            error
        } else {
            WRONG
        }
    }
}

/// A result below this share of the smallest denormal must come out as zero.
const NEGLIGIBLE: f64 = power_of_two(-30);

/// `x`, or the zero or infinity that it must become if it lies far outside the range of `format`.
#[inline(always)]
pub fn saturate(x: f64, format: Format) -> f64 {
    if x.abs() >= 2.0 * power_of_two(format.max_exponent()) {
        f64::INFINITY.copysign(x)
    } else if format != Format::F64 && x.abs() < NEGLIGIBLE * format.ulp(0.0) {
        0f64.copysign(x)
    } else {
        x
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(exact: f64, got: f64, leniency: Leniency) -> f64 {
        let expected = Expected::from_f64(exact, Format::F16);
        expected.error(got, Format::F16, expected.ulp, leniency)
    }

    #[test]
    fn errors_are_in_ulp_of_the_exact_result() {
        assert_eq!(error(2047.5, 2050.0, STRICT), 2.5);
        let below_one =
            Expected::from_precise(&(1 - Float::with_val(128, power_of_two(-55))), Format::F64);
        assert_eq!(
            below_one.error(1.0, Format::F64, below_one.ulp, STRICT),
            0.25
        );
    }

    #[test]
    fn the_largest_f64_is_near_what_lies_just_below_the_next_power_of_two() {
        let exact = Float::with_val(128, f64::MAX) + 0.75 * Format::F64.ulp(f64::MAX);
        let expected = Expected::from_precise(&exact, Format::F64);
        let error = |got| expected.error(got, Format::F64, expected.ulp, STRICT);
        assert_eq!([f64::MAX, f64::INFINITY].map(error), [0.75, 0.25]);
    }

    #[test]
    fn special_values_are_right_or_wrong() {
        for (exact, got) in [
            (-0.0, 0.0),
            (-1e-8, 0.0),
            (65536.0, 65504.0),
            (60000.0, f64::INFINITY),
            (1.0, f64::NAN),
        ] {
            assert_eq!(error(exact, got, STRICT), WRONG, "{got} for {exact}");
        }
        assert_eq!(error(65528.0, f64::INFINITY, STRICT), 0.25);
    }

    #[test]
    fn only_denormal_results_may_be_flushed() {
        let flushing = Leniency {
            flushing: true,
            ..STRICT
        };
        assert_eq!(error(power_of_two(-15), 0.0, STRICT), 512.0);
        assert_eq!(error(power_of_two(-15), 0.0, flushing), 0.0);
        assert_eq!(error(power_of_two(-13), 0.0, flushing), 512.0);
    }
}
