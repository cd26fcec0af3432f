// Times a routine: each thread makes `length` rounds of four independent calls. `timing.rs` writes `S`.
#pragma once

#include "cases.h"
#include "instructions.h"

// The arguments are spread evenly over their ranges, so the lanes of a warp diverge as real ones would. Each
// round changes their last bits, which keeps the calls in the loop. A thread leaves the sum of its results' sizes.
template <class S> INLINE void time(u64 *words, u32 rounds) {
    using F = Float<S::FORMAT.bits, false>;
    constexpr u32 CALLS = 4, ARGUMENTS = sizeof S::RANGES / sizeof *S::RANGES;
    Random random(thread());
    typename F::W inputs[CALLS][ARGUMENTS];
    for (auto &call : inputs)
        for (u32 k = 0; k < ARGUMENTS; k++) {
            const double share = (random.below(4096) + 0.3) / 4096;
            call[k] = F::store(S::RANGES[k][0] + share * (S::RANGES[k][1] - S::RANGES[k][0]));
        }
    typename F::Number sum = 0;
#pragma nounroll
    for (u32 round = 0; round < rounds; round++) {
#pragma unroll
        for (const auto &call : inputs) {
            u64 arguments[ARGUMENTS], outputs[MOST_RESULTS];
            for (u32 k = 0; k < ARGUMENTS; k++)
                arguments[k] = call[k] ^ (typename F::W(round & 15) | typename F::W(round & 1) << F::UPPER);
            S::run(arguments, outputs);
            sum += __builtin_elementwise_abs(F::load(typename F::W(outputs[0])));
        }
    }
    words[thread()] = as<u64>(double(sum));
}
