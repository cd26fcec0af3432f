// References for the complex functions off the axes, by formulas that lose nothing to cancellation (Kahan 1987).
#pragma once

#include "elementary.h"

template <class R> struct Complex {
    R re, im;

    INLINE Complex over_i() const { return {im, -re}; }
};

template <class R> INLINE Complex<R> complex_sqrt(R x, R y) {
    const R larger = sqrt(0.5 * (hypot(x, y) + abs(x))), smaller = 0.5 * abs(y) / larger;
    return is_negative(x) ? Complex<R>{smaller, with_sign(larger, is_negative(y))} : Complex<R>{larger, with_sign(smaller, is_negative(y))};
}

template <class R> INLINE Complex<R> complex_exp(double x, double y) {
    const R modulus = exp(bounded(R(x)));
    const auto [sin, cos] = rotation<R>(y);
    return {modulus * cos, modulus * sin};
}

template <class R> struct ComplexHyperbolic {
    Hyperbolic<R> x;
    Rotation<R> y;

    INLINE ComplexHyperbolic(double re, double im) : x(hyperbolic<R>(re)), y(rotation<R>(im)) {}
    INLINE Complex<R> sinh() const { return {x.sinh * y.cos, x.cosh * y.sin}; }
    INLINE Complex<R> cosh() const { return {x.cosh * y.cos, x.sinh * y.sin}; }
    INLINE Complex<R> tanh() const {
        const R denominator = x.sinh * x.sinh + y.cos * y.cos;
        return {x.sinh * x.cosh / denominator, y.sin * y.cos / denominator};
    }
};

// The inverse sine and cosine, from the roots of 1 - z and 1 + z.
template <class R> struct ComplexArc {
    double x;
    Complex<R> below, above;

    INLINE ComplexArc(double x, double y) : x(x), below(complex_sqrt(1.0 - R(x), R(-y))), above(complex_sqrt(1.0 + R(x), R(y))) {}
    INLINE R height() const { return asinh(below.re * above.im - below.im * above.re); }
    INLINE Complex<R> asin() const { return {atan2(R(x), below.re * above.re - below.im * above.im), height()}; }
    INLINE Complex<R> acos() const { return {2.0 * atan2(below.re, above.re), -height()}; }
    INLINE Complex<R> acosh() const {
        const auto [re, im] = acos();
        return {abs(im), with_sign(re, is_negative(above.im))};
    }
};

template <class R> INLINE Complex<R> complex_atanh(double x, double y) {
    const R size = abs(x), gap = 1.0 - size, square = R(y) * y;
    return {with_sign(0.25 * log1p(4.0 * size / (gap * gap + square)), x < 0), 0.5 * atan2(2.0 * R(y), gap * (1.0 + size) - square)};
}

template <class R> INLINE Complex<R> complex_quotient(R p, R q, R r, R s) {
    const R norm = r * r + s * s;
    return {(p * r + q * s) / norm, (q * r - p * s) / norm};
}
