//! The hardware error envelope: every result that an approximate gfx instruction may give.
//!
//! The bounds are those of AMD's MI200 instruction set guide. It gives none for sine and cosine,
//! so theirs is an assumption.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, TAU};

use crate::format::{Format, binade, power_of_two};

/// The absolute error assumed for `v_sin` and `v_cos`.
pub const SINE_ERROR: f64 = power_of_two(-22);

/// Below this many turns the error of `v_sin` is assumed to be relative, and this many ULP: captures
/// of gfx1100 and gfx1201 have 6 at the least normal angle.
pub const TINY_SINE: (f64, f64) = (power_of_two(-23), 8.0);

/// The odd multipliers of the hash that picks a direction.
pub const HASH_FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

/// An instruction whose result the hardware only approximates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Instruction {
    /// 1/x.
    Rcp,
    /// 1/√x.
    Rsq,
    /// √x.
    Sqrt,
    /// 2^x.
    Exp2,
    /// The logarithm to base 2.
    Log2,
    /// sin 2πx.
    Sin,
    /// cos 2πx.
    Cos,
}

/// Where in the envelope results fall.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ErrorBias {
    seed: u32,
    /// 1 for up, -1 for down, and 0 for a hash of the operand.
    bias: i8,
    /// Whether results are the nearest numbers, and not at an edge.
    is_nearest: bool,
}

impl Default for ErrorBias {
    fn default() -> Self {
        Self::random(0)
    }
}

/// The largest error of rcp, rsq, sqrt, exp and log, in ULP of the exact result.
#[inline(always)]
pub const fn bound(format: Format) -> f64 {
    match format {
        Format::F16 | Format::Bf16 => 0.51,
        Format::F32 => 1.0,
        Format::F64 => power_of_two(29),
    }
}

impl ErrorBias {
    /// As high as the bound allows.
    pub const UP: Self = Self {
        bias: 1,
        ..Self::random(0)
    };
    /// As low as the bound allows.
    pub const DOWN: Self = Self {
        bias: -1,
        ..Self::random(0)
    };
    /// No error but that of rounding to nearest.
    pub const NEAREST: Self = Self {
        is_nearest: true,
        ..Self::random(0)
    };

    /// Up or down by a hash of the operand and `seed`: like hardware, a function of its input.
    pub const fn random(seed: u32) -> Self {
        Self {
            seed,
            bias: 0,
            is_nearest: false,
        }
    }

    /// The seed of the hash.
    pub const fn seed(self) -> u32 {
        self.seed
    }

    /// The signed share of the bound that is used for the operand `x`.
    #[inline(always)]
    fn share(self, format: Format, x: f64) -> f64 {
        if self.bias != 0 {
            return self.bias.signum().into();
        }
        let folded = (x.to_bits() >> 29) as u32 ^ x.to_bits() as u32;
        let hash = (folded ^ self.seed).wrapping_mul(HASH_FACTORS[0]);
        let hash = (hash ^ hash >> 15).wrapping_mul(HASH_FACTORS[1]);
        let share = f64::from(hash as i32) * power_of_two(-31);
        // Only the f64 envelope has numbers between its two edges.
        match format {
            Format::F64 => share,
            _ => 1f64.copysign(share),
        }
    }
}

impl Instruction {
    /// The result for the operand `x` at the place in the envelope that `bias` chooses.
    ///
    /// f32 forms other than the sine flush denormal operands and results in every mode. Zeros,
    /// infinities, powers of two and the logarithms of powers of two are exact. There are no branches
    /// on `x`, so that a loop over this vectorises.
    #[inline(always)]
    pub fn evaluate(self, format: Format, bias: ErrorBias, x: f64) -> f64 {
        let flush = |x| {
            if self == Self::Sin {
                x
            } else {
                flush(format, x)
            }
        };
        let x = flush(x);
        let exact = self.exact(x);
        let share = bias.share(format, x);
        let (grid, reach) = match self {
            Self::Sin if x.abs() < TINY_SINE.0 => (Format::F32, TINY_SINE.1),
            Self::Sin | Self::Cos => (Format::F32, SINE_ERROR / Format::F32.ulp(exact)),
            _ => (format, bound(format)),
        };
        let ulp = grid.ulp(exact);
        // A narrower format's ULP is a normal power of two, whose reciprocal needs no division.
        let in_ulps = match grid {
            Format::F64 => exact / ulp,
            _ => exact * f64::from_bits(2 * 1f64.to_bits() - ulp.to_bits()),
        };
        let direction = 1f64.copysign(share);
        let pushed = (in_ulps * direction + share.abs() * reach).floor() * (ulp * direction);
        let is_exact = match self {
            Self::Log2 => exact == exact.floor(),
            Self::Sin | Self::Cos => 4.0 * x == (4.0 * x).floor(),
            _ => exact.abs() == binade(exact),
        };
        let result = match self {
            Self::Rcp if has_all_ones(format, x) => exact,
            _ if is_exact | bias.is_nearest => exact,
            Self::Sin if x.abs() < TINY_SINE.0 => pushed.copysign(x),
            Self::Sin | Self::Cos => pushed.clamp(-1.0, 1.0),
            _ => pushed.copysign(exact),
        };
        flush(format.round(result))
    }

