//! Logarithms of finite, positive numbers, for other routines to build on.
//!
//! **Reduction.** x = 2^k·(1 + f), with f exact and 1 + f from √½ to √2, or from 3/4 to 3/2 for ln(1 + x).
//! So ln x = k·ln 2 + ln(1 + f), where ln 2 = h + l has so short a head that kh is exact.
//!
//! **Identity.** With s = f/(2 + f), ln(1 + f) = ln((1 + s)/(1 - s)) = 2s + s³·P(s²), for a minimax
//! polynomial P = 2/3 + 2s²/5 + …. |s| is at most 0.172, or 1/5 for ln(1 + x).
//!
//! **Arrangement.** s is rounded, so 2s must not be the leading term. As 2s = f - f²/2 + s·f²/2,
//!
//! ```text
//! ln x = kh + (f + (-f²/2 + (s·(f²/2 + s²·P(s²)) + kl)))
//! ```
//!
//! which is summed from the right. This is the arrangement of fdlibm's `log` (Sun Microsystems, 1993).
//!
//! **Error.** kh and f are exact, and f²/2 is exact inside its fma. The errors of s and P reach only a
//! term of third order, below 1/19 of the result, or 1/9 for ln(1 + x). That leaves the roundings of the
//! last three sums, and under 1 ULP in all.
//!
//! The callers see to zeros, negative numbers, infinities and NaN.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2};

use codegen::{DoubleWord, Float, Kind, Operand, Val, select};

use super::coefficients::*;
use crate::constants::{Base, LOG2_E};
use crate::support::{ShiftedInt, recip};

/// The k and f of the reduction.
#[derive(Clone, Copy)]
pub struct Reduced<F> {
    pub k: Val<F>,
    f: Val<F>,
}

impl<F: Float> Reduced<F> {
    /// x, with 1 + f from about √½ to √2. Only upper words are compared, which is cheaper, so in f64
    /// 1 + f may be up to 2^-22 below √½.
    pub fn of(x: Val<F>) -> Self {
        let root = || Val::<F>::of(FRAC_1_SQRT_2).high_word();
        Self::doubling(x, |fraction| fraction.high_word().lt(root()))
    }

    /// x, with 1 + f strictly from √½ to √2.
    pub fn strictly(x: Val<F>) -> Self {
        Self::doubling(x, |fraction| fraction.lt(FRAC_1_SQRT_2))
    }

    /// x's fraction is in [1/2, 1), and is doubled if it `is_low`. The subtraction of 1 is exact by
    /// Sterbenz's lemma.
    fn doubling(x: Val<F>, is_low: impl Fn(Val<F>) -> Val<bool>) -> Self {
        let (fraction, exponent) = x.frexp();
        let doubled = is_low(fraction);
        Reduced {
            k: (exponent - doubled.to::<i32>()).to(),
            f: fraction.mad(doubled.pick::<F>(2.0, 1.0), -1.0),
        }
    }

    /// 1 + x, with 1 + f from 3/4 to 3/2. In that range f = x·2^-k + (2^-k - 1) is exact while k is at
    /// most the precision. Beyond that the bracket rounds to -1, which gives ln x, about 2^-k too low.
    /// The sum 1 + x, which would round, only chooses k.
    ///
    /// This is the reduction of the vector `log1pf` in Arm's optimized routines.
    pub fn of_one_plus(x: Val<F>) -> Self {
        // Subtracting the bits of 3/4 leaves, in the exponent field, the k with 3/4 ≤ (1 + x)/2^k < 3/2.
        let fraction_bits = F::PRECISION - 1 - (F::KIND.bits() as i32 - 32);
        let k =
            ((1.0 + x).high_word() - Val::<F>::of(0.75).high_word()) >> i64::from(fraction_bits);
        // For x just below 1/2, the sum rounds up to 3/2, and k = 1 would make f inexact.
        let k = select(x.lt(0.5), k.min(0), k);
        Reduced {
            k: k.to(),
            f: x.ldexp(-k) + (Val::<F>::of(1.0).ldexp(-k) - 1.0),
        }
    }

