// The elementary functions that references are made of, in double and in `Wide`.
//
// In double they are the math library's. In `Wide` they are Taylor's series, or for an inverse, one step of
// Newton's method from the result in double. Arguments are finite and in the domain.
#pragma once

#include "constants.h"

double exp(double) asm(LIBM(exp));
double expm1(double) asm(LIBM(expm1));
double log(double) asm(LIBM(log));
double log1p(double) asm(LIBM(log1p));
double sin(double) asm(LIBM(sin));
double cos(double) asm(LIBM(cos));
double atan2(double, double) asm(LIBM(atan2));
INLINE double sqrt(double x) { return __builtin_sqrt(x); }

template <class R> constexpr bool IS_WIDE = __is_same(R, Wide);

template <class R> INLINE constexpr R constant(const Constant &value) {
    if constexpr (IS_WIDE<R>)
        return value.wide;
    else
        return value.nearest;
}

INLINE bool is_negative(Wide x) { return x.negative; }
template <class R> INLINE R with_sign(R x, bool negative) { return is_negative(x) == negative ? x : -x; }
INLINE Wide over(Wide x, int k) { return x * RECIPROCALS[k - 1].wide; }
INLINE bool is_negligible(Wide term, Wide sum) { return term.exponent < sum.exponent - 126 || term.high == 0; }

// An exponent, cut to where its power overflows the result's format even beside the least factor.
template <class R> INLINE R bounded(R x) {
    constexpr double reach = IS_WIDE<R> ? 3000 : 300;
    return abs(nearest(x)) > reach ? R(copysign(reach, nearest(x))) : x;
}

// For |x| up to 1/2.
INLINE Wide expm1_series(Wide x) {
    Wide sum = x, term = x;
    for (int k = 2; !is_negligible(term, sum); k++) {
        term = over(term * x, k);
        sum = sum + term;
    }
    return sum;
}

INLINE Wide exp_of(Wide x) {
    const double k = __builtin_rint(nearest(x) / LN_2.nearest);
    return scale(1.0 + expm1_series(x - LN_2.wide * k), int(k));
}

INLINE Wide exp(Wide x) { return out_of_line<exp_of>(x); }
INLINE Wide expm1(Wide x) { return x.exponent < -1 ? expm1_series(x) : exp(x) - 1.0; }

// With y near the result and d = (1 + u)/e^y - 1, ln(1 + u) = y + d - d²/2 + ...
INLINE Wide log1p_near_zero(Wide u) {
    const Wide y = log1p(nearest(u)), excess = expm1_series(y), d = (u - excess) / (1.0 + excess);
    return y + (d - scale(d * d, -1));
}

INLINE Wide log_of(Wide x) {
    const int k = x.exponent + (x.high >> 62 == 3);
    return LN_2.wide * double(k) + log1p_near_zero(scale(x, -k) - 1.0);
}

INLINE Wide log(Wide x) { return out_of_line<log_of>(x); }
INLINE Wide log1p(Wide u) { return u.exponent < -2 ? log1p_near_zero(u) : log(1.0 + u); }

template <class R> struct Rotation {
    R sin, cos;

    INLINE Rotation plus_quadrants(int quadrants) const {
        const Rotation odd = quadrants & 1 ? Rotation{cos, -sin} : *this;
        return quadrants & 2 ? Rotation{-odd.sin, -odd.cos} : odd;
    }
};

// For |x| up to π/4.
INLINE Rotation<double> small_rotation(double x) { return {sin(x), cos(x)}; }

INLINE Rotation<Wide> small_rotation(Wide x) {
    const Wide step = -(x * x);
    Wide sum = x, term = x;
    for (int k = 2; !is_negligible(term, sum); k += 2) {
        term = over(over(term * step, k), k + 1);
        sum = sum + term;
    }
    return {sum, sqrt(1.0 - sum * sum)};
}

// Payne-Hanek: x·2/π modulo 4, with 254 bits after the point, of which 200 are right. No double is within 2^-62
// of a multiple of π/2.
INLINE Rotation<Wide> wide_rotation(double x) {
    const Wide angle = x;
    if (abs(x) < 0.75)
        return small_rotation(angle);
    u64 words[4];
    u128 carry = 0;
    for (int k = 3; k >= 0; k--) {
        carry = u128(angle.high >> 11) * bits_of_two_over_pi(angle.exponent - 54 + 64 * k) + (carry >> 64);
        words[k] = u64(carry);
    }
    const i128 upper = i128((u128(words[0]) << 64 | words[1]) << 2) >> 2;
    const Wide fraction = Wide::of(upper < 0 ? -upper : upper, -126, upper < 0) + Wide::of(u128(words[2]) << 64 | words[3], -254, false);
    const auto [sin, cos] = small_rotation(scale(fraction * PI.wide, -1)).plus_quadrants(int(words[0] >> 62) + (upper < 0));
    return {x < 0 ? -sin : sin, cos};
}

template <class R> INLINE Rotation<R> rotation(double x) {
    if constexpr (IS_WIDE<R>)
        return wide_rotation(x);
    else
        return {sin(x), cos(x)};
}

// By πx, with the zeros of C23's sinpi and cospi.
template <class R> INLINE Rotation<R> half_turns(double x) {
    const double within_turn = abs(x) < power_of_two(53) ? abs(x) - 2 * __builtin_floor(abs(x) / 2) : 0;
    const double quadrants = __builtin_rint(2 * within_turn), rest = within_turn - quadrants / 2;
    const auto [sin, cos] = small_rotation(constant<R>(PI) * rest).plus_quadrants(int(quadrants));
    if (rest == 0)
        return int(quadrants) & 1 ? Rotation<R>{x < 0 ? -sin : sin, 0.0} : Rotation<R>{copysign(0, x), cos};
    return {x < 0 ? -sin : sin, cos};
}

// The point is turned back by an angle near the result, which leaves so small a one that it is its own tangent.
INLINE Wide atan2(Wide y, Wide x) {
    const int size = greatest(x.exponent, y.exponent);
    const double angle = atan2(nearest(scale(y, -size)), nearest(scale(x, -size)));
    const auto [sin, cos] = rotation<Wide>(angle);
    return angle + (y * cos - x * sin) / (x * cos + y * sin);
}

template <class R> INLINE R hypot(R x, R y) { return sqrt(x * x + y * y); }
template <class R> INLINE R cosine_of_sine(R x) { return sqrt((1.0 - x) * (1.0 + x)); }
template <class R> INLINE R power(double x, R y) { return exp(bounded(y * log(R(abs(x))))); }

template <class R> struct Hyperbolic {
    R sinh, cosh;
};

template <class R> INLINE Hyperbolic<R> hyperbolic(double x) {
    const R excess = expm1(bounded(R(abs(x)))), inverse = 1.0 / (1.0 + excess);
    return {with_sign(0.5 * (excess + excess * inverse), is_negative(x)), 0.5 * (1.0 + excess + inverse)};
}

template <class R> INLINE R asinh(R x) { return with_sign(log1p(abs(x) + x * x / (1.0 + hypot(x, R(1.0)))), is_negative(x)); }