    /// The mathematical function, to about 2^-48.
    #[inline(always)]
    fn exact(self, x: f64) -> f64 {
        match self {
            Self::Rcp => 1.0 / x,
            Self::Rsq => 1.0 / x.sqrt(),
            Self::Sqrt => x.sqrt(),
            Self::Exp2 => exp2(x),
            Self::Log2 => log2(x),
            Self::Sin => sine_of_turns(x, 0.0),
            Self::Cos => sine_of_turns(x, 1.0),
        }
    }
}

/// Whether `x` is an f32 or f64 with a significand of all ones, and normal as its reciprocal is.
///
/// That reciprocal lies just above a midpoint, and Newton's iteration never crosses it from below
/// (Markstein's exception). AMD documents the division that starts from `v_rcp` as correctly
/// rounded, so the instruction must give the nearest number there.
#[inline(always)]
fn has_all_ones(format: Format, x: f64) -> bool {
    let is_last_of_binade = x.abs() + format.ulp(x) == 2.0 * binade(x);
    let range = format.min_normal()..1.0 / format.min_normal();
    (format != Format::F16) & is_last_of_binade & range.contains(&x.abs())
}

#[inline(always)]
fn flush(format: Format, x: f64) -> f64 {
    let flushed = format == Format::F32 && x.abs() < format.min_normal();
    if flushed { 0f64.copysign(x) } else { x }
}

/// sin 2π(x + quarters/4), after an exact reduction to an eighth of a turn.
fn sine_of_turns(x: f64, quarters: f64) -> f64 {
    let nearest = (4.0 * x).round();
    let angle = TAU * (x - nearest / 4.0);
    match (nearest % 4.0 + quarters).rem_euclid(4.0) {
        0.0 if x == 0.0 => x,
        0.0 => libm::sin(angle),
        1.0 => libm::cos(angle),
        2.0 => 0.0 - libm::sin(angle),
        _ => -libm::cos(angle),
    }
}

/// Taylor's series of 2^x.
pub const EXP2_SERIES: [f64; 12] = {
    let (mut terms, mut k) = ([1.0; 12], 1);
    while k < terms.len() {
        terms[k] = terms[k - 1] * LN_2 / k as f64;
        k += 1;
    }
    terms
};

/// The series of 2·atanh(s)/(s·ln 2) in s².
pub const LOG2_SERIES: [f64; 9] = {
    let (mut terms, mut k) = ([0.0; 9], 0);
    while k < terms.len() {
        terms[k] = 2.0 * LOG2_E / (2 * k + 1) as f64;
        k += 1;
    }
    terms
};

/// Adding this rounds a small number to an integer, which is then the low bits of the sum.
pub const INTEGER_SHIFT: f64 = 1.5 * power_of_two(52);

/// 2^x by Taylor's series, saturating far outside the range of f32.
#[inline(always)]
fn exp2(x: f64) -> f64 {
    let x = x.clamp(-200.0, 200.0);
    let shifted = x + INTEGER_SHIFT;
    let scale = f64::from_bits(shifted.to_bits().wrapping_add(1023) << 52);
    horner(&EXP2_SERIES, x - (shifted - INTEGER_SHIFT)) * scale
}

