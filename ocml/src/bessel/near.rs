//! J and Y up to 12, with a small relative error next to each zero. `F` is the format of the result.

use codegen::{DoubleWord, Float, Kind, Val};

use super::coefficients::*;
use super::order::Order;
use crate::logarithm::log_plus;
use crate::support::{divide, even_row, from_row, graded_row};

/// J, from rows of equal width. The first is expanded about 0, where J0 is 1 and J1 is 0 exactly.
pub fn j_from_table<F: Float>(order: Order, a: Val<F>) -> Val<F> {
    from_row(
        order.pick(("j0", J0), ("j1", J1)),
        J_TERMS,
        even_row(a, 0.0),
        a,
    )
}

/// Y, from rows that narrow towards its singularity at 0.
pub fn y_from_table<F: Float>(order: Order, x: Val<F>) -> Val<F> {
    from_row(
        order.pick(("y0", Y0), ("y1", Y1)),
        Y_TERMS,
        graded_row(x, Y_TABLE_FROM),
        x,
    )
}

/// Y for 0 < x < 1/32, in the form of its series (DLMF 10.8), with minimax P and Q:
///
/// Y0 = (2/π + P(x²))·ln x + Q(x²), and Y1 = -2/(πx) + x·(P(x²)·ln x + Q(x²)).
///
/// The terms are all negative, so nothing cancels. The error of Y0 is mostly that of the logarithm.
/// Y1 is mostly its pole, which is a double word. The pole's exponent is applied last, as Y1 is
/// finite for some denormal x.
pub fn y_near_origin<F: Float>(order: Order, x: Val<F::Work>) -> Val<F::Work> {
    let (log, square) = (log_plus::<F>(x, -0.0), x * x);
    let (factor, rest) = order.pick((Y0_LOG, Y0_REST), (Y1_LOG, Y1_REST));
    let series = log.mad(square.poly(factor.of::<F>()), square.poly(rest.of::<F>()));
    match order {
        Order::Zero => log.fma(Y0_LOG_HEAD, series),
        Order::One if F::KIND == Kind::F16 => x.recip_approx().mad(-TWO_OVER_PI.0, x * series),
        Order::One => {
            let (fraction, exponent) = x.frexp();
            let pole = divide(-DoubleWord::constant(TWO_OVER_PI), fraction.into());
            let scaled = pole.plus_small((x * series).ldexp(exponent));
            scaled.rounded().ldexp(-exponent)
        }
    }
}
