// The helpers of a correctly rounded division, as `numerics::division` defines them.
#pragma once

#include "wide.h"

struct Division {
    Format format;
    double denominator, numerator;

    INLINE int shift() const { return 2 * int(format.bits); }
    // It is 0 for a denormal.
    INLINE int biased_exponent(double x) const { return greatest(int(as<u64>(abs(x)) >> 52) - 1023 + format.max_exponent(), 0); }

    // Whether the denominator, and the numerator, are scaled up (1), down (-1) or not at all.
    struct Directions {
        int below, above;
    };

    INLINE Directions directions() const {
        const int below = biased_exponent(denominator), above = biased_exponent(numerator), far = 3 * (format.max_exponent() + 1) / 4;
        if (above - below >= far)
            return {1, 0};
        if (below == 0)
            return {1, 1};
        if (below >= 2 * format.max_exponent() - 1)
            return {-1, above - below <= -far ? 0 : -1};
        if (above - below <= -far)
            return {0, 1};
        return above <= format.precision() ? Directions{1, 1} : Directions{0, 0};
    }

    INLINE double scaled(double x) const {
        const auto [below, above] = directions();
        return denominator == 0 || numerator == 0 ? NOT_A_NUMBER : x * power_of_two((x == denominator ? below : above) * shift());
    }

    INLINE bool is_rescaled() const { return directions().below != directions().above; }

    INLINE double fixup(double quotient) const {
        if (is_special(numerator) || is_special(denominator))
            return numerator / denominator;
        const bool vanishes = biased_exponent(numerator) - biased_exponent(denominator) < format.min_exponent() - format.precision();
        const double magnitude = format.bits == 16 ? quotient : vanishes ? 0 : is_finite(quotient) ? quotient : INF;
        return copysign(magnitude, zero_of_product(numerator, denominator));
    }
};

// ab + quotient, scaled back and only then rounded.
INLINE double rescaled_fma(Format format, double a, double b, double quotient) {
    if (is_special(a) || is_special(b) || !is_finite(quotient))
        return scale(__builtin_fma(a, b, quotient), (abs(quotient) >= 2 ? 2 : -2) * int(format.bits));
    return round_to(format, scale(Wide(a) * b + quotient, (abs(quotient) >= 2 ? 2 : -2) * int(format.bits)));
}