    /// ln(1 + f) - f + `small`: the two inner brackets of the formula above.
    fn beyond_linear(self, small: Val<F>) -> Val<F> {
        let (f, half) = (self.f, self.f * 0.5);
        let s = f * recip(f + 2.0);
        let z = s * s;
        (-half).fma(f, s.mad(z.mad(z.poly(LOG.of::<F>()), half * f), small))
    }

    /// The logarithm plus `whole` and `small`, within 1 ULP unless they cancel it. `whole` is a small
    /// integer, so kh + `whole` is still exact. Either may be -0, which the optimiser knows adds nothing.
    pub fn ln_plus(self, whole: impl Operand<Val<F>>, small: impl Operand<Val<F>>) -> Val<F> {
        let (h, l) = Base::E.log_of_2_split::<F>();
        self.k.mad(h, whole) + (self.f + self.beyond_linear(self.k.mad(l, small)))
    }

    /// The logarithm plus `whole` by the identity as it stands. Its error is absolute, and up to 2^-52 beside
    /// that of the sum with k·ln 2.
    pub fn rough_ln_plus(self, whole: f64) -> Val<F> {
        let s = self.f * recip(self.f + 2.0);
        let z = s * s;
        s.fma(z.fma(z.poly(LOG.of::<F>()), 2.0), self.k.fma(LN_2, whole))
    }

    /// log_b x = k·log_b 2 + ln(1 + f)/ln b, within 1 ULP. Both ln(1 + f) and 1/ln b are double words, and
    /// of their product only lo·lo is dropped. Here h + l is log_b 2, so l is 0 in base 2.
    ///
    /// `fast_two_fma` needs kh less the sum to be exact. For k = ±1 in base 2, that holds only while the sum
    /// is at least 1/2, so x must be reduced [strictly](Self::strictly).
    pub fn log(self, base: Base) -> Val<F> {
        let ((h, l), factor) = (
            base.log_of_2_split::<F>(),
            DoubleWord::constant(base.inverse_ln()),
        );
        let ln = DoubleWord::fast_two_sum(self.f, self.beyond_linear(Val::of(-0.0)));
        let lead = DoubleWord::fast_two_fma(ln.hi, factor.hi, self.k * h);
        let small = if base == Base::Two {
            lead.lo
        } else {
            self.k.mad(l, lead.lo)
        };
        lead.hi + ln.lo.mad(factor.hi, ln.hi.mad(factor.lo, small))
    }
}

/// ln x + `whole`, a small integer, for results in the format `F`. In f32 the instruction gives
/// log2(1 + f), and the error is up to 2.3 ULP. Where `whole` cancels the logarithm, only the absolute
/// error stays small: about 2^-25 in f32 and 2^-54 in f64.
pub fn log_plus<F: Float>(x: Val<F::Work>, whole: impl Operand<Val<F::Work>>) -> Val<F::Work> {
    if F::KIND == Kind::F16 {
        return x.log2_approx().mad(LN_2, whole);
    }
    let (reduced, (h, l)) = (Reduced::of(x), Base::E.log_of_2_split::<F>());
    match F::KIND {
        Kind::F32 => (reduced.f + 1.0)
            .log2_approx()
            .fma(LN_2, reduced.k.mad(l, reduced.k.mad(h, whole))),
        _ => reduced.ln_plus(whole, -0.0),
    }
}

