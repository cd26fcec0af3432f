//! The modified Bessel functions I0, which is even, and I1, which is odd.

use codegen::{DoubleWord, Feature, Float, Kind, Val, f16, has, if_else, when};

use super::coefficients::*;
use super::order::Order;
use crate::exp_factor::ExpFactor;
use crate::support::{even_row, from_row, rsqrt};

/// I in f32 or f64: its [`series`] up to 10, and [`from_exponential`] beyond. NaN takes the first.
///
/// Where f64 is slow, a short series reaches to 1, and a [table](from_row) from there to 10.
pub fn modified<F: Float>(order: Order, x: Val<F>) -> Val<F> {
    let (a, square) = (x.abs(), x * x);
    let signed = |size: Val<F>| order.pick(size, size.copysign(x));
    if F::KIND != Kind::F64 || has(Feature::FullRateF64) {
        return when(
            a.gt(I_SPLIT),
            || signed(from_exponential(order, a)),
            series(order, x),
        );
    }
    let from_table = || {
        from_row(
            order.pick(("i0", I0), ("i1", I1)),
            I_TERMS,
            even_row(a, I_TABLE_FROM),
            a,
        )
    };
    let beyond_series = || {
        signed(if_else(a.le(I_SPLIT), from_table, || {
            from_exponential(order, a)
        }))
    };
    let p = square.poly(order.pick(I0_SMALL, I1_SMALL));
    let small = order.pick(square.fma(p, 1.0), (x * 0.5).fma(square * p, x * 0.5));
    when(a.gt(I_TABLE_FROM), beyond_series, small)
}

/// I = (x/2)^order·(1 + s·P(s)) with s = x² and a minimax P, as the series (DLMF 10.25).
///
/// All terms are positive, and the largest is about the (|x|/2)-th, so the roundings of that many steps of Horner's
/// rule count in full. TwoProd gives what s has lost, and where that matters, the slope of s·P is about 15|x|/32 of P.
///
/// In f32 a sweep shows that to be enough. f64 halves the steps, by taking the even and the odd powers apart, in
/// w = s². The slope by w is about 3P/128.
fn series<F: Float>(order: Order, x: Val<F>) -> Val<F> {
    let (s, polynomial) = (
        DoubleWord::two_prod(x, x),
        order.pick(I0_NEAR, I1_NEAR).of::<F>(),
    );
    let lost = s.lo * (x.abs() * (15.0 / 32.0));
    let (p, lost) = if F::KIND == Kind::F64 {
        let w = DoubleWord::two_prod(s.hi, s.hi);
        let [even, odd] = [0, 1].map(|first| {
            w.hi.poly(&Vec::from_iter(
                polynomial[first..].iter().copied().step_by(2),
            ))
        });
        (odd.fma(s.hi, even), w.lo.fma(3.0 / 128.0, lost))
    } else {
        (s.hi.fused_poly(polynomial), lost)
    };
    match order {
        Order::Zero => s.hi.fma(p, lost.mad(p, 1.0)),
        Order::One => (x * 0.5).fma(s.hi.fma(p, lost * p), x * 0.5),
    }
}

/// I = e^(a - h + P(1/a - c))/√a, after Hankel's expansion (DLMF 10.40).
///
/// h = 15/16 is near ln √(2π), and so short that a - h is exact. That leaves |P| below 0.05, so P
/// joins the exponent as its low word. The power of two is applied last, as I is still finite where
/// e^a is not. An infinity is clamped to where I overflows.
fn from_exponential<F: Float>(order: Order, a: Val<F>) -> Val<F> {
    let a = a.min(I_OVERFLOWS.of::<F>());
    let y = rsqrt(a);
    let ExpFactor { excess, k } = ExpFactor::of(DoubleWord {
        hi: a - I_HEAD,
        lo: y
            .mad(y, -I_CENTRE)
            .poly(order.pick(I0_FAR, I1_FAR).of::<F>()),
    });
    y.fma(excess, y).ldexp(k)
}

/// In f16 the polynomial in x² reaches to where the result overflows, and only grows from there.
pub fn modified_narrow(order: Order, x: Val<f16>) -> Val<f16> {
    let wide = x.to::<f32>();
    let square = wide * wide;
    let series = square.mad(square.poly(order.pick(I0_NEAR, I1_NEAR).f16), 1.0);
    match order {
        Order::Zero => series.to(),
        Order::One => (wide * 0.5 * series).to::<f16>().copysign(x),
    }
}
