//! Polynomials, and data that differs between formats.

use crate::{Float, Kind, Val};

/// One `T` for each precision of result.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "each field is named after its format")]
pub struct ByFormat<T> {
    pub f16: T,
    pub f32: T,
    pub f64: T,
}

impl<T: Copy> ByFormat<T> {
    /// The entry for results in the format `F`.
    pub fn of<F: Float>(&self) -> T {
        match F::KIND {
            Kind::F64 => self.f64,
            Kind::F32 => self.f32,
            _ => self.f16,
        }
    }
}

impl<F: Float> Val<F> {
    /// c₀ + c₁x + c₂x² + … by Horner's rule, with [`mad`](Self::mad).
    pub fn poly(self, coefficients: &[f64]) -> Self {
        self.horner(coefficients, |sum, coefficient| sum.mad(self, coefficient))
    }

    /// The same with [`fma`](Self::fma).
    pub fn fused_poly(self, coefficients: &[f64]) -> Self {
        self.horner(coefficients, |sum, coefficient| sum.fma(self, coefficient))
    }

    fn horner(self, coefficients: &[f64], step: impl Fn(Self, f64) -> Self) -> Self {
        let (&highest, lower) = coefficients
            .split_last()
            .expect("no polynomial was fitted for this width");
        if F::KIND != Kind::F64 {
            return lower.iter().copied().rfold(Val::of(highest), step);
        }
        // The same values, with the partial sums alternating in sign. An operand that is negated
        // rules out `v_fmac_f64`, which would need each coefficient moved into two vector registers.
        let signed = |power: usize, coefficient: f64| {
            if power.is_multiple_of(2) {
                coefficient
            } else {
                -coefficient
            }
        };
        let start = Val::of(signed(lower.len(), highest));
        lower
            .iter()
            .enumerate()
            .rev()
            .fold(start, |sum, (power, &coefficient)| {
                (-sum).fma(self, signed(power, coefficient))
            })
    }
}