/// log2 x of an f16 or f32, from ln m = 2 atanh((m - 1)/(m + 1)) with m in [1/√2, √2).
#[inline(always)]
fn log2(x: f64) -> f64 {
    let biased = x
        .to_bits()
        .wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits())
        >> 52;
    let exponent = f64::from_bits(INTEGER_SHIFT.to_bits() + biased) - (INTEGER_SHIFT + 1023.0);
    let m = f64::from_bits(x.to_bits().wrapping_sub(biased.wrapping_sub(1023) << 52));
    let s = (m - 1.0) / (m + 1.0);
    let regular = s.mul_add(horner(&LOG2_SERIES, s * s), exponent);
    let special = if x < 0.0 { f64::NAN } else { x };
    let special = if x == 0.0 { f64::NEG_INFINITY } else { special };
    if (x > 0.0) & (x < f64::INFINITY) {
        regular
    } else {
        special
    }
}

#[inline(always)]
fn horner<const N: usize>(coefficients: &[f64; N], x: f64) -> f64 {
    let mut sum = coefficients[N - 1];
    for k in (0..N - 1).rev() {
        sum = sum.mul_add(x, coefficients[k]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::Instruction::*;
    use super::*;

    #[test]
    fn f32_results_are_the_two_neighbours_of_the_exact_one() {
        let functions = [
            (Exp2, libm::exp2 as fn(f64) -> f64),
            (Log2, libm::log2),
            (Rcp, f64::recip),
        ];
        for (instruction, function) in functions {
            for x in (1..5000).map(|i| f64::from(i as f32 * 0.0201)) {
                let [down, up, random] = [ErrorBias::DOWN, ErrorBias::UP, ErrorBias::random(7)]
                    .map(|bias| instruction.evaluate(Format::F32, bias, x));
                assert!(
                    down < function(x) && function(x) < up,
                    "{instruction:?} {x}"
                );
                assert_eq!((down as f32).next_up(), up as f32, "{instruction:?} {x}");
                assert!(random == down || random == up);
            }
        }
    }

    #[test]
    fn nearest_results_are_rounded_once() {
        for x in (1..5000).map(|i| i as f32 * 0.0201) {
            let of = |instruction: Instruction, format| {
                instruction.evaluate(format, ErrorBias::NEAREST, x.into())
            };
            assert_eq!(of(Rcp, Format::F32), x.recip().into());
            assert_eq!(of(Sqrt, Format::F32), x.sqrt().into());
            assert_eq!(of(Rcp, Format::F64), f64::from(x).recip());
        }
    }

    #[test]
    fn exact_cases_stay_exact_and_f32_denormals_flush() {
        for bias in [ErrorBias::UP, ErrorBias::DOWN] {
            let f32 = |instruction: Instruction, x| instruction.evaluate(Format::F32, bias, x);
            assert_eq!(f32(Log2, 8.0), 3.0);
            assert_eq!(f32(Log2, 1.0).to_bits(), 0);
            assert_eq!(f32(Exp2, -3.0), 0.125);
            assert_eq!(f32(Exp2, -130.5), 0.0);
            assert_eq!(f32(Exp2, 128.5), f64::INFINITY);
            assert_eq!(f32(Rcp, -1e-40), f64::NEG_INFINITY);
            assert!(f32(Log2, -1.0).is_nan() && f32(Exp2, f64::NAN).is_nan());
        }
    }

    /// The captures are of gfx1100 and gfx1201.
    #[test]
    fn the_sine_covers_what_the_hardware_gives() {
        for (angle, captured) in [
            (0xff7f_ffff, 0),
            (0x007f_ffff, 0x01c9_0fd3),
            (0x0080_0000, 0x01c9_0fd5),
        ] {
            let sine = |bias| Sin.evaluate(Format::F32, bias, Format::F32.decode(angle));
            let [low, high] =
                [ErrorBias::DOWN, ErrorBias::UP].map(|it| Format::F32.encode(sine(it)));
            assert!((low..=high).contains(&captured) && high - low <= 16);
        }
        assert!(
            Sin.evaluate(Format::F32, ErrorBias::UP, -0.0)
                .is_sign_negative()
        );
    }

    #[test]
    fn the_reciprocal_of_all_ones_is_the_nearest_number() {
        let of = |format, x| Rcp.evaluate(format, ErrorBias::DOWN, x);
        assert_eq!(
            of(Format::F32, 1f32.next_down().into()),
            1f32.next_up().into()
        );
        assert_eq!(of(Format::F64, 1f64.next_down()), 1f64.next_up());
    }

    #[test]
    fn f64_seeds_have_only_single_precision() {
        let error = Rcp.evaluate(Format::F64, ErrorBias::UP, 3.0) - 1.0 / 3.0;
        assert_eq!(error, power_of_two(29) * Format::F64.ulp(1.0 / 3.0));
    }
}