/// ln x as a normalised double word, with a relative error of about 2^-34 in f32 and 2^-64 in f64.
///
/// ln x = kh + 2s + (2/3)·s³ + s⁵·P(s²) + kl, where now s itself and the term in s³ are double words.
/// The term in s⁵ is below 2^-12 of the sum, so one word will do for it. This P is [`LOG_FINE`].
pub fn log_double_word<F: Float>(x: Val<F>) -> DoubleWord<F> {
    let (Reduced { k, f }, (h, l)) = (Reduced::of(x), Base::E.log_of_2_split::<F>());
    // s + s_low = f/(2 + f). In the remainder f - s·(2 + f) = (f - 2s) - sf, the bracket is exact by
    // Sterbenz's lemma, and the rounded sum 2 + f does not appear.
    let r = recip(f + 2.0);
    let s = f * r;
    let s_low = (-s).fma(f, s.mad(-2.0, f)) * r;

    // The leading terms, kh + 2s + (2/3)·s³. Unless k is 0, kh is larger than the series.
    let (z, two_thirds) = (DoubleWord::two_prod(s, s), DoubleWord::constant(TWO_THIRDS));
    let cube = z * s;
    let series = DoubleWord::fast_two_fma(cube.hi, two_thirds.hi, s + s);
    let lead = DoubleWord::fast_two_sum(k * h, series.hi);

    // s_low enters through the derivative of the series, 2/(1 - s²) ≈ 2 + 2s² + 2s⁴.
    let slope = z.hi.mad(z.hi.mad(2.0, 2.0), 2.0);
    // Every low word so far, and kl.
    let small = s_low.mad(
        slope,
        cube.lo.mad(two_thirds.hi, k.mad(l, series.lo + lead.lo)),
    );
    // What s³ has yet to be multiplied by: s²·P(s²), and the low word of 2/3.
    let rest = z.hi.mad(z.hi.poly(LOG_FINE.of::<F>()), two_thirds.lo);
    DoubleWord::fast_two_sum(lead.hi, cube.hi.fma(rest, small))
}

/// log2 x, roughly and finely. The rough one is within 2 ULP and has the special values. The fine one, for
/// a finite x > 0, has a relative error of about 2^-32.5. It is not normalised: lo is up to 2^-12 of hi.
///
/// The steps are those of [`log_double_word`], for half the logarithm, so that s needs no doubling:
/// log2 x = k + (2/ln 2)·(s + s³/3 + s⁵·P(s²)/2). The derivative that s_low enters by is cut to 1 + s².
/// The terms beyond s³/3 stay in the low word, which saves the last Fast2Sum.
pub fn log2_double_word(x: Val<f32>) -> (Val<f32>, DoubleWord<f32>) {
    let (fraction, exponent) = x.frexp();
    let doubled = fraction.lt(FRAC_1_SQRT_2);
    let m = fraction * doubled.pick::<f32>(2.0, 1.0);
    let k = ShiftedInt::<f32>::of(exponent - doubled.to::<i32>()).float();

    // atanh s = ln(m)/2, as `series.hi` + `rest`.
    let (f, r) = (m - 1.0, recip(m + 1.0));
    let s = f * r;
    let s_low = (-s).fma(f, s.mad(-2.0, f)) * r;
    let z = DoubleWord::two_prod(s, s);
    let cube = z * s;
    let third = DoubleWord::constant((TWO_THIRDS.0 / 2.0, TWO_THIRDS.1 / 2.0));
    let higher: Vec<f64> = LOG_FINE.f32.iter().map(|term| term / 2.0).collect();
    let series = DoubleWord::fast_two_fma(cube.hi, third.hi, s);
    let small = cube.lo.mad(third.hi, s_low.mad(z.hi, s_low) + series.lo);
    let rest = cube.hi.mad(z.hi.mad(z.hi.poly(&higher), third.lo), small);

    // k + (2/ln 2)·atanh s.
    let factor = DoubleWord::constant((2.0 * LOG2_E.0, 2.0 * LOG2_E.1));
    let lead = DoubleWord::fast_two_fma(series.hi, factor.hi, k);
    let lo = rest.mad(factor.hi, series.hi.mad(factor.lo, lead.lo));
    (m.log2_approx() + k, DoubleWord { hi: lead.hi, lo })
}
