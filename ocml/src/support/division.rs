//! Reciprocals, quotients and square roots, refined from the approximate instructions by Newton's
//! and Goldschmidt's iterations (Markstein 2000).

use codegen::{DoubleWord, Float, Kind, Val};

/// 1/x within 1 ULP, for a finite x that is normal, as its reciprocal must be.
///
/// The f64 instruction gives r with e = 1 - xr below 2^-23, and 1/x = r(1 + e + e² + …).
pub fn recip<F: Float>(x: Val<F>) -> Val<F> {
    let r = x.recip_approx();
    if F::KIND != Kind::F64 {
        return r;
    }
    let e = (-x).fma(r, 1.0);
    r.fma(e.fma(e, e), r)
}

/// 1/√x within 1 ULP, for a finite x > 0 that is normal.
///
/// The f64 instruction gives y with e = 1 - xy² below 2^-22, and 1/√x = y(1 + e/2 + 3e²/8 + …).
pub fn rsqrt<F: Float>(x: Val<F>) -> Val<F> {
    let y = x.rsqrt_approx();
    if F::KIND != Kind::F64 {
        return y;
    }
    let e = (-x * y).fma(y, 1.0);
    (y * e).fma(e.fma(0.375, 0.5), y)
}

/// a/b to nearly twice the precision, for b as in [`recip`]. The remainder a - qb is exact or nearly so.
pub fn quotient<F: Float>(a: Val<F>, b: Val<F>) -> DoubleWord<F> {
    let r = recip(b);
    let hi = a * r;
    DoubleWord {
        hi,
        lo: (-hi).fma(b, a) * r,
    }
}

/// a/b in f32, all but correctly rounded, by a Newton step on the remainder.
pub fn nearest_quotient(a: Val<f32>, b: Val<f32>) -> Val<f32> {
    let r = b.recip_approx();
    let q = a * r;
    (-q).fma(b, a).fma(r, q)
}

/// a/b for double words, of which b is normalised and as in [`recip`].
pub fn divide<F: Float>(a: DoubleWord<F>, b: DoubleWord<F>) -> DoubleWord<F> {
    let r = recip(b.hi);
    let hi = a.hi * r;
    DoubleWord {
        hi,
        lo: (-hi).mad(b.lo, (-hi).fma(b.hi, a.hi) + a.lo) * r,
    }
}

/// g ≈ √x and h ≈ 1/(2√x), for a finite x > 0 that is normal. The f64 instruction needs a step of Goldschmidt's
/// iteration, which gives 45 bits.
pub fn root_and_slope<F: Float>(x: Val<F>) -> (Val<F>, Val<F>) {
    let y = x.rsqrt_approx();
    let (g, h) = (x * y, y * 0.5);
    if F::KIND != Kind::F64 {
        return (g, h);
    }
    let e = (-g).fma(h, 0.5);
    (g.fma(e, g), h.fma(e, h))
}

/// √x ≈ g + (x - g²)·h, to nearly twice the precision, for a finite x > 0 whose last place, squared, is normal.
pub fn sqrt_double_word<F: Float>(x: DoubleWord<F>) -> DoubleWord<F> {
    let (g, h) = root_and_slope(x.hi);
    DoubleWord {
        hi: g,
        lo: ((-g).fma(g, x.hi) + x.lo) * h,
    }
}
