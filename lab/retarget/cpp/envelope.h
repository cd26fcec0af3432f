// The results of the approximate instructions, as `numerics::envelope` defines them. A test holds the two to
// the same bits.
#pragma once

#include "constants.h"

enum class Instruction { Rcp, Rsq, Sqrt, Exp2, Log2, Sin, Cos };

// Where in the envelope results fall: at the top (1), at the bottom (-1), or by a hash of the operand and a seed.
struct Bias {
    int side;
    u32 seed;

    // The signed share of the bound that is used for the operand x.
    INLINE double share(Format format, double x) const {
        if (side != 0)
            return side;
        u32 hash = (u32(as<u64>(x) >> 29) ^ u32(as<u64>(x)) ^ seed) * HASH_FACTORS[0];
        hash = (hash ^ hash >> 15) * HASH_FACTORS[1];
        const double share = i32(hash) * power_of_two(-31);
        return format.bits == 64 ? share : copysign(1, share);
    }
};

template <int N> INLINE double horner(const double (&coefficients)[N], double x) {
    double sum = coefficients[N - 1];
    for (int k = N - 2; k >= 0; k--)
        sum = __builtin_fma(sum, x, coefficients[k]);
    return sum;
}

INLINE double exact_exp2(double x) {
    x = clamp(x, -200.0, 200.0);
    const double shifted = x + INTEGER_SHIFT;
    return horner(EXP2_SERIES, x - (shifted - INTEGER_SHIFT)) * as<double>((as<u64>(shifted) + 1023) << 52);
}

INLINE double exact_log2(double x) {
    const int exponent = int((as<u64>(x) + as<u64>(1.0) - as<u64>(ROOT_HALF)) >> 52) - 1023;
    const double m = as<double>(as<u64>(x) - (u64(exponent) << 52)), s = (m - 1) / (m + 1);
    if (x > 0 && x < INF)
        return __builtin_fma(s, horner(LOG2_SERIES, s * s), double(exponent));
    return x == 0 ? -INF : x < 0 ? NOT_A_NUMBER : x;
}

// sin 2π(x + quarters/4), after an exact reduction to an eighth of a turn.
INLINE double exact_sine(double x, int quarters) {
    const double whole = __builtin_rint(4 * x), turns = x - whole / 4;
    const int quadrant = quarters + (abs(whole) < power_of_two(62) ? int(i64(whole) & 3) : 0);
    const double value = quadrant & 1 ? horner(COSINE_SERIES, turns * turns) : turns * horner(SINE_SERIES, turns * turns);
    return x == 0 && quarters == 0 ? x : quadrant & 2 ? 0.0 - value : value;
}

template <Instruction instruction, u32 BITS> OUT_OF_LINE double approximate(int side, u32 seed, double x) {
    using enum Instruction;
    constexpr Format format{BITS};
    constexpr bool is_periodic = instruction == Sin || instruction == Cos, flushes = BITS == 32 && instruction != Sin;
    x = flushes ? format.flush(x) : x;
    const double exact = instruction == Rcp    ? 1 / x
                         : instruction == Rsq  ? 1 / __builtin_sqrt(x)
                         : instruction == Sqrt ? __builtin_sqrt(x)
                         : instruction == Exp2 ? exact_exp2(x)
                         : instruction == Log2 ? exact_log2(x)
                                               : exact_sine(x, instruction == Cos);
    const bool is_tiny_sine = instruction == Sin && abs(x) < TINY_SINE[0];
    const double ulp = (is_periodic ? F32 : format).ulp(exact), share = Bias{side, seed}.share(format, x), direction = copysign(1, share);
    const double reach = is_tiny_sine ? TINY_SINE[1] : is_periodic ? SINE_ERROR / ulp : ULP_BOUNDS[BITS / 32];
    const double in_ulps = BITS == 64 ? exact / ulp : exact * as<double>(2 * as<u64>(1.0) - as<u64>(ulp));
    const double pushed = __builtin_floor(in_ulps * direction + abs(share) * reach) * (ulp * direction);

    const bool has_all_ones = BITS != 16 && abs(x) + format.ulp(x) == 2 * binade(x) && abs(x) >= format.min_normal() && abs(x) < 1 / format.min_normal();
    const bool is_exact = instruction == Log2 ? exact == __builtin_floor(exact)
                          : is_periodic       ? 4 * x == __builtin_floor(4 * x)
                                              : abs(exact) == binade(exact) || (instruction == Rcp && has_all_ones);
    const double result = format.round(is_exact ? exact : is_tiny_sine ? copysign(pushed, x) : is_periodic ? clamp(pushed, -1.0, 1.0) : copysign(pushed, exact));
    return flushes ? format.flush(result) : result;
}
