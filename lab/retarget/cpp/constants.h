// The constants of `generated.h`, which is written with each bundle.
#pragma once

#include "wide.h"

#include "generated.h"

// The 64 bits of 2/π that follow the first `start` after the point, which is at least -128.
INLINE u64 bits_of_two_over_pi(int start) {
    const u64 *words = TWO_OVER_PI_BITS + (start + 128) / 64;
    return u64((u128(words[0]) << 64 | words[1]) << (start & 63) >> 64);
}
