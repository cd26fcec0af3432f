// References for the special functions, by the formulas of the DLMF, whose numbers the comments give.
#pragma once

#include "elementary.h"

double erf(double) asm(LIBM(erf));
double erfc(double) asm(LIBM(erfc));

// From here on the continued fraction serves. Below, 1 - erf loses at most 26 bits.
constexpr double ERF_TAIL = 4;

// 7.9.2, from its far end, as a fraction p/q.
template <class R> INLINE R erfcx_of_tail(R x) {
    const double inverse = 1 / nearest(x);
    const R step = 0.5 / (x * x);
    R p = 1.0, q = 1.0;
    for (int k = int(16 + inverse * (200 + 1000 * inverse)) / (IS_WIDE<R> ? 1 : 3); k > 0; k--) {
        const R next = p + step * double(k) * q;
        q = p;
        p = next;
    }
    return q / (p * x * constant<R>(ROOT_PI));
}

template <class R> INLINE R gaussian(R x) { return exp(bounded(-(x * x))); }

// 7.6.2, whose terms all have one sign.
INLINE Wide erf(Wide x) {
    if (abs(nearest(x)) >= ERF_TAIL)
        return with_sign(1.0 - gaussian(x) * erfcx_of_tail(abs(x)), x.negative);
    const Wide step = scale(x * x, 1);
    Wide sum = x, term = x;
    for (int k = 3; !is_negligible(term, sum); k += 2) {
        term = over(term * step, k);
        sum = sum + term;
    }
    return scale(gaussian(x) * sum / ROOT_PI.wide, 1);
}

INLINE Wide erfc(Wide x) { return nearest(x) < ERF_TAIL ? 1.0 - erf(x) : gaussian(x) * erfcx_of_tail(x); }

template <class R> INLINE R erfcx(R x) { return nearest(x) < ERF_TAIL ? erfc(x) / gaussian(x) : erfcx_of_tail(x); }

// The x with erf x = y and erfc |x| = c, of which the smaller is exact. Newton's method finds it in double, on
// erf or on ln erfc, and a step of second order refines that.
template <class R> INLINE R inverse_erf(double y, double c) {
    if (c <= 0)
        return c == 0 ? copysign(INF, y) : NOT_A_NUMBER;
    const bool is_central = c > 0.5;
    const double slope = ROOT_PI.nearest / 2, log_c = log(c);
    double x = is_central ? abs(y) * slope : sqrt(-log_c);
    for (int step = 0; step < 6; step++) {
        const double scaled = is_central ? 0 : erfcx(x);
        x += slope * (is_central ? (abs(y) - erf(x)) / gaussian(x) : (log(scaled) - x * x - log_c) * scaled);
    }
    if constexpr (IS_WIDE<R>) {
        const Wide d = scale((is_central ? abs(y) - erf(Wide(x)) : erfc(Wide(x)) - c) * ROOT_PI.wide / gaussian(Wide(x)), -1);
        return with_sign(x + (d + x * d * d), y < 0);
    }
    return copysign(x, y);
}

INLINE bool is_pole_of_gamma(double x) { return x <= 0 && x == __builtin_floor(x); }
INLINE bool has_negative_gamma(double x) { return x < 0 && __builtin_floor(x) / 2 != __builtin_floor(x / 2) && (x > -1 || !is_pole_of_gamma(x)); }

// ln |Γ(x)|, by Stirling's series (5.11.1) from 24 on, the recurrence below that, and reflection (5.5.3).
template <class R> INLINE R log_gamma(double x) {
    if (x == 1 || x == 2)
        return 0.0;
    R z = x < 0 ? 1.0 - R(x) : R(x), product = 1.0;
    for (int steps = 24 - int(least(nearest(z), 24.0)); steps > 0; steps--) {
        product = product * z;
        z = z + 1.0;
    }
    const R inverse = 1.0 / z, step = inverse * inverse;
    R series = 0.0;
    for (int k = nearest(z) > power_of_two(24) ? 2 : sizeof STIRLING / sizeof *STIRLING - 1; k >= 0; k--)
        series = series * step + constant<R>(STIRLING[k]);
    const R lead = (z - 0.5) * log(z) - z + series * inverse, factor = constant<R>(ROOT_2_PI) / product;
    if (x > 0)
        return lead + log(factor);
    return -(lead + log(factor * abs(half_turns<R>(x).sin) / constant<R>(PI)));
}

// J and Y of order 0 or 1. At the seam of the two methods each keeps over 80 bits, beside the amplitude.
struct Bessel {
    Wide j, y;
};

constexpr double HANKEL_FROM = 32;

// The sums of the terms of Hankel's expansions (10.17.1) whose index is even and odd, each with signs that
// alternate if asked.
struct Hankel {
    Wide even = 1.0, odd = 0.0;

    INLINE Hankel(int order, double x, bool alternates) {
        const Wide step = 0.125 / Wide(x);
        Wide term = 1.0;
        for (int k = 1; k < 2 * least(x, 64.0) && !is_negligible(term, 1.0); k++) {
            term = over(term * step * double(4 * order - (2 * k - 1) * (2 * k - 1)), k);
            const Wide signed_term = with_sign(term, term.negative != (alternates && (k & 2)));
            if (k & 1)
                odd = odd + signed_term;
            else
                even = even + signed_term;
        }
    }
};

// The power series of J or I (10.2.2, 10.25.2), and the same with each term times (H_k + H_(k + order))/2.
struct PowerSeries {
    Wide plain = 0.0, harmonic = 0.0;

    INLINE PowerSeries(int order, double x, bool alternates, bool wants_harmonic) {
        const Wide step = with_sign(scale(Wide(x) * x, -2), alternates), first = order ? scale(Wide(x), -1) : Wide(1.0);
        Wide term = first, weight = 0.5 * order;
        for (int k = 1; !is_negligible(term, first); k++) {
            plain = plain + term;
            if (wants_harmonic) {
                harmonic = harmonic + weight * term;
                weight = weight + scale(RECIPROCALS[k - 1].wide + RECIPROCALS[k + order - 1].wide, -1);
            }
            term = over(over(term * step, k), k + order);
        }
    }
};

// For x > 0: 10.8.1, and 10.17.3 and 10.17.4.
INLINE Bessel bessel(int order, double x, bool wants_y) {
    if (x < HANKEL_FROM) {
        const PowerSeries series(order, x, true, wants_y);
        if (!wants_y)
            return {series.plain, 0.0};
        const Wide sum = (log(scale(Wide(x), -1)) + EULER.wide) * series.plain - series.harmonic - double(order) / Wide(x);
        return {series.plain, scale(sum / PI.wide, 1)};
    }
    const Hankel sums(order, x, true);
    const Rotation<Wide> by_x = rotation<Wide>(x);
    const auto [sin, cos] = Rotation<Wide>{by_x.sin - by_x.cos, by_x.cos + by_x.sin}.plus_quadrants(-order);
    const Wide amplitude = 1.0 / sqrt(PI.wide * x);
    return {amplitude * (sums.even * cos - sums.odd * sin), amplitude * (sums.even * sin + sums.odd * cos)};
}

// For x > 0: 10.25.2, and 10.40.1 where the part that it leaves out, e^-2x, is negligible.
INLINE Wide modified_bessel(int order, double x) {
    if (x < 45)
        return PowerSeries(order, x, false, false).plain;
    const Wide z = bounded(Wide(x));
    const Hankel sums(order, nearest(z), false);
    return exp(z) * (sums.even - sums.odd) / (ROOT_2_PI.wide * sqrt(z));
}
