//! Steps that routines of several families share.

mod division;
mod integers;
mod rows;
mod special;

use codegen::{Feature, Float, Kind, Val, has, select};

pub use self::division::*;
pub use self::integers::*;
pub use self::rows::*;
pub use self::special::*;

/// The polynomial `first` at x where `condition` holds and `second` elsewhere.
///
/// Where f64 is slow, choosing each coefficient is cheaper than evaluating both.
pub fn either_poly<F: Float>(
    condition: Val<bool>,
    x: Val<F>,
    first: &[f64],
    second: &[f64],
) -> Val<F> {
    if F::KIND != Kind::F64 || has(Feature::FullRateF64) {
        return select(condition, x.poly(first), x.poly(second));
    }
    let term = |coefficients: &[f64], power: usize| coefficients.get(power).copied().unwrap_or(0.0);
    let chosen = (0..first.len().max(second.len()))
        .rev()
        .map(|power| select(condition, term(first, power), term(second, power)));
    chosen
        .reduce(|sum: Val<F>, coefficient| sum.fma(x, coefficient))
        .expect("a polynomial has a term")
}
